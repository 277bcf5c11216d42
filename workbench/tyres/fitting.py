"""Least-squares fits of our curves to measured points."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import TypeVar

import numpy as np

from physics.sim.telemetry import Series
from physics.tyres.curves import CurveType, FrictionCurve, grip_limit
from physics.tyres.magic_formula import Curve, magic
from workbench.tyres.outline import LEAST_GRIP, MOST_CURVATURE, SHAPES

Fitted = TypeVar("Fitted")


def rms_error(grip: Callable[[float], float], slips: Series, grips: Series) -> float:
    return float(np.sqrt(np.mean(_misses(grip, slips, grips) ** 2)))


def _misses(grip: Callable[[float], float], slips: Series, grips: Series) -> Series:
    return np.fromiter(map(grip, slips.tolist()), np.float64) - grips


def fit_friction_curve(curve: FrictionCurve, slips: Series, grips: Series) -> FrictionCurve:
    """Keeps the type, and the stiffness unless it is 0."""
    legacy = curve.curve is CurveType.LEGACY
    unscaled = curve.reference_stiffness if legacy else 1.0
    curve = replace(curve, stiffness=curve.stiffness or unscaled)
    more = ("static_friction", "final_slope") if curve.curve >= CurveType.CORRECTED else ()
    scale, end = curve.stiffness / unscaled, float(slips.max())

    def built(values: Sequence[float]) -> FrictionCurve:
        slip, width, peak, sliding, static, slope = [*values, 0.0, 0.0][:6]
        shaped = replace(curve, extremum_slip=slip, asymptote_slip=slip + width)
        shaped = replace(shaped, extremum_value=peak / scale, asymptote_value=sliding / scale)
        if more:
            return replace(shaped, static_friction=static / scale, final_slope=slope / scale)
        return shaped

    count, last = 4 + len(more), grips[slips.argmax()] / (end if legacy else 1.0)
    starts = [
        [slip, width * end, grips.max(), last, grips[slips.argmin()], 0.0][:count]
        for slip in (slips[grips.argmax()], 0.15 * end)
        for width in (0.25, 0.7)
    ]
    lows = [1e-3 * end, 1e-2 * end, 0.0, 0.0, 0.0, -inf][:count]
    highs = [2 * end, 2 * end, inf, inf, inf, inf][:count]
    return _best(built, grip_limit, starts, lows, highs, slips, grips)


def fit_magic_formula(curve: Curve, slips: Series, grips: Series) -> Curve:
    """Keeps the shift."""

    def built(values: Sequence[float]) -> Curve:
        return Curve(values[0], values[1], values[2], values[3], curve.shift)

    knee = slips[grips >= 0.9 * grips.max()].min()
    starts = [[1.0 / knee, shape, grips.max(), bend] for shape in (1.2, 1.7) for bend in (-1, 0.5)]
    lows, highs = [1e-3, 0.5, LEAST_GRIP, -20.0], [1e4, SHAPES[1], inf, MOST_CURVATURE]
    return _best(built, magic, starts, lows, highs, slips, grips)


def _best(
    built: Callable[[Sequence[float]], Fitted],
    grip: Callable[[Fitted, float], float],
    starts: list[list[float]],
    lows: list[float],
    highs: list[float],
    slips: Series,
    grips: Series,
) -> Fitted:
    """From several starts, since a curve in pieces has false minima."""
    from scipy.optimize import least_squares  # Slow to import, and only a fit needs it.

    def misses(values: Series) -> Series:
        curve = built(values.tolist())
        return _misses(partial(grip, curve), slips, grips)

    fits = [
        least_squares(misses, np.clip(start, lows, highs), bounds=(lows, highs), max_nfev=60)
        for start in starts
    ]
    return built(min(fits, key=lambda fit: fit.cost).x.tolist())
