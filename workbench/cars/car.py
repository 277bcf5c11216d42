"""A car as users know it: its values, its name, and where it came from."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from physics.car import paths
from physics.car.overrides import SINGLES, overrides_in
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.cars.first_corners import with_first_corners
from workbench.cars.intent import Intent
from workbench.cars.merging import merged
from workbench.cars.model_link import ModelLink
from workbench.cars.notes import ImportReport
from workbench.cars.stock_controller import with_stock_centre
from workbench.meshes.looks import CarLooks

UNITY_SUFFIXES = (".prefab", ".unity")
MOST_JOINTED_SHARE = 0.05  # Of the car's mass. Above it, the bare car's figures are another car's.
UNCOUPLED = "uncoupled"
_HANDED_OVER = (
    "The built-in controller drives in place of the car's scripts, as scripts.enabled is false. "
    "Setting a car_controller value, another model or a component that sets torques makes it so; "
    "set scripts.enabled to none to let the scripts drive again."
)


@runtime_checkable
class _Source(Protocol):
    """Code that knows its classes' members."""

    def path_in_force(self, vehicle: Vehicle, path: str) -> str: ...

    def check(self, vehicle: Vehicle) -> None: ...


@dataclass(frozen=True)
class UnitySource:
    """The Unity file that a car was read from, which is where an export puts its changes."""

    file: Path  # Absolute.
    car: str  # Tells the car from others in that file.
    # As of the last read or write: the file's bytes, and those of the others that shaped the car.
    digest: str = field(default="", compare=False)
    other_digests: Mapping[str, str] = field(default_factory=dict, compare=False)
    # Whatever differs from this is the user's edit.
    baseline: Vehicle | None = field(default=None, compare=False, repr=False)
    jointed_mass: float = field(default=0.0, compare=False)  # Of the bodies tied to the car, kg.
    # Paths that count as edits even at the baseline's value, such as one that was set back.
    edited: frozenset[str] = field(default=frozenset(), compare=False)

    def has_changed_by(self, now: "UnitySource") -> bool:
        """A file that only one of the two imports has read is the importer's change."""
        ours, theirs = self.other_digests, now.other_digests
        others = any(ours[name] != theirs[name] for name in ours.keys() & theirs.keys())
        return bool(self.digest) and (self.digest != now.digest or others)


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
    uncoupled: bool = False  # The user wants it measured without the bodies that are tied to it.
    model_file: ModelLink | None = None
    # Reads the user's own meshes, which is slow the first time. None, or no body, shows ours.
    looks: Callable[[], CarLooks] | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.uncoupled and UNCOUPLED not in self.name.lower():
            object.__setattr__(self, "name", f"{self.name} ({UNCOUPLED})")

    @property
    def model(self) -> str:
        return self.vehicle.model.key

    @property
    def notes(self) -> tuple[str, ...]:
        """What the import guessed or ignored."""
        return self.report.guessed + self.report.ignored + self.model_notes + self.driving_notes

    @property
    def model_notes(self) -> tuple[str, ...]:
        """Why it does not wear its own model, where the import could not know."""
        if self.model_file:
            return (self.model_file.problem,) if self.model_file.problem else ()
        if self.source and not os.path.lexists(self.source.file):
            return (f"{self.source.file.name} was not found, so our own body stands in.",)
        return ()

    @property
    def driving_notes(self) -> tuple[str, ...]:
        """Why a car's own scripts are not even tried, where the user might think that they are."""
        vehicle = self.vehicle
        if vehicle.scripts is None or not self.source:
            return ()
        if not vehicle.code:
            driver = (
                "the built-in controller drives" if vehicle.wheels else "nothing drives the car"
            )
            return (f"The scripts of {self.source.file.name} were not found, so {driver}.",)
        is_off = overrides_in(vehicle.scripts).get("enabled") is False
        return (_HANDED_OVER,) if is_off and vehicle.wheels else ()

    @property
    def unity_source(self) -> UnitySource:
        if self.source is None:
            raise InputError(
                f"{self.name!r} was not read from a Unity prefab or scene, so there is no file to "
                "write its values into; export it as a preset"
            )
        return self.source

    @property
    def jointed_mass(self) -> float:
        return self.source.jointed_mass if self.source else 0.0

    @property
    def why_not_measured(self) -> str:
        """Why tests, the doctor and the tuner give no figure; empty if they do."""
        if self.uncoupled or self.jointed_mass <= MOST_JOINTED_SHARE * self.vehicle.rigidbody.mass:
            return ""
        return (
            f"Joints tie {self.jointed_mass:,g} kg to {self.name}, which weighs "
            f"{self.vehicle.rigidbody.mass:,g} kg, and only the car itself is simulated"
        )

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
        source = self.unity_source
        if self.vehicle.scripts is None and not self.vehicle.code:  # It drives as it always did.
            fresh = replace(fresh, scripts=None, code=None)
        if not source.baseline:
            return self.vehicle
        return merged(source.baseline, self.vehicle, fresh, always=source.edited)

    def marked_as_edited(self, names: Iterable[str]) -> "Car":
        """A copy whose values at these paths count as edits, even where the import had them too."""
        if not self.source:
            return self
        named = (paths.expanded(self.vehicle, self.path_in_force(name)) for name in names)
        groups = tuple(f"{path}." for each in named for path in each)
        found = {path for path in paths.leaves(self.vehicle) if f"{path}.".startswith(groups)}
        return replace(self, source=replace(self.source, edited=self.source.edited | found))

    def with_values(self, values: Mapping[str, object]) -> "Car":
        """A copy with the fields at these paths changed."""
        changes = {self.path_in_force(path): value for path, value in values.items()}
        vehicle = with_first_corners(paths.edited(self.vehicle, changes))
        vehicle = with_stock_centre(self.vehicle, vehicle)
        if isinstance(vehicle.code, _Source) and vehicle.scripts is not self.vehicle.scripts:
            vehicle.code.check(vehicle)
        return replace(self, vehicle=vehicle)

    def path_in_force(self, path: str) -> str:
        """A script's member that is no field stands for its pin. A misspelt one is refused."""
        code = self.vehicle.code
        if str(path).startswith("scripts.") and isinstance(code, _Source):
            return code.path_in_force(self.vehicle, path)
        return path

    def value(self, path: str) -> Any:
        """The value at a path, or None in a component that the car lacks."""
        found = paths.values_at(paths.resolved(self.vehicle), self.path_in_force(path))
        if not found and path == "scripts.frame_rate" and self.vehicle.code:
            return SINGLES["frame_rate"].default
        if len(set(found)) > 1:
            raise InputError(f"{path} differs from one to the next; name one by its index")
        if found and isinstance(found[0], float):
            return found[0]  # Also an infinite one.
        return paths.plain(found[0]) if found else None
