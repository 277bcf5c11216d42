"""Drop-downs whose options are known only at run time, as those of a user's enum are."""

import copyreg
from enum import EnumType
from functools import cache
from typing import Any

from physics.core.params import Choice, unity_label

Options = tuple[tuple[str, int], ...]  # Each name and its number. Names may share a number.


class _OwnChoiceType(EnumType):
    """Tells pickle that these classes are made again from their options."""


class OwnChoice(Choice, metaclass=_OwnChoiceType):
    """Any whole number is one, since a file may hold a number that has lost its name."""

    @property
    def key(self) -> str:
        names = (name for name, number in options_of(type(self)) if number == self)
        return next(names, str(int(self)))

    @property
    def label(self) -> str:
        return unity_label(self.key)

    @classmethod
    def _missing_(cls, value: object) -> Any:
        if not isinstance(value, int):
            return None
        unnamed = int.__new__(cls, value)
        unnamed._name_, unnamed._value_ = str(value), value
        return unnamed

    @classmethod
    def called(cls, text: str) -> Any:
        options = dict(options_of(cls))
        if text in options:
            return cls(options[text])
        digits = text.removesuffix(".0").removeprefix("-")
        if digits.isdecimal() and len(digits) <= 19:
            return cls(int(text.removesuffix(".0")))
        return super().called(text)

    def __reduce_ex__(self, protocol: object) -> Any:
        return type(self), (int(self),)


@cache
def own_choice(options: Options) -> Any:
    """The same class for the same options. Members are numbered, as Python bars some names."""
    members = {f"OPTION_{index}": number for index, (_, number) in enumerate(options)}
    made: Any = OwnChoice("OwnChoice", members)  # type: ignore[call-arg, arg-type]
    made.options = options
    return made


def options_of(choice: Any) -> Options:
    options: Options = choice.options
    return options


def _reduced(choice: _OwnChoiceType) -> Any:
    return "OwnChoice" if choice is OwnChoice else (own_choice, (options_of(choice),))


copyreg.pickle(_OwnChoiceType, _reduced)
