"""What a plot can show for a car, and what the plots show at first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import degrees

from physics.car.adapting import STANDARD_GRAVITY
from physics.car.vehicle import Vehicle
from physics.core.channels import Channel
from physics.parts.axles import corners
from physics.sim.telemetry import (
    BODY_CHANNELS,
    CONTROLS,
    SYSTEM_CHANNELS,
    WHEEL_CHANNELS,
    available,
)
from ui import theme
from ui.units import Unit

_A, _B, _C, _D, _E = theme.PLAIN_SERIES
_POSE = {"t", "distance", "heading", "qw", *(kind + axis for kind in "pqvw" for axis in "xyz")}
GROUPS = MOTION, DRIVER, SYSTEMS, WHEELS, POSE = "Motion", "Driver", "Systems", "Wheels", "Pose"


@dataclass(frozen=True)
class Trace:
    channel: str
    colour: str
    factor: float  # From the channel's unit to the plot's.
    name: str = ""  # For the plot's own legend.


@dataclass(frozen=True)
class Quantity:
    title: str
    group: str  # Its submenu.
    unit: str
    least_range: tuple[float, float]  # The axis grows from this as the values need.
    traces: tuple[Trace, ...]
    tip: str = ""


@dataclass(frozen=True)
class Scale:
    unit: str
    factor: float = 1.0
    least_range: tuple[float, float] = (0.0, 1.0)


_G = Scale("g", 1 / STANDARD_GRAVITY, (-1.0, 1.0))
_SCALES_BY_UNIT = {
    "N": Scale("kN", 1e-3, (0.0, 0.1)),
    "m/s²": _G,
    "rad": Scale("°", degrees(1), (-2.0, 2.0)),
}
_SCALES = {
    "sideslip": Scale("°", degrees(1), (-10.0, 10.0)),
    "yaw_rate": Scale("°/s", degrees(1), (-30.0, 30.0)),
    "engine_power": Scale("", least_range=(0.0, 100.0)),
    "jounce": Scale("mm", 1e3, (-20.0, 20.0)),
    "long_slip": Scale("ratio", least_range=(-0.2, 0.2)),
    "lat_slip": Scale("rad", least_range=(-0.1, 0.1)),
    "angle": Scale("rad"),
    "gear": Scale(""),
    "grip": Scale("× grip"),
    "steer": Scale("%", 100.0, (-100.0, 100.0)),
    **dict.fromkeys(
        ("throttle", "brake", "handbrake", "throttle_applied", "damage", "handbrake_slide", "skid"),
        Scale("%", 100.0, (0.0, 100.0)),
    ),
}
_ROAD_SPEEDS = ("speed", "forward_speed")
_TITLES = {
    "jounce": "Travel",
    "grip": "Grip factor",
    "engine_power": "Engine power",
}
# Saved layouts name plots by these keys, and the plot called Load is the mean.
_KEYS = {"mean_load": "load", "load": "unity_load"}
_COMBINED = {
    "inputs": Quantity(
        "Inputs",
        DRIVER,
        "%",
        (-100.0, 100.0),
        tuple(
            Trace(name, colour, 100.0, name)
            for name, colour in (("throttle", _A), ("brake", _B), ("steer", _D), ("handbrake", _C))
        ),
    ),
    "acceleration": Quantity(
        "Acceleration",
        MOTION,
        _G.unit,
        _G.least_range,
        (
            Trace("long_accel", _A, _G.factor, "forward"),
            Trace("lat_accel", _D, _G.factor, "lateral"),
        ),
    ),
    "engine": Quantity(
        "Engine",
        SYSTEMS,
        "",
        (0.0, 6.0),
        (Trace("rpm", _A, 1e-3, "1000 rpm"), Trace("gear", _B, 1.0, "gear")),
    ),
    "air": Quantity(
        "Air forces",
        SYSTEMS,
        "kN",
        (0.0, 0.1),
        (
            Trace("long_drag", _A, 1e-3, "drag"),
            Trace("lat_drag", _D, 1e-3, "side"),
            Trace("downforce", _B, 1e-3, "down"),
            Trace("wing_lift", _C, 1e-3, "wing lift"),
            Trace("air_resistance", _E, 1e-3, "resistance"),
        ),
    ),
}
# Each plot starts with the first that the car has. The last needs no wheel or component.
FIRST_CHOICES = (
    ("speed",),
    ("acceleration",),
    ("load", "vert_accel"),
    ("sideslip",),
    ("inputs",),
    ("lat_slip", "roll"),
    ("engine", "engine_power", "yaw_rate"),
    ("air", "handbrake_slide", "jounce", "py"),
)


def quantities_of(vehicle: Vehicle, speed_unit: Unit) -> dict[str, Quantity]:
    """Each of the car's channels, after the plots that combine several."""
    body, found = available(BODY_CHANNELS, vehicle), {}
    for key, quantity in _COMBINED.items():
        traces = tuple(trace for trace in quantity.traces if trace.channel in body)
        if traces and (key != "engine" or "rpm" in body):
            found[key] = replace(quantity, traces=traces)
    for name in body:
        scale = Scale(*speed_unit, (0.0, 40.0)) if name in _ROAD_SPEEDS else None
        found[name] = _single(name, BODY_CHANNELS[name], _group_of(name), [("", _A)], scale)
    places = corners(vehicle.wheels)
    wheels = list(zip((f"{at.tag}_" for at in places), theme.wheel_colours(places), strict=True))
    for name in available(WHEEL_CHANNELS, vehicle) if wheels else ():
        found[_KEYS.get(name, name)] = _single(name, WHEEL_CHANNELS[name], WHEELS, wheels)
    return found


def trace_name(trace: Trace, quantity: Quantity) -> str:
    is_wheel = not trace.name and len(quantity.traces) > 1
    return trace.channel.partition("_")[0].upper() if is_wheel else trace.name


def _group_of(name: str) -> str:
    groups = (CONTROLS, DRIVER), (SYSTEM_CHANNELS, SYSTEMS), (_POSE, POSE)
    return next((group for names, group in groups if name in names), MOTION)


def _single(
    name: str,
    channel: Channel,
    group: str,
    lines: Sequence[tuple[str, str]],
    scale: Scale | None = None,
) -> Quantity:
    """One channel, with a line for each pair of a prefix and a colour."""
    scale = scale or _SCALES.get(name) or _SCALES_BY_UNIT.get(channel.unit) or Scale(channel.unit)
    traces = tuple(Trace(prefix + name, colour, scale.factor) for prefix, colour in lines)
    title = _TITLES.get(name) or channel.label.partition(",")[0]
    return Quantity(title, group, scale.unit, scale.least_range, traces, channel.label)
