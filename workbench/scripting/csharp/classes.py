"""The classes, structs, interfaces and enums that a file declares, and their members."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from workbench.scripting.csharp.syntax import OBJECT, VAR, Syntax, Type

_TYPE_KINDS = tuple(
    f"{kind}_declaration" for kind in ("class", "struct", "interface", "enum", "record")
)
_BODIES = ("block", "arrow_expression_clause")
CONSTRUCTOR, INDEXER = ".new", ".item"
Attributes = Mapping[str, list[Syntax]]  # Each one's arguments, by its name without "Attribute".


@dataclass(frozen=True, eq=False)
class Imports:
    """A file's using directives."""

    namespaces: list[str] = field(default_factory=list)
    statics: list[Type] = field(default_factory=list)
    aliases: dict[str, Type] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Field:
    """Also an event, an enum's member, or a property that has no code."""

    owner: "Class"
    name: str
    type: Type
    syntax: Syntax
    initialiser: Syntax | None
    modifiers: frozenset[str]
    attributes: Attributes
    is_property: bool = False

    @property
    def is_static(self) -> bool:
        return "static" in self.modifiers or "const" in self.modifiers

    @property
    def stored_names(self) -> tuple[str, ...]:
        """Its key in a Unity file, and then its former ones."""
        own = f"<{self.name}>k__BackingField" if self.is_property else self.name
        return own, *(each.string for each in self.attributes.get("FormerlySerializedAs", ()))

    @property
    def is_serialized(self) -> bool:
        """Going by its modifiers and attributes. Its type must also be one that Unity stores."""
        if self.is_static or self.modifiers & {"readonly", "event"}:
            return False
        is_public = "public" in self.modifiers and not self.is_property
        is_marked = "SerializeField" in self.attributes or "SerializeReference" in self.attributes
        return is_marked or (is_public and "NonSerialized" not in self.attributes)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type = VAR
    default: Syntax | None = None
    modifiers: frozenset[str] = frozenset()  # Of ref, out, in, this and params.


@dataclass(frozen=True, eq=False)
class Method:
    """Also a constructor, an operator, an accessor, a local function or a lambda."""

    owner: "Class"
    name: str
    returns: Type
    parameters: tuple[Parameter, ...]
    body: Syntax | None
    syntax: Syntax
    modifiers: frozenset[str] = frozenset()
    type_parameters: tuple[str, ...] = ()

    @property
    def is_static(self) -> bool:
        return "static" in self.modifiers

    @cached_property
    def attributes(self) -> Attributes:
        return _attributes(self.syntax)

    @cached_property
    def yields(self) -> list[Syntax]:
        """Where it can pause. An await counts if it is a statement by itself."""
        word = "await" if "async" in self.modifiers else "yield"
        return list(_pauses(self.body)) if self.body and word in self.body.text else []


@dataclass(frozen=True, eq=False)
class Property:
    owner: "Class"
    name: str
    type: Type
    modifiers: frozenset[str]
    getter: Method | None
    setter: Method | None

    @property
    def is_static(self) -> bool:
        return "static" in self.modifiers


class Class:
    """Its members are its own, and are read when they are first asked for."""

    def __init__(
        self, syntax: Syntax, namespace: str, outer: "Class | None", imports: Imports
    ) -> None:
        self.parts, self.namespace, self.outer, self.imports = [syntax], namespace, outer, imports
        self.name = syntax["name"].name
        self.kind = syntax.kind.removesuffix("_declaration")
        self.where = syntax.where
        self.modifiers, self.type_parameters = _modifiers(syntax), _type_parameters(syntax)

    @property
    def full_name(self) -> str:
        return f"{self.outer.full_name if self.outer else self.namespace}.{self.name}".lstrip(".")

    @cached_property
    def attributes(self) -> Attributes:
        return {name: each for part in self.parts for name, each in _attributes(part).items()}

    @cached_property
    def bases(self) -> list[Type]:
        lists = (listed for part in self.parts for listed in part.of_kind("base_list"))
        return [each.type for listed in lists for each in listed.children]

    @cached_property
    def _members(self) -> list[Syntax]:
        return [each for p in self.parts if (body := p.get("body")) for each in body.children]

    @cached_property
    def nested(self) -> dict[str, "Class"]:
        inner = (each for each in self._members if each.kind in _TYPE_KINDS)
        return {e["name"].name: Class(e, self.namespace, self, self.imports) for e in inner}

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {each.name: each for member in self._members for each in self._fields_in(member)}

    def _fields_in(self, member: Syntax) -> Iterator[Field]:
        if member.kind == "enum_member_declaration":
            name, value = member["name"].name, member.get("value")
            yield Field(self, name, Type("int"), member, value, frozenset({"const"}), {})
        elif member.kind in ("field_declaration", "event_field_declaration"):
            declaration = member.of_kind("variable_declaration")[0]
            modifiers = _modifiers(member) | ({"event"} if member.first("event") else set())
            for each in declaration.of_kind("variable_declarator"):
                name, type_ = each["name"].name, declaration["type"].type
                yield Field(
                    self, name, type_, each, each.after("="), modifiers, _attributes(member)
                )
        elif member.kind == "property_declaration" and self._is_automatic(member):
            name, type_, value = member["name"].name, member["type"].type, member.get("value")
            yield Field(
                self, name, type_, member, value, _modifiers(member), _attributes(member), True
            )

    def _is_automatic(self, member: Syntax) -> bool:
        accessors = member.get("accessors")
        if not accessors or self.kind == "interface" or "abstract" in _modifiers(member):
            return False
        return not any(each.get("body") for each in accessors.children)

    @cached_property
    def properties(self) -> dict[str, Property]:
        kinds = ("property_declaration", "indexer_declaration", "event_declaration")
        members = (m for m in self._members if m.kind in kinds and not self._is_automatic(m))
        return {each.name: each for each in map(self._property, members)}

    def _property(self, member: Syntax) -> Property:
        name = member["name"].name if member.get("name") else INDEXER
        type_, modifiers = member["type"].type, _modifiers(member)
        bodies = {"get": member.get("value")}
        if accessors := member.get("accessors"):
            bodies = {each["name"].text: each.get("body") for each in accessors.children}
        indices, value = parameters_of(member), Parameter("value", type_)
        getter = Method(self, name, type_, indices, bodies.get("get"), member, modifiers)
        body = bodies.get("set") or bodies.get("init")
        setter = Method(self, name, Type("void"), (*indices, value), body, member, modifiers)
        return Property(
            self, name, type_, modifiers, getter if getter.body else None, setter if body else None
        )

    @cached_property
    def methods(self) -> Mapping[str, list[Method]]:
        """Operators are named as "operator +", and conversions as "operator"."""
        found = defaultdict(list)
        for member in self._members:
            match member.kind:
                case "method_declaration":
                    name = member["name"].name
                case "constructor_declaration":
                    name = CONSTRUCTOR
                case "operator_declaration":
                    name = f"operator {member['operator'].text}"
                case "conversion_operator_declaration":
                    name = "operator"
                case _:
                    continue
            found[name].append(method_of(member, self, name))
        return dict(found)


def method_of(syntax: Syntax, owner: Class, name: str) -> Method:
    returns = syntax.get("returns") or syntax.get("type")
    return Method(
        owner,
        name,
        returns.type if returns else VAR,
        parameters_of(syntax),
        syntax.get("body") or syntax.first(*_BODIES),
        syntax,
        _modifiers(syntax),
        _type_parameters(syntax),
    )


def parameters_of(syntax: Syntax) -> tuple[Parameter, ...]:
    listed = syntax.get("parameters")
    if not listed or listed.kind == "implicit_parameter":
        return (Parameter(listed.name),) if listed else ()
    found = [
        Parameter(
            each["name"].name,
            type_.type if (type_ := each.get("type")) else VAR,
            each.after("="),
            _modifiers(each) | ({"ref"} if each.first("ref_type") else set()),
        )
        for each in listed.of_kind("parameter")
    ]
    if rest := listed.get("name"):
        array = type_.type if (type_ := listed.get("type")) else Type("[]", (OBJECT,))
        found.append(Parameter(rest.name, array, None, frozenset({"params"})))
    return tuple(found)


def classes_in(root: Syntax) -> list[Class]:
    """The outermost ones."""
    imports, found = Imports(), list[Class]()

    def read(scope: Syntax, namespace: str) -> None:
        for each in scope.children:
            if each.kind == "using_directive":
                _note_import(each, imports)
            elif each.kind == "file_scoped_namespace_declaration":
                namespace = each["name"].text
            elif each.kind == "namespace_declaration":
                read(each["body"], f"{namespace}.{each['name'].text}".lstrip("."))
            elif each.kind in _TYPE_KINDS:
                found.append(Class(each, namespace, None, imports))

    read(root, "")
    return found


def _note_import(directive: Syntax, imports: Imports) -> None:
    target = directive.children[-1]
    if directive.first("="):
        imports.aliases[directive.children[0].name] = target.type
    elif directive.first("static"):
        imports.statics.append(target.type)
    else:
        imports.namespaces.append(target.text)


def _modifiers(syntax: Syntax) -> frozenset[str]:
    return frozenset(each.text for each in syntax.of_kind("modifier"))


def _type_parameters(syntax: Syntax) -> tuple[str, ...]:
    listed = syntax.first("type_parameter_list")
    return tuple(each["name"].name for each in listed.children) if listed else ()


def _attributes(syntax: Syntax) -> Attributes:
    """Of one that is repeated, the last one's arguments come first."""
    found: dict[str, list[Syntax]] = {}
    for listed in syntax.of_kind("attribute_list"):
        for each in listed.of_kind("attribute"):
            arguments = each.first("attribute_argument_list")
            values = [a.children[-1] for a in arguments.children] if arguments else []
            name = each["name"].type.name.removesuffix("Attribute")
            found[name] = values + found.get(name, [])
    return found


def _pauses(syntax: Syntax) -> Iterator[Syntax]:
    for child in syntax.children:
        is_await = child.kind == "expression_statement" and child.first("await_expression")
        if is_await or child.kind == "yield_statement":
            yield child
        elif not child.kind.endswith(("_expression", "local_function_statement")):
            yield from _pauses(child)
