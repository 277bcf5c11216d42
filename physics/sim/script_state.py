"""Starts the scripts' part of a state, and carries it through an edit."""

from math import cos, hypot, radians, sin
from typing import cast

from physics.core.records import Records
from physics.core.vectors import (
    IDENTITY,
    UP,
    Quat,
    Vec3,
    about,
    axes_of,
    compose,
    heading_of,
    normalised,
    put,
    put_quat,
    quat,
    rotate,
    sub,
    vec,
)
from physics.parts.wheel import MOST_WHEELS
from physics.sim.placing import ground_beneath
from physics.sim.ports import is_rotation
from physics.sim.state import State
from physics.vm.checking import targets_of
from physics.vm.program import FACING, PORTS, POSE_PORTS, WHEEL_COMMANDS, Program
from physics.vm.scene import Scene, our_rotation
from physics.world.ground import Terrain

SAME_SPOT, LONGEST_DROP = 2.0, 10.0  # A scene's car often starts in the air, m.
SAME_HEADING = radians(10.0)


def start_scripts(states: Records, program: Program | None, terrain: Terrain) -> None:
    """Where the car stands is where it starts in their scene. Its heading becomes its facing."""
    states["scripts"] = states["variables"] = 0
    if program is None:
        return
    state = cast(State, states[0])
    state.variables[: len(program.variables)] = [each.start for each in program.variables]
    _clear_commands(states, set())
    body, scene, facing = state.body, state.scripts.scene, _first_facing(program)
    their_heading = heading_of(axes_of(facing)) if facing else program.start_heading
    turn = their_heading - heading_of(axes_of(quat(body.rotation)))
    if sees_truly(program, terrain, vec(body.position), quat(body.rotation)):
        turn = 0.0
    elif terrain.is_scene:
        put(scene.ours, vec(body.position))
        put(scene.theirs, program.start_position)
    else:
        put(scene.ours, ground_beneath(terrain, vec(body.position))[0])
        put(scene.theirs, program.start_position._replace(y=0.0))
    scene.half_sine, scene.half_cosine = sin(turn / 2), cos(turn / 2)
    if facing:
        put_quat(state.scripts.facing, our_rotation(scene, facing))
        aside = about(UP, program.start_heading - their_heading)
        put_quat(body.rotation, compose(aside, quat(body.rotation)))


def sees_truly(program: Program, terrain: Terrain, position: Vec3, rotation: Quat) -> bool:
    """Whether scripts that start in this pose get a scene's own coordinates.

    Their Start has run where the car's file has it. Those that set the pose or the facing would
    take the car back there, so anywhere else they are shown a world that has moved with it.
    """
    if not terrain.is_scene:
        return False
    facing = _first_facing(program)
    if not facing and POSE_PORTS.isdisjoint(_ports_set_by(program)):
        return True
    heading = heading_of(axes_of(facing)) if facing else program.start_heading
    x, y, z = sub(position, program.start_position)
    is_there = hypot(x, z) < SAME_SPOT and -LONGEST_DROP < y < SAME_SPOT
    return is_there and cos(heading - heading_of(axes_of(rotation))) > cos(SAME_HEADING)


def keep_true_coordinates(scene: Scene) -> None:
    put(scene.ours, vec(scene.theirs))
    scene.half_sine, scene.half_cosine = 0.0, 1.0


def _first_facing(program: Program) -> Quat | None:
    starts = {name: start for name, start, _ in program.variables if name in FACING}
    if not starts:
        return None
    facing = Quat(*(starts[name] for name in FACING))
    return normalised(facing) if is_rotation(facing) else IDENTITY


def carry_scripts(states: Records, before: Program, after: Program) -> None:
    """Variables go on under their names, but for those that the edit gives another value."""
    state = cast(State, states[0])
    values = dict(zip((each.name for each in before.variables), state.variables, strict=False))
    values |= _restarted(before, after)
    states["variables"] = 0.0
    state.variables[: len(after.variables)] = [values[each.name] for each in after.variables]
    _clear_commands(states, _ports_set_by(after))
    if (facing := _first_facing(after)) and not _first_facing(before):
        put_quat(state.scripts.facing, our_rotation(state.scripts.scene, facing))


def can_skip(before: Program | None, between: Program | None, after: Program | None) -> bool:
    """Whether going straight from the first to the last leaves a state as going through all."""
    if before is None or between is None or after is None:
        return before is between is after
    through = _restarted(before, between) | _restarted(between, after)
    straight = _restarted(before, after)
    names = [each.name for each in after.variables]
    return (
        all(repr(through.get(name)) == repr(straight.get(name)) for name in names)
        and _ports_set_by(after) <= _ports_set_by(between)
        and bool(_first_facing(before))
        == bool(_first_facing(between))
        == bool(_first_facing(after))
    )


def _restarted(before: Program, after: Program) -> dict[str, float]:
    given = {each.name: float(each.given).hex() for each in before.variables}  # NaN is the same.
    return {
        name: start for name, start, new in after.variables if given.get(name) != float(new).hex()
    }


def _ports_set_by(program: Program) -> set[int]:
    ops = (*program.resume, *program.frame, *program.fixed)
    return {port for each in ops if each.target < len(PORTS) for port in targets_of(each)}


def _clear_commands(states: Records, kept: set[int]) -> None:
    """A brake that no script sets any more would otherwise stay on for good."""
    for name in WHEEL_COMMANDS:
        wheels = [i for i in range(MOST_WHEELS) if PORTS[f"wheels.{i}.{name}"] not in kept]
        states["wheels"]["sample"][name][0, wheels] = 0.0


def move_scene(state: State, start: Vec3, end: Vec3, angle: float) -> None:
    """For a car that is put from one point to another and turned, so that scripts see no jump."""
    now, turn = state.scripts, about(UP, angle)
    scene = now.scene
    put(scene.ours, sub(end, rotate(turn, sub(start, vec(scene.ours)))))
    left = compose(Quat(0.0, scene.half_sine, 0.0, scene.half_cosine), about(UP, -angle))
    scene.half_sine, scene.half_cosine = left.y, left.w
    put_quat(now.facing, compose(turn, quat(now.facing)))
    put(now.contact.point, sub(end, rotate(turn, sub(start, vec(now.contact.point)))))
    for wheel in (each for each in state.wheels if each.ray_hit):
        put(wheel.ground_point, sub(end, rotate(turn, sub(start, vec(wheel.ground_point)))))
