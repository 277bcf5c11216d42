"""Locals and fields as things to read and write."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.scripting.csharp.syntax import VAR, Type
from workbench.scripting.evaluator.conversions import converted
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.objects import FieldCell
from workbench.scripting.graph.marks import Read, Written
from workbench.scripting.graph.nodes import Node, marked
from workbench.scripting.runtime.values import Cell, Place, Struct, Value, mapped

_MOST_MARKED = 4  # A larger struct, such as a friction curve, is not pinned member by member.


@dataclass
class CellPlace:
    run: Core
    cell: Cell
    is_copy: bool = False

    @property
    def type(self) -> Type:
        return self.cell.type

    def get(self) -> Value:
        cell = self.cell
        return read_field(self.run, cell) if isinstance(cell, FieldCell) else cell.value

    def set(self, value: Value) -> None:
        run, cell = self.run, self.cell
        value = converted(run, value, cell.type)
        if cell.type is VAR and isinstance(cell.value, Node) and isinstance(value, Node):
            value = value.to(cell.value.kind)
        elif cell.type is VAR and isinstance(cell.value, Node | Struct):
            value = run.like(cell.value, value)
        if isinstance(cell, FieldCell) and cell.path:
            value = _noted(run, cell, value)
        run.flow.write(cell, value)


@dataclass
class Computed:
    """A property, an item, or a value that only stands where a place could."""

    get: Callable[[], Value]
    set: Callable[[Value], None] = lambda value: None
    type: Type = VAR
    is_copy: bool = False  # It is no variable, so what a struct's method changes in it is lost.


def is_copy(place: Place) -> bool:
    return getattr(place, "is_copy", False)


def type_of_place(place: Place) -> Type:
    return getattr(place, "type", VAR)


def held(value: Value) -> Place:
    return Computed(lambda: value, is_copy=True)


def declare(run: Core, name: str, type_: Type, value: Value) -> Cell:
    activation = run.activation
    if value is not None:
        value = converted(run, value, type_)
    if activation.pauses and (kept := activation.pauses.local(name, type_, value)):
        return kept  # type: ignore[no-any-return]
    cell = activation.scope.names[name] = Cell(value, type_, name, run.flow.stamp)
    return cell


def read_field(run: Core, cell: FieldCell) -> Value:
    value = cell.value
    if not cell.read_name or not isinstance(value, Node | Struct):
        return value
    # A control takes the place only of reads in play, so those are not start-up's.
    if cell.seen is not value or cell.seen_starting is not run.is_starting:
        cell.seen_starting = run.is_starting
        doubted = mapped(value, lambda n, _: marked(n, cell.doubt)) if cell.doubt else value
        cell.seen, cell.shown = (
            value,
            as_member(run, doubted, cell.read_name, cell.type, cell.owner),
        )
    return cell.shown


def as_member(
    run: Core, value: Value, name: str, type_: Type, owner: str, is_field: bool = True
) -> Value:
    if isinstance(value, Struct) and len(value.values) > _MOST_MARKED:
        return value
    run.members[name] = type_
    return mapped(value, lambda n, path: run.read(n, Read(name + path, owner, is_field)))


def _noted(run: Core, cell: FieldCell, value: Value) -> Value:
    """A script writes to one of its own serialized fields."""
    kept = {id(each) for each in getattr(cell.shown, "values", ())}
    return mapped(
        value,
        lambda n, path: n if id(n) in kept else marked(n, Written(cell.path + path, run.where)),
    )
