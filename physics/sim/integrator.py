"""Moves the real body through one step, as PhysX's scene does after the wheels have acted."""

from collections.abc import Sequence
from math import inf

from physics.car.rig import Rig, Setup
from physics.core.compiling import kernel
from physics.core.vectors import (
    ZERO,
    Vec3,
    about,
    along,
    compose,
    length,
    normalised,
    put,
    scale,
    times,
    to_local,
    to_world,
    vec,
)
from physics.parts.body import BodyState, Frame, set_pose
from physics.parts.solver import Mobility, Motion, Row, mobility_of, solve, spin_from, start_row
from physics.parts.touches import Touch
from physics.parts.wheel import Hold
from physics.sim.contacts import add_contacts, add_scene_contacts, note_contact
from physics.sim.state import State
from physics.world.ground import Ground

STICKY_DAMPING = 1000.0  # PhysX's sticky rows are springs this firm, 1/s.
CONTACT_SWEEPS = 16  # The fewest with which a box lands flat and bounces without spinning.
SOLVED = 1e-6  # A change of speed too small for another sweep, m/s.


@kernel
def move_body(
    rig: Rig,
    ground: Ground,
    state: State,
    frame: Frame,
    motion: Motion,
    rows: Sequence[Row],
    touches: list[Touch],
) -> None:
    """`frame` is the body at the start of the step, and `motion` what the wheels made of it."""
    setup, body = rig.setup[0], state.body
    settings = setup.simulation
    dt = settings.fixed_timestep
    mobility = mobility_of(setup.body, frame)
    kept = moving = _accelerated(setup, body, mobility, motion)

    wheel_rows = _add_wheel_rows(rig, state, frame, mobility, rows)
    if len(ground.shapes) > 0:
        count = add_contacts(rig, ground, frame, moving, mobility, rows, wheel_rows)
    else:
        count = add_scene_contacts(rig, ground, frame, moving, mobility, rows, wheel_rows, touches)
    state.impact = 0.0
    if count > 0:
        # A body that scripts push has contacts at every step, and they are most of its cost.
        is_pushed = setup.scripts.drives and len(rig.wheels) == 0
        enough = SOLVED * setup.body.mass if is_pushed else 0.0
        # Until a contact pushes, the sweeps are exactly PhysX's: a near miss changes nothing.
        moving = solve(rows, count, moving, settings.solver_iterations, True, enough)
        extra = CONTACT_SWEEPS if _contact_impulse(rows, wheel_rows, count) > 0.0 else 0
        moving = solve(rows, count, moving, extra, True, enough)
        sweeps = settings.solver_velocity_iterations + extra
        kept = solve(rows, count, moving, sweeps, False, enough)
        state.impact = _contact_impulse(rows, wheel_rows, count) / setup.body.mass
        _report_wheel_rows(rig, state, rows)
    if setup.scripts.reads_contact:
        note_contact(state.scripts.contact, frame, rows, wheel_rows, count, dt)

    rotation, rate = frame.rotation, length(moving.angular_velocity)
    if rate > 0.0:
        turn = about(scale(moving.angular_velocity, 1.0 / rate), rate * dt)
        rotation = normalised(compose(turn, rotation))
    set_pose(setup.body, body, along(frame.centre, moving.velocity, dt), rotation)
    put(body.velocity, kept.velocity)
    put(body.angular_velocity, kept.angular_velocity)
    put(body.force, ZERO)
    put(body.torque, ZERO)


@kernel
def _accelerated(setup: Setup, body: BodyState, mobility: Mobility, motion: Motion) -> Motion:
    """Gravity, outside forces and drag. There is no gyroscopic term."""
    p, dt = setup.body, setup.simulation.fixed_timestep
    acceleration = along(vec(p.gravity), vec(body.force), 1.0 / p.mass)
    velocity = scale(along(motion.velocity, acceleration, dt), max(1.0 - dt * p.drag, 0.0))
    spin = along(motion.angular_velocity, spin_from(mobility, vec(body.torque)), dt)
    spin = scale(spin, max(1.0 - dt * p.angular_drag, 0.0))
    rate = length(spin)
    if rate > setup.simulation.max_angular_velocity:
        spin = scale(spin, setup.simulation.max_angular_velocity / rate)
    x, y, z = mobility.inverse_inertia
    if min(x, y, z) == 0.0:
        free = Vec3(1.0 if x else 0.0, 1.0 if y else 0.0, 1.0 if z else 0.0)
        axes = mobility.principal_axes
        spin = to_world(axes, times(free, to_local(axes, spin)))
    return Motion(times(vec(p.free_axes), velocity), spin)


@kernel
def _add_wheel_rows(
    rig: Rig, state: State, frame: Frame, mobility: Mobility, rows: Sequence[Row]
) -> int:
    """In PhysX's order: bump stops, then tyres held forwards, then tyres held sideways."""
    dt, count = rig.setup[0].simulation.fixed_timestep, 0
    for i in range(len(rig.wheels)):
        if state.wheels[i].overtravel > 0.0:
            arm = to_world(frame.axes, vec(rig.wheels[i].rest_centre))
            start_row(rows[count], mobility, frame.axes.up, arm)
            rows[count].least, rows[count].moving_target = 0.0, state.wheels[i].overtravel / dt
            count += 1
    for sideways in range(2):
        for i in range(len(rig.wheels)):
            hold = state.wheels[i].sideways_hold if sideways else state.wheels[i].forward_hold
            if hold.force_limit > 0.0:
                arm = to_world(frame.axes, vec(rig.wheels[i].force_point))
                _start_hold(rows[count], mobility, hold, arm, dt)
                hold.row = count
                count += 1
    return count


@kernel
def _start_hold(row: Row, mobility: Mobility, hold: Hold, arm: Vec3, dt: float) -> None:
    start_row(row, mobility, vec(hold.direction), arm)
    row.moving_target = row.kept_target = hold.target_speed
    row.least, row.most = -hold.force_limit * dt, hold.force_limit * dt
    if hold.force_limit == inf:
        row.firmness = STICKY_DAMPING * dt / (1.0 + STICKY_DAMPING * dt)


@kernel
def _contact_impulse(rows: Sequence[Row], first: int, count: int) -> float:
    total = 0.0
    for i in range(first, count, 3):
        total += rows[i].impulse
    return total


@kernel
def _report_wheel_rows(rig: Rig, state: State, rows: Sequence[Row]) -> None:
    """What the solver gave a bump stop is load, and what it gave a held tyre is tyre force."""
    dt, stop = rig.setup[0].simulation.fixed_timestep, 0
    for i in range(len(rig.wheels)):
        wheel = state.wheels[i]
        if wheel.overtravel > 0.0:  # The bump stops are the first rows.
            wheel.sample.mean_load += rows[stop].impulse / dt
            stop += 1
        if wheel.forward_hold.force_limit > 0.0:
            wheel.sample.long_force += rows[wheel.forward_hold.row].impulse / dt
        if wheel.sideways_hold.force_limit > 0.0:
            wheel.sample.lat_force += rows[wheel.sideways_hold.row].impulse / dt
