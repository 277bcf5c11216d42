"""Prefab instances: each trap in a small file of its own."""

import difflib
from pathlib import Path

import numpy as np
import pytest

import workbench
from physics.core.params import InputError
from physics.tyres.curves import CurveType
from tests.workbench.unity.patching import patch_for
from workbench.unity import read_cars
from workbench.unity.sources import DEEPEST_NESTING

MODEL_OBJECT, MODEL_TRANSFORM = 919132149155446097, -8679921383154817045
OLD_CURVE = {
    "extremumSlip": 1,
    "extremumValue": 20000,
    "asymptoteSlip": 2,
    "asymptoteValue": 10000,
    "stiffnessFactor": 1,
}
UNITY_4_WHEEL = {
    "m_ForwardFriction": OLD_CURVE,
    "m_SidewaysFriction": OLD_CURVE,
    "m_WheelDampingRate": None,
    "m_ForceAppPointDistance": None,
    "m_Mass": 1,
    "m_SuspensionSpring": {"spring": 35, "damper": 0.5, "targetPosition": 0},
}


def nested_id(source, instance):
    return (source ^ instance) & (2**63 - 1)


def applied(file, values, index=0):
    patch = patch_for(read_cars(file.path)[index].with_values(values))
    file.path.write_bytes(patch.after)
    return patch


def changes(patch):
    return [line[0] + line[1:].strip() for line in patch.diff.splitlines()[2:] if line[0] in "+-"]


@pytest.mark.parametrize("old", [False, True])
def test_overrides_reach_names_transforms_and_values(prefab, ids, scene, old):
    overrides = [
        (-ids["root"], "m_Name", '"EVO\\u2162"'),
        (ids["root"], "m_LocalScale.y", 2),
        (ids["FL"], "m_LocalPosition.z", 1.25),
        (ids["FL wheel"], "m_SuspensionSpring.spring", 123),
        (ids["FL wheel"], "m_Mass", 7),
        (-ids["RR"], "m_IsActive", 0),
        (404, "m_Mass", 1),
    ]
    scene.place(prefab, overrides, old=old)
    car = scene.read()
    left, right, _ = car.vehicle.wheels
    assert (car.name, car.value("rigidbody.mass")) == ("EVOⅢ", 900)
    assert (left.radius, left.mass, left.mount) == (0.6, 7, (-0.8, 0.8, 1.25))
    assert (left.suspension_spring.spring, right.suspension_spring.spring) == (123, 30000)
    assert "Car.prefab" in car.report.read[0]


def test_the_outermost_layer_wins_and_is_the_one_written(prefab, ids, scene):
    variant, body = prefab.beside("Variant.prefab"), ids["body"]
    inner = variant.place(prefab, [(body, "m_Mass", 1000), (body, "m_Drag", 0.5)])
    scene.place(variant, [(nested_id(body, inner), "m_Mass", 1100)])
    sources = {path: path.read_bytes() for path in (prefab.path, variant.save())}
    assert [scene.read().value(f"rigidbody.{name}") for name in ("mass", "drag")] == [1100, 0.5]

    assert changes(applied(scene, {"rigidbody.mass": 1200})) == ["-value: 1100", "+value: 1200"]
    assert changes(applied(scene, {"rigidbody.drag": 0.25})) == [
        f"+- target: {variant.reference(nested_id(body, inner))}",
        "+propertyPath: m_Drag",
        "+value: 0.25",
        "+objectReference: {fileID: 0}",
    ]
    (car,) = read_cars(scene.path)
    assert [car.value("rigidbody.mass"), car.value("rigidbody.drag")] == [1200, 0.25]
    assert sources == {path: path.read_bytes() for path in sources}


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("entries", [0, 1])
def test_new_overrides_follow_the_files_line_ends(prefab, ids, scene, line_end, entries):
    scene.place(prefab, [(-ids["root"], "m_Name", "Mine")] * entries)
    scene.path.write_bytes(scene.save().read_bytes().replace(b"\n", line_end))
    patch = applied(scene, {"wheels.front.radius": 0.5})
    assert patch.after.count(line_end) == patch.after.count(b"\n") == patch.before.count(b"\n") + 8
    assert [wheel.radius for wheel in read_cars(scene.path)[0].vehicle.wheels] == [
        0.5,
        0.5,
        0.3,
        0.3,
    ]
    old, new = (data.decode().splitlines(True) for data in (patch.before, patch.after))
    expected = difflib.unified_diff(old, new, "a/Track.unity", "b/Track.unity")
    assert patch.diff == "".join(expected)


def test_a_new_override_does_not_land_inside_a_quoted_name(prefab, ids, scene):
    scene.place(prefab, [(-ids["root"], "m_Name", "'Two\n\n        lines\n\n'")])
    scene.save()
    applied(scene, {"rigidbody.mass": 5})
    (car,) = read_cars(scene.path)
    assert (car.name, car.value("rigidbody.mass")) == ("Two\nlines\n", 5)


def test_an_override_under_a_newer_name_wins(prefab, ids, scene):
    newer = {"m_LinearDamping": 0.5, "m_ImplicitCom": 0, "m_CenterOfMass.y": 0.25}
    scene.place(prefab, [(ids["body"], *each) for each in newer.items()])
    body = scene.read().vehicle.rigidbody
    assert (body.drag, body.center_of_mass) == (0.5, (0, 0.25, 0))
    applied(scene, {"rigidbody.center_of_mass.z": 0.125})
    assert read_cars(scene.path)[0].vehicle.rigidbody.center_of_mass == (0, 0.25, 0.125)


def test_instances_of_one_prefab_keep_their_own_keys_and_values(prefab, ids, scene):
    # These two ids make Unity's rule give one instance's Rigidbody the id of the other's wheel.
    first = scene.place(prefab, file_id=8)
    scene.place(
        prefab, [(-ids["root"], "m_IsActive", 0)], file_id=8 ^ ids["body"] ^ ids["FL wheel"]
    )
    keys = [car.source.car for car in read_cars(scene.save())]
    scene.stub(first, ids["root"])
    scene.save()
    applied(scene, {"rigidbody.mass": 5}, index=1)
    cars = read_cars(scene.path)
    assert [car.source.car for car in cars] == keys and len(set(keys)) == 2
    assert [(car.value("rigidbody.mass"), len(car.vehicle.wheels)) for car in cars] == [
        (900, 4),
        (5, 4),
    ]
    assert prefab.read().source.car == str(ids["body"])


def test_a_damaged_car_leaves_the_others_open(prefab, ids, scene):
    scene.place(prefab, [(ids["body"], "m_Mass", -5)])
    scene.place(prefab)
    assert any("Track.unity: line 10: m_Mass" in note for note in scene.read().report.ignored)


def test_a_variant_adds_a_body_and_nested_wheels_to_its_base(prefab):
    base, wheel = prefab.beside("Base.prefab"), prefab.beside("Wheel.prefab")
    shell, hub = base.object("Shell", scale=(2, 2, 2)), wheel.object("Hub")
    wheel.add("WheelCollider", hub)
    base.save(), wheel.save()
    root = prefab.stub(prefab.place(base), shell)
    prefab.add("Rigidbody", root)
    for z in (1, -1):
        prefab.place(wheel, [(hub, "m_LocalPosition.z", z)], parent=root)
    car = prefab.read()
    assert [(w.radius, w.mount.z) for w in car.vehicle.wheels] == [(0.6, 2), (0.6, -2)]
    patch = applied(prefab, {"rigidbody.mass": 5, "wheels.1.transform.position.z": -3})
    assert changes(patch) == ["-m_Mass: 900", "+m_Mass: 5", "-value: -1", "+value: -1.5"]


def test_a_nested_prefab_without_wheels_gives_its_colliders(prefab):
    bumper = prefab.beside("Bumper.prefab")
    bumper.add("SphereCollider", bumper.object("Bumper", at=(0, 0, 2)))
    bumper.save()
    prefab.place(bumper, parent=prefab.object("Front", prefab.car(), at=(0, 1, 0)))
    assert prefab.read().vehicle.colliders[0].center == (0, 1, 2)


def test_removed_components_and_objects_are_gone(prefab, ids, scene):
    prefab.wheel("Twin", ids["RR"], (0.3, 0, 0))
    prefab.save()
    scene.place(prefab, m_RemovedComponents=[ids["RL wheel"]], m_RemovedGameObjects=[-ids["RR"]])
    assert [wheel.name for wheel in scene.read().vehicle.wheels] == ["FL", "FR"]


def test_arrays_and_references_are_overridden(prefab, ids, scene):
    listed = [f"{{fileID: {ids[f'{name} wheel']}}}" for name in ("FL", "FR", "RL", "RR")]
    script = prefab.controller(ids["root"], m_WheelColliders=listed)
    prefab.save()
    rear = [nested_id(ids["RR wheel"], 77)]
    scene.place(prefab)
    scene.place(prefab, [(script, "m_WheelColliders.Array.size", 2)])
    scene.place(prefab, [(script, "m_WheelColliders.Array.data[0]", rear)], file_id=77)
    odd = [any("first two wheels" in n for n in car.notes) for car in read_cars(scene.save())]
    assert odd == [False, True, True]


@pytest.mark.parametrize(
    ("meta", "root"),
    [
        ("", (MODEL_TRANSFORM, MODEL_OBJECT)),
        (None, (MODEL_TRANSFORM, MODEL_OBJECT)),
        (
            "  fileIDToRecycleName:\n    100002: //RootNode\n    400002: //RootNode\n",
            (400002, 100002),
        ),
    ],
    ids=["new", "no meta", "old"],
)
def test_a_car_on_a_models_root_is_read_but_a_wheel_inside_is_not_guessed(scene, meta, root):
    model = scene.beside("car.fbx")
    instance = scene.place(model, [(root[0], "m_LocalScale.y", 2), (root[1], "m_Name", "Rover")])
    stub = scene.stub(instance, *root)
    scene.add("Rigidbody", stub)
    scene.wheels(stub)
    scene.save()
    if meta is not None:
        Path(f"{model.path}.meta").write_text(f"guid: {model.guid}\nModelImporter:\n{meta}")
    car = scene.read()
    assert (car.name, car.value("wheels.all.radius")) == ("Rover", 0.6)
    assert any("root of a model" in guess for guess in car.report.guessed)
    scene.wheel("Fifth", scene.stub(instance, 400000), (0, 0, 0))
    with pytest.raises(InputError, match="inside a model"):
        scene.read()


def test_a_unity_4_copy_counts_once_and_stays_equal_to_its_override(prefab, ids, scene):
    instance = scene.place(prefab, [(ids["body"], "m_Mass", 900)], old=True)
    for line in prefab.lines[2:]:
        scene.lines.append(line)
        if line.startswith("---"):
            original = prefab.reference(line.partition("&")[2])
        elif not line.startswith(" "):
            scene.lines.append(f"  m_PrefabParentObject: {original}")
            scene.lines.append(f"  m_PrefabInternal: {{fileID: {instance}}}")
    assert scene.read().source.car == str(ids["body"])
    patch = applied(scene, {"rigidbody.mass": 5})
    assert changes(patch) == ["-value: 900", "+value: 5", "-m_Mass: 900", "+m_Mass: 5"]
    patch = applied(scene, {"rigidbody.drag": 0.5})
    assert {"+propertyPath: m_Drag", "+value: 0.5", "+m_Drag: 0.5"} < set(changes(patch))


def test_a_unity_4_car_of_one_kilogram_launches_like_a_road_car(prefab):
    prefab.car(rigidbody={"m_Mass": 1, "m_Drag": 0}, collider=UNITY_4_WHEEL)
    car = prefab.read()
    assert car.vehicle.wheels[0].sideways_friction.curve is CurveType.LEGACY
    assert "wheels.0.wheel_damping_rate" in car.report.guessed_fields
    assert any("no preload" in guess for guess in car.report.guessed)
    run = workbench.simulate(car, 2, throttle=1)
    assert np.isfinite(run["speed"]).all() and 4 < run["speed"][-1] < 10


@pytest.mark.parametrize(
    ("data", "remedy"), [(b"\0\0\0", "Force Text"), (b"version https://git-lfs", "git lfs pull")]
)
def test_a_source_that_cannot_be_read_is_named(prefab, ids, scene, data, remedy):
    scene.place(prefab)
    prefab.path.write_bytes(data)
    with pytest.raises(InputError, match=rf"Car\.prefab.*{remedy}"):
        scene.read()


def test_a_prefab_that_contains_itself_is_refused(prefab, scene):
    other = prefab.beside("Other.prefab")
    prefab.place(other), other.place(prefab), scene.place(prefab)
    prefab.save(), other.save()
    with pytest.raises(InputError, match="contains itself"):
        scene.read()


def test_nesting_has_a_limit(prefab, ids):
    layers = [prefab]
    for depth in range(DEEPEST_NESTING + 1):
        layers.append(prefab.beside(f"Layer{depth}.prefab"))
        layers[-1].place(layers[-2])
        layers[-1].save()
    assert layers[-2].read().name == "Car"
    with pytest.raises(InputError, match="nested more than"):
        layers[-1].read()


@pytest.mark.parametrize(
    ("source", "opened", "is_found"),
    [
        ("Packages/com.cars/Car.prefab", "Assets/Scenes/A.unity", True),
        ("Assets/Library/Car.PREFAB", "Assets/Scenes/A.unity", True),
        ("Prefabs/Car.prefab", "Scenes/A.unity", True),
        ("Library/PackageCache/Car.prefab", "Assets/A.unity", False),
    ],
)
def test_sources_are_looked_for_in_the_project(prefab, tmp_path, source, opened, is_found):
    source, opened = type(prefab)(tmp_path / source), type(prefab)(tmp_path / opened)
    source.car()
    source.save()
    opened.place(source)
    opened.car("Own")
    cars = read_cars(opened.save())
    assert [car.name for car in cars] == ["Own", "Car"][: 1 + is_found]
    assert any(source.guid in note for note in cars[0].report.ignored) != is_found


def test_guesses_are_reported_and_marked(prefab, ids):
    prefab.add("MeshCollider", ids["root"], m_Convex=1, m_Mesh="{fileID: 4300000}")
    report = prefab.read().report
    assert any("mesh collider" in guess for guess in report.guessed)
    assert any("4 WheelColliders" in line for line in report.read)
    marked = set(report.guessed_fields)
    assert {"car_controller", "rigidbody.center_of_mass"} < marked
    assert not marked & {"colliders.0", "rigidbody.mass"}


def test_each_change_that_the_file_cannot_hold_says_where_it_goes(prefab, ids):
    car = prefab.read().with_values({"anti_roll_bar": {}, "physics_material.bounciness": 0.5})
    bar, material = patch_for(car).notes
    assert "added anti_roll_bar" in bar and "(.cs)" in bar and ".physicMaterial" in material
