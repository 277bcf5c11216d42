"""Which fields a search leaves. Each word must be in a field's name or in a name above it."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from physics.core.groups import children
from physics.core.params import Field, Kind
from ui.edit_context import EditContext
from ui.inspector.binding import FieldBinding, search_words
from ui.key_names import native
from ui.widgets import LEAVING_KEYS
from workbench.scripting.field_types import is_curve
from workbench.session.in_force import InForce


def is_named(binding: FieldBinding, title: str = "") -> bool:
    """Whether the search finds the binding itself, or something with this title under it."""
    return all(word in f"{binding.trail} {title.lower()}" for word in binding.editing.search)


def is_found(binding: FieldBinding, values: list[Any]) -> bool:
    """Whether the search finds the binding, or any field in use under it."""
    words = [word for word in binding.editing.search if word not in binding.trail]
    return _holds(binding.field, binding.pattern, values, words, binding.editing.in_force)


def is_listed(binding: FieldBinding) -> bool:
    return binding.editing.in_force.is_listed(binding.field, binding.pattern)


def _holds(field: Field, path: str, values: Sequence[Any], words: list[str], car: InForce) -> bool:
    if not (words := [word for word in words if word not in search_words(field)]):
        return True
    return not (field.kind is Kind.VECTOR or is_curve(field)) and any(
        member is not None
        and each.applies(value, car.stored)
        and car.is_listed(each, f"{path}.{name}")
        and _holds(each, f"{path}.{name}", [member], words, car)
        for value in values
        for name, (each, member) in children(field, value).items()
    )


class SearchBox(QLineEdit):
    def __init__(self, editing: EditContext) -> None:
        super().__init__(placeholderText="Search fields", clearButtonEnabled=True)
        self._editing = editing
        self.setAccessibleName("Search fields")
        self.setToolTip(
            native("Finds fields by name, or by words such as grip, Cd or ride height (Ctrl+F)")
        )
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
        if event.key() in LEAVING_KEYS:
            self._editing.typing_done.emit()
