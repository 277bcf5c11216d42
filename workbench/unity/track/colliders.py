"""A scene's static colliders, in the world."""

from collections import Counter
from dataclasses import replace

import numpy as np

from physics.core.params import InputError
from physics.core.vectors import Vec3
from physics.parts.convex import hull_round
from physics.parts.mass import Floats
from physics.world.solids import Capsule, HeightField
from workbench.meshes.looks import Paint, Piece
from workbench.meshes.mesh import Mesh
from workbench.meshes.primitives import built_in_meshes
from workbench.unity.colliders import capsule_axis
from workbench.unity.document import ClassId, UnityObject
from workbench.unity.hierarchy import COLLIDERS
from workbench.unity.nodes import Node
from workbench.unity.poses import Pose, numbers_in
from workbench.unity.renderers import Renderers
from workbench.unity.track.contents import Land, SolidMesh
from workbench.unity.track.surfaces import SceneSurfaces
from workbench.unity.track.terrains import Terrains

KINDS = (*COLLIDERS, ClassId.MESH_COLLIDER, ClassId.TERRAIN_COLLIDER)
MOST_TRIANGLES = 5_000_000
FARTHEST = 1e6  # m
_CUBE = 10202
_BARE = Paint((0.55, 0.56, 0.58))


class TooLargeError(InputError):
    """Of the whole scene, so that leaving out one collider is no remedy."""


class Colliders:
    def __init__(self, surfaces: SceneSurfaces, renderers: Renderers, terrains: Terrains) -> None:
        self._surfaces, self._renderers, self._terrains = surfaces, renderers, terrains
        self.meshes: list[SolidMesh] = []
        self.capsules: list[Capsule] = []
        self.height_fields: list[HeightField] = []
        self.looks: list[tuple[Node, Piece | Land]] = []  # In case nothing else draws them.
        self.only_triggers: dict[Node, bool] = {}
        self.counts = Counter[str]()
        self._hulls: dict[Mesh, Mesh] = {}
        self._room = MOST_TRIANGLES

    def add(self, collider: UnityObject, node: Node, pose: Pose) -> None:
        if not collider.flag("m_Enabled", True):
            return
        is_trigger = collider.flag("m_IsTrigger", False)
        self.only_triggers[node] = is_trigger and self.only_triggers.get(node, True)
        if is_trigger:
            return
        if collider.class_id == ClassId.TERRAIN_COLLIDER:
            if land := self._terrains.land_of(collider, node.name, pose):
                _require_near(pose.position, node)
                surface = self._surfaces.number_of(collider, node)
                self.height_fields.append(replace(land.field, surface=surface))
                self.looks.append((node, land))
                self.counts["terrain"] += 1
        elif collider.class_id == ClassId.MESH_COLLIDER:
            if geometry := self._renderers.geometry_of(collider, node):
                is_convex = collider.flag("m_Convex", False)
                mesh = self._hull_of(geometry.mesh) if is_convex else geometry.mesh
                self._add_mesh(collider, node, mesh, pose.matrix)
                self.counts["convex" if is_convex else "mesh"] += 1
        elif collider.class_id == ClassId.BOX_COLLIDER:
            size = np.abs(np.multiply(numbers_in(collider.vector("m_Size")), pose.scale))
            box = Pose(_centre(collider, pose), pose.rotation, pose.rotation * size)
            self._add_mesh(collider, node, built_in_meshes()[_CUBE], box.matrix)
            self.counts["box"] += 1
        else:
            self._add_round(collider, node, pose)

    def _add_mesh(self, collider: UnityObject, node: Node, mesh: Mesh, placement: Floats) -> None:
        self._room -= max(len(mesh.triangles), len(mesh.points) // 3)  # Unused ones are placed too.
        if self._room < 0:
            raise TooLargeError(
                f"its colliders have over {MOST_TRIANGLES:,} triangles; use a part of the scene"
            )
        piece = Piece(node.name, mesh, (_BARE,) * len(mesh.submeshes), placement)
        _require_near(piece.points, node)
        self.meshes.append(SolidMesh(piece, self._surfaces.number_of(collider, node)))
        self.looks.append((node, piece))

    def _hull_of(self, mesh: Mesh) -> Mesh:
        if mesh not in self._hulls:
            hull = hull_round(mesh.used_points.astype(np.float64))
            self._hulls[mesh] = Mesh(hull.corners.astype(np.float32), hull.faces)
        return self._hulls[mesh]

    def _add_round(self, collider: UnityObject, node: Node, pose: Pose) -> None:
        scale, half = np.abs(pose.scale), np.zeros(3)
        radius = abs(numbers_in([collider.require("m_Radius")])[0])
        is_sphere = collider.class_id == ClassId.SPHERE_COLLIDER
        if is_sphere:
            radius *= float(scale.max())
        else:
            along = capsule_axis(collider)
            radius *= float(np.delete(scale, along).max())
            height = abs(numbers_in([collider.require("m_Height")])[0]) * scale[along]
            half = pose.rotation[:, along] * max(height / 2 - radius, 0.0)
        ends = _centre(collider, pose) + np.array([-half, half])
        _require_near(np.append(ends, radius), node)
        one, other = (Vec3(*end) for end in ends.tolist())
        self.capsules.append(Capsule(one, other, radius, self._surfaces.number_of(collider, node)))
        self.counts["sphere" if is_sphere else "capsule"] += 1


def _centre(collider: UnityObject, pose: Pose) -> Floats:
    return pose.point(numbers_in(collider.vector("m_Center")))


def _require_near(numbers: Floats, node: Node) -> None:
    if not (np.abs(numbers) <= FARTHEST).all():
        raise InputError(f"{node.name!r:.60} reaches over {FARTHEST:,.0f} m from the origin")
