"""The C# that carries out any car. A package holds it as files, and one script holds it nested.

It differs from the engine in two ways. On WheelColliders, Surface Grip acts one step later, as
Unity reports the last step's ground. Damage counts only the first impulse of each collision.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from physics.car.vehicle import Vehicle
from physics.core.params import Model, declared
from physics.parts.wheel import Wheel
from workbench.common.templates import template
from workbench.export.csharp.fields import enum_member, indented, serialized, types_in
from workbench.unity.exported.names import GROUP_SCRIPTS, camel_case

HEADER = "// Written by Handling Workbench, for Unity 2021.3 to Unity 6.\n"
_FOLDER = Path(__file__).parent / "scripts"
_WHEEL_FIELDS = [
    declared(Wheel)[name] for name in ("radius", "suspension_distance", "center", "pacejka")
]
_NAMESPACES = {  # With what shows that a file needs each.
    "System": r"Serializable|NonSerialized|\b(Math|Array|Type|Func)\b",
    "System.Collections.Generic": r"\bList<",
    "System.Linq": r"\.(Select|Where|Any)\(|[a-z]s\.(Max|Min|Count)\(",
    "System.Reflection": r"\bFieldInfo\b",
    "UnityEngine": r"",
}


def package_scripts() -> dict[str, str]:
    """Each file's source, by its name without `.cs`. They are the same for every car."""
    return {name: as_file(code) for name, code in classes().items()}


def as_file(code: str) -> str:
    usings = (f"using {name};\n" for name, sign in _NAMESPACES.items() if re.search(sign, code))
    return f"{HEADER}\n{''.join(usings)}\n{code}"


def nested(sources: Iterable[str]) -> str:
    return indented("\n".join(sources)).rstrip()


def classes() -> dict[str, str]:
    groups = {script: name for name, script in GROUP_SCRIPTS.items()}
    found = {
        path.stem: group_class(groups[path.stem]) if path.stem in groups else plain_class(path.stem)
        for path in sorted(_FOLDER.glob("*.cs"))
    }
    fields = [declared(Vehicle)["model"], *_WHEEL_FIELDS]
    for name in GROUP_SCRIPTS:
        fields += declared(declared(Vehicle)[name].type).values()
    return found | {"WorkbenchTypes": "\n".join(dict(types_in(fields)).values())}


def plain_class(name: str) -> str:
    return template(_FOLDER / f"{name}.cs").render(
        fields=serialized(_WHEEL_FIELDS),
        parts={camel_case(group): script for group, script in GROUP_SCRIPTS.items()},
        conditions={camel_case(group): _condition(group) for group in GROUP_SCRIPTS},
    )


def group_class(name: str, *, is_component: bool = True) -> str:
    """One that is no component is a field of another script."""
    field, script = declared(Vehicle)[name], GROUP_SCRIPTS[name]
    start = f"public class {script}"
    start = f"{start} : WorkbenchPart" if is_component else f"[Serializable]\n{start}"
    fields = serialized(declared(field.type).values())
    opening = f"/// <summary>{field.spec.tip}</summary>\n{start}\n{{\n{fields}"
    return template(_FOLDER / f"{script}.cs").render(opening=opening)


def _condition(group: str) -> str:
    """Whether the car's model uses a group."""
    models = declared(Vehicle)[group].spec.models
    if models == (Model.WHEEL_COLLIDER, Model.PACEJKA):
        return "wheelDriven"
    return " || ".join(f"model == WorkbenchModel.{enum_member(m)}" for m in models) or "true"
