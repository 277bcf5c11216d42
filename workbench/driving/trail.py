"""The line that a live drive leaves behind it, for another car's driver to follow."""

from typing import NamedTuple

import numpy as np

from physics.core.records import Records
from physics.core.vectors import Vec3, clamp
from physics.sim.driver import line_through
from physics.sim.telemetry import Series

SPACING = 0.5  # m
MOST_STEPS = 4000  # A follower far behind needs only the near end.
GUESSED_POINTS = 40
FULL_THROTTLE = 0.9
PEDAL_GAIN = 2.0  # For each m/s. Stiff, or a stronger car would gain on the same part throttle.


class Passing(NamedTuple):
    """How the leader passed a point."""

    point: int
    time: float
    speed: float
    pedal: float  # The throttle less the brake.

    def pedal_at(self, speed: float) -> float:
        """The leader's pedal, corrected towards its speed, unless it was flat out there."""
        least = self.pedal if self.pedal >= FULL_THROTTLE else -1.0
        return clamp(self.pedal + PEDAL_GAIN * (self.speed - speed), least, 1.0)


class Trail:
    def __init__(self, body: Records) -> None:
        """From the leader's samples, of which there is at least one."""
        body = body[:MOST_STEPS]
        last = body[-1]
        _, spaced = np.unique(body["distance"] // SPACING, return_index=True)
        body = body[spaced]
        body = body[body["distance"] < last["distance"] - SPACING / 2]
        # A driver looks ahead, so the line goes on in the arc that the leader is on.
        speed = max(float(last["speed"]), SPACING)
        ahead = SPACING * np.arange(GUESSED_POINTS)
        heading = np.arctan2(last["vx"], last["vz"]) + ahead * last["yaw_rate"] / speed

        def joined(name: str, change: Series | float) -> Series:
            return np.concatenate([body[name], last[name] + change + np.zeros(GUESSED_POINTS)])

        x, z = (SPACING * (np.cumsum(step) - step) for step in (np.sin(heading), np.cos(heading)))
        self.line = line_through(joined("px", x), joined("pz", z), joined("speed", 0.0))
        self.times = joined("t", ahead / speed)
        controls = np.append(body["controls"], last["controls"])
        self._pedals = controls["throttle"] - controls["brake"]

    def passing(self, position: Vec3, near: int) -> Passing:
        """For the point abreast of a position, at this index of the line or later."""
        gaps = np.hypot(self.line["x"][near:] - position.x, self.line["z"][near:] - position.z)
        near += int(np.argmax(np.diff(gaps, append=np.inf) > 0.0))
        point = self.line[near]
        past = (position.x - point["x"]) * np.sin(point["heading"])
        past += (position.z - point["z"]) * np.cos(point["heading"])
        pedal = self._pedals[min(near, len(self._pedals) - 1)]
        time = self.times[near] + past / max(point["speed"], SPACING)
        return Passing(near, float(time), float(point["speed"]), float(pedal))
