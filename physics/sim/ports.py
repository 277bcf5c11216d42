"""The registers through which scripts see the car and act on it. They see floats, as in Unity."""

from collections.abc import Sequence

from physics.car.rig import Rig
from physics.core.compiling import kernel
from physics.core.vectors import (
    ZERO,
    Quat,
    Vec3,
    along,
    axes_of,
    compose,
    normalised,
    put,
    put_quat,
    quat,
    scale,
    to_local,
    to_world,
    vec,
)
from physics.parts.body import BodySetup, add_force, add_torque
from physics.sim.state import State
from physics.vm.operations import single
from physics.vm.program import FORCE_PORTS, PORTS
from physics.vm.scene import (
    our_point,
    our_rotation,
    our_vector,
    their_point,
    their_rotation,
    their_vector,
)
from physics.world.ground import Ground

LARGEST_FLOAT = 3.4028234663852886e38
THROTTLE, BRAKE, HANDBRAKE = PORTS["throttle"], PORTS["brake"], PORTS["handbrake"]
STEER, REVERSE, SHIFT = PORTS["steer"], PORTS["reverse"], PORTS["shift"]
ARE_KEYS = PORTS["are_keys"]
TIME, FIXED_TIME, FRAME_COUNT = PORTS["time"], PORTS["fixed_time"], PORTS["frame_count"]
POSITION, ROTATION = PORTS["position.x"], PORTS["rotation.x"]
VELOCITY, ANGULAR_VELOCITY = PORTS["velocity.x"], PORTS["angular_velocity.x"]
FORCE, TORQUE = PORTS["force.x"], PORTS["torque.x"]
ACCELERATION, ANGULAR_ACCELERATION = PORTS["acceleration.x"], PORTS["angular_acceleration.x"]
FORCES_END = FORCE + len(FORCE_PORTS)
FIRST_VARIABLE = len(PORTS)
# Those of the first wheel.
MOTOR_TORQUE, BRAKE_TORQUE = PORTS["wheels.0.motor_torque"], PORTS["wheels.0.brake_torque"]
STEER_DEG, OMEGA = PORTS["wheels.0.steer_deg"], PORTS["wheels.0.omega"]
ANGLE, JOUNCE = PORTS["wheels.0.angle"], PORTS["wheels.0.jounce"]
SPRUNG_MASS, GROUNDED = PORTS["wheels.0.sprung_mass"], PORTS["wheels.0.grounded"]
LOAD, LONG_SLIP = PORTS["wheels.0.load"], PORTS["wheels.0.long_slip"]
LAT_SLIP, POINT = PORTS["wheels.0.lat_slip"], PORTS["wheels.0.point.x"]
NORMAL, DYNAMIC_FRICTION = PORTS["wheels.0.normal.x"], PORTS["wheels.0.dynamic_friction"]
STATIC_FRICTION = PORTS["wheels.0.static_friction"]
WHEEL_PORTS = PORTS["wheels.1.omega"] - OMEGA
TOUCHING, CONTACT_POINT = PORTS["contact.touching"], PORTS["contact.point.x"]
CONTACT_NORMAL, CONTACT_VELOCITY = PORTS["contact.normal.x"], PORTS["contact.velocity.x"]
IMPULSE, CONTACT_FRICTIONS = PORTS["contact.impulse"], PORTS["contact.dynamic_friction"]
CONTACT_LAYER, LAYER = PORTS["contact.layer"], PORTS["wheels.0.layer"]  # Each with a tag after it.

Body = tuple[Vec3, Quat, Vec3, Vec3]


@kernel
def vector_at(r: Sequence[float], at: int) -> Vec3:
    return Vec3(r[at], r[at + 1], r[at + 2])


@kernel
def body_ports(r: Sequence[float]) -> Body:
    rotation = Quat(r[ROTATION], r[ROTATION + 1], r[ROTATION + 2], r[ROTATION + 3])
    return vector_at(r, POSITION), rotation, vector_at(r, VELOCITY), vector_at(r, ANGULAR_VELOCITY)


@kernel
def is_rotation(q: Quat) -> bool:
    return 1e-12 < q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w < LARGEST_FLOAT


@kernel
def _is_finite(a: Vec3) -> bool:
    return abs(a.x) <= LARGEST_FLOAT and abs(a.y) <= LARGEST_FLOAT and abs(a.z) <= LARGEST_FLOAT


@kernel
def _differs(a: Vec3, b: Vec3) -> bool:
    return a.x != b.x or a.y != b.y or a.z != b.z


@kernel
def _load(r: list[float], at: int, value: Vec3) -> None:
    r[at], r[at + 1], r[at + 2] = single(value.x), single(value.y), single(value.z)


@kernel
def load_ports(rig: Rig, ground: Ground, state: State, are_keys: bool, r: list[float]) -> None:
    controls, body, scene = state.controls, state.body, state.scripts.scene
    r[THROTTLE], r[BRAKE] = single(controls.throttle), single(controls.brake)
    r[HANDBRAKE], r[STEER] = single(controls.handbrake), single(controls.steer)
    r[REVERSE], r[SHIFT] = single(controls.reverse), single(controls.shift)
    r[ARE_KEYS] = 1.0 if are_keys else 0.0
    _load(r, POSITION, their_point(scene, vec(body.position)))
    x, y, z, w = their_rotation(scene, quat(body.rotation))
    _load(r, ROTATION, Vec3(x, y, z))
    r[ROTATION + 3] = single(w)
    _load(r, VELOCITY, their_vector(scene, vec(body.velocity)))
    _load(r, ANGULAR_VELOCITY, their_vector(scene, vec(body.angular_velocity)))
    for i in range(FORCE, FORCES_END):
        r[i] = 0.0
    if rig.setup[0].scripts.reads_contact:
        _load_contact(ground, state, r)
    for i in range(len(rig.wheels)):
        wheel, sample, at = state.wheels[i], state.wheels[i].sample, i * WHEEL_PORTS
        r[at + MOTOR_TORQUE], r[at + BRAKE_TORQUE] = sample.motor_torque, sample.brake_torque
        r[at + STEER_DEG] = sample.steer_deg
        if not rig.setup[0].scripts.reads_wheels:
            continue
        r[at + OMEGA], r[at + ANGLE] = single(sample.omega), single(sample.angle)
        r[at + JOUNCE], r[at + GROUNDED] = single(sample.jounce), sample.grounded
        r[at + SPRUNG_MASS] = single(rig.wheels[i].sprung_mass)
        if sample.grounded == 0.0:
            for k in range(LOAD, STATIC_FRICTION + 1):
                r[at + k] = 0.0
            r[LAYER + 2 * i] = r[LAYER + 2 * i + 1] = 0.0
            continue
        r[at + LOAD] = single(sample.load)
        r[at + LONG_SLIP], r[at + LAT_SLIP] = single(sample.long_slip), single(sample.lat_slip)
        _load(r, at + POINT, their_point(scene, vec(wheel.ground_point)))
        _load(r, at + NORMAL, their_vector(scene, vec(wheel.ground_normal)))
        _load_surface(r, at + DYNAMIC_FRICTION, LAYER + 2 * i, ground, wheel.surface)


@kernel
def _load_surface(r: list[float], at: int, labels_at: int, ground: Ground, index: int) -> None:
    # The state may be from a file, or from other ground.
    surface = ground.surfaces[max(min(index, len(ground.surfaces) - 1), 0)]
    material = surface.material
    r[at], r[at + 1] = single(material.dynamic_friction), single(material.static_friction)
    r[labels_at], r[labels_at + 1] = surface.layer, surface.tag_number


@kernel
def _load_contact(ground: Ground, state: State, r: list[float]) -> None:
    contact, scene = state.scripts.contact, state.scripts.scene
    r[TOUCHING], r[IMPULSE] = 1.0 if contact.touching else 0.0, single(contact.impulse)
    _load(r, CONTACT_POINT, their_point(scene, vec(contact.point)))
    _load(r, CONTACT_NORMAL, their_vector(scene, vec(contact.normal)))
    _load(r, CONTACT_VELOCITY, their_vector(scene, scale(vec(contact.velocity), -1.0)))
    _load_surface(r, CONTACT_FRICTIONS, CONTACT_LAYER, ground, contact.surface)


@kernel
def take_ports(rig: Rig, state: State, r: Sequence[float], loaded: Body) -> None:
    """A value that is not finite is ignored."""
    setup, body, scene = rig.setup[0].body, state.body, state.scripts.scene
    position, q, velocity, spin = body_ports(r)
    if _differs(position, loaded[0]) and _is_finite(position):
        put(body.position, our_point(scene, position))
    was = loaded[1]
    if (q.x != was.x or q.y != was.y or q.z != was.z or q.w != was.w) and is_rotation(q):
        put_quat(body.rotation, normalised(our_rotation(scene, q)))
    if _differs(velocity, loaded[2]) and _is_finite(velocity):
        put(body.velocity, our_vector(scene, velocity))
    if _differs(spin, loaded[3]) and _is_finite(spin):
        put(body.angular_velocity, our_vector(scene, spin))

    force = along(_push_at(r, FORCE), _push_at(r, ACCELERATION), setup.mass)
    add_force(body, our_vector(scene, force))
    add_torque(body, our_vector(scene, _push_at(r, TORQUE)))
    turning = _push_at(r, ANGULAR_ACCELERATION)
    if _differs(turning, ZERO):
        add_torque(body, _torque_for(setup, quat(body.rotation), our_vector(scene, turning)))

    for i in range(len(rig.wheels)):
        sample, at = state.wheels[i].sample, i * WHEEL_PORTS
        motor, brake, steer = r[at + MOTOR_TORQUE], r[at + BRAKE_TORQUE], r[at + STEER_DEG]
        if abs(motor) <= LARGEST_FLOAT:
            sample.motor_torque = motor
        if brake >= -LARGEST_FLOAT:  # But Mathf.Infinity is a usual way to lock a wheel.
            sample.brake_torque = min(brake, LARGEST_FLOAT) if brake > 0.0 else 0.0
        if abs(steer) <= LARGEST_FLOAT:
            sample.steer_deg = steer
        state.wheels[i].grip_factor = 1.0


@kernel
def _push_at(r: Sequence[float], at: int) -> Vec3:
    push = vector_at(r, at)
    return push if _is_finite(push) else ZERO


@kernel
def _torque_for(setup: BodySetup, rotation: Quat, acceleration: Vec3) -> Vec3:
    axes = axes_of(compose(rotation, quat(setup.inertia_rotation)))
    wanted, inverse = to_local(axes, acceleration), setup.inverse_inertia
    x = wanted.x / inverse.x if inverse.x != 0.0 else 0.0
    y = wanted.y / inverse.y if inverse.y != 0.0 else 0.0
    z = wanted.z / inverse.z if inverse.z != 0.0 else 0.0
    return to_world(axes, Vec3(x, y, z))
