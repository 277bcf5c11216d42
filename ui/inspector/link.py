"""The tie between a widget and the field, on one or several wheels, that it shows and edits."""

from collections.abc import Callable
from typing import Any

from physics import paths
from physics.params import Field, InputError, Kind
from physics.vehicle import Vehicle
from ui.editing import Editing

WHEELS = "wheels.*"  # Stands for whichever wheels are selected.


class Link:
    def __init__(self, editing: Editing, pattern: str) -> None:
        self.editing = editing
        self.pattern = pattern
        self.field: Field = paths.field_at(self.path)

    @property
    def path(self) -> str:
        return self.pattern.replace(WHEELS, f"wheels.{self.editing.wheels}")

    def child(self, name: str) -> "Link":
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
        try:
            values = [change(value) for value in self.values()]
        except InputError as error:
            self.editing.problem.emit(f"{self.field.label}: {error}")
            return False
        return self.set_each(values)

    def nearest_allowed(self, value: float) -> float:
        """For drags, which should stop at a limit rather than complain of it."""
        low, high = self.field.spec.limits
        tidy = round(value) if self.field.kind is Kind.INTEGER else value
        return min(max(tidy, low), high)
