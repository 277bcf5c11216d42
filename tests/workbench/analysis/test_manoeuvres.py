"""The metrics against theory, and the tests on every model."""

from math import log, sqrt

import numpy as np
import pytest

from physics.car.paths import edited
from physics.core.params import Model
from physics.parts.tyre_law import filtered_load
from physics.sim.driver import Driver
from tests.rigs import G, plain_car
from workbench import load
from workbench.analysis.manoeuvres import TESTS, run_test, steering
from workbench.analysis.manoeuvres.trial import HUNDRED, Trial

AIR = 0.5 * 1.225 * 0.85 * 2 * 1.5 * 0.35  # The default Aerodynamics' drag over speed squared.
TOP_HEAVY = {"wheels.all.sideways_friction.stiffness": 2, "rigidbody.center_of_mass.y": 1.4}
ROLLING_MASS = 1500 + 4 * 20 / 2


def test_braking_distance_under_constant_torque_and_air_drag():
    car = plain_car(
        car_controller={"brake_torque": 900}, aerodynamics={}, simulation={"fixed_timestep": 0.002}
    )
    force = 4 * 900 / 0.5
    expected = ROLLING_MASS / (2 * AIR) * log(1 + AIR * HUNDRED**2 / force)
    assert run_test(car, "braking").metrics["braking_100_m"] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("spell", [0.02, 0.7, 30.0])
def test_a_drive_that_stops_early_is_the_start_of_the_whole_one(spell):
    whole, short = (Trial(load("sedan").vehicle) for _ in range(2))
    for trial in (whole, short):
        trial.start()
    speeds = whole.drive(10.0, throttle=1.0)["speed"]
    run, end = short.drive_until(
        lambda run: run["speed"] > 10.0, 10.0, spell=spell, beyond=1.0, throttle=1.0
    )
    count = len(run["speed"])
    assert end == np.argmax(speeds > 10.0)
    assert end + 50 < count <= min(end + 50 + round(spell / short.dt), len(speeds))
    assert np.array_equal(run["speed"], speeds[:count])
    assert np.array_equal(short.wheels("omega"), whole.wheels("omega")[:count])


def test_the_run_to_watch_is_the_one_that_was_timed():
    outcome = run_test(load("sedan").vehicle, "slalom")
    entered, left = np.interp([40, 220], outcome.samples.body["pz"], outcome.samples.body["t"])
    assert outcome.metrics["slalom_kmh"] == pytest.approx(3.6 * 180 / (left - entered))


def test_launch_and_top_speed_under_constant_torque_and_air_drag():
    car = plain_car(car_controller={"motor_torque": 900, "top_speed": 200}, aerodynamics={})
    top = sqrt(1800 / AIR)
    time = ROLLING_MASS / (AIR * top) * np.arctanh(HUNDRED / top)
    metrics = run_test(car, "acceleration").metrics
    assert metrics["top_speed_mps"] == pytest.approx(top, rel=0.003)
    assert metrics["zero_to_100_s"] == pytest.approx(time, rel=0.02)


def test_coast_down_separates_rolling_linear_and_air_drag():
    changes = {"model": "pacejka", "wheels.all.pacejka.friction_torque": 20, "rigidbody.drag": 0.01}
    metrics = run_test(edited(plain_car(aerodynamics={}), changes), "coast_down").metrics
    expected = [4 * 20 / 0.5 / (1500 * G), 0.01 * 1500, 0.85 * 2 * 1.5 * 0.35]
    assert list(metrics.values()) == pytest.approx(expected, rel=0.01)


def test_coast_down_counts_wheel_damping_as_linear_drag():
    """On stiff tyres, for a wheel that slips turns slower and is damped less."""
    wheel = {"mass": 60, "wheel_damping_rate": 2, "forward_friction.stiffness": 10}
    car = plain_car(
        wheels={"all": wheel}, aerodynamics={}, simulation={"steps_above_threshold": 20}
    )
    metrics = run_test(car, "coast_down").metrics
    assert metrics["linear_drag_n_per_mps"] == pytest.approx(4 * 2 / 0.5**2, rel=0.01)
    assert metrics["rolling_resistance"] == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("model", Model)
@pytest.mark.parametrize("cd", [0.0, 0.35])
@pytest.mark.parametrize("wheel_mass", [8, 60])  # The light wheel chatters.
def test_drag_area_is_the_cars_own_whatever_its_wheels_do(model, cd, wheel_mass):
    car = plain_car(
        aerodynamics={"frontal_cd": cd},
        rigidbody={"drag": 0.05},
        wheels={"all": {"mass": wheel_mass, "wheel_damping_rate": 0.25}},
        simulation={"steps_above_threshold": 1},
    )
    area = run_test(edited(car, {"model": model}), "coast_down").metrics["drag_area_m2"]
    assert area == pytest.approx(0.85 * 2 * 1.5 * cd, rel=0.01, abs=0.005)


def test_the_least_load_in_a_fishhook_does_not_depend_on_the_substeps():
    cars = (load("sedan").with_values({"simulation.steps_above_threshold": n}) for n in (1, 12))
    one, many = (run_test(car.vehicle, "fishhook").metrics["fishhook_least_load"] for car in cars)
    assert many == pytest.approx(one, abs=0.02)


def measured_saloon():
    """1619 kg, with axle compliances of 6.7 and 3.1 °/g. Its tyres act level with its centre."""
    mass, front, rear = 1619, 1.041, 1.629
    wheels = []
    for z, share, compliance in ((front, rear, 6.7), (-rear, front, 3.1)):
        corner = mass * share / (front + rear) / 2
        # The curve's slope at the origin is 1 over its extremum slip; slip is v / (u + 1).
        grip = filtered_load((corner + 20) * G, corner * G) / (corner * G)
        slip = np.radians(compliance) * grip * HUNDRED / (HUNDRED + 1)
        curve = {"extremum_slip": slip, "asymptote_slip": 1}
        wheels += [
            {"transform.position": (x, 0.65, z), "sideways_friction": curve} for x in (-0.8, 0.8)
        ]
    return edited(
        plain_car(wheels=wheels),
        {
            "rigidbody": {
                "mass": mass,
                "inertia_tensor": (2600, 2746, 600),
                "inertia_tensor_rotation": (0, 0, 0),
            },
            "wheels.all": {"force_app_point_distance": 0.5, "wheel_damping_rate": 0},
            "simulation": {"fixed_timestep": 0.002, "steps_above_threshold": 1},
        },
    )


def test_step_response_is_the_linear_single_track_models():
    trial = Trial(measured_saloon())
    steering.step_steer(trial, level=0.2)
    assert list(trial.metrics.values()) == pytest.approx([3.65, 0.145, 19], rel=0.05)


def test_frequency_response_is_the_linear_single_track_models():
    trial = Trial(measured_saloon())
    steering.frequency_response(trial, level=0.2)
    expected = {"yaw_resonance_hz": 0.93, "yaw_peak_ratio": 1.26, "yaw_phase_1hz_deg": -31}
    assert trial.metrics == pytest.approx(expected, rel=0.05)


def test_understeer_gradient_is_the_difference_of_the_compliances():
    """A circle wide enough to reach 0.2 m/s² at the speed that the tyres were sized for."""
    trial = Trial(measured_saloon())
    steering.cornering_gradients(trial, HUNDRED**2 / 0.2, (0.05, 0.2))
    assert trial.metrics["understeer_deg_per_g"] == pytest.approx(6.7 - 3.1, rel=0.05)


def test_steady_steer_at_a_fifth_of_a_metre_per_second_squared_has_the_same_gradient():
    trial = Trial(measured_saloon())
    steering.step_steer(trial, level=0.2)
    # gain = u / (L + K·u²)
    gradient = (HUNDRED / trial.metrics["yaw_gain_per_s"] - 2.67) / HUNDRED**2
    assert np.degrees(gradient) * G == pytest.approx(6.7 - 3.1, rel=0.05)


@pytest.mark.parametrize("test", ["constant_radius", "step_steer", "fishhook", "handbrake_turn"])
def test_a_lopsided_car_and_its_mirror_image_measure_alike(test):
    left, right = (
        run_test(plain_car(rigidbody={"center_of_mass": (x, 0.3, 0.2)}), test) for x in (-0.1, 0.1)
    )
    assert None not in left.metrics.values(), left.reason
    assert left.metrics == pytest.approx(right.metrics, rel=0.01, abs=0.01)


def test_a_car_that_tips_only_when_turning_left_is_caught():
    changes = {"rigidbody.center_of_mass.x": 0.3, "rigidbody.center_of_mass.y": 0.6}
    outcome = run_test(plain_car(**changes), "constant_radius")
    assert outcome.reason.startswith("rolled at") and outcome.reason.endswith("turning left")


def test_peak_grip_of_like_tyres_is_their_filtered_peak():
    car = plain_car(
        wheels={"all": {"force_app_point_distance": 0.5, "sideways_friction.asymptote_value": 1}}
    )
    peak = filtered_load(395 * G, 375 * G) / (375 * G)
    assert run_test(car, "constant_radius").metrics["peak_lateral_g"] == pytest.approx(
        peak, rel=0.08
    )


@pytest.mark.parametrize("name", ["sedan", "tutorial-coupe", "supercar"])
def test_every_test_gives_numbers_on_every_model(name):
    for test in TESTS:
        outcome = run_test(load(name).vehicle, test)
        missing = {metric for metric, value in outcome.metrics.items() if value is None}
        # A well-damped car has no resonance, and one that will not slide has no angle.
        if outcome.metrics.get("drift_hold_s") == 0.0:
            missing.remove("drift_angle_deg")
        assert missing <= {"yaw_resonance_hz"}, outcome.reason
        assert len(outcome.samples.body) > 50


@pytest.mark.parametrize("name", ["tutorial-coupe", "supercar", "pickup"])
def test_the_driver_holds_a_slow_circle_with_a_steady_hand(name):
    steer = run_test(load(name).vehicle, "constant_radius").samples.body["controls"]["steer"]
    assert np.abs(np.diff(steer[200:400])).max() < 0.01


def test_more_grip_is_faster_on_every_course():
    grippy = {"wheels.all.sideways_friction.stiffness": 1.3, "rigidbody.center_of_mass.y": 0.35}
    cars = load("sedan"), load("sedan").with_values(grippy)
    for test, sign in (("lane_change", 1), ("slalom", 1), ("lap", -1)):
        (before,), (after,) = (run_test(car.vehicle, test).metrics.values() for car in cars)
        assert sign * (after - before) > 0, test


@pytest.mark.parametrize(
    ("changes", "test", "metric", "reason"),
    [
        (
            TOP_HEAVY,
            "fishhook",
            "fishhook_roll_deg",
            "rolled at",
        ),
        (
            TOP_HEAVY,
            "constant_radius",
            "peak_lateral_g",
            "rolled at",
        ),
        (
            {"car_controller.top_speed": 15},
            "acceleration",
            "zero_to_100_s",
            "cannot reach 100 km/h",
        ),
        ({"car_controller.brake_torque": 0}, "braking", "braking_100_m", "had not stopped"),
        (
            {"rigidbody.mass": 1e-4, "wheels.all.suspension_spring.spring": 1e12},
            "ride",
            "bump_peak_g",
            "diverged",
        ),
    ],
)
def test_a_car_that_cannot_finish_gets_a_reason_and_no_number(changes, test, metric, reason):
    outcome = run_test(load("van").with_values(changes).vehicle, test)
    assert outcome.metrics[metric] is None
    assert reason in outcome.reason


def test_a_glancing_driver_coasts_until_a_glance_finds_the_car_too_slow():
    trial = Trial(load("sedan").with_values({"rigidbody.drag": 0.3}).vehicle)
    trial.start(20.0)

    run = trial.drive(10.0, Driver(15.0, glance_steps=25))

    seen = np.append(20.0, run["speed"][24:-1:25])
    throttle = run["throttle"].reshape(-1, 25)
    assert (seen < 15.0).any()
    assert (throttle[seen < 15.0, 0] > 0.0).all()
    assert not throttle[seen >= 15.0].any()


def test_a_second_start_keeps_nothing_of_the_first_drive():
    trial, drives = Trial(load("hatchback").vehicle), []
    for speed in (20.0, 5.0, 20.0):
        trial.start(speed)
        drives.append(trial.drive(2.0, Driver(25.0), steer=0.2))

    assert all(run["t"][0] == trial.dt for run in drives)
    assert all(np.array_equal(drives[0][name], drives[2][name]) for name in drives[0])
