"""The workspaces, each of which arranges the docks for one job and remembers the user's changes."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget, QWidget

from ui.settings import settings

Area = Qt.DockWidgetArea
Tabs = tuple[str, ...]


class Workspace(NamedTuple):
    tip: str
    right: Tabs
    bottom: dict[Tabs, int]  # Side by side, each with its share of the width.
    height: float  # Of the bottom docks, as a share of the window's.


WORKSPACES = {
    "Drive": Workspace(
        "Drive and edit, with the friction curves and the telemetry",
        ("Inspector", "Surfaces"),
        {("Friction Curves",): 1, ("Telemetry",): 1},
        0.34,
    ),
    "Compare": Workspace(
        "Two cars or two handling models, side by side",
        ("Compare", "Inspector"),
        {("Friction Curves",): 1, ("Telemetry",): 1},
        0.34,
    ),
    "Test": Workspace(
        "The standard handling tests, and the doctor's findings",
        ("Doctor", "Inspector"),
        {("Tests", "Telemetry"): 1},
        0.46,
    ),
    "Tune": Workspace(
        "Say what you want, and search for the values",
        ("Inspector", "Compare"),
        {("Tune",): 1},
        0.46,
    ),
    "Analyse": Workspace(
        "Study the whole drive, and drive a part of it again with other values",
        ("Inspector",),
        {("Analysis", "What If"): 1},
        0.46,
    ),
}
CUSTOM = "Custom"  # The one layout of a release that had no workspaces.
LEFT_DOCK = "Presets"
RIGHT_SHARE, RIGHT_WIDTHS = 0.24, (360, 460)


def _setting(name: str) -> str:
    return "window/docks" if name == CUSTOM else f"workspaces/{name}"


class Workspaces(QObject):
    changed = Signal()

    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget]) -> None:
        super().__init__(window)
        self._window = window
        window.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        window.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self.docks = {title: QDockWidget(title, window) for title in panels}
        for title, dock in self.docks.items():
            dock.setObjectName(title)  # Saved layouts know it by this.
            dock.setWidget(panels[title])
            dock.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # As for the window, should it float.
        self.names = [*WORKSPACES, *([CUSTOM] if self._stored(CUSTOM) else [])]
        last = settings().value("window/workspace", CUSTOM)
        self.current = last if last in self.names else self.names[0]
        self._is_arranged = False
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and not self._is_arranged:
            self.restore()  # Only now is the window's size known.
        elif isinstance(event, QResizeEvent) and self._is_arranged and event.oldSize().height() > 0:
            # Qt would give all of the change to the viewport.
            scale, window = event.size().height() / event.oldSize().height(), self._window
            below = [
                dock
                for dock in self.docks.values()
                if window.dockWidgetArea(dock) == Area.BottomDockWidgetArea
                and not dock.visibleRegion().isEmpty()
            ]
            heights = [round(scale * dock.height()) for dock in below]
            window.resizeDocks(below, heights, Qt.Orientation.Vertical)
        return False

    def switch_to(self, name: str) -> None:
        if name != self.current:
            self.save()
            self.current = name
            self.restore()
        self.changed.emit()

    def save(self) -> None:
        if self._is_arranged:
            settings().setValue(_setting(self.current), self._window.saveState())
        settings().setValue("window/workspace", self.current)

    def restore(self) -> None:
        self._is_arranged = True
        self._arrange()  # First, so that a dock that is newer than the saved layout has a place.
        if state := self._stored(self.current):
            self._window.restoreState(state)
        self._hide_stale_tabs()

    def reset(self) -> None:
        settings().remove(_setting(self.current))
        if self.current == CUSTOM:
            self.names.remove(CUSTOM)
            self.current = self.names[0]
        self.restore()
        self.changed.emit()

    def show_dock(self, title: str) -> None:
        """In this workspace if it is there, and otherwise in the first that it belongs to."""
        homes = [
            name
            for name, each in WORKSPACES.items()
            if any(title in tabs for tabs in (each.right, *each.bottom))
        ]
        if self.docks[title].isHidden() and homes and self.current not in (*homes, CUSTOM):
            self.switch_to(homes[0])
        self.docks[title].show()
        self.docks[title].raise_()

    def _hide_stale_tabs(self) -> None:
        """Qt leaves the tab bars of the layout before on show. It puts back those in use."""
        own = Qt.FindChildOption.FindDirectChildrenOnly
        for bar in self._window.findChildren(QTabBar, options=own):
            bar.setGeometry(-100, -100, 1, 1)
        if layout := self._window.layout():
            layout.invalidate()

    def _stored(self, name: str) -> QByteArray | None:
        state = settings().value(_setting(name))
        return state if isinstance(state, QByteArray) else None

    def _arrange(self) -> None:
        window, docks = self._window, self.docks
        _, right, bottom, height = WORKSPACES.get(self.current, WORKSPACES["Drive"])
        for dock in docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        window.addDockWidget(Area.LeftDockWidgetArea, docks[LEFT_DOCK])
        window.addDockWidget(Area.RightDockWidgetArea, side := docks[right[0]])
        below = [docks[tabs[0]] for tabs in bottom]
        for dock in below:
            window.addDockWidget(Area.BottomDockWidgetArea, dock)
        shown = [title for tabs in (right, *bottom) for title in tabs]
        for first, *others in (right, *bottom):
            for title in others:
                window.tabifyDockWidget(docks[first], docks[title])
        for title, dock in docks.items():
            if title not in (*shown, LEFT_DOCK):  # Where it will be if it is asked for.
                window.tabifyDockWidget(below[-1], dock)
        for title, dock in docks.items():
            dock.setVisible(title in shown)
        for dock in (side, *below):
            dock.raise_()
        width = min(max(round(RIGHT_SHARE * window.width()), RIGHT_WIDTHS[0]), RIGHT_WIDTHS[1])
        unit = (window.width() - width) // sum(bottom.values())
        widths = [width, *(unit * share for share in bottom.values())]
        window.resizeDocks([side, *below], widths, Qt.Orientation.Horizontal)
        window.resizeDocks(below[:1], [round(height * window.height())], Qt.Orientation.Vertical)
