"""A dock's panel that is not built until somebody looks at it."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from ui.widgets import column


class Lazy(QWidget):
    built = Signal()

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self.panel: QWidget | None = None
        self._build = build

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt also shows a dock that is behind another's tab, but it never paints one."""
        if not self.panel:
            QTimer.singleShot(0, self, self._fill)

    def _fill(self) -> None:
        if not self.panel:
            self.panel = self._build()
            column(self).addWidget(self.panel)
            self.panel.show()
            self.built.emit()
