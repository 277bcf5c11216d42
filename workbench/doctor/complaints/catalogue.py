"""The complaints that a user can bring, and the answer to each."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from physics.car.vehicle import Vehicle
from physics.sim.engine import DivergedError
from workbench.analysis.manoeuvres.trial import Trial, UnfinishedError
from workbench.cars.car import Car
from workbench.doctor.complaints import (
    bouncing,
    drives,
    pulling,
    sliding,
    speed,
    stopping,
    tipping,
    turning,
)
from workbench.doctor.complaints.case import Case, Figure, Reading, finding_of, remark
from workbench.doctor.complaints.drive_log import DriveLog
from workbench.doctor.finding import Finding
from workbench.doctor.rule import Scenario, Severity
from workbench.doctor.rules.catalogue import RULES


class Question(NamedTuple):
    title: str
    drives: Callable[[Trial], drives.Drives]
    read: Callable[[Case], Reading]
    badness: Figure = lambda _: 0.0  # The first of the worst drives is the one that is read.


class Complaint(NamedTuple):
    label: str
    rules: str  # Those whose findings bear on it, with spaces between.
    questions: tuple[Question, ...]


def _slide(log: DriveLog) -> float:
    """All spins are alike, so that power is not blamed for one that also comes without it."""
    return min(float(log.tail.max()), sliding.CAUGHT)


def _read_turn(case: Case) -> Reading:
    if case.before.is_over.any():
        return tipping.read(case)
    return (
        sliding.read(case) if case.before.has_spun and case.before.has_tyres else turning.read(case)
    )


COMPLAINTS = {
    "flips": Complaint(
        "It flips",
        "rollover tips_over cannot_balance wheelie brake_balance body_roll low_center_of_mass",
        (Question("How near it is to tipping", drives.swerves, tipping.read, tipping.nearness),),
    ),
    "slides": Complaint(
        "It slides",
        "oversteer brake_balance wheelspin creep curve_order material switched_off",
        (Question("Why it slides", drives.hard_bends, sliding.read, _slide),),
    ),
    "will-not-turn": Complaint(
        "It will not turn",
        "will_not_turn understeer uneven_wheels inertia",
        (
            Question("What limits a fast turn", drives.fast_turns, _read_turn),
            Question("What limits a slow turn", drives.slow_turns, _read_turn),
        ),
    ),
    "bounces": Complaint(
        "It bounces",
        "unstable_suspension damping bottoms_out no_droop ride_frequency wheel_chatter",
        (Question("How it takes a bump", drives.bumps, bouncing.read),),
    ),
    "slow": Complaint(
        "It is slow",
        "will_not_move underpowered stuck_in_gear body_drag wheel_damping wheelspin",
        (
            Question("What sets its top speed", drives.launches, speed.read_top_speed),
            Question("What limits its acceleration", drives.launches, speed.read_pick_up),
        ),
    ),
    "pulls": Complaint(
        "It pulls to one side",
        "pulls uneven_wheels",
        (Question("Whether it runs straight", drives.straights, pulling.read, pulling.size),),
    ),
    "will-not-stop": Complaint(
        "It will not stop",
        "weak_brakes no_resistance brake_balance creep",
        (Question("What limits its braking", drives.stops, stopping.read),),
    ),
    "spins-on-handbrake": Complaint(
        "It spins on the handbrake",
        "oversteer brake_balance inertia",
        (
            Question(
                "What the handbrake does", drives.handbrake_turns, sliding.read_handbrake, _slide
            ),
        ),
    ),
}


def in_order_for(name: str, findings: Iterable[Finding]) -> tuple[list[Finding], list[Finding]]:
    """Those that bear on the complaint, and the others."""

    def bears(finding: Finding) -> bool:
        is_basic = finding.severity is Severity.ERROR and RULES[finding.rule].hides_the_rest
        return is_basic or finding.rule in COMPLAINTS[name].rules.split()

    findings = list(findings)
    return list(filter(bears, findings)), [each for each in findings if not bears(each)]


def explain(car: Car, name: str, between_runs: Callable[[], None] = lambda: None) -> list[Finding]:
    """The cause, whether or not a rule objects to it. `between_runs` may raise, to stop."""
    with np.errstate(all="ignore"):
        return [_answer(car, name, each, between_runs) for each in COMPLAINTS[name].questions]


def _answer(car: Car, name: str, question: Question, between_runs: Callable[[], None]) -> Finding:
    def rerun(scenario: Scenario, vehicle: Vehicle) -> DriveLog | None:
        between_runs()
        trial = Trial(vehicle)
        try:
            scenario(trial)
        except (UnfinishedError, DivergedError):
            return None
        samples = trial.samples
        return DriveLog(vehicle, samples) if len(samples.body) > 2 else None

    reason = "hardly moves, or is too unstable to finish the drive"
    try:
        candidates = question.drives(Trial(car.vehicle))
    except UnfinishedError as error:
        candidates, reason = [], error.reason
    except DivergedError:
        candidates = []
    logged = [(seen, *each) for each in candidates if (seen := rerun(each[1], car.vehicle))]
    if not logged:
        return remark(car, name, question.title, "This cannot be tried: it " + reason + ".", None)
    before, words, scenario = max(logged, key=lambda each: question.badness(each[0]))
    case = Case(before, partial(rerun, scenario))
    reading = question.read(case)
    reading = reading._replace(text=f"{words}. " + reading.text)
    return finding_of(car, case, reading, name, question.title, scenario, between_runs)
