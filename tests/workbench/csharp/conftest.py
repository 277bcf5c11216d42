import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from workbench.csharp import RECORDER_NAME, recorder_source
from workbench.export import plan_export

HERE = Path(__file__).parent


class StubUnity:
    """Compiles an export against the stubs, and runs it through a list of commands."""

    def __init__(self, folder):
        self.assets = folder / "Assets"
        self.assets.mkdir()
        self.commands = []

    def build(self, car, defines="UNITY_2021_3_OR_NEWER", stem="MyCar", scale=1.0):
        self.script = self.assets / f"{stem}.cs"
        plan_export(car, self.script).write()
        (self.assets / RECORDER_NAME).write_text(recorder_source(), encoding="utf-8")
        sources = [self.script, self.assets / RECORDER_NAME, *HERE.glob("*.cs")]
        # Unity calls private messages by name, and fills fields in: neither is a fault.
        flags = [f"-define:{defines}", "-warnaserror", "-nowarn:169,219,649", "-codepage:utf8"]
        self.program = self.assets.parent / "player.exe"
        result = subprocess.run(
            ["mcs", *flags, f"-out:{self.program}", *sources],
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        # In reverse order, since a script may not count on the order of the wheels.
        for wheel in reversed(car.vehicle.wheels):
            self.tell("Wheel", *wheel.transform.position, scale, scale, scale)

    def tell(self, *words):
        self.commands.append("\t".join(map(str, words)))

    def tell_state(self, body, wheels, origin):
        pose = [body[name] for name in ("qx", "qy", "qz", "qw", "vx", "vy", "vz", "wx", "wy", "wz")]
        contacts = [
            (
                w["jounce"],
                w["omega"] * 30 / np.pi,
                w["load"],
                w["long_slip"],
                w["lat_slip"],
                w["grounded"],
            )
            for w in wheels[::-1]
        ]
        self.tell("State", *origin, *pose, *np.ravel(contacts))

    def run(self):
        """The numbers that were printed, and the console's messages."""
        text, self.commands = "\n".join(self.commands), []
        result = subprocess.run(
            ["mono", self.program], input=text, capture_output=True, encoding="utf-8"
        )
        assert result.returncode == 0, result.stderr
        return np.array([line.split() for line in result.stdout.splitlines()], float), result.stderr


@pytest.fixture
def unity(tmp_path):
    if not shutil.which("mcs"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the Mono C# compiler, mcs")
    return StubUnity(tmp_path)
