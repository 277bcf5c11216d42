"""The friction ellipse: each tyre's force as a share of the most that it has."""

from collections.abc import Sequence
from itertools import cycle
from math import ceil, hypot

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from physics.core.channels import WheelSample
from physics.parts.axles import Corner
from ui import theme
from ui.axes import tick_font
from ui.curves.kinds import Graph
from ui.curves.traces import DOT_SIZES
from ui.widgets import blank_picture, tooltip

FURTHEST = 1.15  # A Legacy curve rises past its peak; its dot stops here.
DOT_RADIUS = 0.35 * max(DOT_SIZES)
LINE = 13  # Of text, in pixels.
Align = Qt.AlignmentFlag


class FrictionEllipse(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.uses: dict[int, tuple[float, float]] = {}  # Rightwards and forwards, by wheel.
        self.setMinimumSize(90, 50)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._still, self._still_for = QPixmap(), object()
        self._aspect = 1.0
        tip = "Each tyre's force. On the ellipse it uses all the grip that its load gives it."
        self.setToolTip(tooltip(tip))

    def follow(
        self,
        forward: Sequence[Graph],
        sideways: Sequence[Graph],
        rest_loads: Sequence[float],
        corners: Sequence[Corner],
    ) -> None:
        self._tyres = list(zip(sideways, forward, rest_loads, strict=True))
        self._colours = theme.wheel_colours(corners)
        self._tags = [corner.tag.upper() for corner in corners]
        if not self._tyres:
            return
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
        room = QRectF(self.rect()).adjusted(0, LINE, 0, -2 * LINE)
        reach = min(room.height() / 2 - LINE, room.width() / 2 / self._aspect) - DOT_RADIUS
        tall = max(reach / FURTHEST, 1)
        wide, centre = tall * self._aspect, room.center()
        wanted = self.size(), self.devicePixelRatioF(), self._aspect, self._tags
        if wanted != self._still_for:
            self._still, self._still_for = self._drawn_ring(centre, wide, tall), wanted
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._still)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, (colour, size) in enumerate(zip(self._colours, cycle(DOT_SIZES))):
                if use := self.uses.get(index):
                    spot = QPointF(use[0] * wide, -use[1] * tall) / max(hypot(*use) / FURTHEST, 1.0)
                    painter.setPen(QPen(QColor(colour), 0.7 * size, c=Qt.PenCapStyle.RoundCap))
                    painter.drawPoint(centre + spot)

    def _drawn_ring(self, centre: QPointF, wide: float, tall: float) -> QPixmap:
        picture, width = blank_picture(self, theme.FIELD), self.width()
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(tick_font())
            reach = FURTHEST * tall + DOT_RADIUS
            for text, top, colour in (
                ("Grip in use", 1.0, theme.TEXT),
                ("drive", centre.y() - reach - LINE, theme.DIM),
                ("brake", centre.y() + reach, theme.DIM),
            ):
                painter.setPen(QColor(colour))
                painter.drawText(QRectF(0, top, width, LINE), Align.AlignCenter, text)
            painter.drawEllipse(centre, wide, tall)
            painter.setPen(QColor("#484848"))
            painter.drawEllipse(centre, wide / 2, tall / 2)
            for arm in (QPointF(wide, 0), QPointF(0, tall)):
                painter.drawLine(centre - arm, centre + arm)
            across = max(ceil(len(self._tags) / 2), 1)
            for index, (tag, colour) in enumerate(zip(self._tags, self._colours, strict=True)):
                line, place = divmod(index, across)
                top = self.height() - (2 - line) * LINE - 1
                box = QRectF(place * width / across, top, width / across, LINE)
                painter.setPen(QColor(colour))
                painter.drawText(box, Align.AlignCenter, f"● {tag}" if across <= 3 else "●")
        return picture
