"""The lines of the inspector: a field, a foldout of fields, and a list of rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QBoxLayout, QFrame, QLabel, QMenu, QPushButton, QWidget

from physics.params import Kind, declared
from physics.paths import plain
from ui import theme
from ui.inspector.editors import NumberEditor, common, editor_for
from ui.inspector.guesses import GuessMark
from ui.inspector.link import Link
from ui.inspector.rival_mark import RivalMark
from ui.inspector.scrubbing import ScrubLabel
from ui.inspector.searching import is_found
from ui.settings import settings
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip
from workbench.arithmetic import evaluate

INDENT = 13
MARGIN = 18
ROW_HEIGHT = 20
ROW_GAPS = 10  # After a row's label and after its editor.
LEAST_VECTOR_WIDTH = 250  # With less room, a vector goes under its label, as in Unity.
GEARS = "drivetrain.gear_ratios"
GEAR_STEP = 0.8  # A new top gear, from the one below.


def label_column(width: int) -> int:
    """Where labels end in a row of this width."""
    return round(0.45 * width) + 14


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


class Line(QWidget):
    """Anything that shows the value at a link."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.link = link

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        """One value for each selected wheel, now and as last saved."""
        raise NotImplementedError


class FieldRow(Line):
    def __init__(self, link: Link, depth: int, label: str = "") -> None:
        super().__init__(link)
        field = link.field
        unit = f" ({field.spec.unit})" if field.kind is Kind.VECTOR and field.spec.unit else ""
        self.label = ScrubLabel(link, (label or field.label) + unit)
        self.editor = editor_for(link)
        self._indent = MARGIN + INDENT * depth
        self._shown: object = None
        self.differs = False
        layout = self.line = row(self)
        layout.setContentsMargins(self._indent, 0, 6, 0)
        layout.addWidget(self.label)
        layout.addWidget(self.editor, 1)
        if field.kind is Kind.SWITCH:
            layout.addStretch(100)
        self.setFixedHeight(ROW_HEIGHT)
        self.setToolTip(tooltip(field.spec.tip))
        self._rival_mark = RivalMark(link, self)
        GuessMark(link, self).move(self._indent - 14, 0)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        if (shown := (values, saved, self.link.unit, self.link.slider)) == self._shown:
            return
        self._shown = shown
        self.editor.show_values(values)
        # With wheels added or removed, they no longer pair off.
        differs = values != saved if len(values) == len(saved) else not set(values) <= set(saved)
        if differs != self.differs:
            self.differs = not self.differs
            font = self.label.font()
            font.setBold(self.differs)
            self.label.setFont(font)
            self._fit_label()
            self.update()

    def _fit_label(self) -> None:
        """Labels line up, but a long one takes room from its editor rather than be cut."""
        shared = label_column(self.width()) - self._indent
        # Not the label's size hint, which never falls below a width that it was once given.
        needed = self.label.fontMetrics().horizontalAdvance(self.label.text()) + 1
        self.label.setFixedWidth(max(shared, needed))
        room = self.width() - self._indent - self.label.width() - ROW_GAPS
        if isinstance(self.editor, NumberEditor):
            self.editor.fit(room)
        elif self.link.field.kind is Kind.VECTOR:
            wraps, ways = room < LEAST_VECTOR_WIDTH, QBoxLayout.Direction
            self.line.setDirection(ways.TopToBottom if wraps else ways.LeftToRight)
            self.line.setSpacing(0 if wraps else 4)
            self.label.setFixedHeight(ROW_HEIGHT)
            self.editor.setContentsMargins(INDENT if wraps else 0, 0, 0, 0)
            self.setFixedHeight(ROW_HEIGHT * (2 if wraps else 1))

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
        saved = self.link.saved_values()
        revert = menu.addAction("Revert", lambda: self.link.set_each(saved))
        revert.setEnabled(self.differs and bool(saved))
        self._rival_mark.add_actions(menu)
        menu.addSeparator()
        self.add_clipboard_actions(menu)
        menu.addAction(
            "Copy Property Path", lambda: QApplication.clipboard().setText(self.link.path)
        )

    def add_clipboard_actions(self, menu: QMenu) -> None:
        value = common(self.link.values())
        menu.addAction("Copy", lambda: self._copy(value)).setEnabled(value is not None)
        menu.addAction("Paste", self._paste).setEnabled(self.link.is_editable)

    def _copy(self, value: Any) -> None:
        """As plain text, which other programs can take."""
        if self.link.field.kind is Kind.VECTOR:
            text = f"Vector3({','.join(f'{axis:.15g}' for axis in value)})"
        elif self.link.field.kind is Kind.NUMBER:
            text = f"{value * self.link.factor:.15g}"
        elif self.link.field.kind is Kind.GROUP:
            text = ",".join(map(str, plain(value).values()))
        else:
            text = str(plain(value))
        QApplication.clipboard().setText(text)

    def _paste(self) -> None:
        text, field = QApplication.clipboard().text().strip(), self.link.field
        if field.kind in (Kind.NUMBER, Kind.INTEGER):
            self.link.set_from(lambda current: evaluate(text, current))
        elif field.kind is Kind.GROUP:
            self.link.set(dict(zip("xyz", [*text.split(",", 2), "", ""], strict=False)))
        elif field.kind is Kind.CHOICE:  # By its option, as a curve's type brings values with it.
            self.link.set(next((each for each in field.type if each.key == text), text))
        else:
            self.link.set(text.removeprefix("Vector3") if field.kind is Kind.VECTOR else text)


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
