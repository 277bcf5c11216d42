import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.groups import children
from physics.core.params import Kind, Model, declared
from physics.parts.wheel import Wheel
from tests.needs import require_program
from workbench.export.csharp import RECORDER_NAME, package_scripts, recorder_source
from workbench.export.formats import plan_export
from workbench.unity.exported.names import CAR, GROUP_SCRIPTS, WHEEL, camel_case
from workbench.unity.floats import LARGEST_FLOAT

HERE = Path(__file__).parent

COLLIDER_FIELDS = ("mass", "radius", "suspension_distance", "center", "suspension_spring")
CURVE_FIELDS = ("extremum_slip", "stiffness")


def compile_player(program, defines, sources):
    # Unity calls private messages by name, and fills fields in: neither is a fault.
    flags = [f"-define:{defines}", "-warnaserror", "-nowarn:169,219,649", "-codepage:utf8"]
    command = ["mcs", *flags, f"-out:{program}", *sources, *HERE.glob("*.cs")]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return program


class StubUnity:
    """Compiles an export against the stubs, and runs it through a list of commands."""

    def __init__(self, folder, package_player):
        self.package_player = package_player
        self.assets = folder / "Assets"
        self.assets.mkdir()
        self.commands = []

    def build(self, car, defines="UNITY_2021_3_OR_NEWER", stem="MyCar", scale=1.0, key=None):
        self.script = self.assets / f"{stem}.cs"
        plan_export(car, self.script, key).write()
        (self.assets / RECORDER_NAME).write_text(recorder_source(), encoding="utf-8")
        sources = [self.script, self.assets / RECORDER_NAME]
        self.program = compile_player(self.assets.parent / "player.exe", defines, sources)
        # In reverse order, since a script may not count on the order of the wheels.
        for wheel in reversed(car.vehicle.wheels):
            self.tell("Child", *wheel.transform.position, scale, scale, scale)
            self.tell("add", "WheelCollider")

    def place_prefab(self, vehicle):
        """Unity's own components, with the car's values."""
        body = paths.resolved(vehicle).rigidbody
        inertia = *body.inertia_tensor, *body.inertia_tensor_rotation
        self.tell("Mass", body.mass, body.drag, body.angular_drag, *body.center_of_mass, *inertia)
        on_colliders = vehicle.model is Model.WHEEL_COLLIDER
        for wheel in reversed(vehicle.wheels) if on_colliders else vehicle.wheels:
            self.tell("Child", *wheel.transform.position, 1, 1, 1)
            if on_colliders:
                self.add("WheelCollider", Wheel, wheel, COLLIDER_FIELDS)
                for name in CURVE_FIELDS:
                    for way in ("forward_friction", "sideways_friction"):
                        value = getattr(getattr(wheel, way), name)
                        self.tell("set", f"{camel_case(way)}.{camel_case(name)}", value)
            yield wheel

    def import_package(self, vehicle, defines):
        self.program = self.package_player(defines)
        for wheel in self.place_prefab(vehicle):
            self.add(WHEEL, Wheel, wheel, ("radius", "suspension_distance", "center", "pacejka"))
        self.add(CAR, Vehicle, vehicle, ("model",))
        for name, script in GROUP_SCRIPTS.items():
            if group := getattr(vehicle, name):
                self.add(script, type(group), group, declared(type(group)))

    def add(self, script, kind, group, names):
        self.tell("add", script)
        for name in names:
            self.fill(camel_case(name), declared(kind)[name], getattr(group, name))

    def fill(self, path, field, value):
        if field.kind is Kind.LIST:
            self.tell("set", path, len(value))
        elif field.kind in (Kind.NUMBER, Kind.INTEGER, Kind.SWITCH):
            self.tell("set", path, min(value, LARGEST_FLOAT))
        elif field.kind is Kind.CHOICE:
            self.tell("set", path, value.value)
        for name, (member, child) in children(field, value).items():
            self.fill(f"{path}.{camel_case(name)}", member, child)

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

    def run(self, last=False):
        """The numbers that were printed, and the console's messages."""
        text, self.commands = "\n".join(self.commands), []
        result = subprocess.run(
            ["mono", self.program], input=text, capture_output=True, encoding="utf-8"
        )
        assert result.returncode == 0, result.stderr
        lines = result.stdout.splitlines()[-1 if last else 0 :]
        return np.array([line.split() for line in lines], float), result.stderr


@pytest.fixture(scope="session")
def package_player(tmp_path_factory):
    """The package's scripts are the same for every car, so each set of names is compiled once."""

    @cache
    def compiled(defines):
        folder = tmp_path_factory.mktemp("package")
        for name, source in package_scripts().items():
            (folder / f"{name}.cs").write_text(source, encoding="utf-8")
        return compile_player(folder / "player.exe", defines, folder.glob("*.cs"))

    return compiled


@pytest.fixture
def unity(tmp_path, package_player):
    require_program("mcs")
    return StubUnity(tmp_path, package_player)
