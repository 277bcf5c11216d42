"""System.Convert, and numbers that are read from text."""

import re

from physics.vm.operations import Op
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import Kind, Node, constant
from workbench.scripting.library.mathf import whole
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import method
from workbench.scripting.runtime.values import Place, Value

_WHOLE = re.compile(r"[-+]?[0-9]{1,18}")
_REAL = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")


def _parsed(text: str, kind: Kind) -> Node | None:
    text = text.strip().lower()
    if kind is Kind.BOOL:
        return constant(text == "true") if text in ("true", "false") else None
    if not (_REAL if kind >= Kind.FLOAT else _WHOLE).fullmatch(text):
        return None
    if kind is Kind.INT and not -(2**31) <= int(text) < 2**31:
        return None
    return constant(float(text), kind)


def _register(type_name: str, kind: Kind, *converters: str) -> None:
    @method(*(f"Convert.{name}" for name in converters))
    def convert(value: Node) -> Node:
        """Unlike a cast, it rounds."""
        is_rounded = Kind.BOOL < kind < Kind.FLOAT <= value.kind
        return (whole(Op.ROUND_EVEN, value) if is_rounded else value).to(kind)

    @method(f"{type_name}.Parse", *(f"Convert.{name}" for name in converters))
    def parse(run: Run, s: str, *_: Value) -> Value:
        why = f"cannot be read as {type_name}"
        return _parsed(s, kind) or run.unknown(f'"{s[:40]}"', why, Severity.EXCEPTION)

    @method(f"{type_name}.TryParse")
    def try_parse(s: str, result: Place) -> Node:
        number = _parsed(s, kind)
        result.set(number or constant(0, kind))
        return constant(number is not None)


_register("bool", Kind.BOOL, "ToBoolean")
_register("int", Kind.INT, "ToInt32", "ToInt16", "ToUInt16", "ToByte", "ToSByte")
_register("long", Kind.LONG, "ToInt64", "ToUInt32")
_register("float", Kind.FLOAT, "ToSingle")
_register("double", Kind.DOUBLE, "ToDouble", "ToDecimal")
