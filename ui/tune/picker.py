"""A button that drops down a list to search: of metrics, or of the car's fields."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QPushButton,
    QTreeWidgetItem,
    QWidget,
)

from ui import theme
from ui.edit_context import EditContext
from ui.tune.numbers import field_unit, metric_label, metric_title
from ui.tune.table import Table, put
from ui.widgets import column, keep_keys_driving, plain_label
from workbench.analysis.manoeuvres import TESTS
from workbench.analysis.measures import MEASURES
from workbench.cars.labels import label_of
from workbench.tuning.ranges import movable

WIDTH, HEIGHT = 500, 340
_MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_TEST_TITLES = {metric.name: test.title for test in TESTS.values() for metric in test.metrics}


class Option(NamedTuple):
    key: str
    label: str
    detail: str
    tip: str = ""


def metric_options(editing: EditContext, without: Collection[str] = ()) -> list[Option]:
    return [
        Option(name, metric_title(editing, name), _TEST_TITLES.get(name, ""))
        for name in MEASURES
        if name not in without
    ]


def field_options(editing: EditContext, without: Collection[str] = ()) -> list[Option]:
    return [
        Option(path, label_of(path), unit.after(unit.exact(span.present)), span.field.spec.tip)
        for span in movable(editing.document.vehicle)
        if (path := span.path) not in without
        for unit in [field_unit(editing, path)]
    ]


class Picker(QPushButton):
    picked = Signal(str)

    def __init__(self, text: str, options: Callable[[], Iterable[Option]]) -> None:
        super().__init__(text)
        self._options = options
        self.popup = Popup(self)
        self.popup.picked.connect(self.picked)
        self.clicked.connect(self._drop_down)
        keep_keys_driving(self)

    def _drop_down(self) -> None:
        self.popup.list_options(self._options())
        below, room = self.mapToGlobal(QPoint(0, self.height())), self.screen().availableGeometry()
        y = below.y() if below.y() + HEIGHT <= room.bottom() else below.y() - self.height() - HEIGHT
        self.popup.move(max(min(below.x(), room.right() - WIDTH), room.left()), max(y, room.top()))
        self.popup.show()
        self.popup.search.setFocus()


class MetricPicker(Picker):
    def __init__(self, editing: EditContext, name: str) -> None:
        super().__init__("", lambda: metric_options(editing))
        self.setIcon(theme.icon("open"))
        self.setToolTip("Choose the metric")
        self._editing = editing
        editing.unit_chosen.connect(lambda _: self.choose(self.name))
        self.picked.connect(self.choose)
        self.choose(name)

    def choose(self, name: str) -> None:
        self.name = name
        self.setText(metric_label(self._editing, name))


class Popup(QFrame):
    picked = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFixedSize(WIDTH, HEIGHT)
        self._listed: dict[QTreeWidgetItem, Option] = {}
        self.search = QLineEdit(placeholderText="Search")
        self.search.textChanged.connect(self._narrow)
        self.table = Table({"Name": None, "Detail": 130})
        self.table.setHeaderHidden(True)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setMouseTracking(True)
        self.table.itemEntered.connect(self.table.setCurrentItem)
        self.table.itemClicked.connect(self._pick)
        self._nothing = plain_label("Nothing matches this search.", "hint")
        layout = column(self, spacing=4, margin=4)
        for widget in (self.search, self._nothing, self.table):
            layout.addWidget(widget)

    def list_options(self, options: Iterable[Option]) -> None:
        self._listed = {}
        self.table.clear()
        for option in options:
            item = QTreeWidgetItem(self.table)
            put(item, 0, option.label, tip=option.tip)
            put(item, 1, option.detail, theme.DIM)
            self._listed[item] = option
        self.search.clear()
        self._narrow("")

    def _narrow(self, text: str) -> None:
        words = text.lower().split()
        for item, option in self._listed.items():
            names = f"{option.label} {option.key} {option.detail}".lower()
            item.setHidden(not all(word in names for word in words))
        first = next((item for item in self._listed if not item.isHidden()), None)
        self._nothing.setHidden(first is not None)
        if first:
            self.table.setCurrentItem(first)

    def _pick(self, item: QTreeWidgetItem) -> None:
        self.close()
        self.picked.emit(self._listed[item].key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVING_KEYS:
            self.table.keyPressEvent(event)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif (item := self.table.currentItem()) and not item.isHidden():
            self._pick(item)
