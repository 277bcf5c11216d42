"""The values that the user's own declarations give rise to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from workbench.scripting.csharp.classes import Class, Method
from workbench.scripting.csharp.classes import Field as Declared
from workbench.scripting.csharp.syntax import Syntax, Type
from workbench.scripting.graph.marks import Doubt
from workbench.scripting.library.scene.objects import SceneComponent
from workbench.scripting.runtime.flow import Target
from workbench.scripting.runtime.values import Cell, Object, Place, Struct, Value, size_of
from workbench.scripting.world import Data

Generics = Mapping[str, Type]  # What each type parameter stands for.


class FieldCell(Cell):
    __slots__ = ("doubt", "owner", "path", "read_name", "seen", "seen_starting", "shown")

    def __init__(self, value: Value, type_: Type, name: str, owner: str, path: str = "") -> None:
        super().__init__(value, type_, name)
        self.read_name, self.owner, self.path = name, owner, path
        self.doubt: Doubt | None = None  # In a script that stands in.
        self.seen: Value = None  # The last value that was read.
        self.shown: Value = None  # The same with its marks.
        self.seen_starting = True


class Instance(Object):
    """Its fields get their cells when they are first used."""

    def __init__(self, cls: Class, generics: Generics, outside: tuple[str, ...]) -> None:
        self.cls, self.generics, self.type_names = cls, generics, outside
        self.cells: dict[Declared, FieldCell] = {}
        self.stored: Mapping[str, Data] | None = None  # For one that Unity makes from a file.
        self.path = ""  # Where the car has its fields.
        self.script_key = ""  # Of the script that it is, or is stored in.
        self.doubt: Doubt | None = None


class Script(Instance, SceneComponent):
    """A MonoBehaviour or a ScriptableObject."""


class UserStruct(Struct):
    def __init__(self, cls: Class, generics: Generics, names: tuple[str, ...], *values: Value):
        self.cls, self.generics, self.names, self.values = cls, generics, names, values
        self.size = size_of(values)

    def rebuilt(self, values: Iterable[Value]) -> Self:
        return type(self)(self.cls, self.generics, self.names, *values)

    def is_like(self, other: Value) -> bool:
        return isinstance(other, UserStruct) and other.cls is self.cls


@dataclass(frozen=True)
class Named:
    """A type or a namespace where an expression could stand."""

    type: Type
    cls: Class | None = None


@dataclass(frozen=True)
class Ref:
    """An argument that is passed with `ref` or `out`."""

    place: Place
    is_out: bool = False

    def get(self) -> Value:
        return self.place.get()

    def set(self, value: Value) -> None:
        self.place.set(value)


class Arguments(NamedTuple):
    values: tuple[Value, ...] = ()
    names: tuple[str, ...] = ()  # Empty, or one for each value, which is empty unless it is named.
    types: tuple[Type, ...] = ()
    written: Syntax | None = None


@dataclass(eq=False)
class Scope:
    parent: "Scope | None" = None
    names: dict[str, Value] = field(default_factory=dict)  # A cell, a place or a local function.

    def find(self, name: str) -> Value:
        """None if neither this nor one round it has the name."""
        scope = self
        while name not in scope.names and scope.parent:
            scope = scope.parent
        return scope.names.get(name)


@dataclass(eq=False)
class Activation:
    """One call of a method."""

    owner: Class
    this: Value = None  # For a struct's method, the place that holds it.
    generics: Generics = field(default_factory=dict)
    scope: Scope = field(default_factory=Scope)
    method: Method | None = None
    returning: Target | None = None
    breaking: Target | None = None
    continuing: Target | None = None
    jump: Callable[[Value], None] | None = None  # To a case of the switch that is being walked.
    jumps: tuple[Syntax, ...] = ()  # The `goto`s that led here.
    pauses: Value = None  # What takes a coroutine's or an iterator's yields.
    seeking: Syntax | None = None  # The yield from which a coroutine is about to go on.
    bound: Value = None  # What stands before the `?.` that is being walked.


@dataclass(frozen=True)
class Closure:
    syntax: Syntax
    this: Value
    method: Method = field(compare=False)
    around: Activation = field(compare=False)
    scope: Scope = field(compare=False)
    made_in: Scope | None = None  # At start-up. In play, those from one place count as the same.


@dataclass(frozen=True)
class MethodGroup:
    receiver: Value  # Or the `Named` type of a static method.
    name: str


@dataclass(frozen=True, eq=False)
class Routine(Object):
    """A call of a method that yields, before any of it has run."""

    method: Method
    activation: Activation
    type_names = ("IEnumerator",)
