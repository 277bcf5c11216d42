"""Times the viewport on scenes, beside the proving ground.

    python -m tests.benchmarks.scene_frames [SCENE.unity ...]

With no scene, it generates some. The camera turns once round at the start, after the detail has
settled. A frame's cost is the CPU time of all threads, as software OpenGL draws in several.
It needs a display.
"""

from argparse import ArgumentParser
from dataclasses import replace
from math import tau
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

import numpy as np
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication

from tests.ui.viewport.pieces import BALL, hills, piece, track_of
from ui.viewport import create_viewport, prepare_opengl
from ui.viewport.gl import GL
from workbench import load
from workbench.driving.drive import Drive
from workbench.meshes.looks import Paint
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.unity.track.loading import load_track

SIZE, FRAMES, SIDE = (900, 550), 60, 1000.0


def height(x, z):
    return 12.0 * np.sin((x - SIDE / 2) / 70) * np.sin((z - SIDE / 2) / 90)


def generated(cells, bushes):
    corner, grass = (-SIDE / 2, 0.0, -SIDE / 2), Paint((0.4, 0.55, 0.3))
    spots = np.random.default_rng(0).uniform(0.0, SIDE, (bushes, 2))
    balls = [
        piece(np.add(corner, (x, height(x, z) + 1.0, z)), 3.0, Paint((0.2, 0.4, 0.2)), BALL)
        for x, z in spots
    ]
    track = track_of(hills(100, SIDE / 100, height, corner))
    return replace(track, scenery=(hills(cells, SIDE / cells, height, corner, grass), *balls))


def frames(viewport, moment):
    """Each one's CPU time, wall time and triangles."""
    canvas = viewport.findChild(QOpenGLWidget)
    for _ in range(FRAMES):
        began = process_time(), perf_counter()
        viewport.panes["A"].camera.orbit(tau / FRAMES, 0.0)
        viewport.show_moment(moment, 1 / 60)
        canvas.makeCurrent()
        canvas.paintGL()
        GL.glFinish()
        yield process_time() - began[0], perf_counter() - began[1], canvas.drawn


def measured(viewport, track):
    vehicle = load("sedan").vehicle
    moment = Drive(vehicle, track, track.lap.grid if track.lap else None).moment()
    viewport.set_vehicle(vehicle)
    viewport.set_terrain(track.terrain)
    began = process_time()
    viewport.set_track(track)
    viewport.models.wait()
    preparing = process_time() - began
    viewport.snap_camera()
    list(frames(viewport, moment))
    return preparing, *map(median, zip(*frames(viewport, moment), strict=True))


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path)
    tracks = {path.name: lambda p=path: load_track(p) for path in parser.parse_args().scenes} or {
        "hills": lambda: generated(256, 0),
        "finer hills": lambda: generated(1024, 0),
        "hills with bushes": lambda: generated(512, 20_000),
    }
    prepare_opengl()
    app, viewport = QApplication([]), create_viewport()
    viewport.resize(*SIZE)
    viewport.show()
    app.processEvents()
    print(f"{'':26} {'triangles':>10} prepare s   drawn  CPU ms wall ms  ratio")
    for name, make in tracks.items():
        usual, track = measured(viewport, PROVING_GROUND)[1], make()
        preparing, cpu, wall, drawn = measured(viewport, track)
        triangles = sum(len(each.mesh.triangles) for each in track.scenery)
        times = f"{1e3 * cpu:7.1f} {1e3 * wall:7.1f} {cpu / usual:6.2f}"
        print(f"{name[:26]:26} {triangles:10,} {preparing:9.1f} {drawn:7.0f} {times}", flush=True)
    viewport.close()


if __name__ == "__main__":
    main()
