"""Models in a project: their ids, their place in a car and their colliders."""

import numpy as np
import pytest

from physics.parts.chassis import Shape
from physics.parts.mass import spread_of, volume_of
from tests.prefabs import CORNERS
from tests.workbench.meshes.writing import Node
from tests.workbench.unity.graphics import (
    BODY_HEIGHT,
    BODY_SIZE,
    BY_NAME,
    BY_PATH,
    CUBE,
    CYLINDER,
    built_in,
    car_nodes,
    car_on,
    hashed,
    inside,
    model_beside,
    show,
)
from workbench import InputError, load
from workbench.preset_file import write_preset
from workbench.unity.graphics.models import ImportedModel


def names_by_id(scene, nodes, meta):
    model = model_beside(scene, nodes, meta)
    imported = ImportedModel(model.path, model.guid)
    objects = imported.prefab.objects
    owners = {i: objects.get(each.link("m_GameObject"), each) for i, each in objects.items()}
    return {i: each.require("m_Name").text for i, each in owners.items()}, imported


def test_ids_are_hashes_of_paths_or_before_generation_2_of_names(scene):
    names, model = names_by_id(scene, car_nodes(), BY_PATH)
    assert names[-8679921383154817045] == names[919132149155446097] == "car"
    assert names[inside("Wheels/FL", "MeshRenderer")] == "FL"
    assert model.meshes[hashed("Mesh", "RR")].name == "RR"
    assert model.materials[hashed("Material", "Red")].paint.colour == (1, 0, 0)
    names, _ = names_by_id(scene, car_nodes(), BY_NAME)
    assert names[-927199367670048503] == names[-4216859302048453862] == "car"
    assert names[hashed("MeshFilter", "FL")] == "FL"


@pytest.mark.parametrize(
    "table",
    [
        "  fileIDToRecycleName:\n" + "    {1}: {2}\n",
        "  internalIDToNameTable:\n" + "  - first:\n      {0}: {1}\n    second: {2}\n",
    ],
)
def test_a_table_gives_its_ids_and_repeated_names_are_numbered(scene, table):
    head, _, row = table.partition("\n")
    rows = [
        (4, 400002, "//RootNode"),
        (4, 400004, "Part"),
        (4, 400006, "Part 1"),
        (43, 4300002, "Part"),
        (43, 4300000, "Part"),
    ]
    meta = BY_NAME + head + "\n" + "".join(row.format(*each) for each in rows)
    names, model = names_by_id(
        scene, [Node("Part", CUBE), Node("Other", children=[Node("Part", CYLINDER)])], meta
    )
    assert [names[i] for i in (400002, 400004, 400006)] == ["car", "Part", "Part 1"]
    assert names[hashed("Transform", "Other")] == "Other"
    assert (
        len(model.meshes[4300000].mesh.triangles) == 12 < len(model.meshes[4300002].mesh.triangles)
    )


def test_a_root_that_is_the_models_only_node_keeps_its_scale(scene):
    model = model_beside(scene, [Node("Body", CUBE, {"Lcl Scaling": (0.01, 0.01, 0.01)})])
    root = scene.stub(scene.place(model), inside(), inside("", "GameObject"))
    scene.add("Rigidbody", root)
    scene.wheels(root)
    assert scene.read().vehicle.wheels[0].mount == pytest.approx(np.array(CORNERS["FL"]) / 100)


def test_the_meta_files_scale_and_colliders_apply(scene):
    meta = BY_PATH.replace("globalScale: 1", "globalScale: 2") + "    addColliders: 1\n"
    car_on(scene, model_beside(scene, car_nodes(), meta))
    car = scene.read()
    (body,) = (piece for piece in car.looks().body if piece.name == "Body")
    assert np.ptp(body.points, axis=0)[2] == pytest.approx(2 * BODY_SIZE[2])
    assert sum("Tick Convex" in note for note in car.notes) == 5


def test_a_convex_mesh_collider_has_the_mass_of_the_box_that_it_wraps(scene):
    car_on(scene, model_beside(scene, car_nodes()), m_Convex=1)
    car = scene.read()
    (collider,), squares = car.vehicle.colliders, np.square(BODY_SIZE)
    spread = spread_of([collider])
    assert collider.shape is Shape.CONVEX
    assert volume_of(collider) == pytest.approx(np.prod(BODY_SIZE))
    assert spread.centre == pytest.approx((0, BODY_HEIGHT, 0), abs=1e-6)
    assert np.array(spread.tensor) == pytest.approx(np.diag(squares.sum() - squares) / 12, abs=1e-6)
    assert not [note for note in car.report.guessed if "collider" in note]


def test_overlapping_colliders_count_twice(prefab):
    body = prefab.car()
    prefab.add("BoxCollider", body, m_Size=(1, 1, 1), m_Center=(0, 0, 0))
    for at in ((0, 0, 0), (0, 3, 0)):
        prefab.add(
            "MeshCollider", prefab.object("Hull", body, at), m_Convex=1, m_Mesh=built_in(10202)
        )
    assert spread_of(prefab.read().vehicle.colliders).centre == pytest.approx((0, 1, 0))


def test_a_mesh_collider_that_is_not_convex_adds_nothing_and_says_so(scene):
    scene.add("BoxCollider", car_on(scene, model_beside(scene, car_nodes()), m_Convex=0))
    car = scene.read()
    assert [collider.shape for collider in car.vehicle.colliders] == [Shape.BOX]
    assert any("Tick Convex" in note for note in car.report.ignored)


@pytest.mark.parametrize(
    "name, content, remedy",
    [
        ("car.fbx", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("car.blend", "BLENDER", "export it as FBX"),
        ("car.fbx", "Kaydara FBX Binary", "export it again"),
        ("", "", "restore it with its .meta file"),
    ],
)
def test_a_model_that_cannot_be_read_is_a_note_with_the_remedy(prefab, name, content, remedy):
    guid = prefab.asset(name, content) if name else "ab" * 16
    body, mesh = prefab.car(), f"{{fileID: 4300000, guid: {guid}, type: 3}}"
    prefab.add("MeshCollider", body, m_Convex=1, m_Mesh=mesh)
    show(prefab, body, mesh)
    car = prefab.read()
    assert car.looks is None
    assert any(remedy in note and "Our own body" in note for note in car.report.ignored)
    assert any(remedy in note and "mesh collider" in note for note in car.report.guessed)
    assert str(prefab.path.parent) not in " ".join(car.notes)


def test_wheels_inside_a_model_that_cannot_be_read_are_refused_with_the_remedy(scene):
    model = model_beside(scene, car_nodes())
    car_on(scene, model)
    model.path.write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(InputError, match="git lfs pull"):
        scene.read()


def test_a_preset_keeps_the_hull_and_reads_the_looks_from_its_project(scene, tmp_path):
    model = model_beside(scene, car_nodes())
    car_on(scene, model, m_Convex=1)
    car, path = scene.read(), tmp_path / "car.toml"
    write_preset(car, path)
    assert load(path).looks().triangles == car.looks().triangles
    scene.path.unlink()
    alone = load(path)
    assert (alone.vehicle.colliders, alone.looks().body) == (car.vehicle.colliders, ())
    assert any(scene.path.name in note and "not found" in note for note in alone.notes)
