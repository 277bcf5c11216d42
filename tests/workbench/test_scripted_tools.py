"""The tests, the doctor, the tuner and conversion, on cars that their own scripts drive."""

import json
import pickle
from dataclasses import replace
from math import degrees

import pytest

from physics.car.paths import differences, edited
from physics.car.scripted import as_started, program_of
from physics.core.params import Model
from tests.scripted_cars import (
    KART,
    KEYS,
    LIKE_KART,
    MASS,
    PLAIN,
    RAYCAST,
    SPHERE,
    THRESHOLD,
    scripted_car,
)
from ui.cli import main
from workbench.analysis.efforts import Effort, field_for
from workbench.analysis.manoeuvres import TESTS, run_test
from workbench.analysis.manoeuvres.trial import HUNDRED
from workbench.analysis.measures import measure
from workbench.cars import derived
from workbench.doctor import RULES, examine
from workbench.driving.auto_driver import AutoDriver
from workbench.driving.drive import Drive
from workbench.scripting.overrides import script_values
from workbench.scripting.redirecting import OverwrittenError, redirected, unless_locked
from workbench.tracks.proving_ground import LAP, PROVING_GROUND
from workbench.tuning.conversion.chassis import on_chassis
from workbench.tuning.conversion.convert import convert, estimated
from workbench.tuning.ranges import movable, range_of
from workbench.tuning.search import tune
from workbench.tuning.sweep import Grid, parsed_axis, row_at
from workbench.tuning.targets import Target

SOURCES = {"kart": KART, "keys": KEYS, "plain": PLAIN, "raycast": RAYCAST, "sphere": SPHERE}
SOURCES["threshold"] = THRESHOLD


@pytest.fixture(scope="module")
def cars(tmp_path_factory):
    return {name: scripted_car(tmp_path_factory.mktemp(name), s) for name, s in SOURCES.items()}


@pytest.fixture
def kart(cars):
    return cars["kart"].vehicle


def test_derived_values_go_by_the_centre_of_mass_that_start_sets(kart):
    ground = 0.4 - 0.6 * 0.2 - 0.3  # The mount, less the bump travel and the radius.
    for height in (0.2, 0.6):
        car = edited(kart, {"scripts.Car.centreHeight": height})
        assert derived.rollover_limit(car) == pytest.approx(0.8 / (height - ground), rel=1e-5)


def test_a_wanted_value_goes_to_the_field_that_it_comes_from(kart):
    wanted = {"wheels.front.sideways_friction.stiffness": 0.7, "rigidbody.drag": 0.1}
    assert redirected(kart, wanted) == {"scripts.Car.grip": 1.4, "rigidbody.drag": 0.1}
    with pytest.raises(OverwrittenError, match=r"Set by Car.cs:\d+ from Grip"):
        unless_locked(kart, wanted)
    with pytest.raises(OverwrittenError, match=r"Extremum Slip is locked. Set by Car.cs:\d+$"):
        redirected(kart, {"wheels.all.sideways_friction.extremum_slip": 0.3})


def test_a_script_that_does_what_the_controller_does_gets_its_figures(kart):
    names = ["zero_to_100_s", "braking_100_m", "peak_lateral_g", "understeer_deg_per_g"]
    names += ["roll_deg_per_g", "yaw_gain_per_s", "yaw_response_s", "fishhook_roll_deg"]
    built_in = measure(edited(as_started(kart), LIKE_KART), names).values
    assert measure(kart, names).values == pytest.approx(built_in, rel=0.05)


def test_slow_steering_changes_the_response_and_not_the_steady_figures(kart):
    names = ["understeer_deg_per_g", "yaw_gain_per_s", "peak_lateral_g", "yaw_response_s"]
    quick = measure(kart, names).values
    slow = measure(edited(kart, {"scripts.Car.steerRate": 2.0}), names[1::2]).values
    assert slow["yaw_gain_per_s"] == pytest.approx(quick["yaw_gain_per_s"], rel=0.03)
    angle = degrees(4.0 / HUNDRED) / quick["yaw_gain_per_s"]  # For the test's 4 m/s².
    assert slow["yaw_response_s"] > 0.9 * angle / 2.0 > quick["yaw_response_s"]


@pytest.mark.parametrize("name", ["keys", "threshold"])
def test_steering_that_is_on_or_off_gives_the_grip_but_no_angle(cars, kart, name):
    names = ["peak_lateral_g", "understeer_deg_per_g", "yaw_response_s", "handbrake_turn_deg"]
    values, reasons = measure(cars[name].vehicle, [*names, "rolls_over"])
    grip = measure(kart, names[:1]).values["peak_lateral_g"]  # It has the same tyres.
    assert values["peak_lateral_g"] == pytest.approx(grip, rel=0.05) and values["rolls_over"] == 0
    assert list(reasons) == names[1:] and reasons["handbrake_turn_deg"] == "has no handbrake"


def test_a_body_that_keeps_its_own_speed_is_driven_up_to_each_test(cars):
    names = ["zero_to_100_s", "top_speed_mps", "braking_100_m"]
    expected = dict(zip(names, (HUNDRED / 5, 32, HUNDRED**2 / (2 * 8)), strict=True))
    assert measure(cars["plain"].vehicle, names).values == pytest.approx(expected, rel=0.02)
    slower = edited(cars["plain"].vehicle, {"scripts.Car.topSpeed": 20})
    assert run_test(slower, "braking").reason == "cannot reach 100 km/h"


def test_a_car_that_holds_no_speed_is_braked_as_it_passes_100(tmp_path):
    never_coasts = "(pedal < -0.99f ? -braking : pull)"
    source = PLAIN.replace("pedal * (pedal > 0f ? pull : braking)", never_coasts)
    car = scripted_car(tmp_path, source.replace("topSpeed = 32f", "topSpeed = 90f")).vehicle
    distance = run_test(car, "braking").metrics["braking_100_m"]
    assert distance == pytest.approx(HUNDRED**2 / (2 * 8), rel=0.03)


def test_a_raycast_car_gets_the_figures_that_need_no_wheels(cars):
    names = ["top_speed_mps", "linear_drag_n_per_mps", "bump_peak_g", "bump_travel_m"]
    values, reasons = measure(cars["raycast"].vehicle, names)
    assert values["top_speed_mps"] == pytest.approx(4500 / MASS / 0.125, rel=0.01)
    assert values["linear_drag_n_per_mps"] == pytest.approx(0.125 * MASS, rel=0.01)
    assert reasons == {"bump_travel_m": "has no WheelColliders"}


def test_a_ball_that_only_reverses_has_no_figure_for_parking(cars):
    assert run_test(cars["sphere"].vehicle, "slope_hold").reason == "has no brake that acts at rest"


@pytest.mark.parametrize("name", ["raycast", "sphere"])
def test_every_test_of_a_car_without_wheels_gives_a_number_or_a_reason(cars, name):
    for test in TESTS:
        outcome = run_test(cars[name].vehicle, test)
        for metric, value in outcome.metrics.items():
            assert value is not None or outcome.reason_for(metric), metric
    assert None not in outcome.metrics.values()  # The last is the lap.


@pytest.mark.parametrize("name", ["threshold", "raycast", "sphere"])
def test_auto_drive_keeps_to_the_circuit(cars, name):
    drive, driver = Drive(cars[name].vehicle, PROVING_GROUND), AutoDriver(LAP)
    drive.place = next(place for place in PROVING_GROUND.places if place.name == "Circuit")
    drive.reset()
    resets = drive.resets
    for _ in range(1250):
        driver.step(drive)
    body = drive.engine.state.body
    assert drive.resets == resets and drive.engine.state.distance > 200
    assert LAP.nearest(body.position.x, body.position.z)[1] < LAP.width / 2


def test_trials_find_the_field_behind_each_effort(cars, kart):
    found = [field_for(kart, effort) for effort in Effort]
    assert found == [f"scripts.Car.{name}" for name in ("motorTorque", "brakeTorque", "maxSteer")]
    found = [field_for(cars["plain"].vehicle, effort) for effort in Effort]
    assert found == [f"scripts.Car.{name}" for name in ("pull", "braking", "turnRate")]


def _finding(car, rule, **values):
    car = replace(car, muted=tuple(RULES.keys() - {rule}))
    changed = car.with_values({f"scripts.Car.{name}": value for name, value in values.items()})
    (finding,) = examine(changed)
    return finding, changed


@pytest.mark.parametrize(
    ("rule", "values", "fields"),
    [
        ("rollover", {"centreHeight": 0.9, "grip": 2.4}, {"centreHeight", "grip"}),
        ("weak_brakes", {"brakeTorque": 60}, {"brakeTorque"}),
        ("wheelspin", {"motorTorque": 2500}, {"motorTorque"}),
    ],
)
def test_the_doctor_cures_through_the_scripts_own_fields(cars, rule, values, fields):
    finding, car = _finding(cars["kart"], rule, **values)
    assert finding.fix and set(finding.fix) <= {f"scripts.Car.{name}" for name in fields}
    assert finding.field in finding.fix and "may differ" not in finding.message
    fixed = car.with_values(finding.fix)
    assert program_of(fixed.vehicle) and not examine(fixed)


def test_the_doctor_names_the_line_where_no_field_will_do(tmp_path):
    source = KART.replace("centreHeight, 0f", "0.9f, 0f").replace("0.5f * grip", "1.2f")
    line = 2 + source[: source.index("sidewaysFriction = curve")].count("\n")
    finding, _ = _finding(scripted_car(tmp_path, source), "rollover")
    assert not finding.fix and f"Car.cs:{line} sets Stiffness" in finding.message


def test_only_fields_that_count_in_the_game_move_unasked(kart):
    found = {span.path for span in movable(kart)}
    own = ("motorTorque", "brakeTorque", "maxSteer", "centreHeight", "grip", "steerRate")
    assert {p for p in found if p.startswith("scripts.")} == {f"scripts.Car.{n}" for n in own}
    assert "wheels.rear.sideways_friction.asymptote_value" in found
    idle = ("car_controller", "rigidbody.center_of_mass", "wheels.rear.sideways_friction.stiffness")
    assert not any(path.startswith(idle) for path in found)
    spans = [range_of(kart, f"scripts.Car.{name}") for name in ("maxSteer", "motorTorque")]
    assert [(span.low, span.high) for span in spans] == [(10, 40), (200, 800)]


def test_the_tuner_moves_a_scripts_field_alike_on_any_workers(cars):
    car, target = cars["plain"].vehicle, [Target("zero_to_100_s", 4.0)]
    one, two = (tune(car, target, [range_of(car, "scripts.Car.pull")], workers=n) for n in (1, 2))
    assert one.changes == two.changes
    assert one.changes == {"scripts.Car.pull": pytest.approx(HUNDRED / 4.0, rel=0.015)}


def test_a_sweep_gives_the_same_row_after_a_trip_to_another_process(kart):
    axis = parsed_axis(kart, "scripts.Car.motorTorque=300:500:2")
    grid = Grid(kart, (axis,), ("zero_to_100_s", "peak_lateral_g"))
    assert row_at(pickle.loads(pickle.dumps(grid)), 1) == row_at(grid, 1) != row_at(grid, 0)


def test_a_sweep_of_the_controller_has_it_drive_the_unchanged_car_too(kart):
    now = kart.car_controller.motor_torque
    grid = Grid(kart, (parsed_axis(kart, f"car_controller.motor_torque={now}:{now}:1"),), ())
    assert program_of(edited(kart, grid.changes([now]))) is None


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("car_controller.motor_torque", "in place of your scripts"),
        ("wheels.all.sideways_friction.stiffness", "does nothing in the game. Set by Car.cs"),
        ("scripts.Car.hornPitch", "No script uses"),
    ],
)
def test_a_field_that_is_asked_for_is_swept_with_a_warning(cars, path, words, tmp_path, capsys):
    file, output = cars["kart"].source.file, tmp_path / "out.csv"
    asked = ["--vary", f"{path}=1:2:2", "--only", "braking", "-o", str(output), "--workers", "1"]
    assert main(["sweep", str(file), *asked, "--json"]) == 0
    printed = capsys.readouterr()
    assert words in printed.err and json.loads(printed.out)["rows"] == 2


def test_another_model_starts_from_what_the_scripts_set_and_do(kart):
    found = estimated(kart, Model.PACEJKA)
    front, rear = found.wheels[0].pacejka, found.wheels[2].pacejka
    assert found.car_controller.motor_torque == 800
    assert found.car_controller.drive_type.key == "front_wheel_drive"
    assert (front.max_steering_angle, front.brake_friction_torque) == (25, 500)
    assert rear.lateral.a2 / front.lateral.a2 == pytest.approx(1.3, rel=0.01)


def test_another_mass_keeps_the_scripts_driving_and_scales_their_fields(kart):
    result = convert(kart, mass=2 * MASS)
    assert program_of(result.vehicle) and not result.missed
    changed = differences(kart, result.vehicle)
    assert changed["scripts.Car.motorTorque"] == (400, 800)
    assert changed["scripts.Car.brakeTorque"] == (500, 1000)
    assert not any(path.startswith("car_controller") for path in changed)


def test_a_tune_goes_onto_a_scripted_car_through_its_fields(kart):
    tune = edited(as_started(kart), LIKE_KART | {"car_controller.motor_torque": 1200})
    result = on_chassis(replace(tune, scripts=None), kart).vehicle
    assert program_of(result) and differences(kart, result)["scripts.Car.motorTorque"] == (400, 600)


def test_rays_from_too_far_away_are_a_failure_of_the_scripts(tmp_path):
    source = RAYCAST.replace("corners[i].position", "corners[i].position * wide")
    car = scripted_car(tmp_path, "public float wide = 1f;" + source)
    (path,) = (each for each in script_values(car.vehicle) if each.endswith(".wide"))
    far = car.with_values({path: 4e9}).vehicle
    assert program_of(car.vehicle) and not program_of(far)
    assert "must lie within" in far.code.build(far).failure.why
