"""Pieces that the export dialogs share."""

from collections.abc import Iterable
from html import escape

from PySide6.QtGui import QColor, QFontDatabase, QSyntaxHighlighter
from PySide6.QtWidgets import QLabel, QPlainTextEdit

from ui import theme
from ui.widgets import plain_label

OPEN_IN_UNITY = (
    "If the file is open in Unity, save it there first. After writing, click Unity's window so "
    "that it reads the file again, and choose Reload if it asks."
)


class _DiffColours(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        colour = {"+": "#56B4E9", "-": "#E69F00", "@": "#9A9A9A"}.get(text[:1])
        if colour:
            self.setFormat(0, len(text), QColor(colour))


class DiffView(QPlainTextEdit):
    def __init__(self, when_empty: str) -> None:
        super().__init__(readOnly=True, placeholderText=when_empty)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._colours = _DiffColours(self.document())


def warning_label(text: str = "") -> QLabel:
    label = plain_label(text, wrap=True)
    label.setStyleSheet(f"color: {theme.WARNING}")
    return label


def heading(text: str) -> QLabel:
    label = plain_label(text, wrap=True)
    label.setStyleSheet("font-weight: bold")
    return label


def listed(title: str, lines: Iterable[str], colour: str) -> str:
    """Rich text, which is empty if there are no lines."""
    items = "".join(f"<li>{escape(line).replace(chr(10), '<br>')}</li>" for line in lines)
    head = f'<p style="color:{colour}; margin-bottom:2px"><b>{title}</b></p>'
    return items and f'{head}<ul style="margin-top:0; margin-left:-22px">{items}</ul>'
