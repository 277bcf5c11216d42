"""Opens a run of any format."""

from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

import numpy as np

from physics.core.params import InputError
from physics.core.records import Records
from workbench.cars.car import Car
from workbench.common.files import blaming, read_text
from workbench.common.progress import Progress, never_falling, share_of, tracked
from workbench.common.trees import field, parse_json
from workbench.driving.drive import Drive, StoredSteps
from workbench.storage.run_file.blocks import (
    LONGEST_BLOCK,
    MOST_BLOCKS,
    MOST_COLUMNS,
    MOST_NUMBERS,
    decoded,
    encoded,
)
from workbench.storage.run_file.columns import INPUT, POSE, STATE, Columns, Table, columns_for
from workbench.storage.run_file.filling import Filler
from workbench.storage.run_file.format_1 import driven_again
from workbench.storage.run_file.ground import track_of
from workbench.storage.run_file.outline import FORMAT, LARGEST, Outline, outline_of
from workbench.tracks.proving_ground import PROVING_GROUND

MOST_NAMED = 5  # Channels in a caveat.


def read_run(path: Path, progress: Progress | None = None) -> tuple[Car, Drive]:
    """The car as it was when saved, and the drive, at its end. Show the drive's `caveat`."""
    text, progress = read_text(path, LARGEST), never_falling(progress)
    with blaming(path):
        tree = parse_json(text)
        version = tree.get("run_format") if isinstance(tree, dict) else None
        if type(version) is not int or version < 1:
            raise InputError("this is not a saved run, which has a whole number as run_format")
        if version > FORMAT:
            raise InputError(
                f"it has run format {version}, and this version reads up to {FORMAT}; upgrade"
            )
        if version == 1:
            outline = outline_of(tree, PROVING_GROUND, share_of(progress, 0.0, 0.2))
            return outline.car, driven_again(tree, outline)
        track, remark = track_of(tree, path, share_of(progress, 0.0, 0.2))
        outline = outline_of(tree, track, share_of(progress, 0.2, 0.3))
        drive = _as_driven(tree, outline, share_of(progress, 0.3, 1.0))
        drive.caveat = f"{remark} {drive.caveat}".strip()
        return outline.car, drive


def _as_driven(tree: dict[str, Any], outline: Outline, progress: Progress) -> Drive:
    names, blocks = field(tree, "columns", list), field(tree, "blocks", list)
    _check_sizes(names, blocks, outline.steps)
    columns = columns_for(cue.vehicle for cue in outline.cues)
    drive = Drive(outline.car.vehicle, outline.cues[0].surfaces.track)
    drive.restore(outline.cues, _stored_steps(names, blocks, outline, columns, progress))
    drive.caveat = _caveat(set(columns.names).difference(names))
    return drive


def _check_sizes(names: list[Any], blocks: list[Any], steps: int) -> None:
    """Before anything is unpacked."""
    if len(names) > MOST_COLUMNS:
        raise InputError(f"it has more than {MOST_COLUMNS:,} columns")
    if any(type(name) is not str for name in names) or len(set(names)) < len(names):
        raise InputError("columns must be names, each given once")
    if lacking := [name for name in ("t", *POSE) if name not in names]:
        raise InputError(f"columns lacks {', '.join(lacking)}")
    if len(names) * steps > MOST_NUMBERS:
        raise InputError(f"it holds more than {MOST_NUMBERS:,} numbers")
    if len(blocks) > MOST_BLOCKS:
        raise InputError(f"it has more than {MOST_BLOCKS:,} blocks")
    for index, block in enumerate(blocks):
        with blaming(f"blocks.{index}"):
            field(block, "data", str)
            if not 0 < field(block, "steps", int) <= LONGEST_BLOCK:
                raise InputError(f"steps must be from 1 to {LONGEST_BLOCK}")
    if (held := sum(block["steps"] for block in blocks)) != steps:
        raise InputError(f"its clips have {steps} steps, and its blocks {held}")


def _stored_steps(
    names: list[str], blocks: list[Any], outline: Outline, columns: Columns, progress: Progress
) -> Iterator[StoredSteps]:
    """A column that this version does not know is passed over."""
    theirs = [index for index, name in enumerate(names) if name in columns.index]
    ours = np.array([columns.index[names[index]] for index in theirs])
    is_complete = len(ours) == len(columns.names)
    filler = None if is_complete else Filler(columns, ours, outline.cues)

    def table_in(text: str, steps: int) -> Table:
        table = np.zeros((steps, len(columns.names)))
        table[:, ours] = decoded(text, steps, len(names))[:, theirs]
        return table

    start, time = 0, -inf
    for index, block in enumerate(tracked(blocks, progress, every=1)):
        unpack = partial(table_in, block["data"], block["steps"])
        with blaming(f"blocks.{index}"):
            columns.check(table := unpack())
            times = table[:, columns.index["t"]]
            if not (np.diff(times, prepend=time) > 0.0).all():
                raise InputError("t must rise from each step to the next")
        if filler:
            table = filler.filled(table, start)
            unpack = partial(decoded, encoded(table), *table.shape)
        steps = columns.steps_of(table)
        yield StoredSteps(steps.samples, steps.controls, partial(_states, columns, unpack))
        start, time = start + len(table), times[-1]


def _states(columns: Columns, unpack: Callable[[], Table]) -> Records:
    """They stay packed until a branch needs one: half an hour of them is 650 MB."""
    return columns.steps_of(unpack()).states


def _caveat(missing: set[str]) -> str:
    shown = (name for name in missing if not name.startswith((STATE, INPUT)))
    if not (channels := sorted({name.rpartition(".")[2] for name in shown})):
        return ""
    listed = ", ".join(channels[:MOST_NAMED]) + (" and more" if channels[MOST_NAMED:] else "")
    return f"This version worked out what the file does not hold: {listed}."
