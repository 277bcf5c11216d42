"""Why a car bounces: too little damping, too little travel, or springs that are too hard."""

from collections.abc import Iterator
from functools import partial
from math import inf
from operator import mul

import numpy as np

from physics.sim.telemetry import Series
from workbench.analysis.manoeuvres.trial import G
from workbench.cars import derived
from workbench.cars.models import roles_of
from workbench.doctor import edits
from workbench.doctor.complaints.case import MORE, Case, Cure, Figure, Reading
from workbench.doctor.complaints.drive_log import DriveLog
from workbench.doctor.rule import Remedy

LEAST_SWING = 0.004  # m
UNDERDAMPED, WELL_DAMPED = 0.25, 0.5


def _heights(log: DriveLog) -> Series:
    """By step and wheel. A body with no wheels stands for one."""
    return log.wheels["jounce"] if log.vehicle.wheels else log["py"][:, None]


def swings(log: DriveLog, least: float = LEAST_SWING) -> list[int]:
    """The steps at which the liveliest spring turned back, after moving at least this far."""
    found: list[list[int]] = []
    for heights in _heights(log).T.tolist():
        turns, way, furthest = [], 0.0, heights[0]
        for step, height in enumerate(heights):
            if (height - furthest) * way > 0.0:
                furthest = height
            elif abs(height - furthest) > least:
                turns += [step] if way else []
                way, furthest = np.sign(height - furthest), height
        found.append(turns)
    return max(found, key=len)


def _motion(log: DriveLog) -> float:
    """How far the liveliest spring moves in all, m."""
    moved = np.abs(np.diff(_heights(log), axis=0)).sum(axis=0).max()
    return float(moved)


def _jolt(log: DriveLog) -> float:
    rise = np.diff(log["vy"]) / log.dt
    return float(np.abs(log.felt(rise, 0.04)).max()) / G


def _upright(figure: Figure) -> Figure:
    return lambda log: inf if log.is_over.any() else figure(log)


def least_damping(log: DriveLog) -> float:
    """As a share of critical damping. Infinite where no spring is known."""
    ratios = derived.damping_ratios(log.vehicle) if log.vehicle.wheels else []
    return min(edits.known(ratios).values(), default=inf)


def _on_the_stops(log: DriveLog) -> float:
    return log.seconds(log.on_the_stops)


def _moves(log: DriveLog) -> str:
    what = "a spring" if log.vehicle.wheels else "the body"
    count = len(swings(log)) + 1
    return f"{what} moves {100 * _motion(log):.0f} cm in {count} stroke{'s' * (count > 1)}"


def _jolts(log: DriveLog) -> str:
    return f"the body is jolted at up to {_jolt(log):.2f} g"


def read(case: Case) -> Reading:
    before, car = case.before, case.vehicle
    text = f"{_moves(before).capitalize()}; {_jolts(before)}. "
    calmer = partial(Cure, _upright(_motion), 0.85 * _motion(before), result=_moves)
    ratios = edits.known(derived.damping_ratios(car)) if car.wheels else {}
    if before.is_over.any():
        return Reading("It turned over.")
    if not ratios:
        if not swings(before):
            return Reading("The body does not bounce.")
        by_script = partial(case.by_script, ("damp", "spring", "susp", "hover"), _motion)
        return Reading(text + "No WheelCollider carries it.", calmer(by_script))
    least = min(ratios, key=ratios.__getitem__)
    ratio, hertz = ratios[least], max(edits.known(derived.ride_frequencies(car)).values())
    if before.on_the_stops.any() and ratio >= UNDERDAMPED:
        return read_bottoming(case)
    if ratio < WELL_DAMPED:
        where = "The"
        if max(ratios.values()) > 1.5 * ratio:
            where = "The front" if least in before.on("front") else "The rear"
        text += (
            f"{where} dampers give {ratio:.2f} of critical damping; from 0.7 it settles at once."
        )
        return Reading(text, calmer(partial(_damp, case)))
    text += (
        f"With {ratio:.2f} of critical damping it does not keep bouncing. What is felt is the bump "
        f"itself, through springs of {hertz:.1f} Hz."
    )
    return Reading(text, Cure(_upright(_jolt), 0.9 * _jolt(before), partial(_soften, case), _jolts))


def _damp(case: Case) -> Iterator[Remedy]:
    for ratio in (0.35, 0.5, 0.7, 0.9):
        changes = edits.damping(case.vehicle, partial(max, ratio))
        yield Remedy(roles_of(case.vehicle).damper, "", changes)


def _soften(case: Case) -> Iterator[Remedy]:
    car, roles = case.vehicle, roles_of(case.vehicle)
    for ratio in (0.7, 0.5):
        if max(edits.known(derived.damping_ratios(car)).values()) > 1.2 * ratio:
            changes = edits.damping(car, partial(min, ratio))
            yield Remedy(roles.damper, "Hard dampers pass it on.", changes)
    for factor in (0.85, 0.7):
        yield Remedy(roles.support, "", edits.ride(car, partial(mul, factor)))


def read_bottoming(case: Case) -> Reading:
    before, car, roles = case.before, case.vehicle, roles_of(case.vehicle)
    seconds = before.seconds(before.on_the_stops)
    text = (
        f"The suspension was on its stops for {seconds:.2f} s, and {_jolts(before)}. At rest it "
        f"has {100 * min(derived.travel_left(car)):.1f} cm of travel left."
    )
    if (ratio := least_damping(before)) < UNDERDAMPED:
        text += f" The dampers give only {ratio:.2f} of critical damping."

    def remedies() -> Iterator[Remedy]:
        if ratio < UNDERDAMPED:
            yield from _damp(case)
        for factor in MORE[:4]:
            yield Remedy(roles.support, "", edits.ride(car, partial(mul, factor)))
            yield from case.scaling(roles.travel, [factor])

    def result(after: DriveLog) -> str:
        return "it stays off its stops, and " + _jolts(after)

    return Reading(text, Cure(_upright(_on_the_stops), 0.0, remedies, result))
