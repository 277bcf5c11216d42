"""A component of the car: Unity's titled bar with its menu, over the component's fields."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu, QToolButton

from physics.params import Field
from ui import theme
from ui.editing import Editing, WheelPicker
from ui.inspector.link import WHEELS, Link
from ui.inspector.rows import MARGIN, Foldout, Header, Line
from ui.widgets import keep_keys_driving


class Component(Foldout):
    def __init__(self, editing: Editing, field: Field) -> None:
        header = Header(field.label, field.name, MARGIN, not field.spec.folded)
        super().__init__(Link(editing, WHEELS if field.name == "wheels" else field.name), header, 0)
        self.field = field
        header.setObjectName("componentHeader")
        header.setFixedHeight(23)
        font = header.title.font()
        font.setBold(True)
        header.title.setFont(font)

        self.menu = QMenu(self)
        self.menu.addAction("Revert", self._revert)
        if field.optional:
            self.menu.addAction("Remove Component", lambda: self.link.set(None))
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
        return content

    def _revert(self) -> None:
        editing = self.link.editing
        saved = getattr(editing.document.saved.vehicle, self.field.name)
        editing.edit({self.field.name: saved}, f"Revert {self.field.label}")

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())
