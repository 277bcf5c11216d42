"""What a script seems to do, going by its words alone. Nothing here parses C#."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

_COMMENTS = re.compile(r"//[^\n]*+|/\*.*?(?:\*/|\Z)", re.S)
_BASE = re.compile(r"\bclass\s++\w++\s*+(?:<[\w\s,]*+>\s*+)?:\s*+(?:\w++\.)*+(\w++)")
_ASSIGNS = r"\s*+[-+*/]?=(?!=)"
_PUSHES = (
    r"Add(?:Relative)?(?:Force|Torque)(?:AtPosition)?\s*+\(|Move(?:Position|Rotation)?\s*+\("
    rf"|(?:linearV|angularV|v)elocity{_ASSIGNS}(?!\s*+Vector3\.zero)"
)
_MOVES = re.compile(
    rf"\.(?!Move\b)(?:{_PUSHES}|Translate\s*+\(|position\s*+[-+]=|(?:relativeF|f)orce{_ASSIGNS})"
    r"|\.position\s*+=[^;=]{0,200}?\.(?:forward|position\s*+\+)"
)
_PUSH = re.compile(_PUSHES)
_SETS_WHEELS = re.compile(rf"\.(?:motorTorque|brakeTorque|steerAngle){_ASSIGNS}")
_INPUT = re.compile(
    r"Input(?:Manager)?\.Get(?:Axis|Key|Button)|\bInput(?:Action|Value|System)|\bPlayerInput\b"
    r"|ReadValue|CallbackContext|Keyboard\.current|Joystick"
)
_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])")
_VEHICLE = re.compile(
    r"(?:race|hover)?(?:cars?|karts?|craft)|vehicles?|truck|racer|buggy|bike|bus|taxi|tank|jeep|van"
    r"|hover|tractor|drive|driving|wheels?|tires?|tyres?|suspension"
)
_DRIVING = re.compile("steer|throttle|brak|wheel|tire|tyre|suspension|drift|traction|engine(?!er)")
_WALKING = re.compile("jump|walk|crouch|sprint|footstep|character")
_ACCESS = re.compile(
    r"\b(\w++)(?:\[[^\]\n]{0,80}+\])?\??\.(?:GetComponent\w*+<\w++>\(\)\??\.)?"
    r"((?:\w++\.){0,4}+\w++(?:\s*+[-+*/]?=(?!=)[^;\n]{0,20}+|\s*+\(\)?))"
)
_ALIAS = re.compile(
    r"\b(\w++)\s*+=\s*+(\w++)(?:\[[^\]\n]{0,80}+\])?(?:\.GetComponent\w*+<\w++>\(\))?\s*+;"
    r"|\b(\w++)\s++in\s++(\w++)\s*+\)"
)
_SEARCH = re.compile(r"\b(\w++)\s*+=[^;=]{0,120}?(?:Find\w*+<(\w++)>|\b(\w++)\.[iI]nstance\s*+;)")
_NOT_ITS_OWN = ("transform", "gameObject", "GetComponent", "name", "tag", "Get", "Is", "Has")


@dataclass(frozen=True)
class Traits:
    names: tuple[str, ...] = ()  # Of its class and its bases.
    moves: bool = False  # It pushes or moves something.
    reads_input: bool = False
    sets_wheels: bool = False
    is_of_driving: bool = False
    is_of_walking: bool = False
    # The names of the variables through which it pushes a body, and calls or changes a script.
    pushed: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()
    fetched: frozenset[str] = frozenset()  # The classes that it gives to GetComponent.
    sought: Mapping[str, frozenset[str]] = field(default_factory=dict)  # Variables, by class.


def bases_in(text: str) -> list[str]:
    return _BASE.findall(text)


def names_a_vehicle(name: str) -> bool:
    return any(_VEHICLE.fullmatch(word.lower()) for word in _WORD.findall(name[:200]))


def traits_in(names: Sequence[str], text: str) -> Traits:
    text = _COMMENTS.sub("", text)
    lower, reads_input = text.lower().replace("unityengine", ""), bool(_INPUT.search(text))
    pushed, changed = set(), set()
    for variable, use in _ACCESS.findall(text):
        if any(_PUSH.match(part) for part in (use, use.partition(".")[2])):
            pushed.add(variable)
        if not use.startswith(_NOT_ITS_OWN) and ("=" in use or reads_input):
            changed.add(variable)
    for found in _ALIAS.finditer(text):
        alias, variable = found[1] or found[3], found[2] or found[4]
        for each in (pushed, changed):
            each.update([variable] if alias in each else [])
    sought = defaultdict(set)
    for variable, by_type, by_instance in _SEARCH.findall(text):
        sought[by_type or by_instance].add(variable)
    return Traits(
        tuple(names),
        moves=bool(_MOVES.search(text)),
        reads_input=reads_input,
        sets_wheels=bool(_SETS_WHEELS.search(text)),
        is_of_driving=any(map(names_a_vehicle, names)) or len({*_DRIVING.findall(lower)}) > 1,
        is_of_walking=bool(_WALKING.search(lower)),
        pushed=frozenset(pushed),
        changed=frozenset(changed),
        fetched=frozenset(re.findall(r"GetComponent\w*+<(\w++)>", text)),
        sought={name: frozenset(variables) for name, variables in sought.items()},
    )
