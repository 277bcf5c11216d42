"""Works out the change to a Unity file that puts a tuned car's values into it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import isfinite
from pathlib import Path
from typing import Any

from physics.car.paths import leaves, resolved, values_at
from physics.car.vehicle import Vehicle
from physics.core.params import Field, Kind, declared
from physics.parts.chassis import Collider
from physics.parts.wheel import Wheel
from workbench.unity.bindings import IN_CSHARP, Binding, Part
from workbench.unity.changes import Change, left_out_text
from workbench.unity.diffs import unified_diff
from workbench.unity.document import Scalar, Splice
from workbench.unity.floats import single, spelled
from workbench.unity.reader import ImportedCar
from workbench.unity.rigidbody import INERTIA
from workbench.unity.scripts.writer import script_edits
from workbench.unity.selection import Selection, selection_of
from workbench.unity.splices import splices_for

LEAST_DAMPING_RATE = 1e-4  # Unity needs a Wheel Damping Rate above 0.
_RAISED_DAMPING = f"as {LEAST_DAMPING_RATE:g}, since Unity needs a Wheel Damping Rate above 0"
_ELSEWHERE_BY_MODEL = ("model", "arcade", "pacejka")
_AS_JSON = "the arcade and Pacejka models export as JSON, or into the tutorial's own prefabs"
_ONLY_OTHER_CURVES = tuple(
    f"_friction.{name}"
    for name in ("curve", "static_friction", "final_slope", "reference_stiffness")
)
# Where a change to the first cannot be written, the others would mean something else without it.
_MEANING_DEPENDS_ON = {
    "forward_friction.curve": ("forward_friction",),
    "sideways_friction.curve": ("sideways_friction",),
    "transform.rotation": ("center",),
    "shape": ("center", "size", "radius", "height"),
    "rotation": ("size", "radius", "height"),
    "gear_ratios": ("gear_ratios", "final_drive_ratio"),
    "automatic_tensor": ("inertia_tensor", "inertia_tensor_rotation"),
}
# A tune for another model has springs, brakes and inertia that suit only that model.
_ON_ANY_MODEL = (
    "model",
    "arcade",
    "pacejka",
    "colliders",
    "physics_material",
    "simulation",
    "scripts",
)


@dataclass(frozen=True)
class Patch:
    """A Unity file before and after a car's changed values are put into it."""

    file: Path
    before: bytes = field(repr=False)
    after: bytes = field(repr=False)
    diff: str
    written: tuple[Change, ...]
    left_out: tuple[Change, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence for each change that may not reach the game."""
        caveats = (f"{c.path} is written, but {c.reason}." for c in self.written if c.reason)
        return (*map(left_out_text, self.left_out), *caveats)


def patch_for(stored: ImportedCar, tuned: Vehicle, only: Iterable[str] | None = None) -> Patch:
    """Compares a tune with the car that its Unity file holds. Nothing is written to disk.

    `only` keeps it to the changes at or below those paths.
    """
    return _patch([_compared(stored, tuned, selection_of(tuned, only))])


def patch_for_cars(cars: Iterable[tuple[ImportedCar, Vehicle]]) -> Patch:
    """For several cars from one reading of a file, each with its tune."""
    return _patch([_compared(stored, tuned, Selection()) for stored, tuned in cars])


def _compared(stored: ImportedCar, tuned: Vehicle, selection: Selection) -> "_Edits":
    held = stored.car.vehicle
    portable = tuned if tuned.model is held.model else _on_any_model(held, tuned)
    reason = (
        f"the tune is for the {tuned.model.label} model, and the file's car is on the "
        f"{held.model.label} model; convert it back"
    )
    unsuited = [
        Change(name, getattr(held, name), getattr(tuned, name), reason)
        for name in declared(Vehicle)
        if getattr(portable, name) != getattr(tuned, name) and selection.has(name)
    ]
    edits = _Edits(stored, _with_scripted_centre(portable, stored), selection, left_out=unsuited)
    edits.compare()
    return edits


def _patch(cars: Sequence["_Edits"]) -> Patch:
    file = cars[0].stored.file
    splices = splices_for({scalar: text for car in cars for scalar, text in car.texts.items()})
    splices += [splice for car in cars for splice in car.splices]
    after, added = file.replaced(splices), Counter[int]()
    for splice in splices:
        gained = splice.text.count("\n") - file.text.count("\n", splice.start, splice.end)
        added[file.line_at(splice.start) - 1] += gained
    diff = unified_diff(file.path.name, file.data, after, added)
    written = tuple(change for car in cars for change in car.written)
    left_out = tuple(change for car in cars for change in car.left_out)
    return Patch(file.path, file.data, after, diff, written, left_out)


def _on_any_model(held: Vehicle, tuned: Vehicle) -> Vehicle:
    """The file's car with the tune's values that mean the same whatever the model."""
    body = replace(tuned.rigidbody, **{name: getattr(held.rigidbody, name) for name in INERTIA})
    shared = {name: getattr(tuned, name) for name in _ON_ANY_MODEL}
    return replace(held, rigidbody=body, **shared)


def _with_scripted_centre(vehicle: Vehicle, stored: ImportedCar) -> Vehicle:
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
    stored: ImportedCar
    tuned: Vehicle
    selection: Selection
    texts: dict[Scalar, str] = field(default_factory=dict)
    splices: list[Splice] = field(default_factory=list)
    written: list[Change] = field(default_factory=list)
    left_out: list[Change] = field(default_factory=list)

    def compare(self) -> None:
        for name, declaration in declared(Vehicle).items():
            old, new = getattr(self.stored.car.vehicle, name), getattr(self.tuned, name)
            if name == "scripts":
                continue
            if declaration.kind is not Kind.LIST:
                self._compare_group(name, name, declaration, old, new)
                continue
            pairs = _paired(old, new)
            for ours, theirs in pairs.items():
                prefixes = f"{name}.{ours}", f"{name}.{theirs}"
                self._compare_group(*prefixes, declaration.row, old[theirs], new[ours])
            unpaired = _unpaired(name, old, new, pairs)
            self.left_out += [each for each in unpaired if self.selection.has(each.path)]
        self._compare_scripts()

    def _compare_scripts(self) -> None:
        """A known script's value has a path of ours too. If both have changed, its own counts."""
        held, places = self.stored.car.vehicle, self.stored.script_places
        own = script_edits(held, places, self.tuned, self.selection)
        taken = {(s.seen_in, s.property_path) for s in own.texts}
        starts = {splice.start for splice in own.splices}
        self.texts = own.texts | {
            scalar: text
            for scalar, text in self.texts.items()
            if (scalar.seen_in, scalar.property_path) not in taken
            and (scalar.seen_in or scalar.start not in starts)
        }
        self.splices += own.splices
        self.written += own.written
        self.left_out += own.left_out

    def _compare_group(
        self, prefix: str, prefix_in_file: str, declaration: Field, old: object, new: object
    ) -> None:
        if not self.selection.has(prefix):
            return
        part, selection = self.stored.parts.get(prefix_in_file), self.selection
        if part and part.switch and (old is None) != (new is None):
            self._store(Binding((prefix,), (part.switch,), list), {prefix: new is not None})
            self.written.append(Change(prefix, old, new))
            old, selection = new and declaration.type(), Selection()  # It comes whole.
        before, after = leaves(old, declaration), leaves(new, declaration)
        is_raised = _lacks_damping(old, new)
        if is_raised:
            after["wheel_damping_rate"] = LEAST_DAMPING_RATE
        differing = [p for p in after | before if not _same(before.get(p), after.get(p))]
        if isinstance(new, Wheel | Collider) and not new.layer:  # A preset need not name it.
            differing = [path for path in differing if path != "layer"]
        changed = selection.among(prefix, differing)
        # Fields that are stored together, such as a point's axes, may be chosen one at a time.
        chosen = after | {p: before[p] for p in differing if p in before and p not in changed}
        bindings = {path: b for b in part.bindings for path in b.paths} if part else {}
        wholes = {path: _added_or_removed(path, before, after) for path in changed}
        for whole in dict.fromkeys(w for w in wholes.values() if w is not None):
            name, reason = f"{prefix}.{whole}".rstrip("."), _why_unwritable(prefix, part, whole)
            if _has(after, whole):
                self.left_out.append(Change(name, None, values_at(self.tuned, name)[0], reason))
            else:
                (was,) = values_at(self.stored.car.vehicle, f"{prefix_in_file}.{whole}".rstrip("."))
                self.left_out.append(Change(name, was, None, reason))
        blocked = _blocked_by([path for path in differing if path not in bindings])
        for path in (path for path in changed if wholes[path] is None):
            binding, rows = bindings.get(path), self.left_out
            if binding is None or path not in after:
                reason = _why_unwritable(prefix, part, path)
            elif cause := next((c for group, c in blocked if _has([path], group)), None):
                reason = f"it only makes sense with the new {prefix}.{cause}, which is not written"
            elif self._store(binding, chosen):
                reason, rows = binding.caveat, self.written
                if is_raised and path == "wheel_damping_rate":
                    reason = _RAISED_DAMPING
            else:
                reason = "it is too large for a 32-bit float"
            name = f"{prefix}.{path}".rstrip(".")
            rows.append(Change(name, before.get(path), after.get(path), reason))

    def _store(self, binding: Binding, values: Mapping[str, Any]) -> bool:
        numbers = [single(n) for n in binding.encode([values[path] for path in binding.paths])]
        if not all(map(isfinite, numbers)):
            return False
        for scalar, number in zip(binding.scalars, numbers, strict=True):
            if number != scalar.number():  # An unchanged value keeps its old spelling.
                self.texts[scalar] = spelled(number)
        return True


def _lacks_damping(old: object, new: object) -> bool:
    """A 0 that the file has already is no edit, and stays."""
    if not (isinstance(old, Wheel) and isinstance(new, Wheel)):
        return False
    was, rate = old.wheel_damping_rate, new.wheel_damping_rate
    return rate < LEAST_DAMPING_RATE and not _same(was, rate)


def _blocked_by(unwritten: Sequence[str]) -> list[tuple[str, str]]:
    """Each group of fields that must stay as it is, with the unwritten change that it needs."""
    return [
        (group, cause)
        for cause, groups in _MEANING_DEPENDS_ON.items()
        if _has(unwritten, cause)
        for group in groups
    ]


def _same(old: object, new: object) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return single(old) == single(new)
    return old == new


def _has(values: Iterable[str], group: str) -> bool:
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


def _unpaired(
    name: str, stored: Sequence[Any], tuned: Sequence[Any], pairs: Mapping[int, int]
) -> list[Change]:
    why = f"it has {len(stored)} {name} and the car has {len(tuned)}; add or remove them in Unity"
    added = [(i, None, row) for i, row in enumerate(tuned) if i not in pairs]
    removed = [(i, row, None) for i, row in enumerate(stored) if i not in pairs.values()]
    return [Change(f"{name}.{i}", old, new, why) for i, old, new in [*added, *removed]]
