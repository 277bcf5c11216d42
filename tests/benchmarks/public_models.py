"""How many public projects' cars open, wear their own model, and have nothing guessed.

    python -m tests.benchmarks.public_models FOLDER projects.json [NAME ...]

With --files, every FBX and OBJ file is read instead.
"""

from collections import Counter

from tests.benchmarks.projects import car_of, chosen_projects, project_parser
from workbench import InputError
from workbench.analysis.probe import verdict_of
from workbench.meshes.looks import CarLooks
from workbench.meshes.model import MODEL_SUFFIXES
from workbench.meshes.reading import read_model
from workbench.unity.graphics.model_meta import read_meta


def try_car(project, totals):
    car = car_of(project)
    looks, verdict = car.looks() if car.looks else CarLooks(), verdict_of(car)
    is_the_games = not verdict.guesses and verdict.driven_by.value != "guess"
    is_the_games = is_the_games and verdict.checks.drives
    totals.update(open=1, own_model=bool(looks.triangles), nothing_guessed=is_the_games)
    wheels = f"{len(looks.wheels)}/{len(car.vehicle.wheels)}"
    row = f"{looks.triangles:9} {wheels} {verdict.driven_by.value:8} "
    remarks = [
        *map(str, verdict.guesses),
        *(n for n in car.notes if "own body" in n),
    ]
    return row + "\n        ".join(["nothing guessed" if is_the_games else "", *remarks])


def try_files(folder, totals):
    for path in sorted(folder.rglob("*")):
        if (kind := path.suffix.lower()) in MODEL_SUFFIXES and path.is_file():
            try:
                nodes = read_model(path, read_meta(path).settings).nodes
                totals["triangles"] += sum(
                    len(n.geometry.mesh.triangles) for n in nodes if n.geometry
                )
                totals[f"{kind} read"] += 1
            except InputError as error:
                is_pointer = "LFS pointer" in str(error)
                totals[f"{kind} {'Git LFS pointers' if is_pointer else 'refused'}"] += 1
                if not is_pointer:
                    print(error, flush=True)


def main():
    parser = project_parser(__doc__)
    parser.add_argument("--files", action="store_true")
    options, totals = parser.parse_intermixed_args(), Counter()
    for project in chosen_projects(options):
        name = project["repository"]
        totals["projects"] += 1
        if options.files:
            try_files(project["root"], totals)
            continue
        try:
            print(f"{name:60} {try_car(project, totals)}", flush=True)
        except InputError as error:
            print(f"{name:60} does not open: {error}", flush=True)
    print("; ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in totals.items()))


if __name__ == "__main__":
    main()
