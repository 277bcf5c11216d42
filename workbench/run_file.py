"""Saved runs: JSON that holds a drive's cars, resets and inputs, from which it is driven again."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from physics.engine import DivergedError, controls_of
from physics.params import InputError
from physics.records import Records
from physics.telemetry import CONTROLS
from physics.vectors import Vec3
from physics.vehicle import Vehicle
from workbench.car import Car
from workbench.drive import Drive
from workbench.files import MEGABYTE, blaming, read_text, write_bytes
from workbench.history import KEPT_STEPS
from workbench.preset_file.values import tree_of, vehicle_of
from workbench.progress import Progress, tracked
from workbench.proving_ground import PROVING_GROUND, Place
from workbench.tape import MOST_CUES, Clip, Cue
from workbench.trees import parse_json

FORMAT = 1
SUFFIX = ".hwrun"
LARGEST = 64 * MEGABYTE
LARGEST_NUMBER = 1e9
MOST_EDITS = 10 * MOST_CUES


def write_run(drive: Drive, name: str, path: Path) -> float:
    """Returns the seconds saved. A run starts at rest, so it goes back to the oldest reset kept."""
    tape = drive.tape
    clips = tape.clips(tape.first, tape.end)
    start = next((index for index, clip in enumerate(clips) if clip.cue.place), None)
    if start is None:
        raise InputError(
            f"{path}: not written, for a run starts at a reset and the last one is no longer "
            "recorded; reset the car and drive again"
        )
    (opening, controls), cars = clips[start], dict[Vehicle, int]()
    clips = [Clip(replace(opening, edits=(opening.vehicle,)), controls), *clips[start + 1 :]]
    at_start = (
        tape.excerpt(drive.engine.terrain, opening.step, opening.step).engine_at_start().state
    )
    tree = {
        "run_format": FORMAT,
        "name": name,
        "start": {"time": float(at_start.time), "distance": float(at_start.distance)},
        "car": cars.setdefault(drive.vehicle, 0),
        "clips": [_clip_tree(clip, cars) for clip in clips],
        "cars": [tree_of(vehicle) for vehicle in cars],
    }
    data = json.dumps(tree, separators=(",", ":")).encode()
    if len(data) > LARGEST:
        raise InputError(f"{path}: not written, for it would exceed {LARGEST // MEGABYTE} MB")
    write_bytes(path, data)
    return float(drive.recorded().body["t"][-1] - at_start.time)


def _clip_tree(clip: Clip, cars: dict[Vehicle, int]) -> dict[str, Any]:
    cue, controls = clip
    tree: dict[str, Any] = {"edits": [cars.setdefault(car, len(cars)) for car in cue.edits]}
    if place := cue.place:
        tree["reset"] = {"name": place.name, **place.spot._asdict(), "heading": place.heading}
    tree |= {"keys": cue.are_keys, "steps": len(controls)}
    used = [name for name in CONTROLS if controls[name].any()]
    return tree | {"controls": {name: controls[name].tolist() for name in used}}


def read_run(path: Path, progress: Progress | None = None) -> tuple[Car, Drive]:
    """The car as it was when saved, and the drive, run to its end."""
    text = read_text(path, LARGEST)
    with blaming(path):
        tree = parse_json(text)
        version = tree.get("run_format") if isinstance(tree, dict) else None
        if type(version) is not int or version < 1:
            raise InputError("this is not a saved run, which has a whole number as run_format")
        if version > FORMAT:
            raise InputError(
                f"it has run format {version}, and this version reads {FORMAT}; upgrade"
            )
        return _run_of(tree, progress)


def _run_of(tree: dict[str, Any], progress: Progress | None) -> tuple[Car, Drive]:
    cars, start = _field(tree, "cars", list), _field(tree, "start", dict)

    @cache
    def parsed(index: int) -> Vehicle:
        with blaming(f"cars.{index}"):
            return vehicle_of(cars[index])

    def vehicle_at(index: object) -> Vehicle:
        if type(index) is not int or not 0 <= index < len(cars) or type(cars[index]) is not dict:
            raise InputError(f"cars has no car number {index!r:.20}")
        return parsed(index)

    car = Car(_field(tree, "name", str), vehicle_at(tree.get("car")))
    clips, step, vehicle = list[Clip](), 0, car.vehicle
    if not 0 < len(_field(tree, "clips", list)) <= MOST_CUES:
        raise InputError(f"clips must number from 1 to {MOST_CUES}")
    if sum(len(_field(clip, "edits", list)) for clip in tree["clips"]) > MOST_EDITS:
        raise InputError(f"it has more than {MOST_EDITS:,} edits")
    for index, clip in enumerate(tracked(tree["clips"], progress, every=1)):
        with blaming(f"clips.{index}"):
            edits = tuple(map(vehicle_at, _field(clip, "edits", list)))
            if any(len(each.wheels) != len(car.vehicle.wheels) for each in edits):
                raise InputError("the cars of a run must all have as many wheels")
            place = _place_of(clip["reset"]) if "reset" in clip else None
            if not (clips or (edits and place)):
                raise InputError("the first clip needs a car in edits, and a reset")
            vehicle = edits[-1] if edits else vehicle
            cue = Cue(step, vehicle, _field(clip, "keys", bool), edits, place)
            clips.append(Clip(cue, _controls_of(clip, KEPT_STEPS - step)))
            step += len(clips[-1].controls)
    drive = Drive(car.vehicle, PROVING_GROUND)
    try:
        drive.load(clips, _number(start, "time"), _number(start, "distance"))
    except DivergedError as error:
        raise InputError(str(error)) from None
    return car, drive


def _place_of(reset: Any) -> Place:
    spot = Vec3(*(_number(reset, axis) for axis in "xyz"))
    return Place(_field(reset, "name", str), spot, _number(reset, "heading"))


def _controls_of(clip: dict[str, Any], room: int) -> Records:
    if not 0 < (steps := _field(clip, "steps", int)) <= room:
        raise InputError(f"steps must be at least 1, and at most {KEPT_STEPS} in the whole run")
    controls = controls_of(throttle=np.zeros(steps))
    for name, values in _field(clip, "controls", dict).items():
        if name not in CONTROLS or not (limits := CONTROLS[name].limits):
            raise InputError(f"{name!r:.40} is not a control; they are {', '.join(CONTROLS)}")
        low, high = limits
        fits = type(values) is list and len(values) == steps
        if not (
            fits and all(type(each) in (int, float) and low <= each <= high for each in values)
        ):
            raise InputError(f"{name} must be {steps} numbers from {low:g} to {high:g}")
        controls[name] = values
    return controls


def _field(table: Any, name: str, *kinds: type) -> Any:
    if not isinstance(table, dict) or type(table.get(name)) not in kinds:
        raise InputError(f"{name} is missing, or is not of type {kinds[0].__name__}")
    return table[name]


def _number(table: Any, name: str) -> float:
    if not abs(value := _field(table, name, float, int)) <= LARGEST_NUMBER:
        raise InputError(f"{name} must be a number within ±{LARGEST_NUMBER:g}")
    return float(value)
