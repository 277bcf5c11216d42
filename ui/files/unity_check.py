"""Check Against My Unity: replays a drive that the user recorded there, and lays ours over it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QGridLayout,
    QLabel,
    QPushButton,
    QWidget,
)

from physics.sim.telemetry import Series
from ui import theme
from ui.dialogs import reporting
from ui.plots import still_plot
from ui.saving import ask_output
from ui.widgets import column, legend, plain_label, row
from workbench import DivergedError, InputError
from workbench.common.outputs import write_output
from workbench.export.csharp import RECORDER_NAME, recorder_source
from workbench.storage.recording import trace_names
from workbench.storage.replay import Columns, Replay, replay

STEPS = (
    "1. Save the recorder into your project's Assets folder.\n"
    "2. Add it to your car and press Play. It drives for twelve seconds and names a JSON file.\n"
    "3. Open that file here. The same torques and steering then drive our engine."
)
RECORDED, OURS = theme.SERIES[1], theme.SERIES[0]
ERRORS = {
    "position_m": ("position", "m"),
    "rotation_deg": ("rotation", "°"),
    "velocity_mps": ("velocity", "m/s"),
    "angular_velocity_radps": ("angular velocity", "rad/s"),
    "jounce_m": ("suspension travel", "m"),
    "load_N": ("wheel load", "N"),
    "omega_radps": ("wheel spin", "rad/s"),
    "long_slip": ("forward slip", ""),
    "lat_slip_rad": ("sideways slip", "rad"),
}


def _first(columns: Columns, suffix: str) -> Series:
    return columns[next((name for name in columns if name.endswith(suffix)), suffix)]


PLOTS: dict[str, Callable[[Columns], tuple[Series, Series]]] = {
    "Speed, m/s, against time, s": lambda c: (
        c["t"],
        np.hypot(np.hypot(c["vx"], c["vy"]), c["vz"]),
    ),
    "Yaw rate, rad/s, against time, s": lambda c: (c["t"], c["wy"]),
    "First wheel's travel, m, against time, s": lambda c: (c["t"], _first(c, "_jounce")),
    "Path from above: x against z, m": lambda c: (c["pz"], c["px"]),
}


class UnityCheck(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check Against My Unity")
        self.resize(900, 640)
        self._path: Path | None = None
        self.save_button, self.open_button = (
            QPushButton("Save Recorder…"),
            QPushButton("Open Recording…"),
        )
        self.save_button.clicked.connect(self._save_recorder)
        self.open_button.clicked.connect(self._choose_recording)
        self.traces = QComboBox()
        self.traces.hide()
        self.traces.textActivated.connect(self._show_trace)
        buttons = row(spacing=6)
        for widget in (self.save_button, self.open_button, self.traces):
            buttons.addWidget(widget)
        buttons.addStretch()
        buttons.addWidget(QLabel(legend([("Recorded", RECORDED), ("Ours", OURS)], "━")))

        grid, self.plots = QGridLayout(), {title: still_plot() for title in PLOTS}
        for place, (title, plot) in enumerate(self.plots.items()):
            line, side = divmod(place, 2)
            plot.getAxis("left").setWidth(44)
            grid.addWidget(plain_label(title), 2 * line, side)
            grid.addWidget(plot, 2 * line + 1, side)
        self.verdict = plain_label("No recording is open yet.", role="note", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = column(self, spacing=8, margin=10)
        layout.addWidget(plain_label(STEPS, wrap=True))
        layout.addLayout(buttons)
        layout.addLayout(grid, 1)
        layout.addWidget(self.verdict)

    def _save_recorder(self) -> None:
        if path := ask_output(self, "Save Recorder", "C#", Path(RECORDER_NAME)):
            with reporting(self, "Cannot save"):
                write_output(path, recorder_source().encode())

    def _choose_recording(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Open Recording", "", "Recordings (*.json)")
        if name:
            with reporting(self, "Cannot open"):
                names = trace_names(Path(name))
                self._path = Path(name)
                self.traces.clear()
                self.traces.addItems(names)
                self.traces.setVisible(len(names) > 1)
                self._show_trace(names[0])

    def _show_trace(self, name: str) -> None:
        assert self._path
        for plot in self.plots.values():
            plot.clear()
        try:
            result = replay(self._path, name)
        except (InputError, DivergedError) as error:
            self.verdict.setText(f"It cannot be replayed: {error}")
            return
        for title, plot in self.plots.items():
            for columns, pen in (
                (result.recorded, pg.mkPen(RECORDED, width=3)),
                (result.ours, OURS),
            ):
                with suppress(KeyError):  # A recording may hold only the inputs.
                    plot.plot(*PLOTS[title](columns), pen=pen)
            plot.autoRange()
        self.verdict.setText(_verdict(result))


def _verdict(result: Replay) -> str:
    if not result.errors:
        return "The recording holds only inputs, so there is nothing to compare with."
    figures = [
        f"{ERRORS[n][0]} {error:.2g} {ERRORS[n][1]}".strip() for n, error in result.errors.items()
    ]
    distance = np.hypot(np.diff(result.ours["px"]), np.diff(result.ours["pz"]))
    driven = distance[result.ours["t"][1:] <= result.compared_until].sum()
    text = (
        f"Largest errors over {result.compared_until:g} s and {driven:.0f} m: {', '.join(figures)}."
    )
    if result.recorded.get("body_contact", np.zeros(1)).any():
        text += " The comparison ends where the body first touched something."
    return text + " Wheels that chatter never agree in spin and forward slip, even from run to run."
