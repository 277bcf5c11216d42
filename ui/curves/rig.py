"""The push rig's commands and its result."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from physics.parts.axles import corners
from ui.curves.kinds import Direction, Graph, graphs_of
from ui.dialogs import reporting
from ui.edit_context import EditContext
from ui.saving import ask_output
from ui.widgets import tooltip
from workbench.tyres.push_rig import Measurement, measure_wheel, why_not_measurable

_TIP = "Pushes one wheel sideways ever harder, and plots the grip that it measures."


class PushRig(QObject):
    changed = Signal()
    measured = Signal()

    def __init__(self, editing: EditContext, panel: QWidget) -> None:
        super().__init__(panel)
        self._editing, self._panel = editing, panel
        self.measurement: Measurement | None = None
        self._wheel = ""
        self._measured: Graph | None = None
        names = "Run Push Rig", "Save Push Rig CSV…", "Clear Push Rig"
        self.actions = [QAction(name, self) for name in names]
        self.run_action, self.save_action, self.clear_action = self.actions
        for action, act in zip(self.actions, (self._run, self._save, self._clear), strict=True):
            action.triggered.connect(act)
        editing.changed.connect(self._refresh)
        self._refresh()

    def report(self, in_degrees: bool) -> str:
        found = self.measurement
        return f"Push rig, {self._wheel}: {found.summary(in_degrees)}" if found else ""

    def _clear(self) -> None:
        self.measurement = None
        self._refresh()

    def _refresh(self) -> None:
        """A measurement goes when no wheel has its curve any longer."""
        vehicle = self._editing.document.vehicle
        if self.measurement and self._measured not in graphs_of(vehicle, Direction.SIDEWAYS):
            self.measurement = None
        reason = why_not_measurable(vehicle)
        self.run_action.setEnabled(not reason)
        self.run_action.setToolTip(tooltip(f"Not available: {reason}." if reason else _TIP))
        for action in (self.save_action, self.clear_action):
            action.setEnabled(self.measurement is not None)
        self.changed.emit()

    def _run(self) -> None:
        vehicle = self._editing.document.vehicle
        index = self._editing.wheel_indices[0]
        self.measurement = measure_wheel(vehicle, str(index))
        self._measured = graphs_of(vehicle, Direction.SIDEWAYS)[index]
        self._wheel = corners(vehicle.wheels)[index].label.lower()
        self._refresh()
        self.measured.emit()

    def _save(self) -> None:
        if (measurement := self.measurement) and (
            path := ask_output(self._panel, "Save Push Rig CSV", "CSV", Path(measurement.file_name))
        ):
            with reporting(self._panel, "Cannot save"):
                measurement.write(path)
