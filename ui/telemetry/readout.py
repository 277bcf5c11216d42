"""The column beside a live plot: each trace's name and its value, with B's next to it."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from ui import theme
from ui.axes import tick_font

ROW, CELL, GAP = 12, 34, 4  # In pixels.
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Readout(NamedTuple):
    """What stays the same from frame to frame."""

    names: tuple[tuple[str, str], ...] = ()  # Each with its colour.
    cars: tuple[str, ...] = ()  # A heading for each, if there are two.

    @property
    def width(self) -> int:
        metrics = QFontMetrics(tick_font())
        widest = max((metrics.horizontalAdvance(name) for name, _ in self.names), default=0)
        return 2 * GAP + widest + CELL * max(len(self.cars), 1)

    def rows(self, area: QRectF) -> list[QRectF]:
        """For as many traces as fit, with a last line left to count the others."""
        first = int(bool(self.cars))
        room = int(area.height() // ROW) - first
        count = len(self.names) if len(self.names) <= room else room - 1
        tops = (area.top() + ROW * (first + line) for line in range(count))
        return [QRectF(area.left() + GAP, top, area.width() - 2 * GAP, ROW) for top in tops]

    def paint_names(self, painter: QPainter, area: QRectF) -> None:
        rows = self.rows(area)
        for box, (name, colour) in zip(rows, self.names, strict=False):
            painter.setPen(QColor(colour))
            painter.drawText(box, LEFT, name)
        if rows and (left_out := len(self.names) - len(rows)):
            painter.setPen(QColor(theme.DIM))
            painter.drawText(rows[-1].translated(0, ROW), LEFT, f"{left_out} more")
        head = QRectF(area.left(), area.top(), area.width() - GAP, ROW)
        for place, (car, colour) in enumerate(
            zip(self.cars, (theme.CAR_A, theme.CAR_B), strict=False)
        ):
            painter.setPen(QColor(colour))
            painter.drawText(head.translated(CELL * (place - 1), 0), RIGHT, car)

    def paint_values(
        self, painter: QPainter, area: QRectF, values: Sequence[Sequence[str]]
    ) -> None:
        for box, (_, colour), texts in zip(self.rows(area), self.names, values, strict=False):
            painter.setPen(QColor(colour))
            for place, text in enumerate(texts, 1 - len(texts)):
                painter.drawText(box.translated(CELL * place, 0), RIGHT, text)
