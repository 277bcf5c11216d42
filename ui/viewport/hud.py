"""The instruments and the text that lie over one car's scene."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from physics.parts.axles import corners
from ui import theme
from ui.viewport.aero_arrows import aero_caption
from ui.viewport.dashboard import Dashboard
from ui.viewport.minimap import Minimap
from ui.viewport.scene import SceneCar
from ui.viewport.x_ray import COLLIDER_COLOUR, RAY_COLOUR
from ui.widgets import legend, plain_label

MARGIN = 8
LEGEND_WIDTH = 200
WIDEST_NAME = 170
STYLE = """
QWidget { background: transparent; color: #F2F2F2; }
#hint, #banner, #lap, #legend, #comparison, #name, #air {
    background: rgba(20, 22, 26, 185); border-radius: 6px;
}
#name { font-size: 12px; padding: 4px 9px; }
#hint, #legend, #comparison, #air { color: #D2D2D2; font-size: 11px; padding: 4px 8px; }
#banner { background: rgba(20, 22, 26, 215); font-size: 14px; padding: 6px 12px; }
#lap { font-size: 11px; padding: 4px 9px; }
#speed { font-size: 28px; font-weight: bold; }
#unit { color: #C4C4C4; font-size: 11px; }
#rpm, #caption { color: #C4C4C4; font-size: 10px; }
#gear { color: #F4BC02; font-size: 18px; font-weight: bold; }
"""


class Hud(QWidget):
    def __init__(self, letter: str) -> None:
        super().__init__()
        self._letter = letter
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setStyleSheet(STYLE)
        self._frame = self._label("frame")
        self.dashboard, self.minimap = Dashboard(self), Minimap(self)
        self._name, self._comparison, self._legend, self._air = (
            self._label(name, Qt.TextFormat.RichText)
            for name in ("name", "comparison", "legend", "air")
        )
        self._hint, self._lap, self._message = map(self._label, ("hint", "lap", "banner"))
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._is_selected: bool | None = None
        self._banners: list[QRect] = []
        self._is_on_map = self._names_marker = False

    @property
    def covered(self) -> float:
        """The share of the height that the instruments take, where they lie beneath the car."""
        beside = self.width() / 2 - self.dashboard.width() - MARGIN
        is_beneath = beside < 0.15 * self.height() and self.width() > self.dashboard.width()
        return (self.dashboard.height() + MARGIN) / self.height() if is_beneath else 0.0

    def describe(self, car: SceneCar, hint: str, has_legend: bool) -> None:
        """Writes the legend, and the selected marker's place or else the hint."""
        self._write(self._legend, _legend_of(car) if car.is_x_rayed and has_legend else "")
        self._names_marker = bool(car.selected_marker)
        if marker := car.selected_marker:
            x, y, z = marker.position
            hint = f"{marker.label} (m)\nX {x:z.3f}   Y {y:z.3f}   Z {z:z.3f}"
            hint += f"\nLocked. {marker.lock}" if marker.lock else ""
        self._write(self._hint, hint)
        self._arrange()

    def show_car(self, car: SceneCar) -> None:
        self.dashboard.show_car(car)
        self._write(self._air, aero_caption(car))

    def show_on_map(self, cars: Sequence[SceneCar]) -> None:
        if (is_on_map := self.minimap.follow(cars)) != self._is_on_map:
            self._is_on_map = is_on_map
            self._arrange()

    def set_names(self, cars: Mapping[str, tuple[str, str]]) -> None:
        """Each car's name and model, by its letter."""
        lines = []
        for letter, (name, model) in cars.items():
            name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, WIDEST_NAME)
            lines.append(legend([(f"{letter} {name} · {model}", theme.CAR_COLOURS[letter])]))
        self._write(self._name, "<br>".join(lines))

    def set_message(self, text: str) -> None:
        self._write(self._message, text)

    def set_banners(self, places: list[QRect]) -> None:
        """The message keeps clear of them."""
        if places != self._banners:
            self._banners = places
            self._arrange()

    def set_lap_text(self, text: str) -> None:
        self._write(self._lap, text)

    def set_comparison_text(self, text: str) -> None:
        self._write(self._comparison, text)

    def set_selected(self, is_selected: bool | None) -> None:
        """None where there is no other half to choose."""
        if is_selected != self._is_selected:
            self._is_selected, colour = is_selected, theme.CAR_COLOURS[self._letter]
            border = f"3px solid {colour}" if is_selected else "1px solid #191919"
            self._frame.setStyleSheet(f"border: {border};")
            self._frame.setHidden(is_selected is None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _label(self, name: str, form: Qt.TextFormat = Qt.TextFormat.PlainText) -> QLabel:
        label = plain_label(role=name)
        label.setTextFormat(form)
        label.setParent(self)
        label.hide()
        return label

    def _write(self, label: QLabel, text: str) -> None:
        if text != label.text():
            had_text = bool(label.text())
            label.setText(text)
            # A running clock changes every frame, and seldom its size.
            if not (text and had_text) or label.sizeHint() != label.size():
                self._arrange()

    def _arrange(self) -> None:
        """Each box goes to its corner, and is left out if a more useful one is in its way."""
        self._frame.setGeometry(self.rect())
        for label in (self._name, self._lap, self._air, self._hint, self._comparison):
            label.adjustSize()
        self._fit(self._legend, LEGEND_WIDTH)
        self._fit(self._message, self.width() - 2 * MARGIN)
        right, bottom = self.width() - MARGIN, self.height() - MARGIN
        taken: list[QRect] = []

        def put(box: QWidget, x: int, y: int, down: bool, is_wanted: bool = True) -> None:
            place = QRect(x, y, box.width(), box.height())
            while others := [each for each in taken if each.intersects(place)]:
                if down:
                    place.moveTop(max(each.bottom() for each in others) + MARGIN // 2)
                else:
                    place.moveBottom(min(each.top() for each in others) - MARGIN // 2)
            if box is self._message and not self.rect().contains(place):
                place.moveTop(y)  # It must be read, whatever it covers.
            is_wanted &= not isinstance(box, QLabel) or bool(box.text())
            is_shown = is_wanted and (box is self._message or self.rect().contains(place))
            box.move(place.topLeft())
            box.setVisible(is_shown)
            taken.extend([place] * is_shown)

        dials = self.dashboard
        put(dials, right - dials.width(), bottom - dials.height(), down=False)
        put(self._name, MARGIN, MARGIN, down=True)
        put(self._legend, right - self._legend.width(), MARGIN, down=True)
        put(self._lap, MARGIN, MARGIN, down=True)
        has_map = self._is_on_map and not self._legend.text()
        put(self.minimap, right - self.minimap.width(), MARGIN, down=True, is_wanted=has_map)
        put(self._air, right - self._air.width(), MARGIN, down=True)
        for label in (self._hint, self._comparison):
            if label.width() + 2 * MARGIN < dials.x() or dials.isHidden():
                put(label, MARGIN, bottom - label.height(), down=False)
            else:  # Above the instruments it would cover the car.
                is_wanted = label is self._comparison or self._names_marker
                put(label, MARGIN, MARGIN, down=True, is_wanted=is_wanted)
        taken += self._banners
        put(self._message, (self.width() - self._message.width()) // 2, MARGIN, down=True)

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
    lines = [legend(wheels), marks] if found else []
    if car.stand_ins and car.stand_ins.rays:
        lines.append(legend([("Ray", RAY_COLOUR)], "↓"))
    can_drag = any(not marker.lock for marker in car.markers)
    return "<br>".join([*lines, *parts, *["Drag a ball to move it"] * can_drag])
