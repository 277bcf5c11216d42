"""Wavefront OBJ files, with the colours of their MTL files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from physics.core.params import InputError
from physics.parts.mass import Floats
from workbench.common.files import MEGABYTE, read_text
from workbench.meshes.mesh import Mesh
from workbench.meshes.model import (
    MOST_NODES,
    MOST_SUBMESHES,
    Geometry,
    ImportSettings,
    ModelMaterial,
    ModelNode,
)
from workbench.meshes.neighbours import file_beside
from workbench.meshes.polygons import Integers, Polygons, check_triangles, mesh_of

MOST_LINES = 10_000_000
MOST_LIBRARIES, MOST_LIBRARY_BYTES = 8, 2 * MEGABYTE
_LISTS = ("v", "vt", "vn")
_MAP_OPTIONS = re.compile(r"^(?:-\w++\s++\S++\s++(?:[-+.\d]++\s++)*+)*+")


@dataclass
class _Group:
    faces: list[str] = field(default_factory=list)
    submeshes: list[int] = field(default_factory=list)
    # Negative indices go back from these.
    counts: list[tuple[int, ...]] = field(default_factory=list)
    materials: dict[str, int] = field(default_factory=dict)


class _Vertices:
    def __init__(self) -> None:
        self.lines: dict[str, list[str]] = {name: [] for name in _LISTS}

    @cached_property
    def arrays(self) -> tuple[Floats | None, Floats | None, Floats | None]:
        points, uvs, normals = self.lines.values()
        return _rows(points, 3), _rows(uvs, 2, " 0"), _rows(normals, 3)


def obj_nodes(path: Path, text: str, settings: ImportSettings) -> list[ModelNode]:
    if max(map(text.count, "\r\n")) > MOST_LINES:
        raise InputError(f"it has over {MOST_LINES:,} lines")
    vertices, groups, counts = _Vertices(), defaultdict[str, _Group](_Group), tuple[int, ...]()
    name, material, libraries = "default", "", [path.with_suffix(".mtl").name]
    for key, rest in _statements(text):
        if key in vertices.lines:
            vertices.lines[key].append(rest)
            counts = ()
        elif key == "f":
            group = groups[name]
            group.faces.append(rest.partition("#")[0])
            group.submeshes.append(group.materials.setdefault(material, len(group.materials)))
            group.counts.append(counts := counts or tuple(map(len, vertices.lines.values())))
            if len(groups) > MOST_NODES or len(group.materials) > MOST_SUBMESHES:
                raise InputError(
                    f"it has over {MOST_NODES:,} groups, or {MOST_SUBMESHES:,} materials in one"
                )
        elif key == "g":
            name = "_".join(rest.split()) or "default"
        elif key == "usemtl":
            material = rest
        elif key == "mtllib":
            libraries += [rest, *rest.split()]  # One name with spaces, or several.
    if not groups:
        raise InputError("it has no faces; export it again as OBJ or FBX")
    materials: dict[str, ModelMaterial] = {}
    for library in list(dict.fromkeys(libraries))[:MOST_LIBRARIES]:
        if found := file_beside(path, library):
            with suppress(InputError):  # The shape is whole without its colours.
                materials |= _materials(read_text(found, MOST_LIBRARY_BYTES))
    placement = np.diag([*(settings.global_scale * np.array([-1.0, 1.0, 1.0])), 1.0])
    nodes = [ModelNode(path.stem)]
    for name, group in groups.items():
        geometry = Geometry(path, name, partial(_mesh, group, vertices, placement))
        used = (
            materials.get(each, ModelMaterial(each or "defaultMat")) for each in group.materials
        )
        nodes.append(ModelNode(name, 0, geometry=geometry, materials=tuple(used)))
    return nodes


def _statements(text: str) -> Iterator[tuple[str, str]]:
    """A backslash continues a line."""
    for line in re.finditer(r"[^\r\n]+", re.sub(r"\\(?:\r\n?|\n)", " ", text)):
        if words := line[0].split(None, 1):
            yield words[0].lower(), words[1].strip() if words[1:] else ""


def _rows(lines: list[str], width: int, padding: str = "") -> Floats | None:
    """Some exporters write the decimal comma of their user's country."""
    bare = (line.partition("#")[0].replace(",", ".") + padding for line in lines)
    words = chain.from_iterable(line.split()[:width] for line in bare)
    try:
        return np.fromiter(map(float, words), np.float64).reshape(len(lines), width)
    except ValueError:
        return None


def _indices(faces: list[str]) -> Integers:
    """For each corner its vertex, UV and normal, with 0 for one that is left out."""
    corners = (corner for face in faces for corner in face.split())
    words = (word or 0 for corner in corners for word in f"{corner}//".split("/")[:3])
    try:
        return np.fromiter(map(int, words), np.int64).reshape(-1, 3)
    except (ValueError, OverflowError):
        raise InputError("a face is not a row of indices") from None


def _mesh(group: _Group, vertices: _Vertices, placement: Floats) -> Mesh:
    points, uvs, normals = vertices.arrays  # The shape is whole without the last two.
    if points is None:
        raise InputError("a vertex is not a row of three numbers")
    check_triangles(sizes := np.array([len(face.split()) for face in group.faces]))
    listed = _indices(group.faces)
    indices = np.where(listed < 0, listed + np.repeat(group.counts, sizes, axis=0), listed - 1)
    used, corners = np.unique(indices[:, 0], return_inverse=True)
    if (own := _at(points, used)) is None:
        raise InputError("a face names a vertex that the file lacks")
    by_corner = _at(normals, indices[:, 2]), _at(uvs, indices[:, 1])
    polygons = Polygons(own, corners, sizes, np.array(group.submeshes), *by_corner)
    return mesh_of(polygons, placement, len(group.materials))


def _at(rows: Floats | None, indices: Integers) -> Floats | None:
    if rows is None or not ((indices >= 0) & (indices < len(rows))).all():
        return None
    return rows[indices]


def _materials(text: str) -> dict[str, ModelMaterial]:
    found, name = {"": ModelMaterial()}, ""
    for key, rest in _statements(text):
        if key == "newmtl":
            name, found[rest] = rest, ModelMaterial(rest)
        elif key == "map_kd":  # Its options come first.
            found[name] = replace(found[name], texture=_MAP_OPTIONS.sub("", rest, 1))
        elif key in ("kd", "d") and (rows := _rows([f"{rest} " * 3], 3)) is not None:
            red, green, blue = np.nan_to_num(rows[0]).clip(0, 1).tolist()
            change: dict[str, Any] = (
                {"opacity": red} if key == "d" else {"colour": (red, green, blue)}
            )
            found[name] = replace(found[name], paint=replace(found[name].paint, **change))
    del found[""]
    return found
