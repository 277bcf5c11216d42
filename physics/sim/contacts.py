"""Contacts between the body's colliders and the ground, as rows for the solver."""

from collections.abc import Sequence
from math import inf, sqrt

from physics.car.rig import Rig, Setup
from physics.core.compiling import kernel, separate_kernel
from physics.core.vectors import (
    UP,
    Vec3,
    add,
    along,
    cross,
    dot,
    length,
    put,
    scale,
    sub,
    to_local,
    to_world,
    unit,
    vec,
)
from physics.parts.body import Frame, velocity_at
from physics.parts.mass import balancing_slopes
from physics.parts.solver import Mobility, Motion, Row, start_row
from physics.parts.touches import NO_PROBE, Step, Touch, put_in_order
from physics.sim.scene_touches import find_touches
from physics.sim.state import BodyContact
from physics.world.ground import Ground, Hit
from physics.world.materials import bounce_between, friction_between
from physics.world.shape_grid import listed_near
from physics.world.touching import SKIN, MovingBox, may_touch, touch_solid

SLIDING_SPEED = 0.02  # A slower contact has static friction, m/s.
RECOVERY = 0.8  # The share of an overlap that one step takes out.
TOUCHING_GAP = 0.02  # Unity reports a contact within both colliders' default offsets, m.
FASTEST_RECOVERY = 10.0  # Unity's largest depenetration velocity, m/s.


@kernel
def add_contacts(
    rig: Rig,
    ground: Ground,
    frame: Frame,
    motion: Motion,
    mobility: Mobility,
    rows: Sequence[Row],
    count: int,
) -> int:
    """Adds three rows for each probe that touches, or could within this step."""
    setup = rig.setup[0]
    dt = setup.simulation.fixed_timestep
    moved = vec(setup.centre_moved)
    half, offset = vec(setup.bounds.half_size), sub(vec(setup.bounds.centre), moved)
    middle = add(frame.centre, to_world(frame.axes, offset))
    sweep = SKIN + dt * length(motion.angular_velocity) * (length(offset) + length(half))
    reach = length(half) + sweep + dt * length(motion.velocity)
    box = MovingBox(middle, frame.axes, half, sweep, motion.velocity, dt, reach)
    nearest, end = listed_near(ground.grid, len(ground.shapes), middle, reach)
    for k in range(nearest - 1, end):
        solid = ground.shapes[ground.grid.listed[k] if k >= nearest else 0]  # The plane is first.
        if not may_touch(solid, box):
            continue
        first = count
        for i in range(len(rig.probes)):
            probe = rig.probes[i]
            arm = to_world(frame.axes, sub(vec(probe.centre), moved))
            centre = add(frame.centre, arm)
            travel = scale(add(motion.velocity, cross(motion.angular_velocity, arm)), dt)
            hit = touch_solid(ground, solid, centre, probe.radius, bool(probe.is_corner), travel)
            if hit.distance < inf and count + 3 <= len(rows):
                arm = along(arm, hit.normal, -probe.radius)
                _add_contact(setup, ground, frame, motion, mobility, hit, arm, rows, count)
                count += 3
        if count > first + 3 and _shares_load(rig, mobility):
            _share_load(rows, first, count, SKIN / dt)
    return count


@kernel
def add_scene_contacts(
    rig: Rig,
    ground: Ground,
    frame: Frame,
    motion: Motion,
    mobility: Mobility,
    rows: Sequence[Row],
    count: int,
    touches: list[Touch],
) -> int:
    """Those on one plane go together and in the probes' order, as they do on our own ground."""
    setup, axes = rig.setup[0], frame.axes
    dt, moved = setup.simulation.fixed_timestep, vec(setup.centre_moved)
    turn = to_local(axes, scale(motion.angular_velocity, dt))
    travel = sub(to_local(axes, scale(motion.velocity, dt)), cross(turn, moved))
    origin, step = sub(frame.centre, to_world(axes, moved)), Step(travel, turn, to_local(axes, UP))
    found = min(find_touches(rig, ground, origin, axes, step, touches), (len(rows) - count) // 3)
    for i in range(found):
        plane = 0
        while plane < i and dot(vec(touches[plane].normal), vec(touches[i].normal)) < 0.999:
            plane += 1
        touches[i].order = plane + touches[i].probe / (2.0 * NO_PROBE)
    put_in_order(touches, found)
    first = count
    for i in range(found):
        touch = touches[i]
        hit = Hit(touch.gap, to_world(axes, vec(touch.normal)), touch.surface)
        arm = along(to_world(axes, sub(vec(touch.centre), moved)), hit.normal, -touch.radius)
        _add_contact(setup, ground, frame, motion, mobility, hit, arm, rows, count)
        count += 3
        if i + 1 == found or int(touches[i + 1].order) != int(touch.order):
            if count > first + 3 and _shares_load(rig, mobility):
                _share_load(rows, first, count, SKIN / dt)
            first = count
    return count


@kernel
def _shares_load(rig: Rig, mobility: Mobility) -> bool:
    x, y, z = mobility.inverse_inertia
    # A wheeled car under a built-in controller has to drive as its stored presets always did.
    return min(x, y, z) == 0.0 and (rig.setup[0].scripts.drives != 0 or len(rig.wheels) == 0)


@separate_kernel
def _share_load(rows: Sequence[Row], first: int, end: int, slack: float) -> None:
    """Spreads the load on a flat face over its contacts, as it would balance on a free body.

    A body that cannot tilt is held up by whichever contact the solver takes first. All the
    friction would then act at that one corner, and turn the body.
    """
    normal, deepest = vec(rows[first].direction), -inf
    for i in range(first, end, 3):
        if dot(normal, vec(rows[i].direction)) < 0.999:
            return
        deepest = max(deepest, rows[i].moving_target)
    one, other = vec(rows[first + 1].direction), vec(rows[first + 2].direction)
    count = x = z = xx = xz = zz = 0.0
    for i in range(first, end, 3):
        rows[i].share = 1.0 if rows[i].moving_target >= deepest - slack else 0.0
        if rows[i].share > 0.0:
            u, v = dot(vec(rows[i].lever), one), dot(vec(rows[i].lever), other)
            count, x, z, xx, xz, zz = count + 1.0, x + u, z + v, xx + u * u, xz + u * v, zz + v * v
    if count == 0.0:
        return
    x, z, total = x / count, z / count, 0.0
    slopes = balancing_slopes(x, z, xx - count * x * x, xz - count * x * z, zz - count * z * z)
    for i in range(first, end, 3):
        u, v = dot(vec(rows[i].lever), one) - x, dot(vec(rows[i].lever), other) - z
        rows[i].share *= max(1.0 / count + slopes[0] * u + slopes[1] * v, 0.0)
        total += rows[i].share
    for i in range(first, end, 3):
        rows[i].share /= total
        rows[i].patch_start, rows[i].patch_end = first, end


@kernel
def _add_contact(
    setup: Setup,
    ground: Ground,
    frame: Frame,
    motion: Motion,
    mobility: Mobility,
    hit: Hit,
    arm: Vec3,
    rows: Sequence[Row],
    first: int,
) -> None:
    dt, gap, normal = setup.simulation.fixed_timestep, hit.distance, hit.normal
    ours, theirs = setup.physics_material, ground.surfaces[hit.surface].material
    velocity = add(motion.velocity, cross(motion.angular_velocity, arm))
    approach = -dot(normal, velocity)

    row = rows[first]
    start_row(row, mobility, normal, arm)
    row.least, row.surface = 0.0, hit.surface
    row.moving_target = -gap / dt if gap > 0.0 else min(-RECOVERY * gap / dt, FASTEST_RECOVERY)
    row.kept_target = min(row.moving_target, 0.0)
    if approach * dt > gap:
        # A stored velocity is that of mid-step. Correcting for that, and for the fall through the
        # gap, makes the rebound the same wherever in a step the hit comes.
        pull = -dot(normal, vec(setup.body.gravity))
        start_speed = max(approach - 0.5 * pull * dt, 0.0)
        impact = sqrt(max(start_speed * start_speed + 2.0 * pull * max(gap, 0.0), 0.0))
        bounce = bounce_between(ours, theirs)
        bounces = bounce > 0.0 and impact > setup.simulation.bounce_threshold
        row.kept_target = bounce * impact + 0.5 * pull * dt if bounces else 0.0

    earlier = velocity_at(frame, arm)  # Before this step's gravity, which static friction resists.
    sliding = length(along(earlier, normal, -dot(normal, earlier))) > SLIDING_SPEED
    tangent = unit(along(velocity, normal, approach))
    if length(tangent) < 0.5:
        other = Vec3(1.0, 0.0, 0.0) if abs(normal.x) < 0.9 else Vec3(0.0, 0.0, 1.0)
        tangent = unit(cross(normal, other))
    for k in range(1, 3):
        start_row(rows[first + k], mobility, tangent if k == 1 else cross(normal, tangent), arm)
        rows[first + k].friction = friction_between(ours, theirs, sliding)
        rows[first + k].after_normal = k


@separate_kernel
def note_contact(
    contact: BodyContact, frame: Frame, rows: Sequence[Row], first: int, end: int, dt: float
) -> None:
    contact.touching = contact.impulse = 0.0
    nearest = inf
    for i in range(first, end, 3):
        gap = -rows[i].moving_target * dt
        contact.impulse += rows[i].impulse
        if gap < nearest and (gap < TOUCHING_GAP or rows[i].impulse > 0.0):
            nearest, point = gap, frame.centre
            for k in range(i, i + 3):  # Over three square directions, d × (arm × d) sums to 2 arm.
                point = along(point, cross(vec(rows[k].direction), vec(rows[k].lever)), 0.5)
            contact.touching, contact.surface = 1.0, rows[i].surface
            put(contact.point, point)
            put(contact.normal, vec(rows[i].direction))
            put(contact.velocity, frame.velocity)
