"""The A | B switch: which car the inspector and the curve editor edit."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from ui import theme
from ui.edit_context import EditContext
from ui.widgets import keep_keys_driving, literal, row, tooltip

STYLE = """
QPushButton {{ color: {colour}; font-weight: bold; padding: 2px 6px; }}
QPushButton:checked {{ color: #111111; background: {colour}; }}
"""
PADDING = 18  # Around a button's text, in pixels.


class CarSwitch(QWidget):
    """Shows while there is a B. A narrow one has only the letters."""

    def __init__(self, editing: EditContext, parent: QWidget, *, narrow: bool = False) -> None:
        super().__init__(parent)
        self._editing, self._narrow = editing, narrow
        self.buttons = {letter: QPushButton(letter) for letter in theme.CAR_COLOURS}
        layout = row(self, spacing=1)
        for letter, button in self.buttons.items():
            button.setCheckable(True)
            button.setStyleSheet(STYLE.format(colour=theme.CAR_COLOURS[letter]))
            button.setAccessibleName(f"Edit car {letter}")
            button.clicked.connect(lambda _=False, letter=letter: editing.select_car(letter))
            if narrow:
                button.setFixedWidth(26)
            else:
                button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            keep_keys_driving(button)
            layout.addWidget(button, 1)
        editing.changed.connect(self._refresh)
        editing.b_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        a, b = self._editing.session.a.document.car, self._editing.session.b.car
        self.setVisible(b is not None)
        if not b:
            return
        for (letter, button), car in zip(self.buttons.items(), (a, b), strict=True):
            name, is_edited = " ".join(car.name.split()), letter == self._editing.letter
            button.setChecked(is_edited)
            button.setToolTip(tooltip(f"Edit {letter}, {name}. Undo and Redo follow."))
            if not self._narrow:
                text = f"Editing {letter}: {name}" if is_edited else f"{letter}: {name}"
                room = self.width() // 2 - PADDING
                text = button.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
                button.setText(literal(text))
