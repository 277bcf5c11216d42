"""A wheel of radius 1 about the x axis. wheel.frag paints its spokes and tread."""

import numpy as np

from ui.viewport.mesh import Mesh, ring_normals, sheet
from ui.viewport.proportions import TYRE_WIDTH

SEGMENTS = 28
# From the hub to the tread: the share of the half width, then the radius.
HALF_PROFILE = ((0.86, 0.001), (0.74, 0.6), (0.96, 0.69), (1.0, 0.84), (0.88, 0.965), (0.6, 1.0))


def _wheel() -> Mesh:
    half = np.array(HALF_PROFILE)
    profile = np.concatenate([half, half[::-1] * (-1.0, 1.0)])
    x, radius = profile[:, :1] * TYRE_WIDTH / 2, profile[:, 1:]
    angle = np.linspace(0.0, 2.0 * np.pi, SEGMENTS + 1)
    rings = np.stack(np.broadcast_arrays(x, radius * np.cos(angle), radius * np.sin(angle)), -1)
    place = np.concatenate([rings, np.zeros_like(rings[..., :1])], axis=-1)
    return sheet(rings, ring_normals(rings), detail=place)


WHEEL = _wheel()
