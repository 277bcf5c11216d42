"""What a WheelCollider's tyre does with its slips and its load."""

from math import inf, sqrt
from typing import NamedTuple

from physics.compiling import kernel
from physics.tyres.curves import spline
from physics.vectors import clamp, sign
from physics.wheel import WheelSetup

# PhysX's load filter is the line from (0, 0.2308) to (3, 3), in units of the resting load.
LEAST_LOAD = 0.2308
MOST_LOAD = 3.0


class Slip(NamedTuple):
    """The contact in one direction. Both slips are positive where the force should be."""

    amount: float  # A ratio forwards, and radians sideways.
    speed: float  # m/s
    settled: bool  # PhysX's sticky-tyre timers have run out.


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
    """The two curves share a friction ellipse, whose axes are their peaks."""
    ahead, across = wheel.declared.forward_friction, wheel.declared.sideways_friction
    value_x, value_y = spline(ahead, abs(forward.amount)), spline(across, abs(sideways.amount))
    use_x = value_x / ahead.extremum_value if ahead.extremum_value > 0.0 else 0.0
    use_y = value_y / across.extremum_value if across.extremum_value > 0.0 else 0.0
    available = surface_grip * filtered_load(wheel.rest_load, load)
    use = use_x * use_x + use_y * use_y
    if use > 1.0:
        available /= sqrt(use)
    force_x = sign(forward.amount) * ahead.stiffness * value_x * available
    force_y = sign(sideways.amount) * across.stiffness * value_y * available
    return (
        Grip(force_x, inf if forward.settled else 0.0),
        Grip(force_y, inf if sideways.settled else 0.0),
    )
