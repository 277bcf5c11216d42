"""A convex collider's hull as a Mesh asset, with the layout that Unity 2022.3 saves."""

import numpy as np

from physics.core.vectors import Vec3
from physics.parts.convex import Hull
from workbench.export.package.serializing import HEADER, document

MESH_ID = 4300000
_MESH = 43
_CHANNELS = 14  # The position and the normal come first.


def mesh_text(name: str, hull: Hull) -> str:
    """No two faces share a vertex, so that each is shaded flat."""
    faces = hull.corners[hull.faces]
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    vertices = np.hstack([faces.reshape(-1, 3), normals.repeat(3, axis=0)]).astype("<f4")
    low, high, count = hull.corners.min(axis=0), hull.corners.max(axis=0), len(vertices)
    bounds = {"m_Center": Vec3(*(high + low) / 2), "m_Extent": Vec3(*(high - low) / 2)}
    channels = [(0, 3), (12, 3), *[(0, 0)] * (_CHANNELS - 2)]
    submesh = {
        "serializedVersion": 2,
        "firstByte": 0,
        "indexCount": count,
        "topology": 0,
        "baseVertex": 0,
        "firstVertex": 0,
        "vertexCount": count,
        "localAABB": bounds,
    }
    fields = {
        "m_Name": name,
        "serializedVersion": 10,
        "m_SubMeshes": [submesh],
        "m_MeshCompression": 0,
        "m_IsReadable": 1,
        "m_KeepVertices": 1,
        "m_KeepIndices": 1,
        "m_IndexFormat": 0,
        "m_IndexBuffer": np.arange(count, dtype="<u2").tobytes(),
        "m_VertexData": {
            "serializedVersion": 3,
            "m_VertexCount": count,
            "m_Channels": [
                {"stream": 0, "offset": offset, "format": 0, "dimension": dimension}
                for offset, dimension in channels
            ],
            "m_DataSize": vertices.nbytes,
            "_typelessdata": vertices.tobytes(),
        },
        "m_LocalAABB": bounds,
        "m_MeshUsageFlags": 0,
    }
    return HEADER + document(_MESH, MESH_ID, "Mesh", fields)
