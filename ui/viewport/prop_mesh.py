"""Cones and distance boards."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from physics.ground import Prop
from ui.viewport.mesh import Mesh, joined, rectangle, ring_normals, sheet

PLAIN = (1.0, 0.0, 0.0, 0.0)  # Tells the ground's shader to leave its pattern off.
WHITE, ORANGE, BLACK = (0.92, 0.92, 0.88), (1.0, 0.42, 0.08), (0.06, 0.06, 0.07)
BOARD_HEIGHT, DIGIT_WIDTH, STROKE = 2.6, 0.8, 0.09  # m
_RIGHT, _UP, _AHEAD = np.eye(3)
# The strokes of a seven-segment digit, as centre and half size in digit widths.
_STROKES = dict(
    zip(
        "abcdefg",
        [
            (0, 1, 0.5, 0),
            (0.5, 0.5, 0, 0.5),
            (0.5, -0.5, 0, 0.5),
            (0, -1, 0.5, 0),
            (-0.5, -0.5, 0, 0.5),
            (-0.5, 0.5, 0, 0.5),
            (0, 0, 0.5, 0),
        ],
        strict=True,
    )
)
_DIGITS = ("abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg")


def prop_mesh(prop: Prop) -> Mesh:
    return _moved(_cone() if prop.number is None else _board(str(prop.number)), prop.position)


def _moved(mesh: Mesh, by: ArrayLike) -> Mesh:
    vertices = mesh.vertices.copy()
    vertices[:, :3] += np.asarray(by)
    vertices[:, -4:] = PLAIN
    return Mesh(vertices, mesh.triangles)


@cache
def _cone() -> Mesh:
    turn, bands = np.linspace(0.0, 2 * np.pi, 11), []
    for low, high, colour in ((0.0, 0.3, ORANGE), (0.3, 0.46, WHITE), (0.46, 0.75, ORANGE)):
        y = np.array([[low], [high]])
        radius = 0.24 * (1.0 - y / 0.8)
        rings = np.stack(
            np.broadcast_arrays(radius * np.cos(turn), y, radius * np.sin(turn)), axis=-1
        )
        bands.append(sheet(rings, ring_normals(rings), colour))
    return joined(bands)


@cache
def _board(digits: str) -> Mesh:
    """It reads from behind, for a car that drives along +z."""
    pitch, middle = 1.5 * DIGIT_WIDTH, BOARD_HEIGHT * _UP
    half_width, half_height = pitch * len(digits) / 2 + 0.2, DIGIT_WIDTH + 0.35
    pieces = []
    for way in (1.0, -1.0):
        pieces.append(
            rectangle(middle, way * half_width * _RIGHT, half_height * _UP, (1.3, 1.3, 1.25))
        )
        post = (BOARD_HEIGHT - half_height) / 2 * _UP
        pieces.append(rectangle(post, way * STROKE * _RIGHT, post, BLACK))
    for place, digit in enumerate(digits):
        centre = middle + pitch * (place - (len(digits) - 1) / 2) * _RIGHT - 0.1 * _AHEAD
        pieces.append(_moved(_digit(int(digit)), centre))
    return joined(pieces)


@cache
def _digit(digit: int) -> Mesh:
    strokes = DIGIT_WIDTH * np.array([_STROKES[stroke] for stroke in _DIGITS[digit]])
    return joined(
        [
            rectangle(x * _RIGHT + y * _UP, (wide + STROKE) * _RIGHT, (tall + STROKE) * _UP, BLACK)
            for x, y, wide, tall in strokes
        ]
    )
