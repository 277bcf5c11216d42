import numpy as np
import pytest

from physics.sim.engine import controls_of
from tests.rigs import plain_car, rolling
from workbench import load
from workbench.driving.drive import Drive
from workbench.driving.history import History
from workbench.driving.keyboard import Key


def driven(frames, *keys):
    drive = Drive(load("sedan").vehicle)
    drive.keyboard.held = set(keys)
    for seconds in frames:
        drive.advance(seconds)
    return drive


def test_frame_rate_does_not_change_the_drive():
    keys = Key.ACCELERATE, Key.RIGHT
    smooth, rough = driven([0.007] * 430, *keys).run(), driven([0.301] * 10, *keys).run()
    assert all(np.array_equal(smooth[name], rough[name]) for name in smooth)


def test_pose_is_drawn_between_the_last_two_steps():
    drive = driven([1.0, 0.005], Key.ACCELERATE)
    before, after = drive.run()["pz"][-2:]
    assert drive.moment().position.z == pytest.approx(before + 0.25 * (after - before))


def test_brake_key_stops_the_car_and_then_reverses_it():
    drive = driven([1.0] * 2, Key.ACCELERATE)
    drive.keyboard.held = {Key.BRAKE}
    drive.advance(0.3)
    assert (drive.run()["brake"][-1], drive.run()["reverse"][-1]) == (1, 0)
    for _ in range(2):
        drive.advance(1.0)
    assert drive.run()["forward_speed"][-1] < -1


def test_diverged_car_stops_with_a_reason_and_recovers_on_the_next_edit():
    drive = driven([0.5], Key.ACCELERATE)
    wild = {"rigidbody.mass": 1e-4, "wheels.all.suspension_spring.spring": 1e12}
    drive.change(load("sedan").with_values(wild).vehicle)
    drive.advance(1.0)
    assert "diverged" in drive.failure
    assert np.isfinite(drive.moment().position).all()
    drive.change(load("sedan").vehicle)
    assert not drive.failure


def test_history_keeps_the_newest_steps_in_order():
    engine, history = rolling(plain_car()), History(4, kept=20)
    for steps in (3, 30, *[1] * 17, 9):
        history.append(engine.run(steps, controls_of()))
    assert 20 <= len(history) <= 26
    assert history.last(20).body["t"] == pytest.approx(0.02 * np.arange(40, 60))
