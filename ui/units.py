"""Numbers as the window shows them. Cars and files always hold speeds in m/s."""

from math import floor, log10
from typing import NamedTuple

from ui.settings import settings

_SETTING = "units/speed"


class Unit(NamedTuple):
    name: str = ""
    factor: float = 1.0  # From the stored value.

    def exact(self, value: float, digits: int = 6) -> str:
        shown = value * self.factor
        return f"{shown:z.0f}" if 10.0**digits <= abs(shown) < 1e9 else f"{shown:z.{digits}g}"

    def after(self, text: str) -> str:
        return f"{text} {self.name}".strip()

    def title(self, label: str) -> str:
        return f"{label} ({self.name})" if self.name else label


SPEED_UNITS = Unit("km/h", 3.6), Unit("mph", 3600.0 / 1609.344)
_METRIC_SPEEDS = {"m/s": 1.0, "km/h": 1 / 3.6}  # In m/s.


def shown_unit(own: str, speed: Unit) -> Unit:
    """For a metric whose values are in its `own` unit: speeds follow the user's choice."""
    if own in _METRIC_SPEEDS:
        return Unit(speed.name, _METRIC_SPEEDS[own] * speed.factor)
    return Unit(own)


def figure(value: float, size: float, sign: str = "") -> str:
    """To the third digit of `size`, so that a difference is no finer than what it is between."""
    decimals = min(max(2 - floor(log10(size or 1.0)), 0), 4)
    rounded = round(value, decimals) + 0.0
    return f"{rounded:{sign if rounded else ''}.{decimals}f}".replace("-", "−")


def remembered_speed_unit() -> Unit:
    name = settings().value(_SETTING)
    return next((unit for unit in SPEED_UNITS if unit.name == name), SPEED_UNITS[0])


def remember_speed_unit(unit: Unit) -> None:
    settings().setValue(_SETTING, unit.name)
