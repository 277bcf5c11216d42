"""What a WheelCollider's tyre does with its slips and its load."""

from math import inf, sqrt
from typing import NamedTuple

from physics.core.compiling import kernel
from physics.core.vectors import clamp, sign
from physics.parts.wheel import WheelSetup
from physics.tyres.curves import CurveType, FrictionCurve, grip_limit, spline

# PhysX's load filter is the line from (0, 0.2308) to (3, 3), in units of the resting load.
LEAST_LOAD = 0.2308
MOST_LOAD = 3.0


class Slip(NamedTuple):
    """The contact in one direction. Both slips are positive where the force should be."""

    amount: float  # A ratio forwards, and radians sideways.
    speed: float  # m/s
    settled: bool  # PhysX's sticky-tyre timers have run out.
    free_speed: float = 0.0  # The slip speed after this substep, were there no tyre force.
    compliance: float = 0.0  # What one newton takes off that; 0 where only the solver can tell.


class Grip(NamedTuple):
    """The tyre's answer in one direction, N."""

    force: float
    hold: float  # Above 0, it asks the solver to keep the contact still with up to this force.


@kernel
def filtered_load(rest_load: float, load: float) -> float:
    """A touching tyre never sees less than 0.23 of its resting load, and at rest it sees 1.15."""
    slope = (MOST_LOAD - LEAST_LOAD) / MOST_LOAD
    return LEAST_LOAD * rest_load + slope * clamp(load, 0.0, MOST_LOAD * rest_load)


@kernel
def tyre_forces(
    wheel: WheelSetup, forward: Slip, sideways: Slip, load: float, surface_grip: float
) -> tuple[Grip, Grip]:
    """Two WheelCollider curves share a friction ellipse, whose axes are their peaks."""
    ahead, across = wheel.declared.forward_friction, wheel.declared.sideways_friction
    value_x, use_x = _value_and_use(ahead, forward)
    value_y, use_y = _value_and_use(across, sideways)
    available = surface_grip * filtered_load(wheel.rest_load, load)
    use = use_x * use_x + use_y * use_y
    if use > 1.0:
        available /= sqrt(use)
    lengthwise = Grip(value_x * available, inf if forward.settled else 0.0)
    crosswise = Grip(value_y * available, inf if sideways.settled else 0.0)
    if ahead.curve != CurveType.WHEEL_COLLIDER:
        lengthwise = _by_slip_speed(ahead, forward, surface_grip * max(load, 0.0))
    if across.curve != CurveType.WHEEL_COLLIDER:
        crosswise = _by_slip_speed(across, sideways, surface_grip * max(load, 0.0))
    return lengthwise, crosswise


@kernel
def _value_and_use(curve: FrictionCurve, slip: Slip) -> tuple[float, float]:
    if curve.curve != CurveType.WHEEL_COLLIDER:
        return 0.0, 0.0
    value = spline(curve, abs(slip.amount))
    use = value / curve.extremum_value if curve.extremum_value > 0.0 else 0.0
    return sign(slip.amount) * curve.stiffness * value, use


@kernel
def _by_slip_speed(curve: FrictionCurve, slip: Slip, load: float) -> Grip:
    """The older curves are steep enough to reverse the slip within a step, so they only limit."""
    limit = load * grip_limit(curve, abs(slip.speed))
    if slip.compliance == 0.0:
        return Grip(0.0, limit)
    free = abs(slip.free_speed)
    if free <= slip.compliance * limit and free <= slip.compliance * load * grip_limit(curve, 0.0):
        return Grip(slip.free_speed / slip.compliance, 0.0)
    low, high = 0.0, free  # Bisects for the slip whose own friction leaves that slip.
    for _ in range(20):
        middle = 0.5 * (low + high)
        if middle + slip.compliance * load * grip_limit(curve, middle) < free:
            low = middle
        else:
            high = middle
    return Grip(sign(slip.free_speed) * (free - high) / slip.compliance, 0.0)
