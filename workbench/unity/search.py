"""Lists the cars in a project, or in any folder of one."""

import os
from dataclasses import dataclass
from pathlib import Path

from physics.params import InputError
from workbench.car import Car
from workbench.unity.progress import Progress, share_of
from workbench.unity.reader import read_cars


@dataclass(frozen=True)
class FileOfCars:
    file: Path
    cars: tuple[Car, ...] = ()
    problem: str = ""  # Why a file that may hold a car gave none.


def find_cars(folder: Path, progress: Progress | None = None) -> list[FileOfCars]:
    """Every prefab and scene under a folder that holds a car, or may but cannot be read."""
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != "Library")
        files += [
            Path(parent, n) for n in sorted(names) if n.lower().endswith((".prefab", ".unity"))
        ]
    found = []
    for index, file in enumerate(files):
        step = share_of(progress, index / len(files), (index + 1) / len(files))
        try:
            found.append(FileOfCars(file, tuple(read_cars(file, step))))
        except InputError as error:
            if ": no car" not in str(error):
                found.append(FileOfCars(file, problem=str(error)))
    return found
