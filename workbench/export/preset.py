"""The car as a preset."""

from pathlib import Path

from workbench.cars.car import Car
from workbench.export.plan import Export, Options
from workbench.preset_file import preset_text


def plan(car: Car, path: Path, options: Options) -> Export:
    return Export({path: preset_text(car, path).encode()})
