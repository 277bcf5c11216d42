import pytest

from physics.core.params import InputError
from workbench.unity import read_cars


def refusal(path):
    with pytest.raises(InputError) as caught:
        read_cars(path)
    message = str(caught.value)
    assert message.startswith(f"{path}: ") and message.count(str(path)) == 1
    assert "\n" not in message
    return message


@pytest.mark.parametrize(
    ("data", "remedy"),
    [
        (b"\0\0\x12\x34\0\0\0\x0f5.0.2f1\0\xff", "Force Text"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "git lfs pull"),
        (b"", "empty"),
        (b"mass = 1200\n", "%YAML"),
        ("%YAML 1.1\n".encode("utf-16"), "save it as UTF-8"),
        (b"%YAML 1.1\r--- !u!1 &1\r", "LF or CRLF"),
        (b"%YAML 1.1\n", "no car"),
    ],
)
def test_a_file_of_another_kind_gets_its_own_remedy(kart, data, remedy):
    kart.write_bytes(data)
    assert remedy in refusal(kart)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("m_Mass: 900", "m_Mass: -5", "m_Mass: mass is -5 kg; use"),
        ("m_Mass: 900", "m_Mass: NaN", "m_Mass: mass is nan"),
        ("m_Mass: 900", "m_Mass: 1,5", "m_Mass: '1,5' is not a number"),
        ("m_Mass: 900", "m_Mass: 1_500", "is not a number"),
        ("m_Mass: 900", "m_Mass: 900: 1", "broken YAML"),
        ("targetPosition: 0.4", "targetPosition: 1.5", "target_position is 1.5"),
        ("m_CarDriveType: 1", "m_CarDriveType: 7", "drive_type is 7; use 0"),
        ("m_SpeedType: 1", "m_SpeedType: 2", "1 (km/h)"),
        ("m_Center: {x: 0, y: 0, z: 0}", "m_Center: 0", "is no vector"),
        ("m_LocalScale: {x: 2", "m_LocalScale: {x: Infinity", "m_LocalScale.x"),
        ("m_Father: {fileID: 101}", "m_Father: {fileID: 999}", "999 or its transform is missing"),
        ("  m_Mass: 900", "<<<<<<< HEAD\n  m_Mass: 900", "merge conflict"),
        ("--- !u!54 &102", "--- !u!54", "header is broken"),
        ("--- !u!54 &102", "--- !u!54 &101", "two objects have the id 101"),
    ],
)
def test_a_bad_value_is_named_with_its_line(kart, old, new, cause):
    text = kart.read_text()
    kart.write_text(text.replace(old, new, 1))
    line = text[: text.index(old)].count("\n") + 1
    message = refusal(kart)
    assert cause in message and f"line {line}: " in message


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("m_Father: {fileID: 0}", "m_Father: {fileID: 104}", "circle"),
        ("m_Mass: 900", "m_Mass: " + "[" * 5000, "broken YAML"),
        ("  m_Mass: 900\n", "", "no m_Mass"),
    ],
    ids=["circle", "nesting", "no mass"],
)
def test_a_damaged_object_is_refused(kart, old, new, cause):
    kart.write_text(kart.read_text().replace(old, new, 1))
    assert cause in refusal(kart)


def test_a_file_that_ends_in_the_middle_of_a_wheel_is_refused(kart):
    text = kart.read_text()
    kart.write_text(text[: text.rindex("m_Mass: 15") + len("m_Mass: 1")])
    assert "cut short" in refusal(kart)


@pytest.mark.parametrize("count", [1, 17])
def test_a_car_has_two_to_sixteen_wheels(prefab, count):
    body = prefab.body()
    for index in range(count):
        prefab.wheel("Wheel", body, (0, 0, index))
    assert f"has {count} enabled WheelCollider" in refusal(prefab.save())


def test_wheels_without_a_body_are_no_car(prefab):
    prefab.wheels(prefab.object("Axles"))
    assert "no Rigidbody" in refusal(prefab.save())


def test_script_wheels_are_recognised(prefab):
    prefab.add("MonoBehaviour", prefab.object("Hub", prefab.body()), suspensionTravel=0.2)
    assert "wheels from a script" in refusal(prefab.save())


def test_a_scene_of_instances_says_where_to_look(prefab):
    prefab.instance()
    assert "put that prefab and its .meta file under Assets" in refusal(prefab.save())


def test_a_variant_is_not_read_without_its_base(prefab):
    root = prefab.instance()
    prefab.add("Rigidbody", root)
    prefab.wheels(root)
    assert "built on a prefab instance" in refusal(prefab.save())


def test_a_wheel_under_an_instance_is_not_dropped_or_misplaced(prefab):
    prefab.wheel("Fifth", prefab.instance(prefab.car()), (0, 0, 0))
    assert "built on a prefab instance" in refusal(prefab.save())
