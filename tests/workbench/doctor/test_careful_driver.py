"""The test driver upsets no sound car, and what it reports of rolls and spins is true."""

import numpy as np
import pytest

from physics.car.paths import edited
from physics.sim.driver import Driver
from physics.sim.engine import controls_of
from physics.sim.telemetry import Run
from tests.rigs import G, plain_car
from tests.scripted_cars import KART, scripted_car
from workbench import load
from workbench.analysis.manoeuvres import run_test
from workbench.analysis.manoeuvres.keeping_straight import drive_straight, response_of
from workbench.analysis.manoeuvres.trial import Trial
from workbench.cars.intent import Intent
from workbench.doctor import RULES
from workbench.doctor.bends import seconds_lifted, spun, steady_bend, steer_that_spins, tighten
from workbench.doctor.drives import flat_out
from workbench.doctor.rule import Severity

GRIP, REAR_GRIP = (f"wheels.{end}.sideways_friction.stiffness" for end in ("all", "rear"))


def tourer(off_centre, top_speed=70.0):
    """Neutral and fast, so that it answers the steering strongly and late."""
    controller = {"drive_type": "four_wheel_drive", "motor_torque": 2000, "top_speed": top_speed}
    car = plain_car(car_controller=controller)
    return edited(car, {"rigidbody.center_of_mass.x": off_centre})


def look(rule, vehicle):
    """What the rule finds, and the trial in which its scenario has been driven."""
    trial = Trial(vehicle)
    if evidence := RULES[rule].look(Trial(vehicle), Intent.ROAD):
        evidence.scenario(trial)
    return evidence, trial


@pytest.mark.parametrize("top_speed", [70.0, 110.0])
def test_a_car_that_runs_straight_is_not_steered(top_speed):
    trial = Trial(tourer(0.002, top_speed))
    flat_out(trial)
    assert not trial.whole_run["steer"].any()
    metrics = run_test(trial.vehicle, "acceleration").metrics
    assert metrics["top_speed_mps"] == pytest.approx(top_speed, rel=0.01)


@pytest.mark.parametrize("off_centre", [-0.15, 0.15])
def test_a_car_that_veers_is_held_to_its_heading(off_centre):
    trial = Trial(tourer(off_centre))
    trial.start()
    assert np.abs(trial.drive(60.0, throttle=1.0)["heading"]).max() > 1.0
    flat_out(trial)
    assert np.abs(trial.whole_run["heading"]).max() < 0.1


def test_slow_scripted_steering_that_is_set_askew_is_held_without_weaving(tmp_path):
    source = KART.replace("i < 2 ? angle :", "i < 2 ? angle + 1f :")
    car = edited(scripted_car(tmp_path, source).vehicle, {"scripts.Car.steerRate": 10.0})
    trial = Trial(car)
    trial.start()
    run = drive_straight(trial, 20.0, throttle=1.0)
    assert np.abs(run["heading"]).max() < 0.1
    assert run["steer"][-100:].mean() == pytest.approx(-1 / 25, rel=0.1)


def test_the_response_of_a_neutral_car_is_its_speed_over_its_wheelbase():
    trial, speed = Trial(tourer(0.0)), 10.0
    trial.start(speed)
    before = trial.engine.states.tobytes()
    response = response_of(trial.engine, Driver(speed), controls_of(), speed)
    expected = np.radians(trial.lock(speed)) * speed / trial.wheelbase
    assert response.gain == pytest.approx(expected, rel=0.05)
    assert trial.engine.states.tobytes() == before


def test_grip_above_the_rollover_limit_is_no_finding_while_the_wheels_stay_down():
    assert look("rollover", edited(load("van").vehicle, {GRIP: 2}))[0] is None


@pytest.mark.parametrize(("off_centre", "side"), [(-0.35, "right"), (0.35, "left")])
def test_a_car_that_rolls_one_way_only_is_caught_and_shown(off_centre, side):
    car = edited(tourer(off_centre), {"rigidbody.center_of_mass.y": 0.8})
    evidence, trial = look("rollover", car)
    assert evidence.severity is Severity.ERROR and side in evidence.text
    assert np.abs(trial.whole_run["roll"]).max() > 1.0


def test_lifting_the_outer_wheels_is_not_taken_for_a_rollover():
    trial = Trial(edited(tourer(0.0), {"rigidbody.center_of_mass.y": -1.5}))
    tighten(trial, 22.0, 1.0)
    assert seconds_lifted(trial, -1.0) > 0.3 and seconds_lifted(trial, 1.0) == 0.0


def test_a_keen_car_is_given_less_steering_before_it_is_blamed():
    trial, speed = Trial(edited(load("unity-default").vehicle, {REAR_GRIP: 0.7})), 100 / 3.6
    assert spun(steady_bend(trial, speed, trial.neutral_steer(speed, 0.3 * G))) is not None
    assert steer_that_spins(trial, speed, 1.0, 0.3) is None


@pytest.mark.parametrize("rear_grip", [0.5, 0.7])
def test_a_spin_that_is_reported_shows_in_its_run(rear_grip):
    car = edited(load("sedan").vehicle, {REAR_GRIP: rear_grip})
    evidence, trial = look("oversteer", car)
    run = Run(car, trial.samples)
    step = np.argmax(np.abs(run["sideslip"]) > np.radians(45.0))
    assert evidence.severity is not Severity.ADVICE and step > 0 and run["steer"][step] == 0.0


def test_grip_is_found_where_scripts_will_not_go_slowly_enough_for_the_circle(tmp_path):
    pedal, speed = 'Input.GetAxis("Vertical")', "GetComponent<Rigidbody>().velocity.magnitude"
    sources = {"plain": KART, "eager": KART.replace(pedal, f"({speed} < 8.5f ? 1f : {pedal})")}
    sources["eager"] = sources["eager"].replace("Input.GetKey(KeyCode.Space)", "false")
    plain, eager = (
        run_test(scripted_car(tmp_path / name, source).vehicle, "constant_radius").metrics
        for name, source in sources.items()
    )
    assert eager["peak_lateral_g"] == pytest.approx(plain["peak_lateral_g"], rel=0.1)
