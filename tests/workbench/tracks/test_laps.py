"""Laps of the circuit: their times, and that keys can drive them."""

from math import atan2, pi, radians, tau

import numpy as np
import pytest

from physics.core.channels import BodySample
from physics.core.records import zeroed
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key
from workbench.storage.library import bundled_presets
from workbench.storage.loading import load
from workbench.tracks import circuit
from workbench.tracks.lap_timer import LapTimer
from workbench.tracks.proving_ground import CIRCUIT, PROVING_GROUND


def along_the_line(metres, speed=20.0, shift=0.0):
    """Steps of a car that follows the middle line exactly."""
    count = len(circuit.MIDDLE_LINE)
    steps = zeroed(BodySample, len(metres))
    steps["t"] = np.arange(len(metres)) * circuit.LENGTH / count / speed
    steps["px"], steps["pz"] = circuit.MIDDLE_LINE[np.asarray(metres) % count].T
    steps["px"] += shift
    return steps


def test_lap_time_is_the_length_over_the_speed():
    timer, count = LapTimer(PROVING_GROUND.lap), len(circuit.MIDDLE_LINE)
    timer.follow(along_the_line(range(-5, count + 5)))
    assert timer.best == pytest.approx(circuit.LENGTH / 20)
    assert timer.text().splitlines()[2] == f"Best  {int(timer.best // 60)}:{timer.best % 60:05.2f}"


def test_a_cut_corner_or_turning_back_over_the_line_is_no_lap():
    count = len(circuit.MIDDLE_LINE)
    cut = along_the_line(range(-5, count + 5), shift=15.0 * (np.arange(count + 10) == 100))
    for steps in (cut, along_the_line([*range(-5, 20), *range(20, -20, -1), *range(-20, 5)])):
        timer = LapTimer(PROVING_GROUND.lap)
        timer.follow(steps)
        assert timer.last is None


def keys_of_a_careful_driver(body):
    """Looks ahead along the road, and takes bends at about half a g."""
    line, speed = circuit.MIDDLE_LINE, body["speed"]
    here = np.hypot(*(line - (body["px"], body["pz"])).T).argmin()
    road = np.roll(line, -here, axis=0)[:90]
    bends = np.abs(np.diff(np.unwrap(np.arctan2(*np.diff(road, axis=0).T)))) + 1e-9
    allowed = np.sqrt(
        4.5 / bends + 2 * 3.0 * np.maximum(np.arange(len(bends)) - 0.5 * speed, 0)
    ).min()
    x, z = road[int(7 + 0.7 * speed)] - (body["px"], body["pz"])
    nose = 2 * atan2(body["qy"], body["qw"])
    course = atan2(body["vx"], body["vz"]) if speed > 3 else nose
    error = (atan2(x, z) - course - 0.3 * body["yaw_rate"] + pi) % tau - pi
    wanted = {
        Key.RIGHT: error > radians(1.5),
        Key.LEFT: error < -radians(1.5),
        Key.ACCELERATE: speed < min(allowed, 30),
        Key.BRAKE: speed > allowed + 1.5,
    }
    return {key for key, down in wanted.items() if down}


CARS = {preset.name: load(preset.name) for preset in bundled_presets()}
CARS["full lock at any speed"] = load("sedan").with_values(
    {"car_controller.speed_sensitive_steering": False}
)


@pytest.mark.parametrize("name", CARS)
def test_every_preset_can_be_driven_round_the_circuit_with_keys(name):
    """The driver changes keys ten times a second, on what they saw a tenth of a second before."""
    drive, timer = (
        Drive(CARS[name].vehicle, PROVING_GROUND, CIRCUIT),
        LapTimer(PROVING_GROUND.lap),
    )
    while timer.last is None and drive.engine.state.time < 110:
        decided = keys_of_a_careful_driver(drive.history.last(1).body[0])
        drive.advance(0.1)
        drive.keyboard.held = decided
        timer.follow(drive.take_steps().body)
    assert timer.last, timer.text()


def test_sectors_share_the_lap_and_the_ghost_is_where_the_best_lap_was():
    timer, count = LapTimer(PROVING_GROUND.lap), len(circuit.MIDDLE_LINE)
    steps = along_the_line(range(-5, count + 5))
    steps["qw"] = 1.0
    timer.follow(steps)
    assert timer.best_sectors == pytest.approx([circuit.LENGTH / 3 / 20] * 3, abs=0.05)
    position, _ = timer.ghost_at(steps["t"][count + 5 - 1] + 5.05)
    assert position.z - circuit.START_LINE.z == pytest.approx(5.0 * 20, abs=0.1)
