"""Mathf, Math, MathF, and what Unity.Mathematics does to single numbers."""

import math
import sys
from collections.abc import Callable

from physics.vm.operations import Op
from workbench.scripting.graph.nodes import (
    ONE,
    ZERO,
    Kind,
    Node,
    Operand,
    constant,
    function,
    least,
    most,
    node_of,
    operation,
    select,
)
from workbench.scripting.remarks import ScriptError
from workbench.scripting.runtime.context import Iterable, Run
from workbench.scripting.runtime.registry import Double, Float, Int, constants, enum, method
from workbench.scripting.runtime.values import Place, Unknown, Value

TO_RADIANS, TO_DEGREES = constant(math.pi / 180.0), constant(180.0 / math.pi)
LEAST_FLOAT, LARGEST_FLOAT = 2.0**-149, (2.0 - 2.0**-23) * 2.0**127
# Not .NET's numbers: enums are ints here, and Round's second argument may also count digits.
_TO_EVEN, _AWAY_FROM_ZERO = 100, 101


def double(value: float) -> Node:
    return constant(value, Kind.DOUBLE)


constants("Mathf", PI=math.pi, Deg2Rad=TO_RADIANS, Rad2Deg=TO_DEGREES, Epsilon=LEAST_FLOAT)
constants("Mathf", Infinity=math.inf, NegativeInfinity=-math.inf)
constants("Math", PI=double(math.pi), E=double(math.e))
constants("MathF", PI=math.pi, E=math.e)
constants("math", PI=math.pi, E=math.e, INFINITY=math.inf, NAN=math.nan, EPSILON=2.0**-23)
constants("math", SQRT2=math.sqrt(2.0), TORADIANS=TO_RADIANS, TODEGREES=TO_DEGREES)
constants("float", MaxValue=LARGEST_FLOAT, MinValue=-LARGEST_FLOAT, Epsilon=LEAST_FLOAT)
constants("float", PositiveInfinity=math.inf, NegativeInfinity=-math.inf, NaN=math.nan)
constants("double", MaxValue=double(sys.float_info.max), MinValue=double(-sys.float_info.max))
constants("double", PositiveInfinity=double(math.inf), NegativeInfinity=double(-math.inf))
constants("double", NaN=double(math.nan), Epsilon=double(math.ulp(0.0)))
constants("int", MaxValue=2**31 - 1, MinValue=-(2**31))
constants("short", MaxValue=2**15 - 1, MinValue=-(2**15))
constants("ushort", MaxValue=2**16 - 1, MinValue=0)
constants("byte", MaxValue=255, MinValue=0)
constants("uint", MaxValue=constant(2**32 - 1, Kind.LONG), MinValue=constant(0, Kind.LONG))
constants("long", MaxValue=constant(2.0**63, Kind.LONG), MinValue=constant(-(2.0**63), Kind.LONG))
enum("MidpointRounding", ToEven=_TO_EVEN, AwayFromZero=_AWAY_FROM_ZERO)


def number_of(value: Value) -> Node:
    """For what no annotation has converted, such as a collection's item."""
    if isinstance(value, Unknown):
        return value.number(Kind.FLOAT)
    if not isinstance(value, Node):
        raise ScriptError("Arithmetic on what is no number", "is not supported")
    return value


def whole(op: Op, value: Node) -> Node:
    """A float that is made whole is still a float, and needs no rounding."""
    return operation(op, value.kind, value)


def _real(value: Node) -> Node:
    return value.to(max(value.kind, Kind.FLOAT))


def _in_each_precision(name: str, work: Callable[[Node], Node], short_name: str = "") -> None:
    @method(f"Mathf.{name}", f"MathF.{name}")
    def on_float(f: Float) -> Node:
        return work(f)

    @method(f"Math.{name}")
    def on_double(d: Double) -> Node:
        return work(d)

    @method(f"math.{short_name or name.lower()}")
    def on_either(x: Node) -> Node:
        return work(_real(x))


def _logarithm(value: Node, base: Node) -> Node:
    top, bottom = (function(Op.LOG, each.to(Kind.DOUBLE)) for each in (value, base))
    return (top / bottom).to(value.kind)


def _hyperbolic(value: Node, sign: float) -> Node:
    grown = function(Op.EXP, value.to(Kind.DOUBLE))
    return ((grown + sign / grown) * 0.5).to(value.kind)


_in_each_precision("Sin", lambda x: function(Op.SIN, x))
_in_each_precision("Cos", lambda x: function(Op.COS, x))
_in_each_precision("Tan", lambda x: function(Op.TAN, x))
_in_each_precision("Asin", lambda x: function(Op.ASIN, x))
_in_each_precision("Acos", lambda x: function(Op.ACOS, x))
_in_each_precision("Atan", lambda x: function(Op.ATAN2, x, ONE))
_in_each_precision("Sinh", lambda x: _hyperbolic(x, -1.0))
_in_each_precision("Cosh", lambda x: _hyperbolic(x, 1.0))
_in_each_precision("Tanh", lambda x: function(Op.TANH, x))
_in_each_precision("Sqrt", lambda x: function(Op.SQRT, x))
_in_each_precision("Exp", lambda x: function(Op.EXP, x))
_in_each_precision("Log", lambda x: function(Op.LOG, x))
_in_each_precision("Log10", lambda x: _logarithm(x, constant(10.0)))
_in_each_precision("Log2", lambda x: _logarithm(x, constant(2.0)))
_in_each_precision("Floor", lambda x: whole(Op.FLOOR, x))
_in_each_precision("Ceil", lambda x: whole(Op.CEILING, x))
_in_each_precision("Ceiling", lambda x: whole(Op.CEILING, x))
_in_each_precision("Round", lambda x: whole(Op.ROUND_EVEN, x))
_in_each_precision("Truncate", lambda x: whole(Op.TRUNCATE, x), "trunc")
_in_each_precision(
    "Cbrt",
    lambda x: (select(x < 0, -1, 1) * function(Op.POWER, abs(x), double(1.0 / 3.0))).to(x.kind),
)


@method("Mathf.Pow", "MathF.Pow", "math.pow")
def power(f: Float, p: Float) -> Node:
    return f * f if p.is_constant and p.known == 2.0 else function(Op.POWER, f, p)


@method("Math.Pow")
def double_power(x: Double, y: Double) -> Node:
    return power(x, y)


@method("Mathf.Atan2", "MathF.Atan2", "math.atan2")
def atan2(y: Float, x: Float) -> Node:
    return function(Op.ATAN2, y, x)


@method("Math.Atan2")
def double_atan2(y: Double, x: Double) -> Node:
    return atan2(y, x)


@method("Mathf.Log", "MathF.Log")
def logarithm(f: Float, p: Float) -> Node:
    return _logarithm(f, p)


@method("Math.Log")
def double_logarithm(a: Double, new_base: Double) -> Node:
    return _logarithm(a, new_base)


@method("MathF.Round")
def round_to(x: Float, digits: Int, mode: Int | None = None) -> Node:
    is_away = (digits if mode is None else mode).equals(_AWAY_FROM_ZERO)
    scale = function(Op.POWER, double(10.0), select(digits < _TO_EVEN, digits, 0)).to(x.kind)
    scaled = x * scale
    away = sign(scaled) * whole(Op.FLOOR, abs(scaled) + 0.5)
    return select(is_away, away, whole(Op.ROUND_EVEN, scaled)) / scale


@method("Math.Round")
def double_round_to(value: Double, digits: Int, mode: Int | None = None) -> Node:
    return round_to(value, digits, mode)


@method("Mathf.RoundToInt")
def round_to_int(f: Float) -> Node:
    return whole(Op.ROUND_EVEN, f).to(Kind.INT)


@method("Mathf.FloorToInt")
def floor_to_int(f: Float) -> Node:
    return whole(Op.FLOOR, f).to(Kind.INT)


@method("Mathf.CeilToInt")
def ceiling_to_int(f: Float) -> Node:
    return whole(Op.CEILING, f).to(Kind.INT)


@method("Mathf.Abs", "Math.Abs", "MathF.Abs", "math.abs")
def absolute(value: Node) -> Node:
    return abs(value)


@method("Mathf.Sign")
def sign(f: Float) -> Node:
    return select(f >= 0.0, 1.0, -1.0)


@method("Math.Sign", "MathF.Sign")
def sign_or_zero(value: Node) -> Node:
    return select(value > 0, 1, select(value < 0, -1, 0))


@method("math.sign")
def sign_in_kind(x: Node) -> Node:
    return sign_or_zero(x).to(x.kind)


@method("Math.CopySign", "MathF.CopySign")
def copy_sign(x: Node, y: Node) -> Node:
    return select(y < 0, -abs(x), abs(x))


def _register_extreme(name: str, pick: Callable[[Node, Node], Node]) -> None:
    @method(f"Mathf.{name}", f"Math.{name}", f"MathF.{name}", f"math.{name.lower()}")
    def of_numbers(a: Node, *rest: Node) -> Node:
        for each in rest:
            a = pick(a, each)
        return a

    @method(f"Mathf.{name}")
    def of_array(run: Run, values: Iterable) -> Node:
        entries = [(is_there, number_of(each)) for is_there, each in values.entries(run)]
        best = entries[0][1] if entries else ZERO
        for is_there, each in entries[1:]:
            best = select(is_there, pick(best, each), best)
        return best


_register_extreme("Min", least)
_register_extreme("Max", most)


def clamped(value: Node, low: Operand, high: Operand) -> Node:
    """The lower bound wins where the two cross."""
    low, capped = node_of(low), least(high, value)
    is_in_order = low <= high
    if is_in_order.is_constant and is_in_order.known:
        return most(low, capped)
    return select(value < low, low, capped)


@method("Mathf.Clamp", "Math.Clamp", "math.clamp")
def clamp(value: Node, min: Node, max: Node) -> Node:
    return clamped(value, min, max)


@method("Mathf.Clamp01", "math.saturate")
def clamp01(value: Float) -> Node:
    return clamped(value, ZERO, ONE)


@method("Mathf.LerpUnclamped", "math.lerp")
def lerp_unclamped(a: Float, b: Float, t: Float) -> Node:
    return a + (b - a) * t


@method("Mathf.Lerp")
def lerp(a: Float, b: Float, t: Float) -> Node:
    return lerp_unclamped(a, b, clamp01(t))


@method("math.unlerp")
def unlerp(a: Float, b: Float, x: Float) -> Node:
    return (x - a) / (b - a)


@method("math.remap")
def remap(a: Float, b: Float, c: Float, d: Float, x: Float) -> Node:
    return lerp_unclamped(c, d, unlerp(a, b, x))


@method("Mathf.InverseLerp")
def inverse_lerp(a: Float, b: Float, value: Float) -> Node:
    return select(a.equals(b), ZERO, clamp01(unlerp(a, b, value)))


def _eased(t: Node) -> Node:
    t = clamp01(t)
    return t * t * (3.0 - 2.0 * t)


@method("Mathf.SmoothStep")
def smooth_step(from_: Float, to: Float, t: Float) -> Node:
    share = _eased(t)
    return to * share + from_ * (1.0 - share)


@method("math.smoothstep")
def smooth_share(a: Float, b: Float, x: Float) -> Node:
    return _eased(unlerp(a, b, x))


@method("Mathf.MoveTowards")
def move_towards(current: Float, target: Float, max_delta: Float) -> Node:
    gap = target - current
    return select(abs(gap) <= max_delta, target, current + sign(gap) * max_delta)


@method("Mathf.Repeat")
def repeat(t: Float, length: Float) -> Node:
    return clamped(t - whole(Op.FLOOR, t / length) * length, ZERO, length)


@method("Mathf.PingPong")
def ping_pong(t: Float, length: Float) -> Node:
    return length - abs(repeat(t, length * 2.0) - length)


@method("Mathf.DeltaAngle")
def delta_angle(current: Float, target: Float) -> Node:
    turn = repeat(target - current, constant(360.0))
    return select(turn > 180.0, turn - 360.0, turn)


@method("Mathf.LerpAngle")
def lerp_angle(a: Float, b: Float, t: Float) -> Node:
    return a + delta_angle(a, b) * clamp01(t)


@method("Mathf.MoveTowardsAngle")
def move_towards_angle(current: Float, target: Float, max_delta: Float) -> Node:
    turn = delta_angle(current, target)
    return select(abs(turn) < max_delta, target, move_towards(current, current + turn, max_delta))


def damping(smooth_time: Node, delta_time: Node) -> tuple[Node, Node, Node]:
    """SmoothDamp's time, its ω, and the decay over a step, from Game Programming Gems 4, 1.10."""
    time = most(1e-4, smooth_time)
    omega = 2.0 / time
    x = omega * delta_time
    return time, omega, 1.0 / (1.0 + x + 0.48 * x * x + 0.235 * x * x * x)


@method("Mathf.SmoothDamp")
def smooth_damp(
    run: Run,
    current: Float,
    target: Float,
    current_velocity: Place,
    smooth_time: Float,
    max_speed: Float | None = None,
    delta_time: Float | None = None,
) -> Node:
    step = delta_time or run.delta_time()
    time, omega, decay = damping(smooth_time, step)
    velocity, gap = number_of(current_velocity.get()), current - target
    if max_speed:
        gap = clamped(gap, -(max_speed * time), max_speed * time)
    push = (velocity + omega * gap) * step
    result = (current - gap) + (gap + push) * decay
    has_passed = (target > current).equals(result > target)
    current_velocity.set(select(has_passed, ZERO, (velocity - omega * push) * decay))
    return select(has_passed, target, result)


@method("Mathf.SmoothDampAngle")
def smooth_damp_angle(
    run: Run,
    current: Float,
    target: Float,
    current_velocity: Place,
    smooth_time: Float,
    max_speed: Float | None = None,
    delta_time: Float | None = None,
) -> Node:
    nearest = current + delta_angle(current, target)
    return smooth_damp(run, current, nearest, current_velocity, smooth_time, max_speed, delta_time)


@method("Mathf.Approximately")
def approximately(a: Float, b: Float) -> Node:
    return abs(b - a) < most(1e-6 * most(abs(a), abs(b)), 8.0 * LEAST_FLOAT)


@method("Mathf.PerlinNoise", "Mathf.PerlinNoise1D")
def perlin_noise(run: Run, *_: Value) -> Node:
    """Unity does not publish its pattern, so the noise's mean stands in."""
    return run.unknown("Mathf.PerlinNoise", "is taken as 0.5").number(Kind.FLOAT) + 0.5


@method("math.radians")
def radians(x: Float) -> Node:
    return x * TO_RADIANS


@method("math.degrees")
def degrees(x: Float) -> Node:
    return x * TO_DEGREES


@method("math.frac")
def fraction(x: Float) -> Node:
    return x - whole(Op.FLOOR, x)


@method("math.fmod")
def remainder(x: Float, y: Float) -> Node:
    return x % y


@method("math.rcp")
def reciprocal(x: Float) -> Node:
    return 1.0 / x


@method("math.rsqrt")
def reciprocal_root(x: Float) -> Node:
    return 1.0 / function(Op.SQRT, x)


@method("math.step")
def step_at(threshold: Float, x: Float) -> Node:
    return select(x >= threshold, ONE, ZERO)


@method("math.select")
def select_one(false_value: Node, true_value: Node, test: Node) -> Node:
    return select(test, true_value, false_value)


@method("float.IsNaN", "double.IsNaN", "math.isnan")
def is_nan(f: Node) -> Node:
    return ~f.equals(f)


@method("float.IsInfinity", "double.IsInfinity", "math.isinf")
def is_infinite(f: Node) -> Node:
    return abs(f).equals(math.inf)


@method("float.IsFinite", "double.IsFinite", "math.isfinite")
def is_finite(f: Node) -> Node:
    return abs(f) < math.inf


@method("float.IsPositiveInfinity", "double.IsPositiveInfinity")
def is_positive_infinity(f: Node) -> Node:
    return f.equals(math.inf)


@method("float.IsNegativeInfinity", "double.IsNegativeInfinity")
def is_negative_infinity(f: Node) -> Node:
    return f.equals(-math.inf)


@method("float.CompareTo", "double.CompareTo", "int.CompareTo", "long.CompareTo", "bool.CompareTo")
def compare_to(this: Node, value: Node) -> Node:
    return select(this < value, -1, select(this > value, 1, 0))


@method("float.Equals", "double.Equals", "int.Equals", "long.Equals", "bool.Equals")
def equals(this: Node, obj: Node) -> Node:
    return this.equals(obj)


@method("int.HasFlag")
def has_flag(this: Node, flag: Int) -> Node:
    return operation(Op.BIT_AND, Kind.INT, this, flag).equals(flag)
