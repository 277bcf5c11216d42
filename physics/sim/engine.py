"""A running car: its rig, its ground and its state, around the compiled stepper."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple, cast

import numpy as np

from physics.car.adapting import spring_stiffness
from physics.car.rig import OutsideAero, Rig, rig_of
from physics.car.scripted import as_started, on_ground, program_of
from physics.car.vehicle import Vehicle
from physics.components.drivetrain import cruising_gear
from physics.core.channels import BodySample, Controls, WheelSample
from physics.core.entry import Call
from physics.core.records import Records, copied, joined, layout, packed, restarting_words, zeroed
from physics.core.vectors import (
    UP,
    ZERO,
    Quat,
    Vec3,
    about,
    add,
    along,
    axes_of,
    compose,
    cross,
    dot,
    heading_of,
    length,
    put,
    put_quat,
    quat,
    scale,
    sub,
    to_world,
    vec,
)
from physics.models.pacejka import Contact
from physics.models.wheel_collider import Patch
from physics.parts.body import Frame
from physics.parts.chassis import Shape
from physics.parts.solver import Row
from physics.parts.touches import Touch
from physics.parts.wheel import WheelCommand
from physics.sim.driver import Driver, LinePoint
from physics.sim.machine import NO_MACHINE, follow_settings, machine_for
from physics.sim.placing import find_ground, layers_of, resting_pose
from physics.sim.script_state import (
    carry_scripts,
    keep_true_coordinates,
    move_scene,
    sees_truly,
    start_scripts,
)
from physics.sim.scripts import as_seen
from physics.sim.state import State
from physics.sim.stepper import Inputs, Log, Scratch, advance
from physics.vm.program import Program
from physics.world.ground import FLAT, Terrain

SETTLING_SECONDS = 2.0
MOST_CONTACTS = 64
_NO_COMMANDS = zeroed(WheelCommand, (0, 0))
_NO_DRIVER, _NO_LINE = zeroed(Driver, 0), zeroed(LinePoint, 0)


class Samples(NamedTuple):
    """Telemetry as records: one of the body for each step, and one for each step and wheel."""

    body: Records
    wheels: Records


def joined_samples(parts: Sequence[Samples]) -> Samples:
    return Samples(*(joined(rows) for rows in zip(*parts, strict=True)))


class DivergedError(ArithmeticError):
    """The car's numbers grew without bound. `samples` holds the steps before that."""

    def __init__(self, message: str, samples: Samples) -> None:
        super().__init__(message)
        self.samples = samples


class Acting(NamedTuple):
    mass: float
    center_of_mass: Vec3


def controls_of(**values: Any) -> Records:
    """Controls from constants, or from arrays with one value a step."""
    controls = zeroed(Controls, max((np.size(value) for value in values.values()), default=1))
    for name, value in values.items():
        controls[name] = value
    return controls


@lru_cache(maxsize=32)
def _rig_and_program(
    vehicle: Vehicle, aero: tuple[OutsideAero, ...], is_scene: bool
) -> tuple[Rig, Program | None]:
    """Kept together, for the rig says where the program's lists start, and nothing checks that."""
    vehicle = on_ground(vehicle, is_scene)
    return rig_of(vehicle, aero), program_of(vehicle)


class Engine:
    def __init__(
        self, vehicle: Vehicle, terrain: Terrain = FLAT, outside_aero: Sequence[OutsideAero] = ()
    ) -> None:
        self._terrain = terrain
        self._advance: Call | None = None  # Made for a run, and kept until an argument changes.
        self.states = zeroed(State, 1)  # Copy this to remember a moment; assign to go back to it.
        self._outside_aero = tuple(outside_aero)
        self._fit(vehicle)
        self.place(ZERO, about(UP, 0.0))

    @property
    def terrain(self) -> Terrain:
        return self._terrain

    @terrain.setter
    def terrain(self, terrain: Terrain) -> None:
        if terrain is self._terrain:
            return
        was_scene, self._terrain = self._terrain.is_scene, terrain
        self._advance = None
        if terrain.is_scene != was_scene:
            self.change(self.vehicle)

    @property
    def state(self) -> State:
        return cast(State, self.states[0])

    @property
    def timestep(self) -> float:
        return self._started.simulation.fixed_timestep

    @property
    def rig(self) -> Rig:
        """With what scripts have set."""
        self._follow_settings()
        return self._rig

    def _follow_settings(self) -> None:
        if len(self._machine.settings):
            follow_settings(self._machine, self._rig, self.states)

    @property
    def acting(self) -> Acting:
        """The mass and its centre that are in force now."""
        body = self.rig.setup[0].body
        return Acting(float(body.mass), Vec3(*map(float, vec(body.center_of_mass))))

    @property
    def seen(self) -> Frame:
        """The car as telemetry has it: facing its own way, and with what scripts move it by."""
        setup, state = self.rig.setup[0], self.state
        position, turn, velocity, spin, *_ = cast(Any, state.body).item()  # Far faster as floats.
        axes, arm = axes_of(Quat(*turn)), Vec3(*cast(Any, setup.body.center_of_mass).item())
        centre = add(Vec3(*position), to_world(axes, arm))
        return as_seen(setup, state, Frame(centre, Quat(*turn), axes, Vec3(*velocity), Vec3(*spin)))

    @property
    def variable_count(self) -> int:
        return len(self.program.variables) if self.program else 0

    def _fit(self, vehicle: Vehicle) -> None:
        rig, program = _rig_and_program(vehicle, self._outside_aero, self.terrain.is_scene)
        self._started = as_started(vehicle)
        self.vehicle, self.program = vehicle, program
        self._machine, self._rig = machine_for(program, rig) if program else (NO_MACHINE, rig)
        self._advance = None

    def change(self, vehicle: Vehicle) -> None:
        """Takes effect from the next step; the car goes on from where it is."""
        before, program = self.vehicle, self.program
        self._fit(vehicle)
        if program and self.program:
            carry_scripts(self.states, program, self.program)
        elif program or self.program:
            start_scripts(self.states, self.program, self.terrain)
            self._restart_systems()
        if vehicle.model != before.model or bool(vehicle.drivetrain) != bool(before.drivetrain):
            self._restart_systems()
            self.states["wheels"]["has_jounce"] = False  # Each model counts it from its own rest.

    def take_scripts_from(self, other: "Engine") -> None:
        """Its scripts go on from where the other's are, as they would after an edit."""
        if self.program and other.program:
            for name in ("scripts", "variables"):
                self.states[name] = other.states[name]
            carry_scripts(self.states, other.program, self.program)

    def _restart_systems(self) -> None:
        """As though its built-in components had just started, on a car that may be moving."""
        self.states.view(np.int64)[restarting_words(State)] = 0
        gear = 1
        if self.vehicle.drivetrain and self.vehicle.wheels:
            frame = self.seen
            spin = dot(frame.velocity, frame.axes.forward) / self.vehicle.wheels[0].radius
            gear = cruising_gear(self.vehicle.drivetrain, spin)
        self.states["drivetrain"]["gear"] = gear

    def place(self, position: Vec3, rotation: Quat) -> None:
        """Starts afresh with the body's origin at rest in this pose. Only the clocks run on."""
        self._start_from(zeroed(State, 1))
        body = self.states["body"]
        body["position"], body["rotation"] = tuple(position), tuple(rotation)
        if self.program:
            start_scripts(self.states, self.program, self.terrain)

    def _start_from(self, states: Records) -> None:
        for clock in ("time", "distance"):
            states[clock] = self.states[clock]
        self.states = states
        self._restart_systems()

    def settle(self, spot: Vec3 = ZERO, heading: float = 0.0) -> None:
        """Stands the car at rest at ride height on the ground beneath `spot`."""
        self._start_from(copied(_settled(self.vehicle, self.terrain, spot, heading)))

    def set_speed(self, speed: float) -> None:
        """Rolls the car along the ground in the direction of its nose."""
        body, car = self.state.body, self._started
        nose, normal = self.seen.axes.forward, self.terrain.plane.axes.up
        if self.terrain.is_scene:
            found = find_ground(self.terrain, self.seen.centre, layers_of(car))
            normal = found[1] if found else normal
        level = along(nose, normal, -dot(nose, normal))
        put(body.velocity, scale(level, speed / length(level)))
        if radius := _ball_radius(car):
            put(body.angular_velocity, scale(cross(normal, vec(body.velocity)), 1.0 / radius))
        spins = speed / cast(Any, self.rig.wheels)["declared"]["radius"]
        wheels = self.states["wheels"][0, : len(spins)]
        wheels["spin"] = wheels["sample"]["omega"] = spins
        self._restart_systems()

    def run(
        self,
        steps: int,
        controls: Records,
        commands: Records = _NO_COMMANDS,
        *,
        are_keys: bool = False,
        driver: Driver | None = None,
        line: Records = _NO_LINE,
        is_cancelled: Callable[[], bool] = lambda: False,
    ) -> Samples:
        """Commands, by step and wheel, bypass the controller. Keys go through the car's ramps."""
        count = len(self.vehicle.wheels)
        if not len(controls) or (len(commands) and commands.shape[1] != count):
            raise ValueError("give at least one set of controls, and a command for every wheel")
        drivers = packed(Driver, [driver]) if driver else _NO_DRIVER
        body = np.empty(steps, layout(BodySample))
        wheels = np.empty((steps, count), layout(WheelSample))
        inputs = Inputs(*cast(Any, (controls, are_keys, commands, drivers, line)))
        self._follow_settings()
        self._advance = self._advance or self._new_call()
        log = Log(cast(Any, body), cast(Any, wheels))
        done = self._advance(self.states, inputs, log, is_cancelled=is_cancelled)
        if done < steps:
            message = f"the simulation diverged at {self.state.time:.2f} s: {self._likely_cause()}"
            raise DivergedError(message, Samples(body[:done], wheels[:done]))
        return Samples(body, wheels)

    def _new_call(self) -> Call:
        count = len(self.vehicle.wheels)
        rows = zeroed(Row, 3 * (count + MOST_CONTACTS))
        touches = zeroed(Touch, MOST_CONTACTS + 1)  # The last is a spare.
        scratch: Any = (rows, touches, zeroed(Patch, count), zeroed(Contact, count))
        return Call(advance, self._rig, self.terrain.ground, self._machine, Scratch(*scratch))

    def _likely_cause(self) -> str:
        car = self._started
        if spring_stiffness(car, [car.rigidbody.mass / len(car.wheels) for _ in car.wheels]) >= 4:
            return "the springs or dampers are too stiff for this mass and timestep"
        return "a torque, a force or the grip is too large for this mass and timestep"


def _ball_radius(car: Vehicle) -> float:
    """0 for a body that does not roll."""
    frozen = car.rigidbody.constraints.freeze_rotation
    if (
        car.wheels
        or frozen.x
        or frozen.z
        or any(c.shape is not Shape.SPHERE for c in car.colliders)
    ):
        return 0.0
    return car.colliders[0].radius if len(car.colliders) == 1 else 0.0


@lru_cache(maxsize=32)
def _settled(vehicle: Vehicle, terrain: Terrain, spot: Vec3, heading: float) -> Records:
    """A car that cannot stand still is left to show that from its nominal pose."""
    engine, (position, rotation) = (
        Engine(vehicle, terrain),
        resting_pose(vehicle, terrain, spot, heading),
    )
    engine.place(position, rotation)
    nominal, body = copied(engine.states), engine.state.body
    is_in_true_place = engine.program and sees_truly(engine.program, terrain, position, rotation)
    brake = 0.0 if engine.program else 1.0  # To scripts it may be the key that reverses.
    try:
        engine.run(ceil(SETTLING_SECONDS / engine.timestep), controls_of(brake=brake))
    except DivergedError:
        return nominal
    frame, rested = engine.seen, vec(body.position)
    home, turn = Vec3(position.x, rested.y, position.z), heading - heading_of(frame.axes)
    moved = length(sub(rested, home if engine.program else position))  # Scripts find their height.
    if frame.axes.up.y < 0.7 or moved > 1.0 or length(frame.velocity) > 0.5:
        return nominal
    put(body.position, home)
    put_quat(body.rotation, compose(about(UP, turn), quat(body.rotation)))
    if engine.program:
        move_scene(engine.state, rested, home, turn)
        if is_in_true_place:
            keep_true_coordinates(engine.state.scripts.scene)
    put(body.velocity, ZERO)
    put(body.angular_velocity, ZERO)
    engine.state.controls.brake = 0.0
    return engine.states


def is_compiled() -> bool:
    """Whether the first step will come without a long wait."""
    return advance.is_ready


def warm_up(is_cancelled: Callable[[], bool] = lambda: False) -> None:
    """Loads the stepper's machine code, compiling it first if need be."""
    Engine(Vehicle()).run(1, controls_of(), is_cancelled=is_cancelled)
