"""The telemetry dock: the body's plots over the wheels' plots."""

from math import ceil, degrees

from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from physics.axles import Corner, corners
from ui import theme
from ui.editing import Editing
from ui.telemetry.strip import SECONDS, Quantity, Strip, Trace
from ui.widgets import clear, column, legend
from workbench.drive import Drive

MOST_POINTS = 1000
_A, _B, _C, _D = "#E8E8E8", "#F07A3C", "#F0E442", "#8C9BFF"  # Apart from the wheels' colours.
BODY_PLOTS = {
    Quantity("Speed", "km/h", 3.6, (0.0, 40.0)): [Trace("speed", _A)],
    Quantity("Inputs", "%", 100.0, (-100.0, 100.0)): [
        Trace("throttle", _A, "throttle"),
        Trace("brake", _B, "brake"),
        Trace("steer", _D, "steer"),
        Trace("handbrake", _C, "handbrake"),
    ],
    Quantity("Acceleration", "g", 1 / 9.81, (-1.0, 1.0)): [
        Trace("long_accel", _A, "forward"),
        Trace("lat_accel", _D, "lateral"),
    ],
    Quantity("Yaw rate", "°/s", degrees(1), (-30.0, 30.0)): [Trace("yaw_rate", _A)],
}
WHEEL_PLOTS = {
    "load": Quantity("Load", "kN", 1e-3, (0.0, 0.1)),
    "jounce": Quantity("Travel", "mm", 1e3, (-20.0, 20.0)),
    "long_slip": Quantity("Forward slip", "ratio", 1.0, (-0.2, 0.2)),
    "lat_slip": Quantity("Sideways slip", "rad", 1.0, (-0.1, 0.1)),
}


class TelemetryPanel(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self._corners: list[Corner] = []
        self.strips: list[Strip] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(5)
        self._wheel_legend = QLabel()
        self._wheel_legend.setWordWrap(True)
        layout = column(self, spacing=3, margin=6)
        layout.addLayout(self._grid, 1)
        layout.addWidget(self._wheel_legend)
        editing.changed.connect(self._follow_wheels)
        self._follow_wheels()

    def _follow_wheels(self) -> None:
        found = corners(self._editing.document.vehicle.wheels)
        if found == self._corners:
            return
        self._corners, colours = found, theme.wheel_colours(found)
        self.strips = [Strip(quantity, traces) for quantity, traces in BODY_PLOTS.items()]
        for channel, quantity in WHEEL_PLOTS.items():
            traces = [Trace(f"{c.tag}_{channel}", colours[i]) for i, c in enumerate(found)]
            self.strips.append(Strip(quantity, traces))
        clear(self._grid)
        for place, strip in enumerate(self.strips):
            self._grid.addWidget(strip, *divmod(place, len(BODY_PLOTS)))
            self._grid.setColumnStretch(place % len(BODY_PLOTS), 1)
        self._wheel_legend.setText(legend(zip((c.label for c in found), colours, strict=True)))

    def show_drive(self, drive: Drive) -> None:
        run = drive.run(SECONDS)
        if len(times := run["t"]):
            # An odd stride still shows a wheel that chatters from step to step.
            stride = ceil(len(times) / MOST_POINTS) | 1
            for strip in self.strips:
                strip.show_run(run, times[::-stride] - times[-1], stride)
