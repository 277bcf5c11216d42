"""Faults of a car that cannot even stand or roll along quietly."""

from collections.abc import Iterator
from functools import partial
from math import degrees, tau
from statistics import fmean

import numpy as np

from physics import paths
from physics.driver import Driver
from physics.engine import DivergedError
from physics.models.adapting import as_simulated, shares_of
from physics.params import Model
from physics.tyres.curves import CurveType
from physics.vectors import Vec3, add, put, vec
from physics.vehicle import Vehicle
from physics.wheel import Wheel
from workbench import derived
from workbench.doctor import edits
from workbench.doctor.figures import kmh, resting_load, sideways_grip
from workbench.doctor.rule import CENTRE, INERTIA, SCRIPT, Remedy, Rule, Scene, Severity, Sign
from workbench.intent import Intent
from workbench.manoeuvres.trial import ROLLED, G, Trial
from workbench.rounding import significant

NUDGE = 0.02  # m/s upwards, and rad/s of roll and pitch.
MOST_SHAKE = 0.3  # At the wheels, long after a nudge, g.
MOST_TILT = 10.0  # °
CRUISE = 15.0  # m/s
USUAL_RIDE = 1.5  # Hz
UNITY_4_GRIP = 10.0  # No Unity 5 curve is meant to peak above this.
CURVES = ("forward_friction", "sideways_friction")


def _stand(trial: Trial) -> None:
    trial.start()
    body = trial.engine.state.body
    put(body.velocity, add(vec(body.velocity), Vec3(0.0, NUDGE, 0.0)))
    put(body.angular_velocity, Vec3(NUDGE, 0.0, NUDGE))
    trial.drive(4.0, brake=1.0)
    trial.drive(2.0, brake=1.0)


def _cruise(trial: Trial, level: float = 0.05) -> None:
    speed = max(min(CRUISE, 0.9 * trial.speed_cap), 1e-3)
    trial.start(min(speed, trial.speed_cap))
    trial.engine.state.body.velocity.y += NUDGE
    steer = trial.neutral_steer(speed, level * G) * np.minimum(trial.times(3.0), 1.0)
    trial.drive(3.0, Driver(speed), steer=steer)
    trial.drive(1.0, Driver(speed), steer=steer[-1])


def _tilt(trial: Trial) -> float:
    """The most that the body leant in the last drive, in any direction, rad."""
    body = trial.last.body
    return float(np.arccos(np.clip(1 - 2 * (body["qx"] ** 2 + body["qz"] ** 2), -1, 1)).max())


def _jump(trial: Trial) -> None:
    trial.start()
    trial.engine.state.body.position.y += trial.wheelbase
    trial.drive(4.0)


def _floats(trial: Trial, _: Intent) -> Sign | None:
    _jump(trial)
    if trial.wheels("grounded").any():
        return None
    evidence = f"Lifted by {trial.wheelbase:.2g} m, it had not come down after 4 s."
    return Sign(Severity.ERROR, evidence, _jump, (SCRIPT,))


def _lacks_gravity(vehicle: Vehicle) -> bool:
    return not vehicle.rigidbody.use_gravity or vehicle.simulation.gravity.y >= 0.0


def _give_gravity(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "Nothing holds it down, unless a script of yours does."
    switch, pull = "rigidbody.use_gravity", "simulation.gravity.y"
    if vehicle.simulation.gravity.y < 0.0:
        yield Remedy(switch, f"Use Gravity is off. {cause}", {switch: True})
    else:
        yield Remedy(pull, f"Gravity does not point down. {cause}", {pull: -G, switch: True})


def _tips(trial: Trial, _: Intent) -> Sign | None:
    _stand(trial)
    if (tilt := degrees(_tilt(trial))) > MOST_TILT:
        evidence = f"At rest it leans {tilt:.0f}°, against a limit of {MOST_TILT:.0f}°."
    elif (load := trial.wheels("load").mean(axis=0).min()) < 0.01 * resting_load(trial):
        evidence = f"At rest a wheel carries {max(load, 0.0):.0f} N, and so has next to no grip."
    else:
        return None
    return Sign(Severity.ERROR, evidence, _stand, (CENTRE,))


def _overhangs(vehicle: Vehicle) -> bool:
    centre = paths.resolved(vehicle).rigidbody.center_of_mass
    xs, _, zs = zip(*(wheel.mount for wheel in vehicle.wheels), strict=True)
    inside = min(xs) < centre.x < max(xs) and min(zs) < centre.z < max(zs)
    return not inside or min(shares_of(vehicle)) <= 0.0


def _centre_it(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    x, _y, z = (fmean(axis) for axis in zip(*(w.mount for w in vehicle.wheels), strict=True))
    changes = {f"{CENTRE}.x": round(x, 3) + 0.0, f"{CENTRE}.z": round(z, 3) + 0.0}
    yield Remedy(CENTRE, "The centre of mass is not between the wheels.", changes)


def _shaking(trial: Trial, scene: Scene, where: str) -> str:
    """Empty for a car that ends the scene calmly."""
    try:
        scene(trial)
    except DivergedError:
        return f"{where}, its motion grew without bound."
    if _tilt(trial) > ROLLED:
        return f"{where}, it threw itself over."
    if (rise := float(np.ptp(trial.samples.body["py"]))) > 2.0 * trial.wheelbase:
        return f"{where}, it threw itself {rise:.3g} m into the air."
    # The wheels report only their last substep, so it is the body that tells.
    body, arm = trial.last.body, np.ptp([w.mount.x for w in trial.vehicle.wheels]) / 2
    jolts = np.abs(np.diff(body["vy"])) + arm * np.hypot(np.diff(body["wx"]), np.diff(body["wz"]))
    if (shake := float(jolts.sum()) / max(len(jolts), 1) / trial.dt / G) <= MOST_SHAKE:
        return ""
    return f"{where}, the body shakes at {shake:.3g} g, against a limit of {MOST_SHAKE:g} g."


def _stiffness(vehicle: Vehicle) -> float:
    """k·h²/m + 2·c·h/m for the worst wheel at speed. A step is stable below 4."""
    car = as_simulated(vehicle)
    substeps = 1 if car.model is Model.PACEJKA else car.simulation.steps_above_threshold
    h = car.simulation.fixed_timestep / substeps
    return max(
        (wheel.suspension_spring.spring * h + 2 * wheel.suspension_spring.damper) * h / share
        for wheel, share in zip(car.wheels, shares_of(vehicle), strict=True)
        if share > 0.0
    )


def _free_rolling(vehicle: Vehicle) -> Trial:
    return Trial(paths.edited(vehicle, edits.scaled(vehicle, "forward_friction.stiffness", 0.01)))


def _hops(trial: Trial, _: Intent) -> Sign | None:
    # Where the springs alone are stable, the fault lies in how they roll and pitch the body.
    rests_on = () if _stiffness(trial.vehicle) >= 4.0 else (INERTIA,)
    moving = f"Rolling at {kmh(min(CRUISE, 0.9 * trial.speed_cap))}"
    for scene, where in ((_stand, "Standing still"), (_cruise, moving)):
        evidence = _shaking(trial, scene, where)
        # Wheels that chatter shake the body too, which is another rule's business.
        if evidence and _shaking(_free_rolling(trial.vehicle), scene, where):
            return Sign(Severity.ERROR, evidence, scene, rests_on)
    return None


def _calm_springs(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    mass, rate = vehicle.rigidbody.mass, 1.0 / vehicle.simulation.fixed_timestep
    frequency = max(edits.known(derived.ride_frequencies(vehicle)).values(), default=0.0)
    ratio = max(edits.known(derived.damping_ratios(vehicle)).values(), default=0.0)
    suited = mass * (frequency / USUAL_RIDE) ** 2
    if vehicle.model is not Model.PACEJKA and mass < 100.0 and 20.0 * mass < suited < 1e5:
        cause = (
            f"These springs suit {suited:.0f} kg, and under {mass:g} kg ring at {frequency:.0f} Hz."
        )
        yield Remedy("rigidbody.mass", cause, {"rigidbody.mass": significant(suited, 2)})
    if vehicle.model is not Model.ARCADE:
        least = partial(max, 0.3 * vehicle.wheels[0].radius)
        if any(wheel.suspension_distance < 0.1 * wheel.radius for wheel in vehicle.wheels):
            travel = edits.on_wheels(vehicle, "suspension_distance", least)
            yield Remedy("wheels.all.suspension_distance", "A wheel has next to no travel.", travel)
    yield from _more_inertia(vehicle)
    if vehicle.uses("anti_roll_bar") and (bar := vehicle.anti_roll_bar):
        most = mass * (tau * USUAL_RIDE) ** 2 / len(vehicle.wheels)
        changes = {
            f"anti_roll_bar.{end}": min(getattr(bar, end), most) for end in ("front", "rear")
        }
        yield Remedy("anti_roll_bar", f"The bars are too stiff for {rate:.0f} Hz physics.", changes)
    spring, damper = edits.spring_field(vehicle), edits.damper_field(vehicle)
    is_damper = ratio > 1.0 and frequency < rate / 15
    field = damper if is_damper else spring
    cause = (
        f"Springs of {frequency:.3g} Hz with a damping ratio of {ratio:.2g} are too "
        f"{'heavily damped' if is_damper else 'stiff'} for {rate:.0f} Hz physics."
    )
    if is_damper:
        yield Remedy(damper, cause, edits.damping(vehicle, lambda z: min(z, 0.6)))
    for substeps in edits.more_substeps(vehicle, (2, 4, 8, 16)):
        yield Remedy(field, cause, substeps)
    for softest in (rate / 12, rate / 20, rate / 33):
        softer = edits.ride(vehicle, partial(min, softest))
        calmer = edits.damping(paths.edited(vehicle, softer), lambda z: min(max(z, 0.2), 0.5))
        yield Remedy(field, cause, softer | calmer)
    yield from edits.shorter_timesteps(vehicle, cause)
    if (grip := sideways_grip(vehicle)) > 2.0 and vehicle.model is not Model.ARCADE:
        field = edits.grip_field(vehicle)
        cause = f"Tyres that grip {grip:.3g} g throw the body from side to side."
        yield Remedy(f"wheels.all.{field}", cause, edits.scaled(vehicle, field, 1.15 / grip))


def _more_inertia(vehicle: Vehicle) -> Iterator[Remedy]:
    """Up to that of a slab which spans the wheels, where it has under a third of that."""
    body = paths.resolved(vehicle).rigidbody
    width, _, length = np.ptp([wheel.mount for wheel in vehicle.wheels], axis=0).tolist()
    usual = [0.2 * body.mass * span for span in (length**2, length**2 + width**2, width**2)]
    changes = {
        f"{INERTIA}.{axis}": wanted
        for axis, now, wanted in zip("xyz", body.inertia_tensor, usual, strict=True)
        if 0.0 < now < wanted / 3
    }
    if changes:
        yield Remedy(INERTIA, "The body has too little inertia for its wheels' spacing.", changes)


def _old_curves(vehicle: Vehicle) -> list[str]:
    return [
        f"wheels.{index}.{name}"
        for index, wheel in enumerate(vehicle.wheels)
        for name in CURVES
        if (curve := getattr(wheel, name)).curve is CurveType.WHEEL_COLLIDER
        and curve.extremum_value * min(curve.stiffness * 100.0, 1.0) > UNITY_4_GRIP
    ]


def _work_tyres(trial: Trial) -> None:
    _cruise(trial, level=0.3)
    trial.drive(1.0, brake=0.3)


def _tyres_explode(trial: Trial, _: Intent) -> Sign | None:
    try:
        _work_tyres(trial)
    except DivergedError:
        return Sign(Severity.ERROR, "In a gentle bend its motion grew without bound.", _work_tyres)
    wheels = trial.samples.wheels
    force = float(np.hypot(wheels["long_force"], wheels["lat_force"]).max()) / resting_load(trial)
    if force <= UNITY_4_GRIP:
        return None
    evidence = (
        f"In a gentle bend a tyre pushed with {force:.3g} times its share of the weight, against a "
        f"limit of {UNITY_4_GRIP:g}."
    )
    return Sign(Severity.ERROR, evidence, _work_tyres)


def _modern_curves(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    old, changes = _old_curves(vehicle), dict[str, float]()
    for path in old:
        usual = getattr(Wheel(), path.rpartition(".")[2])
        (curve,), names = paths.values_at(vehicle, path), ["extremum_value", "asymptote_value"]
        if curve.extremum_slip >= 1.0:  # Unity 4's slips are speeds.
            names += ["extremum_slip", "asymptote_slip"]
        if not 0.5 <= curve.stiffness <= 2.0:
            names += ["stiffness"]
        changes |= {f"{path}.{name}": getattr(usual, name) for name in names}
    value = paths.values_at(vehicle, f"{old[0]}.extremum_value")[0]
    cause = f"{value:g} is a Unity 4 value. Since Unity 5 it multiplies the load, and is about 1."
    yield Remedy(f"wheels.all.{old[0].rpartition('.')[2]}.extremum_value", cause, changes)


_FIRST = partial(Rule, may_be_error=True, hides_the_rest=True)
RULES = (
    _FIRST("no_gravity", "It floats away", _floats, _give_gravity, _lacks_gravity),
    _FIRST(
        "unity_4_curves",
        "It shakes and flies off as soon as it moves",
        _tyres_explode,
        _modern_curves,
        lambda vehicle: bool(_old_curves(vehicle)),
        (Model.WHEEL_COLLIDER,),
    ),
    _FIRST("tips_over", "It does not stand on all its wheels", _tips, _centre_it, _overhangs),
    _FIRST("unstable_suspension", "It hops, shakes or shoots into the air", _hops, _calm_springs),
)
