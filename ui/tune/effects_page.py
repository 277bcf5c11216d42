"""The fields that affect a metric, as signed bars with the largest first."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeWidgetItem

from ui import theme
from ui.edit_context import EditContext
from ui.tune import starters
from ui.tune.numbers import field_unit, metric_label, metric_unit, reading
from ui.tune.page import Page, Work
from ui.tune.picker import MetricPicker
from ui.tune.table import NUMBER_WIDTH, RIGHT, Table, put, put_number
from ui.units import figure
from ui.widgets import plain_label
from workbench.cars.labels import label_of
from workbench.tuning.effects import Effect, Effects, effects_on

NAME, NOW, BAR, CHANGE, TUNE, SWEEP = range(6)
VALUE = Qt.ItemDataRole.UserRole  # A row's path, and a bar's length from −1 to 1.
RISES, FALLS = theme.SERIES[2], theme.SERIES[3]


class _Bars(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        cell, share = QRectF(option.rect), index.data(VALUE)
        middle, reach = cell.center().x(), cell.width() / 2 - 8
        bar = QRectF(middle, cell.top() + 4, share * reach, cell.height() - 8).normalized()
        painter.fillRect(bar, QColor(RISES if share > 0 else FALLS))
        painter.fillRect(QRectF(middle, cell.top(), 1, cell.height()), QColor(theme.DIM))


class EffectsPage(Page):
    tune_asked = Signal(str, str)  # A metric and a field.
    sweep_asked = Signal(str, str)
    title, busy_text = "What affects this?", "Testing…"
    hint = "Run moves each field down and up a little, and ranks the fields by their effect."

    def __init__(self, editing: EditContext) -> None:
        super().__init__(editing)
        self.found: tuple[str, Effects] | None = None
        self._listed: object = None
        self.picker = MetricPicker(editing, starters.first_metric(editing.document.vehicle))
        self.picker.picked.connect(lambda: self.run())
        self.buttons.insertWidget(0, plain_label("Metric"))
        self.buttons.insertWidget(1, self.picker)
        numbers = {"A": 90, "As the field rises": 220, "Change": NUMBER_WIDTH + 30}
        self.table = Table({"Field": None, **numbers, "": 52, " ": 52})
        self.table.headerItem().setTextAlignment(BAR, Qt.AlignmentFlag.AlignCenter)
        self.table.headerItem().setTextAlignment(CHANGE, RIGHT)
        self.table.setItemDelegateForColumn(BAR, _Bars(self))
        self.table.setStyleSheet("QTreeView::item:hover { background: #3E3E3E; }")
        self.table.itemClicked.connect(self._send)
        self.body.addWidget(self.table)

    def prepare(self) -> Work:
        vehicle, name = self.vehicle, self.picker.name
        return lambda progress: (name, effects_on(vehicle, name, progress=progress))

    def finish(self, result: tuple[str, Effects]) -> None:
        self.found = result

    def refresh(self) -> None:
        if self.subject and not self.subject.is_a:
            self.found = self.subject = None
        if self._listed == (listed := (self.found, self.editing.speed_unit)):
            return
        self._listed = listed
        self.table.clear()
        if self.found:
            name, effects = self.found
            for effect in effects.ranked:
                self._add_row(name, effect, abs(effects.ranked[0].change) or 1.0)

    def news(self) -> tuple[str, bool]:
        if not (self.found and self.subject):
            return super().news()
        if self.subject.was_edited:
            return "A has been edited since this ranking. Run it again.", True
        name, (value, ranked, tried) = self.found
        now = metric_unit(self.editing, name).after(reading(self.editing, name, value))
        advice = " Click one to add it to the tuner, or its Sweep to draw it." if ranked else ""
        count = f"{len(ranked) or 'None'} of {tried} fields affect it."
        label = metric_label(self.editing, name)
        return f"{label}: {now}. {count}{advice}", False

    def _add_row(self, name: str, effect: Effect, largest: float) -> None:
        item, own = QTreeWidgetItem(self.table), field_unit(self.editing, effect.path)
        unit = metric_unit(self.editing, name)

        def signed(change: float) -> str:
            return unit.after(figure(change * unit.factor, largest * unit.factor, "+"))

        tip = "\n".join(
            f"At {own.after(own.exact(value))}: {reason if change is None else signed(change)}"
            for value, change, reason in effect.nudges
        )
        fails = any(nudge.change is None for nudge in effect.nudges)
        put(item, NAME, label_of(effect.path), tip=tip)
        put_number(item, NOW, own.after(own.exact(effect.present, 4)), theme.DIM, tip)
        put(item, BAR, "", tip=tip)
        put_number(item, CHANGE, signed(effect.change), theme.WARNING if fails else theme.TEXT, tip)
        for place, word in ((TUNE, "Tune"), (SWEEP, "Sweep")):
            put_number(item, place, word, self.palette().link().color().name())
        item.setData(NAME, VALUE, effect.path)
        item.setData(BAR, VALUE, effect.change / largest)

    def _send(self, item: QTreeWidgetItem, place: int) -> None:
        if self.found:
            asked = self.sweep_asked if place == SWEEP else self.tune_asked
            asked.emit(self.found[0], item.data(NAME, VALUE))
