"""Finds the game's controls among the inputs that its scripts read: by key, by name, by trial."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from workbench.scripting.attempts import Levels
from workbench.scripting.bindings import Binding, Bindings, port
from workbench.scripting.build import Findings
from workbench.scripting.checks import GOING_SPEED, Motion, Trials
from workbench.scripting.graph.nodes import Kind, Node

Tried = Callable[[Levels], Trials]
Given = Mapping[str, Binding]
SPACE = Binding(("key:Space",))
MOST_SOURCES = 48  # That are tried one by one.

# Forward, back, left and right.
_LAYOUTS = (
    ("W", "S", "A", "D"),
    ("UpArrow", "DownArrow", "LeftArrow", "RightArrow"),
    ("I", "K", "J", "L"),
    ("Keypad8", "Keypad5", "Keypad4", "Keypad6"),
)
_FRENCH = ("Z", "S", "Q", "D")  # Found only by trial, since Z and Q have other uses.
_GEAR_KEYS = (("Q", "E"), ("LeftControl", "LeftShift"), ("Z", "A"), ("Z", "X"))
# What a source is called, best first.
NAMES = {
    "throttle": ("throt|gas|accel", r"vertical|forward|\.y$", r"drive|motor|move|\.z$"),
    "reverse": ("revers|backw|back$",),
    "brake": ("(?<!hand)(?<!hand.)(?<!parking)(?<![^a-z]e)(brak|break)",),
    "handbrake": ("(hand.?|parking|[^a-z]e)(brak|break)", "drift"),
    "steer": ("steer(?!.*\\.y$)", r"horizontal|turn(?!.*\.y$)|\.x$"),
    "left": ("left",),
    "right": ("(?<!b)right",),
    "up": ("(gear|shift).?up|up.?(gear|shift)|next.?gear",),
    "down": ("(gear|shift).?down|down.?(gear|shift)|prev.*gear",),
}
_NOT_THE_CAR = re.compile(r"mouse(?!\d)|look|camera|scroll", re.IGNORECASE)


def named(role: str, sources: Sequence[str]) -> list[Binding]:
    """Those whose names suit the role, best first."""
    names = [each for each in sources if not each.startswith("key:")]
    found = (n for p in NAMES[role] for n in names if re.search(p, n, re.IGNORECASE))
    return [Binding((name,)) for name in dict.fromkeys(found) if not _NOT_THE_CAR.search(name)]


def named_pairs(low: str, high: str, sources: Sequence[str]) -> list[Binding]:
    pairs = zip(named(low, sources), named(high, sources), strict=False)
    return [Binding(a.names + b.names) for a, b in pairs if _kind(a) == _kind(b) and a != b]


def _kind(binding: Binding) -> str:
    return binding.names[0].partition(":")[0]


def _keys(*names: str) -> Binding:
    return Binding(tuple(f"key:{name}" for name in names))


@dataclass(frozen=True)
class _NumberedSources:
    """Levels with which one program can try any source: `shift` has its number, from 1.

    The other controls work as they are bound. A negative number pushes an axis the other way.
    """

    bindings: Bindings
    sources: tuple[str, ...]

    def __call__(self, speed: Node) -> Mapping[str, Node]:
        levels, chosen = dict(replace(self.bindings, shift=None)(speed)), port("shift")
        for number, name in enumerate(self.sources, 1):
            level = chosen.equals(number).to(Kind.FLOAT)
            if not name.startswith("key:"):
                level -= chosen.equals(-number).to(Kind.FLOAT)
            levels[name] = levels[name] + level if name in levels else level
        return levels


class BindingFinder:
    """What the user has given stays as it is."""

    def __init__(self, findings: Findings, given: Given, tried: Tried) -> None:
        self._given, self._tried = given, tried
        self._sources = tuple(sorted(findings.sources, key=_precedence))
        members = (each for each in findings.members if each.type is not float)
        bound = {name for each in given.values() if each for name in each.names}
        self._whole = frozenset(f"member:{each.name}" for each in members) & bound

    def best(self, is_hasty: bool = False) -> Bindings:
        """The usual controls, unless others do better. In haste, a usual throttle has to work."""
        usual = self._usual(_LAYOUTS)
        if is_hasty and usual.throttle and not self._tried(usual).goes:
            return usual
        found = self._with_brakes(usual)
        if not all(self._tried(found).checks):
            for other in self._others(usual):
                other = self._with_brakes(other)
                if _score(self._tried(other)) > _score(self._tried(found)):
                    found = other
                if self._tried(found).checks.drives:
                    break
        return found

    def _has(self, binding: Binding) -> bool:
        return all(name in self._sources for name in binding.names)

    def _usual(self, layouts: Sequence[Sequence[str]]) -> Bindings:
        throttles = [*(_keys(each[0]) for each in layouts[:2]), *named("throttle", self._sources)]
        steers = [*(_keys(*each[2:]) for each in layouts[:2]), *named("steer", self._sources)]
        steers += named_pairs("left", "right", self._sources)
        return self._bound(*(next(filter(self._has, each), None) for each in (throttles, steers)))

    def _bound(self, throttle: Binding | None, steer: Binding | None) -> Bindings:
        throttle, steer = self._given.get("throttle", throttle), self._given.get("steer", steer)
        opposites = [pair for each in _LAYOUTS for pair in (each[:2], each[1::-1])]
        opposites.append(_FRENCH[:2])
        backs = [_keys(back) for ahead, back in opposites if throttle == _keys(ahead)]
        backs = [*filter(self._has, backs), *named("reverse", self._sources)]
        if throttle and _kind(throttle) != "key" and throttle.names[0] not in self._whole:
            backs.append(-throttle)
        taken = {name for each in (throttle, steer, *backs[:1]) if each for name in each.names}
        gears = [*named_pairs("down", "up", self._sources), *(_keys(*k) for k in _GEAR_KEYS)]
        shift = next((g for g in gears if self._has(g) and taken.isdisjoint(g.names)), None)
        found = Bindings(throttle, next(iter(backs), None), None, None, steer, shift)
        return replace(found, whole=self._whole, **self._given)  # type: ignore[arg-type]

    def _others(self, usual: Bindings) -> Iterator[Bindings]:
        if not self._tried(usual).checks.drives:
            if (arrows := self._usual(_LAYOUTS[1::-1])) != usual:
                yield arrows
            if (by_trial := self._by_trial(usual)) != usual:
                yield by_trial

    def _numbered(self, bindings: Bindings) -> Trials:
        return self._tried(_NumberedSources(bindings, self._trial_sources))

    @cached_property
    def _trial_sources(self) -> tuple[str, ...]:
        return tuple(s for s in self._sources if not _NOT_THE_CAR.search(s))[:MOST_SOURCES]

    def _by_trial(self, usual: Bindings) -> Bindings:
        """The game's back key is never taken for the throttle, nor its left key for right."""
        if not self._trial_sources:
            return usual
        numbered = list(enumerate((Binding((name,)) for name in self._trial_sources), 1))
        throttle, steer = usual.throttle, usual.steer
        if not self._tried(usual).goes and "throttle" not in self._given:
            presses, backs = self._numbered(usual), {usual.reverse, _keys("S"), _keys("DownArrow")}
            pushed = ((b, presses.from_rest(shift=n)) for n, b in numbered if b not in backs)
            throttle = next((b for b, run in pushed if run.best_speed >= GOING_SPEED), throttle)
        found = self._bound(throttle, steer)
        trials = self._tried(found)
        if trials.goes and not trials.checks.steers and "steer" not in self._given:
            presses = self._numbered(found)
            # A pedal turns a car that pulls to one side, and is no steering for that.
            idle = presses.from_rest(2.0).distance
            free = [
                (n, b)
                for n, b in numbered
                if abs(presses.from_rest(2.0, shift=n).distance - idle) < 0.2 + abs(idle)
            ]
            ways = {b: presses.turn(shift=n, throttle=0.5).way for n, b in free}
            rights = [b for b, way in ways.items() if way == 1 and b != throttle]
            lefts = [b for b, way in ways.items() if way == -1 and b != throttle]
            pairs = [Binding(a.names + b.names) for a in lefts for b in rights if _suit(a, b)]
            steer = next(iter([*pairs, *(b for b in rights if _kind(b) != "key")]), steer)
        return self._bound(throttle, steer)

    def _with_brakes(self, bindings: Bindings) -> Bindings:
        """A source that brakes front wheels, or alone slows the car, is the brake."""
        used = (bindings.throttle, bindings.steer, bindings.shift, *self._given.values())
        taken = {name for each in used if each for name in each.names}
        brake, handbrake = bindings.brake, bindings.handbrake
        is_button = False
        if self._trial_sources and (presses := self._numbered(bindings)).goes:
            free = {
                Binding((name,)): number
                for number, name in enumerate(self._trial_sources, 1)
                if name not in taken
            }
            found = _Brakes(presses, free, bindings, self._sources)
            brake = self._given["brake"] if "brake" in self._given else found.brake()
            handbrake = self._given.get("handbrake", found.handbrake(brake))
        if bindings.reverse and bindings.reverse not in (brake, *(_keys(k[1]) for k in _LAYOUTS)):
            is_button = self._is_button(bindings)
        space = self._given.get("handbrake") or handbrake or brake
        if self._has(SPACE) and "handbrake" not in self._given and "key:Space" not in taken:
            space = SPACE
        if space == bindings.reverse:
            space = None
        return replace(
            bindings, brake=brake, handbrake=handbrake, space=space, is_reverse_a_button=is_button
        )

    def _is_button(self, bindings: Bindings) -> bool:
        def reverses(these: Bindings) -> bool:
            return self._tried(these).from_rest(4.0, throttle=1.0, reverse=1.0).distance < -1.0

        return (
            not (bindings.reverse and bindings.reverse.is_inverted)
            and self._tried(bindings).goes
            and not reverses(bindings)
            and reverses(replace(bindings, is_reverse_a_button=True))
        )


class _Brakes:
    """What each source that is still free does to the moving car."""

    def __init__(
        self, presses: Trials, free: Mapping[Binding, int], bound: Bindings, sources: Sequence[str]
    ) -> None:
        self._presses, self._free, self._back = presses, free, bound.reverse
        self._runs: dict[Binding, Motion] = {}
        self._handbrakes = [b for b in (SPACE, *named("handbrake", sources)) if b in free]
        self._brakes = [b for b in (SPACE, *named("brake", sources)) if b in free]

    def _run(self, binding: Binding) -> Motion:
        if binding not in self._runs:
            self._runs[binding] = self._presses.slowing(shift=self._free[binding])
        return self._runs[binding]

    def _slows(self, binding: Binding) -> bool:
        seconds, coasting = self._presses.seconds_to_halve(self._run(binding)), self._coasting
        is_braked = self._run(binding).most("brake_torque") > self._idle.most("brake_torque")
        return seconds < coasting or (seconds == coasting < inf and bool(is_braked.any()))

    @property
    def _coasting(self) -> float:
        return self._presses.coasting_seconds

    @cached_property
    def _idle(self) -> Motion:
        return self._presses.slowing()

    def _brakes_front(self, binding: Binding) -> bool:
        places = [wheel.transform.position.z for wheel in self._presses.vehicle.wheels]
        more = self._run(binding).most("brake_torque") > self._idle.most("brake_torque")
        middle = sum(places) / max(len(places), 1)
        return any(is_more and z > middle for is_more, z in zip(more, places, strict=True))

    def _reverses(self, binding: Binding) -> bool:
        return self._presses.from_rest(4.0, shift=self._free[binding]).distance < -0.5

    def _is_brake(self, binding: Binding) -> bool:
        return self._slows(binding) and not self._reverses(binding)

    def brake(self) -> Binding | None:
        """None leaves it to the back key, which would drive off in reverse if it were held."""
        back = self._back if self._back in self._free else None
        is_back_a_brake = back and self._is_brake(back)
        if back and is_back_a_brake and self._brakes_front(back):
            return back
        likely = [each for each in self._brakes if self._is_brake(each)]
        if found := next(filter(self._brakes_front, likely), None):
            return found
        if is_back_a_brake:
            return self._back
        if self._presses.braking_seconds < self._coasting:
            return next((each for each in likely if each not in self._handbrakes), None)
        others = sorted(filter(self._is_brake, self._free), key=lambda b: not self._brakes_front(b))
        # A body that is moved without velocity gives no speed to brake against.
        last = back if back and self._slows(back) and self._presses.braking_seconds == inf else None
        return next(iter([*likely, *others]), last)

    def handbrake(self, brake: Binding | None) -> Binding | None:
        """Some only loosen the tyres' grip. One that makes the car jump or speed up is none."""
        for each in self._handbrakes:
            ours, idle = self._run(each), self._idle
            heights = (run.samples.body["py"].max(initial=-inf) for run in (ours, idle))
            jumps = next(heights) > next(heights) + 0.2
            is_same = brake and brake in self._free and self._is_same(each, brake)
            if not (is_same or jumps or ours.distance > 1.1 * idle.distance + 1.0):
                return each
        return None

    def _is_same(self, a: Binding, b: Binding) -> bool:
        """As a key is the same as the axis that it belongs to."""
        return a == b or self._run(a).distance == self._run(b).distance


def _suit(left: Binding, right: Binding) -> bool:
    usual = {_keys(each[2]): _keys(each[3]) for each in _LAYOUTS}
    if left in usual or right in usual.values():
        return usual.get(left) == right or (left, right) == tuple(map(_keys, _FRENCH[2:]))
    return _kind(left) == _kind(right) and left not in usual.values()


def _precedence(source: str) -> tuple[bool, int, str]:
    usual = [f"key:{key}" for layout in _LAYOUTS for key in layout]
    place = usual.index(source) if source in usual else len(usual)
    return not source.startswith("key:") or "Joystick" in source, place, source


def _score(trials: Trials) -> tuple[bool, int]:
    return trials.checks.drives, sum(trials.checks)
