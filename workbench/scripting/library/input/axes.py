"""The Input Manager's axes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from workbench.scripting.graph.nodes import ZERO, Node, least, most, select
from workbench.scripting.library.input.buttons import are_keys, strongest, within_one
from workbench.scripting.library.input.key_names import key_named
from workbench.scripting.library.stored import Record, number, text
from workbench.scripting.remarks import LimitError, Remark
from workbench.scripting.runtime.context import Run


@dataclass(frozen=True)
class AxisSettings:
    """One entry of InputManager.asset. Several may have the same name."""

    name: str
    negative: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    gravity: float = 1000.0
    sensitivity: float = 1000.0
    dead: float = 0.001
    snap: bool = False
    invert: bool = False

    @classmethod
    def read(cls, data: Record) -> Self:
        def keys(*fields: str) -> tuple[str, ...]:
            names = (key_named(text(data, each)) for each in fields if not number(data, "type"))
            return tuple(dict.fromkeys(n for n in names if n and not n.startswith("Joystick")))

        return cls(
            text(data, "m_Name"),
            keys("negativeButton", "altNegativeButton"),
            keys("positiveButton", "altPositiveButton"),
            number(data, "gravity", 3.0),
            number(data, "sensitivity", 3.0),
            number(data, "dead"),
            bool(number(data, "snap")),
            bool(number(data, "invert")),
        )


DEFAULT_AXES = (
    AxisSettings("Horizontal", ("LeftArrow", "A"), ("RightArrow", "D"), 3.0, 3.0, snap=True),
    AxisSettings("Vertical", ("DownArrow", "S"), ("UpArrow", "W"), 3.0, 3.0, snap=True),
    AxisSettings("Fire1", (), ("LeftControl", "Mouse0")),
    AxisSettings("Fire2", (), ("LeftAlt", "Mouse1")),
    AxisSettings("Fire3", (), ("LeftShift", "Mouse2")),
    AxisSettings("Jump", (), ("Space",)),
    AxisSettings("Submit", (), ("Return", "Space")),
    AxisSettings("Cancel", (), ("Escape",)),
    *(AxisSettings(f"Mouse {name}") for name in ("X", "Y", "ScrollWheel")),
)


def settings_of(run: Run, name: str) -> Sequence[AxisSettings]:
    """The entries with keys, or else one that stands for a stick. Empty for an undefined axis."""

    def read() -> dict[str, list[AxisSettings]]:
        if isinstance(stored := run.world.axes, Remark):
            raise LimitError(stored)
        by_name = defaultdict(list)
        for each in DEFAULT_AXES if stored is None else map(AxisSettings.read, stored):
            by_name[each.name].append(each)
        return by_name

    named = run.single("axes", read).get(name, [])
    run.spend(len(named) // 10)
    keyed = [each for each in named if each.negative or each.positive]
    return keyed or [AxisSettings(name)] * bool(named)


def _keys(run: Run, names: Sequence[str]) -> Node:
    return sum((run.source(f"key:{name}") for name in names), ZERO)


def pressure(run: Run, entries: Sequence[AxisSettings]) -> Node:
    """For GetButton, which either of an axis's ways presses."""
    names = [name for each in entries for name in (*each.positive, *each.negative)]
    return _keys(run, names) + abs(run.source(f"axis:{entries[0].name}"))


class Axis:
    def __init__(self, run: Run, entries: Sequence[AxisSettings]) -> None:
        self._entries, name = entries, f"input.axis:{entries[0].name}"
        self._moved = [run.cell(ZERO, name=f"{name}.{index}") for index in range(len(entries))]
        self.raw = run.cell(ZERO, name=f"{name}.raw")
        self.smooth = run.cell(ZERO, name=name)

    def latch(self, run: Run) -> None:
        raws, smooths, keyed = [], [], are_keys(run)
        for settings, cell in zip(self._entries, self._moved, strict=True):
            keys = _keys(run, settings.positive) - _keys(run, settings.negative)
            raw = within_one(
                (-keys if settings.invert else keys) + run.source(f"axis:{settings.name}")
            )
            moved = select(keyed, _moved(settings, cell.value, raw, run.delta_time()), raw)
            run.flow.write(cell, moved)
            raws.append(raw)
            smooths.append(select(keyed & (abs(moved) < settings.dead), 0.0, moved))
        run.flow.write(self.raw, strongest(raws))
        run.flow.write(self.smooth, strongest(smooths))


def _moved(settings: AxisSettings, value: Node, target: Node, dt: Node) -> Node:
    if settings.snap:
        value = select(value * target < 0.0, 0.0, value)
    reach = select(target.equals(0.0), settings.gravity, settings.sensitivity) * dt
    return most(least(target, value + reach), value - reach)


def axis(run: Run, entries: Sequence[AxisSettings]) -> Axis:
    found = run.single(("axis", entries[0].name), lambda: Axis(run, entries))
    run.each_frame(found, lambda: found.latch(run))
    return found
