"""Replays a recording's wheel torques and steer angles, and measures how far we stray from it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from physics.core.params import InputError
from physics.core.records import zeroed
from physics.core.vectors import put
from physics.parts.axles import corners
from physics.parts.wheel import WheelCommand
from physics.sim.engine import Engine, controls_of
from physics.sim.telemetry import Series
from workbench.common.tables import read_columns
from workbench.storage.recording import Trace, read_json, read_trace
from workbench.unity.floats import LARGEST_FLOAT

# A torque is that of each wheel, in N·m. Only the front wheels steer.
INPUTS = ("steer_deg", "motor_front", "motor_rear", "brake_front", "brake_rear")
_BODY = {
    "position_m": ("px", "py", "pz"),
    "rotation_deg": ("qx", "qy", "qz", "qw"),
    "velocity_mps": ("vx", "vy", "vz"),
    "angular_velocity_radps": ("wx", "wy", "wz"),
}
_WHEEL = {
    "jounce_m": "jounce",
    "load_N": "load",
    "omega_radps": "omega",
    "long_slip": "long_slip",
    "lat_slip_rad": "lat_slip",
}
Columns = Mapping[str, Series]


@dataclass(frozen=True)
class Replay:
    file: Path
    ours: Columns
    recorded: Columns
    errors: Mapping[str, float]  # The largest difference in each quantity that was recorded.
    tolerances: Mapping[str, float]  # From a sensitivity.json beside the recording, if any.
    compared_until: float

    @property
    def exceeded(self) -> list[str]:
        return [
            name for name, error in self.errors.items() if error > self.tolerances.get(name, np.inf)
        ]


def replay(path: Path, name: str | None = None) -> Replay:
    trace = read_trace(path, name)
    if os.path.lexists(trace.file) and not trace.file.is_file():  # A pipe would never end.
        raise InputError(f"{trace.file}: this is not an ordinary file")
    wheel_columns = [
        f"{wheel}_{column}"
        for wheel in trace.wheel_names
        for column in (*_WHEEL.values(), "grounded")
    ]
    body_columns = [column for columns in _BODY.values() for column in columns]
    recorded, _ = read_columns(
        trace.file, ["t", *INPUTS, *body_columns, *wheel_columns, "body_contact"]
    )
    if missing := [column for column in INPUTS if column not in recorded]:
        raise InputError(f"{trace.file}: it lacks the column {missing[0]}")
    for column, values in recorded.items():
        if (largest := np.abs(values).max()) > LARGEST_FLOAT:
            raise InputError(f"{trace.file}: {column} reaches {largest:g}, which Unity cannot hold")
    dt, times = trace.vehicle.simulation.fixed_timestep, recorded["t"]
    if np.abs(np.diff(times) - dt).max(initial=0.0) > 0.25 * dt:
        raise InputError(f"{trace.file}: its rows are not one step of {dt:g} s apart")
    if min(recorded["brake_front"].min(), recorded["brake_rear"].min()) < 0:
        raise InputError(f"{trace.file}: a brake torque is negative")

    ours = _driven(trace, recorded)
    until, tolerances = _tolerances(path.with_name("sensitivity.json"), trace.file.stem)
    compared = times <= until + dt / 2
    if "body_contact" in recorded:  # From there on our own contact solver acts, not PhysX's.
        compared &= np.cumsum(recorded["body_contact"]) == 0
    compared[0] = True
    errors = {
        name: float(difference[compared].max())
        for name, difference in _differences(ours, recorded, trace.wheel_names).items()
    }
    return Replay(trace.file, ours, recorded, errors, tolerances, float(times[compared][-1]))


def _driven(trace: Trace, recorded: Columns) -> dict[str, Series]:
    """Row 0 is the start; each later row holds a step's inputs and the state after it."""
    engine = Engine(trace.vehicle, trace.terrain, trace.aero)
    engine.place(trace.position, trace.rotation)
    put(engine.state.body.velocity, trace.velocity)
    put(engine.state.body.angular_velocity, trace.angular_velocity)
    steps = len(recorded["t"]) - 1
    commands = zeroed(WheelCommand, (steps, len(trace.wheel_names)))
    for index, corner in enumerate(corners(trace.vehicle.wheels)):
        engine.state.wheels[index].spin = trace.wheel_spins[index]
        axle = "front" if corner.is_front else "rear"
        commands["motor_torque"][:, index] = recorded[f"motor_{axle}"][1:]
        commands["brake_torque"][:, index] = recorded[f"brake_{axle}"][1:]
        commands["steer_deg"][:, index] = recorded["steer_deg"][1:] * corner.is_front
    body, wheels = engine.run(steps, controls_of(), commands)

    ours = {name: recorded[name] for name in ("t", *INPUTS)}
    starts = (trace.position, trace.rotation, trace.velocity, trace.angular_velocity)
    for columns, start in zip(_BODY.values(), starts, strict=True):
        ours |= {c: np.append(value, body[c]) for c, value in zip(columns, start, strict=True)}
    for index, wheel in enumerate(trace.wheel_names):
        for column in (*_WHEEL.values(), "grounded"):
            first = trace.wheel_spins[index] if column == "omega" else 0.0
            ours[f"{wheel}_{column}"] = np.append(first, wheels[column][:, index])
    return ours | {"body_contact": np.append(0.0, body["body_contact"])}


def _differences(ours: Columns, recorded: Columns, wheels: tuple[str, ...]) -> dict[str, Series]:
    found = {}
    for name, columns in _BODY.items():
        if all(column in recorded for column in columns):
            a, b = (np.column_stack([side[c] for c in columns]) for side in (ours, recorded))
            found[name] = _angle(a, b) if name == "rotation_deg" else np.linalg.norm(a - b, axis=1)
    for name, column in _WHEEL.items():
        if present := [f"{w}_{column}" for w in wheels if f"{w}_{column}" in recorded]:
            found[name] = np.max([np.abs(ours[c] - recorded[c]) for c in present], axis=0)
    return found


def _angle(a: Series, b: Series) -> Series:
    """Degrees between two series of quaternions. The chord stays precise where acos would not."""
    b = b / np.maximum(np.linalg.norm(b, axis=1, keepdims=True), 1e-12)
    chord = np.minimum(np.linalg.norm(a - b, axis=1), np.linalg.norm(a + b, axis=1))
    return np.asarray(np.degrees(4 * np.arcsin(chord / 2)))


def _tolerances(path: Path, trace: str) -> tuple[float, dict[str, float]]:
    if not path.is_file():
        return np.inf, {}
    content = read_json(path)
    try:
        entry = content["traces"].get(trace, {})
        limits = entry.get("suggestedTolerance", {})
        until = float(entry.get("compareUntil", np.inf))
        return until, {name: float(limit) for name, limit in limits.items() if limit is not None}
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError):
        raise InputError(f"{path}: this is not a table of tolerances by trace") from None
