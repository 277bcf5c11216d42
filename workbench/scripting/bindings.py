"""Which of the game's keys, axes, actions or members each of our controls works."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from physics.core.params import InputError
from workbench.scripting.graph.nodes import ZERO, Kind, Node, Port, leaf, least, most, select
from workbench.scripting.library.input.key_names import key_named
from workbench.scripting.library.input.pulses import is_on
from workbench.scripting.overrides import CONTROLS

TWO_WAY = ("steer", "shift")
RELEASE_SPEED = 0.5  # Below this, braking with the opposite pedal would drive off again, m/s.
_KIND = re.compile(r"^(?:\s*(?:key|axis|action|member):)+")  # The second of a pair may repeat it.
_FORM = re.compile(r"(-?)\s*(key|axis|action|member)\s*:([^*]+)(?:\*\s*(\d{1,9}(?:\.\d+)?))?")


@dataclass(frozen=True)
class Binding:
    """One source that takes the control with its sign, or one for each of its two ways."""

    names: tuple[str, ...]  # Such as "key:W". Of two, the first is for left or down.
    is_inverted: bool = False
    scale: float = 1.0  # For a member that holds degrees or a torque.

    def __str__(self) -> str:
        others = (name.partition(":")[2] for name in self.names[1:])
        scale = f"*{self.scale:g}" * (self.scale != 1.0)
        return "-" * self.is_inverted + ",".join((self.names[0], *others)) + scale

    def __neg__(self) -> "Binding":
        if len(self.names) == 2:
            return replace(self, names=self.names[::-1])
        return replace(self, is_inverted=not self.is_inverted)


def binding_of(control: str, text: object) -> Binding:
    """What the user wrote at `scripts.input.<control>`, or an InputError."""
    path, written = f"scripts.input.{control}", str(text).strip()
    if control not in CONTROLS:
        raise InputError(f"{path}: there is no such control; use one of {', '.join(CONTROLS)}")
    form = _FORM.fullmatch(written)
    names = [_KIND.sub("", name).strip() for name in form[3].split(",")] if form else []
    if not form or not all(names) or len(names) > (2 if control in TWO_WAY else 1):
        pair = "key:A,D, " if control in TWO_WAY else "key:X, "
        raise InputError(
            f"{path} is {written!r:.60}; use a source such as {pair}axis:Gas, action:Move.y or "
            "member:Pad.steer, with a leading - to invert it"
        )
    if form[2] == "key":
        if unknown := [name for name in names if not key_named(name)]:
            raise InputError(
                f"{path}: there is no key called {unknown[0]!r:.40}; use a KeyCode's name, "
                "such as W, Space or LeftShift"
            )
        names = [key_named(name) or name for name in names]
    if form[2] == "member" and not all("." in name for name in names):
        raise InputError(f"{path} is {written!r:.60}; name the class too, as in member:Pad.steer")
    if form[4] and form[2] != "member":
        raise InputError(f"{path} is {written!r:.60}; only a member can be scaled")
    found = Binding(tuple(f"{form[2]}:{name}" for name in names), scale=float(form[4] or 1.0))
    return -found if form[1] else found


def port(name: str) -> Node:
    return leaf(Port(name), Kind.DOUBLE)


@dataclass(frozen=True)
class Bindings:
    """Called with the car's forward speed, it is the compiler's `Levels`."""

    throttle: Binding | None = None
    reverse: Binding | None = None
    brake: Binding | None = None  # Without one, the pedal that works against the motion.
    handbrake: Binding | None = None  # Without one, the brake.
    steer: Binding | None = None
    shift: Binding | None = None
    space: Binding | None = None  # What our Space key works.
    is_reverse_a_button: bool = False  # It is held while the throttle drives.
    whole: frozenset[str] = frozenset()  # Members that are bools or whole numbers.

    @property
    def by_control(self) -> dict[str, str]:
        """As `scripts.input.<control>` takes them."""
        return {name: str(found) for name in CONTROLS if (found := getattr(self, name))}

    def __call__(self, speed: Node) -> Mapping[str, Node]:
        amounts: defaultdict[str, list[tuple[Node, bool]]] = defaultdict(list)
        for binding, amount, is_two_way in self._amounts(speed):
            if binding and len(binding.names) == 2:
                amounts[binding.names[0]].append((most(-amount, 0.0), False))
                amounts[binding.names[1]].append((most(amount, 0.0), False))
            elif binding:
                signed = -amount if binding.is_inverted else amount
                amounts[binding.names[0]].append((signed, is_two_way or binding.is_inverted))
        bound = filter(None, (getattr(self, control) for control in reversed(CONTROLS)))
        scales = {name: each.scale for each in bound for name in each.names}
        return {
            name: self._level(name, parts) * scales.get(name, 1.0)
            for name, parts in amounts.items()
        }

    def _amounts(self, speed: Node) -> list[tuple[Binding | None, Node, bool]]:
        throttle, brake, handbrake = map(port, ("throttle", "brake", "handbrake"))
        are_keys, in_reverse = port("are_keys") > 0.5, port("reverse") > 0.5
        ahead, back = select(in_reverse, 0.0, throttle), select(in_reverse, throttle, 0.0)
        space, handbrake = select(are_keys, handbrake, 0.0), select(are_keys, 0.0, handbrake)
        stopping = brake if self.handbrake else most(brake, handbrake)
        if self.is_reverse_a_button:
            ahead, back = throttle, in_reverse.to(Kind.DOUBLE)
        elif self.brake in (None, self.reverse, self.space):
            # Our two keys swap pedals in reverse. Here they become forward and back again.
            keyed = select(are_keys, brake, 0.0)
            stopping = select(are_keys, 0.0, stopping)
            ahead, back = select(in_reverse, keyed, ahead), select(in_reverse, back, keyed)
            if not self.brake:
                ahead += select(speed < -RELEASE_SPEED, stopping, 0.0)
                back += select(speed > RELEASE_SPEED, stopping, 0.0)
        one_way = (
            *((self.throttle, ahead), (self.reverse, back), (self.brake, stopping)),
            *((self.handbrake, handbrake), (self.space, space)),
        )
        two_way = ((self.steer, port("steer")), (self.shift, port("shift")))
        return [*((*each, False) for each in one_way), *((*each, True) for each in two_way)]

    def _level(self, name: str, parts: list[tuple[Node, bool]]) -> Node:
        level = least(sum((amount for amount, _ in parts), ZERO), 1.0)
        may_be_negative = any(is_signed for _, is_signed in parts)
        if may_be_negative:
            level = most(level, 0.0 if name.startswith("key:") else -1.0)
        if name in self.whole:
            sign = select(level < 0.0, -1.0, 1.0) if may_be_negative else 1.0
            return select(is_on(abs(level), port("frame_count")), sign, 0.0)
        return level.to(Kind.FLOAT)
