"""A table's lines and cells, within the limits on its size."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from physics.core.params import InputError
from workbench.common.files import blaming

LONGEST_LINE = 100_000
MOST_STEPS = 5_000_000  # 27 hours at Unity's timestep, and about 3.5 GB for four wheels.
MOST_ROWS = MOST_STEPS + 100  # With room for titles.
TITLE_ROWS = 50  # How far down the header may be.
TOO_WIDE = (
    "has more values than the header has names; "
    "with decimal commas, separate the columns by semicolons"
)
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]|#+$)")  # Not a spreadsheet's #DIV/0! or ####.


@contextmanager
def lines_of(path: Path, text: str) -> Iterator[list[str]]:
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


def cells_of(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def is_remark(row: list[str]) -> bool:
    """Empty, or a comment."""
    return not "".join(row).strip() or bool(_COMMENT.match(row[0]))
