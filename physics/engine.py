"""A running car: its rig, its ground and its state, around the compiled stepper."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import ceil
from typing import Any, NamedTuple, cast

import numpy as np

from physics import compiling
from physics.body import BodyState
from physics.channels import BodySample, Controls, WheelSample
from physics.components.drivetrain import cruising_gear
from physics.driver import Driver, LinePoint
from physics.ground import FLAT, Terrain
from physics.models.adapting import as_simulated
from physics.params import Model
from physics.placing import resting_pose
from physics.records import Records, copied, joined, layout, packed, zeroed
from physics.rig import OutsideAero, rig_of
from physics.solver import Row
from physics.state import State
from physics.vectors import (
    UP,
    ZERO,
    Quat,
    Vec3,
    about,
    along,
    axes_of,
    compose,
    dot,
    heading_of,
    length,
    put,
    put_quat,
    quat,
    scale,
    sub,
    vec,
)
from physics.vehicle import Vehicle
from physics.wheel import WheelCommand

SETTLING_SECONDS = 2.0
MOST_CONTACTS = 64
_cached_rig = lru_cache(maxsize=32)(rig_of)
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


def controls_of(**values: Any) -> Records:
    """Controls from constants, or from arrays with one value a step."""
    controls = zeroed(Controls, max((np.size(value) for value in values.values()), default=1))
    for name, value in values.items():
        controls[name] = value
    return controls


class Engine:
    def __init__(
        self, vehicle: Vehicle, terrain: Terrain = FLAT, outside_aero: Sequence[OutsideAero] = ()
    ) -> None:
        self.terrain = terrain
        self.states = zeroed(State, 1)  # Copy this to remember a moment; assign to go back to it.
        self._outside_aero = tuple(outside_aero)
        self._fit(vehicle)
        self.place(ZERO, about(UP, 0.0))

    @property
    def state(self) -> State:
        return cast(State, self.states[0])

    @property
    def timestep(self) -> float:
        return self.vehicle.simulation.fixed_timestep

    def _fit(self, vehicle: Vehicle) -> None:
        self.vehicle = vehicle
        self.rig = _cached_rig(vehicle, self._outside_aero)
        self._rows = zeroed(Row, 3 * (len(vehicle.wheels) + MOST_CONTACTS))

    def change(self, vehicle: Vehicle) -> None:
        """Takes effect from the next step; the car goes on from where it is."""
        before = self.vehicle
        self._fit(vehicle)
        if vehicle.model != before.model or bool(vehicle.drivetrain) != bool(before.drivetrain):
            self._restart_systems()
            self.states["wheels"]["has_jounce"] = False  # Each model counts it from its own rest.

    def _restart_systems(self) -> None:
        """As though the car's scripts had just been started, on a car that may be moving."""
        self.states.view(np.int64)[_numbers_of_systems()] = 0
        gear = 1
        if self.vehicle.drivetrain:
            body = self.state.body
            speed = dot(vec(body.velocity), _nose(body))
            spin = speed / self.vehicle.wheels[0].radius
            gear = cruising_gear(self.vehicle.drivetrain, spin)
        self.states["drivetrain"]["gear"] = gear

    def place(self, position: Vec3, rotation: Quat) -> None:
        """Starts afresh with the body's origin at rest in this pose. Only the clocks run on."""
        self._start_from(zeroed(State, 1))
        body = self.states["body"]
        body["position"], body["rotation"] = tuple(position), tuple(rotation)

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
        body = self.state.body
        nose = _nose(body)
        normal = self.terrain.shapes[0].axes.up
        level = along(nose, normal, -dot(nose, normal))
        put(body.velocity, scale(level, speed / length(level)))
        spins = [speed / wheel.radius for wheel in self.vehicle.wheels]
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
    ) -> Samples:
        """Commands, by step and wheel, bypass the controller. Keys go through the car's ramps."""
        from physics.stepper import Inputs, Log, advance  # Imports numba, which takes a while.

        count = len(self.vehicle.wheels)
        if not len(controls) or (len(commands) and commands.shape[1] != count):
            raise ValueError("give at least one set of controls, and a command for every wheel")
        drivers = packed(Driver, [driver]) if driver else _NO_DRIVER
        body = np.empty(steps, layout(BodySample))
        wheels = np.empty((steps, count), layout(WheelSample))
        with np.errstate(all="ignore"):
            done = cast(Any, advance)(
                self.rig,
                self.terrain.ground,
                self.states,
                Inputs(*cast(Any, (controls, are_keys, commands, drivers, line))),
                self._rows,
                Log(cast(Any, body), cast(Any, wheels)),
            )
        if done < steps:
            message = f"the simulation diverged at {self.state.time:.2f} s: {self._likely_cause()}"
            raise DivergedError(message, Samples(body[:done], wheels[:done]))
        return Samples(body, wheels)

    def _likely_cause(self) -> str:
        car = as_simulated(self.vehicle)
        h = self.timestep / (
            1 if car.model is Model.PACEJKA else car.simulation.steps_above_threshold
        )
        corner = car.rigidbody.mass / len(car.wheels)
        springs = [wheel.suspension_spring for wheel in car.wheels]
        # Semi-implicit Euler is stable while k·h²/m + 2·c·h/m stays under 4.
        if any((s.spring * h + 2 * s.damper) * h / corner >= 4 for s in springs):
            return "the springs or dampers are too stiff for this mass and timestep"
        return "a torque, a force or the grip is too large for this mass and timestep"


def _nose(body: BodyState) -> Vec3:
    return axes_of(Quat(*cast(Any, body.rotation).item())).forward


@cache
def _numbers_of_systems() -> Records:
    """Which of the state's numbers, all of eight bytes, belong to the car's scripts."""
    marked = zeroed(State, 1)
    systems = ("systems", "dents", "throttle_cut", "driver", "controller", "drivetrain", "arcade")
    for name in systems:
        marked[name] = 1
    for name in ("drive_friction", "drive_inertia", "last_brake", "last_omega"):
        marked["wheels"][name] = 1
    return np.flatnonzero(marked.view(np.int64))


@lru_cache(maxsize=32)
def _settled(vehicle: Vehicle, terrain: Terrain, spot: Vec3, heading: float) -> Records:
    """A car that cannot stand still is left to show that from its nominal pose."""
    engine, (position, rotation) = (
        Engine(vehicle, terrain),
        resting_pose(vehicle, terrain, spot, heading),
    )
    engine.place(position, rotation)
    nominal, body = copied(engine.states), engine.state.body
    try:
        engine.run(ceil(SETTLING_SECONDS / engine.timestep), controls_of(brake=1.0))
    except DivergedError:
        return nominal
    axes, moved = axes_of(quat(body.rotation)), length(sub(vec(body.position), position))
    if axes.up.y < 0.7 or moved > 1.0 or length(vec(body.velocity)) > 0.5:
        return nominal
    put(body.position, Vec3(position.x, body.position.y, position.z))
    put_quat(body.rotation, compose(about(UP, heading - heading_of(axes)), quat(body.rotation)))
    put(body.velocity, ZERO)
    put(body.angular_velocity, ZERO)
    engine.state.controls.brake = 0.0
    return engine.states


def is_compiled() -> bool:
    """Whether the first step will come without a long wait."""
    from physics.stepper import advance

    return compiling.is_ready(advance)


def warm_up() -> None:
    """Loads the stepper's machine code, compiling it first if need be."""
    from physics.stepper import advance

    Engine(Vehicle()).run(1, controls_of())
    compiling.forget_old_versions(advance)
