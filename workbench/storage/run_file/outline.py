"""What every format of a run has: its cars, and its clips with their edits and resets.

`cars` has each version of the car, with a preset's keys and the same number of wheels. `car` is
the index of the open one, and `name` is its name. `surfaces` has each version of the user's
surfaces, in the form of `surfaces_file`. `clips` are the parts of the drive, in order, each with:

- `edits`: indices into `cars`, applied in order before its first step. The first clip needs one.
- `reset`: where the car is then placed, if anywhere, in the form of `track_marks`.
- `surfaces`: an index into `surfaces`. Without it, the ground is the track's own.
- `keys`: whether its inputs are keys, which go through the car's ramps.
- `steps`: its length.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.cars.car import Car
from workbench.common.files import MEGABYTE, blaming
from workbench.common.progress import Progress
from workbench.common.trees import field
from workbench.driving.history import KEPT_STEPS
from workbench.driving.tape import MOST_CUES, Cue
from workbench.storage.run_file.programs import CarReader
from workbench.storage.surfaces_file import surfaces_of
from workbench.storage.track_marks import place_in, place_tree
from workbench.tracks.surfaces import Surfaces
from workbench.tracks.track import Track

FORMAT = 4
SUFFIX = ".hwrun"
LARGEST = 64 * MEGABYTE
MOST_EDITS = 10 * MOST_CUES


class Outline(NamedTuple):
    car: Car  # The one that was open.
    cues: list[Cue]
    steps: int


def clip_tree(
    cue: Cue, steps: int, numbers: Mapping[Vehicle, int], grounds: Mapping[Surfaces, int]
) -> dict[str, Any]:
    tree: dict[str, Any] = {"edits": [numbers[car] for car in cue.edits]}
    if cue.surfaces in grounds:
        tree["surfaces"] = grounds[cue.surfaces]
    if cue.place:
        tree["reset"] = place_tree(cue.place)
    return tree | {"keys": cue.are_keys, "steps": steps}


def outline_of(tree: dict[str, Any], track: Track, progress: Progress | None) -> Outline:
    cars = field(tree, "cars", list)
    reader = CarReader(field(tree, "op_lists", list) if "op_lists" in tree else [])

    @cache
    def parsed(index: int) -> Vehicle:
        if progress:
            progress(index / len(cars))
        with blaming(f"cars.{index}"):
            return reader.vehicle_of(cars[index])

    def vehicle_at(index: object) -> Vehicle:
        if type(index) is not int or not 0 <= index < len(cars) or type(cars[index]) is not dict:
            raise InputError(f"cars has no car number {index!r:.20}")
        return parsed(index)

    grounds = field(tree, "surfaces", list) if "surfaces" in tree else []

    @cache
    def surfaces_at(index: int) -> Surfaces:
        if not 0 <= index < len(grounds):
            raise InputError(f"surfaces has no entry number {index!r:.20}")
        with blaming(f"surfaces.{index}"):
            return surfaces_of(grounds[index], track)

    car = Car(field(tree, "name", str), vehicle_at(tree.get("car")))
    cues, step, vehicle = list[Cue](), 0, car.vehicle
    if not 0 < len(field(tree, "clips", list)) <= MOST_CUES:
        raise InputError(f"clips must number from 1 to {MOST_CUES}")
    if sum(len(field(clip, "edits", list)) for clip in tree["clips"]) > MOST_EDITS:
        raise InputError(f"it has more than {MOST_EDITS:,} edits")
    for index, clip in enumerate(tree["clips"]):
        with blaming(f"clips.{index}"):
            edits = tuple(map(vehicle_at, clip["edits"]))
            if any(len(each.wheels) != len(car.vehicle.wheels) for each in edits):
                raise InputError("the cars of a run must all have as many wheels")
            if not (cues or edits):
                raise InputError("the first clip needs a car in edits")
            place = place_in(clip["reset"]) if "reset" in clip else None
            vehicle = edits[-1] if edits else vehicle
            surfaces = Surfaces(track)
            if "surfaces" in clip:
                surfaces = surfaces_at(field(clip, "surfaces", int))
            cues.append(Cue(step, vehicle, field(clip, "keys", bool), surfaces, edits, place))
            if not 0 < field(clip, "steps", int) <= KEPT_STEPS - step:
                raise InputError(
                    f"steps must be at least 1, and at most {KEPT_STEPS} in the whole run"
                )
            step += clip["steps"]
    return Outline(car, cues, step)
