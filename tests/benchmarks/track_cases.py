"""Checks the ground and terrain cases.

python -m tests.benchmarks.track_cases FOLDER cases.json

FOLDER holds each project as owner+name.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from physics.core.vectors import ZERO, Vec3
from physics.world.ground import ASPHALT, Terrain
from physics.world.solids import HeightField, Solids
from tests.benchmarks.projects import root_of
from workbench import load
from workbench.tracks.starts import footing, ground_at_start
from workbench.unity.track.loading import load_track
from workbench.unity.track.reading import read_contents
from workbench.unity.track.scenery import passes_through
from workbench.unity.track.terrain_data import read_terrain

NORMAL_TOLERANCE = 1e-3


def terrain_case(file, case):
    data = read_terrain(file)
    field = HeightField(ZERO, data.cell_x, data.cell_z, data.heights, 0)
    terrain = Terrain((), (ASPHALT,), solids=Solids(height_fields=[field]))
    trees = [Vec3(**each) for each in case["expected"]]
    return max(abs(footing(terrain, t._replace(y=t.y + 1)).point.y - t.y) for t in trees), True


def ground_case(file, case):
    expected, contents = case["expected"], read_contents(file, lambda _: None)
    point, normal, _ = ground_at_start(load_track(file), load(file, case["car"]))
    x, _, z = expected["wheels_middle"]
    counts = Counter(dict(contents.counts))
    counts["round"] = counts.pop("sphere", 0) + counts.pop("capsule", 0)
    under = [m.piece.name for m in contents.meshes if passes_through(m.piece, point, 1e-6)]
    holds = (
        +counts == expected["static_colliders"]
        and np.abs(np.subtract(normal, expected["normal"])).max() < NORMAL_TOLERANCE
        and (not under if expected["stands_on"] == "terrain" else expected["object"] in under)
    )
    return np.abs(np.subtract(point, (x, expected["ground_y"], z))).max(), holds


def main(folder, cases):
    checks, failed = {"terrain": terrain_case, "ground": ground_case}, 0
    for case in json.loads(Path(cases).read_text())["cases"]:
        if check := checks.get(case["kind"]):
            file = (root_of(folder, case) / case["open"]).resolve()
            error, holds = check(file, case)
            holds = holds and 1000 * error <= float(case["tolerance"].removesuffix(" mm"))
            failed += not holds
            print(f"{case['id']:10} {1000 * error:.2f} mm  {'holds' if holds else 'FAILS'}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
