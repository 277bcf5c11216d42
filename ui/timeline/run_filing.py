"""Save Run and Open Run."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from ui.window.dialogs import complain, reporting
from workbench.car import Car
from workbench.drive import Drive
from workbench.run_file import SUFFIX, read_run, write_run

if TYPE_CHECKING:
    from ui.window.main_window import MainWindow


def save_run(window: "MainWindow") -> None:
    if (drive := window.live.drive) and (
        path := window.filing.ask_path("Save Run", "Runs", SUFFIX)
    ):
        with reporting(window, "Cannot save the run"):
            seconds = write_run(drive, window.document.car.name, path)
            window.filing.done.emit(f"Saved {seconds:.1f} s of driving in {path.name}")


def open_run(window: "MainWindow") -> None:
    """Reads first and asks afterwards, so that a bad file changes nothing."""
    name, _ = QFileDialog.getOpenFileName(window, "Open Run", filter=f"Runs (*{SUFFIX})")
    if not name:
        return
    path, filing = Path(name), window.filing

    def take(run: tuple[Car, Drive]) -> None:
        car, drive = run
        if filing.may_discard():
            window.menus.actions["Pause"].setChecked(True)
            window.document.open(car, None)
            window.live.show_recording(drive)
            filing.done.emit(f"Opened {path.name}")

    refuse = partial(complain, window, "Cannot open the run")
    filing.start_job(f"Reading {path.name}…", partial(read_run, path), take, refuse)
