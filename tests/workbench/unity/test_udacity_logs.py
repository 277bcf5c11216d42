"""The Udacity simulator's car, read from its prefab, against logs of that car running in Unity.

Nothing is fitted. The logs record no slope or heading, so they test straight lines only. Run with
`-s` to see the figures that docs/accuracy.md quotes.
"""

import csv
import json
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pytest

import workbench

pytestmark = pytest.mark.long

MPH = 0.44704
LAUNCH_AND_BRAKE = "telemetry/udacity/driving_log_launch_brake.csv"
COASTING = "telemetry/udacity/driving_log_coasting.csv"


class Log(NamedTuple):
    t: np.ndarray
    throttle: np.ndarray
    brake: np.ndarray
    speed: np.ndarray


@pytest.fixture(scope="module")
def entries(shared):
    files = json.loads((shared / "manifest.json").read_text("utf-8"))["files"]
    return {entry["file"]: entry for entry in files}


@pytest.fixture(scope="module")
def car(shared, entries):
    return workbench.load(shared / entries[COASTING]["car"])


@pytest.fixture(scope="module")
def log(shared):
    with (shared / LAUNCH_AND_BRAKE).open(newline="") as file:
        rows = list(csv.reader(file))
    # The only clock is in the name of each row's camera image.
    times = [datetime.strptime(row[0], "center_%Y_%m_%d_%H_%M_%S_%f.jpg") for row in rows]
    throttle, brake, mph = np.array([row[4:7] for row in rows], float).T
    return Log(
        np.array([(t - times[0]).total_seconds() for t in times]), throttle, brake, mph * MPH
    )


def check(what, ours, unitys, tolerance):
    print(f"\n{what}: ours {ours:.4g}, Unity {unitys:.4g}, {ours / unitys - 1:+.1%}")
    assert ours == pytest.approx(unitys, rel=tolerance)


def time_at(run, speed):
    """When the speed first crosses a value, between samples."""
    t, speeds = (run.t, run.speed) if isinstance(run, Log) else (run["t"], run["speed"])
    first = np.flatnonzero(np.diff(speeds > speed))[0]
    return t[first] + (t[first + 1] - t[first]) * (speed - speeds[first]) / np.diff(speeds)[first]


def mean_acceleration(run, start, end):
    return (end - start) / (time_at(run, end) - time_at(run, start))


def replayed(car, log, first_row, seconds, initial_speed):
    """The log from a row on, and our car given the same pedals."""
    part = Log(log.t[first_row:] - log.t[first_row], *(column[first_row:] for column in log[1:]))
    step = car.value("simulation.fixed_timestep")
    steps = np.arange(round(seconds / step)) * step
    pedals = {name: np.interp(steps, part.t, getattr(part, name)) for name in ("throttle", "brake")}
    return part, workbench.simulate(car, seconds=seconds, initial_speed=initial_speed, **pedals)


@pytest.mark.parametrize(("low", "high"), [(1, 4), (4, 7), (7, 10), (10, 12.5)])
def test_full_throttle_accelerates_as_in_unity(car, entries, low, high):
    logged = entries[LAUNCH_AND_BRAKE]["expected"]["full_throttle_acceleration_mps2"]
    run = workbench.simulate(car, seconds=4, throttle=1)
    band = f"{low}-{high} m/s"
    check(f"Launch at {band}", mean_acceleration(run, low, high), logged[band]["median"], 0.05)


@pytest.mark.parametrize("mph", [10, 20, 29])
def test_the_logged_launch_takes_as_long_as_in_unity(car, log, mph):
    idle = np.flatnonzero(log.throttle)[0] - 1
    # The speed passes through zero as the throttle opens, so the car was rolling backwards.
    unitys, ours = replayed(car, log, idle, seconds=4, initial_speed=-log.speed[idle])
    check(f"Time to {mph} mph", time_at(ours, mph * MPH), time_at(unitys, mph * MPH), 0.05)


def test_coasting_decays_as_in_unity(car, entries):
    run = workbench.simulate(car, seconds=12, initial_speed=13)
    rate = np.log(12 / 5) / (time_at(run, 5) - time_at(run, 12))
    logged = entries[COASTING]["expected"]["coast_decay_rate_per_s"]["median"]
    check("Coasting decay", rate, logged, 0.05)


def test_full_braking_decelerates_as_in_unity(car, entries):
    run = workbench.simulate(car, seconds=3, brake=1, initial_speed=10)
    logged = entries[LAUNCH_AND_BRAKE]["expected"]["full_brake_acceleration_mps2"]["4-7 m/s"]
    check("Braking at 4-7 m/s", mean_acceleration(run, 7, 4), logged["median"], 0.10)


def test_the_logged_stop_takes_as_long_as_in_unity(car, log):
    full = np.flatnonzero(log.brake == 1)[0]
    before = np.flatnonzero(log.brake[:full] == 0)[-1]
    unitys, ours = replayed(car, log, before, seconds=2, initial_speed=log.speed[before])
    slowest = 6 * MPH  # At 5 mph the game's script swaps the brakes for reverse gear.
    check("Time to brake to 6 mph", time_at(ours, slowest), time_at(unitys, slowest), 0.10)


def test_top_speed_is_the_cap_plus_one_step_of_acceleration(car, entries):
    logged = entries[LAUNCH_AND_BRAKE]["expected"]["top_speed_mph_median_at_full_throttle"]
    run = workbench.simulate(car, seconds=6, throttle=1)
    check("Top speed, mph", run["speed"][-1] / MPH, logged, 0.002)
