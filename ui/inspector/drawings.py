"""What the inspector's graphs show, and what dragging their handles changes."""

from collections.abc import Callable, Mapping
from functools import partial
from math import isfinite
from typing import NamedTuple

from physics.car.vehicle import Vehicle
from physics.components.drivetrain import RPM, Drivetrain, engine_torque
from physics.core.vectors import clamp
from ui.units import Units
from workbench.cars import derived
from workbench.cars.labels import GEARS, ordinal
from workbench.cars.models import formulas_of, top_speed_of
from workbench.common.rounding import significant

POINTS = 60
MOST_MARKS = 10  # More would run into each other.
RPM_STEP = 50.0
Changes = Callable[[float, float], Mapping[str, float]]  # For a drag to this x and y.


class Handle(NamedTuple):
    label: str  # Of the undo step.
    reading: str
    x: float
    y: float
    changes: Changes
    moves_up: bool = True


class Trace(NamedTuple):
    name: str
    xs: list[float]
    ys: list[float]


class Drawing(NamedTuple):
    across: str  # What the horizontal axis measures.
    traces: list[Trace]
    marks: tuple[tuple[float, float], ...] = ()  # Points that have their x written over them.
    connect: str = "all"
    handles: tuple[Handle, ...] = ()


def _span(end: float) -> list[float]:
    return [end * step / POINTS for step in range(POINTS + 1)]


def torque_curve(vehicle: Vehicle, units: Units) -> Drawing:
    engine = vehicle.drivetrain or Drivetrain()
    revs = _span(engine.max_rpm)
    torques = [engine_torque(engine, rpm) for rpm in revs]
    powers = [units.power.factor * t * rpm / RPM for t, rpm in zip(torques, revs, strict=True)]
    traces = [
        Trace("torque, N·m", revs, torques),
        Trace(f"power, {units.power.name}", revs, powers),
    ]
    return Drawing("rpm", traces, handles=_engine_handles(engine, units))


def _engine_handles(engine: Drivetrain, units: Units) -> tuple[Handle, ...]:
    """The two peaks cannot be dragged past each other, nor the limiter below idle."""
    unit = units.power

    def revs(x: float, low: float, high: float = 1e6) -> float:
        return max(clamp(RPM_STEP * round(x / RPM_STEP), low, high), 1.0)

    def torque(x: float, y: float) -> dict[str, float]:
        return {
            "drivetrain.torque_rpm": revs(x, RPM_STEP, engine.power_rpm - RPM_STEP),
            "drivetrain.max_torque": significant(max(y, 0.0), 3),
        }

    def power(x: float, y: float) -> dict[str, float]:
        return {
            "drivetrain.power_rpm": revs(x, engine.torque_rpm + RPM_STEP),
            "drivetrain.max_power": significant(significant(max(y, 0.0), 3) / unit.factor, 7),
        }

    def limiter(x: float, _: float) -> dict[str, float]:
        return {"drivetrain.max_rpm": revs(x, engine.min_rpm + RPM_STEP)}

    def peak(label: str, rpm: float, y: float, name: str, changes: Changes) -> Handle:
        return Handle(label, f"{label}: {y:.4g} {name} at {rpm:.0f} rpm", rpm, y, changes)

    return (
        peak("Max Torque", engine.torque_rpm, engine.max_torque, "N·m", torque),
        peak("Max Power", engine.power_rpm, unit.factor * engine.max_power, unit.name, power),
        Handle("Max RPM", f"Max RPM: {engine.max_rpm:.0f}", engine.max_rpm, 0.0, limiter, False),
    )


def _gear_handles(engine: Drivetrain, speeds: list[float], units: Units) -> tuple[Handle, ...]:
    """A gear's ratio and its last speed are in inverse proportion."""

    def geared(index: int, end: float, x: float, _: float) -> dict[str, float]:
        ratio = engine.gear_ratios[index] * end / max(x, 0.05 * end)
        return {f"{GEARS}.{index}": significant(ratio, 3)}

    found = []
    for index, speed in enumerate(speeds):
        if isfinite(end := units.speed.factor * speed):
            label, ratio = f"{ordinal(index + 1)} Gear", engine.gear_ratios[index]
            reading = f"{label}: {ratio:g} : 1, up to {end:.0f} {units.speed.name}"
            changes = partial(geared, index, end)
            found.append(Handle(label, reading, end, engine.max_rpm / 1e3, changes, False))
    return tuple(found)


def gear_speeds(vehicle: Vehicle, units: Units) -> Drawing:
    """Revs against speed in each gear. The arcade model has no revs, so its gears are steps."""
    speeds = formulas_of(vehicle).gear_speeds(vehicle)
    ends = [units.speed.factor * speed for speed in speeds if isfinite(speed)]
    handles: tuple[Handle, ...] = ()
    if vehicle.drivetrain and vehicle.uses("drivetrain"):
        handles = _gear_handles(vehicle.drivetrain, speeds, units)
        name, top = "1000 rpm", vehicle.drivetrain.max_rpm / 1e3
        lines = [((0.0, 0.0), (end, top)) for end in ends]
    else:
        name, steps = "gear", enumerate(zip([0.0, *ends], ends, strict=False), 1)
        lines = [((start, gear), (end, gear)) for gear, (start, end) in steps]
    xs, ys = ([point[axis] for line in lines for point in line] for axis in (0, 1))
    marks = tuple(end for _, end in lines[:MOST_MARKS])
    return Drawing(units.speed.name, [Trace(name, xs, ys)], marks, "pairs", handles)


def air_forces(vehicle: Vehicle, units: Units) -> Drawing:
    speeds = _span(min(max(top_speed_of(vehicle), 10.0), 120.0))
    shown = [units.speed.factor * speed for speed in speeds]
    forces = ("drag, kN", derived.drag_at), ("downforce, kN", derived.downforce_at)
    traces = [Trace(name, shown, [at(vehicle, v) / 1e3 for v in speeds]) for name, at in forces]
    return Drawing(units.speed.name, traces)
