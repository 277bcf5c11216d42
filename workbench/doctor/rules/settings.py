"""Settings that do not do what their owner thinks. These need no run."""

from collections.abc import Iterator

from physics.car import paths
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.components.aerodynamics import Aerodynamics
from physics.core.vectors import length, sub
from physics.world.materials import PhysicsMaterial
from workbench.analysis.manoeuvres.trial import Trial
from workbench.cars import derived
from workbench.cars.intent import Intent
from workbench.cars.models import formulas_of
from workbench.doctor.rule import CENTRE, INERTIA, ON_COLLIDERS, Evidence, Remedy, Rule, Severity
from workbench.doctor.rules.old_curves import CURVES
from workbench.scripting.overwritten import lock_on

YAW_INDEXES = (0.45, 2.2)  # Real cars have 0.91 to 1.24.


def _disordered_curves(vehicle: Vehicle) -> list[str]:
    return [
        f"wheels.{index}.{name}"
        for index, wheel in enumerate(as_started(vehicle).wheels)
        for name in CURVES
        if not 0.0 < getattr(wheel, name).extremum_slip < getattr(wheel, name).asymptote_slip
    ]


def _curve_order(trial: Trial, _: Intent) -> Evidence | None:
    for path in _disordered_curves(trial.vehicle)[:1]:
        (curve,) = paths.values_at(trial.started, path)
        evidence = (
            f"Extremum Slip is {curve.extremum_slip:g} and Asymptote Slip "
            f"{curve.asymptote_slip:g}; they should rise from 0 in that order."
        )
        return Evidence(Severity.WARNING, evidence, None)
    return None


def _blame_curve(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    for path in _disordered_curves(vehicle)[:1]:
        yield Remedy(f"{path}.asymptote_slip", "So the curve jumps instead of bending.", {})


def _yaw_inertia(trial: Trial, intent: Intent) -> Evidence | None:
    body, front = paths.resolved(trial.started).rigidbody, derived.weight_split(trial.vehicle)
    if intent is Intent.ARCADE or not 0.1 < front < 0.9 or len(trial.vehicle.wheels) != 4:
        return None
    factor = formulas_of(trial.vehicle).inertia_factor(trial.vehicle)
    index = (
        factor * body.inertia_tensor.y / (body.mass * front * (1.0 - front) * trial.wheelbase**2)
    )
    if index == 0.0 or YAW_INDEXES[0] <= index <= YAW_INDEXES[1]:
        return None
    evidence = (
        f"It turns in {'nervously' if index < 1.0 else 'lazily'}: its yaw inertia is {index:.2g} "
        "times that of its mass placed on its axles, and a real car's 0.9 to 1.25."
    )
    return Evidence(Severity.ADVICE, evidence, None, (INERTIA, CENTRE))


def _blame_inertia(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = (
        "Unity works it out from the colliders." * as_started(vehicle).rigidbody.automatic_tensor
    )
    yield Remedy(f"{INERTIA}.y", cause, {})


def _idle_material(trial: Trial, _: Intent) -> Evidence | None:
    ours, usual = trial.started.physics_material, PhysicsMaterial()
    if ours.dynamic_friction <= usual.dynamic_friction or trial.vehicle.uses("surface_grip"):
        return None
    evidence = f"A friction of {ours.dynamic_friction:g} acts on the body's colliders alone."
    return Evidence(Severity.ADVICE, evidence, None, ("physics_material",))


def _blame_material(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "WheelColliders ignore materials: grip comes from their curves, or from a script."
    yield Remedy("physics_material.dynamic_friction", cause, {})


def _switch_on(vehicle: Vehicle) -> Iterator[Remedy]:
    started = as_started(vehicle)
    air, body = started.aerodynamics, started.rigidbody
    if air and not air.simulate_downforce and any(p.max_force for p in air.downforce_points):
        path = "aerodynamics.simulate_downforce"
        cause = "The downforce points press with no force, because Simulate Downforce is off."
        yield Remedy(path, cause, {path: True})
    if air and not air.simulate_drag and air.frontal_cd != Aerodynamics().frontal_cd:
        path = "aerodynamics.simulate_drag"
        yield Remedy(path, "Frontal Cd does nothing, because Simulate Drag is off.", {path: True})
    if (
        body.automatic_center_of_mass
        and any(body.center_of_mass)
        and not lock_on(vehicle, [CENTRE])
    ):
        path, given = "rigidbody.automatic_center_of_mass", body.center_of_mass
        if length(sub(given, paths.resolved(started).rigidbody.center_of_mass)) > 0.02:
            cause = "The centre of mass that was entered is unused, because it is set to Automatic."
            changes = {f"{CENTRE}.{axis}": value for axis, value in given._asdict().items()}
            yield Remedy(path, cause, {path: False} | changes)


def _switched_off(trial: Trial, _: Intent) -> Evidence | None:
    return Evidence(Severity.ADVICE, "", None)


def _switch_all_on(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    found = list(_switch_on(vehicle))
    changes = {path: value for each in found for path, value in each.changes.items()}
    yield Remedy(found[0].field, " ".join(each.cause for each in found), changes)


RULES = (
    Rule(
        "switched_off",
        "A part is set up, but switched off",
        _switched_off,
        _switch_all_on,
        lambda vehicle: any(_switch_on(vehicle)),
    ),
    Rule(
        "curve_order",
        "Its grip changes with a jerk",
        _curve_order,
        _blame_curve,
        models=ON_COLLIDERS,
    ),
    Rule("inertia", "It does not turn in like a car", _yaw_inertia, _blame_inertia),
    Rule(
        "material",
        "The material gives no grip",
        _idle_material,
        _blame_material,
        models=ON_COLLIDERS,
    ),
)
