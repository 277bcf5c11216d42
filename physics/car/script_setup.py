"""What the stepper needs to know of a program, beside its op lists."""

from dataclasses import dataclass
from typing import NamedTuple

from physics.car.vehicle import Vehicle
from physics.core.vectors import ZERO, Vec3
from physics.parts.chassis import CONSTRAINT_BITS, Rigidbody
from physics.parts.mass import Spread, spread_of
from physics.vm.checking import reads_of, targets_of
from physics.vm.operations import LABELS
from physics.vm.program import FACING, PORTS, POSE_PORTS, WHEEL_READINGS, Program

# The scripts' clocks count whole ticks, so they never drift. The usual rates all divide this.
TICKS_A_SECOND = 141_120_000.0
_CONTACT = {register for name, register in PORTS.items() if name.startswith("contact.")}
_READINGS = {
    register
    for name, register in PORTS.items()
    if name.startswith("wheels.") and name.split(".", 2)[2] in (*WHEEL_READINGS, *LABELS)
}


class QuatRegisters(NamedTuple):
    x: int
    y: int
    z: int
    w: int


@dataclass(frozen=True)
class BodySettings:
    """Those that scripts may set and that a rig holds only in another form. All are floats."""

    is_kinematic: float = 0.0
    constraints: float = 0.0
    use_gravity: float = 0.0
    inertia_tensor: Vec3 = ZERO
    steps_below_threshold: float = 0.0
    steps_above_threshold: float = 0.0


@dataclass(frozen=True)
class ScriptSetup:
    drives: bool = False
    frame_start: int = 0  # Among the instructions.
    fixed_start: int = 0
    variable_count: int = 0
    step_ticks: float = 0.0
    frame_ticks: float = 0.0
    reads_wheels: bool = False
    reads_contact: bool = False
    moves_pose: bool = False  # Or turns the facing.
    has_facing: bool = False
    facing: QuatRegisters = QuatRegisters(0, 0, 0, 0)  # Or else the body's rotation.
    has_tyres: bool = False  # Wheels or rays.
    settings: BodySettings = BodySettings()
    first_centre: Vec3 = ZERO  # The centre of mass from which the probes and bounds count.
    first_pivot: Vec3 = ZERO
    automatic_tensor: bool = False
    spread: Spread = Spread()


def script_setup(program: Program, vehicle: Vehicle, body: Rigidbody, pivot: Vec3) -> ScriptSetup:
    """`body` has its automatic values worked out."""
    registers = {each.name: len(PORTS) + i for i, each in enumerate(program.variables)}
    ops, simulation = (*program.resume, *program.frame, *program.fixed), vehicle.simulation
    read = {register for each in ops for register in reads_of(program, each)}
    has_facing = FACING[0] in registers
    turn = [registers[name] if has_facing else PORTS[f"rotation.{name[-1]}"] for name in FACING]
    sets_tensor = any(name.startswith("rigidbody.inertia_tensor.") for name in registers)
    automatic_tensor = body.automatic_tensor and not sets_tensor
    frozen = vars(body.constraints)
    bits = (bit * getattr(frozen[path[:-2]], path[-1]) for path, bit in CONSTRAINT_BITS.items())
    return ScriptSetup(
        drives=True,
        frame_start=len(program.resume),
        fixed_start=len(program.resume) + len(program.frame),
        variable_count=len(program.variables),
        step_ticks=round(simulation.fixed_timestep * TICKS_A_SECOND),
        frame_ticks=round(TICKS_A_SECOND / program.frame_rate),
        reads_wheels=not _READINGS.isdisjoint(read),
        reads_contact=not _CONTACT.isdisjoint(read),
        moves_pose=has_facing or any(not POSE_PORTS.isdisjoint(targets_of(each)) for each in ops),
        has_facing=has_facing,
        facing=QuatRegisters(*turn),
        has_tyres=bool(vehicle.wheels or program.rays),
        settings=BodySettings(
            constraints=sum(bits),
            use_gravity=body.use_gravity,
            inertia_tensor=body.inertia_tensor,
            steps_below_threshold=simulation.steps_below_threshold,
            steps_above_threshold=simulation.steps_above_threshold,
        ),
        first_centre=body.center_of_mass,
        first_pivot=pivot,
        automatic_tensor=automatic_tensor,
        spread=spread_of(vehicle.colliders) if automatic_tensor else Spread(),
    )
