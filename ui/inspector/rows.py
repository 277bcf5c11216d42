"""The lines of the inspector: a field, a foldout of fields, and a list of rows."""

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
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QMenu, QPushButton, QWidget

from physics.params import Kind, declared
from ui import theme
from ui.inspector.editors import NumberEditor, editor_for
from ui.inspector.guesses import GuessMark
from ui.inspector.link import Link
from ui.inspector.scrubbing import ScrubLabel
from ui.settings import settings
from ui.widgets import column, keep_keys_driving, plain_label, row, tooltip

INDENT = 13
MARGIN = 18
ROW_HEIGHT = 20
ROW_GAPS = 10  # After a row's label and after its editor.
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
        layout = row(self)
        layout.setContentsMargins(self._indent, 0, 6, 0)
        layout.addWidget(self.label)
        layout.addWidget(self.editor, 1)
        if field.kind is Kind.SWITCH:
            layout.addStretch(100)
        self.setFixedHeight(ROW_HEIGHT)
        self.setToolTip(tooltip(field.spec.tip))
        GuessMark(link, self).move(self._indent - 14, 0)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        if (shown := (values, saved, self.link.unit, self.link.slider)) == self._shown:
            return
        self._shown = shown
        self.editor.show_values(values)
        if (values != saved) != self.differs:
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
        if isinstance(self.editor, NumberEditor):
            self.editor.fit(self.width() - self._indent - self.label.width() - ROW_GAPS)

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
        saved = self.link.saved_values()
        revert = menu.addAction("Revert", lambda: self.link.set_each(saved))
        revert.setEnabled(self.differs and bool(saved))
        menu.addAction(
            "Copy Property Path", lambda: QApplication.clipboard().setText(self.link.path)
        )
        menu.popup(event.globalPos())


class Header(QFrame):
    """The clickable line of a foldout. Whether it is open is remembered under `key`."""

    toggled = Signal(bool)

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
        self._draw_arrow()

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        settings().setValue(self._key, is_open)
        self._draw_arrow()
        self.toggled.emit(is_open)

    def _draw_arrow(self) -> None:
        self._arrow.setPixmap(theme.icon("open" if self.is_open else "closed").pixmap(12, 12))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.set_open(not self.is_open)


class Fields(Line):
    """The fields of a group, each shown only while it has an effect."""

    def __init__(self, link: Link, depth: int) -> None:
        super().__init__(link)
        layout = column(self)
        self.lines = {name: line_for(link.child(name), depth) for name in declared(link.field.type)}
        for line in self.lines.values():
            layout.addWidget(line)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        for name, line in self.lines.items():
            in_use = any(
                line.link.field.in_use(group, self.link.editing.document.vehicle)
                for group in values
            )
            line.setVisible(in_use)
            if in_use:
                now, then = (_members(groups, name) for groups in (values, saved))
                line.show_values(now, then)


def _members(groups: list[Any], name: str) -> list[Any]:
    return [value for group in groups if (value := getattr(group, name)) is not None]


class Rows(Line):
    """A list, with buttons that add and remove its last row."""

    def __init__(self, link: Link, depth: int) -> None:
        super().__init__(link)
        self._depth = depth
        self.lines: list[Line] = []
        self._list = column()
        self.add, self.remove = QPushButton("+"), QPushButton("−")
        self.add.setToolTip("Add a row")
        self.remove.setToolTip("Remove the last row")
        self.add.clicked.connect(self._add_row)
        self.remove.clicked.connect(lambda: link.set(link.values()[0][:-1]))
        keep_keys_driving(self.add, self.remove)
        buttons = row(spacing=1)
        buttons.setContentsMargins(0, 2, 6, 2)
        buttons.addStretch()
        buttons.addWidget(self.add)
        buttons.addWidget(self.remove)
        layout = column(self)
        layout.addLayout(self._list)
        layout.addLayout(buttons)

    def _add_row(self) -> None:
        rows = self.link.values()[0]
        new = rows[-1] if rows else self.link.field.row.default
        self.link.set((*rows, round(GEAR_STEP * new, 3) if self.link.pattern == GEARS else new))

    def _label(self, index: int) -> str:
        if self.link.pattern == GEARS:
            return ordinal(index + 1)
        return f"{self.link.field.label.removesuffix('s')} {index}"

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        rows = values[0]
        while len(self.lines) > len(rows):
            gone = self.lines.pop()
            gone.hide()
            gone.deleteLater()
        for i in range(len(self.lines), len(rows)):
            self.lines.append(line_for(self.link.child(str(i)), self._depth, self._label(i)))
            self._list.addWidget(self.lines[-1])
        low, high = self.link.field.spec.limits
        self.add.setEnabled(len(rows) < high)
        self.remove.setEnabled(len(rows) > max(low, 0))
        for i, line in enumerate(self.lines):
            line.show_values([rows[i]], [each[i] for each in saved if i < len(each)])


class Foldout(Line):
    """Builds its content when first opened, so a closed one costs nothing."""

    def __init__(self, link: Link, header: Header, depth: int) -> None:
        super().__init__(link)
        self.header, self._depth = header, depth
        self.content: Line | None = None
        self._latest: tuple[list[Any], list[Any], object] | None = None
        self._layout = column(self)
        self._layout.addWidget(header)
        header.setToolTip(tooltip(link.field.spec.tip))
        header.line.insertWidget(2, GuessMark(link, header))
        header.toggled.connect(self._refresh)

    def make_content(self) -> Line:
        return (Rows if self.link.field.kind is Kind.LIST else Fields)(self.link, self._depth)

    def show_content(self, content: Line, values: list[Any], saved: list[Any]) -> None:
        content.show_values(values, saved)

    def show_values(self, values: list[Any], saved: list[Any]) -> None:
        vehicle = self.link.editing.document.vehicle
        context = vehicle.model, vehicle.uses("drivetrain")  # These decide which fields are in use.
        if (values, saved, context) != self._latest:
            self._latest = values, saved, context
            self._refresh()

    def _refresh(self) -> None:
        if self.header.is_open and self._latest:
            if not self.content:
                self.content = self.make_content()
                self._layout.addWidget(self.content)
            self.show_content(self.content, *self._latest[:2])
        if self.content:
            self.content.setVisible(self.header.is_open)


def line_for(link: Link, depth: int, label: str = "") -> Line:
    field = link.field
    is_group = field.kind is Kind.GROUP and list(declared(field.type)) != ["x", "y", "z"]
    if not is_group and field.kind is not Kind.LIST:
        return FieldRow(link, depth, label)
    # A car may have dozens of colliders, and each open row costs widgets.
    starts_open = not (field.spec.folded or link.pattern.startswith("colliders."))
    header = Header(label or field.label, link.pattern, MARGIN + INDENT * depth, starts_open)
    return Foldout(link, header, depth + 1)
