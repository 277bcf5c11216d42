"""Cars in Unity's prefabs and scenes: reading them, and writing changed values back."""

from workbench.unity.reader import import_again, read_car, read_cars
from workbench.unity.search import FileOfCars, find_cars
from workbench.unity.writer import Patch, patch_for

__all__ = [
    "FileOfCars",
    "Patch",
    "find_cars",
    "import_again",
    "patch_for",
    "read_car",
    "read_cars",
]
