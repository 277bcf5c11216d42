"""Small Unity projects with scripts of our own, each around one way to read input or to drive."""

import json

from tests.prefabs import Prefab, link
from workbench import load

TORQUE, LOCK, BRAKING = 400.0, 25.0, 2000.0
WHEELED = """using UnityEngine;
using UnityEngine.InputSystem;
public class Kart : {base} {{
    public WheelCollider fl, fr, rl, rr;
    public float torque, angle, braking;
    float gas, turn, stop, pull;
    {members}
    void Update() {{ {update} }}
    void FixedUpdate() {{
        {fixed}
        rl.motorTorque = rr.motorTorque = gas * torque;
        fl.steerAngle = fr.steerAngle = turn * angle;
        fl.brakeTorque = fr.brakeTorque = stop * braking;
        rl.brakeTorque = rr.brakeTorque = Mathf.Max(stop, pull) * braking;
    }}
}}"""
AXES = """gas = Input.GetAxis("Vertical"); turn = Input.GetAxis("Horizontal");"""
USUAL = AXES + "stop = Input.GetKey(KeyCode.Space) ? 1 : 0;"


def _binding(action, path, **more):
    return {"action": action, "path": f"<Keyboard>/{path}", **more}


def composite(action, kind, **parts):
    listed = [
        _binding(action, key, name=name, isPartOfComposite=True) for name, key in parts.items()
    ]
    return [{"action": action, "path": kind, "isComposite": True}, *listed]


MOVE_ID, BRAKE_ID = "5e1f0a52-0000-4000-8000-000000000001", "5e1f0a52-0000-4000-8000-000000000002"
ACTIONS = json.dumps(
    {
        "name": "Controls",
        "maps": [
            {
                "name": "Driving",
                "id": "5e1f0a52-0000-4000-8000-000000000000",
                "actions": [
                    {"name": "Move", "type": "Value", "id": MOVE_ID},
                    {"name": "Brake", "type": "Value", "id": BRAKE_ID},
                    {"name": "Stop", "type": "Button"},
                ],
                "bindings": [
                    *composite("Move", "2DVector", up="w", down="s", left="a", right="d"),
                    _binding("Brake", "space"),
                    _binding("Stop", "space"),
                ],
            }
        ],
    }
)


class Game:
    def __init__(self, folder):
        self.folder = folder
        self.prefab = Prefab(folder / "Assets" / "Car.prefab")
        self.setting("ProjectVersion.txt", "m_EditorVersion: 2022.3.10f1\n")

    def setting(self, name, text):
        (self.folder / "ProjectSettings").mkdir(parents=True, exist_ok=True)
        (self.folder / "ProjectSettings" / name).write_text(text)

    def asset(self, name, text):
        """Gives its GUID."""
        return self.prefab.asset(name, text)

    def actions(self, file_id=-944628639613478452):
        guid = self.asset("Controls.inputactions", ACTIONS)
        return f"{{fileID: {file_id}, guid: {guid}, type: 3}}"

    def axes(self, **axes):
        lines = ["%YAML 1.1", "%TAG !u! tag:unity3d.com,2011:", "--- !u!13 &1", "InputManager:"]
        lines.append("  m_Axes:")
        for name, settings in axes.items():
            lines += [f"  - m_Name: {name}", *(f"    {k}: {v}" for k, v in settings.items())]
        self.setting("InputManager.asset", "\n".join([*lines, ""]))

    def script(self, name, source, on=None, **fields):
        """With no source, it is a package's."""
        guid = self.asset(f"{name}.cs", source) if source else "f" * 32
        fields = {
            "m_Enabled": 1,
            "m_Script": f"{{fileID: 11500000, guid: {guid}, type: 3}}",
        } | fields
        return self.prefab.add("MonoBehaviour", on or self.body, **fields)

    def kart(self, update=USUAL, members="", fixed="", base="MonoBehaviour", **fields):
        """Rear-wheel drive. The code that is given sets `gas`, `turn`, `stop` and `pull`."""
        self.body = self.prefab.body()
        self.prefab.add("BoxCollider", self.body)
        wheels = dict(
            zip(("fl", "fr", "rl", "rr"), map(link, self.prefab.wheels(self.body)), strict=True)
        )
        source = WHEELED.format(base=base, members=members, update=update, fixed=fixed)
        values = {"torque": TORQUE, "angle": LOCK, "braking": BRAKING}
        self.kart_id = self.script("Kart", source, **wheels, **(values | fields))
        return self

    @property
    def path(self):
        return self.prefab.save()

    def car(self, **values):
        return load(self.path).with_values(values)
