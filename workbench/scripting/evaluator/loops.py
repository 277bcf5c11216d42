"""Loops, which are unrolled."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count

from physics.vm.operations import Op
from workbench.scripting import limits
from workbench.scripting.csharp.syntax import VAR, Syntax
from workbench.scripting.evaluator import patterns
from workbench.scripting.evaluator.conversions import condition
from workbench.scripting.evaluator.core import STATEMENTS, Core, handles
from workbench.scripting.evaluator.names import place_of
from workbench.scripting.evaluator.objects import Routine
from workbench.scripting.evaluator.places import declare
from workbench.scripting.evaluator.statements import own_scope, perform
from workbench.scripting.graph.marks import Doubt, Severity
from workbench.scripting.graph.nodes import TRUE, Kind, Node, constant, function, select
from workbench.scripting.runtime.context import Iterable
from workbench.scripting.runtime.flow import PathEnded, Target, chosen
from workbench.scripting.runtime.values import Null, Unknown, Value

_TURNS_BEFORE_A_LOOK, _MOST_CAUSES = 12, 200


def _until_break(run: Core, turns: Callable[[Target], None]) -> None:
    activation = run.activation
    outer = activation.breaking, activation.continuing

    def body(target: Target) -> None:
        activation.breaking = target
        turns(target)

    try:
        with own_scope(run):
            run.flow.block(body)
    finally:
        activation.breaking, activation.continuing = outer


def _turn(run: Core, body: Syntax) -> None:
    def until_continue(target: Target) -> None:
        run.activation.continuing = target
        run.execute(body)

    run.flow.block(until_continue)


def _repeat(
    run: Core,
    syntax: Syntax,
    test: Callable[[], Node],
    turn: Callable[[], None],
    end: Target,
) -> None:
    flow = run.flow
    is_entered = syntax.kind == "do_statement" or run.activation.seeking
    blocked = sum(1 for _ in flow.blockers())
    # Start-up's first frame and step may set things up, and the walks of play follow them.
    most = limits.MOST_TURNS if blocked or not run.is_starting else limits.MOST_ITEMS
    last, most = 0, most if run.section or blocked else -1
    for done in count():
        goes_on = TRUE if is_entered and not done else flow.decided(test())
        if run.settled(goes_on) == 0.0:
            return
        # An exit that today's values take.
        if newly := list(flow.blockers())[blocked:]:
            for each in flow.blockers() if blocked else newly:
                run.settled(each)
            raise PathEnded
        if done == most:
            run.where = syntax.where
            _cut_short(run, goes_on, end)
            return
        if done == _TURNS_BEFORE_A_LOOK:
            causes = _causes(goes_on)
            if doubt := next((each.tag for each in causes if isinstance(each.tag, Doubt)), None):
                # A default in place of an unknown value could keep it going for ever.
                if run.is_about_a_car():
                    run.affects_physics(Unknown(doubt))
                return
            # One that searches a table, as for the next gear, ends within that table.
            last = _longest_table(causes)
        if goes_on.known is None and 0 < last <= done:
            return
        if goes_on.known is None:
            if done > 1:  # Too dear to walk on the chance of an edit.
                run.drop_path_if_blocked()
            flow.branch(~goes_on, lambda: flow.leave(end))
        turn()


def _longest_table(nodes: list[Node]) -> int:
    """An index into objects is compared with each place in turn, where numbers are looked up."""
    places = defaultdict[Node, set[float | None]](set)
    for each in nodes:
        if each.op is Op.LESS_EQUAL and each.args[1].is_constant and each.args[0].kind is Kind.INT:
            places[each.args[0]].add(each.args[1].known)
    lengths = [len(found) + 2 for found in places.values() if found >= {0, 1}]
    return max((*lengths, *(len(each.args) for each in nodes if each.op is Op.LOOKUP)), default=0)


def _causes(number: Node) -> list[Node]:
    """The nearest nodes that it comes from."""
    found = {number: None}
    for position in range(_MOST_CAUSES):
        if position < len(found):
            found |= dict.fromkeys([*found][position].args)
    return [*found]


def _cut_short(run: Core, goes_on: Node, end: Target) -> None:
    """A loop that play may end sooner is taken to have ended."""
    run.drop_path_if_blocked()
    why = f"may turn over {limits.MOST_TURNS} times in a frame or a step"
    if goes_on.known is not None and not end.exits:
        run.exceed("A loop", why.replace("may turn", "turns"))
    run.affects_physics(run.unknown("A loop", f"{why}, and is ended there", Severity.NOTE))


@handles(STATEMENTS, "for_statement", "while_statement", "do_statement")
def _loop(run: Core, syntax: Syntax) -> None:
    if syntax.kind == "while_statement" and _wrap_at_once(run, syntax):
        return

    def test() -> Node:
        written = syntax.get("condition")
        return condition(run, run.evaluate(written)) if written else TRUE

    def turn() -> None:
        _turn(run, syntax["body"])
        for each in syntax.all("update"):
            perform(run, each)

    def turns(end: Target) -> None:
        for each in () if run.activation.seeking else syntax.all("initializer"):
            run.execute(each) if each.kind == "variable_declaration" else perform(run, each)
        _repeat(run, syntax, test, turn, end)

    _until_break(run, turns)


def _wrap_at_once(run: Core, syntax: Syntax) -> bool:
    """`while (angle > 180) angle -= 360;` is common, and needs no turns."""
    test, body = syntax["condition"], syntax["body"]
    while body.kind in ("block", "expression_statement") and len(body.children) == 1:
        body = body.children[0]
    if (test.kind, body.kind) != ("binary_expression", "assignment_expression"):
        return False
    sign, name = test["operator"].kind, test["left"]
    is_plain = all(e.kind.endswith("_literal") for e in (body["right"], _unsigned(test["right"])))
    if not is_plain or (sign[0], body["operator"].kind) not in ((">", "-="), ("<", "+=")):
        return False
    if name.kind != "identifier" or name.text != body["left"].text or sign[-1] == sign[0] * 2:
        return False
    value, limit, step = map(run.evaluate, (name, test["right"], body["right"]))
    if not all(isinstance(each, Node) for each in (value, limit, step)) or not step.known:
        return False
    way = 1 if sign[0] == ">" else -1
    excess = ((value - limit) * way).to(Kind.DOUBLE) / step
    turns = function(Op.FLOOR, excess) + 1 if sign[-1] == "=" else function(Op.CEILING, excess)
    wrapped = (value - turns * step * way).to(value.kind)
    place_of(run, name).set(select(turns > 0, wrapped, value))
    return True


def _unsigned(number: Syntax) -> Syntax:
    return number.children[0] if number.first("-") and len(number.children) == 1 else number


@handles(STATEMENTS, "foreach_statement")
def _foreach(run: Core, syntax: Syntax) -> None:
    def take(item: Value) -> None:
        if syntax["left"].kind == "identifier":
            type_ = run.resolve(syntax["type"].type)
            declare(run, syntax["left"].name, VAR if type_.name == "var" else type_, item)
        else:
            patterns.assign(run, syntax["left"], item)

    def turn(item: Value) -> None:
        with own_scope(run):
            take(item)
            _turn(run, syntax["body"])

    def turns(entries: list[tuple[Node, Value]]) -> None:
        for is_there, item in entries:
            run.flow.branch(is_there, lambda item=item: turn(item))  # type: ignore[misc]

    method, collection = run.activation.method, run.evaluate(syntax["right"])
    pauses = run.activation.pauses
    yields = method.yields if method and pauses and pauses.is_lasting else ()
    if any(each.span.start in syntax.span for each in yields):
        return _foreach_that_pauses(run, syntax, entries_of(run, collection), take)
    return _until_break(
        run, lambda _: run.flow.each(collection, lambda e: turns(entries_of(run, e)))
    )


def _foreach_that_pauses(
    run: Core, syntax: Syntax, entries: list[tuple[Node, Value]], take: Callable[[Value], None]
) -> None:
    if not entries:
        return
    index = run.activation.pauses.local(f"index {syntax.span.start}", VAR, None, constant(0))
    if not run.activation.seeking:
        run.flow.write(index, constant(0))
    end_of = run.activation

    def body() -> None:
        take(chosen(index.value, [item for _, item in entries]))
        _turn(run, syntax["body"])

    def turns(end: Target) -> None:
        for _ in range(len(entries) + 1):
            if end_of.seeking:
                _turn(run, syntax["body"])
            else:
                run.flow.branch(index.value >= len(entries), lambda: run.flow.leave(end))
                run.flow.branch(chosen(index.value, [there for there, _ in entries]), body)
            run.flow.write(index, index.value + 1)

    _until_break(run, turns)


def entries_of(run: Core, collection: Value) -> list[tuple[Node, Value]]:
    """One turn is walked for what is not known, so that what it would do to physics is reported."""
    if isinstance(collection, Routine):
        collection = run.iterated(collection)
    if isinstance(collection, Iterable):
        return collection.entries(run)
    if isinstance(collection, str):
        return [(TRUE, constant(ord(each))) for each in collection[: limits.MOST_ITEMS]]
    if isinstance(collection, Null):
        collection = run.member(collection, "GetEnumerator")
    if not isinstance(collection, Unknown):
        collection = run.unknown("`foreach` over this", "is not supported", Severity.FAILURE)
    return [(Unknown(collection.doubt).number(Kind.BOOL), collection.member("item"))]
