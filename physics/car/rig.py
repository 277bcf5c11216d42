"""From a car's declaration to the records that kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np

from physics.car.adapting import as_simulated
from physics.car.script_setup import ScriptSetup, script_setup
from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.components.aerodynamics import (
    AerodynamicResistance,
    Aerodynamics,
    DownforcePoint,
    Wing,
)
from physics.components.anti_roll_bar import AntiRollBar
from physics.components.assists import AntiLockBrakes, TractionControl, TractionHelper
from physics.components.car_controller import CarController, is_driven
from physics.components.drivetrain import Drivetrain
from physics.components.flip_reset import FlipReset
from physics.components.input_ramps import InputRamps
from physics.components.surface_grip import SurfaceGrip
from physics.core.params import Model, declared
from physics.core.records import packed
from physics.core.vectors import UP, ZERO, Vec3, along, from_euler, length, scale, sub
from physics.parts.arcade_settings import Arcade
from physics.parts.axles import Corner, corners
from physics.parts.body import BodySetup
from physics.parts.chassis import Collider, Rigidbody, Simulation
from physics.parts.mass import sprung_masses, with_automatic_values
from physics.parts.pacejka_settings import PacejkaWheel
from physics.parts.probes import Bounds, Probe, bounds_of, probes_of
from physics.parts.solid_parts import Part, Side, parts_of
from physics.parts.wheel import Wheel, WheelSetup
from physics.tyres.curves import CurveType
from physics.tyres.magic_formula import PeakSlips, peak_slips
from physics.vm.checking import check_program
from physics.vm.program import Program
from physics.world.ground import ASPHALT
from physics.world.materials import PhysicsMaterial

LEAST_WHEELBASE = 0.1  # Rays that are closer along the car make no axles, m.
PLAIN_WHEELBASE = 2.5  # Stands in where there are none, m.
USEFUL_SLIP = 0.1  # The ratio that anti-lock brakes aim at on a curve whose slip is a speed.


@dataclass(frozen=True)
class Fitted:
    """The optional components that the car has and its model uses."""

    drivetrain: bool
    input_ramps: bool
    traction_control: bool
    anti_lock_brakes: bool
    traction_helper: bool
    anti_roll_bar: bool
    aerodynamics: bool
    wing: bool
    aerodynamic_resistance: bool
    surface_grip: bool
    flip_reset: bool


_UNFITTED = {member.name: declared(Vehicle)[member.name].type() for member in fields(Fitted)}


@dataclass(frozen=True)
class Setup:
    """A component that is not fitted stands here with its defaults, unread."""

    model: Model
    quirks: bool  # The Pacejka model's.
    has: Fitted
    body: BodySetup
    bounds: Bounds
    centre_moved: Vec3  # By scripts, since the probes and their bounds were measured from it.
    physics_material: PhysicsMaterial
    asphalt: PhysicsMaterial
    simulation: Simulation
    car_controller: CarController
    steering_pivot: Vec3  # The middle of the rear wheels, from the centre of mass.
    wheelbase: float  # From there to the foremost wheel.
    steering_lock: float  # Degrees.
    scripts: ScriptSetup
    arcade: Arcade
    drivetrain: Drivetrain
    input_ramps: InputRamps
    traction_control: TractionControl
    anti_lock_brakes: AntiLockBrakes
    traction_helper: TractionHelper
    anti_roll_bar: AntiRollBar
    aerodynamics: Aerodynamics
    wing: Wing
    aerodynamic_resistance: AerodynamicResistance
    surface_grip: SurfaceGrip
    flip_reset: FlipReset


@dataclass(frozen=True)
class OutsideAero:
    """The force that a recording may put on the car: −drag·v·|v| − downforce·v² along its up."""

    drag: float = 0.0
    downforce: float = 0.0
    point: Vec3 = ZERO  # From the body's origin.


class Rig(NamedTuple):
    """Everything that stays the same from step to step. Lists are arrays of any length."""

    setup: Sequence[Setup]  # Exactly one.
    wheels: Sequence[WheelSetup]
    probes: Sequence[Probe]
    parts: Sequence[Part]
    sides: Sequence[Side]
    gear_ratios: Sequence[float]
    downforce_points: Sequence[DownforcePoint]
    outside_aero: Sequence[OutsideAero]


def rig_of(vehicle: Vehicle, outside_aero: Sequence[OutsideAero] = ()) -> Rig:
    if program := program_of(vehicle):
        check_program(program)
    vehicle = as_simulated(vehicle)
    body = with_automatic_values(vehicle.rigidbody, vehicle.colliders)
    pacejka = vehicle.pacejka if vehicle.model is Model.PACEJKA else None
    body_setup = _body_setup(body, vehicle.simulation, pacejka.inertia_factor if pacejka else 1.0)
    wheels = _wheel_setups(vehicle, body_setup, program)
    probes, solid_parts, sides, bounds = _hull(vehicle.colliders, body.center_of_mass)
    rear = [wheel.rest_centre for wheel in wheels if not wheel.is_front]
    pivot = Vec3(*(sum(axis) / len(rear) for axis in zip(*rear, strict=True))) if rear else ZERO
    front = max((wheel.rest_centre.z for wheel in wheels), default=0.0)
    lock = vehicle.car_controller.maximum_steer_angle
    if pacejka:
        lock = max((wheel.pacejka.max_steering_angle for wheel in wheels), default=0.0)
    if program:
        lock = program.steering_lock
        if not wheels or front - pivot.z < LEAST_WHEELBASE:
            pivot, front = _axles_of_rays(program, body.center_of_mass)
    parts = {name: getattr(vehicle, name) or default for name, default in _UNFITTED.items()}
    setup = Setup(
        model=vehicle.model,
        quirks=bool(pacejka and pacejka.original_quirks),
        has=Fitted(*(vehicle.uses(name) for name in _UNFITTED)),
        body=body_setup,
        bounds=bounds,
        centre_moved=ZERO,
        physics_material=vehicle.physics_material,
        asphalt=ASPHALT.material,
        simulation=vehicle.simulation,
        car_controller=vehicle.car_controller,
        steering_pivot=pivot,
        wheelbase=max(front - pivot.z, 1e-6),
        steering_lock=lock,
        scripts=script_setup(program, vehicle, body, pivot) if program else ScriptSetup(),
        arcade=vehicle.arcade or Arcade(),
        **parts,
    )
    return Rig(
        packed(Setup, [setup]),
        packed(WheelSetup, wheels),
        probes,
        solid_parts,
        sides,
        cast(Any, np.array(setup.drivetrain.gear_ratios, dtype=float)),
        packed(DownforcePoint, setup.aerodynamics.downforce_points),
        packed(OutsideAero, outside_aero),
    )


def _axles_of_rays(program: Program, center_of_mass: Vec3) -> tuple[Vec3, float]:
    """The steering pivot, and how far ahead of the centre of mass the front axle is."""
    places = [ray.origin.z - center_of_mass.z for ray in program.rays]
    if places and max(places) - min(places) >= LEAST_WHEELBASE:
        return Vec3(0.0, 0.0, min(places)), max(places)
    return ZERO, PLAIN_WHEELBASE


@lru_cache(maxsize=4)
def _hull(
    colliders: tuple[Collider, ...], center_of_mass: Vec3
) -> tuple[Sequence[Probe], Sequence[Part], Sequence[Side], Bounds]:
    """Most of a rig's cost, and few edits change it."""
    probes = probes_of(colliders, center_of_mass)
    parts, sides = parts_of(colliders, center_of_mass)
    return packed(Probe, probes), packed(Part, parts), packed(Side, sides), bounds_of(probes)


def _wheel_setups(vehicle: Vehicle, body: BodySetup, program: Program | None) -> list[WheelSetup]:
    centres = [along(sub(w.mount, body.center_of_mass), UP, -w.bump_travel) for w in vehicle.wheels]
    shares = sprung_masses(body.mass, centres)
    gravity, found = length(vehicle.simulation.gravity), corners(vehicle.wheels)
    quirks = bool(vehicle.pacejka and vehicle.pacejka.original_quirks)
    setups = []
    for index, wheel in enumerate(vehicle.wheels):
        centre, share, is_front = centres[index], shares[index], found[index].is_front
        point = along(centre, UP, wheel.force_app_point_distance - wheel.radius)
        droop, tyre = wheel.suspension_distance - wheel.bump_travel, wheel.pacejka or PacejkaWheel()
        if vehicle.model is Model.ARCADE and gravity > 0.0:  # Its springs have no preload to spare.
            share = wheel.suspension_spring.spring * droop / gravity
        is_pacejka = vehicle.model is Model.PACEJKA
        peaks = (
            peak_slips(tyre.longitudinal, tyre.lateral, quirks)
            if is_pacejka
            else _collider_peaks(wheel)
        )
        pitch, yaw, roll = body.inverse_inertia
        response = 1 / body.mass + point.z**2 * yaw + point.y**2 * max(roll, pitch)
        setups.append(
            WheelSetup(
                declared=wheel,
                pacejka=tyre,
                peak_slips=peaks,
                rotation=from_euler(wheel.transform.rotation),
                rest_centre=centre,
                force_point=point,
                bump_travel=wheel.bump_travel,
                droop_travel=droop,
                sprung_mass=share,
                side_mass=1.5 / (len(centres) * response),  # Stable up to 2.
                rest_load=(max(share, 0.0) + wheel.mass) * gravity,
                spin_inertia=tyre.inertia if is_pacejka else 0.5 * wheel.mass * wheel.radius**2,
                is_front=is_front,
                is_driven=any(program.driven[index : index + 1])
                if program
                else is_driven(vehicle.car_controller, is_front),
                opposite=_opposite(index, found, centres),
            )
        )
    return setups


def _collider_peaks(wheel: Wheel) -> PeakSlips:
    forward = wheel.forward_friction
    useful = forward.extremum_slip if forward.curve is CurveType.WHEEL_COLLIDER else USEFUL_SLIP
    return PeakSlips(forward.extremum_slip, wheel.sideways_friction.extremum_slip, useful)


def _opposite(index: int, found: Sequence[Corner], centres: Sequence[Vec3]) -> int:
    """The wheel that mirrors this one on its axle, or else itself."""
    axle = [i for i, corner in enumerate(found) if corner.axle == found[index].axle]
    axle.sort(key=lambda i: centres[i].x)
    return axle[-1 - axle.index(index)]


def _body_setup(body: Rigidbody, simulation: Simulation, inertia_factor: float) -> BodySetup:
    position, rotation = body.constraints.freeze_position, body.constraints.freeze_rotation
    moments = scale(body.inertia_tensor, inertia_factor)
    locked = zip(moments, (rotation.x, rotation.y, rotation.z), strict=True)
    return BodySetup(
        mass=body.mass,
        center_of_mass=body.center_of_mass,
        inverse_inertia=Vec3(*(0.0 if off or not moment else 1 / moment for moment, off in locked)),
        inertia_rotation=from_euler(body.inertia_tensor_rotation),
        free_axes=Vec3(*(float(not off) for off in (position.x, position.y, position.z))),
        gravity=simulation.gravity if body.use_gravity else ZERO,
        drag=body.drag,
        angular_drag=body.angular_drag,
    )
