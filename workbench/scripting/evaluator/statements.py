"""What each kind of statement does, but for loops."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from workbench.scripting.csharp.syntax import VAR, Syntax
from workbench.scripting.evaluator import patterns
from workbench.scripting.evaluator.conversions import condition, converted, default
from workbench.scripting.evaluator.core import EXPRESSIONS, STATEMENTS, Core, handles
from workbench.scripting.evaluator.expressions import both, closure
from workbench.scripting.evaluator.names import place_of
from workbench.scripting.evaluator.objects import Scope
from workbench.scripting.evaluator.places import declare
from workbench.scripting.graph.nodes import FALSE, Node, marked
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime.flow import Target
from workbench.scripting.runtime.values import Value

_SET_UP_STEPS = 5000


@contextmanager
def own_scope(run: Core) -> Iterator[None]:
    activation = run.activation
    outer, activation.scope = activation.scope, Scope(activation.scope)
    try:
        yield
    finally:
        activation.scope = outer


def is_sought(run: Core, syntax: Syntax | None) -> bool:
    """Whether a coroutine is about to go on from a yield inside this."""
    seeking = run.activation.seeking
    return bool(seeking and syntax and seeking.span.start in syntax.span)


def _in_turn(run: Core, statements: Sequence[Syntax]) -> None:
    activation = run.activation
    for each in statements:
        if each.kind == "local_function_statement":
            activation.scope.names[each["name"].name] = closure(run, each)
    for each in statements:
        if not activation.seeking or is_sought(run, each):
            run.execute(each)


@handles(STATEMENTS, "block")
def _block(run: Core, syntax: Syntax) -> None:
    with own_scope(run):
        _in_turn(run, syntax.children)


@handles(STATEMENTS, "empty_statement", "local_function_statement")
def _nothing(run: Core, syntax: Syntax) -> None:
    pass


@handles(STATEMENTS, "checked_statement", "lock_statement", "labeled_statement")
def _last_part(run: Core, syntax: Syntax) -> None:
    run.execute(syntax.children[-1])


@handles(STATEMENTS, "using_statement")
def _using(run: Core, syntax: Syntax) -> None:
    with own_scope(run):
        _in_turn(run, [*syntax.of_kind("variable_declaration"), syntax["body"]])


@handles(STATEMENTS, "expression_statement")
def _expression(run: Core, syntax: Syntax) -> None:
    expression, pauses = syntax.children[0], run.activation.pauses
    if pauses and expression.kind == "await_expression":
        pauses.pause(syntax, expression.children[0])
    else:
        perform(run, expression)


def perform(run: Core, expression: Syntax) -> None:
    """What is not supported is left to fail the statement, which might have been for physics."""
    EXPRESSIONS.get(expression.kind, Core.evaluate_name)(run, expression, VAR)


@handles(STATEMENTS, "local_declaration_statement")
def _local(run: Core, syntax: Syntax) -> None:
    _declaration(run, syntax.of_kind("variable_declaration")[0])


@handles(STATEMENTS, "variable_declaration")
def _declaration(run: Core, syntax: Syntax) -> None:
    try:
        type_ = run.resolve(syntax["type"].type)
    except ScriptError:  # Its value will say so, if it matters.
        type_ = VAR
    type_ = VAR if type_.name == "var" else type_
    for each in syntax.of_kind("variable_declarator"):
        given = each.after("=")
        if given and not each.get("name"):
            patterns.assign(run, each.children[0], run.evaluate(given))
        elif given and given.kind == "ref_expression":
            run.activation.scope.names[each["name"].name] = place_of(run, given.children[0])
        else:
            value = run.evaluate(given, type_) if given else default(run, type_)
            declare(run, each["name"].name, type_, value)


@handles(STATEMENTS, "if_statement")
def _if(run: Core, syntax: Syntax) -> None:
    yes, no = syntax["consequence"], syntax.get("alternative")
    if run.activation.seeking:
        run.execute(no if no and is_sought(run, no) else yes)
    else:
        taken, before = condition(run, run.evaluate(syntax["condition"])), run.budget.steps
        if syntax in run.setting_up and not run.is_starting and taken.known == 0.0:
            run.settled(taken)
            taken = FALSE
        run.flow.branch(taken, lambda: run.execute(yes), lambda: run.execute(no) if no else None)
        if run.is_starting and taken.known and not no and before - run.budget.steps > _SET_UP_STEPS:
            run.setting_up.add(syntax)


@handles(STATEMENTS, "switch_statement")
def _switch(run: Core, syntax: Syntax) -> None:
    activation = run.activation
    cases: list[tuple[list[Syntax], list[Syntax]]] = [([], [])]  # Sections, and their statements.
    for section in syntax["body"].children:
        cases[-1][0].append(section)
        if body := [
            e for e in section.children if e.kind == "block" or e.kind.endswith("statement")
        ]:
            cases[-1][1].extend(body)
            cases.append(([], []))
    cases.sort(key=lambda case: any(section.first("default") for section in case[0]))
    value = None if activation.seeking else run.evaluate(syntax["value"])

    def is_taken(section: Syntax) -> Node:
        taken = patterns.matches(run, value, section.children[0])
        when = section.first("when_clause")
        return both(run, taken, when.children[0]) if when else taken

    def from_case(first: int) -> None:
        for index in range(first, len(cases)):
            sections, body = cases[index]
            if activation.seeking and not any(is_sought(run, each) for each in body):
                continue
            if activation.seeking or any(section.first("default") for section in sections):
                _in_turn(run, body)
                break
            taken = FALSE
            for section in sections:
                taken |= is_taken(section)
            if not (taken.is_constant and not taken.known):
                run.flow.branch(taken, partial(_in_turn, run, body), partial(from_case, index + 1))
                break

    def jump(label: Value, end: Target) -> None:
        """To the default for None."""
        nonlocal value
        if label is None:
            from_case(len(cases) - 1)
        else:
            outer, value = value, label
            try:
                from_case(0)
            finally:
                value = outer
        run.flow.leave(end)

    def until_break(target: Target) -> None:
        outer = activation.breaking, activation.jump
        activation.breaking, activation.jump = target, lambda label: jump(label, target)
        try:
            from_case(0)
        finally:
            activation.breaking, activation.jump = outer

    with own_scope(run):
        run.flow.block(until_break)


@handles(STATEMENTS, "break_statement", "continue_statement")
def _jump(run: Core, syntax: Syntax) -> None:
    activation = run.activation
    target = activation.breaking if syntax.kind[0] == "b" else activation.continuing
    if not target:
        raise ScriptError(syntax.quoted, "is outside a loop", syntax.where)
    run.flow.leave(target)


@handles(STATEMENTS, "goto_statement")
def _goto(run: Core, syntax: Syntax) -> None:
    activation = run.activation
    if not (activation.jump and syntax.first("case", "default")) or syntax in activation.jumps:
        raise ScriptError(syntax.quoted, "is not supported", syntax.where)
    activation.jumps += (syntax,)
    try:
        activation.jump(run.evaluate(syntax.children[0]) if syntax.children else None)
    finally:
        activation.jumps = activation.jumps[:-1]


@handles(STATEMENTS, "return_statement")
def _return(run: Core, syntax: Syntax) -> None:
    activation, result = run.activation, None
    assert activation.returning and activation.method
    if syntax.children:
        returns = run.resolve(activation.method.returns)
        result = converted(run, run.evaluate(syntax.children[0], returns), returns)
    run.flow.leave(activation.returning, result)


@handles(STATEMENTS, "yield_statement")
def _yield(run: Core, syntax: Syntax) -> None:
    activation = run.activation
    if not (activation.pauses and activation.returning):
        raise ScriptError(syntax.quoted, "is not supported here", syntax.where)
    if syntax.children:
        activation.pauses.pause(syntax, syntax.children[0])
    else:
        run.flow.leave(activation.returning)


@handles(STATEMENTS, "throw_statement")
def _throw(run: Core, syntax: Syntax) -> None:
    run.throw(syntax.quoted, "ends the callback")


@handles(STATEMENTS, "try_statement")
def _try(run: Core, syntax: Syntax) -> None:
    clauses, last = syntax.of_kind("catch_clause"), syntax.first("finally_clause")
    catch = clauses[-1] if clauses else None  # Exceptions have no type here.

    def handle() -> None:
        assert catch
        with own_scope(run):
            if (declared := catch.first("catch_declaration")) and declared.get("name"):
                declare(run, declared["name"].name, VAR, run.unknown("An exception"))
            run.execute(catch["body"])

    def body() -> None:
        if catch:
            thrown = run.caught(lambda: run.execute(syntax["body"]))
            if thrown is not FALSE and (clauses[1:] or catch.first("catch_filter_clause")):
                guess = run.unknown("The last `catch`", "is taken to catch every exception")
                thrown = marked(thrown, guess.doubt)
            run.flow.branch(thrown, handle)
        else:
            run.execute(syntax["body"])

    if last and not run.activation.pauses:
        run.flow.finishing(body, lambda: run.execute(last.children[0]))
    else:
        body()
        if last:
            run.execute(last.children[0])
