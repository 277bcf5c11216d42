"""What keeps a car from turning tighter: the lock, the front tyres' grip, or its speed."""

from collections.abc import Iterator
from functools import partial
from math import inf, radians, tan

import numpy as np

from workbench.analysis.efforts import WORDS, Effort
from workbench.analysis.manoeuvres.trial import G
from workbench.cars.models import roles_of
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.complaints import pedals
from workbench.doctor.complaints.case import LESS, MORE, MUCH_MORE, Case, Cure, Figure, Reading
from workbench.doctor.complaints.drive_log import DriveLog, Mask
from workbench.doctor.complaints.sliding import GRIP_WORDS, SLIDING
from workbench.doctor.figures import sideways_grip
from workbench.doctor.rule import SCRIPT, Remedy

STRAIGHT = 1e4  # The radius that stands for no turn at all, m.
USUAL_RADIUS = 10.0  # m
FAST = 15.0  # m/s
MOST_LOCK = 45.0  # °
BEYOND_ANY_TYRE, FAIR_GRIP = 3.0, 0.7  # g
SENSITIVE = "car_controller.speed_sensitive_steering"
STEERING_WORDS = WORDS[Effort.LOCK]


def steered(log: DriveLog) -> Mask:
    """The steps in which the steering has been held near its most for a moment."""
    steer = np.abs(log["steer"]) * (log["speed"] > 0.5)
    held = log.felt(steer >= 0.9 * steer.max(), 0.5) > 0.99
    return np.asarray(held if held.any() else steer >= steer.max())


def radius(log: DriveLog) -> float:
    """Of the path, which a sliding car's heading would not give."""
    steps, vx, vz = steered(log), log["vx"], log["vz"]
    course = np.unwrap(np.arctan2(vx, vz))
    turned = (np.diff(course, prepend=course[0]) * np.sign(log["steer"]))[steps].sum()
    distance = log.dt * np.hypot(vx, vz)[steps].sum()
    return min(float(distance / abs(turned)), STRAIGHT) if turned else STRAIGHT


def _radius(before: DriveLog, after: DriveLog) -> float:
    """Slowing down, or a slide, is no cure."""
    speeds = [each["speed"][steered(each)].mean() for each in (before, after)]
    slides = after.tail.max() > max(1.5 * before.tail.max(), SLIDING)
    is_slowed = speeds[1] < 0.9 * speeds[0]
    is_absurd = _wheel_angle(after) > max(_wheel_angle(before), MOST_LOCK) + 1.0
    return inf if after.is_over.any() or slides or is_slowed or is_absurd else radius(after)


def _result(after: DriveLog) -> str:
    return f"the radius is {radius(after):.1f} m"


def _wheel_angle(log: DriveLog) -> float:
    return float(np.abs(log.wheels["steer_deg"][steered(log)]).max(initial=0.0))


def _wheelbase(log: DriveLog) -> float:
    return float(np.ptp([wheel.mount.z for wheel in log.started.wheels] or [0.0]))


def read(case: Case, *, blames_speed: bool = False) -> Reading:
    """With `blames_speed`, the driver chose the speed, and may have asked the impossible."""
    before, steps, now = case.before, steered(case.before), radius(case.before)
    speed, figure = float(before["speed"][steps].mean()), partial(_radius, before)
    level = speed**2 / now / G
    path = f"turned on a radius of {now:.1f} m, at {level:.2f} g"
    text = "At " + kmh(speed) + f" it {path if now < STRAIGHT else 'went straight on'}. "
    angle = _wheel_angle(before)
    if not before.has_tyres or not angle:
        text += "No tyre steers it: the rate at which the body is turned sets the radius."
        remedies = partial(_turn_faster, case, figure)
    elif before.locked("front")[steps].mean() > 0.4:
        text += "The brakes had locked the front wheels, and a locked wheel cannot steer."
        remedies = partial(_unlock, case)
    elif before.past_peak("front")[steps].mean() > 1.0:
        text += (
            f"The front tyres' grip is the limit: they slip {before.slip_angle('front').max():.0f}°"
            f" and grip most at {before.peak_angle('front'):.0f}°, so more lock would not help."
        )
        asked = speed**2 * tan(radians(min(angle, 80.0))) / _wheelbase(before) / G
        is_too_fast = speed > FAST and asked > BEYOND_ANY_TYRE
        if blames_speed and is_too_fast and before.cornering.max() > FAIR_GRIP:
            text += f" At that speed, {angle:.0f}° of lock asks for {asked:.1f} g, which no tyre"
            return Reading(text + " gives. The cause is the speed: brake before the bend.")
        if before.spinning("front")[steps].mean() > 0.4:
            text += " The front wheels were also spinning under power."
        remedies = partial(_grip_more, case, figure)
    else:
        text += (
            f"The lock is the limit: the wheels turn {angle:.0f}° on a wheelbase of "
            f"{_wheelbase(before):.1f} m, and the front tyres have grip to spare."
        )
        remedies = partial(_more_lock, case, figure, angle)
    usual = max(speed**2 / (FAIR_GRIP * G), USUAL_RADIUS, 3.0 * _wheelbase(before))
    return Reading(text, Cure(figure, 0.9 * now, remedies, _result, usual), (SCRIPT,))


def _less_angular_drag(case: Case) -> Iterator[Remedy]:
    if (drag := case.before.started.rigidbody.angular_drag) > 1.0:
        cause = f"An angular drag of {drag:g} resists the turn."
        yield from case.scaling("rigidbody.angular_drag", LESS[1:], cause=cause)


def _turn_faster(case: Case, figure: Figure) -> Iterator[Remedy]:
    roles = roles_of(case.vehicle)
    yield from case.scaling(roles.slow_turn, MORE)
    yield from case.scaling(roles.fast_turn, MORE)
    yield from case.scaling(roles.side_drag, MORE, cause="It slides wide of where it points.")
    yield from case.by_script(STEERING_WORDS, figure)
    yield from _less_angular_drag(case)
    yield from case.by_script(GRIP_WORDS, figure)


def _unlock(case: Case) -> Iterator[Remedy]:
    yield from pedals.less_brake(case)
    yield pedals.ANTI_LOCK


def _grip_more(case: Case, figure: Figure) -> Iterator[Remedy]:
    yield from _less_angular_drag(case)
    is_weaker = sideways_grip(case.vehicle, "front") < 0.8 * sideways_grip(case.vehicle, "rear")
    for factor in MUCH_MORE:  # More at the front alone may loosen the tail.
        for wheels in ("front", "all") if factor < 1.5 or is_weaker else ("all",):
            yield from case.scaling(roles_of(case.vehicle).grip, [factor], wheels)
    yield from case.by_script(GRIP_WORDS, figure)
    cause = "Less lock at speed keeps the tyres near their peak."
    yield Remedy(SENSITIVE, cause, {SENSITIVE: True})


def _more_lock(case: Case, figure: Figure, angle: float) -> Iterator[Remedy]:
    car, factors = case.vehicle, [each for each in MUCH_MORE if each * angle <= MOST_LOCK]
    controller = case.before.started.car_controller
    if controller.speed_sensitive_steering and angle < 0.7 * abs(controller.maximum_steer_angle):
        cause = "Speed Sensitive Steering narrows it."
        yield from case.scaling("car_controller.high_speed_steer_angle", MORE, cause=cause)
    yield from case.scaling(roles_of(car).steering_lock, factors, "front")
    yield from edits.of_scripts(car, Effort.LOCK, factors, "")
    yield from _less_angular_drag(case)
    if factors:
        yield from case.by_script(STEERING_WORDS, figure)
