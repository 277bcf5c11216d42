"""Physics: gravity, and the casts, which see only the ground."""

from dataclasses import dataclass
from math import inf

from physics.vm.operations import CAST_RESULTS, LABELS, Op
from physics.world.ground import ASPHALT
from workbench.scripting.graph.nodes import (
    FALSE,
    TRUE,
    ZERO,
    Kind,
    Leaf,
    Node,
    constant,
    select,
)
from workbench.scripting.library.collections.items import array_of_entries
from workbench.scripting.library.layers import LayerMask
from workbench.scripting.library.scene.ground import GroundCollider, collider_of, ground_object
from workbench.scripting.library.scene.labels import NO_LABELS
from workbench.scripting.library.scene.rigidbody import set_setting_vector, setting_vector
from workbench.scripting.library.scene.start_pose import START_GROUND
from workbench.scripting.library.shapes import Ray
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.geometry import ORIGIN, UP, Vector3
from workbench.scripting.runtime.registry import Float, constants, enum, getter, method, setter
from workbench.scripting.runtime.values import NULL, Struct, Unknown, Value

enum("QueryTriggerInteraction", UseGlobal=0, Ignore=1, Collide=2)
_USUAL_LAYERS = -5  # All but Ignore Raycast.
constants("Physics", DefaultRaycastLayers=_USUAL_LAYERS, AllLayers=-1, IgnoreRaycastLayer=4)
_ENDLESS = constant(inf)


class RaycastHit(Struct, defaults=[NULL, ORIGIN, ORIGIN, ZERO]):
    collider: Value
    point: Vector3
    normal: Vector3
    distance: Node


@dataclass
class CastSite:
    """A cast in the code, which may stand for a wheel."""

    at_start: tuple[Vector3, Vector3, Node] | None = None  # Its origin, direction and reach.
    distance: Node | None = None  # In play.


@getter("RaycastHit.transform")
def hit_transform(run: Run, this: RaycastHit) -> Value:
    return merged(
        run.condition(this.collider), ground_object(run, this.collider).transform(run), NULL
    )


@getter("RaycastHit.rigidbody", "RaycastHit.articulationBody")
def hit_rigidbody(this: RaycastHit) -> Value:
    return NULL


@getter("Physics.gravity")
def gravity(run: Run) -> Vector3:
    return setting_vector(run, "simulation.gravity")


@setter("Physics.gravity")
def set_gravity(run: Run, value: Vector3) -> None:
    set_setting_vector(run, "simulation.gravity", value)


def _cast(
    run: Run, origin: Vector3, direction: Vector3, radius: Node, reach: Node, mask: Value
) -> tuple[Node, RaycastHit]:
    """On our own ground, any layer mask hits but an empty one."""
    direction, layers = direction.unit(), constant(_USUAL_LAYERS)
    if mask is not None and not isinstance(mask, Unknown):
        bits = unmarked = run.converted(mask, run.type_called("int"))
        while unmarked.op is Leaf.MARK:
            unmarked = unmarked.args[0]
        if unmarked is not LayerMask.blank().values[0]:  # Or else no file has said what it is.
            reach, layers = select(bits.equals(0), -1.0, reach), bits
    site = run.allocate(CastSite)
    if run.is_starting:
        site.at_start = origin, direction, reach + radius
        results = _on_level_ground(origin.y - run.parameter(START_GROUND), direction, radius, reach)
    else:
        cast = Node(
            Op.CAST, (*origin.values, *direction.values, reach, radius, layers), Kind.DOUBLE
        )
        kinds = [Kind.BOOL] + [Kind.FLOAT] * (len(CAST_RESULTS + LABELS) - 1)
        results = [Node(Leaf.RESULT, (cast,), kind, tag=i) for i, kind in enumerate(kinds)]
        site.distance = results[1]
    run.casts[id(site)] = site
    is_hit, distance, normal = results[0], results[1], Vector3(*results[2:5])
    point = merged(is_hit, origin + direction * distance - normal * radius, ORIGIN)
    return is_hit, RaycastHit(collider_of(run, is_hit, *results[5:]), point, normal, distance)


def _on_level_ground(height: Node, direction: Vector3, radius: Node, reach: Node) -> list[Node]:
    distance = (height - radius) / -direction.y
    is_hit = (height > radius) & (direction.y < 0.0) & (distance <= reach)
    frictions = ASPHALT.material.dynamic_friction, ASPHALT.material.static_friction
    found = (select(is_hit, each, ZERO) for each in (distance, *UP.values, *frictions))
    return [is_hit, *found, *NO_LABELS.values]


@dataclass
class _Given:
    """A cast's arguments, which come in many orders and numbers."""

    origin: Vector3
    direction: Vector3
    radius: Node
    reach: Node
    mask: Value
    receiver: Value  # The `out` or the array.


def _read(run: Run, values: tuple[Value, ...], named: dict[str, Value], is_sphere: bool) -> _Given:
    def take(name: str, type_name: str = "") -> Value:
        value = named[name] if name in named else rest.pop(0) if rest else None
        return run.converted(value, run.type_called(type_name)) if type_name and value else value

    rest = list(values)
    receivers = [
        e for e in (*rest, *named.values()) if hasattr(e, "set") or hasattr(e, "item_type")
    ]
    rest = [each for each in rest if each not in receivers]
    ray = take("ray") if "ray" in named or (rest and isinstance(rest[0], Ray)) else None
    origin = ray.origin if ray else take("origin", "Vector3")
    radius = take("radius", "float") if is_sphere else ZERO
    direction = ray.direction if ray else take("direction", "Vector3")
    reach, mask = take("max_distance", "float"), take("layer_mask")
    receiver = receivers[0] if receivers else None
    return _Given(
        origin or ORIGIN, direction or ORIGIN, radius or ZERO, reach or _ENDLESS, mask, receiver
    )


def _register_casts(name: str) -> None:
    def cast(run: Run, values: tuple[Value, ...], named: dict[str, Value]) -> Value:
        given = _read(run, values, named, name == "SphereCast")
        found = _cast(run, given.origin, given.direction, given.radius, given.reach, given.mask)
        return (*found, given.receiver)

    @method(f"Physics.{name}")
    def first(run: Run, *values: Value, **named: Value) -> Value:
        is_hit, hit, receiver = cast(run, values, named)
        if hasattr(receiver, "set"):
            receiver.set(hit)
        return is_hit

    @method(f"Physics.{name}All")
    def every(run: Run, *values: Value, **named: Value) -> Value:
        is_hit, hit, _ = cast(run, values, named)
        return array_of_entries(run, run.type_called("RaycastHit"), [(is_hit, hit)])

    @method(f"Physics.{name}NonAlloc")
    def into_array(run: Run, *values: Value, **named: Value) -> Value:
        is_hit, hit, array = cast(run, values, named)
        if hasattr(array, "put"):
            run.flow.branch(is_hit, lambda: array.put(run, constant(0), hit))
        return select(is_hit, 1, 0)


_register_casts("Raycast")
_register_casts("SphereCast")


@method("Ground.Raycast")
def raycast_on(run: Run, this: GroundCollider, ray: Ray, receiver: Value, reach: Float) -> Node:
    is_hit, hit = _cast(run, ray.origin, ray.direction, ZERO, reach, None)
    receiver.set(hit)
    return is_hit


@method("Physics.Linecast")
def linecast(run: Run, start: Vector3, end: Vector3, *rest: Value) -> Node:
    masks = [each for each in rest if not hasattr(each, "set")]
    is_hit, hit = _cast(run, start, end - start, ZERO, (end - start).length(), (*masks, None)[0])
    for each in rest:
        if hasattr(each, "set"):
            each.set(hit)
    return is_hit


def _touches(run: Run, position: Vector3, radius: Node, mask: Value) -> tuple[Node, Value]:
    """Whether a ball reaches the ground beneath it."""
    is_hit, hit = _cast(run, position + UP * radius, -UP, ZERO, radius * 2.0, mask)
    return is_hit, hit.collider


@method("Physics.CheckSphere")
def check_sphere(
    run: Run, position: Vector3, radius: Float, mask: Value = None, *rest: Value
) -> Node:
    return _touches(run, position, radius, mask)[0]


@method("Physics.OverlapSphere")
def overlap_sphere(
    run: Run, position: Vector3, radius: Float, mask: Value = None, *rest: Value
) -> Value:
    return array_of_entries(
        run, run.type_called("Collider"), [_touches(run, position, radius, mask)]
    )


@method("Physics.IgnoreCollision", "Physics.IgnoreLayerCollision", "Physics.SyncTransforms")
def without_effect(*values: Value) -> None:
    pass


constants("Physics", queriesHitTriggers=TRUE, autoSyncTransforms=FALSE)
