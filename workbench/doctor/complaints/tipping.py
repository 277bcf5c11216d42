"""How near a car came to rolling over, and why."""

from collections.abc import Iterator
from math import isfinite

import numpy as np

from physics.core.vectors import ZERO
from physics.parts.probes import bounds_of, probes_of
from workbench.analysis.efforts import Effort
from workbench.analysis.manoeuvres.trial import first
from workbench.cars import derived
from workbench.cars.models import roles_of
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.complaints.case import LESS, Case, Cure, Reading
from workbench.doctor.complaints.drive_log import DriveLog
from workbench.doctor.figures import height_of_mass
from workbench.doctor.rule import CENTRE, Remedy

LOWERED = (0.1, 0.2, 0.3, 0.45, 0.6, 0.8)  # Of its height, so it stays above the ground.
FAR_FROM_TIPPING, SAFE = 0.15, 0.8


def _has_sides(log: DriveLog) -> bool:
    return bool(log.on("left") and log.on("right"))


def _lean(log: DriveLog) -> float:
    return float(np.degrees(np.abs(log["roll"]).max()))


def nearness(log: DriveLog) -> float:
    """0 for a level car, 1 as the inner wheels lift, and 2 for one that went over."""
    if log.is_over.any():
        return 2.0
    if not _has_sides(log):
        return _lean(log) / 30.0
    return 1.0 - 2.0 * float(log.inner_load.min())


def _result(log: DriveLog) -> str:
    if not _has_sides(log):
        return f"it stays upright, and leans {_lean(log):.0f}° at the most"
    return f"it stays upright, and the inner wheels keep {log.inner_load.min():.0%} of the load"


def read(case: Case) -> Reading:
    before, car = case.before, case.vehicle
    if before.started.rigidbody.constraints.freeze_rotation.z and not before.is_over.any():
        return Reading("It cannot roll over: the Rigidbody's rotation about z is frozen.")
    grip, now = float(before.cornering.max()), nearness(before)
    if (over := first(before.is_over)) is None:
        text = f"It stayed upright: it cornered at {grip:.2f} g and leant {_lean(before):.0f}°."
        if _has_sides(before):
            text += f" The inner wheels kept {before.inner_load.min():.0%} of the load."
    elif abs(before["pitch"][over]) > abs(before["roll"][over]):
        end = "nose" if before["pitch"][over] > 0.0 else "tail"
        text = f"It went over its {end} at " + kmh(before["speed"][over]) + "."
    else:
        speed = before["speed"][before.cornering.argmax()]
        text = f"It rolled over, after cornering at {grip:.2f} g at " + kmh(speed) + "."
    if car.wheels and isfinite(limit := derived.rollover_limit(car)):
        height = height_of_mass(car)
        text += (
            f" With its centre of mass {height:.2f} m above the ground and {limit * height:.2f} m"
            f" inside the wheels, a rigid car tips at {limit:.2f} g."
        )
        if over is None and now < 0.5 * grip / max(limit, 1e-9):
            text += " This one leans less, for it is pushed from above the ground."
    if over is None and now < SAFE:
        text += " On flat ground it is safe; a kerb, a slope or a collision could still trip it."
    if now < FAR_FROM_TIPPING:
        return Reading(text, None, (CENTRE,))
    enough = 0.98 if now > 1.0 else now - 0.1
    return Reading(text, Cure(nearness, enough, lambda: _remedies(case), _result, SAFE), (CENTRE,))


def _remedies(case: Case) -> Iterator[Remedy]:
    car, centre = case.vehicle, case.before.centre.y
    if car.wheels:
        ground = derived.ground_level(car)
    else:  # The underside of its colliders stands for the ground.
        box = bounds_of(probes_of(case.before.started.colliders, ZERO))
        ground = box.centre.y - box.half_size.y
    lowered = [
        Remedy(edits.HEIGHT, "", edits.mass_lowered(car, share * (centre - ground)))
        for share in LOWERED
        if centre > ground
    ]
    yield from lowered[:4]
    if case.before.has_tyres and case.before.cornering.max() > 1.0:
        cause = "Tyres with less grip slide before it tips."
        yield from case.scaling(roles_of(car).grip, LESS[:3], cause=cause)
    yield from lowered[4:]
    if not case.before.has_tyres:
        yield from edits.of_scripts(car, Effort.LOCK, LESS[:3], "It turns too hard for its height.")
