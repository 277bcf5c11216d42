"""Which columns of a tyre table hold the slip, the force and the load."""

import re
from enum import Enum
from math import inf, pi
from typing import NamedTuple

import numpy as np

from physics.sim.telemetry import Series
from workbench.common.tables import Table
from workbench.common.tables.headings import NEWTONS, name_and_unit, words_of
from workbench.tyres.push_rig import HEADER

MOST_GRIP = 20.0  # A column that goes above this holds forces.
RIG_COLUMNS = HEADER.removeprefix("# ").split(",")[:2]


class SlipUnit(Enum):
    RATIO = "Slip ratio", False, 1.0
    PERCENT = "Slip ratio, %", False, 0.01
    RADIANS = "Slip angle, radians", True, 1.0
    DEGREES = "Slip angle, degrees", True, pi / 180
    FORWARD_SPEED = "Forward slip speed, m/s", False, 1.0
    SIDEWAYS_SPEED = "Sideways slip speed, m/s", True, 1.0

    def __init__(self, label: str, sideways: bool, to_si: float) -> None:
        self.label, self.sideways, self.to_si = label, sideways, to_si


class Layout(NamedTuple):
    """How to read a table."""

    slip: str
    grip: str
    unit: SlipUnit | None
    load: float | str = 1.0  # What the grip column is divided by: a number, or another column.


class Role(Enum):
    """What a column's name says that it holds. The first that fits counts."""

    UNRELATED = (
        r"camber|inclin|gamma|\b(ia|toe)\b|steer|moment|torque|\bm ?[xyz]\b|press|temp|time"
        r"|radius|stiffness|rolling|\b(e?t|p|index|no|row)$"
    )
    GRIP = r"grip|friction|coef|adhesion|\b(mu|[μµ]|cof) ?[xy]?\b|\bnf[xy]\b|/ ?(f ?z|load)|normali"
    LOAD = r"(?<!side )(?<!lateral )load|vertical|normal|weight|\bf ?[zn]\b|force ?z\b"
    FORCE = r"force|\bf ?[xy]|\bf\b|load"
    SLIP = r"slip|alpha|kappa|[ακ]|\bs[alrx]\b"
    ANGLE = r"angle"  # A slip angle, if no column is called a slip.
    SPEED = r"speed|velocity|\bv ?x?\b"
    UNKNOWN = r""


_SIDEWAYS = r"angle|alpha|α|\blat|side|corner|\b(sa|y)\b|\b(n?f|mu|[μµ])y"
_FORWARD = r"ratio\b|kappa|κ|\blong?|forward|tracti[vo]|brak|driv|\b(s[lrx]|x)\b|\b(n?f|mu|[μµ])x"
_SLIP_UNITS = {
    "deg": SlipUnit.DEGREES,
    "rad": SlipUnit.RADIANS,
    "%": SlipUnit.PERCENT,
    "ratio": SlipUnit.RATIO,
}
_MOST_TRIED = 16  # Each slip column is tried against every other column.
_MOST_SLIP = {SlipUnit.RATIO: 5.0, SlipUnit.RADIANS: pi}  # Beyond it, the name is in doubt.


def guess_layout(table: Table) -> Layout:
    """The columns that the names point to. No unit is guessed from size."""
    if list(table)[:2] == RIG_COLUMNS:
        return Layout(RIG_COLUMNS[0], RIG_COLUMNS[1], SlipUnit.SIDEWAYS_SPEED)
    # Of a rig's slip angle and slip ratio, the swept one is that whose force changes most.
    pairs = [(slip, _grips(table, slip)[0]) for slip in _slips(table)[:_MOST_TRIED]]
    slip, grip = max(pairs, key=lambda pair: _spread(table[pair[1]]))
    loads = [name for name in _best(table, Role.LOAD) if name not in (slip, grip)]
    if {_direction(slip), _direction(grip)} == {True, False}:  # Other axes, or the wrong force.
        return Layout(slip, grip, None)
    has_load = loads and is_force(table, grip) and _largest(table[loads[0]]) > 0.0
    return Layout(slip, grip, _slip_unit(table, slip, grip), loads[0] if has_load else 1.0)


def is_clear(table: Table, layout: Layout) -> bool:
    """Whether a guess can be used without asking."""
    if list(table)[:2] == RIG_COLUMNS:
        return True
    is_only_choice = len(_slips(table)) == len(_grips(table, layout.slip)) == 1 or len(table) == 2
    role = _role(layout.grip)
    is_grip = role is Role.GRIP or (role is Role.UNKNOWN and len(table) == 2)
    return is_only_choice and is_grip and bool(layout.unit) and not is_force(table, layout.grip)


def is_sideways(table: Table, slip: str, grip: str) -> bool | None:
    """None if neither column says."""
    unit = _slip_unit(table, slip, grip)
    return unit.sideways if unit else _direction(slip, grip)


def gives_grip(table: Table, layout: Layout) -> bool:
    """Whether the guess needs no load typed in, and its column is not named as something else."""
    if _role(layout.grip) not in (Role.GRIP, Role.FORCE, Role.UNKNOWN):
        return False
    return isinstance(layout.load, str) or not is_force(table, layout.grip)


def is_force(table: Table, name: str) -> bool:
    """Whether a column has yet to be divided by the load."""
    if table.units[name] == "%":
        return False
    is_named = table.units[name] in NEWTONS or _role(name) is Role.FORCE
    return is_named or holds_forces(table[name])


def holds_forces(column: Series) -> bool:
    return _largest(column) > MOST_GRIP


def _largest(column: Series) -> float:
    return float(np.abs(column[np.isfinite(column)]).max(initial=0.0))


def _spread(column: Series) -> float:
    values = column[np.isfinite(column)]
    return float(values.max()) - float(values.min()) if len(values) else 0.0


def _role(name: str) -> Role:
    """Words in brackets count only if the name says nothing: `Fy (load 2 kN)` is a force."""
    for words in (name_and_unit(name)[0], words_of(name)):
        role = next(role for role in Role if re.search(role.value, words))
        if role is not Role.UNKNOWN:
            break
    return Role.FORCE if role is Role.GRIP and re.search("friction force", words) else role


def _direction(*names: str) -> bool | None:
    for words in map(words_of, names):
        if re.search(_SIDEWAYS, words):
            return True
        if re.search(_FORWARD, words):
            return False
    return None


def _best(table: Table, *roles: Role) -> list[str]:
    """The columns of these roles, less any that never change while others do."""
    names = [name for name in table if _role(name) in roles]
    return [name for name in names if _spread(table[name])] or names


def _unnamed(table: Table, *roles: Role) -> list[str]:
    """Failing a name, any column of numbers. Those of these roles come first."""
    filled = table.filled()
    return [name for name in _best(table, *roles) if name in filled] or filled


def _slips(table: Table) -> list[str]:
    named = _best(table, Role.SLIP) or _best(table, Role.ANGLE)
    by_unit = [n for n in _best(table, Role.UNKNOWN) if table.units[n] in _SLIP_UNITS]
    return named or by_unit or _unnamed(table, Role.UNKNOWN, Role.SPEED)[:1]


def _grips(table: Table, slip: str) -> list[str]:
    """The columns that may go with this slip, likeliest first."""
    sideways = True if table.units[slip] in ("deg", "rad") else _direction(slip)
    named = [name for name in table if name != slip and _role(name) in (Role.GRIP, Role.FORCE)]
    if sideways is None:
        named.sort(key=lambda name: -_spread(table[name]))
    else:
        alike = [name for name in named if _direction(name) is sideways]
        named = alike + [name for name in named if _direction(name) is None] or named
    others = [name for name in (*_unnamed(table, Role.UNKNOWN), *table) if name != slip]
    return [name for name in named if _spread(table[name])] or named or others


def _slip_unit(table: Table, slip: str, grip: str) -> SlipUnit | None:
    written, words, sideways = table.units[slip], words_of(slip), _direction(slip)
    if written == "m/s":
        by_direction = {True: SlipUnit.SIDEWAYS_SPEED, False: SlipUnit.FORWARD_SPEED, None: None}
        return by_direction[_direction(slip, grip)]
    if written not in _SLIP_UNITS:
        found = re.search(
            r"%|\bdeg|\brad(?!ius)", words.replace("°", "deg").replace("percent", "%")
        )
        is_ratio = not written and re.search(r"ratio\b|kappa|κ|\bs[lr]\b", words)
        written = found[0] if found else "ratio" if is_ratio else ""
    unit = _SLIP_UNITS.get(written)
    if not unit or (sideways and not unit.sideways):
        return None
    return unit if _largest(table[slip]) <= _MOST_SLIP.get(unit, inf) else None
