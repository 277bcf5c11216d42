"""The body's velocity solver: Gauss-Seidel sweeps over bump stops, held tyres and contacts."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt
from typing import NamedTuple

from physics.core.compiling import kernel
from physics.core.vectors import (
    Axes,
    Vec3,
    VecSlot,
    along,
    axes_of,
    clamp,
    compose,
    cross,
    dot,
    put,
    quat,
    scale,
    times,
    to_local,
    to_world,
    vec,
)
from physics.parts.body import BodySetup, Frame


class Motion(NamedTuple):
    velocity: Vec3
    angular_velocity: Vec3


class Mobility(NamedTuple):
    """How readily the body takes an impulse, in its present pose."""

    inverse_mass: Vec3  # For each world axis.
    inverse_inertia: Vec3
    principal_axes: Axes


@dataclass(slots=True)
class Row:
    """One direction at one point of the body, and the speed that it should have."""

    direction: VecSlot
    lever: VecSlot  # arm × direction
    shove: VecSlot  # The change of velocity for a unit impulse.
    twist: VecSlot  # The same for angular velocity.
    mass: float
    moving_target: float  # In the sweeps whose result moves the body.
    kept_target: float  # In the sweeps whose result is kept as its velocity.
    least: float  # Bounds of the impulse.
    most: float
    firmness: float  # 1 is rigid.
    friction: float
    surface: int  # In a contact's normal row.
    after_normal: int  # 1 or 2 in a contact's friction rows: how far back its normal row is.
    impulse: float
    # In the normal row of a contact that shares its load: its part, and the rows of them all.
    share: float
    patch_start: int
    patch_end: int


@kernel
def mobility_of(setup: BodySetup, frame: Frame) -> Mobility:
    return Mobility(
        scale(vec(setup.free_axes), 1.0 / setup.mass),
        vec(setup.inverse_inertia),
        axes_of(compose(frame.rotation, quat(setup.inertia_rotation))),
    )


@kernel
def spin_from(mobility: Mobility, angular_impulse: Vec3) -> Vec3:
    local = to_local(mobility.principal_axes, angular_impulse)
    return to_world(mobility.principal_axes, times(mobility.inverse_inertia, local))


@kernel
def start_row(row: Row, mobility: Mobility, direction: Vec3, arm: Vec3) -> None:
    """A rigid, unbounded row that asks for no motion."""
    lever = cross(arm, direction)
    shove, twist = times(mobility.inverse_mass, direction), spin_from(mobility, lever)
    put(row.direction, direction)
    put(row.lever, lever)
    put(row.shove, shove)
    put(row.twist, twist)
    response = dot(direction, shove) + dot(lever, twist)
    row.mass = 1.0 / response if response > 1e-18 else 0.0  # Constraints may allow no motion.
    row.moving_target = row.kept_target = row.friction = row.impulse = 0.0
    row.least, row.most, row.firmness, row.after_normal = -inf, inf, 1.0, 0
    row.patch_start = row.patch_end = 0


@kernel
def _load_on(rows: Sequence[Row], normal: Row) -> float:
    if normal.patch_end == 0:
        return normal.impulse
    total = 0.0
    for i in range(normal.patch_start, normal.patch_end, 3):
        total += rows[i].impulse
    return normal.share * total


@kernel
def solve(
    rows: Sequence[Row], count: int, motion: Motion, sweeps: int, moving: bool, enough: float
) -> Motion:
    """Each row keeps its running impulse from one call to the next.

    The sweeps end early once one of them changes no impulse by as much as `enough`.
    """
    velocity, spin = motion
    for _ in range(sweeps):
        is_done = True
        for i in range(count):
            row = rows[i]
            if row.after_normal > 0:
                bound = row.friction * _load_on(rows, rows[i - row.after_normal])
                if row.after_normal == 2:  # What the first direction leaves of the friction circle.
                    first = rows[i - 1].impulse
                    bound = sqrt(max(bound * bound - first * first, 0.0))
                row.least, row.most = -bound, bound
            speed = dot(vec(row.direction), velocity) + dot(vec(row.lever), spin)
            target = row.moving_target if moving else row.kept_target
            wanted = row.firmness * (row.impulse + (target - speed) * row.mass)
            impulse = clamp(wanted, row.least, row.most)
            velocity = along(velocity, vec(row.shove), impulse - row.impulse)
            spin = along(spin, vec(row.twist), impulse - row.impulse)
            is_done &= abs(impulse - row.impulse) < enough
            row.impulse = impulse
        if is_done:
            break
    return Motion(velocity, spin)
