"""From the driver's controls to each wheel's torques and steer angle, through the car's scripts."""

from collections.abc import Sequence
from math import atan, degrees

from physics.car.rig import Rig, Setup
from physics.components import assists, car_controller, drivetrain, input_ramps
from physics.core.channels import Controls
from physics.core.compiling import kernel
from physics.core.params import Model
from physics.core.vectors import clamp, dot, length, vec
from physics.models import arcade, pacejka
from physics.parts.body import Frame
from physics.sim.driver import (
    Driver,
    LinePoint,
    curvature_to_steer,
    ease_off_in_a_slide,
    is_coasting,
    tapped,
    work_pedals,
    work_scripts_pedals,
)
from physics.sim.state import State

DEMAND_SECONDS = 1.0  # How fast the automatic follows the throttle, where no ramps say.


@kernel
def _wheelspin(rig: Rig, state: State, frame: Frame) -> tuple[float, float]:
    geared, gear = rig.setup[0].has.drivetrain, state.drivetrain.gear
    if geared and gear == drivetrain.NEUTRAL:
        return 0.0, 0.0
    backwards = gear == drivetrain.REVERSE if geared else state.controls.reverse > 0.5
    return assists.drive_slip(rig.wheels, state.wheels, frame, backwards)


@kernel
def follow_keys(rig: Rig, state: State, frame: Frame, keys: Controls) -> None:
    setup, now = rig.setup[0], state.controls
    dt = setup.simulation.fixed_timestep
    if now.reverse != keys.reverse:  # The two keys have swapped pedals.
        now.throttle = now.brake = 0.0
    now.reverse, now.shift = keys.reverse, keys.shift
    if setup.has.input_ramps:
        spin, _ = _wheelspin(rig, state, frame)
        input_ramps.follow(setup.input_ramps, now, keys, frame, spin, setup.steering_lock, dt)
    else:
        narrows = (
            setup.model == Model.WHEEL_COLLIDER
            and setup.car_controller.speed_sensitive_steering != 0
        )
        calm = narrows or setup.model == Model.ARCADE
        input_ramps.follow_plainly(now, keys, 0.0 if calm else length(frame.velocity), dt)


@kernel
def lock_at(setup: Setup, speed: float) -> float:
    """Degrees at the road wheel for full steer. For an arcade car, the angle that turns alike."""
    if setup.scripts.drives:
        return setup.steering_lock
    if setup.model == Model.WHEEL_COLLIDER:
        return car_controller.steering_lock(setup.car_controller, speed)
    if setup.model == Model.PACEJKA:
        return setup.steering_lock
    tightest = min(arcade.fastest_turn(setup.arcade, speed) / max(speed, 1e-9), 1.0 / 3.0)
    return degrees(atan(setup.wheelbase * tightest))


@kernel
def _front_angle(rig: Rig, state: State) -> float:
    total, count = 0.0, 0
    for i in range(len(rig.wheels)):
        if rig.wheels[i].is_front:
            total, count = total + state.wheels[i].sample.steer_deg, count + 1
    return total / max(count, 1)


@kernel
def follow_driver(
    rig: Rig, state: State, frame: Frame, p: Driver, line: Sequence[LinePoint]
) -> None:
    setup, memory = rig.setup[0], state.driver
    dt, speed = setup.simulation.fixed_timestep, p.speed + p.acceleration * memory.seconds
    memory.seconds += dt
    if len(line) > 0:
        yaw_rate = dot(frame.angular_velocity, frame.axes.up) + state.arcade.yaw_rate
        angle = degrees(
            atan(setup.wheelbase * curvature_to_steer(memory, line, frame, yaw_rate, dt))
        )
        lock = lock_at(setup, length(frame.velocity))
        state.controls.steer = clamp(angle / lock, -1.0, 1.0) if lock != 0.0 else 0.0
        if p.keeps_lines_speed:
            speed = line[memory.nearest].speed
    if p.urgency > 0.0:
        lacking = state.controls.steer - _front_angle(rig, state) / setup.steering_lock
        state.controls.steer = clamp(state.controls.steer + p.urgency * lacking, -1.0, 1.0)
    if p.taps:
        state.controls.steer = tapped(memory, state.controls.steer)
    if speed >= 0.0 and not is_coasting(memory, p, frame):
        if setup.scripts.drives:
            work_scripts_pedals(memory, state.controls, frame, speed, dt)
        else:
            work_pedals(memory, state.controls, frame, speed, dt)
        always_slides = setup.scripts.drives and not setup.scripts.has_tyres
        if len(line) > 0 and not (always_slides or setup.model == Model.ARCADE):
            ease_off_in_a_slide(state.controls, frame, setup.steering_pivot.z)


@kernel
def control(rig: Rig, state: State, frame: Frame) -> None:
    setup, wheels, states, controls = rig.setup[0], rig.wheels, state.wheels, state.controls
    dt, p = setup.simulation.fixed_timestep, setup.car_controller
    if setup.model == Model.ARCADE:
        arcade.push_and_turn(
            setup.arcade,
            state.arcade,
            setup.body,
            state.body,
            wheels,
            states,
            controls,
            state.systems,
            dt,
        )
        return

    on_colliders = setup.model == Model.WHEEL_COLLIDER
    if on_colliders:
        angle = controls.steer * car_controller.steering_lock(p, length(frame.velocity))
        pivot = vec(setup.steering_pivot)
        car_controller.steer_wheels(p, pivot, setup.wheelbase, wheels, states, angle)
        car_controller.brake_wheels(p, wheels, states, controls.brake)
    else:
        pacejka.steer_and_brake(wheels, states, controls)
    if setup.has.anti_lock_brakes:
        state.systems.abs_active = assists.ease_brakes(
            setup.anti_lock_brakes, wheels, states, frame, dt
        )
    _drive(rig, state, frame)

    grip, grounded = 1.0, len(wheels) > 0
    if setup.has.traction_helper:
        grip = assists.front_grip(setup.traction_helper, frame, controls.steer)
    for i in range(len(wheels)):
        states[i].grip_factor = grip if wheels[i].is_front else 1.0
        grounded &= states[i].sample.grounded != 0.0
    if on_colliders:
        car_controller.pull_handbrake(p, wheels, states, controls.handbrake)
        if grounded:
            car_controller.help_steering(p, state.controller, state.body, frame)
        car_controller.press_down(p, state.body, frame, car_controller.cap_speed(p, state.body))
    else:
        pacejka.pull_handbrake(wheels, states, controls.handbrake)
        car_controller.cap_speed(p, state.body)


@kernel
def _drive(rig: Rig, state: State, frame: Frame) -> None:
    setup, wheels, states, controls = rig.setup[0], rig.wheels, state.wheels, state.controls
    dt, p, throttle = setup.simulation.fixed_timestep, setup.car_controller, controls.throttle
    if setup.has.traction_control:
        spin, peak = _wheelspin(rig, state, frame)
        state.throttle_cut = assists.throttle_cut(
            setup.traction_control, state.throttle_cut, throttle, spin, peak, dt
        )
        throttle = min(throttle, 1.0 - state.throttle_cut)
    state.systems.throttle_applied = throttle
    on_colliders = setup.model == Model.WHEEL_COLLIDER
    if setup.has.drivetrain:
        seconds = setup.input_ramps.throttle_time if setup.has.input_ramps else DEMAND_SECONDS
        gearing = drivetrain.Gearing(
            rig.gear_ratios, not on_colliders, bool(setup.quirks), seconds, dt
        )
        drivetrain.drive_wheels(
            setup.drivetrain,
            state.drivetrain,
            gearing,
            state.body,
            frame,
            wheels,
            states,
            controls,
            state.systems,
        )
    else:
        car_controller.drive_wheels(
            p, state.controller, wheels, states, throttle, controls.reverse > 0.5
        )
        if on_colliders:
            car_controller.control_traction(p, state.controller, wheels, states)
