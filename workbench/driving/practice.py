"""What a driver learns of a car by trying it, where its scripts declare nothing."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.core.records import copied
from physics.parts.axles import selected
from physics.sim.driver import Driver, line_through
from physics.sim.engine import DivergedError, Engine, controls_of
from physics.sim.telemetry import Series
from workbench.cars.models import top_speed_of

STRAIGHT_AHEAD = line_through([0.0, 0.0], [0.0, 1e6])
SPELL, SPELLS, MOST_SPELLS = 6.0, 10, 100  # The first is in s.
MOST_STEPS = 60_000
FAST_ENOUGH = 45.0  # No test asks for more, so a slow climb beyond it is not waited for, m/s.
OUT_OF_REACH = 1e4  # m/s
TOUCH, TOUCH_SECONDS = 0.2, 0.25  # Of the steering.
MOST_URGENCY = 9.0
ROLLING_SPEED = 4.0  # m/s


def speed_cap_of(vehicle: Vehicle) -> float:
    """The fastest that a driver may ask for. Under scripts, what full throttle keeps up."""
    return _best_speed(vehicle) if program_of(vehicle) else top_speed_of(vehicle)


@lru_cache(maxsize=64)
def _best_speed(vehicle: Vehicle) -> float:
    """Hands off, since slow steering sets a driver weaving; and steered, if the car veers."""
    engine, best = Engine(vehicle), 0.0
    steps = max(round(SPELL / engine.timestep), 1)
    for driver in (None, steering_of(vehicle).given_to(Driver(OUT_OF_REACH))):
        engine.settle()
        speeds = [0.0]
        try:
            while len(speeds) <= min(MOST_SPELLS, max(MOST_STEPS // steps, 1)):
                run = engine.run(steps, controls_of(throttle=1), driver=driver, line=STRAIGHT_AHEAD)
                speeds.append(float(run.body["forward_speed"].mean()))
                if len(speeds) > SPELLS and not 1.001 * speeds[-2] < speeds[-1] < FAST_ENOUGH:
                    break
        except DivergedError:
            speeds.pop()
        best, place = max([best, *speeds]), engine.state.body.position
        if abs(place.x) < 0.01 * place.z:
            break
    return best


class Steering(NamedTuple):
    """How a driver has to work the steering. The fields are `Driver`'s."""

    urgency: float = 0.0
    taps: bool = False

    @property
    def needs_keys(self) -> bool:
        """Whether no steady control holds the wheels at part lock."""
        return self.taps or self.urgency == MOST_URGENCY

    def given_to(self, driver: Driver) -> Driver:
        return replace(driver, urgency=self.urgency, taps=self.taps)


@lru_cache(maxsize=64)
def steering_of(vehicle: Vehicle) -> Steering:
    """From what a touch of steering does, beside all of it."""
    if not program_of(vehicle):
        return Steering()
    engine, front = Engine(vehicle), selected(vehicle.wheels, "front")
    engine.settle()

    def answer(seconds: float, steer: float, taps: bool = False) -> tuple[Series, Series]:
        """The wheels' angle and the yaw rate."""
        engine.states, steps = copied(rolling), max(round(seconds / engine.timestep), 1)
        driver = Driver(ROLLING_SPEED, taps=taps)
        body, wheels = engine.run(steps, controls_of(steer=steer), driver=driver)
        return wheels["steer_deg"][:, front].sum(axis=1), body["yaw_rate"]

    try:
        engine.run(round(3.0 / engine.timestep), controls_of(), driver=Driver(ROLLING_SPEED))
        rolling = engine.states
        full, touched = answer(2.0, 1.0), answer(2.0, TOUCH)
        which = 0 if full[0].any() else 1
        taps = bool(touched[which].mean() > 0.9 * full[which].mean() > 0.0)
        at_once = answer(TOUCH_SECONDS, TOUCH, taps)[0]
    except DivergedError:
        return Steering()
    lock = full[0].max()
    is_instant = at_once.max() >= 0.9 * lock  # A pulse goes all the way, or no wheel steers.
    share = 1.0 if is_instant or lock <= 0.0 else at_once.mean() / (TOUCH * lock)
    urgency = 0.0 if share > 0.6 else min(1.0 / max(share, 1e-3) - 1.0, MOST_URGENCY)
    return Steering(float(urgency), taps)
