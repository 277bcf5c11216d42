"""The friction-curve dock: forward and sideways, side by side."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from physics.axles import corners
from physics.params import Model
from ui import theme
from ui.curves.kinds import Direction, Point
from ui.curves.plot import MEASURED, CurvePlot
from ui.curves.rig_bar import RigBar
from ui.editing import Editing, WheelPicker
from ui.widgets import column, legend, row
from workbench.drive import Drive

HINTS = {
    Model.ARCADE: "The arcade model's curve is fixed, and fades as the car slides faster.",
    Model.PACEJKA: "The Magic Formula at each tyre's resting load. Edit it in the inspector.",
}


class CurveEditor(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self.picker = WheelPicker(editing)
        self._tyres = QLabel()
        self._tyres.setWordWrap(True)
        self.forward = CurvePlot(editing, Direction.FORWARD)
        self.sideways = CurvePlot(editing, Direction.SIDEWAYS)
        self.rig = RigBar(editing)
        self.notes = QLabel()
        self.notes.setTextFormat(Qt.TextFormat.RichText)
        self.notes.setWordWrap(True)
        top, plots = row(spacing=14), row(spacing=8)
        top.addWidget(self.picker)
        top.addWidget(self._tyres, 1)
        top.addWidget(self.rig)
        plots.addWidget(self.forward, 1)
        plots.addWidget(self.sideways, 1)
        layout = column(self, spacing=6, margin=6)
        layout.addLayout(top)
        layout.addLayout(plots, 1)
        layout.addWidget(self.notes)
        editing.changed.connect(self._name_tyres)
        self.rig.changed.connect(self._explain)  # After every edit too, once the plots have it.
        self._name_tyres()
        self._explain()

    def _explain(self) -> None:
        readings = self.rig.measurement.readings if self.rig.measurement else ()
        self.sideways.show_measured([Point(reading.slip, reading.grip) for reading in readings])
        lines = []
        if guides := self.forward.guide_colours | self.sideways.guide_colours:
            solid = legend([("What the engine did", theme.BOTH_AXLES)], "━")
            lines.append(f"{solid} &nbsp;{legend(guides.items(), '╍')}")
        if hint := HINTS.get(self._editing.document.vehicle.model):
            lines.append(escape(hint))
        if self.rig.report:
            lines.append(legend([("", MEASURED)]) + escape(self.rig.report))
        self.notes.setText("<br>".join(lines))
        self.notes.setVisible(bool(lines))

    def _name_tyres(self) -> None:
        found = corners(self._editing.document.vehicle.wheels)
        names = [corner.tag.upper() for corner in found]
        self._tyres.setText(
            "Tyres now: " + legend(zip(names, theme.wheel_colours(found), strict=True))
        )

    def show_drive(self, drive: Drive) -> None:
        for samples in drive.history.last(1).wheels:
            self.forward.show_tyres(samples)
            self.sideways.show_tyres(samples)
