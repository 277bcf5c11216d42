"""Unity's binary assets, formats 17 to 22, which describe their own layout in type trees."""

import struct
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from physics.core.params import InputError
from workbench.common.lfs import refuse_pointer

FORMATS = range(17, 23)
MOST_ROWS = 100_000  # Of types, objects or other files, and of nodes in all the trees.
MOST_VALUES = 3_000_000  # That are walked one by one, in the whole file.
DEEPEST = 50
_SCRIPT = 114
_DAMAGED = "it is damaged; restore it from version control, or save it again in Unity"


@dataclass(eq=False)
class _Node:
    name: str  # Empty for Unity's stock names, such as m_Name, which the file does not spell.
    size: int
    is_array: bool
    is_aligned: bool  # The next value starts at a multiple of 4.
    children: list["_Node"] = field(default_factory=list)

    @cached_property
    def is_plain(self) -> bool:
        """Whether each value takes just `size` bytes."""
        is_even = not (self.is_array or self.is_aligned) and self.size > 0
        return is_even and all(child.is_plain for child in self.children)


class Rows(NamedTuple):
    """An array whose items all have one size."""

    length: int
    data: memoryview


class _Cursor:
    def __init__(self, data: memoryview, at: int = 0) -> None:
        self.data, self.at = data, at

    def take(self, size: int) -> memoryview:
        if not 0 <= size <= len(self.data) - self.at:
            raise InputError(_DAMAGED)
        self.at += size
        return self.data[self.at - size : self.at]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def count(self, most: int = MOST_ROWS) -> int:
        if not 0 <= (count := int(self.unpack("<i")[0])) <= most:
            raise InputError(_DAMAGED)
        return count

    def skip_text(self) -> None:
        if (end := bytes(self.data[self.at : self.at + 1024]).find(0)) < 0:
            raise InputError(_DAMAGED)
        self.at += end + 1

    def align(self) -> None:
        self.at += -self.at % 4


class BinaryFile:
    """A value is its bytes, a dict by field name, `Rows`, or a list of values."""

    def __init__(self, data: bytes) -> None:
        refuse_pointer(data)
        cursor = _Cursor(memoryview(data))
        self._format, start = cursor.unpack(">8xII4x")
        if self._format not in FORMATS:
            raise InputError("its format is not that of Unity 2017 to 6; save it again in Unity")
        if self._format >= 22:
            (start,) = cursor.unpack(">12xq8x")
        cursor.skip_text()
        if not cursor.unpack("<4x?")[0]:
            raise InputError("it comes from a built game; use the project's own file")
        self._nodes_left, self._values_left = MOST_ROWS, MOST_VALUES
        types = [self._type(cursor) for _ in range(cursor.count())]
        self._objects: dict[int, tuple[int, _Node, memoryview]] = {}
        for _ in range(cursor.count()):
            cursor.align()
            file_id, offset, size, kind = cursor.unpack("<qqIi" if self._format >= 22 else "<qIIi")
            if kind not in range(len(types)) or start + offset < 0:
                raise InputError(_DAMAGED)
            body = _Cursor(cursor.data, start + offset).take(size)
            self._objects[file_id] = types[kind][0], types[kind][1], body
        for _ in range(cursor.count()):  # Scripts' classes.
            cursor.take(4)
            cursor.align()
            cursor.take(8)
        self.guids = [_guid(cursor) for _ in range(cursor.count())]  # A link's 1 is the first.

    def ids_of(self, class_id: int) -> list[int]:
        return [file_id for file_id, (kind, _, _) in self._objects.items() if kind == class_id]

    def read(self, file_id: int) -> Any:
        _, tree, data = self._objects[file_id]
        return self._value(tree, _Cursor(data))

    def _type(self, cursor: _Cursor) -> tuple[int, _Node]:
        (class_id,) = cursor.unpack("<i")
        cursor.take(35 if class_id == _SCRIPT else 19)
        count, text_size = cursor.count(self._nodes_left), cursor.count(len(cursor.data))
        self._nodes_left -= count
        layout = "<2xBB4xIi4xI" + "8x" * (self._format >= 19)
        rows = [cursor.unpack(layout) for _ in range(count)]
        text, trail = cursor.take(text_size), list[_Node]()
        for depth, kind, name_at, size, flags in rows:
            if depth > min(len(trail), DEEPEST) or (trail and not depth):
                raise InputError(_DAMAGED)
            name = bytes(text[name_at : name_at + 100]).partition(b"\0")[0].decode("latin-1")
            trail[depth:] = [_Node(name, size, bool(kind & 1), bool(flags & 0x4000))]
            if depth:
                trail[-2].children.append(trail[-1])
        if self._format >= 21:
            cursor.take(4 * cursor.count())
        if not trail:
            raise InputError(_DAMAGED)
        return class_id, trail[0]

    def _value(self, node: _Node, cursor: _Cursor) -> Any:
        self._values_left -= 1
        if self._values_left < 0:
            raise InputError(f"it holds over {MOST_VALUES:,} values")
        value: Any
        if node.is_array:
            if len(node.children) != 2:
                raise InputError(_DAMAGED)
            count, item = cursor.count(len(cursor.data) - cursor.at), node.children[1]
            if item.is_plain:
                value = Rows(count, cursor.take(count * item.size))
            else:
                value = [self._value(item, cursor) for _ in range(count)]
        elif len(node.children) == 1 and node.children[0].is_array:  # A vector or a string.
            value = self._value(node.children[0], cursor)
        elif node.children:
            value = {child.name: self._value(child, cursor) for child in node.children}
        else:
            value = cursor.take(node.size)
        if node.is_aligned:
            cursor.align()
        return value


def _guid(cursor: _Cursor) -> str:
    """A .meta file spells each byte with its low digit first."""
    cursor.skip_text()
    guid = bytes(cursor.take(20)[:16])
    cursor.skip_text()
    return guid[::-1].hex()[::-1]
