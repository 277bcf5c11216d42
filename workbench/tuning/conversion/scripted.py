"""Converting a car that has scripts: from the values in force, and back onto the car."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from physics.car import paths
from physics.car.scripted import as_started, program_of
from physics.car.vehicle import Vehicle
from physics.components.car_controller import CarController, DriveType
from physics.parts.axles import corners
from physics.sim.engine import DivergedError
from workbench.analysis.efforts import Effort, efforts_of, field_for
from workbench.cars.differences import grouped_differences, taken_from
from workbench.cars.labels import own_label_of
from workbench.cars.roles import is_of_controller
from workbench.driving.practice import speed_cap_of
from workbench.scripting.redirecting import OverwrittenError, redirected, single_values
from workbench.tuning.conversion.models.common import Converted
from workbench.tuning.conversion.values import with_tidy_values

USUAL_PULL = 3.5  # For scripts that push the body, and give the wheels no torque, m/s².
EFFORT_FIELDS = {
    "car_controller.motor_torque": Effort.TORQUE,
    "car_controller.brake_torque": Effort.BRAKE,
    "car_controller.maximum_steer_angle": Effort.LOCK,
}


def without_scripts(vehicle: Vehicle) -> Vehicle:
    """The values in force, under a built-in controller that is as like the scripts as it can be."""
    started, program = as_started(vehicle), program_of(vehicle)
    if not program:
        return started
    is_front = np.array([corner.is_front for corner in corners(vehicle.wheels)])
    driven = np.array(program.driven or [True] * len(is_front))
    ends = bool(driven[is_front].any()), bool(driven[~is_front].any())
    drives = {(True, False): DriveType.FRONT_WHEEL_DRIVE, (False, True): DriveType.REAR_WHEEL_DRIVE}
    usual = USUAL_PULL * started.rigidbody.mass * started.wheels[0].radius
    values: dict[str, object] = {
        "drive_type": drives.get(ends, DriveType.FOUR_WHEEL_DRIVE),
        "maximum_steer_angle": float(program.steering_lock),
        "top_speed": speed_cap_of(vehicle),
    }
    with suppress(DivergedError):
        efforts = efforts_of(vehicle)
        motor, brake = float(efforts.motor.sum()) or usual, float(efforts.brake.sum())
        values |= {
            "motor_torque": motor,
            "reverse_torque": motor / len(is_front),
            "brake_torque": (brake or usual) / len(is_front),
            "brake_bias": float(efforts.brake[is_front].sum()) / brake if brake else 0.5,
            "handbrake_torque": float(efforts.handbrake[~is_front].max(initial=0.0)),
        }
    plain = paths.edited(started, {"car_controller": CarController()})
    return with_tidy_values(plain, {f"car_controller.{name}": v for name, v in values.items()})


def put_back(vehicle: Vehicle, start: Vehicle, result: Vehicle) -> Converted:
    """Makes the car like `result`, which was worked out from `start`, its `without_scripts`.

    On the same model its scripts go on driving, and their fields take the controller's changes.
    """
    if not vehicle.code:
        return Converted(result, [])
    wanted = taken_from(result, grouped_differences(as_started(vehicle), result))
    notes = []
    if result.model is vehicle.model and program_of(vehicle):
        wanted = {path: value for path, value in wanted.items() if not is_of_controller(path)}
        for path, effort in EFFORT_FIELDS.items():
            (was,), (now,) = (paths.values_at(each, path) for each in (start, result))
            if was and now != was and (field := field_for(vehicle, effort)):
                value = paths.values_at(vehicle, field)[0]
                new = value * now / was
                wanted[field] = round(new) if isinstance(value, int) else float(f"{new:.5g}")
            elif now != was:
                notes.append(f"No field of the scripts sets the {effort.value}, so it stays.")
    locked: dict[str, list[str]] = {}
    while True:
        try:
            edits = redirected(vehicle, wanted)
            break
        except OverwrittenError as error:
            locked.setdefault(str(error.overwrite.where), []).append(own_label_of(error.path))
            wanted = _without(vehicle, wanted, error.path)
    notes += [
        f"{where} sets {', '.join(dict.fromkeys(names))}, so that could not be changed to suit."
        for where, names in locked.items()
    ]
    return Converted(paths.edited(vehicle, edits), notes)


def in_force_edited(vehicle: Vehicle, edit: Callable[[Vehicle], Vehicle]) -> Vehicle:
    """Makes an edit that is worked out from the values in force, as far as the scripts allow."""
    started = as_started(vehicle)
    return put_back(vehicle, started, edit(started)).vehicle


def _without(vehicle: Vehicle, wanted: dict[str, object], locked: str) -> dict[str, object]:
    """The change that holds the locked value is taken apart, and the rest of it stays."""
    kept: dict[str, object] = {}
    for path, value in wanted.items():
        singles = dict(single_values(vehicle, path, value))
        kept |= singles if locked in singles else {path: value}
    del kept[locked]
    return kept
