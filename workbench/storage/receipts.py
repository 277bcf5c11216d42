"""What each preset last wrote into its Unity file.

Applying leaves the preset itself alone, so without a receipt its own write would look like someone
else's, and a value set back to the imported one would look like no edit.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from physics.core.params import InputError
from workbench.cars.car import Car, UnitySource
from workbench.common.files import (
    MEGABYTE,
    digest_of,
    make_folder,
    read_bytes,
    read_text,
    write_bytes,
)
from workbench.common.folders import user_folder
from workbench.common.trees import parse_json
from workbench.preset_file import read_preset, state_table, with_state
from workbench.storage.applying import Applied

_DAMAGED = (InputError, OSError, KeyError, TypeError, AttributeError, ValueError)


def keep_receipt(preset: Path, applied: Applied) -> None:
    """A receipt that cannot be kept costs only a request to reload."""
    with suppress(InputError):
        source, now = read_preset(preset).unity_source, applied.car.unity_source
        if source == now and source.baseline:
            earlier = _updated_source(source, preset, applied.before.unity_source.digest)
            # Only our own changes: the preset knows nothing of those that a reload brought in.
            now = replace(now, baseline=applied.known_to(earlier).baseline)
            states = {"was": state_table(source), "now": state_table(now)}
            receipt = {"preset": str(preset.resolve()), "file": str(source.file), **states}
            make_folder(_receipt_path(preset).parent)
            write_bytes(_receipt_path(preset), json.dumps(receipt).encode())


def with_receipt(car: Car, preset: Path) -> Car:
    """A preset's car, knowing what has been applied from that preset since it was saved."""
    with suppress(InputError):
        if _receipt_path(preset).parent.is_dir():
            digest = digest_of(read_bytes(car.unity_source.file))
            return replace(car, source=_updated_source(car.unity_source, preset, digest))
    return car


def _updated_source(source: UnitySource, preset: Path, digest_of_file: str) -> UnitySource:
    if digest_of_file == source.digest:  # Any write was undone, as by version control.
        return source
    for receipt in _receipts(source, preset, digest_of_file):
        with suppress(*_DAMAGED):
            # By way of a car, so that a field added since the receipt was kept changes nothing.
            was = with_state(replace(source, baseline=None), receipt["was"])
            if state_table(was) == state_table(source):
                return replace(with_state(source, receipt["now"]), edited=frozenset())
    return source


def _receipts(source: UnitySource, preset: Path, digest_of_file: str) -> Iterator[Any]:
    """The preset's own, then those that it may have left under an earlier name, newest first."""
    with suppress(*_DAMAGED):
        yield _read(_receipt_path(preset))
    with suppress(OSError):
        for file in sorted(
            _receipt_path(preset).parent.glob("*.json"), key=lambda f: -f.stat().st_mtime
        ):
            with suppress(*_DAMAGED):
                receipt = _read(file)
                is_for_file = (
                    receipt["file"] == str(source.file)
                    or receipt["now"]["digest"] == digest_of_file
                )
                if is_for_file and not Path(receipt["preset"]).exists():
                    yield receipt


def _read(file: Path) -> Any:
    return parse_json(read_text(file, 8 * MEGABYTE))


def _receipt_path(preset: Path) -> Path:
    return user_folder() / "receipts" / f"{digest_of(bytes(preset.resolve()))}.json"
