"""What a tune should come to."""

import re
from dataclasses import dataclass
from enum import Enum
from math import isfinite

from physics.core.params import InputError
from workbench.analysis.manoeuvres import Metric
from workbench.analysis.measures import ROLLS_OVER, measure_named

TOLERANCE = 0.01  # Of the wanted value, unless the test cannot tell values that near apart.
# These move in steps, of a search for the fastest clean run or of the usual timestep.
STEPS = {
    "lane_change_kmh": 1.0,
    "slalom_kmh": 1.0,
    "lap_time_s": 0.25,
    "bump_airborne_s": 0.02,
    "drop_settling_s": 0.02,
    "handbrake_recovery_s": 0.02,
    "drift_hold_s": 0.25,
}
# These may be wanted at or near zero, where a share of the value is no tolerance at all.
_LEAST_TOLERANCES = STEPS | {
    "understeer_deg_per_g": 0.003,
    "roll_deg_per_g": 0.002,
    "yaw_overshoot_percent": 0.1,
    "yaw_phase_1hz_deg": 0.1,
    "fishhook_least_load": 0.002,
    "linear_drag_n_per_mps": 0.1,
    "drag_area_m2": 0.003,
    "slope_creep_m": 0.0005,
    "handbrake_turn_deg": 0.1,
    ROLLS_OVER: 0.01,
}


class Relation(Enum):
    EQUAL = "="
    AT_LEAST = ">="
    AT_MOST = "<="


@dataclass(frozen=True)
class Target:
    """A value within a tolerance, in the metric's unit, or a limit, which is kept exactly."""

    name: str
    value: float
    relation: Relation = Relation.EQUAL
    tolerance: float | None = None

    def __post_init__(self) -> None:
        measure_named(self.name)
        if not (isfinite(self.value) and abs(self.value) <= 1e12):
            raise InputError(f"the target for {self.name} is {self.value:g}; use a smaller number")
        if self.name == ROLLS_OVER and self.value not in (0.0, 1.0):
            raise InputError(f"the target for {self.name} is {self.value:g}; use 0 (no) or 1 (yes)")
        if self.tolerance is not None and not 0.0 < self.tolerance <= 1e12:
            raise InputError(f"the tolerance of {self.name} is {self.tolerance:g}; use more than 0")

    def __str__(self) -> str:
        return f"{self.name}{self.relation.value}{self.value:g}"

    @property
    def metric(self) -> Metric:
        return measure_named(self.name)

    @property
    def allowed(self) -> float:
        """The tolerance in force. For a limit, it is only the scale of a miss."""
        return self.tolerance or tolerance_of(self.name, self.value)

    def is_met(self, value: float | None) -> bool:
        if value is None:
            return False
        if self.relation is Relation.EQUAL:
            return abs(value - self.value) <= self.allowed * (1.0 + 1e-9)
        return value >= self.value if self.relation is Relation.AT_LEAST else value <= self.value

    def miss(self, value: float) -> float:
        """How far above the aim a value is, in tolerances. A limit's aim is just inside it."""
        error = (value - self.value) / self.allowed
        if self.relation is Relation.EQUAL:
            return error
        return min(error - 0.5, 0.0) if self.relation is Relation.AT_LEAST else max(error + 0.5, 0)


def tolerance_of(name: str, value: float, share: float = TOLERANCE) -> float:
    """A share of the value, but no less than the metric's test can tell."""
    return max(share * abs(value), _LEAST_TOLERANCES.get(name, 1e-4))


def parsed_target(text: str) -> Target:
    """From METRIC=VALUE, METRIC>=VALUE or METRIC<=VALUE."""
    if not (parts := re.fullmatch(r"([^<>=]+)([<>]?=)([^<>=]+)", text)):
        raise InputError(f"{text!r:.100}: write METRIC=VALUE, METRIC>=VALUE or METRIC<=VALUE")
    name, word = measure_named(parts[1].strip()).name, parts[3].strip().lower()
    if name == ROLLS_OVER:
        word = {"no": "0", "false": "0", "yes": "1", "true": "1"}.get(word, word)
    try:
        value = float(word)
    except ValueError:
        value = float("nan")
    if not isfinite(value):
        raise InputError(f"the target for {name} is {parts[3]!r:.60}; use a number")
    return Target(name, value, Relation(parts[2]))
