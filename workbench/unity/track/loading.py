"""From a scene's file to a track that is ready to drive on."""

import hashlib
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from physics.core.params import InputError
from physics.core.vectors import UP, Vec3, along
from physics.parts.mass import Floats
from physics.world.ground import Terrain
from physics.world.solids import Solids
from workbench.cars.car import UNITY_SUFFIXES
from workbench.common.files import blaming, digest_of
from workbench.common.progress import Progress, never_falling, share_of, tracked
from workbench.meshes.mesh import placed
from workbench.tracks.starts import CLEARANCE, LEVEL, START, footing, open_spot
from workbench.tracks.surfaces import tidy_name
from workbench.tracks.track import Place, Track, UserScene
from workbench.unity.graphics.model_ids import numbered
from workbench.unity.notes import counted
from workbench.unity.track.cache import cached
from workbench.unity.track.contents import Contents
from workbench.unity.track.reading import read_contents
from workbench.unity.track.scenery import scenery_of

MOST_PLACES = 8
FALL = 20.0  # A car this far below everything has fallen off, m.
NEAR = 10.0  # m
TRIES = 12
_GOLDEN = (5**0.5 - 1) / 2  # A rounded one would fall on the same edge of each row of a grid.


def load_track(path: Path, progress: Progress | None = None) -> Track:
    if path.suffix.lower() not in UNITY_SUFFIXES:
        raise InputError(f"{path}: a track is a Unity scene; use a .unity or .prefab file")
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long.)
        raise InputError(f"{path}: there is no such file")
    file, report = Path(os.path.realpath(path)), never_falling(progress)
    contents = cached(file, partial(read_contents, file), share_of(report, 0.0, 0.85))
    with blaming(path):
        if not contents.surfaces:
            raise _no_ground(contents)
        solids = _solids(contents, share_of(report, 0.85, 0.9))
        terrain = Terrain((), contents.surfaces, solids=solids)
        places, remarks = _places(terrain, solids, contents)
    report(0.95)
    scenery, on_drawing = scenery_of(contents, places[0].spot)
    listed = ", ".join(f"{count:,} {kind}" for kind, count in contents.counts)
    scene = UserScene(
        file,
        _digest(solids, contents),
        contents.bodies,
        f"Colliders: {listed}. Drawn: {counted(len(scenery), 'object')}.",
        (*remarks, *contents.notes, *on_drawing),
        terrain.plane.center.y - FALL,
    )
    report(1.0)
    return Track(f"scene {digest_of(bytes(file))}", terrain, places, scenery=scenery, scene=scene)


def _no_ground(contents: Contents) -> InputError:
    cause = (
        f". {' '.join(contents.notes[:3])}" if contents.notes else "; choose a scene with ground"
    )
    return InputError(f"it has no static collider that a car could stand on{cause}")


def _solids(contents: Contents, progress: Progress) -> Solids:
    counts = [len(each.piece.mesh.triangles) for each in contents.meshes]
    triangles, start = np.empty((sum(counts), 3, 3)), 0
    for each in tracked(contents.meshes, progress, every=100):
        mesh, placement = each.piece.mesh, each.piece.placement
        corners = mesh.triangles[:, ::-1] if np.linalg.det(placement) < 0.0 else mesh.triangles
        into = triangles[start : (start := start + len(corners))]
        placed(mesh.points, placement).take(corners, 0, into, "clip")  # That mode needs no copy.
    surfaces = np.repeat(np.array([each.surface for each in contents.meshes], np.int32), counts)
    return Solids(triangles, surfaces, contents.capsules, contents.height_fields)


def _places(
    terrain: Terrain, solids: Solids, contents: Contents
) -> tuple[tuple[Place, ...], list[str]]:
    """With notes."""
    found = [
        Place(tidy_name(hint.name or START), ground.point, hint.heading, ground.surface)
        for hint in (*contents.cars, *contents.spawns)
        if (ground := footing(terrain, hint.point)) and ground.normal.y > 0.8
    ]
    notes = []
    if contents.cars and not footing(terrain, contents.cars[0].point, NEAR):
        notes.append(f"There is no ground within {NEAR:g} m under {contents.cars[0].name!r:.60}.")
    if not found:
        if not (spot := open_spot(terrain, _tries(solids))):
            raise _no_ground(contents)
        found.append(spot)
        notes.append("The start is a guess. In the window, Track ▸ Set Start Here moves it.")
    names = numbered([START, *(place.name for place in found[1:MOST_PLACES])])
    return tuple(replace(p, name=name) for p, name in zip(found, names, strict=False)), notes


def _tries(solids: Solids) -> list[Vec3]:
    """Points above level ground, spread by area."""
    areas = np.cumsum(np.concatenate([[], *map(_level_areas, _blocks(solids.triangles))]))
    shares = (0.5 + _GOLDEN * np.arange(TRIES)) % 1.0
    points = []
    if len(areas) and areas[-1] > 0.0:
        chosen = solids.triangles[np.searchsorted(areas, shares * areas[-1])]
        points += [along(Vec3(*each), UP, CLEARANCE) for each in chosen.mean(axis=1).tolist()]
    for field in solids.height_fields[:TRIES]:
        side, top = len(field.heights) - 1, field.corner.y + float(field.heights.max()) + CLEARANCE
        for u, v in zip(shares.tolist(), (0.5 + 0.41 * np.arange(TRIES)) % 1.0, strict=True):
            x, z = u * side * field.cell_x, float(v) * side * field.cell_z
            points.append(Vec3(field.corner.x + x, top, field.corner.z + z))
    return points[: 2 * TRIES]


def _level_areas(triangles: Floats) -> Floats:
    """Doubled, as seen from above; 0 for a slope."""
    a, b, c = triangles.transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    return np.asarray(normals[:, 1] * (normals[:, 1] > LEVEL * np.linalg.norm(normals, axis=1)))


def _blocks(rows: Floats) -> list[Floats]:
    """Small enough for what is worked out from one to stay in the processor's cache."""
    return np.array_split(rows, rows.size // 100_000 + 1)


def _digest(solids: Solids, contents: Contents) -> str:
    """In single precision, so that another computer's rounding gives the same."""
    fields, capsules = solids.height_fields, solids.capsules
    numbers = (
        solids.triangles,
        solids.surfaces,
        [(*each.one_end, *each.other_end, each.radius, each.surface) for each in capsules],
        [(*each.corner, each.cell_x, each.cell_z, each.surface) for each in fields],
        *(each.heights for each in fields),
        *(each.holes for each in fields if each.holes is not None),
        [(*vars(each.material).values(), each.layer, each.meets) for each in contents.surfaces],
    )
    digest = hashlib.sha256()
    for block in (block for each in numbers for block in _blocks(np.asarray(each))):
        digest.update((np.round(np.asarray(block, np.float64), 6).astype("<f4") + 0).tobytes())
    return digest.hexdigest()[:32]
