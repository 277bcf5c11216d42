"""The one stepper. Live driving, scripts and replays all come through `advance`."""

from collections.abc import Sequence
from typing import NamedTuple

from physics.car.rig import Rig, Setup
from physics.components import aerodynamics, anti_roll_bar, flip_reset, surface_grip
from physics.core.channels import BodySample, Controls, WheelSample
from physics.core.compiling import kernel
from physics.core.entry import Entry
from physics.core.params import Model
from physics.core.vectors import Vec3, along, dot, length, scale, sub, to_local, vec
from physics.models import arcade, pacejka, wheel_collider
from physics.parts.body import Frame, add_force_at, arm_of, frame_of
from physics.parts.solver import Motion, Row
from physics.parts.touches import Touch
from physics.parts.wheel import WheelCommand
from physics.sim.control import control, follow_driver, follow_keys
from physics.sim.driver import Driver, LinePoint
from physics.sim.integrator import move_body
from physics.sim.machine import Machine
from physics.sim.scripts import as_seen, load_variables, run_scripts, store_variables
from physics.sim.state import State
from physics.world.ground import Ground

FASTEST = 1e5  # A car past this speed has diverged, m/s.


class Inputs(NamedTuple):
    controls: Sequence[Controls]  # One for each step; the last one stays in force.
    are_keys: bool  # On or off, so they go through the car's ramps.
    commands: Sequence[Sequence[WheelCommand]]  # By step and wheel. Any bypass the controller.
    drivers: Sequence[Driver]  # None or one, who takes over some of the controls.
    line: Sequence[LinePoint]


class Scratch(NamedTuple):
    """Working memory, of which nothing outlives a step."""

    rows: Sequence[Row]
    touches: list[Touch]
    patches: Sequence[wheel_collider.Patch]
    contacts: Sequence[pacejka.Contact]


class Log(NamedTuple):
    """Where the telemetry goes. Its length is the number of steps to run."""

    body: list[BodySample]
    wheels: list[list[WheelSample]]


@kernel
def _obey(state: State, commands: Sequence[WheelCommand]) -> None:
    for i in range(len(commands)):
        sample, command = state.wheels[i].sample, commands[i]
        sample.motor_torque = command.motor_torque
        sample.brake_torque = command.brake_torque
        sample.steer_deg = command.steer_deg
        state.wheels[i].grip_factor = 1.0


@kernel
def add_air(rig: Rig, state: State, frame: Frame) -> None:
    setup, body, systems = rig.setup[0], state.body, state.systems
    if setup.has.aerodynamics:
        aerodynamics.drag_and_press(
            setup.aerodynamics, rig.downforce_points, state.dents, setup.body, body, frame, systems
        )
    if setup.has.wing:
        systems.wing_lift = aerodynamics.lift(setup.wing, setup.body, body, frame)
    if setup.has.aerodynamic_resistance:
        systems.air_resistance = aerodynamics.resist(setup.aerodynamic_resistance, body, frame)
    for i in range(len(rig.outside_aero)):
        aero, speed = rig.outside_aero[i], length(frame.velocity)
        force = along(scale(frame.velocity, aero.drag), frame.axes.up, aero.downforce * speed)
        add_force_at(body, scale(force, -speed), arm_of(setup.body, frame, vec(aero.point)))


@kernel
def _run_wheels(rig: Rig, ground: Ground, state: State, frame: Frame, scratch: Scratch) -> Motion:
    setup, wheels, states = rig.setup[0], rig.wheels, state.wheels
    for i in range(len(wheels)):
        wheel = states[i]
        wheel.overtravel = wheel.forward_hold.force_limit = wheel.sideways_hold.force_limit = 0.0
        wheel.sample.mean_load = 0.0
        if setup.model == Model.PACEJKA:
            pacejka.find_ground(wheels[i], wheel, ground, frame)
        else:
            wheel_collider.find_ground(wheels[i], wheel, ground, frame)
        surface = ground.surfaces[wheel.surface]
        wheel.sample.grip = wheel.grip_factor * surface.tyre_grip
        if setup.has.surface_grip:
            wheel.sample.grip *= surface_grip.grip_on(
                setup.surface_grip, surface.material, setup.asphalt
            )
    if setup.has.anti_roll_bar:
        anti_roll_bar.push_body(setup.anti_roll_bar, wheels, states, state.body, frame)
    if setup.model != Model.PACEJKA:
        return wheel_collider.update_wheels(setup, wheels, states, scratch.patches, frame)
    mass, dt = setup.body.mass, setup.simulation.fixed_timestep
    quirks = bool(setup.quirks)
    pacejka.update_wheels(wheels, states, scratch.contacts, state.body, frame, mass, quirks, dt)
    return Motion(frame.velocity, frame.angular_velocity)


@kernel
def _step(
    rig: Rig,
    ground: Ground,
    machine: Machine,
    state: State,
    inputs: Inputs,
    step: int,
    scratch: Scratch,
) -> None:
    setup = rig.setup[0]
    frame = frame_of(setup.body, state.body)
    controls = inputs.controls[min(step, len(inputs.controls) - 1)]
    if inputs.are_keys and not setup.scripts.drives:  # Scripts smooth the keys themselves.
        follow_keys(rig, state, frame, controls)
    else:
        state.controls = controls
    if len(inputs.drivers) > 0:
        follow_driver(rig, state, as_seen(setup, state, frame), inputs.drivers[0], inputs.line)
    if len(inputs.commands) > 0:
        _obey(state, inputs.commands[min(step, len(inputs.commands) - 1)])
    elif setup.scripts.drives:
        run_scripts(rig, ground, machine, state, inputs.are_keys)
    else:
        control(rig, state, frame)

    frame = frame_of(setup.body, state.body)  # A script may have set the pose or the velocity.
    add_air(rig, state, as_seen(setup, state, frame) if setup.scripts.has_facing else frame)
    motion = _run_wheels(rig, ground, state, frame, scratch)
    move_body(rig, ground, state, frame, motion, scratch.rows, scratch.touches)
    state.dents += aerodynamics.damage_from(state.impact)
    if setup.model == Model.ARCADE:
        arcade.dress_wheels(setup.arcade, rig.wheels, state.wheels, state.controls)
    if setup.has.flip_reset and not setup.scripts.has_facing:
        dt, systems = setup.simulation.fixed_timestep, state.systems
        systems.flipped_time, righted = flip_reset.watch(
            setup.flip_reset, state.body, systems.flipped_time, dt
        )
        if righted:
            state.arcade.power = 0.0


@kernel
def _record(sample: BodySample, setup: Setup, state: State, velocity_before: Vec3) -> None:
    body, dt = state.body, setup.simulation.fixed_timestep
    _, rotation, axes, velocity, spin = as_seen(setup, state, frame_of(setup.body, body))
    sample.speed = length(velocity)
    state.time += dt
    state.distance += sample.speed * dt
    sample.t, sample.distance = state.time, state.distance
    sample.controls, sample.systems = state.controls, state.systems
    sample.side_speed, _, sample.forward_speed = to_local(axes, velocity)
    acceleration = to_local(axes, scale(sub(velocity, velocity_before), 1.0 / dt))
    sample.lat_accel, sample.vert_accel, sample.long_accel = acceleration
    sample.yaw_rate = dot(spin, axes.up) + state.arcade.yaw_rate
    sample.px, sample.py, sample.pz = vec(body.position)
    sample.qx, sample.qy, sample.qz, sample.qw = rotation
    sample.vx, sample.vy, sample.vz = velocity
    sample.wx, sample.wy, sample.wz = spin
    sample.body_contact = 1.0 if state.impact > 0.0 else 0.0


@Entry
def advance(
    rig: Rig,
    ground: Ground,
    machine: Machine,
    scratch: Scratch,
    states: Sequence[State],
    inputs: Inputs,
    log: Log,
) -> int:
    """Runs the one state in `states`, and returns the steps done: fewer if it diverged."""
    state, setup = states[0], rig.setup[0]
    body, done = state.body, 0
    load_variables(setup, state, machine.registers)
    for step in range(len(log.body)):
        before = as_seen(setup, state, frame_of(setup.body, body)).velocity
        _step(rig, ground, machine, state, inputs, step, scratch)
        size = abs(body.angular_velocity.x) + abs(body.position.y) + abs(state.systems.rpm)
        size += abs(body.position.x) + abs(body.position.z)
        for i in range(len(rig.wheels)):
            wheel = state.wheels[i].sample
            log.wheels[step][i] = wheel
            size += abs(wheel.angle) + abs(wheel.long_slip) + abs(wheel.lat_slip)
            size += abs(wheel.load) + abs(wheel.long_force) + abs(wheel.lat_force)
        velocity = vec(body.velocity)
        if not (dot(velocity, velocity) < FASTEST * FASTEST and size < 1e30):  # NaN fails too.
            break
        _record(log.body[step], setup, state, before)
        done += 1
    store_variables(setup, state, machine.registers)
    return done
