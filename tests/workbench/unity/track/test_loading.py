from math import pi

import numpy as np
import pytest

from physics.core.vectors import Vec3
from physics.world.materials import PhysicsMaterial
from tests.prefabs import link
from tests.scenes import CUBE, CYLINDER, PLANE, QUARTER_TURN, Scene, asset_link
from tests.terrains import terrain_asset
from tests.workbench.meshes.writing import Node, Shape
from tests.workbench.unity.graphics import mesh_fields
from workbench import InputError, load
from workbench.tracks.starts import footing, ground_at_start, start_of
from workbench.unity.materials import Layout, material_text
from workbench.unity.track import loading


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


def height_at(track, x, z):
    ground = footing(track.terrain, Vec3(x, 100.0, z))
    return ground and pytest.approx(ground.point.y, abs=1e-5)


def test_a_box_takes_its_parents_turn_and_scale_whatever_their_sign(scene):
    parent = scene.object("Parent", at=(10, 0, 0), turn=QUARTER_TURN, scale=(-2, 3, 1))
    scene.box(size=(4, -2, 2), parent=parent)
    scene.object("Start", at=(10, 3, 0))

    track = scene.track()

    corners = track.terrain.solids.triangles.reshape(-1, 3)
    assert [*corners.min(axis=0), *corners.max(axis=0)] == pytest.approx([9, -3, -4, 11, 3, 4])
    assert height_at(track, 10, 3) == 3


def test_round_colliders_take_the_largest_scale_across_them(scene):
    scene.floor()
    scene.add("SphereCollider", scene.object("Ball", at=(5, 0, 0), scale=(1, 4, 2)))
    post = scene.object("Post", turn=QUARTER_TURN, scale=(3, 1, 2))
    scene.add("CapsuleCollider", post, m_Direction=0)

    ball, log = scene.track().terrain.solids.capsules

    assert (ball.one_end, ball.other_end, ball.radius) == ((5, 0, 0), (5, 0, 0), 2)
    assert [*log.one_end, *log.other_end, log.radius] == pytest.approx([0, 0, 3.5, 0, 0, -3.5, 1])


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1), (-1, 1, -1)])
def test_a_mirrored_mesh_is_still_solid_from_above(scene, scale):
    scene.add("MeshCollider", scene.object("Road", at=(0, 2, 0), scale=scale), m_Mesh=PLANE)

    assert height_at(scene.track(), 1, 2) == 2


def test_a_convex_collider_is_the_hull_of_its_mesh(scene):
    text = "v 0 0 0\nv 0 0 4\nv -4 0 0\nv 0 4 0\nf 1 2 3\nf 1 4 2\n"  # Two faces of a wedge.
    model = scene.beside("Wedge.obj")
    scene.asset("Wedge.obj", text, "ModelImporter:\n  fileIDToRecycleName:\n    4300000: default\n")
    mesh = model.reference(4300000)
    scene.add("MeshCollider", scene.object("Wedge"), m_Mesh=mesh, m_Convex=1)
    scene.floor(height=-5)

    assert height_at(scene.track(), 1, 1) == 2


def test_only_what_stands_still_and_is_switched_on_is_solid_or_drawn(scene):
    scene.drawn(scene.floor())
    scene.box("Trigger", at=(10, 1, 0), collider={"m_IsTrigger": 1})
    scene.box("Disabled", at=(20, 1, 0), collider={"m_Enabled": 0})
    scene.drawn(scene.box("Hidden", at=(30, 1, 0), parent=scene.object("Off", active=0)))
    scene.drawn(scene.box("Lid", at=(40, 1, 0), parent=scene.body("Crate")))
    scene.drawn(scene.box("Gate", at=(50, 1, 0), parent=scene.body("Post", {"m_IsKinematic": 1})))
    scene.drawn(scene.box("Shell", at=(60, 1, 0), parent=scene.car("Old", {"m_IsKinematic": 1})))
    kart = scene.object("Kart", at=(70, 1, 0))
    scene.body("Ball", parent=kart)
    scene.drawn(scene.box("Model", parent=kart))

    scene.box("Frozen", at=(80, 1, 0), parent=scene.body("Wall", {"m_Constraints": 126}))

    track = scene.track()

    assert [height_at(track, x, 0) for x in range(10, 90, 10)] == [0, 0, 0, 0, 1.5, 0, 0, 1.5]
    assert "Left out: 1 collider on inactive objects, such as 'Off'." in track.scene.notes
    assert [piece.name for piece in track.scenery] == ["Floor", "Gate"]
    assert "Left out: 1 object with a Rigidbody, such as 'Crate'." in track.scene.notes


def test_every_instance_is_opened_with_its_overrides_though_there_is_no_car(scene, tmp_path):
    tile, row = Scene(tmp_path, "Tile.prefab"), Scene(tmp_path, "Row.prefab")
    top = tile.box("Tile", (10, 2, 10))
    holder = row.object("Row")
    row.place(tile, [(top, "m_LocalPosition.x", 30)], holder)
    tile.save(), row.save()
    scene.place(row, [(holder, "m_LocalPosition.y", 7)])
    scene.place(tile)
    scene.instance()

    track = scene.track()

    assert [height_at(track, x, 0) for x in (0, 15, 30)] == [1, None, 8]
    assert any("is missing" in note for note in track.scene.notes)


def test_surfaces_have_the_material_layer_tag_and_collision_mask(scene):
    ice = PhysicsMaterial(0.125, 0.25)
    guid = scene.asset("Ice.physicMaterial", material_text("Ice", ice, Layout.OLD))
    scene.label(scene.floor(m_Material=asset_link(guid)), 1, "Lake")
    scene.box(at=(0, 1, 0))
    scene.box(at=(9, 1, 0), collider={"m_Material": asset_link("1" * 32)})
    matrix = "ffffffff" + "f7feffff" + "ffffffff" * 30
    scene.settings("DynamicsManager", 55, {"m_LayerCollisionMatrix": matrix})
    scene.settings("TagManager", 78, {"layers": ["Default", "Water"]})

    track = scene.track()

    lake, box, lost = (footing(track.terrain, Vec3(x, 9.0, 0.0)).surface for x in (5, 0, 9))
    assert (lake.name, lake.material, lake.layer, lake.tag) == ("Ice (Water, Lake)", ice, 1, "Lake")
    assert [layer for layer in range(32) if not lake.meets >> layer & 1] == [3, 8]
    assert box.material == lost.material == PhysicsMaterial()
    assert any("default physic material stands in" in note for note in track.scene.notes)


def test_a_terrain_splits_its_cells_along_the_rising_diagonal_and_is_never_turned(scene):
    heights = [[0, 0, 0], [0, 32766, 0], [0, 0, 0]]
    data = terrain_asset(heights, (10, 4, 20), holes=[255, 255, 255, 0])
    scene.terrain(data, at=(100, 1, 0), turn=QUARTER_TURN, scale=(2, 2, 2))
    scene.floor(height=-9)

    track = scene.track()

    spots = (105, 10), (115, 10), (115, 30)
    assert [height_at(track, *spot) for spot in spots] == [3, 1, -9]
    (piece,) = (each for each in track.scenery if each.name == "Land")
    a, b, c = piece.mesh.points[piece.mesh.triangles].transpose(1, 0, 2)
    assert np.cross(b - a, c - a)[:, 1].tolist() == [200] * 6
    assert piece.points.max(axis=0).tolist() == [120, 5, 40]


def test_each_part_of_a_terrain_is_drawn_with_its_strongest_layer(scene):
    picture = scene.asset("Tar.png", "")
    layer = "%YAML 1.1\n--- !u!1953259897 &2\nTerrainLayer:\n  m_TileSize: {x: 4, y: 8}\n"
    road = scene.asset("Tar.terrainlayer", f"{layer}  m_DiffuseTexture: {asset_link(picture)}\n")
    weights = [[(255, 0, 0, 0), (0, 255, 0, 0)], [(255, 0, 0, 0)] * 2]
    scene.terrain(terrain_asset(np.zeros(9), (9, 1, 9), layers=("1" * 32, road), weights=weights))

    (piece,) = scene.track().scenery

    paint, painted = piece.paints[1], piece.mesh.triangles[piece.mesh.submeshes[1]]
    assert (paint.texture.name, paint.tiling) == ("Tar.png", (0.25, 0.125))
    corners = piece.mesh.points[painted].reshape(-1, 3)
    assert [18, 0, 0] in corners.tolist() and corners[:, 0].min() > 9 and corners[:, 2].max() < 18


def test_a_plain_shape_that_is_only_a_trigger_is_see_through(scene):
    scene.drawn(scene.floor())
    scene.drawn(scene.box("Gate", collider={"m_IsTrigger": 1}))
    scene.drawn(wall := scene.box("Wall"))
    scene.add("SphereCollider", wall, m_IsTrigger=1)

    clear = [piece.name for piece in scene.track().scenery if piece.paints[0].opacity < 1]

    assert clear == ["Gate"]


@pytest.mark.parametrize("is_drawn", [True, False])
def test_bare_colliders_are_shown_only_if_no_ground_would_be(scene, is_drawn):
    scene.floor(10)
    scene.box("Fence", at=(4, 0.5, 4))
    scene.drawn(
        scene.object("Road" if is_drawn else "Cloud", at=(0, 0 if is_drawn else 9, 0)), PLANE
    )

    names = {piece.name for piece in scene.track().scenery}

    assert names == ({"Road"} if is_drawn else {"Cloud", "Floor", "Fence"})


def test_only_the_first_level_of_detail_is_drawn(scene):
    scene.drawn(floor := scene.floor())
    near, far = (scene.drawn(scene.object(name), CYLINDER) for name in ("Near", "Far"))
    levels = [f"renderers:\n    - renderer: {link(each)}" for each in (near, far)]
    scene.part(205, "LODGroup", floor, m_LODs=levels)

    assert "Far" not in (names := [piece.name for piece in scene.track().scenery])
    assert "Near" in names


def test_a_car_starts_where_it_stands_under_a_bridge_and_others_where_the_players_does(scene):
    scene.floor(height=3)
    scene.box("Bridge", (50, 1, 50), at=(0, 8, 0))
    scene.car("Rival", at=(5, 3.2, 0))
    scene.label(scene.car("Mine", at=(-5, 3.2, 7), turn=QUARTER_TURN), tag="Player")
    track = scene.track()

    cars = [load(scene.path, "Rival"), load(scene.path, "Mine"), load("sedan")]

    starts = [(*(start := start_of(track, car)).spot, start.heading) for car in cars]
    expected = [(5, 3, 0, 0), (-5, 3, 7, pi / 2), (-5.05, 3, 7, pi / 2)]
    assert np.array(starts) == pytest.approx(np.array(expected), abs=1e-6)
    assert ground_at_start(track, cars[0]).point == pytest.approx((5, 3, -0.05))


def test_a_prefabs_car_starts_where_its_instance_stands(scene, tmp_path):
    prefab = Scene(tmp_path, "Car.prefab")
    root = prefab.car()
    car = prefab.read()
    scene.floor()
    scene.car("Player")
    scene.place(prefab, [(root, "m_LocalPosition.x", 40)])

    assert start_of(scene.track(), car).spot == pytest.approx((40, 0, 0))


def test_with_no_car_it_starts_at_a_spawn_point_or_else_along_the_road(scene):
    scene.box("Road", (400, 1, 7))
    guessed = scene.track()
    scene.object("Spawn Point", at=(30, 1, 2), turn=QUARTER_TURN)

    assert abs(np.sin(guessed.places[0].heading)) == pytest.approx(1)
    assert guessed.places[0].spot.y == pytest.approx(0.5)
    assert any("guess" in note for note in guessed.scene.notes)
    assert scene.track().places[0].spot == pytest.approx((30, 0.5, 2))


def test_one_bad_collider_is_a_note_that_names_no_folder(scene, tmp_path):
    scene.floor()
    scene.box(size=("NaN", 1, 1))
    scene.box(at=(1e30, 0, 0))
    scene.terrain(b"version https://git-lfs")

    track = scene.track()

    assert len(track.terrain.solids.triangles) == 12
    assert sum(note.startswith("Not solid") for note in track.scene.notes) == 3
    assert str(tmp_path) not in str(track.scene.notes)


def test_a_start_is_found_on_a_grid_whose_rows_have_their_ends_at_its_edge(scene):
    points = [(x, 0, z) for z in range(501) for x in range(11)]
    quads = [(n, n + 11, n + 12, n + 1) for n in range(5500) if n % 11 < 10]
    scene.model("Road.fbx", [Node("Road", Shape(points, quads))])

    assert -9 < scene.track().places[0].spot.x < -1


def test_copies_that_lack_a_material_still_share_their_mesh(scene):
    scene.floor()
    mesh = link(scene.document(43, "Mesh", mesh_fields()))
    for _ in range(2):
        scene.part(33, "MeshFilter", made := scene.object("Rock"), m_Mesh=mesh)
        scene.part(23, "MeshRenderer", made, m_Materials=[link(0)])

    one, other = (each for each in scene.track().scenery if each.name == "Rock")

    assert one.mesh is other.mesh and one.mesh.ends == (3, 3)


def test_no_ground_and_other_files_are_refused(scene, tmp_path):
    scene.drawn(scene.object("Painted"), CUBE)
    scene.car()
    with pytest.raises(InputError, match="no static collider"):
        scene.track()
    scene.box("Pole", at=(50, 0, 0))
    with pytest.raises(InputError, match="could stand on"):
        scene.track()
    with pytest.raises(InputError, match=r"use a \.unity"):
        loading.load_track(tmp_path / "Road.fbx")
