"""The user's own surfaces, which outlive a restart, and the form in which saved runs hold some.

`surfaces.json` has `format`, and under `tracks` an entry by each track's key, with:

- `added`: patches, each with a `name`, its start as `x`, `y` and `z`, and a `material` with the
  fields of a PhysicsMaterial.
- `edited`: such materials, by the name of their surface.
- `circuit`: the name of the surface that the circuit's road has been given, or empty.
"""

import json
from pathlib import Path
from typing import Any

from physics.car.paths import plain
from physics.core.params import InputError, checked, declared
from physics.core.vectors import Vec3
from physics.world.materials import PhysicsMaterial
from workbench.common.files import MEGABYTE, blaming, make_folder, write_bytes
from workbench.common.folders import user_folder, write_lock
from workbench.common.trees import field, number, require_known
from workbench.storage.versioned import read_versioned
from workbench.tracks.surfaces import Surfaces
from workbench.tracks.track import Track

FORMAT = 1
LARGEST = 4 * MEGABYTE
MOST_EDITED = 1000


def surfaces_path() -> Path:
    return user_folder() / "surfaces.json"


def surfaces_tree(surfaces: Surfaces) -> dict[str, Any]:
    added = [
        {"name": p.surface.name, **p.spot._asdict(), "material": plain(p.surface.material)}
        for p in surfaces.patches
    ]
    edited = {name: plain(material) for name, material in surfaces.edits}
    return {"added": added, "edited": edited, "circuit": surfaces.road}


def surfaces_of(tree: Any, track: Track) -> Surfaces:
    """An edit of a surface that the track no longer has is kept, and changes nothing."""
    surfaces, names = Surfaces(track), dict[str, str]()  # The track may have taken a name since.
    for index, patch in enumerate(field(tree, "added", list)):
        with blaming(f"added.{index}"):
            name, spot = field(patch, "name", str), Vec3(*(number(patch, axis) for axis in "xyz"))
            surfaces = surfaces.with_patch(name, _material_of(patch, "material"), spot)
            names[name] = surfaces.patches[-1].surface.name
    if len(edited := field(tree, "edited", dict)) > MOST_EDITED:
        raise InputError(f"edited has more than {MOST_EDITED:,} surfaces")
    materials = {}
    for name in edited:
        with blaming(f"edited.{name:.60}"):
            materials[names.get(name, name)] = _material_of(edited, name)
    road = field(tree, "circuit", str)
    return surfaces.with_materials(materials).with_road(names.get(road, road))


def _material_of(table: Any, key: str) -> PhysicsMaterial:
    fields, values = declared(PhysicsMaterial), field(table, key, dict)
    require_known(values, fields)
    return PhysicsMaterial(**{name: checked(fields[name], values[name], name) for name in values})


def read_surfaces(path: Path, track: Track) -> Surfaces:
    with blaming(path):
        return _of_track(_tracks_in(path), track)


def store_changes(path: Path, before: Surfaces, after: Surfaces) -> None:
    """Only what differs, so that another window's edits stay. An unreadable file is left alone."""
    make_folder(path.parent)
    with write_lock(), blaming(path):
        tracks = _tracks_in(path)
        if (stored := _of_track(tracks, after.track)) == before:
            stored = after
        else:
            for patch in set(before.patches).difference(after.patches).intersection(stored.patches):
                stored = stored.without(patch.surface.name)
            stored = stored.with_changes(before, after)
        tree = {"format": FORMAT, "tracks": tracks | {after.track.key: surfaces_tree(stored)}}
        write_bytes(path, json.dumps(tree, indent=1).encode() + b"\n")


def _of_track(tracks: dict[str, Any], track: Track) -> Surfaces:
    return surfaces_of(tracks[track.key], track) if track.key in tracks else Surfaces(track)


def _tracks_in(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    return dict(field(read_versioned(path, FORMAT, LARGEST), "tracks", dict))
