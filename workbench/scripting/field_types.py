"""The serialized fields that a class declares, as a car's own fields."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any

from physics.core.groups import OwnGroup, members, own_field
from physics.core.own_choices import own_choice
from physics.core.params import Field, Kind, Spec, unity_label
from physics.core.vectors import ZERO
from physics.vm.curves import UNWEIGHTED, Wrap
from workbench.scripting.csharp import classes
from workbench.scripting.csharp.project import Project
from workbench.scripting.csharp.syntax import Syntax, Type
from workbench.scripting.field_literals import Literals, rounded
from workbench.scripting.limits import MOST_ITEMS

FLOATS = (-3.5e38, 3.5e38)
_DOUBLES = (-1.8e299, 1.8e299)
_WHOLE = {  # The bytes of each, and whether it has a sign.
    "int": (4, True),
    "uint": (4, False),
    "long": (8, True),
    "ulong": (8, False),
    "short": (2, True),
    "ushort": (2, False),
    "sbyte": (1, True),
    "byte": (1, False),
}
_AXES = {"Vector2": "xy", "Vector4": "xyzw", "Vector2Int": "xy", "Vector3Int": "xyz"}
_DEEPEST = 7  # Unity stops at about this depth too.
_MOST_FIELDS = 2000  # Of one script, with those of the classes in it.


@dataclass(frozen=True)
class Stored:
    """How a file holds a field."""

    keys: tuple[str, ...] = ()  # Its name there, and then its former ones.
    members: Mapping[str, "Stored"] = field(default_factory=dict)  # Of a group, or of a list's row.
    width: int = 0  # The bytes of a whole number, since a list of them is packed as hexadecimal.
    is_double: bool = False
    is_computed: bool = False  # Only the evaluator can say what it is in a file that lacks it.


_KEY = {
    "time": (own_field("time", 0.0, limits=FLOATS), "time"),
    "value": (own_field("value", 0.0, limits=FLOATS), "value"),
    "in_tangent": (own_field("in_tangent", 0.0, limits=FLOATS, infinite=True), "inSlope"),
    "out_tangent": (own_field("out_tangent", 0.0, limits=FLOATS, infinite=True), "outSlope"),
    "in_weight": (own_field("in_weight", rounded(UNWEIGHTED), limits=FLOATS), "inWeight"),
    "out_weight": (own_field("out_weight", rounded(UNWEIGHTED), limits=FLOATS), "outWeight"),
    "weighted_mode": (own_field("weighted_mode", 0, limits=(0, 3)), "weightedMode"),
}
CURVE_KEY = OwnGroup.of(*(declaration for declaration, _ in _KEY.values()))
CURVE = OwnGroup.of(
    own_field("keys", (), new_row=CURVE_KEY, limits=(0, MOST_ITEMS)),
    own_field("pre_wrap", Wrap.CLAMP, tip="What the curve gives before its first key."),
    own_field("post_wrap", Wrap.CLAMP, tip="What the curve gives after its last key."),
)
_STORED_CURVE = {
    "keys": Stored(("m_Curve",), {name: Stored((key,)) for name, (_, key) in _KEY.items()}),
    "pre_wrap": Stored(("m_PreInfinity",)),
    "post_wrap": Stored(("m_PostInfinity",)),
}


def is_curve(declaration: Field) -> bool:
    """Whether a field is an AnimationCurve."""
    is_own_group = declaration.kind is Kind.GROUP and declaration.type is OwnGroup
    return is_own_group and tuple(members(declaration).values()) == CURVE.fields


def packing_of(type_: Type, enum: classes.Class | None = None) -> tuple[int, bool]:
    """The bytes that each takes in a packed list, and whether it has a sign."""
    name = enum.bases[0].name if enum and enum.bases else type_.name
    return (1, False) if name == "bool" else _WHOLE.get(name, _WHOLE["int"])


@dataclass(frozen=True)
class _Shape:
    blank: Any
    spec: Mapping[str, Any] = field(default_factory=dict)
    stored: Stored = Stored()


class Declarations:
    """Of one script. Whatever is wrong with its files is a ScriptError."""

    def __init__(self, project: Project, infinite: bool = False) -> None:
        """`infinite` lets every number be so, for a script that already has such a value."""
        self._project, self._literals, self._infinite = project, Literals(project), infinite
        self._room = _MOST_FIELDS

    def of(
        self, owner: classes.Class, within: tuple[classes.Class, ...] = ()
    ) -> tuple[OwnGroup, dict[str, Stored]]:
        """With the values that its initialisers give."""
        found: dict[str, tuple[Field, Stored]] = {}
        header = ""
        for member in self._serialized(owner):
            header = _text(member.attributes.get("Header")) or header
            self._room -= 1
            if self._room >= 0 and (made := self._field(member, header, (*within, owner))):
                found[member.name] = made
                header = header if made[0].spec.hidden else ""
        group = OwnGroup.of(*(declaration for declaration, _ in found.values()))
        return group, {name: stored for name, (_, stored) in found.items()}

    def _serialized(self, owner: classes.Class) -> Iterator[classes.Field]:
        for each in reversed(self._project.lineage(owner)):
            yield from (member for member in each.fields.values() if member.is_serialized)

    def _field(
        self, member: classes.Field, header: str, within: tuple[classes.Class, ...]
    ) -> tuple[Field, Stored] | None:
        type_, attributes = member.type, member.attributes
        is_list = type_.name in ("[]", "List") and len(type_.arguments) == 1 and type_.rank == 1
        item = type_.arguments[0] if is_list else type_
        shape = self._shape(item, member.owner, within)
        if not shape or "SerializeReference" in attributes:
            return None
        tip, own = _text(attributes.get("Tooltip")), {**shape.spec, **self._slider(member, shape)}
        shown: dict[str, Any] = {"tip": tip, "label": unity_label(member.name), "header": header}
        shown["hidden"] = "HideInInspector" in attributes
        if is_list:
            shown |= {"limits": (0, MOST_ITEMS), "row_spec": Spec(tip, **own) if own else None}
            made = own_field(member.name, (), new_row=shape.blank, **shown)
        else:
            made = own_field(member.name, shape.blank, **shown, **own)
        given = member.initialiser
        known = self._literals.initialised(made, given, member.owner) if given else made
        return known or made, replace(shape.stored, keys=member.stored_names, is_computed=not known)

    def _slider(self, member: classes.Field, shape: _Shape) -> dict[str, Any]:
        given = member.attributes.get("Range", ())
        ends = [self._literals.number(end, member.owner) for end in given]
        numbers = [rounded(end) for end in ends if end is not None and isfinite(rounded(end))]
        is_span = len(numbers) == 2 and numbers[0] != numbers[1]
        return {"slider": tuple(sorted(numbers))} if is_span and shape.spec else {}

    def _shape(
        self, type_: Type, owner: classes.Class, within: tuple[classes.Class, ...]
    ) -> _Shape | None:
        name, floats = type_.name, {"limits": FLOATS, "infinite": self._infinite}
        if name in ("float", "double"):
            limits = FLOATS if name == "float" else _DOUBLES
            return _Shape(0.0, {**floats, "limits": limits}, Stored(is_double=name == "double"))
        if name in _WHOLE:
            width, is_signed = _WHOLE[name]
            low = -(1 << (8 * width - 1)) if is_signed else 0
            return _Shape(0, {"limits": (low, low + (1 << 8 * width) - 1)}, Stored(width=width))
        if name == "bool":
            return _Shape(False, stored=Stored(width=1))
        if own := self._project.find(type_, owner):
            return self._own(own, within)
        if name == "Vector3":
            return _Shape(ZERO, floats)
        if name in _AXES:
            axis = {"limits": (-(2**31), 2**31 - 1)} if name.endswith("Int") else floats
            blank = 0 if name.endswith("Int") else 0.0
            group = OwnGroup.of(*(own_field(each, blank, **axis) for each in _AXES[name]))
            return _Shape(group, stored=Stored(members={a: Stored((a,)) for a in _AXES[name]}))
        return (
            _Shape(CURVE, stored=Stored(members=_STORED_CURVE))
            if name == "AnimationCurve"
            else None
        )

    def _own(self, own: classes.Class, within: tuple[classes.Class, ...]) -> _Shape | None:
        if own.kind == "enum":
            options = self._literals.options(own)
            width = packing_of(Type(own.name), own)[0]
            return _Shape(own_choice(options)(0), stored=Stored(width=width)) if options else None
        is_plain = "Serializable" in own.attributes and not self._project.outside_base(own)
        if not is_plain or own in within or len(within) > _DEEPEST or own.kind == "interface":
            return None
        group, stored = self.of(own, within)
        return _Shape(group, stored=Stored(members=stored)) if group.fields else None


def _text(arguments: list[Syntax] | None) -> str:
    """An attribute's first argument, which may be literals joined by +."""
    pieces = [arguments[0], *arguments[0].descendants()] if arguments else []
    texts = (p.string for p in pieces if p.kind in ("string_literal", "verbatim_string_literal"))
    return "".join(texts)[:1000]
