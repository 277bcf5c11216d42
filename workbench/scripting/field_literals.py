"""The values of initialisers that need no evaluator: numbers, constants, vectors, lists, curves."""

import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf, isinf, pi
from typing import Any

import numpy as np

from physics.car.paths import assigned_whole
from physics.core.groups import members
from physics.core.own_choices import Options
from physics.core.params import Field, Kind
from workbench.scripting.csharp.classes import CONSTRUCTOR, Class
from workbench.scripting.csharp.project import Project
from workbench.scripting.csharp.syntax import Syntax

_LARGEST = float(np.finfo(np.float32).max)
_CONSTANTS = {
    "Mathf.PI": pi,
    "Math.PI": pi,
    "Mathf.Deg2Rad": pi / 180,
    "Mathf.Rad2Deg": 180 / pi,
    "Mathf.Infinity": inf,
    "float.PositiveInfinity": inf,
    "float.MaxValue": _LARGEST,
    "Mathf.NegativeInfinity": -inf,
    "float.NegativeInfinity": -inf,
    "float.MinValue": -_LARGEST,
    "int.MaxValue": 2**31 - 1,
    "int.MinValue": -(2**31),
}
_DIRECTIONS = {
    "zero": (0, 0, 0, 0),
    "one": (1, 1, 1, 1),
    "right": (1, 0, 0),
    "left": (-1, 0, 0),
    "up": (0, 1, 0),
    "down": (0, -1, 0),
    "forward": (0, 0, 1),
    "back": (0, 0, -1),
}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "|": operator.or_,
    "/": lambda a, b: int(a / b) if type(a) is type(b) is int else a / b,
    "<<": lambda a, b: a << (b & 63),
    "&": operator.and_,
}
_SIGNS: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.inv}
_KEYFRAME = ("time", "value", "in_tangent", "out_tangent", "in_weight", "out_weight")
_CREATIONS = ("object_creation_expression", "implicit_object_creation_expression")
_NOT_LITERAL = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError)
_MOST_STEPS = 50_000


def rounded(number: float) -> float:
    """The shortest decimal that is the same 32-bit float."""
    with np.errstate(over="ignore"):
        return float(np.format_float_scientific(np.float32(number))) + 0.0


class Literals:
    def __init__(self, project: Project) -> None:
        self._project, self._steps = project, 0
        self._options: dict[Class, dict[str, int]] = {}

    def initialised(self, declaration: Field, syntax: Syntax, owner: Class) -> Field | None:
        """With the initialiser as its default; None for one that must be run."""
        with suppress(*_NOT_LITERAL):
            value = self._value(declaration, syntax, owner)
            if isinstance(value, float) and isinf(value):
                declaration = replace(declaration, spec=replace(declaration.spec, infinite=True))
            default = assigned_whole(declaration, declaration.default, value, "")
            return replace(declaration, default=default)
        return None

    def number(self, syntax: Syntax, owner: Class) -> float | None:
        with suppress(*_NOT_LITERAL):
            return float(self._number(syntax, owner))
        return None

    def options(self, enum: Class) -> Options:
        """Empty if one of its numbers cannot be worked out."""
        if enum not in self._options:
            found, last = self._options.setdefault(enum, {}), -1
            try:
                for name, member in enum.fields.items():
                    given = member.initialiser
                    last = found[name] = int(self._number(given, enum)) if given else last + 1
            except _NOT_LITERAL:
                found.clear()
        return tuple(self._options[enum].items())

    def _value(self, declaration: Field, syntax: Syntax, owner: Class) -> Any:
        if declaration.kind is Kind.LIST:
            return self._rows(declaration.row, syntax, owner)
        if declaration.kind is Kind.NUMBER:
            number = self._number(syntax, owner)
            return rounded(number) if declaration.spec.limits[1] < 1e39 else float(number)
        if declaration.kind not in (Kind.VECTOR, Kind.GROUP):
            return self._number(syntax, owner)
        names = list("xyz" if declaration.kind is Kind.VECTOR else members(declaration))
        if names == ["keys", "pre_wrap", "post_wrap"]:
            return {"keys": self._keys(syntax, owner)}
        if "".join(names) in ("xy", "xyz", "xyzw") and not syntax.first("initializer_expression"):
            return dict(zip(names, map(rounded, self._axes(syntax, owner)), strict=False))
        return self._object(declaration, syntax, owner)

    def _rows(self, row: Field, syntax: Syntax, owner: Class) -> list[Any]:
        if (items := _items(syntax)) is not None:
            return [self._value(row, item, owner) for item in items]
        if syntax.kind != "array_creation_expression":
            return []
        size = int(self._number(syntax["type"]["rank"].children[0], owner))
        return [row.default] * min(size, _MOST_STEPS)

    def _object(self, group: Field, syntax: Syntax, owner: Class) -> dict[str, Any]:
        written = syntax.get("type")
        made = self._project.find(written.type, owner) if written else None
        if (
            syntax.kind not in _CREATIONS
            or _arguments(syntax)
            or (made and CONSTRUCTOR in made.methods)
        ):
            raise ValueError
        given = ((each["left"].name, each["right"]) for each in _items(syntax) or ())
        own = dict.fromkeys("xyz", group.row) if group.kind is Kind.VECTOR else members(group)
        return {name: self._value(own[name], v, owner) for name, v in given if name in own}

    def _axes(self, syntax: Syntax, owner: Class) -> list[float]:
        if syntax.kind in _CREATIONS:
            return [self._number(each, owner) for each in _arguments(syntax)]
        if syntax.kind == "binary_expression" and syntax["operator"].text == "*":
            factor = self._number(syntax["right"], owner)
            return [axis * factor for axis in self._axes(syntax["left"], owner)]
        return list(_DIRECTIONS[syntax.text.rpartition(".")[2]])

    def _keys(self, syntax: Syntax, owner: Class) -> list[dict[str, Any]]:
        given = _arguments(syntax)
        if syntax.kind in _CREATIONS:
            is_array = len(given) == 1 and given[0].kind not in _CREATIONS
            frames = (_items(given[0]) or []) if is_array else given
            rows = [[self._number(n, owner) for n in _arguments(each)] for each in frames]
        else:
            numbers, kind = [self._number(n, owner) for n in given], syntax["function"].text
            if kind == "AnimationCurve.Constant":
                numbers = [numbers[0], numbers[2], numbers[1], numbers[2]]
            start, low, end, high = numbers
            slope = {"Linear": (high - low) / (end - start), "EaseInOut": 0, "Constant": 0}
            inner = slope[kind.removeprefix("AnimationCurve.")]
            rows = [[start, low, 0, inner], [end, high, inner, 0]]
        return [
            dict(zip(_KEYFRAME, map(rounded, row), strict=False), weighted_mode=3 * (len(row) == 6))
            for row in sorted(rows)
        ]

    def _number(self, syntax: Syntax, owner: Class) -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise ValueError
        text = syntax.text.lower().replace("_", "")
        match syntax.kind:
            case "boolean_literal":
                return text == "true"
            case "integer_literal":
                return int(text.rstrip("ul"), 0 if text.startswith(("0x", "0b")) else 10)
            case "real_literal":
                return float(text.rstrip("fdm"))
            case "parenthesized_expression":
                return self._number(syntax.children[0], owner)
            case "cast_expression":
                kind = float if syntax["type"].text in ("float", "double") else int
                return kind(self._number(syntax["value"], owner))
            case "prefix_unary_expression":
                return _SIGNS[text[0]](self._number(syntax.children[0], owner))
            case "binary_expression":
                sides = (self._number(syntax[side], owner) for side in ("left", "right"))
                result = _OPERATORS[syntax["operator"].text](*sides)
                return float(result) if abs(result) > 2**64 else result
            case "identifier":
                return self._constant(syntax.name, owner)
            case "member_access_expression" if syntax.text in _CONSTANTS:
                return _CONSTANTS[syntax.text]
            case "member_access_expression":
                if holder := self._project.find(syntax.children[0].type, owner):
                    return self._constant(syntax["name"].name, holder)
        raise ValueError

    def _constant(self, name: str, owner: Class) -> Any:
        if owner.kind == "enum":
            return dict(self.options(owner))[name]
        for each in self._project.lineage(owner):
            if (found := each.fields.get(name)) and found.is_static and found.initialiser:
                number = self._number(found.initialiser, each)
                return float(number) if found.type.name in ("float", "double") else number
        if not owner.outer:
            raise ValueError
        return self._constant(name, owner.outer)


def _arguments(syntax: Syntax) -> list[Syntax]:
    listed = syntax.first("argument_list")
    return [each.children[-1] for each in listed.children] if listed else []


def _items(syntax: Syntax) -> list[Syntax] | None:
    listed = (
        syntax
        if syntax.kind == "initializer_expression"
        else syntax.first("initializer_expression")
    )
    return listed.children if listed else None
