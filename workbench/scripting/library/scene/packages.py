"""The platform, saved settings, tweens and networked values, on the way to physics."""

from dataclasses import replace

from workbench.scripting.csharp.syntax import VAR
from workbench.scripting.graph.nodes import Node, marked
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import constants, enum, getter, method, setter
from workbench.scripting.runtime.values import Object, Struct, Value, mapped

enum(
    "RuntimePlatform",
    OSXEditor=0,
    OSXPlayer=1,
    WindowsPlayer=2,
    WindowsEditor=7,
    IPhonePlayer=8,
    Android=11,
    LinuxPlayer=13,
    LinuxEditor=16,
    WebGLPlayer=17,
)
enum("DeviceType", Unknown=0, Handheld=1, Console=2, Desktop=3)
constants("Application", platform=2)  # A desktop build, as for `#if`.
constants("SystemInfo", deviceType=3)


@method("DOTween.To")
def tween(run: Run, get: Value, put: Value, end: Node | Struct, duration: Value) -> Value:
    unknown = run.unknown("A tween", "is not played, so its end value stands in")
    run.call(put, mapped(end, lambda number, _: marked(number, unknown.doubt)))
    return unknown.as_object()


def _register_saved(name: str, type_name: str) -> None:
    @method(f"PlayerPrefs.{name}")
    def get(run: Run, key: Value, default_value: Value = None) -> Value:
        """As on the game's first run."""
        if type_name == "string":
            return default_value or ""
        word = key if isinstance(key, str) and key.isidentifier() else "_"
        why = "is the player's saved value, so the default stands in"
        unknown = run.unknown_called(f"PlayerPrefs.{name}.{word}", why)
        given = default_value if isinstance(default_value, Node) else None
        return run.converted(replace(unknown, as_number=given), run.type_called(type_name))


_register_saved("GetInt", "int")
_register_saved("GetFloat", "float")
_register_saved("GetString", "string")
_register_saved("HasKey", "bool")


class NetworkVariable(Object):
    type_names = ("NetworkVariable",)

    def __init__(self, run: Run, type_: Value) -> None:
        self.type, self.cell = type_, run.cell(run.default(type_), type_)


@method("NetworkVariable.new")
def new(run: Run, value: Value = None, *rest: Value, **named: Value) -> NetworkVariable:
    type_ = run.type_arguments[0] if run.type_arguments else VAR
    variable = run.allocate(lambda: NetworkVariable(run, type_))
    run.flow.write(variable.cell, run.converted(value or run.default(type_), type_))
    return variable


@method("NetworkVariable.load")
def load(run: Run, data: Value, type_: Value, path: str) -> NetworkVariable:
    variable = NetworkVariable(run, type_.arguments[0] if type_.arguments else VAR)
    if isinstance(data, dict) and "m_InternalValue" in data:
        variable.cell.value = run.loaded(data["m_InternalValue"], variable.type)
    return variable


@getter("NetworkVariable.Value")
def value(this: NetworkVariable) -> Value:
    return this.cell.value


@setter("NetworkVariable.Value")
def set_value(run: Run, this: NetworkVariable, value: Value) -> None:
    run.flow.write(this.cell, run.converted(value, this.type))
