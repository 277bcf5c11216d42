"""Ends a drag whose release would come too late, or never."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from ui.edit_context import EditContext

_LEFT = Qt.MouseButton.LeftButton
# Qt tells no widget of the release while it is hidden, or beneath a dialog.
_LOSES_THE_MOUSE = QEvent.Type.Hide, QEvent.Type.WindowBlocked


class DragWatch(QObject):
    """Make one as a drag begins. Keys still work meanwhile, and may even bring another car."""

    def __init__(self, widget: QWidget, editing: EditContext) -> None:
        super().__init__(widget)
        self._widget, self._editing = widget, editing
        self._car = editing.car_identity
        widget.installEventFilter(self)
        editing.changed.connect(self._follow_car)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _LOSES_THE_MOUSE:
            self._release()
        elif isinstance(event, QMouseEvent) and not event.buttons() & _LEFT:
            self.deleteLater()
        return False

    def _follow_car(self) -> None:
        if self._car != self._editing.car_identity:
            self._release()

    def _release(self) -> None:
        """Posted, since the panels may be in the middle of showing a change."""
        kind, nowhere = QEvent.Type.MouseButtonRelease, QPointF()
        held = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        QApplication.postEvent(self._widget, QMouseEvent(kind, nowhere, nowhere, _LEFT, *held))
