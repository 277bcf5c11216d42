"""What a test has to find out by driving, where a car's own scripts work its controls."""

from math import atan, degrees

import numpy as np

from physics.core.records import Records, copied
from physics.core.vectors import (
    UP,
    Vec3,
    about,
    along,
    compose,
    heading_of,
    length,
    put,
    put_quat,
    quat,
    rotate,
    scale,
    vec,
)
from physics.parts.axles import selected
from physics.sim.driver import Driver
from physics.sim.engine import Engine, controls_of
from physics.sim.placing import ground_beneath
from physics.sim.script_state import move_scene
from physics.sim.telemetry import Series
from physics.world.ground import FLAT

SPELL, MOST_SPELLS = 2.0, 30  # Of a run-up, s.
AT_SPEED, NEAR_SPEED = 0.003, 0.02  # Of the speed.
NEAR_SPELLS = 4  # After so many near the speed, it will come no nearer.
PROBING_STEERS = (0.05, 0.25, 1.0)  # The least that the scripts answer upsets the car least.
PROBING_SECONDS = 2.0
LEAST_LOCK = 0.02  # Of the lock at low speed. Less is a dead zone.


def run_up(engine: Engine, speed: float, spot: Vec3, heading: float) -> bool:
    """Leaves the car at this speed on this spot, with its gear and timers as driving left them.

    False if it can neither hold that speed nor be caught at it.
    """
    terrain, engine.terrain = engine.terrain, FLAT
    try:
        if not (_holds(engine, speed) or _passes(engine, speed)):
            return False
    finally:
        engine.terrain = terrain
    state, frame = engine.state, engine.seen
    body, here, angle = state.body, vec(state.body.position), heading - heading_of(frame.axes)
    there, turn = along(ground_beneath(terrain, spot)[0], UP, here.y), about(UP, angle)
    put(body.position, there)
    put_quat(body.rotation, compose(turn, quat(body.rotation)))
    for motion in (body, state.scripts.in_frames, state.scripts.in_steps):
        put(motion.velocity, rotate(turn, vec(motion.velocity)))
        put(motion.angular_velocity, rotate(turn, vec(motion.angular_velocity)))
    move_scene(state, here, there, angle)
    if abs((now := length(vec(body.velocity))) - speed) <= 0.1 * speed:
        put(body.velocity, scale(vec(body.velocity), speed / now))
    engine.states["time"] = engine.states["distance"] = state.driver.seconds = 0.0
    return True


def _holds(engine: Engine, speed: float) -> bool:
    engine.settle()
    if not engine.rig.setup[0].scripts.moves_pose:  # Or the push would add to the scripts' steps.
        engine.set_speed(speed)
    steps = max(round(SPELL / engine.timestep), 2)
    near = 0
    for _ in range(MOST_SPELLS):
        body = engine.run(steps, controls_of(), driver=Driver(speed)).body[steps // 2 :]
        misses = body["forward_speed"] - speed
        near = near + 1 if abs(misses.mean()) <= NEAR_SPEED * speed + 0.1 else 0
        if near == NEAR_SPELLS or np.abs(misses).max() <= AT_SPEED * speed:
            return True
    return False


def _passes(engine: Engine, speed: float) -> bool:
    """For scripts that leave the torque on, say: the test starts as the car gets to the speed."""
    steps, flat_out = max(round(MOST_SPELLS * SPELL / engine.timestep), 1), controls_of(throttle=1)
    engine.settle()
    speeds = engine.run(steps, flat_out).body["forward_speed"]
    step = int(np.argmax(speeds >= speed))
    engine.settle()
    engine.run(step + 1, flat_out)
    return bool(abs(speeds[step] - speed) <= NEAR_SPEED * speed + 0.1)


def wheel_angles(engine: Engine, wheels: Records) -> Series:
    """For each step, the front wheels' steer less the rear's, in degrees."""
    angles = np.zeros(len(wheels))
    for end, sign in (("front", 1.0), ("rear", -1.0)):
        if chosen := selected(engine.vehicle.wheels, end):
            angles += sign * wheels["steer_deg"][:, chosen].mean(axis=1)
    return angles


def measured_lock(engine: Engine, speed: float) -> float:
    """Degrees for full steer, going by a little. With no steered wheel, the angle that turns alike.

    The engine is at that speed, and is left as it was.
    """
    start, steps = engine.states, max(round(PROBING_SECONDS / engine.timestep), 2)
    try:
        for steer in PROBING_STEERS:
            engine.states = copied(start)
            body, wheels = engine.run(steps, controls_of(steer=steer), driver=Driver(speed))
            body, angle = body[steps // 2 :], wheel_angles(engine, wheels[steps // 2 :]).mean()
            if not angle:
                bend = body["yaw_rate"].mean() / max(body["speed"].mean(), 0.1)
                angle = degrees(atan(engine.rig.setup[0].wheelbase * bend))
            if angle / steer > LEAST_LOCK * engine.rig.setup[0].steering_lock:
                break
        return float(angle) / steer
    finally:
        engine.states = start


def motion_under(engine: Engine, seconds: float, **controls: float) -> Series:
    """The body's place at each step. The engine is left as it was."""
    start = engine.states
    engine.states = copied(start)
    try:
        body = engine.run(round(seconds / engine.timestep), controls_of(**controls)).body
    finally:
        engine.states = start
    return np.column_stack([body[name] for name in ("px", "py", "pz")])
