"""A car with no wheels runs, and whatever needs wheels says so."""

import json

import numpy as np
import pytest

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.core.params import Model, declared
from tests.rigs import G, bare_body_with_own_fields
from ui.cli import main
from workbench import Car, InputError, load, simulate
from workbench.analysis.manoeuvres import TESTS, run_test
from workbench.doctor import examine
from workbench.doctor.timesteps import check_timesteps, timestep_rows
from workbench.driving.drive import Drive
from workbench.preset_file import write_preset
from workbench.storage.run_file import read_run, write_run
from workbench.tracks.proving_ground import PROVING_GROUND

BODY = bare_body_with_own_fields()
EVERY_COMPONENT = {name: {} for name, field in declared(Vehicle).items() if field.optional}


@pytest.mark.parametrize("components", [{}, EVERY_COMPONENT])
@pytest.mark.parametrize("model", Model)
def test_it_stands_on_its_collider_under_any_model(model, components, tmp_path):
    car = Car("Sled", BODY).with_values({"model": model} | components)
    write_preset(car, tmp_path / "sled.toml")
    assert load(tmp_path / "sled.toml").vehicle == car.vehicle
    run, (box,) = simulate(car, 1, throttle=1, steer=1), BODY.colliders
    assert run["py"] == pytest.approx(box.size.y / 2 - box.center.y, abs=1e-3)
    assert run["speed"].max() < 1e-3 and "fl_load" not in run


def test_it_slides_as_far_as_friction_allows():
    run = simulate(Car("Sled", BODY), 3, initial_speed=10)
    assert run["distance"][-1] == pytest.approx(10**2 / (2 * 0.6 * G), rel=0.02)


def test_one_wheel_is_still_refused():
    with pytest.raises(InputError, match="give 2 to 16, or none"):
        edited(BODY, {"wheels.0.radius": 0.3})


def test_a_drive_can_be_rewound_saved_and_given_wheels(tmp_path):
    drive = Drive(edited(BODY, {"simulation.gravity.z": 9}), PROVING_GROUND)
    for _ in range(4):
        drive.advance(0.5)
    whole = np.array(drive.run()["pz"])
    assert whole[-1] - whole[0] == pytest.approx((9 - 0.6 * G) * 2**2 / 2, rel=0.05)
    write_run(drive, "Sled", tmp_path / "sled.hwrun")
    for each in (drive, read_run(tmp_path / "sled.hwrun")[1]):
        each.seek(1.0)
        assert len(each.moment().wheels) == 0
        each.take_over()
        while len(each.run()["pz"]) < len(whole):
            each.step()
        assert np.array_equal(each.run()["pz"], whole)
    drive.change(Vehicle())
    drive.step()
    assert len(drive.moment().wheels) == 4


@pytest.mark.parametrize("name", TESTS)
def test_each_test_gives_its_numbers_or_says_that_it_needs_wheels(name):
    outcome = run_test(BODY, name)
    if TESTS[name].needs_wheels:
        assert outcome.reason == "has no WheelColliders" and set(outcome.metrics.values()) == {None}
    else:
        assert not outcome.reason and None not in outcome.metrics.values()


def test_the_doctor_says_that_its_rules_need_wheels():
    (finding,) = examine(Car("Sled", BODY))
    assert (finding.rule, finding.field, finding.fix) == ("not_examined", "wheels", {})
    assert "no WheelColliders" in finding.message
    rows = timestep_rows(BODY, check_timesteps(BODY))
    assert {cell.text for _, cells in rows for cell in cells} == {"has no WheelColliders"}


@pytest.mark.parametrize("as_json", [[], ["--json"]])
@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("inspect", 0, "Sled"),
        ("export -o out.toml --set scripts.Thruster.maxForce=1,5", 0, ""),
        ("export -o out.json", 0, ""),
        ("export -o out.physicMaterial", 0, ""),
        ("export -o Out.cs", 2, "needs WheelColliders"),
        ("run --inputs inputs.csv -o out.csv", 0, ""),
        ("rig -o out.csv", 2, "needs WheelColliders"),
        ("test", 0, "has no WheelColliders"),
        ("compare sedan --only braking", 0, "maxForce"),
        ("compare sedan --only braking -o out.html", 0, ""),
        ("doctor", 0, "no WheelColliders"),
        ("affects lap_time_s", 2, "has no WheelColliders"),
        (
            "tune --target lap_time_s=60 --vary scripts.Thruster.maxForce -o out.toml",
            1,
            "no WheelColliders",
        ),
        ("sweep --vary scripts.Thruster.maxForce=1:2:2 --only slope_hold -o out.csv", 0, ""),
        ("convert --mass 100 -o out.toml", 2, "needs WheelColliders"),
        ("inspect --set wheels.all.radius=1", 2, "the car has no wheels"),
    ],
)
def test_each_command_works_or_says_that_it_needs_wheels(
    command, status, words, as_json, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    write_preset(Car("Sled", BODY), tmp_path / "sled.toml")
    (tmp_path / "inputs.csv").write_text("t,throttle\n0,1\n1,1\n")
    name, *rest = command.split()
    found = main([name, "sled.toml", *rest, *as_json])
    printed = capsys.readouterr()
    assert found == status and words in printed.out + printed.err, printed
    if "-o" in rest:
        assert (tmp_path / rest[rest.index("-o") + 1]).exists() == (status < 2)
    if as_json and status < 2:
        json.loads(printed.out)
