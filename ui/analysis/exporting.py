"""The plots as files."""

from pathlib import Path

from PySide6.QtCore import QBuffer

from ui.analysis.overlay import of_b
from ui.analysis.stack import Stack
from workbench.common.files import write_bytes
from workbench.common.tables import write_columns

_IN_ASCII = str.maketrans({"°": "deg", "²": "^2", "·": " ", "×": "x"})  # For any spreadsheet.


def write_csv(path: Path, stack: Stack) -> None:
    """Every step on show. A cell is a number or starts with a channel's name: none is a formula."""
    data, rows = stack.data, stack.rows
    channels = [("t", "s", 1.0), ("distance", "m", 1.0)]
    for quantity in (lane.quantity for lane in stack.lanes):
        for trace in quantity.traces:
            unit = (quantity.unit or trace.name or "-").translate(_IN_ASCII)
            channels.append((trace.channel, unit, trace.factor))
    channels += [(of_b(name), unit, factor) for name, unit, factor in channels]
    columns = {
        f"{name} ({unit})": data[name][rows] * factor
        for name, unit, factor in channels
        if name in data
    }
    write_columns(path, columns, nan=b"")


def write_png(path: Path, stack: Stack) -> None:
    buffer = QBuffer()
    stack.picture().save(buffer, "PNG")
    write_bytes(path, bytes(buffer.data().data()))
