"""tree-sitter's tree, turned into Python objects only where it is looked at."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from time import thread_time
from typing import TYPE_CHECKING, NamedTuple

from workbench.common.files import decoded
from workbench.scripting import limits
from workbench.scripting.csharp.directives import resolved
from workbench.scripting.remarks import ScriptError, Where

if TYPE_CHECKING:
    import tree_sitter

_ESCAPE = re.compile(r"\\(?:u(\w{4})|x([0-9a-fA-F]{1,4})|(.))", re.DOTALL)
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufeff]")  # C# ignores them in a name.
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "0": "\0"}
_ALIASES = {
    "Single": "float",
    "Double": "double",
    "Int32": "int",
    "Int64": "long",
    "decimal": "double",
    "Boolean": "bool",
    "String": "string",
    "Int16": "short",
    "Byte": "byte",
    "SByte": "sbyte",
    "UInt16": "ushort",
    "UInt32": "uint",
    "UInt64": "ulong",
}


class Type(NamedTuple):
    """A type as it is written. An array is "[]" of its item, and a nullable "?" of its value."""

    name: str
    arguments: tuple["Type", ...] = ()
    qualifier: str = ""  # What stands before the name, such as a namespace or an outer class.
    labels: tuple[str, ...] = ()  # Of a tuple's items. A tuple is named "()".
    rank: int = 1  # Of an array.


VAR, OBJECT = Type("var"), Type("object")


class Syntax:
    def __init__(self, node: "tree_sitter.Node", source: bytes, file: str, depth: int) -> None:
        self._node, self._source, self.file, self._depth = node, source, file, depth
        self.kind = node.type
        if depth > limits.DEEPEST_SYNTAX:
            raise ScriptError(
                "The code", f"is nested over {limits.DEEPEST_SYNTAX} deep", self.where
            )

    @cached_property
    def where(self) -> Where:
        return Where(self.file, self._node.start_point[0] + 1)

    @cached_property
    def span(self) -> range:
        return range(self._node.start_byte, self._node.end_byte)

    @cached_property
    def text(self) -> str:
        return self._source[self._node.start_byte : self._node.end_byte].decode(errors="replace")

    @cached_property
    def parts(self) -> list[tuple[str, "Syntax"]]:
        """Keywords and signs too, each with the name of the field that it fills, if any."""
        node, inner = self._node, (self._source, self.file, self._depth + 1)
        return [
            (node.field_name_for_child(i) or "", Syntax(child, *inner))
            for i, child in enumerate(node.children)
            if not child.is_extra
        ]

    @cached_property
    def children(self) -> list["Syntax"]:
        """Without keywords and signs, but for those that are a whole expression."""
        return [p for _, p in self.parts if p._node.is_named or p.kind in ("this", "base")]

    @cached_property
    def _fields(self) -> dict[str, "Syntax"]:
        return dict(reversed(self.parts))

    def __getitem__(self, field: str) -> "Syntax":
        if field not in self._fields:
            raise ScriptError(self.quoted, "is not supported", self.where)
        return self._fields[field]

    def get(self, field: str) -> "Syntax | None":
        return self._fields.get(field)

    def all(self, field: str) -> list["Syntax"]:
        return [part for name, part in self.parts if name == field and part.kind != ","]

    def of_kind(self, *kinds: str) -> list["Syntax"]:
        return [part for _, part in self.parts if part.kind in kinds]

    def first(self, *kinds: str) -> "Syntax | None":
        return next((part for _, part in self.parts if part.kind in kinds), None)

    def after(self, sign: str) -> "Syntax | None":
        """What follows a sign, such as the value after "="."""
        kinds = [part.kind for _, part in self.parts[:-1]]
        return self.parts[kinds.index(sign) + 1][1] if sign in kinds else None

    def descendants(self) -> Iterator["Syntax"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    @property
    def quoted(self) -> str:
        line = " ".join(self.text[:200].split())
        return f"`{line if len(line) <= 60 else line[:59] + '…'}`"

    @cached_property
    def name(self) -> str:
        """Of an identifier, with or without type arguments."""
        return (self.children[0] if self.kind == "generic_name" else self).text.removeprefix("@")

    @cached_property
    def type_arguments(self) -> tuple[Type, ...]:
        listed = self.first("type_argument_list")
        return tuple(each.type for each in listed.children) if listed else ()

    @cached_property
    def type(self) -> Type:
        """The type that this piece of syntax names."""
        match self.kind:
            case "array_type":
                return Type("[]", (self["type"].type,), rank=len(self["rank"].of_kind(",")) + 1)
            case "nullable_type":
                return Type("?", (self["type"].type,))
            case "ref_type" | "scoped_type":
                return self["type"].type
            case "tuple_type":
                items = self.children
                labels = tuple(n.name if (n := each.get("name")) else "" for each in items)
                return Type("()", tuple(each["type"].type for each in items), labels=labels)
            case "qualified_name" | "member_access_expression" | "alias_qualified_name":
                qualifier = self.children[0].text.rpartition("::")[2]
                return self["name"].type._replace(qualifier=qualifier.removeprefix("global"))
        return Type(_ALIASES.get(self.name, self.name), self.type_arguments)

    @cached_property
    def string(self) -> str:
        """What a string or a character literal stands for."""
        if self.text.startswith("@"):
            return self.text[2:-1].replace('""', '"')
        return unescaped(self.text[1:-1])


def unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[3]:
            return _ESCAPED.get(escape[3], escape[3])
        digits = escape[1] or escape[2]
        is_letter = re.fullmatch("[0-9a-fA-F]+", digits) and not 0xD800 <= int(digits, 16) < 0xE000
        return chr(int(digits, 16)) if is_letter else "\ufffd"

    return _ESCAPE.sub(character, text)


def _root_of(source: bytes, file: str) -> "tree_sitter.Node":
    """Some broken text would take hours, so the parser gets it in pieces, and none when late."""
    import tree_sitter  # Our own cars need none.
    import tree_sitter_c_sharp

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_c_sharp.language()))
    deadline = thread_time() + limits.MOST_PARSING_SECONDS

    def piece(start: int, _: object) -> bytes:
        return source[start : start + 4096] if thread_time() < deadline else b""

    root = parser.parse(piece).root_node
    if thread_time() >= deadline:
        why = f"takes over {limits.MOST_PARSING_SECONDS:g} s to parse"
        raise ScriptError("The script", why, Where(file))
    return root


def parse(source: bytes, file: str, symbols: Collection[str] = ()) -> Syntax:
    """Broken syntax is a ScriptError that names the line."""
    source = source if source.isascii() else _INVISIBLE.sub("", decoded(source)).encode()
    source = resolved(source, symbols)
    root = _root_of(source, file)
    if not root.has_error:
        return Syntax(root, source, file, 0)
    node = root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    why = f"has a syntax error: {node.type} is missing" if node.is_missing else "has a syntax error"
    # An error that swallows much of the file ends about where the parser was stopped.
    row = (node.end_point if node.end_point[0] - node.start_point[0] > 2 else node.start_point)[0]
    raise ScriptError("The script", why, Where(file, row + 1))
