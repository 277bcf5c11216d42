"""The lines of the inspector that hold others: a foldout, of fields or of a list's rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
)
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from physics.params import Kind, declared
from ui import theme
from ui.inspector.guesses import GuessMark
from ui.inspector.link import Link
from ui.inspector.rows import INDENT, MARGIN, ROW_HEIGHT, FieldRow, Line
from ui.inspector.searching import is_found
from ui.settings import settings
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip

GEARS = "drivetrain.gear_ratios"
GEAR_STEP = 0.8  # A new top gear, from the one below.


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


class Header(QFrame):
    """The clickable line of a foldout. Whether it is open is remembered under `key`."""

    toggled = Signal(bool)
    toggled_all = Signal(bool)  # By an Alt-click.

    def __init__(self, title: str, key: str, indent: int, is_open: bool) -> None:
        super().__init__()
        self._key = f"foldouts/{key}"
        self.is_open = bool(settings().value(self._key, is_open, bool))
        self._arrow = QLabel()
        self.title = plain_label(title)
        self.line = row(self, spacing=2)
        self.line.setContentsMargins(indent - 14, 0, 4, 0)
        self.line.addWidget(self._arrow)
        self.line.addWidget(self.title, 1)
        self.setFixedHeight(ROW_HEIGHT)
        self.draw_arrow(self.is_open)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        settings().setValue(self._key, is_open)
        self.toggled.emit(is_open)

    def draw_arrow(self, is_open: bool) -> None:
        self._arrow.setPixmap(theme.icon("open" if is_open else "closed").pixmap(12, 12))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.set_open(not self.is_open)
            if event.modifiers() & Qt.KeyboardModifier.AltModifier:
                self.toggled_all.emit(self.is_open)


class Fields(Line):
    """The fields of a group, each shown only while it has an effect."""

    def __init__(self, link: Link, depth: int) -> None:
        super().__init__(link)
        layout = self.stack = column(self)
        self.lines = {name: line_for(link.child(name), depth) for name in declared(link.field.type)}
        for line in self.lines.values():
            layout.addWidget(line)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        for name, line in self.lines.items():
            in_use = any(
                line.link.field.in_use(group, self.link.editing.document.vehicle)
                for group in values
            )
            now, then = (_members(groups, name) for groups in (values, saved))
            is_shown = in_use and is_found(line.link, now)
            line.setVisible(is_shown)
            if is_shown:
                line.show_values(now, then)


def _members(groups: list[Any], name: str) -> list[Any]:
    return [value for group in groups if (value := getattr(group, name)) is not None]


def remove_button(
    line: "FieldRow | Foldout", label: str, remove: Callable[[], None]
) -> QPushButton:
    """Puts a minus at the end of a list's row."""
    button = QPushButton("−")
    button.setObjectName("removeRow")
    button.setFixedSize(18, 18)
    button.setToolTip(f"Remove {label}")
    button.setAccessibleName(f"Remove {label}")
    button.clicked.connect(lambda: remove())
    keep_keys_driving(button)
    (line.header if isinstance(line, Foldout) else line).line.addWidget(button)
    return button


class Rows(Line):
    """A list, with a button that adds a row, and one on each row that removes it."""

    def __init__(self, link: Link, depth: int) -> None:
        super().__init__(link)
        self._depth = depth
        self.lines: list[Line] = []
        self._list = column()
        self.removers: list[QPushButton] = []
        self.add = QPushButton("+")
        self.add.setToolTip("Add a row")
        self.add.clicked.connect(self._add_row)
        keep_keys_driving(self.add)
        buttons = row(spacing=1)
        buttons.setContentsMargins(0, 2, 6, 2)
        self._empty = plain_label("The list is empty", role="hint")
        self._empty.setIndent(MARGIN + INDENT * depth)
        buttons.addWidget(self._empty)
        buttons.addStretch()
        buttons.addWidget(self.add)
        layout = column(self)
        layout.addLayout(self._list)
        layout.addLayout(buttons)

    def _add_row(self) -> None:
        rows = self.link.values()[0]
        new = rows[-1] if rows else self.link.field.row.default
        self.link.set((*rows, round(GEAR_STEP * new, 3) if self.link.pattern == GEARS else new))

    def _remove_row(self, index: int) -> None:
        rows = self.link.values()[0]
        self.link.set(rows[:index] + rows[index + 1 :])

    def _label(self, index: int) -> str:
        if self.link.pattern == GEARS:
            return ordinal(index + 1)
        return f"{self.link.field.label.removesuffix('s')} {index}"

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        rows = values[0]
        while len(self.lines) > len(rows):
            gone = self.lines.pop()
            self.removers.pop()
            gone.hide()
            gone.deleteLater()
        for i in range(len(self.lines), len(rows)):
            new = line_for(self.link.child(str(i)), self._depth, self._label(i))
            self.removers.append(remove_button(new, self._label(i), partial(self._remove_row, i)))
            self.lines.append(new)
            self._list.addWidget(new)
        low, high = self.link.field.spec.limits
        self.add.setEnabled(len(rows) < high)
        self._empty.setVisible(not rows)
        for i, line in enumerate(self.lines):
            self.removers[i].setEnabled(len(rows) > low)
            line.setVisible(is_found(line.link, [rows[i]]))
            line.show_values([rows[i]], [each[i] for each in saved if i < len(each)])


class Foldout(Line):
    """Builds its content when first opened, so a closed one costs nothing."""

    def __init__(self, link: Link, header: Header, depth: int) -> None:
        super().__init__(link)
        self.header, self._depth = header, depth
        self.content: Line | None = None
        self._was_open = header.is_open
        self._latest: tuple[list[Any], list[Any], object] | None = None
        self._layout = column(self)
        self._layout.addWidget(header)
        header.setToolTip(tooltip(link.field.spec.tip))
        header.line.insertWidget(2, GuessMark(link, header))
        header.toggled.connect(self._refresh)
        header.toggled_all.connect(self._set_children_open)

    @property
    def is_open(self) -> bool:
        """A search opens what it finds, without that being remembered."""
        return self.header.is_open or bool(self.link.editing.search)

    def _set_children_open(self, is_open: bool) -> None:
        """Opening one builds more."""
        while others := [h for h in self.findChildren(Header) if h.is_open != is_open]:
            for header in others:
                header.set_open(is_open)

    def make_content(self) -> Line:
        return (Rows if self.link.field.kind is Kind.LIST else Fields)(self.link, self._depth)

    def show_content(self, content: Line, values: list[Any], saved: list[Any]) -> None:
        content.show_values(values, saved)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        editing = self.link.editing
        vehicle = editing.document.vehicle
        # These decide which fields show, and how.
        context = vehicle.model, vehicle.uses("drivetrain"), editing.search, editing.speed_unit
        if (values, saved, context) != self._latest:
            self._latest = values, saved, context
            self._refresh()

    def _refresh(self) -> None:
        if self.is_open != self._was_open:
            self._was_open = self.is_open
            self.header.draw_arrow(self.is_open)
        if self.is_open and self._latest:
            if not self.content:
                self.content = self.make_content()
                self._layout.addWidget(self.content)
            self.show_content(self.content, *self._latest[:2])
        if self.content:
            self.content.setVisible(self.is_open)


def line_for(link: Link, depth: int, label: str = "") -> FieldRow | Foldout:
    field = link.field
    is_group = field.kind is Kind.GROUP and list(declared(field.type)) != ["x", "y", "z"]
    if not is_group and field.kind is not Kind.LIST:
        return FieldRow(link, depth, label)
    # A car may have dozens of colliders, and each open row costs widgets.
    starts_open = not (field.spec.folded or link.pattern.startswith("colliders."))
    header = Header(label or field.label, link.pattern, MARGIN + INDENT * depth, starts_open)
    return Foldout(link, header, depth + 1)
