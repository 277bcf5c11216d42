"""The polygons of an FBX Geometry, or of an FBX 6 Model."""

import numpy as np

from physics.parts.mass import Floats
from workbench.meshes.fbx.records import Record
from workbench.meshes.mesh import Mesh
from workbench.meshes.polygons import Integers, Polygons, in_order_of_use, mesh_of


def has_polygons(geometry: Record) -> bool:
    return bool(geometry.first("Vertices").name and geometry.first("PolygonVertexIndex").name)


def material_slots(geometry: Record) -> list[int]:
    """For each submesh, which of its node's materials it has."""
    return in_order_of_use(_slots(geometry))[0]


def _slots(geometry: Record) -> Integers:
    layer = geometry.first("LayerElementMaterial")
    slots = np.maximum(layer.first("Materials").whole_numbers(), 0)
    is_one = layer.first("MappingInformationType").text() != "ByPolygon"
    return np.zeros(1, np.int64) if not len(slots) else slots[:1] if is_one else slots


def read_mesh(geometry: Record, placement: Floats) -> Mesh:
    listed = geometry.first("PolygonVertexIndex").whole_numbers()
    sizes = np.diff(np.flatnonzero(listed < 0), prepend=-1)
    corners = np.where(listed < 0, ~listed, listed)[: sizes.sum()]
    used, submeshes = in_order_of_use(_slots(geometry))
    polygons = Polygons(
        geometry.first("Vertices").rows(3),
        corners,
        sizes,
        submeshes[np.minimum(np.arange(len(sizes)), len(submeshes) - 1)],
        _by_corner(geometry.first("LayerElementNormal"), "Normals", 3, corners, sizes),
        _by_corner(geometry.first("LayerElementUV"), "UV", 2, corners, sizes),
    )
    return mesh_of(polygons, placement, len(used))


def _by_corner(
    layer: Record, name: str, width: int, corners: Integers, sizes: Integers
) -> Floats | None:
    """None for a layer that is absent or does not fit, since the shape is whole without it."""
    match layer.first("MappingInformationType").text():
        case "ByPolygonVertex":
            places = np.arange(len(corners))
        case "ByVertice" | "ByVertex" | "ByControlPoint":
            places = corners
        case "ByPolygon":
            places = np.repeat(np.arange(len(sizes)), sizes)
        case _:
            return None
    try:
        if layer.first("ReferenceInformationType").text() != "Direct":
            places = layer.first(f"{name}Index").whole_numbers()[places]
        return layer.first(name).rows(width)[places]
    except IndexError:
        return None
