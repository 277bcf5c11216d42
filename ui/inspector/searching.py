"""Which fields a search leaves. Each word must be in a field's name or in a name above it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from physics import paths
from physics.params import Field, Kind, declared
from physics.vehicle import Vehicle
from ui.editing import Editing
from ui.inspector.link import Link


def _names(field: Field) -> str:
    return " ".join((field.label, field.name, *field.spec.unity)).lower()


@cache
def _trail(pattern: str) -> str:
    steps = pattern.replace("*", "all").split(".")
    return " ".join(_names(paths.field_at(".".join(steps[: n + 1]))) for n in range(len(steps)))


def is_named(link: Link, title: str = "") -> bool:
    """Whether the search finds the link itself, or something with this title under it."""
    return all(word in f"{_trail(link.pattern)} {title.lower()}" for word in link.editing.search)


def is_found(link: Link, values: list[Any]) -> bool:
    """Whether the search finds the link, or any field in use under it."""
    words = [word for word in link.editing.search if word not in _trail(link.pattern)]
    return _holds(link.field, values, words, link.editing.document.vehicle)


def _holds(field: Field, values: Sequence[Any], words: list[str], vehicle: Vehicle) -> bool:
    if not (words := [word for word in words if word not in _names(field)]):
        return True
    if field.kind is Kind.LIST:
        return _holds(field.row, [row for rows in values for row in rows], words, vehicle)
    if field.kind is not Kind.GROUP:
        return False
    for name, child in declared(field.type).items():
        members = (getattr(group, name) for group in values if child.in_use(group, vehicle))
        if (found := [m for m in members if m is not None]) and _holds(
            child, found, words, vehicle
        ):
            return True
    return False


class SearchBox(QLineEdit):
    def __init__(self, editing: Editing) -> None:
        super().__init__(placeholderText="Search fields", clearButtonEnabled=True)
        self._editing = editing
        self.setAccessibleName("Search fields")
        self.setToolTip("Shows only the fields with these words in their names (Ctrl+F)")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFixedHeight(22)
        QShortcut(QKeySequence.StandardKey.Find, self, self._take_keys)

    def _take_keys(self) -> None:
        self.setFocus()
        self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._editing.typing_done.emit()
