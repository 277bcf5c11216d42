"""Every command, declared once for the menus, the toolbar, the key sheet and the gamepad."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from ui import theme
from ui.widgets import empty_menu, tooltip


@dataclass(frozen=True)
class Action:
    id: str
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None  # The state lives elsewhere, and `run` changes it.
    label: Callable[[], str] | None = None  # In the menu, where that says more than `text`.
    icon: str = ""
    button: str = ""  # On the toolbar, where `text` is too long.
    tip: str = ""
    words: str = ""  # Others that a user may search for it by.
    shown: Callable[[], object] = lambda: True


@dataclass(frozen=True)
class Menu:
    """None among its rows is a separator. Rows that are a function are listed when it opens."""

    title: str
    rows: "Sequence[Action | Menu | QAction | None] | Callable[[], Iterable[Action]]"


class Actions(QObject):
    """The QActions of the declared rows, by id."""

    about_to_run = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: dict[str, Action] = {}
        self.menus: dict[str, QMenu] = {}  # By title.
        self._actions: dict[str, QAction] = {}

    def __getitem__(self, key: str) -> QAction:
        return self._actions[key]

    def add_menu(self, parent: Any, menu: Menu) -> None:
        """`parent` is a menu or the menu bar."""
        made = self.menus[menu.title.replace("&", "")] = parent.addMenu(menu.title)
        made.setObjectName(menu.title)
        if callable(menu.rows):
            made.aboutToShow.connect(partial(self._list, made, menu.rows))
            return
        for row in menu.rows:
            if isinstance(row, Menu):
                self.add_menu(made, row)
            elif isinstance(row, Action):
                self.rows[row.id], self._actions[row.id] = row, self._add(made, row)
            elif row:
                made.addAction(row)
            else:
                made.addSeparator()

    def trigger_key(self, key: str) -> None:
        for each, row in self.rows.items():
            if key in row.keys:
                self._actions[each].trigger()

    def refresh(self) -> None:
        for key, row in self.rows.items():
            action = self._actions[key]
            action.setVisible(bool(row.shown()))  # Qt disables what is hidden.
            action.setEnabled(bool(row.enabled()))
            if row.checked:
                action.setChecked(row.checked())
            if row.label:
                action.setText(row.label())

    def _list(self, menu: QMenu, rows: Callable[[], Iterable[Action]]) -> None:
        empty_menu(menu)
        for row in rows():
            self._add(menu, row).setEnabled(bool(row.enabled()))

    def _add(self, menu: QMenu, row: Action) -> QAction:
        action = menu.addAction(row.text)
        action.setShortcuts([QKeySequence(key) for key in row.keys])
        action.setCheckable(bool(row.checked))
        if row.icon:
            action.setIcon(theme.icon(row.icon))
            action.setIconVisibleInMenu(False)
        if row.button:
            action.setIconText(row.button)
        action.setToolTip(
            tooltip(row.tip or row.text)
        )  # Or Qt would use a label, which names a car.
        if row.keys:
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{row.tip or row.text} ({keys})")
        action.triggered.connect(lambda: self._run(row))
        return action

    def _run(self, row: Action) -> None:
        self.about_to_run.emit()
        if row.shown() and row.enabled():  # A key may come before the next refresh.
            row.run()
        self.refresh()
