"""Colliders that reach down to the road."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from physics.car.vehicle import Vehicle
from physics.core.vectors import UP, ZERO, along, length, sub
from physics.parts.chassis import Collider, Shape
from physics.parts.probes import bounds_of, probes_of
from workbench.cars import derived
from workbench.doctor.rule import Remedy


def _bottom(collider: Collider) -> float:
    bounds = bounds_of(probes_of([collider], ZERO))
    return bounds.centre.y - bounds.half_size.y


def _is_a_wheels(collider: Collider, vehicle: Vehicle) -> bool:
    bounds = bounds_of(probes_of([collider], ZERO))
    return any(
        max(bounds.half_size) < 2.0 * wheel.radius
        and length(sub(bounds.centre, along(wheel.mount, UP, -wheel.bump_travel))) < wheel.radius
        for wheel in vehicle.wheels
    )


def _clearing(collider: Collider, rise: float, shrinks: bool) -> dict[str, Any]:
    """Lifts its underside, and leaves its top where it can."""
    centre, is_level = collider.center.y, not (collider.rotation.x or collider.rotation.z)
    if shrinks and collider.shape in (Shape.SPHERE, Shape.CAPSULE) and rise < collider.radius:
        lower = {"height": max(collider.height - 2.0 * rise, 0.0)}
        return {"radius": collider.radius - rise} | (
            lower if collider.shape is Shape.CAPSULE else {}
        )
    if collider.shape is Shape.BOX and is_level and rise < 0.6 * collider.size.y:
        return {"center.y": centre + rise / 2, "size.y": collider.size.y - rise}
    return {"center.y": centre + rise}


def clear_the_road(vehicle: Vehicle) -> Iterator[Remedy]:
    """Give the started car. Nothing, unless its springs hold it where they should."""
    ground, left = derived.ground_level(vehicle), derived.travel_left(vehicle)
    radius = float(np.mean([wheel.radius for wheel in vehicle.wheels]))
    gaps = {index: _bottom(each) - ground for index, each in enumerate(vehicle.colliders)}
    low = {index: gap for index, gap in gaps.items() if gap < 0.06 * radius}
    if not low or min(left) < 0.02 * radius:
        return
    on_wheels = all(_is_a_wheels(vehicle.colliders[index], vehicle) for index in low)
    depth, first = max(-min(low.values()), 0.0), f"colliders.{next(iter(low))}"
    cause = f"A collider of the body reaches {100 * depth:.0f} cm below the tyres."
    if on_wheels:
        cause = "The wheels' meshes have colliders, which are part of the body and cannot roll."
    if any(vehicle.colliders[index].shape is Shape.CONVEX for index in low):
        what = (
            "Remove those mesh colliders"
            if on_wheels
            else "Raise it, or leave the wheels out of its mesh"
        )
        yield Remedy(first, cause, {}, f"{what}, in Unity.")
        if on_wheels:
            return
    else:
        clearance = min(max(left), radius) + 0.1 * radius  # Even on its bump stops.
        changes = {
            f"colliders.{index}.{path}": value
            for index, gap in low.items()
            for path, value in _clearing(
                vehicle.colliders[index], clearance - gap, on_wheels
            ).items()
        }
        yield Remedy(first, cause, changes, "Better still, remove them in Unity." * on_wheels)
    lowered = {
        f"wheels.{index}.center.y": wheel.center.y - depth - 0.4 * radius
        for index, wheel in enumerate(vehicle.wheels)
    }
    yield Remedy("wheels.all.center.y", cause, lowered)
