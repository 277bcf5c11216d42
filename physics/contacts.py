"""Contacts between the body's colliders and the ground, as rows for the solver."""

from collections.abc import Sequence
from math import inf, sqrt

from physics.body import Frame, velocity_at
from physics.compiling import kernel
from physics.ground import (
    Form,
    Ground,
    Hit,
    above_ridge,
    height_above,
    is_near,
    plane_surface,
    touch_block,
)
from physics.materials import bounce_between, friction_between
from physics.rig import Rig, Setup
from physics.solver import Mobility, Motion, Row, start_row
from physics.vectors import (
    Vec3,
    add,
    along,
    cross,
    dot,
    length,
    scale,
    to_local,
    to_world,
    unit,
    vec,
)

SKIN = 0.01  # Unity's contact offset, m.
SLIDING_SPEED = 0.02  # A slower contact has static friction, m/s.
RECOVERY = 0.8  # The share of an overlap that one step takes out.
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
    setup, shapes = rig.setup[0], ground.shapes
    dt = setup.simulation.fixed_timestep
    half, offset = vec(setup.bounds.half_size), vec(setup.bounds.centre)
    middle = add(frame.centre, to_world(frame.axes, offset))
    sweep = SKIN + dt * length(motion.angular_velocity) * (length(offset) + length(half))
    for s in range(len(shapes)):
        solid = shapes[s]
        normal = vec(solid.axes.up)
        if solid.form == Form.PLANE:
            tilt = to_local(frame.axes, normal)
            depth = abs(tilt.x) * half.x + abs(tilt.y) * half.y + abs(tilt.z) * half.z
            fall = dt * max(-dot(normal, motion.velocity), 0.0)
            if height_above(solid, middle) - depth > sweep + fall:
                continue
        elif solid.form == Form.PATCH or not is_near(
            solid, middle, length(half) + sweep + dt * length(motion.velocity)
        ):
            continue
        for i in range(len(rig.probes)):
            probe = rig.probes[i]
            arm = to_world(frame.axes, vec(probe.centre))
            centre = add(frame.centre, arm)
            travel = scale(add(motion.velocity, cross(motion.angular_velocity, arm)), dt)
            hit = Hit(inf, normal, 0)
            if solid.form == Form.BLOCK:
                hit = touch_block(solid, centre, probe.radius, travel, SKIN)
            elif solid.form == Form.RIDGE or probe.is_corner:
                under = Hit(height_above(solid, centre), normal, 0)
                if solid.form == Form.RIDGE:
                    under = above_ridge(solid, centre)
                gap = under.distance - probe.radius
                # Twice the travel, since an impulse on one corner speeds up another.
                if gap < SKIN + 2.0 * max(-dot(normal, travel), 0.0):
                    is_plane = solid.form == Form.PLANE
                    hit = Hit(
                        gap,
                        under.normal,
                        plane_surface(shapes, centre) if is_plane else under.surface,
                    )
            if hit.distance < inf and count + 3 <= len(rows):
                arm = along(arm, hit.normal, -probe.radius)
                _add_contact(setup, ground, frame, motion, mobility, hit, arm, rows, count)
                count += 3
    return count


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
    row.least = 0.0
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
