"""Figures that several rules need."""

from contextlib import suppress
from functools import lru_cache
from statistics import fmean

from physics.car import paths
from physics.car.adapting import shares_of
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.vectors import Vec3
from physics.parts.axles import selected
from physics.parts.probes import bounds_of, probes_of
from physics.sim.engine import DivergedError
from workbench.analysis.manoeuvres.trial import G, Trial
from workbench.cars import derived
from workbench.cars.models import formulas_of
from workbench.doctor.drives import flat_out


@lru_cache(maxsize=64)
def reach(vehicle: Vehicle) -> float:
    """The best speed in a minute at full throttle. No rule drives a car faster than that."""
    trial = Trial(vehicle)
    if trial.is_scripted:
        return trial.speed_cap
    with suppress(DivergedError):
        flat_out(trial)
    return min(float(trial.whole_run["forward_speed"].max(initial=0.0)), trial.speed_cap)


def within_reach(trial: Trial, *speeds: float) -> list[float]:
    fastest = 0.95 * reach(trial.vehicle)
    return sorted({min(speed, fastest) for speed in speeds}) if fastest > 1.0 else []


def centre_of(vehicle: Vehicle) -> Vec3:
    return paths.resolved(as_started(vehicle)).rigidbody.center_of_mass


def height_of_mass(vehicle: Vehicle) -> float:
    """Above the road. A car with no wheels is taken to have half its body's width."""
    centre = centre_of(vehicle)
    if vehicle.wheels:
        return centre.y - derived.ground_level(vehicle)
    return bounds_of(probes_of(as_started(vehicle).colliders, centre)).half_size.x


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
