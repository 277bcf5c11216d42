"""Numbers as the window shows them. Cars and files always hold m/s and watts."""

from collections.abc import Callable
from functools import partial
from math import floor, log10
from typing import NamedTuple

from ui.actions import Action
from ui.settings import settings
from workbench.common.sentences import in_units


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
POWER_UNITS = Unit("kW", 1e-3), Unit("hp", 1 / 745.69987158227)  # Mechanical horsepower.
CHOICES = {"speed": SPEED_UNITS, "power": POWER_UNITS}
_METRIC_SPEEDS = {"m/s": 1.0, "km/h": 1 / 3.6}  # In m/s.


class Units(NamedTuple):
    """The user's choice for each quantity."""

    speed: Unit = SPEED_UNITS[0]
    power: Unit = POWER_UNITS[0]

    @property
    def by_stored_unit(self) -> dict[str, Unit]:
        return {"m/s": self.speed, "W": self.power}

    def worded(self, text: str) -> str:
        """A finding, a test's reason, a metric's label or a tip, in these units."""
        return in_units(text, self.by_stored_unit)


def unit_actions(current: Callable[[], Units], choose: Callable[[Units], None]) -> list[Action]:
    """The rows of the Units menu. Each has its unit's name in lower case as its id."""

    def take(quantity: str, unit: Unit) -> None:
        choose(current()._replace(**{quantity: unit}))

    return [
        Action(
            unit.name.lower(),
            f"{quantity.title()} in {unit.name}",
            partial(take, quantity, unit),
            checked=partial(lambda each: each in current(), unit),
        )
        for quantity, units in CHOICES.items()
        for unit in units
    ]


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


def remembered_units() -> Units:
    def remembered(quantity: str) -> Unit:
        name, units = settings().value(f"units/{quantity}"), CHOICES[quantity]
        return next((unit for unit in units if unit.name == name), units[0])

    return Units(*map(remembered, Units._fields))


def remember_units(units: Units) -> None:
    for quantity, unit in units._asdict().items():
        settings().setValue(f"units/{quantity}", unit.name)
