"""How many public vehicle models give up their wheels by shape, and drive well with them.

    python -m tests.benchmarks.public_wheels FOLDER [--doctor]

A model counts if its path names a vehicle and its name is not that of a part or a prop. Of those
with as many triangles, such as one car in ten colours, only the first counts.
"""

import re
from argparse import ArgumentParser
from collections import Counter
from itertools import cycle
from pathlib import Path

from workbench import InputError
from workbench.building.feels import Feel
from workbench.building.from_model import car_from, fitted, posed_model
from workbench.doctor import examine
from workbench.meshes.model import MODEL_SUFFIXES
from workbench.meshes.reading import read_model
from workbench.unity.graphics.model_meta import read_meta

VEHICLE = re.compile(
    r"(?<![a-z])car(?![dpg]|to)|car[\W_\d]|vehic|truck|bus(?!h)|kart|van\b|jeep|suv|sedan|taxi"
    r"|police|bmw|audi|ferrari|porsche|lambo|buggy|coupe|ambul|tractor",
    re.IGNORECASE,
)
OTHER = re.compile(
    r"wheel(?!e[dr])|t[iy]r[e_]|prop|icon|attach|_01_|env_|road([_ ]|$)|stop|station|bike|boat|ship"
    r"|plane|engine|exhaust|spoiler|kit|colli|chassis|body|cart|train|constr|barric|tank\d?$"
    r"|(left|right|top)$|light|zone|repair|rig_|anim|scenes|floor|hat_|steer|concess|base|ramp"
    r"|drawbar|_pose",
    re.IGNORECASE,
)


def vehicles(folder):
    seen = {0}
    for path in sorted(each for each in folder.rglob("*") if each.suffix.lower() in MODEL_SUFFIXES):
        if VEHICLE.search("/".join(path.parts[-3:])) and not OTHER.search(path.stem):
            try:
                pieces = read_model(path, read_meta(path).settings).pieces()
                triangles = sum(len(piece.mesh.triangles) for piece in pieces)
            except InputError:
                continue
            if triangles not in seen:
                seen.add(triangles)
                yield path


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--doctor", action="store_true", help="examines each, in each feel in turn")
    options, totals = parser.parse_args(), Counter()
    for path, feel in zip(vehicles(options.folder), cycle(Feel)):
        totals["models"] += 1
        try:
            fit = fitted(posed_model(path), feel)
        except InputError as error:
            totals["refused"] += 1
            print(error)
            continue
        wheels = len(fit.posed.split[1])
        found = examine(car_from(fit)) if options.doctor else []
        faults = [(each.severity.name.lower(), each.rule) for each in found]
        totals.update(["with wheels" if wheels else "without", *{kind for kind, _ in faults}])
        print(f"{path.name:40} {wheels:2} wheels {feel.key:8}", *map(" ".join, faults), flush=True)
    print(dict(totals))


if __name__ == "__main__":
    main()
