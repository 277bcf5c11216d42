"""Exporting the open car, and applying it to its Unity file once the user has seen the diff."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from ui.window.dialogs import DiffDialog, ask_to_reload, complain, reporting
from ui.window.filing import Filing
from workbench import Car, InputError
from workbench.applying import Applied, ChangedOnDiskError, backup_folder
from workbench.document import Document
from workbench.export import Export, Format, plan_unity_export
from workbench.importing import import_again
from workbench.progress import Progress


class Exporting(QObject):
    def __init__(self, window: QMainWindow, document: Document, filing: Filing) -> None:
        super().__init__(window)
        self._window, self._document, self._filing = window, document, filing

    def export(self, kind: Format) -> None:
        car = self._document.car
        source = car.source.file if car.source and kind.needs_source else None
        suffix = source.suffix if source else kind.suffixes[0]
        path = self._filing.ask_path(f"Export {kind.label}", kind.label, suffix, source)
        if path and source:
            self._export_to_unity(path)
        elif path:
            with reporting(self._window, "Cannot export"):
                plan = kind.plan(car, path)
                if not plan.notes or self._confirmed(f"Export to {path.name}", plan):
                    plan.write()
                    if self._filing.is_open(path) and not plan.notes:  # No edit is left to lose.
                        self._document.mark_saved(self._document.path, car.name)
                    names = ", ".join(each.name for each in plan.files)
                    self._filing.done.emit(f"Exported {names}")

    def apply(self) -> None:
        self._export_to_unity(self._document.car.unity_source.file)

    def _confirmed(self, title: str, plan: Export) -> bool:
        applying = plan.application
        hint = f"A backup goes to {backup_folder(applying.patch.file)}" if applying else ""
        dialog = DiffDialog(self._window, title, plan.diff(), plan.notes, hint)
        accepted = bool(dialog.exec())
        dialog.deleteLater()
        return accepted

    def _export_to_unity(self, path: Path) -> None:
        plan = partial(plan_unity_export, self._document.car, path)
        self._start_for_this_car(f"Comparing with {path.name}…", plan, partial(self._review, path))

    def _start_for_this_car(
        self,
        text: str,
        work: Callable[[Progress], Any],
        then: Callable[[Any], None],
        may_cancel: bool = True,
    ) -> None:
        opened = self._document.opened

        def carry_on(result: object) -> None:
            if self._document.opened == opened:
                then(result)

        self._filing.start_job(text, work, carry_on, self._not_written, may_cancel)

    def _review(self, path: Path, plan: Export) -> None:
        verb = "Apply" if plan.application else "Export"
        if plan.application and plan.application.is_stale:
            self._not_written(ChangedOnDiskError(path))
        elif self._confirmed(f"{verb} to {path.name}", plan):
            text, then = f"Writing {path.name}…", partial(self._written, path)
            self._start_for_this_car(text, lambda _: plan.write(), then, may_cancel=False)

    def _written(self, path: Path, applied: Applied | None) -> None:
        if not applied:
            self._filing.done.emit(f"Exported {path.name}")
            return
        self._document.mark_applied(applied)
        backup = f"Applied to {path.name}. The file as it was is kept in {applied.backup}"
        self._filing.done.emit(
            backup if applied.backup else f"Nothing in {path.name} had to change."
        )

    def _not_written(self, error: InputError) -> None:
        if not isinstance(error, ChangedOnDiskError):
            complain(self._window, "Cannot write the Unity file", error)
        elif ask_to_reload(self._window, str(error)):
            source = self._document.car.unity_source
            text = f"Reading {source.file.name}…"
            self._start_for_this_car(text, partial(import_again, source), self._reload)

    def _reload(self, fresh: Car) -> None:
        self._document.reload(fresh)
        self.apply()
