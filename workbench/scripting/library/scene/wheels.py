"""WheelCollider. Its lengths are local, and the car's are in metres."""

from math import degrees, pi, radians

from physics.vm.operations import Op
from physics.vm.program import FRICTION_SETTINGS
from workbench.scripting.graph.nodes import ZERO, Kind, Node, function, select
from workbench.scripting.library import rotations
from workbench.scripting.library.scene.ground import SURFACE_READINGS, collider_of
from workbench.scripting.library.scene.objects import SceneComponent
from workbench.scripting.library.scene.rigidbody import set_setting_vector, setting_vector
from workbench.scripting.library.scene.start_pose import stored_pose
from workbench.scripting.library.scene.transforms import body_transform
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.geometry import ORIGIN, Vector3
from workbench.scripting.runtime.registry import Float, Int, getter, method, setter
from workbench.scripting.runtime.values import NULL, Place, Struct, Value

_COMMANDS = {
    "motorTorque": "motor_torque",
    "brakeTorque": "brake_torque",
    "steerAngle": "steer_deg",
}
_LEAST_RADIUS = 1e-5


class WheelFrictionCurve(Struct):
    extremumSlip: Node
    extremumValue: Node
    asymptoteSlip: Node
    asymptoteValue: Node
    stiffness: Node


class JointSpring(Struct):
    spring: Node
    damper: Node
    targetPosition: Node


class WheelHit(Struct, defaults=[NULL, *[ORIGIN] * 4, *[ZERO] * 3]):
    collider: Value
    point: Vector3
    normal: Vector3
    forwardDir: Vector3
    sidewaysDir: Vector3
    force: Node
    forwardSlip: Node
    sidewaysSlip: Node


class Wheel(SceneComponent):
    type_names = ("WheelCollider", "Collider", "Component", "Object")

    def __init__(self, run: Run, key: str) -> None:
        super().__init__(run, key)
        self.path = f"wheels.{run.world.wheels.index(key)}"
        self.scale = Vector3.of(
            each or 1.0 for each in stored_pose(run.world, self.component.owner)[2]
        )
        self.commands = {
            name: run.cell(ZERO, name=f"{self.path} {name}") for name in _COMMANDS.values()
        }
        self.commanded: set[str] = set()

    def reading(self, run: Run, name: str, kind: Kind = Kind.FLOAT) -> Node:
        return run.port(f"{self.path}.{name}", kind)

    def set_enabled(self, run: Run, value: Node) -> None:
        """A wheel that is switched off has no size, and so it never touches the ground."""
        sizes = [f"{self.path}.{name}" for name in ("radius", "suspension_distance")]

        def resize(numbers: list[Node]) -> None:
            for path, number in zip(sizes, numbers, strict=True):
                run.flow.write(run.setting(path), number)

        was_on = self.enabled.value
        run.flow.branch(was_on & ~value, lambda: resize([ZERO + _LEAST_RADIUS, ZERO]))
        run.flow.branch(value & ~was_on, lambda: resize([run.parameter(each) for each in sizes]))
        run.flow.write(self.enabled, value)


@method("WheelCollider.attach")
def attach(run: Run, key: str) -> SceneComponent:
    if key in run.world.wheels:
        return Wheel(run, key)
    other = SceneComponent(run, key)
    other.type_names = ("Another WheelCollider", *other.type_names)
    return other


def _register_command(member: str, name: str) -> None:
    @getter(f"WheelCollider.{member}")
    def get(this: Wheel) -> Value:
        return this.commands[name].value

    @setter(f"WheelCollider.{member}")
    def put(run: Run, this: Wheel, value: Float) -> None:
        this.commanded.add(name)
        run.change(this.commands[name], value)


def _register_number(member: str, name: str, is_length: bool = False) -> None:
    @getter(f"WheelCollider.{member}")
    def get(run: Run, this: Wheel) -> Value:
        number = run.setting(f"{this.path}.{name}").value
        if is_length:
            number = select(this.enabled.value, number, run.parameter(f"{this.path}.{name}"))
        return number / abs(this.scale.y) if is_length else number

    @setter(f"WheelCollider.{member}")
    def put(run: Run, this: Wheel, value: Float) -> None:
        cell = run.setting(f"{this.path}.{name}")
        if is_length:
            run.flow.branch(this.enabled.value, lambda: run.change(cell, value * abs(this.scale.y)))
        else:
            run.change(cell, value)


def _register_group(member: str, name: str, struct: type[Struct], fields: tuple[str, ...]) -> None:
    @getter(f"WheelCollider.{member}")
    def get(run: Run, this: Wheel) -> Struct:
        return struct(*(run.setting(f"{this.path}.{name}.{each}").value for each in fields))

    @setter(f"WheelCollider.{member}")
    def put(run: Run, this: Wheel, value: Value) -> None:
        numbers = run.converted(value, run.type_called(struct.__name__)).values
        for each, number in zip(fields, numbers, strict=True):
            run.change(run.setting(f"{this.path}.{name}.{each}"), number)


for _member, _name in _COMMANDS.items():
    _register_command(_member, _name)
_register_number("mass", "mass")
_register_number("wheelDampingRate", "wheel_damping_rate")
_register_number("forceAppPointDistance", "force_app_point_distance")
_register_number("radius", "radius", is_length=True)
_register_number("suspensionDistance", "suspension_distance", is_length=True)
_register_group("forwardFriction", "forward_friction", WheelFrictionCurve, FRICTION_SETTINGS)
_register_group("sidewaysFriction", "sideways_friction", WheelFrictionCurve, FRICTION_SETTINGS)
_SPRING = ("spring", "damper", "target_position")
_register_group("suspensionSpring", "suspension_spring", JointSpring, _SPRING)


@getter("WheelCollider.center")
def center(run: Run, this: Wheel) -> Vector3:
    stored = setting_vector(run, f"{this.path}.center")
    return Vector3(*map(Node.__truediv__, stored.values, this.scale.values))


@setter("WheelCollider.center")
def set_center(run: Run, this: Wheel, value: Vector3) -> None:
    set_setting_vector(run, f"{this.path}.center", value.times(this.scale))


@getter("WheelCollider.suspensionExpansionLimited")
def expansion_limited(run: Run, this: Wheel) -> Value:
    return run.setting("simulation.suspension_expansion_limited", Kind.BOOL).value


@setter("WheelCollider.suspensionExpansionLimited")
def set_expansion_limited(run: Run, this: Wheel, value: Node) -> None:
    cell = run.setting("simulation.suspension_expansion_limited", Kind.BOOL)
    run.change(cell, value.to(Kind.BOOL))


@method("WheelCollider.ConfigureVehicleSubsteps")
def configure_substeps(
    run: Run,
    this: Wheel,
    speed_threshold: Float,
    steps_below_threshold: Int,
    steps_above_threshold: Int,
) -> None:
    run.change(run.setting("simulation.speed_threshold"), speed_threshold)
    run.change(run.setting("simulation.steps_below_threshold", Kind.INT), steps_below_threshold)
    run.change(run.setting("simulation.steps_above_threshold", Kind.INT), steps_above_threshold)


@method("WheelCollider.ResetSprungMasses")
@setter("WheelCollider.material", "WheelCollider.sharedMaterial", "WheelCollider.contactOffset")
def without_effect(this: Wheel, *values: Value) -> None:
    pass


@getter("WheelCollider.rpm")
def rpm(run: Run, this: Wheel) -> Node:
    return this.reading(run, "omega") * (30.0 / pi)


@getter("WheelCollider.rotationSpeed")
def rotation_speed(run: Run, this: Wheel) -> Node:
    return this.reading(run, "omega") * degrees(1.0)


@getter("WheelCollider.sprungMass")
def sprung_mass(run: Run, this: Wheel) -> Value:
    if run.is_starting:
        growth = run.setting("rigidbody.mass").value / run.parameter("rigidbody.mass")
        return run.parameter(f"{this.path}.sprung_mass") * growth
    return this.reading(run, "sprung_mass")


@getter("WheelCollider.isGrounded")
def is_grounded(run: Run, this: Wheel) -> Node:
    return this.reading(run, "grounded", Kind.BOOL)


@method("WheelCollider.GetGroundHit")
def ground_hit(run: Run, this: Wheel, hit: Place) -> Node:
    is_hit = is_grounded(run, this)
    point, normal = (
        Vector3(*(this.reading(run, f"{name}.{axis}") for axis in "xyz"))
        for name in ("point", "normal")
    )
    straight = body_transform(run).pose(run).rotation.axes()[0].cross(normal).unit()
    square, steer = normal.cross(straight), this.reading(run, "steer_deg") * radians(1.0)
    cosine, sine = function(Op.COS, steer), function(Op.SIN, steer)
    surface = (this.reading(run, name) for name in SURFACE_READINGS)
    hit.set(
        WheelHit(
            collider_of(run, is_hit, *surface),
            point,
            normal,
            straight * cosine + square * sine,
            square * cosine - straight * sine,
            *(this.reading(run, name) for name in ("load", "long_slip", "lat_slip")),
        )
    )
    return is_hit


@method("WheelCollider.GetWorldPose")
def world_pose(run: Run, this: Wheel, pos: Place, quat: Place) -> None:
    travel = run.setting(f"{this.path}.suspension_distance").value
    rest = run.setting(f"{this.path}.suspension_spring.target_position").value
    drop = (1.0 - rest) * travel - this.reading(run, "jounce")
    body = body_transform(run).pose(run).rotation
    mount = this.game_object(run).transform(run).pose(run).point(center(run, this))
    rolled = (this.reading(run, "angle", Kind.DOUBLE) * degrees(1.0) % 360.0).to(Kind.FLOAT)
    turn = rotations.from_euler(Vector3(rolled, this.commands["steer_deg"].value, ZERO))
    pos.set(mount - body.axes()[1] * drop)
    quat.set(body.after(turn))


def send_commands(run: Run) -> None:
    for key in run.world.wheels:
        wheel: Wheel = run.scene_object(key)
        for name in sorted(wheel.commanded):
            command = merged(wheel.enabled.value, wheel.commands[name].value, ZERO)
            run.flow.write(run.port_cell(f"{wheel.path}.{name}"), command)
