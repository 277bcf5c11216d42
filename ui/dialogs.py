"""The window's questions and complaints."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QInputDialog,
    QMessageBox,
    QWidget,
)

from workbench import InputError

Button = QMessageBox.StandardButton


def ask(parent: QWidget | None, title: str, text: str, buttons: Button, default: Button) -> Button:
    icon = QMessageBox.Icon.Warning if buttons == Button.Ok else QMessageBox.Icon.Question
    box = QMessageBox(icon, title, text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def complain(parent: QWidget | None, title: str, error: InputError) -> None:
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


def ask_name(parent: QWidget, title: str, suggestion: str) -> str | None:
    name, accepted = QInputDialog.getText(parent, title, "Name:", text=suggestion)
    return name.strip() if accepted else None
