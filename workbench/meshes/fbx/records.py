"""The tree of named records that both spellings of an FBX file hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.core.params import InputError
from workbench.common.files import MEGABYTE

MOST_RECORDS = 2_000_000
MOST_UNPACKED = 1024 * MEGABYTE  # Of all arrays.
DEEPEST = 16
Numbers = NDArray[Any]
# Animation is most of many files, and nothing here needs it.
SKIPPED = frozenset(
    ("Takes", "AnimationCurve", "AnimationCurveNode", "AnimationLayer", "Pose", "Video", "Shape")
)


def damaged(cause: str) -> InputError:
    return InputError(f"it is damaged ({cause}); restore it, or export it again")


@dataclass(slots=True, eq=False)
class LazyNumbers:
    size: int  # In bytes, as text or as doubles.
    read: Callable[[], Numbers]


@dataclass(slots=True, eq=False)
class Record:
    """A value is a number, text, or `LazyNumbers`. Names are spelt `Class::Name`."""

    name: str
    values: list[Any] = field(default_factory=list)
    children: list["Record"] = field(default_factory=list)

    def each(self, name: str) -> Iterator["Record"]:
        return (child for child in self.children if child.name == name)

    def first(self, name: str) -> "Record":
        """An empty one if there is none."""
        return next(self.each(name), None) or Record("")

    def text(self, index: int = 0) -> str:
        value = self.values[index] if index < len(self.values) else ""
        return value if isinstance(value, str) else ""

    def size(self) -> int:
        """Of the numbers in and below it, in bytes."""
        own = sum(each.size if isinstance(each, LazyNumbers) else 8 for each in self.values)
        return own + sum(child.size() for child in self.children)

    def numbers(self) -> Numbers:
        """FBX 6 lists them one by one, and ASCII 7 puts them in a child."""
        values = self.first("a").values or self.values
        if values and isinstance(values[-1], LazyNumbers):
            return values[-1].read()
        return np.array([each for each in values if isinstance(each, int | float)], np.float64)

    def whole_numbers(self) -> NDArray[np.int64]:
        numbers = self.numbers()
        if not (np.abs(numbers) < 2**31).all():
            raise damaged(f"{self.name} holds what is no index")
        return numbers.astype(np.int64)

    def rows(self, width: int) -> NDArray[np.float64]:
        numbers = self.numbers()
        with np.errstate(invalid="ignore"):
            return numbers[: len(numbers) // width * width].reshape(-1, width).astype(np.float64)

    def properties(self) -> dict[str, list[Any]]:
        old = {each.text(): each.values[3:] for each in self.first("Properties60").children}
        return old | {each.text(): each.values[4:] for each in self.first("Properties70").children}
