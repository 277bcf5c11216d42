"""In play each `new` has one object. Before it is made anew, those who hold it get a copy.

So `before = now; now = new Sample(x);` leaves two objects, as it does in C#.
"""

from collections.abc import Callable, Hashable, Iterator

from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.instances import field_cell
from workbench.scripting.evaluator.objects import Instance, Scope
from workbench.scripting.library.collections.items import Items
from workbench.scripting.runtime.flow import either
from workbench.scripting.runtime.values import Cell, Either, Struct, Value


def hand_over(
    run: Core, old: Value, key: Hashable, make: Callable[[], Value], age: int = 1
) -> None:
    if not isinstance(old, Instance | Items) or old not in run.lasting:
        return
    if not any(_holds(run, cell.value, old) for cell in _cells(run)):
        return
    if age > (2 if run.is_about_a_car() else 1):  # Each copy costs the compile a walk.
        why = "is not kept for so long after the next one is made"
        copy = run.single((key, age), lambda: run.unknown("An object that is made in play", why))
    else:
        copy = run.single((key, age), make)
        hand_over(run, copy, key, make, age + 1)
        _copy(run, old, copy)
    for cell in _cells(run):
        if _holds(run, cell.value, old):
            run.flow.write(cell, _replaced(cell.value, old, copy))


def _cells(run: Core) -> list[Cell]:
    """All that may hold an object that was made in play, but for callers' locals."""
    cells = list(dict.fromkeys((*run.changing, *run.flow.written(), *_locals(run))))
    run.spend(len(cells) // 10)
    return cells


def _locals(run: Core) -> Iterator[Cell]:
    scope: Scope | None = run.activation.scope if run.activation else None
    while scope:
        yield from (each for each in scope.names.values() if isinstance(each, Cell))
        scope = scope.parent


def _copy(run: Core, old: Instance | Items, copy: Value) -> None:
    if isinstance(old, Items):
        copy.fill(run, old.stored_entries(run))
        copy.shape = getattr(old, "shape", ())
        return
    copy.script_key = old.script_key
    for field, cell in old.cells.items():
        run.flow.write(field_cell(run, copy, field), cell.value)


def _holds(run: Core, value: Value, wanted: Value) -> bool:
    if isinstance(value, Either):
        return any(_holds(run, each, wanted) for _, each in run.flow.options(value))
    if isinstance(value, Struct):
        return any(_holds(run, each, wanted) for each in value.values)
    return value is wanted


def _replaced(value: Value, old: Value, new: Value) -> Value:
    if isinstance(value, Either):
        return either([(where, _replaced(each, old, new)) for where, each in value.options])
    if isinstance(value, Struct):
        return value.rebuilt([_replaced(each, old, new) for each in value.values])
    return new if value is old else value
