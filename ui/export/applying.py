"""Writing a tune into Unity files, once the user has reviewed the changes, and undoing that."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QMainWindow

from ui.dialogs import choose, complain, reporting
from ui.edit_context import EditContext
from ui.export.backups import BackupsDialog
from ui.export.draft import Chosen, Draft, draft_of, with_notes
from ui.export.places import last_folder, remember_folder
from ui.export.review import ReviewDialog
from ui.files.choosing import choose_among
from ui.files.file_controller import FileController
from ui.files.recent import remember_written, written_files
from ui.saving import backup_text
from workbench import Car, InputError
from workbench.cars.car import UNITY_SUFFIXES
from workbench.common.outputs import restore_backup
from workbench.common.progress import Progress
from workbench.export.onto import tune_onto
from workbench.export.plan import Written
from workbench.session.document import rebased
from workbench.session.slot import CarSlot
from workbench.storage.applying import Applied, ChangedOnDiskError
from workbench.storage.loading import cars_in
from workbench.unity import import_again
from workbench.unity.changes import conflict_text

RELOAD, OVERWRITE = "Reload and Keep Edits", "Keep All My Values"
MOST_LISTED = 12


class Applier(QObject):
    extras_asked = Signal(object)  # For this car.

    def __init__(
        self, window: QMainWindow, editing: EditContext, slot: CarSlot, filing: FileController
    ) -> None:
        super().__init__(window)
        self._window, self._editing, self._filing = window, editing, filing
        self._session, self._slot, self._document = editing.session, slot, slot.document

    def apply(self, car: Car, path: Path | None = None) -> None:
        """Into the car's own file, or into a copy of it at `path`."""
        file = path or car.unity_source.file

        def work(progress: Progress) -> Draft:
            draft = draft_of(car, file, progress)
            if _needs_reload(draft):
                self._session.prepare(draft.plan.tuned)
            return draft

        self._start(f"Comparing with {file.name}…", work, self._review)

    def onto(self, car: Car) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in UNITY_SUFFIXES)
        name, _ = QFileDialog.getOpenFileName(
            self._window, "Prefab to Tune", str(last_folder()), f"Prefabs and scenes ({patterns})"
        )
        if name:
            path = Path(name)
            then = partial(self._choose_target, car, path)
            self._start(f"Reading {path.name}…", partial(cars_in, path), then)

    def restore(self) -> None:
        source = self._document.car.source
        files = dict.fromkeys([*([source.file] if source else []), *written_files()])
        if answer := BackupsDialog(self._window, list(files)).ask():
            backup, file = answer
            self._filing.start_job(
                f"Restoring {file.name}…",
                lambda _: restore_backup(backup, file),
                lambda _: self._restored(file),
                partial(complain, self._window, "Cannot restore"),
                may_cancel=False,
            )

    def _restored(self, file: Path) -> None:
        """An open car keeps its values, so the tune that was taken back is an edit again."""
        cars = [(slot.document, slot.document.car.source) for slot in self._session.slots]
        readers = {d: s for d, s in cars if s and s.file.resolve() == file.resolve()}
        vehicles = [document.vehicle for document in readers]

        def read(progress: Progress) -> list[Car]:
            cars = [import_again(source, progress) for source in readers.values()]
            for vehicle, car in zip(vehicles, cars, strict=True):
                self._session.prepare(rebased(vehicle, car.vehicle))
            return cars

        def rebase(fresh: list[Car]) -> None:
            for document, car in zip(readers, fresh, strict=True):
                if document.car.source == car.source:
                    document.rebase(car)

        self._filing.done.emit(f"Restored {file.name}")
        self._filing.start_job(
            f"Reading {file.name}…",
            read,
            rebase,
            partial(complain, self._window, "Cannot read the restored file"),
        )

    def _choose_target(self, car: Car, path: Path, cars: list[Car]) -> None:
        if target := choose_among(self._window, path, cars):
            remember_folder(path)
            self._transfer(car, target)

    def _transfer(self, car: Car, target: Car) -> None:
        def work(progress: Progress) -> Draft:
            transfer = tune_onto(car, import_again(target.unity_source), progress)
            draft = draft_of(transfer.car, target.unity_source.file, lambda _: progress(1.0))
            return with_notes(draft, transfer.notes)._replace(donor=car)

        def review(draft: Draft) -> None:
            title = f"{car.name} onto {draft.path.name}"
            self._write_if_wanted(title, draft, partial(self._transfer, car, target))

        self._start(f"Scaling the tune to {target.name}…", work, review)

    def _start(self, text: str, work: Callable[[Progress], Any], then: Callable[..., None]) -> None:
        opened = self._document.opened

        def carry_on(result: object) -> None:
            if self._document.opened == opened:
                then(result)

        refuse = partial(complain, self._window, "Cannot write the Unity file")
        self._filing.start_job(text, work, carry_on, refuse)

    def _review(self, draft: Draft) -> None:
        if _needs_reload(draft):
            self._settle_conflicts(draft)
        else:
            title = f"{'Apply' if draft.export.apply_plan else 'Export'} to {draft.path.name}"
            self._write_if_wanted(title, draft, partial(self.apply, draft.car, draft.path))

    def _write_if_wanted(self, title: str, draft: Draft, again: Callable[[], None]) -> None:
        opened = self._document.opened
        dialog = ReviewDialog(self._window, title, draft, self._editing.units)
        if (chosen := dialog.ask()) is None:
            if dialog.instead and self._document.opened == opened:
                with reporting(self._window, "Cannot set the script's field"):
                    self._document.edit(dialog.instead, "Set the Script's Field")
                    self.apply(self._document.car, draft.path)
            return
        for_extras = dialog.car_for_extras()

        def written(result: tuple[Written | None, list[Applied], list[str]]) -> None:
            is_own = not draft.donor and self._document.opened == opened
            self._written(draft.path, is_own, *result)
            if for_extras:
                self.extras_asked.emit(for_extras)

        def not_written(error: InputError) -> None:
            if isinstance(error, ChangedOnDiskError):  # While the review was on show.
                again()
            else:
                complain(self._window, "Cannot write the Unity file", error)

        text = f"Writing {draft.path.name}…"
        self._filing.start_job(text, lambda _: _write(chosen), written, not_written, False)

    def _written(
        self,
        path: Path,
        is_own: bool,
        written: Written | None,
        scenes: list[Applied],
        problems: list[str],
    ) -> None:
        others = list(scenes)
        if written and written.applied and is_own:
            self._session.mark_applied(self._slot, written.applied)
        elif written and written.applied:
            others.append(written.applied)
        for applied in others:
            for slot in self._session.slots:
                slot.document.follow_write(applied)
        files = [path] if written and (written.backups or not written.applied) else []
        files += [each.car.unity_source.file for each in scenes]
        if written and files:
            remember_written(files)
            verb = "Applied to" if written.applied else "Exported"
            names = ", ".join(each.name for each in files)
            self._filing.done.emit(f"{verb} {names}{backup_text(written)}")
        if problems:
            text = "\n".join([f"{path.name} was written, but not every scene.", "", *problems])
            complain(self._window, "Cannot write a scene", InputError(text))

    def _settle_conflicts(self, draft: Draft) -> None:
        fresh, conflicts = draft.plan.fresh, [*map(conflict_text, draft.plan.conflicts)]
        more = [f"and {len(conflicts) - MOST_LISTED} more"] if conflicts[MOST_LISTED:] else []
        text = "\n".join(
            [
                f"{fresh.unity_source.file.name}, or a prefab or setting that the car uses, has "
                "changed since it was read. Nothing is written until you have seen the changes.",
                *(["", *conflicts[:MOST_LISTED], *more] if conflicts else []),
            ]
        )
        choices = (RELOAD, OVERWRITE, "Cancel") if conflicts else (RELOAD, "Cancel")
        answer = choose(self._window, "Changed on disk", text, *choices)
        if answer in (RELOAD, OVERWRITE):
            # From the draft, whose car may be a fitted stand-in for the open one.
            vehicle = draft.plan.tuned if answer == RELOAD else draft.car.vehicle
            (self._document.reload if answer == RELOAD else self._document.rebase)(fresh)
            self.apply(replace(self._document.car, vehicle=vehicle))


def _needs_reload(draft: Draft) -> bool:
    in_place = draft.export.apply_plan
    return bool(in_place and (in_place.is_stale or in_place.conflicts))


def _write(chosen: Chosen) -> tuple[Written | None, list[Applied], list[str]]:
    """A scene that cannot be written does not hide that the prefab was."""
    written = chosen.export.write() if chosen.export else None
    scenes, problems = [], []
    for plan in chosen.scenes:
        try:
            scenes.append(plan.write())
        except InputError as error:
            problems.append(str(error))
    return written, scenes, problems
