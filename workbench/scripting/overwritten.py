"""Which of a car's fields its scripts replace, for whatever shows or changes those fields."""

from collections.abc import Iterable
from dataclasses import replace

from physics.car import paths
from physics.car.overrides import is_override
from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.core.params import InputError, title_of
from workbench.scripting.build import Findings, Overwrite
from workbench.scripting.code import Scripts
from workbench.scripting.overrides import overrides_of, script_values


def findings_of(vehicle: Vehicle) -> Findings:
    """Empty for a car with no source, and for scripts whose values the import has read itself."""
    code = vehicle.code
    if not isinstance(code, Scripts) or (code.is_known and not overrides_of(vehicle).enabled):
        return Findings()
    return code.build(vehicle).findings


def overwrites_at(vehicle: Vehicle, path: str) -> dict[str, Overwrite]:
    """Those at or under a path, which may select several wheels or name a group."""
    if not (found := findings_of(vehicle).overwritten):
        return {}
    try:
        groups = tuple(f"{each}." for each in paths.expanded(vehicle, path))
    except InputError:  # It selects no wheel.
        return {}
    return {key: overwrite for key, overwrite in found.items() if f"{key}.".startswith(groups)}


def lock_on(vehicle: Vehicle, changed: Iterable[str]) -> Overwrite | None:
    """The first line that undoes a change at these paths, with all that it sets them from."""
    found = (each for path in changed for each in overwrites_at(vehicle, path).values())
    if not (locks := [each for each in found if each.is_always]):
        return None
    sources = (path for each in locks if each.where == locks[0].where for path in each.sources)
    return replace(locks[0], sources=tuple(dict.fromkeys(sources)))


def script_numbers(vehicle: Vehicle) -> dict[str, float]:
    """The numbers among the scripts' fields that act on the car, by path.

    Under the built-in controller, those are only the ones that its settings come from.
    """
    findings = findings_of(vehicle)
    acting = {source for each in findings.overwritten.values() for source in each.sources}
    if findings.used_fields and program_of(vehicle):
        acting |= findings.used_fields
    groups = tuple(f"{path}." for path in acting)
    return {
        path: value
        for path, value in script_values(vehicle).items()
        if type(value) in (int, float) and f"{path}.".startswith(groups)
        if not is_override(path) and not lock_on(vehicle, [path])
    }


def origin_of(overwrite: Overwrite) -> str:
    """Such as "Set by Kart.cs:31 from Grip"."""
    names = dict.fromkeys(map(source_label, overwrite.sources))
    text = f"Set {'' if overwrite.is_always else 'at times '}by {overwrite.where}"
    return f"{text} from {', '.join(names)}" if names else text


def source_label(path: str) -> str:
    """The field's own name: an axis or an index alone would say nothing."""
    names = path.split(".")[2:] or [path]
    named = [name for name in names if not name.isdigit() and name not in ("x", "y", "z", "w")]
    return title_of((named or names)[-1].removeprefix("m_"))
