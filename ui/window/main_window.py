"""The window: the viewport in the middle, and the panels in docks around it."""

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QMainWindow,
)

from ui import theme
from ui.actions import Action, Actions, Menu
from ui.compare.comparer import Comparer
from ui.compare.panel import ComparePanel
from ui.doctor.dock import DoctorDock
from ui.driving.bindings import KeyBindings
from ui.driving.keys import DrivingKeys
from ui.driving.live import LiveDrive
from ui.driving.playback import PlaybackController
from ui.driving.view_settings import ViewSettings
from ui.driving.watched import Plotted
from ui.edit_context import EditContext
from ui.export.controller import ExportController
from ui.files.dropping import Drops
from ui.files.file_controller import FileController
from ui.files.new_car import ask_new_car
from ui.files.presets_panel import PresetsPanel
from ui.files.recovering import Recovery
from ui.files.report_panel import ReportPanel
from ui.files.run_controller import RunController
from ui.inspector.panel import Inspector
from ui.jobs import Job
from ui.lazy import Lazy
from ui.scripts.badge import ScriptBadge
from ui.scripts.remembering import Remembering
from ui.scripts.watch import ScriptWatch
from ui.scripts.work import ScriptWork
from ui.search import entries
from ui.search.dialog import SearchDialog
from ui.settings import settings
from ui.surfaces.controller import SurfacesController
from ui.tasks import Tasks
from ui.telemetry.panel import TelemetryPanel
from ui.tests_panel.dock import MetricsDock
from ui.tests_panel.panel import MetricsPanel
from ui.timeline.bar import Timeline
from ui.timeline.range_selection import RangeSelection
from ui.tracks.controller import TrackController
from ui.tune.dock import TuneDock
from ui.viewport import create_viewport
from ui.window import menus
from ui.window.car_bar import CarBar
from ui.window.engine_loader import CompilingBar, EngineLoader
from ui.window.key_sheet import show_key_sheet
from ui.window.shortcut import offer_shortcut
from ui.window.start_page import StartPage
from ui.window.starting import remember_car
from ui.window.toolbar import TopBar, toolbar_of
from ui.window.workspaces import Workspaces
from workbench.common import priority
from workbench.driving.drive import Drive
from workbench.session.document import Document
from workbench.session.proposal import Proposal
from workbench.session.session import Session

if TYPE_CHECKING:
    from ui.analysis.panel import AnalysisPanel
    from ui.curves.panel import CurveEditor

STATUS_MILLISECONDS = 8000


class MainWindow(QMainWindow):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.asks_before_closing = True
        self.session = session = Session(document)
        self.editing = editing = EditContext(session, self, stays_on_a=True)
        self.inspected = editing.for_selected_car()
        self.files = {letter: FileController(self, session, letter) for letter in "AB"}
        self.exports = {
            slot.letter: ExportController(self, editing, slot, self.files[slot.letter])
            for slot in (session.a, session.b)
        }
        self.scripts = ScriptWork(editing)
        self.script_watch, self.remembering = ScriptWatch(editing), Remembering(editing)
        self.proposal = Proposal(session, self.files["B"].may_discard)
        self.viewport = create_viewport()
        self.view = ViewSettings(self.viewport)
        self.live = live = LiveDrive(editing, self.viewport)
        self.playback = PlaybackController(editing, live, self.viewport, self.view)
        self.surfaces = SurfacesController(self.inspected, live, self.viewport)
        self.surfaces_panel = Lazy.of("ui.surfaces.panel:SurfacesPanel", self.surfaces)
        self.tracks = TrackController(editing, live, self.files["A"], self.viewport)
        self.presets = PresetsPanel(self.inspected, self.files)
        self.inspector = Inspector(self.inspected)
        self.telemetry = TelemetryPanel(editing)
        self._curves = Lazy.of("ui.curves.panel:CurveEditor", self.inspected)
        b_files = self.files["B"]
        self.comparer = Comparer(self, self.inspected, b_files.may_discard, b_files.open)
        self.differences = ComparePanel(editing, self.comparer)
        self.report = ReportPanel(self.inspected)
        self.analysis = Lazy.of(
            "ui.analysis.panel:AnalysisPanel", editing, self.files["A"].ask_path
        )
        for lazy in (self._curves, self.analysis):
            lazy.built.connect(live.redraw)
        self.metrics = MetricsDock(editing, live, self.playback)
        self.doctor = DoctorDock(editing, live, self.playback)
        self.tune = TuneDock(editing, live, self.proposal)
        self.marking = RangeSelection(editing, self.viewport)
        self.timeline = Timeline(live, self.marking, self.playback)
        self.setCentralWidget(self.timeline.under(self.viewport))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # A click anywhere else ends typing.
        self.bindings = KeyBindings(self)
        self.start_page: StartPage | None = None
        self._add_docks()
        self._add_menus()
        self._restore_size()
        self._connect_files()

        keys = DrivingKeys(self, self.bindings)
        for listener in (self.close_start_page, self.playback.stop, self.live.hold):
            keys.changed.connect(listener)
        self.bindings.changed.connect(lambda: self.viewport.set_driving_keys(self.bindings.hint))
        self.viewport.set_driving_keys(self.bindings.hint)
        keys.other_letter_pressed.connect(self.commands.trigger_key)
        self.marking.began.connect(lambda: self.workspaces.show_dock("What If"))
        live.started.connect(self.comparer.follow)
        self.comparer.b_chosen.connect(lambda: self.workspaces.show_dock("Compare"))
        self.playback.watching.connect(self._follow_watching)
        self.doctor.show_asked.connect(lambda: self.workspaces.show_dock("Doctor"))
        self.doctor.field_asked.connect(lambda: self.inspected.select_car("A"))
        self.doctor.field_asked.connect(self._show_field)
        editing.unit_chosen.connect(self.viewport.set_speed_unit)
        self.viewport.set_speed_unit(editing.speed_unit)
        self.live.plots_due.connect(self._show_drive)
        self.playback.plots_due.connect(self._show_plots)
        self.editing.typing_done.connect(self.end_typing)
        self.inspected.changed.connect(self._show_title)
        self.inspected.car_selected.connect(self.live.redraw)
        for each in (self.live, self.scripts, self.script_watch, self.remembering):
            each.noted.connect(self._say)
        self.scripts.readied.connect(self.live.follow_drives)
        self.inspected.field_asked.connect(self._show_field)
        self.viewport.car_clicked.connect(self.inspected.select_car)
        QApplication.setWindowIcon(theme.icon("app"))  # A Mac's Dock ignores a window's own.
        self._show_title()
        self.viewport.setFocus()
        self._load_engine()

    @property
    def curves(self) -> "CurveEditor":
        return cast("CurveEditor", self._curves.fill())

    def _add_docks(self) -> None:
        panels = {
            "Presets": self.presets,
            "Inspector": self.inspector,
            "Surfaces": self.surfaces_panel,
            "Friction Curves": self._curves,
            "Telemetry": self.telemetry,
            "Compare": self.differences,
            "Tests": self.metrics,
            "Doctor": self.doctor,
            "Tune": self.tune,
            "Analysis": self.analysis,
            "What If": self.marking.dock,
            "Import Report": self.report,
        }
        self.workspaces = Workspaces(self, panels)
        self.docks = self.workspaces.docks
        for dock in self.docks.values():
            dock.visibilityChanged.connect(self.live.redraw_soon)

    def _add_menus(self) -> None:
        live, session = self.live, self.session
        self.commands = commands = Actions(self)
        self.top_bar = TopBar()
        start = [
            Action("start_page", "Start Page", self.show_start_page, words="welcome presets"),
            Action("new", "New Car…", self._new_car, ("Ctrl+N",), words="spec sheet create make"),
        ]
        sheet = partial(show_key_sheet, self, commands, self.bindings, self.inspected)
        help_rows = [
            Action("search", "Search", self._search, ("Ctrl+K",), button="Search…"),
            Action("keys", "Keys", sheet, ("F1", "?"), words="rebind controls keyboard shortcuts"),
            Action("shortcut", "Create Desktop Shortcut", partial(offer_shortcut, self, self._say)),
        ]
        runs = RunController(session, self.files, live, self.viewport)
        looking_back = [*self.timeline.commands(), *self.doctor.commands()]
        for menu in (
            menus.file_menu(self, session, self.files, self.exports, runs, start),
            menus.edit_menu(self.inspected),
            menus.view_menu(self.editing, self.view, self.workspaces),
            menus.drive_menu(live, looking_back, self.surfaces, self.tracks),
            Menu("&Track", self.tracks.commands()),
            menus.compare_menu(self, session, self.files, live, self.view, self.comparer),
            Menu("&Help", help_rows),
        ):
            commands.add_menu(self.top_bar.menus, menu)
        self.top_bar.fill(commands, self.doctor.badge)
        self.setMenuWidget(self.top_bar)
        self.car_bar = CarBar(self.inspected, commands)
        self.toolbar = toolbar_of(commands, self.car_bar, live)
        self.script_badge = ScriptBadge(self.inspected)
        self.toolbar.addWidget(self.script_badge)
        self.addToolBar(self.toolbar)
        commands.about_to_run.connect(self.end_typing)
        live.gamepad.pressed.connect(lambda key: commands[key].trigger())
        cars = self.inspected.changed, self.editing.b_changed, self.editing.surfaces_changed
        for news in (
            *cars,
            live.started,
            live.pause_changed,
            live.auto_changed,
            self.tracks.changed,
            self.workspaces.changed,
        ):
            news.connect(commands.refresh)
        commands.refresh()

    def _connect_files(self) -> None:
        show_report = partial(self.workspaces.show_dock, "Import Report")
        for files in self.files.values():
            files.done.connect(self._say)
            files.opened.connect(self.close_start_page)
            files.material_chosen.connect(self.close_start_page)
            files.material_chosen.connect(self.surfaces.open)
            files.scene_without_car.connect(self.tracks.offer_without_car)
        self.tracks.done.connect(self._say)
        self.tracks.done.connect(self.close_start_page)
        self.surfaces.show_asked.connect(lambda: self.workspaces.show_dock("Surfaces"))
        self.surfaces.done.connect(self._say)
        buttons = self.inspector.report_button, self.script_badge.button
        for request in (self.files["A"].imported, *(button.clicked for button in buttons)):
            request.connect(lambda: show_report())
        scrolling = self.inspector.scroll_area.verticalScrollBar()
        self.files["A"].imported.connect(lambda: scrolling.setValue(0))  # To who drives.
        self.inspected.scripts_asked.connect(
            lambda: self.files[self.inspected.letter].turn_scripts_on()
        )
        self.report.emptied.connect(self.docks["Import Report"].hide)
        self.workspaces.changed.connect(self.close_start_page)
        Drops(self).dropped.connect(lambda path: self.files[self.inspected.letter].open(path))

    def show_start_page(self) -> None:
        self.close_start_page()
        files = self.files["A"]
        offers = {
            (
                "Open my Unity project",
                "Find the cars in its prefabs and scenes.",
            ): files.choose_project,
            (
                "Open a file",
                "A prefab, a scene, a physic material or a preset.",
            ): files.choose_and_open,
            ("Make a car from a spec sheet", "Its mass, power, size and feel."): self._new_car,
            ("Make a car from a model", "An FBX or OBJ file, with its wheels."): files.choose_model,
        }
        self.start_page = StartPage(self, self.editing.speed_unit, offers)
        self.start_page.preset_chosen.connect(files.open)
        self.start_page.show()
        self._was_paused = self.live.paused
        self.live.set_paused(True)  # Or it would be drawn, and heard, beneath the page.

    def close_start_page(self) -> None:
        if self.start_page:
            self.start_page.hide()
            self.start_page.deleteLater()
            self.start_page = None
            self.live.set_paused(self._was_paused)
            self.viewport.setFocus()

    def _new_car(self) -> None:
        self.files[self.inspected.letter].open_new(ask_new_car(self))

    def _search(self) -> None:
        self.close_start_page()
        car, show = self.inspected.document.car, self.workspaces.show_dock
        units, tests = self.editing.units, self.session.selected.results
        found = [
            *entries.commands(self.commands),
            *entries.fields(self.inspected, self._show_field),
            *entries.components(car, self._add_component),
            *entries.metrics(tests, units, self._show_metric),
            *entries.findings(self.doctor.findings.result or [], partial(show, "Doctor")),
            *entries.panels(self.docks, show),
            *entries.presets(self.files[self.inspected.letter].open),
        ]
        SearchDialog(self, found).show()

    def _add_component(self, name: str) -> None:
        self.workspaces.show_dock("Inspector")
        self.inspector.add_component(name)

    def _show_metric(self, name: str) -> None:
        self.workspaces.show_dock("Tests")
        cast(MetricsPanel, self.metrics.fill()).show_metric(name)

    def _follow_watching(self, is_watching: bool) -> None:
        if self.workspaces.current == "Test":  # Where the two share a place.
            self.docks["Telemetry" if is_watching else "Tests"].raise_()

    def _say(self, text: str) -> None:
        self.statusBar().showMessage(text, STATUS_MILLISECONDS)

    def new_recovery(self) -> Recovery:
        return Recovery(self, self.editing, self.files, self.proposal)

    def _show_field(self, path: str) -> None:
        self.workspaces.show_dock("Inspector")
        self.inspector.show_field(path)

    def _restore_size(self) -> None:
        room = self.screen().availableSize()
        self.resize(size := room.boundedTo(QSize(1920, 1080)))
        if size.height() == room.height():  # The title bar would push its foot off the screen.
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(geometry := settings().value("window/geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def end_typing(self) -> None:
        """Commits a number that is still being typed, and gives the keys back to the car."""
        top = QApplication.activeWindow()
        (top if isinstance(top, QDockWidget) else self.viewport).setFocus()

    def _load_engine(self) -> None:
        self.progress = CompilingBar()
        self.statusBar().addPermanentWidget(self.progress)
        self.progress.hide()
        self.viewport.set_message("Starting the physics engine…")
        self.loader = EngineLoader(self)
        self.loader.compiling.connect(self._say_compiling)
        self.loader.compiling.connect(self.progress.show)
        self.loader.failed.connect(self._say_failed)
        self.loader.finished.connect(self.progress.hide)
        self.loader.ready.connect(self.scripts.start)
        self.scripts.first_ready.connect(self.live.start)
        self.loader.start()

    def _say_compiling(self) -> None:
        self.viewport.set_message(
            "Compiling the physics engine…\nThis happens once. You can edit meanwhile."
        )

    def _say_failed(self, reason: str) -> None:
        self.viewport.set_message(f"The physics engine could not start: {reason:.300}")

    def _show_title(self) -> None:
        document = self.inspected.document
        mark = "*" if document.modified else ""
        name = document.car.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}{mark} — Handling Workbench")

    def _show_drive(self, drive: Drive) -> None:
        if analysis := cast("AnalysisPanel | None", self.analysis.panel):
            analysis.show_drive(drive, self.live.paused, self.session.driving.follower)
        if (edited := self.session.selected.drive) and not self.inspector.visibleRegion().isEmpty():
            self.inspector.show_drive(edited)

    def _show_plots(self, shown: Plotted) -> None:
        self.telemetry.follow_drive(shown)
        if not self.telemetry.visibleRegion().isEmpty():
            self.telemetry.show_drive(shown)
        curves = cast("CurveEditor | None", self._curves.panel)
        tyres = self.playback.watched or self.session.selected.drive
        if tyres and curves and not curves.visibleRegion().isEmpty():
            curves.show_drive(tyres)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.end_typing()
        checks = (
            self.files["A"].may_discard,
            self.proposal.may_close,
            partial(self.files["B"].may_discard, closing=True),
        )
        if self.asks_before_closing and not all(check() for check in checks):
            event.ignore()
            return
        settings().setValue("window/geometry", self.saveGeometry())
        self.workspaces.save()
        if not self.start_page:
            remember_car(self.document)
        self.playback.stop()
        self.live.stop()
        self.loader.stop()
        self.script_watch.stop()
        for job in self.findChildren(Job):
            job.cancel()
        priority.closing.set()
        for tasks in self.findChildren(Tasks):
            tasks.stop()
        priority.closing.clear()
