"""The push rig: one wheel that is pushed sideways ever harder, to measure its friction curve.

The method and the CSV are Neil Temperley's. As in his rig, grip lags slip by a step, so a Legacy
curve reads a reference stiffness a little above its own: 776 for the example's 760.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import degrees
from pathlib import Path
from typing import NamedTuple

from physics.car.adapting import STANDARD_GRAVITY, as_simulated
from physics.car.paths import values_at
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.tyres.curves import STICKING_SPEED, CurveType, FrictionCurve, grip_limit
from workbench.cars.models import formulas_of
from workbench.common.files import write_bytes

MASS = 300.0
LOAD = MASS * STANDARD_GRAVITY
FIRST_PUSH = 300.0  # N
PUSH_GROWTH = 1.05
TIMESTEP = 0.02
SKIPPED_STEPS = 2  # At the start, and after each change of push.
MOST_STEPS = 100_000  # Ends the run on a curve whose far end the wheel never reaches.
HEADER = (
    "# Speed [m/s],Friction Coeff [N/N],pushForce [N],hit.force [N],extremumSlip [m/s],"
    "extremumValue [s/m],asymptoteSlip [m/s],asymptoteValue [s/m],stiffness [-],"
    "solverIterationCount [-]"
)


class Reading(NamedTuple):
    slip: float
    grip: float  # Force over load, during the step that led to this slip.
    push: float  # N
    steady: bool  # The wheel had settled or was slowing, so the push grew.


@dataclass(frozen=True)
class Measurement:
    curve: FrictionCurve
    solver_iterations: int  # It labels the file; one dimension needs no solver.
    readings: tuple[Reading, ...]
    last: Reading | None  # At twice the asymptote slip; None if the wheel never got there.

    @property
    def extremum(self) -> Reading | None:
        least = STICKING_SPEED if self.curve.curve is CurveType.LEGACY else 0.0
        sliding = (r for r in self.readings if least <= r.slip < self.curve.asymptote_slip)
        return max(sliding, key=lambda reading: reading.grip, default=None)

    @cached_property
    def peak(self) -> Reading | None:
        """The top of the sliding curve's hump; None if grip never falls again.

        Unlike `extremum`, it is never a Legacy curve's last sticking grip, which lags into a slide.
        """
        sliding = list(self.readings)
        if self.curve.curve is CurveType.LEGACY:
            sliding = [r for r in sliding if r.slip >= STICKING_SPEED][1:]
        early = (r for r in sliding if r.slip < self.curve.asymptote_slip)
        top = max(early, key=lambda reading: reading.grip, default=None)
        falls = top and any(r.slip > top.slip and r.grip < top.grip for r in sliding)
        return top if falls else None

    @property
    def reference_stiffness(self) -> float | None:
        """The stiffness that would leave a legacy curve's values unscaled."""
        curve, last = self.curve, self.last
        if curve.curve is not CurveType.LEGACY or not last or last.grip <= 0.0:
            return None
        return last.slip * curve.asymptote_value * curve.stiffness / last.grip

    @property
    def file_name(self) -> str:
        return f"wfc-{'-'.join(self._settings(stiffness_decimals=0))}.csv"

    def summary(self, in_degrees: bool = False) -> str:
        def told(reading: Reading) -> str:
            slip = f"{reading.slip:.3f} m/s"
            if self.curve.curve is CurveType.WHEEL_COLLIDER:
                slip = f"{degrees(reading.slip):.1f}°" if in_degrees else f"{reading.slip:.3f} rad"
            return f"{reading.grip:.3f} at {slip}"

        parts = []
        stuck = [r.grip for r in self.readings if r.slip < STICKING_SPEED]
        if self.curve.curve is CurveType.LEGACY and stuck:
            parts.append(f"Sticks up to {max(stuck):.3f}.")
        parts.append(f"Peak grip {told(self.peak)}." if self.peak else "No peak.")
        if self.last:
            parts.append(f"Ends with {told(self.last)}.")
        if (stiffness := self.reference_stiffness) is not None:
            parts.append(f"Reference stiffness {stiffness:.0f}.")
        if not self.last:
            parts.append(f"Stopped after {MOST_STEPS:,} steps, short of twice the asymptote slip.")
        return " ".join(parts)

    def write(self, path: Path) -> None:
        settings = ",".join(self._settings(stiffness_decimals=1))
        rows = (
            f"{r.slip:.2f},{r.grip:.3f},{r.push:.0f},{LOAD:.0f},{settings},"
            + ("Force Increase" if r.steady else ",")
            for r in self.readings
        )
        write_bytes(path, "".join(f"{line}\n" for line in (HEADER, *rows)).encode())

    def _settings(self, stiffness_decimals: int) -> list[str]:
        c = self.curve
        points = (c.extremum_slip, c.extremum_value, c.asymptote_slip, c.asymptote_value)
        stiffness = f"{c.stiffness:.{stiffness_decimals}f}"
        return [*(f"{value:.2f}" for value in points), stiffness, str(self.solver_iterations)]


def why_not_measurable(vehicle: Vehicle) -> str:
    """Empty for a car whose tyres the rig can measure."""
    if not vehicle.wheels:
        return "the push rig needs WheelColliders"
    if formulas_of(vehicle).roles.magic_formula:
        return "the push rig measures friction curves, and Pacejka tyres have none"
    return ""


def measure_wheel(vehicle: Vehicle, selector: str) -> Measurement:
    """Measures the sideways curve of the first wheel that the selector names."""
    if reason := why_not_measurable(vehicle):
        advice = f"model is {vehicle.model.key}: {reason}; use wheel_collider or arcade"
        raise InputError(advice if vehicle.wheels else reason)
    vehicle = as_started(vehicle)
    curve = values_at(as_simulated(vehicle), f"wheels.{selector}.sideways_friction")[0]
    return measure(curve, vehicle.simulation.solver_iterations)


def measure(
    curve: FrictionCurve,
    solver_iterations: int,
    limit: Callable[[FrictionCurve, float], float] = grip_limit,
) -> Measurement:
    """Explicit steps under a constant load. `limit` is the most grip that there is at a slip."""
    dt = _timestep(curve)
    readings: list[Reading] = []
    slip, push, to_skip = 0.0, FIRST_PUSH, SKIPPED_STEPS
    for _ in range(MOST_STEPS):
        # Friction may stop the wheel within a step, but never sends it back.
        friction = min(LOAD * limit(curve, slip), push + MASS * slip / dt)
        acceleration = (push - friction) / MASS
        slip = max(slip + acceleration * dt, 0.0)
        if to_skip:
            to_skip -= 1
            continue
        steady = abs(acceleration) < 0.001 or acceleration < -0.1
        reading = Reading(slip, friction / LOAD, push, steady)
        if slip >= 2.0 * curve.asymptote_slip:
            return Measurement(curve, solver_iterations, tuple(readings), reading)
        readings.append(reading)
        if steady:
            push, to_skip = push * PUSH_GROWTH, SKIPPED_STEPS
    return Measurement(curve, solver_iterations, tuple(readings), None)


def _timestep(curve: FrictionCurve) -> float:
    """A WheelCollider curve is read at 1 m/s to the radian, which is too steep for whole steps."""
    if curve.curve is CurveType.WHEEL_COLLIDER:
        return TIMESTEP * min(max(curve.extremum_slip, 0.01), 1.0)
    return TIMESTEP
