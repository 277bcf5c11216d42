"""Steps as a table with a row each, whose columns are named so that records may grow.

A run's `columns` name channels (`t`, `px`, `controls.steer`, `systems.rpm`, `wheels.0.load`),
inputs before any ramps (`input.steer`), and the rest of the engine's state
(`state.drivetrain.gear`). `state.variables.<index>` are the scripts' variables, and only they may
be NaN. A file needs `t` and the pose; any other column that it lacks is worked out.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.core.channels import BodySample, Controls, WheelSample
from physics.core.params import InputError
from physics.core.records import Records, layout, zeroed
from physics.sim.engine import Samples
from physics.sim.state import resized, state_layout
from physics.sim.telemetry import CONTROLS
from physics.vm.program import WHEEL_COMMANDS

Table = NDArray[np.float64]

STATE, INPUT = "state.", "input."
VARIABLES, SCRIPTS = "state.variables.", "state.scripts."
LARGEST_VALUE = 1e30  # The stepper takes a larger one for divergence.
LARGEST_COMMAND = 1e40  # A brake of float.MaxValue is common, and no divergence.
LATEST_TIME = 2e9  # Far past this, a step no longer moves a clock, s.
POSE = ("px", "py", "pz", "qx", "qy", "qz", "qw")
# Compiled code has no bounds checks, and some of these are indices. Any other integer is a switch.
INTEGERS = {
    "gear": (-1, 1000),
    "nearest": (0, 0),
    "steps_to_glance": (0, 0),
    "seed": (0, 2**31),
    "surface": (0, 2**31),  # This and the next are found afresh in each step, before their use.
    "row": (0, 2**31),
}
# What is both state and a channel is stored once, so a branch starts from exactly what is shown.
_ALSO_CHANNELS = {
    r"time": "t",
    r"(distance|controls\..+|systems\..+)": r"\1",
    r"body\.position\.(.)": r"p\1",
    r"(wheels\.\d+)\.sample\.(.+)": r"\1.\2",
}
_UNLESS_SCRIPTED = {  # Scripts may give the car a facing and a motion apart from its body's.
    r"body\.rotation\.(.)": r"q\1",
    r"body\.velocity\.(.)": r"v\1",
    r"body\.angular_velocity\.(.)": r"w\1",
}


class Steps(NamedTuple):
    """Records, each with a row for every step."""

    body: Records
    wheels: Records
    controls: Records  # As they were asked for, before any ramps.
    states: Records  # After the step.

    @property
    def samples(self) -> Samples:
        return Samples(self.body, self.wheels)


class _Member(NamedTuple):
    name: str
    word: int  # Its place in a row of records, all of whose numbers have eight bytes.
    is_integer: bool


class _Placement(NamedTuple):
    """Where the numbers of one kind of record lie in its row, and in the table's."""

    words: NDArray[np.intp]
    columns: NDArray[np.intp]
    are_integers: NDArray[np.bool_]


class Columns:
    """Those that this version has, for a car with so many wheels and variables."""

    def __init__(self, wheel_count: int, variables: int | None) -> None:
        """`variables` is None where no scripts drive."""
        self._wheel_count, self.variables = wheel_count, variables or 0
        is_scripted = variables is not None
        wheels = np.dtype([("wheels", layout(WheelSample), (wheel_count,))])
        kinds = [
            list(_members(layout(BodySample), "", wheel_count)),
            list(_members(wheels, "", wheel_count)),
            list(_members(layout(Controls), INPUT, wheel_count)),
            [
                each._replace(name=_state_name(each.name, is_scripted))
                for each in _members(state_layout(self.variables), "", wheel_count)
                if is_scripted or not each.name.startswith(("scripts.", "driver.scripted_"))
            ],
        ]
        members = {each.name: each for kind in kinds for each in kind}
        self.names = list(members)
        self.index = {name: column for column, name in enumerate(self.names)}
        self._placements = [
            _Placement(
                np.array([each.word for each in kind], np.intp),
                np.array([self.index[each.name] for each in kind], np.intp),
                np.array([each.is_integer for each in kind], bool),
            )
            for kind in kinds
        ]
        self._lowest, self._highest = np.array([_limits(each) for each in members.values()]).T
        self._are_integers = np.array([each.is_integer for each in members.values()])
        self._may_be_nan = np.array([name.startswith(VARIABLES) for name in self.names])

    def table_of(self, steps: Steps) -> Table:
        """Within the limits, which only a car on the point of diverging can pass."""
        table = np.empty((len(steps.body), len(self.names)))
        if steps.states.dtype != state_layout(self.variables):
            steps = steps._replace(states=resized(steps.states, self.variables))
        for records, placement in reversed(list(zip(steps, self._placements, strict=True))):
            words = words_of(records)[:, placement.words]
            table[:, placement.columns] = np.where(
                placement.are_integers, words, words.view(np.float64)
            )
        table[np.isnan(table) & ~self._may_be_nan] = 0.0
        return table.clip(self._lowest, self._highest)

    def steps_of(self, table: Table) -> Steps:
        steps = self.blank(len(table))
        for records, (words, columns, are_integers) in zip(steps, self._placements, strict=True):
            rows = words_of(records)
            rows.view(np.float64)[:, words] = table[:, columns]
            rows[:, words[are_integers]] = table[:, columns[are_integers]]
        return steps

    def blank(self, count: int) -> Steps:
        wheels = zeroed(WheelSample, (count, self._wheel_count))
        states = np.zeros(count, state_layout(self.variables))
        return Steps(zeroed(BodySample, count), wheels, zeroed(Controls, count), states)

    def state_words(self, columns: NDArray[np.intp]) -> NDArray[np.intp]:
        """The places in a state that these columns fill."""
        placement = self._placements[-1]
        return placement.words[np.isin(placement.columns, columns)]

    def check(self, table: Table) -> None:
        fits = (self._lowest <= table) & (table <= self._highest)  # NaN fails too.
        fits[:, self._may_be_nan] = True
        integers = table[:, self._are_integers]
        fits[:, self._are_integers] &= integers == np.floor(integers)
        if not fits.all():
            row, column = np.argwhere(~fits)[0]
            kind = "a whole number" if self._are_integers[column] else "a number"
            raise InputError(
                f"{self.names[column]} is {table[row, column]:g}, and must be {kind} "
                f"from {self._lowest[column]:g} to {self._highest[column]:g}"
            )
        rotations = table[:, [self.index[name] for name in POSE[3:]]]
        if not np.allclose(np.linalg.norm(rotations, axis=1), 1.0, atol=0.01):
            raise InputError("qx, qy, qz and qw must be a rotation, of length 1")


_cached_columns = lru_cache(maxsize=32)(Columns)


def columns_for(cars: Iterable[Vehicle]) -> Columns:
    """For a run that these cars drove."""
    sizes = [(len(car.wheels), program_of(car)) for car in cars]
    variables = max((len(program.variables) for _, program in sizes if program), default=None)
    return _cached_columns(sizes[0][0], variables)


def words_of(records: Records) -> NDArray[np.int64]:
    """The same memory, as a row of eight-byte words for each step."""
    return records.view(np.int64).reshape(len(records), -1)


def _members(kind: np.dtype[Any], prefix: str, wheel_count: int, at: int = 0) -> Iterator[_Member]:
    if kind.subdtype:
        row, (count,) = kind.subdtype
        for index in range(wheel_count if prefix == "wheels." else count):
            yield from _members(row, f"{prefix}{index}.", wheel_count, at + index * row.itemsize)
    elif kind.fields:
        for name, (member, offset, *_) in kind.fields.items():
            yield from _members(member, f"{prefix}{name}.", wheel_count, at + offset)
    else:
        yield _Member(prefix[:-1], at // 8, kind.kind == "i")


def _state_name(path: str, is_scripted: bool) -> str:
    for pattern, channel in (_ALSO_CHANNELS | ({} if is_scripted else _UNLESS_SCRIPTED)).items():
        if found := re.fullmatch(pattern, path):
            return found.expand(channel)
    return STATE + path


def _limits(member: _Member) -> tuple[float, float]:
    name, last = member.name, member.name.rpartition(".")[2]
    if member.is_integer:
        return INTEGERS.get(last, (0, 1))
    if name.startswith((f"{STATE}body.rotation.", f"{SCRIPTS}facing.")):
        return -2.0, 2.0
    if name.startswith(STATE) and not name.startswith(SCRIPTS):
        return -inf, inf  # A tyre that sticks has no limit to its force.
    if name.startswith(INPUT) and (limits := CONTROLS[last].limits):
        return limits
    if last in WHEEL_COMMANDS:
        return -LARGEST_COMMAND, LARGEST_COMMAND
    largest = LATEST_TIME if name == "t" else LARGEST_VALUE
    return -largest, largest
