"""A recording's JSON file: the car, the ground and the start of each trace.

The car is in Unity's scripting names. Under `traces`, each has its CSV `file`, relative to the
JSON, its `groundNormal`, and its start as `initial`. `replay` reads the CSV.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from physics.car import paths
from physics.car.rig import OutsideAero
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.core.vectors import Quat, Vec3, axes_of, euler_of, unit
from physics.parts.chassis import CONSTRAINT_BITS
from physics.world.ground import Surface, Terrain, plane
from workbench.common.files import MEGABYTE, blaming, read_text
from workbench.common.trees import parse_json

_MATERIAL = ("staticFriction", "dynamicFriction", "bounciness")
_TYRE_MODEL = {
    "originSlope": 1,
    "combinedSlip": "ellipse",
    "loadFilter": [[0, 0.2308], [3, 3]],
    "minLongSlipDenominator": 4,
}


@dataclass(frozen=True)
class Trace:
    file: Path
    vehicle: Vehicle
    wheel_names: tuple[str, ...]
    terrain: Terrain
    aero: tuple[OutsideAero, ...]
    position: Vec3
    rotation: Quat
    velocity: Vec3
    angular_velocity: Vec3
    wheel_spins: tuple[float, ...]


def read_json(path: Path) -> Any:
    with blaming(path):
        return parse_json(read_text(path, limit=16 * MEGABYTE))


def trace_names(path: Path) -> list[str]:
    recording = read_json(path)
    traces = recording.get("traces") if isinstance(recording, dict) else None
    if not (isinstance(traces, dict) and traces):
        raise InputError(f"{path}: this is not a recording, which lists its drives under traces")
    return list(traces)


def read_trace(path: Path, name: str | None) -> Trace:
    """`name` may be left out where the recording has only one trace."""
    recording = read_json(path)
    with blaming(path):
        try:
            traces = recording["traces"]
            by_file = {Path(trace["file"]).stem: key for key, trace in traces.items()}
            key = next(iter(traces)) if name is None and len(traces) == 1 else name or ""
            if key not in traces and key not in by_file:
                raise InputError(f"choose with --trace one of {', '.join(traces)}")
            return _trace(recording, traces[key if key in traces else by_file[key]], path.parent)
        except KeyError as error:
            raise InputError(f"this is not a whole recording: it lacks the key {error}") from None
        except (TypeError, AttributeError) as error:
            raise InputError(
                f"this is not a recording: a value has the wrong form ({error})"
            ) from None


def _trace(recording: Mapping[str, Any], trace: Mapping[str, Any], folder: Path) -> Trace:
    for key, value in recording.get("tyreModel", {}).items():
        if value != _TYRE_MODEL.get(key, value):
            raise InputError(
                f"tyreModel.{key} is {value!r:.60}; a WheelCollider's is {_TYRE_MODEL[key]!r}"
            )
    vehicle = _vehicle(recording, trace)
    start, aero = trace["initial"], trace.get("aero")
    normal = unit(Vec3(*_numbers(trace, "groundNormal", 3)))
    if not any(normal):
        raise InputError("groundNormal is zero")
    outside = []
    if aero:
        factors = (_numbers({key: [aero[key]]}, key, 1)[0] for key in ("drag", "downforce"))
        outside.append(OutsideAero(next(factors), next(factors), Vec3(*_numbers(aero, "point", 3))))
    names = tuple(wheel.name for wheel in vehicle.wheels)
    if len(set(names)) < len(names) or not all(re.fullmatch("[a-z0-9_]+", n) for n in names):
        raise InputError("each wheel needs a name of its own, of small letters and digits")
    if "\0" in trace["file"]:
        raise InputError(f"file is {trace['file']!r:.100}; name a CSV file")
    return Trace(
        file=folder / trace["file"],
        vehicle=vehicle,
        wheel_names=names,
        terrain=Terrain((plane(normal),), (_surface(recording.get("groundMaterial", {})),)),
        aero=tuple(outside),
        position=Vec3(*_numbers(start, "position", 3)),
        rotation=_rotation(start, "rotation"),
        velocity=Vec3(*_numbers(start, "velocity", 3)),
        angular_velocity=Vec3(*_numbers(start, "angularVelocity", 3)),
        wheel_spins=tuple(_numbers(start, "wheelOmega", len(names))),
    )


def _vehicle(recording: Mapping[str, Any], trace: Mapping[str, Any]) -> Vehicle:
    body, box = recording["rigidbody"], recording.get("chassisBox")
    limited = "suspensionExpansionLimited"
    values = {
        "rigidbody": {
            **_fields(body, "mass", "inertiaTensor", "centerOfMass", "drag", "angularDrag"),
            "constraints": _constraints(body.get("constraints", 0)),
            "inertia_tensor_rotation": euler_of(axes_of(_rotation(body, "inertiaTensorRotation"))),
        },
        "wheels": [
            {"transform.position": wheel["position"]}
            | _fields(wheel, *(key for key in wheel if key != "position"))
            for wheel in recording["wheels"]
        ],
        "colliders": [_fields(box, "center", "size")] if box else [],
        "physics_material": _fields(box, *_MATERIAL) if box else {},
        "simulation": {
            "fixed_timestep": recording["dt"],
            "gravity": recording["gravity"],
            "bounce_threshold": recording.get("groundMaterial", {}).get("bounceThreshold", 2.0),
            "suspension_expansion_limited": trace.get(limited, recording.get(limited, False)),
            **_fields(recording["substeps"], *recording["substeps"]),
            **_fields(body, "maxAngularVelocity", "solverIterations", "solverVelocityIterations"),
        },
    }
    return paths.edited(Vehicle(), values)


def _constraints(bits: int) -> dict[str, bool]:
    return {path: bool(bits & bit) for path, bit in CONSTRAINT_BITS.items()}


def _surface(ground: Mapping[str, Any]) -> Surface:
    mode = ground.get("combine", "average")
    values = _fields(ground, *(key for key in _MATERIAL if key in ground))
    values |= {"friction_combine": mode, "bounce_combine": mode}
    material = paths.edited(Vehicle(), {"physics_material": values}).physics_material
    grip = _numbers({"tyreGripFactor": [ground.get("tyreGripFactor", 1)]}, "tyreGripFactor", 1)
    return Surface("Recorded", material, grip[0])


def _fields(table: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    """Unity's scripting names are our field names in camel case."""
    return {
        re.sub("([A-Z])", r"_\1", key).lower(): (
            _fields(table[key], *table[key]) if isinstance(table[key], dict) else table[key]
        )
        for key in keys
    }


def _numbers(table: Mapping[str, Any], key: str, count: int) -> list[float]:
    values = table[key]
    if not (
        isinstance(values, list)
        and len(values) == count
        and all(isinstance(value, int | float) and abs(value) < 1e12 for value in values)
    ):
        raise InputError(f"{key} is {values!r:.60}; give {count} finite numbers")
    return [float(value) for value in values]


def _rotation(table: Mapping[str, Any], key: str) -> Quat:
    values = np.array(_numbers(table, key, 4))
    if (size := np.linalg.norm(values)) < 1e-6:
        raise InputError(f"{key} is zero, which is no rotation")
    return Quat(*(values / size).tolist())
