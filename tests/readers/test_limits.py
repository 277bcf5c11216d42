"""The real command, with little memory and time, on files past each limit in docs/formats.md."""

import gzip
import json
import os
import struct
import subprocess
import sys
import tarfile
import zlib

import numpy as np
import pytest

from tests.places import ROOT
from tests.prefabs import link
from tests.readers.opening import GUID, READERS, UNITY, WRITTEN_BY_HAND
from tests.scenes import Scene
from tests.terrains import terrain_asset
from tests.workbench.meshes.writing import Node, Shape, record, records_of, spelt, write_fbx
from tests.workbench.unity.graphics import PROBUILDER, mesh_fields
from workbench import InputError, load
from workbench.common.files import MEGABYTE
from workbench.storage.remembered import memory_of
from workbench.storage.track_marks import file_for, read_marks
from workbench.unity import document
from workbench.unity.track import terrains

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
MEMORY, CPU_SECONDS = 1536 * MEGABYTE, 30

# Starts once, and forks for each command under the caps: the imports cost more than a refusal.
RUNNER = f"""
import json, os, resource, sys
from physics.sim.engine import warm_up
from ui.cli import main
import bs4, workbench.building.from_model, workbench.storage.simulating
warm_up()
for line in sys.stdin:
    folder, arguments = json.loads(line)
    if not os.fork():
        os.chdir(folder)
        os.dup2(os.open("said", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
        os.dup2(2, 1)
        resource.setrlimit(resource.RLIMIT_AS, ({MEMORY}, {MEMORY}))
        resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS}, {CPU_SECONDS}))
        os._exit(main(arguments))
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("user"))
    with subprocess.Popen(
        [sys.executable, "-c", RUNNER],
        cwd=ROOT,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "WORKBENCH_HOME": home},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield process


@pytest.fixture
def refusal(runner, assets):
    def run(line, expected=2):
        print(json.dumps([str(assets), line.split()]), file=runner.stdin, flush=True)
        status, said = int(runner.stdout.readline()), (assets / "said").read_text()
        assert status == expected, said[-1000:]
        assert not expected or (said.count("\n") == 1 and len(said) < 500)
        return said

    return run


RUN = "run sedan --inputs inputs.csv -o out.csv"
COMMANDS = {"inputs.csv": RUN, "recorded.json": "replay recorded.json"}


def command_for(name):
    return COMMANDS.get(name, f"inspect {name}")


@pytest.mark.parametrize(
    ("name", "megabytes"),
    [("arcade.toml", 4), ("Kart.prefab", 512), ("inputs.csv", 512), ("recorded.json", 16)],
)
def test_file_size(assets, refusal, name, megabytes):
    os.truncate(assets / name, megabytes * MEGABYTE + 1)
    assert f"limit of {megabytes} MB" in refusal(command_for(name))


def laughs():
    rows = [f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30)]
    return f"  a0: &a0 [1]\n{''.join(rows)}  m_Mass: *a30\n"


def chain(length):
    link = "--- !u!4 &{}\nTransform:\n  m_Father: {{fileID: {}}}\n"
    return "".join(link.format(9001 + n, n and 9000 + n) for n in range(length))


MASS, PRESET = "  m_Mass: 321\n", "format = 1\n"
PAST_A_LIMIT = {  # The file, what to replace in it (or else all of it), with what, and the cause.
    "dotted keys": ("arcade.toml", "", lambda: PRESET + "a." * 500_000 + "a = 1", "32 deep"),
    "tables": ("arcade.toml", "", lambda: PRESET + "[" + "a." * 40 + "a]", "32 deep"),
    "arrays": ("arcade.toml", "", lambda: PRESET + "a = " + "[" * 10**6, "32 deep"),
    "long key": ("arcade.toml", "", lambda: PRESET + f"wheels.all.{'1' * 10**6} = 1", "1,000 char"),
    "wheels": (
        "arcade.toml",
        "",
        lambda: PRESET + "".join(f"wheels.{n}.mass = 1\n" for n in range(5000)),
        "0 to 16",
    ),
    "colliders": ("arcade.toml", "", lambda: PRESET + f"colliders = [{'{},' * 1001}]", "to 1000"),
    "JSON depth": ("recorded.json", "", lambda: "[" * 10**6, "32 deep"),
    "JSON tables": ("recorded.json", "", lambda: "[" + "{}," * 5 * 10**6, "2,000,000 lists"),
    "rows": ("inputs.csv", "", lambda: "t,brake" + "\n" * 6 * 10**6, "5,000,000 rows"),
    "columns": ("inputs.csv", "", lambda: "t" + ",a" * 10**6, "100,000 characters"),
    "run length": ("inputs.csv", "", lambda: "t,brake\n0,0\n1e12,0", "5,000,000 steps"),
    "memory": ("inputs.csv", "", lambda: "t,brake\n0,0\n99000,0", "out of memory"),
    "YAML depth": ("Kart.prefab", MASS, lambda: "  m_Mass: " + "[" * 10**6 + "\n", "100 deep"),
    "YAML aliases": ("Kart.prefab", MASS, laughs, "'*a30' is not a number"),
    "YAML paths": (
        "Kart.prefab",
        MASS,
        lambda: f"  ? {'k' * 10**6}\n  : [{'0,' * 10**5}]\n",
        "128 MB of names",
    ),
    "digits": ("Kart.prefab", MASS, lambda: f"  m_Mass: {'1' * 10**6}x\n", "not a number"),
    "objects": ("Kart.prefab", "", lambda: UNITY + "---\n" * 5 * 10**6, "4,000,000 objects"),
    "hierarchy": ("Kart.prefab", UNITY, lambda: UNITY + chain(1001), "1,000 objects deep"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_contents(assets, refusal, case):
    name, old, new, cause = PAST_A_LIMIT[case]
    path = assets / name
    path.write_text(path.read_text().replace(old, new()) if old else new())
    assert cause in refusal(command_for(name))
    assert not (assets / "out.csv").exists()


def test_sweep_size(refusal):
    axes = "--vary rigidbody.mass=900:1800:10000 --vary rigidbody.drag=0:1:10000"
    assert "the limit is 10,000,000" in refusal(f"sweep sedan {axes} -o out.csv")


def test_a_recording_cannot_make_us_wait_on_a_pipe(assets, refusal):
    (assets / "recorded.csv").unlink()
    os.mkfifo(assets / "recorded.csv")
    assert "not an ordinary file" in refusal("replay recorded.json")


def layers(assets, depth, copies, innermost=GUID):
    """Prefabs that each hold the one before. The outermost is Layer.prefab."""
    record = WRITTEN_BY_HAND["Track.unity"].removeprefix(UNITY)
    for level in range(1, depth + 1):
        inner = record.replace(GUID, f"{level - 1:032}" if level > 1 else innermost)
        text = "".join(
            inner.replace("&7", f"&{7919**level % 2**60 * (n + 1) % 2**62}") for n in range(copies)
        )
        name = "Layer.prefab" if level == depth else f"Layer{level}.prefab"
        (assets / name).write_text(UNITY + text)
        (assets / f"{name}.meta").write_text(f"guid: {level:032}\n")


@pytest.mark.parametrize(
    ("depth", "copies", "innermost", "cause"),
    [
        (40, 1, GUID, "more than 32 deep"),
        (3, 2, f"{3:032}", "contains itself"),
        (20, 10, GUID, "over 1,000,000 objects"),
    ],
)
def test_prefabs_in_prefabs(assets, refusal, depth, copies, innermost, cause):
    layers(assets, depth, copies, innermost)
    assert cause in refusal("inspect Layer.prefab")


def test_values_in_one_object(assets, monkeypatch):
    monkeypatch.setattr(document, "MOST_VALUES", 1000)  # A million take seconds to reach.
    path = assets / "Kart.prefab"
    path.write_text(path.read_text().replace(MASS, f"{MASS}  a: [{'0,' * 1000}]\n"))
    with pytest.raises(InputError, match="over 1,000 values"):
        load(path)


@pytest.mark.parametrize(
    ("name", "megabytes"), [("drive.hwrun", 64), ("grip.csv", 16), ("tyre.tir", 16)]
)
def test_size_of_files_that_only_the_window_opens(assets, name, megabytes):
    os.truncate(assets / name, megabytes * MEGABYTE + 1)
    with pytest.raises(InputError, match=f"limit of {megabytes} MB"):
        READERS[name](assets / name)


def test_edits_in_a_saved_run(assets):
    path = assets / "drive.hwrun"
    path.write_text(path.read_text().replace('"edits":[0]', f'"edits":[{"0," * 100_000}0]'))
    with pytest.raises(InputError, match="more than 100,000 edits"):
        READERS[path.name](path)


CORNERS = [(0, 0, 0), (0, 0, 9), (9, 0, 0)]


def fbx(*nodes):
    return spelt(records_of(nodes))


def fan(triangles):
    return Shape(CORNERS, [[0, *[1] * triangles, 2]])


def pivots():
    shape = Shape(np.zeros((400_000, 3)), [(0, 1, 2)])
    return fbx(*(Node("A", shape, {"ScalingPivot": (n, 0, 0)}) for n in range(120)))


def zeros(count):
    """An array that claims so many."""
    stored = zlib.compress(bytes(1000))
    return spelt([record("Vertices", b"d" + struct.pack("<III", count, 1, len(stored)) + stored)])


def words(count):
    """Truths and one number, which cannot be taken as an array."""
    body = b"C\1" * count + b"I" + bytes(4)
    return spelt([])[:27] + struct.pack("<IIIB", 40 + len(body), count + 1, len(body), 0) + body


MODELS = {  # The suffix, the contents, and the cause.
    "ASCII records": ("fbx", lambda: b"A:\n" * 2_000_001, "2,000,000 records"),
    "binary records": ("fbx", lambda: words(16_000_008), "2,000,000 records"),
    "record depth": ("fbx", lambda: b"A: {" * 10**6, "16 deep"),
    "arrays": ("fbx", lambda: zeros(10**8), "unpack to far more"),
    "pivots": ("fbx", pivots, "over 1 GB"),
    "names": (
        "fbx",
        lambda: fbx(Node("A" * 10**6, children=[Node("") for _ in range(30)])),
        "paths",
    ),
    "copies": ("fbx", lambda: fbx(*(Node("A", s) for s in [fan(10_000)] * 501)), "5,000,000 tri"),
    "lines": ("obj", lambda: b"v\n" * 10_000_001, "10,000,000 lines"),
    "triangles": ("obj", lambda: b"v 0 0 0\nf" + b" 1" * 5_000_003, "5,000,000 triangles"),
    "groups": ("obj", lambda: b"".join(b"g %d\nf\n" % n for n in range(100_001)), "100,000 groups"),
    "materials": ("obj", lambda: b"".join(b"usemtl %d\nf\n" % n for n in range(1001)), "1,000 mat"),
}


@pytest.mark.parametrize("case", MODELS)
def test_models(assets, refusal, case):
    suffix, contents, cause = MODELS[case]
    (assets / f"a.{suffix}").write_bytes(contents())
    assert cause in refusal(f"new --from-model a.{suffix} -o out.toml")


@pytest.mark.parametrize(("name", "megabytes"), [("a.fbx", 256), ("a.fbx.meta", 64)])
def test_size_of_a_model(assets, refusal, name, megabytes):
    write_fbx(assets / "a.fbx", [Node("A", fan(1))]).with_name(name).touch()
    os.truncate(assets / name, megabytes * MEGABYTE + 1)
    assert f"limit of {megabytes} MB" in refusal("new --from-model a.fbx -o out.toml")


def stored(scene, **fields):
    mesh = scene.document(43, "Mesh", mesh_fields() | fields)
    scene.add("MeshCollider", scene.object("Rock"), m_Mesh=link(mesh))


def built(scene):
    faces = ["{m_Indexes: {Array: {size: 4000000000}}, m_SmoothingGroup: 0}"]
    scene.add("MonoBehaviour", rock := scene.object("Rock"), **PROBUILDER | {"m_Faces": faces})
    scene.add("MeshCollider", rock, m_Mesh=link(0))


def huge_terrain(scene):
    scene.terrain(b"")
    os.truncate(scene.path.with_name("Land.asset"), 512 * MEGABYTE + 1)


SUBMESH = "{firstByte: 0, indexCount: 12, topology: 0}"
TRACKS = {
    "triangles": (lambda s: s.model("a.fbx", [Node("A", fan(50_000))], 101), "5,000,000 tri"),
    "submeshes": (lambda s: stored(s, m_SubMeshes=[SUBMESH] * 1001), "1,000 submeshes"),
    "shared indices": (lambda s: stored(s, m_SubMeshes=[SUBMESH] * 1000), "damaged"),
    "ProBuilder": (built, "far more corners"),
    "distance": (lambda s: s.box(at=(2e6, 0, 0)), "1,000,000 m"),
    "terrain file": (huge_terrain, "limit of 512 MB"),
    "terrain side": (
        lambda s: s.terrain(terrain_asset(np.zeros(4098**2, "<i2"), (1, 1, 1))),
        "2 to 4097",
    ),
}


@pytest.mark.parametrize("case", TRACKS)
def test_tracks(assets, refusal, case):
    fill, cause = TRACKS[case]
    fill(scene := Scene(assets.parent))
    scene.save()
    assert cause in refusal(f"{RUN} --track Track.unity")


def test_a_package_of_nothing_but_long_names_is_compared_as_an_empty_one(assets, refusal):
    header = tarfile.TarInfo("a" * 200).tobuf(tarfile.GNU_FORMAT)[:1024]
    (assets / "a.unitypackage").write_bytes(gzip.compress(header * 5000, 1))
    assert "+++ b/Assets/" in refusal("export sedan -o a.unitypackage --dry-run", expected=0)


def test_terrain_past_the_limit_is_left_out_with_a_note(assets, monkeypatch):
    monkeypatch.setattr(terrains, "MOST_SAMPLES_IN_ALL", 7)
    (scene := Scene(assets.parent)).floor()
    scene.terrain(terrain_asset(np.zeros(9), (1, 1, 1)))
    assert "Not drawn: the terrains have over 7 heights." in scene.track().scene.notes


def test_too_many_remembered_values_are_a_note(assets):
    values = {f"car_controller.f{n}": 1 for n in range(1001)}
    (file := memory_of(load(assets / "Kart.prefab").source)).parent.mkdir()
    file.write_text(json.dumps({"format": 1, "values": values}))
    assert "at most 1,000 values" in load(assets / "Kart.prefab").notes[-1]


def test_size_of_track_marks(assets):
    (file := file_for(assets)).parent.mkdir()
    file.write_bytes(b" " * (MEGABYTE + 1))
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_marks(assets)
