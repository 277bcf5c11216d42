"""A line of text with buttons, which floats at the top of the viewport."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from ui.widgets import keep_keys_driving, plain_label, row

WIDEST, MARGIN = 440, 8
STYLE = """
#banner {{ background: rgba(20, 22, 26, 225); border: 1px solid {colour}; border-radius: 6px; }}
QLabel {{ background: transparent; color: #F2F2F2; }}
"""


class Banner(QFrame):
    changed = Signal()

    def __init__(self, colour: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setStyleSheet(STYLE.format(colour=colour))
        self.text = plain_label(wrap=True)
        keep_keys_driving(*buttons)
        self._line = row(self, spacing=10, margin=MARGIN)
        self._line.addWidget(self.text, 1)
        for button in buttons:
            self._line.addWidget(button)
        self.hide()

    def say(self, text: str) -> None:
        if self.isHidden() or text != self.text.text():
            self.text.setText(text)
            self.show()
            self.raise_()

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.changed.emit()

    def place(self, room: int, top: int) -> None:
        """In the middle of this width."""
        width = min(WIDEST, room - 2 * MARGIN)
        self.setGeometry((room - width) // 2, top, width, self._line.totalHeightForWidth(width))
