"""Tests of how the car answers the steering. Angles are at the road wheel."""

from collections.abc import Callable
from functools import lru_cache, partial
from math import degrees, sqrt, tau
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.car.vehicle import Vehicle
from physics.sim.driver import Driver, line_through
from physics.sim.telemetry import Run, Series
from workbench.analysis.manoeuvres import scripted
from workbench.analysis.manoeuvres.trial import (
    CRAWL,
    ROLLED,
    SPUN,
    G,
    Trial,
    UnfinishedError,
    crossing,
    first,
    require_control,
    require_upright,
    smoothed,
)
from workbench.common.sentences import kmh

RADIUS, SMALLEST_RADIUS = 100.0, 5.0  # m
OFF_CIRCLE = 2.0  # m
LINEAR_RANGE = (0.1 * G, 0.4 * G)
STEP_LEVEL, STEP_RAMP = 4.0, 0.1  # m/s², s
SWEEP_FREQUENCIES = np.arange(0.2, 2.01, 0.1)  # Hz
MOST_RIPPLE = 0.1  # Of the yaw rate, in a steady bend.
MOST_JITTER = 0.1  # Of the wheels' angle, from one step to the next.
GRIP_SPEED = 18.0  # About where a road car leaves the smaller circle, m/s.
LEAST_GRIP_USED = 0.6  # A driver who leaves the circle with less has not found the limit.
MPH = 0.44704
_LIMITS: dict[str, Callable[[list[float]], float]] = {
    "peak_lateral_g": min,
    "fishhook_least_load": min,
    "fishhook_roll_deg": max,
}


def both_ways(test: Callable[[Trial], None]) -> Callable[[Trial], None]:
    """A lopsided car turns left as well, and gets the mean of the two, or the worse limit."""

    def drive(trial: Trial) -> None:
        trial.require_speed(CRAWL)
        if not _is_lopsided(trial.vehicle):
            return test(trial)
        found, failure = [], None
        for trial.in_mirror in (False, True):
            trial.metrics = {}
            try:
                test(trial)
            except UnfinishedError as error:
                failure = error.reason + f", turning {'left' if trial.in_mirror else 'right'}"
            found.append(trial.metrics)
            if failure:  # That is the run to watch.
                break
        trial.metrics = {
            name: _LIMITS.get(name, fmean)([each[name] for each in found])
            for name in found[-1]
            if name in found[0]
        }
        if failure:
            raise UnfinishedError(failure)
        return None

    return drive


@lru_cache(maxsize=8)
def _is_lopsided(vehicle: Vehicle) -> bool:
    """Whether a firm turn to the left differs from one to the right."""
    trial, turns = Trial(vehicle), []
    speed = min(15.0, 0.95 * trial.speed_cap)
    steer = trial.neutral_steer(speed, STEP_LEVEL)
    for trial.in_mirror in (False, True):
        trial.start(speed)
        run = trial.drive(2.0, Driver(speed), steer=steer)
        turns.append([run["yaw_rate"].mean(), run["roll"].mean()])
    return any(
        abs(right - left) > 0.005 * abs(left) + 1e-5 for right, left in zip(*turns, strict=True)
    )


def _turning(run: Run) -> Series:
    """Lateral acceleration along the path, from how fast the velocity turns."""
    course = np.unwrap(np.arctan2(run["vx"], run["vz"]))
    return np.asarray(np.gradient(course, run["t"]) * run["speed"])


def _is_out_of_control(run: Run) -> Any:
    return (np.abs(run["sideslip"]) > SPUN) | (np.abs(run["roll"]) > ROLLED)


def _circle(
    trial: Trial, radius: float, slowest: float, fastest: float, seconds: float, spell: float
) -> Run:
    """Gathers speed on a circle to the right, and ends where the car leaves it."""
    turns = np.arange(0.0, (fastest + 5.0) * (seconds + 8.0), min(1.0, radius / 30)) / radius
    line = line_through(radius * (1.0 - np.cos(turns)), radius * np.sin(turns))
    trial.start(slowest)
    trial.drive(8.0, Driver(slowest), line)
    trial.engine.state.driver.seconds = 0.0

    def is_lost(run: Run) -> Any:
        is_astray = np.abs(np.hypot(run["px"] - radius, run["pz"]) - radius) > OFF_CIRCLE
        return is_astray | _is_out_of_control(run)

    driver = Driver(slowest, (fastest - slowest) / seconds)
    run, lost = trial.drive_until(is_lost, seconds, driver, line, spell=spell, beyond=2.0)
    if lost is not None and np.abs(run["roll"][: lost + round(2.0 / trial.dt)]).max() > ROLLED:
        require_upright(run)
    if lost is not None and lost < 2.0 / trial.dt:
        trial.drive(seconds - len(run["t"]) * trial.dt, driver, line)  # A later roll still counts.
        raise UnfinishedError(f"cannot hold a {radius:.0f} m circle at " + kmh(slowest))
    return run if lost is None else trial.drop_after(lost)


def _why_no_angle(angles: Series) -> str:
    """Pulses of full lock take the tyres past their peak, so their mean says nothing."""
    if not angles.any():
        return "has no steered wheels"
    is_pulsed = np.abs(np.diff(angles)).mean() > MOST_JITTER * abs(angles.mean())
    return "cannot hold its wheels at part lock" if is_pulsed else ""


def cornering_gradients(trial: Trial, radius: float, levels: tuple[float, float]) -> None:
    """Fits steer and roll against lateral acceleration, if the car covers half of its range."""
    slowest, fastest = (sqrt(level * radius) for level in levels)
    run = _circle(trial, radius, slowest, fastest, seconds=40.0, spell=40.0)
    if np.ptp(run["speed"] ** 2) / radius < 0.5 * (levels[1] - levels[0]):
        return
    lateral, roll = _turning(run) / G, np.degrees(run["roll"])
    # Pulses of on/off steering shake the path more than the body, which would flatten the line.
    x, y = (
        smoothed(each, trial.dt, 1.0) if trial.is_scripted else each for each in (lateral, roll)
    )
    trial.metrics["roll_deg_per_g"] = np.polyfit(x, y, 1)[0]
    if not trial.is_scripted:
        grid = np.linspace(run["speed"].min(), run["speed"].max(), 12)
        steer = run["steer"] * np.interp(run["speed"], grid, [trial.lock(each) for each in grid])
    elif reason := _why_no_angle(steer := trial.wheel_angles()):
        trial.omit(reason, "understeer_deg_per_g")
        return
    # The path's own curvature is taken out, as it varies a little.
    extra = steer - np.degrees(np.arctan(trial.wheelbase * lateral * G / run["speed"] ** 2))
    trial.metrics["understeer_deg_per_g"] = np.polyfit(lateral, extra, 1)[0]


def tightening_steer(trial: Trial, speed: float) -> Series:
    """Winds on more lock than any tyre can use, over eight seconds."""
    return trial.neutral_steer(speed, 2.5 * G, extra_deg=8.0) * trial.times(8.0) / 8.0


def _peak(trial: Trial, run: Run) -> float:
    return float(smoothed(_turning(run), trial.dt, 1.0).max() / G)


def _grip_without_a_line(trial: Trial) -> float:
    """The most that a tightening bend gives before the car spins or rolls. 0 if there is none."""
    speed = min(GRIP_SPEED, 0.9 * trial.speed_cap)
    try:
        steer = tightening_steer(trial, speed)
        trial.start(speed)
    except UnfinishedError:
        return 0.0
    run = trial.drive(8.0, Driver(speed), steer=steer)
    lost = first(_is_out_of_control(run))
    if np.abs(run["roll"]).max() > ROLLED or (lost is not None and lost < 2.0 / trial.dt):
        return 0.0
    return _peak(trial, run if lost is None else trial.drop_after(lost))


def _peak_grip(trial: Trial, radius: float) -> float:
    """Scripts may answer the steering so oddly that the driver loses the line, and not the car."""
    grip = _grip_without_a_line(trial) if trial.is_scripted else 0.0
    try:
        slowest, fastest = sqrt(0.1 * G * radius), sqrt(3.5 * G * radius)
        run = _circle(trial, radius, slowest, fastest, seconds=120.0, spell=10.0)
    except UnfinishedError:
        if grip <= 0.0 or np.abs(trial.whole_run["roll"]).max(initial=0.0) > ROLLED:
            raise
    else:
        if (peak := _peak(trial, run)) >= LEAST_GRIP_USED * grip or grip <= 0.0:
            return peak
    return _grip_without_a_line(trial)  # The run to watch.


def constant_radius(trial: Trial) -> None:
    """The gradients come from a 100 m circle, and the limit from one that any car can outrun."""
    cap = 0.9 * trial.speed_cap
    radius = max(min(RADIUS, cap**2 / LINEAR_RANGE[1]), SMALLEST_RADIUS)
    cornering_gradients(trial, radius, LINEAR_RANGE)
    radius = max(min(40.0, cap**2 / (2.0 * G)), SMALLEST_RADIUS, 3.0 * trial.wheelbase)
    trial.metrics["peak_lateral_g"] = _peak_grip(trial, radius)
    if "roll_deg_per_g" not in trial.metrics:
        raise UnfinishedError("cannot corner steadily up to 0.4 g")


def _test_speed(trial: Trial) -> float:
    """Just under the cap of a car that is too slow for the test."""
    return min(trial.test_speed, 0.95 * trial.speed_cap)


def _step(trial: Trial, speed: float, steer: float) -> Run:
    trial.cruise(speed)
    ramp = np.minimum(trial.times(4.0) / STEP_RAMP, 1.0)
    return trial.drive(4.0, Driver(speed), steer=steer * ramp)


def _settled(run: Run, values: Series) -> float:
    return float(values[run["t"] > run["t"][-1] - 0.5].mean())


def _step_to(trial: Trial, speed: float, level: float) -> tuple[float, Run]:
    """The steer that settles at a lateral acceleration, and its run. It scales within a bracket."""
    low, high, misses = 0.0, 1.0, {}
    steer = trial.neutral_steer(speed, level)
    for _ in range(12):
        run = _step(trial, speed, steer)
        reached = _settled(run, run["yaw_rate"] * run["speed"])
        spun = np.abs(run["sideslip"]).max() > SPUN
        misses[steer] = np.inf if spun else abs(reached / level - 1.0)
        if misses[steer] < 0.01:
            return steer, run
        low, high = (low, steer) if spun or reached > level else (steer, high)
        guess = steer * level / reached if reached > 0.0 and not spun else 0.0
        steer = guess if low < guess < high else (low + high) / 2
    if min(misses.values()) < 0.1:  # A tyre that sticks and slips has no steer for every level.
        steer = min(misses, key=misses.__getitem__)
        return steer, _step(trial, speed, steer)
    require_control(run)
    raise UnfinishedError(f"does not settle at {level / G:.2f} g at " + kmh(speed))


def _require_steady(trial: Trial, run: Run) -> None:
    """Steering that is only on or off is pulsed, and the pulses would pass for the car's answer."""
    yaw = run["yaw_rate"][run["t"] > run["t"][-1] - 1.0]
    if trial.is_scripted and np.ptp(yaw) > MOST_RIPPLE * abs(yaw.mean()):
        raise UnfinishedError("does not turn steadily at part lock")


def step_steer(trial: Trial, level: float = STEP_LEVEL) -> None:
    speed = _test_speed(trial)
    steer, run = _step_to(trial, speed, level)
    yaw, times = run["yaw_rate"], trial.times(4.0) + trial.dt / 2 - STEP_RAMP / 2
    steady = _settled(run, yaw)
    if not trial.is_scripted:
        trial.metrics["yaw_gain_per_s"] = degrees(steady) / (steer * trial.lock(speed))
    elif reason := _why_no_angle((angles := trial.wheel_angles())[len(yaw) // 2 :]):
        trial.omit(reason, "yaw_gain_per_s")
    else:
        trial.metrics["yaw_gain_per_s"] = degrees(steady) / _settled(run, angles)
    _require_steady(trial, run)
    trial.metrics |= {
        "yaw_response_s": crossing(times, yaw, 0.9 * steady) or 0.0,
        "yaw_overshoot_percent": 100.0 * (float(yaw.max()) / steady - 1.0),
    }


def _spectra(times: Series, *signals: Series) -> NDArray[np.complex128]:
    """A matrix product would wake BLAS's threads, which then spin on the other workers' cores."""
    waves = np.exp(-1j * tau * np.outer(SWEEP_FREQUENCIES, times))
    return np.asarray(np.einsum("ft,st->sf", waves, signals))


def frequency_response(trial: Trial, level: float = STEP_LEVEL) -> None:
    """One sine sweep, and the ratio of the yaw rate's spectrum to the steer's."""
    speed, seconds = _test_speed(trial), 24.0
    amplitude, step = _step_to(trial, speed, level)
    _require_steady(trial, step)
    steady_gain = _settled(step, step["yaw_rate"]) / amplitude
    trial.cruise(speed)
    times = trial.times(seconds + 4.0)
    # From 0 to 2.6 Hz, fading out so that the record ends at rest.
    steer = amplitude * np.sin(tau * 1.3 * times**2 / seconds) * np.clip(seconds - times, 0.0, 1.0)
    run = trial.drive(seconds + 4.0, Driver(speed), steer=steer)
    require_control(run)
    half_step = np.exp(-1j * tau * SWEEP_FREQUENCIES * trial.dt / 2)  # Samples end their steps.
    answer, asked = _spectra(times, run["yaw_rate"], steer)
    response = half_step * answer / asked
    gains = np.abs(response) / steady_gain
    phase = np.interp(1.0, SWEEP_FREQUENCIES, np.unwrap(np.angle(response)))
    trial.metrics |= {"yaw_peak_ratio": float(gains.max()), "yaw_phase_1hz_deg": degrees(phase)}
    peak = int(gains.argmax())
    if not 0 < peak < len(gains) - 1 or gains[peak] < 1.02 * gains[0]:
        raise UnfinishedError("has no yaw resonance between 0.2 and 2 Hz")
    square, linear, _ = np.polyfit(
        SWEEP_FREQUENCIES[peak - 1 : peak + 2], gains[peak - 1 : peak + 2], 2
    )
    trial.metrics["yaw_resonance_hz"] = -linear / (2 * square)


def fishhook(trial: Trial) -> None:
    """6.5 times the steer for 0.3 g, one way and then the other, coasting from 35 to 50 mph."""
    if not trial.vehicle.wheels:
        trial.omit("has no WheelColliders", "fishhook_least_load")
    fastest = min(50 * MPH, 0.95 * trial.speed_cap)
    try:
        angle = 6.5 * _step_to(trial, fastest, 0.3 * G)[0] * trial.lock(fastest)
    except UnfinishedError:
        if not trial.steering.needs_keys:
            raise
        angle = trial.lock(fastest)  # As its players steer.
    rate, rolls, loads = 720.0 / 16.0, [], []  # At the road wheel, °/s.
    for speed in fastest * np.array([35, 40, 45, 47.5, 50]) / 50:
        lock = trial.lock(speed)
        first_way = np.minimum(rate * trial.times(2.0), angle)
        trial.cruise(speed, seconds=1.0)
        roll = np.abs(trial.drive(2.0, steer=np.minimum(first_way / lock, 1.0))["roll"])
        peak = first((np.diff(roll) < np.radians(1.5) * trial.dt) & (first_way[1:] == angle))
        held = first_way[: len(first_way) if peak is None else peak + 2]
        both = np.append(held, np.maximum(held[-1] - rate * trial.times(4.0), -angle))
        trial.cruise(speed, seconds=1.0)
        resting = trial.wheels("mean_load")[-1]
        run = trial.drive(len(both) * trial.dt, steer=np.clip(both / lock, -1.0, 1.0))
        if np.abs(run["roll"]).max() > ROLLED:
            raise UnfinishedError("rolled at " + kmh(speed))
        rolls.append(np.abs(run["roll"]).max())
        if len(resting):
            loads.append(max(trial.wheels("mean_load").min(), 0.0) / resting.mean())
    trial.metrics["fishhook_roll_deg"] = degrees(max(rolls))
    if loads:
        trial.metrics["fishhook_least_load"] = min(loads)


def _has_handbrake(trial: Trial) -> bool:
    """Scripts without one are given the brake in its place, or nothing."""
    under = partial(scripted.motion_under, trial.engine, 1.0, steer=1.0)
    pulled = under(handbrake=1.0)
    return not any(np.array_equal(pulled, under(brake=pedal)) for pedal in (1.0, 0.0))


def handbrake_turn(trial: Trial) -> None:
    """A second of handbrake and full lock at 50 km/h, and then hands off."""
    trial.cruise(min(50 / 3.6, 0.95 * trial.speed_cap))
    if trial.is_scripted and not _has_handbrake(trial):
        trial.omit("has no handbrake", "handbrake_turn_deg", "handbrake_recovery_s")
        return
    pulled = trial.times(7.0) < 1.0
    run = trial.drive(7.0, handbrake=pulled, steer=pulled)
    require_upright(run)
    sliding = np.flatnonzero((np.abs(run["sideslip"]) > np.radians(5.0)) & (run["speed"] > 1.0))
    trial.metrics["handbrake_turn_deg"] = degrees(np.unwrap(run["heading"])[-1] - run["heading"][0])
    if len(sliding) and sliding[-1] == len(pulled) - 1:
        raise UnfinishedError("was still sliding 6 s after the handbrake")
    trial.metrics["handbrake_recovery_s"] = max(sliding.max(initial=0) * trial.dt - 1.0, 0.0)
