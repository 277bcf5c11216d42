"""Friction curves: grip against slip, in one direction.

Neil Temperley measured Legacy in Unity 3.5.6 and proposed Corrected, in the Unity forum post "Wheel
Friction Curve Revealed" (2012). Legacy's shape below the asymptote is inferred from PhysX's
documentation. Its sticking speed and Four Piece's knee are our own choices.
"""

from dataclasses import dataclass

from physics.core.compiling import kernel
from physics.core.params import Choice, param

STICKING_SPEED = 0.5  # The legacy curve sticks below one skin width, 0.01 m, in a 0.02 s step.
_SLIP = "On a WheelCollider curve it is a ratio forwards and radians sideways; on the others, m/s."


class CurveType(Choice):
    WHEEL_COLLIDER = 0  # Unity 5 and later.
    LEGACY = 1  # Unity 3 and 4, where the values act as gradients.
    CORRECTED = 2  # What Unity 3 and 4's manual promised, with static friction.
    FOUR_PIECE = 3  # The same in straight lines.


_WITH_STATIC = ("curve", (CurveType.CORRECTED, CurveType.FOUR_PIECE))


@dataclass(frozen=True)
class FrictionCurve:
    curve: CurveType = param(
        CurveType.WHEEL_COLLIDER,
        tip="Wheel Collider is the curve of Unity 5 and later. Legacy is what Unity 3 and 4 did; "
        "Corrected and Four Piece are what their manual promised. These three take slip in m/s.",
    )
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
    static_friction: float = param(
        0.3,
        unit="× load",
        limits=(0.0, 1e12),
        slider=(0.0, 1.5),
        when=_WITH_STATIC,
        tip="Grip with no slip at all. It holds a parked car on a slope.",
    )
    final_slope: float = param(
        0.0,
        unit="s/m",
        slider=(-0.2, 0.2),
        when=_WITH_STATIC,
        tip="Grip gained for each m/s of slip past the asymptote. Above 0 a fast slide can trip.",
    )
    reference_stiffness: float = param(
        760.0,
        unit="×",
        limits=(1e-6, 1e12),
        slider=(100.0, 2000.0),
        when=("curve", (CurveType.LEGACY,)),
        tip="The stiffness that leaves the values unscaled. It was measured as 760 with 6 solver "
        "iterations; a larger one gives less grip.",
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
def _corrected(curve: FrictionCurve, slip: float) -> float:
    """A cubic Hermite spline from the static friction through the two points."""
    if slip >= curve.asymptote_slip and slip >= curve.extremum_slip:
        return curve.asymptote_value + curve.final_slope * (slip - curve.asymptote_slip)
    if slip < curve.extremum_slip:
        t, rise = slip / curve.extremum_slip, curve.extremum_value - curve.static_friction
        return curve.static_friction + rise * (t * t * (3.0 - 2.0 * t) + 1.2 * t * (1.0 - t) ** 2)
    width = curve.asymptote_slip - curve.extremum_slip
    t = (slip - curve.extremum_slip) / width
    return spline(curve, slip) + t * t * (t - 1.0) * width * curve.final_slope


@kernel
def _four_piece(curve: FrictionCurve, slip: float) -> float:
    """Straight lines between points of the corrected spline."""
    knee = 0.7 * curve.extremum_slip
    if slip < knee:
        start, end = 0.0, knee
    elif slip < curve.extremum_slip:
        start, end = knee, curve.extremum_slip
    elif slip < curve.asymptote_slip:
        start, end = curve.extremum_slip, curve.asymptote_slip
    else:
        return _corrected(curve, slip)
    low = _corrected(curve, start)
    return low + (_corrected(curve, end) - low) * (slip - start) / (end - start)


@kernel
def grip_at(curve: FrictionCurve, slip: float) -> float:
    """Force over load while sliding, for a slip of zero or more in this direction alone."""
    if curve.curve == CurveType.WHEEL_COLLIDER:
        return curve.stiffness * spline(curve, slip)
    if curve.curve == CurveType.LEGACY:  # The spline is a constraint's strength, hence the slip.
        return curve.stiffness / curve.reference_stiffness * slip * spline(curve, slip)
    value = (
        _corrected(curve, slip) if curve.curve == CurveType.CORRECTED else _four_piece(curve, slip)
    )
    return curve.stiffness * max(value, 0.0)


@kernel
def grip_limit(curve: FrictionCurve, slip: float) -> float:
    """The most force over load that the contact has, whether it sticks or slides."""
    if curve.curve == CurveType.LEGACY and slip < STICKING_SPEED:
        return curve.stiffness / curve.reference_stiffness * curve.extremum_value
    return grip_at(curve, slip)
