"""What ten times a file's size costs its reader, with one thread for numpy as in the app:

    OPENBLAS_NUM_THREADS=1 python -m tests.benchmarks.reader_scaling [WORD]

The files are generated. With a word, only the cases that have it in their names are run.
"""

import gc
import json
import os
import shutil
import sys
import tempfile
from functools import partial
from math import isqrt

import numpy as np

import workbench
from physics.car.paths import plain
from physics.sim.engine import warm_up
from physics.world.materials import PhysicsMaterial
from tests.benchmarks.scaling import measure
from tests.benchmarks.thread_speed import SEDAN
from tests.prefabs import link
from tests.scenes import CUBE, Scene, asset_link
from tests.terrains import terrain_asset
from tests.workbench.meshes.writing import Material, Node, Shape, write_fbx
from tests.workbench.unity.graphics import material, mesh_fields
from ui.viewport.models.textures import read_picture
from workbench.common.folders import cache_folder
from workbench.driving.drive import Drive
from workbench.storage.remembered import memory_of
from workbench.storage.run_file import read_run, run_writer
from workbench.storage.surfaces_file import read_surfaces
from workbench.storage.track_marks import file_for, read_marks
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.unity import archive
from workbench.unity.assets import GuidIndex
from workbench.unity.document import UnityFile
from workbench.unity.graphics import Graphics
from workbench.unity.graphics.models import ImportedModel
from workbench.unity.graphics.paints import paint_of
from workbench.unity.graphics.stored_meshes import probuilder_mesh, stored_mesh
from workbench.unity.track.loading import load_track
from workbench.unity.track.terrain_data import read_terrain


def hills(triangles):
    """Points, and rows of four of them."""
    side = isqrt(triangles // 2) + 1
    z, x = np.indices((side, side)).reshape(2, -1)
    firsts = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    points = np.column_stack([x, np.sin(x / 9) * np.cos(z / 7), z]).round(4)
    return points, firsts + np.array([0, side, side + 1, 1])


def _shape(triangles):
    points, quads = hills(triangles)
    return Shape(points, quads.tolist(), None, [(0, 1, 0)] * quads.size, points[quads.ravel(), ::2])


def _model_read(path):
    return lambda: [*Graphics(GuidIndex(path.parent)).model_pieces(path)]


def _prefab_made(path):
    return lambda: ImportedModel(path, "ab" * 16).prefab


def fbx_triangles(form, folder, count):
    return _model_read(write_fbx(folder / "Hills.fbx", [Node("Hills", _shape(count))], form))


def fbx_objects(form, folder, count):
    nodes = [Node("Part", _shape(2), materials=[Material(f"Paint {n}")]) for n in range(count)]
    return _prefab_made(write_fbx(folder / "Parts.fbx", nodes, form))


def _obj(folder, triangles, faces_in_group):
    points, quads = hills(triangles)
    lines = [f"v {x} {y} {z}\nvt {x} {z}\nvn 0 1 0" for x, y, z in points.tolist()]
    for index, quad in enumerate((quads + 1).tolist()):
        lines += [] if index % faces_in_group else [f"g Part{index}", f"usemtl Paint{index}"]
        lines.append("f " + " ".join(f"{n}/{n}/{n}" for n in quad))
    paints = (f"newmtl Paint{n}\nKd 1 0.5 0\n" for n in range(0, len(quads), faces_in_group))
    (folder / "Hills.mtl").write_text("".join(paints))
    (folder / "Hills.obj").write_text("\n".join(lines))
    return _model_read(folder / "Hills.obj")


def obj_triangles(folder, count):
    return _obj(folder, count, count)


def obj_groups(folder, count):
    return _obj(folder, 20 * count, 10)


def meta_rows(folder, count):
    """Each is an id for one of as many meshes of the same name."""
    path = write_fbx(folder / "Parts.fbx", [Node("Part", _shape(2)) for _ in range(count)])
    rows = (f"  - first:\n      43: {4300000 + 2 * n}\n    second: Part\n" for n in range(count))
    head = "fileFormatVersion: 2\nModelImporter:\n  internalIDToNameTable:\n"
    (folder / "Parts.fbx.meta").write_text(head + "".join(rows))
    return _prefab_made(path)


def meta_files(folder, count):
    scene = Scene(folder)
    for n in range(count):
        scene.asset(f"{n // 50}/{n}.txt", "")
    return lambda: GuidIndex(scene.path.parent).path_of("")


def _object_read(read, folder, class_id, fields):
    scene = Scene(folder)
    file_id, path = scene.document(class_id, "Object", fields), scene.save()
    return lambda: read(UnityFile(path).objects[file_id])


def yaml_triangles(folder, count):
    points, quads = hills(count)
    indices = quads[:, [0, 1, 2, 0, 2, 3]].astype("<u4")
    fields = mesh_fields("<u4") | {
        "m_SubMeshes": [f"{{firstByte: 0, indexCount: {indices.size}, topology: 0}}"],
        "m_IndexBuffer": indices.tobytes().hex(),
        "m_VertexData": {
            "m_VertexCount": len(points),
            "m_Channels": ["{stream: 0, offset: 0, format: 0, dimension: 3}"],
            "_typelessdata": points.astype("<f4").tobytes().hex(),
        },
    }
    return _object_read(stored_mesh, folder, 43, fields)


def probuilder_triangles(folder, count):
    points, quads = hills(count)
    faces = (quad[[0, 1, 2, 0, 2, 3]].astype("<i4").tobytes().hex() for quad in quads)
    fields = {
        "m_Faces": [f"{{m_Indexes: {face}, m_SmoothingGroup: 0}}" for face in faces],
        "m_Positions": [f"{{x: {x}, y: {y}, z: {z}}}" for x, y, z in points.tolist()],
    }
    return _object_read(probuilder_mesh, folder, 114, fields)


def material_properties(folder, count):
    path = folder / "Paint.mat"
    path.write_text(material("93" * 16, [(f"_Map{n}", "12" * 16) for n in range(count)]))
    return lambda: [paint_of(each, lambda _: None) for each in UnityFile(path).objects.values()]


def materials_in_a_file(folder, count):
    file = Scene(folder, "Paints.asset")
    ids = [file.document(21, "Material", {"m_Name": n}) for n in range(count)]
    file.save()

    def read():
        graphics = Graphics(GuidIndex(file.path.parent))
        return [graphics.paint_at(file.guid, each) for each in ids]

    return read


def texture_pixels(folder, count):
    from PIL import Image

    pixels = np.random.default_rng(0).integers(100, 110, (isqrt(count),) * 2 + (3,), np.uint8)
    Image.fromarray(pixels).save(folder / "Road.png")
    return partial(read_picture, folder / "Road.png", 1024, False)


def _first_opening(scene):
    path = scene.save()

    def read():
        shutil.rmtree(cache_folder(), ignore_errors=True)
        return load_track(path)

    return read


def _town(folder, count):
    scene = Scene(folder)
    scene.floor()
    for n in range(count):
        scene.drawn(scene.box(f"House {n}", at=(3 * (n % 100), 0, 9 + 3 * (n // 100))))
    return scene


def track_objects(folder, count):
    return _first_opening(_town(folder, count))


def track_cached(folder, count):
    load_track(path := _town(folder, count).save())
    return partial(load_track, path)


def track_instances(folder, count):
    scene, house = Scene(folder), Scene(folder, "House.prefab")
    house.drawn(root := house.box(), CUBE)
    house.save()
    scene.floor()
    for n in range(count):
        scene.place(house, [(root, "m_LocalPosition.x", 9 + 3 * n)])
    return _first_opening(scene)


def track_triangles(folder, count):
    scene = Scene(folder)
    scene.model("Hills.fbx", [Node("Hills", _shape(count))])
    return _first_opening(scene)


def track_models(folder, count):
    (scene := Scene(folder)).floor()
    for n in range(count):
        scene.model(f"Rock {n}.fbx", [Node("Rock", _shape(50), materials=[Material("Stone")])])
    scene.asset("Stone.mat", material("93" * 16, []))
    return _first_opening(scene)


def car_parts(folder, count):
    """Each hangs under the one before."""
    part = (prefab := Scene(folder, "Car.prefab")).car()
    for _ in range(count):
        prefab.drawn(part := prefab.object("Part", part, (0, 0, 2 / count)))
    path = prefab.save()
    return lambda: workbench.load(path).looks()


def track_surfaces(folder, count):
    scene = Scene(folder)
    scene.floor()
    for n in range(count):
        scene.label(scene.box(at=(9 + 3 * n, 0, 0)), tag=f"A tag that is long enough to be cut {n}")
    return _first_opening(scene)


def track_lost_meshes(folder, count):
    scene = Scene(folder)
    scene.floor()
    for n in range(count):
        scene.add("MeshCollider", lost := scene.object("Lost"), m_Mesh=asset_link(f"{n + 1:032}"))
        scene.drawn(lost, asset_link(f"{count + n + 1:032}"))
    return _first_opening(scene)


def _terrain(count):
    side = isqrt(count)
    heights, weights = np.arange(side * side) % 50, np.ones((side, side, 4))
    return terrain_asset(heights, (1, 100, 1), layers=["ab" * 16] * 4, weights=weights)


def terrain_heights(folder, count):
    (folder / "Land.asset").write_bytes(_terrain(count))
    return partial(read_terrain, folder / "Land.asset")


def track_heights(folder, count):
    (scene := Scene(folder)).terrain(_terrain(count))
    return _first_opening(scene)


def _run(folder, steps, steps_to_an_edit):
    drive = Drive(SEDAN.vehicle, PROVING_GROUND)
    for step in range(steps):
        if step % steps_to_an_edit == 1:
            drive.change(SEDAN.with_values({"rigidbody.mass": 1000 + step / 100}).vehicle)
        drive.step()
    run_writer(drive, "Run", folder / "a.hwrun")(None)
    return partial(read_run, folder / "a.hwrun")


def run_steps(folder, count):
    return _run(folder, count, count)


def run_edits(folder, count):
    return _run(folder, 2 * count, 2)


def surface_edits(folder, count):
    edited = {f"Surface {n}": plain(PhysicsMaterial(bounciness=0.5)) for n in range(count)}
    tracks = {PROVING_GROUND.key: {"added": [], "edited": edited, "circuit": ""}}
    (folder / "surfaces.json").write_text(json.dumps({"format": 1, "tracks": tracks}))
    return partial(read_surfaces, folder / "surfaces.json", PROVING_GROUND)


def marks_bytes(folder, count):
    start = {"name": "a" * count, "x": 0, "y": 0, "z": 0, "heading": 0}
    (file := file_for(folder)).parent.mkdir(exist_ok=True)
    file.write_text(json.dumps({"format": 1, "start": start}))
    return partial(read_marks, folder)


def remembered_values(folder, count):
    """Pins of a script's members, of which the script has as many."""
    prefab = Scene(folder, "Car.prefab")
    members = "".join(f"float f{n};\n" for n in range(count))
    members += "public WheelCollider wheel; void FixedUpdate() { wheel.motorTorque = f0; }"
    wheel = prefab.wheels(body := prefab.body())[0]
    prefab.script(prefab.source("Motor", members), body, wheel=link(wheel))
    values = {f"scripts.pin.Motor.f{n}": 1.0 for n in range(count)}
    (file := memory_of(workbench.load(prefab.save()).source)).parent.mkdir(exist_ok=True)
    file.write_text(json.dumps({"format": 1, "values": values}))
    assert "Remembered" in workbench.load(prefab.path).notes[-1]
    return partial(workbench.load, prefab.path)


def package_assets(_, count):
    assets = (archive.Asset(f"{n}.cs", f"{n:032}", "", f"// {n}\n" * 500) for n in range(count))
    return partial(archive.texts_in, archive.packed(assets))


CASES = {
    "triangles, binary FBX": (partial(fbx_triangles, "binary-7400"), 50_000),
    "triangles, ASCII FBX": (partial(fbx_triangles, "ascii-7400"), 20_000),
    "objects, binary FBX": (partial(fbx_objects, "binary-7400"), 200),
    "objects, ASCII FBX": (partial(fbx_objects, "ascii-7400"), 200),
    "triangles, OBJ": (obj_triangles, 20_000),
    "groups, OBJ and MTL": (obj_groups, 200),
    "ids in a .meta file": (meta_rows, 300),
    ".meta files": (meta_files, 1000),
    "triangles, mesh in YAML": (yaml_triangles, 20_000),
    "triangles, ProBuilder": (probuilder_triangles, 1000),
    "textures in a material": (material_properties, 50),
    "materials in a file": (materials_in_a_file, 300),
    "pixels in a texture": (texture_pixels, 1024**2),
    "meshes on a car": (car_parts, 50),
    "objects in a track": (track_objects, 500),
    "objects in a cached track": (track_cached, 500),
    "instances in a track": (track_instances, 300),
    "triangles in a track": (track_triangles, 50_000),
    "models in a track": (track_models, 30),
    "surfaces in a track": (track_surfaces, 100),
    "lost meshes in a track": (track_lost_meshes, 500),
    "heights in a track": (track_heights, 513**2),
    "heights, terrain asset": (terrain_heights, 513**2),
    "steps in a run": (run_steps, 3000),
    "edits in a run": (run_edits, 30),
    "edited surfaces": (surface_edits, 100),
    "bytes of track marks": (marks_bytes, 100_000),
    "remembered values": (remembered_values, 100),
    "assets in a package": (package_assets, 50),
}


def main(word=""):
    warm_up()
    gc.freeze()  # As the window does once it has started.
    with tempfile.TemporaryDirectory() as os.environ["WORKBENCH_HOME"]:
        measure({name: case for name, case in CASES.items() if word in name})


if __name__ == "__main__":
    main(*sys.argv[1:])
