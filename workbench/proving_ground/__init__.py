"""The ground of the live drive, and the places on it that a car can jump to."""

from workbench.proving_ground.layout import (
    PLACES,
    PROVING_GROUND,
    RAMP_DEGREES,
    RUN_UP,
    START,
    Place,
)

__all__ = ["PLACES", "PROVING_GROUND", "RAMP_DEGREES", "RUN_UP", "START", "Place"]
