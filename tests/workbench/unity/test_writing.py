import codecs
import difflib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from physics.car.paths import differences, leaves
from physics.core.params import InputError
from tests.readers.damage import seeded
from tests.workbench.unity.patching import patch_for
from workbench.unity import read_cars
from workbench.unity.changes import Change
from workbench.unity.diffs import unified_diff
from workbench.unity.floats import single, spelled

ENCODINGS = {
    "plain": lambda data: data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "bom": lambda data: codecs.BOM_UTF8 + data,
    "no last line end": lambda data: data.rstrip(),
    "wide characters": lambda data: data.replace(b"  m_Mass", "  tag: Ⅲ🚗\n  m_Mass".encode()),
    "stray bytes": lambda data: data.replace(b"  m_Mass", b"  tag: \xe9\x01\n  m_Mass"),
}


def patched(path, values):
    return patch_for(read_cars(path)[0].with_values(values))


def changed_lines(patch):
    pairs = zip(patch.before.splitlines(), patch.after.splitlines(), strict=True)
    return [new.decode().strip() for old, new in pairs if old != new]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_only_the_characters_of_a_changed_value_are_replaced(kart, encoding):
    data = ENCODINGS[encoding](kart.read_bytes())
    kart.write_bytes(data)

    untouched, heavier = patched(kart, {}), patched(kart, {"rigidbody.mass": 1234.5})

    assert (untouched.after, untouched.diff, untouched.written) == (data, "", ())
    assert heavier.after == data.replace(b"m_Mass: 900", b"m_Mass: 1234.5")
    assert (heavier.written, heavier.left_out) == ((Change("rigidbody.mass", 900, 1234.5),), ())
    assert kart.read_bytes() == data


def test_a_value_that_is_the_same_32_bit_float_keeps_its_old_spelling(kart):
    patch = patched(kart, {"rigidbody.drag": 0.0200000001})
    assert (patch.after, patch.written) == (patch.before, ())


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (1500.0, "1500"),
        (1 / 3, "0.33333334"),
        (-0.0, "0"),
        (2.9802322e-8, "0.000000029802322"),
        (1e8, "100000000"),
        (3.4028235e38, "3.4028235e+38"),
    ],
)
def test_numbers_are_spelled_as_unity_spells_them(number, text):
    assert spelled(number) == text


@pytest.mark.parametrize(
    ("values", "lines"),
    [
        ({"wheels.rear.sideways_friction.stiffness": 0.8}, ["m_Stiffness: 0.8"] * 2),
        ({"wheels.0.radius": 0.35}, ["m_Radius: 0.175"]),
        ({"wheels.0.center.y": 0.1}, ["m_Center: {x: 0, y: 0.05, z: 0}"]),
        ({"wheels.0.transform.position.z": 1.5}, ["m_LocalPosition: {x: -0.75, y: 0.15, z: -0.4}"]),
        ({"colliders.0.size.z": 4}, ["m_Size: {x: 1.6, y: 0.8, z: 4}"]),
        ({"colliders.0.center.y": 0.5}, ["m_Center: {x: 0, y: 0.5, z: 0}"]),
        ({"rigidbody.drag": 0.3}, ["m_LinearDamping: 0.3"]),
        ({"rigidbody.use_gravity": False}, ["m_UseGravity: 0"]),
        ({"rigidbody.constraints.freeze_rotation.z": True}, ["m_Constraints: 64"]),
        ({"rigidbody.center_of_mass.y": 0.1}, ["m_CentreOfMassOffset: {x: 0, y: 0.1, z: -0.1}"]),
        ({"car_controller.top_speed": 50}, ["m_Topspeed: 180"]),
        ({"car_controller.drive_type": "four_wheel_drive"}, ["m_CarDriveType: 2"]),
    ],
    ids=lambda case: next(iter(case)) if isinstance(case, dict) else "",
)
def test_an_edit_changes_exactly_its_own_lines(kart, values, lines):
    patch = patched(kart, values)
    assert (changed_lines(patch), patch.notes) == (lines, ())


@pytest.mark.parametrize("changed", [[0], [29], [5, 6], [5, 12], [5, 13], [1, 15, 17, 28]])
def test_the_diff_agrees_with_difflib_where_no_line_repeats(changed):
    old = [f"line {index}\n" for index in range(30)]
    new = [line.upper() if index in changed else line for index, line in enumerate(old)]
    ours = unified_diff("Car", "".join(old).encode(), "".join(new).encode())
    assert ours == "".join(difflib.unified_diff(old, new, "a/Car", "b/Car"))


def test_the_diff_holds_only_changed_values_though_the_wheels_are_alike(kart):
    diff = patched(kart, {"wheels.front.mass": 30}).diff.splitlines()
    assert diff[:2] == ["--- a/Kart.prefab", "+++ b/Kart.prefab"]
    assert [line for line in diff[2:] if line[0] in "+-"] == ["-  m_Mass: 15", "+  m_Mass: 30"] * 2


def test_setting_the_inertia_also_turns_its_switch_off(kart):
    tensor = {"inertia_tensor": (900, 1000, 300), "inertia_tensor_rotation": (0, 90, 0)}
    assert changed_lines(patched(kart, {"rigidbody": tensor})) == [
        "m_InertiaTensor: {x: 900, y: 1000, z: 300}",
        "m_InertiaRotation: {x: 0, y: 0.70710677, z: 0, w: 0.70710677}",
        "m_ImplicitTensor: 0",
    ]


def test_a_centre_of_mass_keeps_its_automatic_place_on_the_other_axes(prefab):
    prefab.add("BoxCollider", prefab.car("Car", {"m_CenterOfMass": (9, 9, 9), "m_ImplicitCom": 1}))
    patch = patched(prefab.save(), {"rigidbody.center_of_mass.z": 0.2})
    assert changed_lines(patch) == ["m_CenterOfMass: {x: 0, y: 0.7, z: 0.2}", "m_ImplicitCom: 0"]


def test_a_controller_is_given_the_automatic_centre_of_mass_as_a_number(kart):
    patch = patched(kart, {"rigidbody.automatic_center_of_mass": True})
    assert changed_lines(patch) == ["m_CentreOfMassOffset: {x: 0, y: 0.7, z: 0}"]
    assert "always sets the centre of mass" in patch.notes[0]


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("car_controller.brake_bias", 0.7, "no such setting"),
        ("car_controller.brake_torque", 1e39, "too large"),
        ("simulation.steps_above_threshold", 3, "only a script"),
        ("simulation.fixed_timestep", 0.01, "Project Settings > Time"),
        ("physics_material.bounciness", 0.5, "an asset of its own"),
        ("wheels.1.name", "Other", "rename"),
        ("wheels.1.transform.rotation.y", 10, "turn the wheel"),
        ("colliders.0.rotation.x", 10, "rotation in Unity"),
        ("colliders.1", {"shape": "sphere"}, "add or remove"),
        ("wheels.4", {"name": "Spare"}, "add or remove"),
    ],
)
def test_what_the_file_cannot_hold_is_listed(kart, path, value, reason):
    patch = patched(kart, {path: value})
    (sentence,) = patch.notes
    assert path in sentence and reason in sentence
    assert (patch.after, patch.written) == (patch.before, ())


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("rigidbody.center_of_mass.y", "before Unity 2022.2"),
        ("car_controller.motor_torque", "no known controller"),
        ("colliders.0.size.x", "is a guess"),
    ],
)
def test_a_guessed_value_has_nowhere_to_go(prefab, path, reason):
    prefab.car()
    patch = patched(prefab.save(), {path: 0.123})
    assert any(f"{path} = 0.123" in line and reason in line for line in patch.notes)
    assert patch.after == patch.before


def test_what_is_left_out_has_its_path_and_both_values(kart):
    (car,) = read_cars(kart)
    changes = {"simulation.steps_above_threshold": 3, "wing": {}, "colliders": []}
    tuned = car.with_values(changes)
    assert {c.path: (c.old, c.new) for c in patch_for(tuned).left_out} == {
        "simulation.steps_above_threshold": (1, 3),
        "wing": (None, tuned.vehicle.wing),
        "colliders.0": (car.vehicle.colliders[0], None),
    }


def test_the_handbrake_is_written_with_a_warning(kart):
    patch = patched(kart, {"car_controller.handbrake_torque": 700})
    assert changed_lines(patch) == ["m_MaxHandbrakeTorque: 700"]
    assert "replaces it" in patch.notes[0]


def test_moving_a_wheel_never_moves_anything_else(prefab):
    body = prefab.body()
    axle = prefab.object("Axle", body, (0, 0, 1))
    prefab.add("WheelCollider", axle, m_Center=(-1, 0, 0))
    prefab.add("WheelCollider", axle, m_Center=(1, 0, 0))
    prefab.add("WheelCollider", body, m_Center=(0, 0, -1))
    patch = patched(prefab.save(), {"wheels.all.transform.position.y": 0.5})
    assert (patch.after, len(patch.left_out)) == (patch.before, 3)


def test_removing_a_collider_does_not_give_its_place_to_the_next(prefab):
    body = prefab.car()
    prefab.add("BoxCollider", body)
    prefab.add("BoxCollider", body, m_Size=(1, 1, 1))
    patch = patched(prefab.save(), {"colliders": prefab.read().vehicle.colliders[1:]})
    (sentence,) = patch.notes
    assert patch.after == patch.before and "keeps its own colliders.0" in sentence


def test_wheels_that_changed_places_are_still_matched(kart):
    car = read_cars(kart)[0].with_values({"wheels.0.transform.position.z": -3, "wheels.0.mass": 9})
    kart.write_bytes(patch_for(car).after)
    assert read_cars(kart)[0].vehicle.wheels[-1].name == "FL"
    assert patch_for(car).diff == ""


def test_only_the_chosen_car_of_several_is_changed(prefab):
    prefab.car()
    prefab.car()
    second = read_cars(prefab.save())[1]
    prefab.path.write_bytes(patch_for(second.with_values({"rigidbody.mass": 5})).after)
    assert [car.value("rigidbody.mass") for car in read_cars(prefab.path)] == [900, 5]


def test_a_car_needs_its_source(kart):
    (car,) = read_cars(kart)
    with pytest.raises(InputError, match="not read from a Unity"):
        patch_for(replace(car, source=None))
    kart.write_bytes(kart.read_bytes().replace(b"&102", b"&902"))
    with pytest.raises(InputError, match="no longer in this file"):
        patch_for(car)
    kart.unlink()
    with pytest.raises(InputError, match=r"Kart\.prefab: cannot read it"):
        patch_for(car)


@settings(seeded, max_examples=40)
@given(data=st.data())
def test_every_edit_is_read_back_or_listed(kart, data):
    (car,) = read_cars(kart)
    numbers = [path for path, value in leaves(car.vehicle).items() if isinstance(value, float)]
    edits = data.draw(st.dictionaries(st.sampled_from(numbers), st.floats(0.01, 0.9), max_size=12))
    tuned = car.with_values(edits)

    patch = patch_for(tuned)

    copy = kart.with_name("Copy.prefab")
    copy.write_bytes(patch.after)
    back = read_cars(copy)[0].vehicle
    by_name = {wheel.name: wheel for wheel in back.wheels}
    back = replace(back, wheels=tuple(by_name[wheel.name] for wheel in car.vehicle.wheels))
    for path, (wanted, found) in differences(tuned.vehicle, back).items():
        if path not in [change.path for change in patch.left_out]:
            assert found == pytest.approx(single(wanted), rel=1e-6, abs=1e-5), path
    assert len(changed_lines(patch)) <= len(patch.written)
