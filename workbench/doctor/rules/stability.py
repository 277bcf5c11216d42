"""Faults of a car that cannot even stand or roll along quietly."""

from collections.abc import Iterator
from functools import partial
from math import degrees, tau
from statistics import fmean

import numpy as np

from physics.car import paths
from physics.car.adapting import shares_of, spring_stiffness
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.vectors import Vec3, add, put, vec
from physics.sim.driver import Driver
from physics.sim.engine import DivergedError
from workbench.analysis.manoeuvres.trial import ROLLED, G, Trial
from workbench.cars import derived
from workbench.cars.intent import Intent
from workbench.cars.models import formulas_of, roles_of
from workbench.common.rounding import significant
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.figures import centre_of, resting_load, sideways_grip
from workbench.doctor.rule import (
    CENTRE,
    INERTIA,
    SCRIPT,
    Evidence,
    Remedy,
    Scenario,
    Severity,
    basic_rule,
)
from workbench.scripting.redirecting import OverwrittenError

NUDGE = 0.02  # m/s upwards, and rad/s of roll and pitch.
MOST_SHAKE = 0.3  # At the wheels, long after a nudge, g.
MOST_TILT = 10.0  # °
CRUISE = 15.0  # m/s
USUAL_RIDE, FASTEST_RIDE = 1.5, 15.0  # Hz
LEAST_DENSITY = 2.0  # Mass over the cube of the wheelbase. Cars of any size have about 80, kg/m³.


def _stand(trial: Trial) -> None:
    trial.start()
    body = trial.engine.state.body
    put(body.velocity, add(vec(body.velocity), Vec3(0.0, NUDGE, 0.0)))
    put(body.angular_velocity, Vec3(NUDGE, 0.0, NUDGE))
    trial.drive(4.0, brake=1.0)
    trial.drive(2.0, brake=1.0)


def cruise(trial: Trial, level: float = 0.05) -> None:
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


def _floats(trial: Trial, _: Intent) -> Evidence | None:
    _jump(trial)
    if trial.wheels("grounded").any():
        return None
    evidence = f"Lifted by {trial.wheelbase:.2g} m, it had not come down after 4 s."
    return Evidence(Severity.ERROR, evidence, _jump, (SCRIPT,))


def _lacks_gravity(vehicle: Vehicle) -> bool:
    vehicle = as_started(vehicle)
    return not vehicle.rigidbody.use_gravity or vehicle.simulation.gravity.y >= 0.0


def _give_gravity(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "Nothing holds it down, unless a script of yours does."
    switch, pull = "rigidbody.use_gravity", "simulation.gravity.y"
    if as_started(vehicle).simulation.gravity.y < 0.0:
        yield Remedy(switch, f"Use Gravity is off. {cause}", {switch: True})
    else:
        yield Remedy(pull, f"Gravity does not point down. {cause}", {pull: -G, switch: True})


def _tips(trial: Trial, _: Intent) -> Evidence | None:
    _stand(trial)
    if (tilt := degrees(_tilt(trial))) > MOST_TILT:
        evidence = f"At rest it leans {tilt:.0f}°, against a limit of {MOST_TILT:.0f}°."
    elif (load := trial.wheels("mean_load").mean(axis=0).min()) < 0.01 * resting_load(trial):
        evidence = f"At rest a wheel carries {max(load, 0.0):.0f} N, and so has next to no grip."
    else:
        return None
    return Evidence(Severity.ERROR, evidence, _stand, (CENTRE,))


def _overhangs(vehicle: Vehicle) -> bool:
    vehicle = as_started(vehicle)
    centre = centre_of(vehicle)
    xs, _, zs = zip(*(wheel.mount for wheel in vehicle.wheels), strict=True)
    inside = min(xs) < centre.x < max(xs) and min(zs) < centre.z < max(zs)
    return not inside or min(shares_of(vehicle)) <= 0.0


def _centre_it(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    vehicle = as_started(vehicle)
    x, _y, z = (fmean(axis) for axis in zip(*(w.mount for w in vehicle.wheels), strict=True))
    changes = {f"{CENTRE}.x": round(x, 3) + 0.0, f"{CENTRE}.z": round(z, 3) + 0.0}
    yield Remedy(CENTRE, "The centre of mass is not between the wheels.", changes)


def _shaking(trial: Trial, scenario: Scenario, where: str) -> str:
    """Empty for a car that ends the scenario calmly."""
    try:
        scenario(trial)
    except DivergedError:
        return where + ", its motion grew without bound."
    if _tilt(trial) > ROLLED:
        return where + ", it threw itself over."
    if (rise := float(np.ptp(trial.samples.body["py"]))) > 2.0 * trial.wheelbase:
        return where + f", it threw itself {rise:.3g} m into the air."
    # The wheels report only their last substep, so it is the body that tells.
    body, arm = trial.last.body, np.ptp([w.mount.x for w in trial.started.wheels]) / 2
    jolts = np.abs(np.diff(body["vy"])) + arm * np.hypot(np.diff(body["wx"]), np.diff(body["wz"]))
    if (shake := float(jolts.sum()) / max(len(jolts), 1) / trial.dt / G) <= MOST_SHAKE:
        return ""
    return where + f", the body shakes at {shake:.3g} g, against a limit of {MOST_SHAKE:g} g."


def _free_rolling(vehicle: Vehicle) -> Trial:
    changes = edits.scaled(vehicle, "wheels.all.forward_friction.stiffness", 0.01)
    try:
        return Trial(edits.applied(vehicle, changes))
    except OverwrittenError:
        return Trial(paths.edited(as_started(vehicle), changes))


def _hops(trial: Trial, _: Intent) -> Evidence | None:
    # Where the springs alone are stable, the fault lies in how they roll and pitch the body.
    is_unstable = spring_stiffness(trial.started, shares_of(trial.started)) >= 4.0
    rests_on = () if is_unstable else (INERTIA,)
    moving = "Rolling at " + kmh(min(CRUISE, 0.9 * trial.speed_cap))
    for scenario, where in ((_stand, "Standing still"), (cruise, moving)):
        evidence = _shaking(trial, scenario, where)
        # Wheels that chatter shake the body too, which is another rule's business.
        if evidence and _shaking(_free_rolling(trial.vehicle), scenario, where):
            return Evidence(Severity.ERROR, evidence, scenario, rests_on)
    return None


def _calm_springs(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    vehicle = as_started(vehicle)
    mass, rate = vehicle.rigidbody.mass, 1.0 / vehicle.simulation.fixed_timestep
    frequency = max(edits.known(derived.ride_frequencies(vehicle)).values(), default=0.0)
    ratio = max(edits.known(derived.damping_ratios(vehicle)).values(), default=0.0)
    roles, suited = roles_of(vehicle), mass * (frequency / USUAL_RIDE) ** 2
    size = float(np.ptp([wheel.mount for wheel in vehicle.wheels], axis=0).max())
    is_light = mass < LEAST_DENSITY * size**3 and 20.0 * mass < suited < 1e5
    unsuited = (
        f"These springs suit {suited:.0f} kg, and under {mass:g} kg ring at {frequency:.0f} Hz."
    )
    if is_light and not formulas_of(vehicle).springs_follow_mass:
        yield Remedy("rigidbody.mass", unsuited, {"rigidbody.mass": significant(suited, 2)})
    if roles.travel:
        least = partial(max, 0.3 * vehicle.wheels[0].radius)
        if any(wheel.suspension_distance < 0.1 * wheel.radius for wheel in vehicle.wheels):
            travel = edits.changed(vehicle, roles.travel, least)
            yield Remedy(roles.travel, "A wheel has next to no travel.", travel)
    yield from _more_inertia(vehicle)
    if vehicle.uses("anti_roll_bar") and (bar := vehicle.anti_roll_bar):
        most = mass * (tau * USUAL_RIDE) ** 2 / len(vehicle.wheels)
        changes = {
            f"anti_roll_bar.{end}": min(getattr(bar, end), most) for end in ("front", "rear")
        }
        yield Remedy("anti_roll_bar", f"The bars are too stiff for {rate:.0f} Hz physics.", changes)
    spring, damper = roles.support, roles.damper
    is_damper = ratio > 1.0 and frequency < rate / 15
    field = damper if is_damper else spring
    cause = (
        f"Springs of {frequency:.3g} Hz with a damping ratio of {ratio:.2g} are too "
        f"{'heavily damped' if is_damper else 'stiff'} for {rate:.0f} Hz physics."
    )
    if is_damper:
        yield Remedy(damper, cause, edits.damping(vehicle, lambda z: min(z, 0.6)))
    substeps = list(edits.more_substeps(vehicle, (2, 4, 8, 16)))
    softer = []
    for softest in (rate / 12, rate / 20, rate / 33):
        springs = edits.ride(vehicle, partial(min, softest))
        dampers = edits.damping(paths.edited(vehicle, springs), lambda z: min(max(z, 0.2), 0.5))
        softer.append(springs | dampers)
    if frequency > FASTEST_RIDE:  # Nobody meant that: they are a far heavier car's springs.
        softer += [{**springs, **more} for springs in softer[1:] for more in substeps[1:]]
        field, cause, substeps = spring, unsuited, []
    for tried in (*substeps, *softer):
        yield Remedy(field, cause, tried)
    yield from edits.shorter_timesteps(vehicle, cause)
    if (grip := sideways_grip(vehicle)) > 2.0 and roles.grip:
        cause = f"Tyres that grip {grip:.3g} g throw the body from side to side."
        yield Remedy(roles.grip, cause, edits.scaled(vehicle, roles.grip, 1.15 / grip))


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


RULES = (
    basic_rule("no_gravity", "It floats away", _floats, _give_gravity, _lacks_gravity),
    basic_rule("tips_over", "It does not stand on all its wheels", _tips, _centre_it, _overhangs),
    basic_rule(
        "unstable_suspension", "It hops, shakes or shoots into the air", _hops, _calm_springs
    ),
)
