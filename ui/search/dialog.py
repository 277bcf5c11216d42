"""The box that Ctrl+K opens."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from ui import theme
from ui.search.ranking import Entry, ranked
from ui.widgets import column, plain_label, tooltip

MOST_SHOWN = 60
_MOVES = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


class SearchDialog(QDialog):
    def __init__(self, window: QWidget, entries: list[Entry]) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._entries, self.found = entries, list[Entry]()
        self.box = QLineEdit(
            placeholderText="Search for a command, a field or a figure: grip, 0-100, flips"
        )
        self.box.setMinimumHeight(28)
        self.list = QTreeWidget(columnCount=3)
        self.list.setRootIsDecorated(False)
        self.list.setHeaderHidden(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.tip = plain_label(role="hint", wrap=True)
        self.tip.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        layout = column(self, spacing=6, margin=8)
        for widget in (self.box, self.list, self.tip):
            layout.addWidget(widget)
        self.box.textChanged.connect(self._search)
        self.box.returnPressed.connect(self._run)
        self.list.itemClicked.connect(self._run)
        self.list.currentItemChanged.connect(self._explain)
        self.resize(640, 400)
        self.move(window.mapToGlobal(window.rect().center()).x() - 320, window.geometry().y() + 70)
        self.box.setFocus()
        self._search("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES:
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    @property
    def _current(self) -> Entry | None:
        return self.found[self.list.currentIndex().row()] if self.list.currentItem() else None

    def _search(self, query: str) -> None:
        self.list.clear()
        self.found = ranked(self._entries, query)[:MOST_SHOWN]
        for entry in self.found:
            item = QTreeWidgetItem(self.list, [entry.kind, entry.title, entry.detail])
            item.setToolTip(1, tooltip(entry.title))
            for place in (0, 2):
                item.setForeground(place, QColor(theme.DIM))
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        self._explain()

    def _explain(self) -> None:
        entry = self._current
        self.tip.setText(entry.tip if entry else "Nothing matches. Try fewer or other words.")

    def _run(self) -> None:
        if entry := self._current:
            self.close()
            entry.run()
