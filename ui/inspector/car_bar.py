"""The car's name and its handling model, for the toolbar."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from ui.editing import Editing
from ui.inspector.editors import DropDown
from ui.inspector.link import Link
from ui.widgets import plain_label, row, tooltip

WIDEST_NAME = 240  # In pixels.


class CarBar(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._link = Link(editing, "model")
        self.name = plain_label()
        self.model = DropDown(self._link)
        self.model.setObjectName("toolbar model")
        self.model.setToolTip(tooltip(self._link.field.spec.tip))
        self.model.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        layout = row(self, spacing=8)
        layout.setContentsMargins(3, 0, 14, 0)
        layout.addWidget(self.name)
        layout.addWidget(self.model)
        editing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        name = " ".join(self._link.editing.document.car.name.split())
        self.name.setText(
            self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, WIDEST_NAME)
        )
        self.model.show_values(self._link.values())
