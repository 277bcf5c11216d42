"""How hard a car's scripts drive, brake and steer it, and which of their fields sets each."""

from contextlib import suppress
from enum import Enum
from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np

from physics.car import paths
from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.sim.engine import DivergedError, Engine, Samples, controls_of
from physics.sim.telemetry import Run, Series
from workbench.common.priority import give_way
from workbench.scripting.overwritten import script_numbers

PROBING_FACTOR = 0.7
LEAST_SAY = 0.3  # A field that doubles must change the effort by at least 2 to this power.
LEAST_PUSH = 0.005  # How far a car that is driven at all gets in its first second, m.
IN_PROPORTION = 0.1  # A power this near to 1 ends the trials.
MOST_TRIALS = 20
LAUNCH_SECONDS, SECONDS = 4.0, 1.0
ROLLING_SPEED = 6.0  # m/s


class Effort(Enum):
    TORQUE = "torque"
    BRAKE = "brake"
    LOCK = "steering lock"


WORDS = {
    Effort.TORQUE: ("motor", "accel", "engine", "power", "torque", "thrust", "force", "speed"),
    Effort.BRAKE: ("brak", "break", "decel", "reverse", "motor", "accel", "torque", "force"),
    Effort.LOCK: ("steer", "turn", "angle", "rotat", "handling"),
}


class Efforts(NamedTuple):
    """The most that each wheel was told under a full control, in N·m and degrees."""

    motor: Series
    brake: Series  # With torque against the motion, where the brake is reverse gear.
    handbrake: Series
    steer: Series
    effects: dict[Effort, float]  # On the body, for scripts that do not go through the wheels.

    @property
    def is_driven(self) -> bool:
        return bool(self.motor.any()) or self.effects[Effort.TORQUE] > LEAST_PUSH

    def told(self, effort: Effort) -> float:
        told = {Effort.TORQUE: self.motor, Effort.BRAKE: self.brake, Effort.LOCK: self.steer}
        return float(told[effort].sum())

    def size(self, effort: Effort) -> float:
        return self.told(effort) or self.effects[effort]


def efforts_of(vehicle: Vehicle) -> Efforts:
    engine = Engine(vehicle)

    def driven(seconds: float, **controls: float) -> Samples:
        give_way()
        return engine.run(max(round(seconds / engine.timestep), 2), controls_of(**controls))

    def rolling(**controls: float) -> Samples:
        engine.settle()
        driven(steps * engine.timestep, throttle=1.0)
        return driven(SECONDS, **controls)

    engine.settle()
    launch = driven(LAUNCH_SECONDS, throttle=1.0)
    steps = int(np.minimum(launch.body["forward_speed"], ROLLING_SPEED).argmax()) + 1
    stop, pulled, turn = (
        rolling(brake=1.0),
        rolling(handbrake=1.0),
        rolling(steer=1.0, throttle=0.3),
    )
    slowing = -np.diff(stop.body["forward_speed"], prepend=launch.body["forward_speed"][steps - 1])
    heading = np.unwrap(Run(vehicle, turn)["heading"])
    against = stop.wheels["brake_torque"] + np.maximum(-stop.wheels["motor_torque"], 0.0)
    return Efforts(
        np.abs(launch.wheels["motor_torque"]).max(axis=0),
        against.max(axis=0),
        pulled.wheels["brake_torque"].max(axis=0),
        np.abs(turn.wheels["steer_deg"]).max(axis=0),
        {
            Effort.TORQUE: float(np.ptp(launch.body["pz"][: len(launch.body) // 4 + 1])),
            Effort.BRAKE: float(np.sort(slowing)[-len(slowing) // 5 :].mean()),
            Effort.LOCK: float(heading[-1] - heading[0]),
        },
    )


@lru_cache(maxsize=32)
def field_for(vehicle: Vehicle, effort: Effort) -> str | None:
    """The script's field that the effort most nearly follows in proportion.

    Names decide the order of the trials. Each makes a field smaller, which no clamp hides.
    """
    if not (program_of(vehicle) and (before := _tried(vehicle)) and before.is_driven):
        return None

    def unlikeliness(path: str) -> tuple[int, int]:
        words, name = WORDS[effort], path.split(".", 2)[-1].lower()
        place = next((i for i, word in enumerate(words) if word in name), len(words))
        return place, path.count(".")

    numbers, misses = script_numbers(vehicle), dict[str, float]()
    likely = sorted(filter(numbers.get, numbers), key=unlikeliness)
    # With no brake at all, a body's slowing follows any field, such as a gravity.
    if effort is Effort.BRAKE and not before.told(effort):
        likely = [path for path in likely if unlikeliness(path)[0] < len(WORDS[effort])]
    for path in likely[:MOST_TRIALS]:
        less = type(numbers[path])(PROBING_FACTOR * numbers[path])
        with suppress(InputError):
            if after := _tried(paths.edited(vehicle, {path: less})):
                say = _power(before.size(effort), after.size(effort), less / numbers[path])
                if abs(say - 1.0) <= IN_PROPORTION:
                    return path
                if say >= LEAST_SAY:
                    misses[path] = abs(say - 1.0)
    return min(misses, key=misses.__getitem__, default=None)


@lru_cache(maxsize=64)
def _tried(vehicle: Vehicle) -> Efforts | None:
    try:
        return efforts_of(vehicle)
    except DivergedError:
        return None


def _power(before: float, after: float, factor: float) -> float:
    return log(after / before) / log(factor) if min(before, after, factor) > 0.0 else 0.0
