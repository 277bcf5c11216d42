"""The live, read-only values under Aerodynamics."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from ui.inspector.editors import MIXED, UnitField
from ui.inspector.rows import MARGIN, ROW_HEIGHT, label_column
from ui.widgets import column, plain_label, row, tooltip
from workbench.driving.drive import Drive

# By channel: the label, the unit, the decimals and the tooltip.
READINGS = {
    "long_drag": ("Longitudinal Drag Force", "N", 0, "The drag now, positive going forward."),
    "lat_drag": ("Lateral Drag Force", "N", 0, "The side drag now, positive sliding right."),
    "downforce": ("Downforce", "N", 0, "The force now at all the downforce points together."),
    "damage": ("Current Damage", "of full", 2, "Damage, with the hits since the last reset."),
}


class Reading(QWidget):
    def __init__(self, label: str, unit: str, decimals: int, tip: str) -> None:
        super().__init__()
        self._decimals = decimals
        self._label = plain_label(label)
        self.field = UnitField(unit)
        self.field.setText(MIXED)
        self.field.setReadOnly(True)
        self.field.setAccessibleName(label)
        self.field.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = row(self)
        layout.setContentsMargins(MARGIN, 0, 6, 0)
        layout.addWidget(self._label)
        layout.addWidget(self.field, 1)
        self.setFixedHeight(ROW_HEIGHT)
        self.setToolTip(tooltip(tip))

    def show_value(self, value: float) -> None:
        self.field.setText(f"{value:z.{self._decimals}f}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label.setFixedWidth(label_column(self.width()) - MARGIN)


class AirReadings(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.readings = {channel: Reading(*words) for channel, words in READINGS.items()}
        layout = column(self)
        for reading in self.readings.values():
            layout.addWidget(reading)

    def show_drive(self, drive: Drive) -> None:
        if drive.engine.vehicle.uses("aerodynamics"):
            for systems in drive.history.last().body["systems"][-1:]:
                for channel, reading in self.readings.items():
                    reading.show_value(float(systems[channel]))
