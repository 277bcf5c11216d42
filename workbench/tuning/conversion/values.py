"""Writing worked-out values into a car."""

from collections.abc import Mapping

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.params import Field, Kind
from physics.core.vectors import UP, Vec3, along, axes_of, from_euler, to_local
from physics.parts.wheel import Wheel
from workbench.common.rounding import significant


def with_tidy_values(vehicle: Vehicle, changes: Mapping[str, object]) -> Vehicle:
    """Numbers get five digits, and stay within their fields' limits."""
    return paths.edited(
        vehicle,
        {path: _tidy(paths.field_at(vehicle, path), value) for path, value in changes.items()},
    )


def _tidy(field: Field, value: object) -> object:
    if field.kind is not Kind.NUMBER or not isinstance(value, float):
        return value
    low, high = field.spec.limits
    return min(max(significant(value, 5), low), high)


def of_wheel(index: int, values: Mapping[str, object]) -> dict[str, object]:
    return {f"wheels.{index}.{path}": value for path, value in values.items()}


def raised_centre(wheel: Wheel, height: float) -> Vec3:
    """The Center that puts the wheel's mount this much higher in the body."""
    if not height:
        return wheel.center
    up = to_local(axes_of(from_euler(wheel.transform.rotation)), UP)
    return Vec3(*(round(axis, 5) for axis in along(wheel.center, up, height)))
