"""The friction-curve dock: forward and sideways, side by side."""

from PySide6.QtWidgets import QLabel, QWidget

from physics.axles import corners
from ui import theme
from ui.curves.plot import CurvePlot
from ui.editing import Editing, WheelPicker
from ui.widgets import column, legend, row
from workbench.drive import Drive


class CurveEditor(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self.picker = WheelPicker(editing)
        self._tyres = QLabel()
        self._tyres.setWordWrap(True)
        self.forward = CurvePlot(editing, "forward_friction", "long_slip", "slip ratio")
        self.sideways = CurvePlot(editing, "sideways_friction", "lat_slip", "slip angle, rad")
        top, plots = row(spacing=14), row(spacing=8)
        top.addWidget(self.picker)
        top.addWidget(self._tyres, 1)
        plots.addWidget(self.forward)
        plots.addWidget(self.sideways)
        layout = column(self, spacing=6, margin=6)
        layout.addLayout(top)
        layout.addLayout(plots, 1)
        editing.changed.connect(self._name_tyres)
        self._name_tyres()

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
