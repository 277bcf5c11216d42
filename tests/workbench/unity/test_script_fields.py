"""A script's serialized fields, and the overrides beside them."""

import pickle
import random
from math import inf

import pytest

from physics.car import paths
from physics.car.overrides import overrides_in
from tests.prefabs import CONTROLLER, link
from tests.workbench.unity.scripted import MEMBERS, scripted_car
from workbench import InputError
from workbench.cars.differences import grouped_differences, taken_from
from workbench.cars.merging import merged
from workbench.scripting.field_types import is_curve
from workbench.scripting.overrides import overrides_of

ENGINE = "scripts.Engine"


@pytest.fixture
def car(prefab):
    scripted_car(prefab)
    return prefab.read()


def test_fields_have_the_files_values_or_else_their_initialisers(car):
    values = car.value(ENGINE)
    power, added = values.pop("power"), values.pop("addedCurve")
    assert values == {
        "motorForce": 1500,
        "m_maxRPM": 7000,
        "hasABS": True,
        "drive": "Rear",
        "offset": {"x": 0, "y": -0.5, "z": 0.25},
        "span": {"x": 3, "y": 4},
        "axles": [{"motor": False, "bias": 0.75}, {"motor": True, "bias": 0.5}],
        "first": {"ratio": 3.5, "top": 0},
        "ratios": [3, 2, 1],
        "speeds": [10, -20],
        "precise": 0.1234567890123,
        "Grip": 1.25,
        "lift": 6,
        "added": -5,
        "addedRows": [1, 2.5],
    }
    assert [(key["time"], key["value"]) for key in power["keys"]] == [(0, 1), (1, 3), (2, 2)]
    assert (power["pre_wrap"], power["post_wrap"]) == ("clamp", "loop")
    assert car.value(f"{ENGINE}.power.keys.1.out_tangent") == inf
    assert [(key["value"], key["out_tangent"]) for key in added["keys"]] == [(1, 2), (5, 0)]


def test_attributes_say_how_a_field_is_shown_and_limit_nothing(car):
    force, rpm, precise, power = (
        paths.field_at(car.vehicle, f"{ENGINE}.{name}")
        for name in ("motorForce", "m_maxRPM", "precise", "power")
    )
    assert (force.label, rpm.label) == ("Motor Force", "Max RPM")
    assert (force.spec.header, force.spec.tip) == ("Engine", "How hard it pulls.")
    assert force.spec.slider == (0, 80) and precise.spec.hidden and not force.spec.hidden
    assert is_curve(power) and not is_curve(paths.field_at(car.vehicle, f"{ENGINE}.first"))
    assert car.with_values({f"{ENGINE}.motorForce": -1e20}).value(f"{ENGINE}.motorForce") == -1e20


@pytest.mark.parametrize(
    ("given", "read"), [("AllWheel",) * 2, ("all wheel", "AllWheel"), ("0", "Front"), (7, 7)]
)
def test_an_enum_takes_a_name_or_any_number(car, given, read):
    changed = car.with_values({f"{ENGINE}.drive": given})
    assert changed.value(f"{ENGINE}.drive") == read
    assert {pickle.loads(pickle.dumps(changed.vehicle))} == {changed.vehicle} != {car.vehicle}


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("Engine.drive", "Sideways", "one of Front, Rear, AllWheel"),
        ("Engine.motorForce", "inf", "motorForce is inf"),
        ("Engine.motorForse", 1, "nearest are scripts.Engine.motorForce"),
        ("Engin.motorForce", 1, "nearest are scripts.Engine.motorForce"),
        ("Engine.axles.2.motor", 1, "selects nothing"),
        ("Engine.span", "1,2,3", "give x, y"),
        ("pin.Engine.canDriv", 1, "nearest are scripts.pin.Engine.canDrive"),
        ("pin.Engin.canDrive", 1, "nearest are scripts.pin.Engine.canDrive"),
        ("start.Engine.gaer", 1, "unknown field"),
        ("run.Engin", 0, "nearest are scripts.run.Engine"),
        ("input.stear", "key:A", "nearest are scripts.input.steer"),
        ("pin.Engine.canDrive", "nan", "is nan"),
        ("Engine.canDrive", "ture", "use true or false"),
        ("start.Engine.drive", "Back", "one of Front, Rear, AllWheel"),
        ("frame_rate", 0, "use 1 to 1000"),
        ("pin", 1, "is a group"),
    ],
)
def test_a_wrong_path_or_value_is_refused(car, path, value, complaint):
    with pytest.raises(InputError, match=complaint):
        car.with_values({f"scripts.{path}": value})


def test_a_class_that_is_used_several_times_is_set_as_one_or_by_index(prefab):
    root, spring = prefab.car(), prefab.source("Strut", "public float spring;")
    for rate in (1, 2):
        prefab.script(spring, prefab.object("Strut", root), spring=rate)
    car = prefab.read()
    assert [car.value(f"scripts.Strut.{index}.spring") for index in (0, 1)] == [1, 2]
    with pytest.raises(InputError, match="differs"):
        car.value("scripts.Strut.spring")
    assert car.with_values({"scripts.Strut.spring": 5}).value("scripts.Strut.spring") == 5
    world = car.vehicle.code.world
    assert [world.components[k].path for k in world.scripts] == [
        "scripts.Strut.0",
        "scripts.Strut.1",
    ]


def test_inherited_fields_and_those_of_a_scriptable_object_have_paths(prefab):
    stats = prefab.source("Stats", "public float top;", "ScriptableObject")
    text = f"%YAML 1.1\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Script: {stats}\n  top: 33\n"
    asset = f"{{fileID: 11400000, guid: {prefab.asset('Fast.asset', text)}, type: 2}}"
    prefab.source("Machine", "[SerializeField] float size; public Stats stats;")
    prefab.script(prefab.source("Kart", base="Machine"), prefab.car(), size=2, stats=asset)
    assert prefab.read().value("scripts") == {"Kart": {"size": 2}, "Stats": {"top": 33}}


def test_a_broken_script_only_loses_its_fields(prefab):
    root = prefab.car()
    prefab.script(prefab.source("Good", "public int a;"), root, a=1)
    prefab.script(prefab.source("Bad", "public int b = ;"), root, b=1)
    car = prefab.read()
    assert car.value("scripts") == {"Good": {"a": 1}}
    assert any("Bad.cs:3" in note and "syntax error" in note for note in car.notes)


def test_overrides_come_and_go_in_any_order(car):
    texts = {
        "scripts.Engine.canDrive": "true",
        "scripts.pin.Mathf.PI": "3.5",
        "scripts.start.Engine.drive": "Front",
        "scripts.start.Engine.m_maxRPM": "2",
        "scripts.input.steer": "-axis:Turn",
        "scripts.run.Engine": "0",
    }
    changed = car.with_values(texts)
    found = overrides_of(changed.vehicle)
    assert repr(found.pins) == repr((("Engine.canDrive", True), ("Mathf.PI", 3.5)))
    assert repr(found.starts) == repr((("Engine.drive", "Front"), ("Engine.m_maxRPM", 2)))
    assert (found.inputs, found.runs) == ((("steer", "-axis:Turn"),), (("Engine", False),))
    assert (
        changed.value("scripts.pin.Engine.canDrive") is changed.value(f"{ENGINE}.canDrive") is True
    )
    assert changed == car.with_values(dict(reversed(texts.items())))
    assert changed.with_values(dict.fromkeys(texts, "none")) == car
    assert (car.value("scripts.enabled"), car.value("scripts.frame_rate")) == (None, 60)
    for a, b in ((car, changed), (changed, car)):
        differences = grouped_differences(a.vehicle, b.vehicle)
        assert len(differences) == len(texts)
        assert a.with_values(taken_from(b.vehicle, differences)) == b


def test_a_member_from_a_packages_base_class_can_be_pinned(prefab):
    prefab.script(prefab.source("Online", base="NetworkBehaviour"), prefab.car())
    car = prefab.read().with_values({"scripts.pin.Online.IsOwner": True})
    assert overrides_in(car.vehicle.scripts) == {"pin.Online.IsOwner": True}


@pytest.mark.parametrize(
    "change", [{"car_controller.motor_torque": 900}, {"model": "arcade"}, {"drivetrain": {}}]
)
def test_a_built_in_setting_hands_the_driving_over_with_a_note(car, change):
    changed = car.with_values(change)
    assert changed.value("scripts.enabled") is False and changed.vehicle.code is car.vehicle.code
    assert any("scripts.enabled is false" in note for note in set(changed.notes) - set(car.notes))
    assert car.with_values({"scripts.enabled": True, **change}).value("scripts.enabled") is True
    kept = car.with_values({**change, "scripts.enabled": None}).vehicle
    assert merged(car.vehicle, kept, car.vehicle) == kept


def test_the_stock_controller_runs_from_its_source_and_follows_the_centre_of_mass(prefab):
    fields = "public float m_FullTorqueOverAllWheels, m_MaximumSteerAngle;"
    source = prefab.source("CarController", f"{fields} public Vector3 m_CentreOfMassOffset;")
    prefab.script(source, prefab.car(), **CONTROLLER, other=link(0))
    car = prefab.read().with_values({"rigidbody.center_of_mass.y": -1})
    assert not car.vehicle.code.is_known and car.value("car_controller.motor_torque") == 1200
    assert car.value("scripts.CarController.m_CentreOfMassOffset.y") == -1


@pytest.mark.parametrize("seed", range(30))
def test_no_damage_to_a_script_or_its_values_keeps_the_car_from_opening(prefab, seed):
    chance = random.Random(seed)
    words = MEMBERS.split(" ")
    for _ in range(seed % 3):
        words[chance.randrange(len(words))] = chance.choice(words)
    odd = ["NaN", "-Infinity", "1e999", "[]", "x", "", (1, 2), [1, "[]"], {"m_Curve": 3}, "9" * 30]
    names = ("motorForce", "m_maxRPM", "drive", "offset", "power", "axles", "speeds", "first")
    scripted_car(prefab, " ".join(words), **{name: chance.choice(odd) for name in names})
    assert len(prefab.read().vehicle.wheels) == 4
