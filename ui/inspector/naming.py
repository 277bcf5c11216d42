"""The car's name and description, edited where they stand."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from physics.core.params import InputError
from ui import theme
from ui.edit_context import EditContext
from ui.widgets import LEAVING_KEYS, column

MOST_LINES = 6  # A longer description scrolls.
# They look like text until they are pointed at.
_STYLE = f"""
#carName, #carDescription {{ background: transparent; border: 1px solid transparent; padding: 0 }}
#carName {{ font-size: 14px; font-weight: bold }}
#carDescription {{ color: {theme.DIM}; placeholder-text-color: {theme.DIM}; border-radius: 3px }}
#carName:hover, #carDescription:hover {{ border-color: #656565 }}
#carName:focus, #carDescription:focus {{
    background: {theme.FIELD}; color: {theme.TEXT}; border-color: #3A79BB
}}
"""


class NameBox(QLineEdit):
    left = Signal(bool)  # By a key; whether what was typed is kept.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in LEAVING_KEYS:
            self.left.emit(event.key() != Qt.Key.Key_Escape)
        else:
            super().keyPressEvent(event)


class DescriptionBox(QPlainTextEdit):
    """As tall as its text. Shift+Enter starts a new line."""

    left = Signal(bool)
    editingFinished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self.document().setModified(False)  # A new margin counts as an edit.
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        lines = max(round(self.document().size().height()), 1)  # A plain layout counts lines.
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAsNeeded if lines > MOST_LINES else policy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(min(lines, MOST_LINES) * (self.fontMetrics().lineSpacing() + 1) + 8)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        has_shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in LEAVING_KEYS and not has_shift:
            self.left.emit(event.key() != Qt.Key.Key_Escape)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.editingFinished.emit()


class Naming(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self.name, self.description = NameBox(), DescriptionBox()
        self.setStyleSheet(_STYLE)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        layout = column(self)
        for box, title in ((self.name, "Name"), (self.description, "Description")):
            box.setObjectName(f"car{title}")
            box.setAccessibleName(title)
            box.setToolTip(f"Click to edit the car's {title.lower()}")
            box.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
            box.editingFinished.connect(self._commit)
            box.left.connect(self._leave)
            layout.addWidget(box)

    def refresh(self) -> None:
        car = self._editing.document.car
        if not self.name.isModified() and self.name.text() != car.name:
            self.name.setText(car.name)
            self.name.setCursorPosition(0)
        box = self.description
        if not box.document().isModified() and box.toPlainText() != car.description:
            box.setPlainText(car.description)
        origin = f"From {car.source.file.name}" if car.source else "Add a description"
        box.setPlaceholderText(origin)

    def _forget_typing(self) -> None:
        self.name.setModified(False)
        self.description.document().setModified(False)

    def _commit(self) -> None:
        document = self._editing.document
        edit: Callable[[str], None]
        if self.name.isModified():
            edit, text = document.rename, self.name.text()
        elif self.description.document().isModified():
            edit, text = document.describe, self.description.toPlainText()
        else:
            return
        self._forget_typing()
        try:
            edit(text)
        except InputError as error:
            self._editing.problem.emit(f"Not renamed: {error}")
        self.refresh()

    def _leave(self, keeps_text: bool) -> None:
        if keeps_text:
            self._commit()
        self._forget_typing()
        self.refresh()
        self._editing.typing_done.emit()
