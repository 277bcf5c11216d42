"""One editor for each kind of value. Each only shows what it is given, and edits by its link."""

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

from physics.params import Kind
from ui import theme
from ui.inspector.link import Link
from ui.inspector.scrubbing import ScrubLabel
from ui.widgets import keep_keys_driving, row, tooltip
from workbench.arithmetic import evaluate

MIXED = "—"
UNDEFINED = "n/a"
DIGITS = 7  # As Unity shows.
TEXT_PADDING = 10
SLIDER_STEPS = 1000
NUMBER_WIDTH, LEAST_SLIDER_WIDTH, SLIDER_GAP = 96, 24, 6


def common(values: list[Any]) -> Any:
    """The value that all share, or None."""
    return values[0] if values and all(value == values[0] for value in values) else None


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

    def __init__(self, link: Link, shows_unit: bool = False) -> None:
        super().__init__()
        self.link, self._shows_unit, self._shown = link, shows_unit, ""
        self.setObjectName(link.pattern)
        self.setAccessibleName(link.field.label)
        self.setPlaceholderText("None" if link.field.kind is Kind.TEXT else "")
        self.editingFinished.connect(self._commit)

    def show_values(self, values: list[Any]) -> None:
        if self._shows_unit:
            self.unit = self.link.unit
            self.update()
        texts = list(dict.fromkeys(map(self._spelled, values)))
        is_mixed, each = len(texts) != 1, ", ".join(texts)
        self._shown = MIXED if is_mixed else each
        if is_mixed and self.link.decimals is not None:  # Short enough to show both ends.
            self._shown = f"{self._spelled(min(values))}–{self._spelled(max(values))}"
        self.setToolTip(tooltip(f"The wheels differ: {each} {self.unit}") if is_mixed else "")
        if not self.isModified() and self.text() != self._shown:
            self._restore()

    def _spelled(self, value: Any) -> str:
        return str(value)

    def _shortened(self, text: str) -> str:
        return text

    def _apply(self, text: str) -> None:
        self.link.set(text)

    def _restore(self) -> None:
        self.setText(self._shown if self.hasFocus() else self._shortened(self._shown))
        self.setCursorPosition(0)

    def _commit(self) -> None:
        if self.isModified() and self.text() != self._shown:  # Else it keeps its hidden digits.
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
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.link.editing.typing_done.emit()


class NumberField(TextField):
    def _spelled(self, value: Any) -> str:
        if isnan(value):
            return UNDEFINED
        if self.link.decimals is not None:
            return f"{value:z.{self.link.decimals}f}"
        return f"{value * self.link.factor:z.{DIGITS}g}"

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
        self.link.set_from(lambda current: evaluate(text, current))


class Slider(QSlider):
    def __init__(self, link: Link) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._link = link
        self._grip = self._travel = 0  # Of the drag in hand, in pixels.
        self.setObjectName(f"{link.pattern} slider")
        self.setRange(0, SLIDER_STEPS)
        self.setSingleStep(SLIDER_STEPS // 100)
        self.setPageStep(SLIDER_STEPS // 10)
        self.setMinimumWidth(LEAST_SLIDER_WIDTH)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        keep_keys_driving(self)
        # Only a hand triggers an action, so showing a value never comes back as an edit.
        self.actionTriggered.connect(self._moved)
        self.sliderReleased.connect(lambda: link.editing.document.finish())

    def show_values(self, values: list[Any]) -> None:
        if not self.isSliderDown():
            low, high = self._link.slider
            share = (sum(values) / len(values) - low) / (high - low)
            self.setValue(0 if isnan(share) else round(min(max(share, 0.0), 1.0) * SLIDER_STEPS))

    def _moved(self) -> None:
        low, high = self._link.slider
        value = low + (high - low) * self.sliderPosition() / SLIDER_STEPS
        decimals = 2 - floor(log10((high - low) * self._link.factor))
        self._link.set(self._link.rounded(value, decimals), final=not self.isSliderDown())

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


class NumberEditor(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        layout = row(self, spacing=SLIDER_GAP)
        self._parts: list[Slider | NumberField] = [NumberField(link, shows_unit=True)]
        if link.field.spec.slider:
            self._parts.insert(0, Slider(link))
            needed = self.fontMetrics().horizontalAdvance(f"0.00 {link.unit} ") + TEXT_PADDING
            self._parts[1].setFixedWidth(max(NUMBER_WIDTH, needed))
        for part in self._parts:
            layout.addWidget(part, 1)
        layout.insertStretch(0)

    def fit(self, room: int) -> None:
        """The slider gives way to a long label."""
        for slider in self._parts[:-1]:
            slider.setVisible(room >= LEAST_SLIDER_WIDTH + SLIDER_GAP + self._parts[-1].width())

    def show_values(self, values: list[Any]) -> None:
        for part in self._parts:
            part.show_values(values)


class AxesEditor(QWidget):
    """Three numbers or three switches on one line."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        layout = row(self, spacing=3)
        self._parts: dict[str, NumberField | Switch] = {}
        for axis in "xyz":
            child = link.child(axis)
            self._parts[axis] = (
                Switch(child) if child.field.kind is Kind.SWITCH else NumberField(child)
            )
            layout.addWidget(ScrubLabel(child, axis.upper()))
            layout.addWidget(self._parts[axis], 1)

    def show_values(self, values: list[Any]) -> None:
        for axis, part in self._parts.items():
            part.show_values([getattr(value, axis) for value in values])


class Switch(QCheckBox):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.setObjectName(link.pattern)
        self.setAccessibleName(link.field.label)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        keep_keys_driving(self)

    def nextCheckState(self) -> None:
        self._link.set(common(self._link.values()) is not True)

    def show_values(self, values: list[Any]) -> None:
        states = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
        self.setCheckState(states.get(common(values), Qt.CheckState.PartiallyChecked))


class DropDown(QComboBox):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._options = list(link.field.type)
        self.setObjectName(link.pattern)
        self.setAccessibleName(link.field.label)
        self.setPlaceholderText(MIXED)
        self.addItems([option.label for option in self._options])
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        keep_keys_driving(self)
        self.activated.connect(lambda index: link.set(self._options[index]))

    def show_values(self, values: list[Any]) -> None:
        value = common(values)
        self.setCurrentIndex(-1 if value is None else self._options.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


Editor = NumberEditor | AxesEditor | Switch | DropDown | TextField


def editor_for(link: Link) -> Editor:
    editors: dict[Kind, type[Editor]] = {
        Kind.NUMBER: NumberEditor,
        Kind.INTEGER: NumberEditor,
        Kind.SWITCH: Switch,
        Kind.CHOICE: DropDown,
        Kind.TEXT: TextField,
    }
    return editors.get(link.field.kind, AxesEditor)(link)
