"""From cells to columns of numbers."""

import re
from collections.abc import Iterable
from math import isfinite, nan

import numpy as np

from physics.core.params import InputError
from physics.sim.telemetry import Series

_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_SIGNS = {"%": "%", "°": "deg"}  # Units that a cell may carry.
_FRACTION = re.compile(r"|ratio|\D{0,2}([01]\D{1,4})?1")  # Also a range: 0-1, -1..1.


def _value(cell: str) -> float:
    try:
        return float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        return nan


def is_number(cell: str) -> bool:
    return isfinite(_value(cell.rstrip("%°"))) and not cell.endswith(",")


def number(cell: str, name: str, line: int) -> float:
    value = _value({"true": "1", "false": "0"}.get(cell.strip().lower(), cell))
    if not isfinite(value):
        grouped = re.search(r"\d[.,\s']\d{3}[.,]\d|\d[\s']\d{3}", cell)
        cure = "a number without thousands separators" if grouped else "a number"
        raise InputError(f"line {line}: {name} is {cell!r:.40}; use {cure}")
    return value


class DecimalMarks:
    """1,500 is one and a half, unless another cell of the table has a decimal point."""

    def __init__(self) -> None:
        self._marks: set[str] = set()
        self._doubt = ""

    def check(self, cell: str, name: str, line: int) -> None:
        if mark := "." if "." in cell else "," if "," in cell else "":
            self._marks.add(mark)
            if not self._doubt and _THOUSANDS.fullmatch(cell):
                self._doubt = f"line {line}: {name} is {cell!r}"
            if self._doubt and len(self._marks) > 1:
                raise InputError(
                    f"{self._doubt}, and the file has both points and commas in its numbers; "
                    "save it with one decimal mark and no thousands separators"
                )


class Column:
    """Values stay in the header's unit. Where it names none, 5% is 0.05."""

    def __init__(self, name: str, unit: str) -> None:
        self.name, self.unit = name, unit
        self.values: list[float] = []
        self.fault = ""  # The first cell that could not be read, where reading went on.
        self._has_percent, self._bare = False, ""

    def read(self, cell: str, line: int) -> float:
        if not (sign := _SIGNS.get(cell[-1:])) or not is_number(cell):
            value = number(cell, self.name, line)
            if not self._bare and abs(value) > 1:
                self._bare = f"line {line}: {self.name} is {cell!r:.40}"
        else:
            value = number(cell[:-1], self.name, line)
            if sign == "%" and _FRACTION.fullmatch(self.unit):
                value, self.unit, self._has_percent = value / 100, self.unit or "ratio", True
            elif self.unit in ("", sign) or (
                sign == "%" and self.unit.rstrip("% ").endswith("100")
            ):
                self.unit = self.unit or sign
            else:
                raise InputError(
                    f"line {line}: {self.name} is {cell!r:.40} in a column of {self.unit:.40}; "
                    "use one unit"
                )
        if self._has_percent and self._bare:
            raise InputError(f"{self._bare} among percentages; give every value its % sign")
        return value


class Table(dict[str, Series]):
    """Columns by name. A cell that holds no number is NaN."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self.units: dict[str, str] = {}
        self._faults: dict[str, str] = {}
        for column in columns:
            self[column.name] = np.array(column.values)
            self.units[column.name], self._faults[column.name] = column.unit, column.fault

    def filled(self) -> list[str]:
        """The columns that hold any number."""
        return [name for name, values in self.items() if np.isfinite(values).any()]

    def whole_rows(self, *names: str) -> list[Series]:
        """These columns, less the rows where one is blank. Text matters only in a column in use."""
        for name in names:
            if self._faults[name] or name not in self.filled():
                raise InputError(self._faults[name] or f"the column {name} holds no numbers")
        whole = np.isfinite([self[name] for name in names]).all(axis=0)
        return [self[name][whole] for name in names]
