"""Fills in the C# template with just the parts that a car uses."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from physics.params import Field, InputError, Kind, Model, declared
from physics.tyres.curves import CurveType
from physics.vehicle import Vehicle
from physics.wheel import Wheel
from workbench.car import Car
from workbench.csharp.tune import FORMAT, components_of

RECORDER_NAME = "HandlingRecorder.cs"
_FOLDER = Path(__file__).parent
_TYPES = {
    Kind.NUMBER: "float",
    Kind.INTEGER: "int",
    Kind.SWITCH: "bool",
    Kind.TEXT: "string",
    Kind.CHOICE: "string",
    Kind.VECTOR: "Vector3",
}
_NOT_APPLIED = ("colliders", "physics_material", "transform")
_EXTRA_FIELDS: dict[type, tuple[str, ...]] = {
    Vehicle: ("int format", "string[] components", "Vector3 steering_pivot", "float wheelbase"),
    Wheel: ("Vector3 mount", "bool is_front", "int opposite"),
}
_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "abstract as base bool break byte case catch char checked class const continue decimal "
        "default delegate do double else enum event explicit extern false finally fixed float for "
        "foreach goto if implicit in int interface internal is lock long namespace new null object "
        "operator out override params private protected public readonly ref return sbyte sealed "
        "short sizeof stackalloc static string struct switch this throw true try typeof uint ulong "
        "unchecked unsafe ushort using virtual void volatile while",
    )
)


@dataclass(frozen=True)
class Script:
    source: str
    notes: tuple[str, ...]


def recorder_source() -> str:
    return (_FOLDER / RECORDER_NAME).read_text(encoding="utf-8")


def script_for(car: Car, file_stem: str) -> Script:
    """No text of the user's goes into the source but the class's name, as an identifier."""
    vehicle = car.vehicle
    if vehicle.model is not Model.WHEEL_COLLIDER:
        raise InputError(
            f"there is no C# for the {vehicle.model.label} model: export its values as .json, or "
            "into the Car Tutorial's own prefab that it was opened from"
        )
    curves = {c.curve for w in vehicle.wheels for c in (w.forward_friction, w.sideways_friction)}
    if older := curves - {CurveType.WHEEL_COLLIDER}:
        raise InputError(
            f"Unity 5 and later cannot run the {min(older).label} friction curve; give every wheel "
            "the Wheel Collider curve, or export the values as .json"
        )
    used = components_of(vehicle)
    template = (_FOLDER / "Handling.cs").read_text(encoding="utf-8")
    source = "".join(_lines_for(template, used))
    source = source.replace("TUNE_CLASSES", "\n".join(dict.fromkeys(_classes(Vehicle, used))))
    source = source.replace("{ COMPONENT_NAMES }", "{ " + "".join(f'"{n}", ' for n in used) + "}")
    source = source.replace("JSON_FORMAT", str(FORMAT))
    name = _class_name(file_stem, source)
    return Script(source.replace("CLASS_NAME", name), tuple(_notes(car, name, file_stem)))


def _lines_for(template: str, used: Collection[str]) -> Iterator[str]:
    """`// <a|b>` opens a section for a car with a or b, and `// <!a>` for one without a."""
    wanted: list[bool] = []
    for line in template.splitlines(keepends=True):
        marker = re.fullmatch(r"// <(/?)(!?)([\w|]+)>\s*", line)
        if not marker:
            if all(wanted):
                yield line
        elif marker[1]:
            wanted.pop()
        else:
            wanted.append(any(name in used for name in marker[3].split("|")) != bool(marker[2]))


def _classes(group: type, used: Collection[str]) -> Iterator[str]:
    """A serializable class for this group and for each one inside it."""
    members = [
        field
        for name, field in declared(group).items()
        if name not in _NOT_APPLIED and (not field.optional or name in used)
    ]
    lines = [f"{_type_of(field)} {field.name}" for field in members] + [
        *_EXTRA_FIELDS.get(group, ())
    ]
    body = "".join(f"        public {line};\n" for line in lines)
    yield f"    [Serializable]\n    public class {_name_of(group)}\n    {{\n{body}    }}\n"
    for field in members:
        if Kind.GROUP in (field.kind, field.kind is Kind.LIST and field.row.kind):
            yield from _classes(field.type, used)


def _type_of(field: Field) -> str:
    if field.kind is Kind.LIST:
        return f"{_type_of(field.row)}[]"
    return _name_of(field.type) if field.kind is Kind.GROUP else _TYPES[field.kind]


def _name_of(group: type) -> str:
    return "Tune" if group is Vehicle else f"{group.__name__}Tune"


def _class_name(file_stem: str, source: str) -> str:
    """The file's name where C# allows it: it may not be a keyword, or a name that the code uses."""
    name = re.sub(r"[^A-Za-z0-9_]", "", file_stem)
    code = re.sub(r'//.*|"[^"\n]*"', "", source)
    if name.isidentifier() and name not in _KEYWORDS and not re.search(rf"\b{name}\b", code):
        return name
    name = name.lstrip("0123456789_")
    return f"{name[:1].upper()}{name[1:]}Handling"


def _notes(car: Car, class_name: str, file_stem: str) -> Iterator[str]:
    if class_name != file_stem:
        yield f"The class is {class_name}. Before Unity 2022.2, rename both files to match it."
    settings = car.vehicle.simulation
    yield (
        f"The script cannot set the timestep ({settings.fixed_timestep:g} s) or gravity, which are "
        "Project Settings, nor the colliders and their material (export a .physicMaterial)."
    )
