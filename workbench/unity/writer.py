"""Works out the change to a Unity file that puts a tuned car's values into it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import isfinite
from pathlib import Path
from typing import Any

from physics.params import Field, Kind, declared
from physics.paths import leaves, plain, resolved
from physics.vehicle import Vehicle
from physics.wheel import Wheel
from workbench.car import Car
from workbench.unity.bindings import IN_CSHARP, Binding, Part
from workbench.unity.diffs import unified_diff
from workbench.unity.document import Scalar
from workbench.unity.floats import single, spelled
from workbench.unity.reader import ImportedCar, read_car
from workbench.unity.splices import splices_for

_ELSEWHERE_BY_MODEL = ("model", "arcade", "pacejka")
_AS_JSON = "the arcade and Pacejka models export as JSON, or into the tutorial's own prefabs"
_ONLY_OTHER_CURVES = tuple(
    f"_friction.{name}"
    for name in ("curve", "static_friction", "final_slope", "reference_stiffness")
)


@dataclass(frozen=True)
class Patch:
    """A Unity file before and after a car's changed values are put into it."""

    file: Path
    before: bytes = field(repr=False)
    after: bytes = field(repr=False)
    diff: str
    written: tuple[str, ...]  # Field paths.
    left_out: tuple[str, ...]  # A sentence for each changed value that will not reach the game.


def patch_for(car: Car) -> Patch:
    """Compares the car with its Unity file as that is now. Nothing is written to disk."""
    stored = read_car(car.unity_source.file, car.unity_source.car)
    file = stored.file
    edits = _Edits()
    edits.compare(stored, _as_the_game_can_have_it(car.vehicle, stored))
    splices = splices_for(edits.texts)
    after = file.replaced(splices)
    added = {
        file.text.count("\n", 0, s.start): s.text.count("\n") for s in splices if "\n" in s.text
    }
    diff = unified_diff(file.path.name, file.data, after, added)
    return Patch(file.path, file.data, after, diff, tuple(edits.written), tuple(edits.left_out))


def _as_the_game_can_have_it(vehicle: Vehicle, stored: ImportedCar) -> Vehicle:
    """Where a script always sets the centre of mass, it gets the automatic one as a number."""
    always_set = not stored.car.vehicle.rigidbody.automatic_center_of_mass and (
        "automatic_center_of_mass" in stored.parts["rigidbody"].unwritable
    )
    if not always_set:
        return vehicle
    centre = resolved(vehicle).rigidbody.center_of_mass
    return replace(vehicle, rigidbody=replace(vehicle.rigidbody, center_of_mass=centre))


@dataclass
class _Edits:
    texts: dict[Scalar, str] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def compare(self, stored: ImportedCar, tuned: Vehicle) -> None:
        for name, declaration in declared(Vehicle).items():
            old, new = getattr(stored.car.vehicle, name), getattr(tuned, name)
            if declaration.kind is not Kind.LIST:
                self._compare_group(name, declaration, stored.parts.get(name), old, new)
                continue
            pairs = _paired(old, new)
            for ours, theirs in pairs.items():
                part = stored.parts.get(f"{name}.{theirs}")
                self._compare_group(f"{name}.{ours}", declaration.row, part, old[theirs], new[ours])
            self.left_out += _unpaired(name, len(old), len(new), pairs)

    def _compare_group(
        self, prefix: str, declaration: Field, part: Part | None, old: object, new: object
    ) -> None:
        if part and part.switch and (old is None) != (new is None):
            self._store(Binding((prefix,), (part.switch,), list), {prefix: new is not None})
            self.written.append(prefix)
            old = new and declaration.type()
        before, after = leaves(old, declaration), leaves(new, declaration)
        changed = [p for p in after | before if not _same(before.get(p), after.get(p))]
        bindings = {path: b for b in part.bindings for path in b.paths} if part else {}
        wholes = {path: _added_or_removed(path, before, after) for path in changed}
        for whole in dict.fromkeys(w for w in wholes.values() if w is not None):
            verb = "added" if _has(after, whole) else "removed"
            name, reason = f"{prefix}.{whole}".rstrip("."), _why_unwritable(prefix, part, whole)
            self.left_out.append(f"The file cannot hold the {verb} {name}: {reason}.")
        for path in (path for path in changed if wholes[path] is None):
            binding, full_path = bindings.get(path), f"{prefix}.{path}".rstrip(".")
            if binding is None or path not in after:
                self._leave_out(full_path, after.get(path), _why_unwritable(prefix, part, path))
            elif self._store(binding, after):
                self.written.append(full_path)
                if binding.caveat:
                    self.left_out.append(f"{full_path} is written, but {binding.caveat}.")
            else:
                self._leave_out(full_path, after[path], "it is too large for a 32-bit float")

    def _store(self, binding: Binding, values: Mapping[str, Any]) -> bool:
        numbers = [single(n) for n in binding.encode([values[path] for path in binding.paths])]
        if not all(map(isfinite, numbers)):
            return False
        for scalar, number in zip(binding.scalars, numbers, strict=True):
            if number != scalar.number():  # An unchanged value keeps its old spelling.
                self.texts[scalar] = spelled(number)
        return True

    def _leave_out(self, path: str, value: object, reason: str) -> None:
        self.left_out.append(f"The file cannot hold {path} = {_shown(value)}: {reason}.")


def _same(old: object, new: object) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return single(old) == single(new)
    return old == new


def _shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else repr(plain(value))


def _has(values: Mapping[str, Any], group: str) -> bool:
    return any(not group or f"{path}.".startswith(f"{group}.") for path in values)


def _added_or_removed(path: str, before: Mapping[str, Any], after: Mapping[str, Any]) -> str | None:
    """The outermost group round a field that only one of the two cars has."""
    names = path.split(".")
    groups = (".".join(names[:length]) for length in range(len(names)))
    return next((group for group in groups if _has(before, group) != _has(after, group)), None)


def _why_unwritable(prefix: str, part: Part | None, path: str) -> str:
    is_a_models = prefix in _ELSEWHERE_BY_MODEL or path.partition(".")[0] in _ELSEWHERE_BY_MODEL
    elsewhere = _AS_JSON if is_a_models else IN_CSHARP
    if path.endswith(_ONLY_OTHER_CURVES):
        elsewhere = "a WheelCollider has one kind of curve, so only a preset keeps it"
    if part is None:
        return f"none of the car's objects in it has such a setting; {elsewhere}"
    while path and path not in part.unwritable and path not in part.missing:
        path = path.rpartition(".")[0]
    if path in part.missing:
        return f"it has no {part.missing[path]}; save it again from Unity, or else {elsewhere}"
    return part.unwritable.get(path, f"Unity has no such setting; {elsewhere}")


def _paired(stored: Sequence[Any], tuned: Sequence[Any]) -> dict[int, int]:
    """For each row of the tuned car, the row of the file that it stands for.

    Names come first, as moving a wheel can change the order in which the file is read. Places in
    the list count only while none was added or removed: else one row could get another's values.
    """
    theirs, ours = _by_unique_name(stored), _by_unique_name(tuned)
    pairs = {index: theirs[name] for name, index in ours.items() if name in theirs}
    if len(stored) == len(tuned):
        free = [index for index in range(len(stored)) if index not in pairs.values()]
        pairs |= zip([i for i in range(len(tuned)) if i not in pairs], free, strict=True)
    else:
        for index, row in enumerate(tuned):
            twins = [i for i, old in enumerate(stored) if old == row and i not in pairs.values()]
            if twins and index not in pairs:
                pairs[index] = twins[0]
    return dict(sorted(pairs.items()))


def _by_unique_name(rows: Sequence[Any]) -> dict[str, int]:
    names = [row.name for row in rows if isinstance(row, Wheel)]
    uses = Counter(names)
    return {name: index for index, name in enumerate(names) if uses[name] == 1}


def _unpaired(name: str, stored: int, tuned: int, pairs: Mapping[int, int]) -> Iterator[str]:
    remedy = f"it has {stored} {name} and the car has {tuned}; add or remove them in Unity"
    for index in sorted(set(range(tuned)) - set(pairs)):
        yield f"The file cannot hold {name}.{index}: {remedy}."
    for index in sorted(set(range(stored)) - set(pairs.values())):
        yield f"The file keeps its own {name}.{index}: {remedy}."
