"""Save Run and Open Run."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFileDialog

from physics.sim.engine import Samples
from ui.dialogs import Button, ask, complain, reporting
from ui.driving.live import LiveDrive
from ui.files.file_controller import FileController
from ui.viewport import Viewport
from ui.viewport.tyre_contacts import FAINTEST_SKID
from workbench.cars.car import Car
from workbench.driving.drive import Drive
from workbench.session.session import Session
from workbench.storage.run_file import SUFFIX, Saved, read_run, run_writer

MOST_SKIDDING_STEPS = 3000  # The ground keeps only the newest marks, and laying them takes time.


class RunController:
    def __init__(
        self,
        session: Session,
        files: Mapping[str, FileController],
        live: LiveDrive,
        viewport: Viewport,
    ) -> None:
        self._session, self._all_files, self._files = session, files, files["A"]
        self._live, self._viewport = live, viewport

    def save(self) -> None:
        slot, window, title = self._session.selected, self._viewport.window(), "Cannot save the run"
        files = self._all_files[slot.letter]
        if (drive := slot.drive) and (path := files.ask_path("Save Run", "Runs", SUFFIX)):
            with reporting(window, title):
                write = run_writer(drive, files.document.car.name, path)
                tell, refuse = partial(self._tell_saved, path), partial(complain, window, title)
                files.start_job(f"Writing {path.name}…", write, tell, refuse, may_cancel=False)

    def _tell_saved(self, path: Path, saved: Saved) -> None:
        seconds = saved.seconds
        length = f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.1f} min"
        if saved.is_whole:
            self._files.done.emit(f"Saved {length} of driving in {path.name}")
        else:
            text = f"The drive is too long for one file. {path.name} holds its last {length}."
            ask(self._viewport.window(), "Saved the last part", text, Button.Ok, Button.Ok)

    def open(self) -> None:
        """Reads first and asks afterwards, so that a bad file changes nothing."""
        window = self._viewport.window()
        name, _ = QFileDialog.getOpenFileName(window, "Open Run", filter=f"Runs (*{SUFFIX})")
        if name:
            path, refuse = Path(name), partial(complain, window, "Cannot open the run")
            read, take = partial(read_run, path), partial(self._take, path)
            self._files.start_job(f"Reading {path.name}…", read, take, refuse)

    def _take(self, path: Path, run: tuple[Car, Drive]) -> None:
        (car, drive), live = run, self._live
        if self._files.may_discard():
            live.set_paused(True)
            self._files.document.open(car, None)
            live.driving.show_recording(drive)
            live.redraw()
            _lay_skid_marks(self._viewport, drive)
            live.redraw()
            self._files.done.emit(f"Opened {path.name}" + (drive.caveat and f". {drive.caveat}"))


def _lay_skid_marks(viewport: Viewport, drive: Drive) -> None:
    (body, wheels), tape = drive.recorded(), drive.tape
    is_skidding = (wheels["skid"] * wheels["grounded"] > FAINTEST_SKID).any(axis=1)
    rows = np.flatnonzero(is_skidding)[-MOST_SKIDDING_STEPS:]
    resets = [cue.step - tape.first for cue, _ in tape.clips(tape.first, tape.end) if cue.place]
    breaks = np.flatnonzero((np.diff(rows) > 1) | np.isin(rows[1:], resets)) + 1
    for skid in np.split(rows, breaks):
        viewport.show_steps(Samples(body[skid], wheels[skid]))
        viewport.break_skid_marks()
