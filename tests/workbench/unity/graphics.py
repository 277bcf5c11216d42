"""A car's model, stored meshes and materials, as a project holds them."""

from pathlib import Path

import numpy as np

from tests.prefabs import CORNERS, link
from tests.workbench.meshes.writing import Material, Node, shape_of, write_fbx
from workbench.common.xxhash64 import xxhash64
from workbench.meshes.primitives import built_in_meshes

CUBE, CYLINDER = (shape_of(built_in_meshes()[each]) for each in (10202, 10206))
BY_NAME = "ModelImporter:\n  meshes:\n    globalScale: 1\n    useFileScale: 1\n"
BY_PATH = BY_NAME + "    fileIdsGeneration: 2\n"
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


def show(prefab, on, mesh, materials=("{fileID: 0}",), **fields):
    owner = {"m_GameObject": link(-on)}
    prefab.document(33, "MeshFilter", {**owner, "m_Mesh": mesh})
    return prefab.document(23, "MeshRenderer", {**owner, "m_Materials": list(materials), **fields})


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


# A pyramid of three sides, and a point that no triangle uses.
POINTS = np.array([(0, 0, 0), (3, 0, 0), (0, 2, 0), (0, 0, 1), (9, 9, 9)], "<f4")
FACES = np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])
UVS = (POINTS[:, :2] / 4).astype("<f2")


def mesh_fields(index_kind="<u2"):
    """Positions and colours share a stream, and the UVs have the next."""
    first = b"".join(point.tobytes() + b"rgba" for point in POINTS)
    channels = [(0, 0, 0, 0)] * 14
    channels[0], channels[3], channels[4] = (0, 0, 0, 3), (0, 12, 2, 4), (1, 0, 1, 2)
    row = "{{stream: {}, offset: {}, format: {}, dimension: {}}}"
    indices = np.concatenate([FACES[:3], FACES[3:] - 1]).astype(index_kind)
    return {
        "m_SubMeshes": [
            "{firstByte: 0, indexCount: 9, topology: 0, baseVertex: 0}",
            f"{{firstByte: {9 * indices.itemsize}, indexCount: 3, topology: 0, baseVertex: 1}}",
        ],
        "m_IndexFormat": int(index_kind == "<u4"),
        "m_IndexBuffer": indices.tobytes().hex(),
        "m_VertexData": {
            "m_VertexCount": len(POINTS),
            "m_Channels": [row.format(*each) for each in channels],
            "_typelessdata": (first + UVS.tobytes()).hex(),
        },
    }


PROBUILDER = {
    "m_Faces": [f"{{m_Indexes: {FACES.astype('<i4').tobytes().hex()}, m_SmoothingGroup: 0}}"],
    "m_Positions": [f"{{x: {x}, y: {y}, z: {z}}}" for x, y, z in POINTS.tolist()],
}
