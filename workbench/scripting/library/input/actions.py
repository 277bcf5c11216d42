"""An Input System action in play: its value, its phases and its callbacks."""

from collections.abc import Callable
from enum import IntEnum

from workbench.scripting.graph.nodes import FALSE, TRUE, ZERO, Kind, Node, constant, select
from workbench.scripting.library.input.action_bindings import ActionDefinition, ActionType, Channels
from workbench.scripting.library.input.buttons import Button, strongest
from workbench.scripting.library.input.devices import KEYBOARD
from workbench.scripting.library.stored import number
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.geometry import Vector2, Vector3
from workbench.scripting.runtime.registry import enum, getter, method, setter
from workbench.scripting.runtime.values import NULL, Object, Value

HOLD_SECONDS = 0.4
_RELEASE_ONLY, _PRESS_AND_RELEASE = 1, 2


class Phase(IntEnum):
    Disabled = 0
    Waiting = 1
    Started = 2
    Performed = 3
    Canceled = 4


_EVENTS = (Phase.Started, Phase.Performed, Phase.Canceled)
enum("InputActionPhase", **{phase.name: int(phase) for phase in Phase})
enum("InputActionType", **{kind.name: int(kind) for kind in ActionType})


class Action(Object):
    type_names = ("InputAction",)

    def __init__(self, run: Run, definition: ActionDefinition, is_enabled: bool = False) -> None:
        self.definition = definition
        self.map: Value = NULL
        self.enabled = run.cell(constant(is_enabled), name=f"input.{definition.name}.enabled")
        self.listeners: list[Callable[[Context], None]] = []  # Such as a PlayerInput.

    def state(self, run: Run) -> "_State":
        """An action costs nothing until it is read or listened to."""
        found = run.single(self, lambda: _State(run, self))
        run.each_frame(self, lambda: found.latch(run), order=1)
        return found


class Context(Object):
    """What a callback is given. It also serves as a message's InputValue."""

    type_names = ("CallbackContext", "InputValue")

    def __init__(self, action: Action, phase: Phase) -> None:
        self.action, self.phase = action, phase


class _State:
    def __init__(self, run: Run, action: Action) -> None:
        self._action, name = action, f"action:{action.definition.name}"
        channels = ("", ".x", ".y", ".z")  # Bindings may still be added.
        self._levels = {c: run.cell(ZERO, name=f"input.{name}{c}") for c in channels}
        self._held_for = run.cell(ZERO, name=f"input.{name}.held_for")
        self.button = Button(run, name)
        self.handlers = {p: run.cell(NULL, name=f"input.{name}.on{p.name}") for p in _EVENTS}
        self.happened = {p: run.cell(FALSE, name=f"input.{name}.{p.name}") for p in _EVENTS}
        self._contexts = {phase: Context(action, phase) for phase in _EVENTS}

    @property
    def levels(self) -> Channels:
        return {c: self._levels[c].value for c in self._action.definition.channels}

    @property
    def is_switch(self) -> bool:
        """Whether its callbacks tell only of presses, so that an analogue control pulses it."""
        definition = self._action.definition
        is_button = definition.type is ActionType.Button or definition.interaction[0] in (
            "press",
            "hold",
        )
        return is_button and definition.channels == ("",)

    def latch(self, run: Run) -> None:
        action, before = self._action, self.levels
        for channel, level in action.definition.value(run).items():
            run.flow.write(self._levels[channel], select(action.enabled.value, level, 0.0))
        self.button.latch(run, abs(strongest(list(self.levels.values()))))
        events = self._presses(run, before[""]) if self.is_switch else self._changes(before)
        for phase, happens in zip(_EVENTS, events, strict=True):
            run.flow.write(self.happened[phase], happens)
        for phase, happens in zip(_EVENTS, events, strict=True):
            run.flow.branch(happens, lambda phase=phase: self._tell(run, phase))  # type: ignore[misc]

    def _presses(self, run: Run, before: Node) -> tuple[Node, Node, Node]:
        button, (interaction, settings) = self.button, self._action.definition.interaction
        down = button.went_down | (button.is_held & (before * self.levels[""] < 0.0))
        performed = down
        if interaction == "hold":
            earlier, needed = self._held_for.value, number(settings, "duration") or HOLD_SECONDS
            held_for = select(button.is_held, earlier + run.delta_time(), 0.0)
            run.flow.write(self._held_for, held_for)
            performed = (held_for >= needed) & (earlier < needed)
        elif interaction == "press" and number(settings, "behavior") == _RELEASE_ONLY:
            performed = button.went_up
        elif interaction == "press" and number(settings, "behavior") == _PRESS_AND_RELEASE:
            performed = down | button.went_up
        return down, performed, button.went_up

    def _changes(self, before: Channels) -> tuple[Node, Node, Node]:
        changed = FALSE
        for channel, level in self.levels.items():
            changed |= ~level.equals(before[channel])
        if len(before) == 1:  # For a callback that asks whether it is pressed.
            changed |= self.button.went_down | self.button.went_up
        if self._action.definition.type is ActionType.PassThrough:
            return FALSE, changed, FALSE
        was_moved, is_moved = _is_moved(before), _is_moved(self.levels)
        return is_moved & ~was_moved, changed & is_moved, was_moved & ~is_moved

    def _tell(self, run: Run, phase: Phase) -> None:
        context = self._contexts[phase]
        run.call(self.handlers[phase].value, context)
        for listener in self._action.listeners:
            listener(context)


def _is_moved(levels: Channels) -> Node:
    is_still = TRUE
    for level in levels.values():
        is_still &= level.equals(0.0)
    return ~is_still


def _as_asked(run: Run, levels: Channels) -> Value:
    x, y, z = (levels.get(channel, ZERO) for channel in (".x", ".y", ".z"))
    wanted = run.type_arguments[0].name if run.type_arguments else ""
    if wanted == "Vector3":
        return Vector3(x, y, z)
    if wanted == "Vector2" or (not wanted and "" not in levels):
        return Vector2(x, y)
    return levels.get("", ZERO)


@method("InputAction.ReadValue", "InputAction.ReadValueAsObject")
def read_value(run: Run, this: Action) -> Value:
    return _as_asked(run, this.state(run).levels)


@method("CallbackContext.ReadValue", "CallbackContext.ReadValueAsObject", "InputValue.Get")
def read_told_value(run: Run, this: Context) -> Value:
    state = this.action.state(run)
    if state.is_switch:
        way = select(state.levels[""] < 0.0, -1.0, 1.0)
        return _as_asked(run, {"": select(state.button.is_held, way, 0.0)})
    return _as_asked(run, state.levels)


@method("InputAction.IsPressed")
def is_pressed(run: Run, this: Action) -> Node:
    return this.state(run).button.is_held


@getter("InputAction.inProgress")
@method("InputAction.IsInProgress")
def is_in_progress(run: Run, this: Action) -> Node:
    state = this.state(run)
    return state.button.is_held if state.is_switch else _is_moved(state.levels)


@method("InputAction.WasPressedThisFrame")
def was_pressed(run: Run, this: Action) -> Node:
    return this.state(run).button.went_down


@method("InputAction.WasReleasedThisFrame", "InputAction.WasCompletedThisFrame")
def was_released(run: Run, this: Action) -> Node:
    return this.state(run).button.went_up


@getter("InputAction.triggered")
@method("InputAction.WasPerformedThisFrame")
def was_performed(run: Run, this: Action) -> Value:
    return this.state(run).happened[Phase.Performed].value


@getter("InputAction.phase")
def phase_now(run: Run, this: Action) -> Node:
    active = Phase.Performed if this.state(run).is_switch else Phase.Started
    idle = this.enabled.value.to(Kind.INT)
    return select(is_in_progress(run, this), int(active), idle)


@getter("InputAction.enabled")
def is_enabled(this: Action) -> Value:
    return this.enabled.value


@method("InputAction.Enable")
def enable(run: Run, this: Action) -> None:
    run.flow.write(this.enabled, TRUE)


@method("InputAction.Disable", "InputAction.Dispose")
def disable(run: Run, this: Action) -> None:
    run.flow.write(this.enabled, FALSE)


@getter("InputAction.name")
def name_of(this: Action) -> str:
    return this.definition.name


@getter("InputAction.actionMap")
def map_of(this: Action) -> Value:
    return this.map


def _register_event(phase: Phase) -> None:
    @getter(f"InputAction.{phase.name.lower()}")
    def handlers(run: Run, this: Action) -> Value:
        return this.state(run).handlers[phase].value

    @setter(f"InputAction.{phase.name.lower()}")
    def set_handlers(run: Run, this: Action, value: Value) -> None:
        run.flow.write(this.state(run).handlers[phase], value)

    @getter(f"CallbackContext.{phase.name.lower()}")
    def is_phase(this: Context) -> Node:
        return constant(this.phase is phase)


for _phase in _EVENTS:
    _register_event(_phase)


@getter("CallbackContext.phase")
def told_phase(this: Context) -> Node:
    return constant(int(this.phase))


@getter("CallbackContext.action")
def told_action(this: Context) -> Action:
    return this.action


@getter("InputValue.isPressed")
@method("CallbackContext.ReadValueAsButton")
def is_told_pressed(run: Run, this: Context) -> Node:
    return is_pressed(run, this.action)


@getter("CallbackContext.control")
def told_control(run: Run, this: Context) -> Button:
    return this.action.state(run).button


@getter("ButtonControl.device")
def device_of(this: Button) -> Value:
    return KEYBOARD
