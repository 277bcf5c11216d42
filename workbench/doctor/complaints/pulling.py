"""Why a car turns with the steering centred."""

from collections.abc import Iterator
from math import inf
from statistics import fmean

import numpy as np

from physics.car.scripted import program_of
from workbench.cars.models import formulas_of
from workbench.common.sentences import kmh
from workbench.doctor.complaints.case import Case, Cure, Reading
from workbench.doctor.complaints.drive_log import DriveLog, Mask
from workbench.doctor.rule import CENTRE, Remedy
from workbench.doctor.rules.catalogue import RULES

UNNOTICED = 0.3  # ° in 100 m


def hands_off(log: DriveLog) -> Mask:
    """Once the last steering has had a second to die away."""
    touched = np.convolve(log["steer"] != 0.0, np.ones(log.steps(1.0)))[: len(log)]
    return np.asarray((touched == 0.0) & (log["forward_speed"] > 1.0))


def veer(log: DriveLog) -> float:
    """Degrees to the right in 100 m."""
    steps, heading = hands_off(log), np.unwrap(log["heading"])
    turned = np.degrees(np.diff(heading, prepend=heading[0])[steps].sum())
    return float(100.0 * turned / max(log.dt * log["speed"][steps].sum(), 1.0))


def size(log: DriveLog) -> float:
    return inf if log.is_over.any() else abs(veer(log))


def _differences(log: DriveLog) -> Iterator[str]:
    """Between the two sides, as they were in this drive."""
    wheels, sides = log.wheels[hands_off(log)], (log.on("left"), log.on("right"))
    if not all(sides):
        return
    compared = {"mean_load": "load", "motor_torque": "drive torque", "brake_torque": "brake torque"}
    for channel, name in compared.items():
        left, right = (abs(float(wheels[channel][:, side].sum())) for side in sides)
        if abs(left - right) > 0.04 * (left + right):
            yield f"The left wheels have {left / (left + right):.0%} of the {name}."
    radii = [fmean(log.started.wheels[index].radius for index in side) for side in sides]
    if abs(radii[0] - radii[1]) > 1e-3:
        yield f"The wheels' radius is {radii[0]:.3f} m left and {radii[1]:.3f} m right."
    if abs(angle := float(wheels["steer_deg"].sum(axis=1).mean())) > 0.02:
        yield f"With no input, the wheels are steered {abs(angle):.2f}° in all."


def read(case: Case) -> Reading:
    before, car, turned = case.before, case.vehicle, veer(case.before)
    if not hands_off(before).any():
        return Reading("It does not move forwards.")
    text = "At up to " + kmh(before["speed"].max()) + " with the steering centred, "
    if abs(turned) < UNNOTICED:
        return Reading(
            text + f"it turned {abs(turned):.2f}° in 100 m, so the car runs straight. A pull in "
            "your game comes from a sloping road, or from a stick that does not centre."
        )
    text += f"it turned {abs(turned):.1f}° to the {'right' if turned > 0 else 'left'} in 100 m."
    found = list(_differences(before))
    text += "".join(f" {each}" for each in found)
    if program_of(car) and not (found or car.wheels):
        text += " No tyre steers it, so its scripts or its colliders do."

    def remedies() -> Iterator[Remedy]:
        if (rule := RULES["pulls"]).applies_to(car):
            yield from rule.remedies(car, formulas_of(car).intent)

    def result(after: DriveLog) -> str:
        return f"it turns {size(after):.1f}° in 100 m"

    return Reading(text, Cure(size, 0.4 * abs(turned), remedies, result), (CENTRE,))
