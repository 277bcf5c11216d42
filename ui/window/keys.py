"""Which key presses drive the car, wherever in the window the focus is."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDockWidget,
    QLineEdit,
    QWidget,
)

from workbench.keyboard import Key

_LETTERS: dict[int, Key] = {
    Qt.Key.Key_W: Key.ACCELERATE,
    Qt.Key.Key_S: Key.BRAKE,
    Qt.Key.Key_A: Key.LEFT,
    Qt.Key.Key_D: Key.RIGHT,
    Qt.Key.Key_E: Key.SHIFT_UP,
    Qt.Key.Key_Q: Key.SHIFT_DOWN,
}
_NAVIGATION: dict[int, Key] = {
    Qt.Key.Key_Up: Key.ACCELERATE,
    Qt.Key.Key_Down: Key.BRAKE,
    Qt.Key.Key_Left: Key.LEFT,
    Qt.Key.Key_Right: Key.RIGHT,
    Qt.Key.Key_Space: Key.HANDBRAKE,
}
DRIVING_KEYS = _LETTERS | _NAVIGATION
_TAKES_TEXT = (QLineEdit, QAbstractSpinBox)
# Only Tab gives these the focus.
_TAKES_NAVIGATION = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox)
_SHORTCUT = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)
_STAYS_IN_WINDOW = (
    Qt.FocusReason.MouseFocusReason,
    Qt.FocusReason.TabFocusReason,
    Qt.FocusReason.BacktabFocusReason,
    Qt.FocusReason.OtherFocusReason,
)


class DrivingKeys(QObject):
    """Follows the focus, and lets every key go whenever its release might not reach us."""

    changed = Signal(set)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._down: set[int] = set()
        self._drove: set[int] = set()  # Keys whose latest press went to the car.
        window.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new:
            new.installEventFilter(self)
        if not new or not self._drives_from(new):
            self._hold(set())

    def _drives_from(self, focus: QWidget) -> bool:
        top = focus.window()
        ours = top is self._window or isinstance(top, QDockWidget)
        return ours and not isinstance(focus, _TAKES_TEXT)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in DRIVING_KEYS:
            return self._take(event)
        if isinstance(event, QFocusEvent):
            if event.lostFocus() and event.reason() not in _STAYS_IN_WINDOW:
                self._hold(set())
        elif event.type() == QEvent.Type.WindowDeactivate:
            self._hold(set())
        return False

    def _take(self, event: QKeyEvent) -> bool:
        key = event.key()
        if event.type() == QEvent.Type.KeyRelease and key in self._down:
            if not event.isAutoRepeat():
                self._hold(self._down - {key})
            return True
        if event.type() != QEvent.Type.KeyPress:
            return False
        if not event.isAutoRepeat():
            self._drove.discard(key)
        focus = QApplication.focusWidget() or self._window
        if (
            event.modifiers() & _SHORTCUT
            or not self._drives_from(focus)
            or (key in _NAVIGATION and isinstance(focus, _TAKES_NAVIGATION))
        ):
            return key in self._drove  # A key held since driving must not fill a field with "www".
        self._drove.add(key)
        self._hold(self._down | {key})
        return True

    def _hold(self, keys: set[int]) -> None:
        if keys != self._down:
            self._down = keys
            self.changed.emit({DRIVING_KEYS[key] for key in keys})
