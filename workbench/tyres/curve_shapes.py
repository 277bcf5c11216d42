"""Friction curves to start from."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple, TypeVar

from physics.car.adapting import STANDARD_GRAVITY, shares_of
from physics.car.paths import expanded
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.parts.axles import corners
from physics.parts.pacejka_settings import PacejkaWheel
from physics.parts.tyre_law import filtered_load
from physics.parts.wheel import Wheel
from physics.tyres.curves import CurveType, FrictionCurve
from physics.tyres.magic_formula import Lateral, Longitudinal
from workbench.cars.models import formulas_of
from workbench.common.rounding import significant
from workbench.tyres.outline import LoadedTyre, Outline

Group = TypeVar("Group", bound=FrictionCurve | Lateral | Longitudinal)

REST_BOOST = filtered_load(1.0, 1.0)  # What a WheelCollider's load filter adds to its curve.
SPEED_PER_RADIAN = 6.0  # Puts the older curves' peaks near 1 m/s.
LEGACY_SLIDE = 5.0  # The slip at which a Legacy curve has climbed back to its sliding grip, m/s.


class Shape(NamedTuple):
    peak: float  # The front tyres' grip on the road.
    peak_ratio: float
    peak_angle: float  # rad
    sliding: float  # Of the peak.
    rear: float  # The rear tyres' sideways grip over the front's, which keeps the car stable.


SHAPES = {
    "Road": Shape(0.95, 0.15, 0.15, 0.85, 1.25),
    "Slick": Shape(1.15, 0.1, 0.11, 0.82, 1.2),
    "Drift": Shape(0.85, 0.2, 0.2, 0.96, 1.1),
    "Gravel": Shape(0.6, 0.3, 0.28, 0.97, 1.25),
    "Ice": Shape(0.22, 0.12, 0.1, 0.9, 1.35),
}


def example_curve(kind: CurveType, sideways: bool) -> FrictionCurve:
    """A drivable curve of one type, since one type's values mean something else to another."""
    if kind is CurveType.WHEEL_COLLIDER:
        return Wheel().sideways_friction if sideways else Wheel().forward_friction
    if kind is CurveType.LEGACY:
        return FrictionCurve(
            curve=kind,
            extremum_slip=0.6,
            extremum_value=1.2,
            asymptote_slip=2.0,
            asymptote_value=0.2,
            stiffness=FrictionCurve().reference_stiffness,
        )
    return FrictionCurve(
        curve=kind, extremum_slip=1.0, extremum_value=1.05, asymptote_slip=2.0, asymptote_value=0.8
    )


def curve_of_type(
    kind: CurveType, wheel: int, field: str, versions: Sequence[Vehicle]
) -> FrictionCurve:
    """The wheel's curve in the first of these versions where it has that type, or an example."""
    for vehicle in versions:
        if len(vehicle.wheels) == len(versions[0].wheels):  # Or the index means another wheel.
            curve: FrictionCurve = getattr(vehicle.wheels[wheel], field)
            if curve.curve is kind:
                return curve
    return example_curve(kind, field == "sideways_friction")


def tidied(group: Group) -> Group:
    """To five figures, so that a computed curve reads well in the inspector and in a file."""
    numbers = {name: value for name, value in asdict(group).items() if isinstance(value, float)}
    rounded: dict[str, Any] = {name: significant(value, 5) for name, value in numbers.items()}
    return replace(group, **rounded)


def resting_loads(vehicle: Vehicle) -> list[int]:
    """Rounded, so that an axle's wheels agree."""
    return [max(round(share * STANDARD_GRAVITY), 1) for share in shares_of(as_started(vehicle))]


def shape_changes(vehicle: Vehicle, selector: str, shape: Shape) -> dict[str, object]:
    """The edit that gives these wheels a shape in both directions. Each curve keeps its type."""
    changes: dict[str, object] = {}
    found, loads = corners(vehicle.wheels), resting_loads(vehicle)
    for path in expanded(vehicle, f"wheels.{selector}"):
        index = int(path.removeprefix("wheels."))
        wheel = vehicle.wheels[index]
        for sideways, field in enumerate(("forward_friction", "sideways_friction")):
            peak = shape.peak * (shape.rear if sideways and not found[index].is_front else 1.0)
            slip = shape.peak_angle if sideways else shape.peak_ratio
            outline = Outline(peak, slip, peak * shape.sliding)
            if formulas_of(vehicle).roles.magic_formula:
                tyre = LoadedTyre(wheel.pacejka or PacejkaWheel(), bool(sideways), loads[index])
                changes[f"{path}.pacejka.{tyre.field}"] = tidied(tyre.with_outline(outline))
            else:
                kind = getattr(wheel, field).curve
                changes[f"{path}.{field}"] = _outlined(kind, outline, bool(sideways))
    return changes


def _outlined(kind: CurveType, outline: Outline, sideways: bool) -> FrictionCurve:
    peak, slip, sliding = outline
    curve, width = example_curve(kind, sideways), 3.5
    if kind is CurveType.WHEEL_COLLIDER:
        peak, sliding = peak / REST_BOOST, sliding / REST_BOOST
        slip *= 1.0 if sideways else 2.0  # Nearer to Unity's own 0.4.
    elif kind is CurveType.LEGACY:
        slip, width, sliding = 1.0, 2.0, sliding / LEGACY_SLIDE
    else:
        slip *= SPEED_PER_RADIAN
        curve = replace(curve, static_friction=round(0.3 * peak, 3))
    return replace(
        curve,
        extremum_slip=round(slip, 3),
        extremum_value=round(peak, 3),
        asymptote_slip=round(width * slip, 3),
        asymptote_value=round(sliding, 3),
    )
