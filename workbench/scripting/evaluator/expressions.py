"""The value of each kind of expression."""

from workbench.scripting.csharp.classes import method_of
from workbench.scripting.csharp.syntax import VAR, Syntax, Type, unescaped
from workbench.scripting.evaluator import patterns
from workbench.scripting.evaluator.conversions import condition, converted, default, is_instance
from workbench.scripting.evaluator.core import EXPRESSIONS, Core, handles
from workbench.scripting.evaluator.members import call_function, invoke
from workbench.scripting.evaluator.names import (
    arguments_of,
    local_place,
    owner_of,
    place_of,
    receiver_of,
    this_place,
)
from workbench.scripting.evaluator.objects import Closure, FieldCell
from workbench.scripting.evaluator.operators import joined, operate, shifted_long, unary
from workbench.scripting.evaluator.places import held, type_of_place
from workbench.scripting.evaluator.static_types import is_enum, static_type
from workbench.scripting.graph.nodes import FALSE, TRUE, Kind, Node, constant
from workbench.scripting.library.enums import name_of
from workbench.scripting.library.text import check_length
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime.flow import either
from workbench.scripting.runtime.values import (
    NULL,
    Cell,
    Either,
    Function,
    Null,
    Place,
    Tuple,
    TypeValue,
    Unknown,
    Value,
)

_SILENT = ("Debug", "Gizmos", "Handles", "GUI", "GUILayout", "Profiler", "Assert")
_NAMES = ("generic_name", "qualified_name", "this")
_ACCESSES = tuple(
    f"{a}_{b}_expression" for a in ("member", "element") for b in ("access", "binding")
)
_ONE = constant(1)


@handles(EXPRESSIONS, "identifier")
def _identifier(run: Core, syntax: Syntax, hint: Type) -> Value:
    """Most are locals, which need no place."""
    found = run.activation.scope.find(syntax.name)
    return found.value if type(found) is Cell else place_of(run, syntax).get()


@handles(EXPRESSIONS, *_NAMES, *_ACCESSES, "declaration_expression")
def _named(run: Core, syntax: Syntax, hint: Type) -> Value:
    if syntax.kind == "declaration_expression" and not syntax.get("name"):
        raise ScriptError(syntax.quoted, "is not supported", syntax.where)
    return place_of(run, syntax).get()


@handles(EXPRESSIONS, "predefined_type", "alias_qualified_name")
def _type(run: Core, syntax: Syntax, hint: Type) -> Value:
    return run.named(run.resolve(syntax.type))


@handles(EXPRESSIONS, "integer_literal", "real_literal")
def _number(run: Core, syntax: Syntax, hint: Type) -> Value:
    if "number" not in vars(syntax):  # Parsing it again in every walk would be much of the time.
        vars(syntax)["number"] = _parsed_number(syntax)
    return vars(syntax)["number"]


def _parsed_number(syntax: Syntax) -> Node:
    text = syntax.text.lower().replace("_", "")
    if len(text) > 100:
        raise ScriptError("A number", "is too long", syntax.where)
    if syntax.kind == "real_literal":
        return constant(float(text.rstrip("fdm")), Kind.FLOAT if text[-1] == "f" else Kind.DOUBLE)
    digits = text.rstrip("ul")
    number = int(digits, 0 if digits[:2] in ("0x", "0b") else 10)
    return constant(float(number), Kind.INT if digits == text and number < 1 << 31 else Kind.LONG)


@handles(EXPRESSIONS, "boolean_literal")
def _boolean(run: Core, syntax: Syntax, hint: Type) -> Value:
    return TRUE if syntax.text == "true" else FALSE


@handles(EXPRESSIONS, "null_literal")
def _null(run: Core, syntax: Syntax, hint: Type) -> Value:
    return NULL


@handles(EXPRESSIONS, "string_literal", "verbatim_string_literal")
def _string(run: Core, syntax: Syntax, hint: Type) -> Value:
    # The Input System writes a whole asset into its wrapper class, as a verbatim string.
    if not syntax.text.startswith('@"{'):
        check_length(run, len(syntax.string))
    return syntax.string


@handles(EXPRESSIONS, "character_literal")
def _character(run: Core, syntax: Syntax, hint: Type) -> Value:
    return constant(ord(syntax.string[:1] or "\0"))


@handles(EXPRESSIONS, "interpolated_string_expression")
def _interpolated(run: Core, syntax: Syntax, hint: Type) -> Value:
    parts = [
        _shown(run, each.children[1], run.evaluate(each.children[1]))
        if each.kind == "interpolation"
        else unescaped(each.text)
        for each in syntax.of_kind("interpolation", "string_content", "escape_sequence")
    ]
    if any(
        each.first("interpolation_format_clause", "interpolation_alignment_clause")
        for each in syntax.children
    ):
        return run.unknown("This text").as_object()
    return joined(run, parts)


def _shown(run: Core, syntax: Syntax, value: Value) -> Value:
    """As part of a text, where an enum or a char is not written as a number."""
    if not (isinstance(value, Node) and value.kind is Kind.INT and value.known is not None):
        return value
    type_ = static_type(run, syntax)
    if type_.name == "char":
        return chr(int(run.settled(value) or 0) % 0xD800)
    return name_of(run, TypeValue(type_), value) if is_enum(run, type_) else value


@handles(EXPRESSIONS, "parenthesized_expression", "checked_expression", "await_expression")
def _inner(run: Core, syntax: Syntax, hint: Type) -> Value:
    return run.evaluate_name(syntax.children[0], hint)


@handles(EXPRESSIONS, "default_expression")
def _default(run: Core, syntax: Syntax, hint: Type) -> Value:
    return default(run, run.resolve(syntax["type"].type) if syntax.get("type") else hint)


@handles(EXPRESSIONS, "typeof_expression")
def _typeof(run: Core, syntax: Syntax, hint: Type) -> Value:
    return TypeValue(run.resolve(syntax["type"].type))


@handles(EXPRESSIONS, "tuple_expression")
def _tuple(run: Core, syntax: Syntax, hint: Type) -> Value:
    items = syntax.children
    names = [(each.get("name") or each.children[-1]).text.rpartition(".")[2] for each in items]
    values = [run.evaluate(each.children[-1]) for each in items]
    return Tuple(*values, names=[name if name.isidentifier() else "" for name in names])


@handles(EXPRESSIONS, "cast_expression")
def _cast(run: Core, syntax: Syntax, hint: Type) -> Value:
    written, operand = syntax["type"], syntax["value"]
    is_signed = operand.kind == "prefix_unary_expression" and operand.first("-", "+")
    if is_signed and written.kind == "identifier" and local_place(run, written.name):
        return operate(run, "+", run.evaluate(written), run.evaluate(operand))  # `(a) - b`
    type_ = run.resolve(written.type)
    return converted(run, run.evaluate(operand, type_), type_)


@handles(EXPRESSIONS, "as_expression")
def _as(run: Core, syntax: Syntax, hint: Type) -> Value:
    return patterns.narrowed(run, run.evaluate(syntax["left"]), run.resolve(syntax["right"].type))


@handles(EXPRESSIONS, "is_expression", "is_pattern_expression")
def _is(run: Core, syntax: Syntax, hint: Type) -> Value:
    value, test = run.evaluate(syntax.children[0]), syntax.children[1]
    if test.kind in ("array_type", "nullable_type"):
        return is_instance(run, value, run.resolve(test.type))
    return patterns.matches(run, value, test)


@handles(EXPRESSIONS, "conditional_expression")
def _conditional(run: Core, syntax: Syntax, hint: Type) -> Value:
    test, yes, no = syntax["condition"], syntax["consequence"], syntax["alternative"]
    taken = run.flow.decided(condition(run, run.evaluate(test)))
    result = run.flow.branch(taken, lambda: run.evaluate(yes, hint), lambda: run.evaluate(no, hint))
    # The side that is skipped still has a say in the type: `(true ? 1 : 2f) / 2` is 0.5.
    if taken.is_constant and isinstance(result, Node) and result.kind is not Kind.BOOL:
        skipped = run.kind_of(static_type(run, no if taken.known else yes))
        return result.to(max(result.kind, skipped or Kind.INT))
    return result


@handles(EXPRESSIONS, "switch_expression")
def _switch(run: Core, syntax: Syntax, hint: Type) -> Value:
    value, arms = run.evaluate(syntax.children[0]), syntax.of_kind("switch_expression_arm")

    def from_arm(index: int) -> Value:
        if index == len(arms):
            return run.throw("", "No arm of the switch matches") if run.catching else None
        parts = arms[index].children
        taken = patterns.matches(run, value, parts[0])
        if when := arms[index].first("when_clause"):
            taken = both(run, taken, when.children[0])
        return run.flow.branch(
            taken, lambda: run.evaluate(parts[-1], hint), lambda: from_arm(index + 1)
        )

    return from_arm(0)


def both(run: Core, first: Node, second: Syntax) -> Node:
    result: Node = run.flow.branch(
        first, lambda: condition(run, run.evaluate(second)), lambda: FALSE
    )
    return result


@handles(EXPRESSIONS, "binary_expression")
def _binary(run: Core, syntax: Syntax, hint: Type) -> Value:
    sign, right = syntax["operator"].kind, syntax["right"]
    left = run.evaluate(syntax["left"])
    if sign == "&&":
        return both(run, condition(run, left), right)
    if sign == "||":
        return run.flow.branch(
            condition(run, left), lambda: TRUE, lambda: condition(run, run.evaluate(right))
        )
    if sign == "??":
        return run.flow.branch(
            operate(run, "==", left, NULL), lambda: run.evaluate(right, hint), lambda: _some(left)
        )
    other = run.evaluate(right, Type("default"))
    if isinstance(other, Null) and other.type.name == "default":
        other = run.blank_like(left)
    if sign == "+" and (isinstance(left, str) or isinstance(other, str)):
        left, other = _shown(run, syntax["left"], left), _shown(run, right, other)
    is_wide = isinstance(left, Node) and isinstance(other, Node) and left.kind is Kind.LONG
    if sign in ("<<", ">>") and is_wide and static_type(run, syntax["left"]).name == "long":
        return shifted_long(sign, left, other)
    return operate(run, sign, left, other)


def _some(value: Value) -> Value:
    """Without its null."""
    if not isinstance(value, Either):
        return value
    return either([each for each in value.options if not isinstance(each[1], Null)])


@handles(EXPRESSIONS, "conditional_access_expression")
def _unless_null(run: Core, syntax: Syntax, hint: Type) -> Value:
    value, activation = run.evaluate(syntax["condition"]), run.activation

    def rest() -> Value:
        outer, activation.bound = activation.bound, _some(value)
        try:
            return run.evaluate_name(syntax.children[-1])
        finally:
            activation.bound = outer

    return run.flow.branch(operate(run, "!=", value, NULL), rest, lambda: NULL)


@handles(EXPRESSIONS, "prefix_unary_expression", "postfix_unary_expression")
def _unary(run: Core, syntax: Syntax, hint: Type) -> Value:
    is_prefix, operand = syntax.kind[1] == "r", syntax.children[0]
    sign = syntax.parts[0 if is_prefix else -1][1].kind
    if sign in ("++", "--"):
        place = place_of(run, operand)
        old = run.as_value(place.get())
        place.set(new := operate(run, sign[0], old, _ONE))
        return new if is_prefix else old
    if sign in "^&*":
        raise ScriptError(syntax.quoted, "is not supported", syntax.where)
    return unary(run, sign, run.evaluate(operand)) if is_prefix else run.evaluate(operand, hint)


@handles(EXPRESSIONS, "assignment_expression")
def _assignment(run: Core, syntax: Syntax, hint: Type) -> Value:
    left, sign, right = syntax["left"], syntax["operator"].kind[:-1], syntax["right"]
    is_several = left.kind == "tuple_expression" or left.first("parenthesized_variable_designation")
    if is_several or left.text == "_":
        patterns.assign(run, left, value := run.evaluate(right))
        return value
    place = place_of(run, left)
    type_ = type_of_place(place)
    if sign == "??":
        is_null = operate(run, "==", place.get(), NULL)
        run.flow.branch(is_null, lambda: place.set(run.evaluate(right, type_)))
        return place.get()
    if sign:
        old, other = run.as_value(place.get()), run.evaluate(right)
        if isinstance(other, Function):
            _note_subscription(run, place)
        value = operate(run, sign, old, other)
    else:
        value = run.evaluate(right, type_ if type_.name != "var" else Type("default"))
        if isinstance(value, Null) and value.type.name == "default":
            value = run.blank_like(place.get())
    run.where = syntax.where
    place.set(value)
    return converted(run, value, type_) if isinstance(value, Node) else value


def _note_subscription(run: Core, place: Place) -> None:
    """Nothing would come of an event whose script does not run."""
    if isinstance(cell := getattr(place, "cell", None), FieldCell) and cell.owner:
        run.wanted[cell.owner] = None


@handles(EXPRESSIONS, "invocation_expression")
def _invocation(run: Core, syntax: Syntax, hint: Type) -> Value:
    function = syntax["function"]
    if function.text == "nameof":
        return syntax["arguments"].children[0].text.rpartition(".")[2]
    is_silent = function.text.removeprefix("UnityEngine.").partition(".")[0] in _SILENT
    if is_silent and not any(mark in syntax.text for mark in ("++", "--", "out ")):
        return run.unknown_called(function.text[:80])
    name = function.get("name") if function.kind in _ACCESSES else function
    if not name or name.kind not in ("identifier", "generic_name"):
        return call_function(run, run.evaluate(function), arguments_of(run, syntax["arguments"]))
    cls, local = None, None
    if function.kind == "member_access_expression":
        owner, cls = receiver_of(run, function)
    elif function.kind == "member_binding_expression":
        owner = held(run.activation.bound)
    elif not (local := local_place(run, name.name)):
        this = this_place(run) if run.activation.this is not None else None
        owner, cls = owner_of(run, name.name) or (this or held(run.unknown_called(name.name)), None)
    given = arguments_of(run, syntax["arguments"], tuple(map(run.resolve, name.type_arguments)))
    run.where = name.where
    if local:
        return call_function(run, local.get(), given)
    if name.name == "ToString" and not given.values and isinstance(number := owner.get(), Node):
        return joined(run, [_shown(run, function.children[0], number)])
    return invoke(run, owner, name.name, given, cls)


@handles(EXPRESSIONS, "lambda_expression", "anonymous_method_expression")
def closure(run: Core, syntax: Syntax, hint: Type = VAR) -> Value:
    around = run.activation
    method = run.single(syntax, lambda: method_of(syntax, around.owner, "lambda"))
    this = around.this if not isinstance(around.this, Unknown) else None
    made_in = None if run.section else around.scope
    return Function((Closure(syntax, this, method, around, around.scope, made_in),))


@handles(EXPRESSIONS, "throw_expression")
def _throw(run: Core, syntax: Syntax, hint: Type) -> Value:
    run.throw(syntax.quoted, "ends the callback")
