"""Where a script gets its actions: an .inputactions file, a field, or its own code."""

import json
from collections.abc import Iterator
from functools import cached_property

from workbench.common.xxhash64 import xxhash64
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.nodes import FALSE, TRUE, Node, constant
from workbench.scripting.library.collections.items import any_of
from workbench.scripting.library.input.action_bindings import (
    ActionBinding,
    ActionDefinition,
    ActionType,
    definitions_in,
    stored_definition,
)
from workbench.scripting.library.input.actions import Action, disable, enable
from workbench.scripting.library.stored import number, record, records, text
from workbench.scripting.limits import MOST_ITEMS
from workbench.scripting.remarks import LimitError
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.registry import Bool, Int, getter, method
from workbench.scripting.runtime.values import NULL, Null, Object, Value
from workbench.scripting.world import Data, Reference

_NO_TYPE = constant(0)


class Actions(Iterable):
    def __init__(self, name: str) -> None:
        self.name, self.actions = name, list[Action]()
        self._by_name: dict[str, Action] = {}

    def add(self, action: Action) -> None:
        self.actions.append(action)
        for name in _names_of(action):
            self._by_name.setdefault(name, action)

    def entries(self, run: Run) -> list[tuple[Node, Value]]:
        return [(TRUE, action) for action in self.actions]

    def find(self, name: str) -> Action | None:
        """By its name, by "Map/Name" or by its id."""
        return self._by_name.get(name.strip("{}").lower())


def _names_of(action: Action) -> Iterator[str]:
    yield from (action.definition.name.lower(), action.definition.id.lower() or "/")
    if isinstance(action.map, ActionMap):
        yield f"{action.map.name}/{action.definition.name}".lower()


class ActionMap(Actions):
    type_names = ("InputActionMap", "IInputActionCollection")

    def __init__(self, name: str, id_: str = "") -> None:
        super().__init__(name)
        self.id = id_

    def add(self, action: Action) -> None:
        action.map = self
        super().add(action)


class ActionAsset(Actions):
    type_names = ("InputActionAsset", "IInputActionCollection", "ScriptableObject", "Object")

    def __init__(self, run: Run, source: str, is_enabled: bool = False) -> None:
        try:
            data = record(json.loads(source.removeprefix("\ufeff")))
        except (ValueError, RecursionError):
            data = {}
            if source:
                run.affects_physics(run.unknown("The input actions", "are not JSON, so none work"))
        super().__init__(text(data, "name"))
        self.maps: list[ActionMap] = []
        for each in records(data.get("maps")):
            self.maps.append(ActionMap(text(each, "name"), text(each, "id")))
            for definition in definitions_in(each):
                if len(self.actions) == MOST_ITEMS:
                    run.exceed("The input actions", f"are over {MOST_ITEMS:,}")
                self.maps[-1].add(action := Action(run, definition, is_enabled))
                self.add(action)
        run.spend(len(self.maps) + 10 * len(self.actions))
        schemes = (e for e in records(data.get("controlSchemes")) if "<Keyboard>" in str(e))
        self.keyboard_scheme = text(next(schemes, {}), "name")

    def find_map(self, name: str) -> ActionMap | None:
        wanted = name.strip("{}").lower()
        found = (m for m in self.maps if wanted in (m.name.lower(), m.id.lower() or "/"))
        return next(found, None)

    @cached_property
    def by_file_id(self) -> dict[int, Action]:
        """Unity numbers a reference by the action's id; the first versions did by its name."""
        return {
            xxhash64(f"Type:MonoBehaviour->{name}0".encode(errors="replace")): action
            for action in reversed(self.actions)
            for name in (action.definition.id, f"{action.map.name}/{action.definition.name}")
        }


class ActionHolder(Object):
    type_names = ("InputActionReference", "InputActionProperty")

    def __init__(self, action: Value) -> None:
        self.action = action


class BindingBuilder(Object):
    type_names = ("BindingSyntax", "CompositeSyntax")

    def __init__(self, definition: ActionDefinition) -> None:
        self.definition = definition


@method("InputActionAsset.attach")
def attach_asset(run: Run, key: str) -> ActionAsset:
    """The project-wide actions are enabled from the start."""
    if refusal := run.world.components[key].refusal:
        raise LimitError(refusal)
    return ActionAsset(run, run.world.components[key].text, key == run.world.actions)


@method("InputActionAsset.FromJson")
def from_json(run: Run, json: str) -> ActionAsset:
    return run.allocate(lambda: ActionAsset(run, json))


@getter("InputSystem.actions")
def project_wide(run: Run) -> Value:
    if not run.world.actions:
        return run.unknown("InputSystem.actions", "is not set in the project's settings")
    return run.scene_object(run.world.actions)


@method("InputActionReference.load")
def load_reference(run: Run, data: Data, type_: Type, path: str) -> Value:
    if not isinstance(data, Reference) or not data.key:
        return Null(type_)
    asset = run.scene_object(data.key)
    if isinstance(asset, ActionAsset) and (action := asset.by_file_id.get(data.file_id)):
        return ActionHolder(action)
    # The user can still bind a control to it, by the name of the field.
    name = path.rpartition(".")[2] or str(data.file_id)
    return ActionHolder(Action(run, ActionDefinition(name), is_enabled=True))


@method("InputAction.load")
def load_action(run: Run, data: Data, type_: Type, path: str) -> Action:
    return Action(run, stored_definition(record(data), path.rpartition(".")[2] or "Action"))


@method("InputActionProperty.load")
def load_property(run: Run, data: Data, type_: Type, path: str) -> Value:
    stored = record(data)
    if number(stored, "m_UseReference"):
        return load_reference(run, stored.get("m_Reference", ""), type_, path)
    return ActionHolder(load_action(run, stored.get("m_Action", ""), type_, path))


@getter("InputActionReference.action")
@method("InputActionReference.ToInputAction")
def held_action(this: ActionHolder) -> Value:
    return this.action


@method("InputAction.from")
def from_reference(reference: ActionHolder) -> Value:
    return reference.action


def _found(run: Run, found: Value, name: str, is_needed: Node) -> Value:
    if found is None and run.settled(is_needed):
        run.throw(f'The action or map "{name[:60]}"', "is not among the input actions")
    return NULL if found is None else found


@method("IInputActionCollection.FindAction")
def find_action(
    run: Run, this: Actions, action_name_or_id: str, throw_if_not_found: Bool = FALSE
) -> Value:
    return _found(run, this.find(action_name_or_id), action_name_or_id, throw_if_not_found)


@getter("IInputActionCollection.item")
def action_called(run: Run, this: Actions, name: str) -> Value:
    return find_action(run, this, name, TRUE)


@method("InputActionAsset.FindActionMap")
def find_map(
    run: Run, this: ActionAsset, name_or_id: str, throw_if_not_found: Bool = FALSE
) -> Value:
    return _found(run, this.find_map(name_or_id), name_or_id, throw_if_not_found)


@method("IInputActionCollection.Enable")
def enable_all(run: Run, this: Actions) -> None:
    for action in this.actions:
        enable(run, action)


@method("IInputActionCollection.Disable", "IInputActionCollection.Dispose")
def disable_all(run: Run, this: Actions) -> None:
    for action in this.actions:
        disable(run, action)


@getter("IInputActionCollection.enabled")
def is_any_enabled(this: Actions) -> Node:
    return any_of([action.enabled.value for action in this.actions])


@getter("IInputActionCollection.name")
def name_of(this: Actions) -> str:
    return this.name


@getter("InputActionMap.actions")
def actions_of(this: ActionMap) -> ActionMap:
    return this


def _text(value: Value) -> str:
    return value if isinstance(value, str) else ""


@method("InputAction.new")
def new_action(
    run: Run,
    name: Value = NULL,
    type: Int = _NO_TYPE,
    binding: Value = NULL,
    interactions: Value = NULL,
    processors: Value = NULL,
    expected_control_type: Value = NULL,
) -> Action:
    kind = next((each for each in ActionType if each == run.settled(type)), ActionType.Value)
    definition = ActionDefinition(
        _text(name) or f"Action{run.where.line}",
        kind,
        control_type=_text(expected_control_type),
        processors=_text(processors),
        interactions=_text(interactions),
        bindings=[ActionBinding(binding)] if isinstance(binding, str) else [],
    )
    return run.allocate(lambda: Action(run, definition))


@method("InputActionMap.new")
def new_map(run: Run, name: Value = NULL) -> ActionMap:
    return run.allocate(lambda: ActionMap(_text(name)))


@method("InputActionMap.AddAction")
def add_action(
    run: Run,
    this: ActionMap,
    name: str,
    type: Int = _NO_TYPE,
    binding: Value = NULL,
    interactions: Value = NULL,
    processors: Value = NULL,
    groups: Value = NULL,
    expected_control_layout: Value = NULL,
) -> Action:
    action = new_action(run, name, type, binding, interactions, processors, expected_control_layout)
    if action.map is not this:
        this.add(action)
    return action


def _bound(run: Run, definition: ActionDefinition, binding: ActionBinding) -> Value:
    if not run.is_starting:
        return run.unknown("A binding that is added in play", "is left out")
    definition.bind(binding)
    return BindingBuilder(definition)


@method("InputAction.AddBinding")
def add_binding(
    run: Run,
    this: Action,
    path: str,
    interactions: Value = NULL,
    processors: Value = NULL,
    groups: Value = NULL,
) -> Value:
    return _bound(run, this.definition, ActionBinding(path, _text(processors), _text(interactions)))


@method("InputAction.AddCompositeBinding")
def add_composite(
    run: Run, this: Action, composite: str, interactions: Value = NULL, processors: Value = NULL
) -> Value:
    binding = ActionBinding(composite, _text(processors), _text(interactions), [])
    return _bound(run, this.definition, binding)


@method("CompositeSyntax.With")
def add_part(
    this: BindingBuilder, name: str, binding: str, groups: Value = NULL, processors: Value = NULL
) -> BindingBuilder:
    this.definition.bind(ActionBinding(binding), name)
    return this


@method("BindingSyntax.WithProcessor", "BindingSyntax.WithProcessors")
def add_processor(this: BindingBuilder, processor: str) -> BindingBuilder:
    this.definition.bindings[-1].processors += f",{processor}"
    return this


@method("BindingSyntax.WithInteraction", "BindingSyntax.WithInteractions")
def add_interaction(this: BindingBuilder, interaction: str) -> BindingBuilder:
    this.definition.bindings[-1].interactions += f",{interaction}"
    return this
