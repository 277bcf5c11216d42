"""Files from public Unity projects, against values that were worked out independently."""

import json
import re
import shutil
from dataclasses import replace
from math import dist

import numpy as np
import pytest
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

import workbench
from physics.car.paths import differences, leaves, plain
from physics.core.params import InputError, declared
from tests.workbench.unity.patching import patch_for
from workbench.unity import find_cars, read_cars
from workbench.unity.project import read_project_settings

CURVE_NAMES = ("extremumSlip", "extremumValue", "asymptoteSlip", "asymptoteValue", "stiffness")


@pytest.fixture(scope="module")
def entries(shared):
    return json.loads((shared / "manifest.json").read_text("utf-8"))["files"]


def reason_to_refuse(entry):
    """Words that the refusal must hold, or none for a file with a car."""
    expected = entry["expected"]
    if expected.get("binary"):
        return "Force Text"
    return "" if expected["cars"] else "no car"


@pytest.fixture(scope="module")
def unity_files(entries):
    return [entry for entry in entries if entry["kind"] in ("prefab", "scene")]


@pytest.fixture(scope="module")
def every_car(shared, unity_files):
    """Each car, with what is expected of it and its file's entry."""
    found = []
    for entry in unity_files:
        if not reason_to_refuse(entry):
            read = sorted(read_cars(shared / entry["file"]), key=lambda car: car.name)
            wanted = sorted(entry["expected"]["cars"], key=lambda car: car["name"])
            found += [(car, each, entry) for car, each in zip(read, wanted, strict=True)]
    assert len(found) >= 25
    return found


@pytest.fixture(scope="module")
def cars(every_car):
    return [found for found in every_car if found[1]["wheel_kind"] == "WheelCollider"]


def test_bodies_have_the_expected_values(cars, shared):
    for car, expected, entry in cars:
        body = car.vehicle.rigidbody
        assert car.name == expected["name"]
        assert car.source.car.split(":")[-1] == expected["rigidbody_file_id"]
        assert any("inactive in the file" in note for note in car.notes) != expected["active"]
        wanted = [expected[name] for name in ("mass", "drag", "angular_drag")]
        assert [body.mass, body.drag, body.angular_drag] == pytest.approx(wanted), car.name
        # Before Unity 2022.2 it is automatic, unless the Standard Assets CarController sets it.
        stored = (shared / entry["project_root"] / expected["rigidbody_defined_in"]).read_bytes()
        default = b"m_CentreOfMassOffset" not in stored
        assert body.automatic_center_of_mass == expected.get("implicit_com", default), car.name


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
            assert found == pytest.approx({name: wanted.get(name, 0) for name in found}), car.name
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


def test_an_export_with_no_edit_is_byte_identical(every_car):
    for car, _, _ in every_car:
        patch = patch_for(car)
        assert (patch.after, patch.written, patch.left_out) == (
            car.source.file.read_bytes(),
            (),
            (),
        )


def test_a_search_finds_each_file_with_a_car(shared, unity_files):
    found = {
        each.file: (len(each.cars), bool(each.problem)) for each in find_cars(shared / "unity")
    }
    assert found == {
        shared / entry["file"]: (
            entry["expected"].get("car_count", 0),
            "binary" in entry["expected"],
        )
        for entry in unity_files
        if reason_to_refuse(entry) != "no car"
    }


def test_every_car_drives_for_twenty_seconds(every_car):
    for car, _, entry in every_car:
        t = np.arange(round(20 / car.value("simulation.fixed_timestep")))
        t = t * 20 / len(t)
        run = workbench.simulate(
            car, 20, throttle=1.0 * (t < 16), brake=1.0 * (t >= 16), steer=0.2 * np.sin(t) * (t > 5)
        )
        assert all(np.isfinite(run[name]).all() for name in run), entry["file"]
        assert run["speed"].max() > 1 or not car.value("rigidbody.use_gravity"), entry["file"]


@pytest.fixture(scope="module")
def copies(shared, tmp_path_factory):
    return shutil.copytree(shared / "unity", tmp_path_factory.mktemp("copies") / "unity").parent


ADDED_OVERRIDE = re.compile(
    rb" +- target: \{fileID: -?\d+, guid: \w{32}, type: \d\}(\r?\n) +propertyPath: [\w.]+\1"
    rb" +value: \S+\1 +objectReference: \{fileID: 0\}\1"
)
NUMBER = re.compile(rb"(?<=: )-?[\d.]+(?:e[-+]?\d+)?")


def changed_numbers(patch):
    """Fails unless the files differ only in numbers and in whole new overrides."""
    old = {entry[0] for entry in ADDED_OVERRIDE.finditer(patch.before)}
    kept = {entry.rpartition(b"value:")[0] for entry in old}
    after = ADDED_OVERRIDE.sub(
        lambda e: e[0] * (e[0].rpartition(b"value:")[0] in kept), patch.after
    )
    assert NUMBER.sub(b"", after) == NUMBER.sub(b"", patch.before)
    pairs = zip(NUMBER.findall(patch.before), NUMBER.findall(after), strict=True)
    return sum(a != b for a, b in pairs)


def test_random_edits_are_read_back_and_change_nothing_else(cars, copies):
    for index, (car, _, entry) in enumerate(cars):
        moved = replace(car, source=replace(car.source, file=copies / entry["file"]))
        numbers = [name for name, value in leaves(car.vehicle).items() if isinstance(value, float)]
        edits = st.dictionaries(
            st.sampled_from(numbers), st.floats(0.0625, 0.875, width=32), min_size=6, max_size=30
        )
        few = settings(max_examples=3, deadline=None, database=None, phases=[Phase.generate])
        seed(index)(few(given(st.just(moved), edits)(check_round_trip)))()


def check_round_trip(car, edits):
    path, tuned = car.source.file, car.with_values(edits)

    patch = patch_for(tuned)

    path.with_stem("Tuned").write_bytes(patch.after)
    (back,) = [
        c.vehicle for c in read_cars(path.with_stem("Tuned")) if c.source.car == car.source.car
    ]
    # A moved wheel can take another place in the list, and names may repeat.
    wheels = [
        min(back.wheels, key=lambda found: (found.name != w.name, dist(found.mount, w.mount)))
        for w in tuned.vehicle.wheels
    ]
    back = replace(back, wheels=tuple(wheels))
    written, left_out = ({c.path for c in rows} for rows in (patch.written, patch.left_out))
    edited = {name[:-1] for name in written}
    guessed = tuple(f"{name}." for name in car.report.guessed_fields)
    for name, (wanted, found) in differences(tuned.vehicle, back).items():
        if name in left_out or np.float32(wanted) == np.float32(found):
            continue
        if name not in written and f"{name}.".startswith(guessed):
            continue  # A guess follows the values that it was made from.
        # The axes of a turned point are stored mixed, so rounding can reach the other two.
        assert name in written or (name[-2] == "." and name[:-1] in edited), name
        assert found == pytest.approx(wanted, rel=1e-6, abs=1e-5), name
    assert changed_numbers(patch) <= sum(4 if n[-2] == "." else 2 for n in written)
