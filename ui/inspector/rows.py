"""One field's line in the inspector: its label, its editor, its marks and its menu."""

import json
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QBoxLayout, QGraphicsOpacityEffect, QMenu, QWidget

from physics.car.paths import plain
from physics.core.params import Field, InputError, Kind, title_of
from ui import theme
from ui.inspector.binding import FieldBinding
from ui.inspector.editors import NumberEditor, axes_of, common, editor_for
from ui.inspector.guesses import GuessMark
from ui.inspector.origin import Origin
from ui.inspector.rival_mark import RivalMark
from ui.inspector.scrubbing import ScrubLabel
from ui.widgets import row, tooltip
from workbench.common.arithmetic import evaluate
from workbench.scripting.field_types import is_curve

GREYED = 0.4  # The opacity of what a switch has turned off.
INDENT = 13
MARGIN = 18
ROW_HEIGHT = 20
ROW_GAPS = 10  # After a row's label and after its editor.
LEAST_EDITOR_WIDTH = 70
ORIGIN_HEIGHT = 15
LEAST_VECTOR_WIDTH = 250  # With less room, a vector goes under its label, as in Unity.


def label_column(width: int) -> int:
    """Where labels end in a row of this width."""
    return round(0.45 * width) + 14


def tip_of(field: Field) -> str:
    switch = field.spec.switch
    text = field.spec.tip + (f"\nOnly while {title_of(switch)} is on." if switch else "")
    return text and tooltip(text)


class Line(QWidget):
    """Anything that shows the value at a binding."""

    def __init__(self, binding: FieldBinding) -> None:
        super().__init__()
        self.binding = binding

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        """One value for each selected wheel, now and as last saved."""
        raise NotImplementedError

    def set_greyed(self, is_greyed: bool) -> None:
        """It can still be edited, so a value can be set before its switch is."""
        if is_greyed and not self.graphicsEffect():
            self.setGraphicsEffect(QGraphicsOpacityEffect(self, opacity=GREYED))
        if effect := self.graphicsEffect():
            effect.setEnabled(is_greyed)

    def reveal(self, names: list[str]) -> "Line":
        """Unfolds the way down these names, and gives the last line on it that is shown."""
        return self


class FieldRow(Line):
    def __init__(
        self, binding: FieldBinding, depth: int, label: str = "", editor: Any = None
    ) -> None:
        super().__init__(binding)
        field = binding.field
        unit = f" ({field.spec.unit})" if field.kind is Kind.VECTOR and field.spec.unit else ""
        self.label = ScrubLabel(binding, (label or field.label) + unit)
        self.editor = editor or editor_for(binding)
        self._indent = MARGIN + INDENT * depth
        self._shown: object = None
        self.differs = self.is_locked = False
        self.origin: Origin | None = None  # Built when first needed.
        self._lines = 1
        layout = self.line = row(self)
        layout.setContentsMargins(self._indent, 0, 6, 0)
        layout.addWidget(self.label)
        layout.addWidget(self.editor, 1)
        if field.kind is Kind.SWITCH:
            layout.addStretch(100)
        self.setFixedHeight(ROW_HEIGHT)
        self.setToolTip(tip_of(field))
        self._rival_mark = RivalMark(binding, self)
        GuessMark(binding, self).move(self._indent - 14, 0)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        binding = self.binding
        stored, layout = self._stored(values), binding.editing.in_force.layout
        selection = binding.editing.wheels, binding.path
        shown = values, stored, saved, binding.unit, binding.slider, selection, layout
        if shown == self._shown:
            return
        self._shown = shown
        self.editor.show_values(values)
        self._show_origin()
        values = stored
        # With wheels added or removed, they no longer pair off.
        differs = values != saved if len(values) == len(saved) else not set(values) <= set(saved)
        if differs != self.differs:
            self.differs = not self.differs
            font = self.label.font()
            font.setBold(self.differs)
            self.label.setFont(font)
            self._fit_label()
            self.update()

    def _stored(self, values: list[Any]) -> list[Any]:
        """What is shown is what is in force, which no edit has to do with."""
        in_force = self.binding.editing.in_force
        is_same = in_force.vehicle is in_force.stored or not self.binding.is_stored
        return values if is_same else self.binding.values()

    def _show_origin(self) -> None:
        overwrites = self.binding.overwrites
        if overwrites and not self.origin:
            self.origin = Origin(self.binding, self)
        if self.origin:
            self.is_locked = self.binding.is_locked
            self.editor.setEnabled(not self.is_locked)
            self.origin.show_overwrites(overwrites, self.is_locked)
            self._fit_height()

    def _fit_height(self) -> None:
        below = ORIGIN_HEIGHT if self.origin and not self.origin.isHidden() else 0
        self.line.setContentsMargins(self._indent, 0, 6, below)
        self.setFixedHeight(ROW_HEIGHT * self._lines + below)
        if self.origin:
            left = self._indent + INDENT
            self.origin.setGeometry(left, self.height() - below - 2, self.width() - left - 6, below)

    def _fit_label(self) -> None:
        """Labels line up, but a long one takes room from its editor rather than be cut."""
        shared = label_column(self.width()) - self._indent
        # Not the label's size hint, which never falls below a width that it was once given.
        needed = self.label.fontMetrics().horizontalAdvance(self.label.text()) + 1
        most = self.width() - self._indent - LEAST_EDITOR_WIDTH  # A script's names can be long.
        self.label.setFixedWidth(max(shared, min(needed, most)))
        room = self.width() - self._indent - self.label.width() - ROW_GAPS
        if isinstance(self.editor, NumberEditor):
            self.editor.fit(room)
        elif self.binding.field.kind is Kind.VECTOR:
            wraps, ways = room < LEAST_VECTOR_WIDTH, QBoxLayout.Direction
            self.line.setDirection(ways.TopToBottom if wraps else ways.LeftToRight)
            self.line.setSpacing(0 if wraps else 4)
            self.label.setFixedHeight(ROW_HEIGHT)
            self.editor.setContentsMargins(INDENT if wraps else 0, 0, 0, 0)
            self._lines = 2 if wraps else 1
        self._fit_height()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, ROW_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_label()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.differs:
            with QPainter(self) as painter:
                painter.fillRect(0, 0, 2, self.height(), QColor(theme.OVERRIDE))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(event.globalPos())

    def fill_menu(self, menu: QMenu) -> None:
        saved = self.binding.saved_values()
        revert = menu.addAction("Revert", lambda: self.binding.set_each(saved))
        revert.setEnabled(self.differs and bool(saved))
        self._rival_mark.add_actions(menu)
        menu.addSeparator()
        self.add_clipboard_actions(menu)
        menu.addAction(
            "Copy Property Path", lambda: QApplication.clipboard().setText(self.binding.path)
        )

    def add_clipboard_actions(self, menu: QMenu) -> None:
        value = common(self.binding.values())
        menu.addAction("Copy", lambda: self._copy(value)).setEnabled(value is not None)
        can_paste = self.binding.is_editable and not self.is_locked
        menu.addAction("Paste", self._paste).setEnabled(can_paste)

    def _copy(self, value: Any) -> None:
        """As plain text, which other programs can take."""
        if self.binding.field.kind is Kind.VECTOR:
            text = f"Vector3({','.join(f'{axis:.15g}' for axis in value)})"
        elif self.binding.field.kind is Kind.NUMBER:
            text = f"{value * self.binding.factor:.15g}"
        elif is_curve(self.binding.field):
            text = json.dumps(plain(value))
        elif self.binding.field.kind is Kind.GROUP:
            text = ",".join(map(str, plain(value).values()))
        else:
            text = str(plain(value))
        QApplication.clipboard().setText(text)

    def _paste(self) -> None:
        text, field = QApplication.clipboard().text().strip(), self.binding.field
        if field.kind in (Kind.NUMBER, Kind.INTEGER):
            self.binding.set_from(lambda current: evaluate(text, current))
        elif is_curve(field):
            self._paste_curve(text)
        elif field.kind is Kind.GROUP:
            axes = axes_of(field)
            parts = [*text.split(",", len(axes) - 1), *[""] * len(axes)]
            self.binding.set(dict(zip(axes, parts, strict=False)))
        elif field.kind is Kind.CHOICE:  # By its option, as a curve's type brings values with it.
            self.binding.set(next((each for each in field.type if each.key == text), text))
        else:
            self.binding.set(text.removeprefix("Vector3") if field.kind is Kind.VECTOR else text)

    def _paste_curve(self, text: str) -> None:
        try:
            curve = json.loads(text)
        except (ValueError, RecursionError):
            curve = None
        if isinstance(curve, dict) and "keys" in curve:
            self.binding.set(curve)
        else:
            self.binding.refuse(InputError("the clipboard holds no curve; copy one first"))
