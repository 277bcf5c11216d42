"""Settings that do not do what their owner thinks. These need no run, and so offer no fix."""

from collections.abc import Iterator

from physics import paths
from physics.materials import PhysicsMaterial
from physics.params import Model
from physics.vehicle import Vehicle
from workbench import derived
from workbench.doctor.rule import CENTRE, INERTIA, Remedy, Rule, Severity, Sign
from workbench.doctor.standing import CURVES
from workbench.intent import Intent
from workbench.manoeuvres.trial import Trial

YAW_INDEXES = (0.45, 2.2)  # Real cars have 0.91 to 1.24.


def _disordered_curves(vehicle: Vehicle) -> list[str]:
    return [
        f"wheels.{index}.{name}"
        for index, wheel in enumerate(vehicle.wheels)
        for name in CURVES
        if not 0.0 < getattr(wheel, name).extremum_slip < getattr(wheel, name).asymptote_slip
    ]


def _curve_order(trial: Trial, _: Intent) -> Sign | None:
    for path in _disordered_curves(trial.vehicle)[:1]:
        (curve,) = paths.values_at(trial.vehicle, path)
        evidence = (
            f"Extremum Slip is {curve.extremum_slip:g} and Asymptote Slip "
            f"{curve.asymptote_slip:g}; they should rise from 0 in that order."
        )
        return Sign(Severity.WARNING, evidence, None)
    return None


def _blame_curve(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    for path in _disordered_curves(vehicle)[:1]:
        yield Remedy(f"{path}.asymptote_slip", "So the curve jumps instead of bending.", {})


def _yaw_inertia(trial: Trial, intent: Intent) -> Sign | None:
    body, front = paths.resolved(trial.vehicle).rigidbody, derived.weight_split(trial.vehicle)
    if intent is Intent.ARCADE or not 0.1 < front < 0.9 or len(trial.vehicle.wheels) != 4:
        return None
    pacejka = trial.vehicle.pacejka if trial.vehicle.uses("pacejka") else None
    factor = pacejka.inertia_factor if pacejka else 1.0
    index = (
        factor * body.inertia_tensor.y / (body.mass * front * (1.0 - front) * trial.wheelbase**2)
    )
    if index == 0.0 or YAW_INDEXES[0] <= index <= YAW_INDEXES[1]:
        return None
    evidence = (
        f"It turns in {'nervously' if index < 1.0 else 'lazily'}: its yaw inertia is {index:.2g} "
        "times that of its mass placed on its axles, and a real car's 0.9 to 1.25."
    )
    return Sign(Severity.ADVICE, evidence, None, (INERTIA, CENTRE))


def _blame_inertia(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "Unity works it out from the colliders." * vehicle.rigidbody.automatic_tensor
    yield Remedy(f"{INERTIA}.y", cause, {})


def _idle_material(trial: Trial, _: Intent) -> Sign | None:
    ours, usual = trial.vehicle.physics_material, PhysicsMaterial()
    if ours.dynamic_friction <= usual.dynamic_friction or trial.vehicle.uses("surface_grip"):
        return None
    evidence = f"A friction of {ours.dynamic_friction:g} acts on the body's colliders alone."
    return Sign(Severity.ADVICE, evidence, None, ("physics_material",))


def _blame_material(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    cause = "WheelColliders ignore materials: grip comes from their curves, or from a script."
    yield Remedy("physics_material.dynamic_friction", cause, {})


_COLLIDER = (Model.WHEEL_COLLIDER,)
RULES = (
    Rule(
        "curve_order", "Its grip changes with a jerk", _curve_order, _blame_curve, models=_COLLIDER
    ),
    Rule("inertia", "It does not turn in like a car", _yaw_inertia, _blame_inertia),
    Rule(
        "material", "The material gives no grip", _idle_material, _blame_material, models=_COLLIDER
    ),
)
