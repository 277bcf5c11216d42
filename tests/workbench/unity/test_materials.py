"""Physic materials, in and out."""

import json
import os

import pytest
import yaml

from physics.core.params import InputError
from tests.workbench.unity.patching import patch_for
from ui.cli import main
from workbench import load
from workbench.export.formats import plan_export
from workbench.unity.materials import Layout, read_material

VALUES = {
    "dynamic_friction": 0.25,
    "static_friction": 12,
    "bounciness": 0.5,
    "friction_combine": "multiply",
    "bounce_combine": "minimum",
}


@pytest.fixture
def car():
    return load("sedan").with_values({"physics_material": VALUES})


@pytest.fixture(scope="module")
def real(shared):
    files = json.loads((shared / "manifest.json").read_text("utf-8"))["files"]
    found = {shared / e["file"]: e["expected"] for e in files if e["kind"] == "physic material"}
    assert len(found) == 5
    return found


def exported(car, path, layout=None):
    """The new file as an ordinary YAML parser sees it."""
    return yaml.safe_load(plan_export(car, path, layout=layout).files[path].split(b"\n", 3)[3])


def test_inspect_gives_the_expected_values(real, capsys):
    for path, expected in real.items():
        assert main(["inspect", str(path), "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == {
            "cars": [],
            "physics_material": {
                "name": expected["name"],
                "layout": "old" if expected["type_name"] == "PhysicMaterial" else "unity6",
                "dynamic_friction": expected["dynamicFriction"],
                "static_friction": expected["staticFriction"],
                "bounciness": expected["bounciness"],
                "friction_combine": expected["frictionCombine_name"].lower(),
                "bounce_combine": expected["bounceCombine_name"].lower(),
            },
        }


def test_a_file_that_is_there_is_patched_in_its_own_layout(real, car):
    for path in real:
        there = read_material(path)
        same = car.with_values({"physics_material": there.material})
        plan = plan_export(same, path, "material_unity6")
        assert plan.files[path] == path.read_bytes()
        assert bool(plan.notes) == (there.layout is Layout.OLD)
        after = plan_export(same.with_values({"physics_material.bounciness": 0.75}), path).files
        lines = zip(path.read_bytes().splitlines(), after[path].splitlines(), strict=True)
        (changed,) = [new for old, new in lines if old != new]
        assert changed.endswith(b"ounciness: 0.75")


def test_new_files_are_what_unity_wrote(real, car, tmp_path):
    for path in (path for path in real if path.stem in ("Car", "Player")):
        there, target = read_material(path), tmp_path / path.name
        plan = plan_export(
            car.with_values({"physics_material": there.material}), target, layout=there.layout
        )
        assert plan.files[target].splitlines() == path.read_bytes().splitlines()


def test_the_flag_chooses_the_layout(tmp_path):
    path = tmp_path / "Body.PHYSICMATERIAL"
    command = ["export", "sedan", "--material-layout", "unity6", "-o"]
    assert main([*command, str(path), "--set", "physics_material.bounce_combine=multiply"]) == 0
    assert "  m_BounceCombine: 1\n" in path.read_text()
    assert main([*command, str(tmp_path / "Car.json")]) == 2


@pytest.mark.parametrize(
    ("version", "kind"),
    [("6000.0.1f1", "PhysicsMaterial"), ("2022.3.5f1", "PhysicMaterial"), ("", "PhysicMaterial")],
)
def test_a_new_file_follows_the_cars_project(prefab, tmp_path, version, kind):
    (tmp_path / "ProjectSettings").mkdir()
    (tmp_path / "ProjectSettings/ProjectVersion.txt").write_text(f"m_EditorVersion: {version}\n")
    prefab.car()
    assert list(exported(prefab.read(), tmp_path / "Body.physicMaterial")) == [kind]


@pytest.mark.parametrize(
    "name",
    ["Ice: b", 'say "hi"', "it's #1", "x\n  bounciness: 1", "null", "12", "Ⅲ 🚗", "end ", "\u2028"],
)
def test_names_stay_text(car, tmp_path, name):
    path = tmp_path / f"{name}.physicMaterial"
    fields = exported(car, path)["PhysicMaterial"]
    assert (fields["m_Name"], fields["bounciness"]) == (name, 0.5)
    assert (fields["frictionCombine"], fields["bounceCombine"]) == (2, 1)
    if os.name == "posix":  # Windows allows few of these in a file's name.
        plan_export(car, path).write()
        read = read_material(path)
        assert (read.name, read.material) == (name, car.vehicle.physics_material)


def test_a_damaged_file_is_refused_and_not_overwritten(car, tmp_path):
    path = tmp_path / "Body.physicMaterial"
    plan_export(car, path).write()
    path.write_text(path.read_text().replace("frictionCombine: 2", "frictionCombine: 7"))
    with pytest.raises(InputError, match=r"frictionCombine: it is 7; use 0 \(Average\), 1 \(Mini"):
        plan_export(car, path)


def asset(car, prefab, name, friction):
    """Writes a material beside the prefab, and gives a reference to it."""
    path, guid = prefab.path.with_name(f"{name}.physicMaterial"), name.encode().hex().zfill(32)
    path.parent.mkdir(exist_ok=True)
    plan_export(car.with_values({"physics_material.dynamic_friction": friction}), path).write()
    path.with_name(f"{path.name}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n")
    return f"{{fileID: 13400000, guid: {guid}, type: 2}}"


def test_the_material_with_the_most_volume_is_the_cars(car, prefab):
    body, rubber, ice = (
        prefab.car(),
        asset(car, prefab, "Rubber", 1),
        asset(car, prefab, "Ice", 0.1),
    )
    prefab.add("BoxCollider", body, m_Size=(1, 1, 4), m_Material=rubber)
    prefab.add("BoxCollider", body, m_Size=(9, 9, 9), m_Material=rubber, m_IsTrigger=1)
    prefab.add("SphereCollider", body, m_Radius=1, m_Material=ice)  # 4.19 m³
    read = prefab.read()
    assert read.value("physics_material") == {**VALUES, "dynamic_friction": 0.1}
    assert "most volume, Ice.physicMaterial" in " ".join(read.report.guessed)
    (left_out,) = patch_for(read.with_values({"physics_material.bounciness": 1})).notes
    assert "export the material over Ice.physicMaterial" in left_out


def test_a_collider_with_no_material_has_the_projects_default(car, prefab, tmp_path):
    prefab.add("BoxCollider", prefab.car(), m_Material="{fileID: 0}")
    settings = type(prefab)(tmp_path / "ProjectSettings" / "DynamicsManager.asset")
    settings.document(55, "PhysicsManager", {"m_DefaultMaterial": asset(car, prefab, "Mud", 2)})
    settings.save()
    assert prefab.read().value("physics_material.dynamic_friction") == 2


@pytest.mark.parametrize("lost", ["Ice.physicMaterial", "Ice.physicMaterial.meta"])
def test_a_missing_material_is_a_note(car, prefab, lost):
    prefab.add("MeshCollider", prefab.car(), m_Material=asset(car, prefab, "Ice", 0.1))
    assert prefab.read().value("physics_material.dynamic_friction") == 0.1
    prefab.path.with_name(lost).unlink()
    read = prefab.read()
    assert read.value("physics_material.dynamic_friction") == 0.6
    assert "physics_material" in read.report.guessed_fields
    assert "stands in for the colliders' physic material" in " ".join(read.notes)
