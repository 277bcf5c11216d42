"""The tie between a widget and the field, on one or several wheels, that it shows and edits."""

from collections.abc import Callable
from typing import Any

from physics import paths
from physics.params import Field, InputError, Kind, Model
from physics.tyres.curves import CurveType, FrictionCurve
from physics.vehicle import Vehicle
from ui.editing import Editing
from workbench.curve_shapes import example_curve

WHEELS = "wheels.*"  # Stands for whichever wheels are selected.
SLIP_SPEED_SPAN = 4.0  # How much further a slider runs for a slip in m/s.


def wheels_title(*vehicles: Vehicle) -> str:
    """The wheels go by Unity's name only where they are Unity's."""
    are_unitys = all(vehicle.model is Model.WHEEL_COLLIDER for vehicle in vehicles)
    return paths.field_at("wheels").label if are_unitys else "Wheels"


class Link:
    decimals: int | None = None  # How many to show, where seven digits would be noise.
    is_editable = True
    is_stored = True  # A field of the car, and not worked out from others.

    def __init__(self, editing: Editing, pattern: str, field: Field | None = None) -> None:
        self.editing = editing
        self.pattern = pattern
        self.field: Field = field or paths.field_at(self.path)
        # The solver's thresholds are no road speeds, and stay as Unity's settings show them.
        self._is_speed = self.field.spec.unit == "m/s" and not pattern.startswith("simulation.")

    @property
    def path(self) -> str:
        return self.pattern.replace(WHEELS, f"wheels.{self.editing.wheels}")

    @property
    def unit(self) -> str:
        return self.editing.speed_unit.name if self._is_speed else self.field.spec.unit

    @property
    def factor(self) -> float:
        """From the stored value to the one in `unit`."""
        return self.editing.speed_unit.factor if self._is_speed else 1.0

    @property
    def slider(self) -> tuple[float, float]:
        """The range that a drag is scaled to; empty for a field without a slider."""
        return self.field.spec.slider or (0.0, 0.0)

    def child(self, name: str) -> "Link":
        if self.field.type is FrictionCurve:
            return CurveLink(self, name)
        return Link(self.editing, f"{self.pattern}.{name}")

    def values(self, vehicle: Vehicle | None = None) -> list[Any]:
        """One for each selected wheel, or none where that car lacks the field."""
        try:
            return paths.values_at(vehicle or self.editing.document.vehicle, self.path)
        except InputError:
            return []

    def saved_values(self) -> list[Any]:
        return self.values(self.editing.document.saved.vehicle)

    def set(self, value: object, *, final: bool = True) -> bool:
        return self.editing.edit({self.path: value}, self.field.label, final=final)

    def set_each(self, values: list[Any], *, final: bool = True) -> bool:
        """Gives each selected wheel its own value."""
        targets = paths.expanded(self.editing.document.vehicle, self.path)
        changes = dict(zip(targets, values, strict=False))
        return self.editing.edit(changes, self.field.label, final=final)

    def set_from(self, change: Callable[[float], float]) -> bool:
        """`change` takes and gives a value in the unit that is shown."""
        try:
            values = [change(value * self.factor) / self.factor for value in self.values()]
        except InputError as error:
            return self.refuse(error)
        return self.set_each(values)

    def refuse(self, error: InputError) -> bool:
        self.editing.problem.emit(f"{self.field.label}: {error}")
        return False

    def rounded(self, value: float, decimals: int) -> float:
        """The nearest allowed value that is round in the unit that is shown."""
        return self.nearest_allowed(round(value * self.factor, decimals) / self.factor)

    def nearest_allowed(self, value: float) -> float:
        """For drags, which should stop at a limit rather than complain of it."""
        low, high = self.field.spec.limits
        tidy = round(value) if self.field.kind is Kind.INTEGER else value
        return min(max(tidy, low), high)


class CurveLink(Link):
    """A field of a friction curve, whose meaning depends on the curve's type."""

    def __init__(self, curve: Link, name: str) -> None:
        super().__init__(curve.editing, f"{curve.pattern}.{name}")
        self._curve = curve
        self._is_sideways = curve.field.name == "sideways_friction"
        self._is_slip = name.endswith("_slip")

    @property
    def unit(self) -> str:
        if not self._is_slip:
            return super().unit
        own = "rad" if self._is_sideways else "ratio"
        kinds = (curve.curve for curve in self._curve.values())
        units = {own if kind is CurveType.WHEEL_COLLIDER else "m/s" for kind in kinds}
        return units.pop() if len(units) == 1 else "mixed"

    @property
    def slider(self) -> tuple[float, float]:
        (low, high), first = super().slider, self._curve.values()[0]
        if self._is_slip and first.curve is not CurveType.WHEEL_COLLIDER:
            return low, high * SLIP_SPEED_SPAN
        if self.field.name == "stiffness" and first.curve is CurveType.LEGACY:
            return low, high * first.reference_stiffness
        return low, high

    def set(self, value: object, *, final: bool = True) -> bool:
        """Another type comes with its own values, as the old ones would not drive."""
        if not isinstance(value, CurveType):
            return super().set(value, final=final)
        example = example_curve(value, self._is_sideways)
        curves = [curve if curve.curve is value else example for curve in self._curve.values()]
        return self._curve.set_each(curves, final=final)
