"""What a test has left behind."""

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication, QMenu
from shiboken6 import isValid


def leaks(widgets_before, timers):
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    widgets = [w for w in QApplication.topLevelWidgets() if w not in widgets_before]
    widgets = [w for w in widgets if not isinstance(w, QMenu)]  # pyqtgraph's have no parent.
    return [repr(each) for each in (*widgets, *(t for t in timers if isValid(t) and t.isActive()))]
