"""The drives that may show each complaint, by the words that introduce them."""

from contextlib import suppress
from functools import partial
from itertools import product

import numpy as np

from physics.core.vectors import Vec3
from physics.sim.driver import Driver
from physics.world.ground import FLAT, Form, Terrain, plane, shape
from workbench.analysis.manoeuvres.trial import HUNDRED, G, Trial, UnfinishedError
from workbench.doctor.bends import WAYS
from workbench.doctor.drives import SWERVE, flat_out, held, start, steered, to_full_lock
from workbench.doctor.figures import within_reach
from workbench.doctor.rule import Scenario

Drives = list[tuple[str, Scenario]]
TOWN, ROAD, PARKING = 15.0, 25.0, 4.0  # m/s
HUMP_SPEED = 8.0  # m/s


def swerves(trial: Trial) -> Drives:
    ways = {"A tightening bend": to_full_lock(6.0, 7.0), "A swerve at full lock": SWERVE}
    return [
        (words, partial(steered, speed=speed, steering=steering, way=way, may_push=True))
        for speed, way in product(within_reach(trial, TOWN, ROAD), WAYS)
        for words, steering in ways.items()
    ]


def _bend(trial: Trial, speed: float, steer: float, throttle: float) -> None:
    start(trial, speed, may_push=True)
    turning_in = steer * np.minimum(trial.times(1.5), 1.0)
    trial.drive(1.5, Driver(speed) if throttle else None, steer=turning_in)
    trial.drive(3.0, steer=steer, throttle=throttle)


def _steer_for(trial: Trial, speed: float, level: float, extra_deg: float = 0.0) -> float:
    """A body that scripts turn has no tyres to spare, and players give it all the steering."""
    with suppress(UnfinishedError):
        if trial.vehicle.wheels:
            return trial.neutral_steer(speed, level * G, extra_deg)
    return 1.0


def hard_bends(trial: Trial) -> Drives:
    pedals = {"A hard bend, off the throttle": 0.0, "A hard bend, on full throttle": 1.0}
    return [
        (words, partial(_bend, speed=v, steer=_steer_for(trial, v, 1.0, 2.0), throttle=throttle))
        for words, throttle in pedals.items()
        for v in within_reach(trial, 10.0, ROAD)
    ]


def _pull_handbrake(trial: Trial, speed: float, steer: float, lever: float = 1.0) -> None:
    start(trial, speed, may_push=True)
    trial.drive(1.5, Driver(speed), steer=steer * np.minimum(trial.times(1.5), 1.0))
    trial.drive(1.0, steer=steer, handbrake=lever)
    trial.drive(2.5)


def handbrake_turns(trial: Trial) -> Drives:
    speeds, ends = within_reach(trial, TOWN, ROAD), []
    for lever in (0.0, 1.0) if speeds else ():
        _pull_handbrake(trial, speeds[0], 1.0, lever)
        ends.append(trial.last.body[["px", "pz"]][-1].tolist())
    if ends and ends[0] == ends[1]:
        raise UnfinishedError("drives just the same with the handbrake as without")
    return [
        (f"A second of handbrake {words}", partial(_pull_handbrake, speed=v, steer=steer))
        for v in speeds
        for words, steer in (("in a bend", _steer_for(trial, v, 0.7, 1.0)), ("at full lock", 1.0))
    ]


def _full_lock(trial: Trial, *, speed: float) -> Drives:
    drive = partial(steered, steering=to_full_lock(2.0, 6.0), may_push=True)
    return [("Full lock", partial(drive, speed=v)) for v in within_reach(trial, speed)]


slow_turns, fast_turns = partial(_full_lock, speed=PARKING), partial(_full_lock, speed=TOWN)


def _cruise(trial: Trial, speed: float, ground: Terrain = FLAT) -> None:
    start(trial, speed, may_push=True, ground=ground)
    trial.drive(6.0, Driver(speed))


def _drop(trial: Trial) -> None:
    trial.start()
    trial.engine.state.body.position.y += 0.1
    trial.drive(5.0)


def bumps(trial: Trial) -> Drives:
    if not (trial.vehicle.wheels and (speeds := within_reach(trial, HUMP_SPEED))):
        return [("A drop of 10 cm", _drop)]
    radius = trial.started.wheels[0].radius
    ahead, size = Vec3(0.0, 0.0, speeds[0] + trial.wheelbase), Vec3(9 * radius, radius / 5, 60.0)
    ground = Terrain((plane(), shape(Form.RIDGE, ahead, size, Vec3(0.0, 90.0, 0.0))))
    return [
        (f"A hump {100 * size.y:.0f} cm high", partial(_cruise, speed=speeds[0], ground=ground))
    ]


def launches(_: Trial) -> Drives:
    return [("A minute at full throttle", flat_out)]


def straights(trial: Trial) -> Drives:
    drives: Drives = [("Full throttle", partial(held, speed=0.0, seconds=8.0, throttle=1.0))]
    for speed in within_reach(trial, ROAD):
        drives.append(("A steady speed", partial(_cruise, speed=speed)))
        drives.append(
            ("Braking", partial(held, speed=speed, seconds=3.0, may_push=True, brake=0.4))
        )
    return drives


def stops(trial: Trial) -> Drives:
    return [
        ("Full brake", partial(held, speed=speed, seconds=8.0, may_push=True, brake=1.0))
        for speed in within_reach(trial, HUNDRED)
    ]
