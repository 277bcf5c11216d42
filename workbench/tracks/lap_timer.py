"""Times laps of the circuit, and their sectors."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from physics.core.records import Records
from workbench.tracks.laps import POSE, Laps
from workbench.tracks.track import LapLine

VERGE = 4.0  # Further than this beyond the road's edge, a lap does not count, m.
IN_SIGHT = 100.0  # Further than this, the timer is not shown, m.
_AT_ONCE = 64  # Steps.


class LapTimer(Laps):
    def __init__(self, lap: LapLine) -> None:
        self._lap = lap
        self._weights = np.array([*(-2 * lap.middle.T), np.square(lap.middle).sum(axis=1)])
        self.best_sectors: list[float] = []  # Of the best lap.
        self._sectors: list[tuple[float, float | None]] = []  # Each beside the best lap's.
        super().__init__()

    def restart(self) -> None:
        super().restart()
        self._previous: tuple[float, float, int] | None = None  # Time, z, and the nearest point.
        self._progress = 0
        self._spot = 0.0, 0.0
        self._splits: list[float] = []  # When each sector of this lap began.
        self.is_clean = True
        self._in_sight = False

    def follow(self, steps: Records) -> None:
        count, start, widest = len(self._lap.middle), self._lap.start, self._lap.width / 2 + VERGE
        poses = steps[POSE].tolist()
        for pose, (time, x, z, nearest, gap) in zip(
            poses, self._beside_the_line(steps), strict=True
        ):
            self._in_sight = gap < IN_SIGHT
            self.is_clean &= gap <= widest
            if self._previous:
                then, old_z, old_nearest = self._previous
                self._progress += (nearest - old_nearest + count // 2) % count - count // 2
                if old_z < start.z <= z and abs(x - start.x) <= widest:
                    self._cross(then + (time - then) * (start.z - old_z) / (z - old_z))
                elif 0 < len(self._splits) < self._lap.sectors:
                    self._watch_sector(then, time, x, z)
            self._previous, self._spot = (time, z, nearest), (x, z)
            self._keep(pose)

    def _watch_sector(self, then: float, time: float, x: float, z: float) -> None:
        lap = self._lap
        point = len(lap.middle) * len(self._splits) // lap.sectors
        if self._progress < point - 1:
            return
        heading, (line_x, line_z) = lap.heading(point), lap.middle[point]
        ahead = np.array([np.sin(heading), np.cos(heading)])
        past, before = (ahead @ (a - line_x, b - line_z) for a, b in ((x, z), self._spot))
        if past >= 0.0:
            share = min(past / (past - before), 1.0) if past > before else 0.0
            self._end_sector(float(time - (time - then) * share))

    def _end_sector(self, time: float) -> None:
        index = len(self._splits) - 1
        best = self.best_sectors[index] if index < len(self.best_sectors) else None
        self._sectors[index:] = [(time - self._splits[-1], best)]
        self._splits.append(time)

    def _cross(self, time: float) -> None:
        if (
            self._began is not None
            and self.is_clean
            and self._progress > 0.9 * len(self._lap.middle)
        ):
            self._end_sector(time)
            if self._finish(self._began, time):
                self.best_sectors = [end - start for start, end in pairwise(self._splits)]
        self._begin(time)
        self._splits, self._progress, self.is_clean = [time], 0, True

    def text(self) -> str:
        """Empty away from the circuit."""
        if not (self._in_sight and self._previous):
            return ""
        lines = self._lines(self._previous[0], "" if self.is_clean else "  off track")
        for index, (seconds, best) in enumerate(self._sectors):
            gap = "" if best is None else f"  {seconds - best:+z.2f}".replace("-", "−")
            lines.append(f"S{index + 1}  {seconds:.2f}{gap}")
        return "\n".join(lines)

    def _beside_the_line(self, steps: Records) -> Iterator[tuple[float, float, float, int, float]]:
        """Each step's time and place, the nearest point of the middle line, and how far that is."""
        for start in range(0, len(steps), _AT_ONCE):
            time, x, z = (steps[name][start : start + _AT_ONCE] for name in ("t", "px", "pz"))
            # The squared distance, less the part that is the same for every point.
            places = np.stack([x, z, np.ones_like(x)], axis=1)
            nearest = np.einsum("sk,kp->sp", places, self._weights).argmin(axis=1)
            gaps = np.hypot(*(self._lap.middle[nearest] - places[:, :2]).T)
            yield from zip(*(each.tolist() for each in (time, x, z, nearest, gaps)), strict=True)
