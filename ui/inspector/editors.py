"""One editor for each kind of value. Each only shows what it is given, and edits by its binding."""

from itertools import pairwise
from math import floor, isnan, log10
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionSlider,
    QWidget,
)

from physics.core.groups import child, members
from physics.core.params import Field, Kind, declared
from physics.parts.axles import selected
from physics.parts.chassis import Collider
from physics.parts.convex import hull_of
from ui import theme
from ui.dragging import DragWatch
from ui.inspector.binding import FieldBinding
from ui.inspector.scrubbing import ScrubLabel
from ui.widgets import LEAVING_KEYS, keep_keys_driving, row, tooltip
from workbench.common.arithmetic import evaluate

MIXED = "—"
UNDEFINED = "n/a"
ENDS = ("front", "rear")
DIGITS = 7  # As Unity shows.
TEXT_PADDING = 10
SLIDER_STEPS = 1000
NUMBER_WIDTH, LEAST_SLIDER_WIDTH, SLIDER_GAP = 96, 24, 6
_AXES = [list(names) for names in ("xy", "xyz", "xyzw")]
_AXIS_KINDS = (Kind.NUMBER, Kind.INTEGER, Kind.SWITCH)


def common(values: list[Any]) -> Any:
    """The value that all share, or None."""
    return values[0] if values and all(value == values[0] for value in values) else None


def axes_of(field: Field) -> str:
    """Empty for a field that is not shown as a vector."""
    if field.kind is not Kind.GROUP:
        return "xyz" if field.kind is Kind.VECTOR else ""
    found = members(field)
    is_single = all(each.kind in _AXIS_KINDS for each in found.values())
    return "".join(found) if is_single and list(found) in _AXES else ""


class UnitField(QLineEdit):
    """Shows its unit at the right, where the text leaves room."""

    def __init__(self, unit: str = "") -> None:
        super().__init__()
        self.unit = unit
        self.setMinimumWidth(30)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        needed = self.fontMetrics().horizontalAdvance(f"{self.text()} {self.unit}") + TEXT_PADDING
        if self.unit and needed < self.width():
            with QPainter(self) as painter:
                painter.setPen(QColor(theme.DIM))
                side = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(self.rect().adjusted(0, 0, -4, 0), side, self.unit)


class TextField(UnitField):
    """Commits on Enter or on leaving, and then hands the keys back to the car."""

    def __init__(self, binding: FieldBinding, shows_unit: bool = False) -> None:
        super().__init__()
        self.binding, self._shows_unit, self._shown = binding, shows_unit, ""
        self.setObjectName(binding.pattern)
        self.setAccessibleName(binding.field.label)
        self.setPlaceholderText("None" if binding.field.kind is Kind.TEXT else "")
        self._typed_for: object = None
        self.textEdited.connect(self._note_car)
        self.editingFinished.connect(self._commit)
        if not binding.is_editable:
            self.setReadOnly(True)
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_values(self, values: list[Any]) -> None:
        if self._shows_unit:
            self.unit = self.binding.unit
            self.update()
        texts = list(dict.fromkeys(map(self.spelled, values)))
        is_mixed, each = len(texts) != 1, ", ".join(texts)
        self._shown = MIXED if is_mixed else each
        if is_mixed and self.binding.decimals is not None:  # Short enough to show both ends.
            self._shown = f"{self.spelled(min(values))}–{self.spelled(max(values))}"
        who = "They" if self.binding.is_of_script else "The wheels"
        self.setToolTip(tooltip(f"{who} differ: {each} {self.unit}") if is_mixed else "")
        if not self.isModified() and self.text() != self._shown:
            self._restore()

    def spelled(self, value: Any) -> str:
        return str(value)

    def _shortened(self, text: str) -> str:
        return text

    def _apply(self, text: str) -> None:
        self.binding.set(text)

    def _restore(self) -> None:
        self.setText(self._shown if self.hasFocus() else self._shortened(self._shown))
        self.setCursorPosition(0)

    def _note_car(self) -> None:
        """A file that was being read may bring another before the typing ends."""
        self._typed_for = self.binding.editing.car_identity

    def _commit(self) -> None:
        is_typed = self.isModified() and self._typed_for == self.binding.editing.car_identity
        if is_typed and self.text() != self._shown:  # Else it keeps its hidden digits.
            self._apply(self.text())
        self._restore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not self.isModified() and self.text() != self._shown:
            self._restore()
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self._select_untouched)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not self.isModified() and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not (self.hasFocus() or self.isModified()):
            self._restore()

    def _select_untouched(self) -> None:
        if self.hasFocus() and not self.isModified():
            self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._restore()
        super().keyPressEvent(event)
        if event.key() in LEAVING_KEYS:
            self.binding.editing.typing_done.emit()


class NumberField(TextField):
    def spelled(self, value: Any) -> str:
        if isnan(value):
            return UNDEFINED
        if self.binding.decimals is not None:
            return f"{value:z.{self.binding.decimals}f}"
        return f"{value * self.binding.factor:z.{DIGITS}g}"

    def _shortened(self, text: str) -> str:
        """Drops digits until the number fits, and beside its unit if three digits allow that."""
        try:
            number = float(text)
        except ValueError:
            return text
        forms = [text, *(f"{number:.{digits}g}" for digits in range(DIGITS - 1, 2, -1))]
        forms = [form for form in forms if ("e" in form) == ("e" in text)]
        room, width = self.width() - TEXT_PADDING, self.fontMetrics().horizontalAdvance
        fitting = (f for unit in (f" {self.unit}", "") for f in forms if width(f + unit) < room)
        return next(fitting, text)

    def _apply(self, text: str) -> None:
        self.binding.set_from(lambda current: evaluate(text, current))


class Slider(QSlider):
    def __init__(self, binding: FieldBinding) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._binding = binding
        self._grip = self._travel = 0  # Of the present drag, in pixels.
        self.setObjectName(f"{binding.pattern} slider")
        self.setRange(0, SLIDER_STEPS)
        self.setSingleStep(SLIDER_STEPS // 100)
        self.setPageStep(SLIDER_STEPS // 10)
        self.setMinimumWidth(LEAST_SLIDER_WIDTH)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        keep_keys_driving(self)
        # Only a hand triggers an action, so showing a value never comes back as an edit.
        self.actionTriggered.connect(self._moved)
        self.sliderReleased.connect(lambda: binding.finish())

    def show_values(self, values: list[Any]) -> None:
        if not self.isSliderDown():
            low, high = self._binding.slider
            share = (sum(values) / len(values) - low) / (high - low)
            self.setValue(0 if isnan(share) else round(min(max(share, 0.0), 1.0) * SLIDER_STEPS))

    def _moved(self) -> None:
        low, high = self._binding.slider
        value = low + (high - low) * self.sliderPosition() / SLIDER_STEPS
        decimals = 2 - floor(log10((high - low) * self._binding.factor))
        self._binding.set(self._binding.rounded(value, decimals), final=not self.isSliderDown())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press on the track brings the knob there and starts a drag, as in Unity."""
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        option, x = QStyleOptionSlider(), round(event.position().x())
        self.initStyleOption(option)
        knob = self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )
        on_knob = knob.left() <= x <= knob.right()
        self._grip = x - knob.left() if on_knob else knob.width() // 2
        self._travel = self.width() - knob.width()
        self.setSliderDown(True)
        DragWatch(self, self._binding.editing)
        if not on_knob:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x = round(event.position().x()) - self._grip
            self.setSliderPosition(QStyle.sliderValueFromPosition(0, SLIDER_STEPS, x, self._travel))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the inspector.


class EndsEditor(QWidget):
    """The front's number beside the rear's."""

    def __init__(self, binding: FieldBinding) -> None:
        super().__init__()
        layout = row(self, spacing=3)
        self._fields, self._labels = list[NumberField](), list[ScrubLabel]()
        for end in ENDS:
            own = binding.at_end(end)
            self._labels.append(ScrubLabel(own, end[0].upper()))
            self._labels[-1].setToolTip(f"The {end} wheels")
            self._fields.append(NumberField(own, shows_unit=True))
            self._fields[-1].setAccessibleName(f"{binding.field.label}, {end}")
            layout.addWidget(self._labels[-1])
            layout.addWidget(self._fields[-1], 1)

    @property
    def is_dragged(self) -> bool:
        return any(label.is_dragged for label in self._labels)

    def show_ends(self, ends: list[list[Any]]) -> None:
        for field, values in zip(self._fields, ends, strict=True):
            field.show_values(values)
            field.setEnabled(not field.binding.is_locked)
            if not field.toolTip():  # Half a row may have no room for the unit.
                words = f"{field.accessibleName()}: {field.spelled(values[0])} {field.unit}"
                field.setToolTip(tooltip(words))


class NumberEditor(QWidget):
    """A slider and a number, or two numbers while the front and the rear wheels differ."""

    def __init__(self, binding: FieldBinding) -> None:
        super().__init__()
        self._binding, self._room = binding, 0
        self._ends: EndsEditor | None = None  # Built when first needed.
        self._is_split = False
        layout = self._layout = row(self, spacing=SLIDER_GAP)
        self._field = NumberField(binding, shows_unit=True)
        self._parts: list[Slider | NumberField] = [self._field]
        if binding.field.spec.slider:
            self._parts.insert(0, Slider(binding))
            needed = self.fontMetrics().horizontalAdvance(f"0.00 {binding.unit} ") + TEXT_PADDING
            self._field.setFixedWidth(max(NUMBER_WIDTH, needed))
        for part in self._parts:
            layout.addWidget(part, 1)
        layout.insertStretch(0)

    def fit(self, room: int) -> None:
        """The slider gives way to a long label."""
        self._room = room
        has_room = room >= LEAST_SLIDER_WIDTH + SLIDER_GAP + self._field.width()
        for slider in self._parts[:-1]:
            slider.setVisible(has_room and not self._is_split)

    def show_values(self, values: list[Any]) -> None:
        for part in self._parts:
            part.show_values(values)
        ends = self._by_end(values)
        # What vanished under the pointer would never end its drag.
        is_dragged = (self._ends and self._ends.is_dragged) or any(
            isinstance(part, Slider) and part.isSliderDown() for part in self._parts
        )
        is_split = bool(ends) and (self._is_split if is_dragged else self._differ(*ends))
        if is_split and not self._ends:
            self._ends = EndsEditor(self._binding)
            self._layout.addWidget(self._ends, 1)
            fields = self._field, *self._ends.findChildren(NumberField)
            for first, second in pairwise(fields):  # Else Tab would come to them last of all.
                QWidget.setTabOrder(first, second)
        if self._ends and is_split:
            self._ends.show_ends(ends)
        if self._ends and is_split != self._is_split:
            self._is_split = is_split
            self._ends.setVisible(is_split)
            self._field.setVisible(not is_split)
            self.fit(self._room)

    def _by_end(self, values: list[Any]) -> list[list[Any]]:
        """The front's values and the rear's, if every wheel is shown and the car has both."""
        editing = self._binding.editing
        wheels = editing.document.vehicle.wheels
        if editing.wheels != "all" or len(values) != len(wheels) or self._binding.is_of_script:
            return []
        ends = [[values[index] for index in selected(wheels, end)] for end in ENDS]
        return ends if all(ends) else []

    def _differ(self, front: list[Any], rear: list[Any]) -> bool:
        spelled = self._field.spelled
        return set(map(spelled, front)) != set(map(spelled, rear))


class AxesEditor(QWidget):
    """A vector's numbers, or three switches, on one line."""

    def __init__(self, binding: FieldBinding) -> None:
        super().__init__()
        layout = row(self, spacing=3)
        self._parts: dict[str, NumberField | Switch] = {}
        self._axes = {axis: binding.child(axis) for axis in axes_of(binding.field)}
        for axis, own in self._axes.items():
            self._parts[axis] = Switch(own) if own.field.kind is Kind.SWITCH else NumberField(own)
            layout.addWidget(ScrubLabel(own, axis.upper()))
            layout.addWidget(self._parts[axis], 1)

    def show_values(self, values: list[Any]) -> None:
        for axis, part in self._parts.items():
            part.show_values([child(value, axis) for value in values])
            part.setEnabled(not self._axes[axis].is_locked)


class Switch(QCheckBox):
    def __init__(self, binding: FieldBinding) -> None:
        super().__init__()
        self._binding = binding
        self.setObjectName(binding.pattern)
        self.setAccessibleName(binding.field.label)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        keep_keys_driving(self)

    def nextCheckState(self) -> None:
        self._binding.set(common(self._binding.values()) is not True)

    def show_values(self, values: list[Any]) -> None:
        states = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
        self.setCheckState(states.get(common(values), Qt.CheckState.PartiallyChecked))


class DropDown(QComboBox):
    def __init__(self, binding: FieldBinding) -> None:
        super().__init__()
        self._options = list(binding.field.type)
        self.setObjectName(binding.pattern)
        self.setAccessibleName(binding.field.label)
        self.setPlaceholderText(MIXED)
        self.addItems([option.label for option in self._options])
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        keep_keys_driving(self)
        self.activated.connect(lambda index: binding.set(self._options[index]))

    def show_values(self, values: list[Any]) -> None:
        value = common(values)
        # A file may hold a number for which a script's enum has no name.
        self.setPlaceholderText(MIXED if value is None else value.label)
        self.setCurrentIndex(self._options.index(value) if value in self._options else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


Editor = NumberEditor | AxesEditor | Switch | DropDown | TextField


class CornerCount(TextField):
    """In place of a convex collider's text, which is far too long to read."""

    def __init__(self, binding: FieldBinding) -> None:
        super().__init__(binding)
        self.setReadOnly(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def spelled(self, value: Any) -> str:
        return f"{len(hull_of(value).corners):,} corners"


def editor_for(binding: FieldBinding) -> Editor:
    if binding.field is declared(Collider)["corners"]:
        return CornerCount(binding)
    editors: dict[Kind, type[Editor]] = {
        Kind.NUMBER: NumberEditor,
        Kind.INTEGER: NumberEditor,
        Kind.SWITCH: Switch,
        Kind.CHOICE: DropDown,
        Kind.TEXT: TextField,
    }
    return editors.get(binding.field.kind, AxesEditor)(binding)
