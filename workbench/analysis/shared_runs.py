"""The latest tests' figures, so that the Tests dock and the doctor do not both drive for them."""

from dataclasses import replace

from physics.car.vehicle import Vehicle
from workbench.analysis.manoeuvres import Outcome, run_test
from workbench.analysis.manoeuvres.catalogue import NO_RUN
from workbench.common.recent import Recent

_LATEST = Recent[Outcome](128)


def share(vehicle: Vehicle, test: str, outcome: Outcome) -> None:
    _LATEST.get((vehicle, test), lambda: replace(outcome, samples=NO_RUN))


def shared_outcome(vehicle: Vehicle, test: str) -> Outcome:
    """It has no run to watch."""
    return _LATEST.get((vehicle, test), lambda: run_test(vehicle, test, keeps_run=False))
