"""The friction-curve dock: forward and sideways, side by side."""

from html import escape
from math import inf

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from physics.axles import corners
from physics.params import Model
from ui import theme
from ui.compare.car_switch import CarSwitch
from ui.compare.shown import samples_shown
from ui.curves.ellipse import FrictionEllipse
from ui.curves.handle_bar import HandleBar
from ui.curves.kinds import Direction, Point
from ui.curves.overlay_bar import OverlayBar
from ui.curves.plot import MEASURED, OVERLAY, SAVED, CurvePlot
from ui.curves.rig_bar import RigBar
from ui.curves.shape_button import ShapeButton
from ui.curves.traces import TIME_SPENT, TRAIL_POINTS
from ui.editing import Editing
from ui.wheel_picker import WheelPicker
from ui.widgets import column, legend, plain_label, row
from workbench.curve_shapes import resting_loads
from workbench.drive import Drive
from workbench.rival import Rival

HINTS = {
    Model.ARCADE: "The arcade model's curve is fixed, and fades as the car slides faster.",
    Model.PACEJKA: "Solid: the Magic Formula at the resting load.",
}
BORROWED = "With Original Quirks, the forward curve gives the side force too."
TRAIL_SECONDS = 0.64
HISTOGRAM_INTERVAL = 0.5  # s
HISTOGRAM_STEPS = 2000  # A longer drive is sampled evenly.
MOVING = 0.5  # m/s


class CurveEditor(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self._counted_at, self._counted = inf, editing.letter
        self.switch = CarSwitch(editing, self, narrow=True)
        self.picker = WheelPicker(editing)
        self.forward = CurvePlot(editing, Direction.FORWARD)
        self.sideways = CurvePlot(editing, Direction.SIDEWAYS)
        self.handle_bar = HandleBar(editing, (self.forward, self.sideways))
        self.shapes = ShapeButton(editing)
        self.overlays = OverlayBar(editing, self.forward, self.sideways)
        self.rig = RigBar(editing)
        self.ellipse = FrictionEllipse()
        self._tyres, self.notes = QLabel(), QLabel()
        for label in (self._tyres, self.notes):
            label.setTextFormat(Qt.TextFormat.RichText)
            label.setWordWrap(True)
        self._lay_out()
        editing.changed.connect(self._follow_tyres)
        self.rig.changed.connect(self._explain)  # After every edit too, once the plots have it.
        editing.comparison.b_changed.connect(self._explain)
        self.overlays.changed.connect(self._explain)
        self._follow_tyres()
        self._explain()

    def _lay_out(self) -> None:
        top, plots, grip, bottom = row(spacing=8), row(spacing=8), column(spacing=3), row(spacing=8)
        top.addWidget(self.switch)
        top.addWidget(self.picker)
        top.addWidget(self.handle_bar, 1)
        top.addWidget(self.shapes)
        top.addWidget(self.overlays)
        grip.addWidget(plain_label("Grip in use"))
        grip.addWidget(self.ellipse, 1)
        grip.addWidget(self._tyres)
        plots.addWidget(self.forward, 5)
        plots.addWidget(self.sideways, 5)
        plots.addLayout(grip, 2)
        bottom.addWidget(self.notes, 1)
        bottom.addWidget(self.rig, 0, Qt.AlignmentFlag.AlignBottom)
        layout = column(self, spacing=4, margin=6)
        layout.addLayout(top)
        layout.addLayout(plots, 1)
        layout.addLayout(bottom)

    def _explain(self) -> None:
        readings = self.rig.measurement.readings if self.rig.measurement else ()
        self.sideways.show_measured([Point(reading.slip, reading.grip) for reading in readings])
        model = self._editing.document.vehicle.model
        key = [legend([("Saved", SAVED)], "┅"), legend([("Time spent driving", TIME_SPENT)], "▇")]
        if self._editing.other_car:
            key.append(self._rival_key())
        if guides := self.forward.guide_colours | self.sideways.guide_colours:
            if model is not Model.PACEJKA:
                key.append(legend([("What the engine did", theme.BOTH_AXLES)], "━"))
            key.append(legend(guides.items(), "╍"))
        borrowed = model is Model.PACEJKA and not self.sideways.handles
        key.append(escape(BORROWED if borrowed else HINTS.get(model, "")))
        lines = [" &nbsp;".join(key)]
        for report, colour in ((self.overlays.report(), OVERLAY), (self.rig.report, MEASURED)):
            if report:
                lines.append(legend([("", colour)]) + escape(report))
        self.notes.setText("<br>".join(lines))

    def _rival_key(self) -> str:
        other, plots = self._editing.other_letter, (self.forward, self.sideways)
        key = legend([(other, theme.CAR_COLOURS[other])], "╍")
        if left_out := [plot.direction.name.lower() for plot in plots if plot.leaves_rival_out]:
            key += f": {' and '.join(left_out)} left out (another kind of slip)"
        return key

    def _follow_tyres(self) -> None:
        vehicle = self._editing.document.vehicle
        found = corners(vehicle.wheels)
        colours = theme.wheel_colours(found)
        self._tyres.setText(legend(zip((c.tag.upper() for c in found), colours, strict=True)))
        loads = resting_loads(vehicle)
        self.ellipse.follow(self.forward.graphs, self.sideways.graphs, loads, colours)

    def show_drive(self, drive: Drive | Rival) -> None:
        plots = self.forward, self.sideways
        stride = max(round(TRAIL_SECONDS / TRAIL_POINTS / drive.engine.timestep), 1)
        body, wheels = samples_shown(drive)
        # Copied, since the drive reuses its rows.
        recent = wheels[::-stride][: 1 + TRAIL_POINTS].copy()
        if not len(recent) or recent.shape[1] != len(self.forward.graphs):
            return
        for plot in plots:
            plot.drawing.catch_up()
            plot.traces.show_recent(recent)
        self.ellipse.show_tyres(recent[0])
        now, letter = float(body["t"][-1]), self._editing.letter
        if abs(now - self._counted_at) >= HISTOGRAM_INTERVAL or letter != self._counted:
            self._counted_at, self._counted = now, letter
            moving = (body["speed"] > MOVING).nonzero()[0]
            driven = wheels[moving[:: 1 + len(moving) // HISTOGRAM_STEPS]]
            for plot in plots:
                plot.traces.show_driven(driven)
