"""The fields that may move, and how far."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from math import ceil, floor, log10
from statistics import fmean
from typing import Any

from physics.car import paths
from physics.car.overrides import is_override
from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.core.groups import child, members
from physics.core.params import Field, InputError, Kind, checked
from physics.parts.wheel import Wheel
from workbench.cars.roles import is_of_controller
from workbench.scripting.overwritten import (
    findings_of,
    lock_on,
    origin_of,
    script_numbers,
)

_NOT_NUMBERS = {Kind.SWITCH: "a switch", Kind.CHOICE: "a choice", Kind.TEXT: "text"}
_FOLLOW_A_SWITCH = {f"rigidbody.{name}" for names in paths.AUTOMATIC.values() for name in names}
ANGLE_SIZE = 10.0  # °


@dataclass(frozen=True)
class Range:
    """A field of one car, with bounds. Make one with `range_of`.

    Where the path selects wheels or rows whose values differ, they keep their proportions, and
    `present` and every other value here is that of the largest.
    """

    path: str
    field: Field
    low: float
    high: float
    present: float
    size: float  # A change of this much is as large as doubling is for most fields.
    is_relative: bool  # Whether ratios tell its changes apart, as for a spring but not a position.
    is_absent: bool  # Setting it adds its component.
    shares: tuple[tuple[str, float], ...]  # Each path to set, and its share of the value.

    @property
    def is_integer(self) -> bool:
        return self.field.kind is Kind.INTEGER

    def unbounded(self) -> "Range":
        """The same field, held only by its own limits."""
        low, high = self.field.spec.limits
        return replace(self, low=low, high=high)

    def clipped(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def tidy(self, value: float, digits: int = 4) -> float:
        """The nearest round value within the bounds."""
        if self.is_integer:
            return round(self.clipped(value))
        magnitude = max(abs(value), 1e-6 * self.size) if self.is_relative else self.size
        places = digits - 1 - floor(log10(min(magnitude, 10.0 * (self.high - self.low))))
        return self.clipped(round(float(value), places) + 0.0)

    def changes(self, value: float) -> dict[str, float]:
        """The edits that give the field this value. No wheel leaves the bounds, unless at zero."""
        found = {}
        for path, share in self.shares:
            own = value if abs(share) == 1.0 else self.tidy(value * abs(share))
            found[path] = (own if share > 0.0 else -own if share else 0) + 0
        return {path: round(own) for path, own in found.items()} if self.is_integer else found


def range_of(
    vehicle: Vehicle, path: str, low: float | str | None = None, high: float | str | None = None
) -> Range:
    """Bounds not given are half and twice the value, or the slider's ends if those are wider."""
    field = _numeric_field(vehicle, path)
    is_absent = not paths.values_at(vehicle, path)
    holder = paths.edited(vehicle, {path.split(".")[0]: {}}) if is_absent else vehicle
    if reason := _why_unused(holder, path):
        raise InputError(f"{path} has no effect on this car: {reason}")
    values = _values_by_path(paths.resolved(holder), path)
    present = max(values.values(), key=lambda value: (abs(value), value))
    shares = tuple((each, value / (present or 1.0)) for each, value in values.items())
    size, is_relative = _size(vehicle, field, present)
    usual = _usual_bounds(field, present, size, is_relative)
    if path.startswith("scripts.") and (slider := field.spec.slider) and slider[0] < slider[1]:
        usual = min(slider[0], present), max(slider[1], present)  # Its author's [Range].
    least, most = (
        default if given is None else checked(field, given, f"a bound of {path}")
        for given, default in zip((low, high), usual, strict=True)
    )
    if least >= most:
        raise InputError(f"{path}: the low bound, {least:g}, must be below the high one, {most:g}")
    if len(set(values.values())) == 1:
        shares = ((path, 1.0),)
    return Range(path, field, least, most, present, size, is_relative, is_absent, shares)


def parsed_range(vehicle: Vehicle, text: str) -> Range:
    """From PATH or PATH=LOW:HIGH, where either bound may be left out."""
    path, equals, bounds = text.partition("=")
    if equals and bounds.count(":") != 1:
        raise InputError(f"{text!r:.100}: write PATH or PATH=LOW:HIGH")
    low, _, high = bounds.partition(":")
    return range_of(vehicle, path.strip(), low.strip() or None, high.strip() or None)


def require_apart(vehicle: Vehicle, ranges: Sequence[Range]) -> None:
    """Refuses two ranges that would set the same value."""
    for a, b in combinations(ranges, 2):
        if a.path == b.path:
            raise InputError(f"{a.path} is given twice")
        if not (a.is_absent or b.is_absent) and (
            _values_by_path(vehicle, a.path).keys() & _values_by_path(vehicle, b.path).keys()
        ):
            raise InputError(f"{a.path} and {b.path} overlap; give only one of them")


def movable(vehicle: Vehicle) -> list[Range]:
    """Every number that the car uses, in the inspector's order, with wheels by front and rear."""
    found = []
    for path in unasked(vehicle, dict.fromkeys(_paths_by_axle(vehicle))):
        with suppress(InputError):  # It is no number, or it is not in use.
            found.append(range_of(vehicle, path))
    return found


def unasked(vehicle: Vehicle, wanted: Iterable[str]) -> list[str]:
    """Those of the paths that may be moved without the user's say: they count in the game."""
    if not vehicle.code:
        return list(wanted)
    numbers = script_numbers(vehicle)
    return [
        path
        for path in wanted
        if path in numbers or not (path.startswith("scripts.") or _caveat(vehicle, path))
    ]


def or_sources(vehicle: Vehicle, path: str) -> list[str]:
    """The path, or the scripts' fields that stand for it where a script sets it from those."""
    lock = lock_on(vehicle, [path])
    return unasked(vehicle, lock.sources if lock else [path])


def caveats(vehicle: Vehicle, ranges: Iterable[Range]) -> list[str]:
    """What the user should know of moving these fields."""
    return [text for span in ranges if (text := _caveat(vehicle, span.path))]


def handing_over(vehicle: Vehicle, ranges: Iterable[Range]) -> dict[str, Any]:
    """The edit that lets the built-in controller drive every car, the unchanged one too."""
    is_needed = any(is_of_controller(span.path) for span in ranges) and program_of(vehicle)
    return {"scripts.enabled": False} if is_needed and vehicle.scripts else {}


def _caveat(vehicle: Vehicle, path: str) -> str:
    if lock := lock_on(vehicle, [path]):
        return f"Changing {path} does nothing in the game. {origin_of(lock)}."
    if is_of_controller(path) and program_of(vehicle):
        return f"{path} is the built-in controller's, so that drives in place of your scripts."
    if path.startswith("input_ramps.") and program_of(vehicle):
        return f"{path} does nothing while your scripts drive."
    used = tuple(f"{each}." for each in findings_of(vehicle).used_fields)
    is_field = path.startswith("scripts.") and not is_override(path) and ".all" not in path
    if used and is_field and not f"{path}.".startswith(used):
        return f"No script uses {path} to move the car."
    return ""


def _paths_by_axle(vehicle: Vehicle) -> Iterator[str]:
    for path in paths.leaves(vehicle):
        head, *rest = path.split(".")
        if head == "wheels":
            yield from (".".join((head, end, *rest[1:])) for end in ("front", "rear"))
        else:
            yield path


def _numeric_field(vehicle: Vehicle, path: str) -> Field:
    field = paths.field_at(vehicle, path)
    if field.kind in _NOT_NUMBERS:
        raise InputError(f"{path} is {_NOT_NUMBERS[field.kind]}; only a number can be varied")
    if field.kind not in (Kind.NUMBER, Kind.INTEGER):
        value = None if "." in path else child(vehicle, path)
        inside = next((f", such as {each}" for each in _numbers_in(field, path, value)), "")
        raise InputError(f"{path} is a group; vary a number in it{inside}")
    return field


def _numbers_in(field: Field, path: str, value: Any = None) -> Iterator[str]:
    if field.kind in (Kind.NUMBER, Kind.INTEGER):
        yield path
    elif field.kind is Kind.GROUP:
        for name, member in members(field, value).items():
            yield from _numbers_in(member, f"{path}.{name}")
    elif field.kind in (Kind.VECTOR, Kind.LIST):
        yield from _numbers_in(field.row, path + (".y" if field.kind is Kind.VECTOR else ".all"))


def _values_by_path(vehicle: Vehicle, path: str) -> dict[str, Any]:
    """With each selector replaced by the indices that it stands for."""
    found = {}
    for each in paths.expanded(vehicle, path):
        values = paths.values_at(vehicle, each)
        for index, value in enumerate(values):
            found[".".join(str(index) if n == "all" else n for n in each.split("."))] = value
    return found


def _why_unused(vehicle: Vehicle, path: str) -> str:
    names, fields = path.split("."), [paths.ROOT, *paths.fields_along(vehicle, path)]
    for end, field in enumerate(fields[1:], 1):
        parent, here = ".".join(names[: end - 1]), ".".join(names[:end])
        groups = paths.values_at(vehicle, parent) if parent else [vehicle]
        if fields[end - 1].kind is not Kind.GROUP:
            continue
        if here in _FOLLOW_A_SWITCH or any(field.in_use(group, vehicle) for group in groups):
            continue
        spec = field.spec
        if spec.replaced_by and vehicle.uses(spec.replaced_by):
            return f"its {spec.replaced_by} takes over that job"
        if spec.when and (not spec.models or vehicle.model in spec.models):
            return f"it is not used with the present {parent}.{spec.when[0]}"
        return f"the {vehicle.model.key} model does not use it"
    return ""


def _size(vehicle: Vehicle, field: Field, present: float) -> tuple[float, bool]:
    spec = field.spec
    if spec.limits[0] < 0.0 and spec.unit == "m":  # A position, whose zero is anywhere.
        return 1.5 * fmean(wheel.radius for wheel in vehicle.wheels or [Wheel()]), False
    if spec.limits[0] < 0.0 and spec.unit == "°" and not spec.slider:
        return ANGLE_SIZE, False
    if present:
        return abs(present), True
    return ((spec.slider[1] - spec.slider[0]) / 2 if spec.slider else 1.0), False


def _usual_bounds(
    field: Field, present: float, size: float, is_relative: bool
) -> tuple[float, float]:
    ends = [present / 2, present * 2] if is_relative else [present - size, present + size]
    if (slider := field.spec.slider) and slider[0] <= present <= slider[1]:
        ends = [*ends, *slider] if is_relative else list(slider)
    low, high = min(ends), max(ends)
    if field.kind is Kind.INTEGER:
        low, high = floor(low), ceil(high)
    else:
        places = 2 - floor(log10(size))
        low, high = round(low, places) + 0.0, round(high, places) + 0.0
    return max(low, field.spec.limits[0]), min(high, field.spec.limits[1])
