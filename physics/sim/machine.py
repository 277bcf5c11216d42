"""One engine's working memory for its scripts. All that outlives a step is in `State`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from physics.car.rig import Rig
from physics.car.settings import Setting, apply_settings, settings_of
from physics.core.records import Records, packed
from physics.vm.checking import first_constant, register_count
from physics.vm.interpreter import PackedOp, packed_ops
from physics.vm.program import PORTS, WHEEL_COMMANDS, Program


class Machine(NamedTuple):
    instructions: Sequence[PackedOp]
    operands: Sequence[int]
    registers: list[float]
    settings: Sequence[Setting]
    rig_words: list[float]  # The memory of the rig's setup and wheels.


def machine_for(program: Program, rig: Rig) -> tuple[Machine, Rig]:
    """With a copy of the rig, for the scripts to change."""
    setup, wheels = (np.asarray(records) for records in (rig.setup, rig.wheels))
    words: Any = np.concatenate([setup.view(np.float64), wheels.view(np.float64)])
    split = setup.itemsize // 8
    own = rig._replace(
        setup=words[:split].view(setup.dtype), wheels=words[split:].view(wheels.dtype)
    )
    return _machine(program, words, len(wheels)), own


def _machine(program: Program, words: Any, wheel_count: int) -> Machine:
    registers: Any = np.zeros(register_count(program) + 1)
    registers[first_constant(program) :][: len(program.constants)] = program.constants
    settings = packed(Setting, settings_of(program, words) if program.variables else [])
    lists: Any = packed_ops(program)
    # No state would hold a command to a wheel that the car lacks, so it goes to a spare register.
    targets, lacking = lists.instructions["target"], f"wheels.{wheel_count}.{WHEEL_COMMANDS[0]}"
    targets[(PORTS.get(lacking, len(PORTS)) <= targets) & (targets < len(PORTS))] = (
        len(registers) - 1
    )
    return Machine(lists.instructions, lists.operands, registers, settings, words)


NO_MACHINE = _machine(Program(), np.zeros(0), 0)


def follow_settings(machine: Machine, rig: Rig, states: Records) -> None:
    """Brings the rig into line with a state that its last step may not have led to."""
    settings: Any = machine.settings
    values = states["variables"][0, settings["register"] - len(PORTS)]
    if (values != settings["applied"]).any():
        machine.registers[settings["register"]] = values
        with np.errstate(all="ignore"):
            apply_settings(rig, machine.rig_words, settings, machine.registers, True)
