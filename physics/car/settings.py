"""The settings that scripts change in play, and all in a rig that follows from them.

A rig so changed depends on the variables' present values alone, so a state needs no copy of it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce
from math import inf
from typing import Any

import numpy as np

from physics.car.rig import Rig, Setup
from physics.car.vehicle import Vehicle
from physics.core.compiling import kernel, separate_kernel
from physics.core.params import declared
from physics.core.records import layout
from physics.core.vectors import (
    UP,
    ZERO,
    Vec3,
    add,
    along,
    clamp,
    length,
    put,
    put_quat,
    quat,
    rotate,
    scale,
    sub,
    vec,
)
from physics.parts.body import BodySetup
from physics.parts.mass import balancing_slopes, inertia_about
from physics.parts.wheel import MOST_WHEELS, Wheel, WheelSetup
from physics.vm.program import BODY_SETTINGS, PORTS, WHEEL_SETTINGS, Program

_HELD_APART = ("is_kinematic", "constraints", "use_gravity", "inertia_tensor", "steps_")
_ACT_DIRECTLY = ("friction", "drag", "damping_rate", "damper", ".spring", "max_ang", "speed_thr")
_BITS = {"rigidbody.is_kinematic": (0.0, 1.0), "rigidbody.constraints": (0.0, 127.0)}


@dataclass
class Setting:
    register: int
    word: int  # Of a rig's setup and wheels, taken as one row of numbers.
    low: float
    high: float
    has_effects: bool  # On other numbers of the rig.
    declared: float  # Stands for a first value that is not finite.
    applied: float


def settings_of(program: Program, words: Sequence[float]) -> list[Setting]:
    known = _places()
    return [
        Setting(len(PORTS) + index, *known[name], words[known[name][0]], np.nan)
        for index, (name, _, _) in enumerate(program.variables)
        if name in known and known[name][0] < len(words)  # The car may lack that wheel.
    ]


@cache
def _places() -> dict[str, tuple[int, float, float, bool]]:
    found = {}
    for name in BODY_SETTINGS:
        group, _, rest = name.partition(".")
        group = "scripts.settings" if rest.startswith(_HELD_APART) else group
        path = f"{'body' if group == 'rigidbody' else group}.{rest}"
        found[name] = _offset(Setup, path), _BITS.get(name) or _limits(Vehicle, name)
    for name in WHEEL_SETTINGS:
        offset, limits = _offset(WheelSetup, f"declared.{name}"), _limits(Wheel, name)
        for index in range(MOST_WHEELS):
            start = layout(Setup).itemsize + index * layout(WheelSetup).itemsize
            found[f"wheels.{index}.{name}"] = start + offset, limits
    return {
        name: (offset // 8, *limits, not any(part in name for part in _ACT_DIRECTLY))
        for name, (offset, limits) in found.items()
    }


def _offset(group: type, path: str) -> int:
    def member(outer: tuple[Any, int], name: str) -> tuple[Any, int]:
        kind, offset = outer[0].fields[name]
        return kind, outer[1] + offset

    return reduce(member, path.split("."), (layout(group), 0))[1]


def _limits(group: type, path: str) -> tuple[float, float]:
    name, _, rest = path.partition(".")
    field = declared(group)[name]
    return _limits(field.type, rest) if len(rest) > 1 else field.spec.limits


@kernel
def apply_settings(
    rig: Rig, words: list[float], settings: Sequence[Setting], registers: list[float], anew: bool
) -> None:
    """A value that is not finite is ignored, and one past its field's limits is held to them."""
    has_effects = False
    for i in range(len(settings)):
        setting = settings[i]
        value = registers[setting.register]
        if anew or value != setting.applied:
            if not abs(value) < inf:
                value = setting.declared if anew else setting.applied
            value = clamp(value, setting.low, setting.high) + 0.0  # No −0.
            has_effects |= setting.has_effects != 0 and (anew or value != setting.applied)
            registers[setting.register] = words[setting.word] = setting.applied = value
    if has_effects:
        _refit_body(rig.setup[0])
        _refit_wheels(rig.setup[0].body, length(vec(rig.setup[0].simulation.gravity)), rig.wheels)


@separate_kernel
def _refit_body(setup: Any) -> None:
    """It is a `Setup`, which is frozen for all other code."""
    body, simulation, p = setup.body, setup.simulation, setup.scripts
    simulation.steps_below_threshold = int(p.settings.steps_below_threshold)
    simulation.steps_above_threshold = int(p.settings.steps_above_threshold)
    moments = vec(p.settings.inertia_tensor)
    if p.automatic_tensor and p.spread.is_solid:
        moments, rotation = inertia_about(p.spread, vec(body.center_of_mass))
        moments = scale(moments, body.mass)
        put_quat(body.inertia_rotation, rotation)
    frozen = 127 if p.settings.is_kinematic != 0.0 else int(p.settings.constraints)
    body.free_axes.x = 0.0 if frozen & 2 else 1.0
    body.free_axes.y = 0.0 if frozen & 4 else 1.0
    body.free_axes.z = 0.0 if frozen & 8 else 1.0
    body.inverse_inertia.x = 0.0 if frozen & 16 or moments.x <= 0.0 else 1.0 / moments.x
    body.inverse_inertia.y = 0.0 if frozen & 32 or moments.y <= 0.0 else 1.0 / moments.y
    body.inverse_inertia.z = 0.0 if frozen & 64 or moments.z <= 0.0 else 1.0 / moments.z
    put(body.gravity, vec(simulation.gravity) if p.settings.use_gravity != 0.0 else ZERO)
    put(setup.centre_moved, sub(vec(body.center_of_mass), vec(p.first_centre)))
    put(setup.steering_pivot, sub(vec(p.first_pivot), vec(setup.centre_moved)))


@separate_kernel
def _refit_wheels(body: BodySetup, gravity: float, wheels: Sequence[Any]) -> None:
    """As `rig_of` works them out."""
    count, middle = len(wheels), ZERO
    for i in range(count):
        wheel, p = wheels[i], wheels[i].declared
        wheel.bump_travel = (1.0 - p.suspension_spring.target_position) * p.suspension_distance
        wheel.droop_travel = p.suspension_distance - wheel.bump_travel
        mount = add(vec(p.transform.position), rotate(quat(wheel.rotation), vec(p.center)))
        centre = along(sub(mount, vec(body.center_of_mass)), UP, -wheel.bump_travel)
        put(wheel.rest_centre, centre)
        put(wheel.force_point, along(centre, UP, p.force_app_point_distance - p.radius))
        wheel.spin_inertia = 0.5 * p.mass * p.radius * p.radius
        middle = along(middle, centre, 1.0 / count)
    xx = xz = zz = 0.0
    for i in range(count):
        x, _, z = sub(vec(wheels[i].rest_centre), middle)
        xx, xz, zz = xx + x * x, xz + x * z, zz + z * z
    across, lengthwise = balancing_slopes(middle.x, middle.z, xx, xz, zz)
    pitch, yaw, roll = vec(body.inverse_inertia)
    for i in range(count):
        wheel = wheels[i]
        offset: Vec3 = sub(vec(wheel.rest_centre), middle)
        wheel.sprung_mass = body.mass * (1.0 / count + across * offset.x + lengthwise * offset.z)
        wheel.rest_load = (max(wheel.sprung_mass, 0.0) + wheel.declared.mass) * gravity
        _, y, z = vec(wheel.force_point)
        response = 1.0 / body.mass + z * z * yaw + y * y * max(roll, pitch)
        wheel.side_mass = 1.5 / (count * response)
