"""The unit in which the window shows road speeds. Cars and files always hold m/s."""

from typing import NamedTuple

from ui.settings import settings
from ui.viewport.dashboard import PER_METRE_PER_SECOND

_SETTING = "units/speed"


class SpeedUnit(NamedTuple):
    name: str
    factor: float  # From m/s.


SPEED_UNITS = tuple(SpeedUnit(*each) for each in PER_METRE_PER_SECOND.items())


def remembered_speed_unit() -> SpeedUnit:
    name = settings().value(_SETTING)
    return next((unit for unit in SPEED_UNITS if unit.name == name), SPEED_UNITS[0])


def remember_speed_unit(unit: SpeedUnit) -> None:
    settings().setValue(_SETTING, unit.name)
