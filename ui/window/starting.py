"""Finds the car that the command line names, before there is a main window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtGui import QCloseEvent

from ui.window.choosing import CarChooser, choose_among
from ui.window.jobs import Job
from workbench import Car, InputError
from workbench.importing import import_again
from workbench.loading import car_called, cars_among, cars_in
from workbench.progress import Progress
from workbench.unity import find_cars


def first_car(path: Path, name: str | None, unattended: bool) -> Car | None:
    """None if the user cancels. With nobody to ask, the first of several cars is taken."""
    if not path.is_dir():
        cars = _wait_for(path, partial(cars_in, path))
        return _one_of(cars, path, name, unattended) if cars else None
    if name or unattended:
        cars = _wait_for(path, lambda progress: cars_among(find_cars(path, progress), path))
        found = _one_of(cars, path, name, unattended) if cars else None
    else:
        found = CarChooser(None, path).choose(partial(find_cars, path))
    if not found:
        return None
    source = found.unity_source
    return next(iter(_wait_for(source.file, lambda step: [import_again(source, step)])), None)


def _one_of(cars: list[Car], path: Path, name: str | None, unattended: bool) -> Car | None:
    if name:
        return car_called(name, cars, path)
    return cars[0] if unattended else choose_among(None, path, cars)


class _ProgressWindow(Job):
    def closeEvent(self, event: QCloseEvent) -> None:
        self.cancel()


def _wait_for(path: Path, read: Callable[[Progress], list[Car]]) -> list[Car]:
    """No cars if the user cancels."""
    job, loop = _ProgressWindow(None, f"Reading {path.name}…"), QEventLoop()
    job.setWindowTitle("Handling Workbench")
    job.setContentsMargins(16, 16, 16, 16)
    cars: list[Car] = []
    errors: list[InputError] = []
    job.succeeded.connect(lambda found: cars.extend(found))
    job.failed.connect(lambda error: errors.append(error))
    job.ended.connect(loop.quit)
    job.start(read)
    if job.is_running:
        loop.exec()
    if errors:
        raise errors[0]
    return cars
