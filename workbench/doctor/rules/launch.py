"""Cars that pull away too weakly or too hard, or run out of gears."""

from collections.abc import Iterator
from functools import partial
from math import degrees

from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.parts.axles import selected
from workbench.analysis.manoeuvres.trial import ROLLED, G, Trial, first
from workbench.cars import derived
from workbench.cars.intent import Intent
from workbench.common.rounding import significant
from workbench.common.sentences import kmh
from workbench.doctor import edits
from workbench.doctor.drives import flat_out, held
from workbench.doctor.figures import reach
from workbench.doctor.rule import (
    CENTRE,
    SCRIPT,
    WHEEL_DRIVEN,
    Evidence,
    Remedy,
    Rule,
    Severity,
)
from workbench.doctor.rules.acceleration import CRAWL

TOWN_SPEED = 50 / 3.6
LEAST_ACCELERATION = 1.1  # A laden bus does about this, m/s².
WHEELIE = 7.0  # °
LEAST_GAIN, LARGE_GAIN = 1.15, 1.3  # In top speed, for a gear to count as missed.


_pull_away = partial(held, speed=0.0, seconds=15.0, throttle=1.0)


def _acceleration(trial: Trial) -> tuple[float, float]:
    """The mean from when it moves, and the speed that this is up to."""
    speeds = _pull_away(trial)["speed"]
    waited = first(speeds > 0.05) or 0
    steps = first(speeds >= min(TOWN_SPEED, 0.6 * reach(trial.vehicle))) or len(speeds) - 1
    return float(speeds[steps]) / (max(steps - waited, 1) * trial.dt), float(speeds[steps])


def _is_weak(trial: Trial, _: Intent) -> Evidence | None:
    if (best := reach(trial.vehicle)) < CRAWL:
        return None
    level, speed = _acceleration(trial)
    # One that is meant to be slow is soon at its best. Spinning wheels have torque to spare.
    if level >= min(LEAST_ACCELERATION, best / 8.0) or (trial.wheels("skid") > 0.5).mean() > 0.2:
        return None
    evidence = (
        f"Full throttle takes {speed / level:.0f} s to reach " + kmh(speed) + f", at "
        f"{level / G:.2f} g. A family car pulls 0.3 g, and a bus {LEAST_ACCELERATION / G:.2f} g."
    )
    return Evidence(Severity.WARNING, evidence, _pull_away, (SCRIPT,))


def _more_torque(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    level = max(_acceleration(Trial(vehicle))[0], 1e-3)
    factors = [significant(wanted * G / level, 2) for wanted in (0.25, 0.17, 0.4)]
    yield from edits.engine(vehicle, factors, "The torque is too small for this mass.")


def _rears_up(trial: Trial, _: Intent) -> Evidence | None:
    run, front = _pull_away(trial, seconds=4.0), selected(trial.vehicle.wheels, "front")
    is_up = (trial.wheels("grounded")[:, front] == 0).all(axis=1)
    pitch = float(abs(run["pitch"][is_up & (abs(run["roll"]) < ROLLED / 2)]).max(initial=0.0))
    if degrees(pitch) < WHEELIE:
        return None
    evidence = (
        f"Full throttle from rest lifts the front wheels for {is_up.sum() * trial.dt:.1f} s, in a "
        f"wheelie of {degrees(pitch):.0f}°."
    )
    is_wild = pitch > ROLLED or run["body_contact"].mean() > 0.2
    severity = Severity.ERROR if is_wild else Severity.WARNING
    return Evidence(severity, evidence, _pull_away, (SCRIPT, CENTRE))


def _keep_the_nose_down(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    if 0.0 < (split := derived.weight_split(vehicle)) < 0.3:
        cause = f"The front wheels carry only {split:.0%} of the weight."
        for share in (0.35, 0.45):
            yield Remedy(f"{CENTRE}.z", cause, derived.for_weight_split(vehicle, share))
    cause = "The torque is more than the weight on the front can hold down."
    yield from edits.engine(vehicle, [0.8, 0.6, 0.45, 0.3, 0.2, 0.1], cause)


def _has_automatic(vehicle: Vehicle) -> bool:
    box = vehicle.drivetrain
    return bool(box and vehicle.uses("drivetrain") and box.automatic and len(box.gear_ratios) > 1)


def _lower_limit(trial: Trial) -> tuple[int, float, Remedy | None]:
    """The gear and the revs that it ends at, and what would let it shift from there."""
    flat_out(trial)
    box, systems = as_started(trial.vehicle).drivetrain, trial.last.body["systems"]
    gear, rpm = round(systems["gear"][-1]), float(systems["rpm"][-len(systems) // 10 :].max())
    if not (box and 0 < gear < len(box.gear_ratios) and box.min_rpm < rpm < box.max_rpm):
        return gear, rpm, None
    cause = f"The automatic shifts up at Max RPM, {box.max_rpm:g}, but the torque gives out before."
    limit = significant(min(0.92 * rpm, 1.12 * max(box.power_rpm, box.torque_rpm)), 2)
    return gear, rpm, Remedy("drivetrain.max_rpm", cause, {"drivetrain.max_rpm": limit})


def _never_shifts(trial: Trial, _: Intent) -> Evidence | None:
    gear, rpm, remedy = _lower_limit(trial)
    now = reach(trial.vehicle)
    if (
        not remedy
        or (best := reach(edits.applied(trial.vehicle, remedy.changes))) < LEAST_GAIN * now
    ):
        return None
    evidence = f"Flat out it stays in gear {gear}, at {rpm:.0f} rpm and " + kmh(now)
    evidence += ", where it could reach " + kmh(best) + "."
    severity = Severity.WARNING if best > LARGE_GAIN * now else Severity.ADVICE
    return Evidence(severity, evidence, flat_out, (SCRIPT,))


def _let_it_shift(vehicle: Vehicle, _: Intent) -> Iterator[Remedy]:
    yield from filter(None, _lower_limit(Trial(vehicle))[2:])


RULES = (
    Rule(
        "wheelie",
        "It rears up under power",
        _rears_up,
        _keep_the_nose_down,
        lambda vehicle: bool(selected(vehicle.wheels, "front")),
        WHEEL_DRIVEN,
        may_be_error=True,
    ),
    Rule("stuck_in_gear", "It never shifts up", _never_shifts, _let_it_shift, _has_automatic),
    Rule(
        "underpowered",
        "It is slow to gather speed",
        _is_weak,
        _more_torque,
        models=WHEEL_DRIVEN,
        suits_scripted_bodies=True,
    ),
)
