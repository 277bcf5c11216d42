"""The friction ellipse: each tyre's force as a share of the most that it has."""

from collections.abc import Sequence
from itertools import cycle
from math import hypot

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from physics.channels import WheelSample
from ui import theme
from ui.curves.kinds import Graph
from ui.curves.traces import DOT_SIZES
from ui.widgets import tooltip

FURTHEST = 1.15  # A Legacy curve rises past its peak; its dot stops here.
Align = Qt.AlignmentFlag


class FrictionEllipse(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.uses: dict[int, tuple[float, float]] = {}  # Rightwards and forwards, by wheel.
        self.setMinimumSize(90, 50)
        tip = "Each tyre's force. On the ellipse it uses all the grip that its load gives it."
        self.setToolTip(tooltip(tip))

    def follow(
        self,
        forward: Sequence[Graph],
        sideways: Sequence[Graph],
        rest_loads: Sequence[float],
        colours: Sequence[str],
    ) -> None:
        self._tyres, self._colours = list(zip(sideways, forward, rest_loads, strict=True)), colours
        across, along = (graph[0].most_force(*[rest_loads[0]] * 2) for graph in (sideways, forward))
        self._aspect = min(max(across / along, 0.6), 1.6) if along > 0.0 else 1.0
        self.update()

    def show_tyres(self, samples: Sequence[WheelSample]) -> None:
        self.uses = {}
        for index, ((across, along, rest), now) in enumerate(
            zip(self._tyres, samples, strict=False)
        ):
            if now.grounded and now.load > 0.0:
                wide, long = (now.grip * g.most_force(now.load, rest) for g in (across, along))
                if min(wide, long) > 0.0:
                    self.uses[index] = now.lat_force / wide, now.long_force / long
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, area = QPainter(self), QRectF(self.rect())
        painter.fillRect(area, QColor(theme.FIELD))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = painter.font()
        font.setPixelSize(10)
        painter.setFont(font)
        painter.setPen(QColor(theme.DIM))
        painter.drawText(area, Align.AlignHCenter | Align.AlignTop, "drive")
        painter.drawText(area, Align.AlignHCenter | Align.AlignBottom, "brake")
        tall = min(area.height() / 2 - 16, (area.width() / 2 - 8) / FURTHEST / self._aspect)
        wide, centre = tall * self._aspect, area.center()
        painter.drawEllipse(centre, wide, tall)
        painter.setPen(QColor("#484848"))
        painter.drawEllipse(centre, wide / 2, tall / 2)
        for arm in (QPointF(wide, 0), QPointF(0, tall)):
            painter.drawLine(centre - arm, centre + arm)
        for index, (colour, size) in enumerate(zip(self._colours, cycle(DOT_SIZES))):
            if use := self.uses.get(index):
                spot = QPointF(use[0] * wide, -use[1] * tall) / max(hypot(*use) / FURTHEST, 1.0)
                painter.setPen(QPen(QColor(colour), 0.7 * size, c=Qt.PenCapStyle.RoundCap))
                painter.drawPoint(centre + spot)
