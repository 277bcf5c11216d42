"""The chosen handle's exact values. While the bar has the keyboard, the arrows nudge the handle."""

from collections.abc import Sequence
from functools import partial
from math import floor, log10

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QSizePolicy, QWidget

from ui.curves.handle import HANDLES
from ui.curves.kinds import Point
from ui.curves.plot import CurvePlot
from ui.edit_context import EditContext
from ui.widgets import plain_label, row, tooltip
from workbench import InputError
from workbench.common.arithmetic import evaluate

ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
SHIFT_STEPS = 10
KEYS = "Arrows nudge the handle, with Shift for more. Esc gives them back to the car."


def _shown(plot: CurvePlot, place: Point) -> Point:
    return Point(place.slip * plot.slip_scale, place.grip)


class HandleBar(QWidget):
    in_use = Signal(int)  # 1 while a handle is chosen.

    def __init__(self, editing: EditContext, plots: Sequence[CurvePlot]) -> None:
        super().__init__()
        self._editing, self._plots = editing, plots
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.title = plain_label(role="hint")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.fields = {name: QLineEdit() for name in Point._fields}
        self._values = QWidget()
        values = row(self._values)
        for name, field in self.fields.items():
            field.setFixedWidth(56)
            field.editingFinished.connect(partial(self._typed, name))
            field.returnPressed.connect(self.setFocus)
            values.addWidget(plain_label(name.title()))
            values.addWidget(field)
        layout = row(self, spacing=8)
        layout.addWidget(self._values)
        layout.addWidget(self.title, 1)
        # A shortcut takes its key before the window can give it to the car.
        for key, (right, up) in ARROWS.items():
            for chord, steps in ((key, 1), (f"Shift+{key}", SHIFT_STEPS)):
                shortcut = QShortcut(QKeySequence(chord), self)
                shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
                shortcut.activated.connect(partial(self._nudge, right * steps, up * steps))
        for plot in plots:
            plot.handle_chosen.connect(partial(self.take, plot))
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)
        editing.changed.connect(self.refresh)
        self.refresh()

    def _chosen(self) -> tuple[CurvePlot, Point] | None:
        for plot in self._plots:
            if handle := plot.chosen:
                return plot, plot.shown_for(handle).handles[handle.point]
        return None

    def take(self, owner: CurvePlot | None) -> None:
        for plot in self._plots:
            if plot is not owner:
                plot.end_gesture()
                plot.choose(None)
        self.refresh()
        if owner:
            self.setFocus()

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is None:  # A held arrow's release will not reach us.
            self._end_nudge()
        elif not self.isAncestorOf(new) and self._chosen():
            self.take(None)
        elif isinstance(new, QLineEdit) and self.isAncestorOf(new):
            QTimer.singleShot(0, new, new.selectAll)

    def refresh(self) -> None:
        chosen = self._chosen()
        if chosen and (handle := chosen[0].chosen):
            plot, place = chosen
            shown = plot.shown_for(handle)
            self._say(f"{HANDLES[handle.point][1]}: arrows nudge, Esc ends", KEYS)
            for field, value in zip(self.fields.values(), _shown(plot, place), strict=True):
                field.setText(f"{value:.4g}")
            self.fields["slip"].setReadOnly(handle.point in ("static", "sliding"))
            self.fields["slip"].setToolTip(plot.shown_axis(shown.graph).label)
            self.fields["grip"].setToolTip("grip, × load")
        else:
            if self.hasFocus():
                self.clearFocus()
                self._editing.typing_done.emit()
        self.in_use.emit(int(bool(chosen)))

    def _say(self, text: str, more: str) -> None:
        self.title.setText(text)
        self.title.setToolTip(tooltip(more))

    def _typed(self, name: str) -> None:
        field = self.fields[name]
        if field.isModified() and (chosen := self._chosen()):
            plot, place = chosen
            field.setModified(False)
            try:
                value = evaluate(field.text(), getattr(_shown(plot, place), name))
            except InputError as error:
                self.refresh()
                self._say(str(error), str(error))
            else:
                scale = plot.slip_scale if name == "slip" else 1.0
                plot.place(place._replace(**{name: value / scale}))

    def _nudge(self, right: int, up: int) -> None:
        """A key that is held down makes one undo step."""
        if chosen := self._chosen():
            plot, (slip, grip) = chosen
            ends = _shown(plot, Point(*plot.extent))
            across, high = (10.0 ** floor(log10(end) - 2 + 1e-9) for end in ends)
            across /= plot.slip_scale
            plot.place(Point(slip + right * across, grip + up * high), final=False)

    def _end_nudge(self) -> None:
        for plot in self._plots:
            plot.end_gesture()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and QKeySequence(event.key()).toString() in ARROWS:
            self._end_nudge()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
            return
        for field in self.fields.values():
            field.setModified(False)
        for plot in self._plots:
            plot.end_gesture(keep=False)
        self.setFocus()
        self.take(None)
