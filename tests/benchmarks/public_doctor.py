"""What the doctor says of the public cars that their own scripts drive, and whether it is true.

python -m tests.benchmarks.public_doctor FOLDER projects.json [NAME ...]
"""

from collections import Counter
from contextlib import suppress
from functools import partial

import numpy as np

from physics.sim.engine import DivergedError, warm_up
from physics.sim.telemetry import Run
from tests.benchmarks.projects import car_of, chosen_projects, project_parser
from workbench import InputError
from workbench.analysis.manoeuvres import straight
from workbench.analysis.manoeuvres.trial import Trial, UnfinishedError
from workbench.analysis.probe import verdict_of
from workbench.doctor import examine
from workbench.doctor.drives import flat_out
from workbench.doctor.figures import reach
from workbench.doctor.rules.acceleration import _launch
from workbench.doctor.rules.suspension import _speed_up
from workbench.scripting.verdict import DrivenBy


class HandsOff(Trial):
    """Keeps the wheel centred, whatever the test asks for."""

    def drive(self, seconds, driver=None, line=None, **controls):
        return super().drive(seconds, driver, **controls | {"steer": 0.0})


def unaided_car(project):
    try:
        car = car_of(project)
    except InputError:
        return None
    verdict = verdict_of(car)
    return car if verdict.driven_by is DrivenBy.SCRIPTS and verdict.checks.drives else None


def rolls_or_lifts(finding):
    """In the run that Show Me plays: over 60° of roll, or the inner wheels all in the air."""
    samples = finding.shown_on(finding.vehicle).samples
    if np.abs(Run(finding.vehicle, samples)["roll"]).max(initial=0.0) > np.radians(60.0):
        return True
    x = np.array([wheel.mount.x for wheel in finding.vehicle.wheels])
    if not len(x):
        return False
    is_inner = np.outer(samples.body["yaw_rate"], x - x.mean()) > 0.0
    is_down = samples.wheels["grounded"] > 0.0
    is_lifted = is_inner.any(axis=1) & ~(is_down & is_inner).any(axis=1)
    return bool((is_lifted & is_down.any(axis=1)).any())


def loses_control(trial, drive):
    with suppress(UnfinishedError, DivergedError), np.errstate(all="ignore"):
        drive(trial)
    run = trial.whole_run
    is_sideways = (np.abs(run["sideslip"]) > np.radians(45.0)) & (run["speed"] > 3.0)
    return bool((is_sideways | (np.abs(run["roll"]) > np.radians(60.0))).any())


def straight_line_spins(vehicle):
    """The drives that end in a spin or a roll, each with whether the car does that hands off."""
    drives = {
        "acceleration": straight.acceleration,
        "braking": straight.braking,
        "coast_down": straight.coast_down,
        "flat out": flat_out,
        "launch": _launch,
        "speeding up": partial(_speed_up, fastest=reach(vehicle)),
    }
    return {
        name: loses_control(HandsOff(vehicle), drive)
        for name, drive in drives.items()
        if loses_control(Trial(vehicle), drive)
    }


def report(name, car, rules, totals):
    findings, spins = examine(car), straight_line_spins(car.vehicle)
    print(f"\n{name}" + ("" if findings else "\n  No findings."))
    for finding in findings:
        print(f"  {finding.severity.key} {finding.rule}: {finding.message}")
        print(f"    Fix: {finding.fix_words() or 'none'}")
        rules[finding.rule, finding.severity.key] += 1
        if finding.rule == "rollover":
            totals["rollovers"] += 1
            totals["unproven"] += not rolls_or_lifts(finding)
    for drive, is_its_own in spins.items():
        print(
            f"  Loses control in {drive}: " + ("hands off too" if is_its_own else "BY THE DRIVER")
        )
    totals["cars"] += 1
    totals["chatter"] += bool(findings) and findings[0].rule == "wheel_chatter"
    totals["spun"] += not all(spins.values())


def print_totals(rules, totals):
    print(f"\n{'rule':22} error warning advice")
    for rule in sorted({rule for rule, _ in rules}):
        counts = (rules[rule, severity] for severity in ("error", "warning", "advice"))
        print("{:22} {:5} {:7} {:6}".format(rule, *counts))
    print(f"\nCars that their scripts drive unaided: {totals['cars']}")
    print(f"With chatter as the first finding: {totals['chatter']}")
    print(
        "Rollover findings whose run neither rolls nor lifts the inner wheels: "
        f"{totals['unproven']} of {totals['rollovers']}"
    )
    print(f"Spun by the test driver in a straight line, and not hands off: {totals['spun']}")


def main():
    parser = project_parser(__doc__)
    options = parser.parse_args()
    warm_up()
    rules, totals = Counter(), Counter()
    for project in chosen_projects(options):
        if car := unaided_car(project):
            report(project["repository"], car, rules, totals)
    print_totals(rules, totals)


if __name__ == "__main__":
    main()
