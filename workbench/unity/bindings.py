"""Ties each field of a car to the scalars that store it, so writing is reading run backwards."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from physics.car.paths import leaves
from physics.core.params import Field, InputError, Kind, checked, declared
from physics.core.vectors import Vec3, from_euler
from physics.parts.chassis import CONSTRAINT_BITS, Constraints
from workbench.cars.notes import Note, NoteKind
from workbench.unity.document import Scalar, UnityObject
from workbench.unity.floats import computed, single
from workbench.unity.poses import Pose, euler_angles, numbers_in, rotation_in

IN_CSHARP = "an exported script (.cs) sets it"
UNSCALED = Vec3(1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Binding:
    """Fields that are stored together. `encode` turns their values into the scalars' numbers."""

    paths: tuple[str, ...]
    scalars: tuple[Scalar, ...]
    encode: Callable[[Sequence[Any]], Sequence[float]]
    caveat: str = ""  # Why writing it may not be enough.


@dataclass
class Part:
    """What was read for one group of fields, such as a wheel. Paths start from that group."""

    group: type
    values: dict[str, Any] = field(default_factory=dict)
    bindings: list[Binding] = field(default_factory=list)
    unwritable: dict[str, str] = field(default_factory=dict)  # Why, by field; "" for the rest.
    missing: dict[str, str] = field(default_factory=dict)  # Unity's key, by field.
    origin: UnityObject | None = None  # The place that its notes name.
    notes: list[Note] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)  # Fields; "" for them all.
    digests: dict[str, str] = field(default_factory=dict)  # Of other files; empty if unreadable.
    switch: Scalar | None = None  # Says whether the car has this component.

    def guess(self, text: str, *paths: str) -> None:
        self.notes.append(self.note(NoteKind.GUESSED, text, paths[0] if len(paths) == 1 else ""))
        self.guessed += paths

    def ignore(self, text: str, path: str = "") -> None:
        self.notes.append(self.note(NoteKind.IGNORED, text, path))

    def note(self, kind: NoteKind, text: str, path: str) -> Note:
        return self.origin.note(kind, text, path) if self.origin else Note(kind, text, path)

    def read_declared(
        self, source: UnityObject, scale: Vec3 = UNSCALED, skip: Collection[str] = ()
    ) -> None:
        """Reads every field whose declaration has a Unity key."""
        self.origin = source
        for name, declaration in declared(self.group).items():
            if name not in skip:
                self._read_field(source, name, declaration, declaration.spec.unity, scale)

    def read(self, source: UnityObject, name: str, *keys: str, scale: Vec3 = UNSCALED) -> None:
        """Reads one field from a key that its declaration does not name."""
        self._read_field(source, name, self._declaration(name), keys, scale)

    def read_number(self, path: str, scalar: Scalar, factor: float = 1.0) -> None:
        """Reads a number that the file holds in other units: value = stored × factor."""
        self.keep(path, single(scalar.number() * factor), scalar)
        if factor:
            self.bindings.append(Binding((path,), (scalar,), lambda new: [new[0] / factor]))
        else:
            self.unwritable[path] = "its object has a scale of 0"

    def read_point(
        self, name: str, scalars: Sequence[Scalar], frame: Pose, locked: str = ""
    ) -> None:
        """Reads a point that is stored in the axes of `frame`. `locked` says why it cannot move."""
        stored = np.array(numbers_in(scalars))
        point = [computed(number) for number in frame.point(stored.tolist())]
        paths = tuple(f"{name}.{axis}" for axis in "xyz")
        for path, number, scalar in zip(paths, point, scalars, strict=True):
            self.keep(path, number, scalar)

        def encode(new: Sequence[float]) -> list[float]:
            move = np.linalg.solve(frame.linear, np.subtract([single(n) for n in new], point))
            # A quarter turn is never exact in 32 bits, and must not disturb the other two axes.
            moved = np.abs(move) > 1e-6 * np.abs(move).max()
            return [
                computed(s + m) if on else s for s, m, on in zip(stored, move, moved, strict=True)
            ]

        if locked or np.linalg.matrix_rank(frame.linear) < 3:
            self.unwritable[name] = locked or "its object has a scale of 0"
        else:
            self.bindings.append(Binding(paths, tuple(scalars), encode))

    def keep(self, path: str, value: object, origin: Scalar) -> None:
        """Takes a value that is within its field's limits, or blames the place it came from."""
        try:
            self.values[path] = checked(self._declaration(path), value, path)
        except InputError as error:
            raise origin.error(str(error)) from None

    def add_caveat(self, path: str, caveat: str) -> None:
        self.bindings = [replace(b, caveat=caveat) if path in b.paths else b for b in self.bindings]

    def _declaration(self, path: str) -> Field:
        first, *rest = path.split(".")
        found = declared(self.group)[first]
        for name in rest:
            found = declared(found.type)[name] if found.kind is Kind.GROUP else found.row
        return found

    def _read_field(
        self, source: UnityObject, path: str, declaration: Field, keys: Sequence[str], scale: Vec3
    ) -> None:
        if not keys:
            return
        factors = scale if declaration.spec.scaled else UNSCALED
        if declaration.kind is Kind.GROUP and declaration.type is not Constraints:
            # A group's own default may differ from its class's, as the sideways curve's does.
            self.values |= leaves(declaration.default, declaration, f"{path}.")
            for name, member in declared(declaration.type).items():
                inner = [f"{key}.{spelling}" for key in keys for spelling in member.spec.unity]
                self._read_field(source, f"{path}.{name}", member, inner, scale)
        elif scalar := source.find(*keys):
            if declaration.kind is Kind.VECTOR:
                raise scalar.error(f"{scalar.text!r:.60} is no vector; write {{x: 0, y: 0, z: 0}}")
            if declaration.type is Constraints:
                self._read_constraints(path, scalar)
            elif declaration.kind is Kind.NUMBER:
                self.read_number(path, scalar, abs(factors.y))
            else:
                self._read_whole_number(path, declaration, scalar)
        elif key := next((key for key in keys if source.find(f"{key}.x")), None):
            if source.find(f"{key}.w"):
                self._read_quaternion(path, source.vector(key, "xyzw"))
            else:
                for axis, scalar, factor in zip("xyz", source.vector(key), factors, strict=True):
                    self.read_number(f"{path}.{axis}", scalar, factor)
        else:
            self.missing[path] = keys[0]

    def _read_whole_number(self, path: str, declaration: Field, scalar: Scalar) -> None:
        number = scalar.integer()
        if declaration.kind is Kind.CHOICE:
            options = {int(option): option for option in declaration.type}
            if number not in options:
                known = ", ".join(f"{n} ({option.label})" for n, option in options.items())
                raise scalar.error(f"{path} is {number}; use {known}")
            number = options[number]
        self.keep(path, number, scalar)
        self.bindings.append(Binding((path,), (scalar,), lambda new: [int(new[0])]))

    def _read_constraints(self, path: str, scalar: Scalar) -> None:
        stored = scalar.integer()
        bits = {f"{path}.{name}": bit for name, bit in CONSTRAINT_BITS.items()}
        self.values |= {name: bool(stored & bit) for name, bit in bits.items()}
        others = stored & ~sum(bits.values())

        def encode(new: Sequence[bool]) -> list[float]:
            return [others + sum(bit for bit, on in zip(bits.values(), new, strict=True) if on)]

        self.bindings.append(Binding(tuple(bits), (scalar,), encode))

    def _read_quaternion(self, path: str, scalars: Sequence[Scalar]) -> None:
        paths = tuple(f"{path}.{axis}" for axis in "xyz")
        self.values |= dict(zip(paths, euler_angles(rotation_in(scalars)), strict=True))

        def encode(new: Sequence[float]) -> list[float]:
            return [computed(number) for number in from_euler(Vec3(*new))]

        self.bindings.append(Binding(paths, tuple(scalars), encode))
