"""What is drawn of a car, and with which materials."""

import pytest

from tests.prefabs import CORNERS, link
from tests.workbench.unity.graphics import (
    BY_PATH,
    built_in,
    car_nodes,
    car_on,
    material,
    model_beside,
    show,
)
from workbench.analysis.probe import probe_summary, verdict_of
from workbench.meshes.primitives import built_in_meshes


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
