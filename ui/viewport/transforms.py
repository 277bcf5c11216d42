"""Matrices for column vectors in Unity's left-handed frame: x right, y up, z forward."""

from math import tan

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.core.vectors import Axes

Array = NDArray[np.float64]


def placement(position: ArrayLike, axes: Axes | Array, size: ArrayLike = 1.0) -> Array:
    """From an object's own axes to its parent's."""
    matrix = np.eye(4)
    matrix[:3, :3] = np.array(axes).T * np.asarray(size)
    matrix[:3, 3] = position
    return matrix


def perspective(field_of_view: float, aspect: float, near: float, far: float) -> Array:
    """Looks along +z, where OpenGL's usual matrix looks along −z and would mirror the world."""
    zoom = 1.0 / tan(field_of_view / 2)
    return np.array(
        [
            [zoom / aspect, 0.0, 0.0, 0.0],
            [0.0, zoom, 0.0, 0.0],
            [0.0, 0.0, (far + near) / (far - near), -2.0 * far * near / (far - near)],
            [0.0, 0.0, 1.0, 0.0],
        ]
    )


def ease(start: float, end: float, value: ArrayLike) -> Array:
    """Rises smoothly from 0 at `start` to 1 at `end`."""
    share = np.clip((np.asarray(value, float) - start) / (end - start), 0.0, 1.0)
    return np.asarray(share * share * (3.0 - 2.0 * share))
