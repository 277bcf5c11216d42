"""A finished run that is being watched, which the plots read as they read a drive."""

from bisect import bisect_right

from physics.car.vehicle import Vehicle
from physics.sim.engine import Samples
from physics.sim.telemetry import Run
from workbench.driving.drive import SAME_TIME, Drive
from workbench.driving.history import History


class Watched:
    def __init__(self, vehicle: Vehicle, samples: Samples, beside: "Watched | None" = None) -> None:
        self.vehicle, self.beside, self._samples = vehicle, beside, samples
        self.history = History(samples.wheels.shape[1], kept=len(samples.body))
        self.history.append(samples)
        self.start, self.end = samples.body["t"][[0, -1]].tolist()

    @property
    def time(self) -> float:
        return float(self.history.last(1).body["t"][0])

    def seek(self, time: float) -> None:
        shown = max(bisect_right(self._samples.body["t"], time + SAME_TIME), 1)
        self.history.hidden = len(self.history) - shown
        if self.beside:
            self.beside.seek(time)

    def recorded(self) -> Samples:
        return self._samples

    def run(self, seconds: float) -> Run:
        return Run(self.vehicle, self.history.since(self.time - seconds))


Plotted = Drive | Watched
