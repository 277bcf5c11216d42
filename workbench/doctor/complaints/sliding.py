"""Which axle lets go in a slide, and why: the handbrake, the brakes, power, or the tyres."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from math import inf

import numpy as np

from physics.car import paths
from physics.car.scripted import program_of
from workbench.analysis.efforts import Effort
from workbench.analysis.manoeuvres.trial import G
from workbench.cars import derived
from workbench.cars.models import roles_of
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.complaints.case import (
    LESS,
    MORE,
    MUCH_MORE,
    Case,
    Cure,
    Figure,
    Reading,
)
from workbench.doctor.complaints.drive_log import DriveLog
from workbench.doctor.complaints.pedals import less_brake, less_rear_brake
from workbench.doctor.figures import sideways_grip
from workbench.doctor.rule import CENTRE, SCRIPT, Remedy

SLIDING, CAUGHT, ON_RAILS = 12.0, 30.0, 1.5  # Of the tail, °.
GRIP_WORDS = ("grip", "traction", "friction", "stiff", "lateral", "side", "drift", "slip", "slid")
HANDBRAKE_WORDS = ("handbr", "hand_br", "ebrake", "drift", "brak", "break")
Remedies = Callable[[], Iterator[Remedy]]


def _tail(before: DriveLog, after: DriveLog) -> float:
    """A car that no longer takes the bend has not been cured."""
    least = 0.0 if before.has_spun else 0.75  # A spin adds g.
    least = least if before.has_tyres else 0.5  # Turning less is all that some of these can do.
    turns = after.cornering.max() >= least * before.cornering.max()
    return float(after.tail.max()) if turns and not after.is_over.any() else inf


def _result(after: DriveLog) -> str:
    return f"the tail goes out {after.tail.max():.0f}°, at up to {after.cornering.max():.2f} g"


def _lets_go(log: DriveLog) -> int:
    """The step at which the tail starts on its widest swing."""
    widest = int(log.tail.argmax())
    calm = np.flatnonzero(log.tail[:widest] < min(SLIDING, log.tail[widest] / 2))
    return int(calm[-1]) + 1 if len(calm) else 0


def _swing(log: DriveLog) -> str:
    what = "it spun" if log.has_spun else f"the tail went out {log.tail.max():.0f}°"
    speed = log["speed"][_lets_go(log)]
    return "At " + kmh(speed) + f" {what}, at up to {log.cornering.max():.2f} g."


def read_handbrake(case: Case) -> Reading:
    figure, widest = partial(_tail, case.before), float(case.before.tail.max())
    cause, remedies = _by_handbrake(case, figure)
    text = _swing(case.before) + " " + cause
    if widest < SLIDING:
        return Reading(text + " That is not enough to spin it on asphalt.")
    cure = Cure(figure, min(0.75 * widest, CAUGHT), remedies, _result)
    return Reading(text, cure, (CENTRE, SCRIPT))


def _nose_first(case: Case) -> Reading:
    before, level = case.before, float(case.before.cornering.max())

    def figure(after: DriveLog) -> float:
        return inf if after.is_lost else -float(after.cornering.max())

    def remedies() -> Iterator[Remedy]:
        yield from case.scaling(roles_of(case.vehicle).grip, MUCH_MORE)
        yield from case.by_script(GRIP_WORDS, figure)

    text = _swing(before) + (
        f" The rear held, and the front let go: it slips {before.slip_angle('front').max():.0f}° "
        f"and grips most at {before.peak_angle('front'):.0f}°, so it slides wide nose first."
    )
    cure = Cure(figure, -1.1 * level, remedies, lambda f: f"it corners at {-figure(f):.2f} g", -0.7)
    return Reading(text, cure, (SCRIPT,))


def read(case: Case) -> Reading:
    before, text = case.before, _swing(case.before)
    step, widest, figure = _lets_go(before), float(before.tail.max()), partial(_tail, before)
    rear_holds = before.has_tyres and before.past_peak("rear").max() < 1.0 and widest < SLIDING
    if rear_holds and before.past_peak("front").max() > 1.0:
        return _nose_first(case)
    if widest < ON_RAILS:
        return Reading(text + " It goes where it points.")
    near = slice(max(step - before.steps(0.7), 0), step + before.steps(0.3))
    if before["handbrake"][near].any():
        return read_handbrake(case)
    if not before.has_tyres:
        cause, remedies = _by_pushing(case, figure)
    elif rear_holds:
        cause, remedies = _by_soft_tyres(case, figure)
    elif before["brake"][near].mean() > 0.2:
        cause, remedies = _by_braking(case, near, figure)
    elif before["throttle"][near].any() and _driving_share(before, near) > 0.5:
        cause, remedies = _by_power(case, near, figure)
    else:
        cause, remedies = _by_balance(case, figure)
    cure = Cure(figure, min(0.75 * widest, CAUGHT), remedies, _result, SLIDING)
    return Reading(text + " " + cause, cure, (CENTRE, SCRIPT))


def _driving_share(log: DriveLog, steps: slice) -> float:
    """Of the rear tyres' force."""
    rear = log.wheels[steps][:, log.on("rear")]
    ahead, across = rear["long_force"].sum(axis=1).mean(), rear["lat_force"].sum(axis=1).mean()
    return max(float(ahead), 0.0) / max(float(np.hypot(ahead, across)), 1e-9)


def _more_grip(case: Case, figure: Figure) -> Iterator[Remedy]:
    roles = roles_of(case.vehicle)
    if case.before.has_tyres:
        yield from case.scaling(roles.grip, MORE, "rear")
    yield from case.scaling(roles.side_drag, (*MORE, 5.0))
    yield from case.by_script(GRIP_WORDS, figure)


def _by_handbrake(case: Case, figure: Figure) -> tuple[str, Remedies]:
    before, car = case.before, case.vehicle
    by_script = partial(case.by_script, HANDBRAKE_WORDS, figure)
    if not before.has_tyres:
        cause = "The handbrake halves its side drag and swings the body round."
        if program_of(car):
            cause = "No tyre holds it: its scripts decide what the handbrake does."
        return cause, lambda: chain(by_script(), _by_pushing(case, figure)[1]())
    rear, is_pulled = before.on("rear"), before["handbrake"] > 0.0
    torque = float(before.wheels["brake_torque"][is_pulled][:, rear].max())
    if not torque:
        return "The handbrake puts no torque on the rear wheels.", partial(_more_grip, case, figure)
    load = float(np.mean([derived.quarters_of(car)[index].mass for index in rear])) * G
    weight = load * before.started.wheels[rear[0]].radius  # What locks a tyre that grips 1 g.
    cause = f"The handbrake puts {min(torque, 1e9):.0f} N·m on each rear wheel"
    if locked := before.seconds(before.locked("rear") & is_pulled):
        cause += f", and locks them for {locked:.1f} s. A locked tyre has less sideways grip."
    else:
        cause += ". They keep turning, but have less grip left for the bend."

    if is_footbrake := before.wheels["brake_torque"][is_pulled][:, before.on("front")].min() > 0.0:
        cause += " It brakes the front wheels too."

    def remedies() -> Iterator[Remedy]:
        shares = [share * min(weight / torque, 1.0) for share in (1.0, *LESS)]
        yield from case.scaling(roles_of(car).handbrake, shares, "rear")
        yield from by_script()
        yield from edits.of_scripts(car, Effort.BRAKE, shares, "") if is_footbrake else ()
        yield from _more_grip(case, figure)

    return cause, remedies


def _by_pushing(case: Case, figure: Figure) -> tuple[str, Remedies]:
    cause = "No tyre holds it: its scripts set how fast its path follows its nose."
    if path := roles_of(case.vehicle).side_drag:
        (drag,) = paths.values_at(case.before.started, path)
        cause = f"The body is turned directly, faster than a side drag of {drag:g} bends its path."

    def remedies() -> Iterator[Remedy]:
        yield from _more_grip(case, figure)
        roles = roles_of(case.vehicle)
        slow, fast = (case.scaling(path, LESS[:3]) for path in (roles.slow_turn, roles.fast_turn))
        yield from edits.together(slow, fast, "")
        yield from edits.of_scripts(case.vehicle, Effort.LOCK, LESS, "")

    return cause, remedies


def _by_soft_tyres(case: Case, figure: Figure) -> tuple[str, Remedies]:
    before, roles = case.before, roles_of(case.vehicle)
    cause = (
        "Neither axle let go: tyres slip as they take the load, and the rear's grip most at "
        f"{before.peak_angle('rear'):.0f}°."
    )
    return cause, lambda: chain(
        _more_grip(case, figure), case.scaling(roles.peak_slip, LESS[:3], "rear")
    )


def _by_braking(case: Case, near: slice, figure: Figure) -> tuple[str, Remedies]:
    before = case.before
    how = "locked" if before.locked("rear")[near].any() else "were lightened"
    loads = before.wheels["mean_load"][near]
    share = loads[:, before.on("rear")].sum() / max(loads.sum(), 1e-9)
    cause = f"The rear let go under braking: its wheels {how}, with {share:.0%} of the load."
    return cause, lambda: chain(less_rear_brake(case), less_brake(case), _more_grip(case, figure))


def _by_power(case: Case, near: slice, figure: Figure) -> tuple[str, Remedies]:
    before = case.before
    torque = before.wheels["motor_torque"][near][:, before.on("rear")].sum(axis=1).max()
    cause = (
        f"The rear let go under power: {torque:.0f} N·m "
        + ("spun its wheels" if before.spinning("rear")[near].any() else "drove its wheels")
        + ", which left little grip for the bend."
    )

    def remedies() -> Iterator[Remedy]:
        yield from case.scaling(roles_of(case.vehicle).grip, MORE[:2], "rear")
        yield from edits.engine(case.vehicle, LESS[:3])
        yield from _more_grip(case, figure)
        yield Remedy("traction_control", "", {"traction_control.slip_limit": 0.8})

    return cause, remedies


def _by_balance(case: Case, figure: Figure) -> tuple[str, Remedies]:
    before, car = case.before, case.vehicle
    front, rear = sideways_grip(car, "front"), sideways_grip(car, "rear")
    slip, peak = before.slip_angle("rear").max(), before.peak_angle("rear")
    cause = "The rear let go by itself, with no pedal to blame."
    if slip < peak:
        cause = f"The rear tyres stayed short of their peak, which takes {peak:.0f}° of slip."
    cause += (
        f" The rear tyres grip {rear:.2f} g and the front {front:.2f} g, and the rear carries "
        f"{1.0 - derived.weight_split(car):.0%} of the weight."
    )
    return cause, lambda: chain(
        _more_grip(case, figure), case.scaling(roles_of(car).grip, LESS[:2], "front")
    )
