"""The commands that lay a measured curve over ours and fit ours to it."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QWidget

from ui.curves.kinds import ColliderGraph, Graph
from ui.curves.locks import edit_unless_locked
from ui.curves.plot import CurvePlot
from ui.curves.table_dialog import TableDialog
from ui.dialogs import reporting
from ui.edit_context import EditContext
from ui.widgets import tooltip
from workbench.common.tables import read_table
from workbench.tyres.curve_shapes import REST_BOOST, resting_loads
from workbench.tyres.fitting import rms_error
from workbench.tyres.layout import guess_layout, is_clear
from workbench.tyres.measured import Measured, from_table, from_tyre_file

_FILES = "Tyre data (*.csv *.tsv *.txt *.tir);;All files (*)"


class Overlays(QObject):
    changed = Signal()
    opened = Signal(object)  # The plot that has a new overlay.

    def __init__(
        self, editing: EditContext, forward: CurvePlot, sideways: CurvePlot, panel: QWidget
    ) -> None:
        super().__init__(panel)
        self._editing, self._plots, self._panel = editing, (forward, sideways), panel
        self._overlays: dict[CurvePlot, Measured] = {}
        self.actions: list[QAction] = []
        for text, act, tip in (
            ("Overlay Measured Data…", self._ask, "Shows a curve from a CSV or .tir file."),
            ("Fit to Overlay", self._fit, "Fits the selected wheels to the overlay."),
            ("Clear Overlay", self._clear, "Removes the overlay."),
        ):
            self.actions.append(QAction(text, self, toolTip=tooltip(tip)))
            self.actions[-1].triggered.connect(act)
        self.fit_action, self.clear_action = self.actions[1:]
        editing.changed.connect(self._refresh)
        self._refresh()

    def open(self, path: Path) -> None:
        with reporting(self._panel, "Cannot overlay"):
            curves = from_tyre_file(path) if path.suffix.lower() == ".tir" else self._table(path)
            self._overlays |= {self._plots[curve.unit.sideways]: curve for curve in curves}
            self._show()
            if curves:
                self.opened.emit(self._plots[any(curve.unit.sideways for curve in curves)])

    def report(self) -> str:
        """The worst error among the selected wheels, for each overlay."""
        sources: dict[str, list[str]] = {}
        filtered = False
        for plot, measured in self._overlays.items():
            name, errors = plot.direction.name.lower(), []
            for graph in set(self._comparable(plot).values()):
                if (grips := graph.comparable(measured)) is not None:
                    errors.append(rms_error(graph.working_grip, measured.slips, grips))
                    filtered |= type(graph) is ColliderGraph and not measured.from_rig
            sources.setdefault(measured.source, []).append(
                f"{name} RMS error {max(errors):.3f}"
                if errors and plot.overlaid
                else f"{name} hidden (another kind of slip)"
            )
        parts = [f"{source}: {', '.join(errors)}." for source, errors in sources.items()]
        if filtered:
            parts.append(f"Drawn ÷ {REST_BOOST:.2f}, which the load filter adds at rest.")
        return " ".join(parts)

    def _comparable(self, plot: CurvePlot) -> dict[int, Graph]:
        graphs = {index: plot.graphs[index] for index in self._editing.wheel_indices}
        return {i: g for i, g in graphs.items() if g.comparable(self._overlays[plot]) is not None}

    def _ask(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._panel, "Overlay Measured Data", filter=_FILES)
        if name:
            self.open(Path(name))

    def _table(self, path: Path) -> list[Measured]:
        table = read_table(path)
        layout = guess_layout(table)
        if not is_clear(table, layout):
            load = resting_loads(self._editing.document.vehicle)[self._editing.wheel_indices[0]]
            dialog = TableDialog(self._panel, table, layout, load)
            accepted = dialog.exec()
            dialog.deleteLater()
            if not accepted:
                return []
            layout = dialog.chosen()
        return [from_table(path, table, layout)]

    def _fit(self) -> None:
        changes: dict[str, object] = {}
        for plot, measured in self._overlays.items():
            graphs = self._comparable(plot)
            fits = {
                graph: graph.fitted(measured.slips, grips)
                for graph in set(graphs.values())
                if (grips := graph.comparable(measured)) is not None
            }
            for index, graph in graphs.items():
                changes |= {f"wheels.{index}.{path}": v for path, v in fits[graph].items()}
        edit_unless_locked(self._editing, changes, "Fit Curve")

    def _clear(self) -> None:
        self._overlays = {}
        self._show()

    def _show(self) -> None:
        for plot in self._plots:
            plot.show_overlay(self._overlays.get(plot))
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        self.fit_action.setEnabled(any(plot.overlaid and plot.handles for plot in self._plots))
        self.clear_action.setEnabled(bool(self._overlays))
