"""Figures that several rules need."""

from contextlib import suppress
from functools import lru_cache
from statistics import fmean

import numpy as np

from physics.axles import selected
from physics.driver import Driver
from physics.engine import DivergedError
from physics.models.adapting import shares_of
from physics.params import Model
from physics.tyres.curves import CurveType, grip_limit
from physics.tyres.law import filtered_load
from physics.tyres.magic_formula import lateral_curve
from physics.vehicle import Vehicle
from workbench.manoeuvres.straight import STRAIGHT_AHEAD
from workbench.manoeuvres.trial import G, Trial

FLAT_OUT_SECONDS = 60.0


def flat_out(trial: Trial) -> None:
    trial.start()
    trial.drive(FLAT_OUT_SECONDS, Driver(), STRAIGHT_AHEAD, throttle=1.0)


@lru_cache(maxsize=64)
def reach(vehicle: Vehicle) -> float:
    """The best speed in a minute at full throttle. No rule drives a car faster than that."""
    trial = Trial(vehicle)
    with suppress(DivergedError):
        flat_out(trial)
    return min(float(trial.samples.body["forward_speed"].max(initial=0.0)), trial.speed_cap)


def within_reach(trial: Trial, *speeds: float) -> list[float]:
    fastest = 0.95 * reach(trial.vehicle)
    return sorted({min(speed, fastest) for speed in speeds}) if fastest > 1.0 else []


def resting_load(trial: Trial) -> float:
    return trial.vehicle.rigidbody.mass * G / len(trial.vehicle.wheels)


def sideways_grip(vehicle: Vehicle, selector: str = "all") -> float:
    """The peak of these tyres at rest, in g."""
    peaks, shares = [], shares_of(vehicle)
    for index in selected(vehicle.wheels, selector):
        wheel, load = vehicle.wheels[index], max(shares[index] * G, 1e-9)
        curve = wheel.sideways_friction
        if vehicle.model is Model.PACEJKA and (tyre := wheel.pacejka):
            peaks.append(tyre.grip * abs(lateral_curve(tyre.lateral, load).peak) / load)
            continue
        slips = np.linspace(0.0, 2.0 * curve.extremum_slip, 21)
        filtered = filtered_load(1.0, 1.0) if curve.curve is CurveType.WHEEL_COLLIDER else 1.0
        peaks.append(filtered * max(grip_limit(curve, slip) for slip in slips))
    return fmean(peaks) if peaks else 0.0


def torque_for(vehicle: Vehicle, level: float) -> float:
    """Over all wheels, to push or brake the car at this many g."""
    return level * G * vehicle.rigidbody.mass * vehicle.wheels[0].radius


def kmh(speed: float) -> str:
    return f"{3.6 * speed:.0f} km/h"
