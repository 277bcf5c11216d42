"""A label that changes its number when dragged, as Unity's do."""

from math import floor, isfinite, log10, sqrt

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLabel

from physics.core.params import Kind
from ui.dragging import DragWatch
from ui.inspector.binding import FieldBinding

DEAD_PIXELS = 4
UNITY_RATE = 0.03  # For each pixel, times the square root of a value above 1.
PIXELS_PER_SLIDER = 400


class ScrubLabel(QLabel):
    def __init__(self, binding: FieldBinding, text: str) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self._binding = binding
        self._start: list[float] = []  # Empty unless the button is down.
        self._last_x = self._offset = self._rate = 0.0
        self._dragging = False
        self._scrubs = binding.field.kind in (Kind.NUMBER, Kind.INTEGER) and binding.is_editable
        self.setObjectName(f"{binding.pattern} label")
        if self._scrubs:
            self.setCursor(Qt.CursorShape.SizeHorCursor)

    @property
    def is_dragged(self) -> bool:
        return self._dragging

    def mousePressEvent(self, event: QMouseEvent) -> None:
        can_move = self._scrubs and not self._binding.is_locked
        can_move = can_move and all(map(isfinite, self._binding.values()))
        if not can_move or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        self._start, self._last_x, self._offset = self._binding.values(), event.position().x(), 0.0
        DragWatch(self, self._binding.editing)
        # Unity's rate would take a radius or a timestep through its whole range in a few pixels.
        low, high = self._binding.slider
        unity_rate = UNITY_RATE * max(1.0, sqrt(abs(self._start[0])))
        self._rate = (high - low) / PIXELS_PER_SLIDER if high - low else unity_rate
        if self._binding.field.spec.unit == "m" and not high - low:
            self._rate /= 10

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = event.position().x() - self._last_x
        if not self._start or not (self._dragging or abs(moved) >= DEAD_PIXELS):
            return
        if not self._dragging:
            self._dragging = True
            self.grabKeyboard()
        fast = 4.0 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1.0
        slow = 0.25 if event.modifiers() & Qt.KeyboardModifier.AltModifier else 1.0
        self._offset += moved * self._rate * fast * slow
        self._last_x = event.position().x()
        digits = -floor(log10(self._rate * slow * self._binding.factor))
        values = [self._binding.rounded(value + self._offset, digits) for value in self._start]
        self._binding.set_each(values, final=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end()
        self._binding.finish()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end()
            self._binding.cancel()
        else:
            event.ignore()

    def _end(self) -> None:
        self.releaseKeyboard()
        self._start, self._dragging = [], False
