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
    QPlainTextEdit,
    QWidget,
)

from ui.driving.bindings import KeyBindings
from ui.driving.key_positions import position_of

_NAVIGATION = ("Up", "Down", "Left", "Right", "Space", "Return", "Enter")
_LAST_LATIN = 0xFF
_TAKES_TEXT = (QLineEdit, QPlainTextEdit, QAbstractSpinBox)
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
# A modal dialog blocks the window at once, and takes the focus only later.
_LEAVES_WINDOW = (QEvent.Type.WindowDeactivate, QEvent.Type.WindowBlocked)


class DrivingKeys(QObject):
    """Follows the focus, and lets every key go whenever its release might not reach us."""

    changed = Signal(set)
    # The position of a key with a letter that is not Latin, which no shortcut would match.
    other_letter_pressed = Signal(str)

    def __init__(self, window: QWidget, bindings: KeyBindings) -> None:
        super().__init__(window)
        self._window, self._bindings = window, bindings
        self._down: set[str] = set()
        self._drove: set[str] = set()  # Keys whose latest press went to the car.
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
        if isinstance(event, QKeyEvent):
            return self._take(event)
        if isinstance(event, QFocusEvent):
            if event.lostFocus() and event.reason() not in _STAYS_IN_WINDOW:
                self._hold(set())
        elif event.type() in _LEAVES_WINDOW:
            self._hold(set())
        return False

    def _take(self, event: QKeyEvent) -> bool:
        key, kind = position_of(event), event.type()
        if kind == QEvent.Type.KeyRelease:
            was_down = key in self._down
            if not event.isAutoRepeat():
                self._hold(self._down - {key})
            return was_down
        focus = QApplication.focusWidget() or self._window
        is_free = (
            not event.modifiers() & _SHORTCUT
            and self._drives_from(focus)
            and not (key in _NAVIGATION and isinstance(focus, _TAKES_NAVIGATION))
        )
        drives = is_free and bool(self._bindings.control_at(key))
        if kind == QEvent.Type.ShortcutOverride:
            if wins := drives and len(key) == 1:  # Over a command that has its letter.
                event.accept()
            return wins
        if not event.isAutoRepeat():
            self._drove.discard(key)
        if drives:
            self._drove.add(key)
            self._hold(self._down | {key})
        elif is_free and len(key) == 1 and event.key() > _LAST_LATIN:
            self.other_letter_pressed.emit(key)
            return True
        return key in self._drove  # A key held since driving must not fill a field with "www".

    def _hold(self, keys: set[str]) -> None:
        if keys != self._down:
            self._down = keys
            self.changed.emit(set(filter(None, map(self._bindings.control_at, keys))))
