"""Tests in which the driver follows a line: the lane change, the slalom and the timed lap."""

from collections import deque
from collections.abc import Callable
from functools import cache, lru_cache
from math import ceil

import numpy as np

from physics.core.vectors import Vec3
from physics.sim.driver import Driver, line_through
from physics.sim.telemetry import Run, Series
from physics.world.ground import Prop, Terrain
from workbench.analysis.manoeuvres.trial import (
    CRAWL,
    ROLLED,
    Checkpoint,
    Trial,
    UnfinishedError,
    first,
    require_control,
)
from workbench.tracks.driving_line import driving_line
from workbench.tracks.lap_timer import LapTimer
from workbench.tracks.proving_ground import LAP, PROVING_GROUND, SLALOM_CONES, SLALOM_GAP

RUN_UP = 40.0  # m
SLOWEST, FASTEST, SEARCH_STEPS = 20 / 3.6, 148 / 3.6, 7  # The search ends within 1 km/h.
PRACTICE_RUNS = 8  # At most: the driver stops once practice no longer helps.
# The driver picks how much sooner (s) and how much harder to turn in, to suit the car.
LEADS, BOOSTS = (-0.18, -0.12, -0.06, 0.0, 0.1), (1.0, 1.2, 1.45)
LEAST_COAST = 0.75  # A car that would coast to a stop is kept at this share of its entry speed.
CONE_MARGIN = 0.12  # m
LAP_EFFORTS = (0.2, 3.0)  # The least and the most cornering that the driver tries, g.
Cone = tuple[float, float, int]  # x, z, and 1 if the car must keep to its right, else −1.
Outline = tuple[float, float, float]
_BLUR = np.hanning(13) / np.hanning(13).sum()


def _outline(trial: Trial) -> Outline:
    """The body's width, and how far its tail and its nose are from its origin."""
    setup, wheels = trial.engine.rig.setup[0], trial.started.wheels
    middle, half = setup.bounds.centre.z + setup.body.center_of_mass.z, setup.bounds.half_size
    width = max(2 * half.x, float(np.ptp([wheel.mount.x for wheel in wheels] or [0.0])))
    lengthwise = [middle - half.z, middle + half.z, *(wheel.mount.z for wheel in wheels)]
    return float(width), float(min(lengthwise)), float(max(lengthwise))


def _is_clean(run: Run, outline: Outline, cones: list[Cone]) -> bool:
    width, tail, nose = outline
    x, z, side = np.array(cones).T[:, :, np.newaxis]  # What follows is by cone and step.
    heading = run["heading"]
    sine, cosine, dx, dz = np.sin(heading), np.cos(heading), x - run["px"], z - run["pz"]
    ahead = dx * sine + dz * cosine
    before, behind = ahead > nose, ahead < tail
    passing = ~(before | behind)
    passing[:, 1:] |= before[:, :-1] & behind[:, 1:]  # Within one step.
    cone, step = np.divmod(np.flatnonzero(passing), len(heading))
    across = dx[cone, step] * cosine[step] - dz[cone, step] * sine[step]
    if not passing.any(axis=1).all() or (side[cone, 0] * across).max() > -width / 2:
        return False
    return bool(np.abs(run["roll"]).max() < ROLLED)


@lru_cache(maxsize=8)
def _smoothest_line(outline: Outline, cones: tuple[Cone, ...]) -> Series:
    """For each metre, the x of the least curved line on which the whole body clears every cone.

    Each cone that is in the way pushes the line aside like a stiff spring, until none is.
    """
    width, tail, nose = outline
    z = np.arange(0.0, cones[-1][1] + 30.0)
    same = np.eye(len(z))
    bending, slopes = np.diff(same, 2, axis=0), np.gradient(same, z, axis=0)
    stiffness = bending.T @ bending + 1e-9 * same + np.diag(z < 10.0)  # It starts straight.
    aheads = np.linspace(-0.5, 0.5, 5) * (nose - tail)  # Each part of the body, in turn.
    parts, rows, least = [(ahead, same + ahead * slopes) for ahead in aheads], [], []
    for x, at, side in cones:
        for ahead, places in parts:
            weights = np.maximum(1.0 - np.abs(z - (at - ahead)) / (z[1] - z[0]), 0.0)
            rows.append(side * weights @ places)
            least.append(side * x + width / 2 + CONE_MARGIN)
    limits, wanted, line = np.array(rows), np.array(least), np.zeros(len(z))

    @cache
    def pushed_by(pushing: tuple[int, ...]) -> Series:
        springs, aims = limits[list(pushing)], wanted[list(pushing)]
        return np.asarray(np.linalg.solve(stiffness + springs.T @ springs, springs.T @ aims))

    for _ in range(30):
        line += 0.6 * (pushed_by(tuple(np.flatnonzero(limits @ line < wanted))) - line)
    return line


def _fastest_clean(trial: Trial, cones: list[Cone], coast_from: float) -> Run:
    """The driver practises at each speed, aiming off by what the last run missed by."""
    trial.require_speed(SLOWEST)
    terrain = Terrain(props=tuple(Prop(Vec3(cx, 0.0, cz)) for cx, cz, _ in cones))
    outline = _outline(trial)
    x = _smoothest_line(outline, tuple(cones))
    z = np.arange(len(x), dtype=float)
    ahead = float(trial.engine.rig.setup[0].body.center_of_mass.z)
    middle = sum(outline[1:]) / 2

    def drive(speed: float, aim: Series, lead: float, boost: float) -> tuple[Run, Series]:
        """The run, and how far it missed the line by."""
        trial.start(speed, terrain)
        line, seconds = line_through(aim, z + ahead - middle), (z[-1] - 10.0) / speed
        line["curvature"] = boost * np.interp(z + lead * speed, z, line["curvature"])
        held = min(coast_from / speed, seconds)
        trial.drive(held, Driver(speed), line)
        if glances := ceil(3.0 * (seconds - held)):  # Half as long again, in half seconds.
            steps = trial.steps_in(0.5)
            coasting = Driver(LEAST_COAST * speed, glance_steps=steps)
            trial.drive((glances * steps - 0.5) * trial.dt, coasting, line)
        run = trial.whole_run
        heading, px, pz = run["heading"], run["px"], run["pz"]
        went = np.interp(z, pz + middle * np.cos(heading), px + middle * np.sin(heading))
        return run, (x - went).clip(-1.0, 1.0) * (z < pz.max())

    @cache
    def miss(lead: float, boost: float) -> float:
        return float(np.square(drive(min(45 / 3.6, trial.speed_cap), x, lead, boost)[1]).sum())

    lead = min(LEADS, key=lambda lead: miss(lead, 1.0))
    boost = min(BOOSTS, key=lambda boost: miss(lead, boost))

    def is_clean_at(speed: float) -> bool:
        aim, best = x, np.inf
        for _ in range(PRACTICE_RUNS):
            run, missed = drive(speed, aim, lead, boost)
            if _is_clean(run, outline, cones):
                clean.append(trial.checkpoint())
                return True
            if (size := float(np.square(missed).sum())) > 0.85 * best:
                break
            best = size
            aim = aim + 0.7 * np.convolve(missed, _BLUR, "same")
        return False

    clean: deque[Checkpoint] = deque(maxlen=1)  # The search's last clean run is its fastest.
    _bisect(is_clean_at, SLOWEST, min(FASTEST, trial.speed_cap))
    if not (clean or is_clean_at(SLOWEST)):
        require_control(trial.whole_run)
        raise UnfinishedError("hit a cone at every speed that was tried")
    trial.resume(clean[0])
    return trial.whole_run


def _bisect(succeeds: Callable[[float], bool], low: float, high: float) -> None:
    for _ in range(SEARCH_STEPS):
        middle = (low + high) / 2
        low, high = (middle, high) if succeeds(middle) else (low, middle)


def lane_change(trial: Trial) -> None:
    """After ISO 3888-2: the throttle is released 2 m into the first lane."""
    width = _outline(trial)[0]
    entry, side, last = 1.1 * width + 0.25, width + 1.0, max(3.0, 1.3 * width + 0.25)
    edge = -entry / 2
    lanes = [
        (0.0, 12.0, edge, entry),
        (25.5, 36.5, entry / 2 + 1.0, side),
        (49.0, 61.0, edge, last),
    ]
    cones = [
        (x, RUN_UP + z, way)
        for start, end, left, wide in lanes
        for z in (start, (start + end) / 2, end)
        for x, way in ((left, 1), (left + wide, -1))
    ]
    run = _fastest_clean(trial, cones, coast_from=RUN_UP + 2.0)
    trial.metrics["lane_change_kmh"] = 3.6 * float(run["speed"][first(run["pz"] >= RUN_UP) or 0])


def slalom(trial: Trial) -> None:
    cones = [(0.0, RUN_UP + SLALOM_GAP * i, (-1) ** i) for i in range(SLALOM_CONES)]
    end = cones[-1][1]
    run = _fastest_clean(trial, cones, coast_from=np.inf)
    entered, left = np.interp([RUN_UP, end], run["pz"], run["t"])
    trial.metrics["slalom_kmh"] = 3.6 * (end - RUN_UP) / float(left - entered)


def lap(trial: Trial) -> None:
    """A flying lap at the most cornering effort that keeps the car on the road."""
    trial.require_speed(CRAWL)
    best: tuple[float, Checkpoint] | None = None

    def attempt(effort: float) -> bool:
        nonlocal best
        line = driving_line(LAP, effort, trial.speed_cap)
        trial.start(
            min(line["speed"][0], 15.0),
            PROVING_GROUND.terrain,
            spot=Vec3(line["x"][0], 0.0, line["z"][0]),
        )
        timer, patience = LapTimer(LAP), 2.0 * float(np.sum(1.0 / line["speed"]))
        while timer.last is None and trial.engine.state.time < min(patience, 400.0):
            trial.drive(10.0, Driver(keeps_lines_speed=True), line)
            timer.follow(trial.last.body[:: max(round(0.2 / trial.dt), 1)])
            if timer.last is None and not timer.is_clean:
                return False
        if timer.last and not (best and best[0] <= timer.last):
            best = timer.last, trial.checkpoint()
        return timer.last is not None

    _bisect(lambda logarithm: attempt(float(np.exp(logarithm))), *np.log(LAP_EFFORTS))
    if not best:
        require_control(trial.whole_run)
        raise UnfinishedError("left the road at every pace that was tried")
    trial.metrics["lap_time_s"] = best[0]
    trial.resume(best[1])  # The one to watch.
