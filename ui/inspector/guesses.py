"""The amber mark on what the import had to guess."""

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from physics.car import paths
from ui import theme
from ui.inspector.binding import FieldBinding
from ui.widgets import tooltip

TIP = "Guessed on import, not read from the Unity file. The import report says why."


class GuessMark(QWidget):
    """Shows while the field at a binding, or any field under it, still has its guessed value."""

    def __init__(self, binding: FieldBinding, parent: QWidget) -> None:
        super().__init__(parent)
        self._binding = binding
        self.setObjectName(f"guess {binding.pattern}")
        self.setFixedSize(12, 20)
        self.setToolTip(tooltip(TIP))
        binding.editing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        car = self._binding.editing.document.car
        guesses = car.guesses
        self.setVisible(
            bool(guesses and self._binding.is_stored and self._binding.values())
            and not guesses.isdisjoint(paths.expanded(car.vehicle, self._binding.path))
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.WARNING))
            painter.setBrush(QColor(theme.WARNING))
            painter.drawEllipse(4, 8, 5, 5)
