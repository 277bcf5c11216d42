"""What shows of the car until it gets a model: Unity's built-in meshes, in two materials."""

from enum import IntEnum
from pathlib import Path

from physics.core.vectors import Vec3, from_euler
from physics.parts.chassis import Collider, Shape
from workbench.export.package.objects import GameObject
from workbench.export.package.serializing import HEADER, Color, Link, document
from workbench.unity.exported.names import guid_of

SHADER = "Materials/Car.shader"
MATERIAL_ID = 2100000
_BODY, _TIRE = "Materials/Body.mat", "Materials/Tire.mat"
_COLORS = {_BODY: Color(0.2, 0.5, 0.9), _TIRE: Color(0.15, 0.15, 0.16)}
_SHADER_ID = 4800000
_MATERIAL, _MESH_RENDERER, _MESH_FILTER = 21, 23, 33
_BUILT_IN = "0000000000000000e000000000000000"


class _Mesh(IntEnum):
    """Each is 1 m across. The cylinder and the capsule are 2 m long, along Y."""

    CUBE = 10202
    CYLINDER = 10206
    SPHERE = 10207
    CAPSULE = 10208


def material_files() -> dict[str, str]:
    shader = Path(__file__).with_name("Car.shader").read_text(encoding="utf-8")
    return {SHADER: shader, **{path: _material(path, color) for path, color in _COLORS.items()}}


def body_mesh(role: str, collider: Collider, hull: Link | None = None) -> GameObject:
    """In the collider's own axes."""
    if hull:
        return _showing(GameObject(f"{role}.mesh", "Mesh"), hull, _BODY)
    across = 2 * collider.radius
    mesh, scale = {
        Shape.BOX: (_Mesh.CUBE, collider.size),
        Shape.SPHERE: (_Mesh.SPHERE, Vec3(across, across, across)),
        Shape.CAPSULE: (_Mesh.CAPSULE, Vec3(across, max(collider.height, across) / 2, across)),
    }[collider.shape]
    return _showing(GameObject(f"{role}.mesh", "Mesh", scale=scale), mesh, _BODY)


def wheel_meshes(role: str, radius: float) -> list[GameObject]:
    """A tyre on the X axis, with a spoke that shows it turning."""
    width, on_its_side = 0.65 * radius, from_euler(Vec3(0.0, 0.0, 90.0))
    size = Vec3(2 * radius, width / 2, 2 * radius)
    tire = GameObject(f"{role}.tire", "Tire", rotation=on_its_side, scale=size)
    spoke = GameObject(f"{role}.spoke", "Spoke", scale=Vec3(1.1 * width, 1.4 * radius, width / 3))
    return [_showing(tire, _Mesh.CYLINDER, _TIRE), _showing(spoke, _Mesh.CUBE, _BODY)]


def _showing(holder: GameObject, mesh: _Mesh | Link, material: str) -> GameObject:
    renderer = {
        "m_Enabled": 1,
        "m_CastShadows": 1,
        "m_ReceiveShadows": 1,
        "m_DynamicOccludee": 1,
        "m_MotionVectors": 1,
        "m_LightProbeUsage": 1,
        "m_ReflectionProbeUsage": 1,
        "m_RenderingLayerMask": 1,
        "m_RendererPriority": 0,
        "m_Materials": [Link(MATERIAL_ID, guid_of(material), 2)],
    }
    link = mesh if isinstance(mesh, Link) else Link(mesh.value, _BUILT_IN)
    holder.add(_MESH_FILTER, "MeshFilter", {"m_Mesh": link})
    holder.add(_MESH_RENDERER, "MeshRenderer", renderer)
    return holder


def _material(path: str, color: Color) -> str:
    fields = {
        "serializedVersion": 6,
        "m_Name": Path(path).stem,
        "m_Shader": Link(_SHADER_ID, guid_of(SHADER), 3),
        "m_ShaderKeywords": "",
        "m_LightmapFlags": 4,
        "m_CustomRenderQueue": -1,
        "m_SavedProperties": {
            "serializedVersion": 3,
            "m_TexEnvs": [],
            "m_Floats": [],
            "m_Colors": [{"_Color": color}],
        },
    }
    return HEADER + document(_MATERIAL, MATERIAL_ID, "Material", fields)
