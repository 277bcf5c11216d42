"""A car's value of some metrics, measured in another thread."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject

from ui.results import ResultTasks
from workbench import Car
from workbench.analysis.measures import Measured, measure
from workbench.common.progress import Progress
from workbench.session.slot import CarSlot

_PREFIX = "metric "  # A test may have the name of one of its metrics.


def _measured(name: str, car: Car, _: Progress) -> Measured:
    return measure(car.vehicle, [name])


class CurrentMetrics(ResultTasks):
    def __init__(self, parent: QObject, slot: CarSlot) -> None:
        super().__init__(parent, delay_ms=0)
        self._slot = slot

    @property
    def measured(self) -> Measured:
        """It lacks a name that is still being measured."""
        found = Measured({}, {})
        for name, result in self._slot.results.items():
            if name.startswith(_PREFIX) and result.value and self.holds(self._slot, name):
                found.values.update(result.value.values)
                found.reasons.update(result.value.reasons)
        return found

    def follow_metrics(self, names: Iterable[str]) -> None:
        self.follow([self._slot], {_PREFIX + name: partial(_measured, name) for name in names})
