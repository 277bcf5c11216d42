"""The start and the lap line that the user has set in a scene, which outlive a restart.

Each scene has a JSON file under `tracks/`, with `format`, the scene's `file`, and a `start` and a
`lap_line` if they are set. Like a run's `reset`, each is a place: `name`, `x`, `y` and `z` in m,
`heading` in rad, and `speed` in m/s unless that is 0.
"""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from physics.core.params import InputError
from physics.core.vectors import Vec3
from workbench.common.files import blaming, digest_of, make_folder, write_bytes
from workbench.common.folders import user_folder
from workbench.common.trees import field, number
from workbench.storage.versioned import NewerFormatError, read_versioned
from workbench.tracks.track import Place

FORMAT = 1


@dataclass(frozen=True)
class Marks:
    start: Place | None = None
    lap_line: Place | None = None


def place_tree(place: Place) -> dict[str, Any]:
    tree = {"name": place.name, **place.spot._asdict(), "heading": place.heading}
    return tree | ({"speed": place.speed} if place.speed else {})


def place_in(tree: Any) -> Place:
    spot = Vec3(*(number(tree, axis) for axis in "xyz"))
    speed = number(tree, "speed") if "speed" in tree else 0.0
    return Place(field(tree, "name", str), spot, number(tree, "heading"), speed=speed)


def read_marks(scene: Path) -> Marks:
    if not os.path.lexists(file := file_for(scene)):
        return Marks()
    with blaming(file):
        tree = read_versioned(file, FORMAT)
        return Marks(**{name: place_in(tree[name]) for name in vars(Marks()) if name in tree})


def store_marks(scene: Path, marks: Marks) -> None:
    try:
        read_versioned(file := file_for(scene), FORMAT)
    except NewerFormatError as error:
        raise InputError(f"{file}: {error}") from None
    except InputError:
        pass  # What is damaged is of no use to anyone.
    places = {name: place_tree(place) for name, place in vars(marks).items() if place}
    make_folder(file.parent)
    write_bytes(file, json.dumps({"format": FORMAT, "file": str(scene), **places}).encode())


def file_for(scene: Path) -> Path:
    return user_folder() / "tracks" / f"{digest_of(bytes(scene))}.json"
