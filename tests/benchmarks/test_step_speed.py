"""Speed is never asserted; this only keeps the benchmark comparing like with like."""

import pytest

import workbench
from tests.benchmarks import step_speed


def test_both_cars_corner_at_about_the_same_speed_and_rate():
    car = workbench.load("sedan")
    run, peer = step_speed.ours(car, seconds=10), step_speed.bullets(car)
    peer.run(len(run["t"]))
    assert run["speed"][-1] == pytest.approx(step_speed.SPEED, rel=0.05)
    assert peer.speed == pytest.approx(step_speed.SPEED, rel=0.05)
    assert peer.yaw_rate == pytest.approx(run["yaw_rate"][-1], rel=0.2)
