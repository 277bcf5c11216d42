"""The buttons that choose which wheels are edited."""

from PySide6.QtWidgets import QComboBox, QPushButton, QSizePolicy, QWidget

from physics.parts.axles import AXLE_SELECTORS, corners
from ui import theme
from ui.edit_context import EditContext
from ui.widgets import keep_keys_driving, row


class WheelPicker(QWidget):
    """All, Front, Rear, or one wheel."""

    def __init__(self, editing: EditContext, *, narrow: bool = False) -> None:
        super().__init__()
        self._editing = editing
        self._labels: list[str] = []
        layout = row(self, spacing=1)
        self.buttons = {name: QPushButton(name.title()) for name in AXLE_SELECTORS}
        for name, button in self.buttons.items():
            button.setCheckable(True)
            button.setToolTip(f"Edit {name if name == 'all' else f'the {name}'} wheels together")
            button.clicked.connect(lambda _=False, name=name: editing.select_wheels(name))
            layout.addWidget(button, 2)
        self.single = QComboBox()
        self.single.setPlaceholderText("One wheel")
        self.single.setMinimumWidth(104)
        self.single.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.single.activated.connect(lambda index: editing.select_wheels(str(index)))
        layout.addWidget(self.single, 3)
        if narrow:
            self._narrow_down()
        self._is_narrow = narrow
        keep_keys_driving(self.single, *self.buttons.values())
        editing.changed.connect(self._refresh)
        self._refresh()

    def _narrow_down(self) -> None:
        """Beside the curves, where each axle's button has its curve's colour."""
        colours = theme.BOTH_AXLES, theme.FRONT, theme.REAR
        for button, colour in zip(self.buttons.values(), colours, strict=True):
            button.setStyleSheet(f"QPushButton {{ padding: 2px 4px; color: {colour} }}")
        self.single.setPlaceholderText("One")
        self.single.setToolTip("Edit one wheel")
        self.single.setFixedWidth(52)

    def _refresh(self) -> None:
        found, selector = corners(self._editing.document.vehicle.wheels), self._editing.wheels
        labels = [corner.tag.upper() if self._is_narrow else corner.label for corner in found]
        if labels != self._labels:
            self._labels = labels
            self.single.clear()
            self.single.addItems(labels)
        self.buttons["front"].setEnabled(any(corner.is_front for corner in found))
        for name, button in self.buttons.items():
            button.setChecked(name == selector)
        self.single.setCurrentIndex(int(selector) if selector.isdigit() else -1)
