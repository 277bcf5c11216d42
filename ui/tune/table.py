"""The tables of the Tune dock."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QToolButton, QTreeWidget, QTreeWidgetItem, QWidget

from ui import theme
from ui.widgets import keep_keys_driving, row, tooltip

ROW_HEIGHT, NUMBER_WIDTH, BUTTON_WIDTH = 24, 58, 22
GOOD = theme.SERIES[2]
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Table(QTreeWidget):
    """Takes each heading with its width. The one with None takes what is left."""

    def __init__(self, columns: Mapping[str, int | None]) -> None:
        super().__init__()
        self.setHeaderLabels(list(columns))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(120, 50)
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setMinimumSectionSize(BUTTON_WIDTH)
        for place, (title, width) in enumerate(columns.items()):
            if width is None:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
            elif title in theme.CAR_COLOURS:  # A number cannot be read with its middle left out.
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.ResizeToContents)
            else:
                header.resizeSection(place, width)
            if title in theme.CAR_COLOURS:
                self.headerItem().setForeground(place, QColor(theme.CAR_COLOURS[title]))
                self.headerItem().setTextAlignment(place, RIGHT)


class ListTable(Table):
    """Rows that the user adds with a button under the last one, and removes by their crosses."""

    def __init__(self, columns: Mapping[str, int | None]) -> None:
        super().__init__({**columns, " ": BUTTON_WIDTH})
        self.setStyleSheet(f"QLineEdit {{ background: {theme.WINDOW}; }}")
        self._last = QTreeWidgetItem(self)
        self._last.setSizeHint(0, QSize(0, ROW_HEIGHT))

    def set_adder(self, button: QWidget) -> None:
        holder = QWidget()
        layout = row(holder)
        layout.addWidget(button)
        layout.addStretch()
        self.setItemWidget(self._last, 0, holder)

    def add_row(
        self, widgets: Mapping[int, QWidget], remove: Callable[[], None]
    ) -> QTreeWidgetItem:
        item, cross = QTreeWidgetItem(), QToolButton()
        item.setSizeHint(0, QSize(0, ROW_HEIGHT))
        self.insertTopLevelItem(self.topLevelItemCount() - 1, item)
        cross.setIcon(theme.icon("close"))
        cross.setProperty("flat", True)
        cross.setToolTip("Remove")
        cross.clicked.connect(lambda: remove())
        keep_keys_driving(cross)
        for place, widget in {**widgets, self.columnCount() - 1: cross}.items():
            holder = QWidget()
            row(holder).addWidget(widget)
            self.setItemWidget(item, place, holder)
        return item

    def remove_row(self, item: QTreeWidgetItem) -> None:
        self.takeTopLevelItem(self.indexOfTopLevelItem(item))


def put(
    item: QTreeWidgetItem, place: int, text: str, colour: str = theme.TEXT, tip: str = ""
) -> None:
    item.setText(place, text)
    item.setForeground(place, QColor(colour))
    item.setToolTip(place, tip and tooltip(tip))


def put_number(
    item: QTreeWidgetItem, place: int, text: str, colour: str = theme.TEXT, tip: str = ""
) -> None:
    put(item, place, text, colour, tip)
    item.setTextAlignment(place, RIGHT)
