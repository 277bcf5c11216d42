"""A line of text with buttons, which floats at the top of the viewport."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from ui.widgets import keep_keys_driving, plain_label, row

WIDEST, MARGIN, TOP = 440, 8, 48  # It lies below the viewport's own messages.
STYLE = """
#banner {{ background: rgba(20, 22, 26, 225); border: 1px solid {colour}; border-radius: 6px; }}
QLabel {{ background: transparent; color: #F2F2F2; }}
"""


class Banner(QFrame):
    def __init__(self, viewport: QWidget, colour: str, *buttons: QPushButton) -> None:
        super().__init__(viewport)
        self._viewport = viewport
        self.setObjectName("banner")
        self.setStyleSheet(STYLE.format(colour=colour))
        self.text = plain_label(wrap=True)
        keep_keys_driving(*buttons)
        self._line = row(self, spacing=10, margin=MARGIN)
        self._line.addWidget(self.text, 1)
        for button in buttons:
            self._line.addWidget(button)
        viewport.installEventFilter(self)
        self.hide()

    def say(self, text: str) -> None:
        if self.isHidden() or text != self.text.text():
            self.text.setText(text)
            self._arrange()
            self.show()
            self.raise_()

    def _arrange(self) -> None:
        room = self._viewport.width()
        width = min(WIDEST, room - 2 * MARGIN)
        height = self._line.totalHeightForWidth(width)
        self.setGeometry((room - width) // 2, TOP, width, height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False
