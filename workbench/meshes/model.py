"""A model file as Unity imports it: a tree of objects, some with a mesh."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path

import numpy as np

from physics.core.params import InputError
from physics.core.vectors import IDENTITY, ZERO, Quat, Vec3, axes_of
from physics.parts.mass import Floats
from workbench.common.files import MEGABYTE, blaming
from workbench.meshes.looks import Paint, Piece
from workbench.meshes.mesh import Mesh

MODEL_SUFFIXES = (".fbx", ".obj")
MOST_BYTES = 256 * MEGABYTE
MOST_NODES = 100_000
MOST_TRIANGLES, MOST_SUBMESHES = 5_000_000, 1000  # In one mesh.
DEEPEST = 200
FARTHEST = 1e12  # Of any number in a transform or a mesh.


@dataclass(frozen=True)
class ImportSettings:
    """From the .meta file. The defaults are for a model without one."""

    global_scale: float = 1.0
    use_file_scale: bool = True
    bake_axis_conversion: bool = False
    keeps_root: bool = False  # Preserve Hierarchy or a humanoid rig: no node becomes the root.


@dataclass(frozen=True)
class ModelMaterial:
    name: str = "No Name"  # As Unity calls the material of a mesh that has none.
    paint: Paint = field(default_factory=Paint)  # With no texture.
    texture: str = ""  # As the file names it.

    def painted(self, texture: Path | None) -> Paint:
        """Unity gives a texture the place of the colour."""
        return (
            replace(self.paint, colour=(1.0, 1.0, 1.0), texture=texture) if texture else self.paint
        )


@dataclass(frozen=True, eq=False)
class Geometry:
    """Read when it is first needed, which may raise an InputError."""

    file: Path
    name: str
    read: Callable[[], Mesh]
    _fronts: dict[int, Mesh] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def mesh(self) -> Mesh:
        with blaming(self.file):
            return self.read()

    def first_submeshes(self, count: int) -> Mesh:
        """With the others empty. All the copies in a scene share it."""
        mesh = self.mesh
        if count >= len(mesh.submeshes):
            return mesh
        if count not in self._fronts:
            self._fronts[count] = mesh.part(np.arange(len(mesh.triangles)) < mesh.ends[count - 1])
        return self._fronts[count]


@dataclass(frozen=True, eq=False)
class ModelNode:
    name: str
    parent: int = -1  # An earlier node.
    position: Vec3 = ZERO
    rotation: Quat = IDENTITY
    scale: Vec3 = Vec3(1.0, 1.0, 1.0)
    geometry: Geometry | None = None
    materials: tuple[ModelMaterial, ...] = ()  # One for each submesh.
    is_skinned: bool = False
    is_visible: bool = True

    @property
    def placement(self) -> Floats:
        """Within its parent."""
        matrix = np.eye(4)
        matrix[:3, :3] = np.transpose(axes_of(self.rotation)) * self.scale
        matrix[:3, 3] = self.position
        return matrix


@dataclass(frozen=True, eq=False)
class ModelFile:
    path: Path
    nodes: tuple[ModelNode, ...]  # Depth first, from the root.
    digest: str = ""  # Of the file's bytes.

    def pieces(
        self, paint: Callable[[ModelMaterial], Paint] = attrgetter("paint")
    ) -> Iterator[Piece]:
        """As an instance at a scene's origin would show them."""
        placements: list[Floats] = []
        for node in self.nodes:
            placements.append(
                (placements[node.parent] if placements else np.eye(4)) @ node.placement
            )
            if not (np.abs(placements[-1]) <= FARTHEST).all():
                raise InputError(f"{self.path}: an object is absurdly large or far away")
            if node.geometry and node.is_visible:
                paints = tuple(map(paint, node.materials))
                yield Piece(node.name, node.geometry.mesh, paints, placements[-1])
