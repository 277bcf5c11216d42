"""What a driver finds out before lapping a car: its limit, its speed and its steering."""

from collections.abc import Callable
from functools import lru_cache
from math import cos, exp, inf, log, sin
from typing import NamedTuple

import numpy as np

from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.core.records import Records
from physics.core.vectors import Vec3
from physics.sim.driver import Driver
from physics.sim.engine import DivergedError, Engine, controls_of
from physics.world.ground import Terrain
from workbench.common.priority import give_way
from workbench.driving.practice import Steering, speed_cap_of, steering_of
from workbench.tracks.driving_line import LEAD_IN, driving_line
from workbench.tracks.track import LapLine

EFFORTS, PRACTICE_RUNS = (0.15, 2.4), 6  # The least and the most cornering that is tried, g.
UNPRACTISED_EFFORT, CRAWLING_EFFORT = 0.45, 0.25
MOST_PRACTICE_SUBSTEPS = 20_000  # In a second of driving. With more, a lap would come first.
PRACTICE_SECONDS = 45.0
PRACTICE_POINTS = slice(LEAD_IN + 110, LEAD_IN + 680)  # Fast bends, a chicane and the hairpin.
TIDY_GAP, TIDY_SLIDE = 2.0, 0.2  # From the line in m, and side speed over speed.
MARGIN = 0.95  # Of the effort that practice found, for the bends that were not practised.
AHEAD = 60  # The points of the line that one step needs in front of the car.


class Practised(NamedTuple):
    """The defaults are a careful way to drive a car that has not been tried."""

    steering: Steering = Steering()
    effort: float = UNPRACTISED_EFFORT  # g
    speed_cap: float = 20.0  # m/s

    @property
    def driver(self) -> Driver:
        return self.steering.given_to(Driver(keeps_lines_speed=True))


# It gives None for as long as the practice goes on in the background.
Practise = Callable[[Vehicle, Terrain, LapLine], Practised | None]


@lru_cache(maxsize=8)
def practise(vehicle: Vehicle, terrain: Terrain, lap: LapLine) -> Practised:
    if lap.speeds is not None:  # A lap that was driven has its own pace.
        return Practised(steering_of(vehicle))
    return Practised(steering_of(vehicle), _effort(vehicle, terrain, lap), speed_cap_of(vehicle))


def _effort(vehicle: Vehicle, terrain: Terrain, lap: LapLine) -> float:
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
    driver = Practised(steering_of(engine.vehicle)).driver
    steps, ends = max(round(1.0 / engine.timestep), 1), engine.state.time + PRACTICE_SECONDS
    while engine.state.driver.nearest < len(line) - AHEAD and engine.state.time < ends:
        give_way()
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
