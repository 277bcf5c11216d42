"""What comes of compiling a car's scripts with one set of values."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.vm.program import Program
from workbench.scripting.remarks import Remark, Where


@dataclass(frozen=True)
class Overwrite:
    """A field that a script replaces, whatever the file says."""

    where: Where
    sources: tuple[str, ...]  # The paths of the scripts' fields that the new value comes from.
    is_always: bool  # Or else only at times, such as in a drift.
    value: float | None = None  # At the start, if it is always replaced.


@dataclass(frozen=True)
class Member:
    """A script's field, property or unknown value that reaches physics, and so can be pinned."""

    name: str  # Such as "Car.canDrive" or "Pad.move.x".
    value: bool | int | float | None  # Once started; None if it changes in play.
    type: type  # bool, int or float.
    is_field: bool = True  # Only a field can be given a starting value.
    is_unknown: bool = False
    options: Mapping[str, int] = field(default_factory=dict)  # Of an enum.
    has_a_say: bool = True  # Or else another value keeps it from physics for now.


@dataclass(frozen=True)
class Findings:
    guesses: tuple[Remark, ...] = ()  # Unknown values that reach physics.
    faults: tuple[Remark, ...] = ()  # Exceptions that end a callback, as they would in Unity.
    notes: tuple[Remark, ...] = ()  # What does not happen here, such as a collision's callback.
    overwritten: Mapping[str, Overwrite] = field(default_factory=dict)  # By field path.
    used_fields: frozenset[str] = frozenset()  # Paths under `scripts` that can reach physics.
    members: tuple[Member, ...] = ()
    sources: tuple[str, ...] = ()  # Inputs that can reach physics, such as "key:W".
    drivers: tuple[str, ...] = ()  # The files of the scripts that write to physics.
    disabled: tuple[str, ...] = ()  # The classes of the car's scripts that never get enabled.


@dataclass(frozen=True)
class Build:
    program: Program | None = None
    failure: Remark | None = None  # Why there is no program.
    # By field path. They hold even without a program, if start-up succeeded.
    settings: Mapping[str, float] = field(default_factory=dict)
    find: Callable[[], Findings] = Findings

    @cached_property
    def findings(self) -> Findings:
        """Left until they are asked for, since the tuner never does."""
        return self.find()


def with_settings(vehicle: Vehicle, settings: Mapping[str, float]) -> Vehicle:
    """Without its code. A setting that its field cannot take is left out."""
    bare = replace(vehicle, code=None)
    with suppress(InputError):
        return edited(bare, settings) if settings else bare
    for path, value in settings.items():
        with suppress(InputError):
            bare = edited(bare, {path: value})
    return bare
