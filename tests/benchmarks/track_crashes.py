"""Drives the sedan into scenes' walls and posts at 100 km/h, in the window.

python -m tests.benchmarks.track_crashes PICTURES SCENE...

A drive goes through if the middle of the car ever crosses the front of anything solid.
"""

import sys
from itertools import islice, pairwise, product
from math import cos, inf, sin, tau
from pathlib import Path

import numpy as np

from physics.core.vectors import UP, Quat, Vec3, add, along, length, rotate, sub, unit
from physics.world.ground import cast_ray
from tests.benchmarks.driven_window import driven_window, wait_until
from workbench.driving.keyboard import Key
from workbench.tracks.starts import footing
from workbench.tracks.track import Place
from workbench.unity.track.reading import read_contents

SPEED, RUN_UP, SECONDS, MOST = 100 / 3.6, 8.0, 2, 6
BUMPER, THIN = 0.6, 0.8  # m
HEADINGS = [tau * n / 12 for n in range(12)]


def cast(terrain, start, direction, reach):
    return cast_ray(terrain.near(start, reach), start, direction, reach)


def ahead_of(heading):
    return Vec3(sin(heading), 0.0, cos(heading))


def run_up(terrain, target, heading):
    """A place with room for a car, from which nothing else is in the way."""
    ahead, aside = ahead_of(heading), ahead_of(heading + tau / 4)
    start = along(target, ahead, -RUN_UP)
    corners = [along(along(start, ahead, z), aside, x) for x, z in product((-1, 1), (-2, 2))]
    if not all(footing(terrain, each, 2 * BUMPER) for each in (start, *corners)):
        return None
    eye = along(spot := footing(terrain, start).point, UP, BUMPER)
    is_clear = all(cast(terrain, each, ahead, 3.0).distance == inf for each in corners)
    is_hit = RUN_UP - 1.0 < cast(terrain, eye, ahead, 2 * RUN_UP).distance < RUN_UP + 1.0
    return Place("Run-up", spot, heading) if is_clear and is_hit else None


def walls(track):
    offsets = (Vec3(x, 20.0, z) for x, z in product((0, -40, 40, -120, 120, -300, 300), repeat=2))
    round_about = (footing(track.terrain, add(track.places[0].spot, each)) for each in offsets)
    spots = [*(place.spot for place in track.places), *(each.point for each in round_about if each)]
    for spot, heading in product(spots, HEADINGS):
        eye, ahead = along(spot, UP, BUMPER), ahead_of(heading)
        hit = cast(track.terrain, eye, ahead, 500.0)
        if hit.distance < inf and abs(hit.normal.y) < 0.7:
            yield run_up(track.terrain, along(eye, ahead, float(hit.distance)), heading)


def posts(track):
    meshes = read_contents(track.scene.file, lambda _: None).meshes
    feet = [
        each.piece.points[each.piece.points[:, 1] < each.piece.points[:, 1].min() + 1.0]
        for each in meshes
    ]
    tops = [
        (*each.mean(axis=0),)
        for each in feet
        if len(each) and np.ptp(each, axis=0)[::2].max() < THIN
    ]
    rods = (c for c in track.terrain.solids.capsules if 2 * c.radius < THIN)
    for point in islice(
        (*(min(c.one_end, c.other_end, key=lambda e: e.y) for c in rods), *tops), 200
    ):
        point = Vec3(*map(float, point))
        if ground := footing(track.terrain, add(point, Vec3(THIN, 2.0, 0.0)), 5.0):
            target = point._replace(y=ground.point.y + BUMPER)
            yield next(filter(None, (run_up(track.terrain, target, h) for h in HEADINGS)), None)


def goes_through(drive, began):
    run, middle = drive.between(began, drive.time), drive.vehicle.colliders[0].center
    rows = zip(
        *(run[name].tolist() for name in ("px", "py", "pz", "qx", "qy", "qz", "qw")), strict=True
    )
    path = [add(Vec3(*row[:3]), rotate(Quat(*row[3:]), middle)) for row in rows]
    steps = ((a, sub(b, a)) for a, b in pairwise(path) if 0.0 < length(sub(b, a)) < 5.0)
    return any(cast(drive.track.terrain, a, unit(d), length(d)).distance < inf for a, d in steps)


def drive_from(window, place, speed, seconds):
    window.live.reset(place)
    drive = window.live.drive
    drive.engine.set_speed(speed)
    began = drive.time
    window.live.hold({Key.ACCELERATE})
    for _ in range(2 * seconds):
        window.live.driving.advance(0.5)
        window.live.redraw()
    return goes_through(drive, began), bool(drive.between(began, drive.time)["body_contact"].any())


def main(pictures, *scenes):
    with driven_window() as window:
        for scene in map(Path, scenes):
            window.tracks.open(scene)
            wait_until(
                lambda: not window.files["A"].job and not window.viewport.models.awaits_scenery
            )
            track = window.live.drive.track
            tries = {
                "from each start": [(place, 0.0, 20) for place in track.places[:2]],
                "at posts": [(p, SPEED, SECONDS) for p in islice(filter(None, posts(track)), MOST)],
                "at walls": [(p, SPEED, SECONDS) for p in islice(filter(None, walls(track)), MOST)],
            }
            for kind, drives in tries.items():
                found = [drive_from(window, *each) for each in drives]
                through, touched = (sum(each[n] for each in found) for n in (0, 1))
                print(
                    f"{scene.stem}: {len(found)} {kind}, {touched} touched, {through} went through"
                )
            window.grab().save(str(Path(pictures, f"{scene.stem}.png")))


if __name__ == "__main__":
    main(*sys.argv[1:])
