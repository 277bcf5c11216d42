"""The instruments and the text that lie over the scene."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from physics.axles import corners
from ui import theme
from ui.viewport.dashboard import Dashboard
from ui.viewport.scene import SceneCar
from ui.viewport.x_ray import COLLIDER_COLOUR
from ui.widgets import legend, plain_label

MARGIN = 8
LEGEND_WIDTH = 200
STYLE = """
QWidget { background: transparent; color: #F2F2F2; }
#hint, #banner, #lap, #legend, #comparison {
    background: rgba(20, 22, 26, 185); border-radius: 6px;
}
#divider { background: #191919; }
#hint, #legend, #comparison { color: #D2D2D2; font-size: 11px; padding: 4px 8px; }
#banner { background: rgba(20, 22, 26, 215); font-size: 14px; padding: 6px 12px; }
#lap { font-size: 12px; padding: 5px 9px; }
#speed { font-size: 28px; font-weight: bold; }
#unit { color: #C4C4C4; font-size: 11px; }
#rpm, #caption { color: #C4C4C4; font-size: 10px; }
#gear { color: #F4BC02; font-size: 18px; font-weight: bold; }
"""


class Hud(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setStyleSheet(STYLE)
        self._divider, self._comparison = self._label("divider"), self._label("comparison")
        self._comparison.setTextFormat(Qt.TextFormat.RichText)
        self.dashboard = Dashboard(self)
        self._hint, self._lap, self._legend, self._banner = (
            self._label(name) for name in ("hint", "lap", "legend", "banner")
        )
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._banner.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def describe(self, car: SceneCar, camera: str) -> None:
        """Writes the legend, and the selected marker's place or else a hint."""
        self._write(self._legend, _legend_of(car) if car.is_x_rayed else "")
        hint = f"WASD or arrows drive · F1 keys\n{camera} camera (C) · X-ray (X)"
        if marker := car.selected_marker:
            x, y, z = marker.position
            hint = f"{marker.label} (m)\nX {x:z.3f}   Y {y:z.3f}   Z {z:z.3f}"
        self._write(self._hint, hint)

    def set_message(self, text: str) -> None:
        self._write(self._banner, text)

    def set_lap_text(self, text: str) -> None:
        self._write(self._lap, text)

    def set_comparison_text(self, text: str) -> None:
        self._write(self._comparison, text)

    def set_split(self, is_split: bool) -> None:
        self._divider.setVisible(is_split)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _label(self, name: str) -> QLabel:
        label = plain_label(role=name)
        label.setParent(self)
        label.hide()
        return label

    def _write(self, label: QLabel, text: str) -> None:
        if text != label.text():
            label.setText(text)
            label.setVisible(bool(text))
            self._arrange()

    def _arrange(self) -> None:
        right, bottom = self.width() - MARGIN, self.height() - MARGIN
        self.dashboard.move(right - self.dashboard.width(), bottom - self.dashboard.height())
        self._hint.adjustSize()
        if self._hint.width() + 2 * MARGIN > self.dashboard.x():
            bottom = self.dashboard.y() - MARGIN
        self._hint.move(MARGIN, bottom - self._hint.height())
        self._fit(self._legend, LEGEND_WIDTH)
        self._divider.setGeometry(self.width() // 2 - 1, 0, 2, self.height())
        if not self._divider.isHidden():  # Out of the way of both cars.
            self.dashboard.move((self.width() - self.dashboard.width()) // 2, self.dashboard.y())
            below = self._legend.height() + MARGIN if self._legend.text() else 0
            self._hint.move(right - self._hint.width(), MARGIN + below)
        self._comparison.adjustSize()
        self._comparison.move(MARGIN, MARGIN)
        self._lap.adjustSize()
        above = self._comparison.height() + MARGIN if self._comparison.text() else 0
        self._lap.move(MARGIN, MARGIN + above)
        self._legend.move(right - self._legend.width(), MARGIN)
        self._fit(self._banner, self.width() - 2 * MARGIN)
        self._banner.move((self.width() - self._banner.width()) // 2, MARGIN)
        boxes = self._comparison, self._lap, self._legend, self._hint
        for box in sorted(boxes, key=lambda box: box.geometry().bottom()):
            if box.text() and box.geometry().intersects(self._banner.geometry()):
                self._banner.move(self._banner.x(), box.geometry().bottom() + MARGIN)

    @staticmethod
    def _fit(label: QLabel, room: int) -> None:
        """One line where there is room for it, and more where there is not."""
        label.setWordWrap(False)
        width = max(min(label.sizeHint().width(), room), 1)
        label.setWordWrap(True)
        label.resize(width, label.heightForWidth(width))


def _legend_of(car: SceneCar) -> str:
    found = corners(car.vehicle.wheels)
    wheels = zip((corner.tag.upper() for corner in found), theme.wheel_colours(found), strict=True)
    balls = {marker.kind: marker.colour for marker in car.markers}
    parts = [legend([ball]) for ball in balls.items()]
    parts[-1] += " &nbsp;" + legend([("Collider", COLLIDER_COLOUR)], "□")
    marks = "↑ load &nbsp;→ grip &nbsp;○ contact"
    return "<br>".join([legend(wheels), marks, *parts, "Drag a ball to move it"])
