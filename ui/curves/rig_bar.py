"""The push rig's buttons and its result."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from physics.axles import corners
from physics.params import Model
from ui.curves.kinds import Direction, Graph, graphs_of
from ui.editing import Editing
from ui.widgets import keep_keys_driving, row, tooltip
from ui.window.dialogs import reporting
from workbench.push_rig import NO_PACEJKA, Measurement, measure_wheel

_TIP = "Pushes one wheel sideways ever harder, and plots the grip that it measures."


class RigBar(QWidget):
    changed = Signal()

    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self.measurement: Measurement | None = None
        self.report = ""
        self._measured: Graph | None = None
        self.run_button, self.save_button = QPushButton("Push Rig"), QPushButton("Save CSV…")
        self.save_button.setToolTip("Saves what the push rig measured")
        self.run_button.clicked.connect(self._run)
        self.save_button.clicked.connect(self._save)
        keep_keys_driving(self.run_button, self.save_button)
        layout = row(self)
        layout.addWidget(self.run_button)
        layout.addWidget(self.save_button)
        editing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        """A measurement goes when no wheel has its curve any longer."""
        vehicle = self._editing.document.vehicle
        if self.measurement and self._measured not in graphs_of(vehicle, Direction.SIDEWAYS):
            self.measurement, self.report = None, ""
        has_curves = vehicle.model is not Model.PACEJKA
        self.run_button.setEnabled(has_curves)
        self.run_button.setToolTip(tooltip(_TIP if has_curves else f"Not here: {NO_PACEJKA}."))
        self.save_button.setVisible(self.measurement is not None)
        self.changed.emit()

    def _run(self) -> None:
        vehicle = self._editing.document.vehicle
        index = self._editing.wheel_indices[0]
        self.measurement = measure_wheel(vehicle, str(index))
        self._measured = graphs_of(vehicle, Direction.SIDEWAYS)[index]
        wheel = corners(vehicle.wheels)[index].label.lower()
        self.report = f"Push rig, {wheel}: {self.measurement.summary()}"
        self._refresh()

    def _save(self) -> None:
        if measurement := self.measurement:
            dialog = QFileDialog(self, "Save Push Rig CSV", filter="CSV (*.csv)")
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix("csv")
            dialog.selectFile(measurement.file_name)
            if dialog.exec():
                with reporting(self, "Cannot save"):
                    measurement.write(Path(dialog.selectedFiles()[0]))
            dialog.deleteLater()
