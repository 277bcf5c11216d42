"""The Compare dock: ways to choose B, or how B differs from A."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QScrollArea, QWidget

from ui import theme
from ui.compare.comparer import Comparer
from ui.compare.differences import DifferenceList
from ui.compare.offers import Offers
from ui.compare.verdict import Verdict
from ui.edit_context import EditContext
from ui.lazy import WhenSeen
from ui.widgets import column, keep_keys_driving, legend

SIDE_BY_SIDE = 760  # From this width, the list of values stands beside the rest.


class ComparePanel(QWidget):
    def __init__(self, editing: EditContext, comparer: Comparer) -> None:
        super().__init__()
        self._session = editing.session
        self.offers, self.cars = Offers(comparer), QLabel(wordWrap=True)
        self.verdict, self.values = Verdict(editing, comparer), DifferenceList(editing)
        self._results, summary = QWidget(), column(spacing=6)
        summary.addWidget(self.cars)
        summary.addWidget(self.verdict)
        summary.addStretch()
        self._halves = column(self._results, spacing=10)
        self._halves.addLayout(summary)
        self._halves.addWidget(self.values, 1)
        page = self._page = QWidget()
        layout = column(page, margin=8)
        layout.addWidget(self.offers)
        layout.addWidget(self._results)
        self.scroll_area = QScrollArea(widgetResizable=True)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroll_area.setWidget(page)
        keep_keys_driving(self.scroll_area)
        column(self).addWidget(self.scroll_area)
        # The page covers the panel, which Qt therefore never counts as seen.
        self._when_seen = WhenSeen(page, lambda: self.verdict.follow(is_seen=True))
        for news in (comparer.changed, editing.unit_chosen):
            news.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide, ways = self.width() >= SIDE_BY_SIDE, QBoxLayout.Direction
        self._halves.setDirection(ways.LeftToRight if is_wide else ways.TopToBottom)
        self._halves.setStretch(0, int(is_wide))

    def _refresh(self) -> None:
        has_b = bool(self._session.b.car)
        if has_b == self._results.isHidden():
            self.scroll_area.verticalScrollBar().setValue(0)
        self.offers.setVisible(not has_b)
        self._results.setVisible(has_b)
        names = (
            (f"{slot.letter}: {slot.document.car.name:.40}", theme.CAR_COLOURS[slot.letter])
            for slot in self._session.slots
        )
        self.cars.setText(legend(names))
        if self._page.visibleRegion().isEmpty():
            self.verdict.follow(is_seen=False)
        self._when_seen.request()
