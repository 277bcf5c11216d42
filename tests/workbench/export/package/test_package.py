import gzip
import random
import re
from contextlib import suppress
from dataclasses import replace

import pytest
import yaml
from unityparser import UnityDocument

from physics.car.paths import fields_along, leaves, resolved
from physics.core.groups import child
from physics.core.params import InputError
from physics.parts.convex import hull_of
from tests.workbench.export.package.unpacking import members_of, package_of, unpacked
from ui.cli import main
from workbench.analysis.measures import measure
from workbench.export.formats import plan_export
from workbench.storage.applying import plan_apply
from workbench.storage.library import bundled_presets
from workbench.storage.loading import load
from workbench.unity.archive import texts_in
from workbench.unity.exported.names import GROUP_SCRIPTS, script_guid

PRESETS = [preset.name for preset in bundled_presets()]
ONE_OF_EACH_MODEL = ["rally", "tutorial-coupe", "track-day"]
HEADLINES = ["zero_to_100_s", "top_speed_mps", "peak_lateral_g"]
TEXTS = (".name", ".corners")
ODD = {
    "rigidbody.inertia_tensor_rotation": [5, 10, 15],
    "rigidbody.constraints.freeze_rotation.z": True,
    "wheels.0.transform.rotation": [0, 90, 0],
    "wheels.0.center": [0.1, -0.05, 0.02],
    "wheels.1.name": "né: {1} # 'x'",
    "colliders": [
        {"shape": "capsule", "rotation": [80, 10, 0], "radius": 0.4, "height": 3},
        {"shape": "sphere", "center": [0, 1, 1], "radius": 0.3},
        {"rotation": [0, 20, 0]},
    ],
    "aerodynamics.downforce_points": [{"max_force": 10}, {"position": [0, 1, -2]}],
    "drivetrain.gear_ratios": [3, 1],
    "physics_material.friction_combine": "multiply",
    "simulation.fixed_timestep": 0.01,
    "simulation.gravity.y": -12,
    **{name: {} for name in ("input_ramps", "wing", "flip_reset", "anti_lock_brakes")},
}


def values_in_use(vehicle):
    vehicle = resolved(vehicle)

    def is_used(path):
        group = vehicle
        for name, field in zip(path.split("."), fields_along(vehicle, path), strict=True):
            if not (isinstance(group, tuple) or field.applies(group, vehicle)):
                return False
            group = child(group, name)
        return True

    return {p: v for p, v in leaves(vehicle).items() if is_used(p) and not p.endswith(TEXTS)}


def assert_same(back, car):
    expected = pytest.approx(values_in_use(car.vehicle), rel=1e-6, abs=1e-5)
    assert values_in_use(back.vehicle) == expected


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_comes_back_whole_with_nothing_guessed(name, tmp_path):
    car = load(name)
    back = load(unpacked(car, tmp_path))
    assert_same(back, car)
    assert (back.name, back.notes, back.report.guessed_fields) == (car.name, (), ())
    assert not plan_apply(back).patch.diff


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_keeps_its_headline_metrics(name, tmp_path):
    car = load(name)
    back = load(unpacked(car, tmp_path))
    expected = pytest.approx(measure(car.vehicle, HEADLINES).values, rel=0.02)
    assert measure(back.vehicle, HEADLINES).values == expected


@pytest.mark.parametrize("name", ONE_OF_EACH_MODEL)
@pytest.mark.parametrize("changes", [ODD, {"colliders": [], "physics_material.bounciness": 0}])
def test_an_odd_car_comes_back_though_its_scripts_were_copied(name, changes, tmp_path):
    car = load(name).with_values(changes)
    if not car.vehicle.colliders:  # Which would hold the material.
        car = car.with_values({"physics_material": type(car.vehicle.physics_material)()})
    prefab = unpacked(car, tmp_path)
    prefab.write_text(re.sub(r"(11500000, guid: )\w{4}", r"\1abcd", prefab.read_text()))
    back = load(prefab)
    assert_same(back, car)
    assert back.vehicle.wheels[1].name == (car.vehicle.wheels[1].name or "Front Right")


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("rally", {"car_controller.brake_bias": 0.71, "simulation.steps_above_threshold": 9}),
        ("rally", {"drivetrain.gear_ratios.1": 0.9, "wheels.rear.suspension_spring.spring": 41e3}),
        ("rally", {"aerodynamics.downforce_points.1.position.z": -1.5, "wing": None}),
        ("tutorial-coupe", {"arcade.number_of_gears": 3, "wheels.all.radius": 0.41}),
        ("track-day", {"wheels.front.pacejka.lateral.a2": 1234, "wheels.2.center.y": 0.1}),
        ("track-day", {"car_controller.drive_type": "front_wheel_drive"}),
    ],
)
def test_apply_writes_into_the_scripts(name, changes, tmp_path):
    prefab = unpacked(load(name).with_values(ODD), tmp_path)
    tuned = load(prefab).with_values(changes)
    plan = plan_apply(tuned)
    plan.write()
    assert not plan.patch.left_out
    assert_same(load(prefab), tuned)


@pytest.mark.parametrize("name", ONE_OF_EACH_MODEL)
def test_an_instance_in_a_scene_opens_and_takes_overrides(name, tmp_path):
    car = load(name).with_values(ODD)
    prefab = unpacked(car, tmp_path)
    guid = yaml.safe_load(prefab.with_suffix(".prefab.meta").read_text())["guid"]
    scene = tmp_path / "Assets" / "Main.unity"
    scene.write_text(
        "%YAML 1.1\n--- !u!1001 &5\nPrefabInstance:\n  m_Modification:\n"
        "    m_TransformParent: {fileID: 0}\n    m_Modifications: []\n"
        f"  m_SourcePrefab: {{fileID: 100100000, guid: {guid}, type: 3}}\n"
    )
    changes = {"aerodynamics.downforce_points.1.max_force": 77}
    plan_apply(load(scene).with_values(changes)).write()
    assert_same(load(scene), car.with_values(changes))
    assert_same(load(prefab), car)


@pytest.mark.parametrize("applied_first", [False, True])
def test_the_centre_of_mass_outlasts_a_save_by_unity_2021(applied_first, tmp_path):
    automatic = {"rigidbody.automatic_center_of_mass": True, "rigidbody.automatic_tensor": True}
    changes = {"rigidbody.center_of_mass.y": 0.31, "rigidbody.inertia_tensor_rotation.x": 4}
    car = load("sedan").with_values(automatic)
    prefab = unpacked(car if applied_first else car.with_values(changes), tmp_path)
    if applied_first:
        plan_apply(load(prefab).with_values(changes)).write()
    prefab.write_text(re.sub(r"  m_(CenterOfMass|Inertia|Implicit).*\n", "", prefab.read_text()))
    assert_same(load(prefab), car.with_values(changes))
    tuned = load(prefab).with_values({"rigidbody.center_of_mass.z": 0.2})
    plan_apply(tuned).write()
    assert_same(load(prefab), tuned)


@pytest.mark.parametrize("name", ONE_OF_EACH_MODEL)
def test_every_serialized_field_is_one_that_the_scripts_declare(name, tmp_path):
    prefab = unpacked(load(name).with_values(ODD), tmp_path)
    sources = {script_guid(file.stem): file.read_text("utf-8") for file in tmp_path.rglob("*.cs")}
    for script in re.findall(r"m_Script: .*?guid: (\w+)(.*?)\n---", prefab.read_text(), re.S):
        guid, values = script
        for indent, key in re.findall(r"^([ -]+)(?!m_)(\w+):", values, re.M):
            source = sources[guid] if indent == "  " else "".join(sources.values())
            assert re.search(rf"(?<!NonSerialized\] )public [\w\[\]]+ {key}( =|;)", source), key


def test_the_projects_timestep_wins_and_is_told(tmp_path):
    prefab = unpacked(load("sedan"), tmp_path)
    (tmp_path / "ProjectSettings").mkdir()
    (tmp_path / "ProjectSettings" / "TimeManager.asset").write_text(
        "%YAML 1.1\n--- !u!5 &1\nTimeManager:\n  Fixed Timestep: 0.01\n"
    )
    back = load(prefab)
    assert back.vehicle.simulation.fixed_timestep == 0.01
    assert "tuned for 0.02" in back.notes[0]


def test_the_archive_has_unitys_layout(tmp_path):
    """As natsuneko-laboratory/unitypackage and DirkChristianBecker/unity_unpacker describe it."""
    members = members_of(package_of(load("rally"), tmp_path))
    assert all(re.fullmatch(r"[0-9a-f]{32}/(asset|asset\.meta|pathname)", n) for n in members)
    paths = {n[:32]: text.decode() for n, text in members.items() if n.endswith("pathname")}
    assert paths.keys() == {name[:32] for name in members}
    for guid, path in paths.items():
        meta = yaml.load(members[f"{guid}/asset.meta"], yaml.BaseLoader)
        assert (meta["fileFormatVersion"], meta["guid"]) == ("2", guid)
        assert (meta.get("folderAsset") == "yes") == (f"{guid}/asset" not in members)
        assert path.rpartition("/")[0] in ("Assets", *paths.values())
    linked = set(re.findall(r"guid: (\w{32}), type: [23]", b"".join(members.values()).decode()))
    assert linked <= paths.keys()
    assert set(map(script_guid, GROUP_SCRIPTS.values())) <= paths.keys()


def test_guids_follow_the_cars_name_and_nothing_else(tmp_path):
    car = load("sedan")
    first = package_of(car, tmp_path)
    assert first == package_of(load("sedan"), tmp_path / "elsewhere")
    assert first[4:8] == bytes(4)  # The gzip header's time.
    retuned = members_of(package_of(car.with_values({"rigidbody.mass": 999}), tmp_path))
    assert retuned.keys() == members_of(first).keys()
    names = ["a/b", "a?b", "a b", "../..", "", "CON", "x" * 300, "x" * 301, "Scripts", "車"]
    own = []
    for name in names:
        members = members_of(package_of(replace(car, name=name), tmp_path))
        for member in members.keys() - retuned.keys():
            if member.endswith("pathname"):
                own += [member, members[member].decode()]
                assert re.fullmatch(r"Assets/Handling Workbench/Cars/\w[\w .]{1,90}", own[-1])
    assert len(set(own)) == 4 * len(names)


@pytest.mark.parametrize("name", ONE_OF_EACH_MODEL)
def test_unityparser_loads_it_and_every_link_leads_somewhere(name, tmp_path):
    car = load(name).with_values(ODD)
    prefab = unpacked(car, tmp_path)
    loaded = UnityDocument.load_yaml(prefab)
    assert float(loaded.get(class_name="Rigidbody").m_Mass) == car.vehicle.rigidbody.mass
    colliders = loaded.filter(class_names=["WheelCollider"])
    assert len(colliders) == (4 if car.model == "wheel_collider" else 0)
    ids = [entry.anchor for entry in loaded.entries]
    assert len(set(ids)) == len(ids)
    assert set(re.findall(r"\{fileID: (\d+)\}", prefab.read_text())) == {"0", *ids}
    for material in (*tmp_path.rglob("*.mat"), *tmp_path.rglob("*.physicMaterial")):
        assert UnityDocument.load_yaml(material).entry.m_Name == material.stem


def layouts_in(prefab):
    """Each object's type and keys in their order, with any version's number."""
    for body in re.split(r"^--- .*\n", prefab.read_text(encoding="utf-8"), flags=re.M)[1:]:
        keys = re.findall(r"^ *(serializedVersion: \d+|\w+)", body, re.M)
        yield keys[0], keys[1:]


def test_its_objects_have_the_keys_and_versions_of_real_ones(shared, tmp_path):
    projects = ("one-month-game", "hookdrive", "junkyard-driver")
    files = [f for name in projects for f in (shared / "unity" / name).rglob("*.prefab")]
    real = [layout for file in files for layout in layouts_in(file)]
    for kind, keys in layouts_in(unpacked(load("rally").with_values(ODD), tmp_path)):
        theirs = [their_keys for their_kind, their_keys in real if their_kind == kind]
        if kind == "MonoBehaviour":
            assert keys[:10] in [each[:10] for each in theirs]
        elif kind == "MeshRenderer":  # Ours leaves the lightmap's settings at their defaults.
            assert any(set(keys) <= set(each) for each in theirs)
        elif kind != "SphereCollider":  # These projects have none.
            assert keys in theirs, kind


def test_wheel_damping_is_never_zero(tmp_path):
    car = load("sedan").with_values({"wheels.all.wheel_damping_rate": 0})
    assert load(unpacked(car, tmp_path)).value("wheels.all.wheel_damping_rate") > 0
    assert "Wheel Damping Rate" in plan_export(car, tmp_path / "a.unitypackage").notes[-1]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"wheels": []}, "needs WheelColliders"),
        ({"wheels.0.forward_friction.curve": "legacy"}, "Legacy"),
    ],
)
def test_what_unity_cannot_run_is_refused(changes, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        package_of(load("sedan").with_values(changes), tmp_path)


def test_a_dry_run_shows_what_changes_inside_the_package(tmp_path, capsys):
    command = ["export", "sedan", "-o", str(tmp_path / "Sedan.unitypackage")]
    assert main([*command, "--json"]) == 0
    capsys.readouterr()
    assert main([*command, "--set", "rigidbody.mass=999", "--dry-run"]) == 0
    added = [line for line in capsys.readouterr().out.splitlines() if line.startswith("+")]
    assert added == ["+++ b/Assets/Handling Workbench/Cars/Sedan.prefab", "+  m_Mass: 999"]


def test_a_damaged_package_or_prefab_never_crashes(tmp_path):
    chance, car = random.Random(1), load("track-day").with_values(ODD)
    package, prefab = package_of(car, tmp_path), unpacked(car, tmp_path)
    tar, lines = gzip.decompress(package), prefab.read_text().splitlines(keepends=True)
    fields = [i for i, line in enumerate(lines) if re.match(r" +(- )?[a-ln-z]|  model", line)]
    for _ in range(40):
        texts_in(package[: chance.randrange(len(package))])
        texts_in(gzip.compress(tar[: chance.randrange(len(tar))] + b"\xff" * 600, 1))
        at = chance.choice(fields)
        value = chance.choice(["", "-1", "NaN", "[]", "x", "{x: 1}", "1e99"])
        line = chance.choice(["", f"{lines[at].partition(':')[0]}: {value}\n"])
        prefab.write_text("".join([*lines[:at], line, *lines[at + 1 :]]))
        with suppress(InputError):
            load(prefab)


def test_a_convex_collider_comes_back_from_a_mesh_of_its_own(tmp_path):
    wedge = "-1 0 -2, 1 0 -2, -1 0 2, 1 0 2, -0.75 1.25 -2, 0.75 1.25 -2"
    convex = {"shape": "convex", "center": [0, 0.3, 0.1], "rotation": [0, 40, 0], "corners": wedge}
    car = load("rally").with_values({"colliders": [convex, {}]})

    back = load(unpacked(car, tmp_path))

    def corners(each):
        collider = each.vehicle.colliders[0]
        return sorted((hull_of(collider.corners).corners + collider.center).round(5).tolist())

    assert (corners(back), back.notes) == (corners(car), ())
    same_hull = {"colliders.0": car.vehicle.colliders[0]}
    assert_same(back.with_values(same_hull), car)
    assert sorted(len(each.mesh.triangles) for each in back.looks().body)[0] == 8
    (mesh,) = tmp_path.rglob("*.asset")
    assert UnityDocument.load_yaml(mesh).entry.m_VertexData["m_VertexCount"] == "24"
