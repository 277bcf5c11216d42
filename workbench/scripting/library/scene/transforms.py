"""Transform. The body's pose is in the ports, and every other one is state of the scripts'."""

from typing import NamedTuple

from physics.core.vectors import Quat, compose, sub
from physics.core.vectors import rotate as rotate_by
from workbench.scripting.graph.nodes import FALSE, TRUE, ZERO, Node, constant, marked, select
from workbench.scripting.library import rotations
from workbench.scripting.library.scene.objects import GameObject, SceneComponent, leave_out
from workbench.scripting.library.scene.start_pose import (
    START_GROUND,
    START_HEIGHT,
    body_place,
    stored_pose,
)
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.flow import chosen, merged
from workbench.scripting.runtime.geometry import (
    FORWARD,
    NO_TURN,
    ORIGIN,
    RIGHT,
    UNIT_SCALE,
    UP,
    Quaternion,
    Vector,
    Vector3,
)
from workbench.scripting.runtime.registry import Bool, Float, Int, enum, getter, method, setter
from workbench.scripting.runtime.values import NULL, Either, Null, Place, Value, mapped

WORLD, SELF = 0, 1
enum("Space", World=WORLD, Self=SELF)
_OWN_AXES = constant(SELF)


class Pose(NamedTuple):
    position: Vector3
    rotation: Quaternion
    scale: Vector3

    def point(self, local: Vector3) -> Vector3:
        return self.position + self.rotation.turn(local.times(self.scale))

    def local_vector(self, vector: Vector3) -> Vector3:
        turned = self.rotation.turn_back(vector)
        return Vector3(*(a / b for a, b in zip(turned.values, self.scale.values, strict=True)))


NOWHERE = Pose(ORIGIN, NO_TURN, UNIT_SCALE)


def port_vector(run: Run, name: str, axes: str = "xyz") -> Value:
    """The same object while the ports are unchanged, so that what follows from it is shared."""
    numbers = tuple(run.port_cell(f"{name}.{axis}").value for axis in axes)
    last: list[Vector] = run.single(("port vector", name), list)
    if not last or last[0].values != numbers:
        last[:] = [(Vector3 if len(axes) == 3 else Quaternion)(*numbers)]
    return last[0]


def set_port_vector(run: Run, name: str, value: Vector) -> None:
    """We place the car ourselves, so start-up cannot move it."""
    if not run.is_starting:
        for axis, number in zip(value.names, value.values, strict=True):
            run.change(run.port_cell(f"{name}.{axis}"), number)


class Transform(SceneComponent, Iterable):
    type_names = ("Transform", "Component", "Object")

    def __init__(self, run: Run, key: str) -> None:
        super().__init__(run, key)
        stored = run.world.objects[self.component.owner]
        self.is_body = self.component.owner == run.world.components[run.world.body].owner
        above = run.world.objects.get(stored.parent)
        position, rotation = Vector3.of(stored.position), Quaternion.of(stored.rotation)
        if not above:
            lift = (
                run.parameter(START_HEIGHT)
                + run.parameter(START_GROUND)
                - body_place(run.world)[0].y
            )
            position += Vector3(ZERO, lift, ZERO)
        if above and not self.is_body and (wheels := _wheels_on(run, self.component.owner)):
            position = _as_edited(run, wheels[0], stored.parent)
        elif not stored.is_placed:
            why = "is inside a model, so its parent's place stands in"
            doubt = run.unknown(f"The place of {stored.name or 'an object'!r:.60}", why).doubt
            position = mapped(position, lambda number, _: marked(number, doubt))
        parent = run.scene_object(above.components[0]) if above else NULL
        self.parent = run.cell(parent, name=f"{key} parent")
        self.position = run.cell(position, name=f"{key} position")  # These three are local.
        self.rotation = run.cell(rotation, name=f"{key} rotation")
        self.scale = run.cell(Vector3.of(stored.scale), name=f"{key} scale")
        self.adopted: list[Transform] = []
        self._last: tuple[tuple[Value, ...], Pose] | None = None

    def parent_pose(self, run: Run) -> Pose:
        return _pose_of(run, self.parent.value)

    def pose(self, run: Run) -> Pose:
        run.spend(1)
        above = self.parent_pose(run)
        position, rotation = self.position.value, self.rotation.value
        if self.is_body:
            position, rotation = port_vector(run, "position"), port_vector(run, "rotation", "xyzw")
        given = (*above, position, rotation, self.scale.value)
        if not self._last or self._last[0] != given:
            scale = above.scale.times(self.scale.value)
            if not self.is_body:
                position, rotation = above.point(position), _composed(above.rotation, rotation)
            self._last = given, Pose(position, rotation, scale)
        return self._last[1]

    def local(self, run: Run) -> tuple[Vector3, Quaternion]:
        if not self.is_body:
            return self.position.value, self.rotation.value
        above, pose = self.parent_pose(run), self.pose(run)
        position = above.local_vector(pose.position - above.position)
        return position, _composed(above.rotation.inverse(), pose.rotation)

    def set_local(self, run: Run, position: Vector3 | None, rotation: Quaternion | None) -> None:
        if self.is_body:
            above = self.parent_pose(run)
            position = position and above.point(position)
            return self.set_world(run, position, rotation and _composed(above.rotation, rotation))
        body = body_transform(run)
        carried = body.local(run) if body.is_below(self) and not run.is_starting else None
        if position:
            run.flow.write(self.position, position)
        if rotation:
            run.flow.write(self.rotation, rotation)
        if position and not run.section and self.is_below(body):
            _move_wheels(run, self)
        return body.set_local(run, *carried) if carried else None

    def set_world(self, run: Run, position: Vector3 | None, rotation: Quaternion | None) -> None:
        if not self.is_body:
            above = self.parent_pose(run)
            position = position and above.local_vector(position - above.position)
            self.set_local(
                run, position, rotation and _composed(above.rotation.inverse(), rotation)
            )
            return
        if position:
            set_port_vector(run, "position", position)
        if rotation:
            set_port_vector(run, "rotation", rotation)

    def is_below(self, other: "Transform") -> bool:
        parents = _choices(self.parent.value)
        return any(each is other or each.is_below(other) for each in parents)

    def entries(self, run: Run) -> list[tuple[Node, Value]]:
        keys = run.world.objects[self.component.owner].children
        stored = [run.scene_object(k).transform(run) for k in keys if k in run.world.objects]
        children = dict.fromkeys([*stored, *self.adopted])
        pairs = [(run.operate("==", each.parent.value, self), each) for each in children]
        return [pair for pair in pairs if pair[0] is not FALSE]


def _wheels_on(run: Run, key: str) -> list[str]:
    """The paths of their places on the car."""
    owners = (run.world.components[each].owner for each in run.world.wheels)
    return [f"wheels.{i}.transform.position" for i, owner in enumerate(owners) if owner == key]


def _as_edited(run: Run, path: str, parent: str) -> Vector3:
    """A wheel's object is where the car has the wheel, which the user may have moved."""
    origin, turn, _ = stored_pose(run.world, run.world.components[run.world.body].owner)
    position, rotation, scale = stored_pose(run.world, parent)
    back = Quat(-turn.x, -turn.y, -turn.z, turn.w)
    above = Pose(
        Vector3.of(rotate_by(back, sub(position, origin))),
        Quaternion.of(compose(back, rotation)),
        Vector3.of(each or 1.0 for each in scale),
    )
    place = Vector3(*(run.parameter(f"{path}.{axis}") for axis in "xyz"))
    return above.local_vector(place - above.position)


def _move_wheels(run: Run, moved: Transform) -> None:
    body = body_transform(run).pose(run)
    for each in moved.game_object(run).family(run):
        for path in _wheels_on(run, each.key):
            place = body.rotation.turn_back(each.transform(run).pose(run).position - body.position)
            for axis, number in zip("xyz", place.values, strict=True):
                run.change(run.setting(f"{path}.{axis}"), number)


def _choices(parent: Value) -> list[Transform]:
    options = [each for _, each in parent.options] if isinstance(parent, Either) else [parent]
    return [each for each in options if isinstance(each, Transform)]


def _pose_of(run: Run, parent: Value) -> Pose:
    if not isinstance(parent, Either):
        return parent.pose(run) if isinstance(parent, Transform) else NOWHERE
    pose = _pose_of(run, parent.options[-1][1])
    for where, each in parent.options[:-1]:
        pose = Pose(*(merged(where, *pair) for pair in zip(_pose_of(run, each), pose, strict=True)))
    return pose


def _composed(first: Quaternion, second: Quaternion) -> Quaternion:
    """The same object where one turns nothing, so that its axes are worked out once."""
    for this, other in ((first, second), (second, first)):
        if all(each.is_constant and each.known == 0.0 for each in this.values[:3]):
            return other
    return first.after(second)


def body_transform(run: Run) -> Transform:
    owner = run.world.objects[run.world.components[run.world.body].owner]
    found: Transform = run.scene_object(owner.components[0])
    return found


@method("Transform.attach", "RectTransform.attach")
def attach(run: Run, key: str) -> Transform:
    return Transform(run, key)


@getter("Transform.position")
def position(run: Run, this: Transform) -> Vector3:
    return this.pose(run).position


@setter("Transform.position")
def set_position(run: Run, this: Transform, value: Vector3) -> None:
    this.set_world(run, value, None)


@getter("Transform.rotation")
def rotation(run: Run, this: Transform) -> Quaternion:
    return this.pose(run).rotation


@setter("Transform.rotation")
def set_rotation(run: Run, this: Transform, value: Quaternion) -> None:
    this.set_world(run, None, rotations.normalised(value))


@getter("Transform.eulerAngles")
def euler_angles(run: Run, this: Transform) -> Vector3:
    return rotations.euler_of(this.pose(run).rotation)


@setter("Transform.eulerAngles")
def set_euler_angles(run: Run, this: Transform, value: Vector3) -> None:
    this.set_world(run, None, rotations.from_euler(value))


@getter("Transform.localPosition")
def local_position(run: Run, this: Transform) -> Vector3:
    return this.local(run)[0]


@setter("Transform.localPosition")
def set_local_position(run: Run, this: Transform, value: Vector3) -> None:
    this.set_local(run, value, None)


@getter("Transform.localRotation")
def local_rotation(run: Run, this: Transform) -> Quaternion:
    return this.local(run)[1]


@setter("Transform.localRotation")
def set_local_rotation(run: Run, this: Transform, value: Quaternion) -> None:
    this.set_local(run, None, rotations.normalised(value))


@getter("Transform.localEulerAngles")
def local_euler_angles(run: Run, this: Transform) -> Vector3:
    return rotations.euler_of(this.local(run)[1])


@setter("Transform.localEulerAngles")
def set_local_euler_angles(run: Run, this: Transform, value: Vector3) -> None:
    this.set_local(run, None, rotations.from_euler(value))


@getter("Transform.localScale")
def local_scale(this: Transform) -> Value:
    return this.scale.value


@setter("Transform.localScale")
def set_local_scale(run: Run, this: Transform, value: Vector3) -> None:
    pairs = zip(value.values, this.scale.value.values, strict=True)
    if this.is_body and any(new.known != old.known for new, old in pairs):
        leave_out(run, "A new scale for the body")
    run.flow.write(this.scale, value)


@getter("Transform.lossyScale")
def lossy_scale(run: Run, this: Transform) -> Vector3:
    return this.pose(run).scale


@method("Transform.SetPositionAndRotation")
def set_pose(run: Run, this: Transform, position: Vector3, rotation: Quaternion) -> None:
    this.set_world(run, position, rotations.normalised(rotation))


@method("Transform.SetLocalPositionAndRotation")
def set_local_pose(run: Run, this: Transform, position: Vector3, rotation: Quaternion) -> None:
    this.set_local(run, position, rotations.normalised(rotation))


@method("Transform.GetPositionAndRotation")
def get_pose(run: Run, this: Transform, position: Place, rotation: Place) -> None:
    position.set(this.pose(run).position)
    rotation.set(this.pose(run).rotation)


def _register_axis(name: str, index: int, axis: Vector3) -> None:
    @getter(f"Transform.{name}")
    def get(run: Run, this: Transform) -> Vector3:
        return this.pose(run).rotation.axes()[index]

    @setter(f"Transform.{name}")
    def put(run: Run, this: Transform, value: Vector3) -> None:
        is_forward = axis is FORWARD
        turn = rotations.look_rotation(value, UP) if is_forward else rotations.from_to(axis, value)
        this.set_world(run, None, turn)


_register_axis("right", 0, RIGHT)
_register_axis("up", 1, UP)
_register_axis("forward", 2, FORWARD)


def _register_mapping(name: str, mapping: Value) -> None:
    @method(f"Transform.{name}")
    def of_vector(run: Run, this: Transform, vector: Vector3) -> Value:
        return mapping(this.pose(run), vector)

    @method(f"Transform.{name}")
    def of_numbers(run: Run, this: Transform, x: Float, y: Float, z: Float) -> Value:
        return mapping(this.pose(run), Vector3(x, y, z))


_register_mapping("TransformPoint", Pose.point)
_register_mapping("TransformVector", lambda pose, v: pose.rotation.turn(v.times(pose.scale)))
_register_mapping("TransformDirection", lambda pose, v: pose.rotation.turn(v))
_register_mapping("InverseTransformPoint", lambda pose, v: pose.local_vector(v - pose.position))
_register_mapping("InverseTransformVector", Pose.local_vector)
_register_mapping("InverseTransformDirection", lambda pose, v: pose.rotation.turn_back(v))


@method("Transform.Translate")
def translate(
    run: Run, this: Transform, translation: Vector3, relative_to: Int | Transform = _OWN_AXES
) -> None:
    pose = this.pose(run)
    if isinstance(relative_to, Transform):
        translation = relative_to.pose(run).rotation.turn(translation)
    else:
        translation = merged(relative_to.equals(SELF), pose.rotation.turn(translation), translation)
    this.set_world(run, pose.position + translation, None)


@method("Transform.Translate")
def translate_by_numbers(
    run: Run,
    this: Transform,
    x: Float,
    y: Float,
    z: Float,
    relative_to: Int | Transform = _OWN_AXES,
) -> None:
    translate(run, this, Vector3(x, y, z), relative_to)


def _turn(run: Run, this: Transform, turn: Quaternion, space: Node) -> None:
    def about_own_axes() -> None:
        if this.is_body:
            set_rotation(run, this, this.pose(run).rotation.after(turn))
        else:
            set_local_rotation(run, this, this.rotation.value.after(turn))

    run.flow.branch(
        space.equals(SELF),
        about_own_axes,
        lambda: set_rotation(run, this, turn.after(this.pose(run).rotation)),
    )


@method("Transform.Rotate")
def rotate(run: Run, this: Transform, eulers: Vector3, relative_to: Int = _OWN_AXES) -> None:
    _turn(run, this, rotations.from_euler(eulers), relative_to)


@method("Transform.Rotate")
def rotate_by_numbers(
    run: Run,
    this: Transform,
    x_angle: Float,
    y_angle: Float,
    z_angle: Float,
    relative_to: Int = _OWN_AXES,
) -> None:
    rotate(run, this, Vector3(x_angle, y_angle, z_angle), relative_to)


@method("Transform.Rotate")
def rotate_about_axis(
    run: Run, this: Transform, axis: Vector3, angle: Float, relative_to: Int = _OWN_AXES
) -> None:
    _turn(run, this, rotations.angle_axis(angle, axis), relative_to)


@method("Transform.RotateAround")
def rotate_around(run: Run, this: Transform, point: Vector3, axis: Vector3, angle: Float) -> None:
    pose, turn = this.pose(run), rotations.angle_axis(angle, axis)
    set_pose(run, this, point + turn.turn(pose.position - point), turn.after(pose.rotation))


@method("Transform.LookAt")
def look_at(run: Run, this: Transform, target: Vector3 | Transform, world_up: Vector3 = UP) -> None:
    point = target.pose(run).position if isinstance(target, Transform) else target
    this.set_world(run, None, rotations.look_rotation(point - this.pose(run).position, world_up))


@getter("Transform.parent")
def parent(this: Transform) -> Value:
    return this.parent.value


@getter("Transform.root")
def root(run: Run, this: Transform) -> Value:
    return run.flow.each(this.parent.value, lambda e: root(run, e) if _choices(e) else this)


@setter("Transform.parent")
@method("Transform.SetParent")
def set_parent(run: Run, this: Transform, above: Value, world_position_stays: Bool = TRUE) -> None:
    """Under an object that was not read, it stays where it is."""
    parents = _choices(above)
    if any(each is this or each.is_below(this) for each in parents):
        return
    before, above = this.pose(run), above if parents else NULL
    for each in parents:
        each.adopted.append(this)
    run.flow.write(this.parent, above)

    def stay() -> None:
        outer = this.parent_pose(run).scale.values
        run.flow.write(this.scale, Vector3(*map(Node.__truediv__, before.scale.values, outer)))
        if not this.is_body:
            this.set_world(run, before.position, before.rotation)

    run.flow.branch(world_position_stays, stay)


@method("Transform.DetachChildren")
def detach_children(run: Run, this: Transform) -> None:
    for is_there, child in this.entries(run):
        run.flow.branch(is_there, lambda child=child: set_parent(run, child, NULL))  # type: ignore[misc]


@method("Transform.IsChildOf")
def is_child_of(this: Transform, parent: Transform) -> Node:
    return constant(this is parent or this.is_below(parent))


@getter("Transform.childCount")
def child_count(run: Run, this: Transform) -> Value:
    return sum((select(is_there, 1, 0) for is_there, _ in this.entries(run)), constant(0))


@method("Transform.GetChild")
def get_child(run: Run, this: Transform, index: Int) -> Value:
    children, position = [each for _, each in this.entries(run)], run.settled(index)
    if position is None and children:
        return chosen(index, children)
    is_there = position is not None and 0 <= position < len(children)
    return children[int(position or 0)] if is_there else _missing_child(run, this, "A child")


@method("Transform.Find", "Transform.FindChild")
def find(run: Run, this: Transform, n: str) -> Value:
    for name in n.split("/"):
        children = (each for _, each in this.entries(run))
        if not (
            child := next((e for e in children if e.game_object(run).stored.name == name), None)
        ):
            return _missing_child(run, this, f"The child {name!r:.60}")
        this = child
    return this


def _missing_child(run: Run, parent: Transform, what: str) -> Value:
    owner: GameObject = parent.game_object(run)
    if not owner.stored.is_partial:
        return Null(run.type_called("Transform"))
    return run.unknown(what, "is inside a model, so defaults stand in").as_object()
