"""Each kind of curve as the editor sees it: its slip, its line, its handles and its guides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from physics.car.adapting import as_simulated
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.params import Model
from physics.parts.pacejka_settings import PacejkaWheel
from physics.parts.tyre_law import filtered_load
from physics.sim.telemetry import Series
from physics.tyres import magic_formula
from physics.tyres.curves import (
    STICKING_SPEED,
    CurveType,
    FrictionCurve,
    grip_at,
    grip_limit,
    spline,
)
from workbench.tyres.curve_shapes import REST_BOOST, resting_loads, tidied
from workbench.tyres.fitting import fit_friction_curve, fit_magic_formula
from workbench.tyres.measured import Measured
from workbench.tyres.outline import FULL_SLIDE, LoadedTyre


class Direction(Enum):
    """Each value is the wheel's field that holds the curve."""

    FORWARD = "forward_friction"
    SIDEWAYS = "sideways_friction"


class SlipAxis(NamedTuple):
    channel: str
    name: str
    unit: str = ""

    @property
    def label(self) -> str:
        return f"{self.name}, {self.unit}" if self.unit else self.name


_RATIO_OR_ANGLE = {
    Direction.FORWARD: SlipAxis("long_slip", "slip ratio"),
    Direction.SIDEWAYS: SlipAxis("lat_slip", "slip angle", "rad"),
}
_SPEED = {
    Direction.FORWARD: SlipAxis("long_slip_speed", "slip speed", "m/s"),
    Direction.SIDEWAYS: SlipAxis("lat_slip_speed", "slip speed", "m/s"),
}


class Point(NamedTuple):
    slip: float
    grip: float


class Guide(NamedTuple):
    """A line that explains a curve, between two slips."""

    label: str
    colour: str
    grip: Callable[[float], float]
    start: float = 0.0
    end: float = float("inf")


@dataclass(frozen=True)
class Graph(ABC):
    """One wheel's grip against slip in one direction. Equal graphs share a line on the plot."""

    direction: Direction

    drag_digits = 3  # A drag is no finer than this.

    @property
    def axis(self) -> SlipAxis:
        return _RATIO_OR_ANGLE[self.direction]

    @property
    @abstractmethod
    def reach(self) -> float:
        """The slip up to which there is something to see."""

    @property
    @abstractmethod
    def rise(self) -> float:
        """The slip at which grip peaks."""

    @abstractmethod
    def grip(self, slip: float) -> float:
        """Force over load while sliding."""

    def working_grip(self, slip: float) -> float:
        """Where a tyre's dot goes."""
        return self.grip(slip)

    def guides(self) -> list[Guide]:
        return []

    def handles(self) -> dict[str, Point]:
        return {}

    def dragged(self, handle: str, to: Point, gap: float) -> dict[str, float]:
        """The changes that put a handle there, by their paths within the wheel."""
        return {}

    @abstractmethod
    def most_force(self, load: float, rest_load: float) -> float:
        """The force at the curve's peak, on asphalt."""

    def comparable(self, measured: Measured) -> Series | None:
        """The measured grips in this curve's terms; None if their slip is of another kind."""
        return measured.grips if measured.by_speed == (self.axis in _SPEED.values()) else None

    def fitted(self, slips: Series, grips: Series) -> dict[str, object]:
        """The changes that fit it to these points; none for a curve that cannot be edited."""
        return {}


@dataclass(frozen=True)
class ColliderGraph(Graph):
    curve: FrictionCurve

    @property
    def reach(self) -> float:
        return 1.25 * max(self.curve.extremum_slip, self.curve.asymptote_slip)

    @property
    def rise(self) -> float:
        return self.curve.extremum_slip

    def grip(self, slip: float) -> float:
        return grip_at(self.curve, slip)

    def working_grip(self, slip: float) -> float:
        return grip_limit(self.curve, slip)

    def handles(self) -> dict[str, Point]:
        c = self.curve
        return {
            "extremum": Point(c.extremum_slip, c.extremum_value * self._scale(c.extremum_slip)),
            "asymptote": Point(c.asymptote_slip, c.asymptote_value * self._scale(c.asymptote_slip)),
        }

    def dragged(self, handle: str, to: Point, gap: float) -> dict[str, float]:
        """The handles cannot cross."""
        if handle == "extremum":
            slip = max(min(to.slip, self.curve.asymptote_slip - gap), gap)
        else:
            slip = max(to.slip, self.curve.extremum_slip + gap)
        moved = {f"{self.direction.value}.{handle}_slip": slip}
        return moved | self._valued(f"{handle}_value", Point(slip, to.grip))

    def most_force(self, load: float, rest_load: float) -> float:
        return filtered_load(rest_load, load) * self.grip(self.curve.extremum_slip)

    def comparable(self, measured: Measured) -> Series | None:
        if measured.from_rig:  # Which reads this curve at 1 m/s to the radian, with no filter.
            return measured.grips
        return None if measured.by_speed else measured.grips / REST_BOOST

    def fitted(self, slips: Series, grips: Series) -> dict[str, object]:
        if not self.handles():
            return {}
        return {self.direction.value: tidied(fit_friction_curve(self.curve, slips, grips))}

    def _scale(self, slip: float) -> float:
        """The grip that a value of 1 gives at this slip."""
        return self.curve.stiffness

    def _valued(self, field: str, at: Point) -> dict[str, float]:
        scale = self._scale(at.slip)
        return {f"{self.direction.value}.{field}": at.grip / scale} if scale > 0.0 else {}


class SlipSpeedGraph(ColliderGraph):
    @property
    def axis(self) -> SlipAxis:
        return _SPEED[self.direction]

    @property
    def reach(self) -> float:
        """Far enough to show the slope past the asymptote."""
        return 2.0 * max(self.curve.extremum_slip, self.curve.asymptote_slip)

    def most_force(self, load: float, rest_load: float) -> float:
        return load * max(self.working_grip(0.0), self.grip(self.curve.extremum_slip))

    def comparable(self, measured: Measured) -> Series | None:
        return Graph.comparable(self, measured)


class CorrectedGraph(SlipSpeedGraph):
    """The corrected spline, or its four straight pieces."""

    def handles(self) -> dict[str, Point]:
        static = Point(0.0, self.curve.static_friction * self.curve.stiffness)
        return {"static": static} | super().handles()

    def dragged(self, handle: str, to: Point, gap: float) -> dict[str, float]:
        if handle == "static":
            return self._valued("static_friction", to)
        return super().dragged(handle, to, gap)


class LegacyGraph(SlipSpeedGraph):
    """Its values are the gradients of the two guide lines, which the handles therefore lie on."""

    def guides(self) -> list[Guide]:
        c, knee = self.curve, self.curve.extremum_slip
        return [
            Guide("Manual's promise", "#B48CFF", lambda s: self._scale(1.0) * spline(c, s)),
            Guide(
                "Extremum guide", "#8FD18F", lambda s: self._scale(s) * c.extremum_value, 0, knee
            ),
            Guide("Asymptote guide", "#7FA8D9", lambda s: self._scale(s) * c.asymptote_value, knee),
            Guide("Sticking limit", "#D98C8C", lambda _: grip_limit(c, 0.0), 0, STICKING_SPEED),
        ]

    def _scale(self, slip: float) -> float:
        return slip * self.curve.stiffness / self.curve.reference_stiffness


class ArcadeGraph(LegacyGraph):
    """The arcade model's curve is fixed."""

    def handles(self) -> dict[str, Point]:
        return {}


@dataclass(frozen=True)
class MagicFormulaGraph(Graph):
    """Slip in one direction alone, at one load."""

    forward: magic_formula.Curve
    sideways: magic_formula.Curve
    peaks: magic_formula.PeakSlips
    grip_per_newton: float
    as_shipped: bool
    loaded: LoadedTyre = field(compare=False)

    drag_digits = 6  # So that one handle leaves the other where it is.

    @property
    def reach(self) -> float:
        return FULL_SLIDE[self.loaded.sideways]

    @cached_property
    def rise(self) -> float:
        return self.loaded.outline.peak_slip

    def grip(self, slip: float) -> float:
        ratio, angle = (slip, 0.0) if self.direction is Direction.FORWARD else (0.0, slip)
        pull, side, _ = magic_formula.combined_forces(
            self.forward, self.sideways, self.peaks, ratio, angle, self.as_shipped
        )
        return (pull + side) * self.grip_per_newton

    def guides(self) -> list[Guide]:
        return [
            Guide(label, colour, self._under(times * self.loaded.load).grip)
            for label, colour, times in (
                ("Half load", "#5F9160", 0.5),
                ("Double load", "#8468BC", 2),
            )
        ]

    def handles(self) -> dict[str, Point]:
        return self._handles

    @cached_property
    def _handles(self) -> dict[str, Point]:
        if self._borrowed:
            return {}
        peak, slip, sliding = self.loaded.outline
        return {"peak": Point(slip, peak), "sliding": Point(self.reach, sliding)}

    def dragged(self, handle: str, to: Point, gap: float) -> dict[str, float]:
        now = self.loaded.outline
        if handle == "peak":
            wanted = now._replace(peak=to.grip, peak_slip=max(to.slip, gap))
            if to.grip != now.peak and now.peak > 0.0:  # The whole curve rises and falls with it.
                wanted = wanted._replace(sliding=now.sliding * to.grip / now.peak)
        else:
            wanted = now._replace(sliding=to.grip)
        before = asdict(getattr(self.loaded.tyre, self.loaded.field))
        return {
            f"pacejka.{self.loaded.field}.{name}": value
            for name, value in asdict(self.loaded.with_outline(wanted)).items()
            if value != before[name]
        }

    def most_force(self, load: float, rest_load: float) -> float:
        sideways = self.loaded.sideways and not self._borrowed
        return load * replace(self.loaded, load=load, sideways=sideways).curve.peak

    def fitted(self, slips: Series, grips: Series) -> dict[str, object]:
        if self._borrowed:
            return {}
        curve = fit_magic_formula(self.loaded.curve, slips, grips)
        return {f"pacejka.{self.loaded.field}": tidied(self.loaded.with_curve(curve))}

    @property
    def _borrowed(self) -> bool:
        """As shipped, side force comes from the forward coefficients."""
        return self.as_shipped and self.loaded.sideways

    def _under(self, load: float) -> Graph:
        return _magic_graph(self.direction, self.loaded.tyre, load, self.as_shipped)


_BY_TYPE = {
    CurveType.WHEEL_COLLIDER: ColliderGraph,
    CurveType.LEGACY: LegacyGraph,
    CurveType.CORRECTED: CorrectedGraph,
    CurveType.FOUR_PIECE: CorrectedGraph,
}


HINTS = {
    Model.ARCADE: "The arcade model's curve is fixed, and fades as the car slides faster.",
    Model.PACEJKA: "Solid: the Magic Formula at rest load.",
}


def graphs_of(vehicle: Vehicle, direction: Direction) -> list[Graph]:
    """What each wheel grips by under the car's present model, once its scripts have started."""
    vehicle = as_started(vehicle)
    if vehicle.model is Model.PACEJKA:
        as_shipped = bool(vehicle.pacejka and vehicle.pacejka.original_quirks)
        return [
            _magic_graph(direction, wheel.pacejka or PacejkaWheel(), load, as_shipped)
            for wheel, load in zip(vehicle.wheels, resting_loads(vehicle), strict=True)
        ]
    curves = [getattr(wheel, direction.value) for wheel in as_simulated(vehicle).wheels]
    if vehicle.model is Model.ARCADE:
        return [ArcadeGraph(direction, curve) for curve in curves]
    return [_BY_TYPE[curve.curve](direction, curve) for curve in curves]


def _magic_graph(direction: Direction, tyre: PacejkaWheel, load: float, as_shipped: bool) -> Graph:
    return MagicFormulaGraph(
        direction,
        magic_formula.longitudinal_curve(tyre.longitudinal, load),
        magic_formula.lateral_curve(tyre.lateral, load),
        magic_formula.peak_slips(tyre.longitudinal, tyre.lateral),
        tyre.grip / load,
        as_shipped,
        LoadedTyre(tyre, direction is Direction.SIDEWAYS, load),
    )
