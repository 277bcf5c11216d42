"""Friction curves to start from."""

from physics.tyres.curves import CurveType, FrictionCurve
from physics.wheel import Wheel


def example_curve(kind: CurveType, sideways: bool) -> FrictionCurve:
    """A drivable curve of one type, since one type's values mean something else to another."""
    if kind is CurveType.WHEEL_COLLIDER:
        return Wheel().sideways_friction if sideways else Wheel().forward_friction
    if kind is CurveType.LEGACY:
        return FrictionCurve(
            curve=kind,
            extremum_slip=0.6,
            extremum_value=1.2,
            asymptote_slip=2.0,
            asymptote_value=0.2,
            stiffness=FrictionCurve().reference_stiffness,
        )
    return FrictionCurve(
        curve=kind, extremum_slip=1.0, extremum_value=1.05, asymptote_slip=2.0, asymptote_value=0.8
    )
