"""Large meshes in square zones, so that only those in view are drawn."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ui.viewport.mesh import Mesh
from ui.viewport.transforms import Array

ZONE_SIZE = 50.0  # m


@dataclass(frozen=True, eq=False)
class ZonedMesh:
    mesh: Mesh
    edges: NDArray[np.intp]  # Each zone's first triangle, and then the number of triangles.
    centres: Array
    radii: Array

    def in_view(self, to_screen: Array, eye: Array) -> list[list[int]]:
        """Runs of triangles, each as its first and the one after its last."""
        planes = np.concatenate([to_screen[3] + to_screen[:3], to_screen[3] - to_screen[:3]])
        planes /= np.linalg.norm(planes[:, :3], axis=1, keepdims=True)
        inside = ((self.centres - eye) @ planes[:, :3].T + planes[:, 3]).min(axis=1)
        turns = np.diff(inside > -self.radii, prepend=False, append=False)
        return list(self.edges[turns].reshape(-1, 2).tolist())


def zoned(mesh: Mesh) -> ZonedMesh:
    a, b, c = mesh.vertices[:, :3].astype(float)[mesh.triangles.T]
    x, _, z = np.floor(a / ZONE_SIZE).astype(np.int64).T
    zones = (x << 32) + z
    order = np.argsort(zones, kind="stable")
    edges = np.append(0, np.cumsum(np.unique(zones, return_counts=True)[1]))
    low = np.minimum.reduceat(np.minimum(np.minimum(a, b), c)[order], edges[:-1])
    high = np.maximum.reduceat(np.maximum(np.maximum(a, b), c)[order], edges[:-1])
    radii = np.linalg.norm(high - low, axis=1) / 2
    return ZonedMesh(Mesh(mesh.vertices, mesh.triangles[order]), edges, (low + high) / 2, radii)
