"""Keeps the overrides and entered values that the user gives a car, for when it is next opened."""

from typing import Any

from PySide6.QtCore import QObject, Signal

from ui.edit_context import EditContext
from workbench import InputError
from workbench.session.document import Document
from workbench.session.report import as_told
from workbench.storage.remembered import remember, told


class Remembering(QObject):
    noted = Signal(str)

    def __init__(self, editing: EditContext) -> None:
        super().__init__(editing)
        self._session = editing.session
        self._seen: dict[Document, tuple[int, dict[str, Any]]] = {}
        editing.cars_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        """A copy that is made for comparing has no file, and says nothing of the game."""
        for document in (slot.document for slot in self._session.slots):
            if not (document.car.source and document.path) or document.is_being_dragged:
                continue
            car = as_told(document.car)
            opened, before = self._seen.get(document, (0, {}))
            self._seen[document] = document.opened, (now := told(car))
            if opened == document.opened and now != before:
                try:
                    remember(car)
                except InputError as error:
                    self.noted.emit(f"This will not be remembered. {error}")
                else:
                    document.mark_overrides_saved(car.vehicle)
