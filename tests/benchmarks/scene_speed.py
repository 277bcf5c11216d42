"""Times steps on scenes, the tree and its rays: python -m tests.benchmarks.scene_speed [SCENE...]

Times are of the processor, and each is set beside its yardstick in the same round. It needs a
display, to time a warm start.
"""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time

import numba
import numpy as np

from physics.core.compiler import register_kernels
from physics.core.vectors import Vec3
from physics.sim.engine import Engine, controls_of, warm_up
from physics.world.ground import cast_ray
from physics.world.scene_casts import EVERY_LAYER
from physics.world.solids import Solids
from tests.benchmarks.start_speed import WORKBENCH, seconds_for
from tests.benchmarks.step_speed import bullets, microseconds
from tests.solids import level_field, scene_of, triangles_of
from workbench import InputError, load
from workbench.tracks.starts import start_of
from workbench.unity.track.loading import load_track

ROUNDS = 5
STEPS, STRETCHES = 100, 10  # Steps are timed a stretch at a time.
STEERING = (-0.5, -0.2, -0.05, 0.0, 0.05, 0.2, 0.5)
RAYS = 200_000


def stretch_costs(track, car):
    """From the start at half throttle, into whatever is there, until the car falls off."""
    engine, start, costs = Engine(car.vehicle, track.terrain), start_of(track, car), []
    for steer in STEERING:
        engine.settle(start.spot, start.heading)
        controls = controls_of(throttle=0.5, steer=steer)
        for _ in range(STRETCHES):
            cost = microseconds(partial(engine.run, STEPS, controls), STEPS)
            if engine.state.body.velocity.y < -15.0:
                break
            costs.append(cost)
    return costs


def steps_on(scene, car):
    track, medians, worst, peers = load_track(scene), [], [], []
    for _ in range(ROUNDS):
        peers.append(microseconds(partial(bullets(car).run, 3000), 3000))
        costs = stretch_costs(track, car)
        medians.append(median(costs))
        worst.append(max(costs))
    ratio, solids = median(np.divide(medians, peers)), track.terrain.solids
    print(
        f"{median(medians):6.2f} µs a step, {ratio:4.2f} of Bullet's; slowest stretch "
        f"{median(worst):6.1f} µs; {len(solids.triangles):7} triangles, "
        f"{len(solids.height_fields)} terrains: {scene}",
        flush=True,
    )
    return ratio


def hills(triangles):
    """The same square kilometre however fine it is, with its triangles in no order."""
    field = level_field(500.0, round((triangles / 2) ** 0.5))
    z, x = np.indices(field.heights.shape) * field.cell_x
    mesh = triangles_of(replace(field, heights=10 * np.sin(x / 40) * np.cos(z / 55)))
    return scene_of(np.random.default_rng(0).permutation(mesh))


def tree_seconds(terrain):
    fresh = replace(terrain, solids=Solids(terrain.solids.triangles, terrain.solids.surfaces))
    start = process_time()
    assert fresh.ground
    return process_time() - start


@numba.njit(_nrt=False)
def hits(ground, starts):
    count = 0
    for i in range(len(starts)):
        start = Vec3(starts[i, 0], starts[i, 1], starts[i, 2])
        count += cast_ray(ground, start, Vec3(0.0, -1.0, 0.0), 1.5, EVERY_LAYER).distance < 1.5
    return count


def ray_costs(terrains, places):
    x, z = places
    starts = np.stack([x - 500, 10 * np.sin(x / 40) * np.cos(z / 55) + 0.8, z - 500], axis=1)
    assert all(hits(each.ground, starts) == RAYS for each in terrains)
    return [
        [microseconds(partial(hits, each.ground, starts), RAYS) for each in terrains]
        for _ in range(ROUNDS)
    ]


def main(*scenes):
    warm_up()
    register_kernels()
    car, ratios = load("sedan"), []
    for scene in map(Path, scenes):
        try:
            ratios.append(steps_on(scene, car))
        except InputError as error:
            print(f"refused: {error}")
    if ratios:
        print(f"{len(ratios)} scenes: median {median(ratios):.2f}, most {max(ratios):.2f}; goal 3")
    coarse, fine = hills(50_000), hills(500_000)
    seconds = median(tree_seconds(fine) for _ in range(ROUNDS))
    start = median(seconds_for(WORKBENCH)[0] for _ in range(ROUNDS))
    print(f"Tree of 500,000 triangles: {seconds:.2f} s, {seconds / start:.2f} of a warm start")
    turn = np.arange(RAYS) * 0.4 / 400  # A ray every 0.4 m, round a circle.
    for name, places in (
        ("along a drive", 500 + 400 * np.array([np.cos(turn), np.sin(turn)])),
        ("at random", np.random.default_rng(1).uniform(1, 999, (2, RAYS))),
    ):
        few, many = np.transpose(ray_costs((coarse, fine), places))
        print(
            f"A ray {name}: {median(few):.2f} µs in 50,000 triangles and {median(many):.2f} µs in "
            f"500,000; ratio {median(many / few):.2f}; goal 2"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
