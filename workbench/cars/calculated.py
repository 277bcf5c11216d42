"""The inspector's calculated rows: values that no file holds, declared as fields are."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from physics.car.paths import resolved
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.params import Field, Kind, Spec
from workbench.cars import axle_edits, derived
from workbench.cars.intent import RIDE_FREQUENCIES, Intent
from workbench.common.sentences import kmh

AIR_COMPONENTS = ("aerodynamics", "wing", "aerodynamic_resistance")


@dataclass(frozen=True)
class DerivedField:
    spec: Spec
    decimals: int
    read: Callable[[Vehicle], list[float]]  # One value, or one for each wheel.
    write: Callable[[Vehicle, dict[int, float]], Mapping[str, object]] | None = None

    @property
    def field(self) -> Field:
        return Field(self.spec.label.lower().replace(" ", "_"), Kind.NUMBER, float, 0.0, self.spec)


def _usual_ride(intent: Intent) -> str:
    low, high = RIDE_FREQUENCIES[intent]
    return f"{low:g} to {high:g} for a {intent.key} car"


RIDE_FREQUENCY = DerivedField(
    Spec(
        f"How fast the body bounces: {_usual_ride(Intent.ROAD)}, {_usual_ride(Intent.SPORT)}, and "
        f"{_usual_ride(Intent.RACE)}. Changing it sets the spring, and keeps the damping ratio.",
        "Hz",
        (0.01, 1e3),
        (0.5, 4.0),
        "Ride Frequency",
        words=("natural frequency", "soft", "firm"),
    ),
    2,
    derived.ride_frequencies,
    derived.for_ride_frequencies,
)
DAMPING_RATIO = DerivedField(
    Spec(
        "How soon a bounce dies: under 0.2 the car floats, and 1 is critical, with no overshoot. "
        "Changing it sets the damper. The arcade model has one for all its wheels.",
        "×",
        (0.0, 1e3),
        (0.1, 1.5),
        "Damping Ratio",
        words=("bouncy", "floaty"),
    ),
    2,
    derived.damping_ratios,
    derived.for_damping_ratios,
)
TRAVEL_LEFT = DerivedField(
    Spec(
        "How far the resting wheel can rise. Bumps, braking and downforce all draw on it.",
        "mm",
        label="Travel Left",
    ),
    0,
    lambda vehicle: [1e3 * left for left in derived.travel_left(vehicle)],
)
WEIGHT_SPLIT = DerivedField(
    Spec(
        "The front wheels' share of the weight. Changing it slides the centre of mass along the "
        "car, and so turns Automatic Center Of Mass off.",
        "% front",
        (0.0, 100.0),
        (30.0, 70.0),
        "Weight Split",
        words=("weight distribution", "balance"),
    ),
    1,
    lambda vehicle: [100 * derived.weight_split(vehicle)],
    lambda vehicle, wanted: derived.for_weight_split(vehicle, wanted[0] / 100),
)
ROLLOVER_LIMIT = DerivedField(
    Spec(
        "Half the track over the height of the centre of mass. Tyres that grip harder than this "
        "can tip the car over, and body roll brings that sooner. Real cars have about 1.4.",
        "g",
        label="Rollover Limit",
        words=("flips", "tips over"),
    ),
    2,
    lambda vehicle: [derived.rollover_limit(vehicle)],
)
AERO_BALANCE = DerivedField(
    Spec(
        "The front's share of all downforce at "
        + kmh(derived.BALANCE_SPEED)
        + ", less its share of "
        "the weight. Above 5, expect oversteer at speed. A car with no downforce has none.",
        "% to the front",
        label="Aero Balance",
    ),
    1,
    lambda vehicle: [100 * derived.aero_balance(vehicle)],
)


def _for_wheelbase(vehicle: Vehicle, wanted: dict[int, float]) -> Mapping[str, object]:
    centre = resolved(as_started(vehicle)).rigidbody.center_of_mass
    return {"wheels": axle_edits.with_wheelbase(vehicle.wheels, wanted[0], centre.z)}


WHEELBASE = DerivedField(
    Spec(
        "From the first axle to the last. Longer is calmer, and turns wider. Changing it moves "
        "the axles about the centre of mass, which keeps the weight split.",
        "m",
        (0.001, 1e4),
        (1.5, 5.0),
        "Wheelbase",
        words=("length",),
    ),
    3,
    lambda vehicle: [axle_edits.wheelbase(as_started(vehicle).wheels)],
    _for_wheelbase,
)
TRACK = DerivedField(
    Spec(
        "Between the left and the right wheel of an axle. Wider resists rolling over.",
        "m",
        (0.0, 1e4),
        (1.0, 2.5),
        "Track",
        words=("track width", "stance"),
    ),
    3,
    lambda vehicle: [round(track, 6) for track in axle_edits.tracks(as_started(vehicle).wheels)],
    lambda vehicle, wanted: {"wheels": axle_edits.with_tracks(vehicle.wheels, wanted)},
)


def calculated_fields(vehicle: Vehicle) -> dict[str, tuple[DerivedField, ...]]:
    """This car's, by the component that shows them."""
    if not vehicle.wheels:
        return {}
    air = next(filter(vehicle.uses, AIR_COMPONENTS), None)
    return {
        "rigidbody": (WEIGHT_SPLIT, ROLLOVER_LIMIT),
        "wheels": (WHEELBASE, TRACK, RIDE_FREQUENCY, DAMPING_RATIO, TRAVEL_LEFT),
        **({air: (AERO_BALANCE,)} if air else {}),
    }
