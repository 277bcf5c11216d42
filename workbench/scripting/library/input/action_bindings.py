"""An Input System action as it is defined, and its value from the keys that are bound to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from physics.vm.operations import Op
from workbench.scripting.graph.nodes import ONE, ZERO, Node, function, least, most, select
from workbench.scripting.library.input.buttons import are_keys, within_one
from workbench.scripting.library.input.key_names import key_named
from workbench.scripting.library.stored import Record, number, records, text
from workbench.scripting.limits import MOST_BINDINGS
from workbench.scripting.runtime.context import Run

# By the ending of the source's name: "" for a single number, or else ".x", ".y" and ".z".
Channels = dict[str, Node]
_SINGLE, _PLANE, _SPACE = ("",), (".x", ".y"), (".x", ".y", ".z")
_PARTS = {
    **dict.fromkeys(("1daxis", "axis"), (("", "negative", "positive"),)),
    **dict.fromkeys(("2dvector", "dpad"), ((".x", "left", "right"), (".y", "down", "up"))),
    "3dvector": ((".x", "left", "right"), (".y", "down", "up"), (".z", "backward", "forward")),
}
_KEY_PATH = re.compile(r"/?<?(?:keyboard|mouse)>?/(?:#\((.+)\)|(\w+))", re.IGNORECASE)
_STICK_PATH = re.compile(r"(stick|dpad|delta|position|scroll|hatswitch\}?)$", re.IGNORECASE)
_COMPOSITE, _PART = 4, 8  # In a serialized binding's flags.


class ActionType(IntEnum):
    Value = 0
    Button = 1
    PassThrough = 2


def calls_in(written: str) -> Iterator[tuple[str, Record]]:
    """Such as "Scale(factor=2),Invert", in lower case."""
    for name, arguments in re.findall(r"(\w+)\s*(?:\(([^()]*)\))?", written[:1000].lower()):
        pairs = (each.partition("=") for each in arguments.replace(" ", "").split(","))
        words = {"true": "1", "": "1", "false": "0"}
        yield name, {key: words.get(value, value) for key, _, value in pairs}


@dataclass
class ActionBinding:
    path: str  # Or the name of a composite, with its settings.
    processors: str = ""
    interactions: str = ""
    parts: list[tuple[str, str]] | None = None  # A composite's, each with its name and path.

    @property
    def composite(self) -> tuple[str, Record]:
        return next(calls_in(self.path), ("", {})) if self.parts is not None else ("", {})


@dataclass
class ActionDefinition:
    name: str
    type: ActionType = ActionType.Value
    id: str = ""
    control_type: str = ""
    processors: str = ""
    interactions: str = ""
    bindings: list[ActionBinding] = field(default_factory=list)

    def bind(self, binding: ActionBinding, part: str | None = None) -> None:
        if part is None:
            self.bindings.append(binding)
        elif self.bindings and (parts := self.bindings[-1].parts) is not None:
            parts.append((part.lower(), binding.path))

    @property
    def channels(self) -> tuple[str, ...]:
        for binding in self.bindings:
            if parts := _PARTS.get(binding.composite[0]):
                return tuple(channel for channel, _, _ in parts)
        kind = self.control_type.lower()
        if kind == "vector3":
            return _SPACE
        is_stick = any(_STICK_PATH.search(each.path) for each in self.bindings)
        if is_stick or kind in ("vector2", "stick", "dpad", "delta"):
            return _PLANE
        return _SINGLE if kind or self.bindings or self.type is ActionType.Button else ("", *_PLANE)

    @property
    def interaction(self) -> tuple[str, Record]:
        keyed = (b.interactions for b in self.bindings if b.parts or _KEY_PATH.fullmatch(b.path))
        return next(calls_in(",".join((*keyed, self.interactions))), ("", {}))

    def value(self, run: Run) -> Channels:
        """Its keys' levels, and those of the sources that have its own name."""
        if (count := sum(1 + len(each.parts or ()) for each in self.bindings)) > MOST_BINDINGS:
            run.exceed(f'The action "{self.name[:60]}"', f"has over {MOST_BINDINGS} bindings")
        run.spend(count)
        keys = dict.fromkeys(self.channels, ZERO)
        for binding in self.bindings:
            for channel, level in _processed(_levels(run, binding), binding.processors).items():
                if channel in keys:
                    keys[channel] += level
        own = {c: level + run.source(f"action:{self.name}{c}") for c, level in keys.items()}
        is_scaled = any("scale" in binding.processors.lower() for binding in self.bindings)
        levels = own if is_scaled else {c: within_one(level) for c, level in own.items()}
        return _processed(levels, self.processors)


def _key_level(run: Run, path: str) -> Node:
    found = _KEY_PATH.fullmatch(path)
    name = found and key_named(found[1] or found[2])
    return run.source(f"key:{name}") if name else ZERO


def _levels(run: Run, binding: ActionBinding) -> Channels:
    if binding.parts is None:
        return {"": _key_level(run, binding.path)}
    parts: dict[str, Node] = {}
    for name, path in binding.parts:
        parts[name] = parts.get(name, ZERO) + _key_level(run, path)
    kind, settings = binding.composite
    if kind not in _PARTS:  # A key with modifiers.
        level = ONE if parts else ZERO
        for each in parts.values():
            level *= each
        return {"": level}
    low, high = number(settings, "minvalue", -1.0), number(settings, "maxvalue", 1.0)
    levels = {
        channel: parts.get(up, ZERO) * high - parts.get(down, ZERO) * -low
        for channel, down, up in _PARTS[kind]
    }
    is_normalised = len(levels) == 2 and not number(settings, "mode")
    if is_normalised and number(settings, "normalize", 1.0):
        is_diagonal = are_keys(run) & ~(levels[".x"] * levels[".y"]).equals(0.0)
        share = select(is_diagonal, 0.707107, 1.0)
        return {channel: level * share for channel, level in levels.items()}
    return levels


def _processed(levels: Channels, processors: str) -> Channels:
    """Dead zones are left out, since a key is past them and a gamepad has been through ours."""
    for name, settings in calls_in(processors):
        if name == "normalizevector2":
            length = most(function(Op.SQRT, sum((v * v for v in levels.values()), ZERO)), 1e-5)
            levels = {channel: level / length for channel, level in levels.items()}
        else:
            levels = {c: _changed(level, c[1:], name, settings) for c, level in levels.items()}
    return levels


def _changed(level: Node, axis: str, processor: str, settings: Record) -> Node:
    if processor.startswith("invert"):
        return -level if number(settings, f"invert{axis}", 1.0) else level
    if processor.startswith("scale"):
        return level * number(settings, axis or "factor", 1.0)
    if processor == "clamp":
        return most(least(level, number(settings, "max")), number(settings, "min"))
    return level


def definitions_in(action_map: Record) -> list[ActionDefinition]:
    """From one map of an .inputactions file."""
    found = {}
    for each in records(action_map.get("actions")):
        types = {kind.name.lower(): kind for kind in ActionType}
        found[text(each, "name").lower()] = ActionDefinition(
            text(each, "name"),
            types.get(text(each, "type").lower(), ActionType.Value),
            text(each, "id"),
            text(each, "expectedControlType"),
            text(each, "processors"),
            text(each, "interactions"),
        )
    by_id = {each.id: each for each in found.values() if each.id}
    for each in records(action_map.get("bindings")):
        owner = text(each, "action")
        if action := found.get(owner.lower()) or by_id.get(owner.strip("{}")):
            path, processors, interactions = (
                text(each, name) for name in ("path", "processors", "interactions")
            )
            parts: list[tuple[str, str]] | None = [] if each.get("isComposite") else None
            part = text(each, "name") if each.get("isPartOfComposite") else None
            action.bind(ActionBinding(path, processors, interactions, parts), part)
    return list(found.values())


def stored_definition(data: Record, name: str) -> ActionDefinition:
    """From an action that is serialized in a script's field."""
    kind = int(number(data, "m_Type"))
    found = ActionDefinition(
        text(data, "m_Name") or name,
        ActionType(kind if 0 <= kind < len(ActionType) else 0),
        text(data, "m_Id"),
        text(data, "m_ExpectedControlType"),
        text(data, "m_Processors"),
        text(data, "m_Interactions"),
    )
    for each in records(data.get("m_SingletonActionBindings")):
        flags = int(number(each, "m_Flags"))
        path, processors, interactions = (
            text(each, name) for name in ("m_Path", "m_Processors", "m_Interactions")
        )
        binding = ActionBinding(path, processors, interactions, [] if flags & _COMPOSITE else None)
        found.bind(binding, text(each, "m_Name") if flags & _PART else None)
    return found
