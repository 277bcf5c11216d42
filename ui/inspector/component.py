"""A component of the car: Unity's titled bar with its menu, over the component's fields."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from physics.params import Field, Model
from ui import theme
from ui.editing import Editing, WheelPicker
from ui.inspector.link import WHEELS, Link
from ui.inspector.rows import MARGIN, Foldout, Header, Line
from ui.inspector.surfaces import GripTable, MaterialTable
from ui.widgets import keep_keys_driving
from workbench.components import is_removable

TABLES = {"physics_material": MaterialTable, "surface_grip": GripTable}


class Component(Foldout):
    def __init__(self, editing: Editing, field: Field) -> None:
        header = Header(field.label, field.name, MARGIN, not field.spec.folded)
        super().__init__(Link(editing, WHEELS if field.name == "wheels" else field.name), header, 0)
        self.field = field
        self.table: Line | None = None
        self.footer: QWidget | None = None  # Goes under the fields, once they are built.
        header.setObjectName("componentHeader")
        header.setFixedHeight(23)
        font = header.title.font()
        font.setBold(True)
        header.title.setFont(font)

        self.menu = QMenu(self)
        self.menu.addAction("Revert", self._revert)
        if is_removable(field):
            self.menu.addAction("Remove Component", self._remove)
        button = QToolButton()
        button.setProperty("flat", True)
        button.setIcon(theme.icon("menu"))
        button.setAccessibleName(f"{field.label} menu")
        button.setMenu(self.menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        keep_keys_driving(button)
        header.line.addWidget(button, 0, Qt.AlignmentFlag.AlignRight)

    def make_content(self) -> Line:
        content = super().make_content()
        content.setContentsMargins(0, 3, 0, 6)
        if self.link.pattern == WHEELS:
            picker = WheelPicker(self.link.editing)
            picker.setContentsMargins(MARGIN, 1, 6, 4)
            content.layout().insertWidget(0, picker)  # type: ignore[union-attr]
        if self.field.name in TABLES:
            self.footer = self.table = TABLES[self.field.name](self.link)
        if self.footer:
            content.layout().addWidget(self.footer)  # type: ignore[union-attr]
        return content

    def show_content(self, content: Line, values: list[Any], saved: list[Any]) -> None:
        super().show_content(content, values, saved)
        if self.table:
            self.table.show_values(values, saved)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        if self.link.pattern == WHEELS:
            is_unitys = self.link.editing.document.vehicle.model is Model.WHEEL_COLLIDER
            self.header.title.setText(self.field.label if is_unitys else "Wheels")
        super().show_values(values, saved)

    def _remove(self) -> None:
        self.link.editing.edit({self.field.name: None}, f"Remove {self.field.label}")

    def _revert(self) -> None:
        editing = self.link.editing
        saved = getattr(editing.document.saved.vehicle, self.field.name)
        editing.edit({self.field.name: saved}, f"Revert {self.header.title.text()}")

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())
