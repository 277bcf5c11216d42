"""Figures that several rules need."""

from contextlib import suppress
from functools import lru_cache
from statistics import fmean

from physics.car.adapting import shares_of
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.parts.axles import selected
from physics.sim.engine import DivergedError
from workbench.analysis.manoeuvres.keeping_straight import drive_straight
from workbench.analysis.manoeuvres.trial import G, Trial
from workbench.cars.models import formulas_of

FLAT_OUT_SECONDS = 60.0


def flat_out(trial: Trial) -> None:
    trial.start()
    drive_straight(trial, FLAT_OUT_SECONDS, throttle=1.0)


@lru_cache(maxsize=64)
def reach(vehicle: Vehicle) -> float:
    """The best speed in a minute at full throttle. No rule drives a car faster than that."""
    trial = Trial(vehicle)
    if trial.is_scripted:
        return trial.speed_cap
    with suppress(DivergedError):
        flat_out(trial)
    return min(float(trial.samples.body["forward_speed"].max(initial=0.0)), trial.speed_cap)


def within_reach(trial: Trial, *speeds: float) -> list[float]:
    fastest = 0.95 * reach(trial.vehicle)
    return sorted({min(speed, fastest) for speed in speeds}) if fastest > 1.0 else []


def resting_load(trial: Trial) -> float:
    return trial.started.rigidbody.mass * G / len(trial.vehicle.wheels)


def sideways_grip(vehicle: Vehicle, selector: str = "all") -> float:
    """The peak of these tyres at rest, in g."""
    vehicle = as_started(vehicle)
    shares, formulas = shares_of(vehicle), formulas_of(vehicle)
    peaks = [
        formulas.peak_grip(vehicle.wheels[index], max(shares[index] * G, 1e-9))
        for index in selected(vehicle.wheels, selector)
    ]
    return fmean(peaks) if peaks else 0.0


def torque_for(vehicle: Vehicle, level: float) -> float:
    """Over all wheels, to push or brake the car at this many g."""
    vehicle = as_started(vehicle)
    return level * G * vehicle.rigidbody.mass * vehicle.wheels[0].radius
