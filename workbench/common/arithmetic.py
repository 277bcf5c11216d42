"""The arithmetic that Unity's number fields accept."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any

from physics.core.params import InputError

LONGEST = 200
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: math.fmod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": round,
}


def evaluate(text: str, current: float) -> float:
    """The value of what was typed. `+=`, `-=`, `*=` and `/=` act on the current value."""
    source = text.strip().lower().replace("−", "-").replace("×", "*").replace("^", "**")
    if re.search(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)", source):
        raise InputError(
            f"the comma in {text.strip()!r} could mark thousands or decimals; use a point"
        )
    source = re.sub(r"(?<![\d.])0+(?=\d)", "", source.replace(",", "."))  # Python refuses 007.
    if relative := re.fullmatch(r"([-+*/])=(.*)", source):
        source = f"({current!r}){relative[1]}({relative[2]})"
    try:
        if len(source) > LONGEST or not re.fullmatch(r"[a-z0-9.+\-*/%() ]+", source):
            raise ValueError
        result = _value(ast.parse(source, mode="eval").body)
        if not math.isfinite(result):
            raise ValueError
    except (ValueError, SyntaxError, ArithmeticError, KeyError):
        raise InputError(f"{text.strip()!r:.60} does not work out to a number") from None
    return result


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.Name(id="pi"):
            return math.pi
        case ast.UnaryOp(op=sign, operand=operand):
            return float(_OPERATORS[type(sign)](_value(operand)))
        case ast.BinOp(left=left, op=operation, right=right):
            return float(_OPERATORS[type(operation)](_value(left), _value(right)))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]):
            return float(_FUNCTIONS[name](_value(argument)))
    raise ValueError
