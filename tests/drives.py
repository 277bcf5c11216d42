"""Steps a drive, and says what it did."""

import numpy as np


def steps(drive, count, *keys):
    drive.keyboard.held = set(keys)
    for _ in range(count):
        drive.step()


def bits(samples, start=0):
    return [rows[start:].tobytes() for rows in samples]


def lean(body):
    """The sine of half the most that it tilts."""
    return np.hypot(body["qx"], body["qz"]).max()
