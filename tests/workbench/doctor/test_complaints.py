"""Each complaint's cause, on cars that were made to have it, and each fix on a drive of our own."""

import json
from math import radians, tan

import numpy as np
import pytest

from tests.drives import lean
from tests.scripted_cars import KART, PLAIN, RAYCAST, scripted_car
from ui.cli import main
from workbench import load
from workbench.doctor import RULES, Severity, examine
from workbench.doctor.complaints import COMPLAINTS, explain

BOUNCY = {"wheels.rear.suspension_spring.damper": 200}
TIPPY = {"wheels.all.sideways_friction.stiffness": 2.2}
LOOSE = {"wheels.rear.sideways_friction.stiffness": 0.6}
MANUAL = {"drivetrain.automatic": False}
SHORT = {"drivetrain.final_drive_ratio": 6}


@pytest.mark.parametrize(
    ("preset", "values", "name", "which", "cause", "field"),
    [
        ("sedan", {}, "slow", 0, "Top Speed cap of 202 km/h", "top_speed"),
        ("sedan", {"rigidbody.drag": 0.2}, "slow", 0, "push: the Rigidbody's drag", "drag"),
        ("sedan", {"wheels.all.wheel_damping_rate": 9}, "slow", 0, "push: wheel damp", "rate"),
        ("muscle-car", SHORT, "slow", 0, "rpm in top gear", "final_drive_ratio"),
        ("muscle-car", MANUAL, "slow", 0, "1st gear of 4", "automatic"),
        ("tutorial-coupe", {}, "slow", 0, "follow from a Top Speed", "arcade.top_speed"),
        ("sedan", {"car_controller.motor_torque": 600}, "slow", 1, "Torque is", "motor_torque"),
        ("sedan", {"car_controller.brake_torque": 300}, "will-not-stop", 0, "Torque is", "torque"),
        (
            "unity-default",
            {"car_controller.brake_torque": 1e5},
            "will-not-stop",
            0,
            "Grip",
            "torque",
        ),
        (
            "sedan",
            {"car_controller.maximum_steer_angle": 8},
            "will-not-turn",
            1,
            "lock is",
            "angle",
        ),
        ("sedan", {}, "will-not-turn", 0, "front tyres' grip is", "front.sideways"),
        ("sedan", LOOSE, "slides", 0, "The rear let go by itself", "rear.sideways"),
        ("drift", {}, "slides", 0, "under power", ""),
        ("muscle-car", {}, "spins-on-handbrake", 0, "1500 N·m", "handbrake"),
        ("tutorial-coupe", {}, "spins-on-handbrake", 0, "side drag", "drag_multiplier.x"),
        ("sedan", TIPPY, "flips", 0, "It rolled over", "center_of_mass.y"),
        ("sedan", BOUNCY, "bounces", 0, "The rear dampers", "rear.suspension_spring.damper"),
        ("sedan", {"wheels.0.radius": 0.27}, "pulls", 0, "radius", "wheels.0.radius"),
    ],
)
def test_the_cause_is_named_and_the_fix_changes_only_its_field(
    preset, values, name, which, cause, field
):
    car = load(preset).with_values(values)
    answer = explain(car, name)[which]
    assert cause in answer.explanation
    assert len(answer.fix) == 1 and field in next(iter(answer.fix))


def test_the_figures_are_those_of_theory():
    car = load("sedan").with_values({"car_controller.maximum_steer_angle": 8})
    wheelbase = np.ptp([wheel.mount.z for wheel in car.vehicle.wheels])
    told = explain(car, "will-not-turn")[1].explanation.partition("radius of ")[2].split()[0]
    assert float(told) == pytest.approx(wheelbase / tan(radians(8)), rel=0.1)  # Tyres slip.

    car = load("sedan").with_values({"car_controller.brake_torque": 300})
    worth = 4 * 300 / car.vehicle.wheels[0].radius / car.vehicle.rigidbody.mass / 9.81
    assert f"worth {worth:.2f} g" in explain(car, "will-not-stop")[0].explanation


def test_a_fix_eases_the_drive_that_is_shown_and_brings_no_error():
    car = load("sedan").with_values(TIPPY)
    (answer,) = explain(car, "flips")
    fixed = car.with_values(answer.fix)
    leans = [lean(answer.shown_on(each.vehicle).samples.body) for each in (car, fixed)]
    assert leans[0] > 0.5 > 0.2 > leans[1]
    errors = [{f.rule for f in examine(c) if f.severity is Severity.ERROR} for c in (car, fixed)]
    assert errors[1] <= errors[0]


def test_a_complaint_that_the_car_does_not_bear_out_gets_no_fix():
    (answer,) = explain(load("sedan"), "pulls")
    assert "runs straight" in answer.explanation and not answer.fix


@pytest.mark.parametrize(
    ("source", "name", "which", "field"),
    [
        (KART, "will-not-stop", 0, "brakeTorque"),
        (KART, "flips", 0, "centreHeight"),
        (PLAIN, "slow", 0, "topSpeed"),
        (PLAIN, "will-not-turn", 0, "turnRate"),
        (RAYCAST, "bounces", 0, "damper"),
    ],
    ids=lambda value: str(value)[:14].strip(),
)
def test_a_scripted_car_is_fixed_in_its_scripts_field(tmp_path, source, name, which, field):
    answer = explain(scripted_car(tmp_path, source), name)[which]
    assert list(answer.fix) == [f"scripts.Car.{field}"]


def test_a_car_that_cannot_move_gets_an_answer_to_every_complaint():
    car = load("sedan").with_values({"car_controller.motor_torque": 0})
    for name in COMPLAINTS:
        texts = [answer.explanation for answer in explain(car, name)]
        assert texts and not any(word in f" {t}" for t in texts for word in (" nan", " inf "))


def test_complaints_name_rules_that_exist():
    assert {name for each in COMPLAINTS.values() for name in each.rules.split()} <= set(RULES)


def test_the_command_puts_the_findings_that_bear_on_the_complaint_first(capsys):
    values = [f"--set={path}={value}" for path, value in (TIPPY | BOUNCY).items()]
    main(["doctor", "sedan", *values, "--complaint", "bounces", "--json"])
    answer = json.loads(capsys.readouterr().out)
    rules = [finding["rule"] for finding in answer["findings"]]
    assert rules.index("damping") < rules.index("rollover")
    assert "dampers" in answer["explanations"][0]["message"]
