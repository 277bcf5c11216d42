"""A parameter is declared once; the inspector, files, validation and export follow from that."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum, IntEnum, auto
from functools import cache
from math import isfinite, isinf
from numbers import Integral, Real
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from physics.core.vectors import Vec3

Value = TypeVar("Value")


class InputError(ValueError):
    """A bad file, field or value. The message names the cause in one line."""


class Choice(IntEnum):
    """A drop-down. Kernels read its number, files hold its key, people see its label."""

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()

    @classmethod
    def called(cls, text: str) -> Any:
        """The option with that key, however it is spaced or capitalised; or else None."""
        return next((option for option in cls if _letters(text) == _letters(option.key)), None)


class Model(Choice):
    WHEEL_COLLIDER = 0
    ARCADE = 1
    PACEJKA = 2


@dataclass(frozen=True)
class Spec:
    tip: str  # What the field does to the car.
    unit: str = ""
    limits: tuple[float, float] = (-1e9, 1e9)  # Rejects. For a list, these count its rows.
    slider: tuple[float, float] | None = None  # Only guides, so an unusual car is never clamped.
    label: str = ""  # Where the name in title case will not do.
    unity: tuple[str, ...] = ()  # The serialized key, in each spelling that Unity has used.
    scaled: bool = False  # Unity multiplies the stored value by the transform's scale.
    when: tuple[str, tuple[object, ...]] | None = None  # In use while a sibling has such a value.
    folded: bool = False  # The inspector starts with this group closed.
    models: tuple[Model, ...] = ()  # The models that use it; empty for all.
    replaced_by: str = ""  # A component that takes over its job.
    switch: str = ""  # A sibling that turns it off. The inspector then greys it.
    words: tuple[str, ...] = ()  # What else users call it, for searches.
    header: str = ""  # A script's [Header], which stands above this field.
    hidden: bool = False  # A script's [HideInInspector]. The field still has its path.
    infinite: bool = False  # It also takes ±infinity, as a curve's tangent does.


def param(default: Value, *, unity: str | tuple[str, ...] = (), **spec: Any) -> Value:
    """A dataclass field that carries a `Spec`."""
    keys = (unity,) if isinstance(unity, str) else unity
    return field(default=default, metadata={"spec": Spec(unity=keys, **spec)})


class Kind(Enum):
    NUMBER = auto()
    INTEGER = auto()
    SWITCH = auto()
    TEXT = auto()
    CHOICE = auto()
    VECTOR = auto()
    GROUP = auto()
    LIST = auto()


@dataclass(frozen=True)
class Field:
    """One declared field. `type` is the class of a choice or a group, or of a list's rows."""

    name: str
    kind: Kind
    type: Any
    default: Any
    spec: Spec
    optional: bool = False  # A component that a car may lack.
    new_row: Any = None  # What a list's new row starts as, where the rows' class cannot say.
    row_spec: Spec | None = None  # Of a list's rows, where they have limits or a slider.

    @property
    def label(self) -> str:
        return self.spec.label or title_of(self.name)

    @property
    def row(self) -> "Field":
        """The field that each row of this list, or each axis of this vector, amounts to."""
        if self.kind is Kind.VECTOR:
            return Field(self.name, Kind.NUMBER, float, 0.0, self.spec)
        first = self.type() if self.new_row is None else self.new_row
        spec = self.row_spec or Spec(self.spec.tip, self.spec.unit)
        return Field(self.name, kind_of(self.type), self.type, first, spec)

    def in_use(self, group: object, vehicle: Any) -> bool:
        """Whether the field has any effect, given the group and the car that hold it."""
        return self.applies(group, vehicle) and not self.is_switched_off(group)

    def applies(self, group: object, vehicle: Any) -> bool:
        """Whether it is in use, or would be with its switch on. The inspector lists these."""
        if self.spec.models and vehicle.model not in self.spec.models:
            return False
        if self.spec.replaced_by and vehicle.uses(self.spec.replaced_by):
            return False
        return not self.spec.when or getattr(group, self.spec.when[0]) in self.spec.when[1]

    def is_switched_off(self, group: object) -> bool:
        return bool(self.spec.switch) and not getattr(group, self.spec.switch)


def title_of(name: str) -> str:
    """Both max_force and maxForce become "Max Force"."""
    return re.sub(r"_|(?<=[a-z0-9])(?=[A-Z])", " ", name).strip().title()


def unity_label(name: str) -> str:
    """As Unity's Inspector shows a name: m_maxRPM becomes "Max RPM"."""
    bare = re.sub(r"^(?:m_|_|k(?=[A-Z]))", "", name) or name
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])", " ", bare)
    return spaced[:1].upper() + spaced[1:]


@cache
def declared(group: type) -> Mapping[str, Field]:
    """The fields that a class declares, by name, in the inspector's order."""
    hints = get_type_hints(group)
    found = {}
    for member in (each for each in fields(group) if each.metadata):
        hint = hints[member.name]
        optional = isinstance(hint, UnionType)
        kind = Kind.LIST if get_origin(hint) is tuple else None
        if optional or kind:
            hint = get_args(hint)[0]
        found[member.name] = Field(
            member.name,
            kind or kind_of(hint),
            hint,
            member.default,
            member.metadata["spec"],
            optional,
        )
    return found


def kind_of(hint: type) -> Kind:
    if is_dataclass(hint):
        return Kind.GROUP
    if issubclass(hint, Choice):
        return Kind.CHOICE
    simple = {float: Kind.NUMBER, int: Kind.INTEGER, bool: Kind.SWITCH, str: Kind.TEXT}
    return {**simple, Vec3: Kind.VECTOR}[hint]


_SWITCH_WORDS = {
    **dict.fromkeys(("true", "on", "yes", "1", "1.0"), True),
    **dict.fromkeys(("false", "off", "no", "0", "0.0"), False),
}


def checked(declaration: Field, value: object, path: str) -> Any:
    """A single value, or the text of one, as the field's own type."""
    match declaration.kind:
        case Kind.TEXT if isinstance(value, str):
            return value
        case Kind.TEXT:
            wanted = "text in quotes"
        case Kind.SWITCH:
            if (word := str(value).strip().lower()) in _SWITCH_WORDS:
                return _SWITCH_WORDS[word]
            wanted = "true or false"
        case Kind.CHOICE:
            if isinstance(value, declaration.type):
                return value
            if (option := declaration.type.called(str(value).strip())) is not None:
                return option
            wanted = "one of " + ", ".join(option.key for option in declaration.type)
        case _:
            return _checked_number(declaration, value, path)
    raise InputError(f"{path} is {value!r:.60}; use {wanted}")


def _letters(text: str) -> str:
    return re.sub(r"[\s_-]", "", text).lower()


def _checked_number(declaration: Field, value: object, path: str) -> float:
    try:
        if isinstance(value, bool) or not isinstance(value, Real | str):
            raise ValueError
        number = float(value)
    except (ValueError, OverflowError):
        raise InputError(f"{path} is {value!r:.60}; use a number") from None
    low, high = declaration.spec.limits
    if declaration.spec.infinite and isinf(number):
        return number
    if not (isfinite(number) and low <= number <= high):
        shown = f"{number:g} {declaration.spec.unit}".strip()
        raise InputError(f"{path} is {shown}; use {low:g} to {high:g}")
    if declaration.kind is Kind.INTEGER:
        if not number.is_integer():
            raise InputError(f"{path} is {number:g}; use a whole number")
        return int(value if isinstance(value, Integral) else number)  # A long must stay exact.
    return number
