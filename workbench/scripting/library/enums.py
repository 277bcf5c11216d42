"""System.Enum. An enum's value is an int here, so the type comes from `typeof` or from <T>."""

from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.marks import Severity
from workbench.scripting.graph.nodes import FALSE, Node, constant
from workbench.scripting.library.collections.items import any_of, first_argument, new_array
from workbench.scripting.runtime.context import Run
from workbench.scripting.runtime.registry import Bool, Int, method
from workbench.scripting.runtime.values import Place, TypeValue, Value


def _options(run: Run, type_: Type) -> dict[str, int]:
    """In the order of their bits, so negative ones come last."""
    return dict(sorted(run.options_of(type_).items(), key=lambda pair: pair[1] % 2**32))


def _type(run: Run, given: TypeValue | None) -> Type:
    return given.type if given else first_argument(run)


def _not_read(run: Run, type_: Type) -> Value:
    return run.unknown(f"The enum {type_.name}")


@method("Enum.GetValues")
def values_of(run: Run, enum_type: TypeValue | None = None) -> Value:
    type_ = _type(run, enum_type)
    numbers = [constant(each) for each in _options(run, type_).values()]
    return new_array(run, type_, numbers) if numbers else _not_read(run, type_)


@method("Enum.GetNames")
def names_of(run: Run, enum_type: TypeValue | None = None) -> Value:
    type_ = _type(run, enum_type)
    names = list(_options(run, type_))
    return new_array(run, Type("string"), names) if names else _not_read(run, type_)


@method("Enum.GetName")
def name_of(run: Run, enum_type: TypeValue, value: Int) -> Value:
    """One that changes in play is not worked out, since it is then only ever shown."""
    number = run.settled(value)
    names = (name for name, each in run.options_of(enum_type.type).items() if each == number)
    return next(names, None) or run.unknown("This text")


@method("Enum.IsDefined")
def is_defined(run: Run, enum_type: TypeValue, value: Node | str) -> Node:
    options = run.options_of(enum_type.type)
    if isinstance(value, str):
        return constant(value in options)
    return any_of([value.equals(each) for each in options.values()])


def _found(run: Run, type_: Type, text: str, ignore_case: Node) -> Node | None:
    fold = str.lower if run.settled(ignore_case) else str
    options = run.options_of(type_).items()
    return next((constant(n) for name, n in options if fold(name) == fold(text.strip())), None)


@method("Enum.Parse")
def parse(run: Run, enum_type: TypeValue, value: str, ignore_case: Bool = FALSE) -> Value:
    found = _found(run, enum_type.type, value, ignore_case)
    why = f"is no member of {enum_type.type.name}"
    return found or run.unknown(f'"{value[:40]}"', why, Severity.EXCEPTION)


@method("Enum.Parse")
def parse_as(run: Run, value: str, ignore_case: Bool = FALSE) -> Value:
    return parse(run, TypeValue(first_argument(run)), value, ignore_case)


@method("Enum.TryParse")
def try_parse(run: Run, value: str, ignore_case: Bool, result: Place) -> Node:
    type_ = first_argument(run) if run.type_arguments else run.type_of_place(result)
    found = _found(run, type_, value, ignore_case)
    result.set(found or constant(0))
    return constant(found is not None)


@method("Enum.TryParse")
def try_parse_exactly(run: Run, value: str, result: Place) -> Node:
    return try_parse(run, value, FALSE, result)
