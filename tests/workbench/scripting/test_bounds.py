"""Bounds let the compiler drop ops, so no result may ever lie outside them."""

from random import Random

import pytest

from physics.vm.operations import Op, calculate
from workbench.scripting.graph.bounds import bounds_of, only_argument
from workbench.scripting.graph.nodes import Kind, Node

BOUNDED = (
    *(Op.LESS, Op.SELECT, Op.MIN, Op.MAX, Op.NEGATE, Op.REMAINDER, Op.MULTIPLY),
    *(Op.ADD, Op.ADD32, Op.SUBTRACT, Op.SUBTRACT32, Op.ROUND32),
)
ENDS = (-3.0, -1.0, -0.25, 0.0, 0.5, 1.0, 2.0, 999.0)


@pytest.mark.parametrize("op", BOUNDED)
def test_a_result_lies_within_its_bounds(op):
    random, bounded = Random(op), 0
    count = {Op.NEGATE: 1, Op.ROUND32: 1, Op.SELECT: 3}.get(op, 2)
    for _ in range(500):
        given = [tuple(sorted(random.choices(ENDS, k=2))) for _ in range(count)]
        values = [random.choice([*each, random.uniform(*each)]) for each in given]
        if bounds := bounds_of(Node(op, (), Kind.DOUBLE), given):
            result = calculate(op, *[*values, 0.0, 0.0][:3])
            assert bounds[0] <= result <= bounds[1]
            assert (only := only_argument(op, given)) is None or result == values[only]
            bounded += 1
    assert bounded > 20
