"""Warnings of changed values that the game will not use, since a script replaces them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from physics.car import paths
from physics.car.overrides import is_override
from physics.car.vehicle import Vehicle
from workbench.cars.stock_controller import CENTRE_OF_MASS_KEY
from workbench.scripting.build import Overwrite
from workbench.scripting.code import Scripts
from workbench.scripting.remarks import Where

# Unity's members, for scripts that could not be compiled. * stands for each wheel.
_MEMBERS = {
    "mass": "rigidbody.mass",
    "drag|linearDamping": "rigidbody.drag",
    "angularDrag|angularDamping": "rigidbody.angular_drag",
    "centerOfMass": "rigidbody.center_of_mass",
    "inertiaTensor": "rigidbody.inertia_tensor",
    "inertiaTensorRotation": "rigidbody.inertia_tensor_rotation",
    "useGravity": "rigidbody.use_gravity",
    "constraints|freezeRotation": "rigidbody.constraints",
    "maxAngularVelocity": "simulation.max_angular_velocity",
    "fixedDeltaTime": "simulation.fixed_timestep",
    "radius": "wheels.*.radius",
    "center": "wheels.*.center",
    "suspensionDistance": "wheels.*.suspension_distance",
    "suspensionSpring": "wheels.*.suspension_spring",
    "wheelDampingRate": "wheels.*.wheel_damping_rate",
    "forceAppPointDistance": "wheels.*.force_app_point_distance",
    "forwardFriction": "wheels.*.forward_friction",
    "sidewaysFriction": "wheels.*.sideways_friction",
}


class Unused(NamedTuple):
    path: str
    message: str


def overwrite_warnings(vehicle: Vehicle, changed: Iterable[str]) -> list[Unused]:
    """One for each of these paths at which a script sets a value. It compiles, if there are any."""
    code, named = vehicle.code, [p for p in dict.fromkeys(changed) if _may_be_set(p)]
    if not (named and isinstance(code, Scripts)) or code.is_known:
        return []
    build = code.build(vehicle)
    suspected = dict(assignments_in(code, vehicle)) if build.failure else {}
    found = []
    for path in named:
        if known := _overwrites(build.findings.overwritten, vehicle, path):
            # That field is where the file has the stock controller's centre of mass.
            if not all(CENTRE_OF_MASS_KEY in "".join(each.sources) for each in known):
                found.append(Unused(path, _message(path, known)))
        elif seen := _overwrites(suspected, vehicle, path):
            text = f"{seen[0].where} seems to set {path}, so the game may not use the new value."
            found.append(Unused(path, text))
    return found


def _may_be_set(path: str) -> bool:
    return not is_override(path) and path.partition(".")[0] not in paths.BUILT_IN_DRIVING


def _overwrites(found: Mapping[str, Overwrite], vehicle: Vehicle, path: str) -> list[Overwrite]:
    governed = paths.AUTOMATIC.get(path.removeprefix("rigidbody."), ())
    own = [*paths.expanded(vehicle, path), *(f"rigidbody.{name}" for name in governed)]
    return [
        overwrite
        for key, overwrite in found.items()
        if any(f"{key}.".startswith(f"{each}.") or each.startswith(f"{key}.") for each in own)
    ]


def _message(path: str, overwrites: list[Overwrite]) -> str:
    first = max(overwrites, key=lambda each: each.is_always)
    if not first.is_always:
        text = f"{first.where} sets {path} at times, and the game does not use the new value then"
    elif all(each.is_always for each in overwrites):
        text = f"{first.where} sets {path}, so changing it does nothing in the game"
    else:
        text = f"{first.where} sets some of {path}, so the game does not use all of the change"
    sources = list(dict.fromkeys(s for each in overwrites for s in each.sources if s != path))
    if sources:
        return f"{text}; change {' or '.join(sources[:3])} instead."
    return f"{text}; change the script instead."


def assignments_in(code: Scripts, vehicle: Vehicle) -> Iterator[tuple[str, Overwrite]]:
    """Going by the words of the car's scripts."""
    for file in dict.fromkeys(code.world.components[key].script for key in code.world.scripts):
        text = re.sub(rb"//[^\n]*", b"", code.files.texts.get(file, b""))
        for names, pattern in _MEMBERS.items():
            if found := re.search(rb"\.(?:%s)\s*=(?!=)" % names.encode(), text):
                seen = Overwrite(Where(file, text.count(b"\n", 0, found.start()) + 1), (), False)
                indices = range(len(vehicle.wheels) if "*" in pattern else 1)
                yield from ((pattern.replace("*", str(index)), seen) for index in indices)
