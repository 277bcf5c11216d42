"""The compiled scripts of a run's cars, so that it opens and drives without their project.

A car that its scripts drove has the values in force after Start, and a `program` in place of the
scripts' fields. `physics.vm.program` lays the registers out, and says what each member means.

An entry of `op_lists` has `resume`, `frame` and `fixed`, each a flat list with five items for an
op: its name, its target and three operands. It also has the `operands` of tables, curves and
casts, the count of `scratch` registers, the names of the `variables`, and how many `ports` come
before those. Without `ports`, they end with the wheels' last.

A `program` has an index into `op_lists`, the `constants`, each variable's value in `starts` and
`given`, `frame_rate`, `start` (x, y, z and heading), `rays` (origin, direction and reach, flat),
`steering_lock` and `driven`. A number may be "inf", "-inf" or "nan".
"""

from dataclasses import dataclass, replace
from functools import cache
from math import isfinite, nan
from typing import Any

from physics.car.paths import BUILT_IN_DRIVING
from physics.car.scripted import FixedCode, as_started, program_of
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.core.vectors import Vec3
from physics.vm.checking import check_program
from physics.vm.operations import Op
from physics.vm.program import PORTS, Instruction, Program, Ray, Variable
from workbench.common.files import blaming
from workbench.common.trees import field
from workbench.preset_file.values import tree_of, vehicle_of

MOST_OPS_IN_ALL = 10_000_000  # With operands, over all of a run's cars: each has to be checked.
_USUAL_PORTS = PORTS["contact.touching"]  # How many there are, unless the op lists say.
_LISTS = ("resume", "frame", "fixed")
_OP_WORDS, _RAY_NUMBERS = len(Instruction._fields), 7


@dataclass(frozen=True)
class StoredCode(FixedCode):
    """As on an imported car, a change to what only the built-in controller reads hands over."""

    built_in: tuple[object, ...] = ()

    def program(self, vehicle: Vehicle) -> Program | None:
        is_handed_over = vehicle.wheels and _built_in(vehicle) != self.built_in
        return None if is_handed_over else super().program(vehicle)


def _built_in(vehicle: Vehicle) -> tuple[object, ...]:
    return tuple(getattr(vehicle, name) for name in BUILT_IN_DRIVING)


def size_of(program: Program | None) -> int:
    if program is None:
        return 0
    return len(program.operands) + sum(len(getattr(program, name)) for name in _LISTS)


class CarWriter:
    """A drag changes only a program's numbers, so its cars share their entry in `op_lists`."""

    def __init__(self) -> None:
        self.op_lists: list[dict[str, Any]] = []
        self._numbers: dict[object, int] = {}

    def tree_of(self, vehicle: Vehicle) -> dict[str, Any]:
        started, program = as_started(vehicle), program_of(vehicle)
        if program is None:
            return tree_of(started)
        # No edit to the scripts' fields could act without their source, so those are left out.
        return tree_of(replace(started, scripts=None)) | {"program": self._program_tree(program)}

    def _program_tree(self, program: Program) -> dict[str, Any]:
        names = tuple(each.name for each in program.variables)
        lists = {name: getattr(program, name) for name in _LISTS}
        key = (*lists.values(), program.operands, program.scratch, names)
        if self._numbers.setdefault(key, len(self.op_lists)) == len(self.op_lists):
            self.op_lists.append(
                {name: _words_of(ops) for name, ops in lists.items()}
                | {"operands": program.operands, "scratch": program.scratch, "variables": names}
                | {"ports": len(PORTS)}
            )
        rays = (number for ray in program.rays for number in (*ray[0], *ray[1], ray.reach))
        return {
            "op_lists": self._numbers[key],
            "constants": _written(program.constants),
            "starts": _written(each.start for each in program.variables),
            "given": _written(each.given for each in program.variables),
            "frame_rate": program.frame_rate,
            "start": _written((*program.start_position, program.start_heading)),
            "rays": _written(rays),
            "steering_lock": program.steering_lock,
            "driven": list(map(bool, program.driven)),
        }


def _words_of(ops: tuple[Instruction, ...]) -> list[object]:
    return [word for op, *registers in ops for word in (Op(op).name, *registers)]


def _written(numbers: Any) -> list[float | str]:
    """JSON has no infinity and no NaN."""
    return [each if isfinite(each) else str(each) for each in map(float, numbers)]


class CarReader:
    def __init__(self, op_lists: list[Any]) -> None:
        self._op_lists, self._ops = op_lists, 0
        self._shared_at = cache(self._read_shared)

    def vehicle_of(self, tree: dict[str, Any]) -> Vehicle:
        if "program" not in tree:
            return vehicle_of(tree)
        with blaming("program"):
            program = self._program_of(tree.pop("program"))
        vehicle = vehicle_of(tree)
        return replace(vehicle, code=StoredCode(program, _built_in(vehicle)))

    def _program_of(self, tree: Any) -> Program:
        shared, names = self._shared_at(field(tree, "op_lists", int))
        self._ops += size_of(shared)
        if self._ops > MOST_OPS_IN_ALL:
            raise InputError(f"the run's cars have more than {MOST_OPS_IN_ALL:,} ops in all")
        starts, given = (_numbers(tree, name, len(names)) for name in ("starts", "given"))
        *position, heading = _numbers(tree, "start", 4)
        rays = _rows(_numbers(tree, "rays"), _RAY_NUMBERS, "rays")
        program = replace(
            shared,
            variables=tuple(map(Variable, names, starts, given)),
            constants=tuple(_numbers(tree, "constants")),
            frame_rate=_number(tree.get("frame_rate"), "frame_rate"),
            start_position=Vec3(*position),
            start_heading=heading,
            rays=tuple(Ray(Vec3(*row[:3]), Vec3(*row[3:6]), row[6]) for row in rays),
            steering_lock=_number(tree.get("steering_lock"), "steering_lock"),
            driven=tuple(_list_of(tree, "driven", bool)),
        )
        check_program(program)
        return program

    def _read_shared(self, index: int) -> tuple[Program, list[str]]:
        if not 0 <= index < len(self._op_lists):
            raise InputError(f"op_lists has no entry number {index!r:.20}")
        with blaming(f"op_lists.{index}"):
            tree = self._op_lists[index]
            resume, frame, fixed = (_instructions(tree, name) for name in _LISTS)
            operands, scratch = _list_of(tree, "operands", int), field(tree, "scratch", int)
            program = Program(resume, frame, fixed, tuple(operands), scratch=scratch)
            ports = field(tree, "ports", int) if "ports" in tree else _USUAL_PORTS
            return _renumbered(program, ports), _list_of(tree, "variables", str)


def _renumbered(program: Program, ports: int) -> Program:
    """The registers after the ports move up by as many ports as the file lacks."""
    if not _USUAL_PORTS <= ports <= len(PORTS):
        raise InputError(f"ports must be from {_USUAL_PORTS} to {len(PORTS)}")

    def moved(register: int) -> int:
        return register + (len(PORTS) - ports) * (register >= ports)

    def renumbered(each: Instruction) -> Instruction:
        reads = map(moved, each[2:]) if each.op < Op.LOOKUP else each[2:]
        return Instruction(each.op, moved(each.target), *reads)

    resume, frame, fixed = (tuple(map(renumbered, getattr(program, name))) for name in _LISTS)
    operands = tuple(map(moved, program.operands))
    return Program(resume, frame, fixed, operands, scratch=program.scratch)


def _instructions(tree: Any, name: str) -> tuple[Instruction, ...]:
    rows = _rows(field(tree, name, list), _OP_WORDS, name)
    for op, *registers in rows:
        if type(op) is not str or op not in Op.__members__:
            raise InputError(f"{name} has the op {op!r:.40}, which this version lacks")
        if any(type(each) is not int for each in registers):
            raise InputError(f"in {name}, each op must be followed by four whole numbers")
    return tuple(Instruction(Op[op], *registers) for op, *registers in rows)


def _rows(items: list[Any], width: int, name: str) -> list[list[Any]]:
    if len(items) % width:
        raise InputError(f"{name} must come in groups of {width}")
    return [items[start : start + width] for start in range(0, len(items), width)]


def _list_of(tree: Any, name: str, kind: type) -> list[Any]:
    items: list[Any] = field(tree, name, list)
    if any(type(each) is not kind for each in items):
        raise InputError(f"each of {name} must be of type {kind.__name__}")
    return items


def _numbers(tree: Any, name: str, count: int | None = None) -> list[float]:
    items = field(tree, name, list)
    if count not in (None, len(items)):
        raise InputError(f"{name} must be {count} numbers")
    return [_number(each, name) for each in items]


def _number(value: Any, name: str) -> float:
    is_whole = type(value) is int and abs(value) < 2**63
    if not (is_whole or type(value) is float or value in ("nan", "inf", "-inf")):
        raise InputError(f"{name} has {value!r:.40}, which is not a number")
    return nan if value == "nan" else float(value)  # One NaN, so that equal programs compare so.
