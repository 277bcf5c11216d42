"""What every preset must do, under every model and with the tutorial's quirks on and off."""

from math import atan, cos, degrees, sin

import numpy as np
import pytest

from physics.core.params import Model
from physics.core.vectors import Vec3
from physics.world.ground import Form, Terrain, plane, shape
from tests.rigs import drive, rolling, thrown
from workbench import load
from workbench.storage.library import bundled_presets

PRESETS = {preset.name: load(preset.name) for preset in bundled_presets()}
CARS = {
    f"{name} as {model.key}": car.with_values({"model": model}).vehicle
    for name, car in PRESETS.items()
    for model in Model
} | {
    f"{name} with quirks": car.with_values({f"{car.model}.original_quirks": True}).vehicle
    for name, car in PRESETS.items()
    if car.model != "wheel_collider"
}
# The originals' own behaviour, which the tests below check in place of the contract's.
PACEJKA_QUIRKS = {n for n, car in CARS.items() if "quirks" in n and car.model is Model.PACEJKA}

every_car = pytest.mark.parametrize("name", CARS)
long = pytest.mark.long


def random_controls(seconds, dt, seed):
    """Each control holds a random value for about a second."""
    rng, steps = np.random.default_rng(seed), round(seconds / dt)
    spell = np.cumsum(rng.random(steps) < dt)

    def held(values, chance=1.0):
        return (values * (rng.random(len(values)) < chance))[spell]

    count = spell[-1] + 1
    return {
        "throttle": held(rng.random(count) ** 0.3, 0.8),
        "brake": held(rng.random(count), 0.15),
        "handbrake": held(np.ones(count), 0.1),
        "steer": held(rng.uniform(-1, 1, count), 0.8),
        "reverse": held(np.ones(count), 0.1),
        "shift": held(rng.choice([-1, 1], count), 0.1),
    }


def test_there_are_at_least_ten_presets_each_with_a_line_about_it():
    assert len(PRESETS) >= 10
    assert all(0 < len(car.description) <= 100 for car in PRESETS.values())


@long
@every_car
def test_stands_still_on_the_flat(name):
    run = drive(rolling(CARS[name]), 10)
    creep = np.hypot(run["px"], run["pz"]).max()
    # The original has no static friction, and its wheels chatter at rest.
    assert creep < (0.25 if name in PACEJKA_QUIRKS else 0.001)
    assert np.ptp(run["py"]) < 0.002
    assert not run["body_contact"].any()


@long
@every_car
@pytest.mark.parametrize("heading", [0, 90, 180])
def test_holds_on_a_20_percent_slope_with_the_brake_on(name, heading):
    slope = Terrain((plane(Vec3(0, cos(atan(0.2)), -sin(atan(0.2)))),))
    engine = rolling(CARS[name], terrain=slope, heading=np.radians(heading))
    drive(engine, 3, brake=1)
    run = drive(engine, 10, brake=1)
    creep = np.hypot(np.ptp(run["px"]), np.ptp(run["pz"]))
    if name in PACEJKA_QUIRKS:  # With no static friction it creeps down.
        assert 0.01 < creep < 5
    else:
        assert creep < 0.01


@long
@every_car
def test_runs_straight(name):
    run = drive(rolling(CARS[name]), 15, throttle=0.7)
    assert run["pz"][-1] > 100
    assert np.abs(run["px"]).max() < 0.001 * run["pz"][-1]


@long
@every_car
def test_turns_left_as_it_turns_right(name):
    right, left = (drive(rolling(CARS[name], 15), 4, throttle=0.2, steer=s) for s in (0.15, -0.15))
    assert right["px"][-1] > 3
    assert (-left["px"][-1], left["pz"][-1]) == pytest.approx(
        (right["px"][-1], right["pz"][-1]), rel=0.01
    )


@long
@every_car
def test_reverses(name):
    run = drive(rolling(CARS[name]), 4, throttle=0.7, reverse=1)
    assert run["forward_speed"][-1] < -2
    assert abs(run["px"][-1]) < 0.05 * -run["pz"][-1]


@long
@every_car
def test_lands_a_jump(name):
    ramp = shape(Form.BLOCK, Vec3(0, 0, 20), Vec3(8, 0.2, 16), Vec3(-6, 0, 0))
    run = drive(rolling(CARS[name], 22, Terrain((plane(), ramp))), 8, throttle=0.55)
    grounded = sum(values for channel, values in run.items() if channel.endswith("_grounded"))
    assert np.count_nonzero(grounded == 0) * 0.02 > 0.3
    assert grounded[-1] == len(CARS[name].wheels)
    assert degrees(np.abs(run["roll"]).max()) < 10
    assert run["forward_speed"][-1] > 10


@long
@every_car
def test_repeats_bit_for_bit_and_stays_finite_for_ten_minutes_of_random_input(name):
    controls = random_controls(600, 0.02, seed=1)
    first, second = (drive(rolling(CARS[name]), 600, **controls) for _ in range(2))
    assert first["distance"][-1] > 300
    assert first["speed"].max() < 120
    for channel, values in first.items():
        assert np.isfinite(values).all()
        assert np.array_equal(values, second[channel])


@pytest.mark.parametrize(
    "name", [n for n in CARS if n.startswith(("track-day", "winged-gt", "tutor"))]
)
def test_a_short_wild_drive_stays_within_every_array(name):
    """Short enough to run uncompiled, where a bad index raises."""
    engine = thrown(CARS[name], (0, 0.1, 0), velocity=(2, 0, 9))
    run = drive(engine, 0.3, **random_controls(15, 1.0, seed=2))
    assert all(np.isfinite(values).all() for values in run.values())


@long
@pytest.mark.parametrize("name", ["sedan", "tutorial-coupe", "supercar"])
def test_model_can_be_switched_on_the_move_and_keeps_its_settings(name):
    car = PRESETS[name]
    engine, switched = rolling(car.vehicle, 20), car
    for model in (*Model, car.model):
        speed = drive(engine, 1, throttle=0.4)["speed"][-1]
        switched = switched.with_values({"model": model})
        engine.change(switched.vehicle)
        run = drive(engine, 0.2, throttle=0.4)
        assert run["speed"][-1] == pytest.approx(speed, abs=2)
        assert np.abs(run["vy"]).max() < 0.5
    before, after = (drive(rolling(c.vehicle), 5, throttle=1, steer=0.2) for c in (car, switched))
    assert all(np.array_equal(before[channel], after[channel]) for channel in before)


@long
def test_a_channel_that_a_car_lacks_is_absent():
    sedan, coupe, supercar = (
        drive(rolling(PRESETS[name].vehicle), 0.1)
        for name in ("sedan", "tutorial-coupe", "supercar")
    )
    assert not {"gear", "rpm", "engine_power", "long_drag"} & set(sedan)
    assert {"gear", "engine_power"} <= set(coupe)
    assert not {"rpm", "fl_motor_torque"} & set(coupe)
    assert {"gear", "rpm", "wing_lift", "fl_bar_force"} <= set(supercar)


@long
def test_the_drift_car_holds_a_slide_on_opposite_lock():
    engine = rolling(PRESETS["drift"].vehicle, 14)
    run, angles = drive(engine, 0.5, steer=0.4, handbrake=1), []
    for _ in range(600):
        angle, spin = run["sideslip"][-1], run["yaw_rate"][-1] - 8.5 / run["speed"][-1]
        run = drive(engine, 0.02, throttle=0.9, steer=np.clip(0.75 + 2 * angle - 1.2 * spin, -1, 1))
        angles.append(degrees(angle))
    assert -35 < min(angles[200:]) <= max(angles[200:]) < -15
    assert run["steer"][-1] < 0 < run["yaw_rate"][-1]
