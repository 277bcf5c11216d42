"""The buttons that choose which wheels are in hand."""

from PySide6.QtWidgets import QComboBox, QPushButton, QSizePolicy, QWidget

from physics.axles import corners
from ui.editing import Editing
from ui.widgets import keep_keys_driving, row

AXLE_SELECTORS = ("all", "front", "rear")


class WheelPicker(QWidget):
    """All, Front, Rear, or one wheel."""

    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self._labels: list[str] = []
        layout = row(self, spacing=1)
        self.buttons = {name: QPushButton(name.title()) for name in AXLE_SELECTORS}
        for name, button in self.buttons.items():
            button.setCheckable(True)
            button.setToolTip(f"Edit {name} wheels together")
            button.clicked.connect(lambda _=False, name=name: editing.select_wheels(name))
            layout.addWidget(button, 2)
        self.single = QComboBox()
        self.single.setPlaceholderText("One wheel")
        self.single.setMinimumWidth(104)
        self.single.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.single.activated.connect(lambda index: editing.select_wheels(str(index)))
        layout.addWidget(self.single, 3)
        keep_keys_driving(self.single, *self.buttons.values())
        editing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        found, selector = corners(self._editing.document.vehicle.wheels), self._editing.wheels
        if (labels := [corner.label for corner in found]) != self._labels:
            self._labels = labels
            self.single.clear()
            self.single.addItems(labels)
        self.buttons["front"].setEnabled(any(corner.is_front for corner in found))
        for name, button in self.buttons.items():
            button.setChecked(name == selector)
        self.single.setCurrentIndex(int(selector) if selector.isdigit() else -1)
