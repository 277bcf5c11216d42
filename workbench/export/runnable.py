"""The nearest car that Unity can run, for one with a value that it cannot."""

from dataclasses import replace
from typing import NamedTuple

from physics.car.scripted import as_started, program_of
from physics.core.params import InputError, Model
from physics.tyres.curves import CurveType
from workbench.cars.car import Car
from workbench.common.progress import Progress, share_of


class Nearest(NamedTuple):
    car: Car
    text: str  # What cannot run, what stands in for it, and how far off that is.
    error: float | None  # The largest among the headline figures, as a share. None if unknown.


def why_not_runnable(car: Car) -> str:
    """Empty if Unity can run the car as it is. It drives nothing, so it is quick."""
    curves = {
        c.curve for w in car.vehicle.wheels for c in (w.forward_friction, w.sideways_friction)
    }
    older = curves - {CurveType.WHEEL_COLLIDER}
    if not older or car.vehicle.model is not Model.WHEEL_COLLIDER:
        return ""
    return f"Unity 5 and later cannot run the {min(older).label} friction curve"


def without_own_scripts(car: Car) -> tuple[Car, tuple[str, ...]]:
    """For an export whose C# takes the place of the user's, with a note if the car has any."""
    vehicle = car.vehicle
    if vehicle.scripts is None:
        return car, ()
    text = "The car's own scripts are left out, and the built-in controller drives in their place"
    is_guessed = any(path.startswith("car_controller") for path in car.guesses)
    plain = as_started(vehicle)
    if is_guessed and program_of(vehicle):
        from workbench.tuning.conversion.scripted import without_scripts  # Slow to import.

        plain = without_scripts(vehicle)
        text += ", with the torques, lock and top speed that were measured under them"
    elif is_guessed:
        text += ", with values that are guessed"
    notes = [f"{text}. To keep the scripts, write the tune into the car's own prefab."]
    if vehicle.code:
        notes.append("What they set at the start, such as the centre of mass, is exported.")
    return replace(car, vehicle=replace(plain, scripts=None)), tuple(notes)


class NotRunnableError(InputError):
    """`nearest_for_unity` has a way out."""


def require_runnable(car: Car) -> None:
    if why := why_not_runnable(car):
        raise NotRunnableError(
            f"{why}; give every wheel the Wheel Collider curve, or export the values as .json"
        )


def nearest_for_unity(car: Car, progress: Progress | None = None) -> Nearest | None:
    """None if the car can run as it is. Fitting drives the standard tests many times."""
    if not (why := why_not_runnable(car)):
        return None
    # Every export asks whether its car can run, and few need the tuner, which is slow to import.
    from workbench.tuning.conversion.closeness import error_of
    from workbench.tuning.conversion.convert import convert

    report = share_of(progress, 0.0, 1.0)
    fit = convert(car.vehicle, model=Model.WHEEL_COLLIDER, progress=lambda share, _: report(share))
    error, how_near = error_of(fit)
    text = " ".join([f"{why}, so Wheel Collider curves are fitted.", how_near, *fit.new_faults])
    return Nearest(replace(car, vehicle=fit.vehicle), text, error)
