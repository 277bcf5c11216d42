"""Cars that spin, run wide, or will not turn or drift."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import degrees

import numpy as np

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.components.car_controller import DriveType
from physics.parts.axles import selected
from physics.parts.wheel import Wheel
from physics.sim.telemetry import Run
from workbench.analysis.efforts import Effort
from workbench.analysis.manoeuvres.trial import HUNDRED, SPUN, G, Trial
from workbench.cars import derived
from workbench.cars.intent import Intent
from workbench.cars.models import roles_of
from workbench.cars.roles import is_per_wheel, on_wheels
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.bends import (
    WAYS,
    catch_the_slide,
    circle,
    gradient_of,
    most_grip,
    rolled,
    spun,
    steady_bend,
    steer_that_spins,
    tighten,
)
from workbench.doctor.drives import steered, to_full_lock
from workbench.doctor.figures import sideways_grip, within_reach
from workbench.doctor.rule import (
    CENTRE,
    INERTIA,
    SCRIPT,
    WHEEL_DRIVEN,
    Evidence,
    Remedy,
    Rule,
    Severity,
)

GENTLE = 0.3  # g
USUAL_LOCK, USUAL_WHEEL_LOCK = 30.0, 28.0  # For the whole car, and for each wheel, °.
MOST_AERO_BALANCE = 0.05
LEAST_GRIP = 0.25  # g
MOST_UNDERSTEER = {Intent.ROAD: 6.0, Intent.SPORT: 3.0, Intent.DRIFT: 3.0, Intent.RACE: 2.0}  # °/g
LEAST_DRIFT = 20.0  # °


def _spins(trial: Trial, intent: Intent) -> Evidence | None:
    past = f"past {degrees(SPUN):.0f}°"
    for speed, way in product(within_reach(trial, HUNDRED, 45.0), WAYS):
        if (steer := steer_that_spins(trial, speed, way, GENTLE)) is not None:
            what = f"no steering held a gentle {GENTLE:g} g bend to the {WAYS[way]}: the tail swung"
            if not steer:
                what = "even with the wheel centred, the tail swung"
            scenario = partial(steady_bend, speed=speed, steer=steer)
            evidence = "At " + kmh(speed) + f", {what} {past}."
            return Evidence(Severity.ERROR, evidence, scenario, (CENTRE, SCRIPT))
    if intent is Intent.DRIFT:  # Its rear is meant to let go first.
        return None
    caught = None
    for speed, way in product(within_reach(trial, HUNDRED), WAYS):
        at_limit = partial(tighten, speed=speed, way=way, holds_speed=False)
        if spun(run := at_limit(trial)) is None:
            continue
        evidence = (
            f"Coasting into a tightening bend to the {WAYS[way]} at "
            + kmh(speed)
            + f", the rear let go first, at {most_grip(trial, run):.2f} g, and swung {past}"
        )
        careful = partial(catch_the_slide, speed=speed, way=way)
        if spun(careful(trial)) is not None:
            evidence += ", although the wheel was centred as the slide began."
            touch = way * trial.neutral_steer(speed, GENTLE * G)
            if spun(steady_bend(trial, speed, touch)) is None:
                return Evidence(Severity.WARNING, evidence, careful, (CENTRE,))
            evidence += f" The steering that most cars need for {GENTLE:g} g is enough to spin it."
            return Evidence(Severity.ERROR, evidence, careful, (CENTRE, SCRIPT))
        evidence += ". Centring the wheel in time catches it."
        caught = caught or Evidence(Severity.ADVICE, evidence, at_limit, (CENTRE,))
    return caught


def _balance_the_air(vehicle: Vehicle) -> Iterator[Remedy]:
    """Moves the downforce back until it is shared as the weight is, and then a little further."""
    if not (balance := derived.aero_balance(vehicle)) > MOST_AERO_BALANCE:
        return
    points = vehicle.aerodynamics.downforce_points if vehicle.aerodynamics else ()
    places = [f"aerodynamics.downforce_points.{index}.position.z" for index in range(len(points))]
    places += ["wing.position.z"] if vehicle.wing else []
    back = (balance + 0.05) * float(np.ptp([wheel.mount.z for wheel in as_started(vehicle).wheels]))
    cause = f"The front gets {100 * balance:.0f} points more of the downforce than of the weight."
    changes = {path: paths.values_at(vehicle, path)[0] - back for path in places}
    yield Remedy(places[0], cause, changes)


def _steady_the_rear(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    front, rear = sideways_grip(vehicle, "front"), sideways_grip(vehicle, "rear")
    if not (front and rear):
        return
    yield from _balance_the_air(vehicle)
    if not (field := roles_of(vehicle).grip):
        return
    cause = f"The rear tyres have {rear / front:.0%} of the front's grip."
    more = [
        each * front / rear for each in (1.1, 1.2, 1.35, 1.6, 2.0) if each * front > 1.02 * rear
    ]
    yield from edits.scaling(vehicle, field, more, "rear", cause)
    less = [min(rear / front / each, 1.0) for each in (1.2, 1.5, 2.0)]
    yield from edits.scaling(vehicle, field, less, "front", cause)  # Where more would tip it over.


def _will_not_turn(trial: Trial, _: Intent) -> Evidence | None:
    for speed in within_reach(trial, 15.0):
        scenario = partial(steered, speed=speed, steering=to_full_lock(4.0, 6.0))
        run = scenario(trial)
        grip = most_grip(trial, run)
        # A slow car cannot corner hard, so it is asked only for a 40 m circle.
        if grip < min(LEAST_GRIP, speed**2 / 40.0 / G) and rolled(run) is None:
            evidence = (
                "Up to full lock at " + kmh(speed) + f" it cornered at {grip:.2f} g at the most."
            )
            return Evidence(Severity.ERROR, evidence, scenario, (SCRIPT,))
    return None


def _make_it_turn(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    front, roles = sideways_grip(vehicle, "front"), roles_of(vehicle)
    if (body := paths.resolved(as_started(vehicle)).rigidbody).angular_drag > 5.0:
        drag = "rigidbody.angular_drag"
        yield Remedy(drag, f"An angular drag of {body.angular_drag:g} holds it.", {drag: 0.05})
    if body.inertia_tensor.y == 0.0:
        inertia = {f"{INERTIA}.y": max(body.inertia_tensor.x, body.mass)}
        yield Remedy(f"{INERTIA}.y", "An inertia of 0 locks that axis.", inertia)
    if roles.slow_turn and roles.fast_turn:
        changes = {roles.slow_turn: 15, roles.fast_turn: 10}
        yield Remedy(roles.slow_turn, "It is given too little turn.", changes)
    if vehicle.wheels and roles.grip and front < 0.5:
        cause = f"The front tyres grip {front:.2g} g. Unity 4's stiffness of about 0.02 does this."
        yield Remedy(roles.grip, cause, edits.changed(vehicle, roles.grip, partial(max, 1.0)))
    if (lock := roles.steering_lock) and not is_per_wheel(lock):
        yield Remedy(lock, "The wheels hardly steer.", {lock: USUAL_LOCK})
    elif lock and selected(vehicle.wheels, "front"):
        lock = on_wheels(lock, "front")
        yield Remedy(lock, "The wheels hardly steer.", {lock: USUAL_WHEEL_LOCK})
    yield from edits.of_scripts(vehicle, Effort.LOCK, (2.0, 4.0, 10.0, 30.0), "It hardly steers.")
    if vehicle.wheels and (curve := roles.sideways_curve):
        usual = paths.plain(Wheel().sideways_friction)
        changes = {f"{curve}.{name}": value for name, value in usual.items()}
        yield Remedy(curve, "The curve gives too little grip.", changes)


def _may_turn(vehicle: Vehicle) -> bool:
    """A side-scrolling game freezes the yaw on purpose."""
    return not as_started(vehicle).rigidbody.constraints.freeze_rotation.y


def _understeers(trial: Trial, intent: Intent) -> Evidence | None:
    if (most := MOST_UNDERSTEER.get(intent)) is None:
        return None
    if (gradient := gradient_of(trial.vehicle, "understeer_deg_per_g")) <= most:
        return None
    evidence = f"It understeers by {gradient:.1f} °/g, and a {intent.key} car by up to {most:g}."
    return Evidence(Severity.ADVICE, evidence, circle, (CENTRE,))


def _sharpen(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    roles, cause = roles_of(vehicle), "The front tyres need too much slip."
    yield from edits.scaling(vehicle, roles.peak_slip, (0.85, 0.7, 0.55, 0.4), "front", cause)
    yield from edits.scaling(
        vehicle, roles.cornering_stiffness, (1.2, 1.5, 2.0, 3.0), "front", cause
    )


def _power_slide(trial: Trial, speed: float, extra_deg: float) -> Run:
    trial.start(speed)
    times, steer = trial.times(4.0), trial.neutral_steer(speed, G, extra_deg)
    return trial.drive(4.0, steer=steer, handbrake=abs(times - 0.75) < 0.25, throttle=times > 1.0)


def _will_not_drift(trial: Trial, intent: Intent) -> Evidence | None:
    if intent is not Intent.DRIFT:
        return None
    angles = {}
    for speed, extra in product(within_reach(trial, 12.0, 20.0), (0.0, 5.0)):
        scenario = partial(_power_slide, speed=speed, extra_deg=extra)
        angles[scenario] = degrees(
            np.abs(scenario(trial)["sideslip"][round(1.5 / trial.dt) :]).max()
        )
    if not angles or max(angles.values()) >= LEAST_DRIFT:
        return None
    evidence = (
        "After a pull of the handbrake, full throttle held the tail out "
        f"{max(angles.values()):.0f}° at the most, and a drift needs {LEAST_DRIFT:.0f}°."
    )
    return Evidence(Severity.ADVICE, evidence, max(angles, key=angles.__getitem__), (SCRIPT,))


def _loosen_the_rear(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    roles, drive = roles_of(vehicle), {}
    if path := roles.drive_type:
        drive = {path: DriveType.REAR_WHEEL_DRIVE.key}
        if paths.values_at(vehicle, path) != [DriveType.REAR_WHEEL_DRIVE]:
            yield Remedy(path, "Driven front wheels pull it straight.", drive)
    if field := roles.grip:
        for factor in (0.9, 0.8, 0.7):
            looser = edits.scaled(vehicle, field, factor, "rear")
            yield Remedy(on_wheels(field, "rear"), "The rear tyres grip too well.", drive | looser)
    cause, factors = "It has too little torque to spin the rear wheels.", (1.5, 2.2, 3.2)
    yield from edits.of_scripts(vehicle, Effort.TORQUE, factors, cause)
    geared = "drivetrain.final_drive_ratio" if vehicle.uses("drivetrain") else None
    if torque := roles.motor_torque or geared:
        for factor in factors:
            yield Remedy(torque, cause, drive | edits.scaled(vehicle, torque, factor))


RULES = (
    Rule(
        "oversteer",
        "It spins out",
        _spins,
        _steady_the_rear,
        models=WHEEL_DRIVEN,
        may_be_error=True,
    ),
    Rule(
        "will_not_turn",
        "It will not turn",
        _will_not_turn,
        _make_it_turn,
        _may_turn,
        suits_scripted_bodies=True,
        may_be_error=True,
    ),
    Rule("understeer", "It runs wide and feels dead", _understeers, _sharpen, models=WHEEL_DRIVEN),
    Rule(
        "will_not_drift",
        "It will not drift",
        _will_not_drift,
        _loosen_the_rear,
        models=WHEEL_DRIVEN,
    ),
)
