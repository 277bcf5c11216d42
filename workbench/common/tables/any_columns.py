"""A table whose columns are not known beforehand, and whose header may be missing."""

import re
from collections import Counter
from itertools import islice
from math import nan
from pathlib import Path

from physics.core.params import InputError
from workbench.common.files import MEGABYTE, read_text
from workbench.common.tables.columns import Column, DecimalMarks, Table, is_number
from workbench.common.tables.headings import is_unit, name_and_unit, unit_called
from workbench.common.tables.lines import TITLE_ROWS, TOO_WIDE, cells_of, is_remark, lines_of

LARGEST_TABLE = 16 * MEGABYTE
MOST_CELLS = LARGEST_TABLE  # Short rows under a wide header would fill far more than the file.
_DELIMITERS = ";\t|, "  # A decimal comma splits rows too, so the comma loses a tie.
_BLANKS = ("", "-", "nan", "na", "n/a", "#n/a", "null")
_NO_NUMBERS = "it has no row with two numbers; give slip and grip in two columns"

Row = list[str]


def read_table(path: Path) -> Table:
    """Every column that has a name or numbers. Two must have numbers."""
    with lines_of(path, read_text(path, LARGEST_TABLE)) as lines:
        top = list(islice(((i, text) for i, text in enumerate(lines) if text), 2 * TITLE_ROWS))
        splits = {mark: {i: cells_of(text, mark) for i, text in top} for mark in _DELIMITERS}
        delimiter = max(splits, key=lambda mark: sum(map(_share_of_numbers, splits[mark].values())))
        rows = {i: row for i, row in splits[delimiter].items() if any(row)}
        start, used = _first_row({i: row for i, row in rows.items() if not is_remark(row)})
        above = [i for i in rows if i < start]
        if delimiter == " ":
            rows |= {i: _spaced_header(lines[i], len(rows[start])) for i in above}
        names, units = _header([rows[i] for i in above], used, start + 1)
        width = len(names) or max(used[-1] + 1, len(rows[start]))
        columns = _named(names + [""] * width, units + [""] * width, width, used)
        _fill(columns, lines, start, delimiter, width, [names, units])
        table = Table(columns.values())
        if len(table) == 2:
            table.whole_rows(*table)  # There is no other column to choose.
        return table


def _numeric(row: Row) -> list[int]:
    return [index for index, cell in enumerate(row) if is_number(cell)]


def _share_of_numbers(row: Row) -> float:
    count = len(_numeric(row))
    return count / sum(map(bool, row)) if count >= 2 else 0.0


def _first_row(rows: dict[int, Row]) -> tuple[int, list[int]]:
    """Where the numbers start, and their columns. No one row decides: it may have gaps."""
    full = {i: found for i, row in rows.items() if len(found := _numeric(row)) >= 2}
    counts = Counter(index for found in full.values() for index in found)
    used = sorted(index for index, count in counts.items() if 2 * count >= len(full))
    if len(used) < 2:
        raise InputError(_NO_NUMBERS)

    def holds_figures(row: Row) -> bool:
        """An accountant's (0.5) and 0.5- count too, but not the 1 in a row of units."""
        cells = [cell for cell in row if cell.strip("()[]") != "1" and cell.lower() not in _BLANKS]
        if cells and all(is_unit(cell) and not is_number(cell.strip("()-")) for cell in cells):
            return False
        return any(is_number(row[index].strip("()-")) for index in used if index < len(row))

    # A title may hold numbers, so go up from the middle of them to the row that holds none.
    order = list(rows)
    at = order.index(list(full)[len(full) // 2])
    while at and (holds_figures(row := rows[order[at - 1]]) or _is_blank(row)):
        at -= 1
    # More numbers lie above that row if it only repeats the header, or is a fault among them.
    for earlier in range(at - 1):
        if all(full.get(i) == used for i in order[earlier : earlier + 2]):
            at = earlier
            while at and holds_figures(rows[order[at - 1]]):
                at -= 1
            break
    return order[at], used


def _is_blank(row: Row) -> bool:
    return all(cell.lower() in _BLANKS for cell in row)


def _spaced_header(text: str, width: int) -> Row:
    """Names may hold spaces too. If they cannot be matched to the columns, none is used."""
    text = text.strip("# ")
    splits = (cells_of(text, " "), re.split(r"(?<! ) +(?![ (\[])", text), re.split(r"  +", text))
    return next((row for row in splits if len(row) == width), [])


def _header(above: list[Row], used: list[int], line: int) -> tuple[Row, Row]:
    """The names, and the row of units under them. Either may be empty."""
    units: Row = []
    wide = [row for row in above if sum(map(bool, row)) >= 2]
    filled = [cell for cell in above[-1] if cell] if above else []
    has_names = any(row is not above[-1] and len(row) > used[-1] for row in wide)
    if has_names and filled and 2 * sum(map(is_unit, filled)) >= len(filled):
        units = above[-1]
        wide = [row for row in wide if row is not units]
    names = [row for row in wide[-2:] if len(row) > used[-1]]
    if wide and not names:
        raise InputError(f"line {line} {TOO_WIDE}")
    return names[-1] if names else [], units


def _named(names: Row, units: Row, width: int, used: list[int]) -> dict[int, Column]:
    columns: dict[int, Column] = {}
    taken = set()
    for index in sorted({*used, *(i for i in range(width) if names[i])}):
        name = names[index].lstrip("# ")
        unit = unit_called(units[index]) or name_and_unit(name)[1]
        if not name or name in taken:
            name = f"{name} column {index + 1}".strip()
        taken.add(name)
        columns[index] = Column(name, unit)
    return columns


def _fill(
    columns: dict[int, Column],
    lines: list[str],
    start: int,
    delimiter: str,
    width: int,
    headers: list[Row],
) -> None:
    marks, cells = DecimalMarks(), 0
    for line, text in enumerate(lines[start:], start + 1):
        row = cells_of(text, delimiter) if text else []
        if is_remark(row) or row in headers:
            continue
        if _numeric(row[width:]):
            raise InputError(f"line {line} {TOO_WIDE}")
        if (cells := cells + len(columns)) > MOST_CELLS:
            raise InputError(f"it has more than {MOST_CELLS:,} cells")
        for index, column in columns.items():
            cell, value = row[index] if index < len(row) else "", nan
            if not column.fault or is_number(cell):
                try:
                    value = nan if cell.lower() in _BLANKS else column.read(cell, line)
                except InputError as error:
                    column.fault = column.fault or str(error)
                else:
                    marks.check(cell, column.name, line)
            column.values.append(value)
