"""The recent past of a live drive, in memory that stays flat."""

from bisect import bisect_left

from physics.core.channels import BodySample, WheelSample
from physics.core.records import raw, zeroed
from physics.sim.engine import Samples

KEPT_STEPS = 90_000  # Half an hour at Unity's timestep.


class History:
    def __init__(self, wheel_count: int, kept: int = KEPT_STEPS) -> None:
        self._kept, self._count = kept, 0
        self.hidden = 0  # The newest steps, which `last` and `since` leave out after a rewind.
        room = kept + kept // 64 + 1  # The slack makes moving the rows down a rare event.
        self._all = Samples(zeroed(BodySample, room), zeroed(WheelSample, (room, wheel_count)))

    def __len__(self) -> int:
        return self._count

    def append(self, samples: Samples) -> None:
        new = min(len(samples.body), self._kept)
        if self._count + new > len(self._all.body):
            old = self._kept - new
            for rows in map(raw, self._all):  # Only in one dimension does numpy move in place.
                rows[:old].reshape(-1)[:] = rows[self._count - old : self._count].reshape(-1)
            self._count = old
        for rows, added in zip(self._all, samples, strict=True):
            raw(rows)[self._count : self._count + new] = raw(added)[len(added) - new :]
        self._count += new

    def last(self, steps: int | None = None) -> Samples:
        """A view of the newest steps, good until the next append."""
        end = self._count - self.hidden
        start = 0 if steps is None else max(end - steps, 0)
        return Samples(*(rows[start:end] for rows in self._all))

    def with_hidden(self, steps: int) -> Samples:
        """A view of the newest steps, hidden or not."""
        return Samples(*(rows[self._count - steps : self._count] for rows in self._all))

    def drop_hidden(self) -> None:
        self._count, self.hidden = self._count - self.hidden, 0

    def since(self, time: float) -> Samples:
        times = self.last().body["t"]
        return self.last(len(times) - bisect_left(times, time))
