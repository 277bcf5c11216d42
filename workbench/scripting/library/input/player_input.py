"""The PlayerInput component, which passes its actions on as messages or events."""

from enum import IntEnum

from workbench.scripting.graph.nodes import FALSE, TRUE, Node, constant
from workbench.scripting.library.input.action_assets import ActionAsset, disable_all, enable_all
from workbench.scripting.library.input.action_bindings import ActionType
from workbench.scripting.library.input.actions import Context, Phase
from workbench.scripting.library.scene.events import invoke_stored
from workbench.scripting.library.scene.objects import (
    SceneComponent,
    broadcast_message,
    send_message,
)
from workbench.scripting.library.stored import number, records, text
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import getter, method, setter
from workbench.scripting.runtime.values import NULL, Value
from workbench.scripting.world import Reference


class Notification(IntEnum):
    MESSAGES = 0
    BROADCAST = 1
    UNITY_EVENTS = 2
    CSHARP_EVENTS = 3


class PlayerInput(SceneComponent):
    type_names = ("PlayerInput", "MonoBehaviour", "Behaviour", "Component", "Object")

    def __init__(self, run: Run, key: str) -> None:
        super().__init__(run, key)
        data = self.component.data
        stored = data.get("m_Actions")
        found = (
            run.scene_object(stored.key) if isinstance(stored, Reference) and stored.key else None
        )
        self.actions = found if isinstance(found, ActionAsset) else ActionAsset(run, "")
        default = self.actions.find_map(text(data, "m_DefaultActionMap"))
        # A game that names no map enables one in some other way.
        self.map = run.cell(default or self.actions, name=f"{key} map")
        self.on_action = run.cell(NULL, name=f"{key} onActionTriggered")
        self._notification = number(data, "m_NotificationBehavior")
        self._events = {text(e, "m_ActionId"): e for e in records(data.get("m_ActionEvents"))}
        for action in self.actions.actions:
            action.listeners.append(lambda context: self._pass_on(run, context))
            action.state(run)
        self.switch(run, self.enabled.value)

    def switch(self, run: Run, is_on: Node) -> None:
        def switch_map(chosen: Value) -> None:
            run.flow.branch(
                is_on, lambda: enable_all(run, chosen), lambda: disable_all(run, chosen)
            )

        run.flow.each(self.map.value, switch_map)

    def set_enabled(self, run: Run, value: Node) -> None:
        super().set_enabled(run, value)
        self.switch(run, value)

    def _pass_on(self, run: Run, context: Context) -> None:
        run.flow.branch(self.enabled.value, lambda: self._notify(run, context))

    def _notify(self, run: Run, context: Context) -> None:
        definition = context.action.definition
        if self._notification == Notification.UNITY_EVENTS:
            invoke_stored(run, self._events.get(definition.id), context)
        elif self._notification == Notification.CSHARP_EVENTS:
            run.call(self.on_action.value, context)
        elif context.phase is Phase.Performed or (
            context.phase is Phase.Canceled and definition.type is ActionType.Value
        ):
            name = "".join(each for each in definition.name if each.isalnum() or each == "_")
            is_broadcast = self._notification == Notification.BROADCAST
            send = broadcast_message if is_broadcast else send_message
            send(run, self, f"On{name[:1].upper()}{name[1:]}", context)


@method("PlayerInput.attach")
def attach(run: Run, key: str) -> PlayerInput:
    return PlayerInput(run, key)


@getter("PlayerInput.actions")
def actions(this: PlayerInput) -> ActionAsset:
    return this.actions


@getter("PlayerInput.currentActionMap")
def current_map(this: PlayerInput) -> Value:
    return this.map.value


@method("PlayerInput.SwitchCurrentActionMap")
def switch_map(run: Run, this: PlayerInput, map_name_or_id: str) -> None:
    if found := this.actions.find_map(map_name_or_id):
        this.switch(run, FALSE)
        run.flow.write(this.map, found)
        this.switch(run, TRUE)


@method("PlayerInput.ActivateInput")
def activate(run: Run, this: PlayerInput) -> None:
    this.switch(run, TRUE)


@method("PlayerInput.DeactivateInput")
def deactivate(run: Run, this: PlayerInput) -> None:
    this.switch(run, FALSE)


@getter("PlayerInput.onActionTriggered")
def handlers(this: PlayerInput) -> Value:
    return this.on_action.value


@setter("PlayerInput.onActionTriggered")
def set_handlers(run: Run, this: PlayerInput, value: Value) -> None:
    run.flow.write(this.on_action, value)


@getter("PlayerInput.playerIndex")
def player_index(this: PlayerInput) -> Node:
    return constant(0)


@getter("PlayerInput.currentControlScheme")
def scheme(this: PlayerInput) -> str:
    return this.actions.keyboard_scheme
