"""What was read from a scene, kept until one of its project's files changes."""

from collections.abc import Callable
from pathlib import Path

from physics.core.vectors import Quat, Vec3
from physics.world.ground import Surface
from physics.world.materials import Combine, PhysicsMaterial
from physics.world.solids import Capsule, HeightField
from workbench.common.cache import Entry, source_digest
from workbench.common.files import (
    digest_of,
)
from workbench.common.progress import Progress, share_of
from workbench.meshes.looks import Paint, Piece
from workbench.meshes.mesh import Mesh
from workbench.tracks.track import Parked
from workbench.unity.assets import files_round
from workbench.unity.track.contents import Contents, Hint, Land, SolidMesh

_KINDS = (
    *(Contents, SolidMesh, Land, Hint, Parked, Piece, Mesh, Paint, Capsule, HeightField),
    *(Surface, PhysicsMaterial, Combine, Vec3, Quat),
)
_PACKAGES = (
    "workbench/common",
    "workbench/meshes",
    "workbench/tracks",
    "workbench/unity",
    "physics/world",
)


def cached(scene: Path, read: Callable[[Progress], Contents], progress: Progress) -> Contents:
    listing = _listing(scene.parent, share_of(progress, 0.0, 0.0))
    stamp = f"{source_digest(*_PACKAGES)} {listing}"
    return Entry(f"{digest_of(bytes(scene))}.track", stamp, _KINDS).value(read, progress)


def _listing(folder: Path, keep_alive: Progress) -> str:
    """An asset that is added, moved or restored may change what a reference finds."""
    names = set(map(str, files_round(folder, keep_alive)))
    assets = (name for name in names if name.endswith(".meta") or f"{name}.meta" in names)
    return digest_of(ascii(sorted(assets)).encode())
