"""What a C# expression stands for. Numbers, bools, chars and enums are nodes; strings are str."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Protocol, Self, TypeAlias

from workbench.scripting.csharp.syntax import OBJECT, VAR, Type
from workbench.scripting.graph.marks import Doubt, Read
from workbench.scripting.graph.nodes import Kind, Node, constant, marked
from workbench.scripting.limits import MOST_ITEMS
from workbench.scripting.remarks import Remark, ScriptError

Value: TypeAlias = Any
KINDS = {
    "bool": Kind.BOOL,
    **dict.fromkeys(("int", "short", "ushort", "byte", "sbyte", "char"), Kind.INT),
    **dict.fromkeys(("long", "ulong", "uint"), Kind.LONG),
    "float": Kind.FLOAT,
    "double": Kind.DOUBLE,
}
# The car that is opened is the player's own, so these are true where other unknowns are false.
_OF_THE_HOST = frozenset(
    (
        *("isowner", "isowned", "ismine", "islocalplayer", "isspawned", "hasauthority"),
        *("hasinputauthority", "hasstateauthority", "isserver", "ishost", "isclient"),
    )
)
KIND_NAMES = ("bool", "int", "long", "float", "double")


@dataclass(frozen=True)
class Null:
    type: Type = field(default=OBJECT, compare=False)
    name: str = field(default="", compare=False)  # Of a field that nothing was ever put in.
    owner: str = field(default="", compare=False)  # The key of the script that has that field.


NULL = Null()


@dataclass(frozen=True)
class Unknown:
    """Whatever comes of code that is not read, such as audio, UI or a package. It is not null."""

    doubt: Doubt
    name: str = ""  # By which it can be pinned, such as "Car.IsOwner".

    is_object: bool = False  # So it is true as a condition.
    as_number: Node | None = None  # Where it stands for more than a plain 0.
    as_text: str | None = None  # What it is taken to equal.
    read: Callable[[Node, Read], Node] = field(default=marked, compare=False)  # Knows the pins.

    def number(self, kind: Kind) -> Node:
        if self.as_number is not None and not self.name:  # Its operands carry the doubt.
            return self.as_number.to(kind)
        if kind is Kind.BOOL and self.name.rpartition(".")[2].lower() in _OF_THE_HOST:
            why = "is the network's, and is taken as true, as for the host's own car"
            remark = Remark(f"`{self.name}`", why, self.doubt.remark.where)
            return self.read(marked(constant(True), Doubt(remark)), Read(self.name, is_field=False))
        given = constant(0, kind) if self.as_number is None else self.as_number.to(kind)
        default = marked(given, self.doubt)
        return self.read(default, Read(self.name, is_field=False)) if self.name else default

    def as_object(self) -> "Unknown":
        return self if self.is_object else replace(self, is_object=True)

    def member(self, name: str) -> "Unknown":
        path = f"{self.name}.{name}" if 0 < len(self.name) < 200 else ""
        return Unknown(self.doubt, path, read=self.read)


class Cell:
    """A variable, a field or an item. Only `Flow` changes its value."""

    __slots__ = ("born", "name", "type", "value")

    def __init__(self, value: Value, type_: Type = VAR, name: str = "", born: int = -1) -> None:
        self.value, self.type, self.name = value, type_, name
        self.born = born  # For a local; -1 for what can outlive a step.


class Place(Protocol):
    """What can be assigned to, or passed as `ref` or `out`."""

    def get(self) -> Value: ...

    def set(self, value: Value) -> None: ...


class Struct:
    """A value type, which is never changed: an assignment to a member makes a new one.

    A subclass annotates its members, in order, and they become its attributes.
    """

    __slots__ = ("values",)
    names: tuple[str, ...] = ()
    type_names: tuple[str, ...] = ()
    known: ClassVar[dict[str, type["Struct"]]] = {}
    blank: ClassVar[Callable[[], "Struct"]]  # What `default` gives.

    def __init__(self, *values: Value) -> None:
        self.values = values

    def __init_subclass__(cls, defaults: Iterable[Value] | None = None) -> None:
        """One of Unity's structs has the class's name. Its members are floats unless it says."""
        if "__init__" in vars(cls):
            return
        cls.names, cls.type_names = tuple(vars(cls)["__annotations__"]), (cls.__name__,)
        for index, name in enumerate(cls.names):
            setattr(cls, name, property(lambda self, index=index: self.values[index]))  # type: ignore[misc]
        blank = cls(*(defaults or [constant(0.0)] * len(cls.names)))
        cls.blank = staticmethod(lambda: blank)
        Struct.known[cls.__name__] = cls

    def rebuilt(self, values: Iterable[Value]) -> Self:
        return type(self)(*values)

    def with_member(self, name: str, value: Value) -> Self:
        pairs = zip(self.names, self.values, strict=True)
        return self.rebuilt(value if each == name else old for each, old in pairs)

    def is_like(self, other: Value) -> bool:
        return type(other) is type(self) and len(other.values) == len(self.values)


class Tuple(Struct):
    """Also an anonymous object. Its members are Item1 and so on, whatever else they are called."""

    type_names = ("()",)

    def __init__(self, *values: Value, names: Iterable[str] = ()) -> None:
        self.values = values
        self.size = size_of(values)
        given = (*names, *[""] * len(values))
        self.names = tuple(given[i] or f"Item{i + 1}" for i in range(len(values)))

    def rebuilt(self, values: Iterable[Value]) -> Self:
        return type(self)(*values, names=self.names)


class Object:
    """An instance of a class, with identity. The library finds its members by `type_names`."""

    type_names: tuple[str, ...] = ()  # Its own, and then those that it derives from.


@dataclass(frozen=True)
class Function:
    """A delegate: a method of some object, a lambda, or several that are called in turn."""

    targets: tuple[Any, ...]
    type_names = ("Delegate",)


@dataclass(frozen=True)
class TypeValue:
    """What `typeof` gives."""

    type: Type
    type_names = ("Type",)


@dataclass(frozen=True, eq=False)
class Either:
    """One of several objects or strings. Exactly one of the conditions holds."""

    options: tuple[tuple[Node, Value], ...]

    @property
    def size(self) -> int:
        return size_of(value for _, value in self.options)


def size_of(members: Iterable[Value]) -> int:
    """A struct that is put into itself again and again would double each time."""
    size = 1 + sum(getattr(each, "size", 1) for each in members if not isinstance(each, Object))
    if size > MOST_ITEMS:
        raise ScriptError("A struct or a tuple", f"holds over {MOST_ITEMS:,} values")
    return size


def type_names_of(value: Value) -> tuple[str, ...]:
    if isinstance(value, Node):
        return (KIND_NAMES[value.kind],)
    return ("string",) if isinstance(value, str) else getattr(value, "type_names", ())


def mapped(value: Value, change: Callable[[Node, str], Node], path: str = "") -> Value:
    """A number, or a struct with each of its numbers changed. `change` also gets its path."""
    if isinstance(value, Node):
        return change(value, path)
    if isinstance(value, Struct):
        members = zip(value.names, value.values, strict=True)
        return value.rebuilt([mapped(each, change, f"{path}.{name}") for name, each in members])
    return value


def shaped_like(example: Value, unknown: Unknown) -> Value:
    """An unknown value as a number or a struct, whichever the example is."""
    if isinstance(example, Node):
        return unknown.number(example.kind)
    if isinstance(example, Struct):
        members = zip(example.names, example.values, strict=True)
        return example.rebuilt([shaped_like(each, unknown.member(name)) for name, each in members])
    return unknown
