"""What every lap timer keeps: the last and the best time, and the best lap for its ghost."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from operator import itemgetter

import numpy as np

from physics.core.records import Records
from physics.core.vectors import Quat, Vec3

LONGEST_GHOST = 600.0  # s
POSE_SECONDS = 0.015  # The ghost needs no finer steps.
POSE = ["t", "px", "py", "pz", "qx", "qy", "qz", "qw"]
Pose = tuple[float, ...]


class Laps(ABC):
    def __init__(self) -> None:
        self.last: float | None = None
        self.best: float | None = None
        self._ghost: list[Pose] = []
        self._ghost_began = 0.0
        self.restart()

    def restart(self) -> None:
        """Gives up the lap that is under way, as when the car is reset."""
        self._began: float | None = None
        self.crossings = 0  # Of the start line.
        self._poses: list[Pose] = []

    @abstractmethod
    def follow(self, steps: Records) -> None:
        """Takes every step of the body, in order."""

    @abstractmethod
    def text(self) -> str:
        """Empty when there is nothing to show."""

    def ghost_at(self, time: float) -> tuple[Vec3, Quat] | None:
        """Where the best lap was, as long after its start as this time is after this lap's."""
        if self._began is None:
            return None
        then = time - self._began + self._ghost_began
        index = bisect_left(self._ghost, then, key=itemgetter(0))
        if not 0 < index < len(self._ghost):
            return None
        before, after = np.array(self._ghost[index - 1 : index + 1])
        pose = before + (after - before) * (then - before[0]) / (after[0] - before[0])
        return Vec3(*pose[1:4].tolist()), Quat(*(pose[4:] / np.linalg.norm(pose[4:])).tolist())

    def _keep(self, pose: Pose) -> None:
        is_timed = self._began is not None and pose[0] - self._began < LONGEST_GHOST
        if is_timed and not (self._poses and pose[0] - self._poses[-1][0] < POSE_SECONDS):
            self._poses.append(pose)

    def _finish(self, began: float, time: float) -> bool:
        """Whether it was the best lap."""
        self.last = time - began
        if is_best := self.best is None or self.last < self.best:
            self.best, self._ghost, self._ghost_began = self.last, self._poses, began
        return is_best

    def _begin(self, time: float) -> None:
        self._began, self._poses, self.crossings = time, [], self.crossings + 1

    def _lines(self, time: float, remark: str = "") -> list[str]:
        now = "cross the line" if self._began is None else _clock(time - self._began) + remark
        lines = [f"Lap  {now}"]
        if self.last and self.best:
            lines += [f"Last  {_clock(self.last)}", f"Best  {_clock(self.best)}"]
        return lines


def _clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"
