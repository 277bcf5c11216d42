"""From an FBX node's pivots, angles and units to a Unity transform."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import cos, isnan, radians, sin
from typing import Any

import numpy as np

from physics.core.vectors import Axes, Quat, Vec3, euler_of, from_euler
from physics.parts.mass import Floats
from workbench.meshes.fbx.records import damaged
from workbench.meshes.model import FARTHEST, ImportSettings

_MIRROR = np.diag([-1.0, 1.0, 1.0])
_ORDERS = ((0, 1, 2), (0, 2, 1), (1, 2, 0), (1, 0, 2), (2, 0, 1), (2, 1, 0))


@dataclass(frozen=True)
class Properties:
    values: Mapping[str, list[Any]]

    def numbers(self, name: str, count: int, default: float) -> list[float]:
        found = self.values.get(name, [])[:count]
        if len(found) < count or not all(isinstance(each, int | float) for each in found):
            return [default] * count
        if any(abs(each) > FARTHEST for each in found):
            raise damaged(f"{name} is absurdly large")
        # Exporters write NaN for the place of what is scaled to nothing.
        return [default if isnan(each) else float(each) for each in found]

    def number(self, name: str, default: float = 0.0) -> float:
        return self.numbers(name, 1, default)[0]

    def vector(self, name: str, default: float = 0.0) -> Floats:
        return np.array(self.numbers(name, 3, default))

    def turn(self, name: str, order: int = 0) -> Floats:
        matrix, angles = np.eye(3), self.numbers(name, 3, 0.0)
        for axis in _ORDERS[order if order in range(6) else 0]:
            if angle := radians(angles[axis]):
                step, one, other = np.eye(3), (axis + 1) % 3, (axis + 2) % 3
                step[one, one] = step[other, other] = cos(angle)
                step[other, one], step[one, other] = sin(angle), -sin(angle)
                matrix = step @ matrix
        return matrix


class Conversion:
    """Of one file."""

    def __init__(self, file: Properties, settings: ImportSettings) -> None:
        unit = file.number("UnitScaleFactor", 1.0) / 100 if settings.use_file_scale else 1.0
        self._scale, axes = settings.global_scale * unit, _axes(file)
        self._basis, self._upright = np.diag([1.0, 1.0, -1.0]) @ axes, np.eye(3)
        if not settings.bake_axis_conversion:
            self._basis = _MIRROR
            if not (axes[1, 1] and axes[2, 2]):
                self._upright = _MIRROR @ axes @ _MIRROR

    def transform(self, node: Properties, parent: Properties | None) -> tuple[Vec3, Quat, Vec3]:
        """Unity puts an object's origin at its scaling pivot."""
        turn = node.turn("Lcl Rotation")
        if node.number("RotationActive"):
            turn = node.turn("Lcl Rotation", int(node.number("RotationOrder")))
            turn = node.turn("PreRotation") @ turn @ node.turn("PostRotation").T
        pivot = node.vector("RotationPivot")
        position = node.vector("Lcl Translation") + node.vector("RotationOffset") + pivot
        position += turn @ (node.vector("ScalingOffset") + node.vector("ScalingPivot") - pivot)
        basis = self._basis if parent else self._upright @ self._basis
        if parent:
            position -= parent.vector("ScalingPivot")
        columns = (basis @ turn @ self._basis.T).T.tolist()
        return (
            Vec3(*(self._scale * basis @ position).tolist()),
            from_euler(euler_of(Axes(*(Vec3(*column) for column in columns)))),
            Vec3(*(np.abs(self._basis) @ node.vector("Lcl Scaling", 1.0)).tolist()),
        )

    def of_vertices(self, node: Properties) -> Floats:
        matrix, outer = np.eye(4), self._scale * self._basis
        matrix[:3, :3] = (
            outer @ node.turn("GeometricRotation") * node.vector("GeometricScaling", 1.0)
        )
        matrix[:3, 3] = outer @ (node.vector("GeometricTranslation") - node.vector("ScalingPivot"))
        return matrix


def _axes(file: Properties) -> Floats:
    """The turn from the file's axes to ones with Y up."""
    names = ("CoordAxis", "UpAxis", "FrontAxis")
    columns = [int(file.number(name, row)) for row, name in enumerate(names)]
    if sorted(columns) != [0, 1, 2]:
        return np.eye(3)
    signs = [np.copysign(1.0, file.number(f"{name}Sign", 1.0)) for name in names]
    axes: Floats = np.eye(3)[columns] * np.array(signs)[:, None]
    axes[0] *= np.linalg.det(axes)  # A left-handed file must not be mirrored twice.
    return axes
