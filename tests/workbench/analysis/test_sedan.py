"""The car that opens first must feel like an ordinary road car."""

import numpy as np
import pytest

from tests.rigs import G
from workbench import load, simulate

SEDAN = load("sedan")
HUNDRED = 100 / 3.6


def test_pulls_to_100_in_7_to_11_seconds_and_passes_160():
    run = simulate(SEDAN, 60, throttle=1)
    assert 7 < run["t"][np.argmax(run["speed"] > HUNDRED)] < 11
    assert run["speed"][-1] > 160 / 3.6
    at_speed = run["fl_long_slip"][run["speed"] > 6]
    assert np.abs(np.diff(at_speed)).max() < 0.01  # No chatter.


def test_stops_from_100_in_35_to_45_metres():
    run = simulate(SEDAN, 6, brake=1, initial_speed=HUNDRED)
    assert run["speed"][-1] < 0.01
    assert 35 < run["distance"][-1] < 45


@pytest.mark.parametrize("speed", [15, 25, 40])
def test_corners_at_0_8_to_1_g_without_spinning(speed):
    run = simulate(SEDAN, 8, steer=np.linspace(0, 1, 400), throttle=0.3, initial_speed=speed)
    assert 0.8 < run["lat_accel"].max() / G < 1.0
    assert np.degrees(np.abs(run["sideslip"]).max()) < 15


def test_understeers_mildly():
    run = simulate(SEDAN, 8, steer=0.1, throttle=0.18, initial_speed=25)
    steer = (run["fl_steer_deg"][-1] + run["fr_steer_deg"][-1]) / 2
    geometric = np.degrees(2.7 * run["yaw_rate"][-1] / run["speed"][-1])
    assert 1 < (steer - geometric) / (run["lat_accel"][-1] / G) < 4
