"""Cones, trees, barriers, stands and the frames of signs, and the shadows that they cast."""

from dataclasses import dataclass
from functools import cache, lru_cache, singledispatch
from math import cos, sin

import numpy as np
from numpy.typing import ArrayLike

from physics.world.ground import Prop
from ui.viewport.mesh import Mesh, joined, rectangle, ring_normals, sheet
from ui.viewport.transforms import Array
from ui.viewport.zones import ZonedMesh, zoned
from workbench.tracks.scenery import Barrier, Sign, Stand, Tree

WHITE, ORANGE, RED = (0.92, 0.92, 0.88), (1.0, 0.42, 0.08), (0.8, 0.14, 0.12)
STEEL, DARK_STEEL, BARK = (0.76, 0.78, 0.8), (0.3, 0.32, 0.35), (0.33, 0.24, 0.17)
PANEL = (0.2, 0.25, 0.33)
NEEDLES = np.array([(0.12, 0.3, 0.18), (0.22, 0.42, 0.2)])
LEAVES = np.array([(0.24, 0.46, 0.17), (0.52, 0.58, 0.19)])
SHIRTS = np.array([WHITE, RED, ORANGE, PANEL, (0.3, 0.5, 0.8), (0.95, 0.8, 0.2), (0.3, 0.6, 0.4)])
TO_SUN = np.array([0.4243, 0.8, -0.4243])  # As in daylight.glsl.
BARRIER_HEIGHT = 0.95  # m
STAND_ROWS, ROW_DEPTH, ROW_RISE = 6, 1.3, 0.75
_RIGHT, _UP, _AHEAD = np.eye(3)


@dataclass(frozen=True)
class PropModel:
    solids: ZonedMesh
    shadows: ZonedMesh  # Flat on level ground.
    signs: tuple[Sign, ...]  # Their faces are drawn from a texture.


@lru_cache(maxsize=4)  # An edit to a surface makes a new terrain with the same props.
def prop_model(props: tuple[Prop, ...]) -> PropModel:
    solids = joined([_mesh(prop) for prop in props])
    signs = tuple(prop for prop in props if isinstance(prop, Sign))
    return PropModel(zoned(solids), zoned(_shadow_of(solids)), signs)


def _shadow_of(solids: Mesh) -> Mesh:
    """The triangles that face the sun, slid along its rays to the ground."""
    a, b, c = solids.vertices[solids.triangles.T, :3]
    vertices = solids.vertices.copy()
    vertices[:, :3] -= vertices[:, 1:2] * TO_SUN / TO_SUN[1]
    return Mesh(vertices, solids.triangles[np.cross(b - a, c - a) @ TO_SUN > 1e-6])


def _placed(mesh: Mesh, position: ArrayLike, size: float = 1.0, turn: float = 0.0) -> Mesh:
    axes = np.array([(cos(turn), 0.0, -sin(turn)), _UP, (sin(turn), 0.0, cos(turn))])
    vertices = mesh.vertices.copy()
    vertices[:, :3] = size * vertices[:, :3] @ axes + np.asarray(position)
    vertices[:, 3:6] = vertices[:, 3:6] @ axes
    return Mesh(vertices, mesh.triangles)


def _turned(profile: ArrayLike, sides: int, colour: ArrayLike) -> Mesh:
    """A solid of revolution, from rows of a height and a radius."""
    y, radius = np.asarray(profile, float).T[..., None]
    turn = np.linspace(0.0, 2 * np.pi, sides + 1)
    rings = np.stack(np.broadcast_arrays(radius * np.cos(turn), y, radius * np.sin(turn)), axis=-1)
    return sheet(rings, ring_normals(rings), colour)


def box_faces(centre: Array, reach: Array, colour: ArrayLike) -> list[Mesh]:
    """Each row of `reach` leads from the centre to a face."""
    return [
        rectangle(centre + side * reach[axis], side * reach[axis - 1], reach[axis - 2], colour)
        for axis in range(3)
        for side in (-1.0, 1.0)
    ]


@cache
def _cube() -> Mesh:
    return joined(box_faces(np.zeros(3), np.eye(3) / 2, 0.0))


def _box(centre: ArrayLike, size: ArrayLike, colour: ArrayLike) -> Mesh:
    vertices = _cube().vertices.copy()
    vertices[:, :3] = vertices[:, :3] * np.asarray(size) + np.asarray(centre)
    vertices[:, 6:9] = colour
    return Mesh(vertices, _cube().triangles)


@singledispatch
def _mesh(prop: Prop) -> Mesh:
    return _placed(_cone(), prop.position)


@cache
def _cone() -> Mesh:
    bands = ((0.0, 0.3, ORANGE), (0.3, 0.46, WHITE), (0.46, 0.75, ORANGE))
    return joined(
        [_turned([(y, 0.24 - 0.3 * y) for y in ends], 10, colour) for *ends, colour in bands]
    )


@_mesh.register
def _tree(tree: Tree) -> Mesh:
    shape = _unit_tree(tree.is_conifer, round(tree.shade * 5))
    return _placed(shape, tree.position, tree.height, 40.0 * tree.shade)


@cache
def _unit_tree(is_conifer: bool, shade: int) -> Mesh:
    dark, light = NEEDLES if is_conifer else LEAVES
    green = dark + (light - dark) * shade / 5
    parts = [_turned([(0.0, 0.03), (0.3, 0.02)], 3, BARK)]
    if is_conifer:
        tint = green * np.array([0.8, 1.25])[:, None, None]
        for foot, radius, top in ((0.14, 0.25, 0.65), (0.4, 0.19, 0.85), (0.64, 0.13, 1.08)):
            tier = _turned([(foot, radius), (top, 0.001)], 6, tint)
            parts.append(Mesh(tier.vertices, tier.triangles[1::2]))  # The others have no width.
    else:
        crown = [(0.2, 0.02), (0.33, 0.27), (0.55, 0.32), (0.76, 0.21), (0.85, 0.001)]
        parts.append(_turned(crown, 6, green * np.linspace(0.7, 1.2, 5)[:, None, None]))
    return joined(parts)


@_mesh.register
def _barrier(barrier: Barrier) -> Mesh:
    reach = np.subtract(barrier.end, barrier.position)
    colours = (RED, WHITE) if barrier.is_in_bend else (PANEL, STEEL)
    panel = _panel(round(float(np.linalg.norm(reach)), 2), colours[barrier.stripe % 2])
    return _placed(panel, barrier.position, turn=float(np.arctan2(reach[0], reach[2])))


@cache
def _panel(length: float, colour: tuple[float, ...]) -> Mesh:
    up, along = BARRIER_HEIGHT / 2 * _UP, length / 2 * _AHEAD
    return joined([rectangle(up + along, way * along, up, colour) for way in (-1.0, 1.0)])


@_mesh.register
def _sign(sign: Sign) -> Mesh:
    top, post = sign.clearance + sign.height, 0.08 + 0.015 * sign.width
    size = (sign.width + 0.12, sign.height + 0.12, 0.1)
    parts = [_box((0.0, top - sign.height / 2, 0.15), size, DARK_STEEL)]
    for side in (-1.0, 1.0):
        foot = (side * (sign.width / 2 - post), top / 2, 0.2 + post / 2)
        parts.append(_box(foot, (post, top, post), DARK_STEEL))
    return _placed(joined(parts), sign.position, turn=sign.heading)


@_mesh.register
def _stand(stand: Stand) -> Mesh:
    random, length, parts = np.random.default_rng(0), stand.length, []
    for row in range(STAND_ROWS):
        x, top = (row + 0.5) * ROW_DEPTH, 1.0 + row * ROW_RISE
        parts.append(_box((x, top / 2, 0.0), (ROW_DEPTH, top, length), (0.62, 0.63, 0.65)))
        for z in np.arange(1.0 - length / 2, length / 2, 0.9).tolist():
            if random.random() < 0.6:
                parts.append(_placed(_spectator(random.integers(len(SHIRTS))), (x - 0.3, top, z)))
    depth, roof = STAND_ROWS * ROW_DEPTH, STAND_ROWS * ROW_RISE + 3.6
    parts.append(_box((depth / 2 - 0.5, roof, 0.0), (depth + 2.0, 0.35, length + 2.0), RED))
    for z in np.linspace(-length / 2, length / 2, 8).tolist():
        parts.append(_box((depth, roof / 2, z), (0.35, roof, 0.35), WHITE))
    return _placed(joined(parts), stand.position, turn=0.0 if stand.side > 0.0 else np.pi)


@cache
def _spectator(shirt: int) -> Mesh:
    colours = np.array([SHIRTS[shirt], SHIRTS[shirt], (0.8, 0.6, 0.48)])[:, None]
    return _turned([(0.0, 0.3), (0.62, 0.28), (0.95, 0.08)], 3, colours)
