"""Times laps of the circuit."""

from collections.abc import Iterator

import numpy as np

from physics.records import Records
from workbench.proving_ground.circuit import MIDDLE_LINE, START_LINE, WIDTH

OFF_TRACK = WIDTH / 2 + 4.0  # Further from the middle line than this, a lap does not count, m.
IN_SIGHT = 100.0  # Further than this, the timer is not shown, m.
_AT_ONCE = 64  # Steps.
_WEIGHTS = np.array([*(-2 * MIDDLE_LINE.T), np.square(MIDDLE_LINE).sum(axis=1)])


class LapTimer:
    def __init__(self) -> None:
        self.last: float | None = None
        self.best: float | None = None
        self.restart()

    def restart(self) -> None:
        """Gives up the lap that is under way, as when the car is reset."""
        self._began: float | None = None
        self._previous: tuple[float, float, int] | None = None  # Time, z, and the nearest point.
        self._progress = 0
        self.is_clean = True
        self._in_sight = False

    def follow(self, steps: Records) -> None:
        """Takes every step of the body, in order."""
        count = len(MIDDLE_LINE)
        for time, x, z, nearest, gap in _beside_the_line(steps):
            self._in_sight = gap < IN_SIGHT
            self.is_clean &= gap <= OFF_TRACK
            if self._previous:
                then, old_z, old_nearest = self._previous
                self._progress += (nearest - old_nearest + count // 2) % count - count // 2
                if old_z < START_LINE.z <= z and abs(x - START_LINE.x) <= OFF_TRACK:
                    self._cross(then + (time - then) * (START_LINE.z - old_z) / (z - old_z))
            self._previous = time, z, nearest

    def _cross(self, time: float) -> None:
        if self._began is not None and self.is_clean and self._progress > 0.9 * len(MIDDLE_LINE):
            self.last = time - self._began
            self.best = min(self.last, self.best or self.last)
        self._began, self._progress, self.is_clean = time, 0, True

    def text(self) -> str:
        """Empty away from the circuit."""
        if not (self._in_sight and self._previous):
            return ""
        now = "cross the line" if self._began is None else _clock(self._previous[0] - self._began)
        lines = [f"Lap  {now}" + ("" if self.is_clean or self._began is None else "  off track")]
        if self.last and self.best:
            lines += [f"Last  {_clock(self.last)}", f"Best  {_clock(self.best)}"]
        return "\n".join(lines)


def _beside_the_line(steps: Records) -> Iterator[tuple[float, float, float, int, float]]:
    """Each step's time and place, the nearest point of the middle line, and how far that is."""
    for start in range(0, len(steps), _AT_ONCE):
        time, x, z = (steps[name][start : start + _AT_ONCE] for name in ("t", "px", "pz"))
        # The squared distance, less the part that is the same for every point.
        places = np.stack([x, z, np.ones_like(x)], axis=1)
        nearest = np.einsum("sk,kp->sp", places, _WEIGHTS).argmin(axis=1)
        gaps = np.hypot(*(MIDDLE_LINE[nearest] - places[:, :2]).T)
        yield from zip(*(each.tolist() for each in (time, x, z, nearest, gaps)), strict=True)


def _clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"
