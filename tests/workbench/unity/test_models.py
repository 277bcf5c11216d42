"""Models in a project: their ids, their place in a car, their colliders and their looks."""

from pathlib import Path

import numpy as np
import pytest

from physics.parts.chassis import Shape
from physics.parts.mass import spread_of, volume_of
from tests.workbench.meshes.writing import Material, Node, shape_of, write_fbx
from tests.workbench.unity.conftest import CORNERS, link
from workbench import InputError, load
from workbench.analysis.probe import probe_summary, verdict_of
from workbench.common.xxhash64 import xxhash64
from workbench.meshes.primitives import built_in_meshes
from workbench.preset_file import write_preset
from workbench.unity.graphics.models import ImportedModel

CUBE, CYLINDER = (shape_of(built_in_meshes()[each]) for each in (10202, 10206))
BY_PATH = "ModelImporter:\n  meshes:\n    globalScale: 1\n    useFileScale: 1\n"
BY_NAME, BY_PATH = BY_PATH, BY_PATH + "    fileIdsGeneration: 2\n"
BODY_SIZE, BODY_HEIGHT = (1.5, 0.6, 4.0), 0.8


def hashed(kind, name, repeat=0):
    return xxhash64(f"Type:{kind}->{name}{repeat}".encode())


def inside(path="", kind="Transform"):
    names = ("//RootNode/root", path, "" if kind == "GameObject" else kind)
    return hashed(kind, "/".join(filter(None, names)))


def built_in(file_id):
    return f"{{fileID: {file_id}, guid: 0000000000000000e000000000000000, type: 0}}"


def car_nodes():
    """X is mirrored in the file. The cylinder lies along Y, and is 2 long and 1 across."""
    tyre = {"Lcl Rotation": (0, 0, 90), "Lcl Scaling": (0.56, 0.1, 0.56)}
    wheels = [
        Node(
            name,
            CYLINDER if name == "FL" else shape_of(built_in_meshes()[10206]),
            tyre | {"Lcl Translation": (-x, 0.28, z)},
        )
        for name, (x, _, z) in CORNERS.items()
    ]
    body = {"Lcl Translation": (0, BODY_HEIGHT, 0), "GeometricScaling": BODY_SIZE}
    return [
        Node("Body", CUBE, body, materials=[Material("Red", (1, 0, 0))]),
        Node("Wheels", children=wheels),
    ]


def model_beside(scene, nodes, meta=BY_PATH):
    model = scene.beside("Models/car.fbx")
    model.path.parent.mkdir(parents=True, exist_ok=True)
    write_fbx(model.path, nodes)
    Path(f"{model.path}.meta").write_text(f"guid: {model.guid}\n{meta}")
    return model


def car_on(scene, model, **collider):
    """The Rigidbody is on the model's root, and the WheelColliders under an object inside it."""
    instance = scene.place(model)
    root, holder, body = (
        scene.stub(instance, inside(path), inside(path, "GameObject"))
        for path in ("", "Wheels", "Body")
    )
    scene.add("Rigidbody", root)
    scene.wheels(holder)
    if collider:
        scene.add("MeshCollider", body, m_Mesh=model.reference(hashed("Mesh", "Body")), **collider)
    return root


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


def test_a_car_wears_its_model_with_a_mesh_for_each_wheel(scene):
    car_on(scene, model_beside(scene, car_nodes()))
    car = scene.read()
    looks = car.looks()
    (body,) = looks.body
    assert (body.name, body.paints[0].colour) == ("Body", (1, 0, 0))
    assert [wheel.pieces[0].name for wheel in looks.wheels] == list(CORNERS)
    assert [wheel.index for wheel in looks.wheels] == [0, 1, 2, 3]
    assert looks.wheels[0].hub == pytest.approx((-0.8, 0.28, 1.2), abs=1e-6)
    assert not looks.needs_wheels
    assert probe_summary(car, verdict_of(car), [])["model"] == {
        "triangles": 12 + 4 * len(built_in_meshes()[10206].triangles),
        "files": ["Assets/Models/car.fbx"],
    }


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


def show(prefab, on, mesh, materials=("{fileID: 0}",), **fields):
    owner = {"m_GameObject": link(-on)}
    prefab.document(33, "MeshFilter", {**owner, "m_Mesh": mesh})
    return prefab.document(23, "MeshRenderer", {**owner, "m_Materials": list(materials), **fields})


def shown_car(prefab, **fields):
    body = prefab.car()
    show(
        prefab, prefab.object("Shell", body, (0, 1, 0), scale=(1, 1, 4)), built_in(10202), **fields
    )
    return body


def test_only_what_the_games_camera_would_show_is_drawn(prefab):
    body, cube = shown_car(prefab), built_in(10202)
    show(prefab, prefab.object("Off", body, active=0), cube)
    show(prefab, prefab.object("Disabled", body), cube, m_Enabled=0)
    show(prefab, prefab.object("Shadow", body), cube, m_CastShadows=3)
    show(prefab, prefab.object("Minimap Arrow", body), cube)
    levels = [show(prefab, prefab.object(name, body), cube) for name in ("Near", "Far")]
    rows = [f"renderers:\n    - renderer: {link(each)}" for each in levels]
    prefab.document(205, "LODGroup", {"m_GameObject": link(-body), "m_LODs": rows})
    for name in ("Roof_LOD0", "Roof_LOD1"):
        show(prefab, prefab.object(name, body), cube)
    looks = prefab.read().looks()
    assert [piece.name for piece in looks.body] == ["Shell", "Near", "Roof_LOD0"]
    assert looks.needs_wheels


def test_a_marker_far_above_and_all_but_the_first_of_several_models_are_left_out(prefab):
    body, cube = shown_car(prefab), built_in(10202)
    show(prefab, prefab.object("Arrow", body, (0, 35, 0), scale=(9, 1, 9)), cube)
    for number in (1, 2):
        model = prefab.object(f"Model_0{number}", body)
        show(prefab, prefab.object(f"Spare wheel {number}", model, (0, 2, 0)), cube)
    assert [piece.name for piece in prefab.read().looks().body] == ["Shell", "Spare wheel 1"]


@pytest.mark.parametrize("size, is_worn", [((1.5, 1, 4), True), ((1.5, 0.2, 0.3), False)])
def test_what_is_left_beside_a_missing_mesh_is_worn_only_if_it_is_a_body(prefab, size, is_worn):
    body = prefab.car()
    show(prefab, prefab.object("Lost", body), f"{{fileID: 4300000, guid: {'ab' * 16}, type: 3}}")
    show(prefab, prefab.object("Left", body, (0, 1, 0), scale=size), built_in(10202))
    assert bool(prefab.read().looks().body) == is_worn


@pytest.mark.parametrize(
    "file_id, size, volume",
    [
        (10202, (1, 1, 1), 1.0),
        (10206, (1, 2, 1), np.pi / 2),
        (10207, (1, 1, 1), np.pi / 6),
        (10208, (1, 2, 1), np.pi / 6 + np.pi / 4),
    ],
)
def test_a_built_in_solid_has_its_size_and_faces_out(file_id, size, volume):
    mesh = built_in_meshes()[file_id]
    assert np.ptp(mesh.points, axis=0) == pytest.approx(size)
    # 24 sides hold 1.1 % less than their circle, and the rings take 1 % more.
    assert np.linalg.det(mesh.points[mesh.triangles]).sum() / 6 == pytest.approx(volume, rel=0.025)


@pytest.mark.parametrize("file_id, area", [(10209, (0, 100, 0)), (10210, (0, 0, -1))])
def test_the_plane_faces_up_and_the_quad_back(file_id, area):
    a, b, c = (mesh := built_in_meshes()[file_id]).points[mesh.triangles.T]
    assert np.cross(b - a, c - a).sum(axis=0) / 2 == pytest.approx(area)


def material(shader, textures=(), **values):
    rows = "".join(
        f"    - {name}:\n        m_Texture: {{fileID: 2800000, guid: {guid}, type: 3}}\n"
        "        m_Scale: {x: 2, y: 3}\n"
        for name, guid in textures
    )
    floats = "".join(f"    - {name}: {value}\n" for name, value in values.items())
    return (
        f"%YAML 1.1\n--- !u!21 &2100000\nMaterial:\n"
        f"  m_Shader: {{fileID: 46, guid: {shader}, type: 0}}\n"
        f"  m_SavedProperties:\n    m_TexEnvs:\n{rows}    m_Floats:\n{floats}    m_Colors:\n"
        "    - _BaseColor: {r: 0, g: 1, b: 0, a: 0.25}\n    - _Color: {r: 0, g: 0, b: 1, a: 0.5}\n"
    )


@pytest.mark.parametrize(
    "shader, values, colour, opacity, image",
    [
        ("0000000000000000f000000000000000", {"_Surface": 1}, (0, 0, 1), 1.0, "old.png"),
        ("0000000000000000f000000000000000", {"_Mode": 3}, (0, 0, 1), 0.5, "old.png"),
        ("93" * 16, {"_Mode": 3}, (0, 1, 0), 1.0, "new.png"),
        ("93" * 16, {"_Surface": 1}, (0, 1, 0), 0.25, "new.png"),
    ],
)
def test_a_materials_shader_decides_which_keys_count(
    prefab, shader, values, colour, opacity, image
):
    textures = [
        ("_BaseMap", prefab.asset("new.png", "")),
        ("_MainTex", prefab.asset("old.png", "")),
    ]
    guid = prefab.asset("Paint.mat", material(shader, textures, **values))
    shown_car(prefab, materials=[f"{{fileID: 2100000, guid: {guid}, type: 2}}"])
    (paint,) = prefab.read().looks().body[0].paints
    assert (paint.colour, paint.opacity, paint.texture.name) == (colour, opacity, image)
    assert paint.tiling == (2, 3)


@pytest.mark.parametrize(
    "name, meta, colour",
    [
        ("Red.mat", "  materials:\n    materialLocation: 1\n", (1, 0, 0)),
        ("Red.mat", "  materials:\n    materialLocation: 0\n", (0, 1, 0)),
        (
            "Other.mat",
            "  externalObjects:\n  - first:\n      type: UnityEngine:Material\n      name: Red\n"
            "    second: {{fileID: 2100000, guid: {guid}, type: 2}}\n",
            (0, 1, 0),
        ),
    ],
)
def test_a_models_material_is_remapped_or_found_by_name(scene, name, meta, colour):
    guid = scene.asset(name, material("93" * 16))
    car_on(scene, model_beside(scene, car_nodes(), BY_PATH + meta.format(guid=guid)))
    assert scene.read().looks().body[0].paints[0].colour == colour
