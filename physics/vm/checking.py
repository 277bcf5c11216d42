"""The machine has no bounds checks, so every program passes through here before it runs."""

from collections.abc import Sequence
from math import isfinite

from physics.core.params import InputError
from physics.parts.wheel import MOST_WHEELS
from physics.vm.curves import KEY_OPERANDS
from physics.vm.operations import CAST_OPERANDS, CAST_RESULTS, LABELS, Op, cast_results
from physics.vm.program import (
    BODY_PORTS,
    FACING,
    FORCE_PORTS,
    MOST_OPS,
    MOST_VARIABLES,
    PORTS,
    WHEEL_COMMANDS,
    Instruction,
    Program,
)

MOST_CONSTANTS = 250_000
MOST_SCRATCH = MOST_OPS * len(CAST_RESULTS + LABELS)
MOST_OPERANDS = 1_000_000  # Listed, and also read by all the ops together.
MOST_RAYS = 1000
FRAME_RATES = (0.01, 1e6)
FARTHEST_START = 1e9  # m
_WRITABLE_PORTS = frozenset(
    register
    for name, register in PORTS.items()
    if name in (*BODY_PORTS, *FORCE_PORTS) or name.rpartition(".")[2] in WHEEL_COMMANDS
)


def first_constant(program: Program) -> int:
    return len(PORTS) + len(program.variables)


def register_count(program: Program) -> int:
    return first_constant(program) + len(program.constants) + program.scratch


def reads_of(program: Program, each: Instruction) -> Sequence[int]:
    return each[2:] if each.op < Op.LOOKUP else program.operands[each.a : each.a + each.b]


def targets_of(each: Instruction) -> range:
    return range(each.target, each.target + (cast_results(each.b) if each.op == Op.CAST else 1))


def check_program(program: Program) -> None:
    _check_sizes(program)
    check_figures(program)
    # Scratch is in no state, so a list may read only what it has set, or what `resume` has.
    resumed = _check_list(program, "resume", set())
    _check_list(program, "frame", set(resumed))
    _check_list(program, "fixed", resumed)


def _check_sizes(program: Program) -> None:
    ops = (*program.resume, *program.frame, *program.fixed)
    for what, count, most in (
        ("ops", len(ops), MOST_OPS),
        ("variables", len(program.variables), MOST_VARIABLES),
        ("constants", len(program.constants), MOST_CONSTANTS),
        ("scratch registers", program.scratch, MOST_SCRATCH),
        ("operands", len(program.operands), MOST_OPERANDS),
        ("operands to read", sum(max(e.b, 0) for e in ops if e.op >= Op.LOOKUP), MOST_OPERANDS),
        ("rays", len(program.rays), MOST_RAYS),
        ("wheels", len(program.driven), MOST_WHEELS),
    ):
        if not 0 <= count <= most:
            raise InputError(f"the program has {count:,} {what}; use 0 to {most:,}")
    count = register_count(program)
    if not all(0 <= register < count for register in program.operands):
        raise InputError(f"the program's operands must be registers, from 0 to {count - 1}")
    names = {variable.name for variable in program.variables}
    if len(names) < len(program.variables):
        raise InputError("two of the program's variables have the same name")
    if len(names.intersection(FACING)) not in (0, len(FACING)):
        raise InputError(f"the program must have all of {', '.join(FACING)}, or none")


def check_figures(program: Program) -> None:
    low, high = FRAME_RATES
    if not low <= program.frame_rate <= high:
        raise InputError(f"the frame rate is {program.frame_rate:g}; use {low:g} to {high:,.0f}")
    points = [program.start_position, *(point for ray in program.rays for point in ray[:2])]
    if not all(abs(axis) <= FARTHEST_START for point in points for axis in point):
        raise InputError(f"the program's start and rays must lie within {FARTHEST_START:g} m")
    if not all(ray.reach >= 0.0 for ray in program.rays):
        raise InputError("the reach of each of the program's rays must be 0 or more")
    if not (isfinite(program.start_heading) and isfinite(program.steering_lock)):
        raise InputError("the program's heading and steering lock must be finite")


def _check_list(program: Program, name: str, written: set[int]) -> set[int]:
    """Adds the registers that it sets to `written`."""
    constants, count = first_constant(program), register_count(program)
    scratch, ports = count - program.scratch, len(PORTS)
    for index, each in enumerate(getattr(program, name)):
        if problem := _problem_with_form(program, each):
            raise InputError(f"op {index} of {name} {problem}")
        for register in reads_of(program, each):
            if not (0 <= register < scratch or register in written):
                problem = "before it is set" if 0 <= register < count else "which does not exist"
                raise InputError(f"op {index} of {name} reads register {register}, {problem}")
        for register in targets_of(each):
            is_free = scratch <= register < count or ports <= register < constants
            if not (is_free or register in _WRITABLE_PORTS):
                problem = "is read-only" if 0 <= register < count else "does not exist"
                raise InputError(f"op {index} of {name} sets register {register}, which {problem}")
            written.add(register)
    return written


def _problem_with_form(program: Program, each: Instruction) -> str:
    if not 0 <= each.op < len(Op):
        return f"has the unknown code {each.op}"
    if each.op < Op.LOOKUP:
        return ""
    if not (0 <= each.a <= each.a + each.b <= len(program.operands) and each.c == 0):
        return "takes operands that the program does not list"
    fits = {
        Op.LOOKUP: each.b >= 2,
        Op.CURVE: each.b % len(KEY_OPERANDS) == 3,
        Op.CAST: each.b in (len(CAST_OPERANDS), len(CAST_OPERANDS) + 1),
    }
    return "" if fits[each.op] else f"cannot take {each.b} operands"
