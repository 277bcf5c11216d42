"""A car's values as the numbers that a graph's parameters stand for."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from physics.car.adapting import shares_of
from physics.car.paths import ROOT, field_at, leaves, resolved
from physics.car.vehicle import Vehicle
from physics.core.groups import children
from physics.core.params import Field, Kind, Model
from physics.core.vectors import ZERO
from physics.parts.chassis import CONSTRAINT_BITS, Shape
from physics.parts.probes import bounds_of, probes_of
from workbench.scripting.library.scene.start_pose import START_GROUND, START_HEIGHT, body_place
from workbench.scripting.world import World


class Parameters:
    """Beside field paths there are `<list>.#` for its length, and `<path>.*` if there is one."""

    def __init__(self, vehicle: Vehicle, world: World, is_scene: bool = False) -> None:
        self._vehicle = replace(vehicle, code=None, model=Model.WHEEL_COLLIDER)
        self._world = world
        self._found: dict[str, float | None] = {}
        self._is_scene = is_scene
        self._numbers = _Numbers(self._vehicle)

    def __call__(self, path: str) -> float | None:
        if path not in self._found:
            self._found[path] = self._value(path)
        return self._found[path]

    @cached_property
    def _resolved(self) -> "_Numbers":
        return _Numbers(resolved(self._vehicle))

    def _value(self, path: str) -> float | None:
        vehicle = self._vehicle
        if path == START_HEIGHT:
            return self._height()
        if path == START_GROUND:
            return body_place(self._world)[0].y - self._height() if self._is_scene else 0.0
        if path == "is_ball":
            return not vehicle.wheels and all(c.shape is Shape.SPHERE for c in vehicle.colliders)
        if path == "rigidbody.is_kinematic":  # A car on wheels is set free when its race starts.
            stored = self._world.components[self._world.body].data.get("m_IsKinematic")
            return stored == "1" and not vehicle.wheels
        if path == "rigidbody.constraints":
            frozen = leaves(vehicle.rigidbody.constraints, field_at(vehicle, path))
            return sum(bit for name, bit in CONSTRAINT_BITS.items() if frozen[name])
        if path.endswith(".sprung_mass") and path.startswith("wheels."):
            return dict(enumerate(shares_of(vehicle))).get(int(path.split(".")[1]))
        if path.startswith("automatic."):
            body = replace(vehicle.rigidbody, automatic_center_of_mass=True)
            return _Numbers(resolved(replace(vehicle, rigidbody=body))).at(path.partition(".")[2])
        if path.startswith(("rigidbody.center", "rigidbody.inertia")):
            return self._resolved.at(path)
        return self._numbers.at(path)

    def _height(self) -> float:
        if wheels := self._vehicle.wheels:
            return sum(w.bump_travel + w.radius - w.mount.y for w in wheels) / len(wheels)
        bounds = bounds_of(probes_of(self._vehicle.colliders, ZERO))
        return bounds.half_size.y - bounds.centre.y


class _Numbers:
    """Opens each group once, since a script may have thousands of fields."""

    def __init__(self, vehicle: Vehicle) -> None:
        self._vehicle = vehicle
        self._children: dict[str, Mapping[str, tuple[Field, Any]]] = {}

    def at(self, path: str) -> float | None:
        found: tuple[Field, Any] | None = ROOT, self._vehicle
        above = ""
        for name in path.split("."):
            if not found or found[1] is None:
                return None
            if name in ("#", "*"):
                return 1.0 if name == "*" else len(found[1]) if found[0].kind is Kind.LIST else None
            if above not in self._children:
                self._children[above] = children(*found)
            found, above = self._children[above].get(name), f"{above}.{name}"
        return float(found[1]) if found and isinstance(found[1], int | float) else None
