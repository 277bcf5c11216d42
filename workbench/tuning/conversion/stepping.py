"""What a car needs to stay steady at its timestep."""

from math import ceil, sqrt

import numpy as np

from physics.car import paths
from physics.car.adapting import SHORTEST_TRAVEL, as_simulated, shares_of
from physics.car.vehicle import Vehicle
from physics.components.anti_roll_bar import AntiRollBar
from physics.core.vectors import length, sub
from physics.parts.axles import corners
from physics.parts.tyre_law import filtered_load
from physics.tyres.curves import CurveType, FrictionCurve
from workbench.cars.models import formulas_of, roles_of
from workbench.cars.roles import is_per_wheel, on_wheels
from workbench.tuning.conversion.values import with_tidy_values

MOST_SUBSTEPS = 60
THRESHOLD = 10.0  # Road speeds need few substeps, if the change comes as late as this, m/s.
CRAWL = 1.5  # The slowest that a driven or braked wheel is to be steady, m/s.
STEEPEST = 4 / 3  # Unity's curve, against its slope at no slip.
LOAD_TRANSFER = 1.5
SPRING_ROOM = 3.2  # Semi-implicit Euler is stable while k·h²/m + 2·c·h/m stays under 4.
BAR_ROOM = 0.8  # What softened anti-roll bars may take of that.


def at_timestep(vehicle: Vehicle, timestep: float) -> Vehicle:
    """With substeps as long as they were, and traction control as quick."""
    old = vehicle.simulation
    ratio = timestep / old.fixed_timestep
    changes: dict[str, object] = {}
    if roles_of(vehicle).substeps:
        for name in ("steps_below_threshold", "steps_above_threshold"):
            changes[f"simulation.{name}"] = min(ceil(getattr(old, name) * ratio - 1e-9), 1000)
        changes["car_controller.traction_control"] = vehicle.car_controller.traction_control * ratio
    return paths.edited(with_tidy_values(vehicle, changes), {"simulation.fixed_timestep": timestep})


def with_enough_substeps(vehicle: Vehicle) -> Vehicle:
    """Never fewer than the car has."""
    if not roles_of(vehicle).substeps:
        return vehicle
    now = vehicle.simulation
    threshold, above = now.speed_threshold, now.steps_above_threshold
    below = max(now.steps_below_threshold, _substeps_at(vehicle, CRAWL))
    if _substeps_at(vehicle, threshold) > above:
        threshold = max(threshold, THRESHOLD)
        below, above = max(below, above), max(above, _substeps_at(vehicle, threshold))
    return paths.edited(
        vehicle,
        {
            "simulation.speed_threshold": threshold,
            "simulation.steps_below_threshold": below,
            "simulation.steps_above_threshold": above,
        },
    )


def _substeps_at(vehicle: Vehicle, speed: float) -> int:
    """A tyre is an explicit damper, which is stable while its rate times the substep is under 2."""
    gravity, rate = length(vehicle.simulation.gravity), 0.0
    for wheel, share in zip(vehicle.wheels, shares_of(vehicle), strict=True):
        if share <= 0.0:
            continue
        load = filtered_load((share + wheel.mass) * gravity, share * gravity)
        # A wheel's rim answers as half of its mass would.
        spin = LOAD_TRANSFER * _slope(wheel.forward_friction) * (2 / wheel.mass + 1 / share)
        sway = 2.0 * _slope(wheel.sideways_friction) / share  # Yaw and roll add to plain sliding.
        divisor = max(speed, CRAWL)
        rate = max(rate, load * spin / divisor, load * sway / (speed + 1.0))
    return max(min(ceil(vehicle.simulation.fixed_timestep * rate / 2.0), MOST_SUBSTEPS), 1)


def _slope(curve: FrictionCurve) -> float:
    if curve.curve is not CurveType.WHEEL_COLLIDER:  # Those are solved implicitly.
        return 0.0
    return STEEPEST * curve.stiffness * curve.extremum_value / max(curve.extremum_slip, 1e-3)


def with_steady_springs(vehicle: Vehicle) -> tuple[Vehicle, list[str]]:
    """Softens a suspension that its timestep cannot follow, and says so."""
    roles, dt = roles_of(vehicle), vehicle.simulation.fixed_timestep
    if not is_per_wheel(roles.damper):  # The arcade model takes as many substeps as it needs.
        return vehicle, []
    struts = [wheel.suspension_spring for wheel in as_simulated(vehicle).wheels]
    springing = _fastest_mode(vehicle, [strut.spring for strut in struts]) * dt**2
    damping = 2.0 * _fastest_mode(vehicle, [strut.damper for strut in struts]) * dt
    twisting = _fastest_mode(vehicle, _bar_rates(vehicle), roll_only=True) * dt**2
    if springing + damping + twisting <= SPRING_ROOM:
        return vehicle, []
    changes: dict[str, object] = {}
    if (bars := vehicle.anti_roll_bar) and twisting > BAR_ROOM:
        changes = {f"anti_roll_bar.{n}": v * BAR_ROOM / twisting for n, v in vars(bars).items()}
    room = SPRING_ROOM - min(twisting, BAR_ROOM)
    # The share of its frequency that is left, at the same damping ratio.
    share = 2 * room / max(damping + sqrt(damping**2 + 4 * springing * room), 2 * room)
    # A spring with no preload sets the ride height, so there the damper gives way alone.
    left = max(room - springing, 0.25 * room)
    for index, strut in enumerate(struts):
        softer = {roles.damper: strut.damper * left / max(damping, left)}
        if roles.rest_position:
            softer = {roles.support: strut.spring * share**2, roles.damper: strut.damper * share}
        changes |= {on_wheels(path, index): value for path, value in softer.items()}
    note = f"The suspension was too stiff for a step of {dt:g} s, and is softer."
    return with_tidy_values(vehicle, changes), [note]


def _bar_rates(vehicle: Vehicle) -> list[float]:
    """The spring that each wheel's anti-roll bar amounts to in roll."""
    bars = vehicle.anti_roll_bar or AntiRollBar(0.0, 0.0)
    return [
        2.0
        * (bars.front if at.is_front else bars.rear)
        / max(w.suspension_distance, SHORTEST_TRAVEL)
        for w, at in zip(vehicle.wheels, corners(vehicle.wheels), strict=True)
    ]


def _fastest_mode(vehicle: Vehicle, rates: list[float], roll_only: bool = False) -> float:
    """The greatest rate over mass, among the body's ways to heave, pitch and roll."""
    body = paths.resolved(vehicle).rigidbody
    factor = formulas_of(vehicle).inertia_factor(vehicle)
    masses = np.array([body.mass, factor * body.inertia_tensor.x, factor * body.inertia_tensor.z])
    arms = [sub(wheel.mount, body.center_of_mass) for wheel in vehicle.wheels]
    levers = np.array([(0.0, 0.0, arm.x) if roll_only else (1.0, arm.z, arm.x) for arm in arms])
    levers /= np.sqrt(np.where(masses > 0.0, masses, np.inf))  # No inertia locks an axis.
    return float(np.linalg.eigvalsh(levers.T * rates @ levers).max())
