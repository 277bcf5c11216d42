"""The lines of the inspector that hold others: a foldout, of fields or of a list's rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
)
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from physics.core.groups import OwnGroup, child, members
from physics.core.params import Field, Kind
from ui import theme
from ui.inspector.binding import FieldBinding
from ui.inspector.curve_row import CurveRow
from ui.inspector.editors import axes_of
from ui.inspector.guesses import GuessMark
from ui.inspector.rows import INDENT, MARGIN, ROW_HEIGHT, FieldRow, Line, tip_of
from ui.inspector.searching import is_found, is_listed
from ui.settings import settings
from ui.widgets import column, keep_keys_driving, plain_label, row
from workbench.cars.downforce import POINTS, with_point_added
from workbench.cars.labels import GEARS, ordinal
from workbench.scripting.field_types import is_curve

MOST_OPEN_ROWS = 12
GEAR_STEP = 0.8  # A new top gear, from the one below.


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
        self.title.setMinimumWidth(1)  # A script's long name must not widen the inspector.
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


def component_header(title: str, key: str, is_open: bool) -> Header:
    header = Header(title, key, MARGIN, is_open)
    header.setObjectName("componentHeader")
    header.setFixedHeight(23)
    font = header.title.font()
    font.setBold(True)
    header.title.setFont(font)
    return header


class Fields(Line):
    """The fields of a group, each shown while it applies, and greyed while its switch is off."""

    def __init__(self, binding: FieldBinding, depth: int) -> None:
        super().__init__(binding)
        layout = self.stack = column(self)
        names = members(binding.field, next(iter(binding.values()), None))
        self.lines = {name: line_for(binding.child(name), depth) for name in names}
        self._headings: dict[str, QLabel] = {}  # A script's [Header], by the field under it.
        for name, line in self.lines.items():
            if text := line.binding.field.spec.header:
                heading = self._headings[name] = plain_label(text, "scriptHeading", wrap=True)
                heading.setContentsMargins(MARGIN + INDENT * depth, 7, 6, 2)
                layout.addWidget(heading)
            layout.addWidget(line)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        if _own_fields(saved) != _own_fields(values):  # Saved with other fields, or not at all.
            saved = []
        heading, wanted = None, set()
        for name, line in self.lines.items():
            heading = self._headings.get(name, heading)
            field, vehicle = line.binding.field, self.binding.editing.document.vehicle
            applies = any(field.applies(group, vehicle) for group in values)
            now, then = (_values_of(groups, name) for groups in (values, saved))
            is_shown = applies and is_listed(line.binding) and is_found(line.binding, now)
            line.setVisible(is_shown)
            if is_shown:
                line.show_values(now, then)
                line.set_greyed(all(map(field.is_switched_off, values)))
                wanted.add(heading)
        for each in self._headings.values():
            each.setVisible(each in wanted)

    def reveal(self, names: list[str]) -> Line:
        line = self.lines.get(names[0]) if names else None
        if line and line.isHidden() and (when := line.binding.field.spec.when):
            return self.lines[when[0]]  # Which is what brings it out.
        return line.reveal(names[1:]) if line and not line.isHidden() else self


def _values_of(groups: list[Any], name: str) -> list[Any]:
    return [value for group in groups if (value := child(group, name)) is not None]


def remove_button(
    line: "FieldRow | CurveRow | Foldout", label: str, remove: Callable[[], None]
) -> QPushButton:
    """Puts a minus at the end of a list's row."""
    button = QPushButton("−")
    button.setObjectName("removeRow")
    button.setFixedSize(18, 18)
    button.setToolTip(f"Remove {label}")
    button.setAccessibleName(f"Remove {label}")
    button.clicked.connect(lambda: remove())
    keep_keys_driving(button)
    (line if isinstance(line, FieldRow) else line.header).line.addWidget(button)
    return button


class Rows(Line):
    """A list, with a button that adds a row, and one on each row that removes it."""

    def __init__(self, binding: FieldBinding, depth: int) -> None:
        super().__init__(binding)
        self._depth = depth
        self.lines: list[Line] = []
        self._list = column()
        self.removers: list[QPushButton] = []
        self.add = QPushButton("+")
        tips = {GEARS: "Add a higher gear", POINTS: "Add a point at the next axle"}
        self.add.setToolTip(tips.get(binding.pattern, "Add a row"))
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
        editing = self.binding.editing
        vehicle = editing.document.vehicle
        if self.binding.pattern == POINTS and vehicle.aerodynamics:
            air = with_point_added(vehicle, vehicle.aerodynamics)
            editing.edit({"aerodynamics": air}, "Add Downforce Point")
            return
        self.binding.set_each([(*rows, self._new_row(rows)) for rows in self.binding.values()])

    def _new_row(self, rows: tuple[Any, ...]) -> Any:
        new = rows[-1] if rows else self.binding.field.row.default
        return round(GEAR_STEP * new, 3) if self.binding.pattern == GEARS else new

    def _remove_row(self, index: int) -> None:
        self.binding.set_each([rows[:index] + rows[index + 1 :] for rows in self.binding.values()])

    def _label(self, index: int) -> str:
        if self.binding.pattern == GEARS:
            return ordinal(index + 1)
        if self.binding.is_of_script:
            return f"Element {index}"
        return f"{self.binding.field.label.removesuffix('s')} {index}"

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        rows = min(values, key=len)  # The uses of a script may have lists of several lengths.
        while len(self.lines) > len(rows):
            gone = self.lines.pop()
            self.removers.pop()
            gone.hide()
            gone.deleteLater()
        for i in range(len(self.lines), len(rows)):
            new = line_for(self.binding.child(str(i)), self._depth, self._label(i))
            self.removers.append(remove_button(new, self._label(i), partial(self._remove_row, i)))
            self.lines.append(new)
            self._list.addWidget(new)
        low, high = self.binding.field.spec.limits
        self.add.setEnabled(len(rows) < high)
        self._empty.setVisible(not rows)
        for i, line in enumerate(self.lines):
            self.removers[i].setEnabled(len(rows) > low)
            line.setVisible(is_found(line.binding, [rows[i]]))
            line.show_values([e[i] for e in values], [e[i] for e in saved if i < len(e)])

    def reveal(self, names: list[str]) -> Line:
        index = int(names[0]) if names and names[0].isdigit() else 0
        return self.lines[index].reveal(names[1:]) if index < len(self.lines) else self


class Foldout(Line):
    """Builds its content when first opened, so a closed one costs nothing."""

    def __init__(self, binding: FieldBinding, header: Header, depth: int) -> None:
        super().__init__(binding)
        self.header, self._depth = header, depth
        self.content: Line | None = None
        self._was_open = header.is_open
        self._latest: tuple[list[Any], list[Any], object] | None = None
        self._layout = column(self)
        self._layout.addWidget(header)
        header.setToolTip(tip_of(binding.field))
        header.line.insertWidget(2, GuessMark(binding, header))
        header.toggled.connect(self._refresh)
        header.toggled_all.connect(self._set_children_open)

    @property
    def is_open(self) -> bool:
        """A search opens what it finds, without that being remembered."""
        return self.header.is_open or bool(self.binding.editing.search)

    def _set_children_open(self, is_open: bool) -> None:
        """Opening one builds more."""
        while others := [h for h in self.findChildren(Header) if h.is_open != is_open]:
            for header in others:
                header.set_open(is_open)

    def reveal(self, names: list[str]) -> Line:
        self.header.set_open(True)
        found = self.content.reveal(names) if self.content and names else self
        return self if found is self.content else found

    def make_content(self) -> Line:
        return (Rows if self.binding.field.kind is Kind.LIST else Fields)(self.binding, self._depth)

    def show_content(self, content: Line, values: list[Any], saved: list[Any]) -> None:
        content.show_values(values, saved)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        editing = self.binding.editing
        vehicle = editing.document.vehicle
        # These decide which fields show, and how.
        shown = editing.search, editing.units, editing.wheels, self.binding.path
        stored = self.binding.values() if editing.in_force.vehicle is not vehicle else None
        context = vehicle.model, vehicle.uses("drivetrain"), shown, editing.in_force.layout, stored
        if (values, saved, context) != self._latest:
            if (
                self.content
                and self._latest
                and _own_fields(values) != _own_fields(self._latest[0])
            ):
                self.content.hide()
                self.content.deleteLater()
                self.content = None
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


def _own_fields(groups: list[Any]) -> list[tuple[Field, ...]]:
    return [group.fields for group in groups if isinstance(group, OwnGroup)]


def line_for(binding: FieldBinding, depth: int, label: str = "") -> FieldRow | CurveRow | Foldout:
    field = binding.field
    if is_curve(field):
        return CurveRow(binding, depth, label)
    if axes_of(field) or field.kind not in (Kind.GROUP, Kind.LIST):
        return FieldRow(binding, depth, label)
    # A car may have dozens of colliders, and each open row costs widgets.
    starts_open = not (field.spec.folded or binding.pattern.startswith("colliders."))
    if binding.is_of_script and field.kind is Kind.LIST:
        starts_open = all(len(rows) <= MOST_OPEN_ROWS for rows in binding.values())
    header = Header(label or field.label, binding.pattern, MARGIN + INDENT * depth, starts_open)
    return Foldout(binding, header, depth + 1)
