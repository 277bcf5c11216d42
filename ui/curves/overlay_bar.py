"""The buttons that lay a measured curve over ours and fit ours to it."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from ui.curves.kinds import ColliderGraph, Graph
from ui.curves.plot import CurvePlot
from ui.curves.table_dialog import TableDialog
from ui.editing import Editing
from ui.widgets import keep_keys_driving, row, tooltip
from ui.window.dialogs import reporting
from workbench.curve_shapes import REST_BOOST, resting_loads
from workbench.tables import read_table
from workbench.tyres.fitting import rms_error
from workbench.tyres.measured import Measured, from_table, from_tyre_file, guess_layout, is_clear

_FILES = "Tyre data (*.csv *.tsv *.txt *.tir);;All files (*)"


class OverlayBar(QWidget):
    changed = Signal()

    def __init__(self, editing: Editing, forward: CurvePlot, sideways: CurvePlot) -> None:
        super().__init__()
        self._editing, self._plots = editing, (forward, sideways)
        self._overlays: dict[CurvePlot, Measured] = {}
        self.open_button, self.fit_button = QPushButton("Overlay…"), QPushButton("Fit")
        self.clear_button = QPushButton("Clear")
        layout = row(self, spacing=1)
        for button, act, tip in (
            (self.open_button, self._ask, "Shows a measured curve from a CSV or .tir file."),
            (self.fit_button, self._fit, "Fits the wheels in hand to the overlay."),
            (self.clear_button, self._clear, "Removes the overlay."),
        ):
            button.setToolTip(tooltip(tip))
            button.clicked.connect(act)
            keep_keys_driving(button)
            layout.addWidget(button)
        editing.changed.connect(self._refresh)
        self._refresh()

    def open(self, path: Path) -> None:
        with reporting(self, "Cannot overlay"):
            curves = from_tyre_file(path) if path.suffix.lower() == ".tir" else self._table(path)
            self._overlays |= {self._plots[curve.unit.sideways]: curve for curve in curves}
            self._show()

    def report(self) -> str:
        """The worst error among the wheels in hand, for each overlay."""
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
        name, _ = QFileDialog.getOpenFileName(self, "Overlay a Measured Curve", filter=_FILES)
        if name:
            self.open(Path(name))

    def _table(self, path: Path) -> list[Measured]:
        table = read_table(path)
        layout = guess_layout(table)
        if not is_clear(table, layout):
            load = resting_loads(self._editing.document.vehicle)[self._editing.wheel_indices[0]]
            dialog = TableDialog(self, table, layout, load)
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
        self._editing.edit(changes, "Fit Curve")

    def _clear(self) -> None:
        self._overlays = {}
        self._show()

    def _show(self) -> None:
        for plot in self._plots:
            plot.show_overlay(self._overlays.get(plot))
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        self.fit_button.setEnabled(any(plot.overlaid and plot.handles for plot in self._plots))
        self.clear_button.setVisible(bool(self._overlays))
