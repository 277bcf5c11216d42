"""Programs written by hand, for testing the machine without the compiler."""

from dataclasses import replace

from physics.car.scripted import FixedCode
from physics.sim.engine import Engine, controls_of
from physics.vm.operations import CAST_RESULTS, Op
from physics.vm.program import PORTS, Instruction, Program, Variable
from tests.rigs import plain_car


def assembled(fixed=(), frame=(), resume=(), variables=None, **more):
    """Each line is (op, target, *operands). A name is a port, a variable, or else scratch.

    A number is a constant. A variable has its start, or its start and its given value. A cast
    into "hit" sets "hit.distance" and so on.
    """
    starts = {n: v if isinstance(v, tuple) else (v, v) for n, v in (variables or {}).items()}
    lines = [*resume, *frame, *fixed]
    constants = [float(each) for line in lines for each in line[2:] if not isinstance(each, str)]
    registers = PORTS | {name: len(PORTS) + index for index, name in enumerate(starts)}
    numbers = iter(range(len(registers), len(registers) + len(constants)))
    first_scratch, operands, ops = len(registers), [], []
    for op, target, *sources in lines:
        read = [registers[each] if isinstance(each, str) else next(numbers) for each in sources]
        targets = [f"{target}.{name}" for name in CAST_RESULTS] if op is Op.CAST else [target]
        for name in targets:
            registers.setdefault(name, len(registers) + len(constants))
        if op >= Op.LOOKUP:
            operands += read
            read = [len(operands) - len(read), len(read)]
        ops.append(Instruction(op, registers[targets[0]], *read))
    return Program(
        resume=tuple(ops[: len(resume)]),
        frame=tuple(ops[len(resume) : len(resume) + len(frame)]),
        fixed=tuple(ops[len(resume) + len(frame) :]),
        operands=tuple(operands),
        variables=tuple(Variable(name, *map(float, pair)) for name, pair in starts.items()),
        constants=tuple(constants),
        scratch=len(registers) - first_scratch,
        **more,
    )


def scripted(car, *lists, **more):
    return replace(car, code=FixedCode(assembled(*lists, **more)))


def values_in(engine):
    names = [variable.name for variable in engine.program.variables]
    return dict(zip(names, engine.state.variables.tolist(), strict=False))


def plain_body(**groups):
    """A box of 100 kg, 2 m by 1 m by 4 m, which stands on its origin."""
    body = {"mass": 100, "center_of_mass": (0, 0.5, 0)} | groups.pop("rigidbody", {})
    box = {"center": (0, 0.5, 0), "size": (2, 1, 4)}
    return plain_car(**{"wheels": [], "colliders": [box], "rigidbody": body} | groups)


NOTHING_SOLID = plain_body(colliders=[])


def result_of(op, *operands):
    engine = Engine(scripted(NOTHING_SOLID, [(op, "out", *operands)], variables={"out": 99}))
    engine.run(1, controls_of())
    return values_in(engine)["out"]


DRIVING = [  # 500 N·m on each rear wheel, 2000 N·m of brake on all, and 25° of lock.
    *((Op.MULTIPLY32, f"wheels.{i}.motor_torque", "throttle", 500) for i in (2, 3)),
    *((Op.MULTIPLY32, f"wheels.{i}.brake_torque", "brake", 2000) for i in range(4)),
    *((Op.MULTIPLY32, f"wheels.{i}.steer_deg", "steer", 25) for i in (0, 1)),
]
