"""What sets a car's top speed, and what holds it back from rest."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from math import inf

from physics.car import paths
from physics.car.scripted import program_of
from workbench.analysis.efforts import Effort, field_for
from workbench.analysis.manoeuvres.trial import HUNDRED, G, first
from workbench.cars import derived
from workbench.cars.labels import ordinal
from workbench.cars.models import roles_of
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.complaints import pedals
from workbench.doctor.complaints.case import LESS, MORE, MUCH_MORE, Case, Cure, Reading
from workbench.doctor.complaints.drive_log import DriveLog
from workbench.doctor.figures import torque_for
from workbench.doctor.rule import SCRIPT, Remedy
from workbench.scripting.overwritten import source_label

AT_LIMIT = 0.97
USUAL_PULL = 0.2  # g
FINAL_DRIVE = "drivetrain.final_drive_ratio"
SPEED_WORDS = ("topspeed", "maxspeed", "limit", "speed", "veloc", "rpm", "gear", "ratio", "drag")
Cause = tuple[str, Callable[[], Iterable[Remedy]]]


def _top(log: DriveLog) -> float:
    return float(log.felt(log["forward_speed"], 2.0).max())


def _slowness(log: DriveLog) -> float:
    return inf if log.is_over.any() else -_top(log)


def _last(log: DriveLog) -> slice:
    return slice(-log.steps(3.0), None)


def read_top_speed(case: Case) -> Reading:
    top = _top(case.before)
    cause, remedies = _cap(case) or _limiter(case) or _script(case) or _resistance(case)
    cure = Cure(_slowness, -max(1.08 * top, 2.0), remedies, lambda f: "it reaches " + kmh(_top(f)))
    return Reading("It reaches " + kmh(max(top, 0.0)) + ". " + cause, cure, (SCRIPT,))


def _cap(case: Case) -> Cause | None:
    if not (path := roles_of(case.vehicle).top_speed):
        return None
    (cap,) = paths.values_at(case.before.started, path)
    if case.vehicle.uses("arcade"):
        cause = "Its gears and its engine all follow from a Top Speed of " + kmh(cap) + "."
    elif _top(case.before) >= AT_LIMIT * cap:
        cause = "The Top Speed cap of " + kmh(cap) + " holds it there."
    else:
        return None

    return cause, lambda: chain(case.scaling(path, MORE), _and_stronger(case, path, MORE[0]))


def _limiter(case: Case) -> Cause | None:
    before, engine = case.before, case.before.started.drivetrain
    if not (engine and case.vehicle.uses("drivetrain")) or program_of(case.vehicle):
        return None
    if (rpm := before["rpm"][_last(before)].mean()) < AT_LIMIT * engine.max_rpm:
        return None
    gear, gears, path = int(before["gear"][-1]), len(engine.gear_ratios), FINAL_DRIVE
    cause = f"The rev limiter holds it there, at {engine.max_rpm:.0f} rpm in "

    def taller() -> Iterator[Remedy]:
        return chain(case.scaling(path, (0.9, *LESS)), _and_stronger(case, path, LESS[0]))

    if gear == gears:
        return cause + "top gear.", taller
    which = f"{ordinal(gear)} gear of {gears}"
    if engine.automatic:
        cause = (
            f"It stays in {which}, at {rpm:.0f} rpm, and shifts up only at {engine.max_rpm:.0f}."
        )
        return cause, taller
    cause += which
    automatic = Remedy("drivetrain.automatic", "", {"drivetrain.automatic": True})
    return cause + ": the gearbox is manual, and waits for the driver.", lambda: [automatic]


def _and_stronger(case: Case, path: str, factor: float) -> Iterator[Remedy]:
    same = case.scaling(path, [factor] * len(MORE))
    return edits.together(
        same, edits.engine(case.vehicle, MORE), "The engine has little more to give."
    )


def _script(case: Case) -> Cause | None:
    """A limit that the scripts set, as against the push that they give."""
    if not (found := case.script_field(SPEED_WORDS, _slowness)):
        return None
    path, more = found
    if path == field_for(case.vehicle, Effort.TORQUE):
        return None
    (value,) = paths.values_at(case.vehicle, path)
    cause = f"Its script's {source_label(path)} of {value:g} sets that."
    return cause, partial(case.scaling, path, MORE if more else LESS)


def _resistance(case: Case) -> Cause:
    before, car, top = case.before, case.vehicle, max(_top(case.before), 0.0)
    body, stronger = before.started.rigidbody, partial(edits.engine, car, MUCH_MORE)
    damping = sum(wheel.wheel_damping_rate / wheel.radius**2 for wheel in before.started.wheels)
    forces = {
        ("the Rigidbody's drag", "rigidbody.drag"): body.drag * body.mass * top,
        ("wheel damping", "wheels.all.wheel_damping_rate"): 0.0
        if car.uses("pacejka")
        else damping * top,
        ("the air", ""): derived.drag_at(before.started, top),
    }
    ranked = sorted(filter(forces.__getitem__, forces), key=forces.__getitem__, reverse=True)
    listed = ", ".join(f"{key[0]} takes {forces[key]:.0f} N" for key in ranked)
    resisted, speeds = sum(forces.values()), before["forward_speed"][_last(before)]
    gaining = body.mass * (speeds[-1] - speeds[0]) / (before.dt * len(speeds))
    if gaining > max(0.5 * resisted, 0.001 * G * body.mass):
        return "It was still gaining speed, so its push is what it lacks.", stronger
    torques = before.wheels["motor_torque"] / [wheel.radius for wheel in before.started.wheels]
    push = torques.sum(axis=1)
    if before.spinning()[_last(before)].all():
        grippier = partial(case.scaling, roles_of(car).forward_grip, MORE)
        return "Its driven wheels spin, so the tyres' forward grip is the limit.", grippier
    if program_of(car) and push[_last(before)].mean() < 0.5 * push.max():
        left = max(push[_last(before)].mean(), 0.0) / push.max()
        return f"At that speed its scripts give only {left:.0%} of their most torque.", stronger
    if not ranked or (car.wheels and resisted < 0.3 * push[_last(before)].mean()):
        return "Neither drag nor wheel damping accounts for that.", stronger
    cause = f"There, resistance uses up its push: {listed}."
    return cause, lambda: chain(case.scaling(ranked[0][1], LESS), stronger())


def _seconds_to(speed: float, log: DriveLog) -> float:
    step = first(log["forward_speed"] >= speed)
    return inf if step is None or log.is_over.any() else (step + 1) * log.dt


def read_pick_up(case: Case) -> Reading:
    before, car = case.before, case.vehicle
    if (speed := min(HUNDRED, 0.8 * _top(before))) < 1.0:
        return Reading("It hardly moves.")
    figure = partial(_seconds_to, speed)
    if (seconds := figure(before)) == inf:
        return Reading("It turns over under full throttle.")
    steps, mass = slice(before.steps(seconds)), before.started.rigidbody.mass
    text = (
        f"It takes {seconds:.1f} s to reach " + kmh(speed) + f", at {speed / seconds / G:.2f} g. "
    )
    torque = float(before.wheels["motor_torque"][steps].sum(axis=1).mean())
    remedies = partial(edits.engine, car, MUCH_MORE)
    if (spun := before.seconds(before.spinning()[steps])) > 0.3 * seconds:
        text += f"Grip is the limit: the driven wheels spin for {spun:.1f} s of that."
        remedies = partial(case.scaling, roles_of(car).forward_grip, MORE)
    elif before.has_tyres and torque > 0.5 * torque_for(car, speed / seconds / G):
        text += f"Torque is the limit: the wheels get {torque:.0f} N·m to move {mass:.0f} kg."
    elif car.uses("arcade") and not program_of(car):
        text += "The body is pushed directly, with a power that follows from Top Speed."
        remedies = partial(case.scaling, roles_of(car).top_speed, MORE)
    else:
        text += "No tyre limits that: its scripts push the body directly."

    def all_remedies() -> Iterator[Remedy]:
        return chain(remedies(), pedals.with_grip(case, edits.engine))

    cure = Cure(
        figure,
        0.9 * seconds,
        all_remedies,
        lambda f: f"it takes {figure(f):.1f} s",
        speed / (USUAL_PULL * G),
    )
    return Reading(text, cure, (SCRIPT,))
