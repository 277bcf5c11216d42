"""The window's questions and complaints."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QSyntaxHighlighter
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QInputDialog,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from ui.widgets import column, plain_label
from workbench import InputError

Button = QMessageBox.StandardButton


def ask(parent: QWidget, title: str, text: str, buttons: Button, default: Button) -> Button:
    icon = QMessageBox.Icon.Warning if buttons == Button.Ok else QMessageBox.Icon.Question
    box = QMessageBox(icon, title, text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def complain(parent: QWidget, title: str, error: InputError) -> None:
    ask(parent, title, str(error), Button.Ok, Button.Ok)


@contextmanager
def reporting(parent: QWidget, title: str) -> Iterator[None]:
    """Shows bad input as a message, and carries on after the block."""
    try:
        yield
    except InputError as error:
        complain(parent, title, error)


def choose(parent: QWidget, title: str, text: str, *labels: str) -> str:
    """The label of the button that was clicked. Enter gives the first, and Esc the last."""
    box = QMessageBox(QMessageBox.Icon.Warning, title, text, Button.NoButton, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {label: box.addButton(label, QMessageBox.ButtonRole.ActionRole) for label in labels}
    box.setDefaultButton(buttons[labels[0]])
    box.setEscapeButton(buttons[labels[-1]])
    box.exec()
    box.deleteLater()
    return next((label for label in labels if buttons[label] is box.clickedButton()), labels[-1])


def ask_to_reload(parent: QWidget, refusal: str) -> bool:
    text = f"{refusal}.\n\nReload it and keep your edits? You will see the new diff first."
    return choose(parent, "Changed on disk", text, "Reload and Keep Edits", "Cancel") != "Cancel"


def ask_name(parent: QWidget, title: str, suggestion: str) -> str | None:
    name, accepted = QInputDialog.getText(parent, title, "Name:", text=suggestion)
    return name.strip() if accepted else None


class _DiffColours(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        colour = {"+": "#56B4E9", "-": "#E69F00", "@": "#9A9A9A"}.get(text[:1])
        if colour:
            self.setFormat(0, len(text), QColor(colour))


class DiffDialog(QDialog):
    """Shows what will change in a Unity file, and what the file cannot hold."""

    def __init__(
        self, parent: QWidget, title: str, diff: str, notes: tuple[str, ...], hint: str = ""
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(720, 480)
        self.diff = QPlainTextEdit(diff or "No value in the file changes.", readOnly=True)
        self.diff.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._colours = _DiffColours(self.diff.document())
        layout = column(self, spacing=8, margin=10)
        layout.addWidget(self.diff, 3)
        if notes:
            layout.addWidget(plain_label("What this file cannot hold, and other notes:"))
            layout.addWidget(QPlainTextEdit("\n".join(notes), readOnly=True), 1)
        if hint:
            layout.addWidget(plain_label(hint, role="hint", wrap=True))
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.button(kinds.Ok).setText("Write")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout.addWidget(buttons)
        buttons.button(kinds.Ok).setFocus()
