"""Takes a car along the route that the user chooses in the Export dialog."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from ui.dialogs import choose, reporting
from ui.edit_context import EditContext
from ui.export.applying import Applier
from ui.export.dialog import ExportDialog
from ui.export.places import proposed_file, remember_folder
from ui.export.routes import BY_KEY, Route
from ui.files.file_controller import FileController
from ui.files.recent import remember_written
from ui.saving import ask_output, backup_text, may_write
from workbench import Car
from workbench.export.formats import Format, plan_export
from workbench.export.plan import Export
from workbench.session.slot import CarSlot

IMPORT_HINT = "In Unity, choose Assets ▸ Import Package ▸ Custom Package."


class ExportController(QObject):
    def __init__(
        self, window: QMainWindow, editing: EditContext, slot: CarSlot, filing: FileController
    ) -> None:
        super().__init__(window)
        self._window, self._editing, self._filing = window, editing, filing
        self._slot, self._document = slot, slot.document
        self._applier = Applier(window, editing, slot, filing)
        self._applier.extras_asked.connect(lambda car: self._save(car, BY_KEY["extras"]))

    def export(self) -> None:
        car = self._document.car
        letter = f" ({self._slot.letter})" if self._editing.session.b.car else ""
        title = f"Export {car.name}{letter}"
        wish = ExportDialog(self._window, title, car, self._editing.units).ask()
        if not wish:
            return
        if wish.kind:
            self._save(wish.car, wish.kind, wish.told)
        elif wish.route is Route.ONTO:
            self._applier.onto(wish.car)
        else:
            with reporting(self._window, "Cannot export"):  # The dialog may not yet have said so.
                self._applier.apply(wish.car)

    def apply(self) -> None:
        self._applier.apply(self._document.car)

    def restore(self) -> None:
        self._applier.restore()

    def _save(self, car: Car, kind: Format, told: tuple[str, ...] = ()) -> None:
        path = ask_output(self._window, f"Save {kind.label}", kind.label, proposed_file(car, kind))
        if not path:
            return
        remember_folder(path)
        if kind.needs_source:
            self._applier.apply(car, path)
            return
        with reporting(self._window, "Cannot export"):
            plan = plan_export(car, path, kind.key)
            if self._may_write(plan, path, told):
                self._write(car, plan, path)

    def _may_write(self, plan: Export, path: Path, told: tuple[str, ...]) -> bool:
        """Only a note that comes of the chosen file is news."""
        beside = (each for each in plan.files if each != path)
        if not all(may_write(self._window, each, each.suffix) for each in beside):
            return False
        news = "\n\n".join(note for note in plan.notes if note not in told)
        title = f"Export to {path.name}"
        return not news or choose(self._window, title, news, "Write", "Cancel") == "Write"

    def _write(self, car: Car, plan: Export, path: Path) -> None:
        written, document = plan.write(force=True), self._document
        if self._filing.is_open(path) and car == document.car and not plan.notes:
            # No edit is left to lose.
            document.mark_saved(document.path, car.name, plan.files[path].decode())
        if written.backups:
            remember_written(list(plan.files))
        names = ", ".join(each.name for each in plan.files)
        hint = f". {IMPORT_HINT}" if path.suffix.lower() == ".unitypackage" else ""
        self._filing.done.emit(f"Exported {names}{hint or backup_text(written)}")
