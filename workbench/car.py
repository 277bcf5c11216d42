"""A car as users know it: its values, its name, and where it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from physics import paths
from physics.params import InputError
from physics.vehicle import Vehicle
from workbench.intent import Intent
from workbench.merging import merged

UNITY_SUFFIXES = (".prefab", ".unity")
UNKNOWN_SCRIPTS = "Unknown scripts are not run"


@dataclass(frozen=True)
class UnitySource:
    """The Unity file that a car was read from, which is where an export puts its changes."""

    file: Path  # Absolute.
    car: str  # Tells the car from others in that file.
    # As of the last read or write: the file's bytes, and the car's values, which other files shape.
    digest: str = field(default="", compare=False)
    values_digest: str = field(default="", compare=False)
    # Whatever differs from this is the user's edit.
    baseline: Vehicle | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class ImportReport:
    """What became of a Unity file's contents, a sentence at a time."""

    read: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    # Field paths, with rows by index. A group's path stands for all that is in it.
    guessed_fields: tuple[str, ...] = ()

    @property
    def has_unknown_scripts(self) -> bool:
        return any(line.startswith(UNKNOWN_SCRIPTS) for line in self.ignored)


@dataclass(frozen=True)
class Car:
    """An immutable car. `name`, `model`, `notes`, `value` and `with_values` are public."""

    name: str
    vehicle: Vehicle
    description: str = ""
    source: UnitySource | None = None
    report: ImportReport = field(default_factory=ImportReport)
    intent: Intent | None = None  # For the doctor. None leaves it to the model.
    muted: tuple[str, ...] = ()  # The doctor's rules that are not to be reported.
    preset_text: str = field(default="", compare=False, repr=False)  # Keeps a preset's comments.

    @property
    def model(self) -> str:
        return self.vehicle.model.key

    @property
    def notes(self) -> tuple[str, ...]:
        """What the import guessed or ignored."""
        return self.report.guessed + self.report.ignored

    @property
    def unity_source(self) -> UnitySource:
        if self.source is None:
            raise InputError(
                f"{self.name!r} was not read from a Unity prefab or scene, so there is no file to "
                "write its values into; export it as a preset"
            )
        return self.source

    @cached_property
    def guesses(self) -> frozenset[str]:
        """The paths of the values that are still as the import guessed, and of their groups."""
        guessed = tuple(f"{path}." for path in self.report.guessed_fields)
        if not (guessed and self.source and self.source.baseline):
            return frozenset()
        imported, found = paths.leaves(self.source.baseline), set[str]()
        values = paths.leaves(self.vehicle)
        changed = {path for path, value in values.items() if value != imported.get(path)}
        # Setting one axis of a vector sets the field.
        changed |= {
            p[:-1] + axis for p in changed if p[-2:] in (".x", ".y", ".z") for axis in "xyz"
        }
        for path in values.keys() - changed:
            if f"{path}.".startswith(guessed):
                names = path.split(".")
                found.update(".".join(names[: end + 1]) for end in range(len(names)))
        return frozenset(found)

    def edits_on(self, fresh: Vehicle) -> Vehicle:
        """A new import with the user's edits. With no baseline, every value counts as one."""
        baseline = self.unity_source.baseline
        return merged(baseline, self.vehicle, fresh) if baseline else self.vehicle

    def with_values(self, values: Mapping[str, object]) -> "Car":
        """A copy with the fields at these paths changed."""
        return replace(self, vehicle=paths.edited(self.vehicle, values))

    def value(self, path: str) -> Any:
        """The value at a path, or None in a component that the car lacks."""
        found = paths.values_at(paths.resolved(self.vehicle), path)
        if len(set(found)) > 1:
            raise InputError(f"{path} differs from one to the next; name one by its index")
        return paths.plain(found[0]) if found else None
