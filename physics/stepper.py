"""The one stepper. Live driving, scripts and replays all come through `advance`."""

from collections.abc import Sequence
from typing import NamedTuple

from physics.body import Frame, add_force_at, frame_of
from physics.channels import BodySample, Controls, WheelSample
from physics.compiling import entry, kernel
from physics.components import car_controller
from physics.ground import Ground
from physics.integrator import move_body
from physics.models.wheel_collider import find_ground, update_wheels
from physics.rig import Rig
from physics.solver import Row
from physics.state import State
from physics.vectors import (
    along,
    axes_of,
    dot,
    length,
    quat,
    scale,
    sub,
    to_local,
    to_world,
    vec,
)
from physics.wheel import WheelCommand

FASTEST = 1e5  # A car past this speed has diverged, m/s.


class Inputs(NamedTuple):
    controls: Sequence[Controls]  # One for each step; the last one stays in force.
    commands: Sequence[Sequence[WheelCommand]]  # By step and wheel. Any bypass the controller.


class Log(NamedTuple):
    """Where the telemetry goes. Its length is the number of steps to run."""

    body: list[BodySample]
    wheels: list[list[WheelSample]]


@kernel
def _control(rig: Rig, state: State, frame: Frame, controls: Controls) -> None:
    setup, wheels, states = rig.setup[0], rig.wheels, state.wheels
    p = setup.car_controller
    grounded = True
    for i in range(len(wheels)):
        grounded &= states[i].sample.grounded != 0.0
    angle = controls.steer * car_controller.steering_lock(p, length(frame.velocity))
    pivot = vec(setup.steering_pivot)
    car_controller.steer_wheels(p, pivot, setup.wheelbase, wheels, states, angle)
    car_controller.drive_wheels(p, state.controller, wheels, states, controls)
    car_controller.brake_wheels(p, wheels, states, controls)
    car_controller.push_body(p, state.controller, state.body, frame, grounded)
    car_controller.control_traction(p, state.controller, wheels, states)


@kernel
def _obey(state: State, commands: Sequence[WheelCommand]) -> None:
    for i in range(len(commands)):
        sample, command = state.wheels[i].sample, commands[i]
        sample.motor_torque = command.motor_torque
        sample.brake_torque = command.brake_torque
        sample.steer_deg = command.steer_deg


@kernel
def _add_outside_aero(rig: Rig, state: State, frame: Frame) -> None:
    for i in range(len(rig.outside_aero)):
        aero, speed = rig.outside_aero[i], length(frame.velocity)
        force = along(scale(frame.velocity, aero.drag), frame.axes.up, aero.downforce * speed)
        arm = to_world(frame.axes, sub(vec(aero.point), vec(rig.setup[0].body.center_of_mass)))
        add_force_at(state.body, scale(force, -speed), arm)


@kernel
def _step(
    rig: Rig, ground: Ground, state: State, inputs: Inputs, step: int, rows: Sequence[Row]
) -> None:
    setup = rig.setup[0]
    frame = frame_of(setup.body, state.body)
    if len(inputs.commands) > 0:
        _obey(state, inputs.commands[min(step, len(inputs.commands) - 1)])
    else:
        _control(rig, state, frame, inputs.controls[min(step, len(inputs.controls) - 1)])
    _add_outside_aero(rig, state, frame)

    frame = frame_of(setup.body, state.body)  # A script may have set the velocity.
    for i in range(len(rig.wheels)):
        find_ground(rig.wheels[i], state.wheels[i], ground, frame)
    motion = update_wheels(setup, rig.wheels, state.wheels, frame)
    move_body(rig, ground, state, frame, motion, rows)


@entry
def advance(
    rig: Rig, ground: Ground, states: Sequence[State], inputs: Inputs, rows: Sequence[Row], log: Log
) -> int:
    """Runs the one state in `states`, and returns the steps done: fewer if it diverged."""
    state, dt = states[0], rig.setup[0].simulation.fixed_timestep
    body = state.body
    for step in range(len(log.body)):
        before = vec(body.velocity)
        _step(rig, ground, state, inputs, step, rows)
        velocity, spin = vec(body.velocity), vec(body.angular_velocity)
        speed, wheel_sum = length(velocity), 0.0
        for i in range(len(rig.wheels)):
            log.wheels[step][i] = state.wheels[i].sample
            wheel_sum += abs(state.wheels[i].sample.angle)
        # Phrased so that NaN fails too.
        if not (speed < FASTEST and wheel_sum + length(spin) + length(vec(body.position)) < 1e30):
            return step
        state.time += dt
        state.distance += speed * dt

        sample, axes = log.body[step], axes_of(quat(body.rotation))
        sample.t, sample.distance, sample.speed = state.time, state.distance, speed
        sample.controls = inputs.controls[min(step, len(inputs.controls) - 1)]
        sample.side_speed, _, sample.forward_speed = to_local(axes, velocity)
        acceleration = to_local(axes, scale(sub(velocity, before), 1.0 / dt))
        sample.lat_accel, sample.vert_accel, sample.long_accel = acceleration
        sample.yaw_rate = dot(spin, axes.up)
        sample.px, sample.py, sample.pz = vec(body.position)
        sample.qx, sample.qy, sample.qz, sample.qw = quat(body.rotation)
        sample.vx, sample.vy, sample.vz = velocity
        sample.wx, sample.wy, sample.wz = spin
        sample.body_contact = 1.0 if state.body_contact else 0.0
    return len(log.body)
