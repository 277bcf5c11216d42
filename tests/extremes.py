"""Values at the edges of what the declarations allow."""

from contextlib import suppress

from physics.car import paths
from physics.core.params import InputError, Kind

CARS = ("sedan", "tutorial-coupe", "supercar")  # One of each model.


def extremes(model):
    """A path and a value, for each end of each number that the model uses, and for zero."""
    fields = paths.patterns()
    for pattern, field in fields.items():
        groups = [each for name, each in fields.items() if f"{pattern}.".startswith(f"{name}.")]
        if any(group.spec.models and model not in group.spec.models for group in groups):
            continue
        if field.kind in (Kind.NUMBER, Kind.INTEGER, Kind.VECTOR):
            low, high = field.spec.limits
            small = (0.0, 1e-300) if low <= 0 < high and field.kind is not Kind.INTEGER else ()
            for value in sorted({low, high, *small}):
                yield (
                    pattern.replace("*", "all"),
                    (value,) * 3 if field.kind is Kind.VECTOR else value,
                )


def pushed(car, changes):
    """Leaves out a change to a row that the car lacks."""
    for path, value in changes:
        with suppress(InputError):
            car = car.with_values({path: value})
    return car
