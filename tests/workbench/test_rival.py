from itertools import permutations

import pytest

from workbench import load
from workbench.differences import grouped_differences, taken_from
from workbench.drive import Drive
from workbench.keyboard import Key
from workbench.pad import PadState
from workbench.rival import Rival

CARS = ("sedan", "tutorial-coupe", "supercar")
PAIRS = list(permutations(CARS, 2))


def drive_both(rival, seconds, *keys, pad=None):
    for each in (rival.leader, rival):
        each.keyboard.held = set(keys)
        each.pad.move(pad or PadState())
    for _ in range(round(seconds * 20)):
        rival.leader.advance(0.05)
        rival.follow()


@pytest.mark.parametrize("name", CARS)
def test_the_same_car_stays_on_the_leader_bit_for_bit(name):
    drive = Drive(load(name).vehicle)
    rival = Rival(drive.vehicle, drive)
    drive_both(rival, 2, Key.ACCELERATE, Key.LEFT)
    drive_both(rival, 1, pad=PadState(ahead=0.4, steer=0.3))
    drive.reset()
    drive_both(rival, 1, Key.BRAKE)
    assert drive.run()["speed"].max() > 2.0
    assert rival.engine.states.tobytes() == drive.engine.states.tobytes()


def test_each_car_keeps_its_own_timestep():
    car = load("sedan").with_values({"simulation.fixed_timestep": 0.02})
    drive = Drive(car.vehicle)
    rival = Rival(car.with_values({"simulation.fixed_timestep": 0.005}).vehicle, drive)
    drive_both(rival, 2, Key.ACCELERATE)
    assert len(rival.history) - 1 == 4 * (len(drive.history) - 1)
    shown = drive.moment()
    assert rival.moment_beside(shown).position == pytest.approx(shown.position, abs=0.3)


@pytest.mark.parametrize(("a", "b"), PAIRS)
def test_another_car_rejoins_at_the_leaders_speed_without_a_jolt(a, b):
    drive = Drive(load(a).vehicle)
    rival = Rival(load(b).vehicle, drive)
    drive_both(rival, 2, Key.ACCELERATE)
    drive_both(rival, 1)
    rival.rejoin()
    now = drive.engine.state.time
    assert rival.run(0, now)["speed"][-1] == pytest.approx(drive.run()["speed"][-1], abs=0.2)
    drive_both(rival, 1)
    assert abs(rival.run(now, now + 1)["vy"]).max() < 0.3


@pytest.mark.parametrize(("a", "b"), PAIRS)
def test_copying_every_difference_makes_the_cars_equal(a, b):
    a, b = load(a), load(b)
    changes = taken_from(b.vehicle, grouped_differences(a.vehicle, b.vehicle))
    assert grouped_differences(a.with_values(changes).vehicle, b.vehicle) == []


def test_wheels_that_differ_alike_share_a_line():
    car = load("sedan")
    changes = {"wheels.all.mass": 33, "wheels.rear.radius": 0.5, "wheels.1.wheel_damping_rate": 2}
    found = grouped_differences(car.vehicle, car.with_values(changes).vehicle)
    assert {each.path: each.b for each in found} == changes
