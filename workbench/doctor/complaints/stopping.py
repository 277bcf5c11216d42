"""Whether torque or grip limits a car's braking."""

from collections.abc import Iterator
from functools import partial
from math import inf

import numpy as np

from physics.car.scripted import program_of
from workbench.analysis.manoeuvres.trial import G
from workbench.cars.models import roles_of
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.complaints import pedals
from workbench.doctor.complaints.case import MORE, MUCH_MORE, Case, Cure, Reading
from workbench.doctor.complaints.drive_log import DriveLog, Mask
from workbench.doctor.figures import torque_for
from workbench.doctor.rule import SCRIPT, Remedy

USUAL = 0.6  # g
BRAKE_WORDS = ("brak", "break", "decel")


def braking(log: DriveLog) -> Mask:
    """Once it has stopped, the pedal may be reverse gear."""
    return np.asarray((log["brake"] > 0.0) & (log["forward_speed"] >= 1.0))


def slowing(log: DriveLog) -> float:
    """The mean while the brake is on, in g."""
    lost = -np.diff(log["speed"], prepend=log["speed"][0])[braking(log)]
    return float(lost.mean()) / log.dt / G if len(lost) else 0.0


def _weakness(before: DriveLog, after: DriveLog) -> float:
    """A car that no longer gets up to the speed has not been given better brakes."""
    speeds = [each["speed"][braking(each)].max(initial=0.0) for each in (before, after)]
    is_spoilt = speeds[1] < 0.7 * speeds[0] or (after.is_lost and not before.is_lost)
    return inf if is_spoilt else -slowing(after)


def _result(after: DriveLog) -> str:
    return f"it slows at {slowing(after):.2f} g"


def _locked_axles(log: DriveLog) -> str:
    axles = [a for a in ("front", "rear") if log.locked(a)[braking(log)].mean() > 0.2]
    return " and ".join(axles)


def read(case: Case) -> Reading:
    before, steps, level = case.before, braking(case.before), slowing(case.before)
    if not steps.any():
        return Reading("It stops at once.")
    speed, figure = float(before["speed"][steps][0]), partial(_weakness, before)
    text = "From " + kmh(speed) + f" it slowed at {max(level, 0.0):.2f} g"
    text += f", which stops it in {speed**2 / (2 * level * G):.0f} m. " if level > 0.01 else ". "
    wheels = before.wheels[steps]
    braked = float(wheels["brake_torque"].sum(axis=1).mean())
    driven = float(wheels["motor_torque"].sum(axis=1).mean())
    torque = braked + max(-driven, 0.0)
    if not (before.has_tyres and torque > 0.1 * torque_for(case.vehicle, max(level, 0.0))):
        directly = "No brake on a wheel accounts for that: the body is slowed directly, or by drag."
        text += directly if level > 0.01 else "The brake does nothing."
        remedies = partial(_push_harder, case)
    elif axles := _locked_axles(before):
        text += (
            f"Grip is the limit: the {axles} wheels lock, so more brake torque would not help "
            "them, and a sliding tyre grips less than one that turns."
        )
        remedies = partial(_grip_more, case)
    elif before.samples.body["systems"]["abs_active"][steps].mean() > 0.3:
        text += "Grip is the limit: the anti-lock brakes hold the tyres at their peak."
        remedies = partial(case.scaling, roles_of(case.vehicle).forward_grip, MORE)
    else:
        text += (
            f"Torque is the limit: no wheel locks, and {torque:.0f} N·m over all wheels is worth "
            f"{torque / torque_for(case.vehicle, 1.0):.2f} g on this mass and wheel radius."
        )
        if not braked:
            text += " Its only brake is the motor, in reverse."
        elif driven > 0.1 * braked:
            text += f" The motor still pushes with {driven:.0f} N·m."
        remedies = partial(_push_harder, case)
    return Reading(text, Cure(figure, -max(1.1 * level, 0.1), remedies, _result, -USUAL), (SCRIPT,))


def _push_harder(case: Case) -> Iterator[Remedy]:
    yield from edits.brakes(case.vehicle, MUCH_MORE)
    yield from pedals.with_grip(case, edits.brakes)
    yield from case.by_script(BRAKE_WORDS, partial(_weakness, case.before))
    if case.vehicle.uses("arcade") and not program_of(case.vehicle):
        cause = "It brakes with first gear's power, which is greater with fewer gears."
        yield from case.scaling("arcade.number_of_gears", (0.8, 0.6, 0.4), cause=cause)


def _grip_more(case: Case) -> Iterator[Remedy]:
    yield from pedals.less_brake(case)
    yield from case.scaling(roles_of(case.vehicle).forward_grip, (*MORE, 5.0))
    yield pedals.ANTI_LOCK


def read_lock_up(case: Case) -> Reading:
    """Here the cure is for the wheels to turn, in a stop that is no weaker."""
    before = case.before
    now, level = before.seconds(before.locked() & braking(before)), slowing(before)
    if not now:
        return read(case)

    def locked(after: DriveLog) -> float:
        is_worse = _weakness(before, after) > -0.9 * level
        return inf if is_worse else after.seconds(after.locked() & braking(after))

    def remedies() -> Iterator[Remedy]:
        if _locked_axles(before) == "rear":
            yield from pedals.less_rear_brake(case)
        yield from pedals.less_brake(case)
        yield pedals.ANTI_LOCK

    def result(after: DriveLog) -> str:
        return f"they lock for {locked(after):.1f} s, and " + _result(after)

    torque = before.wheels["brake_torque"][braking(before)].max()
    text = (
        f"The {_locked_axles(before) or 'braked'} wheels locked for {now:.1f} s from "
        + kmh(before["speed"][before.locked().argmax()])
        + f", and it slowed at {level:.2f} g. Up to {min(torque, 1e9):.0f} N·m on a wheel is more "
        "than its tyre can pass on."
    )
    return Reading(text, Cure(locked, 0.3 * now, remedies, result), (SCRIPT,))
