"""A table of named columns against time: driver inputs, or a recording."""

import csv
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from physics.core.params import InputError
from workbench.common.files import read_text
from workbench.common.tables.columns import Column, DecimalMarks, Table, is_number
from workbench.common.tables.headings import SECONDS, name_and_unit, unit_called, words_of
from workbench.common.tables.lines import TITLE_ROWS, TOO_WIDE, cells_of, is_remark, lines_of

_DELIMITERS = ",;\t|"
_TIME = r"((elapsed|sim(ulation)?|game|fixed|run) ?)?time( ?(stamp|elapsed))?|elapsed|sec(ond)?s?"


class _Header(NamedTuple):
    line: int
    delimiter: str
    headings: list[str]
    places: dict[str, list[int]]  # For each wanted column, the headings that fit it best.


def read_columns(
    path: Path, wanted: Collection[str], aliases: Mapping[str, str] | None = None
) -> tuple[Table, list[str]]:
    """The wanted columns that the file has, and the headings of its others.

    `t` must be there, and is given in seconds. An alias is a pattern for a column's other names.
    Only a column that has one is found with a unit after its name, for the caller to convert.
    """
    with lines_of(path, read_text(path)) as lines:
        header = _header(lines, wanted, {"t": _TIME, **(aliases or {})})
        columns = {}
        for name, (index, *more) in header.places.items():
            if more:
                both = " and ".join(f"{header.headings[i]!r:.40}" for i in (index, more[0]))
                raise InputError(f"it has two columns called {name}, {both}; keep one")
            columns[index] = Column(name, name_and_unit(header.headings[index])[1])
        _fill(columns, lines, header)
        table = Table(columns.values())
        if (unit := table.units["t"] or "s") not in SECONDS:
            raise InputError(f"t is in {unit!r:.40}; use one of {', '.join(SECONDS)}")
        table["t"] *= SECONDS[unit]
        table.units["t"] = "s"
        return table, [name for i, name in enumerate(header.headings) if name and i not in columns]


def _header(lines: list[str], wanted: Collection[str], aliases: Mapping[str, str]) -> _Header:
    """The row that names most of the columns, since a title may say `Time` too."""
    found = []
    for line, text in enumerate(lines[:TITLE_ROWS], 1):
        delimiter = max(_DELIMITERS, key=text.count)
        headings = cells_of(text, delimiter if delimiter in text else " ")
        if "t" in (places := _places(headings, wanted, aliases)):
            found.append(_Header(line, delimiter if delimiter in text else " ", headings, places))
    if not found:
        raise InputError("no header row names a column t or time, the time in seconds")
    return max(found, key=lambda header: (len(header.places), header.delimiter != " "))


def _places(
    headings: list[str], wanted: Collection[str], aliases: Mapping[str, str]
) -> dict[str, list[int]]:
    """A column's own name comes first, then that name with a unit, and then an alias."""
    ranked: dict[str, dict[int, list[int]]] = {}
    for index, heading in enumerate(headings):
        if not heading or is_number(heading):
            continue
        stem = name_and_unit(heading)[0]
        names = [words_of(heading).replace(" ", "_"), stem if stem in aliases else ""]
        names += [name for name, pattern in aliases.items() if re.fullmatch(pattern, stem)]
        for rank, name in enumerate(names):
            if name in wanted:
                ranked.setdefault(name, {}).setdefault(rank, []).append(index)
                break
    return {name: ranked[name][min(ranked[name])] for name in wanted if name in ranked}


def _fill(columns: Mapping[int, Column], lines: list[str], header: _Header) -> None:
    width = max(index for index, name in enumerate(header.headings) if name) + 1
    time_at = header.places["t"][0]
    times, marks = columns[time_at].values, DecimalMarks()
    reader = csv.reader(lines[header.line :], delimiter=header.delimiter, skipinitialspace=True)
    for row in reader:
        line = header.line + reader.line_num
        if is_remark(row) or row == header.headings:
            continue
        if "".join(row[width:]).strip():
            raise InputError(f"line {line} {TOO_WIDE}")
        row += [""] * (width - len(row))
        if not times and _is_units(row, time_at):
            for index, column in columns.items():
                column.unit = unit_called(row[index]) or column.unit
            continue
        for index, column in columns.items():
            cell = row[index].strip()
            column.values.append(column.read(cell, line))
            marks.check(cell, column.name, line)
        if len(times) > 1 and times[-1] <= times[-2]:
            raise InputError(f"line {line}: t is {times[-1]:g}, after {times[-2]:g}; it must rise")
    if not times:
        raise InputError("it has a header but no rows")


def _is_units(row: list[str], time_at: int) -> bool:
    unit = unit_called(row[time_at])
    return unit in SECONDS or (not unit and not any(map(is_number, row)))
