"""Columns of numbers in CSV, as programs, people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Collection, Mapping
from math import isfinite
from pathlib import Path

import numpy as np

from physics.params import InputError
from physics.telemetry import Series
from workbench.files import blaming, read_text, replacing

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 50  # How far down the header may be.


def read_columns(path: Path, wanted: Collection[str]) -> tuple[dict[str, Series], list[str]]:
    """The wanted columns that the file has, and the names of its others. `t` must be there."""
    lines = re.split(r"\r\n|\r|\n", read_text(path))
    with blaming(path):
        try:
            return _columns(lines, wanted)
        except csv.Error as error:
            raise InputError(f"this is not valid CSV: {error}") from None


def _columns(lines: list[str], wanted: Collection[str]) -> tuple[dict[str, Series], list[str]]:
    start, delimiter, names = _header(lines)
    used = {name: names.index(name) for name in wanted if name in names}
    if twice := [name for name in used if names.count(name) > 1]:
        raise InputError(f"it has two columns called {twice[0]}")
    width = max(index for index, name in enumerate(names) if name) + 1
    columns: dict[str, list[float]] = {name: [] for name in used}
    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        line = start + 1 + reader.line_num
        if not "".join(row).strip() or row[0].startswith("# "):
            continue
        if "".join(row[width:]).strip():
            cause = "with decimal commas, separate the columns by semicolons"
            raise InputError(f"line {line} has more values than the header has names; {cause}")
        for name, index in used.items():
            columns[name].append(_number(row[index] if index < len(row) else "", name, line))
        if len(times := columns["t"]) > 1 and times[-1] <= times[-2]:
            raise InputError(f"line {line}: t is {times[-1]:g}, after {times[-2]:g}; it must rise")
    if not columns["t"]:
        raise InputError("it has a header but no rows")
    others = [name for name in names if name and name not in used]
    return {name: np.array(values) for name, values in columns.items()}, others


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_TITLE_ROWS]):
        delimiter = max(_DELIMITERS, key=line.count)
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        # A name may carry its unit: "t (s)", "t [s]".
        names = [re.sub(r"\s*[(\[]s[)\]]$", "", cell.strip().lower()) for cell in cells]
        if "t" in names:
            return number, delimiter, [re.sub(r"[\s-]+", "_", name) for name in names]
    raise InputError("no header row names a column t, the time in seconds")


def _number(cell: str, name: str, line: int) -> float:
    text = cell.strip().replace("−", "-")
    try:
        value = float({"true": "1", "false": "0"}.get(text.lower(), text.replace(",", ".")))
    except ValueError:
        value = np.nan
    if not isfinite(value):
        raise InputError(f"line {line}: {name} is {cell!r:.40}; use a number")
    return value


def write_columns(path: Path, columns: Mapping[str, Series]) -> None:
    series = list(columns.values())
    with replacing(path) as file:
        file.write((",".join(columns) + "\n").encode())
        for start in range(0, len(series[0]), 10_000):
            block = io.BytesIO()
            rows = np.column_stack([values[start : start + 10_000] for values in series])
            np.savetxt(block, rows + 0.0, fmt="%.12g", delimiter=",")  # Adding 0 removes −0.
            file.write(block.getvalue())
