"""A preset holds values. It gets its scripts' code and its looks from its project."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from physics.core.params import InputError
from workbench import unity
from workbench.cars.car import Car, UnitySource
from workbench.cars.notes import NoteKind
from workbench.common.progress import Progress
from workbench.meshes.looks import CarLooks
from workbench.storage.linked_model import with_model
from workbench.unity.scripts.reloading import with_code_of


@dataclass(frozen=True)
class LinkedLooks:
    """The Unity file is not read until the car is drawn."""

    file: Path
    car: str

    def __call__(self) -> CarLooks:
        return self._read

    @cached_property
    def _read(self) -> CarLooks:
        with suppress(InputError):  # `Car.notes` tells of a file that has gone.
            if looks := unity.import_again(UnitySource(self.file, self.car)).looks:
                return looks()
        return CarLooks()


def with_project(car: Car, progress: Progress | None = None) -> Car:
    """One that was saved before scripts ran gets no code, so that it drives as it did."""
    car = with_model(car)
    if car.source and not car.looks:
        car = replace(car, looks=LinkedLooks(car.source.file, car.source.car))
    if car.source and car.vehicle.scripts is not None and not car.vehicle.code:
        with suppress(InputError):  # `Car.notes` tells of it.
            return _with_code(car, unity.import_again(car.source, progress))
    return car


def can_turn_scripts_on(car: Car) -> bool:
    """Whether it is worth trying: the car came from Unity, with scripts that did not run."""
    return bool(car.source) and not car.vehicle.code and car.report.has(NoteKind.UNKNOWN_SCRIPTS)


def with_scripts_on(car: Car, progress: Progress | None = None) -> Car:
    """Driven by its project's scripts, with their fields as the Unity file has them.

    The values that were entered for the built-in controller stay, for going back to that.
    """
    fresh = unity.import_again(car.unity_source, progress)
    if not fresh.vehicle.code:
        raise InputError(f"{car.unity_source.file}: no source was found for any script of the car")
    if car.vehicle.scripts is not None:
        return _with_code(car, fresh)
    own: dict[str, Any] = {"scripts": fresh.vehicle.scripts, "code": fresh.vehicle.code}
    source = car.unity_source
    baseline = source.baseline and replace(source.baseline, **own)
    return replace(
        car,
        vehicle=replace(car.vehicle, **own),
        source=replace(source, baseline=baseline),
        report=fresh.report,
    )


def _with_code(car: Car, fresh: Car) -> Car:
    source = car.unity_source
    baseline = source.baseline and with_code_of(fresh.vehicle, source.baseline)
    vehicle = with_code_of(fresh.vehicle, car.vehicle)
    source = replace(source, baseline=baseline)
    return replace(car, vehicle=vehicle, source=source, looks=fresh.looks)
