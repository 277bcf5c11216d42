"""The scripts' part of a step, and the car as it looks when they move or turn it themselves."""

from collections.abc import Sequence
from math import atan2

import numpy as np

from physics.car.rig import Rig, Setup
from physics.car.script_setup import TICKS_A_SECOND
from physics.car.settings import apply_settings
from physics.core.compiling import kernel, separate_kernel
from physics.core.vectors import (
    IDENTITY,
    ZERO,
    Quat,
    Vec3,
    add,
    axes_of,
    compose,
    length,
    normalised,
    put,
    put_quat,
    quat,
    rotate,
    scale,
    sub,
    vec,
)
from physics.parts.body import Frame
from physics.parts.solver import Motion
from physics.sim.machine import Machine
from physics.sim.ports import (
    FIRST_VARIABLE,
    FIXED_TIME,
    FRAME_COUNT,
    TIME,
    body_ports,
    is_rotation,
    load_ports,
    take_ports,
)
from physics.sim.state import OwnMotion, State
from physics.vm.interpreter import OpLists, run_ops
from physics.vm.scene import Scene, our_rotation, our_vector
from physics.world.ground import Ground

MOST_FRAMES = 200  # In a step. Earlier ones are left out.
# A script that moves the car faster than this has put it somewhere else; m/s and rad/s.
FASTEST_MOVE, FASTEST_TURN = 300.0, 30.0


@kernel
def load_variables(setup: Setup, state: State, registers: list[float]) -> None:
    for i in range(setup.scripts.variable_count):
        registers[FIRST_VARIABLE + i] = state.variables[i]


@kernel
def store_variables(setup: Setup, state: State, registers: Sequence[float]) -> None:
    for i in range(setup.scripts.variable_count):
        state.variables[i] = registers[FIRST_VARIABLE + i]


@separate_kernel
def run_scripts(rig: Rig, ground: Ground, machine: Machine, state: State, are_keys: bool) -> None:
    setup, now, r = rig.setup[0], state.scripts, machine.registers
    p, lists = setup.scripts, OpLists(machine.instructions, machine.operands)
    load_ports(rig, ground, state, are_keys, r)
    loaded = body_ports(r)
    r[TIME] = r[FIXED_TIME] = now.step_ticks / TICKS_A_SECOND
    r[FRAME_COUNT] = now.later_frames + 1.0
    now.step_ticks += p.step_ticks
    due = np.floor((now.step_ticks - now.frame_ticks) / p.frame_ticks)
    frames = int(min(due, MOST_FRAMES)) if due > 0.0 else 0
    if due > MOST_FRAMES:
        now.frame_ticks += (due - MOST_FRAMES) * p.frame_ticks

    centre, facing = _pose_of(setup, r) if p.moves_pose else (ZERO, IDENTITY)
    in_frames = in_step = Motion(ZERO, ZERO)
    for turn in range(frames + 2):
        first, end = 0, p.frame_start
        if turn > frames:
            first, end = p.fixed_start, len(machine.instructions)
            r[TIME] = r[FIXED_TIME] = now.step_ticks / TICKS_A_SECOND
        elif turn > 0:
            first, end = p.frame_start, p.fixed_start
            now.frame_ticks += p.frame_ticks
            now.later_frames += 1.0
            r[TIME], r[FRAME_COUNT] = now.frame_ticks / TICKS_A_SECOND, now.later_frames + 1.0
        run_ops(lists, first, end, r, ground, now.scene)
        if p.moves_pose and first < end:
            new_centre, new_facing = _pose_of(setup, r)
            moved = Motion(sub(new_centre, centre), _turn_between(facing, new_facing))
            centre, facing = new_centre, new_facing
            if 0 < turn <= frames:
                in_frames = _sum(in_frames, moved)
            else:
                in_step = _sum(in_step, moved)

    if p.moves_pose:
        _note_motion(now.in_steps, now.scene, in_step, p.step_ticks)
        if frames > 0:
            _note_motion(now.in_frames, now.scene, in_frames, frames * p.frame_ticks)
        if p.has_facing and is_rotation(facing):
            put_quat(now.facing, our_rotation(now.scene, normalised(facing)))
    apply_settings(rig, machine.rig_words, machine.settings, r, False)
    take_ports(rig, state, r, loaded)


@kernel
def _pose_of(setup: Setup, r: Sequence[float]) -> tuple[Vec3, Quat]:
    """The centre of mass and the way that the car faces, in the scripts' scene."""
    (position, rotation, _, _), at = body_ports(r), setup.scripts.facing
    rotation = normalised(rotation) if is_rotation(rotation) else IDENTITY
    centre = add(position, rotate(rotation, vec(setup.body.center_of_mass)))
    return centre, Quat(r[at.x], r[at.y], r[at.z], r[at.w])


@kernel
def _turn_between(before: Quat, after: Quat) -> Vec3:
    """The axis times the angle, the short way round."""
    x, y, z, w = compose(after, Quat(-before.x, -before.y, -before.z, before.w))
    size = length(Vec3(x, y, z))
    if not size > 1e-12:
        return ZERO
    return scale(Vec3(x, y, z), (2.0 if w >= 0.0 else -2.0) * atan2(size, abs(w)) / size)


@kernel
def _sum(a: Motion, b: Motion) -> Motion:
    return Motion(add(a.velocity, b.velocity), add(a.angular_velocity, b.angular_velocity))


@kernel
def _note_motion(slot: OwnMotion, scene: Scene, moved: Motion, ticks: float) -> None:
    rate = TICKS_A_SECOND / ticks
    velocity, spin = scale(moved.velocity, rate), scale(moved.angular_velocity, rate)
    is_steady = length(velocity) < FASTEST_MOVE and length(spin) < FASTEST_TURN  # NaN fails too.
    put(slot.velocity, our_vector(scene, velocity) if is_steady else ZERO)
    put(slot.angular_velocity, our_vector(scene, spin) if is_steady else ZERO)


@kernel
def as_seen(setup: Setup, state: State, frame: Frame) -> Frame:
    """The body's frame with what scripts add to its motion, and turned the way that it faces."""
    if not setup.scripts.moves_pose:
        return frame
    a, b = state.scripts.in_frames, state.scripts.in_steps
    velocity = add(frame.velocity, add(vec(a.velocity), vec(b.velocity)))
    spin = add(vec(a.angular_velocity), vec(b.angular_velocity))
    if setup.scripts.has_facing:
        facing = quat(state.scripts.facing)
        return Frame(frame.centre, facing, axes_of(facing), velocity, spin)
    spin = add(frame.angular_velocity, spin)
    return Frame(frame.centre, frame.rotation, frame.axes, velocity, spin)
