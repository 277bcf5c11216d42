"""Times laps from a line that the user has set, where no road's middle is known."""

from dataclasses import replace
from math import cos, dist, sin

import numpy as np
from numpy.typing import NDArray

from physics.core.records import Records
from workbench.tracks.laps import LONGEST_GHOST, POSE, Laps, Pose
from workbench.tracks.track import LapLine, Place

AHEAD = 2.0  # Of its place, so that a car that starts there crosses it, m.
HALF_WIDTH, HALF_HEIGHT = 12.0, 4.0  # m
SHORTEST_LAP = 50.0  # m
LONGEST_LAP = 50_000.0  # That a driver is to follow, m.
ROAD_WIDTH = 6.0  # As a driver takes it, m.


def outline_of(line: Place) -> NDArray[np.float64]:
    """Along the ground, with a post at each end."""
    sine, cosine = sin(line.heading), cos(line.heading)
    axes = np.array([(cosine, 0.0, -sine), (0.0, 1.0, 0.0), (sine, 0.0, cosine)])
    corners = np.array([(-1, 1, 1), (-1, 0, 1), (1, 0, 1), (1, 1, 1)])
    return np.asarray(corners * (HALF_WIDTH, HALF_HEIGHT, AHEAD) @ axes + line.spot)


class LineTimer(Laps):
    """A lap is any long enough way from the line back to it, crossed forwards."""

    def __init__(self, line: Place) -> None:
        self._line = line
        self.driven: LapLine | None = None  # The last lap's path.
        super().__init__()

    def restart(self) -> None:
        super().restart()
        self._previous: Pose | None = None
        self._covered = 0.0

    def follow(self, steps: Records) -> None:
        for pose, speed in zip(steps[POSE].tolist(), steps["forward_speed"].tolist(), strict=True):
            if before := self._previous:
                self._covered += dist(before[1:4], pose[1:4])
                was, now = self._past(before), self._past(pose)
                if was < 0.0 <= now and self._is_within(pose):
                    self._cross(before[0] + (pose[0] - before[0]) * was / (was - now))
                elif now < 0.0 <= was and speed < 0.0 and self._is_within(pose):
                    self._began = None  # Backing over the line is no way round.
            self._previous = pose
            self._keep(pose)

    def text(self) -> str:
        return "\n".join(self._lines(self._previous[0] if self._previous else 0.0))

    def _past(self, pose: Pose) -> float:
        (x, _, z), heading = self._line.spot, self._line.heading
        return (pose[1] - x) * sin(heading) + (pose[3] - z) * cos(heading) - AHEAD

    def _is_within(self, pose: Pose) -> bool:
        (x, y, z), heading = self._line.spot, self._line.heading
        across = (pose[1] - x) * cos(heading) - (pose[3] - z) * sin(heading)
        return abs(across) <= HALF_WIDTH and abs(pose[2] - y) <= HALF_HEIGHT

    def _cross(self, time: float) -> None:
        if self._began is not None and self._covered >= SHORTEST_LAP:
            self._finish(self._began, time)
            if time - self._began < LONGEST_GHOST and self._covered < LONGEST_LAP:
                self.driven = self._path()
        self._begin(time)
        self._covered = 0.0

    def _path(self) -> LapLine:
        time, x, y, z = np.array(self._poses)[:, :4].T
        covered = np.append(0.0, np.cumsum(np.hypot(np.diff(x), np.diff(z))))
        metres = np.linspace(0.0, covered[-1], max(round(covered[-1]), 8), endpoint=False)
        speeds = np.interp(metres, covered, np.gradient(covered, time))
        x, y, z = (np.interp(metres, covered, axis) for axis in (x, y, z))
        # A lap seldom ends just where it began, so its last third bends to meet the start.
        share = np.clip(3.0 * metres / covered[-1] - 2.0, 0.0, 1.0) ** 2
        gap = np.subtract(self._poses[0], self._poses[-1])[[1, 3]]
        middle = np.stack([x, z], axis=1) + share[:, None] * gap
        grid = replace(self._line, name="Lap Line")
        return LapLine(grid.spot, middle, ROAD_WIDTH, grid, 1, heights=y, speeds=speeds)
