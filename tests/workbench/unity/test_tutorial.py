"""The Car Tutorial's cars: the real prefabs, and small ones that differ from them."""

import json
import random
import shutil

import numpy as np
import pytest

from physics.car.paths import field_at, leaves
from physics.core.params import InputError, Kind
from physics.tyres.magic_formula import peak_slips
from tests.prefabs import link
from tests.workbench.unity.patching import patch_for
from ui.cli import main
from workbench import load, simulate

PLACES = {
    "a": (0.7, 0.3, -1.2),
    "b": (-0.7, 0.3, 1.1),
    "c": (-0.7, 0.3, -1.2),
    "d": (0.7, 0.3, 1.1),
}
FRONT, REAR = "db", "ac"
WHEEL_KEYS = {
    "damping": "damping",
    "inertia": "inertia",
    "grip": "grip",
    "brakeFrictionTorque": "brake_friction_torque",
    "handbrakeFrictionTorque": "handbrake_friction_torque",
    "frictionTorque": "friction_torque",
    "maxSteeringAngle": "max_steering_angle",
    "massFraction": "mass_fraction",
}
WHEEL = {
    **dict(zip(WHEEL_KEYS, (4000, 2, 1, 3000, 0, 5, 0, 0.25), strict=True)),
    "radius": 0.31,
    "suspensionTravel": 0.15,
    "a": [1.3, -50, 1500, 4000, 6, 0, -0.3, 0.9, 0, 0, 0, 0, 0, 0, 0],
    "b": [1.5, -50, 1400, 0, 200, 0, 0, 0, -2, 0, 0],
}


def links(objects, names):
    return [link(objects[name]) for name in names]


def arcade(prefab, lift=0.0, **fields):
    body = prefab.body("Buggy")
    hubs = {n: prefab.object(n, body, (x, y + lift, z)) for n, (x, y, z) in PLACES.items()}
    values = {
        "suspensionRange": 0.2,
        "suspensionDamper": 40,
        "suspensionSpringFront": 9000,
        "suspensionSpringRear": 8000,
        "dragMultiplier": (1, 4, 1.2),
        "centerOfMass": link(prefab.object("Weight", body, (0, 0.2, 0.1))),
        "frontWheels": links(hubs, FRONT),
        "rearWheels": links(hubs, REAR),
        "topSpeed": 100,
        "numberOfGears": 3,
        "maximumTurn": 12,
        "minimumTurn": 8,
        "resetTime": 2,
    }
    prefab.add("MonoBehaviour", body, **{**values, **fields})


def pacejka(prefab, powered=REAR, gears=(-3, 0, 3.5, 2, 1.2), traction=1, engine=1, **placement):
    body = prefab.body("Racer", **placement)
    prefab.add("BoxCollider", body)
    wheels = {
        name: prefab.add("MonoBehaviour", prefab.object(name, body, at), **WHEEL)
        for name, at in PLACES.items()
    }
    prefab.add(
        "MonoBehaviour",
        body,
        m_Enabled=engine,
        poweredWheels=links(wheels, powered),
        gearRatios=list(gears),
        finalDriveRatio=4,
    )
    prefab.add(
        "MonoBehaviour",
        body,
        centerOfMass=link(0),
        inertiaFactor=1.4,
        shiftSpeed=0.3,
        throttleTime=0.7,
        throttleReleaseTime=0.2,
        steerTime=0.9,
        tractionControl=traction,
    )
    return body, wheels


def applied(car, changes):
    """The car as it is read again after an export, and what the export left out."""
    patch = patch_for(car.with_values(changes))
    car.source.file.write_bytes(patch.after)
    return load(car.source.file), " ".join(patch.notes)


@pytest.fixture(params=["Car.prefab", "Lambo.prefab"])
def real(request, shared, tmp_path):
    files = json.loads((shared / "manifest.json").read_text("utf-8"))["files"]
    (entry,) = [
        each
        for each in files
        if "car-tutorial" in each["file"] and each["file"].endswith(f"/{request.param}")
    ]
    return shutil.copyfile(shared / entry["file"], tmp_path / request.param), entry["expected"]


def test_inspect_gives_the_expected_values(real, capsys):
    path, expected = real
    assert main(["inspect", str(path), "--json"]) == 0
    (car,), (wanted,) = json.loads(capsys.readouterr().out)["cars"], expected["cars"]
    for name in ("name", "mass", "drag", "angular_drag"):
        assert car[name] == wanted[name]
    for wheel, stored in zip(car["wheels"], wanted["wheels"], strict=True):
        assert wheel["name"] == stored["name"]
        assert wheel["position"] == pytest.approx(stored["position"], abs=1e-4)
        if stored["radius"] is None:
            assert car["model"] == "arcade"
            found = (wheel["suspension_distance"], wheel["spring"], wheel["damper"])
            assert found == (stored["suspensionDistance"], stored["spring"], stored["damper"])
            assert wheel["radius"] == pytest.approx(0.403, rel=0.03)  # From the tyre's mesh.
            continue
        tyre = wheel["pacejka"]
        assert car["model"] == "pacejka"
        assert wheel["radius"] == stored["radius"]
        assert wheel["suspension_distance"] == stored["suspensionTravel"]
        assert [tyre[ours] for ours in WHEEL_KEYS.values()] == [stored[key] for key in WHEEL_KEYS]
        for name, value in (tyre["lateral"] | tyre["longitudinal"]).items():
            assert value == stored[f"pacejka_{name[0]}"][int(name[1:])]


def test_the_real_scripts_give_the_expected_values(real):
    path, expected = real
    car, scripts = load(path), expected["script_values"]
    assert car.value(f"{car.model}.original_quirks")
    assert car.report.read
    if script := scripts.get("Car.js"):
        assert car.value("arcade.top_speed") == pytest.approx(script["topSpeed"] * 1609.344 / 3600)
        assert car.value("flip_reset.reset_time") == script["resetTime"]
        assert car.vehicle.rigidbody.center_of_mass == (0, 0.1, 0.65)
        assert "wheels.0.radius" in car.report.guessed_fields
        return
    engine, script = car.vehicle.drivetrain, scripts["Drivetrain"]
    assert [-engine.reverse_ratio, 0, *engine.gear_ratios] == script["gearRatios"]
    assert (engine.max_power, engine.max_rpm) == (script["maxPower"], script["maxRPM"])
    assert car.value("wing.lift_coefficient") == scripts["Wing"][0]["liftCoefficient"]
    assert car.value("aerodynamic_resistance") == scripts["AerodynamicResistance"]
    assert car.value("anti_roll_bar") == {"front": 20000, "rear": 20000}
    assert car.value("traction_helper.compensation_factor") == 0.4
    assert car.value("car_controller.drive_type") == "rear_wheel_drive"
    assert car.vehicle.rigidbody.center_of_mass == pytest.approx((0, 0.5175, -0.1331), abs=1e-4)


def test_the_real_cars_drive(real):
    run = simulate(load(real[0]), 20, throttle=1)
    assert all(np.isfinite(run[name]).all() for name in run)
    assert run["speed"][-1] > 50


def test_no_edit_changes_no_byte(real):
    patch = patch_for(load(real[0]))
    assert (patch.after, patch.left_out) == (real[0].read_bytes(), ())


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_are_read_back_or_listed(real, seed):
    car, chance = load(real[0]), random.Random(seed)
    numbers = {
        p: v for p, v in leaves(car.vehicle).items() if field_at(car.vehicle, p).kind is Kind.NUMBER
    }
    paths = [p for p in numbers if numbers[p] and "inertia_tensor" not in p]
    changes = {p: numbers[p] * chance.uniform(0.9, 0.99) for p in chance.sample(paths, 30)}
    patch = patch_for(car.with_values(changes))
    again, left_out = applied(car, changes)
    assert patch.written
    for path, value in changes.items():
        if path in [change.path for change in patch.written]:
            assert again.value(path) == pytest.approx(value, rel=1e-5), path
        else:
            assert f"cannot hold {path} =" in left_out
    lines = zip(patch.before.splitlines(), patch.after.splitlines(), strict=True)
    assert sum(old != new for old, new in lines) <= len(patch.written)


def test_arcade_wheels_are_ordered_by_position_and_speed_goes_back_in_mph(prefab):
    arcade(prefab)
    car = prefab.read()
    assert [wheel.name for wheel in car.vehicle.wheels] == list("bdca")
    assert (car.value("wheels.all.radius"), car.value("arcade.number_of_gears")) == (0.3, 3)
    changes = {"arcade.top_speed": 22.352, "rigidbody.center_of_mass.z": 0.4}
    again, left_out = applied(car, {**changes, "wheels.0.radius": 1})
    left_out += applied(again, {"model": "pacejka"})[1]
    assert b"topSpeed: 50\n" in prefab.path.read_bytes()
    assert again.vehicle.rigidbody.center_of_mass == (0, 0.2, 0.4)
    assert "tyre's mesh" in left_out and "decide the model" in left_out


def test_hubs_level_with_the_origin_get_a_radius_from_the_wheelbase(prefab):
    arcade(prefab, lift=-0.3)
    car = prefab.read()
    assert 0.25 < car.value("wheels.all.radius") < 0.35
    assert "guessed from the wheelbase" in " ".join(car.report.guessed)


def test_empty_wheel_slots_are_refused(prefab):
    arcade(prefab, frontWheels=[link(0)], rearWheels="[]")
    with pytest.raises(InputError, match="'Buggy' has 0 working wheels"):
        prefab.read()


@pytest.mark.parametrize(
    ("powered", "drive", "guessed"),
    [(REAR, "rear", False), (FRONT, "front", False), ("abcd", "four", False), ("ab", "four", True)],
)
def test_powered_wheels_give_the_drive_type(prefab, powered, drive, guessed):
    pacejka(prefab, powered)
    car = prefab.read()
    assert car.value("car_controller.drive_type") == f"{drive}_wheel_drive"
    assert ("car_controller.drive_type" in car.report.guessed_fields) == guessed


def test_scale_moves_script_wheels_but_does_not_resize_them(prefab):
    pacejka(prefab, scale=(2, 2, 2))
    wheel = prefab.read().vehicle.wheels[0]
    assert (wheel.mount, wheel.radius, wheel.suspension_distance) == ((-1.4, 0.6, 2.2), 0.31, 0.15)


def test_gears_are_written_after_reverse_and_neutral(prefab):
    pacejka(prefab)
    changes = {"gear_ratios": [4, 2, 1.2], "reverse_ratio": 2.5, "shift_speed": 0.6}
    again, _ = applied(prefab.read(), {"drivetrain": changes})
    assert b"- -2.5\n  - 0\n  - 4\n  - 2\n" in prefab.path.read_bytes()
    assert again.value("drivetrain.shift_speed") == 0.6


def test_a_gearbox_with_another_number_of_gears_is_not_written_in_part(prefab):
    pacejka(prefab)
    car = prefab.read()
    changes = {"gear_ratios": [4, 2, 1.2, 0.9], "final_drive_ratio": 5}
    again, left_out = applied(car, {"drivetrain": changes})
    assert again.vehicle == car.vehicle
    assert "gear_ratios.3 = 0.9: its Drivetrain has 3 forward gears" in left_out


def test_a_gearbox_with_no_forward_gear_is_refused(prefab):
    pacejka(prefab, gears=(-3, 0))
    with pytest.raises(InputError, match="gearRatios has 2 entries"):
        prefab.read()


def test_traction_control_has_the_scripts_limit_and_switch(prefab):
    pacejka(prefab, traction=0)
    assert prefab.read().vehicle.traction_control is None
    car, _ = applied(prefab.read(), {"traction_control": {}})
    tyre, control = car.vehicle.wheels[0].pacejka, car.vehicle.traction_control
    peak = peak_slips(tyre.longitudinal, tyre.lateral).useful_ratio
    assert control.slip_limit * peak == pytest.approx(0.1)
    assert (control.cut_time, control.restore_time) == (0.2, 0.7)
    car, left_out = applied(car, {"traction_control": None})
    assert (car.vehicle.traction_control, left_out) == (None, "")


def test_disabled_scripts_are_left_out(prefab):
    body, _ = pacejka(prefab, engine=0)
    prefab.add("MonoBehaviour", body, m_Enabled=0, compensationFactor=0.1)
    car = prefab.read()
    assert (car.vehicle.traction_helper, car.vehicle.drivetrain) == (None, None)
    assert "TractionHelper script on 'Racer' is disabled" in " ".join(car.report.ignored)
    assert "no enabled Drivetrain" in " ".join(car.report.guessed)


def test_a_bar_belongs_to_the_axle_of_its_wheels(prefab):
    body, wheels = pacejka(prefab)
    for ends, coefficient in ((REAR, 7000), ("ab", 100)):
        one, other = links(wheels, ends)
        prefab.add("MonoBehaviour", body, wheel1=one, wheel2=other, coefficient=coefficient)
    car = prefab.read()
    assert car.value("anti_roll_bar") == {"front": 0, "rear": 7000}
    again, left_out = applied(car, {"anti_roll_bar": {"front": 1000, "rear": 6000}})
    assert again.value("anti_roll_bar") == {"front": 0, "rear": 6000}
    assert "anti_roll_bar.front = 1000: it has no enabled AntiRollBar" in left_out


def test_two_wings_give_the_same_force_and_moment_as_one(prefab):
    body, _ = pacejka(prefab)
    for z, lift in ((2, -0.25), (-2, -0.75)):
        prefab.add("MonoBehaviour", prefab.object("Wing", body, (0, 1, z)), liftCoefficient=lift)
    again, _ = applied(prefab.read(), {"wing.lift_coefficient": -2})
    assert (again.vehicle.wing.lift_coefficient, again.vehicle.wing.position) == (-2, (0, 1, -1))


def test_an_instance_in_a_scene_is_tuned_by_overrides(real, prefab):
    source, guid = real[0], "ab" * 16
    prefab.path = source.with_name("Track.unity")
    source.with_name(f"{source.name}.meta").write_text(f"guid: {guid}\n")
    modification = {"m_TransformParent": link(0), "m_Modifications": "[]"}
    origin = f"{{fileID: 100100000, guid: {guid}, type: 3}}"
    prefab.document(
        1001, "PrefabInstance", {"m_Modification": modification, "m_SourcePrefab": origin}
    )
    car, before = prefab.read(), source.read_bytes()
    assert car.vehicle == load(source).vehicle
    own = "arcade.maximum_turn" if car.model == "arcade" else "drivetrain.gear_ratios.0"
    changes = {own: 4, "rigidbody.center_of_mass.y": 0.25}
    again, left_out = applied(car, changes)
    assert {path: again.value(path) for path in changes} == changes
    assert (left_out, source.read_bytes()) == ("", before)
