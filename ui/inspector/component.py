"""A component of the car: Unity's titled bar with its menu, over the component's fields."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget

from physics.core.params import Field, InputError
from ui import theme
from ui.edit_context import EditContext
from ui.inspector.binding import WHEELS, FieldBinding
from ui.inspector.extras import EXTRAS, Extra, ExtraWidget
from ui.inspector.foldouts import Fields, Foldout, component_header
from ui.inspector.rows import MARGIN, Line
from ui.inspector.searching import is_found, is_named
from ui.inspector.surfaces import GripTable, MaterialTable
from ui.wheel_picker import WheelPicker
from ui.widgets import keep_keys_driving
from workbench.cars.components import copied, is_removable, pasted, reset
from workbench.cars.models import formulas_of

TABLES = {"physics_material": MaterialTable, "surface_grip": GripTable}


class Titled(Foldout):
    """The bar with its menu, which a subclass fills."""

    def __init__(self, binding: FieldBinding, title: str, key: str, is_open: bool) -> None:
        super().__init__(binding, component_header(title, key, is_open), 0)
        self.menu = QMenu(self)
        button = QToolButton()
        button.setProperty("flat", True)
        button.setIcon(theme.icon("menu"))
        button.setAccessibleName(f"{title} menu")
        button.setMenu(self.menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        keep_keys_driving(button)
        self.header.line.addWidget(button, 0, Qt.AlignmentFlag.AlignRight)

    def make_content(self) -> Line:
        content = super().make_content()
        content.setContentsMargins(0, 3, 0, 6)
        return content

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())


class Component(Titled):
    def __init__(self, editing: EditContext, field: Field) -> None:
        binding = FieldBinding(editing, WHEELS if field.name == "wheels" else field.name)
        super().__init__(binding, field.label, field.name, not field.spec.folded)
        self.field = field
        self.table: Line | None = None
        self.footer: QWidget | None = None  # Goes under the fields, once they are built.
        self._extras: dict[str, ExtraWidget] = {}  # By title, built when first shown.
        self.header.toggled.connect(self._show_extras)
        self.menu.addAction("Revert", self._revert)
        self.menu.addAction("Reset", self._reset)
        if is_removable(field):
            self.menu.addAction("Remove Component", self._remove)
        self.menu.addSeparator()
        self.menu.addAction("Copy Component", self._copy)
        self.menu.addAction("Paste Component Values", self._paste)

    def make_content(self) -> Line:
        content = super().make_content()
        if self.binding.pattern == WHEELS:
            picker = WheelPicker(self.binding.editing)
            picker.setContentsMargins(MARGIN, 1, 6, 4)
            content.layout().insertWidget(0, picker)  # type: ignore[union-attr]
        if self.field.name in TABLES:
            self.footer = self.table = TABLES[self.field.name](self.binding)
        if self.footer:
            content.layout().addWidget(self.footer)  # type: ignore[union-attr]
        return content

    def show_content(self, content: Line, values: list[Any], saved: list[Any]) -> None:
        super().show_content(content, values, saved)
        if self.table:
            self.table.show_values(values, saved)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        if self.binding.pattern == WHEELS:
            self.header.title.setText(
                formulas_of(self.binding.editing.document.vehicle).wheels_title
            )
        super().show_values(values, saved)
        self._show_extras()

    def is_found(self, values: list[Any]) -> bool:
        return is_found(self.binding, values) or bool(self._wanted_extras())

    def _wanted_extras(self) -> list[Extra]:
        name, vehicle = self.field.name, self.binding.editing.document.vehicle
        extras = (extra for extra in EXTRAS.get(name, ()) if extra.belongs(name, vehicle))
        return [extra for extra in extras if is_named(self.binding, extra.title)]

    def _show_extras(self) -> None:
        """They depend on the whole car, so any edit may change them."""
        if self.footer and self.content:
            self.footer.setVisible(is_named(self.binding))
        if not (self.is_open and isinstance(self.content, Fields)):
            return
        wanted = [extra.title for extra in self._wanted_extras()]
        if wanted and not self._extras:
            self._build_extras(self.content)
        for title, widget in self._extras.items():
            widget.setVisible(title in wanted)
            if title in wanted:
                widget.refresh()

    def _build_extras(self, content: Fields) -> None:
        for extra in EXTRAS[self.field.name]:
            widget = self._extras[extra.title] = extra.make(self.binding.editing)
            place = content.stack.indexOf(content.lines[extra.before]) if extra.before else -1
            content.stack.insertWidget(place, widget)

    def _reset(self) -> None:
        editing = self.binding.editing
        changes = reset(self.field, editing.document.vehicle, editing.wheel_indices)
        editing.edit(changes, f"Reset {self.header.title.text()}")

    def _copy(self) -> None:
        editing = self.binding.editing
        text = copied(self.field, editing.document.vehicle, editing.wheel_indices)
        QApplication.clipboard().setText(text)

    def _paste(self) -> None:
        editing, text = self.binding.editing, QApplication.clipboard().text()
        try:
            changes = pasted(self.field, editing.document.vehicle, editing.wheel_indices, text)
        except InputError as error:
            editing.problem.emit(f"Nothing was pasted: {error}")
        else:
            editing.edit(changes, f"Paste {self.header.title.text()}")

    def _remove(self) -> None:
        self.binding.editing.edit({self.field.name: None}, f"Remove {self.field.label}")

    def _revert(self) -> None:
        editing = self.binding.editing
        saved = getattr(editing.document.saved.vehicle, self.field.name)
        editing.edit({self.field.name: saved}, f"Revert {self.header.title.text()}")
