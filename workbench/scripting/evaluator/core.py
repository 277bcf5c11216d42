"""The evaluator's state, and what all its parts need: types, cells, doubts and limits."""

import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf
from time import thread_time
from typing import Any, NoReturn, TypeVar

from workbench.common.priority import give_way
from workbench.scripting import limits
from workbench.scripting.csharp.classes import Class, Field, Method
from workbench.scripting.csharp.project import Project
from workbench.scripting.csharp.syntax import VAR, Syntax, Type
from workbench.scripting.evaluator.objects import (
    Activation,
    Arguments,
    FieldCell,
    Generics,
    Instance,
    Named,
    Routine,
    Script,
)
from workbench.scripting.graph.linking import pinned_number
from workbench.scripting.graph.marks import Doubt, Read, Severity
from workbench.scripting.graph.nodes import FALSE, TRUE, Kind, Node, marked
from workbench.scripting.remarks import LimitError, Remark, ScriptError, Where
from workbench.scripting.runtime import registry
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.flow import Flow, PathEnded, Target
from workbench.scripting.runtime.values import KINDS, Cell, Object, Unknown, Value
from workbench.scripting.world import World

Made = TypeVar("Made")
Handler = TypeVar("Handler", bound=Callable[..., Any])
EXPRESSIONS: dict[str, Callable[..., Value]] = {}
STATEMENTS: dict[str, Callable[..., None]] = {}
NOT_READ = "is not read, so its default stands in"
NO_SOURCE = "has no source here, so what it does to the car is left out"
_ABOUT_A_CAR = re.compile(rb"Rigidbody\b|WheelCollider|Input\.Get|ReadValue|\.Translate")
_PLAIN = frozenset((*KINDS, "var", "void", "string", "object"))


def handles(table: dict[str, Any], *kinds: str) -> Callable[[Handler], Handler]:
    def register(function: Handler) -> Handler:
        table.update(dict.fromkeys(kinds, function))
        return function

    return register


class GivenUpError(Exception):
    """One call has used up its allowance."""


@dataclass
class Budget:
    """The steps are for all of a car's attempts. The clock is only a backstop, for each one."""

    steps: int = limits.MOST_STEPS
    reserve: int = 0  # Steps that this attempt may not use.
    deadline: float = inf

    def start_clock(self) -> None:
        self.deadline = thread_time() + limits.MOST_SECONDS


@dataclass(frozen=True)
class Given:
    """What a compile starts from."""

    world: World
    project: Project
    value_of: Callable[[str], float | None]  # The car's, by path.
    pins: Mapping[str, Any]
    starts: Mapping[str, Any]
    runs: Mapping[str, Any]
    bound: frozenset[str]  # The members to which controls are bound.
    joined: tuple[str, ...] = ()  # The keys of other scripts that are to run.
    throwing: frozenset[Remark] = frozenset()  # Exceptions that have been seen to affect physics.
    stand_ins: dict[str, Class] = field(default_factory=dict)  # By key, as they are made.
    is_thorough: bool = False  # Follows even long code that seems to have nothing to do with a car.


@dataclass
class Trace:
    """What one walk has noted beside its writes."""

    guards: list[Node] = field(default_factory=list)  # The graph holds while these keep `known`.
    effects: list[tuple[Node, Doubt]] = field(default_factory=list)  # Each with its condition.
    thrown: list[tuple[Node, Remark]] = field(default_factory=list)


class Core(Run):
    def __init__(self, given: Given, budget: Budget) -> None:
        self.given, self.budget = given, budget
        self.world, self.project = given.world, given.project
        self.flow, self.trace, self.casts = Flow(), Trace(), {}
        self.where = self.last_statement = Where()
        self.type_arguments: tuple[Type, ...] = ()
        self.is_starting = True
        self.section = ""  # Empty until the first frame.
        self.is_stale = False  # Something was found that the last walk should have known.
        self.activation: Activation = None  # type: ignore[assignment]
        self.calls: list[tuple[Method, Where]] = []  # That are under way, and from where.
        self.catching: list[Target] = []
        self.running: Script | None = None  # Whose callback this is.
        self.scripts = []
        self.wanted: dict[str, None] = {}  # Others that the car has subscribed to.
        self.members: dict[str, Type] = {}  # Of each name that a Read has.
        self.frame_actions: dict[Hashable, tuple[int, Callable[[], None]]] = {}
        self.step_actions: dict[Hashable, Callable[[], None]] = {}
        self.changing: list[Cell] = []  # The cells that a frame or a step changes.
        self.lasting: set[Object] = set()  # What those may hold from step to step.
        self._singles: dict[Hashable, Any] = {}
        self._allocations: defaultdict[Hashable, list[list[Sequence[Node]]]] = defaultdict(list)
        self._classes: dict[str, Class] = {}
        self._resolved: dict[tuple[Type, Class | None], Type] = {}
        self._about_a_car: dict[str, bool] = {}
        self.setting_up: set[Syntax] = set()  # Long `if`s that start-up took, and play may not.
        self.giving_up_at: int | None = None  # In the budget's steps.
        self.given_up: dict[Method, list[Cell]] = {}  # With what each had written by then.
        self._next_check = budget.steps

    # Walking.

    def evaluate(self, syntax: Syntax, hint: Type = VAR) -> Value:
        """`hint` is the type that is wanted, which `new()` and `default` take."""
        found = self.evaluate_name(syntax, hint)
        return found if type(found) is Node else self.as_value(found)

    def evaluate_name(self, syntax: Syntax, hint: Type = VAR) -> Value:
        """Also gives a type or a namespace."""
        self.budget.steps -= 1  # The next statement or call checks the limit.
        try:
            if handler := EXPRESSIONS.get(syntax.kind):
                return handler(self, syntax, hint)
            raise ScriptError(syntax.quoted, "is not supported", syntax.where)
        except ScriptError as error:
            return self.failed(error)

    def as_value(self, found: Value) -> Value:
        if isinstance(found, Named):
            name = f"{found.type.qualifier}.{found.type.name}" if not found.cls else ""
            return self.unknown_called(name.lstrip(".") or found.type.name)
        return self.unknown("The result", "is void") if found is None else found

    def execute(self, syntax: Syntax) -> None:
        self.where = self.last_statement = syntax.where
        self.spend(1)
        try:
            if handler := STATEMENTS.get(syntax.kind):
                return handler(self, syntax)
            raise ScriptError(syntax.quoted, "is not supported", syntax.where)
        except ScriptError as error:
            return self.unsupported(error)

    def unsupported(self, error: ScriptError) -> None:
        """A statement that is skipped could only matter in a file that deals with a car."""
        if self.is_about_a_car():
            self.affects_physics(self.failed(error))

    def is_about_a_car(self, file: str = "") -> bool:
        """Whether this file is, or else the one that is being walked."""
        file = file or self.where.file
        if file not in self._about_a_car:
            text = self.project.files.texts.get(file)
            self._about_a_car[file] = text is None or bool(_ABOUT_A_CAR.search(text))
        return self._about_a_car[file]

    def text_of(self, file: str) -> bytes:
        return self.project.files.texts.get(file, b"")

    def begin_walk(self, section: str) -> None:
        self.section = section
        self._allocations.clear()

    @contextmanager
    def beforehand(self) -> Iterator[None]:
        """For what Unity has done before any script runs, and we do when it is first needed."""
        saved = self.is_starting, self.section, self.catching, self.where, self.type_arguments
        self.is_starting, self.section, self.catching = True, "", []
        try:
            with self.flow.apart():
                yield
        finally:
            self.is_starting, self.section, self.catching, self.where, self.type_arguments = saved

    # Types. A resolved type that is the user's has its class's key as its qualifier.

    def resolved(self, written: Type, within: Class | None, generics: Generics) -> Type:
        if written.name in _PLAIN or written.qualifier.startswith("@"):
            return written
        if written.name in generics:
            return generics[written.name]
        if not written.arguments and (known := self._resolved.get((written, within))):
            return known
        arguments = tuple(self.resolved(each, within, generics) for each in written.arguments)
        is_replaced = written.name in registry.REPLACED
        if cls := None if is_replaced else self.project.find(written, within):
            found = self.type_of(cls, arguments)
        else:
            alias = within.imports.aliases.get(written.name) if within else None
            name = alias.name if alias and not written.qualifier else written.name
            found = written._replace(name=name, arguments=arguments, qualifier="")
        self._resolved[written, within] = found
        return found

    def resolve(self, written: Type) -> Type:
        """As it is written in the code that is being walked."""
        return self.resolved(written, self.activation.owner, self.activation.generics)

    def type_of(self, cls: Class, arguments: tuple[Type, ...] = ()) -> Type:
        key = f"@{cls.where.file}:{cls.full_name}:{len(cls.type_parameters)}"
        self._classes[key] = cls
        return Type(cls.name, arguments, key)

    def class_of(self, type_: Type) -> Class | None:
        return self._classes.get(type_.qualifier)

    def generics_of(self, cls: Class, type_: Type) -> Generics:
        found = dict(zip(cls.type_parameters, type_.arguments, strict=False))
        for each in self.project.lineage(cls)[:-1]:
            if (base := self.project.base_of(each)) and base[1].arguments:
                given = [self.resolved(a, each, found) for a in base[1].arguments]
                found |= zip(base[0].type_parameters, given, strict=False)
        return found

    def kind_of(self, type_: Type) -> Kind | None:
        if type_.qualifier:
            return Kind.INT if (cls := self.class_of(type_)) and cls.kind == "enum" else None
        return Kind.INT if type_.name in registry.ENUMS else KINDS.get(type_.name)

    # Cells.

    def cell(self, value: Value, type_: Type = VAR, name: str = "") -> Cell:
        return Cell(value, type_, name or str(self.where))

    def single(self, key: Hashable, make: Callable[[], Made]) -> Made:
        if key not in self._singles:
            with self.beforehand():
                made = make()
            self._singles.setdefault(key, made)
        found: Made = self._singles[key]
        return found

    def singles(self, kind: type[Made]) -> list[Made]:
        return [each for each in self._singles.values() if isinstance(each, kind)]

    def allocate(self, make: Callable[[], Made]) -> Made:
        if not self.section:
            return make()
        # Start-up's first frame and step count too, so that what they make is not made twice.
        calls, maker = tuple(where for _, where in self.calls), getattr(make, "__code__", make)
        site = self.section, self.running, self.where, calls, maker, self.type_arguments
        key = site, self._free_index(self._allocations[site])
        if key not in self._singles:
            self._singles[key] = make()
        else:
            self.hand_over(self._singles[key], key, make)
        found: Made = self._singles[key]
        return found

    def _free_index(self, uses: list[list[Sequence[Node]]]) -> int:
        """Paths that rule one another out share an object. Each use is its path's conditions."""
        decided, index = self.flow.decided, len(uses)
        for earlier in range(max(index - 4, 0), index):
            if all(any(decided(each) is FALSE for each in path) for path in uses[earlier]):
                index = min(index, earlier)
        uses += [[]] * (index == len(uses))
        uses[index].append(tuple(self.flow.conditions))
        return index

    def each_frame(self, key: Hashable, action: Callable[[], None], order: int = 0) -> None:
        if key not in self.frame_actions:
            self.frame_actions[key], self.is_stale = (order, action), True

    def each_step(self, key: Hashable, action: Callable[[], None]) -> None:
        if key not in self.step_actions:
            self.step_actions[key], self.is_stale = action, True

    def read(self, number: Node, tag: Read) -> Node:
        """Marks it, so that a pin or a control can take its place without a new compile."""
        read = marked(number, tag)
        if tag.name in self.given.pins:
            options = self.options_of(self.members.get(tag.name, VAR))
            read.known = pinned_number(self.given.pins[tag.name], options, number.kind).known
        elif tag.name in self.given.bound and not self.is_starting:
            read.known = None
        return read

    def options_of(self, type_: Type) -> dict[str, int]:
        """An enum's members."""
        if (cls := self.class_of(type_)) and cls.kind == "enum":
            numbers = {name: self.member(Named(type_, cls), name) for name in cls.fields}
            return {name: int(n.known or 0) for name, n in numbers.items() if isinstance(n, Node)}
        return {} if cls else registry.ENUMS.get(type_.name, {})

    def named(self, type_: Type) -> Named:
        return Named(type_, self.class_of(type_))

    def settled(self, number: Node) -> float | None:
        if number.known is None:
            return None
        if not number.is_constant:
            self.trace.guards.append(number)
        return float(number.known)

    # What is not known, and what goes wrong.

    def unknown(
        self, what: str, why: str = NOT_READ, severity: Severity = Severity.GUESS
    ) -> Unknown:
        remark = Remark(what, why, self.where)
        if severity is Severity.EXCEPTION and remark in self.given.throwing:
            self.throw(what, why)
        return Unknown(Doubt(remark, severity), read=self.read)

    def unknown_called(self, name: str, why: str = NOT_READ, owner: str = "") -> Unknown:
        return Unknown(
            Doubt(Remark(f"`{name}`", why, self.where), owner=owner), name, read=self.read
        )

    def failed(self, error: ScriptError) -> Unknown:
        remark = error.remark
        if not remark.where.file:
            remark = Remark(remark.what, remark.why, self.where)
        return Unknown(Doubt(remark, Severity.FAILURE))

    def affects_physics(self, unknown: Unknown) -> None:
        self.trace.effects.append((self.flow.reached(), unknown.doubt))

    def throw(self, what: str, why: str) -> NoReturn:
        if len(self.catching) == 1 and what:
            self.trace.thrown.append((self.flow.reached(), Remark(what, why, self.where)))
        if self.catching:
            self.flow.leave(self.catching[-1], TRUE)
        raise ScriptError(what or "An exception", why, self.where)

    def caught(self, action: Callable[[], object]) -> Node:
        """Runs the action, and gives whether it threw."""

        def body(target: Target) -> Node:
            self.catching.append(target)
            try:
                action()
            finally:
                self.catching.pop()
            return FALSE

        thrown: Node = self.flow.block(body)
        return thrown

    def drop_path_if_blocked(self) -> None:
        """Ends a path that today's values never take, until an edit changes that."""
        if blocker := next(self.flow.blockers(), None):
            self.settled(blocker)
            raise PathEnded

    def exceed(self, what: str, why: str) -> NoReturn:
        self.drop_path_if_blocked()
        raise LimitError(Remark(what, why, self.where))

    def spend(self, steps: int) -> None:
        budget = self.budget
        budget.steps -= steps + self.flow.writes
        self.flow.writes = 0
        if budget.steps < self._next_check:
            self._next_check = budget.steps - 1000
            give_way()
            if self.giving_up_at is not None and budget.steps < self.giving_up_at:
                raise GivenUpError
            if budget.steps < budget.reserve:
                why = f"take over {limits.MOST_STEPS:,} steps to compile"
                raise LimitError(Remark("The scripts", why, self.where))
            if thread_time() > budget.deadline:
                why = f"take over {limits.MOST_SECONDS:g} s to compile"
                raise LimitError(Remark("The scripts", why, self.where))

    # Parts that build on this one, and that it needs in turn.

    @abstractmethod
    def as_callback(self, script: Value, action: Callable[[], object]) -> None:
        """An exception ends only this action."""

    @abstractmethod
    def hand_over(self, old: Value, key: Hashable, make: Callable[[], Value]) -> None: ...

    @abstractmethod
    def arguments_of(self, listed: Syntax) -> Arguments: ...

    @abstractmethod
    def paused(self, routine: Routine) -> Value:
        """What a call of a method that yields or awaits gives."""

    @abstractmethod
    def iterated(self, routine: Routine) -> Value: ...

    @abstractmethod
    def conversion(self, value: Value, type_: Type) -> Value:
        """By an operator of the user's or the library's. None if there is none."""

    @abstractmethod
    def like(self, example: Value, value: Value) -> Value:
        """Converted to the type that the example has."""

    @abstractmethod
    def blank_like(self, example: Value) -> Value: ...

    @abstractmethod
    def stand_in(self, cls: Class) -> Script: ...

    @abstractmethod
    def key_of_class(self, cls: Class) -> str: ...

    @abstractmethod
    def stored_field(self, instance: Instance, declared: Field, cell: FieldCell) -> Value: ...
