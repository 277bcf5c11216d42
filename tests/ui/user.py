"""Works the window with mouse and keys, and answers its dialogs."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QFileDialog,
    QLineEdit,
    QWidget,
)
from shiboken6 import isValid

PATIENCE = 60_000  # ms. Only a failing test waits this long.
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def activated(window):
    """Asks again at each look: X drops a request that comes while another window is closing."""
    if not window.isActiveWindow():
        window.activateWindow()
    return window.isActiveWindow()


def is_blocked(window):
    return QApplication.activeModalWidget() not in (None, window)


class User:
    """Events enter at the window, so Qt routes them by focus and position as it does real ones."""

    def __init__(self, window, qtbot):
        self.window, self._qtbot = window, qtbot
        self.answers, self.surprises, self.messages = [], [], []
        self.watcher = QTimer(interval=5)
        self.watcher.timeout.connect(self._notice_dialog)
        self.watcher.start()

    def wait_until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def wait_for_files(self):
        """Until no file is being read or written."""
        self.wait_until(lambda: not self.window.files["A"].job)
        self._come_back(self.window)

    def find(self, name):
        """An inspector widget by its field path, scrolled into view."""
        QApplication.processEvents()
        widget = self.window.findChild(QWidget, name)
        assert widget.isVisible()
        self.window.inspector.scroll_area.ensureWidgetVisible(widget)
        return widget

    def show_dock(self, title):
        self.window.workspaces.show_dock(title)
        QApplication.processEvents()

    def hold(self, *keys):
        for key in keys:
            self._key(QTest.keyPress, key)

    def release(self, *keys):
        for key in keys:
            self._key(QTest.keyRelease, key)

    def press(self, *keys):
        for key in keys:
            self._key(QTest.keyClick, key)

    def repeat(self, letter):
        """What the system sends while a key stays down."""
        for kind in (QEvent.Type.KeyRelease, QEvent.Type.KeyPress):
            event = QKeyEvent(kind, ord(letter.upper()), PLAIN, letter, autorep=True)
            QApplication.sendEvent(QApplication.focusWidget(), event)

    def type_into(self, field, text):
        """The field is a widget, or a path in the inspector."""
        field = self.find(field) if isinstance(field, str) else field
        self.click(field)
        self.wait_until(field.hasSelectedText)
        self.type(text)

    def type(self, text):
        for letter in text:
            QTest.keyClick(QApplication.focusWindow(), letter)

    def enter(self, field, text):
        self.type_into(field, text)
        self.press("Return")

    def click(self, widget, at=None, button=LEFT):
        QApplication.processEvents()
        top = widget.window()
        point = widget.mapTo(top, widget.rect().center() if at is None else at)
        QTest.mouseClick(top.windowHandle(), button, PLAIN, point)
        self._come_back(top)

    def drag(self, widget, start, by, meanwhile=lambda: None):
        top = widget.window()
        handle, start = top.windowHandle(), widget.mapTo(top, start)
        QTest.mouseMove(handle, start)
        QTest.mousePress(handle, LEFT, PLAIN, start)
        for share in (0.25, 0.5, 0.75, 1.0):
            QTest.qWait(15)  # pyqtgraph drops moves that come less than 10 ms apart.
            QTest.mouseMove(handle, start + QPoint(*by) * share)
        meanwhile()
        QTest.mouseRelease(handle, LEFT, PLAIN, start + QPoint(*by))

    def choose(self, action):
        action.trigger()
        self._come_back(self.window)

    def drive(self, seconds, *keys):
        """Steps the car with these keys down, and returns the telemetry of those steps."""
        drive = self.window.live.drive
        steps = round(seconds / drive.engine.timestep)
        self.hold(*keys)
        for _ in range(steps):
            drive.step()
        self.release(*keys)
        self.window.live.redraw()
        run = drive.run()
        return {name: np.array(run[name][-steps:]) for name in run}

    def will_answer(self, button, text=None):
        """In the next dialog, fills in the text and clicks the button with this label."""
        self.answers.append((button, text))

    def will_do(self, steps):
        """Calls `steps` with the next dialog, which they must close."""
        self.answers.append((steps, None))

    def pixels_of(self, widget, colour):
        """The x and y of each pixel of this colour."""
        image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
        pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
        return np.argwhere(pixels == QColor(colour).rgb())[:, ::-1] / image.devicePixelRatio()

    def _key(self, send, key):
        chord, top = QKeySequence(key)[0], QApplication.activeWindow() or self.window
        self._come_back(top)  # Shortcuts reach only the active window.
        send(top.windowHandle(), chord.key(), chord.keyboardModifiers())
        self._come_back(top)

    def _come_back(self, top):
        """With no window manager, nothing gives the focus back after a dialog."""

        def is_back():
            if not isValid(top) or not top.isVisible() or is_blocked(top):
                return True
            if self.messages and not QApplication.activePopupWidget():
                # Qt waits 100 ms before it believes that a closed dialog took the focus along.
                top.activateWindow()
                QApplication.sync()
            return activated(top)

        self.wait_until(is_back)

    def _notice_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.isVisible() and not dialog.property("noticed"):
            dialog.setProperty("noticed", True)
            QTimer.singleShot(0, dialog, lambda: self._answer(dialog))  # It may open another.

    def _answer(self, dialog):
        self.messages.append(dialog.text() if hasattr(dialog, "text") else dialog.windowTitle())
        label, text = self.answers.pop(0) if self.answers else (None, None)
        if callable(label):
            try:
                label(dialog)
            except BaseException:
                dialog.done(0)
                raise
            return
        buttons = {b.text().replace("&", ""): b for b in dialog.findChildren(QAbstractButton)}
        if not label or label not in buttons:
            self.surprises.append((self.messages[-1], list(buttons)))
            for each in QApplication.topLevelWidgets():  # Or one beneath it would wait for good.
                if each.isModal() and each.isVisible():
                    each.done(0)
            return
        field = dialog.findChild(QLineEdit)
        if text is not None and isinstance(dialog, QFileDialog):
            # Until it has the focus, the field and the list of files rewrite each other.
            for view in dialog.findChildren(QAbstractItemView):
                view.clearSelection()
            with QSignalBlocker(field):
                field.setText(str(text))
            dialog.accept()
            return
        if text is not None:
            field.selectAll()
            field.insert(str(text))
        self.wait_until(buttons[label].isEnabled)
        buttons[label].click()
