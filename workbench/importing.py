"""Reading cars from Unity files so that a later change to the file can be noticed."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

from physics import paths
from physics.params import InputError
from workbench import unity
from workbench.car import Car, UnitySource
from workbench.files import read_bytes
from workbench.progress import Progress


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def import_cars(path: Path, progress: Progress | None = None) -> list[Car]:
    digest = digest_of(read_bytes(path))  # First, so that a save during the read counts as later.
    return [_stamped(car, digest) for car in unity.read_cars(path, progress)]


def import_again(source: UnitySource, progress: Progress | None = None) -> Car:
    for car in import_cars(source.file, progress):
        if car.unity_source.car == source.car:
            return car
    raise InputError(f"{source.file}: the car is no longer in this file; open the file again")


def _stamped(car: Car, digest: str) -> Car:
    values = digest_of(json.dumps(paths.plain(car.vehicle)).encode())
    source = replace(car.unity_source, digest=digest, values_digest=values, baseline=car.vehicle)
    return replace(car, source=source)
