"""The text that lies over the scene."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

HINT = "WASD or arrows drive · Space handbrake · R reset"
PER_METRE_PER_SECOND = {"km/h": 3.6, "mph": 3600.0 / 1609.344}
MARGIN = 12
READOUT_WIDTH, RPM_WIDTH = 164, 76  # Fixed, so that nothing twitches with the digits.
STYLE = """
QWidget { background: transparent; color: #F2F2F2; }
#readout, #hint, #banner, #lap { background: rgba(20, 22, 26, 175); border-radius: 6px; }
#hint { color: #D2D2D2; font-size: 11px; padding: 4px 8px; }
#banner { background: rgba(20, 22, 26, 215); font-size: 14px; padding: 10px 16px; }
#lap { font-size: 12px; padding: 5px 9px; }
#speed { font-size: 30px; font-weight: bold; }
#rpm { color: #C4C4C4; font-size: 13px; padding-top: 11px; }
#unit { color: #C4C4C4; font-size: 12px; padding-top: 12px; }
#gear { color: #F4BC02; font-size: 18px; font-weight: bold; }
"""


class Hud(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setStyleSheet(STYLE)
        self._hint, self._banner = self._label("hint", HINT), self._label("banner")
        self._banner.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._banner.hide()
        self._lap = self._label("lap")
        self._lap.hide()
        self._gear, self._speed = self._label("gear"), self._label("speed", "0")
        self._speed.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._unit = self._label("unit", "km/h")
        self._rpm = self._label("rpm")
        self._rpm.setAlignment(self._speed.alignment())
        self._rpm.setFixedWidth(RPM_WIDTH)
        self._rpm.hide()
        self._metres_per_second = 0.0

        self._readout = QWidget(self)
        self._readout.setObjectName("readout")
        self._readout.setFixedSize(READOUT_WIDTH, 48)
        row = QHBoxLayout(self._readout)
        row.setContentsMargins(12, 0, 12, 0)
        row.addWidget(self._gear)
        row.addWidget(self._speed, stretch=1)
        row.addWidget(self._unit)
        row.addWidget(self._rpm)

    def show_speed(self, metres_per_second: float) -> None:
        self._metres_per_second = metres_per_second
        self._write_speed()

    def show_engine(self, gear: str, rpm: float | None) -> None:
        self._gear.setText(gear)
        self._rpm.setText("" if rpm is None else f"{round(rpm, -1):.0f} rpm")
        if self._rpm.isHidden() != (rpm is None):
            self._rpm.setHidden(rpm is None)
            self._readout.setFixedWidth(READOUT_WIDTH + (0 if rpm is None else RPM_WIDTH))
            self._arrange()

    def set_speed_unit(self, unit: str) -> None:
        if unit not in PER_METRE_PER_SECOND:
            raise ValueError(f"the speed unit is {unit!r}; use km/h or mph")
        self._unit.setText(unit)
        self._write_speed()

    def set_message(self, text: str) -> None:
        if text != self._banner.text():
            self._banner.setText(text)
            self._banner.setVisible(bool(text))
            self._arrange()

    def set_lap_text(self, text: str) -> None:
        self._lap.setText(text)
        self._lap.setVisible(bool(text))
        self._lap.adjustSize()
        self._lap.move(MARGIN, MARGIN)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _write_speed(self) -> None:
        shown = self._metres_per_second * PER_METRE_PER_SECOND[self._unit.text()]
        self._speed.setText(f"{shown:.0f}")

    def _label(self, name: str, text: str = "") -> QLabel:
        label = QLabel(text, self)
        label.setObjectName(name)
        label.setTextFormat(Qt.TextFormat.PlainText)
        return label

    def _arrange(self) -> None:
        right, bottom = self.width() - MARGIN, self.height() - MARGIN
        self._readout.move(right - self._readout.width(), bottom - self._readout.height())
        self._fit(self._hint, self._readout.x() - 2 * MARGIN)
        self._hint.move(MARGIN, bottom - self._hint.height())
        self._fit(self._banner, self.width() - 2 * MARGIN)
        self._banner.move((self.width() - self._banner.width()) // 2, MARGIN)

    @staticmethod
    def _fit(label: QLabel, room: int) -> None:
        """One line where there is room for it, and more where there is not."""
        label.setWordWrap(False)
        width = max(min(label.sizeHint().width(), room), 1)
        label.setWordWrap(True)
        label.resize(width, label.heightForWidth(width))
