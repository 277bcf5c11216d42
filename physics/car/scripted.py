"""A car as its user's scripts leave it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.vm.program import Instruction, Program

_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class FixedCode:
    """A program that no edit changes, on a car that has what its scripts set at the start."""

    fixed: Program | None

    def started(self, vehicle: Vehicle) -> Vehicle:
        return replace(vehicle, code=None)

    def program(self, vehicle: Vehicle) -> Program | None:
        return self.fixed if vehicle.model is Model.WHEEL_COLLIDER or not vehicle.wheels else None

    def scene_program(self, vehicle: Vehicle) -> Program | None:
        return None


def as_started(vehicle: Vehicle) -> Vehicle:
    """With the values that are in force once its scripts have started, and with no code."""
    code = vehicle.code
    return _kept(vehicle, "_started", lambda: code.started(vehicle)) if code else vehicle


def program_of(vehicle: Vehicle) -> Program | None:
    """None where a built-in controller or model drives."""
    code = vehicle.code
    return _kept(vehicle, "_program", lambda: _sharing(code.program(vehicle))) if code else None


def on_ground(vehicle: Vehicle, is_scene: bool) -> Vehicle:
    """On a scene its scripts run another program, in which the ground has tags and layers."""
    if not (is_scene and (code := vehicle.code) and program_of(vehicle)):
        return vehicle

    def other_car() -> Vehicle | None:
        program = code.scene_program(vehicle)
        return replace(as_started(vehicle), code=FixedCode(program)) if program else None

    return _kept(vehicle, "_on_scene", other_car) or vehicle


def _kept(vehicle: Vehicle, name: str, work_out: Callable[[], _Answer]) -> _Answer:
    """For as long as the car lives, since a rewind goes through every car of a drag again."""
    if name not in vars(vehicle):  # cached_property would make other threads wait meanwhile.
        vars(vehicle)[name] = work_out()
    answer: _Answer = vars(vehicle)[name]
    return answer


def _sharing(program: Program | None) -> Program | None:
    """A drag leaves thousands of programs, which mostly differ only in their numbers."""
    if program is None:
        return None
    lists = (program.resume, program.frame, program.fixed)
    resume, frame, fixed = map(_first_equal, lists)
    return replace(program, resume=resume, frame=frame, fixed=fixed)


@lru_cache(maxsize=32)
def _first_equal(ops: tuple[Instruction, ...]) -> tuple[Instruction, ...]:
    return ops
