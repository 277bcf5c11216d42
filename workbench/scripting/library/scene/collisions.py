"""The callbacks for a body that meets the ground, which counts as one collider with one contact."""

from workbench.scripting.graph.nodes import FALSE, TRUE, ZERO, Kind, Node, constant
from workbench.scripting.library.collections.items import array_of_entries
from workbench.scripting.library.scene.ground import (
    SURFACE_READINGS,
    ground_collider,
    ground_object,
)
from workbench.scripting.library.scene.objects import body_object, is_solid
from workbench.scripting.library.scene.transforms import port_vector
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.geometry import ORIGIN, Vector3
from workbench.scripting.runtime.registry import Int, getter, method
from workbench.scripting.runtime.values import NULL, Struct, Value

ENTER, STAY, EXIT = CALLBACKS = ("OnCollisionEnter", "OnCollisionStay", "OnCollisionExit")


class ContactPoint(Struct, defaults=[ORIGIN, ORIGIN, NULL, ZERO]):
    point: Vector3
    normal: Vector3
    otherCollider: Value
    separation: Node


class Collision(Struct, defaults=[NULL, ORIGIN, ORIGIN, ORIGIN, ORIGIN, constant(0)]):
    collider: Value
    relativeVelocity: Vector3
    impulse: Vector3
    point: Vector3
    normal: Vector3
    contactCount: Node


def send_collisions(run: Run) -> None:
    """To the scripts on the Rigidbody's own object. As in Unity, disabled ones get them too."""
    scripts = [each for each in run.scripts if each.game_object(run) is body_object(run)]
    before = run.single("touching", lambda: run.cell(FALSE, name="touching the ground"))
    was, now = before.value, run.port("contact.touching", Kind.BOOL)
    run.flow.write(before, now)
    ground = ground_collider(run, *(run.port(f"contact.{name}") for name in SURFACE_READINGS))
    velocity, point, normal = (
        port_vector(run, f"contact.{name}") for name in ("velocity", "point", "normal")
    )
    impulse = normal * run.port("contact.impulse")
    touch = Collision(ground, velocity, impulse, point, normal, constant(1))
    parting = Collision(ground, velocity, ORIGIN, ORIGIN, ORIGIN, constant(0))

    def send(name: str, is_due: Node, collision: Collision) -> None:
        for script in scripts:
            is_there = is_due & script.exists.value
            run.flow.branch(is_there, lambda: run.send(script, name, collision) and None)  # noqa: B023

    run.is_colliding = True
    send(ENTER, now & ~was, touch)
    send(STAY, now & was, touch)
    send(EXIT, ~now & was, parting)
    run.is_colliding = False


@getter("ContactPoint.thisCollider")
def own_collider(run: Run, this: ContactPoint) -> Value:
    """The body's first, since contacts are not told apart."""
    parts = (part for each in body_object(run).family(run) for part in each.components(run))
    return next((each for each in parts if is_solid(run, each)), NULL)


@getter("Collision.gameObject")
def game_object(run: Run, this: Collision) -> Value:
    return ground_object(run, this.collider)


@getter("Collision.transform")
def transform(run: Run, this: Collision) -> Value:
    return ground_object(run, this.collider).transform(run)


@getter("Collision.rigidbody", "Collision.body", "Collision.articulationBody")
def other_body(this: Collision) -> Value:
    return NULL


@method("Collision.GetContact")
def contact(this: Collision, index: Int) -> ContactPoint:
    return ContactPoint(this.point, this.normal, this.collider, ZERO)


@getter("Collision.contacts")
def contacts(run: Run, this: Collision) -> Value:
    entries = [(TRUE, contact(this, ZERO))] if this.contactCount.known != 0 else []
    return array_of_entries(run, run.type_called("ContactPoint"), entries)


@method("Collision.GetContacts")
def fill_contacts(run: Run, this: Collision, target: Value) -> Node:
    is_list = "List" in getattr(target, "type_names", ())
    if is_list:
        run.invoke(target, "Clear")
    if this.contactCount.known != 0 and is_list:
        run.invoke(target, "Add", contact(this, ZERO))
    elif this.contactCount.known != 0 and hasattr(target, "put"):
        target.put(run, constant(0), contact(this, ZERO))
    return this.contactCount
