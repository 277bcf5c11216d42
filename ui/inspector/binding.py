"""The tie between a widget and the field, on one or several wheels, that it shows and edits."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.params import Field, InputError, Kind
from physics.tyres.curves import CurveType, FrictionCurve
from ui.edit_context import EditContext
from ui.units import Unit
from workbench.cars.labels import follows_units
from workbench.cars.searching import other_words
from workbench.scripting.build import Overwrite
from workbench.tyres.curve_shapes import curve_of_type

WHEELS = "wheels.*"  # Stands for whichever wheels are selected.
INSTANCES = ".*"  # After a script's class, it stands for whichever uses of that are selected.
SLIP_SPEED_SPAN = 4.0  # How much further a slider runs for a slip in m/s.


def search_words(field: Field) -> str:
    return " ".join((field.label, field.name, *other_words(field))).lower()


class FieldBinding:
    decimals: int | None = None  # How many to show, where seven digits would be noise.
    is_editable = True
    is_stored = True  # A field of the car, and not worked out from others.

    def __init__(self, editing: EditContext, pattern: str, field: Field | None = None) -> None:
        self.editing = editing
        self.pattern = pattern
        self.field: Field = field or paths.field_at(editing.document.vehicle, self.path)

    @property
    def path(self) -> str:
        path = self.pattern.replace(WHEELS, f"wheels.{self.editing.wheels}")
        script, has_instances, rest = path.partition(INSTANCES)
        selector = self.editing.instances.get(script, "all")
        return f"{script}.{selector}{rest}" if has_instances else path

    @property
    def is_of_script(self) -> bool:
        return self.pattern.startswith("scripts.")

    @property
    def overwrites(self) -> list[Overwrite]:
        found = self.editing.in_force.overwrites_at(self.path) if self.is_stored else {}
        return list(found.values())

    @property
    def is_locked(self) -> bool:
        """Whether a script replaces the value, whatever is entered."""
        return self.is_stored and self.editing.in_force.is_locked(self.path)

    def values_in_force(self) -> list[Any]:
        return self.values(self.editing.in_force.vehicle)

    @cached_property
    def trail(self) -> str:
        """The words by which a search finds this field, and each group above it."""
        fields = paths.fields_along(self.editing.document.vehicle, self.path)
        return " ".join(map(search_words, fields))

    @property
    def _shown_unit(self) -> Unit:
        own = Unit(self.field.spec.unit)
        chosen = self.editing.units.by_stored_unit
        return chosen.get(own.name, own) if follows_units(self.pattern) else own

    @property
    def unit(self) -> str:
        return self._shown_unit.name

    @property
    def factor(self) -> float:
        """From the stored value to the one in `unit`."""
        return self._shown_unit.factor

    @property
    def slider(self) -> tuple[float, float]:
        """The range that a drag is scaled to; empty for a field without a slider."""
        return self.field.spec.slider or (0.0, 0.0)

    @property
    def whole(self) -> "FieldBinding":
        """What must be copied for this value to keep its meaning."""
        return self

    def at_end(self, end: str) -> "FieldBinding":
        """The same field on the front or the rear wheels, whichever wheels are selected."""
        return FieldBinding(self.editing, self.pattern.replace(WHEELS, f"wheels.{end}"), self.field)

    def child(self, name: str) -> "FieldBinding":
        if self.field.type is FrictionCurve:
            return CurveBinding(self, name)
        return FieldBinding(self.editing, f"{self.pattern}.{name}")

    def values(self, vehicle: Vehicle | None = None) -> list[Any]:
        """One for each selected wheel, or none where that car lacks the field."""
        vehicle = vehicle or self.editing.document.vehicle
        scripts = vehicle.scripts.by_name if vehicle.scripts else {}
        if self.is_of_script and self.pattern.split(".")[1] not in scripts:
            return []  # The error would search every field for the nearest names, which is slow.
        try:
            return paths.values_at(vehicle, self.path)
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
            typed = [change(value * self.factor) for value in self.values()]
        except InputError as error:
            return self.refuse(error)
        if self.factor != 1.0:  # The document would give the limits in the stored unit.
            low, high = (limit * self.factor for limit in self.field.spec.limits)
            if bad := [value for value in typed if not low <= value <= high]:
                reason = f"it is {bad[0]:g} {self.unit}; use {low:g} to {high:g}"
                return self.refuse(InputError(reason))
        return self.set_each([value / self.factor for value in typed])

    def finish(self) -> None:
        """Ends a drag."""
        self.editing.document.finish()

    def cancel(self) -> None:
        self.editing.document.cancel()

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


class CurveBinding(FieldBinding):
    """A field of a friction curve, whose meaning depends on the curve's type."""

    def __init__(self, curve: FieldBinding, name: str) -> None:
        super().__init__(curve.editing, f"{curve.pattern}.{name}")
        self._curve = curve
        self._is_sideways = curve.field.name == "sideways_friction"
        self._is_slip = name.endswith("_slip")

    def at_end(self, end: str) -> FieldBinding:
        return CurveBinding(self._curve.at_end(end), self.field.name)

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

    @property
    def whole(self) -> FieldBinding:
        return self._curve if self.field.type is CurveType else self

    def set(self, value: object, *, final: bool = True) -> bool:
        if isinstance(value, CurveType):
            return self.set_each([value] * len(self.values()), final=final)
        return super().set(value, final=final)

    def set_each(self, values: list[Any], *, final: bool = True) -> bool:
        """Another type comes with its own values, as the old ones would not drive."""
        if self.field.type is not CurveType:
            return super().set_each(values, final=final)
        versions, field = self.editing.document.versions, self._curve.field.name
        curves = [
            curve_of_type(kind, wheel, field, versions)
            for kind, wheel in zip(values, self.editing.wheel_indices, strict=False)
        ]
        return self._curve.set_each(curves, final=final)
