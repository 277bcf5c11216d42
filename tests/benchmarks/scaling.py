"""What ten times the work costs in time and memory: python -m tests.benchmarks.scaling"""

import gc
import statistics
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

import workbench
from tests.benchmarks.step_speed import ours
from tests.benchmarks.thread_speed import SEDAN, sweep
from tests.prefabs import Prefab
from workbench.common.tables import write_columns
from workbench.export.formats import plan_export
from workbench.storage.input_file import run_inputs
from workbench.storage.loading import cars_in

ROUNDS = 5


def simulated(_, seconds):
    return partial(ours, SEDAN, seconds)


def written(folder, seconds):
    return lambda: write_columns(folder / "telemetry.csv", ours(SEDAN, seconds))


def swept(_, cars):
    return partial(sweep, ["step_steer"], cars, workers=1)


def inputs_read(folder, rows):
    times = np.arange(rows) * 0.02
    columns = {"t": times, "throttle": np.full(rows, 0.12), "steer": 0.1 * np.sin(times)}
    write_columns(folder / "inputs.csv", columns)
    return partial(run_inputs, SEDAN, folder / "inputs.csv")


def _scene(folder):
    (folder / "ProjectSettings").mkdir()
    return Prefab(folder / "Assets" / "Town.unity")


def _scene_of_objects(folder, count):
    scene = _scene(folder)
    scene.car()
    town = scene.object("Town")
    for index in range(count):
        scene.add("BoxCollider", scene.object(f"House {index}", town, (index, 0, 9)))
    return scene.save()


def objects_read(folder, count):
    return partial(workbench.load, _scene_of_objects(folder, count))


def objects_patched(folder, count):
    path = _scene_of_objects(folder, count)
    car = workbench.load(path).with_values({"rigidbody.mass": 1234})
    return lambda: plan_export(car, path).diff()


def instances_read(folder, count):
    scene = _scene(folder)
    house = scene.beside("House.prefab")
    root = house.object("House")
    house.add("BoxCollider", root)
    house.save()
    scene.car()
    for index in range(count):
        scene.stub(scene.place(house, [(root, "m_LocalPosition.x", index)]), root)
    return partial(workbench.load, scene.save())


def cars_read(folder, count):
    scene = _scene(folder)
    for index in range(count):
        scene.car(f"Car {index}", at=(5 * index, 0, 0))
    return partial(cars_in, scene.save())


CASES = {
    "seconds simulated": (simulated, 300),
    "seconds written as CSV": (written, 20),
    "cars in a sweep": (swept, 20),
    "rows of inputs": (inputs_read, 5000),
    "objects in a scene, read": (objects_read, 1000),
    "objects in a scene, patched": (objects_patched, 500),
    "prefab instances in a scene": (instances_read, 300),
    "cars in a scene": (cars_read, 8),
}


def cpu_seconds(work, times):
    gc.collect()
    start = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - start) / times


def peak_megabytes(work):
    """What Python and numpy allocate, over what was held before."""
    gc.collect()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def measure(cases):
    print(f"Ten times the size: CPU time, median of {ROUNDS} interleaved rounds, and peak memory")
    for name, (prepare, size) in cases.items():
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
            small, large = prepare(Path(one), size), prepare(Path(other), 10 * size)
            small()
            rounds = [(cpu_seconds(small, 3), cpu_seconds(large, 1)) for _ in range(ROUNDS)]
            less, more = peak_megabytes(small), peak_megabytes(large)
        print(
            f"{10 * size:10,} {name:28}{statistics.median(b for _, b in rounds):6.3f} s, ratio "
            f"{statistics.median(b / a for a, b in rounds):4.1f}; "
            f"{more:6.1f} MB, ratio {more / less:4.1f}",
            flush=True,
        )


if __name__ == "__main__":
    measure(CASES)
