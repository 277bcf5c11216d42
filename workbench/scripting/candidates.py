"""The overrides that might make a car's scripts drive, judged by what their members are called."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from workbench.scripting.bindings import Binding, Bindings
from workbench.scripting.build import Findings, Member
from workbench.scripting.checks import Checks
from workbench.scripting.default_bindings import named, named_pairs
from workbench.scripting.library.input.legacy import EVERY_AXIS

Setting = bool | int | float | str
LIKELY, POSSIBLE, UNLIKELY, REMOTE = 1, 2, 3, 5

_OPEN = (
    "can(?!cel)|start|owner|local|authority|mine|engine|ignit|active|enabled|ready|running|play|"
    "allow|control|alive|rac(e|ing)|driv(e|ing|able)|occupied|spawned|init|inside|in_?(car|veh)|"
    r"begun|began|ground|power|fuel|keyboard|human|manual|(\b|_|is)(on|go)$"
)
_SHUT = (
    "paus|lock|frozen|freez|dead|over$|finish|stop|empty|disab|park|countdown|wait|menu|is_?(ai|bot)|"
    "touch(?!ing)|mobile|gamepad"
)
_GOING = "^d$|driv|rac|play|run|game|start|active|go$|forward|first|keyb|human|user|auto|^on$|move"
_CONTROL = "input|axis|press|button|btn|pedal|joystick|horizontal|vertical"
_LOCK = "(steer|turn).*(angle|max|lock|range)|max.*(steer|turn|angle)"
_LEAVE = "(can|allow|enable)_?(driv|mov|go|control|accel|rac|input)|(input|control)s?_?(allow|enab)"
_NO_CONTROL = "angle|torque|force|speed|max|min|rpm|time|rate|factor|power|veloc|can[A-Z_]|ground"
# What a number that a menu or a save file would set might be, with torques for each kilogram.
_NUMBERS: tuple[tuple[str, float, bool], ...] = (
    ("mult|factor|scale|ratio|modif|coef", 1.0, False),
    (_LOCK, 30.0, False),
    ("torque|force|power|motor", 1.0, True),
    ("(max|top).*speed|speed.*(max|limit)|fuel|health|energy|batter|petrol|hp$", 100.0, False),
    ("speed|accel|handling", 20.0, False),
)
_WORDS = {"steer": "steering", "reverse": "reversing", "shift": "gears"}


@dataclass(frozen=True)
class Change:
    path: str
    value: Setting
    label: str = field(compare=False)
    cost: int = field(compare=False)  # The likeliest have the least.

    @property
    def is_binding(self) -> bool:
        return self.path.startswith("scripts.input.")

    @property
    def idea(self) -> str:
        """What counts as one change: all bindings, or `canDrive` in each class that has it."""
        return "bindings" if self.is_binding else self.label

    @property
    def is_to_member(self) -> bool:
        return self.is_binding and "member:" in str(self.value)

    @property
    def subject(self) -> str:
        """No set has two changes to the same thing."""
        return self.path.split(".", 2)[2]


def _has(pattern: str, name: str) -> bool:
    return bool(re.search(pattern, name, re.IGNORECASE))


def _own_name(member: Member) -> str:
    return member.name.partition(".")[2] or member.name


def _pin(member: Member, value: Setting, cost: int) -> Change:
    shown = str(value).lower() if isinstance(value, bool) else value
    shown = f"{value:g}" if isinstance(value, float) else shown
    label = f"Treat `{_own_name(member)}` as {shown}"
    return Change(f"scripts.pin.{member.name}", value, label, cost)


def _start(member: Member, value: Setting, cost: int) -> Change:
    label = f"Start with `{_own_name(member)}` at {value}"
    return Change(f"scripts.start.{member.name}", value, label, cost)


def state_changes(findings: Findings, running: Sequence[str], mass: float) -> Iterator[Change]:
    """`running` has the classes of the scripts that run."""
    for name in findings.disabled:
        is_likely = _has("control|input|driv|player|car|kart|vehic|move|engine|motor|handl", name)
        is_likely = is_likely and not re.search("AI|Ai[A-Z]|Camera|Audio|Sound|UI|Touch", name)
        cost = LIKELY if is_likely else UNLIKELY
        yield Change(f"scripts.run.{name}", True, f"Switch `{name}` on", cost)
    for member in findings.members:
        if member.name == EVERY_AXIS:
            label = "Take the axes that your scripts read as defined"
            changes = iter([Change(f"scripts.pin.{EVERY_AXIS}", True, label, 0)])
        elif member.type is bool:
            changes = _gates(member)
        else:
            changes = _options(member) if member.options else _numbers(member, mass)
        for each in changes:
            yield each if member.has_a_say else replace(each, cost=each.cost + POSSIBLE)
    for name in running if len(running) > 1 else ():
        if re.search("AI|Ai[A-Z]|Bot|NPC|Auto|Waypoint|Enemy|Opponent", name):
            yield Change(f"scripts.run.{name}", False, f"Switch `{name}` off", POSSIBLE)
        elif _has("manager|countdown|race|network|sync|spawn|menu", name):
            yield Change(f"scripts.run.{name}", False, f"Switch `{name}` off", REMOTE)


def _gates(member: Member) -> Iterator[Change]:
    name = member.name.rpartition(".")[2]
    usual = False if _has(f"{_SHUT}|brak", name) else True if _has(_OPEN, name) else None
    for value in (True, False):
        if value != member.value:
            cost = LIKELY if value is usual else POSSIBLE if usual is None else REMOTE
            cost += (member.value is None) + 2 * _has(_CONTROL + "|left|right|gas|accel", name)
            yield _pin(member, value, cost - 2 * (value is usual and _has(_LEAVE, name)))


def _options(member: Member) -> Iterator[Change]:
    is_gear = _has("gear|transmission", member.name) or "Neutral" in member.options
    for name, number in list(member.options.items())[:12]:
        if number != member.value and not _has("^r$|revers", name):
            cost = LIKELY if _has(_GOING, name) else UNLIKELY
            if member.is_field and member.value is None:
                yield _start(member, name, cost + (not is_gear))
            yield _pin(member, name, cost + (is_gear and member.value is None))


def _numbers(member: Member, mass: float) -> Iterator[Change]:
    name = member.name.rpartition(".")[2]
    if member.type is int and _has("gear", name) and not _has("max|count|total|number", name):
        for gear in (1, 2):  # Some count from reverse, and have neutral at 1.
            if gear != member.value:
                yield _start(member, gear, 0) if member.is_field else _pin(member, gear, POSSIBLE)
    elif _has("countdown|timer|delay|wait", name) and member.value != 0:
        yield _pin(member, member.type(0), UNLIKELY)
    elif member.type is int and member.value == 0 and _has("ground|collid|contact", name):
        yield _pin(member, 1, LIKELY)
    elif member.value == 0 or member.is_unknown:
        for pattern, number, is_by_mass in _NUMBERS:
            if _has(pattern, name):
                value = float(f"{number * mass:.2g}") if is_by_mass else number
                yield _pin(member, member.type(value), POSSIBLE)
                return
        if not _has(f"{_CONTROL}|gas|throt|steer|turn|brak|^[xyzw]$", name):
            yield _pin(member, member.type(1), UNLIKELY)
    elif member.value is None and _has("fuel|health|energy|batter|petrol", name):
        yield _pin(member, member.type(100), UNLIKELY)


def _binding(control: str, binding: Binding, cost: int) -> Change:
    names = " and ".join(f"`{name.partition(':')[2]}`" for name in binding.names)
    names += f" up to {binding.scale:g}" * (binding.scale != 1.0)
    label = f"{names}{', inverted,' * binding.is_inverted} for the {_WORDS.get(control, control)}"
    return Change(f"scripts.input.{control}", str(binding), label, cost)


class BindingChanges:
    """To members that UI buttons, a joystick or an AI driver would feed, and to other sources."""

    def __init__(self, findings: Findings) -> None:
        idle = [m for m in findings.members if not m.options and (not m.value or m.is_unknown)]
        self._doubts = {f"member:{member.name}": _doubt(member) for member in idle}
        self._doubts |= dict.fromkeys(findings.sources, 1)
        self._switches = {f"member:{member.name}" for member in idle if member.type is bool}
        locks = (m.value for m in findings.members if _has(_LOCK, _own_name(m)) and m.value)
        self._lock = float(next((each for each in locks if 5 <= each <= 90), 30.0))
        self._sources = sorted(self._doubts, key=self._doubts.__getitem__)

    def _named(self, control: str) -> list[Binding]:
        found = named(control, self._sources)
        if control == "steer":
            found = [each for each in found if each.names[0] not in self._switches]
            found = [*named_pairs("left", "right", self._sources), *found]
        return sorted(found, key=lambda each: self._doubts[each.names[0]])

    def in_degrees(self, steer: Binding) -> Change:
        """For a member that turns the wheels by only as many degrees as it is given."""
        return _binding("steer", replace(steer, scale=self._lock), LIKELY)

    def by_name(self, controls: Sequence[str], bound: Bindings) -> list[Change]:
        """The likeliest member for each control."""
        taken = {name for each in bound.by_control for name in getattr(bound, each).names}
        found = []
        for control in controls:
            for binding in self._named(control):
                name = binding.names[0]
                is_likely = name.startswith("member:") and self._doubts[name] < REMOTE - 1
                if is_likely and taken.isdisjoint(binding.names):
                    taken |= set(binding.names)
                    found.append(_binding(control, binding, 0))
                    break
        return found

    def for_next_check(
        self, checks: Checks, bound: Bindings, goes_backwards: bool
    ) -> Iterator[Change]:
        control = "throttle" if not checks.goes else "steer" if not checks.steers else "brake"
        now, likely = getattr(bound, control), self._named(control)[:6]
        # Where the scripts read input, it is likelier that something keeps it from the wheels.
        detour = UNLIKELY * bool(now and not now.names[0].startswith("member:"))
        for rank, binding in enumerate(likely):
            if binding != now:
                cost = LIKELY + detour + self._doubts[binding.names[0]] + (rank > 1)
                yield _binding(control, binding, cost)
                if control == "steer":
                    yield _binding(control, -binding, cost + 1)
                if control == "steer" and re.match("member:.*angle", binding.names[0].lower()):
                    yield replace(self.in_degrees(binding), cost=cost - 1)
        if now and control == "steer":
            yield _binding(control, -now, POSSIBLE)
        elif now and goes_backwards and bound.reverse:
            yield _binding(control, bound.reverse, POSSIBLE)
        others = (Binding((name,)) for name in self._sources if name.startswith("member:"))
        for binding in [each for each in others if each not in likely][:12]:
            if control != "steer" or binding.names[0] not in self._switches:
                yield _binding(control, binding, UNLIKELY + detour + self._doubts[binding.names[0]])


def _doubt(member: Member) -> int:
    """How unlike a control it is. What is worked out from a control changes in play."""
    name = _own_name(member)
    is_control = _has(_CONTROL, name)
    return (member.value is None) + (not is_control) * (1 + 3 * _has(_NO_CONTROL, name))
