"""A car as users know it: its values, its name, and where it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from physics import paths
from physics.params import InputError
from physics.vehicle import Vehicle


@dataclass(frozen=True)
class UnitySource:
    """The Unity file that a car was read from, which is where an export puts its changes."""

    file: Path  # Absolute.
    car: str  # Tells the car from others in that file.


@dataclass(frozen=True)
class ImportReport:
    """What became of a Unity file's contents, a sentence at a time."""

    read: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    # Field paths, with rows by index. A group's path stands for all that is in it.
    guessed_fields: tuple[str, ...] = ()


@dataclass(frozen=True)
class Car:
    """An immutable car. `name`, `model`, `notes`, `value` and `with_values` are public."""

    name: str
    vehicle: Vehicle
    description: str = ""
    source: UnitySource | None = None
    report: ImportReport = field(default_factory=ImportReport)
    preset_text: str = field(default="", compare=False, repr=False)  # Keeps a preset's comments.

    @property
    def model(self) -> str:
        return self.vehicle.model.key

    @property
    def notes(self) -> tuple[str, ...]:
        """What the import guessed or ignored."""
        return self.report.guessed + self.report.ignored

    def with_values(self, values: Mapping[str, object]) -> "Car":
        """A copy with the fields at these paths changed."""
        return replace(self, vehicle=paths.edited(self.vehicle, values))

    def value(self, path: str) -> Any:
        """The value at a path, or None in a component that the car lacks."""
        found = paths.values_at(paths.resolved(self.vehicle), path)
        if len(set(found)) > 1:
            raise InputError(f"{path} differs from one to the next; name one by its index")
        return paths.plain(found[0]) if found else None
