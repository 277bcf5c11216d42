"""One field's line in the inspector: its label, its editor, its marks and its menu."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QBoxLayout, QMenu, QWidget

from physics.params import Kind
from physics.paths import plain
from ui import theme
from ui.inspector.editors import NumberEditor, common, editor_for
from ui.inspector.guesses import GuessMark
from ui.inspector.link import Link
from ui.inspector.rival_mark import RivalMark
from ui.inspector.scrubbing import ScrubLabel
from ui.widgets import row, tooltip
from workbench.arithmetic import evaluate

INDENT = 13
MARGIN = 18
ROW_HEIGHT = 20
ROW_GAPS = 10  # After a row's label and after its editor.
LEAST_VECTOR_WIDTH = 250  # With less room, a vector goes under its label, as in Unity.


def label_column(width: int) -> int:
    """Where labels end in a row of this width."""
    return round(0.45 * width) + 14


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
