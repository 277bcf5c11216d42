"""The model file that a car was made from, and how that sits on the car."""

from dataclasses import dataclass, field
from pathlib import Path

from physics.core.vectors import ZERO, Vec3


@dataclass(frozen=True)
class ModelLink:
    """The model is turned, then scaled along the car's axes, and then moved."""

    file: Path  # Absolute.
    rotation: Vec3 = ZERO  # Unity's Euler angles, °.
    scale: Vec3 = Vec3(1.0, 1.0, 1.0)
    position: Vec3 = ZERO
    problem: str = field(default="", compare=False)  # Why it could not be read, when last opened.
