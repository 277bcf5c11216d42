"""The changes to a Unity file as a user reads them: a row for each, in the inspector's words."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.params import Choice, InputError
from ui.units import Unit, Units
from ui.widgets import sentence
from workbench import Car
from workbench.cars.differences import with_wheels_grouped
from workbench.cars.labels import follows_units, label_of, value_in_words
from workbench.cars.notes import NoteKind
from workbench.scripting.field_types import is_curve
from workbench.storage.applying import ApplyPlan
from workbench.unity.changes import Change

CENTRE = "rigidbody.center_of_mass"
GUESSED = (
    "The import only guessed the old value. Leave this off if you typed yours to describe the "
    "game as it is."
)
DONORS_GUESS = "This comes from a value that the import of your car only guessed."
MAY_BE_SCRIPTED = (
    "A script that was not read may set the centre of mass. If you typed its value here, leave "
    "this off, or the game may apply it twice."
)
# What a script can set beside the user's own controller.
_EXTRAS = (
    "rigidbody.automatic_center_of_mass",
    CENTRE,
    "rigidbody.automatic_tensor",
    "rigidbody.inertia_tensor",
    "rigidbody.inertia_tensor_rotation",
    "simulation.suspension_expansion_limited",
    "simulation.speed_threshold",
    "simulation.steps_below_threshold",
    "simulation.steps_above_threshold",
    "anti_roll_bar",
    "aerodynamics",
    "wing",
    "aerodynamic_resistance",
)


class Row(NamedTuple):
    text: str
    paths: tuple[str, ...]  # Each by its index. They are written together or not at all.
    reason: str = ""  # Why it is not written, or why writing it may not be enough.


def written_rows(plan: ApplyPlan, units: Units) -> list[Row]:
    """An Automatic switch goes with the values that it governs, which mean nothing without it."""
    curves: dict[str, list[str]] = {}  # A curve's keys mean nothing singly either.
    for change in plan.patch.written:
        curves.setdefault(_curve_of(plan.tuned, change.path), []).append(change.path)
    singles = set(curves.pop("", ()))
    rows = _rows([each for each in plan.patch.written if each.path in singles], plan, units)
    rows += [Row(f"{title_of(curve)}: changed", tuple(own)) for curve, own in curves.items()]
    for switch, names in paths.AUTOMATIC.items():
        groups = [f"rigidbody.{name}" for name in (switch, *names)]
        tied = [row for row in rows if is_under(row.paths, groups)]
        if len(tied) > 1 and is_under((p for row in tied for p in row.paths), groups[:1]):
            text = "\n".join(row.text for row in tied)
            reason = next((row.reason for row in tied if row.reason), "")
            rows[rows.index(tied[0])] = Row(text, tuple(p for r in tied for p in r.paths), reason)
            rows = [row for row in rows if row not in tied]
    return rows


def _curve_of(vehicle: Vehicle, path: str) -> str:
    """The path of the script's AnimationCurve that holds this one, if any does."""
    with suppress(InputError):
        for end, field in enumerate(paths.fields_along(vehicle, path), 1):
            if is_curve(field):
                return ".".join(path.split(".")[:end])
    return ""


def left_out_lines(plan: ApplyPlan, units: Units) -> list[str]:
    """Changes that are left out for one reason give it once."""
    by_reason: dict[str, list[str]] = {}
    for row in _rows(plan.patch.left_out, plan, units):
        by_reason.setdefault(row.reason, []).append(row.text)
    return ["\n".join([*texts, sentence(reason)]) for reason, texts in by_reason.items()]


def needs_extras(plan: ApplyPlan) -> bool:
    """Whether the extras script can hold something that the file cannot."""
    return is_under((each.path for each in plan.patch.left_out if each.new is not None), _EXTRAS)


def doubt_about(row: Row, stored: Car, donor: Car | None = None) -> str:
    """Why the new value may be no tuning at all. `donor` is the car that it is scaled from."""
    if donor:
        return DONORS_GUESS if donor.guesses.issuperset(row.paths) else ""
    is_unknown = stored.vehicle.rigidbody.automatic_center_of_mass and stored.report.has(
        NoteKind.UNKNOWN_SCRIPTS
    )
    is_centre = is_under(row.paths, [CENTRE, "rigidbody.automatic_center_of_mass"])
    if is_unknown and is_centre:
        return MAY_BE_SCRIPTED
    return GUESSED if is_under(row.paths, stored.report.guessed_fields) else ""


def is_under(names: Iterable[str], groups: Iterable[str]) -> bool:
    """Whether any of the paths lies at or below any of the groups."""
    starts = tuple(f"{group}." for group in groups)
    return any(f"{name}.".startswith(starts) for name in names)


def title_of(path: str) -> str:
    return label_of(path).replace(" › Suspension Spring › ", " › ").replace("›", "▸")


def shown(value: Any, vehicle: Vehicle, path: str, units: Units, digits: int = 6) -> str:
    """With its unit left off."""
    if isinstance(value, int | float) and not isinstance(value, bool | Choice):
        number = value * _unit(vehicle, path, units).factor
        return f"{number:z,.0f}" if 1e5 <= abs(number) < 1e12 else f"{number:z,.{digits}g}"
    return value_in_words(value)


def _unit(vehicle: Vehicle, path: str, units: Units) -> Unit:
    try:
        own = Unit(paths.field_at(vehicle, path).spec.unit)
    except InputError:  # A field that only the other car has.
        return Unit()
    return units.by_stored_unit.get(own.name, own) if follows_units(path) else own


def _rows(changes: Sequence[Change], plan: ApplyPlan, units: Units) -> list[Row]:
    car = plan.tuned
    # The file's 32-bit values differ in digits that nobody sees, so wheels are grouped as shown.
    pairs = {each.path: (_text(each, car, units), each.reason) for each in changes}
    # A whole wheel that was added or removed has no field to be grouped by.
    wholes = {p: pair for p, pair in pairs.items() if p.count(".") == 1 and p.startswith("wheels")}
    fields = {path: pair for path, pair in pairs.items() if path not in wholes}
    return [
        *(
            Row(f"{title_of(path)}: {text}", tuple(paths.expanded(car, path)), sentence(reason))
            for path, text, reason in with_wheels_grouped(car, car, fields)
        ),
        *(Row(f"{title_of(p)}: {text}", (p,), sentence(why)) for p, (text, why) in wholes.items()),
    ]


def _text(change: Change, vehicle: Vehicle, units: Units) -> str:
    for digits in (6, 9):
        old, new = (shown(v, vehicle, change.path, units, digits) for v in (change.old, change.new))
        if old != new:
            break
    if "present" in (old, new):
        return "added" if old == "none" else "removed" if new == "none" else "changed"
    is_number = isinstance(change.new, int | float) and not isinstance(change.new, bool)
    return (_unit(vehicle, change.path, units) if is_number else Unit()).after(f"{old} → {new}")
