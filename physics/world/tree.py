"""A bounding volume hierarchy, laid out so that a walk through it needs no stack.

Nodes are in depth-first order. A walk goes on to the next node if it meets a node's box, and
otherwise jumps to `after`. So threads can share a tree, and no depth is too great.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.core.compiling import kernel, separate_kernel
from physics.core.records import Records, layout
from physics.core.vectors import Vec3

NO_PIECE = -1
MOST_LEAVES = 4  # Under one node.
_BITS = 21  # For each axis, in a Morton code.
_SLACK = 1e-3  # Round every box, m.


class Node(NamedTuple):
    x: float  # The middle of its box.
    y: float
    z: float
    half_x: float
    half_y: float
    half_z: float
    after: int  # The first node that is not beneath it.
    piece: int  # In a leaf.


class Sweep(NamedTuple):
    """A box in the world's axes that moves along a line."""

    start: Vec3
    direction: Vec3
    half_size: Vec3


@kernel
def _inverse(value: float) -> float:
    return 1.0 / value if abs(value) > 1e-20 else 1e20


@separate_kernel
def next_leaf(
    nodes: Sequence[Node], sweep: Sweep, reach: float, at: int
) -> tuple[int, float, float]:
    """The first leaf from `at` on that the sweep meets, or `len(nodes)`; and between where."""
    start, direction, half = sweep
    per_x, per_y, per_z = _inverse(direction.x), _inverse(direction.y), _inverse(direction.z)
    while at < len(nodes):
        node = nodes[at]
        x, wide = (node.x - start.x) * per_x, (node.half_x + half.x) * abs(per_x)
        y, high = (node.y - start.y) * per_y, (node.half_y + half.y) * abs(per_y)
        z, long = (node.z - start.z) * per_z, (node.half_z + half.z) * abs(per_z)
        entry = max(x - wide, y - high, z - long, 0.0)
        leaving = min(x + wide, y + high, z + long, reach)
        if entry > leaving:
            at = node.after
        elif node.piece == NO_PIECE:
            at += 1
        else:
            return at, entry, leaving
    return at, 0.0, 0.0


def blocks_of(count: int) -> list[slice]:
    """Small enough for the processor's cache, so that a large scene costs no more for each row."""
    return [slice(start, start + 4096) for start in range(0, count, 4096)]


def build_tree(low: NDArray[np.float64], high: NDArray[np.float64]) -> Records:
    """A leaf for each box, whose corners are given by axis and then by box.

    Sorting by Morton code and splitting where the codes first differ halves space at each level.
    """
    count = low.shape[1]
    if count == 0:
        return np.zeros(0, layout(Node))
    codes = _morton_codes(low + high)
    order = np.argsort(codes)
    levels = _levels(codes[order])
    inner_before = np.cumsum(
        np.bincount(np.concatenate([first for first, _ in levels]), minlength=count)
    )
    leaves = np.arange(count) + inner_before
    total = int(leaves[-1]) + 1
    # Of the nodes that start with a leaf, the one nearest to the root comes first.
    starts = np.concatenate([[0], leaves + 1])
    free, after = starts.copy(), np.arange(1, total + 1)
    places = []
    for first, end in levels:
        places.append(free[first])
        after[places[-1]] = starts[end]
        free[first] += 1

    bounds = np.empty((6, total))  # The upper ones are negated, so that all are minimums.
    for axis in range(3):
        bounds[axis, leaves], bounds[3 + axis, leaves] = low[axis, order], -high[axis, order]
    for level in reversed(places):
        for parents in (level[block] for block in blocks_of(len(level))):
            child, last = parents + 1, after[parents]
            least = bounds.take(child, axis=1)
            for _ in range(MOST_LEAVES - 1):
                child = np.where(after[child] < last, after[child], child)
                np.minimum(least, bounds.take(child, axis=1), out=least)
            bounds[:, parents] = least

    nodes = np.empty(total, layout(Node))
    boxes = nodes.view(np.float64).reshape(total, -1)
    pieces = np.full(total, NO_PIECE)
    pieces[leaves] = order
    for block in blocks_of(total):
        least, most = bounds[:3, block], bounds[3:, block]
        boxes[block, :3] = (0.5 * (least - most)).T
        boxes[block, 3:6] = (_SLACK - 0.5 * (least + most)).T
        nodes["after"][block], nodes["piece"][block] = after[block], pieces[block]
    return nodes


def _morton_codes(points: NDArray[np.float64]) -> NDArray[np.int64]:
    points = points - points.min(axis=1, keepdims=True)
    cells = (points * ((2**_BITS - 1) / max(float(points.max()), 1e-9))).astype(np.int64)
    numbers = np.arange(1 << 11)
    spread: Any = sum(((numbers >> bit) & 1) << (3 * bit) for bit in range(11))
    x, y, z = spread[cells & 2047] | spread[cells >> 11] << 33
    codes: NDArray[np.int64] = x << 2 | z << 1 | y
    return codes


def _levels(codes: NDArray[np.int64]) -> list[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """From the root down, the range of sorted leaves beneath each inner node."""
    first, end = np.array([0]), np.array([len(codes)])
    levels = []
    while len(first):
        levels.append((first, end))
        is_split = end - first > MOST_LEAVES
        first, end = first[is_split], end[is_split]
        differing = codes[first] ^ codes[end - 1]
        for shift in (1, 2, 4, 8, 16, 32):
            differing |= differing >> shift
        middle = np.searchsorted(codes, codes[end - 1] & ~(differing >> 1))
        middle = np.where(differing == 0, (first + end) // 2, middle)
        first, end = np.stack([first, middle], 1).ravel(), np.stack([middle, end], 1).ravel()
        first, end = first[end - first > 1], end[end - first > 1]
    return levels


def plain_tree(nodes: Records) -> NDArray[np.int64]:
    """The same memory as one plain array, for a cache."""
    return nodes.view(np.int64).reshape(len(nodes), len(Node._fields))


def tree_from(
    plain: NDArray[np.int64], low: NDArray[np.float64], high: NDArray[np.float64]
) -> Records | None:
    """None unless every walk through it ends, and it has a leaf round each of these boxes."""
    if plain.dtype != np.int64 or plain.shape[1:] != (len(Node._fields),):
        return None
    nodes = np.require(plain, requirements=["C", "A", "W"]).reshape(-1).view(layout(Node))
    after, is_leaf = nodes["after"], nodes["piece"] != NO_PIECE
    pieces, count = nodes["piece"][is_leaf], low.shape[1]
    if not (
        ((np.arange(len(nodes)) < after) & (after <= len(nodes))).all()
        and ((pieces >= 0) & (pieces < count)).all()
        and (np.bincount(pieces, minlength=count) == 1).all()
    ):
        return None
    with np.errstate(all="ignore"):
        for axis, name in enumerate("xyz"):
            middle, half = nodes[name][is_leaf], nodes[f"half_{name}"][is_leaf]
            holds = (middle - half <= low[axis, pieces]) & (high[axis, pieces] <= middle + half)
            if not holds.all():
                return None
    return nodes
