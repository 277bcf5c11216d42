"""Columns of numbers in CSV, as programs, people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from math import isfinite
from pathlib import Path

import numpy as np

from physics.params import InputError
from physics.telemetry import Series
from workbench.files import MEGABYTE, blaming, read_text, replacing
from workbench.simulation import MOST_STEPS

LARGEST_TABLE = 16 * MEGABYTE
LONGEST_LINE = 100_000
MOST_ROWS = MOST_STEPS + 100  # With room for titles.
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 50  # How far down the header may be.
_TOO_WIDE = (
    "has more values than the header has names; "
    "with decimal commas, separate the columns by semicolons"
)
_UNIT = r"[(\[].*[)\]]|[-%°]?|deg|rad|m/s|k?N"
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # Not a spreadsheet's #DIV/0!.
_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}[.,]\d{3}\s*")


def read_columns(path: Path, wanted: Collection[str]) -> tuple[dict[str, Series], list[str]]:
    """The wanted columns that the file has, and the names of its others. `t` must be there."""
    with _lines_of(path, read_text(path)) as lines:
        return _columns(lines, wanted)


def read_table(path: Path) -> dict[str, Series]:
    """Every column of numbers, of which there must be two. The header may be missing."""
    with _lines_of(path, read_text(path, LARGEST_TABLE)) as lines:
        # A decimal comma splits rows too, so the comma is tried last.
        for delimiter in ";\t|, ":
            rows = [_cells(line, delimiter) for line in lines[:_TITLE_ROWS]]
            start = next((i for i, row in enumerate(rows) if len(_numeric(row)) >= 2), None)
            if start is not None:
                return _table(lines, delimiter, start)
        raise InputError("it has no row with two numbers; give slip and grip in two columns")


@contextmanager
def _lines_of(path: Path, text: str) -> Iterator[list[str]]:
    with blaming(path):
        if max(text.count("\n"), text.count("\r")) > MOST_ROWS:
            raise InputError(f"it has more than {MOST_STEPS:,} rows")
        lines = re.split(r"\r\n|\r|\n", text)
        if max(map(len, lines)) > LONGEST_LINE:
            raise InputError(f"a line is longer than {LONGEST_LINE:,} characters")
        try:
            yield lines
        except csv.Error as error:
            raise InputError(f"this is not valid CSV: {error}") from None


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _numeric(row: list[str]) -> list[int]:
    return [index for index, cell in enumerate(row) if isfinite(_value(cell))]


def _holds_figures(row: list[str], used: list[int]) -> bool:
    """An accountant's (0.5) and 0.5- count too."""
    return len(row) > used[-1] and any(isfinite(_value(row[i].strip("()-"))) for i in used)


def _table(lines: list[str], delimiter: str, start: int) -> dict[str, Series]:
    rows = [_cells(line, delimiter) for line in lines[: start + 1]]
    used = _numeric(rows[start])
    while start and _holds_figures(rows[start - 1], used):
        start -= 1  # A row with a bad cell is not a header.
    # The names, and perhaps their units, are the rows above that are as wide as the numbers.
    above = [row for row in rows[:start] if sum(map(bool, row)) >= 2][-2:]
    headers = [row for row in above if len(row) > used[-1]]
    if above and not headers:
        raise InputError(f"line {start + 1} {_TOO_WIDE}")
    if len(headers) == 2 and not all(re.fullmatch(_UNIT, headers[1][index]) for index in used):
        del headers[0]
    columns: dict[str, list[float]] = {}
    for index in used:
        name = " ".join(row[index] for row in headers).lstrip("# ").strip()
        columns[name if name and name not in columns else f"{name} column {index + 1}".strip()] = []
    numbers = _Numbers()
    for line, text in enumerate(lines[start:], start + 1):
        row = _cells(text, delimiter) if text else []
        if not any(row) or _COMMENT.match(row[0]) or row in headers:
            continue
        if _numeric(row[len(headers[-1] if headers else rows[start]) :]):
            raise InputError(f"line {line} {_TOO_WIDE}")
        for index, (name, values) in zip(used, columns.items(), strict=True):
            values.append(numbers.read(row[index] if index < len(row) else "", name, line))
    if not all(columns.values()):
        raise InputError("every row of numbers is a comment")
    return {name: np.array(values) for name, values in columns.items()}


def _columns(lines: list[str], wanted: Collection[str]) -> tuple[dict[str, Series], list[str]]:
    start, delimiter, names = _header(lines)
    used = {name: names.index(name) for name in wanted if name in names}
    if twice := [name for name in used if names.count(name) > 1]:
        raise InputError(f"it has two columns called {twice[0]}")
    width = max(index for index, name in enumerate(names) if name) + 1
    columns: dict[str, list[float]] = {name: [] for name in used}
    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
    numbers = _Numbers()
    for row in reader:
        line = start + 1 + reader.line_num
        if not "".join(row).strip() or row[0].startswith("# "):
            continue
        if line == start + 2 and _is_units(row, used["t"]):
            continue
        if "".join(row[width:]).strip():
            raise InputError(f"line {line} {_TOO_WIDE}")
        for name, index in used.items():
            columns[name].append(numbers.read(row[index] if index < len(row) else "", name, line))
        if len(times := columns["t"]) > 1 and times[-1] <= times[-2]:
            raise InputError(f"line {line}: t is {times[-1]:g}, after {times[-2]:g}; it must rise")
    if not columns["t"]:
        raise InputError("it has a header but no rows")
    others = [name for name in names if name and name not in used]
    return {name: np.array(values) for name, values in columns.items()}, others


def _is_units(row: list[str], time_column: int) -> bool:
    time = "".join(row[time_column : time_column + 1]).strip(" ()[]").lower()
    return time in ("s", "sec", "seconds", "-") and not _numeric(row)


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:_TITLE_ROWS]):
        delimiter = max(_DELIMITERS, key=line.count)
        cells = _cells(line, delimiter)
        # A name may carry its unit: "t (s)", "t [s]".
        names = [re.sub(r"[(\[]s[)\]]$", "", cell.lower()).rstrip() for cell in cells]
        if "t" in names:
            return index, delimiter, [re.sub(r"[\s-]+", "_", name) for name in names]
    raise InputError("no header row names a column t, the time in seconds")


def _value(cell: str) -> float:
    try:
        return float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        return np.nan


def number(cell: str, name: str, line: int) -> float:
    value = _value({"true": "1", "false": "0"}.get(cell.strip().lower(), cell))
    if not isfinite(value):
        grouped = re.search(r"\d[.,\s']\d{3}[.,]\d", cell)
        cure = "a number without thousands separators" if grouped else "a number"
        raise InputError(f"line {line}: {name} is {cell!r:.40}; use {cure}")
    return value


class _Numbers:
    """A table's numbers. 1,500 is one and a half, unless another cell has a decimal point."""

    def __init__(self) -> None:
        self._marks: set[str] = set()
        self._doubt = ""

    def read(self, cell: str, name: str, line: int) -> float:
        value = number(cell, name, line)
        if mark := "." if "." in cell else "," if "," in cell else "":
            self._marks.add(mark)
            if not self._doubt and abs(value) >= 1 and _THOUSANDS.fullmatch(cell):
                self._doubt = f"line {line}: {name} is {cell.strip()!r}"
            if self._doubt and len(self._marks) > 1:
                raise InputError(
                    f"{self._doubt}, and the file has both points and commas in its numbers; "
                    "save it with one decimal mark and no thousands separators"
                )
        return value


def write_columns(path: Path, columns: Mapping[str, Series], nan: bytes = b"nan") -> None:
    series = list(columns.values())
    with replacing(path) as file:
        file.write((",".join(columns) + "\n").encode())
        for start in range(0, len(series[0]), 10_000):
            block = io.BytesIO()
            rows = np.column_stack([values[start : start + 10_000] for values in series])
            np.savetxt(block, rows + 0.0, fmt="%.12g", delimiter=",")  # Adding 0 removes −0.
            file.write(block.getvalue().replace(b"nan", nan))
