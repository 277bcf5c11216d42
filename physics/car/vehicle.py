"""A whole car's declaration: a chassis, its wheels, a handling model and components."""

from dataclasses import dataclass, field, fields
from typing import Protocol

from physics.components.aerodynamics import AerodynamicResistance, Aerodynamics, Wing
from physics.components.anti_roll_bar import AntiRollBar
from physics.components.assists import AntiLockBrakes, TractionControl, TractionHelper
from physics.components.car_controller import CarController
from physics.components.drivetrain import Drivetrain
from physics.components.flip_reset import FlipReset
from physics.components.input_ramps import InputRamps
from physics.components.surface_grip import SurfaceGrip
from physics.core.groups import OwnGroup
from physics.core.params import Model, declared, param
from physics.core.vectors import Vec3
from physics.parts.arcade_settings import Arcade
from physics.parts.chassis import Collider, Rigidbody, Simulation
from physics.parts.pacejka_settings import Pacejka
from physics.parts.wheel import MOST_WHEELS, Transform, Wheel
from physics.vm.program import Program
from physics.world.materials import PhysicsMaterial

_FOUR_WHEELS = tuple(
    Wheel(transform=Transform(Vec3(x, 0.65, z))) for z in (1.35, -1.35) for x in (-0.8, 0.8)
)
_WHEEL_DRIVEN = (Model.WHEEL_COLLIDER, Model.PACEJKA)


class Code(Protocol):
    """The user's scripts. It is hashable and never changes, and it can be pickled."""

    def started(self, vehicle: "Vehicle") -> "Vehicle": ...

    def program(self, vehicle: "Vehicle") -> Program | None: ...

    def scene_program(self, vehicle: "Vehicle") -> Program | None:
        """What runs in place of `program` on a scene; None if that would be the same."""


@dataclass(frozen=True)
class Vehicle:
    model: Model = param(
        Model.WHEEL_COLLIDER,
        words=("handling model", "physics"),
        tip="The physics that drives the car. Each model keeps its own settings when you switch.",
    )
    rigidbody: Rigidbody = param(Rigidbody(), tip="The body's mass, and how it is spread.")
    arcade: Arcade | None = param(
        None,
        models=(Model.ARCADE,),
        tip="The arcade model, which pushes and turns the body itself.",
    )
    pacejka: Pacejka | None = param(
        None, models=(Model.PACEJKA,), tip="The Pacejka model's settings for the whole car."
    )
    wheels: tuple[Wheel, ...] = param(
        _FOUR_WHEELS,
        label="Wheel Collider",
        limits=(0, MOST_WHEELS),
        tip="Each wheel's size, suspension and grip.",
    )
    car_controller: CarController = param(
        CarController(),
        models=_WHEEL_DRIVEN,
        tip="The script that turns the controls into torque and steer angles.",
    )
    scripts: OwnGroup | None = param(None, tip="The fields of the car's own scripts.")
    drivetrain: Drivetrain | None = param(
        None,
        models=_WHEEL_DRIVEN,
        words=("engine", "motor", "gearbox", "transmission"),
        tip="An engine and a gearbox, in place of the Car Controller's constant torque.",
    )
    input_ramps: InputRamps | None = param(
        None,
        folded=True,
        words=("keyboard", "smoothing", "sensitivity"),
        tip="How fast keys move the pedals and the steering.",
    )
    traction_control: TractionControl | None = param(
        None,
        models=_WHEEL_DRIVEN,
        words=("TCS", "wheelspin"),
        tip="Closes the throttle while the driven wheels spin.",
    )
    anti_lock_brakes: AntiLockBrakes | None = param(
        None,
        label="Anti-Lock Brakes",
        models=_WHEEL_DRIVEN,
        words=("ABS", "lock up"),
        tip="Keeps braking wheels turning, near their peak grip.",
    )
    traction_helper: TractionHelper | None = param(
        None,
        models=_WHEEL_DRIVEN,
        words=("stability control", "ESP", "drift assist"),
        tip="Makes a slide easier to catch, by easing the front grip.",
    )
    anti_roll_bar: AntiRollBar | None = param(
        None,
        label="Anti-Roll Bar",
        models=_WHEEL_DRIVEN,
        words=("sway bar", "stabilizer", "ARB", "body roll"),
        tip="Resists body roll without stiffening the ride.",
    )
    aerodynamics: Aerodynamics | None = param(
        None,
        words=("air",),
        tip="Drag from the car's size and damage, and downforce at chosen points.",
    )
    wing: Wing | None = param(
        None,
        words=("spoiler", "downforce", "aero"),
        tip="Lift or downforce that grows with the square of speed.",
    )
    aerodynamic_resistance: AerodynamicResistance | None = param(
        None,
        words=("air drag",),
        tip="Air drag on each of the body's axes, as in the Car Tutorial.",
    )
    surface_grip: SurfaceGrip | None = param(
        None,
        words=("ice", "gravel", "grass", "wet", "terrain"),
        tip="Makes wet, gravel, grass and ice slippery. In Unity this needs a script.",
    )
    flip_reset: FlipReset | None = param(
        None, words=("flips", "respawn", "upside down"), tip="Puts a rolled car back on its wheels."
    )
    colliders: tuple[Collider, ...] = param(
        (Collider(),),
        limits=(0, 1000),
        folded=True,
        tip="The solid parts that scrape, crash and roll.",
    )
    physics_material: PhysicsMaterial = param(
        PhysicsMaterial(),
        folded=True,
        words=("PhysicMaterial",),
        tip="How the body slides and bounces. Wheels ignore it, as in Unity.",
    )
    simulation: Simulation = param(Simulation(), tip="The timestep, gravity and substeps.")
    # No parameter, so it has no path and no file holds it. `scripts` has its values.
    code: Code | None = field(default=None, repr=False)

    def __hash__(self) -> int:
        """Worked out once, since a car is a cache key."""
        if "_hash" not in vars(self):
            vars(self)["_hash"] = hash(tuple(getattr(self, each.name) for each in fields(self)))
        return int(vars(self)["_hash"])

    def __getstate__(self) -> dict[str, object]:
        """Leaves the hash out: text hashes differently in each process."""
        return {name: value for name, value in vars(self).items() if name != "_hash"}

    def uses(self, component: str) -> bool:
        """Whether the car has a component, and its model takes notice of it."""
        present = getattr(self, component) is not None
        return present and declared(Vehicle)[component].in_use(self, self)
