"""Each goal on a preset of each model and on a scripted car: how far it gets, or why it does not.

    python -m tests.benchmarks.goals [--car CAR ...] [--goal NAME ...]

The result is measured afresh, and the doctor examines it. Exits with 1 if it has a new error, or if
a goal neither moves its metric by a tenth nor says what stands in the way.
"""

import sys
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from tests.scripted_cars import KART, scripted_car
from workbench import load
from workbench.analysis.comparison import shown
from workbench.analysis.measures import measure
from workbench.cars.differences import grouped_differences
from workbench.doctor import Severity, examine
from workbench.tuning.goals import GOALS, pursue

PRESETS = ("sedan", "muscle-car", "tutorial-coupe")


def faults(car):
    return {(finding.rule, finding.severity) for finding in examine(car)}


def holds(car, name, had):
    began = process_time()
    result = pursue(car, GOALS[name], workers=1)
    seconds, brief = process_time() - began, result.brief
    tuned, (metric, way, *_) = car.with_values(result.changes), brief.aim
    before, after = (
        measure(each.vehicle, [metric], brief.test_speed).values[metric] for each in (car, tuned)
    )
    moved = after is not None and way * (after - (before or 0.0)) > 0.1 * abs(before or 0.0)
    has = faults(tuned) if result.changes else had
    cured = brief.had_fault and brief.goal.cures not in dict(has)
    new = sorted(has - had)
    print(
        f"{car.name[:14]:14} {name:20} {metric:20} {shown(before):>7} {shown(after):>7} "
        f"{'met' if result.met else 'short':5} {seconds:4.1f} s  new faults: {new or 'none'}"
    )
    changes = grouped_differences(car.vehicle, tuned.vehicle)
    print("   ", "; ".join(f"{path} {shown(a)} > {shown(b)}" for path, a, b in changes), result.why)
    has_error = any(severity is Severity.ERROR for _, severity in new)
    return not has_error and ((moved or cured) if result.met else bool(result.why))


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--car", action="append", help="a preset, FILE, FILE::CAR, or scripted")
    parser.add_argument("--goal", action="append", choices=GOALS)
    options, results = parser.parse_args(), []
    with TemporaryDirectory() as folder:
        for source in options.car or [*PRESETS, "scripted"]:
            if source == "scripted":
                car = replace(scripted_car(Path(folder), KART), name=source)
            else:
                car = load(*source.split("::"))
            had = faults(car)
            results += [holds(car, name, had) for name in options.goal or GOALS]
    print(f"{sum(results)} of {len(results)} hold")
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
