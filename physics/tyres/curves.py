"""Friction curves: grip against slip, in one direction."""

from dataclasses import dataclass

from physics.compiling import kernel
from physics.params import param

_SLIP = "Forward slip is a ratio; sideways slip is an angle in radians."


@dataclass(frozen=True)
class FrictionCurve:
    extremum_slip: float = param(
        0.4,
        unit="slip",
        limits=(0.0, 1e9),
        slider=(0.02, 1.0),
        unity=("m_ExtremumSlip", "extremumSlip"),
        tip=f"The slip at which grip peaks. Smaller feels sharper. {_SLIP}",
    )
    extremum_value: float = param(
        1.0,
        unit="× load",
        limits=(0.0, 1e12),
        slider=(0.1, 2.5),
        unity=("m_ExtremumValue", "extremumValue"),
        tip="Grip at the peak: the most force that the tyre gives.",
    )
    asymptote_slip: float = param(
        0.8,
        unit="slip",
        limits=(0.0, 1e9),
        slider=(0.05, 2.0),
        unity=("m_AsymptoteSlip", "asymptoteSlip"),
        tip=f"The slip at which the tyre is fully sliding. Larger lets go more gently. {_SLIP}",
    )
    asymptote_value: float = param(
        0.5,
        unit="× load",
        limits=(0.0, 1e12),
        slider=(0.1, 2.5),
        unity=("m_AsymptoteValue", "asymptoteValue"),
        tip="Grip while sliding. Far below the peak, a slide is hard to catch.",
    )
    stiffness: float = param(
        1.0,
        unit="×",
        limits=(0.0, 1e12),
        slider=(0.0, 3.0),
        unity=("m_Stiffness", "stiffnessFactor"),
        tip="Multiplies the whole curve. Despite its name it scales grip, not only response.",
    )


@kernel
def spline(curve: FrictionCurve, slip: float) -> float:
    """Unity's two-piece curve at a slip of zero or more, before stiffness."""
    if slip < curve.extremum_slip:
        t = slip / curve.extremum_slip
        return curve.extremum_value * t * (1.0 + t - t * t)
    if slip < curve.asymptote_slip:
        t = (slip - curve.extremum_slip) / (curve.asymptote_slip - curve.extremum_slip)
        fall = curve.asymptote_value - curve.extremum_value
        return curve.extremum_value + fall * t * t * (3.0 - 2.0 * t)
    return curve.asymptote_value


@kernel
def grip_at(curve: FrictionCurve, slip: float) -> float:
    """Force over load for a slip of zero or more in this direction alone."""
    return curve.stiffness * spline(curve, slip)
