"""One car under any model: the wheels as each model sees them, and its first settings."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, sqrt

from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.core.vectors import length, sub
from physics.parts.arcade_settings import FULL_GRIP, Arcade
from physics.parts.axles import corners
from physics.parts.mass import sprung_masses, with_automatic_values
from physics.parts.pacejka_settings import Pacejka, PacejkaWheel
from physics.parts.tyre_law import filtered_load
from physics.parts.wheel import SuspensionSpring, Wheel
from physics.tyres.curves import CurveType, FrictionCurve
from physics.tyres.magic_formula import RATED_LOAD, Lateral, Longitudinal

STANDARD_GRAVITY = 9.81
ARCADE_CURVE = FrictionCurve(
    curve=CurveType.LEGACY,
    extremum_slip=1.0,
    extremum_value=FULL_GRIP,
    asymptote_slip=2.0,
    asymptote_value=FULL_GRIP / 2,
)
ARCADE_SUBSTEP = 0.005  # Its short, stiff springs need this, s.
ROLL_LEVER = 0.25  # The most that arcade tyres act below the centre of mass, in half tracks.
SHORTEST_TRAVEL = 1e-4  # Spring rates are divided by the travel, m.


def shares_of(vehicle: Vehicle) -> list[float]:
    """The mass that rests on each wheel."""
    vehicle = as_started(vehicle)
    body = with_automatic_values(vehicle.rigidbody, vehicle.colliders)
    return sprung_masses(body.mass, [sub(w.mount, body.center_of_mass) for w in vehicle.wheels])


def as_simulated(vehicle: Vehicle) -> Vehicle:
    """The car with its model's own suspension written in a WheelCollider's terms."""
    vehicle = as_started(vehicle)
    if vehicle.model is Model.PACEJKA:
        return replace(vehicle, wheels=tuple(_pacejka_wheel(vehicle, w) for w in vehicle.wheels))
    if vehicle.model is Model.WHEEL_COLLIDER:
        return vehicle
    places = zip(vehicle.wheels, corners(vehicle.wheels), shares_of(vehicle), strict=True)
    steps = min(ceil(vehicle.simulation.fixed_timestep / ARCADE_SUBSTEP - 1e-9), 1000)
    return replace(
        vehicle,
        wheels=tuple(_arcade_wheel(vehicle, w, at.is_front, share) for w, at, share in places),
        simulation=replace(
            vehicle.simulation,
            steps_below_threshold=steps,
            steps_above_threshold=steps,
            suspension_expansion_limited=False,
        ),
    )


def spring_stiffness(vehicle: Vehicle, masses: Sequence[float]) -> float:
    """k·h²/m + 2·c·h/m for the worst wheel at speed. Semi-implicit Euler is stable below 4."""
    car = as_simulated(vehicle)
    substeps = 1 if car.model is Model.PACEJKA else car.simulation.steps_above_threshold
    h, struts = car.simulation.fixed_timestep / substeps, (w.suspension_spring for w in car.wheels)
    loaded = ((strut, mass) for strut, mass in zip(struts, masses, strict=True) if mass > 0.0)
    return max(((s.spring * h + 2 * s.damper) * h / mass for s, mass in loaded), default=0.0)


def _pacejka_wheel(vehicle: Vehicle, wheel: Wheel) -> Wheel:
    p, travel = wheel.pacejka or PacejkaWheel(), max(wheel.suspension_distance, SHORTEST_TRAVEL)
    full = 2.0 * vehicle.rigidbody.mass * p.mass_fraction * length(vehicle.simulation.gravity)
    return replace(
        wheel,
        suspension_distance=travel,
        suspension_spring=SuspensionSpring(full / travel, p.damping, 0.5),
        force_app_point_distance=wheel.radius + travel / 2,  # The mount.
    )


def _arcade_wheel(vehicle: Vehicle, wheel: Wheel, is_front: bool, share: float) -> Wheel:
    """A spring with no preload is a preloaded one that rests where the weight has pressed it.

    We read the script's spring as the force at full compression, and its damper as a percentage of
    critical. In SI units, the tutorial's car would sit on its bump stops.
    """
    p = vehicle.arcade or Arcade()
    full = p.suspension_spring_front if is_front else p.suspension_spring_rear
    travel, mass = max(p.suspension_range, SHORTEST_TRAVEL), max(share, 0.0)
    weight = mass * length(vehicle.simulation.gravity)
    sag = weight / full if weight < full else 1.0
    damper = p.suspension_damper / 100 * 2 * sqrt(full / travel * mass)
    # Its tyres grip hard enough to trip any car that is taller than the tutorial's.
    centre = with_automatic_values(vehicle.rigidbody, vehicle.colliders).center_of_mass
    height = centre.y - (wheel.mount.y - wheel.radius - travel * (1.0 - sag))
    lifted = max(height - ROLL_LEVER * abs(wheel.mount.x - centre.x), 0.0)
    return replace(
        wheel,
        mass=vehicle.rigidbody.mass / 1500,  # Too light to matter, as the original's 1 kg is.
        wheel_damping_rate=0.0,
        suspension_distance=travel,
        force_app_point_distance=0.0 if p.original_quirks else lifted,
        suspension_spring=SuspensionSpring(full / travel, damper, sag),
        forward_friction=ARCADE_CURVE,
        sideways_friction=ARCADE_CURVE,
    )


def with_settings_for(vehicle: Vehicle, model: Model) -> Vehicle:
    """Gives the car whatever settings it lacks for a model, sized to suit it."""
    if model is Model.ARCADE and not vehicle.arcade:
        return replace(vehicle, arcade=_first_arcade(vehicle) if vehicle.wheels else Arcade())
    if model is Model.PACEJKA and not (vehicle.pacejka and all(w.pacejka for w in vehicle.wheels)):
        places = zip(vehicle.wheels, corners(vehicle.wheels), shares_of(vehicle), strict=True)
        wheels = tuple(
            replace(
                wheel, pacejka=wheel.pacejka or _first_pacejka(vehicle, wheel, at.is_front, share)
            )
            for wheel, at, share in places
        )
        return replace(vehicle, pacejka=vehicle.pacejka or Pacejka(), wheels=wheels)
    return vehicle


def _tidy(value: float) -> float:
    return float(f"{value:.3g}")


def _first_arcade(vehicle: Vehicle) -> Arcade:
    """Springs that rest at the car's present ride height, a third of the way up their travel."""
    found = corners(vehicle.wheels)
    loads = [max(share, 0.0) * STANDARD_GRAVITY for share in shares_of(vehicle)]
    front, rear = (
        max(
            (load for load, at in zip(loads, found, strict=True) if at.is_front == end), default=0.0
        )
        for end in (True, False)
    )
    wheel = vehicle.wheels[0]
    return Arcade(
        suspension_range=_tidy(min(max(1.5 * wheel.bump_travel, 0.25 * wheel.radius), 1e4)),
        suspension_spring_front=_tidy(3 * front),
        suspension_spring_rear=_tidy(3 * rear),
        top_speed=min(max(vehicle.car_controller.top_speed, 20.0), Arcade().top_speed),
    )


def _first_pacejka(vehicle: Vehicle, wheel: Wheel, is_front: bool, share: float) -> PacejkaWheel:
    """The WheelCollider's brakes, lock and grip, on a road tyre that is sized to the load."""
    controller, mass = vehicle.car_controller, vehicle.rigidbody.mass
    share = min(max(share, 0.1 * mass / len(vehicle.wheels)), mass)
    size = share * STANDARD_GRAVITY / RATED_LOAD
    curve = wheel.sideways_friction
    grip = curve.extremum_value * curve.stiffness * filtered_load(1.0, 1.0)
    bias = controller.brake_bias if is_front else 1.0 - controller.brake_bias
    spring = 2 * share * STANDARD_GRAVITY / max(wheel.suspension_distance, SHORTEST_TRAVEL)
    return PacejkaWheel(
        mass_fraction=_tidy(share / mass),
        damping=_tidy(min(sqrt(spring * share), 1e12)),  # Half of critical.
        inertia=_tidy(min(max(0.5 * wheel.mass * wheel.radius**2, 1e-12), 1e12)),
        grip=_tidy(min(max(grip, 0.5), 2.0)) if curve.curve is CurveType.WHEEL_COLLIDER else 1.0,
        brake_friction_torque=_tidy(min(2 * bias * controller.brake_torque, 1e38)),
        handbrake_friction_torque=0.0 if is_front else controller.handbrake_torque,
        friction_torque=_tidy(0.01 * share * STANDARD_GRAVITY * wheel.radius),
        max_steering_angle=controller.maximum_steer_angle if is_front else 0.0,
        longitudinal=Longitudinal(
            b0=1.45, b1=_tidy(max(-25 / size, -1e9)), b2=1200.0, b4=200.0, b8=0.0
        ),
        lateral=Lateral(
            a0=1.3,
            a1=_tidy(max(-25 / size, -1e9)),
            a2=1100.0,
            a3=_tidy(min((1200 if is_front else 1600) * size, 1e9)),
            a4=_tidy(8 * size),
            a6=0.0,
            a7=-0.8,
            a9=0.0,
            a10=0.0,
        ),
    )
