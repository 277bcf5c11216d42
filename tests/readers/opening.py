"""Every reader that needs no window, with a stored file to try it on."""

import shutil

from tests.places import STORED
from workbench import load
from workbench.common.files import digest_of
from workbench.common.folders import user_folder
from workbench.common.tables import read_table
from workbench.session.recovery import read_recovery
from workbench.storage.input_file import run_inputs
from workbench.storage.remembered import memory_of
from workbench.storage.replay import replay
from workbench.storage.run_file import read_run
from workbench.storage.surfaces_file import read_surfaces
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.tyres.layout import guess_layout
from workbench.tyres.measured import from_table, from_tyre_file
from workbench.unity.materials import read_material

SEDAN = load("sedan")
UNITY = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
GUID = "ab" * 16
WRITTEN_BY_HAND = {
    "inputs.csv": "t,throttle,steer\n0,1,0\n0.1,0.5,-0.25\n0.2,0,0\n",
    "grip.csv": "slip angle (deg),grip\n-0.5,-0.1\n1,0.25\n2.5,0.55\n4,0.8\n6,1\n8,1.05\n20,0.9\n",
    "tyre.tir": "[UNITS]\nFORCE = 'newton'\n[MODEL]\nFITTYP = 61 $ A remark\nFNOMIN = 4000\n"
    "PCX1 = 1.5\nPDX1 = 1.2\nPKX1 = 20\nPCY1 = 1.3\nPDY1 = 0.9\nPKY1 = -15\nPKY2 = 2\nLMUX = 1\n",
    "sensitivity.json": '{"traces": {"recorded": {"compareUntil": 0.1, '
    '"suggestedTolerance": {"position_m": 0.5, "load_N": null}}}}',
    "Kart.prefab.meta": f"fileFormatVersion: 2\nguid: {GUID}\n",
    "Track.unity": f"""{UNITY}--- !u!1001 &7
PrefabInstance:
  m_Modification:
    m_TransformParent: {{fileID: 0}}
    m_Modifications:
    - target: {{fileID: 102, guid: {GUID}, type: 3}}
      propertyPath: m_Mass
      value: 750
      objectReference: {{fileID: 0}}
    - target: {{fileID: 102, guid: {GUID}, type: 3}}
      propertyPath: m_List.Array.data[0]
      value: 1
      objectReference: {{fileID: 0}}
    m_RemovedComponents: []
  m_SourcePrefab: {{fileID: 100100000, guid: {GUID}, type: 3}}
""",
    "../ProjectSettings/TimeManager.asset": f"{UNITY}--- !u!5 &1\nTimeManager:\n"
    "  Fixed Timestep: 0.01\n",
    "../ProjectSettings/DynamicsManager.asset": f"{UNITY}--- !u!55 &1\nPhysicsManager:\n"
    "  m_Gravity: {x: 0, y: -12, z: 0}\n  m_DefaultSolverIterations: 8\n",
}


def project_in(folder):
    """The Assets folder of a project that holds every sample."""
    assets = shutil.copytree(STORED, folder / "Assets")
    (folder / "ProjectSettings").mkdir()
    for name, text in WRITTEN_BY_HAND.items():
        (assets / name).write_bytes(text.encode())
    return assets


def with_its_receipt(receipt):
    preset = receipt.with_name("imported.toml")
    place = user_folder() / "receipts" / f"{digest_of(bytes(preset.resolve()))}.json"
    place.parent.mkdir(exist_ok=True)
    shutil.copy(receipt, place)
    return load(preset).source.baseline


def _with_what_is_remembered(stored):
    kart = stored.with_name("Kart.prefab")
    place = memory_of(load(kart).source)
    place.parent.mkdir(exist_ok=True)
    shutil.copy(stored, place)
    return load(kart).vehicle


def _driven(path):
    return {name: values.tolist() for name, values in run_inputs(SEDAN, path)[0].items()}


def _replayed(path):
    result = replay(path.with_name("recorded.json"))
    return result.errors, result.tolerances, result.compared_until


def _measured(path):
    table = read_table(path)
    curve = from_table(path, table, guess_layout(table))
    return curve.unit, curve.slips.tolist(), curve.grips.tolist()


def _saved_run(path):
    car, drive = read_run(path)
    return car, drive.run()["speed"].tolist()


def _scene(path):
    assets = path.parent if path.parent.name == "Assets" else path.parents[2]
    return load(assets / "Track.unity")


# What each file gives, in a form that can be compared.
READERS = {
    "pacejka.toml": load,
    "imported.toml": load,
    "scripted.toml": load,
    "remembered-1.json": _with_what_is_remembered,
    "receipt.json": with_its_receipt,
    "Kart.prefab": load,
    "Track.unity": load,
    "Kart.prefab.meta": _scene,
    "../ProjectSettings/TimeManager.asset": _scene,
    "../ProjectSettings/DynamicsManager.asset": _scene,
    "unity6.physicMaterial": lambda path: read_material(path).material,
    "inputs.csv": _driven,
    "recorded.json": _replayed,
    "recorded.csv": _replayed,
    "sensitivity.json": _replayed,
    "grip.csv": _measured,
    "tyre.tir": lambda path: [curve.grips.tolist() for curve in from_tyre_file(path)],
    "drive.hwrun": _saved_run,
    "drive-2.hwrun": _saved_run,
    "drive-3.hwrun": _saved_run,
    "drive-4.hwrun": _saved_run,
    "surfaces-1.json": lambda path: read_surfaces(path, PROVING_GROUND),
    "recovery-1.json": read_recovery,
}
