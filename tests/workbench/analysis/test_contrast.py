import pytest

from physics.core.params import Model
from workbench import load
from workbench.analysis.contrast import LAUNCH, TOP_SPEED, TRAITS, figures_of, sentences
from workbench.analysis.measures import ROLLS_OVER, Measured
from workbench.cars.differences import acting_differences
from workbench.tuning.conversion.convert import matched


def car(reason="", **values):
    values = {trait.metric: 10.0 for trait in TRAITS} | {ROLLS_OVER: 0.0} | values
    return Measured(values, {name: reason for name, value in values.items() if value is None})


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("sedan", Model.ARCADE),
        ("drift", Model.PACEJKA),
        ("supercar", Model.WHEEL_COLLIDER),
        ("pickup", Model.ARCADE),
        ("tutorial-coupe", Model.WHEEL_COLLIDER),
    ],
)
def test_a_matched_car_keeps_its_launch_and_its_top_speed(name, model):
    vehicle = load(name).vehicle
    other = matched(vehicle, model, lambda share, doing: None)
    a, b = figures_of(vehicle), figures_of(other)
    assert other.model is model
    for metric in (LAUNCH, TOP_SPEED):
        assert b.values[metric] == pytest.approx(a.values[metric], rel=0.1)
    assert sentences(a, b, was_matched=True)[0].startswith("B matches")


def test_what_could_not_be_matched_comes_first():
    b = car("spun at 90 km/h", zero_to_100_s=11.2, top_speed_mps=None, peak_lateral_g=1.0)
    assert sentences(car(), b, was_matched=True) == [
        "Could not match the 0–100 km/h time (11.2 s against A's 10.0 s) or the top speed "
        "(B spun at 90 km/h).",
        "B has less grip in bends: 1.00 g against A's 10.00 g.",
    ]


@pytest.mark.parametrize(("speed", "words"), [(0.0, "B matches"), (1.0, "Could not match the top")])
def test_a_car_that_stands_still_is_matched_only_by_another(speed, words):
    a, b = car(top_speed_mps=0.0), car(top_speed_mps=speed)
    assert sentences(a, b, was_matched=True)[0].startswith(words)


def test_the_largest_difference_comes_first_in_the_users_unit():
    b = car(zero_to_100_s=9.0, top_speed_mps=20.0, braking_100_m=10.1, rolls_over=1.0)
    assert sentences(car(), b, ("mph", 2.237)) == [
        "B can roll over in a hard turn, where A stays upright.",
        "B has a higher top speed: 45 mph against A's 22 mph.",
        "B is quicker to 62 mph: 9.0 s against A's 10.0 s.",
    ]
    assert "no difference" in sentences(car(), car())[0]


def test_only_values_that_act_on_either_car_are_listed():
    a = load("supercar")
    unused = {"wheels.all.mass": 5, "arcade.top_speed": 9, "car_controller.motor_torque": 1}
    b = a.with_values(unused | {"wheels.front.pacejka.grip": 0.7, "rigidbody.center_of_mass.y": 1})
    assert [each.path for each in acting_differences(a.vehicle, b.vehicle)] == [
        "rigidbody.center_of_mass.y",
        "wheels.front.pacejka.grip",
    ]
    b = b.with_values({"model": "wheel_collider"})
    assert "wheels.all.mass" in [each.path for each in acting_differences(a.vehicle, b.vehicle)]


@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        (3, 1, "understeers less"),
        (1, -1, "oversteers"),
        (-1, -3, "oversteers more"),
        (-3, -1, "oversteers less"),
        (-1, 1, "understeers, where A oversteers"),
    ],
)
def test_a_negative_figure_has_its_own_word(ours, theirs, words):
    (sentence,) = sentences(car(understeer_deg_per_g=ours), car(understeer_deg_per_g=theirs))
    assert sentence.startswith(f"B {words}:")


def test_rounding_and_what_scripts_take_over_are_not_listed():
    a = load("sedan").with_values({"wheels.all.center.y": 0.48})
    b = a.with_values({"wheels.all.center.y": 0.480001, "car_controller.brake_torque": 1})
    cars, idle = (a.vehicle, b.vehicle), ["car_controller"]
    assert [each.path for each in acting_differences(*cars, idle)] == [
        "car_controller.brake_torque"
    ]
    assert not acting_differences(*cars, idle, idle)
