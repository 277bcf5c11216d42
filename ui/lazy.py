"""Work that waits until somebody looks: building a dock's panel, and bringing one up to date.

Qt also shows a dock that is behind another's tab, but it never paints one.
"""

from collections.abc import Callable
from pkgutil import resolve_name

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from ui.widgets import column


class Lazy(QWidget):
    built = Signal()

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self.panel: QWidget | None = None
        self._build = build

    @classmethod
    def of(cls, panel: str, *arguments: object) -> "Lazy":
        """Even its import waits. `panel` is its module and its class, with a colon between."""
        return cls(lambda: resolve_name(panel)(*arguments))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.panel:
            QTimer.singleShot(0, self, self.fill)

    def fill(self) -> QWidget:
        if not self.panel:
            self.panel = self._build()
            column(self).addWidget(self.panel)
            self.panel.show()
            self.built.emit()
        return self.panel


class WhenSeen(QObject):
    """Does a widget's work at once if it is in view, and else once, when it comes into view."""

    def __init__(self, widget: QWidget, work: Callable[[], None]) -> None:
        super().__init__(widget)
        self._widget, self._work, self._is_owed = widget, work, False

    def request(self) -> None:
        widget, self._is_owed = self._widget, True
        if widget.window().isVisible() and widget.visibleRegion().isEmpty():
            widget.installEventFilter(self)
        else:
            self.catch_up()

    def catch_up(self) -> None:
        if self._is_owed:
            self._is_owed = False
            self._widget.removeEventFilter(self)
            self._work()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, self, self.catch_up)
        return False
