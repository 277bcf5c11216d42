"""The friction-curve dock: one direction at a time, or both side by side where there is room."""

from functools import partial
from html import escape
from math import inf

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QSizePolicy, QStackedWidget, QWidget

from physics.car.vehicle import Vehicle
from physics.parts.axles import corners
from ui import theme
from ui.car_switch import CarSwitch
from ui.curves.ellipse import FrictionEllipse
from ui.curves.handle_bar import HandleBar
from ui.curves.kinds import HINTS, Direction, Point, graphs_of
from ui.curves.locks import origins_of_curves
from ui.curves.overlays import Overlays
from ui.curves.plot import MEASURED, OVERLAY, SAVED, CurvePlot
from ui.curves.rig import PushRig
from ui.curves.shape_menu import ShapeMenu
from ui.curves.traces import TIME_SPENT, TRAIL_POINTS
from ui.curves.type_menu import TypeMenu
from ui.driving.watched import Plotted, Watched
from ui.edit_context import EditContext
from ui.key_names import native
from ui.settings import settings
from ui.wheel_picker import WheelPicker
from ui.widgets import column, keep_keys_driving, legend, plain_label, row, tooltip
from workbench.cars.models import formulas_of
from workbench.tyres.curve_shapes import resting_loads

BORROWED = "With Original Quirks, the forward curve gives the side force too."
NO_WHEELS = "Friction curves need WheelColliders."
GRIP_IN_SCRIPTS = "This car's grip comes from its scripts: tune their fields in the inspector."
HINT = "Drag a handle to edit. Scroll to zoom."
MOUSE_HELP = native(
    "Drag a handle, or click it to nudge and type. Scroll to zoom, with Ctrl for the grip too. "
    "Drag the background to pan, and double-click it to reset the view."
)
DEGREES_SETTING = "curves/degrees"
TRAIL_SECONDS = 0.64
HISTOGRAM_INTERVAL = 0.5  # s
HISTOGRAM_STEPS = 2000  # A longer drive is sampled evenly.
MOVING = 0.5  # m/s
ROOM_FOR_ELLIPSE, ROOM_FOR_BOTH = 440, 700  # Widths, in pixels.
SHORT_NAMES = {Direction.SIDEWAYS: "Side", Direction.FORWARD: "Fwd"}
MARGIN = 3
LEAST_SIZE = QSize(380, 150)


class CurveEditor(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self._counted_at = inf
        self._counted: Plotted | None = None
        self._guest: Vehicle | None = None  # A watched car that is not the one being edited.
        self.switch = CarSwitch(editing, self, narrow=True)
        self.picker = WheelPicker(editing, narrow=True)
        self.forward = CurvePlot(editing, Direction.FORWARD)
        self.sideways = self._alone = CurvePlot(editing, Direction.SIDEWAYS)
        self._plots = self.sideways, self.forward
        self.tabs = {plot: QPushButton() for plot in self._plots}
        self.handle_bar = HandleBar(editing, self._plots)
        self.shapes = ShapeMenu(editing, self)
        self.types = {plot: TypeMenu(editing, plot.direction, self) for plot in self._plots}
        self.overlays = Overlays(editing, self.forward, self.sideways, self)
        self.rig = PushRig(editing, self)
        self.tools = QPushButton("Tools")
        self.ellipse = FrictionEllipse()
        self._editor, self.no_wheels = QWidget(), plain_label(NO_WHEELS, "hint")
        self.notes, self.reports = QLabel(), QLabel()
        self._footer = QStackedWidget()
        self._add_tools()
        self._lay_out()
        editing.changed.connect(self._follow_tyres)
        self.rig.changed.connect(self._explain)  # After every edit too, once the plots have it.
        self.rig.measured.connect(partial(self._show_alone, self.sideways))
        editing.b_changed.connect(self._follow_b)
        self.overlays.changed.connect(self._explain)
        self.overlays.opened.connect(self._show_alone)
        self.handle_bar.in_use.connect(self._footer.setCurrentIndex)
        self._follow_tyres()
        self._show_angles()

    def _add_tools(self) -> None:
        menu = QMenu(self)
        menu.setToolTipsVisible(True)
        for submenu in (self.shapes, *self.types.values()):
            menu.addMenu(submenu)
        for actions in (self.overlays.actions, self.rig.actions):
            menu.addSeparator()
            menu.addActions(actions)
        menu.addSeparator()
        self.degrees = menu.addAction("Slip Angle in Degrees")
        self.degrees.setToolTip(tooltip("Unity's own fields hold radians."))
        self.degrees.setCheckable(True)
        self.degrees.setChecked(bool(settings().value(DEGREES_SETTING, False, bool)))
        self.degrees.toggled.connect(lambda on: settings().setValue(DEGREES_SETTING, on))
        self.degrees.toggled.connect(self._show_angles)
        self.tools.setMenu(menu)
        self.tools.setToolTip(tooltip("Tyre presets, curve types, measured data and units."))
        self.tools.setStyleSheet("QPushButton { padding: 2px 14px 2px 5px }")

    def _lay_out(self) -> None:
        top, tabs, plots = row(spacing=4), row(spacing=1), row(spacing=4)
        for plot, tab in self.tabs.items():
            tab.setCheckable(True)
            tab.setStyleSheet("QPushButton { padding: 2px 4px }")
            tab.setToolTip(f"Show the {plot.direction.name.lower()} friction curve")
            tab.clicked.connect(partial(self._show_alone, plot))
            tabs.addWidget(tab)
            plots.addWidget(plot, 3)
        plots.addWidget(self.ellipse, 1)
        keep_keys_driving(self.tools, *self.tabs.values())
        top.addWidget(self.switch)
        top.addWidget(self.picker)
        top.addStretch(1)
        top.addLayout(tabs)
        top.addWidget(self.tools)
        for label in (self.notes, self.reports):
            label.setTextFormat(Qt.TextFormat.RichText)
            label.setWordWrap(True)
            label.setStyleSheet(f"QLabel {{ font-size: 10px; color: {theme.LABEL} }}")
        self.notes.setToolTip(tooltip(MOUSE_HELP))
        # They share one place, so that the plot holds still when a drag begins.
        self._footer.addWidget(self.notes)
        self._footer.addWidget(self.handle_bar)
        self._footer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = column(self._editor, spacing=2, margin=MARGIN)
        layout.addLayout(top)
        layout.addLayout(plots, 1)
        layout.addWidget(self.reports)
        layout.addWidget(self._footer)
        whole = column(self)
        whole.addWidget(self._editor)
        whole.addWidget(self.no_wheels, 0, Qt.AlignmentFlag.AlignCenter)
        self.setMinimumSize(LEAST_SIZE)
        self._show_alone(self.sideways)

    def sizeHint(self) -> QSize:
        return QSize(600, 300)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_alone(self._alone)
        self._fit_footer()

    def _follow_b(self) -> None:
        self._show_alone(self._alone)
        self._explain()

    def _fit_footer(self) -> None:
        notes = self.notes.heightForWidth(self.width() - 2 * MARGIN)
        self._footer.setFixedHeight(max(notes, self.handle_bar.sizeHint().height()))

    def _show_alone(self, chosen: CurvePlot) -> None:
        """Or beside the other, if both have room."""
        self._alone, has_room = chosen, self.width() >= ROOM_FOR_BOTH
        is_tight = self.width() < ROOM_FOR_ELLIPSE and self._editing.other_car
        for plot, tab in self.tabs.items():
            way = plot.direction
            tab.setText(SHORT_NAMES[way] if is_tight else way.name.title())
            tab.setChecked(plot is chosen)
            tab.setVisible(not has_room)
            plot.setVisible(has_room or plot is chosen)
            if plot.isHidden() and plot.chosen:
                self.handle_bar.take(None)
        self.ellipse.setVisible(self.width() >= ROOM_FOR_ELLIPSE)
        self.ellipse.setMaximumWidth(max(self.height() // 3, 90))

    def _show_angles(self) -> None:
        self.sideways.show_degrees(self.degrees.isChecked())
        self.handle_bar.refresh()
        self._explain()

    def _explain(self) -> None:
        measurement = self.rig.measurement
        readings, peak = (measurement.readings, measurement.peak) if measurement else ((), None)
        self.sideways.show_measured(
            [Point(each.slip, each.grip) for each in readings],
            Point(peak.slip, peak.grip) if peak else None,
        )
        vehicle = self._editing.document.vehicle
        is_magic = bool(formulas_of(vehicle).roles.magic_formula)
        key = [legend([("Saved", SAVED)], "┅"), legend([("Time spent", TIME_SPENT)], "▇")]
        if self._editing.other_car:
            key.append(self._rival_key())
        if guides := self.forward.guide_colours | self.sideways.guide_colours:
            if not is_magic:
                key.append(legend([("What the engine did", theme.BOTH_AXLES)], "━"))
            key.append(legend(guides.items(), "╍"))
        borrowed = is_magic and not self.sideways.handles
        key.append(escape(BORROWED if borrowed else HINTS.get(vehicle.model, HINT)))
        self.notes.setText(" &nbsp;".join(key))
        self._fit_footer()
        rig = self.rig.report(self.sideways.in_degrees)
        origins = [origins_of_curves(vehicle, self._editing.wheels, way) for way in Direction]
        reports = [(self.overlays.report(), OVERLAY), (rig, MEASURED)]
        reports += [(text, theme.WARNING) for text in origins if not is_magic]
        lines = [legend([("", colour)]) + escape(text) for text, colour in reports if text]
        self.reports.setText("<br>".join(lines))
        self.reports.setVisible(bool(lines))

    def _rival_key(self) -> str:
        other, plots = self._editing.other_letter, (self.forward, self.sideways)
        key = legend([(other, theme.CAR_COLOURS[other])], "╍")
        if left_out := [plot.direction.name.lower() for plot in plots if plot.leaves_rival_out]:
            key += f": {' and '.join(left_out)} left out (another kind of slip)"
        return key

    def _follow_tyres(self) -> None:
        edited = self._editing.document.vehicle
        self._editor.setVisible(bool(edited.wheels))
        self.no_wheels.setVisible(not edited.wheels)
        self.no_wheels.setText(f"{NO_WHEELS}\n{GRIP_IN_SCRIPTS}" if edited.code else NO_WHEELS)
        vehicle = self._guest or edited
        graphs = [graphs_of(vehicle, plot.direction) for plot in self._plots]
        self.ellipse.follow(graphs[1], graphs[0], resting_loads(vehicle), corners(vehicle.wheels))

    def show_drive(self, drive: Plotted) -> None:
        """A watched car that is not the one being edited has its dots on its own curves."""
        edited = self._editing.document.vehicle
        guest = drive.vehicle if isinstance(drive, Watched) and drive.vehicle != edited else None
        if isinstance(drive, Watched) and guest and drive.beside and drive.beside.vehicle == edited:
            drive, guest = drive.beside, None
        if guest is not self._guest:
            self._guest = guest
            self._follow_tyres()
            for plot in self._plots:
                plot.show_tyres_of(guest)
        timestep = drive.vehicle.simulation.fixed_timestep
        stride = max(round(TRAIL_SECONDS / TRAIL_POINTS / timestep), 1)
        body, wheels = drive.history.last()
        # Copied, since the drive reuses its rows.
        recent = wheels[::-stride][: 1 + TRAIL_POINTS].copy()
        if not (recent.size and edited.wheels) or recent.shape[1] != len((guest or edited).wheels):
            return
        for plot in self._plots:
            plot.drawing.catch_up()
            plot.traces.show_recent(recent)
            plot.plot.viewport().update()
        self.ellipse.show_tyres(recent[0])
        now = float(body["t"][-1])
        if abs(now - self._counted_at) >= HISTOGRAM_INTERVAL or drive is not self._counted:
            self._counted_at, self._counted = now, drive
            every = 1 + len(body) // HISTOGRAM_STEPS
            driven = wheels[::every][body["speed"][::every] > MOVING]
            for plot in self._plots:
                plot.traces.show_driven(driven)
