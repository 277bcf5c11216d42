"""The car's Rigidbody."""

from physics.parts.chassis import CONSTRAINT_BITS
from workbench.scripting.graph.nodes import FALSE, TRUE, ZERO, Kind, Node, constant, most, select
from workbench.scripting.library import rotations
from workbench.scripting.library.scene.objects import SceneComponent
from workbench.scripting.library.scene.transforms import (
    body_transform,
    port_vector,
    set_port_vector,
)
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.geometry import UP, Quaternion, Vector3
from workbench.scripting.runtime.registry import Bool, Float, Int, enum, getter, method, setter
from workbench.scripting.runtime.values import Value

FORCE, IMPULSE, VELOCITY_CHANGE, ACCELERATION = 0, 1, 2, 5
enum(
    "ForceMode",
    Force=FORCE,
    Impulse=IMPULSE,
    VelocityChange=VELOCITY_CHANGE,
    Acceleration=ACCELERATION,
)
_BITS = {
    f"Freeze{n.split('_')[1][:-2].title()}{n[-1].upper()}": b for n, b in CONSTRAINT_BITS.items()
}
FROZEN_POSITION, FROZEN_ROTATION = 14, 112
enum(
    "RigidbodyConstraints",
    **_BITS,
    **{"None": 0},
    FreezePosition=FROZEN_POSITION,
    FreezeRotation=FROZEN_ROTATION,
    FreezeAll=FROZEN_POSITION | FROZEN_ROTATION,
)
_PLAIN_FORCE = constant(FORCE)
CENTRE, INERTIA = "rigidbody.center_of_mass", "rigidbody.inertia_tensor"


class Rigidbody(SceneComponent):
    type_names = ("Rigidbody", "Component", "Object")

    def __init__(self, run: Run, key: str) -> None:
        super().__init__(run, key)
        self.fastest = run.cell(None, name="maxLinearVelocity")
        self.has_own_inertia = run.cell(FALSE, name="own inertia")


@method("Rigidbody.attach")
def attach(run: Run, key: str) -> SceneComponent:
    if key == run.world.body:
        return Rigidbody(run, key)
    other = SceneComponent(run, key)
    other.type_names = ("Another Rigidbody", *other.type_names)
    return other


def setting_vector(run: Run, path: str) -> Vector3:
    return Vector3(*(run.setting(f"{path}.{axis}").value for axis in "xyz"))


def set_setting_vector(run: Run, path: str, value: Vector3) -> None:
    for axis, number in zip("xyz", value.values, strict=True):
        run.change(run.setting(f"{path}.{axis}"), number)


def _register_setting(path: str, kind: Kind, *members: str) -> None:
    names = [f"Rigidbody.{each}" for each in members]

    @getter(*names)
    def get(run: Run, this: Rigidbody) -> Value:
        return run.setting(path, kind).value

    @setter(*names)
    def put(run: Run, this: Rigidbody, value: Node) -> None:
        run.change(run.setting(path, kind), value.to(kind))


_register_setting("rigidbody.mass", Kind.FLOAT, "mass")
_register_setting("rigidbody.drag", Kind.FLOAT, "drag", "linearDamping")
_register_setting("rigidbody.angular_drag", Kind.FLOAT, "angularDrag", "angularDamping")
_register_setting("rigidbody.use_gravity", Kind.BOOL, "useGravity")
_register_setting("rigidbody.is_kinematic", Kind.BOOL, "isKinematic")
_register_setting("rigidbody.constraints", Kind.INT, "constraints")
_register_setting("simulation.max_angular_velocity", Kind.FLOAT, "maxAngularVelocity")
_register_setting("simulation.solver_iterations", Kind.INT, "solverIterations")
_register_setting("simulation.solver_velocity_iterations", Kind.INT, "solverVelocityIterations")


@getter("Rigidbody.freezeRotation")
def freeze_rotation(run: Run, this: Rigidbody) -> Value:
    bits = run.setting("rigidbody.constraints", Kind.INT).value
    return run.operate("&", bits, constant(FROZEN_ROTATION)).equals(FROZEN_ROTATION)


@setter("Rigidbody.freezeRotation")
def set_freeze_rotation(run: Run, this: Rigidbody, value: Bool) -> None:
    cell = run.setting("rigidbody.constraints", Kind.INT)
    kept = run.operate("&", cell.value, constant(FROZEN_POSITION))
    run.change(cell, kept + select(value, FROZEN_ROTATION, 0))


@getter("Rigidbody.centerOfMass")
def center_of_mass(run: Run, this: Rigidbody) -> Vector3:
    return setting_vector(run, CENTRE)


@setter("Rigidbody.centerOfMass")
def set_center_of_mass(run: Run, this: Rigidbody, value: Vector3) -> None:
    set_setting_vector(run, CENTRE, value)


@method("Rigidbody.ResetCenterOfMass")
def reset_center_of_mass(run: Run, this: Rigidbody) -> None:
    automatic = Vector3(*(run.parameter(f"automatic.{CENTRE}.{axis}") for axis in "xyz"))
    set_setting_vector(run, CENTRE, automatic)


@setter("Rigidbody.automaticCenterOfMass")
def set_automatic_center_of_mass(run: Run, this: Rigidbody, value: Bool) -> None:
    run.flow.branch(value, lambda: reset_center_of_mass(run, this))


@getter("Rigidbody.worldCenterOfMass")
def world_center_of_mass(run: Run, this: Rigidbody) -> Vector3:
    pose = body_transform(run).pose(run)
    return pose.position + pose.rotation.turn(setting_vector(run, CENTRE))


@getter("Rigidbody.inertiaTensor")
def inertia_tensor(run: Run, this: Rigidbody) -> Value:
    """The automatic one follows the mass."""
    stored = setting_vector(run, INERTIA)
    growth = run.setting("rigidbody.mass").value / run.parameter("rigidbody.mass")
    is_automatic = (
        run.parameter("rigidbody.automatic_tensor", Kind.BOOL) & ~this.has_own_inertia.value
    )
    return merged(is_automatic, stored * growth, stored)


@setter("Rigidbody.inertiaTensor")
def set_inertia_tensor(run: Run, this: Rigidbody, value: Vector3) -> None:
    set_setting_vector(run, INERTIA, value)
    run.flow.write(this.has_own_inertia, TRUE)


@getter("Rigidbody.inertiaTensorRotation")
def inertia_tensor_rotation(run: Run, this: Rigidbody) -> Quaternion:
    return rotations.from_euler(setting_vector(run, f"{INERTIA}_rotation"))


@setter("Rigidbody.inertiaTensorRotation")
def set_inertia_tensor_rotation(run: Run, this: Rigidbody, value: Quaternion) -> None:
    set_setting_vector(run, f"{INERTIA}_rotation", rotations.euler_of(value))


@getter("Rigidbody.position")
def position(run: Run, this: Rigidbody) -> Value:
    return port_vector(run, "position")


@setter("Rigidbody.position")
@method("Rigidbody.MovePosition")
def set_position(run: Run, this: Rigidbody, position: Vector3) -> None:
    set_port_vector(run, "position", position)


@getter("Rigidbody.rotation")
def rotation(run: Run, this: Rigidbody) -> Value:
    return port_vector(run, "rotation", "xyzw")


@setter("Rigidbody.rotation")
@method("Rigidbody.MoveRotation")
def set_rotation(run: Run, this: Rigidbody, rotation: Quaternion) -> None:
    set_port_vector(run, "rotation", rotations.normalised(rotation))


@method("Rigidbody.Move")
def move(run: Run, this: Rigidbody, position: Vector3, rotation: Quaternion) -> None:
    set_position(run, this, position)
    set_rotation(run, this, rotation)


@getter("Rigidbody.velocity", "Rigidbody.linearVelocity")
def velocity(run: Run, this: Rigidbody) -> Value:
    return port_vector(run, "velocity")


@setter("Rigidbody.velocity", "Rigidbody.linearVelocity")
def set_velocity(run: Run, this: Rigidbody, value: Vector3) -> None:
    set_port_vector(run, "velocity", value)


@getter("Rigidbody.angularVelocity")
def angular_velocity(run: Run, this: Rigidbody) -> Value:
    return port_vector(run, "angular_velocity")


@setter("Rigidbody.angularVelocity")
def set_angular_velocity(run: Run, this: Rigidbody, value: Vector3) -> None:
    set_port_vector(run, "angular_velocity", value)


@getter("Rigidbody.maxLinearVelocity")
def max_linear_velocity(this: Rigidbody) -> Value:
    return this.fastest.value or constant(1e16)


@setter("Rigidbody.maxLinearVelocity")
def set_max_linear_velocity(run: Run, this: Rigidbody, value: Float) -> None:
    if this.fastest.value is None:
        this.fastest.value = constant(1e16)
    run.flow.write(this.fastest, value)


@method("Rigidbody.GetPointVelocity")
def point_velocity(run: Run, this: Rigidbody, world_point: Vector3) -> Value:
    arm = world_point - world_center_of_mass(run, this)
    return velocity(run, this) + angular_velocity(run, this).cross(arm)


@method("Rigidbody.GetRelativePointVelocity")
def relative_point_velocity(run: Run, this: Rigidbody, relative_point: Vector3) -> Value:
    point = position(run, this) + rotation(run, this).turn(relative_point)
    return point_velocity(run, this, point)


def _accumulate(run: Run, name: str, amount: Vector3) -> None:
    set_port_vector(run, name, port_vector(run, name) + amount)


def _push(run: Run, amount: Vector3, mode: Node, plain: str, massless: str) -> None:
    """An impulse is the force that gives it within one step."""
    is_sudden = mode.equals(IMPULSE) | mode.equals(VELOCITY_CHANGE)
    amount = merged(is_sudden, amount / run.setting("simulation.fixed_timestep").value, amount)
    run.flow.branch(
        mode > IMPULSE,
        lambda: _accumulate(run, massless, amount),
        lambda: _accumulate(run, plain, amount),
    )


def _register_push(name: str, plain: str, massless: str) -> None:
    @method(f"Rigidbody.Add{name}")
    def add(run: Run, this: Rigidbody, amount: Vector3, mode: Int = _PLAIN_FORCE) -> None:
        if "Relative" in name:
            amount = rotation(run, this).turn(amount)
        _push(run, amount, mode, plain, massless)

    @method(f"Rigidbody.Add{name}")
    def add_numbers(
        run: Run, this: Rigidbody, x: Float, y: Float, z: Float, mode: Int = _PLAIN_FORCE
    ) -> None:
        add(run, this, Vector3(x, y, z), mode)


for _axes in ("", "Relative"):
    _register_push(f"{_axes}Force", "force", "acceleration")
    _register_push(f"{_axes}Torque", "torque", "angular_acceleration")


@method("Rigidbody.AddForceAtPosition")
def add_force_at(
    run: Run, this: Rigidbody, force: Vector3, position: Vector3, mode: Int = _PLAIN_FORCE
) -> None:
    force = force * select(mode > IMPULSE, run.setting("rigidbody.mass").value, 1.0)
    mode = select(mode.equals(IMPULSE) | mode.equals(VELOCITY_CHANGE), IMPULSE, FORCE)
    _push(run, force, mode, "force", "")
    _push(run, (position - world_center_of_mass(run, this)).cross(force), mode, "torque", "")


@method("Rigidbody.AddExplosionForce")
def add_explosion_force(
    run: Run,
    this: Rigidbody,
    force: Float,
    origin: Vector3,
    radius: Float,
    upwards_modifier: Float = ZERO,
    mode: Int = _PLAIN_FORCE,
) -> None:
    """Taken at the centre of mass."""
    away = world_center_of_mass(run, this) - origin
    share = select(radius > 0.0, most(1.0 - away.length() / radius, 0.0), 1.0)
    _push(
        run, (away + UP * upwards_modifier).unit() * (force * share), mode, "force", "acceleration"
    )


@setter(
    *(
        f"Rigidbody.{name}"
        for name in ("interpolation", "collisionDetectionMode", "sleepThreshold")
    ),
    *(f"Rigidbody.{name}" for name in ("maxDepenetrationVelocity", "detectCollisions")),
    *(f"Rigidbody.{name}" for name in ("excludeLayers", "includeLayers", "automaticInertiaTensor")),
)
@method("Rigidbody.WakeUp", "Rigidbody.Sleep", "Rigidbody.ResetInertiaTensor")
def without_effect(this: Rigidbody, *values: Value) -> None:
    pass


@method("Rigidbody.IsSleeping")
def is_sleeping(this: Rigidbody) -> Node:
    return FALSE


@getter("Collider.attachedRigidbody")
def attached_rigidbody(run: Run, this: SceneComponent) -> Value:
    return run.invoke(this, "GetComponentInParent", "Rigidbody")


def limit_speed(run: Run) -> None:
    body: Rigidbody = run.scene_object(run.world.body)
    if fastest := body.fastest.value:
        now = velocity(run, body)
        speed = now.length()
        run.flow.branch(speed > fastest, lambda: set_velocity(run, body, now * (fastest / speed)))
