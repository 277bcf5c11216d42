"""Builds small Unity files, so that each test shows the one thing that is odd about its car."""

from hashlib import sha256
from itertools import count
from pathlib import Path

from workbench.unity import read_cars

CORNERS = {"FL": (-0.8, 0.4, 1.2), "FR": (0.8, 0.4, 1.2), "RL": (-0.8, 0.4, -1.3)}
CORNERS["RR"] = (0.8, 0.4, -1.3)
CURVE = {
    "m_ExtremumSlip": 0.3,
    "m_ExtremumValue": 1.1,
    "m_AsymptoteSlip": 0.7,
    "m_AsymptoteValue": 0.6,
    "m_Stiffness": 1,
}
COMPONENTS = {
    "Rigidbody": (
        54,
        {
            "m_Mass": 900,
            "m_Drag": 0.02,
            "m_AngularDrag": 0.1,
            "m_UseGravity": 1,
            "m_Constraints": 0,
        },
    ),
    "WheelCollider": (
        146,
        {
            "m_Center": (0, 0, 0),
            "m_Radius": 0.3,
            "m_SuspensionSpring": {"spring": 30000, "damper": 3000, "targetPosition": 0.4},
            "m_SuspensionDistance": 0.2,
            "m_ForceAppPointDistance": 0.1,
            "m_Mass": 15,
            "m_WheelDampingRate": 0.5,
            "m_ForwardFriction": CURVE,
            "m_SidewaysFriction": CURVE,
            "m_Enabled": 1,
        },
    ),
    "BoxCollider": (65, {"m_Size": (1.6, 0.8, 3.6), "m_Center": (0, 0.7, 0)}),
    "SphereCollider": (135, {"m_Radius": 0.5, "m_Center": (0, 0, 0)}),
    "CapsuleCollider": (136, {"m_Radius": 0.5, "m_Height": 3, "m_Center": (0, 0, 0)}),
    "MeshCollider": (64, {}),
    "HingeJoint": (59, {}),
    "MonoBehaviour": (114, {}),
}
CONTROLLER = {
    "m_CarDriveType": 1,
    "m_CentreOfMassOffset": (0, 0.25, -0.1),
    "m_MaximumSteerAngle": 28,
    "m_SteerHelper": 0.2,
    "m_TractionControl": 0.5,
    "m_FullTorqueOverAllWheels": 1200,
    "m_ReverseTorque": 180,
    "m_MaxHandbrakeTorque": 5000,
    "m_Downforce": 40,
    "m_SpeedType": 1,
    "m_Topspeed": 90,
    "m_SlipLimit": 0.35,
    "m_BrakeTorque": 800,
}


def _lines(fields, indent="  "):
    for key, value in fields.items():
        if isinstance(value, dict):
            yield f"{indent}{key}:"
            yield from _lines(value, indent + "  ")
        elif isinstance(value, list):
            yield f"{indent}{key}:"
            yield from (f"{indent}- {item}" for item in value)
        elif isinstance(value, tuple):
            members = ", ".join(f"{axis}: {n}" for axis, n in zip("xyzw", value, strict=False))
            yield f"{indent}{key}: {{{members}}}"
        elif value is not None:
            yield f"{indent}{key}: {value}"


def link(file_id):
    return f"{{fileID: {file_id}}}"


def curve(*keys):
    """Each key is a time, a value and, if given, a tangent."""
    rows = [
        f"serializedVersion: 3\n      time: {time}\n      value: {value}\n      inSlope: 0\n"
        f"      outSlope: {rest[0] if rest else 0}\n      tangentMode: 34\n      weightedMode: 0\n"
        "      inWeight: 0.25\n      outWeight: 0.25"
        for time, value, *rest in keys
    ]
    ends = {"m_PreInfinity": 2, "m_PostInfinity": 1, "m_RotationOrder": 4}
    return {"serializedVersion": 2, "m_Curve": rows or "[]", **ends}


class Prefab:
    """An object is known by its transform's id. A field set to None is left out."""

    def __init__(self, path):
        self.path = path
        self.guid = sha256(path.name.encode()).hexdigest()[:32]
        self.lines = ["%YAML 1.1", "%TAG !u! tag:unity3d.com,2011:"]
        self.ids = count(2**62 + int(self.guid[:12], 16), 2)  # Too large for a float to tell apart.

    def document(self, class_id, kind, fields, file_id=None, stripped=False):
        file_id = file_id or next(self.ids)
        header = f"--- !u!{class_id} &{file_id}{' stripped' * stripped}"
        self.lines += [header, f"{kind}:", *_lines(fields)]
        return file_id

    def object(self, name, parent=0, at=(0, 0, 0), turn=(0, 0, 0, 1), scale=(1, 1, 1), active=1):
        transform = next(self.ids)
        self.document(1, "GameObject", {"m_Name": name, "m_IsActive": active}, -transform)
        fields = {
            "m_GameObject": f"{{fileID: {-transform}}}",
            "m_LocalRotation": turn,
            "m_LocalPosition": at,
            "m_LocalScale": scale,
            "m_Father": f"{{fileID: {parent}}}",
        }
        return self.document(4, "Transform", fields, transform)

    def add(self, kind, on, **fields):
        class_id, defaults = COMPONENTS[kind]
        owner = {"m_GameObject": f"{{fileID: {-on}}}"}
        return self.document(class_id, kind, {**owner, **defaults, **fields})

    def controller(self, on, **fields):
        return self.add("MonoBehaviour", on, **{**CONTROLLER, **fields})

    def asset(self, name, text, meta=""):
        """Writes a file and its .meta beside this one. Gives its GUID."""
        guid, path = sha256(name.encode()).hexdigest()[:32], self.path.parent / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        Path(f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{meta}")
        return guid

    def source(self, name, members="", base="MonoBehaviour", before="", meta=""):
        """Writes a script. Gives the value of m_Script for its components."""
        text = f"using UnityEngine;\n{before} public class {name} : {base} {{\n{members}\n}}\n"
        return f"{{fileID: 11500000, guid: {self.asset(f'{name}.cs', text, meta)}, type: 3}}"

    def script(self, source, on, **fields):
        return self.add("MonoBehaviour", on, m_Enabled=1, m_Script=source, **fields)

    def body(self, name="Car", rigidbody=None, **placement):
        body = self.object(name, **placement)
        self.add("Rigidbody", body, **(rigidbody or {}))
        return body

    def wheel(self, name, parent, at, collider=None, **placement):
        wheel = self.object(name, parent, at, **placement)
        return self.add("WheelCollider", wheel, **(collider or {}))

    def wheels(self, parent, collider=None, **placement):
        return [self.wheel(name, parent, at, collider, **placement) for name, at in CORNERS.items()]

    def car(self, name="Car", rigidbody=None, collider=None, **placement):
        body = self.body(name, rigidbody, **placement)
        self.wheels(body, collider)
        return body

    def instance(self, parent=0):
        """An instance of a missing prefab. Gives the stub of its root, like `object`."""
        lost = Prefab(self.path.with_name("Lost.prefab"))
        return self.stub(self.place(lost, parent=parent), lost.object("Lost"))

    def place(self, source, overrides=(), parent=0, old=False, file_id=None, **removed):
        """An instance of `source`. An override is a target, a path, and a value or [a link]."""
        entries = [
            f"target: {source.reference(target)}\n      propertyPath: {path}\n"
            f"      value: {'' if isinstance(value, list) else value}\n"
            f"      objectReference: {{fileID: {value[0] if isinstance(value, list) else 0}}}"
            for target, path, value in overrides
        ]
        modification = {
            "m_TransformParent": f"{{fileID: {parent}}}",
            "m_Modifications": entries or "[]",
            "m_RemovedComponents": "[]",
            **{key: list(map(source.reference, ids)) for key, ids in removed.items()},
        }
        kind, key = ("Prefab", "m_ParentPrefab") if old else ("PrefabInstance", "m_SourcePrefab")
        fields = {"m_Modification": modification, key: source.reference(100100000)}
        return self.document(1001, kind, fields, file_id)

    def reference(self, file_id):
        return f"{{fileID: {file_id}, guid: {self.guid}, type: 3}}"

    def stub(self, instance, transform, game_object=None):
        """A local name for an object of an instance."""
        local = next(self.ids)
        pairs = (
            (4, "Transform", local, transform),
            (1, "GameObject", -local, game_object or -transform),
        )
        for class_id, kind, file_id, original in pairs:
            fields = {
                "m_CorrespondingSourceObject": self.reference(original),
                "m_PrefabInstance": f"{{fileID: {instance}}}",
            }
            self.document(class_id, kind, fields, file_id, stripped=True)
        return local

    def beside(self, name):
        return Prefab(self.path.parent / name)

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes("\n".join([*self.lines, ""]).encode())
        Path(f"{self.path}.meta").write_text(f"fileFormatVersion: 2\nguid: {self.guid}\n")
        return self.path

    def read(self):
        (car,) = read_cars(self.save())
        return car
