"""The menu bar and the toolbar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar

from ui import theme
from ui.compare.menu import CompareMenu
from ui.inspector.car_bar import CarBar
from ui.timeline.run_filing import open_run, save_run
from ui.units import SPEED_UNITS
from ui.viewport.camera import Mode
from ui.widgets import literal
from ui.window.filing import recent_files
from ui.window.key_sheet import show_key_sheet
from ui.window.unity_check import UnityCheck
from workbench.export import FORMATS
from workbench.proving_ground import PLACES

if TYPE_CHECKING:
    from ui.window.main_window import MainWindow

APPLY = "Apply to Unity File…"
SLOW_PACES = {"Half Speed": 0.5, "Quarter Speed": 0.25, "Tenth Speed": 0.1}


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._file_menu()
        edit = window.menuBar().addMenu("&Edit")
        self._add(edit, "Undo", lambda: window.inspected.document.undo(), "Ctrl+Z")
        self._add(edit, "Redo", lambda: window.inspected.document.redo(), "Ctrl+Shift+Z", "Ctrl+Y")
        view = window.menuBar().addMenu("&View")
        self._scene_actions(view)
        view.addActions([dock.toggleViewAction() for dock in window.docks.values()])
        view.addSeparator()
        self._units_menu(view.addMenu("&Units"))
        self._add(view, "Reset Layout", window.reset_layout)
        self._drive_menu()
        self.compare = CompareMenu(window, self._add)
        self.compare.button.setToolButtonStyle(self.toolbar.toolButtonStyle())
        self.toolbar.insertWidget(self.actions[APPLY], self.compare.button)
        keys = partial(show_key_sheet, window, self.actions)
        self._add(window.menuBar().addMenu("&Help"), "Keys", keys, "F1", "?")
        window.live.gamepad.pressed.connect(lambda name: self.actions[name].trigger())
        window.editing.changed.connect(self._refresh)
        window.inspected.changed.connect(self._name_undo)
        window.comparison.b_changed.connect(self._name_undo)
        self._refresh()
        self._name_undo()

    def _add(self, menu: QMenu, text: str, act: Callable[[], object], *keys: str) -> QAction:
        action = self.actions[text] = menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(self._window.end_typing)
        action.triggered.connect(lambda: act())
        return action

    def _add_choices(self, menu: QMenu, choices: dict[str, Callable[[], object]]) -> QActionGroup:
        group = QActionGroup(menu)
        for text, act in choices.items():
            group.addAction(self._add(menu, text, act)).setCheckable(True)
        group.actions()[0].setChecked(True)
        return group

    def _scene_actions(self, view: QMenu) -> None:
        viewport, menu = self._window.viewport, view.addMenu("&Camera")
        modes = self._add_choices(menu, {m.value: partial(viewport.set_camera, m) for m in Mode})

        def next_camera() -> None:
            cameras = modes.actions()
            cameras[(cameras.index(modes.checkedAction()) + 1) % len(cameras)].trigger()

        menu.addSeparator()
        self._add(menu, "Next Camera", next_camera, "C")
        self._add(view, "Frame the Car", viewport.frame_car, "F")
        x_ray = self._add(view, "X-Ray", lambda: viewport.set_x_ray(x_ray.isChecked()), "X")
        x_ray.setCheckable(True)
        view.addSeparator()

    def _slow_motion_actions(self, menu: QMenu) -> None:
        def set_pace() -> None:
            pace = SLOW_PACES[paces.checkedAction().text()]
            self._window.live.set_pace(pace if slow.isChecked() else 1.0)

        def choose_pace() -> None:
            slow.setChecked(True)
            set_pace()

        slow = self._add(menu, "Slow Motion", set_pace, "T")
        slow.setCheckable(True)
        rates = menu.addMenu("Slow Motion Rate")
        paces = self._add_choices(rates, dict.fromkeys(SLOW_PACES, choose_pace))
        self.actions["Quarter Speed"].setChecked(True)

    def _file_menu(self) -> None:
        filing, menu = self._window.filing, self._window.menuBar().addMenu("&File")
        exporting = self._window.exporting
        self._add(menu, "Open…", filing.choose_and_open, "Ctrl+O")
        self._add(menu, "Open Project Folder…", filing.choose_project, "Ctrl+Shift+O")
        self.recent = menu.addMenu("Open Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        menu.addSeparator()
        self._add(menu, "Save", filing.save, "Ctrl+S")
        self._add(menu, "Save As…", filing.save_as, "Ctrl+Shift+S")
        apply = self._add(menu, APPLY, exporting.apply, "Ctrl+U")
        apply.setIconText("Apply to Unity")
        apply.setToolTip("Show the diff, then write your edits into the Unity file (Ctrl+U)")
        self.export = menu.addMenu("&Export")
        for kind in FORMATS:
            keys = ["Ctrl+E"] if kind.needs_source else []
            action = self._add(
                self.export, f"{kind.label}…", partial(exporting.export, kind), *keys
            )
            action.setWhatsThis(f"Export {action.text()}")  # For the key sheet.
        check = self._add(menu, "Check Against My Unity…", self._check_unity)
        menu.addSeparator()
        opening = self._add(menu, "Open Run…", partial(open_run, self._window))
        saving = self._add(menu, "Save Run…", partial(save_run, self._window))
        for action in (check, opening, saving):  # They need the compiled engine.
            action.setEnabled(False)
            self._window.live.started.connect(partial(action.setEnabled, True))
        menu.addSeparator()
        self._add(menu, "Quit", self._window.close, "Ctrl+Q")

    def _units_menu(self, menu: QMenu) -> None:
        editing, group = self._window.editing, QActionGroup(menu)
        for unit in SPEED_UNITS:
            action = self._add(menu, unit.name, partial(editing.set_speed_unit, unit))
            action.setCheckable(True)
            action.setChecked(unit == editing.speed_unit)
            group.addAction(action)

    def _check_unity(self) -> None:
        check = self._window.findChild(UnityCheck) or UnityCheck(self._window)
        check.show()
        check.raise_()

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            self.recent.addAction(literal(str(path)), partial(self._window.filing.open, path))
        if self.recent.isEmpty():
            self.recent.addAction("No recent files").setEnabled(False)

    def _drive_menu(self) -> None:
        live, menu = self._window.live, self._window.menuBar().addMenu("&Drive")
        pause = self._add(menu, "Pause", lambda: None, "P")
        pause.setCheckable(True)
        pause.toggled.connect(live.set_paused)
        step = self._add(menu, "Step", live.step, ".")
        step.triggered.connect(lambda: pause.setChecked(True))
        self._slow_motion_actions(menu)
        self._add(menu, "Reset", live.reset, "R")
        places = menu.addMenu("&Go To")
        for place in PLACES:
            self._add(places, place.name, partial(live.go_to, place))
        mute = self._add(menu, "Mute", lambda: None, "M")
        mute.setCheckable(True)
        mute.setChecked(live.muted)
        mute.toggled.connect(live.set_muted)
        self._window.timeline.add_actions(menu, self._add, pause)
        self.toolbar = QToolBar("Drive", movable=False, iconSize=QSize(14, 14))
        self.toolbar.setObjectName("drive")
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.toggleViewAction().setVisible(False)
        self.toolbar.addWidget(CarBar(self._window.editing))
        for name in ("Pause", "Step", "Slow Motion", "Reset", "Mute"):
            action = self.actions[name]
            action.setIcon(theme.icon(name.lower().replace(" ", "-")))
            action.setIconVisibleInMenu(False)
            action.setToolTip(f"{name} ({action.shortcut().toString()})")
            self.toolbar.addAction(action)
        self.toolbar.addSeparator()
        self.toolbar.addAction(self.actions[APPLY])
        self._window.addToolBar(self.toolbar)

    def _name_undo(self) -> None:
        editing = self._window.inspected
        document, car = editing.document, f" in {editing.letter}" if editing.other_car else ""
        for name, steps in (("Undo", document.undo_steps), ("Redo", document.redo_steps)):
            label = f" {literal(steps[-1].label)}{car}" if steps else ""
            self.actions[name].setEnabled(bool(steps))
            self.actions[name].setText(name + label)

    def _refresh(self) -> None:
        document = self._window.document
        self._window.viewport.set_speed_unit(self._window.editing.speed_unit)
        self.actions[APPLY].setEnabled(bool(document.car.source))
        for kind in FORMATS:
            usable = bool(document.car.source) or not kind.needs_source
            self.actions[f"{kind.label}…"].setEnabled(usable)
