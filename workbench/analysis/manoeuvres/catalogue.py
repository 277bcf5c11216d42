"""Each test and each metric, declared once. Typical ranges are a road car's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import isfinite

import numpy as np

from physics.car.vehicle import Vehicle
from physics.core.channels import BodySample, WheelSample
from physics.core.records import zeroed
from physics.sim.engine import DivergedError, Samples
from physics.world.ground import Terrain
from workbench.analysis.manoeuvres import courses, drift, steering, straight
from workbench.analysis.manoeuvres.trial import HUNDRED, Trial, UnfinishedError
from workbench.common.sentences import kmh

NO_RUN = Samples(zeroed(BodySample, 0), zeroed(WheelSample, (0, 0)))


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    unit: str
    typical: tuple[float, float] | None = None


@dataclass(frozen=True)
class Test:
    title: str
    drive: Callable[[Trial], None]
    metrics: tuple[Metric, ...]
    needs_wheels: bool  # Or else scripts that drive a body without any.


@dataclass(frozen=True)
class Outcome:
    metrics: Mapping[str, float | None]
    reason: str  # Why a number is missing.
    samples: Samples  # The run to watch.
    terrain: Terrain
    omitted: Mapping[str, str] = field(default_factory=dict)  # Metrics that do not apply, and why.

    def reason_for(self, metric: str) -> str:
        return self.omitted.get(metric, self.reason)


def _test(
    title: str, drive: Callable[[Trial], None], *metrics: Metric, needs_wheels: bool = True
) -> Test:
    return Test(title, drive, metrics, needs_wheels)


TESTS = {
    "acceleration": _test(
        "Acceleration",
        straight.acceleration,
        Metric("zero_to_100_s", kmh(HUNDRED, template="0–{:.0f} {unit}"), "s", (8, 12)),
        Metric("top_speed_mps", "Top speed", "m/s"),
    ),
    "braking": _test(
        "Braking",
        straight.braking,
        Metric("braking_100_m", kmh(HUNDRED, template="{:.0f}–0 {unit}"), "m", (34, 48)),
        Metric("braking_mean_g", "Mean deceleration", "g", (0.8, 1.15)),
    ),
    "constant_radius": _test(
        "Constant radius",
        steering.both_ways(steering.constant_radius),
        Metric("understeer_deg_per_g", "Understeer gradient", "°/g", (1, 5)),
        Metric("peak_lateral_g", "Peak lateral acceleration", "g", (0.75, 0.9)),
        Metric("roll_deg_per_g", "Roll gradient", "°/g", (4, 7)),
    ),
    "step_steer": _test(
        "Step steer",
        steering.both_ways(steering.step_steer),
        Metric("yaw_gain_per_s", "Yaw gain", "1/s"),
        Metric("yaw_response_s", "Time to 90 % of yaw rate", "s", (0.12, 0.25)),
        Metric("yaw_overshoot_percent", "Yaw overshoot", "%", (10, 30)),
    ),
    "frequency_response": _test(
        "Frequency response",
        steering.both_ways(steering.frequency_response),
        Metric("yaw_resonance_hz", "Yaw resonance", "Hz", (0.8, 1.2)),
        Metric("yaw_peak_ratio", "Peak over steady gain", "×"),
        Metric("yaw_phase_1hz_deg", "Phase at 1 Hz", "°"),
    ),
    "lane_change": _test(
        "Lane change",
        courses.lane_change,
        Metric("lane_change_kmh", "Fastest clean entry", "km/h", (65, 75)),
    ),
    "slalom": _test(
        "Slalom", courses.slalom, Metric("slalom_kmh", "Fastest clean mean speed", "km/h", (58, 66))
    ),
    "fishhook": _test(
        "Fishhook",
        steering.both_ways(steering.fishhook),
        Metric("fishhook_roll_deg", "Peak roll", "°"),
        Metric("fishhook_least_load", "Least wheel load", "× mean"),
    ),
    "ride": _test(
        "Bump and drop",
        straight.ride,
        Metric("bump_peak_g", "Peak vertical acceleration", "g"),
        Metric("bump_travel_m", "Travel used", "m"),
        Metric("bump_airborne_s", "Time with a wheel in the air", "s"),
        Metric("drop_settling_s", "Settling after the drop", "s"),
    ),
    "coast_down": _test(
        "Coast-down",
        straight.coast_down,
        Metric("rolling_resistance", "Rolling resistance", "× weight", (0.008, 0.015)),
        Metric("linear_drag_n_per_mps", "Drag in proportion to speed", "N·s/m"),
        Metric("drag_area_m2", "Drag area", "m²", (0.55, 0.8)),
    ),
    "slope_hold": _test(
        "Slope hold",
        straight.slope_hold,
        Metric("slope_creep_m", "Creep in 10 s", "m", (0, 0.01)),
        needs_wheels=False,
    ),
    "handbrake_turn": _test(
        "Handbrake turn",
        steering.both_ways(steering.handbrake_turn),
        Metric("handbrake_turn_deg", "Angle turned", "°"),
        Metric("handbrake_recovery_s", "Time to recover", "s"),
    ),
    "drift": _test(
        "Drift",
        steering.both_ways(drift.drift),
        Metric("drift_hold_s", "Time in a slide", "s"),
        Metric("drift_angle_deg", "Mean slide angle", "°"),
    ),
    "lap": _test("Timed lap", courses.lap, Metric("lap_time_s", "Lap time", "s")),
}
METRICS = {metric.name: metric for test in TESTS.values() for metric in test.metrics}
TEST_OF = {metric.name: name for name, test in TESTS.items() for metric in test.metrics}


def run_test(
    vehicle: Vehicle, name: str, test_speed: float = HUNDRED, *, keeps_run: bool = True
) -> Outcome:
    trial, reason = Trial(vehicle, test_speed), ""
    try:
        if TESTS[name].needs_wheels and not (vehicle.wheels or trial.is_scripted):
            raise UnfinishedError("has no WheelColliders")
        with np.errstate(all="ignore"):
            TESTS[name].drive(trial)
    except UnfinishedError as error:
        reason = error.reason
    except DivergedError as error:
        reason = str(error)
    except (ZeroDivisionError, np.linalg.LinAlgError):
        pass  # A figure is divided by, or fitted to, motion that an absurd car may not have.
    found = {name: float(value) for name, value in trial.metrics.items() if isfinite(value)}
    names = [metric.name for metric in TESTS[name].metrics]
    metrics = {each: None if each in trial.omitted else found.get(each) for each in names}
    if not reason and any(each not in found and each not in trial.omitted for each in names):
        reason = "did not move enough to be measured"
    samples = trial.samples if keeps_run else NO_RUN
    return Outcome(metrics, reason, samples, trial.engine.terrain, trial.omitted)
