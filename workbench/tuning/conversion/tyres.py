"""A tyre in terms that every model shares, and each model's curves from those."""

from collections.abc import Callable
from math import asin, pi, radians
from typing import NamedTuple

import numpy as np

from physics.core.vectors import clamp
from physics.parts.pacejka_settings import PacejkaWheel
from physics.tyres.curves import CurveType, FrictionCurve, grip_limit
from physics.tyres.magic_formula import (
    Lateral,
    Longitudinal,
    combined_forces,
    lateral_curve,
    longitudinal_curve,
    peak_slips,
)

REFERENCE_SPEED = 15.0  # Turns the older curves' slip speeds into ratios and angles, m/s.
LEAST_SLIDING = 0.75  # Of the peak, for a curve that is built afresh: a slide can be caught.
LOAD_SENSITIVITY = 0.1  # The share of its grip that a tyre loses under twice its resting load.


class Tread(NamedTuple):
    """Grip in one direction, as force over the resting load."""

    peak: float
    reach: float  # The slip at which the first slope would arrive at the peak: a ratio, or rad.
    sliding: float


def magic_treads(tyre: PacejkaWheel, load: float, quirks: bool) -> tuple[Tread, Tread]:
    """Forward and sideways, as the Pacejka model drives them."""
    curves = longitudinal_curve(tyre.longitudinal, load), lateral_curve(tyre.lateral, load)
    peaks, scale = peak_slips(tyre.longitudinal, tyre.lateral, quirks), tyre.grip / load
    return (
        _sampled(lambda s: scale * combined_forces(*curves, peaks, s, 0.0, quirks).forward),
        _sampled(lambda s: scale * combined_forces(*curves, peaks, 0.0, s, quirks).sideways),
    )


def _sampled(grip: Callable[[float], float]) -> Tread:
    """The slope is that of the chord to a third of the peak, where everyday driving is."""
    slips = np.geomspace(1e-3, 1.0, 120)
    grips = np.array([grip(slip) for slip in slips.tolist()])
    peak = max(float(grips.max()), 0.0)
    third = float(np.interp(peak / 3, np.maximum.accumulate(grips), slips))
    return Tread(peak, 3.0 * third, max(float(grips[-1]), 0.0))


def collider_tread(curve: FrictionCurve, load_factor: float, most: float) -> Tread:
    """`load_factor` is the filtered load over the true one.

    An older curve can hold many times the car's weight while it sticks, so `most` bounds it.
    """
    if curve.curve is CurveType.WHEEL_COLLIDER:
        scale = curve.stiffness * load_factor
        return Tread(
            scale * curve.extremum_value, curve.extremum_slip, scale * curve.asymptote_value
        )
    speeds = np.linspace(0.0, max(curve.asymptote_slip, curve.extremum_slip), 50).tolist()
    peak = min(max(grip_limit(curve, speed) for speed in speeds), most)
    sliding = clamp(grip_limit(curve, REFERENCE_SPEED), LEAST_SLIDING * peak, peak)
    return Tread(peak, clamp(curve.extremum_slip / REFERENCE_SPEED, 0.05, 0.3), sliding)


def collider_curve(tread: Tread, load_factor: float) -> dict[str, object]:
    """Unity's curve leaves zero along the line to its extremum."""
    return {
        "curve": CurveType.WHEEL_COLLIDER,
        "extremum_slip": tread.reach,
        "extremum_value": tread.peak / load_factor,
        "asymptote_slip": max(2.5 * tread.reach, 0.8),
        "asymptote_value": tread.sliding / load_factor,
        "stiffness": 1.0,
    }


def magic_formulas(forward: Tread, sideways: Tread, load: float) -> dict[str, object]:
    z = load / 1000.0
    ahead = Longitudinal(
        b0=_shape(forward),
        b1=-1000.0 * LOAD_SENSITIVITY * forward.peak / z,
        b2=1000.0 * (1.0 + LOAD_SENSITIVITY) * forward.peak,
        b4=10.0 * forward.peak / max(forward.reach, 1e-3),
        b8=-1.0,
    )
    # Cornering stiffness is a3·sin(2·atan(z/a4)), which is 0.6·a3 at a third of a4.
    across = Lateral(
        a0=_shape(sideways),
        a1=-1000.0 * LOAD_SENSITIVITY * sideways.peak / z,
        a2=1000.0 * (1.0 + LOAD_SENSITIVITY) * sideways.peak,
        a3=radians(load * sideways.peak / max(sideways.reach, 1e-3)) / 0.6,
        a4=3.0 * z,
        a6=0.0,
        a7=-1.0,
        a9=0.0,
        a10=0.0,
    )
    formulas = {"longitudinal": vars(ahead), "lateral": vars(across)}
    return {f"{name}.{key}": v for name, each in formulas.items() for key, v in each.items()}


def _shape(tread: Tread) -> float:
    """Far past its peak, the formula falls to sin(C·π/2) of it."""
    share = clamp(tread.sliding / tread.peak, 0.3, 0.95) if tread.peak > 0.0 else 0.95
    return 2.0 - 2.0 * asin(share) / pi
