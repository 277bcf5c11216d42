"""Whether a car is built along the axes that WheelColliders go by: Z forward and Y up."""

import re

import numpy as np

from physics.car.vehicle import Vehicle
from physics.core.vectors import ZERO
from physics.parts.probes import bounds_of, probes_of

_FRONT = re.compile(
    r"(?i:front|fore)|(?<![A-Za-z])(?i:f[lr]|[lr]f)(?![a-z])|(?<=[a-z])(?:F[LR]|[LR]F)\b"
)
_REAR = re.compile(
    r"(?i:rear|back)|(?<![A-Za-z])(?i:[rb][lr]|[lr]b)(?![a-z])|(?<=[a-z])(?:[RB][LR]|[LR]B)\b"
)
MOST_WIDTH = 1.3  # Of the length. A kart is about as wide as it is long.
REMEDY = (
    "WheelColliders go by the Rigidbody's axes. In Unity, put the Rigidbody on an empty parent "
    "with Z forward and Y up, and turn the model under that."
)
BACKWARDS = "The car faces backwards: the wheels that are named as front ones are at −Z."


def misorientation(vehicle: Vehicle) -> str:
    """Empty for a car that is built the usual way."""
    if not vehicle.wheels:
        return ""
    mounts = np.array([wheel.mount for wheel in vehicle.wheels])
    width, height, length = np.ptp(mounts, axis=0)
    if height > 2.0 * min(width, length) and height > 0.4 * max(width, length):
        up = "Z" if length <= width else "X"
        return f"The body's up axis is {up}, and not Y, so its wheels lie flat."
    front, rear = (
        mounts[[bool(names.search(wheel.name)) for wheel in vehicle.wheels]]
        for names in (_FRONT, _REAR)
    )
    if len(front) and len(rear):
        x, _, z = front.mean(axis=0) - rear.mean(axis=0)
        if z > abs(x):
            return ""
        if -z > abs(x):
            return BACKWARDS
    body = bounds_of(probes_of(vehicle.colliders, ZERO)).half_size
    is_wide = len(mounts) > 2 and width > MOST_WIDTH * length and body.x >= body.z
    return "The car faces sideways, along X: it is wider than it is long." if is_wide else ""
