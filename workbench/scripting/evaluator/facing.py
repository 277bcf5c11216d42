"""The way that a car faces, where scripts turn another object and the body only rolls or slides."""

from physics.core.vectors import UP, Quat, about, axes_of, compose, heading_of
from workbench.scripting.evaluator.evaluator import Evaluator
from workbench.scripting.graph.graph import Graph
from workbench.scripting.graph.linking import Linked
from workbench.scripting.graph.nodes import Stored
from workbench.scripting.library.scene.start_pose import stored_pose
from workbench.scripting.library.scene.transforms import Transform, body_transform
from workbench.scripting.runtime.geometry import Quaternion

_TURNING = ("rotation.", "angular_velocity.y", "torque.y", "angular_acceleration.y")
_LEAST_PARTS = 3  # A model has its wheels or panels under it, and a wheel has less.


def facing_object(run: Evaluator, graph: Graph) -> Transform | None:
    if run.world.wheels:
        return None
    linked, body = Linked(graph, {}, {}), body_transform(run)
    is_turned = any(name.startswith(_TURNING) for ports in linked.ports for name in ports)
    if is_turned and not run.given.value_of("is_ball"):
        return None
    owners = [script.component.owner for script in run.scripts]
    turned = [
        each
        for each in run.scene.made(Transform)
        if any(Stored(f"{each.rotation.name}.y") in section for section in graph.sections)
        and not each.is_body
        and not _holds_camera(run, each)
    ]

    def depth(each: Transform) -> int:
        return len(list(each.game_object(run).lineage(run)))

    if steering := [each for each in turned if f"{each.rotation.name}.y" in linked.variables]:
        return min(steering, key=lambda each: (each.component.owner not in owners, -depth(each)))
    # The direction is then kept in a vector, and the model is turned to show it.
    models = [
        each
        for each in turned
        if each.is_below(body) and len(list(each.game_object(run).family(run))) > _LEAST_PARTS
    ]
    return min(models, key=depth, default=None)


def _holds_camera(run: Evaluator, each: Transform) -> bool:
    components = (run.world.components.get(key) for key in each.game_object(run).component_keys)
    return any(component and component.type == "Camera" for component in components)


def facing_of(run: Evaluator, pointer: Transform, heading: float) -> tuple[Quaternion, float]:
    """The rotation in play, and the heading at the start. A model need not face along its z."""
    x, y, z, w = stored = stored_pose(run.world, pointer.component.owner)[1]
    if any(script.component.owner == pointer.component.owner for script in run.scripts):
        return pointer.pose(run).rotation, heading_of(axes_of(stored))
    offset = compose(Quat(-x, -y, -z, w), about(UP, heading))
    return pointer.pose(run).rotation.after(Quaternion.of(offset)), heading
