"""Rows for values that are worked out from fields. Editing one changes those fields."""

from typing import Any

from PySide6.QtWidgets import QMenu

from physics.car.vehicle import Vehicle
from physics.core.params import InputError, checked
from physics.parts.axles import selected
from ui.edit_context import EditContext
from ui.inspector.binding import FieldBinding
from ui.inspector.rows import FieldRow
from ui.widgets import tooltip
from workbench.cars.calculated import DerivedField
from workbench.scripting.redirecting import unless_locked


class DerivedBinding(FieldBinding):
    is_stored = False

    def __init__(self, editing: EditContext, derived_field: DerivedField, end: str = "") -> None:
        field = derived_field.field
        super().__init__(editing, f"{end} {field.name}".strip(), field)
        self._derived_field, self._end = derived_field, end
        self.decimals, self.is_editable = derived_field.decimals, derived_field.write is not None

    def _by_index(self, vehicle: Vehicle) -> dict[int, float]:
        found = self._derived_field.read(vehicle)
        if len(found) == 1:
            return {0: found[0]}
        indices = selected(vehicle.wheels, self._end) if self._end else self.editing.wheel_indices
        return {index: found[index] for index in indices}

    def at_end(self, end: str) -> "DerivedBinding":
        return DerivedBinding(self.editing, self._derived_field, end)

    def values(self, vehicle: Vehicle | None = None) -> list[Any]:
        return list(self._by_index(vehicle or self.editing.document.vehicle).values())

    def set(self, value: object, *, final: bool = True) -> bool:
        return self.set_each([value] * len(self.values()), final=final)

    def set_each(self, values: list[Any], *, final: bool = True) -> bool:
        vehicle, write = self.editing.document.vehicle, self._derived_field.write
        assert write
        try:
            wanted = [checked(self.field, value, "it") for value in values]
            changes = write(vehicle, dict(zip(self._by_index(vehicle), wanted, strict=True)))
            changes = unless_locked(vehicle, changes)
        except InputError as error:
            return self.refuse(error)
        return self.editing.edit(changes, self.field.label, final=final)


class DerivedRow(FieldRow):
    """Set in italics, as no file holds it."""

    def __init__(self, editing: EditContext, derived_field: DerivedField) -> None:
        super().__init__(DerivedBinding(editing, derived_field), 0)
        font = self.label.font()
        font.setItalic(True)
        self.label.setFont(font)

    def refresh(self) -> None:
        values = self.binding.values()
        self.show_values(values, values)
        self.setToolTip(tooltip(self.binding.editing.units.worded(self.binding.field.spec.tip)))

    def fill_menu(self, menu: QMenu) -> None:
        self.add_clipboard_actions(menu)
