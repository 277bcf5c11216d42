import numpy as np
import pytest

from workbench import load
from workbench.driving.drive import Drive
from workbench.driving.follower import Follower
from workbench.driving.keyboard import Key
from workbench.driving.time_gain import PARTED, align, read_at


def lapping(speed, radius, step, seconds):
    """Round a circle about the origin."""
    t = np.arange(0.0, seconds, step)
    turn = speed * t / radius
    position = {"px": radius * np.cos(turn), "pz": radius * np.sin(turn)}
    velocity = {"vx": -speed * np.sin(turn), "vz": speed * np.cos(turn)}
    return {"t": t, "distance": speed * t, **position, **velocity}


def straight(speed, heading=0.0, start=0.0):
    t = np.arange(0.0, 10.0, 0.02)
    vx, vz = speed * np.sin(heading) + 0 * t, speed * np.cos(heading) + 0 * t
    driven = {"distance": 20.0 * start + speed * t, "px": vx * t, "pz": 20.0 * start + vz * t}
    return {"t": start + t, "vx": vx, "vz": vz, **driven}


@pytest.mark.parametrize(("speed", "radius"), [(25.0, 50.0), (16.0, 50.0), (20.0, 53.0)])
def test_the_gain_over_many_laps_is_the_angle_over_each_cars_rate_of_turn(speed, radius):
    a, b = lapping(20.0, 50.0, 0.02, 200.0), lapping(speed, radius, 0.013, 200.0)
    passed = a["t"] * (20.0 / 50.0) / (speed / radius)
    aligned, reached = align(a, b, [0.0]), passed <= b["t"][-1]
    assert aligned.gained[reached] == pytest.approx((a["t"] - passed)[reached], abs=1e-3)
    assert np.isnan(aligned.gained[passed > 200.0]).all()
    assert read_at(b["t"], aligned.same_spot)[reached] == pytest.approx(passed[reached], abs=1e-3)
    assert read_at(b["t"], aligned.same_time)[:-1] == pytest.approx(a["t"][:-1])


def test_cars_that_have_parted_have_no_gain_until_a_rejoin_starts_it_from_zero():
    def then(first, second):
        return {name: np.append(first[name], second[name]) for name in first}

    a = then(straight(20.0), straight(20.0, start=10.0))
    b = then(straight(25.0, heading=0.1), straight(25.0, start=10.0))
    t, gained = a["t"], align(a, b, [0.0, 10.0]).gained
    expected = np.where(t < 10.0, t * (1 - 20 / (25 * np.cos(0.1))), (t - 10.0) * (1 - 20 / 25))
    expected[(t < 10.0) & (20.0 * t * np.tan(0.1) > PARTED)] = np.nan
    assert gained == pytest.approx(expected, abs=1e-3, nan_ok=True)


def drive_both(follower, steps, *keys):
    follower.drive.keyboard.held = follower.leader.keyboard.held = set(keys)
    for _ in range(steps):
        follower.leader.step()
        follower.follow()
    return align(follower.leader.run(), follower.drive.between(0.0, np.inf), follower.joins)


def test_the_same_car_gains_exactly_nothing_through_stops_resets_and_rewinds():
    drive = Drive(load("sedan").vehicle)
    follower = Follower(Drive(drive.vehicle), drive)
    drive_both(follower, 50)
    drive_both(follower, 150, Key.ACCELERATE, Key.LEFT)
    drive.reset()
    follower.follow()
    drive_both(follower, 100, Key.ACCELERATE)
    follower.rejoin()
    drive.seek(5.5)
    drive.take_over()
    follower.rejoin()
    aligned = drive_both(follower, 250, Key.BRAKE)
    assert follower.joins == pytest.approx([0.02, 4.04, 5.5], abs=0.021)
    assert (aligned.gained == 0.0).all()
    assert (aligned.same_time == np.arange(len(drive.history))).all()


@pytest.mark.parametrize("mass", [0.7, 1.5])
def test_on_the_same_path_the_plot_ends_at_the_running_figure(mass):
    car = load("sedan")
    drive = Drive(car.vehicle)
    follower = Follower(
        Drive(car.with_values({"rigidbody.mass": mass * car.vehicle.rigidbody.mass}).vehicle), drive
    )
    follower.takes_path = True
    gained = drive_both(follower, 300, Key.ACCELERATE).gained
    assert follower.gained * np.sign(1.0 - mass) > 0.1
    assert gained[np.isfinite(gained)][-1] == pytest.approx(follower.gained, abs=0.02)
