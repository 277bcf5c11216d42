"""UnityEvent, with the listeners that were set in the inspector."""

from collections.abc import Sequence

from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.nodes import Kind
from workbench.scripting.library.stored import child
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import method
from workbench.scripting.runtime.values import NULL, Object, Value
from workbench.scripting.world import Data, Reference

_PASSES_ARGUMENTS, _OFF = "0", "0"
_NUMBERS = {"3": ("Int", Kind.INT), "4": ("Float", Kind.FLOAT), "6": ("Bool", Kind.BOOL)}


class UnityEvent(Object):
    type_names = ("UnityEvent",)

    def __init__(self, run: Run, stored: Data | None = None) -> None:
        self.stored, self.listeners = stored, run.cell(NULL)


def invoke_stored(run: Run, data: Data | None, *arguments: Value) -> None:
    """Calls the listeners that a file holds for an event."""
    calls = child(data, "m_PersistentCalls", "m_Calls")
    for call in calls if isinstance(calls, Sequence) else ():
        target, name = child(call, "m_Target"), child(call, "m_MethodName")
        is_set = isinstance(target, Reference) and target.key and child(call, "m_CallState") != _OFF
        if is_set and isinstance(target, Reference) and name and isinstance(name, str):
            owner, given = run.scene_object(target.key), _arguments(run, call, arguments)
            if name.startswith("set_") and given:
                run.set_member(owner, name.removeprefix("set_"), given[0])
            else:
                run.invoke(owner, name, *given)


def _arguments(run: Run, call: Data, passed: tuple[Value, ...]) -> tuple[Value, ...]:
    mode = child(call, "m_Mode")
    if isinstance(mode, str) and mode in _NUMBERS:
        name, kind = _NUMBERS[mode]
        return (run.stored_number(child(call, "m_Arguments", f"m_{name}Argument"), kind),)
    if mode in ("2", "5"):
        data = child(call, "m_Arguments", "m_ObjectArgument" if mode == "2" else "m_StringArgument")
        return (run.loaded(data or "", Type("Object" if mode == "2" else "string")),)
    return passed if mode == _PASSES_ARGUMENTS else ()


@method("UnityEvent.load")
def load(run: Run, data: Value, type_: Type, path: str) -> UnityEvent:
    return UnityEvent(run, data)


@method("UnityEvent.new")
def new(run: Run) -> UnityEvent:
    event = run.allocate(lambda: UnityEvent(run))
    run.flow.write(event.listeners, NULL)
    return event


@method("UnityEvent.AddListener")
def add_listener(run: Run, this: UnityEvent, call: Value) -> None:
    run.flow.write(this.listeners, run.operate("+", this.listeners.value, call))


@method("UnityEvent.RemoveListener")
def remove_listener(run: Run, this: UnityEvent, call: Value) -> None:
    run.flow.write(this.listeners, run.operate("-", this.listeners.value, call))


@method("UnityEvent.RemoveAllListeners")
def remove_all_listeners(run: Run, this: UnityEvent) -> None:
    run.flow.write(this.listeners, NULL)


@method("UnityEvent.Invoke")
def invoke(run: Run, this: UnityEvent, *arguments: Value) -> None:
    invoke_stored(run, this.stored, *arguments)
    run.call(this.listeners.value, *arguments)
