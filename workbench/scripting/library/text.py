"""The members of string. Text that is made from numbers that change in play is unknown."""

import re
from collections.abc import Callable

from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import FALSE, TRUE, Kind, Node, constant
from workbench.scripting.library.collections.items import check_size, new_array
from workbench.scripting.limits import LONGEST_TEXT
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.registry import Int, constants, enum, getter, method
from workbench.scripting.runtime.values import Null, Unknown, Value

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\d{1,4})([,:][^{}]*)?\}")
_EXACT = constant(0)

constants("string", Empty="")
# The odd ones ignore case.
enum(
    "StringComparison",
    CurrentCulture=0,
    CurrentCultureIgnoreCase=1,
    InvariantCulture=2,
    InvariantCultureIgnoreCase=3,
    Ordinal=4,
    OrdinalIgnoreCase=5,
)
enum("StringSplitOptions", **{"None": 0, "RemoveEmptyEntries": 1})


def _not_worked_out(run: Run) -> Unknown:
    return run.unknown("Text that is made from this value", "is not supported")


def check_length(run: Run, length: int) -> None:
    if length > LONGEST_TEXT:
        run.exceed("A string", f"is over {LONGEST_TEXT >> 10} kB long")
    run.spend(length // 256)


def _written(run: Run, value: Value) -> str | None:
    """Floats are left out: they are only shown, and an edit to one should not compile afresh."""
    if isinstance(value, str | Null):
        return value if isinstance(value, str) else ""
    if not isinstance(value, Node) or value.kind > Kind.LONG:
        return None
    number = run.settled(value)
    if number is None:
        return None
    return str(bool(number)) if value.kind is Kind.BOOL else f"{number:.0f}"


def _text(value: Value) -> str:
    """A string, or a char, which is a number here."""
    if isinstance(value, Node):
        return chr(int(value.known or 0) & 0xFFFF)
    return str(value)


def _joined(run: Run, separator: str, values: tuple[Value, ...]) -> Value:
    if len(values) == 1 and isinstance(values[0], Iterable):
        entries = values[0].entries(run)
        if any(not is_there.is_constant for is_there, _ in entries):
            return _not_worked_out(run)
        values = tuple(each for _, each in entries)
    parts = [part for each in values if (part := _written(run, each)) is not None]
    if len(parts) < len(values):
        return _not_worked_out(run)
    check_length(run, sum(len(part) + len(separator) for part in parts))
    return separator.join(parts)


@method("string.Concat")
def concatenate(run: Run, *values: Value) -> Value:
    return _joined(run, "", values)


@method("string.Join")
def join(run: Run, separator: str | Node, *values: Value) -> Value:
    return _joined(run, _text(separator), values)


@method("string.Format")
def formatted(run: Run, format: str, *args: Value) -> Value:
    parts: list[Value] = []
    end = 0
    for match in _PLACEHOLDER.finditer(format):
        if match[2] or (match[1] and int(match[1]) >= len(args)):
            return _not_worked_out(run)
        parts += [format[end : match.start()], args[int(match[1])] if match[1] else match[0][0]]
        end = match.end()
    return _joined(run, "", (*parts, format[end:]))


@getter("string.Length")
def length(this: str) -> Node:
    return constant(len(this))


@getter("string.item")
def character(run: Run, this: str, index: Int) -> Value:
    part = substring(run, this, index, constant(1))
    return constant(ord(part)) if isinstance(part, str) else part


@method("string.Substring")
def substring(run: Run, this: str, start_index: Int, length: Int | None = None) -> Value:
    start, size = run.settled(start_index), run.settled(length or len(this) - start_index)
    if start is None or size is None:
        return _not_worked_out(run)
    if not 0 <= start <= start + size <= len(this):
        return run.unknown("An index of a string", "is out of range", Severity.EXCEPTION)
    return this[int(start) : int(start + size)]


@method("string.IsNullOrEmpty")
def is_empty(value: str | Null) -> Node:
    return FALSE if isinstance(value, str) and value else TRUE


@method("string.IsNullOrWhiteSpace")
def is_blank(value: str | Null) -> Node:
    return FALSE if isinstance(value, str) and value.strip() else TRUE


def _register_search(name: str, search: Callable[[str, str], int]) -> None:
    @method(f"string.{name}")
    def searched(run: Run, this: str, value: str | Node, comparison_type: Int = _EXACT) -> Node:
        run.spend(len(this) // 64)
        if (run.settled(comparison_type) or 0) % 2:
            return constant(search(this.lower(), _text(value).lower()))
        return constant(search(this, _text(value)))


_register_search("Contains", lambda text, part: part in text)
_register_search("StartsWith", str.startswith)
_register_search("EndsWith", str.endswith)
_register_search("IndexOf", str.find)
_register_search("LastIndexOf", str.rfind)
_register_search("CompareTo", lambda a, b: (a.lower() > b.lower()) - (a.lower() < b.lower()))


@method("string.Equals")
def equals(run: Run, this: str, value: str | Null, comparison_type: Int = _EXACT) -> Node:
    return are_equal(run, this, value, comparison_type)


@method("string.Equals")
def are_equal(run: Run, a: str | Null, b: str | Null, comparison_type: Int = _EXACT) -> Node:
    if isinstance(a, str) and isinstance(b, str) and (run.settled(comparison_type) or 0) % 2:
        return constant(a.lower() == b.lower())
    return constant(a == b)


@method("string.ToLower", "string.ToLowerInvariant")
def lower(this: str) -> str:
    return this.lower()


@method("string.ToUpper", "string.ToUpperInvariant")
def upper(this: str) -> str:
    return this.upper()


def _register_trim(name: str, trim: Callable[[str, str | None], str]) -> None:
    @method(f"string.{name}")
    def trimmed(this: str, *characters: Int) -> str:
        return trim(this, "".join(map(_text, characters)) or None)


_register_trim("Trim", str.strip)
_register_trim("TrimStart", str.lstrip)
_register_trim("TrimEnd", str.rstrip)


@method("string.Replace")
def replace(run: Run, this: str, old_value: str | Node, new_value: str | Node) -> str:
    old, new = _text(old_value), _text(new_value)
    check_length(run, len(this) + this.count(old) * (len(new) - len(old)))
    return this.replace(old, new)


@method("string.Split")
def split(run: Run, this: str, separator: str | Node = " ", *rest: Int) -> Value:
    """The options are told from further separators by their small numbers."""
    others = [_text(each) for each in rest]
    separators = [_text(separator), *(each for each in others if each > "\1")]
    parts = re.split("|".join(re.escape(each) for each in separators), this)
    check_size(run, len(parts))
    return new_array(run, Type("string"), [part for part in parts if part or "\1" not in others])
