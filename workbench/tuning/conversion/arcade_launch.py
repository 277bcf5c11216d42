"""The gears and the drag with which the arcade model takes a given time to reach a speed.

It has no field for its engine. In each gear it pulls with a constant force, set by Top Speed and
the number of gears, against a drag that grows with speed, and that motion has a closed form.
"""

from math import inf, log, sqrt

from physics.car.vehicle import Vehicle
from physics.components.aerodynamics import AIR_DENSITY, FRONTAL_FILL
from physics.models.arcade import FORCE_SCALE, gear_power, gear_speed
from physics.parts.arcade_settings import Arcade

LEAST_DRAG = 0.05
LAG = 0.35  # What a launch loses while the power builds up, s.
MOST_GEARS, USUAL_GEARS = 30, 5
GEAR_COST = 0.01  # The share of the stopping distance that each unusual gear must be worth.


def launch_values(
    vehicle: Vehicle, top_speed: float, speed: float, seconds: float, stopping: float | None
) -> dict[str, object]:
    """Of the gear counts that can do it, the one that stops nearest to `stopping` metres."""
    linear, square = vehicle.rigidbody.drag, _air_drag(vehicle)
    # With more, top gear would not reach Top Speed.
    most = max(1.0 - (square + linear / top_speed) / FORCE_SCALE, LEAST_DRAG)

    def tried(gears: int) -> tuple[bool, float, int, float]:
        settings, low, high = Arcade(top_speed=top_speed, number_of_gears=gears), LEAST_DRAG, most
        for _ in range(16):  # Bisection, since the time is infinite where a gear is never left.
            middle = (low + high) / 2
            is_quicker = (
                _launch_time(settings, linear, square + FORCE_SCALE * middle, speed) < seconds
            )
            low, high = (middle, high) if is_quicker else (low, middle)
        drag = square + FORCE_SCALE * low
        if (miss := abs(_launch_time(settings, linear, drag, speed) / seconds - 1.0)) > 0.01:
            return True, miss, gears, low
        brake = FORCE_SCALE * gear_power(settings, 1) + linear * speed / 2
        distance = log(1.0 + drag * speed**2 / brake) / (2.0 * drag)
        miss = abs(distance / stopping - 1.0) if stopping else 0.0
        return False, miss + GEAR_COST * abs(gears - USUAL_GEARS), gears, low

    *_, gears, drag = min(map(tried, range(1, MOST_GEARS + 1)))
    return {"arcade.number_of_gears": gears, "arcade.drag_multiplier.z": drag}


def _air_drag(vehicle: Vehicle) -> float:
    """The deceleration from components, over the square of speed."""
    force = 0.0
    if (air := vehicle.aerodynamics) and air.simulate_drag:
        area = FRONTAL_FILL * air.dimensions.x * air.dimensions.y
        force += 0.5 * AIR_DENSITY * area * air.frontal_cd
    if resistance := vehicle.aerodynamic_resistance:
        force += 2.0 * resistance.coefficients.z
    return force / vehicle.rigidbody.mass


def _launch_time(settings: Arcade, linear: float, square: float, speed: float) -> float:
    """The integral of dv / (pull − linear·v − square·v²), a gear at a time."""
    seconds, start, gears = LAG, 0.0, settings.number_of_gears
    for gear in range(1, gears + 1):
        end = speed if gear == gears else min(gear_speed(settings, gear), speed)
        root = sqrt(linear**2 + 4.0 * square * FORCE_SCALE * gear_power(settings, gear))
        fastest, other = (root - linear) / (2 * square), (root + linear) / (2 * square)
        if end >= fastest:
            return inf
        seconds += log((end + other) * (fastest - start) / (start + other) / (fastest - end)) / root
        if end == speed:
            break
        start = end
    return seconds
