"""The overrides that a car could be given, and the values that suit each."""

from pathlib import PurePosixPath
from typing import NamedTuple

from physics.car.overrides import is_override, overrides_in
from physics.car.paths import SCRIPTS_ENABLED, edited
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from workbench.scripting.build import Member
from workbench.scripting.code import Scripts
from workbench.scripting.overrides import CONTROLS
from workbench.scripting.verdict import Verdict
from workbench.session.in_force import InForce


class OverrideKind(NamedTuple):
    title: str
    subject: str  # What its names are; empty if it has none.
    prefix: str  # Of a row's label.
    tip: str


KINDS = {
    "pin": OverrideKind(
        "Pinned value",
        "Member",
        "Pin",
        "Every read of the member gives this value, as for a flag that your game would set.",
    ),
    "start": OverrideKind(
        "Starting value",
        "Field",
        "Start",
        "The field is given this value once, after Start, as for the gear that the car is in.",
    ),
    "input": OverrideKind(
        "Input binding",
        "Control",
        "Input",
        "What the control works in the game, such as axis:Gas, key:X, action:Move.y or "
        "member:Pad.steer. A leading - inverts it.",
    ),
    "run": OverrideKind(
        "Script on or off", "Script", "Run", "Whether the script runs, whatever the file says."
    ),
    "frame_rate": OverrideKind(
        "Frame rate", "", "Frame Rate", "How many times a second the scripts' Update runs."
    ),
}


def split(path: str) -> tuple[str, str]:
    """An override's kind and name. Setting a member that is no field pins it."""
    name = path.removeprefix("scripts.")
    kind, _, rest = name.partition(".")
    return (kind, rest) if is_override(path) else ("pin", name)


def title_of_override(path: str) -> str:
    if path == SCRIPTS_ENABLED:
        return "Scripts Drive"
    kind, name = split(path)
    return f"{KINDS[kind].prefix} {name}".strip()


def spelled(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def choices_for(kind: str, car: InForce, verdict: Verdict | None) -> dict[str, list[str]]:
    """The likely values by name, with the one that is set, or else the likeliest, first."""
    found, code = car.findings, car.stored.code
    choices: dict[str, list[str]] = {"": ["60", "30", "144"]}
    if kind in ("pin", "start"):
        members = sorted(found.members, key=lambda each: (not each.is_unknown, each.name))
        choices = {m.name: _values_of(m) for m in members if m.is_field or kind == "pin"}
    elif kind == "input":
        bound = verdict.bindings if verdict else {}
        sources = [*found.sources, *(f"member:{each.name}" for each in found.members)]
        choices = {name: [bound.get(name, ""), *sources] for name in CONTROLS}
    elif kind == "run":
        world = code.world if isinstance(code, Scripts) else None
        files = [world.components[key].script for key in world.scripts] if world else []
        choices = {PurePosixPath(file).stem: ["false", "true"] for file in files if file}
        choices |= {name: ["true", "false"] for name in found.disabled}
    for name, value in overrides_in(car.stored.scripts).items():
        if (own := split(f"scripts.{name}"))[0] == kind:
            choices[own[1]] = [spelled(value), *choices.get(own[1], [])]
    return {name: list(dict.fromkeys(filter(None, each))) for name, each in choices.items()}


def _values_of(member: Member) -> list[str]:
    if member.options:
        return list(member.options)
    if member.type is bool:
        return [spelled(not member.value), spelled(bool(member.value))]
    return [spelled(member.value or 0)]


def handing_to_scripts(vehicle: Vehicle) -> dict[str, object]:
    """The edit that lets the scripts drive. It forces them only where nothing less would do."""
    code, changes = vehicle.code, {"model": Model.WHEEL_COLLIDER, SCRIPTS_ENABLED: None}
    is_barred = isinstance(code, Scripts) and code.why_built_in(edited(vehicle, changes))
    return {**changes, SCRIPTS_ENABLED: True if is_barred else None}
