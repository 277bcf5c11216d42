"""Ticks, round numbers and lines, also for plots that do without pyqtgraph."""

from math import ceil, floor, log10

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QFont, QPolygonF
from shiboken6 import VoidPtr

LABEL_PIXELS = 14
AXIS_COLOUR = "#5A5A5A"
ROUND_STEPS = 1, 1.5, 2, 3, 4, 6, 8, 10
PREFIXES = ("", "k", "M", "G", "T")


def tick_font() -> QFont:
    font = QFont()
    font.setPixelSize(10)
    return font


def round_ticks(low: float, high: float, least_gap: float) -> list[float]:
    decade = 10.0 ** floor(log10(least_gap))
    step = next(each * decade for each in (1, 2, 5, 10) if each * decade >= least_gap)
    return [step * count for count in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]


def round_down(value: float) -> float:
    decade = 10.0 ** floor(log10(max(value, 1e-9)))
    return max((step * decade for step in ROUND_STEPS if step * decade <= value), default=decade)


def round_up(value: float) -> float:
    """The next round number, so that an axis changes seldom."""
    decade = 10.0 ** floor(log10(max(value, 1e-9)))
    return next(step * decade for step in ROUND_STEPS if step * decade >= value)


def prefixed(value: float, digits: int = 3) -> str:
    """12,345 becomes 12.3k."""
    value = float(f"{value:.{digits}g}")
    power = sum(abs(value) >= 1000.0**each for each in range(1, len(PREFIXES)))
    return f"{value / 1000.0**power:g}{PREFIXES[power]}"


def polyline(x: ArrayLike, y: ArrayLike) -> QPolygonF:
    """Filled through its memory, since a call for each point would take too long."""
    points, line = np.column_stack([x, y]).astype(float), QPolygonF()
    if len(points):
        line.resize(len(points))
        memory = VoidPtr(line.data(), points.nbytes, True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory)[:] = points.ravel()  # type: ignore[call-overload]
    return line
