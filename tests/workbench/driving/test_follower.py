from itertools import permutations

import numpy as np
import pytest

from workbench import load
from workbench.driving.drive import Drive
from workbench.driving.follower import Follower
from workbench.driving.keyboard import Key
from workbench.driving.pad import PadState

CARS = ("sedan", "tutorial-coupe", "supercar")
PAIRS = list(permutations(CARS, 2))


def drive_both(follower, seconds, *keys, pad=None):
    for each in (follower.leader, follower.drive):
        each.keyboard.held = set(keys)
        each.pad.move(pad or PadState())
    for _ in range(round(seconds * 20)):
        follower.leader.advance(0.05)
        follower.follow()


@pytest.mark.parametrize("name", CARS)
def test_the_same_car_stays_on_the_leader_bit_for_bit(name):
    drive = Drive(load(name).vehicle)
    follower = Follower(Drive(drive.vehicle), drive)
    drive_both(follower, 2, Key.ACCELERATE, Key.LEFT)
    drive_both(follower, 1, pad=PadState(ahead=0.4, steer=0.3))
    drive.reset()
    drive_both(follower, 1, Key.BRAKE)
    assert drive.run()["speed"].max() > 2.0
    assert follower.drive.engine.states.tobytes() == drive.engine.states.tobytes()


def test_each_car_keeps_its_own_timestep():
    car = load("sedan").with_values({"simulation.fixed_timestep": 0.02})
    drive = Drive(car.vehicle)
    follower = Follower(Drive(car.with_values({"simulation.fixed_timestep": 0.005}).vehicle), drive)
    drive_both(follower, 2, Key.ACCELERATE)
    assert len(follower.drive.history) - 1 == 4 * (len(drive.history) - 1)
    shown = drive.moment()
    assert follower.moment_beside(shown).position == pytest.approx(shown.position, abs=0.3)


@pytest.mark.parametrize(("a", "b"), PAIRS)
def test_another_car_rejoins_at_the_leaders_speed_without_a_jolt(a, b):
    drive = Drive(load(a).vehicle)
    follower = Follower(Drive(load(b).vehicle), drive)
    drive_both(follower, 2, Key.ACCELERATE)
    drive_both(follower, 1)
    follower.rejoin()
    now = drive.engine.state.time
    assert follower.drive.between(0, now)["speed"][-1] == pytest.approx(
        drive.run()["speed"][-1], abs=0.2
    )
    drive_both(follower, 1)
    assert abs(follower.drive.between(now, now + 1)["vy"]).max() < 0.3


def on_the_same_path(a, b):
    follower = Follower(Drive(b.vehicle), Drive(a.vehicle))
    follower.takes_path = True
    return follower


@pytest.mark.parametrize("name", CARS)
def test_on_the_same_path_every_model_keeps_to_the_leaders_line(name):
    follower = on_the_same_path(load("sedan"), load(name))
    for steer in (0.0, 0.15, -0.15):
        drive_both(follower, 4, pad=PadState(ahead=0.35, steer=steer))
    ours, theirs = follower.drive.between(0, 12), follower.leader.run()
    gaps = np.hypot(*(ours[axis][:, None] - theirs[axis] for axis in ("px", "pz")))
    assert abs(theirs["px"]).max() > 10
    assert gaps.min(axis=1).max() < 1.0
    assert abs(follower.gained) < 0.5


@pytest.mark.parametrize("factor", [0.7, 1.5])
def test_time_gained_is_the_difference_in_time_to_the_same_spot(factor):
    car = load("sedan")
    other = car.with_values({"rigidbody.mass": factor * car.value("rigidbody.mass")})
    follower = on_the_same_path(car, other)
    drive_both(follower, 8, pad=PadState(ahead=1.0))
    ours, theirs = follower.drive.between(0, 9), follower.leader.run()
    passed = np.interp(ours["pz"][-1], theirs["pz"], theirs["t"])
    assert follower.gained == pytest.approx(passed - ours["t"][-1], abs=0.03)
    assert follower.gained * (1 - factor) > 0.05
