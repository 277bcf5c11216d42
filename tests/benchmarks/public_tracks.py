"""Loads scenes as tracks and drives the sedan in each.

python -m tests.benchmarks.public_tracks SCENE...

Times are of the processor: for reading, and then for preparing to draw. The cache starts empty.
"""

import os
import sys
import tempfile
from pathlib import Path
from time import process_time

from ui.viewport.models.cached_scenery import CachedScenery
from workbench import DivergedError, InputError, load
from workbench.driving.simulation import drive_on
from workbench.unity.track.loading import load_track

SECONDS = 3.0


def row(scene, car):
    times = []
    for _ in range(2):
        began = process_time()
        track = load_track(scene)
        loaded = process_time()
        CachedScenery(track.scenery).whole(None)
        times.append(f"{loaded - began:5.2f} + {process_time() - loaded:5.2f} s")
    run = drive_on(track, car, SECONDS, {"throttle": 0.5}, 0.0)
    drawn = sum(len(piece.mesh.triangles) for piece in track.scenery)
    return (
        f"first {times[0]}, cached {times[1]}, "
        f"{len(track.terrain.solids.triangles):7} solid, {drawn:8} drawn, "
        f"went {run['distance'][-1]:4.1f} m and {run['py'][-1] - run['py'][0]:+5.1f} m up"
    )


def main(*scenes):
    with tempfile.TemporaryDirectory() as os.environ["WORKBENCH_HOME"]:
        car = load("sedan")
        for scene in map(Path, scenes):
            try:
                print(f"{row(scene, car)}  {scene}", flush=True)
            except (InputError, DivergedError) as error:
                print(f"refused: {error}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
