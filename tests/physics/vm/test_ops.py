from math import e, inf, isnan, nan, pi, sqrt

import pytest

from physics.core.vectors import Vec3
from physics.sim.engine import Engine, controls_of
from physics.vm.curves import UNWEIGHTED, Wrap
from physics.vm.operations import CAST_RESULTS, Op
from physics.world.ground import ASPHALT, Form, Surface, Terrain, plane, shape
from physics.world.materials import PhysicsMaterial
from tests.programs import NOTHING_SOLID, result_of, scripted, values_in

EXACT = [
    (Op.ADD32, 2**24, 1, 2**24),
    (Op.SUBTRACT32, 1, 2**-26, 1),
    (Op.MULTIPLY32, 4097, 4097, 16785408),  # One less than the product, which takes 25 bits.
    (Op.MULTIPLY32, 1e30, 1e30, inf),
    (Op.DIVIDE32, 1, 3, 11184811 / 2**25),
    (Op.DIVIDE32, -1, 0, -inf),
    (Op.ROUND32, 0.1, 13421773 / 2**27),
    (Op.MOVE, 0.1, 0.1),
    (Op.SELECT, 1, 2, nan, 2),
    (Op.SELECT, 0, nan, 3, 3),
    (Op.LESS, 1, 2, 1),
    (Op.LESS, 2, 2, 0),
    (Op.LESS_EQUAL, 2, 2, 1),
    (Op.LESS_EQUAL, nan, 2, 0),
    (Op.EQUAL, 0.0, -0.0, 1),
    (Op.EQUAL, nan, nan, 0),
    (Op.AND, 1, 1, 1),
    (Op.AND, 0, 1, 0),
    (Op.OR, 0, 1, 1),
    (Op.OR, 0, 0, 0),
    (Op.NOT, 0, 1),
    (Op.NEGATE, 2, -2),
    (Op.ABS, -2, 2),
    (Op.MIN, 1, 2, 1),
    (Op.MIN, nan, 2, 2),
    (Op.MAX, 1, 2, 2),
    (Op.ADD, 2**24, 1, 2**24 + 1),
    (Op.SUBTRACT, 1, 2**-26, 1 - 2**-26),
    (Op.MULTIPLY, 4097, 4097, 16785409),
    (Op.DIVIDE, 1, 3, 1 / 3),
    (Op.REMAINDER, -7, 3, -1),
    (Op.SQRT, 6.25, 2.5),
    (Op.TRUNCATE, -2.7, -2),
    (Op.FLOOR, -2.2, -3),
    (Op.CEILING, 2.2, 3),
    (Op.ROUND_EVEN, 2.5, 2),
    (Op.ROUND_EVEN, 3.5, 4),
    (Op.WRAP32, 2**31 + 0.5, -(2**31)),
    (Op.WRAP32, nan, -(2**31)),
    (Op.MULTIPLY_INT, 65537, 65537, 131073),
    (Op.BIT_AND, 12, -6, 8),
    (Op.BIT_OR, 12, 10, 14),
    (Op.BIT_XOR, 12, 10, 6),
    (Op.SHIFT_LEFT, 3, 63, -(2**31)),
    (Op.SHIFT_RIGHT, -9, 1, -5),
    *((Op.LOOKUP, index, 10, 20, 30, value) for index, value in ((1.9, 20), (-5, 10), (3, 30))),
    *((Op.LOOKUP, index, 10, 20, 30, value) for index, value in ((inf, 30), (nan, 10))),
]
NEARLY = [
    (Op.SIN, pi / 6, 0.5),
    (Op.COS, pi / 3, 0.5),
    (Op.TAN, pi / 4, 1),
    (Op.ASIN, 0.5, pi / 6),
    (Op.ACOS, 0.5, pi / 3),
    (Op.ATAN2, 1, -1, 3 * pi / 4),
    (Op.TANH, 1, (e * e - 1) / (e * e + 1)),
    (Op.POWER, 4, -1.5, 0.125),
    (Op.EXP, 2, e * e),
    (Op.LOG, e**3, 3),
]


@pytest.mark.parametrize("case", EXACT, ids=lambda case: case[0].name)
def test_op_gives_exactly(case):
    assert result_of(*case[:-1]) == case[-1]


@pytest.mark.parametrize("case", NEARLY, ids=lambda case: case[0].name)
def test_op_gives_nearly(case):
    assert result_of(*case[:-1]) == pytest.approx(case[-1], rel=1e-14)


def test_every_op_has_a_case():
    assert {case[0] for case in EXACT + NEARLY} | {Op.CURVE, Op.CAST} == set(Op)


@pytest.mark.parametrize(
    "case", [(Op.SQRT, -1), (Op.REMAINDER, 1, 0), (Op.SIN, inf), (Op.ASIN, 2), (Op.POWER, -1, 0.5)]
)
def test_op_outside_its_domain_gives_nan(case):
    assert isnan(result_of(*case))


def key(time, value, arriving=0.0, leaving=0.0, in_weight=UNWEIGHTED, out_weight=UNWEIGHTED):
    return time, value, arriving, leaving, in_weight, out_weight


LINE = (*key(1, 0, 1, 1), *key(3, 2, 1, 1))


@pytest.mark.parametrize(
    ("time", "wrap", "keys", "value"),
    [
        (0.5, Wrap.CLAMP, (), 0),
        (9, Wrap.LOOP, key(1, 7), 7),
        (0.25, Wrap.CLAMP, (*key(0, 0), *key(1, 1)), 3 / 16 - 2 / 64),
        # Hermite at the middle: the mean, and an eighth of the width times the slopes' difference.
        (2, Wrap.CLAMP, (*key(0, 9), *key(1, 1, leaving=4), *key(3, 3, arriving=-2)), 3.5),
        # At u = 1/2 the Bézier has t = (3·0.8 + 3·0.9 + 1) / 8 and y = (3·1.6 + 3·1 + 1) / 8.
        (0.7625, Wrap.CLAMP, (*key(0, 0, 0, 2, out_weight=0.8), *key(1, 1, in_weight=0.1)), 1.1),
        (0.99, Wrap.CLAMP, (*key(0, 5, leaving=inf), *key(1, 8)), 5),
        (1, Wrap.CLAMP, (*key(0, 5, leaving=inf), *key(1, 8), *key(2, 0)), 8),
        (-4, Wrap.CLAMP, LINE, 0),
        (3.5, Wrap.CLAMP, LINE, 2),
        (3.5, Wrap.LOOP, LINE, 0.5),
        (0.5, Wrap.LOOP, LINE, 1.5),
        (3.5, Wrap.PING_PONG, LINE, 1.5),
        (0.5, Wrap.PING_PONG, LINE, 0.5),
        (nan, Wrap.LOOP, LINE, 0),
        (inf, Wrap.LOOP, LINE, 0),
    ],
)
def test_animation_curve(time, wrap, keys, value):
    assert result_of(Op.CURVE, time, wrap, wrap, *keys) == pytest.approx(value, abs=1e-6)


YARD = Terrain(
    (
        plane(),
        shape(Form.BLOCK, Vec3(0, 1, 21), Vec3(4, 2, 2), surface=1),  # Its face is at z = 20.
        shape(Form.RIDGE, Vec3(50, 0, 0), Vec3(2, 0.1, 20)),
    ),
    (ASPHALT, Surface("Wall", PhysicsMaterial(0.25, 0.5))),
)
MISS, HALF = (0,) * 7, sqrt(0.5)


@pytest.mark.parametrize(
    ("start", "direction", "reach", "radius", "found"),
    [
        ((0, 2, 0), (0, -1, 0), 2.5, 0, (1, 2, 0, 1, 0, 0.6, 0.6)),
        ((0, 2, 0), (HALF, -HALF, 0), inf, 0, (1, sqrt(8), 0, 1, 0, 0.6, 0.6)),
        ((0, 2, 0), (0, -1, 0), 1.6, 0.5, (1, 1.5, 0, 1, 0, 0.6, 0.6)),
        ((0, 1, 0), (0, 0, 1), inf, 0, (1, 20, 0, 0, -1, 0.25, 0.5)),
        ((0, 1, 0), (0, 0, 1), inf, 0.5, (1, 19.5, 0, 0, -1, 0.25, 0.5)),
        ((0, 2.3, 0), (0, 0, 1), 30, 0.5, (1, 19.6, 0, 0.6, -0.8, 0.25, 0.5)),  # On its edge.
        ((50, 2, 0), (0, -1, 0), 5, 0.5, (1, 1.4, 0, 1, 0, 0.6, 0.6)),
        ((0, 2.6, 0), (0, 0, 1), 30, 0.5, MISS),
        ((0, 2, 0), (0, -1, 0), 1.9, 0, MISS),
        ((0, 2, 0), (0, 1, 0), inf, 0, MISS),
        ((0, -1, 0), (0, -1, 0), inf, 0, MISS),
        ((0, 1, 21), (0, 0, 1), inf, 0, MISS),
        ((0, 1, 19.8), (0, 0, 1), inf, 0.5, MISS),
        ((0, 0.3, 0), (0, -1, 0), inf, 0.5, MISS),
        ((0, 2, 0), (0, 0, 0), inf, 0, MISS),
        ((nan, 2, 0), (0, -1, 0), 5, 0, MISS),
        ((0, 2, inf), (0, -1, 0), 5, 0, MISS),
        ((0, 2, 0), (nan, -1, 0), 5, 0, MISS),
        ((0, 2, 0), (0, -1, 0), nan, 0, MISS),
        ((0, 2, 0), (0, -1, 0), 5, nan, MISS),
    ],
)
def test_cast(start, direction, reach, radius, found):
    cast = (Op.CAST, "hit", *start, *direction, reach, radius)
    results = {f"hit.{name}": 99 for name in CAST_RESULTS}
    engine = Engine(scripted(NOTHING_SOLID, [cast], variables=results), YARD)
    engine.run(1, controls_of())
    assert tuple(values_in(engine).values()) == pytest.approx(found, abs=1e-6)
