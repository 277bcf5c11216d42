"""Finds the car that the command line names, before there is a main window."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop
from PySide6.QtGui import QCloseEvent

from ui.files.choosing import CarChooser, choose_among
from ui.jobs import Job
from ui.scripts.status import COMPILING
from ui.settings import settings
from workbench import Car, InputError
from workbench.cars.car import UNITY_SUFFIXES
from workbench.common.progress import Progress
from workbench.session.document import Document
from workbench.session.scripts import compile_scripts, own_scripts
from workbench.storage.loading import car_called, cars_among, cars_in
from workbench.storage.remembered import with_remembered
from workbench.tracks.track import Track
from workbench.unity import find_cars, import_again
from workbench.unity.track.loading import load_track

_Found = TypeVar("_Found")


def remember_car(document: Document) -> None:
    """For the next start. A car that no file holds leaves the one before."""
    if document.path:
        source = document.car.source
        is_in_unity = source and document.path.suffix.lower() in UNITY_SUFFIXES
        settings().setValue("last/file", str(document.path.absolute()))
        settings().setValue("last/car", source.car if source and is_in_unity else "")


def last_car() -> tuple[Car, Path] | None:
    """None at a first start, and if it can no longer be opened."""
    if isinstance(file := settings().value("last/file"), str):
        with suppress(InputError):
            if car := first_car(Path(file), str(settings().value("last/car") or "") or None, True):
                return car, Path(file)
    return None


def first_car(path: Path, name: str | None, unattended: bool) -> Car | None:
    """None if the user cancels. With nobody to ask, the first of several cars is taken."""
    if not path.is_dir():
        cars = _wait_for(path, partial(cars_in, path, called=name))
        return _one_of(cars, path, name, unattended) if cars else None
    if name or unattended:
        cars = _wait_for(path, lambda progress: cars_among(find_cars(path, progress), path))
        found = _one_of(cars, path, name, unattended) if cars else None
    else:
        found = CarChooser(None, path).choose(partial(find_cars, path))
    if not found:
        return None
    source = found.unity_source
    cars = _wait_for(source.file, lambda step: [with_remembered(import_again(source, step))])
    return next(iter(cars), None)


def first_track(path: Path) -> Track | None:
    """None if the user cancels."""
    return next(iter(_wait_for(path, lambda progress: [load_track(path, progress)])), None)


def wait_for_scripts(car: Car) -> bool:
    """False if the user cancels."""

    def compiled(_: Progress) -> list[Car]:
        compile_scripts(car.vehicle)
        return [car]

    return not own_scripts(car.vehicle) or bool(_wait(COMPILING, compiled))


def _one_of(cars: list[Car], path: Path, name: str | None, unattended: bool) -> Car | None:
    if name:
        return car_called(name, cars, path)
    return cars[0] if unattended else choose_among(None, path, cars)


class _ProgressWindow(Job):
    def closeEvent(self, event: QCloseEvent) -> None:
        self.cancel()


def _wait_for(path: Path, read: Callable[[Progress], list[_Found]]) -> list[_Found]:
    return _wait(f"Reading {path.name}…", read)


def _wait(text: str, read: Callable[[Progress], list[_Found]]) -> list[_Found]:
    """Nothing if the user cancels."""
    job, loop = _ProgressWindow(None, text), QEventLoop()
    job.setWindowTitle("Handling Workbench")
    job.setContentsMargins(16, 16, 16, 16)
    results: list[_Found] = []
    errors: list[InputError] = []
    job.succeeded.connect(lambda found: results.extend(found))
    job.failed.connect(lambda error: errors.append(error))
    job.ended.connect(loop.quit)
    job.start(read)
    if job.is_running:
        loop.exec()
    job.deleteLater()
    if errors:
        raise errors[0]
    return results
