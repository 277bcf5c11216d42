"""What a rule is made of: a run that shows a fault, and the remedies to try for it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from physics.car.scripted import program_of
from physics.car.vehicle import Vehicle
from physics.core.params import Choice, Model
from workbench.analysis.manoeuvres.trial import Trial
from workbench.cars.intent import Intent

# Drives a car, so that the same drive can be watched with a fix.
Scenario = Callable[[Trial], object]
Changes = Mapping[str, Any]
ON_COLLIDERS = (Model.WHEEL_COLLIDER,)
WHEEL_DRIVEN = (Model.WHEEL_COLLIDER, Model.PACEJKA)
CENTRE, INERTIA, SCRIPT = "rigidbody.center_of_mass", "rigidbody.inertia_tensor", "car_controller"


class Severity(Choice):
    ERROR = 0  # Unstable or undrivable.
    WARNING = 1  # It misbehaves, and can be driven.
    ADVICE = 2  # Unrealistic for its intent.


class Evidence(NamedTuple):
    """What a run showed."""

    severity: Severity
    text: str  # The figure against its limit.
    scenario: Scenario | None
    rests_on: tuple[str, ...] = ()  # Fields that would change the verdict if they were guesses.


class Remedy(NamedTuple):
    """A possible cause. The first whose changes cure the car is the one to blame."""

    field: str
    cause: str
    changes: Changes  # To the values in force, which a script may set.
    by_hand: str = ""  # What the user can do, where no field can.


@dataclass(frozen=True)
class Rule:
    name: str
    symptom: str  # In a player's words.
    look: Callable[[Trial, Intent], Evidence | None]
    remedies: Callable[[Vehicle, Intent], Iterable[Remedy]]
    suspects: Callable[[Vehicle], bool] = lambda _: True  # Only these cars are run.
    models: tuple[Model, ...] = tuple(Model)
    needs_wheels: bool = True
    suits_scripted_bodies: bool = False  # It also judges a car with no wheels that scripts drive.
    may_be_error: bool = False
    hides_the_rest: bool = False  # Nothing else can be judged on a car that has this fault.
    needs_x_ray: bool = False  # Only the tyres' forces show it.

    def applies_to(self, vehicle: Vehicle) -> bool:
        lacks_wheels = self.needs_wheels and not vehicle.wheels
        if lacks_wheels and not (self.suits_scripted_bodies and program_of(vehicle)):
            return False
        return (lacks_wheels or vehicle.model in self.models) and self.suspects(vehicle)


basic_rule = partial(Rule, may_be_error=True, hides_the_rest=True)
