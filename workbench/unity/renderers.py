"""What a scene's renderers show.

Only the first level of detail is taken, and a skinned mesh is not deformed.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from physics.core.params import InputError
from physics.parts.mass import Floats
from workbench.meshes.looks import Paint, Piece
from workbench.meshes.model import Geometry
from workbench.unity.document import ClassId, UnityObject
from workbench.unity.graphics.stored_meshes import is_probuilder, probuilder_mesh
from workbench.unity.nodes import Node
from workbench.unity.scene import Scene

_SHADOWS_ONLY = "3"
_LOWER_LEVEL = re.compile(r"_LOD0*[1-9]\d*$", re.IGNORECASE)  # A model's LODGroup goes by these.
_LISTED_LEVEL = re.compile(r"m_LODs\.Array\.data\[(\d+)\]\.renderers\..*\.fileID")
_RENDERERS = (ClassId.MESH_RENDERER, ClassId.SKINNED_MESH_RENDERER)


@dataclass(frozen=True, eq=False)
class Shown:
    """A piece whose mesh has not been read yet."""

    name: str
    geometry: Geometry
    paints: tuple[Paint, ...]
    placement: Floats

    def piece(self) -> Piece:
        """As in Unity, a submesh without a material is not drawn. It may raise an InputError."""
        count = len(self.geometry.mesh.submeshes)
        mesh = self.geometry.first_submeshes(len(self.paints) or count)
        return Piece(self.name, mesh, (self.paints + (Paint(),) * count)[:count], self.placement)


class Renderers:
    """Of one scene. `nodes` has them by the ids of their GameObjects."""

    def __init__(self, scene: Scene, nodes: Mapping[int, Node]) -> None:
        self._scene, self._nodes, self._graphics = scene, nodes, scene.sources.graphics
        self._built: dict[UnityObject, Geometry] = {}

    def _by_node(self, *class_ids: ClassId) -> dict[Node, UnityObject]:
        found = {}
        for each in self._scene.of_class(*class_ids):
            with suppress(InputError):
                is_wanted = each.class_id != ClassId.MONO_BEHAVIOUR or is_probuilder(each)
                if is_wanted and (node := self._nodes.get(each.link("m_GameObject"))):
                    found[node] = each
        return found

    @cached_property
    def on(self) -> dict[Node, UnityObject]:
        """Each object's renderer."""
        return self._by_node(*_RENDERERS)

    @cached_property
    def _filters(self) -> dict[Node, UnityObject]:
        return self._by_node(ClassId.MESH_FILTER)

    @cached_property
    def _probuilders(self) -> dict[Node, UnityObject]:
        return self._by_node(ClassId.MONO_BEHAVIOUR)

    @cached_property
    def _levels(self) -> dict[int, int]:
        """The first level of detail that lists each renderer."""
        found: dict[int, int] = {}
        for group in self._scene.of_class(ClassId.LOD_GROUP):
            with suppress(InputError):
                for path, scalar in group.properties.items():
                    if level := _LISTED_LEVEL.fullmatch(path):
                        found.setdefault(scalar.integer(), int(level[1]))
        return found

    def geometry_of(self, component: UnityObject, node: Node) -> Geometry | None:
        """Of a collider, a filter or a skinned renderer. An InputError has the remedy."""
        script = self._probuilders.get(node)
        try:
            found = self._graphics.geometry_of(component, self._scene.objects)
        except InputError:
            if not script:
                raise
            found = None
        if found or not script:
            return found
        built = Geometry(script.file.path, "", partial(probuilder_mesh, script))
        return self._built.setdefault(script, built)

    def shown_on(self, node: Node, placement: Floats) -> Shown | None:
        """Whether the object is active is the caller's to decide. An InputError has the remedy."""
        if not ((renderer := self.on.get(node)) and renderer.flag("m_Enabled", True)):
            return None
        shadows = renderer.find("m_CastShadows")
        level = self._levels.get(renderer.file_id, self._is_named_lower(node))
        is_skinned = renderer.class_id == ClassId.SKINNED_MESH_RENDERER
        holder = renderer if is_skinned else self._filters.get(node)
        if level or not holder or (shadows and shadows.text == _SHADOWS_ONLY):
            return None
        if not (geometry := self.geometry_of(holder, node)):
            return None
        paints = self._graphics.paints_of(renderer, self._scene.objects)
        return Shown(node.name, geometry, paints, placement)

    def _is_named_lower(self, node: Node) -> bool:
        first = _LOWER_LEVEL.sub("_LOD0", node.name).lower()
        return first != node.name.lower() and first in self._names

    @cached_property
    def _names(self) -> set[str]:
        return {node.name.lower() for node in self.on}
