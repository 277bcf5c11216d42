"""Saves the newest part of a drive that fits in a file, which is usually all of it."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from physics.car.scripted import as_started, on_ground, program_of
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.core.records import copied, joined
from physics.sim.engine import Samples
from workbench.common.files import MEGABYTE, write_bytes
from workbench.common.progress import Progress, tracked
from workbench.common.trees import MOST_TABLES
from workbench.driving.drive import Drive
from workbench.driving.tape import Cue, Section
from workbench.storage.run_file.blocks import MOST_BLOCKS, MOST_NUMBERS, encoded
from workbench.storage.run_file.columns import Steps, columns_for
from workbench.storage.run_file.ground import ground_tree
from workbench.storage.run_file.outline import FORMAT, LARGEST, MOST_EDITS, clip_tree
from workbench.storage.run_file.programs import MOST_OPS_IN_ALL, CarWriter, size_of
from workbench.storage.surfaces_file import surfaces_tree
from workbench.tracks.surfaces import Surfaces


class Saved(NamedTuple):
    seconds: float
    is_whole: bool  # Or else the start of the drive was left out.


def write_run(drive: Drive, name: str, path: Path) -> Saved:
    return run_writer(drive, name, path)(None)


def run_writer(drive: Drive, name: str, path: Path) -> Callable[[Progress | None], Saved]:
    """Takes a copy of the drive, so that another thread may write it while the drive goes on."""
    sections = drive.tape.sections()
    if not sections:
        raise InputError(f"{path}: not written, for the car has not run a single step")
    samples = Samples(*map(copied, drive.recorded()))
    head = {"run_format": FORMAT, "name": name, **ground_tree(drive, path), "car": 0}
    return partial(_write, path, head, drive.vehicle, sections, samples)


def _write(
    path: Path,
    head: dict[str, Any],
    vehicle: Vehicle,
    sections: list[Section],
    samples: Samples,
    progress: Progress | None,
) -> Saved:
    as_run = partial(on_ground, is_scene=sections[0].clips[0].cue.surfaces.terrain.is_scene)
    columns = columns_for(as_run(cue.vehicle) for section in sections for cue, _ in section.clips)
    first, writer = sections[0].start, CarWriter()
    numbers, cars, blocks = {vehicle: 0}, [writer.tree_of(as_run(vehicle))], list[dict[str, Any]]()
    grounds, surfaces = dict[Surfaces, int](), list[dict[str, Any]]()
    room = np.array([LARGEST, MOST_TABLES, MOST_NUMBERS, MOST_EDITS, MOST_BLOCKS, MOST_OPS_IN_ALL])
    op_lists = list(writer.op_lists)
    empty = {"cars": cars, "op_lists": op_lists, "surfaces": [], "clips": [], "blocks": []}
    room -= _cost(
        head | empty | {"columns": columns.names}, ops=size_of(program_of(as_run(vehicle)))
    )
    for section in tracked(sections[::-1], progress, every=1):
        controls = joined([clip.controls for clip in section.clips])
        rows = slice(section.start - first, section.start - first + len(controls))
        steps = Steps(samples.body[rows], samples.wheels[rows], controls, section.states())
        table = columns.table_of(steps)
        block = {"steps": len(table), "data": encoded(table)}
        cues = [(cue, len(part)) for cue, part in section.clips]
        cues.append(_cues_of([section])[0])  # The file may come to begin with it.
        edits = [car for cue, _ in cues for car in cue.edits]
        known = len(numbers)
        for car in edits:
            numbers.setdefault(car, len(numbers))
        new_cars = [writer.tree_of(as_run(car)) for car in list(numbers)[known:]]
        new_op_lists = writer.op_lists[len(op_lists) :]
        ops = sum(size_of(program_of(as_run(car))) for car in list(numbers)[known:])
        for cue, _ in cues:
            if cue.surfaces != Surfaces(cue.surfaces.track):
                grounds.setdefault(cue.surfaces, len(grounds))
        new_surfaces = [surfaces_tree(each) for each in list(grounds)[len(surfaces) :]]
        clips = [clip_tree(cue, count, numbers, grounds) for cue, count in cues]
        room -= _cost(
            [block, new_cars, new_op_lists, new_surfaces, clips], table.size, len(edits), 1, ops
        )
        if (room < 0).any():
            break
        cars += new_cars
        op_lists += new_op_lists
        surfaces += new_surfaces
        blocks.insert(0, block)
    if not blocks:
        raise InputError(f"{path}: not written, for its cars alone exceed {LARGEST // MEGABYTE} MB")
    kept = sections[-len(blocks) :]
    cues = _cues_of(kept)
    clips = [clip_tree(cue, count, numbers, grounds) for cue, count in cues]
    tree = head | {"cars": cars, "surfaces": surfaces, "clips": clips}
    tree |= {"op_lists": op_lists} if op_lists else {}
    tree |= {"columns": columns.names, "blocks": blocks}
    write_bytes(path, _text_of(tree).encode())
    seconds = sum(count * as_started(cue.vehicle).simulation.fixed_timestep for cue, count in cues)
    return Saved(seconds, kept[0].start == 0)


def _cues_of(sections: list[Section]) -> list[tuple[Cue, int]]:
    """With the steps of each. The first names its car, and sections that only go on are joined."""
    (opening, controls), *others = (clip for section in sections for clip in section.clips)
    cues = [(replace(opening, edits=(opening.vehicle,)), len(controls))]
    for cue, controls in others:
        last, count = cues[-1]
        if cue.edits or cue.place or cue.manner != last.manner:
            cues.append((cue, len(controls)))
        else:
            cues[-1] = (last, count + len(controls))
    return cues


def _cost(
    tree: object, numbers: int = 0, edits: int = 0, blocks: int = 0, ops: int = 0
) -> list[int]:
    """What it takes of each limit that the reader has."""
    text = _text_of(tree)
    return [len(text), text.count("[") + text.count("{"), numbers, edits, blocks, ops]


def _text_of(tree: object) -> str:
    return json.dumps(tree, separators=(",", ":"))
