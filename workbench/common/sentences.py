"""Text that carries its speeds and powers, so that the window can show them in the user's units."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self


class Amount(NamedTuple):
    text: str  # As the command line gives it.
    values: tuple[float, ...]
    unit: str  # Of the values.
    template: str  # For another unit: a place for each value, and one for {unit}.


class Sentence(str):
    """Ordinary text to all but `in_units`. + keeps the amounts; an f-string would lose them."""

    __slots__ = ("parts",)
    parts: tuple[str | Amount, ...]

    def __new__(cls, *parts: str | Amount) -> Self:
        flat = [each for p in parts for each in (p.parts if isinstance(p, Sentence) else (p,))]
        made = super().__new__(cls, "".join(p if isinstance(p, str) else p.text for p in flat))
        made.parts = tuple(flat)
        return made

    def __add__(self, other: str) -> "Sentence":
        return Sentence(self, other)

    def __radd__(self, other: str) -> "Sentence":
        return Sentence(other, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Sentence, self.parts

    def join(self, texts: Iterable[str]) -> "Sentence":
        return Sentence(*[part for text in texts for part in (self, text)][1:])


def kmh(*speeds: float, template: str = "{:.0f} {unit}") -> Sentence:
    """Speeds that are given in m/s."""
    text = template.format(*(3.6 * speed for speed in speeds), unit="km/h")
    return Sentence(Amount(text, speeds, "m/s", template))


def amount(text: str, value: float, unit: str, template: str = "{:.4g} {unit}") -> Sentence:
    """The text of a value in any unit. It stays as it is where users cannot choose another."""
    return Sentence(Amount(text, (value,), unit, template))


def in_units(text: str, chosen: Mapping[str, tuple[str, float]]) -> str:
    """`chosen` gives a unit's replacement, and the factor that leads to that."""

    def shown(part: str | Amount) -> str:
        if isinstance(part, str):
            return part
        if part.unit not in chosen:
            return part.text
        name, factor = chosen[part.unit]
        return part.template.format(*(factor * value for value in part.values), unit=name)

    return "".join(map(shown, text.parts)) if isinstance(text, Sentence) else text
