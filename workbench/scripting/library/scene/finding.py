"""The GetComponent and Find families, and the making of objects and components."""

from collections.abc import Callable, Iterable

from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.nodes import FALSE, TRUE, Node
from workbench.scripting.library.collections.items import Entries, array_of_entries
from workbench.scripting.library.scene.objects import (
    STAND_IN,
    GameObject,
    Holder,
    SceneComponent,
    body_object,
    leave_out,
    owner_of,
)
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.registry import method
from workbench.scripting.runtime.values import NULL, Null, Place, TypeValue, Value

_ALWAYS_READ = ("Rigidbody", "WheelCollider", "ConstantForce")


def _wanted(run: Run, values: Iterable[Value]) -> Type:
    for each in values:
        if isinstance(each, TypeValue | str):
            return run.type_called(each) if isinstance(each, str) else each.type
    return run.type_arguments[0] if run.type_arguments else Type("Component")


def _not_read(run: Run, what: str) -> Value:
    why = "is not among the objects that were read, so defaults stand in"
    return run.unknown(what, why).as_object()


def _matching(run: Run, objects: Iterable[GameObject], type_: Type, any_state: Node) -> Entries:
    return [
        (each.exists.value & (any_state | owner.is_active(run)), each)
        for owner in objects
        for each in _candidates(run, owner, type_)
        if run.is_instance(each, type_) is TRUE
    ]


def _candidates(run: Run, owner: GameObject, type_: Type) -> list[SceneComponent]:
    """A script is parsed only if it could be what is looked for."""
    if type_.qualifier or type_.name not in (*_ALWAYS_READ, "Transform", "Collider"):
        return owner.components(run)
    keys = (key for key in owner.component_keys if key in run.world.components)
    return [run.scene_object(key) for key in keys if not run.world.components[key].script]


def _first(run: Run, objects: list[GameObject], type_: Type, any_state: Node) -> Value:
    found: Value = Null(type_)
    entries = _matching(run, objects, type_, any_state)
    if not entries and objects and objects[0].key.startswith(STAND_IN):
        return run.script_of(type_) or _not_read(run, f"A {type_.name}")
    is_ours = type_.qualifier or type_.name in _ALWAYS_READ
    if not entries and not is_ours and any(_has_unread(run, each) for each in objects):
        return run.unknown_called(type_.name).as_object()
    for is_there, each in reversed(entries):
        found = merged(is_there, each, found)
    return found


def _has_unread(run: Run, owner: GameObject) -> bool:
    """A file does not name the class of a package's component."""
    components = (run.world.components.get(key) for key in owner.component_keys)
    is_packages = (not e or (e.type == "MonoBehaviour" and not e.script) for e in components)
    return owner.stored.is_partial or any(is_packages)


def _register(where: str, objects_from: Callable[[Run, GameObject], Iterable[GameObject]]) -> None:
    def search(run: Run, this: Holder, values: tuple[Value, ...]) -> tuple[list[GameObject], Node]:
        owner = owner_of(run, this)
        objects = list(objects_from(run, owner)) if isinstance(owner, GameObject) else []
        flags = [each for each in values if isinstance(each, Node)]
        return objects, TRUE if not where else run.condition(flags[0]) if flags else FALSE

    @method(f"Component.GetComponent{where}", f"GameObject.GetComponent{where}")
    def one(run: Run, this: Holder, *values: Value) -> Value:
        objects, any_state = search(run, this, values)
        return _first(run, objects, _wanted(run, values), any_state)

    @method(f"Component.GetComponents{where}", f"GameObject.GetComponents{where}")
    def every(run: Run, this: Holder, *values: Value) -> Value:
        (objects, any_state), type_ = search(run, this, values), _wanted(run, values)
        if lists := [each for each in values if hasattr(each, "item_type")]:
            type_ = lists[0].item_type
        found = array_of_entries(run, type_, _matching(run, objects, type_, any_state))
        for each in lists:
            run.invoke(each, "Clear")
            run.invoke(each, "AddRange", found)
        return found


_register("", lambda run, owner: [owner])
_register("InChildren", lambda run, owner: owner.family(run))
_register("InParent", lambda run, owner: owner.lineage(run))


@method("Component.TryGetComponent", "GameObject.TryGetComponent")
def try_get_component(run: Run, this: Holder, component: Place) -> Value:
    type_ = run.type_arguments[0] if run.type_arguments else run.type_of_place(component)
    component.set(found := _first(run, [owner_of(run, this)], type_, TRUE))
    return run.operate("!=", found, NULL)


@method("Object.FindObjectOfType", "Object.FindFirstObjectByType", "Object.FindAnyObjectByType")
def find_object(run: Run, *values: Value) -> Value:
    type_ = _wanted(run, values)
    return run.script_of(type_) or _not_read(run, f"A {type_.name}")


@method("Object.FindObjectsOfType", "Object.FindObjectsByType")
def find_objects(run: Run, *values: Value) -> Value:
    """The car is alone here."""
    type_ = _wanted(run, values)
    *_, root = body_object(run).lineage(run)
    return array_of_entries(run, type_, _matching(run, root.family(run), type_, FALSE))


def _objects(run: Run, is_meant: Callable[[GameObject], bool], keys: Iterable[str]) -> list[Value]:
    """The car's own come first, since a scene's other cars have the same names."""
    own = [each for each in body_object(run).family(run) if is_meant(each)]
    return own or [run.scene_object(key) for key in keys]


@method("GameObject.Find")
def find(run: Run, name: str) -> Value:
    name = name.rpartition("/")[2]
    keys = (key for key, each in run.world.objects.items() if each.name == name)
    found = _objects(run, lambda each: each.stored.name == name, keys)
    return found[0] if found else _not_read(run, f"The object {name!r:.60}")


@method("GameObject.FindWithTag", "GameObject.FindGameObjectWithTag")
def find_with_tag(run: Run, tag: str) -> Value:
    found = _tagged(run, tag)
    return found[0] if found else _not_read(run, f"The object tagged {tag!r:.60}")


@method("GameObject.FindGameObjectsWithTag")
def find_all_with_tag(run: Run, tag: str) -> Value:
    if not (found := _tagged(run, tag)):
        return _not_read(run, f"An object tagged {tag!r:.60}")
    return array_of_entries(run, Type("GameObject"), [(TRUE, each) for each in found])


def _tagged(run: Run, tag: str) -> list[Value]:
    keys = (key for key, each in run.world.objects.items() if each.tag == tag)
    return _objects(run, lambda each: each.stored.tag == tag, keys)


@method("GameObject.new")
def new_game_object(run: Run, name: Value = "", *types: Value) -> Value:
    return run.allocate(lambda: run.new_object(name if isinstance(name, str) else ""))


@method("GameObject.AddComponent")
def add_component(run: Run, this: GameObject, *values: Value) -> Value:
    type_ = _wanted(run, values)
    is_physical = type_.name.endswith(("Collider", "Joint", "ConstantForce"))
    if is_physical and body_object(run) in this.lineage(run):
        leave_out(run, f"The added {type_.name}")
    return run.new_script(type_, this) or _not_read(run, f"The added {type_.name}")
