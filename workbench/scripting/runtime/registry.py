"""How the library declares Unity's and .NET's members, for the evaluator to find by name.

    @getter("Vector3.magnitude")
    def magnitude(this: Vector3) -> Node: ...

    @method("Mathf.Lerp", "math.lerp")
    def lerp(a: Float, b: Float, t: Float) -> Node: ...

A function may begin with `run`, and then `this` unless the member is static. Its annotations say
what it takes, and arguments are converted to suit. Of several functions with one name, the one
that needs least conversion is called. C#'s `maxDistance:` finds `max_distance`. An argument that
is an `Either` is taken apart, and one that is unknown is given as numbers or makes the result
unknown, except where the annotation is `Value`.

Beside members there are "Type.new", "Type.item" for an indexer, "operator +" for any operands,
"Type.from" for an implicit conversion, and "Type.load" (run, data, type, path) for a file's value.
"Type.derive" (run, script) is told of each of the user's scripts that derives from a package's.
A `Place` takes `ref` and `out`; as `this`, it lets a struct's method change the struct.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from workbench.scripting.graph.nodes import Kind, Node, constant

Bool = Annotated[Node, Kind.BOOL]
Int = Annotated[Node, Kind.INT]
Float = Annotated[Node, Kind.FLOAT]
Double = Annotated[Node, Kind.DOUBLE]

Implementation = TypeVar("Implementation", bound=Callable[..., Any])
Table = defaultdict[str, list[Callable[..., Any]]]
METHODS: Table = defaultdict(list)
GETTERS: Table = defaultdict(list)
SETTERS: Table = defaultdict(list)
TYPES: set[str] = set()
REPLACED: set[str] = set()  # The library stands for these even where a project has their source.
ENUMS: dict[str, dict[str, int]] = {}


def _registrar(table: Table, names: tuple[str, ...]) -> Callable[[Implementation], Implementation]:
    def register(function: Implementation) -> Implementation:
        for name in names:
            table[name].append(function)
            TYPES.add(name.rpartition(".")[0])
        return function

    return register


def method(*names: str) -> Callable[[Implementation], Implementation]:
    return _registrar(METHODS, names)


def getter(*names: str) -> Callable[[Implementation], Implementation]:
    return _registrar(GETTERS, names)


def setter(*names: str) -> Callable[[Implementation], Implementation]:
    return _registrar(SETTERS, names)


def constants(type_name: str, **values: Any) -> None:
    """Static members that never change. Python's numbers are taken as C#'s literals."""
    for name, value in values.items():
        held = constant(value) if isinstance(value, int | float) else value
        getter(f"{type_name}.{name}")(_giving(held))


def enum(type_name: str, **values: int) -> None:
    ENUMS[type_name] = values
    constants(type_name, **values)


def _giving(value: Any) -> Callable[[], Any]:
    return lambda: value
