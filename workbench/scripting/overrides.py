"""What the user has said of the game, in the values under `scripts` that are no script's fields."""

from dataclasses import dataclass
from typing import Any

from physics.car.paths import leaves
from physics.car.vehicle import Vehicle
from physics.core.params import declared

CONTROLS = ("throttle", "reverse", "brake", "handbrake", "steer", "shift")
Pairs = tuple[tuple[str, Any], ...]  # In order of name.


@dataclass(frozen=True)
class Overrides:
    pins: Pairs = ()  # By "Class.member". An enum's value may be its name.
    starts: Pairs = ()
    inputs: Pairs = ()  # By control.
    runs: Pairs = ()  # By class.
    enabled: bool | None = None


def script_values(vehicle: Vehicle) -> dict[str, Any]:
    return leaves(vehicle.scripts, declared(Vehicle)["scripts"], "scripts.")


def overrides_of(vehicle: Vehicle) -> Overrides:
    values = script_values(vehicle)

    def under(group: str) -> Pairs:
        prefix = f"scripts.{group}."
        found = (path for path in sorted(values) if path.startswith(prefix))
        return tuple((path.removeprefix(prefix), values[path]) for path in found)

    pins, starts, inputs, runs = map(under, ("pin", "start", "input", "run"))
    return Overrides(pins, starts, inputs, runs, values.get("scripts.enabled"))
