"""The Analysis dock's controls, and when it takes a new copy of the drive."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QSizePolicy, QWidget

from physics.car.scripted import as_started
from physics.sim.telemetry import Run
from ui.analysis import layouts
from ui.analysis.diagrams import GG, Diagram, Histogram, TrackMap
from ui.analysis.exporting import write_csv, write_png
from ui.analysis.overlay import GAIN, GAIN_QUANTITY
from ui.analysis.stack import Stack
from ui.dialogs import ask_name, reporting
from ui.edit_context import EditContext
from ui.telemetry.quantities import Quantity, quantities_of, trace_name
from ui.telemetry.quantity_menu import list_quantities
from ui.widgets import column, empty_menu, keep_keys_driving, literal, plain_label, row, tooltip
from workbench.driving.drive import Drive
from workbench.driving.follower import Follower
from workbench.driving.history import KEPT_STEPS

REFRESH_SECONDS = 1.0  # While the car is driven.
PARKED = 0.05  # m
AXES = {"t": "Time, s", "distance": "Distance, m"}
MAP, TRAVEL, DAMPER = "Track map", "Suspension travel", "Damper speed"
DIAGRAMS = "g-g diagram", MAP, TRAVEL, DAMPER
MOUSE_HELP = "Scroll to zoom and drag to pan. Click to place cursor 1, and right-click for 2."
NO_PLOTS = "No plots. Choose some under Channels."
NO_DRIVE = "Drive the car, and its whole run is plotted here."
AskPath = Callable[[str, str, str], Path | None]  # From a title, a kind of file and its suffix.


class AnalysisPanel(QWidget):
    def __init__(self, editing: EditContext, ask_path: AskPath) -> None:
        super().__init__()
        self._editing, self._ask_path = editing, ask_path
        self._drive: Drive | None = None
        self._follower: Follower | None = None
        self._refreshed = 0.0
        self._quantities: dict[str, Quantity] = {}
        self.chosen = layouts.last_layout()
        self.stack = Stack()
        self.buttons = {
            "Channels": self._menu_button("Channels", self._list_channels),
            "Layouts": self._menu_button("Layouts", self._list_layouts),
            "Export": self._menu_button("Export", self._list_exports),
            "Colour": self._menu_button("Colour By", self._list_colours),
            "Fit": QPushButton("Reset View"),
        }
        self.buttons["Fit"].setToolTip(tooltip(f"Show the whole drive. {MOUSE_HELP}"))
        self.buttons["Fit"].clicked.connect(self.stack.fit)
        self.axis, self.diagram = QComboBox(), QComboBox()
        self.axis.addItems(list(AXES.values()))
        self.axis.activated.connect(lambda index: self._choose(axis=list(AXES)[index]))
        self.diagram.addItems(DIAGRAMS)
        self.diagram.textActivated.connect(lambda name: self._choose(diagram=name))
        keep_keys_driving(self.axis, self.diagram, *self.buttons.values())
        self.cursors, self.kept = plain_label(), plain_label(role="hint")
        self.cursors.setToolTip(tooltip(MOUSE_HELP))
        self.cursors.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.stack.measured.connect(self.cursors.setText)

        top, bottom = row(), row()
        for name in ("Channels", "Layouts", "Export", "Fit"):
            top.addWidget(self.buttons[name])
        top.addWidget(self.axis)
        top.addStretch(1)
        top.addWidget(self.buttons["Colour"])
        top.addWidget(self.diagram)
        bottom.addWidget(self.cursors, 1)
        bottom.addWidget(self.kept)
        layout = column(self, spacing=3, margin=4)
        layout.addLayout(top)
        layout.addWidget(self.stack, 1)
        layout.addLayout(bottom)
        self._refresh()

    def show_drive(self, drive: Drive, is_paused: bool, follower: Follower | None = None) -> None:
        if self.visibleRegion().isEmpty():
            return
        is_new, self._drive = drive is not self._drive, drive
        if is_new:
            self.stack.forget_places()
        follower = follower if follower and follower.leader is drive else None
        is_new, self._follower = is_new or follower is not self._follower, follower
        if is_new or is_paused or perf_counter() - self._refreshed >= REFRESH_SECONDS:
            self._refresh()
        else:
            self._mark_moment(drive)

    def _mark_moment(self, drive: Drive) -> None:
        self.stack.show_playhead(drive.time if drive.is_rewound else None)

    def _refresh(self) -> None:
        vehicle = self._editing.document.vehicle
        quantities = quantities_of(vehicle, self._editing.speed_unit)
        if self._follower:
            quantities[GAIN] = GAIN_QUANTITY
        if quantities != self._quantities:
            self._quantities = quantities
            self._arrange()
        minutes = KEPT_STEPS * as_started(vehicle).simulation.fixed_timestep / 60
        self.kept.setText(f"Keeps the last {minutes:.3g} min ({KEPT_STEPS:,} steps)")
        if drive := self._drive:
            # With the steps after a rewind, so that the plots hold still under a scrub.
            run = Run(drive.vehicle, drive.history.with_hidden(len(drive.history)))
            self.stack.show_run(run, self._follower)
            self._mark_moment(drive)
        if not self.stack.lanes:
            self.cursors.setText(NO_PLOTS)
        elif not self.stack.data or np.ptp(self.stack.data["distance"]) < PARKED:
            self.cursors.setText(NO_DRIVE)
        self._refreshed = perf_counter()

    def _arrange(self) -> None:
        """A plot that this car lacks stays in the layout, for the next car that has it."""
        chosen, quantities = self.chosen, self._quantities
        axis = chosen.axis if chosen.axis in AXES else "t"
        plots = [quantities[key] for key in dict.fromkeys(chosen.plots) if key in quantities]
        self.stack.arrange(plots, axis, self._new_diagram(), has_b=bool(self._follower))
        self.axis.setCurrentText(AXES[axis])
        self.diagram.setCurrentText(chosen.diagram)
        self.buttons["Colour"].setVisible(chosen.diagram == MAP)

    def _new_diagram(self) -> Diagram:
        name, quantities = self.chosen.diagram, self._quantities
        if name == MAP:
            return TrackMap(self._single_lines().get(self.chosen.colour, quantities["speed"]))
        if name in (TRAVEL, DAMPER) and "jounce" in quantities:  # These two need wheels.
            return Histogram(quantities["jounce"], of_rate=name == DAMPER)
        return GG(quantities["acceleration"], f"{name} needs wheels. " * (name in (TRAVEL, DAMPER)))

    def _single_lines(self) -> dict[str, Quantity]:
        """By channel, with a wheel's channels apart."""
        return {
            trace.channel: replace(
                each, title=f"{each.title} {trace_name(trace, each)}".strip(), traces=(trace,)
            )
            for each in self._quantities.values()
            for trace in each.traces
            if not trace.name
        }

    def _choose(self, **changes: Any) -> None:
        self._use(replace(self.chosen, **changes))

    def _use(self, layout: layouts.Layout) -> None:
        self.chosen = layout
        layouts.remember_layout(layout)
        self._arrange()
        self._refresh()

    def _menu_button(self, text: str, fill: Callable[[QMenu], None]) -> QPushButton:
        button, menu = QPushButton(text), QMenu(self)

        def refill() -> None:
            empty_menu(menu)
            fill(menu)

        menu.aboutToShow.connect(refill)
        button.setMenu(menu)
        button.setStyleSheet("QPushButton { padding-right: 16px }")
        return button

    def _list_channels(self, menu: QMenu) -> None:
        list_quantities(menu, self._quantities, self.chosen.plots, self._toggle_plot)

    def _toggle_plot(self, key: str) -> None:
        others = tuple(each for each in self.chosen.plots if each != key)
        self._choose(plots=others if key in self.chosen.plots else (*others, key))

    def _list_colours(self, menu: QMenu) -> None:
        lines = self._single_lines()
        list_quantities(menu, lines, [self.chosen.colour], lambda key: self._choose(colour=key))

    def _list_layouts(self, menu: QMenu) -> None:
        saved = layouts.saved_layouts()
        for name, layout in (layouts.BUILT_IN | saved).items():
            action = menu.addAction(literal(name), partial(self._use, layout))
            action.setCheckable(True)
            action.setChecked(layout == self.chosen)
        menu.addSeparator()
        menu.addAction("Save As…", self._save_layout)
        delete = menu.addMenu("Delete")
        delete.setEnabled(bool(saved))
        for name in saved:
            delete.addAction(literal(name), partial(layouts.delete_layout, name))

    def _save_layout(self) -> None:
        if name := ask_name(self, "Save Layout", ""):
            layouts.save_layout(name, self.chosen)

    def _list_exports(self, menu: QMenu) -> None:
        for kind, write in (("CSV", write_csv), ("PNG", write_png)):
            action = menu.addAction(f"{kind}…", partial(self._export, kind, write))
            action.setEnabled(bool(self.stack.data))

    def _export(self, kind: str, write: Callable[[Path, Stack], None]) -> None:
        title = f"Export {kind}"
        if path := self._ask_path(title, kind, f".{kind.lower()}"):
            with reporting(self, title):
                write(path, self.stack)
