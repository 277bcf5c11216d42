"""The amber mark on what the import had to guess."""

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from physics import paths
from ui import theme
from ui.inspector.link import Link
from ui.widgets import tooltip

TIP = "Guessed on import, not read from the Unity file. The import report says why."


class GuessMark(QWidget):
    """Shows while the field at a link, or any field under it, still has its guessed value."""

    def __init__(self, link: Link, parent: QWidget) -> None:
        super().__init__(parent)
        self._link = link
        self.setObjectName(f"guess {link.pattern}")
        self.setFixedSize(12, 20)
        self.setToolTip(tooltip(TIP))
        link.editing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        car = self._link.editing.document.car
        guesses = car.guesses
        self.setVisible(
            bool(guesses) and not guesses.isdisjoint(paths.expanded(car.vehicle, self._link.path))
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.WARNING))
            painter.setBrush(QColor(theme.WARNING))
            painter.drawEllipse(4, 8, 5, 5)
