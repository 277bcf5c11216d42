"""A car that is being driven live: wall time goes in, and fixed steps and poses come out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from physics.channels import BodySample, WheelSample
from physics.engine import DivergedError, Engine, Samples
from physics.ground import FLAT, Terrain
from physics.telemetry import Run
from physics.vectors import Quat, Vec3
from physics.vehicle import Vehicle
from workbench.history import History
from workbench.keyboard import Keyboard
from workbench.pad import Pad
from workbench.proving_ground import START, Place

LONGEST_CATCH_UP = 1.0  # After a longer stall the car drops the time rather than leap, s.


@dataclass(frozen=True)
class Moment:
    """What to draw: the pose and the wheels between the last two steps, and the last sample."""

    position: Vec3  # Of the body's origin.
    rotation: Quat
    body: BodySample
    wheels: Sequence[WheelSample]


class Drive:
    def __init__(self, vehicle: Vehicle, terrain: Terrain = FLAT, place: Place = START) -> None:
        self.engine = Engine(vehicle, terrain)
        self.keyboard = Keyboard()
        self.pad = Pad(self.keyboard.pedals)
        self._keys_drive = True
        self.history = History(len(vehicle.wheels))
        self.failure = ""  # Why the car has stopped, until the next edit or reset.
        self.resets = 0  # Goes up whenever the car jumps, so that a camera can jump with it.
        self.place = place
        self.reset()

    @property
    def vehicle(self) -> Vehicle:
        return self.engine.vehicle

    def change(self, vehicle: Vehicle) -> None:
        """An edit, which acts between two steps."""
        other_wheels = len(vehicle.wheels) != len(self.vehicle.wheels)
        self.engine.change(vehicle)
        if other_wheels:
            self.history = History(len(vehicle.wheels))
        if other_wheels or self.failure:
            self.reset()

    def reset(self) -> None:
        """Back to its place, at rest. Keys that are down stay down."""
        self.engine.settle(self.place.spot, self.place.heading)
        self.keyboard.pedals.reverse = False
        self.failure, self._owed, self._steps_since_reset = "", 0.0, 0
        self._steps_taken = 0
        self.resets += 1
        self.step()

    def advance(self, seconds: float) -> None:
        """Runs the whole steps that fit, and carries the rest over."""
        self._owed += min(seconds, LONGEST_CATCH_UP)
        while self._owed >= self.engine.timestep and not self.failure:
            self._owed -= self.engine.timestep
            self.step()

    def step(self) -> None:
        if self.failure:
            return
        last = self.history.last(1).body
        speed = float(last["forward_speed"][0]) if self._steps_since_reset else 0.0
        if self.keyboard.is_touched or self.pad.is_touched:  # The last one used keeps the car.
            self._keys_drive = self.keyboard.is_touched
        controls = (self.keyboard if self._keys_drive else self.pad).controls(speed)
        try:
            self.history.append(self.engine.run(1, controls, are_keys=self._keys_drive))
            self._steps_since_reset += 1
        except DivergedError as error:
            self.failure = str(error)

    def take_steps(self) -> Samples:
        """The steps since the last call or reset. Good until the next step."""
        new, self._steps_taken = (
            self._steps_since_reset - self._steps_taken,
            self._steps_since_reset,
        )
        return self.history.last(new)

    def moment(self) -> Moment | None:
        """None only for a car that diverged in its very first step."""
        body, wheels = self.history.last(2 if self._steps_since_reset > 1 else 1)
        if not len(body):
            return None
        share = min(self._owed / self.engine.timestep, 1.0)

        def between(before: Any, after: Any) -> Any:
            return before + share * (after - before)

        position = [float(between(*body[name][[0, -1]])) for name in ("px", "py", "pz")]
        turn = np.array([between(*body[name][[0, -1]]) for name in ("qx", "qy", "qz", "qw")])
        shown = wheels[-1].copy()
        for name in ("jounce", "angle", "steer_deg"):
            shown[name] = between(wheels[0][name], wheels[-1][name])
        rotation = Quat(*(turn / np.linalg.norm(turn)).tolist())
        return Moment(Vec3(*position), rotation, body[-1].copy(), shown)

    def run(self, seconds: float | None = None) -> Run:
        """The telemetry of the last seconds, or of all that is kept. Good until the next step."""
        if seconds is None:
            return Run(self.vehicle, self.history.last())
        return Run(self.vehicle, self.history.since(self.engine.state.time - seconds))
