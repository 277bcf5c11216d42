"""A driver who laps a live car, so that the user's hands are free to tune it."""

from functools import lru_cache
from math import cos, exp, inf, log, sin

import numpy as np

from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.core.records import Records
from physics.core.vectors import Vec3, length
from physics.sim.driver import Driver
from physics.sim.engine import DivergedError, Engine, controls_of
from physics.world.ground import Terrain
from workbench.driving.drive import Drive
from workbench.driving.practice import speed_cap_of, steering_of
from workbench.tracks.driving_line import LEAD_IN, driven_line, driving_line
from workbench.tracks.starts import footing
from workbench.tracks.track import LapLine, Place

EFFORTS, PRACTICE_RUNS = (0.15, 2.4), 6  # The least and the most cornering that is tried, g.
UNPRACTISED_EFFORT, CRAWLING_EFFORT = 0.45, 0.25
MOST_PRACTICE_SUBSTEPS = 20_000  # In a second of driving. More would freeze the window.
PRACTICE_SECONDS = 45.0
PRACTICE_POINTS = slice(LEAD_IN + 110, LEAD_IN + 680)  # Fast bends, a chicane and the hairpin.
TIDY_GAP, TIDY_SLIDE = 2.0, 0.2  # From the line in m, and side speed over speed.
MARGIN = 0.95  # Of the effort that practice found, for the bends that were not practised.
HEADROOM = 1.0  # Above the body on a lap that was driven, m.
RUN_OFF = 9.0  # Further than this beyond the road's edge, the car is lost, m.
LOST_SECONDS, STUCK_SECONDS = 1.5, 4.0  # Long enough to see what went wrong.
STUCK_SPEED = 0.3  # m/s
BEHIND, AHEAD = 8, 60  # The points of the line that one step needs.
SHIFT_UP, SHIFT_DOWN, SHIFT_SECONDS = 0.92, 0.45, 1.0  # The first two are of the highest rpm.


def _driver_of(vehicle: Vehicle) -> Driver:
    return steering_of(vehicle).given_to(Driver(keeps_lines_speed=True))


class AutoDriver:
    """Finds its pace anew at the start line and after a spin.

    In between it drives an edited car as it drove the old one, so lost grip shows as a slide.
    """

    def __init__(self, lap: LapLine) -> None:
        self._lap = lap
        self._line: Records | None = None
        self._driver = Driver()
        self._point = self._resets = 0
        self._in_trouble = self._since_shift = 0.0  # s
        self._spins = 0  # Of this very car. Each slows the driver down.
        self._vehicle: Vehicle | None = None

    def can_start(self, drive: Drive) -> bool:
        """Whether the car is on the circuit and faces the right way."""
        return not drive.failure and not self._is_lost(drive, *self._nearest(drive))

    def step(self, drive: Drive) -> None:
        (point, gap), state, dt = self._nearest(drive), drive.engine.state, drive.engine.timestep
        if self._line is None or point < self._point - len(self._lap.middle) // 2:
            self._line, self._driver = self._planned(drive), _driver_of(drive.vehicle)
        self._point, is_lost = point, self._is_lost(drive, point, gap)
        self._resets = drive.resets
        is_stuck = length(drive.engine.seen.velocity) < STUCK_SPEED
        self._in_trouble = self._in_trouble + dt if is_lost or is_stuck else 0.0
        if self._in_trouble > (LOST_SECONDS if is_lost else STUCK_SECONDS):
            self._put_back(drive)
        elif is_lost:
            drive.step_with(controls_of(brake=1.0))
        else:
            state.driver.nearest = 0
            ahead = self._line[LEAD_IN + point - BEHIND : LEAD_IN + point + AHEAD]
            drive.step_with(controls_of(shift=self._shift(drive)), driver=self._driver, line=ahead)

    def _planned(self, drive: Drive) -> Records:
        vehicle = drive.vehicle
        if vehicle != self._vehicle:
            self._vehicle, self._spins = vehicle, 0
        if self._lap.speeds is not None:
            return driven_line(self._lap, MARGIN * 0.9**self._spins)
        effort = practised_effort(vehicle, drive.engine.terrain, self._lap) * 0.9**self._spins
        return driving_line(self._lap, max(effort, EFFORTS[0]), speed_cap_of(vehicle))

    def _nearest(self, drive: Drive) -> tuple[int, float]:
        position = drive.engine.state.body.position
        is_under_way = self._line is not None and self._resets == drive.resets
        after = self._point if is_under_way and self._lap.speeds is not None else None
        return self._lap.nearest(position.x, position.z, after)

    def _is_lost(self, drive: Drive, point: int, gap: float) -> bool:
        axes, heading = drive.engine.seen.axes, self._lap.heading(point)
        facing = axes.forward.x * sin(heading) + axes.forward.z * cos(heading)
        return bool(gap > self._lap.width / 2 + RUN_OFF or facing < 0.0 or axes.up.y < 0.3)

    def _put_back(self, drive: Drive) -> None:
        self._line, self._in_trouble, self._spins = None, 0.0, self._spins + 1
        home, (x, z) = drive.place, self._lap.middle[self._point].tolist()
        spot = Vec3(x, 0.0, z)
        if self._lap.heights is not None:
            spot = spot._replace(y=float(self._lap.heights[self._point]) + HEADROOM)
            spot = ground.point if (ground := footing(drive.engine.terrain, spot)) else spot
        drive.place = Place("Back on the circuit", spot, self._lap.heading(self._point))
        drive.reset()
        drive.place = home

    def _shift(self, drive: Drive) -> float:
        """The gear lever, for a manual gearbox."""
        gearbox, systems = drive.vehicle.drivetrain, drive.engine.state.systems
        self._since_shift += drive.engine.timestep
        if not gearbox or gearbox.automatic or self._since_shift < SHIFT_SECONDS:
            return 0.0
        revs = systems.rpm / gearbox.max_rpm
        up = systems.gear < 1 or (revs > SHIFT_UP and systems.gear < len(gearbox.gear_ratios))
        down = systems.gear > 1 and revs < SHIFT_DOWN
        if up or down:
            self._since_shift = 0.0
        return float(up) - float(down)


@lru_cache(maxsize=8)
def practised_effort(vehicle: Vehicle, terrain: Terrain, lap: LapLine) -> float:
    """Nearly the hardest cornering at which the car stays tidy, in g."""
    settings = as_started(vehicle).simulation
    substeps = max(settings.steps_below_threshold, settings.steps_above_threshold, 4)
    if substeps * max(len(vehicle.wheels), 1) / settings.fixed_timestep > MOST_PRACTICE_SUBSTEPS:
        return UNPRACTISED_EFFORT
    # An arcade car always corners in a slide, and another may slide under power at any pace.
    program = program_of(vehicle)
    has_no_tyres = program and not (vehicle.wheels or program.rays)
    for most_slide in (
        (inf,) if vehicle.model == Model.ARCADE or has_no_tyres else (TIDY_SLIDE, inf)
    ):
        low, high = map(log, EFFORTS)
        for _ in range(PRACTICE_RUNS):
            middle = (low + high) / 2
            line = driving_line(lap, exp(middle), speed_cap_of(vehicle))[PRACTICE_POINTS]
            is_tidy = _is_tidy(Engine(vehicle, terrain), line, most_slide)
            low, high = (middle, high) if is_tidy else (low, middle)
        if exp(low) > CRAWLING_EFFORT:
            break
    return MARGIN * exp(low)


def _is_tidy(engine: Engine, line: Records, most_slide: float) -> bool:
    x, z, heading, speed = line[["x", "z", "heading", "speed"]][0].item()
    engine.settle(Vec3(x, 0.0, z), heading)
    if not engine.rig.setup[0].scripts.moves_pose:  # Or the push would add to the scripts' steps.
        engine.set_speed(min(speed, 25.0))
    driver = _driver_of(engine.vehicle)
    steps, ends = max(round(1.0 / engine.timestep), 1), engine.state.time + PRACTICE_SECONDS
    while engine.state.driver.nearest < len(line) - AHEAD and engine.state.time < ends:
        try:
            body = engine.run(steps, controls_of(), driver=driver, line=line).body
        except DivergedError:
            return False
        here, last = line[engine.state.driver.nearest], body[-1]
        across = (last["px"] - here["x"]) * cos(here["heading"])
        across -= (last["pz"] - here["z"]) * sin(here["heading"])
        slides = (np.abs(body["side_speed"]) > most_slide * (body["speed"] + 2.5)).any()
        is_upright = engine.seen.axes.up.y > 0.95
        if abs(across) > TIDY_GAP or slides or not is_upright:
            return False
    return True
