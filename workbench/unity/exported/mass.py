"""The centre of mass and inertia of a package's car, which its script repeats for older editors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from physics.car.paths import AUTOMATIC
from workbench.unity.bindings import Binding, Part
from workbench.unity.document import UnityObject
from workbench.unity.exported.names import camel_case
from workbench.unity.rigidbody import read_rigidbody

MASS_SWITCH = "setMassProperties"
MASS_FIELDS = tuple(name for names in AUTOMATIC.values() for name in names)


def read_body(rigidbody: UnityObject, script: UnityObject) -> Part:
    part = read_rigidbody(rigidbody, None)
    if rigidbody.find("m_ImplicitCom"):
        part.bindings = [_with_copy(binding, script) for binding in part.bindings]
    elif script.flag(MASS_SWITCH, False):
        for name in MASS_FIELDS:
            part.read(script, name, camel_case(name))
        part.values |= dict.fromkeys(AUTOMATIC, False)
        part.unwritable |= dict.fromkeys(AUTOMATIC, "turn off Set Mass Properties in Unity")
    return part


def _with_copy(binding: Binding, script: UnityObject) -> Binding:
    """Writes the script's copy too, since the file does not say which editor will open it."""
    name = binding.paths[0].partition(".")[0]
    same = [path.replace(name, camel_case(name)) for path in binding.paths]
    keys = [MASS_SWITCH] if name in AUTOMATIC else same
    copies = [scalar for key in keys if (scalar := script.find(key))]
    if name not in (*AUTOMATIC, *MASS_FIELDS) or len(copies) != len(binding.paths):
        return binding

    def encode(new: Sequence[Any]) -> list[float]:
        copied = [copies[0].integer() or not new[0]] if name in AUTOMATIC else new
        return [*binding.encode(new), *copied]

    return replace(binding, scalars=(*binding.scalars, *copies), encode=encode)
