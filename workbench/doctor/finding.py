"""What the doctor reports."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.sim.engine import DivergedError
from workbench.analysis.comparison import shown
from workbench.analysis.manoeuvres import Outcome
from workbench.analysis.manoeuvres.trial import Trial, UnfinishedError
from workbench.cars.labels import follows_units, label_of
from workbench.common.sentences import Sentence, amount
from workbench.doctor.rule import (
    Changes,
    Scenario,
    Severity,
)


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    symptom: str
    field: str  # The path to blame.
    explanation: str
    fix: Changes  # Empty unless a run showed that it cures the fault.
    scenario: Scenario | None
    vehicle: Vehicle  # That was examined.

    @property
    def message(self) -> str:
        return f"{self.symptom}. " + self.explanation

    def fix_words(self) -> str:
        return Sentence("; ").join(
            f"{label_of(path)} = " + with_unit(self.vehicle, path, value)
            for path, value in self.fix.items()
        )

    def shown_on(self, vehicle: Vehicle) -> Outcome:
        """The drive that shows the fault, for this car or for the fixed one."""
        trial = Trial(vehicle)
        with suppress(UnfinishedError, DivergedError), np.errstate(all="ignore"):
            if self.scenario:
                self.scenario(trial)
        return Outcome({}, "", trial.samples, trial.engine.terrain)


def with_unit(vehicle: Vehicle, path: str, value: Any) -> str:
    unit = paths.field_at(vehicle, path).spec.unit
    if unit in ("", "×", "slip", "front", "substeps"):
        return shown(value)
    text = f"{shown(value)} {unit}"
    is_number = isinstance(value, int | float)
    return amount(text, value, unit) if is_number and follows_units(path) else text
