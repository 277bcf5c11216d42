import random
from contextlib import suppress
from dataclasses import replace
from math import inf, nan

import pytest

from physics.car.scripted import FixedCode
from physics.core.params import InputError
from physics.core.records import copied
from physics.core.vectors import Vec3
from physics.sim.engine import DivergedError, Engine, controls_of
from physics.vm.checking import check_program
from physics.vm.operations import Op
from physics.vm.program import (
    BODY_SETTINGS,
    FACING,
    MOST_OPS,
    PORTS,
    WHEEL_SETTINGS,
    Instruction,
    Program,
    Ray,
    Variable,
)
from tests.programs import NOTHING_SOLID
from tests.rigs import plain_car

VARIABLE, CONSTANT, SCRATCH = len(PORTS), len(PORTS) + 1, len(PORTS) + 2
SMALL = Program(variables=(Variable("x", 0, 0),), constants=(1.0,), scratch=7, operands=(0,) * 9)
SET, READ = Instruction(Op.MOVE, SCRATCH), Instruction(Op.MOVE, VARIABLE, SCRATCH)


def only(*words):
    return {"fixed": (Instruction(*words),)}


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (only(len(Op), VARIABLE), "op 0 of fixed has the unknown code"),
        (only(Op.MOVE, VARIABLE, -1), "reads register -1, which does not exist"),
        (only(Op.MOVE, VARIABLE, 0, 0, SCRATCH + 7), "reads register .*, which does not exist"),
        (only(Op.MOVE, SCRATCH + 7), "sets register .*, which does not exist"),
        (only(Op.MOVE, CONSTANT), "which is read-only"),
        (only(Op.MOVE, PORTS["throttle"]), "which is read-only"),
        (only(Op.MOVE, PORTS["wheels.3.omega"]), "which is read-only"),
        (only(Op.CAST, SCRATCH + 1, 0, 8), "which does not exist"),
        (only(Op.CAST, VARIABLE, 0, 8), "which is read-only"),
        (only(Op.CAST, SCRATCH, 0, 7), "cannot take 7 operands"),
        (only(Op.CAST, SCRATCH, 2, 8), "operands that the program does not list"),
        (only(Op.LOOKUP, SCRATCH, -1, 2), "operands that the program does not list"),
        (only(Op.LOOKUP, SCRATCH, 0, 1), "cannot take 1 operands"),
        (only(Op.CURVE, SCRATCH, 0, 8), "cannot take 8 operands"),
        ({"fixed": (READ, SET)}, "before it is set"),
        ({"frame": (SET,), "fixed": (READ,)}, "before it is set"),
        ({"operands": (SCRATCH + 7,)}, "operands must be registers"),
        ({"frame": (SET,) * (MOST_OPS + 1)}, "50,001 ops"),
        ({"variables": SMALL.variables * 4097}, "4,097 variables"),
        ({"variables": SMALL.variables * 2}, "the same name"),
        ({"variables": (Variable("facing.x", 0, 0),)}, "all of facing.x"),
        ({"scratch": -1}, "-1 scratch"),
        ({"frame_rate": 0.0}, "frame rate is 0"),
        ({"frame_rate": nan}, "frame rate is nan"),
        ({"start_position": Vec3(inf, 0, 0)}, "must lie within"),
        ({"start_heading": nan}, "must be finite"),
        ({"rays": (Ray(Vec3(0, 0, 0), Vec3(0, -1, 0), nan),)}, "reach"),
    ],
)
def test_engine_refuses_a_bad_program(change, complaint):
    with pytest.raises(InputError, match=complaint):
        Engine(replace(plain_car(), code=FixedCode(replace(SMALL, **change))))


def test_scratch_from_resume_may_be_read_later_in_the_step():
    check_program(replace(SMALL, resume=(SET,), frame=(READ,), fixed=(READ,)))


NUMBERS = (0.0, -0.0, 1.0, -1.0, 0.3, 7.0, 1e-30, 1e20, -1e38, 1e300, inf, -inf, nan)
NAMES = (*BODY_SETTINGS, *(f"wheels.{i}.{name}" for i in (0, 9) for name in WHEEL_SETTINGS), *"ab")


def random_program(draw):
    """Mostly valid, with here and there a number that is not."""
    names = [name for name in draw.sample(NAMES, 6) if "steps" not in name]  # Which are only slow.
    names += FACING if draw.random() < 0.3 else ()
    scratch = len(PORTS) + len(names) + len(NUMBERS)
    readable = [*range(60), *range(len(PORTS), scratch), *range(len(PORTS), scratch)]
    writable = [*range(PORTS["position.x"], PORTS["wheels.0.omega"])]
    writable += [*range(len(PORTS), len(PORTS) + len(names))] * 2

    def word(usual):
        return draw.randrange(-3, scratch + 12) if draw.random() < 0.01 else usual

    def instruction():
        op = draw.choice([*Op, *[Op.MOVE, Op.CAST, Op.CURVE, Op.LOOKUP] * 4])
        if op < Op.LOOKUP:
            return Instruction(
                *map(word, (op, draw.choice(writable), *draw.choices(readable, k=3)))
            )
        count = {Op.LOOKUP: 4, Op.CURVE: 15, Op.CAST: 8}[op]
        target = scratch if op is Op.CAST else draw.choice(writable)
        return Instruction(op, word(target), word(draw.randrange(16)), word(count))

    return Program(
        *(tuple(instruction() for _ in range(5)) for _ in range(3)),
        operands=tuple(draw.choices(readable, k=30)),
        variables=tuple(Variable(name, draw.choice(NUMBERS), 0.0) for name in names),
        constants=NUMBERS,
        scratch=7,
    )


@pytest.mark.filterwarnings("error")
def test_any_program_is_refused_or_runs_the_same_from_its_state_alone():
    """Uncompiled, an index that is out of range would raise."""
    draw, cars, ran = (
        random.Random(16),
        (plain_car(simulation={"steps_below_threshold": 1}), NOTHING_SOLID),
        0,
    )
    for _ in range(60):
        car = replace(draw.choice(cars), code=FixedCode(random_program(draw)))
        with suppress(InputError, DivergedError):
            engine, other = Engine(car), Engine(car)
            engine.run(1, controls_of(throttle=1))
            other.states = copied(engine.states)
            for each in (engine, other):
                each.run(1, controls_of(steer=1))
            assert other.states.tobytes() == engine.states.tobytes()
            ran += 1
    assert 10 < ran < 50
