"""Times a sweep on two threads beside one: python -m tests.benchmarks.thread_speed"""

import statistics
import time
from functools import partial
from itertools import count
from unittest.mock import patch

import workbench
from physics.core.entry import Call
from tests.benchmarks.step_speed import ours
from workbench.tuning.sweep import Grid, chosen_metrics, parsed_axis, rows_of
from workbench.tuning.workers import Workers, in_order

ROUNDS = 5
SEDAN = workbench.load("sedan")
_sweeps = count(1)


def sweep(only, cars, workers):
    """A trace of drag makes each sweep's cars new to every cache."""
    drag = SEDAN.vehicle.rigidbody.drag + 1e-12 * next(_sweeps)
    vehicle = SEDAN.with_values({"rigidbody.drag": drag}).vehicle
    axis = parsed_axis(vehicle, f"rigidbody.mass=1200:1700:{cars}")
    with Workers(workers) as pool:
        return sum(1 for _ in rows_of(Grid(vehicle, (axis,), chosen_metrics(only)), pool))


def stepper_alone(workers):
    """What the machine allows: long runs, with next to no Python between them."""
    with Workers(workers) as pool:
        list(in_order(pool, lambda _: len(ours(SEDAN)["t"]), range(20)))


def seconds(work, workers, clock=time.perf_counter):
    start = clock()
    work(workers)
    return clock() - start


def share_outside_stepper(work):
    """Of one thread's CPU time. Unlike wall time, this means something on a busy machine."""
    advance, inside = Call.__call__, []

    def timed(*arguments, **named):
        start = time.thread_time()
        done = advance(*arguments, **named)
        inside.append(time.thread_time() - start)
        return done

    with patch.object(Call, "__call__", timed):
        whole = seconds(work, 1, time.process_time)
    return 1.0 - sum(inside) / whole


def main():
    sweep([], 2, workers=1)
    print(f"Wall time, median of {ROUNDS} interleaved rounds; it needs two idle cores")
    for name, work in {
        "10 cars, every test": partial(sweep, [], 10),
        "10 cars, lap": partial(sweep, ["lap"], 10),
        "50 cars, constant_radius": partial(sweep, ["constant_radius"], 50),
        "100 cars, step_steer": partial(sweep, ["step_steer"], 100),
        "the stepper alone": stepper_alone,
    }.items():
        rounds = [(seconds(work, 1), seconds(work, 2)) for _ in range(ROUNDS)]
        ratios = [one / two for one, two in rounds]
        print(
            f"{name:26}{statistics.median(one for one, _ in rounds):5.2f} s on one thread; ratio "
            f"{statistics.median(ratios):.2f} (from {min(ratios):.2f} to {max(ratios):.2f}); "
            f"{share_outside_stepper(work):.0%} outside the stepper"
        )


if __name__ == "__main__":
    main()
