"""A coroutine is the yield that it waits at, a timer, and its locals. Each call site has one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from workbench.scripting.csharp.syntax import VAR, Syntax, Type
from workbench.scripting.evaluator.calls import run_body
from workbench.scripting.evaluator.conversions import condition
from workbench.scripting.evaluator.core import Core
from workbench.scripting.evaluator.objects import Routine, Scope, Script
from workbench.scripting.graph.nodes import FALSE, TRUE, Kind, Node, constant, most
from workbench.scripting.library.collections.items import array_of_entries
from workbench.scripting.library.scene.timing import Seconds, WaitFor, WaitForFixedUpdate
from workbench.scripting.runtime.values import Cell, Object, Value

_A_MOMENT = 1e-6  # Less than any frame, s.
_VOID = Type("void")


class Coroutine(Object):
    type_names = ("Coroutine",)
    is_lasting = True

    def __init__(self, run: Core, script: Script, routine: Routine) -> None:
        self._run, self.script, self.method = run, script, routine.method
        self._activation = routine.activation
        self._name = f"{routine.method.owner.name}.{routine.method.name}"
        self._locals = Scope(routine.activation.scope.parent)
        self.stage = run.cell(constant(0), name=f"{self._name} stage")  # 0, or a yield from 1 on.
        self._due = run.cell(constant(0, Kind.DOUBLE), name=f"{self._name} timer")
        self._awaited: dict[int, Value] = {}  # By stage.

    def local(self, name: str, type_: Type, value: Value, first: Value = None) -> Cell:
        run = self._run
        if name not in self._locals.names:
            blank = run.blank_like(value) if first is None else first
            self._locals.names[name] = run.cell(blank, type_, f"{self._name} {name}")
        cell: Cell = self._locals.names[name]
        cell.type = type_
        if value is not None:
            run.flow.write(cell, value)
        return cell

    def start(self, routine: Routine) -> None:
        for name, argument in routine.activation.scope.names.items():
            if isinstance(argument, Cell):
                self.local(name, argument.type, argument.value)
        self._go_on(None)

    def resume(self, kind: type | None) -> None:
        """From a wait of this kind; None for the waits that end with a frame."""
        run, stage = self._run, self.stage.value
        is_due = run.port("time", Kind.DOUBLE) >= self._due.value
        for number, awaited in self._waits():
            if (type(awaited) if type(awaited) in _APART else None) is not kind:
                continue

            def go_on(number: int = number, awaited: Value = awaited) -> None:
                is_over = TRUE if kind is WaitForFixedUpdate else self._is_over(awaited, is_due)
                run.flow.branch(is_over, lambda: self._go_on(self.method.yields[number - 1]))

            run.flow.branch(stage.equals(number), go_on)

    def _waits(self) -> Iterator[tuple[int, Value]]:
        """Also those that are found meanwhile, or each yield would cost a walk of its own."""
        done = 0
        while more := list(self._awaited.items())[done:]:
            done += len(more)
            yield from more

    def _is_over(self, awaited: Value, is_due: Node) -> Node:
        if isinstance(awaited, Coroutine):
            is_finished: Node = awaited.stage.value.equals(0)
            return is_finished
        if isinstance(awaited, WaitFor):
            holds = condition(self._run, self._run.call(awaited.test))
            return is_due & (holds if awaited.is_until else ~holds)
        return is_due

    def _go_on(self, place: Syntax | None) -> None:
        run = self._run
        run.flow.write(self.stage, constant(0))
        if sum(self.method is each for each, _ in run.calls) > 2:
            run.exceed(f"`{self.method.name}`", "starts itself without a pause")
        outer, where = run.activation, run.where
        run.activation = replace(self._activation, scope=self._locals, pauses=self, seeking=place)
        run.calls.append((self.method, where))
        try:
            assert self.method.body
            run.caught(lambda: run_body(run, self.method.body, _VOID))  # type: ignore[arg-type]
        finally:
            run.calls.pop()
            run.activation, run.where = outer, where

    def pause(self, statement: Syntax, expression: Syntax) -> None:
        run, activation = self._run, self._run.activation
        if activation.seeking:
            activation.seeking = None
            return
        awaited = run.evaluate(expression)
        if isinstance(awaited, Routine):
            awaited = start(run, self.script, awaited)
        number = self.method.yields.index(statement) + 1
        run.is_stale |= number not in self._awaited
        self._awaited[number] = awaited
        seconds = run.flow.each(awaited, lambda e: e.seconds if isinstance(e, Seconds) else None)
        wait = _A_MOMENT if seconds is None else most(seconds, _A_MOMENT)

        def stop_here() -> None:
            run.flow.write(self._due, run.port("time", Kind.DOUBLE) + wait)
            run.flow.write(self.stage, constant(number))
            assert activation.returning
            run.flow.leave(activation.returning)

        is_done = awaited.stage.value.equals(0) if isinstance(awaited, Coroutine) else FALSE
        run.flow.branch(~is_done, stop_here)


_APART = (WaitForFixedUpdate, Coroutine)


def resume_all(run: Core, after_physics: bool) -> None:
    """One that waits for another goes on as soon as that ends."""
    coroutines = run.singles(Coroutine)
    own = WaitForFixedUpdate if after_physics else None
    for kind, in_order in ((own, coroutines), (Coroutine, coroutines[::-1])):
        for each in in_order:
            run.as_callback(each.script, partial(each.resume, kind))


def start(run: Core, script: Script, routine: Routine) -> Coroutine:
    key = script, routine.method, routine.activation.this, run.where
    coroutine = run.single(key, lambda: Coroutine(run, script, routine))
    coroutine.start(routine)
    return coroutine


def stop(run: Core, script: Script, which: Value = None) -> None:
    def stop_each(meant: Value) -> None:
        for each in run.singles(Coroutine):
            is_named = isinstance(meant, Routine) and meant.method is each.method
            if each.script is script and (is_named or meant in (None, each, each.method.name)):
                run.flow.write(each.stage, constant(0))

    run.flow.each(which, stop_each)


@dataclass
class _Collector:
    """Takes an iterator's items, all at once."""

    run: Core
    entries: list[tuple[Cell, Value]]
    born: int
    is_lasting = False

    def local(self, name: str, type_: Type, value: Value) -> None:
        return None

    def pause(self, statement: Syntax, expression: Syntax) -> None:
        is_there = Cell(FALSE, born=self.born)
        self.entries.append((is_there, self.run.evaluate(expression)))
        self.run.flow.write(is_there, TRUE)


def iterated(run: Core, routine: Routine) -> Value:
    collector, method = _Collector(run, [], run.flow.stamp), routine.method
    outer, run.activation = run.activation, replace(routine.activation, pauses=collector)
    try:
        assert method.body
        run_body(run, method.body, _VOID)
        returns = run.resolve(method.returns)
    finally:
        run.activation = outer
    entries = [(cell.value, item) for cell, item in collector.entries]
    return array_of_entries(run, returns.arguments[0] if returns.arguments else VAR, entries)
