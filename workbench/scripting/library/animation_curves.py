"""AnimationCurve and Keyframe."""

from collections.abc import Sequence

from physics.vm.curves import UNWEIGHTED, Wrap
from physics.vm.operations import Op
from workbench.scripting.csharp.syntax import Type
from workbench.scripting.graph.nodes import (
    FALSE,
    TRUE,
    ZERO,
    Kind,
    Node,
    constant,
    lookup,
    operation,
    select,
)
from workbench.scripting.library.collections.items import Array, Items, array_of_entries, fixed
from workbench.scripting.library.collections.ordering import ordered
from workbench.scripting.library.mathf import double
from workbench.scripting.library.stored import below, child
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.flow import merged
from workbench.scripting.runtime.registry import Float, Int, enum, getter, method, setter
from workbench.scripting.runtime.values import Object, Struct, Unknown, Value, shaped_like
from workbench.scripting.world import Data

_KEYFRAME, _INT = Type("Keyframe"), Type("int")
_NONE, _IN, _OUT, _BOTH = range(4)
_LOOP, _PING_PONG, _CLAMP_FOREVER = 2, 4, 8
_CLAMP = constant(int(Wrap.CLAMP))
# A file's name for each member of a key, and the car's.
_STORED = {
    "time": "time",
    "value": "value",
    "inSlope": "in_tangent",
    "outSlope": "out_tangent",
    "inWeight": "in_weight",
    "outWeight": "out_weight",
    "weightedMode": "weighted_mode",
}

enum("WeightedMode", **{"None": _NONE, "In": _IN, "Out": _OUT, "Both": _BOTH})
enum("WrapMode", Default=0, Once=1, Clamp=1, Loop=_LOOP, PingPong=_PING_PONG, ClampForever=8)


class Keyframe(Struct, defaults=(*[ZERO] * 6, constant(_NONE))):
    time: Node
    value: Node
    inTangent: Node
    outTangent: Node
    inWeight: Node
    outWeight: Node
    weightedMode: Node


class AnimationCurve(Object):
    type_names = ("AnimationCurve",)

    def __init__(
        self, run: Run, keys: Sequence[Keyframe] = (), wraps: Sequence[Node] = (_CLAMP, _CLAMP)
    ) -> None:
        self.keys = Items(run, _KEYFRAME, keys)
        self.wraps = [run.cell(each, _INT) for each in wraps]
        self.doubt = run.cell(ZERO, Type("float"))  # A zero that is added, to carry a guess.


@method("Keyframe.new")
def new_key(
    time: Float, value: Float, in_tangent: Float = ZERO, out_tangent: Float = ZERO
) -> Keyframe:
    return Keyframe(time, value, in_tangent, out_tangent, ZERO, ZERO, constant(_NONE))


@method("Keyframe.new")
def new_weighted_key(
    time: Float,
    value: Float,
    in_tangent: Float,
    out_tangent: Float,
    in_weight: Float,
    out_weight: Float,
) -> Keyframe:
    return Keyframe(time, value, in_tangent, out_tangent, in_weight, out_weight, constant(_BOTH))


@method("Keyframe.load")
def load_key(run: Run, data: Data | None, type_: Type, path: str) -> Keyframe:
    kinds = (*[Kind.FLOAT] * 6, Kind.INT)
    members = zip(_STORED.items(), kinds, strict=True)
    return Keyframe(
        *(run.stored_number(child(data, key), kind, below(path, at)) for (key, at), kind in members)
    )


@method("AnimationCurve.load")
def load(run: Run, data: Data | None, type_: Type, path: str) -> AnimationCurve:
    listed = child(data, "m_Curve")
    stored = dict(enumerate(listed)) if isinstance(listed, list | tuple) else {}
    count = run.stored_count(listed, below(path, "keys"))
    keys = [load_key(run, stored.get(i), _KEYFRAME, below(path, f"keys.{i}")) for i in range(count)]
    wraps = [
        run.stored_number(child(data, key) or str(int(Wrap.CLAMP)), Kind.INT, below(path, name))
        for key, name in (("m_PreInfinity", "pre_wrap"), ("m_PostInfinity", "post_wrap"))
    ]
    return AnimationCurve(run, keys, wraps)


def _as_key(value: Value) -> Value:
    return shaped_like(Keyframe.blank(), value) if isinstance(value, Unknown) else value


def _set_keys(run: Run, curve: AnimationCurve, entries: Sequence[tuple[Node, Value]]) -> None:
    keys = [(is_there, _as_key(key)) for is_there, key in entries]
    curve.keys.fill(run, ordered(run, keys, lambda a, b: keys[a][1].time < keys[b][1].time))


def _new(run: Run, entries: Sequence[tuple[Node, Value]]) -> AnimationCurve:
    curve = run.allocate(lambda: AnimationCurve(run))
    _set_keys(run, curve, entries)
    for cell in curve.wraps:
        run.flow.write(cell, _CLAMP)
    run.flow.write(curve.doubt, ZERO)
    return curve


@method("AnimationCurve.new")
def new_curve(run: Run, *keys: Keyframe) -> AnimationCurve:
    return _new(run, [(TRUE, key) for key in keys])


@method("AnimationCurve.new")
def new_curve_of_array(run: Run, keys: Iterable) -> AnimationCurve:
    return _new(run, keys.entries(run))


@method("AnimationCurve.Linear")
def linear(
    run: Run, time_start: Float, value_start: Float, time_end: Float, value_end: Float
) -> AnimationCurve:
    slope = (value_end - value_start) / (time_end - time_start)
    first = new_key(time_start, value_start, ZERO, slope)
    last = new_key(time_end, value_end, slope, ZERO)
    return _new(run, [(TRUE, first), (~time_start.equals(time_end), last)])


@method("AnimationCurve.EaseInOut")
def ease_in_out(
    run: Run, time_start: Float, value_start: Float, time_end: Float, value_end: Float
) -> AnimationCurve:
    first, last = new_key(time_start, value_start), new_key(time_end, value_end)
    return _new(run, [(TRUE, first), (~time_start.equals(time_end), last)])


@method("AnimationCurve.Constant")
def level(run: Run, time_start: Float, time_end: Float, value: Float) -> AnimationCurve:
    return ease_in_out(run, time_start, value, time_end, value)


@method("AnimationCurve.Evaluate")
def evaluate(run: Run, this: AnimationCurve, time: Float) -> Node:
    operands, key, plain = [], Keyframe.blank(), double(UNWEIGHTED)
    for is_there, each in this.keys.entries(run):
        key = merged(is_there, each, key)  # A repeat of the last key changes nothing.
        *numbers, in_weight, out_weight, mode = key.values
        operands += [*numbers, select(mode.equals(_IN) | mode.equals(_BOTH), in_weight, plain)]
        operands += [select(mode >= _OUT, out_weight, plain)]
    wraps = (cell.value for cell in this.wraps)
    result = operation(Op.CURVE, Kind.FLOAT, time, *wraps, *operands) if operands else ZERO
    return result + this.doubt.value  # type: ignore[no-any-return]


@getter("AnimationCurve.length")
def length(run: Run, this: AnimationCurve) -> Node:
    return this.keys.count(run)


@getter("AnimationCurve.item")
def key_at(run: Run, this: AnimationCurve, index: Int) -> Value:
    return this.keys.get(run, index)


@getter("AnimationCurve.keys")
def copy_of_keys(run: Run, this: AnimationCurve) -> Array:
    return array_of_entries(run, _KEYFRAME, this.keys.entries(run))


@setter("AnimationCurve.keys")
def set_keys(run: Run, this: AnimationCurve, value: Iterable) -> None:
    _set_keys(run, this, value.entries(run))


@method("AnimationCurve.AddKey")
def add_key(run: Run, this: AnimationCurve, key: Keyframe) -> Node:
    """Gives its index, or -1 if there is a key at that time."""
    entries = this.keys.entries(run)
    index, is_taken = constant(0), FALSE
    for is_there, each in entries:
        index += fixed(run, is_there & (each.time < key.time)).to(Kind.INT)
        is_taken |= fixed(run, is_there & each.time.equals(key.time))
    if not (index.is_constant and is_taken.is_constant and this.keys.count(run).is_constant):
        unknown = run.unknown("AnimationCurve.AddKey", "is left out, as its place changes in play")
        run.flow.write(this.doubt, unknown.number(Kind.FLOAT))
        return unknown.number(Kind.INT)
    if is_taken.known:
        return constant(-1)
    this.keys.insert(run, index, key)
    return index


@method("AnimationCurve.AddKey")
def add_smooth_key(run: Run, this: AnimationCurve, time: Float, value: Float) -> Node:
    """Unity says only that tangents are smoothed. We smooth the key's and its neighbours'."""
    index = add_key(run, this, new_key(time, value))
    if index.is_constant and index.known != -1:
        for offset in (-1, 0, 1):
            smooth_tangents(run, this, index + offset, ZERO)
    return index


@method("AnimationCurve.SmoothTangents")
def smooth_tangents(run: Run, this: AnimationCurve, index: Int, weight: Float) -> None:
    count = this.keys.count(run)

    def smooth() -> None:
        key = this.keys.get(run, index)
        has_before, has_after = index > 0, index < count - 1
        before = this.keys.get(run, select(has_before, index - 1, index + 1))
        after = this.keys.get(run, select(has_after, index + 1, index - 1))
        left, right = ((e.value - key.value) / (e.time - key.time) for e in (before, after))
        slope = ((1.0 + weight) * left + (1.0 - weight) * right) * 0.5
        smoothed = key.with_member("inTangent", slope).with_member("outTangent", slope)
        this.keys.put(run, index, smoothed)

    run.flow.branch(fixed(run, (index >= 0) & (index < count) & (count > 1)), smooth)


@method("AnimationCurve.MoveKey")
def move_key(run: Run, this: AnimationCurve, index: Int, key: Keyframe) -> Node:
    """A key that would land on another keeps its old time."""
    old, is_taken = _as_key(this.keys.get(run, index)), FALSE
    for is_there, each in this.keys.entries(run):
        is_taken |= is_there & each.time.equals(key.time)
    time = select(is_taken, old.time, key.time)
    this.keys.put(run, index, key.with_member("time", time))
    entries = this.keys.entries(run)
    _set_keys(run, this, entries)
    return sum(((there & (each.time < time)).to(Kind.INT) for there, each in entries), constant(0))


@method("AnimationCurve.RemoveKey")
def remove_key(run: Run, this: AnimationCurve, index: Int) -> None:
    this.keys.remove_at(run, index)


@method("AnimationCurve.ClearKeys")
def clear_keys(run: Run, this: AnimationCurve) -> None:
    this.keys.fill(run, [])


def _register_wrap(name: str, side: int) -> None:
    @getter(f"AnimationCurve.{name}")
    def get(this: AnimationCurve) -> Node:
        modes = [constant(each) for each in (_PING_PONG, _LOOP, _CLAMP_FOREVER)]
        return lookup(this.wraps[side].value, modes)

    @setter(f"AnimationCurve.{name}")
    def set_(run: Run, this: AnimationCurve, value: Int) -> None:
        other = select(value.equals(_PING_PONG), int(Wrap.PING_PONG), _CLAMP)
        run.flow.write(this.wraps[side], select(value.equals(_LOOP), int(Wrap.LOOP), other))


_register_wrap("preWrapMode", 0)
_register_wrap("postWrapMode", 1)
