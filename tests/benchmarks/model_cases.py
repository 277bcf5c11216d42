"""Checks models against what Unity wrote of them, and hulls against an outside computation.

    python -m tests.benchmarks.model_cases FOLDER model-cases.json

FOLDER has each project as owner+name. `track_cases` has the cases of grounds and terrains.
"""

import json
import sys
from pathlib import Path

import numpy as np

from physics.core.vectors import Quat, axes_of
from physics.parts.mass import spread_of, volume_of
from tests.benchmarks.projects import root_of
from tests.workbench.meshes.writing import paths_in
from workbench import load
from workbench.unity.assets import guid_in
from workbench.unity.document import ClassId
from workbench.unity.graphics.model_ids import type_name
from workbench.unity.graphics.models import ImportedModel


def model_at(path):
    return ImportedModel(path, guid_in(Path(f"{path}.meta").read_bytes()))


def gap(found, expected):
    return float(np.abs(np.subtract(found, expected)).max())


def transforms(path, case):
    """Like the others, it yields each error as a share of its tolerance."""
    file = model_at(path).file
    for each in case["expected"]:
        node = file.nodes[paths_in(file).index(each["path"])]
        tolerance = max(1e-4 * np.linalg.norm(each["position"]), 1e-5)
        yield gap(node.position, each["position"]) / tolerance
        linear = np.transpose(axes_of(Quat(*each["rotation"]))) * each["scale"]
        yield gap(node.placement[:3, :3], linear) / (1e-3 * np.abs(linear).max())


def bounds(path, case):
    expected = case["expected"]
    geometry = model_at(path).meshes[int(expected["file_id"])]
    points, tolerance = geometry.mesh.used_points, 2e-4 * max(expected["size"])
    yield 0.0 if geometry.name == expected["mesh"] else np.inf
    yield gap(np.ptp(points, axis=0), expected["size"]) / tolerance
    yield gap((points.min(axis=0) + points.max(axis=0)) / 2, expected["center"]) / tolerance


def ids(path, case):
    objects = model_at(path).prefab.objects
    for each in case["expected"]:
        found = objects[int(each["file_id"])]
        name = objects.get(found.link("m_GameObject"), found).require("m_Name").text
        is_right = (type_name(ClassId(found.class_id)), name) == (each["type"], each["path"])
        yield 0.0 if is_right else np.inf


def wheels(path, case):
    car = load(path, case["car"])
    names = [wheel.name for wheel in car.vehicle.wheels]
    for each in case["expected"]:
        wheel = car.vehicle.wheels[index := names.index(each["name"])]
        (looks,) = (found for found in car.looks().wheels if found.index == index)
        yield gap((*wheel.mount, wheel.radius), (*each["mount"], each["radius"])) / 1e-3
        yield gap((*looks.hub, looks.radius), (*each["mesh_center"], each["mesh_radius"])) / 1e-3
        yield 0.0 if each["mesh"] in (piece.name for piece in looks.pieces) else np.inf


def mass(path, case):
    colliders, expected = load(path, case["car"]).vehicle.colliders, case["expected"]
    spread = spread_of(colliders)
    inertia = case["mass"] * np.array(spread.tensor)
    yield abs(sum(map(volume_of, colliders)) / expected["volume"] - 1) / 1e-3
    yield gap(spread.centre, expected["center_of_mass"]) / 1e-3
    yield gap(inertia, expected["inertia"]) / (1e-3 * inertia.max())
    yield gap(spread.centre, expected["physx_center_of_mass"]) / 1e-2
    yield gap(np.diag(inertia) / np.diag(expected["physx_inertia"]), 1.0) / 0.03


def main(folder, listed):
    checks = {each.__name__: each for each in (transforms, bounds, ids, wheels, mass)}
    worst = []
    for case in json.loads(Path(listed).read_text())["cases"]:
        if check := checks.get(case["kind"]):
            path = root_of(folder, case) / case["open"]
            worst.append(max(check(path, case)))
            print(f"{case['id']:14} {worst[-1]:.2f} of its tolerance", flush=True)
    print(f"{sum(each <= 1 for each in worst)} of {len(worst)} hold")
    return not worst or max(worst) > 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
