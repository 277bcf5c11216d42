"""What each preset last wrote into its Unity file.

Applying leaves the preset itself alone, so without a receipt its own write would look like someone
else's, and a value set back to the imported one would look like no edit.
"""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from physics.params import InputError
from workbench.applying import Applied
from workbench.car import Car
from workbench.files import MEGABYTE, make_folder, read_bytes, read_text, write_bytes
from workbench.importing import digest_of
from workbench.library import user_folder
from workbench.merging import merged
from workbench.preset_file import read_preset, state_table, with_state
from workbench.trees import parse_json


def keep_receipt(preset: Path, applied: Applied) -> None:
    """A receipt that cannot be kept costs only a request to reload."""
    with suppress(InputError):
        stored = read_preset(preset)
        source, now = stored.unity_source, applied.car.unity_source
        earlier = _caught_up(stored, preset, applied.before.unity_source.digest)
        if source == now and (baseline := earlier.unity_source.baseline):
            # Only our own changes: the preset knows nothing of those that a reload brought in.
            baseline = merged(applied.before.vehicle, applied.car.vehicle, baseline)
            now = replace(now, baseline=baseline)
            receipt = {"was": state_table(source), "now": state_table(now)}
            make_folder(_place(preset).parent)
            write_bytes(_place(preset), json.dumps(receipt).encode())


def with_receipt(car: Car, preset: Path) -> Car:
    """A preset's car, knowing what has been applied from that preset since it was saved."""
    with suppress(InputError):
        if _place(preset).exists():
            return _caught_up(car, preset, digest_of(read_bytes(car.unity_source.file)))
    return car


def _caught_up(car: Car, preset: Path, digest_of_file: str) -> Car:
    source = car.unity_source
    if digest_of_file != source.digest:  # Else the write was undone, as by version control.
        with suppress(InputError, KeyError, TypeError, AttributeError):
            receipt = parse_json(read_text(_place(preset), 8 * MEGABYTE))
            # By way of a car, so that a field added since the receipt was kept changes nothing.
            was = with_state(replace(source, baseline=None), receipt["was"])
            if state_table(was) == state_table(source):
                return replace(car, source=with_state(source, receipt["now"]))
    return car


def _place(preset: Path) -> Path:
    return user_folder() / "receipts" / f"{digest_of(bytes(preset.resolve()))}.json"
