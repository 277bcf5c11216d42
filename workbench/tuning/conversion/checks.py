"""Whether a converted car has kept a metric, and whether it has gained a fault."""

from collections.abc import Mapping
from dataclasses import dataclass

from physics.car.vehicle import Vehicle
from workbench.analysis.comparison import shown
from workbench.analysis.manoeuvres import METRICS, TESTS, Outcome, run_test
from workbench.analysis.manoeuvres.trial import HUNDRED, OF_BEST_SPEED, Trial
from workbench.analysis.measures import MEASURES
from workbench.common.sentences import Amount, Sentence, kmh

HEADLINE = (
    "zero_to_100_s",
    "top_speed_mps",
    "braking_100_m",
    "peak_lateral_g",
    "understeer_deg_per_g",
)
HEADLINE_SHARE, OTHER_SHARE = 0.05, 0.15
UNDERSTEER_SLACK = 0.3  # °/g
# Differences that no driver would notice, for metrics that can be near zero.
_UNNOTICED = {
    "roll_deg_per_g": 0.3,
    "yaw_response_s": 0.04,
    "yaw_overshoot_percent": 5.0,
    "yaw_phase_1hz_deg": 5.0,
    "fishhook_roll_deg": 0.5,
    "fishhook_least_load": 0.05,
    "bump_travel_m": 0.005,
    "bump_airborne_s": 0.05,
    "drop_settling_s": 0.15,
    "rolling_resistance": 0.003,
    "linear_drag_n_per_mps": 2.0,
    "drag_area_m2": 0.05,
    "slope_creep_m": 0.02,
    "handbrake_recovery_s": 0.2,
    "drift_hold_s": 1.0,
    "drift_angle_deg": 5.0,
}
GROWING_WITH_MASS = ("linear_drag_n_per_mps", "drag_area_m2")
_FAULTS = ("rolled", "spun", "the simulation diverged", "was still bouncing")


@dataclass(frozen=True)
class Reading:
    """One metric of both cars, with None where a car gave no number."""

    before: float | None
    after: float | None
    kept: bool | None  # None where the original gave no number to keep.


def speed_to_judge(vehicle: Vehicle) -> float:
    """100 km/h, or for a car that cannot reach that a round speed that it can."""
    launch = run_test(vehicle, "acceleration")
    best = min(float(launch.samples.body["speed"].max(initial=0.0)), Trial(vehicle).speed_cap)
    whole = int(3.6 * OF_BEST_SPEED * best)  # km/h
    if best >= HUNDRED or not whole:
        return HUNDRED
    return (whole - whole % 5 if whole > 20 else whole) / 3.6


def name_at(name: str, test_speed: float) -> str:
    """`braking_100_m` is `braking_80_m` where it was measured from 80 km/h."""
    return name.replace("100", f"{3.6 * test_speed:.0f}")


def label_at(name: str, test_speed: float) -> str:
    label = MEASURES[name].label
    if not isinstance(label, Sentence):
        return label
    (speed,) = (part for part in label.parts if isinstance(part, Amount))
    return kmh(test_speed, template=speed.template)


def allowance(name: str, before: float) -> float:
    if name == "understeer_deg_per_g":
        return UNDERSTEER_SLACK
    share = HEADLINE_SHARE if name in HEADLINE else OTHER_SHARE
    return max(share * abs(before), _UNNOTICED.get(name, 0.0))


def reading(name: str, before: float | None, after: float | None, mass_ratio: float) -> Reading:
    if before is None or after is None:
        return Reading(before, after, None if before is None else False)
    alike = after / mass_ratio if name in GROWING_WITH_MASS else after
    return Reading(before, after, abs(alike - before) <= allowance(name, before))


def miss_in_words(name: str, found: Reading, reason: str, test_speed: float) -> str:
    was = label_at(name, test_speed) + f" was {shown(found.before)} {METRICS[name].unit}"
    if found.after is None:
        return was + f"; the converted car {reason.removeprefix('the simulation ')}."
    return was + f", and is now {shown(found.after)}."


def faults(outcomes: Mapping[str, Outcome]) -> dict[str, str]:
    """The tests in which the car rolled, spun, kept bouncing or diverged, each with a sentence."""
    return {
        name: f"{TESTS[name].title}: {outcome.reason}."
        for name, outcome in outcomes.items()
        if outcome.reason.startswith(_FAULTS)
    }
