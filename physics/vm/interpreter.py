"""Runs an op list. It checks no index, so give it only what `check_program` has passed."""

from collections.abc import Sequence
from itertools import groupby
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from physics.core.compiling import kernel, separate_kernel
from physics.core.vectors import ZERO, Vec3, length, scale
from physics.vm.curves import evaluate_curve
from physics.vm.operations import CAST_OPERANDS, CAST_RESULTS, LABELS, Op, calculate, single
from physics.vm.program import Program
from physics.vm.scene import Scene, our_point, our_vector, their_vector
from physics.world.casting import cast_ball
from physics.world.ground import Ground, Hit, cast_ray
from physics.world.scene_casts import Layers

FARTHEST = 1e9  # Of a cast's start, reach and radius, m.
_OPERANDS, _RESULTS, _LABELS = len(CAST_OPERANDS), len(CAST_RESULTS), len(LABELS)


class PackedOp(NamedTuple):
    op: int
    target: int
    a: int
    b: int
    c: int
    end: int  # Of the run of like ops that it is in.


# Unsigned, or numba would test each index for counting from the end.
_PACKED = np.dtype((np.record, np.dtype([(name, "u4") for name in PackedOp._fields], align=True)))


class OpLists(NamedTuple):
    instructions: Sequence[PackedOp]  # Resume, frame and fixed, one after another.
    operands: Sequence[int]


def packed_ops(program: Program) -> OpLists:
    rows: list[tuple[int, ...]] = []
    for ops in (program.resume, program.frame, program.fixed):
        for _, like in groupby(ops, attrgetter("op")):
            run = list(like)
            end = len(rows) + len(run)
            rows += [(*each, end) for each in run]
    instructions: Any = np.array(rows, np.uint32).reshape(-1).view(_PACKED)
    operands: Any = np.array(program.operands, np.uint32)
    return OpLists(instructions, operands)


@kernel
def _signed(number: int) -> Any:
    """numba's `int` leaves a number unsigned, and compiles a kernel again for each type."""
    return np.int64(number)


@kernel
def run_ops(
    lists: OpLists, first: int, end: int, r: list[float], ground: Ground, scene: Scene
) -> None:
    """Runs whole lists. Call it from one place only, for each call is a copy to compile."""
    ops, operands = lists
    start = int(first)
    while start < end:
        op, stop = _signed(ops[start].op), _signed(ops[start].end)
        # Naming the op gives each common one a loop of its own, with no test inside it.
        if op == Op.SELECT:
            _run_like(Op.SELECT.value, ops, start, stop, r)
        elif op == Op.MULTIPLY32:
            _run_like(Op.MULTIPLY32.value, ops, start, stop, r)
        elif op == Op.ADD32:
            _run_like(Op.ADD32.value, ops, start, stop, r)
        elif op == Op.SUBTRACT32:
            _run_like(Op.SUBTRACT32.value, ops, start, stop, r)
        elif op == Op.LESS:
            _run_like(Op.LESS.value, ops, start, stop, r)
        elif op == Op.MOVE:
            _run_like(Op.MOVE.value, ops, start, stop, r)
        elif op == Op.ROUND32:
            _run_like(Op.ROUND32.value, ops, start, stop, r)
        elif op == Op.AND:
            _run_like(Op.AND.value, ops, start, stop, r)
        elif op == Op.MIN:
            _run_like(Op.MIN.value, ops, start, stop, r)
        elif op == Op.MAX:
            _run_like(Op.MAX.value, ops, start, stop, r)
        elif op < Op.LOOKUP:
            _run_like(op, ops, start, stop, r)
        else:
            for i in range(start, stop):
                _run_listed(ops[i], operands, r, ground, scene)
        start = stop


@kernel
def _run_like(op: int, ops: Sequence[PackedOp], start: int, stop: int, r: list[float]) -> None:
    for i in range(np.uint64(start), np.uint64(stop)):
        each = ops[i]
        r[each.target] = calculate(op, r[each.a], r[each.b], r[each.c])


@kernel
def _run_listed(
    each: PackedOp, operands: Sequence[int], r: list[float], ground: Ground, scene: Scene
) -> None:
    at, count = int(each.a), int(each.b)
    if each.op == Op.LOOKUP:
        index = r[operands[at]]
        row = int(min(index, count - 2.0)) if index > 0.0 else 0
        r[each.target] = r[operands[at + 1 + row]]
    elif each.op == Op.CURVE:
        r[each.target] = evaluate_curve(r, operands, at, count)
    else:
        _cast(r, operands, at, count > _OPERANDS, int(each.target), ground, scene)


@separate_kernel
def _cast(
    r: list[float],
    operands: Sequence[int],
    at: int,
    has_mask: bool,
    target: int,
    ground: Ground,
    scene: Scene,
) -> None:
    start = our_point(scene, Vec3(r[operands[at]], r[operands[at + 1]], r[operands[at + 2]]))
    direction = Vec3(r[operands[at + 3]], r[operands[at + 4]], r[operands[at + 5]])
    reach, radius, size = r[operands[at + 6]], r[operands[at + 7]], length(direction)
    mask = r[operands[at + _OPERANDS]] if has_mask else -1.0
    layers = Layers(int(mask) if abs(mask) < 2.0**32 else -1, 0)
    hit, results = Hit(inf, ZERO, 0), _RESULTS + (_LABELS if has_mask else 0)
    if 0.5 < size < 2.0 and length(start) < FARTHEST and reach > 0.0 and radius < FARTHEST:
        direction, reach = our_vector(scene, scale(direction, 1.0 / size)), min(reach, FARTHEST)
        if radius > 0.0:
            hit = cast_ball(ground, start, direction, reach, radius, layers)
        else:
            hit = cast_ray(ground, start, direction, reach, layers)
    if not hit.distance < inf:
        for k in range(results):
            r[target + k] = 0.0
        return
    normal, surface = their_vector(scene, hit.normal), ground.surfaces[hit.surface]
    found = (
        1.0,
        hit.distance,
        normal.x,
        normal.y,
        normal.z,
        surface.material.dynamic_friction,
        surface.material.static_friction,
        float(surface.layer),
        float(surface.tag_number),
    )
    for k in range(results):
        r[target + k] = single(found[k])
