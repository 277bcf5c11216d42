"""What a rule is made of: a run that shows a fault, and the remedies to try for it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from physics.params import Choice, Model
from physics.vehicle import Vehicle
from workbench.intent import Intent
from workbench.manoeuvres.trial import Trial

Scene = Callable[[Trial], object]  # Drives a car, so that the same drive can be watched with a fix.
Changes = Mapping[str, Any]
WHEEL_DRIVEN = (Model.WHEEL_COLLIDER, Model.PACEJKA)
CENTRE, INERTIA, SCRIPT = "rigidbody.center_of_mass", "rigidbody.inertia_tensor", "car_controller"


class Severity(Choice):
    ERROR = 0  # Unstable or undrivable.
    WARNING = 1  # It misbehaves, and can be driven.
    ADVICE = 2  # Unrealistic for its intent.


class Sign(NamedTuple):
    """What a run showed."""

    severity: Severity
    evidence: str  # The figure against its limit.
    scene: Scene | None
    rests_on: tuple[str, ...] = ()  # Fields that would change the verdict if they were guesses.


class Remedy(NamedTuple):
    """A possible cause. The first whose changes cure the car is the one to blame."""

    field: str
    cause: str
    changes: Changes


@dataclass(frozen=True)
class Rule:
    name: str
    symptom: str  # In a player's words.
    look: Callable[[Trial, Intent], Sign | None]
    remedies: Callable[[Vehicle, Intent], Iterable[Remedy]]
    suspects: Callable[[Vehicle], bool] = lambda _: True  # Only these cars are run.
    models: tuple[Model, ...] = tuple(Model)
    may_be_error: bool = False
    hides_the_rest: bool = False  # Nothing else can be judged on a car that has this fault.
    needs_x_ray: bool = False  # Only the tyres' forces show it.

    def applies_to(self, vehicle: Vehicle) -> bool:
        return vehicle.model in self.models and self.suspects(vehicle)
