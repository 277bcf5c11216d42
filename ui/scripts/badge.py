"""The toolbar's word on who drives the selected car. It is in sight in every workspace."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ui import theme
from ui.edit_context import EditContext
from ui.scripts.status import BROKEN, COMPILING, broken_text, status_of
from ui.widgets import keep_keys_driving, literal, row, tooltip

WIDEST = 220  # In pixels.


class ScriptBadge(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing, self._colour = editing, ""
        self.button = QToolButton()
        keep_keys_driving(self.button)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        layout = row(self)
        layout.addStretch()
        layout.addWidget(self.button)
        for news in (editing.changed, editing.scripts_changed):
            news.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        slot = self._editing.slot
        text, tip, colour = status_of(slot) or ("", "", "")
        if self._editing.is_compiling or slot.scripts.is_reloading:
            text, colour = COMPILING, theme.DIM
        elif broken := slot.scripts.broken:
            text, tip, colour = (
                f"⚠ Error in {broken.where or 'a script'}",
                broken_text(slot),
                BROKEN,
            )
        short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, WIDEST)
        self.button.setVisible(bool(text))
        self.button.setText(literal(short))
        self.button.setToolTip(tooltip(f"{tip}\nClick for the Import Report."))
        if colour != self._colour:
            self._colour = colour
            self.button.setStyleSheet(colour and f"QToolButton {{ color: {colour} }}")
