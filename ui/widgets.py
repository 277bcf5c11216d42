"""Small pieces that several panels share."""

import re
from collections.abc import Iterable
from html import escape
from textwrap import fill

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QMenu, QVBoxLayout, QWidget

TOOLTIP_COLUMNS = 56
LEAVING_KEYS = Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter  # They end typing.


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Never takes a user's text for markup. `role` picks a style in the theme."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setObjectName(role)
    label.setWordWrap(wrap)
    return label


def literal(text: str) -> str:
    """For a menu or a button, which would take a user's & for the mark of a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Wrapped here, because Qt would make either one long line or a narrow tower."""
    lines = "\n".join(fill(line, TOOLTIP_COLUMNS) for line in text.splitlines())
    return f'<p style="white-space:pre">{escape(lines)}</p>'


def legend(entries: Iterable[tuple[str, str]], mark: str = "●") -> str:
    """Rich text for pairs of a name and a colour."""
    return " &nbsp;".join(
        f'<span style="color:{colour}">{mark}</span>&nbsp;{escape(name).replace(" ", "&nbsp;")}'
        for name, colour in entries
    )


def row(parent: QWidget | None = None, spacing: int = 4, margin: int = 0) -> QBoxLayout:
    return _spaced(QHBoxLayout(parent) if parent else QHBoxLayout(), spacing, margin)


def column(parent: QWidget | None = None, spacing: int = 0, margin: int = 0) -> QBoxLayout:
    return _spaced(QVBoxLayout(parent) if parent else QVBoxLayout(), spacing, margin)


def _spaced(layout: QBoxLayout, spacing: int, margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    return layout


def blank_picture(widget: QWidget, colour: str) -> QPixmap:
    """As large as the widget, in its screen's own pixels."""
    picture = QPixmap(widget.size() * widget.devicePixelRatioF())
    picture.setDevicePixelRatio(widget.devicePixelRatioF())
    picture.fill(colour)
    return picture


def empty_menu(menu: QMenu) -> None:
    """Qt's own `clear` would keep the submenus alive."""
    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()
    menu.clear()


def keep_keys_driving(*widgets: QWidget) -> None:
    """A click leaves the keyboard with the car; Tab still reaches these."""
    for widget in widgets:
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}." if text else ""


def unbroken(text: str) -> str:
    """For a label that wraps: a number keeps its unit beside it, and km/h stays whole."""
    text = re.sub(r"(?<=\d) (?=km/h|mph|°|[gms]\b)", "\N{NO-BREAK SPACE}", text)
    return re.sub(r"(?<=\S)/(?=[ghs]\b)", "/\N{WORD JOINER}", text)
