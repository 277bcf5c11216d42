"""Whether a car goes, steers and brakes, and what the test driver needs to know of it."""

from dataclasses import dataclass
from functools import cached_property
from math import atan, degrees, inf, radians
from typing import Any, NamedTuple

import numpy as np

from physics.car.vehicle import Vehicle
from physics.core.records import Records, copied
from physics.sim.engine import DivergedError, Engine, Samples, controls_of
from physics.sim.telemetry import Series

GOING_SPEED, GOING_SECONDS = 2.0, 8.0
STEERING_SPEED, STEERING_SECONDS, LEAST_TURN = 5.0, 2.0, radians(5.0)
BRAKING_SPEED, BRAKING_SECONDS = 10.0, 4.0
_UPRIGHT = 0.5  # The least height of the body's unit up axis.
_SMOOTHING = 0.1  # s. What a script moves in Update goes unevenly from one step to the next.
_STEERING_THROTTLES = (0.3, 1.0, 0.0)  # Some cars stop at once without it, and some spin with it.


class Checks(NamedTuple):
    goes: bool = False
    steers: bool = False
    brakes: bool = False

    @property
    def drives(self) -> bool:
        return self.goes and self.steers


@dataclass(frozen=True)
class Motion:
    """One run. It is judged by the poses, since a script may move a body without any velocity."""

    samples: Samples
    dt: float

    @cached_property
    def heading(self) -> Series:
        x, y, z, w = (self.samples.body[f"q{axis}"] for axis in "xyzw")
        return np.asarray(np.unwrap(np.arctan2(2 * (x * z + y * w), 1 - 2 * (x * x + y * y))))

    @cached_property
    def speed(self) -> Series:
        """Forwards, and 0 from when the car is no longer upright."""
        body, heading = self.samples.body, self.heading
        steps = np.arange(len(body))
        before = np.maximum(steps - max(round(_SMOOTHING / self.dt), 1), 0)
        before[:1] = steps[1:2] if len(body) > 1 else 0
        dx, dz = (body[axis] - body[axis][before] for axis in ("px", "pz"))
        seconds = np.where(steps == before, 1, steps - before) * self.dt
        is_upright = 1 - 2 * (body["qx"] ** 2 + body["qz"] ** 2) > _UPRIGHT
        speed = (dx * np.sin(heading) + dz * np.cos(heading)) / seconds
        return np.where(np.logical_and.accumulate(is_upright), speed, 0.0)

    @property
    def distance(self) -> float:
        return float(self.speed.sum() * self.dt)

    @property
    def best_speed(self) -> float:
        return float(self.speed.max(initial=0.0))

    @property
    def turned(self) -> Series:
        return np.asarray(self.heading - self.heading[:1])

    @property
    def way(self) -> int:
        """1 if it first turns far enough to the right, -1 if to the left, and else 0."""
        far = self.turned[np.abs(self.turned) >= LEAST_TURN]
        return int(np.sign(far[0])) if len(far) else 0

    def seconds_to_slow_to(self, speed: float) -> float:
        slow = np.flatnonzero(self.speed <= speed)
        return float((slow[0] + 1) * self.dt) if len(slow) else inf

    def most(self, channel: str) -> Series:
        """The largest size of a wheel's channel, for each wheel."""
        return np.asarray(np.abs(self.samples.wheels[channel]).max(axis=0, initial=0.0))


class Trials:
    """Each run is made when it is first needed. `ahead` has the controls that make the car go."""

    def __init__(self, vehicle: Vehicle, **ahead: float) -> None:
        self.vehicle, self._ahead = vehicle, ahead or {"throttle": 1.0}
        self._engine = Engine(vehicle)
        self._engine.settle()
        self._at_rest = self._engine.states
        self._moving: dict[float, tuple[Records, float]] = {}

    def from_rest(self, seconds: float = GOING_SECONDS, **controls: Any) -> Motion:
        return self._run(self._at_rest, round(seconds / self._engine.timestep), controls)

    def from_speed(self, speed: float, seconds: float, **controls: Any) -> Motion:
        steps = round(seconds / self._engine.timestep)
        return self._run(self._moving_at(speed)[0], steps, controls)

    def _run(self, start: Records, steps: int, controls: dict[str, Any]) -> Motion:
        self._engine.states = copied(start)
        try:
            samples = self._engine.run(steps, controls_of(**controls))
        except DivergedError as error:
            samples = error.samples
        return Motion(samples, self._engine.timestep)

    def _moving_at(self, speed: float) -> tuple[Records, float]:
        """By its own power, so that its gears and timers suit. A slow car does what it can."""
        if speed not in self._moving:
            speeds = self.launch.speed
            reached = np.flatnonzero(speeds >= min(speed, 0.95 * self.launch.best_speed))
            steps = int(reached[0]) + 1 if len(reached) else 0
            self._run(self._at_rest, steps, self._ahead)
            self._moving[speed] = self._engine.states, float(speeds[steps - 1]) if steps else 0.0
        return self._moving[speed]

    @cached_property
    def launch(self) -> Motion:
        return self.from_rest(**self._ahead)

    @cached_property
    def goes(self) -> bool:
        return self.launch.best_speed >= GOING_SPEED

    @cached_property
    def right_turn(self) -> Motion | None:
        """None unless the car turns both ways as it is steered."""
        for throttle in _STEERING_THROTTLES:
            right = self.turn(steer=1.0, throttle=throttle)
            if right.way == 1 and self.turn(steer=-1.0, throttle=throttle).way == -1:
                return right
        return None

    def turn(self, **controls: Any) -> Motion:
        return self.from_speed(STEERING_SPEED, STEERING_SECONDS, **controls)

    def slowing(self, **controls: Any) -> Motion:
        return self.from_speed(BRAKING_SPEED, BRAKING_SECONDS, **controls)

    def seconds_to_halve(self, motion: Motion) -> float:
        speed = self._moving_at(BRAKING_SPEED)[1]
        return motion.seconds_to_slow_to(speed / 2) if speed > GOING_SPEED / 4 else inf

    @cached_property
    def coasting_seconds(self) -> float:
        return self.seconds_to_halve(self.slowing())

    @cached_property
    def braking_seconds(self) -> float:
        return self.seconds_to_halve(self.slowing(brake=1.0))

    @cached_property
    def checks(self) -> Checks:
        brakes = self.braking_seconds < inf and self.braking_seconds <= self.coasting_seconds
        return Checks(self.goes, self.right_turn is not None, brakes)

    @property
    def driven(self) -> tuple[bool, ...]:
        return tuple((self.launch.most("motor_torque") > 0.0).tolist())

    @property
    def steering_lock(self) -> float | None:
        """Degrees: the mean of the wheels that steer most, or else the angle that turns alike."""
        if not (turn := self.right_turn):
            return None
        angles = turn.most("steer_deg")
        if angles.any():
            return float(angles[angles > 0.5 * angles.max()].mean())
        wheelbase = float(self._engine.rig.setup[0].wheelbase)
        path = np.hypot(*(np.diff(turn.samples.body[axis]) for axis in ("px", "pz"))).sum()
        return degrees(atan(wheelbase * abs(turn.turned[-1]) / max(path, 0.1))) or None

    def differs_from(self, other: "Trials", share: float, delay: float) -> bool:
        """By more than a share of a figure, and more than a late input would explain."""
        if self.checks != other.checks:
            return True
        figures = [(self.launch.distance, other.launch.distance, self.launch.best_speed * delay)]
        if self.checks.brakes:
            figures.append((self.braking_seconds, other.braking_seconds, 2 * delay))
        if self.right_turn and other.right_turn:
            ours, theirs = self.right_turn.turned[-1], other.right_turn.turned[-1]
            figures.append((ours, theirs, abs(ours) * 2 * delay / STEERING_SECONDS))
        return any(abs(a - b) > share * abs(a) + slack for a, b, slack in figures)
