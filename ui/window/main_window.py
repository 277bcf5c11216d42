"""The window: the viewport in the middle, and the panels in docks around it."""

from typing import cast

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QMainWindow,
    QTabWidget,
    QWidget,
)

from ui import theme
from ui.analysis.dock import analysis_panel
from ui.compare.panel import ComparePanel
from ui.compare.side_by_side import SideBySide
from ui.curves.panel import CurveEditor
from ui.doctor.dock import DoctorDock
from ui.editing import Editing
from ui.inspector.panel import Inspector
from ui.lazy import Lazy
from ui.settings import settings
from ui.telemetry.panel import TelemetryPanel
from ui.tests_panel.dock import MetricsDock
from ui.timeline.bar import Timeline
from ui.timeline.marking import Marking
from ui.tune.dock import TuneDock
from ui.viewport import create_viewport
from ui.window.dropping import Drops
from ui.window.engine_loader import CompilingBar, EngineLoader
from ui.window.exporting import Exporting
from ui.window.filing import Filing
from ui.window.keys import DrivingKeys
from ui.window.live import LiveDrive
from ui.window.menus import Menus
from ui.window.presets_panel import PresetsPanel
from ui.window.report_panel import ReportPanel
from ui.window.watching import Watching
from workbench.document import Document
from workbench.drive import Drive

Area = Qt.DockWidgetArea
STATUS_MILLISECONDS = 8000
LEAST_DOCK_HEIGHT = 280  # For the plots, on a small screen.


class MainWindow(QMainWindow):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.asks_before_closing = True
        self.editing = Editing(document, self)
        self.inspected = self.editing.branch()  # A or B, while `editing` is always A.
        self.comparison = self.editing.comparison
        self.filing = Filing(self, document)
        self.filing_b = Filing(self, self.comparison.other)
        self.exporting = Exporting(self, document, self.filing)
        self.viewport = create_viewport()
        self.live = LiveDrive(self.editing, self.viewport)
        self.side_by_side = SideBySide(self.comparison, self.live, self.viewport)
        self.presets = PresetsPanel(self.editing, self.filing)
        self.inspector = Inspector(self.inspected)
        self.telemetry = TelemetryPanel(self.editing)
        self._curves = Lazy(lambda: CurveEditor(self.inspected))
        self.differences = ComparePanel(self.editing)
        self.report = ReportPanel(self.editing)
        self.analysis = Lazy(
            lambda: analysis_panel(self.editing, self.live, self.side_by_side, self.filing.ask_path)
        )
        for lazy in (self._curves, self.analysis):
            lazy.built.connect(self.live.redraw)
        self.watching = Watching(self)
        self.metrics = MetricsDock(self)
        self.doctor = DoctorDock(self)
        self.tune = TuneDock(self)
        self.marking = Marking(self.editing, self.viewport)
        self.timeline = Timeline(self.live, self.marking)
        self.setCentralWidget(self.timeline.under(self.viewport))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # A click anywhere else ends typing.
        self._add_docks()
        self.menus = Menus(self)
        self.menus.toolbar.addWidget(self.doctor.badge)
        self._restore_layout()

        self.filing_b.files_changed.connect(self.filing.files_changed)
        keys = DrivingKeys(self)
        keys.changed.connect(self.watching.stop)
        keys.changed.connect(self.live.hold)
        Drops(self).dropped.connect(self.filing.open)
        for request in (self.filing.imported, self.inspector.report_button.clicked):
            request.connect(lambda: self.show_dock("Import Report"))
        self.report.emptied.connect(self.docks["Import Report"].hide)
        self.docks["Import Report"].hide()
        self.side_by_side.rival_changed.connect(self.telemetry.set_rival)
        self.live.plots_due.connect(self._show_drive)
        self.live.plots_due.connect(self.telemetry.follow_drive)
        self.editing.typing_done.connect(self.end_typing)
        self.editing.changed.connect(self._show_title)
        self.inspected.car_selected.connect(self.live.redraw)
        for news in (self.filing.done, self.filing_b.done, self.live.noted):
            news.connect(lambda text: self.statusBar().showMessage(text, STATUS_MILLISECONDS))
        self.setWindowIcon(theme.icon("app"))
        self._show_title()
        self.viewport.setFocus()
        self._load_engine()

    @property
    def curves(self) -> CurveEditor:
        return cast(CurveEditor, self._curves.fill())

    def _add_docks(self) -> None:
        self.docks: dict[str, QDockWidget] = {}
        self.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        self.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self._dock("Presets", self.presets, Area.LeftDockWidgetArea)
        self._dock("Inspector", self.inspector, Area.RightDockWidgetArea)
        telemetry = self._dock("Telemetry", self.telemetry, Area.BottomDockWidgetArea)
        tabs = {
            "Friction Curves": self._curves,
            "Compare": self.differences,
            "What If": self.marking.dock,
            "Import Report": self.report,
            "Analysis": self.analysis,
            "Tests": self.metrics,
            "Doctor": self.doctor,
            "Tune": self.tune,
        }
        for title, panel in tabs.items():
            self.tabifyDockWidget(telemetry, self._dock(title, panel, Area.BottomDockWidgetArea))
        self.marking.began.connect(lambda: self.show_dock("What If"))
        self.docks["Import Report"].hide()
        telemetry.raise_()

    def show_dock(self, title: str) -> None:
        self.docks[title].show()
        self.docks[title].raise_()

    def _dock(self, title: str, panel: QWidget, area: Area) -> QDockWidget:
        dock = self.docks[title] = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(panel)
        dock.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # As for the window, should it float.
        dock.visibilityChanged.connect(self.live.redraw)
        self.addDockWidget(area, dock)
        return dock

    def _restore_layout(self) -> None:
        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 900)))
        self.resizeDocks(
            [self.docks["Telemetry"]],
            [max(self.height() * 2 // 5, LEAST_DOCK_HEIGHT)],
            Qt.Orientation.Vertical,
        )
        self._first_layout = self.saveState()
        geometry, state = (settings().value(f"window/{key}") for key in ("geometry", "docks"))
        if isinstance(geometry, QByteArray) and isinstance(state, QByteArray):
            self.restoreGeometry(geometry)
            self.restoreState(state)

    def reset_layout(self) -> None:
        self.restoreState(self._first_layout)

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
        self.loader.ready.connect(self.live.start)
        self.loader.start()

    def _say_compiling(self) -> None:
        self.viewport.set_message(
            "Compiling the physics engine…\nThis happens once. You can edit meanwhile."
        )

    def _say_failed(self, reason: str) -> None:
        self.viewport.set_message(f"The physics engine could not start: {reason:.300}")

    def _show_title(self) -> None:
        mark = "*" if self.document.modified else ""
        name = self.document.car.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}{mark} — Handling Workbench")

    def _show_drive(self, drive: Drive) -> None:
        if not self.telemetry.visibleRegion().isEmpty():
            self.telemetry.show_drive(drive)
        edited = self.side_by_side.rival if self.inspected.edits_b else drive
        for panel in (self.inspector, cast(CurveEditor | None, self._curves.panel)):
            if edited and panel and not panel.visibleRegion().isEmpty():
                panel.show_drive(edited)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.end_typing()
        filings = self.filing, self.filing_b
        checks = self.filing.may_discard, self.tune.proposal.may_close, self.filing_b.may_discard
        if self.asks_before_closing and not all(check() for check in checks):
            event.ignore()
            return
        settings().setValue("window/geometry", self.saveGeometry())
        settings().setValue("window/docks", self.saveState())
        for filing in filings:
            filing.stop()
        self.watching.stop()
        self.metrics.stop()
        self.doctor.stop()
        self.tune.stop()
        self.loader.stop()
        self.marking.reruns.stop()
        self.live.stop()
