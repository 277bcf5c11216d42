"""GameObjects, their components, and when a script is awake, enabled and started."""

from collections.abc import Iterator

from workbench.scripting.graph.nodes import FALSE, TRUE, Kind, Node, constant
from workbench.scripting.library.scene.labels import has_tag, labels_in, tag_text
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import Bool, getter, method, setter
from workbench.scripting.runtime.values import NULL, Cell, Object, Value

STAND_IN = "stand-in"  # Begins the key of a script that the file lacks, and of its object.
SOLIDS = ("BoxCollider", "SphereCollider", "CapsuleCollider", "MeshCollider")
_BASES = {
    **dict.fromkeys(("BoxCollider", "SphereCollider", "CapsuleCollider"), ("Collider",)),
    **dict.fromkeys(("MeshCollider", "WheelCollider", "CharacterController"), ("Collider",)),
    **dict.fromkeys(("MeshRenderer", "SkinnedMeshRenderer", "TrailRenderer"), ("Renderer",)),
    "RectTransform": ("Transform",),
    "MonoBehaviour": ("Behaviour",),
}


class GameObject(Object):
    type_names = ("GameObject", "Object")

    def __init__(self, run: Run, key: str) -> None:
        self.key, self.stored = key, run.world.objects[key]
        self.active = run.cell(constant(self.stored.is_active), name=f"{key} active")
        self.reported = run.cell(self.active.value, name=f"{key} said to be active")
        self.component_keys = list(self.stored.components)
        self.labels: Cell | None = None  # The ground's, which differ from hit to hit.

    def transform(self, run: Run) -> Value:
        return run.scene_object(self.stored.components[0])

    def components(self, run: Run) -> list["SceneComponent"]:
        found = (run.scene_object(key) for key in self.component_keys)
        return [each for each in found if isinstance(each, SceneComponent)]

    def lineage(self, run: Run) -> Iterator["GameObject"]:
        """Itself and its ancestors in the file, nearest first."""
        key = self.key
        while key in run.world.objects:
            yield run.scene_object(key)
            key = run.world.objects[key].parent

    def family(self, run: Run) -> Iterator["GameObject"]:
        """Itself and all below it in the file, in hierarchy order."""
        waiting = [self.key]
        while waiting:
            if (key := waiting.pop()) in run.world.objects:
                run.spend(1)
                yield run.scene_object(key)
                waiting += run.world.objects[key].children[::-1]

    def is_active(self, run: Run) -> Node:
        found = TRUE
        for each in self.lineage(run):
            found &= each.active.value
        return found

    def holds_body(self, run: Run) -> bool:
        return self in body_object(run).lineage(run)


class SceneComponent(Object):
    """Also an asset, which is on no GameObject."""

    def __init__(self, run: Run, key: str) -> None:
        self.key, self.component = key, run.world.components[key]
        if not self.type_names:
            own = self.component.type
            self.type_names = (own, *_BASES.get(own, ()), "Component", "Object")
        self.enabled = run.cell(constant(self.component.is_enabled), name=f"{key} enabled")
        self.exists = run.cell(TRUE, name=f"{key} exists")
        self.lifecycle: Lifecycle | None = None  # Only a script that runs has one.

    def game_object(self, run: Run) -> Value:
        return run.scene_object(self.component.owner) if self.component.owner else NULL

    def stored_vector(self, run: Run, key: str) -> Value:
        return run.loaded(self.component.data.get(key, {}), run.type_called("Vector3"))

    def is_on(self, run: Run) -> Node:
        owner = self.game_object(run)
        is_on: Node = self.enabled.value & self.exists.value
        return is_on & owner.is_active(run) if isinstance(owner, GameObject) else is_on

    def set_enabled(self, run: Run, value: Node) -> None:
        run.flow.write(self.enabled, value)
        if self.lifecycle:
            self.lifecycle.follow(run)


class Lifecycle:
    """Which of Awake, OnEnable and Start a script has had."""

    def __init__(self, run: Run, script: SceneComponent, forced: bool | None) -> None:
        self.script, self.forced = script, forced  # By the user's `scripts.run`.
        self.is_awake, self.is_on, self.is_started = (
            run.cell(FALSE, name=f"{script.key} {name}") for name in ("awake", "on", "started")
        )

    def follow(self, run: Run) -> None:
        """Sends what is due now that it or an object above it may have been switched."""
        flow, script = run.flow, self.script
        owner = script.game_object(run)
        is_active = owner.is_active(run) if isinstance(owner, GameObject) else TRUE

        def wake() -> None:
            flow.write(self.is_awake, TRUE)
            run.send(script, "Awake")

        def switch(value: Node, message: str) -> None:
            flow.write(self.is_on, value)
            run.send(script, message)

        may_wake = TRUE if self.forced else is_active & script.exists.value
        flow.branch(may_wake & ~self.is_awake.value, wake)
        wanted = script.is_on(run) if self.forced is None else constant(self.forced)
        was_on = self.is_on.value
        flow.branch(wanted & ~was_on, lambda: switch(TRUE, "OnEnable"))
        flow.branch(~wanted & was_on, lambda: switch(FALSE, "OnDisable"))

    def start(self, run: Run) -> None:
        def send() -> None:
            run.flow.write(self.is_started, TRUE)
            run.send(self.script, "Start")

        run.flow.branch(self.is_on.value & ~self.is_started.value, send)


def body_object(run: Run) -> GameObject:
    found: GameObject = run.scene_object(run.world.components[run.world.body].owner)
    return found


def is_solid(run: Run, component: SceneComponent) -> bool:
    """Whether it is one of the body's own colliders, which are fixed once the car is read."""
    stored, owner = component.component, component.game_object(run)
    is_shape = stored.type in SOLIDS and stored.data.get("m_IsTrigger") != "1"
    return is_shape and body_object(run) in owner.lineage(run)


def leave_out(run: Run, what: str) -> None:
    run.affects_physics(run.unknown(what, "is left out here, and changes the car in the game"))


def owner_of(run: Run, this: Value) -> Value:
    return this if isinstance(this, GameObject) else this.game_object(run)


Holder = GameObject | SceneComponent


@getter("Component.gameObject", "GameObject.gameObject")
def game_object(run: Run, this: Holder) -> Value:
    return owner_of(run, this)


@getter("Component.transform", "GameObject.transform")
def transform(run: Run, this: Holder) -> Value:
    owner = owner_of(run, this)
    return owner.transform(run) if isinstance(owner, GameObject) else owner


@getter("Object.name")
def name(run: Run, this: Holder) -> Value:
    if isinstance(owner := owner_of(run, this), GameObject):
        return owner.stored.name
    assert isinstance(this, SceneComponent)
    return found if isinstance(found := this.component.data.get("m_Name"), str) else ""


@getter("Component.tag", "GameObject.tag")
def tag(run: Run, this: Holder) -> Value:
    if not isinstance(owner := owner_of(run, this), GameObject):
        return ""
    return tag_text(run, labels_in(run, owner.labels)) if owner.labels else owner.stored.tag


@method("Component.CompareTag", "GameObject.CompareTag")
def compare_tag(run: Run, this: Holder, wanted: str) -> Node:
    if isinstance(owner := owner_of(run, this), GameObject) and owner.labels:
        return has_tag(labels_in(run, owner.labels), wanted)
    return constant(tag(run, this) == wanted)


@getter("GameObject.layer")
def layer(run: Run, this: GameObject) -> Node:
    return labels_in(run, this.labels).layer if this.labels else constant(this.stored.layer)


@getter("GameObject.activeSelf", "GameObject.active")
def active_self(run: Run, this: GameObject) -> Value:
    return (this.reported if this.holds_body(run) else this.active).value


@getter("GameObject.activeInHierarchy")
def active_in_hierarchy(run: Run, this: GameObject) -> Node:
    return this.is_active(run)


@method("GameObject.SetActive")
def set_active(run: Run, this: GameObject, value: Bool) -> None:
    """The car that was opened is the one that is driven, whichever a menu would have chosen."""
    if this.holds_body(run):
        run.flow.write(this.reported, value)  # So that a script knows to switch it on again.
    if this.holds_body(run) or value is this.active.value:
        return
    if _holds_wheel(run, this) and value.known != this.active.value.known:
        leave_out(run, "Switching a wheel's object on or off")
    run.flow.write(this.active, value)
    for script in run.scripts:
        if (
            script.lifecycle
            and script.component.owner
            and this in script.game_object(run).lineage(run)
        ):
            script.lifecycle.follow(run)


def _holds_wheel(run: Run, this: GameObject) -> bool:
    owners = (run.scene_object(run.world.components[key].owner) for key in run.world.wheels)
    return any(this in owner.lineage(run) for owner in owners)


@getter("Component.enabled")
def enabled(this: SceneComponent) -> Value:
    is_forced = this.lifecycle and this.lifecycle.forced is not None
    return (
        constant(bool(this.lifecycle and this.lifecycle.forced))
        if is_forced
        else this.enabled.value
    )


@setter("Component.enabled")
def set_enabled(run: Run, this: SceneComponent, value: Bool) -> None:
    if is_solid(run, this) and value.known != this.enabled.value.known:
        leave_out(run, "Switching a collider on or off")
    this.set_enabled(run, value)


@getter("Component.isActiveAndEnabled")
def is_active_and_enabled(run: Run, this: SceneComponent) -> Node:
    return this.is_on(run)


@setter("Object.name", "Object.hideFlags", "Component.tag")
@method("Object.DontDestroyOnLoad", "MonoBehaviour.print")
def ignore(*values: Value) -> None:
    pass


@method("Object.Destroy", "Object.DestroyImmediate")
def destroy(run: Run, target: Value, delay: Value = None) -> None:
    """A delay is for effects, which end by themselves."""

    def remove(each: Value) -> None:
        if isinstance(each, GameObject):
            set_active(run, each, FALSE)
        elif isinstance(each, SceneComponent) and each.lifecycle:
            run.flow.write(each.exists, FALSE)
            each.lifecycle.follow(run)
        elif isinstance(each, SceneComponent) and is_solid(run, each):
            leave_out(run, "Destroying a collider")

    if delay is None:
        run.flow.each(target, remove)


@method("Object.Instantiate")
def instantiate(run: Run, original: Value, *rest: Value) -> Value:
    """A copy of a ScriptableObject is taken to be that object."""
    if isinstance(original, SceneComponent) and not original.component.owner:
        return original
    return run.unknown("What `Instantiate` makes").as_object()


@method("Object.GetInstanceID")
def instance_id(run: Run, this: Holder) -> Node:
    ids: dict[str, int] = run.single("instance ids", dict)
    return constant(ids.setdefault(this.key, len(ids) + 1), Kind.INT)


@method("Component.SendMessage", "GameObject.SendMessage")
def send_message(run: Run, this: Holder, message: str, *values: Value) -> None:
    _send(run, [owner_of(run, this)], message, values)


@method("Component.BroadcastMessage", "GameObject.BroadcastMessage")
def broadcast_message(run: Run, this: Holder, message: str, *values: Value) -> None:
    _send(run, list(owner_of(run, this).family(run)), message, values)


@method("Component.SendMessageUpwards", "GameObject.SendMessageUpwards")
def send_message_upwards(run: Run, this: Holder, message: str, *values: Value) -> None:
    _send(run, list(owner_of(run, this).lineage(run)), message, values)


def _send(run: Run, objects: list[GameObject], message: str, values: tuple[Value, ...]) -> None:
    for script in run.scripts:
        if script.game_object(run) in objects:
            run.send(script, message, *values)
