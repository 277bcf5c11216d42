"""Files from public Unity projects, against values that were worked out independently."""

import json

import pytest

from physics.params import InputError, declared
from physics.paths import plain
from workbench.unity import patch_for, read_cars
from workbench.unity.project import read_project_settings

CURVE_NAMES = ("extremumSlip", "extremumValue", "asymptoteSlip", "asymptoteValue", "stiffness")


@pytest.fixture(scope="module")
def entries(shared):
    return json.loads((shared / "manifest.json").read_text("utf-8"))["files"]


def reason_to_refuse(entry):
    """Words that the refusal must hold, or none for a file with a self-contained car."""
    expected = entry["expected"]
    if expected.get("binary"):
        return "Force Text"
    if not expected["cars"]:
        return "no car"
    car = expected["cars"][0]
    if car["wheel_kind"] != "WheelCollider":
        return "" if "tutorial" in entry["file"] else "from a script"
    if entry["needs"] or "root_is_model_instance" in car:
        return "prefab instance"
    return "Unity 4" if "wheelDampingRate" not in car["wheels"][0] else ""


@pytest.fixture(scope="module")
def unity_files(entries):
    return [entry for entry in entries if entry["kind"] in ("prefab", "scene")]


@pytest.fixture(scope="module")
def cars(shared, unity_files):
    """Each self-contained car, with its entry."""
    found = [
        (car, expected, entry)
        for entry in unity_files
        if not reason_to_refuse(entry) and "tutorial" not in entry["file"]
        for car, expected in zip(
            read_cars(shared / entry["file"]), entry["expected"]["cars"], strict=True
        )
    ]
    assert len(found) >= 11
    return found


def test_bodies_have_the_expected_values(cars):
    for car, expected, _ in cars:
        body = car.vehicle.rigidbody
        assert (car.name, car.source.car) == (expected["name"], expected["rigidbody_file_id"])
        wanted = [expected[name] for name in ("mass", "drag", "angular_drag")]
        assert [body.mass, body.drag, body.angular_drag] == pytest.approx(wanted), car.name
        assert body.automatic_center_of_mass == expected.get(
            "implicit_com", body.automatic_center_of_mass
        )


def test_wheels_have_the_expected_values(cars):
    for car, expected, _ in cars:
        assert len(car.vehicle.wheels) == expected["wheel_count"]
        for wanted in expected["wheels"]:
            (wheel,) = [
                wheel
                for wheel in car.vehicle.wheels
                if wheel.mount == pytest.approx(wanted["position"], abs=1e-4)
            ]
            scale, spring = wanted["world_scale"][1], wheel.suspension_spring
            found = {
                "radius": wheel.radius / scale,
                "suspensionDistance": wheel.suspension_distance / scale,
                "spring": spring.spring,
                "damper": spring.damper,
                "targetPosition": spring.target_position,
                "mass": wheel.mass,
                "wheelDampingRate": wheel.wheel_damping_rate,
                "forceAppPointDistance": wheel.force_app_point_distance,
            }
            assert wheel.name == wanted["name"]
            assert found == pytest.approx({name: wanted[name] for name in found}), car.name
            assert wheel.transform.position == pytest.approx(wanted["transform_position"], abs=1e-4)
            for side in ("forward", "sideways"):
                curve = list(plain(getattr(wheel, f"{side}_friction")).values())[1:6]
                assert dict(zip(CURVE_NAMES, curve, strict=True)) == pytest.approx(wanted[side])


def test_standard_controllers_have_the_expected_values(cars):
    scripted = [(car, e["expected"]) for car, _, e in cars if "script_values" in e["expected"]]
    assert len(scripted) >= 2
    for car, expected in scripted:
        stored, controller = expected["script_values"]["CarController"], car.vehicle.car_controller
        assert car.value("rigidbody.center_of_mass") == stored["m_CentreOfMassOffset"]
        for name, field in declared(type(controller)).items():
            for key in field.spec.unity:
                unit = 0.44704 if key == "m_Topspeed" else 1
                assert getattr(controller, name) == pytest.approx(stored[key] * unit), key


def test_project_settings_have_the_expected_values(shared, entries):
    assets = [entry for entry in entries if entry["kind"] == "project settings"]
    assert assets
    for entry in assets:
        found = read_project_settings(shared / entry["file"]).values
        found["fixed_timestep_s"] = found.get("fixed_timestep")
        found["gravity"] = [found.get(f"gravity.{axis}") for axis in "xyz"]
        for name, wanted in entry["expected"].items():
            assert found[name] == pytest.approx(wanted, rel=1e-7), entry["file"]


def test_every_other_file_is_refused_for_the_right_reason(shared, unity_files):
    for entry in unity_files:
        if reason := reason_to_refuse(entry):
            with pytest.raises(InputError, match=reason):
                read_cars(shared / entry["file"])


def test_an_export_with_no_edit_is_byte_identical(cars):
    for car, _, _ in cars:
        patch = patch_for(car)
        assert (patch.after, patch.written, patch.left_out) == (
            car.source.file.read_bytes(),
            (),
            (),
        )


def test_a_radius_edit_changes_one_line_and_reads_back(cars, tmp_path):
    for car, _, _ in cars:
        patch = patch_for(car.with_values({"wheels.0.radius": 0.625}))
        lines = zip(patch.before.splitlines(), patch.after.splitlines(), strict=True)
        (changed,) = [new for old, new in lines if old != new]
        assert changed.startswith(b"  m_Radius: ")
        (copy := tmp_path / "Copy.PREFAB").write_bytes(patch.after)
        assert read_cars(copy)[0].value("wheels.0.radius") == pytest.approx(0.625)
