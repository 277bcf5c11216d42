"""What every test needs: a car to drive, a record of the drive, and a way to give up."""

from collections.abc import Callable
from math import ceil, degrees, inf
from typing import Any, NamedTuple

import numpy as np

from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.core.records import Records, copied, joined
from physics.core.vectors import ZERO, Vec3
from physics.sim.control import lock_at
from physics.sim.driver import Driver
from physics.sim.engine import Engine, Samples, controls_of, joined_samples
from physics.sim.telemetry import Run, Series
from physics.world.ground import FLAT, Terrain
from workbench.analysis.manoeuvres import scripted
from workbench.common.priority import give_way
from workbench.common.sentences import kmh
from workbench.driving.practice import Steering, speed_cap_of, steering_of

G = 9.81  # The unit g, whatever the project's gravity.
HUNDRED, CRAWL = 100 / 3.6, 1 / 3.6
OF_BEST_SPEED = 0.9  # A slow car's test speed. The last tenth takes too long to say much.
SETTLING = 2.0  # At road speed, before a manoeuvre starts, s.
MOST_WHEEL_STEPS, MOST_SUBSTEPS = 2_500_000, 40_000_000  # In one run: 0.5 GB, and some seconds.
ROLLED, SPUN = np.radians(60.0), np.radians(45.0)
# The fields of a line, of the controls and of the body's samples that change sign in a mirror.
_SIDED = {"x", "heading", "curvature", "steer", "side_speed", "lat_accel", "yaw_rate"}
_SIDED |= {"px", "vx", "qy", "qz", "wy", "wz"}
_PLAIN_STEERING = Steering()


class UnfinishedError(Exception):
    """The car cannot finish the test. The message says why, in a player's words."""

    @property
    def reason(self) -> str:
        """The message with its speeds, which `str` would turn into plain text."""
        reason: str = self.args[0]
        return reason


class Checkpoint(NamedTuple):
    """A drive so far, to go back to."""

    pieces: tuple[Samples, ...]
    states: Records


class Trial:
    """One test on one car. What has been measured stays, even if the car then gives up.

    In a mirror, the car turns left wherever the test turns right, and the test cannot tell.
    `test_speed` takes the place of 100 km/h, so that two slower cars can be compared.
    """

    def __init__(self, vehicle: Vehicle, test_speed: float = HUNDRED) -> None:
        self.vehicle = vehicle
        self.started = as_started(vehicle)  # To read values from. It has lost its scripts.
        self.is_scripted = program_of(vehicle) is not None
        self.test_speed = test_speed
        self.in_mirror = False
        self.metrics: dict[str, float] = {}
        self.omitted: dict[str, str] = {}  # Metrics that do not apply to this car, and why.
        self.engine = Engine(vehicle)
        self.dt = self.engine.timestep
        self.wheelbase = float(self.engine.rig.setup[0].wheelbase)
        self._pieces: list[Samples] = []
        self._starts: dict[object, Records] = {}  # Most tests begin the same way many times.
        self._cruises: dict[object, Checkpoint] = {}
        self._locks: dict[float, float] = {}  # By speed.
        self._cap: float | None = None
        count = len(vehicle.wheels)
        substeps = self.started.simulation.steps_above_threshold * count
        self._most_steps = min(
            MOST_WHEEL_STEPS / (count or 4 * self.is_scripted or 1), MOST_SUBSTEPS / (substeps or 1)
        )

    @property
    def samples(self) -> Samples:
        """The drive since the last start."""
        return joined_samples(self._pieces or [self.last])

    @property
    def whole_run(self) -> Run:
        """The body's channels of `samples`, which spares copying the wheels'."""
        body = joined([piece.body for piece in self._pieces or [self.last]])
        return Run(self.vehicle, Samples(body, self.last.wheels[:0]))

    @property
    def last(self) -> Samples:
        return self._pieces[-1] if self._pieces else self.engine.run(0, controls_of())

    def start(
        self, speed: float = 0.0, terrain: Terrain = FLAT, heading: float = 0.0, spot: Vec3 = ZERO
    ) -> None:
        self.require_speed(speed)
        self._pieces = []
        self._place(self.engine, speed, terrain, heading, spot)

    def _place(
        self, engine: Engine, speed: float, terrain: Terrain, heading: float, spot: Vec3
    ) -> None:
        engine.terrain, start = terrain, (speed, terrain, heading, spot)
        if start not in self._starts:
            engine.states["time"] = engine.states["distance"] = 0.0
            if not (self.is_scripted and speed):
                engine.settle(spot, heading)
                engine.set_speed(speed)
            elif not scripted.run_up(engine, speed, spot, heading):
                raise UnfinishedError("cannot hold " + kmh(speed))
            self._starts[start] = engine.states
        engine.states = copied(self._starts[start])

    @property
    def steering(self) -> Steering:
        return steering_of(self.vehicle) if self.is_scripted else _PLAIN_STEERING

    def omit(self, reason: str, *metrics: str) -> None:
        self.omitted |= dict.fromkeys(metrics, reason)

    @property
    def stopped_speed(self) -> float:
        """Where the brake is reverse gear, it is let go at 0.5 m/s."""
        return 0.6 if self.is_scripted else 0.1

    def require_speed(self, speed: float) -> None:
        if speed > self.speed_cap * 1.001:
            raise UnfinishedError("cannot reach " + kmh(speed))

    def cruise(self, speed: float, terrain: Terrain = FLAT, seconds: float = SETTLING) -> None:
        if saved := self._cruises.get(key := (speed, terrain, seconds)):
            self.engine.terrain = terrain
            self.resume(saved)
            return
        self.start(speed, terrain)
        run = self.drive(seconds, Driver(speed))
        require_control(run)
        slack = 0.12 if self.is_scripted else 0.05  # A throttle that is on or off holds it loosely.
        if abs(run["speed"][-1] - speed) > slack * speed + 0.5:
            raise UnfinishedError("cannot hold " + kmh(speed))
        self._cruises[key] = self.checkpoint()

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(tuple(self._pieces), copied(self.engine.states))

    def resume(self, saved: Checkpoint) -> None:
        self._pieces, self.engine.states = list(saved.pieces), copied(saved.states)

    @property
    def speed_cap(self) -> float:
        """The fastest that a test may ask for."""
        if self._cap is None:
            most = self.test_speed / OF_BEST_SPEED if self.test_speed < HUNDRED else inf
            self._cap = min(speed_cap_of(self.vehicle), most)
        return self._cap

    def times(self, seconds: float) -> Series:
        """The middle of each step of a drive, for controls that vary."""
        return (np.arange(self.steps_in(seconds)) + 0.5) * self.dt

    def steps_in(self, seconds: float) -> int:
        return max(ceil(seconds / self.dt - 1e-9), 0)

    def lock(self, speed: float) -> float:
        """Degrees at the road wheel for full steer."""
        if (lock := self._locks.get(speed)) is None:
            if not self.is_scripted or self.steering.needs_keys:
                lock = float(lock_at(self.engine.rig.setup[0], speed))
            else:
                engine, held = Engine(self.vehicle), min(speed, self.speed_cap)
                self._place(engine, held, FLAT, 0.0, ZERO)
                lock = scripted.measured_lock(engine, held)
            self._locks[speed] = lock
        if lock <= 0.0:
            raise UnfinishedError("does not steer to the right when asked to")
        return lock

    def wheel_angles(self) -> Series:
        """What the wheels were told in the last drive, in degrees."""
        angles = scripted.wheel_angles(self.engine, self.last.wheels)
        return -angles if self.in_mirror else angles

    def neutral_steer(self, speed: float, lateral: float, extra_deg: float = 0.0) -> float:
        """The steer at which a neutral car would corner at this acceleration, m/s²."""
        angle = degrees(self.wheelbase * lateral / speed**2) + extra_deg
        return min(angle / self.lock(speed), 1.0)

    def drive(
        self,
        seconds: float,
        driver: Driver | None = None,
        line: Records | None = None,
        **controls: Any,
    ) -> Run:
        more: dict[str, Any] = {} if line is None else {"line": self._seen(line)}
        steps, given = self.steps_in(seconds), self._seen(controls_of(**controls))
        self._require_room(steps)
        # With no line, slow steering is part of what is measured.
        if driver and line is not None:
            driver = self.steering.given_to(driver)
        elif self.steering.needs_keys and np.any(controls.get("steer", 0.0)):
            driver = self.steering.given_to(driver or Driver())
        give_way()
        self._pieces.append(self.engine.run(steps, given, driver=driver, **more))
        return self._last_run()

    def drive_until(
        self,
        ends: Callable[[Run], Any],
        seconds: float,
        driver: Driver | None = None,
        line: Records | None = None,
        *,
        spell: float,
        beyond: float = 0.0,
        **controls: float,
    ) -> tuple[Run, int | None]:
        """A drive that may stop `beyond` seconds after the first step that `ends` marks.

        That step is given too. The marks are looked at after every `spell` seconds.
        """
        steps, done, end, begun = self.steps_in(seconds), 0, None, len(self._pieces)
        self._require_room(steps)
        while done < steps and (end is None or done <= end + self.steps_in(beyond)):
            count = min(self.steps_in(spell), steps - done)
            run = self.drive((count - 0.5) * self.dt, driver, line, **controls)
            if end is None and (step := first(ends(run))) is not None:
                end = done + step
            done += count
        self._pieces[begun:] = [joined_samples(self._pieces[begun:])]
        return self._last_run(), end

    def _require_room(self, steps: int) -> None:
        if steps + sum([len(body) for body, _ in self._pieces]) > self._most_steps:
            raise UnfinishedError("has too short a timestep, or too many substeps, for this test")

    def drop_after(self, steps: int) -> Run:
        """Forgets the end of the last drive, and returns what is left of it."""
        self._pieces[-1] = Samples(*(rows[: max(steps, 1)] for rows in self._pieces[-1]))
        return self._last_run()

    def _last_run(self) -> Run:
        body, wheels = self.last
        return Run(self.vehicle, Samples(self._seen(body), wheels))

    def _seen(self, records: Records) -> Records:
        return _mirrored(copied(records)) if self.in_mirror else records

    def wheels(self, channel: str) -> Series:
        """The last drive, by step and wheel."""
        return self.last.wheels[channel]


def _mirrored(records: Records) -> Records:
    for name in records.dtype.names or ():
        if name == "controls":
            _mirrored(records[name])
        elif name in _SIDED:
            records[name] *= -1.0
    return records


def first(mask: Any) -> int | None:
    return int(mask.argmax()) if np.count_nonzero(mask) else None


def require_upright(run: Run) -> None:
    step = first((np.abs(run["roll"]) > ROLLED) | (np.abs(run["pitch"]) > ROLLED))
    if step is not None:
        raise UnfinishedError("rolled at " + kmh(run["speed"][step]))


def require_control(run: Run) -> None:
    require_upright(run)
    step = first((np.abs(run["sideslip"]) > SPUN) & (run["speed"] > 3.0))
    if step is not None:
        raise UnfinishedError("spun at " + kmh(run["speed"][step]))


def is_in_control(run: Run) -> bool:
    try:
        require_control(run)
    except UnfinishedError:
        return False
    return True


def crossing(times: Series, values: Series, level: float) -> float | None:
    """When the values first reach a level from below, between two steps."""
    step = first(values >= level)
    if step is None:
        return None
    before = max(step - 1, 0)
    return float(np.interp(level, values[before : step + 1], times[before : step + 1]))


def smoothed(values: Series, dt: float, seconds: float) -> Series:
    """A running mean, which is shorter than the values by that long."""
    count = min(max(round(seconds / dt), 1), len(values))
    sums = np.cumsum(np.append(0.0, values))
    return np.asarray((sums[count:] - sums[:-count]) / count)
