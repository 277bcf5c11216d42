"""A Magic Formula curve by its peak, peak slip and sliding grip, and back to coefficients."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import atan, degrees, pi, tan
from typing import NamedTuple

from physics.parts.pacejka_settings import PacejkaWheel
from physics.tyres.magic_formula import (
    RATED_LOAD,
    Curve,
    Lateral,
    Longitudinal,
    lateral_curve,
    longitudinal_curve,
    magic,
)

FULL_SLIDE = {False: 1.0, True: 0.6}  # Where sliding grip is read: forwards, and sideways in rad.
SHAPES = (1.02, 2.0)  # At 1 there is no peak; above 2 the force would turn round in a slide.
MOST_CURVATURE = 0.99  # Above 1 it would too.
LEAST_GRIP = 0.01
LATEST_PEAK = 0.9  # Of a full slide.


class Outline(NamedTuple):
    peak: float
    peak_slip: float
    sliding: float


@dataclass(frozen=True)
class LoadedTyre:
    """One direction of a Pacejka tyre at one load."""

    tyre: PacejkaWheel
    sideways: bool
    load: float

    @property
    def field(self) -> str:
        return "lateral" if self.sideways else "longitudinal"

    @property
    def curve(self) -> Curve:
        """In grip against a ratio or radians."""
        raw, unit = self._raw(self.tyre), self._slip_unit
        grip = raw.peak * self.tyre.grip / self.load
        return raw._replace(stiffness=raw.stiffness * unit, peak=grip, shift=raw.shift / unit)

    @property
    def outline(self) -> Outline:
        """A curve that is still rising in a full slide gives the slip at which it is nearly up."""
        curve, end = self.curve, FULL_SLIDE[self.sideways]
        sliding = magic(curve, end)
        slip = _first(lambda s: _share(curve, s) >= 0.95 * _share(curve, end), end)
        if curve.shape > 1.0 and curve.stiffness > 0.0:
            top = _peak_at(curve.shape, curve.curvature) / curve.stiffness - curve.shift
            slip = top if 0.0 < top < end else slip
        return Outline(magic(curve, slip), slip, sliding)

    def with_outline(self, outline: Outline) -> Longitudinal | Lateral:
        """Keeps the curvature. A sliding grip that is out of reach gives the nearest there is."""
        now, end = self.curve, FULL_SLIDE[self.sideways]
        curvature, peak = min(now.curvature, MOST_CURVATURE), max(outline.peak, LEAST_GRIP)
        top = max(min(outline.peak_slip, LATEST_PEAK * end) + now.shift, 1e-4)

        def shaped(step: float) -> Curve:
            shape = SHAPES[0] + step
            return Curve(_peak_at(shape, curvature) / top, shape, peak, curvature, now.shift)

        step = _first(lambda s: magic(shaped(s), end) <= outline.sliding, SHAPES[1] - SHAPES[0])
        return self.with_curve(shaped(step))

    def with_curve(self, wanted: Curve) -> Longitudinal | Lateral:
        """The coefficients that give this curve here, and change with load as they did before."""
        tyre = self.tyre
        if min(self._raw(tyre)[:3]) <= 0.0:  # There is nothing to scale.
            a, b = tyre.lateral, tyre.longitudinal
            tyre = replace(
                tyre,
                lateral=replace(a, a0=1.0, a1=0.0, a2=1.0, a3=1.0, a4=RATED_LOAD / 500),
                longitudinal=replace(b, b0=1.0, b1=0.0, b2=1.0, b3=0.0, b4=1.0, b5=0.0),
            )
        now = self._raw(tyre)
        higher = wanted.peak * self.load / (tyre.grip or 1.0) / now.peak
        steeper = higher * wanted.shape / now.shape * wanted.stiffness / now.stiffness
        steeper /= self._slip_unit
        bend, a, b = wanted.curvature - now.curvature, tyre.lateral, tyre.longitudinal
        if self.sideways:
            a = replace(a, a0=wanted.shape, a1=a.a1 * higher, a2=a.a2 * higher)
            return replace(a, a3=a.a3 * steeper, a7=a.a7 + bend)
        b = replace(b, b0=wanted.shape, b1=b.b1 * higher, b2=b.b2 * higher)
        return replace(b, b3=b.b3 * steeper, b4=b.b4 * steeper, b8=b.b8 + bend)

    @property
    def _slip_unit(self) -> float:
        return degrees(1.0) if self.sideways else 100.0

    def _raw(self, tyre: PacejkaWheel) -> Curve:
        if self.sideways:
            return lateral_curve(tyre.lateral, self.load)
        return longitudinal_curve(tyre.longitudinal, self.load)


def _share(curve: Curve, slip: float) -> float:
    return magic(curve._replace(peak=1.0), slip)


def _peak_at(shape: float, curvature: float) -> float:
    """Stiffness × slip where the sine's argument reaches a right angle."""
    needed = tan(pi / (2.0 * shape))
    return _first(lambda x: x - curvature * (x - atan(x)) >= needed, 1e4)


def _first(holds: Callable[[float], bool], end: float) -> float:
    """Bisects for the least value above 0 at which something holds, or else gives the end."""
    low, high = 0.0, end
    for _ in range(56):
        middle = 0.5 * (low + high)
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
