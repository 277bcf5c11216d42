"""Pacejka's 1989 Magic Formula without camber: load in kN, slip in % or degrees, force in N."""

from dataclasses import dataclass
from functools import lru_cache
from math import atan, degrees, exp, sin, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.core.compiling import kernel
from physics.core.params import param

RATED_LOAD = 4000.0  # At which the slips that weigh combined slip are found, N.
# On a curve with no peak, the original's search ends only by single-precision rounding, here.
PEAKLESS_SLIP, PEAKLESS_ANGLE = 0.734, 1.448
KNEE = 0.8  # Of the greatest force.


def _coefficient(default: float, key: str, unit: str, tip: str) -> float:
    return param(default, label=key, unit=unit, unity=f"{key[0]}.Array.data[{key[1:]}]", tip=tip)


_UNUSED = "The car leaves it out, since it would pull to one side."


@dataclass(frozen=True)
class Longitudinal:
    b0: float = _coefficient(1.0, "b0", "C", "Shape. Above 1 the curve peaks and then falls.")
    b1: float = _coefficient(-60.0, "b1", "‰/kN", "Peak grip gained for each kN of load.")
    b2: float = _coefficient(1588.0, "b2", "‰", "Peak grip at no load.")
    b3: float = _coefficient(0.0, "b3", "N/%/kN²", "Slip stiffness from the square of load.")
    b4: float = _coefficient(229.0, "b4", "N/%/kN", "Slip stiffness from load. More bites sooner.")
    b5: float = _coefficient(0.0, "b5", "1/kN", "How fast slip stiffness fades with load.")
    b6: float = _coefficient(0.0, "b6", "1/kN²", "Curvature from the square of load.")
    b7: float = _coefficient(0.0, "b7", "1/kN", "Curvature from load.")
    b8: float = _coefficient(-10.0, "b8", "E", "Curvature. More negative makes a sharper knee.")
    b9: float = _coefficient(0.0, "b9", "%/kN", "Shift of slip with load.")
    b10: float = _coefficient(0.0, "b10", "%", "Shift of slip.")


@dataclass(frozen=True)
class Lateral:
    a0: float = _coefficient(1.0, "a0", "C", "Shape. Above 1 the curve peaks and then falls.")
    a1: float = _coefficient(-60.0, "a1", "‰/kN", "Peak grip gained for each kN of load.")
    a2: float = _coefficient(1688.0, "a2", "‰", "Peak grip at no load.")
    a3: float = _coefficient(
        4140.0, "a3", "N/°", "The most cornering stiffness. More feels sharper."
    )
    a4: float = _coefficient(6.026, "a4", "kN", "The load at which cornering stiffness peaks.")
    a6: float = _coefficient(-0.3589, "a6", "1/kN", "Curvature from load.")
    a7: float = _coefficient(1.0, "a7", "E", "Curvature. More negative makes a sharper knee.")
    a9: float = _coefficient(-0.006111, "a9", "°/kN", f"Shift of angle with load. {_UNUSED}")
    a10: float = _coefficient(-0.03244, "a10", "°", f"Shift of angle. {_UNUSED}")
    a12: float = _coefficient(0.0, "a12", "N/kN", f"Shift of force with load. {_UNUSED}")
    a13: float = _coefficient(0.0, "a13", "N", f"Shift of force. {_UNUSED}")


class Curve(NamedTuple):
    """The formula's factors at one load."""

    stiffness: float  # B
    shape: float  # C
    peak: float  # D
    curvature: float  # E
    shift: float


@kernel
def _curve(slope: float, shape: float, peak: float, curvature: float, shift: float) -> Curve:
    product = shape * peak
    return Curve(slope / product if product != 0.0 else 0.0, shape, peak, curvature, shift)


@kernel
def longitudinal_curve(b: Longitudinal, load: float) -> Curve:
    z = load / 1000.0
    slope = (b.b3 * z + b.b4) * z * (exp(min(-b.b5 * z, 50.0)) if b.b5 != 0.0 else 1.0)
    return _curve(
        slope, b.b0, (b.b1 * z + b.b2) * z, (b.b6 * z + b.b7) * z + b.b8, b.b9 * z + b.b10
    )


@kernel
def lateral_curve(a: Lateral, load: float) -> Curve:
    """Without its shifts, so that it is odd."""
    z = load / 1000.0
    slope = a.a3 * 2.0 * z * a.a4 / max(a.a4 * a.a4 + z * z, 1e-30)  # a3·sin(2·atan(z/a4))
    return _curve(slope, a.a0, (a.a1 * z + a.a2) * z, a.a6 * z + a.a7, 0.0)


@kernel
def bent_slip(curve: Curve, slip: float) -> float:
    """The first of the formula's three stages."""
    x = curve.stiffness * (slip + curve.shift)
    return x - curve.curvature * (x - atan(x)) if curve.curvature != 0.0 else x


@kernel
def phase_of(curve: Curve, bent: float) -> float:
    return curve.shape * atan(bent)


@kernel
def force_of(curve: Curve, phase: float) -> float:
    return curve.peak * sin(phase)


@kernel
def magic(curve: Curve, slip: float) -> float:
    return force_of(curve, phase_of(curve, bent_slip(curve, slip)))


def longitudinal_force(b: Longitudinal, load: float, ratio: float) -> float:
    return magic(longitudinal_curve(b, load), 100.0 * ratio)


def lateral_force(a: Lateral, load: float, angle: float) -> float:
    """The whole formula, shifts included, at an angle in radians."""
    z = load / 1000.0
    return magic(lateral_curve(a, load), degrees(angle) + a.a9 * z + a.a10) + a.a12 * z + a.a13


@dataclass(frozen=True)
class PeakSlips:
    ratio: float
    angle: float  # rad
    useful_ratio: float  # Where 99 % of the grip is there, even on a curve with no peak.


@lru_cache(maxsize=64)
def peak_slips(b: Longitudinal, a: Lateral, as_shipped: bool = False) -> PeakSlips:
    """Found by walking each curve at the rated load until its force stops rising.

    A curve with no peak gives its knee instead. With the lateral formula, the original's values
    would let a little drive slip take most of the cornering stiffness.
    """
    slips = (np.arange(1, 1501) / 1000).tolist()
    forward = np.array([longitudinal_force(b, RATED_LOAD, slip) for slip in slips])
    sideways = np.array([lateral_force(a, RATED_LOAD, slip) for slip in slips])

    def reaching(forces: NDArray[np.float64], share: float) -> float:
        return float(slips[int(np.argmax(forces >= share * forces.max()))])

    def peak(forces: NDArray[np.float64], shipped: float) -> float:
        if (falls := np.diff(forces) < 0).any():
            return float(slips[int(np.argmax(falls))])
        return shipped if as_shipped else reaching(forces, KNEE)

    return PeakSlips(
        peak(forward, PEAKLESS_SLIP), peak(sideways, PEAKLESS_ANGLE), reaching(forward, 0.99)
    )


class Combined(NamedTuple):
    forward: float
    sideways: float
    forward_slope: float  # Forward force over slip ratio.


class CombinedSlip(NamedTuple):
    """Each slip over its own peak slip, and the length of the two."""

    along: float
    across: float
    total: float


@kernel
def combined_slip(peaks: PeakSlips, ratio: float, angle: float) -> CombinedSlip:
    along, across = ratio / peaks.ratio, angle / peaks.angle
    return CombinedSlip(along, across, max(sqrt(along * along + across * across), 1e-9))


@kernel
def shared_out(slip: CombinedSlip, peaks: PeakSlips, pull: float, side: float) -> Combined:
    """From what each curve gives at the total slip."""
    pull, side = pull / slip.total, side / slip.total
    return Combined(slip.along * pull, slip.across * side, pull / peaks.ratio)


@kernel
def combined_forces(
    forward: Curve, sideways: Curve, peaks: PeakSlips, ratio: float, angle: float, as_shipped: bool
) -> Combined:
    """Both forces follow the total slip.

    As shipped, the side force comes from the longitudinal formula, fed radians as a slip ratio.
    """
    slip = combined_slip(peaks, ratio, angle)
    pull = magic(forward, 100.0 * slip.total * peaks.ratio)
    if as_shipped:
        return shared_out(slip, peaks, pull, magic(forward, 100.0 * slip.total * peaks.angle))
    return shared_out(slip, peaks, pull, magic(sideways, degrees(slip.total * peaks.angle)))
