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
    corners = mesh.vertices[mesh.triangles, :3].astype(float)
    x, _, z = np.floor(corners[:, 0] / ZONE_SIZE).T
    _, zones, counts = np.unique(x + 1j * z, return_inverse=True, return_counts=True)
    order, edges = np.argsort(zones, kind="stable"), np.append(0, np.cumsum(counts))
    low = np.minimum.reduceat(corners.min(axis=1)[order], edges[:-1])
    high = np.maximum.reduceat(corners.max(axis=1)[order], edges[:-1])
    radii = np.linalg.norm(high - low, axis=1) / 2
    return ZonedMesh(Mesh(mesh.vertices, mesh.triangles[order]), edges, (low + high) / 2, radii)
