"""Times steps, a warm `workbench test` and the first compile, beside commit 1c0a53f.

python -m tests.benchmarks.release_speed FOLDER [steps] [test] [compile]; FOLDER holds that commit.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

# For each model that it is sent, the CPU time of a step in the whole public call.
STEPS = """
import sys, time, workbench

sedan = workbench.load("sedan")
for model in sys.stdin:
    car, start = sedan.with_values({"model": model.strip()}), time.process_time()
    run = workbench.simulate(car, 300.0, throttle=0.12, steer=0.15, initial_speed=15.0)
    print((time.process_time() - start) / len(run["t"]) * 1e6, flush=True)
"""
ONE_STEP = "import workbench; workbench.simulate(workbench.load('sedan'), 0.02)"


def started(tree, *arguments, **variables):
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPATH": str(tree), **variables}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-P", *arguments], env=environment, **pipes)


def seconds(tree, *arguments, **variables):
    """By the wall clock, and in CPU time of the process and its children."""
    start, before = time.perf_counter(), os.times()
    process = started(tree, *arguments, **variables)
    process.communicate()
    assert process.returncode == 0
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def report(name, unit, pairs):
    before, after = (median(each) for each in zip(*pairs, strict=True))
    ratios = [new / old for old, new in pairs]
    print(
        f"{name:28}{before:6.2f} to {after:5.2f} {unit}, ratio {median(ratios):.2f} "
        f"({min(ratios):.2f} to {max(ratios):.2f} in {len(pairs)} rounds)"
    )


def report_clocks(name, rounds):
    for place, clock in enumerate(("wall", "CPU")):
        report(f"{name}, {clock}", "s", [(old[place], new[place]) for old, new in rounds])


def steps(trees):
    def microseconds(process, model):
        print(model, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    with started(trees[0], "-c", STEPS) as old, started(trees[1], "-c", STEPS) as new:
        for model in ("wheel_collider", "arcade", "pacejka"):
            pairs = [(microseconds(old, model), microseconds(new, model)) for _ in range(42)]
            report(f"A step, {model}", "µs", pairs[1:])


def warm_test(trees):
    rounds = [[seconds(tree, "-m", "ui", "test", "sedan") for tree in trees] for _ in range(12)]
    report_clocks("workbench test", rounds[1:])


def first_compile(trees):
    def cold(tree):
        with tempfile.TemporaryDirectory() as cache:
            return seconds(tree, "-c", ONE_STEP, NUMBA_CACHE_DIR=cache)

    report_clocks("The first compile", [[cold(tree) for tree in trees] for _ in range(3)])


if __name__ == "__main__":
    parts = {"steps": steps, "test": warm_test, "compile": first_compile}
    for part in sys.argv[2:] or parts:
        parts[part]((Path(sys.argv[1]).resolve(), Path(__file__).parents[2]))
