"""Columns of numbers, written as plain CSV."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from physics.sim.telemetry import Series
from workbench.common.files import replacing


def write_columns(path: Path, columns: Mapping[str, Series], nan: bytes = b"nan") -> None:
    series = list(columns.values())
    with replacing(path) as file:
        file.write((",".join(columns) + "\n").encode())
        for start in range(0, len(series[0]), 10_000):
            block = io.BytesIO()
            rows = np.column_stack([values[start : start + 10_000] for values in series])
            np.savetxt(block, rows + 0.0, fmt="%.12g", delimiter=",")  # Adding 0 removes −0.
            file.write(block.getvalue().replace(b"nan", nan))
