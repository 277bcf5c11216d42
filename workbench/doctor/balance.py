"""Cars that spin, run wide, or will not turn or drift."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import degrees

import numpy as np

from physics import paths
from physics.axles import selected
from physics.components.car_controller import DriveType
from physics.driver import Driver
from physics.params import Model
from physics.telemetry import Run
from physics.vehicle import Vehicle
from physics.wheel import Wheel
from workbench import derived
from workbench.doctor import edits
from workbench.doctor.bends import WAYS, circle, gradient_of, rolled, tighten
from workbench.doctor.figures import kmh, sideways_grip, within_reach
from workbench.doctor.rule import (
    CENTRE,
    INERTIA,
    SCRIPT,
    WHEEL_DRIVEN,
    Remedy,
    Rule,
    Severity,
    Sign,
)
from workbench.intent import Intent
from workbench.manoeuvres.trial import HUNDRED, ROLLED, SPUN, G, Trial, first, smoothed

GENTLE = 0.3  # g
MOST_AERO_BALANCE = 0.05
LEAST_GRIP = 0.25  # g
MOST_UNDERSTEER = {Intent.ROAD: 6.0, Intent.SPORT: 3.0, Intent.DRIFT: 3.0, Intent.RACE: 2.0}  # °/g
LEAST_DRIFT = 20.0  # °


def _bend(trial: Trial, speed: float, way: float = 1.0) -> Run:
    trial.start(speed)
    steer = way * trial.neutral_steer(speed, GENTLE * G) * np.clip(trial.times(6.0) - 0.5, 0.0, 1.0)
    return trial.drive(6.0, Driver(speed), steer=steer)


def _spun(run: Run) -> int | None:
    """A car that is on its way over is not counted."""
    step = first((np.abs(run["sideslip"]) > SPUN) & (run["speed"] > 3.0))
    return None if step is None or abs(run["roll"][step]) > ROLLED / 3 else step


def _most_grip(trial: Trial, run: Run) -> float:
    return float(np.abs(smoothed(run["lat_accel"], trial.dt, 0.5)).max()) / G


def _spins(trial: Trial, intent: Intent) -> Sign | None:
    for speed, way in product(within_reach(trial, HUNDRED, 45.0), WAYS):
        scene = partial(_bend, speed=speed, way=way)
        if _spun(scene(trial)) is not None:
            evidence = (
                f"At {kmh(speed)}, the steering for a gentle {GENTLE:g} g bend swung the tail past "
                f"{degrees(SPUN):.0f}°."
            )
            return Sign(Severity.ERROR, evidence, scene, (CENTRE, SCRIPT))
    if intent is Intent.DRIFT:  # Its rear is meant to let go first.
        return None
    for speed, way in product(within_reach(trial, HUNDRED), WAYS):
        at_limit = partial(tighten, speed=speed, way=way, holds_speed=False)
        if _spun(run := at_limit(trial)) is not None:
            evidence = (
                f"Coasting into a tightening bend at {kmh(speed)}, the rear let go first, at "
                f"{_most_grip(trial, run):.2f} g, and swung past {degrees(SPUN):.0f}°."
            )
            return Sign(Severity.WARNING, evidence, at_limit, (CENTRE,))
    return None


def _balance_the_air(vehicle: Vehicle) -> Iterator[Remedy]:
    """Moves the downforce back until it is shared as the weight is, and then a little further."""
    if not (balance := derived.aero_balance(vehicle)) > MOST_AERO_BALANCE:
        return
    points = vehicle.aerodynamics.downforce_points if vehicle.aerodynamics else ()
    places = [f"aerodynamics.downforce_points.{index}.position.z" for index in range(len(points))]
    places += ["wing.position.z"] if vehicle.wing else []
    back = (balance + 0.05) * float(np.ptp([wheel.mount.z for wheel in vehicle.wheels]))
    cause = f"The front gets {100 * balance:.0f} points more of the downforce than of the weight."
    changes = {path: paths.values_at(vehicle, path)[0] - back for path in places}
    yield Remedy(places[0], cause, changes)


def _steady_the_rear(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    front, rear = sideways_grip(vehicle, "front"), sideways_grip(vehicle, "rear")
    if not (front and rear):
        return
    yield from _balance_the_air(vehicle)
    field = edits.grip_field(vehicle)
    cause = f"The rear tyres have {rear / front:.0%} of the front's grip."
    for wanted in (1.1, 1.2, 1.35, 1.6, 2.0):
        if wanted * front > 1.02 * rear:
            changes = edits.scaled(vehicle, field, wanted * front / rear, "rear")
            yield Remedy(f"wheels.rear.{field}", cause, changes)
    for wanted in (1.2, 1.5, 2.0):  # Where more grip would tip it over.
        changes = edits.scaled(vehicle, field, min(rear / front / wanted, 1.0), "front")
        yield Remedy(f"wheels.front.{field}", cause, changes)


def _will_not_turn(trial: Trial, _: Intent) -> Sign | None:
    for speed in within_reach(trial, 15.0):
        scene = partial(_full_lock, speed=speed)
        run = scene(trial)
        grip = _most_grip(trial, run)
        # A slow car cannot corner hard, so it is asked only for a 40 m circle.
        if grip < min(LEAST_GRIP, speed**2 / 40.0 / G) and rolled(run) is None:
            evidence = f"Up to full lock at {kmh(speed)} it cornered at {grip:.2f} g at the most."
            return Sign(Severity.ERROR, evidence, scene, (SCRIPT,))
    return None


def _full_lock(trial: Trial, speed: float) -> Run:
    trial.start(speed)
    return trial.drive(6.0, Driver(speed), steer=np.minimum(trial.times(6.0) / 4.0, 1.0))


def _make_it_turn(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    front, field = sideways_grip(vehicle, "front"), edits.grip_field(vehicle)
    if (body := paths.resolved(vehicle).rigidbody).angular_drag > 5.0:
        drag = "rigidbody.angular_drag"
        yield Remedy(drag, f"An angular drag of {body.angular_drag:g} holds it.", {drag: 0.05})
    if body.inertia_tensor.y == 0.0:
        inertia = {f"{INERTIA}.y": max(body.inertia_tensor.x, body.mass)}
        yield Remedy(f"{INERTIA}.y", "An inertia of 0 locks that axis.", inertia)
    if vehicle.model is Model.ARCADE:
        changes = {"arcade.maximum_turn": 15, "arcade.minimum_turn": 10}
        yield Remedy("arcade.maximum_turn", "It is given too little turn.", changes)
        return
    if front < 0.5:
        cause = f"The front tyres grip {front:.2g} g. Unity 4's stiffness of about 0.02 does this."
        yield Remedy(
            f"wheels.all.{field}", cause, edits.on_wheels(vehicle, field, partial(max, 1.0))
        )
    if vehicle.model is Model.WHEEL_COLLIDER:
        lock = "car_controller.maximum_steer_angle"
        yield Remedy(lock, "The wheels hardly steer.", {lock: 30.0})
        usual = paths.plain(Wheel().sideways_friction)
        changes = {f"wheels.all.sideways_friction.{name}": value for name, value in usual.items()}
        yield Remedy("wheels.all.sideways_friction", "The curve gives too little grip.", changes)
    elif selected(vehicle.wheels, "front"):
        lock = "wheels.front.pacejka.max_steering_angle"
        yield Remedy(lock, "The wheels hardly steer.", {lock: 28.0})


def _may_turn(vehicle: Vehicle) -> bool:
    """A side-scrolling game freezes the yaw on purpose."""
    return not vehicle.rigidbody.constraints.freeze_rotation.y


def _understeers(trial: Trial, intent: Intent) -> Sign | None:
    if (most := MOST_UNDERSTEER.get(intent)) is None:
        return None
    if (gradient := gradient_of(trial, "understeer_deg_per_g")) <= most:
        return None
    evidence = f"It understeers by {gradient:.1f} °/g, and a {intent.key} car by up to {most:g}."
    return Sign(Severity.ADVICE, evidence, circle, (CENTRE,))


def _sharpen(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    field = "sideways_friction.extremum_slip"
    factors = (0.85, 0.7, 0.55, 0.4)
    if vehicle.model is Model.PACEJKA:
        field, factors = "pacejka.lateral.a3", (1.2, 1.5, 2.0, 3.0)
    for factor in factors:
        changes = edits.scaled(vehicle, field, factor, "front")
        yield Remedy(f"wheels.front.{field}", "The front tyres need too much slip.", changes)


def _power_slide(trial: Trial, speed: float, extra_deg: float) -> Run:
    trial.start(speed)
    times, steer = trial.times(4.0), trial.neutral_steer(speed, G, extra_deg)
    return trial.drive(4.0, steer=steer, handbrake=abs(times - 0.75) < 0.25, throttle=times > 1.0)


def _will_not_drift(trial: Trial, intent: Intent) -> Sign | None:
    if intent is not Intent.DRIFT:
        return None
    angles = {}
    for speed, extra in product(within_reach(trial, 12.0, 20.0), (0.0, 5.0)):
        scene = partial(_power_slide, speed=speed, extra_deg=extra)
        angles[scene] = degrees(np.abs(scene(trial)["sideslip"][round(1.5 / trial.dt) :]).max())
    if not angles or max(angles.values()) >= LEAST_DRIFT:
        return None
    evidence = (
        "After a pull of the handbrake, full throttle held the tail out "
        f"{max(angles.values()):.0f}° at the most, and a drift needs {LEAST_DRIFT:.0f}°."
    )
    return Sign(Severity.ADVICE, evidence, max(angles, key=angles.__getitem__), (SCRIPT,))


def _loosen_the_rear(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    drive = {"car_controller.drive_type": "rear_wheel_drive"}
    if vehicle.car_controller.drive_type is not DriveType.REAR_WHEEL_DRIVE:
        yield Remedy("car_controller.drive_type", "Driven front wheels pull it straight.", drive)
    field = edits.grip_field(vehicle)
    for factor in (0.9, 0.8, 0.7):
        looser = edits.scaled(vehicle, field, factor, "rear")
        yield Remedy(f"wheels.rear.{field}", "The rear tyres grip too well.", drive | looser)
    torque = "drivetrain.final_drive_ratio" if vehicle.drivetrain else "car_controller.motor_torque"
    for factor in (1.5, 2.2, 3.2):
        more = {torque: factor * paths.values_at(vehicle, torque)[0]}
        yield Remedy(torque, "It has too little torque to spin the rear wheels.", drive | more)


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
