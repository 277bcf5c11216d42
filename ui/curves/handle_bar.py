"""The chosen handle's exact values. While the bar has the keyboard, the arrows nudge the handle."""

from collections.abc import Sequence
from functools import partial
from math import floor, log10

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QSizePolicy, QWidget

from ui.curves.kinds import Point
from ui.curves.plot import HANDLES, CurvePlot
from ui.editing import Editing
from ui.widgets import plain_label, row, tooltip
from workbench import InputError
from workbench.arithmetic import evaluate

ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
SHIFT_STEPS = 10
HINT = "Drag a handle, or click it to nudge and type."
KEYS = "Arrows nudge the handle, with Shift for more. Esc gives them back to the car."


class HandleBar(QWidget):
    def __init__(self, editing: Editing, plots: Sequence[CurvePlot]) -> None:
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
            plot.handle_chosen.connect(partial(self._take, plot))
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)
        editing.changed.connect(self._refresh)
        self._refresh()

    def _chosen(self) -> tuple[CurvePlot, Point] | None:
        for plot in self._plots:
            if handle := plot.chosen:
                return plot, plot.shown_for(handle).handles[handle.point]
        return None

    def _take(self, owner: CurvePlot | None) -> None:
        for plot in self._plots:
            if plot is not owner:
                plot.end_gesture()
                plot.choose(None)
        if owner:
            self.setFocus()
        self._refresh()

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is None:  # A held arrow's release will not reach us.
            self._end_nudge()
        elif not self.isAncestorOf(new) and self._chosen():
            self._take(None)
        elif isinstance(new, QLineEdit) and self.isAncestorOf(new):
            QTimer.singleShot(0, new, new.selectAll)

    def _refresh(self) -> None:
        chosen = self._chosen()
        if chosen and (handle := chosen[0].chosen):
            plot, place = chosen
            shown = plot.shown_for(handle)
            self._say(f"{HANDLES[handle.point][1]}: arrows nudge, Esc ends", KEYS)
            for field, value in zip(self.fields.values(), place, strict=True):
                field.setText(f"{value:.4g}")
            self.fields["slip"].setReadOnly(handle.point in ("static", "sliding"))
            self.fields["slip"].setToolTip(shown.graph.axis.label)
            self.fields["grip"].setToolTip("grip, × load")
        else:
            self._say(HINT if any(plot.handles for plot in self._plots) else "", KEYS)
            if self.hasFocus():
                self.clearFocus()
                self._editing.typing_done.emit()
        self._values.setVisible(bool(chosen))

    def _say(self, text: str, more: str) -> None:
        self.title.setText(text)
        self.title.setToolTip(tooltip(more))

    def _typed(self, name: str) -> None:
        field = self.fields[name]
        if field.isModified() and (chosen := self._chosen()):
            plot, place = chosen
            field.setModified(False)
            try:
                value = evaluate(field.text(), getattr(place, name))
            except InputError as error:
                self._refresh()
                self._say(str(error), str(error))
            else:
                plot.place(place._replace(**{name: value}))

    def _nudge(self, right: int, up: int) -> None:
        """A key that is held down makes one undo step."""
        if chosen := self._chosen():
            plot, (slip, grip) = chosen
            across, high = (10.0 ** floor(log10(end) - 2 + 1e-9) for end in plot.extent)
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
        self._take(None)
