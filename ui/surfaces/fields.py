"""A field of the selected surface, with the inspector's own editors."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from physics.car.vehicle import Vehicle
from physics.core.params import Field, InputError
from ui.edit_context import EditContext
from ui.inspector.binding import FieldBinding
from ui.inspector.editors import editor_for
from ui.inspector.rows import ROW_HEIGHT
from ui.inspector.scrubbing import ScrubLabel
from ui.widgets import row, tooltip

LABEL_WIDTH = 124
TIPS = {
    "dynamic_friction": "Friction against a sliding body, and against tyres with Surface Grip.",
    "static_friction": "Friction against a body at rest. Tyres do not use it.",
    "bounciness": "The share of its speed with which a body comes back from a hit.",
    "friction_combine": "How this friction and the car's make one value. Where the two sides "
    "differ, Maximum beats Multiply, then Minimum, then Average.",
    "bounce_combine": "How this bounciness and the car's make one value, by the same priority.",
}


class SurfaceBinding(FieldBinding):
    def __init__(self, editing: EditContext, field: Field, report: Callable[[str], None]) -> None:
        super().__init__(editing, f"surface.{field.name}", field)
        self._document, self._report = editing.session.driving.surfaces, report

    def values(self, vehicle: Vehicle | None = None) -> list[Any]:
        return [getattr(self._document.material, self.field.name)]

    def saved_values(self) -> list[Any]:
        return [getattr(self._document.original, self.field.name)]

    def set(self, value: object, *, final: bool = True) -> bool:
        try:
            self._document.edit(self.field.name, value, final=final)
        except InputError as error:
            self._report(str(error))
            return False
        return True

    def set_each(self, values: list[Any], *, final: bool = True) -> bool:
        return self.set(values[0], final=final)

    def refuse(self, error: InputError) -> bool:
        self._report(f"{self.field.label}: {error}")
        return False

    def finish(self) -> None:
        self._document.finish()

    def cancel(self) -> None:
        self._document.cancel()


class SurfaceRow(QWidget):
    def __init__(self, binding: SurfaceBinding) -> None:
        super().__init__()
        self._binding = binding
        self.label, self._editor = ScrubLabel(binding, binding.field.label), editor_for(binding)
        self.label.setFixedWidth(LABEL_WIDTH)
        self.setFixedHeight(ROW_HEIGHT)
        self.setToolTip(tooltip(TIPS[binding.field.name]))
        layout = row(self)
        layout.addWidget(self.label)
        layout.addWidget(self._editor, 1)

    def refresh(self) -> None:
        values, font = self._binding.values(), self.label.font()
        self._editor.show_values(values)
        font.setBold(values != self._binding.saved_values())
        self.label.setFont(font)
