"""Compiles scripts of our own on a plain car, and runs their op lists without any physics."""

import re
from dataclasses import replace

import numpy as np

from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.core.records import zeroed
from physics.core.vectors import Vec3
from physics.vm.checking import check_program, register_count
from physics.vm.interpreter import packed_ops, run_ops
from physics.vm.program import FORCE_PORTS, PORTS
from physics.vm.scene import Scene
from physics.world.ground import FLAT
from workbench.scripting.compiler import Compiler
from workbench.scripting.csharp.project import SourceFiles
from workbench.scripting.world import Component, Reference, SceneObject, World

USINGS = """using System; using System.Linq; using System.Collections;
using System.Collections.Generic; using UnityEngine; using Random = UnityEngine.Random;"""
WHEELS = ("fl", "fr", "rl", "rr")
# Scripts give results through `Out`, which sets the wheels' three commands in turn.
CAR = """{usings} public class Car : MonoBehaviour {{ public WheelCollider fl, fr, rl, rr;
Rigidbody rb => GetComponent<Rigidbody>();
void Out(params float[] v) {{ var w = new[] {{ fl, fr, rl, rr }};
for (int i = 0; i < v.Length; i++) if (i < 4) w[i].motorTorque = v[i];
else if (i < 8) w[i - 4].brakeTorque = v[i]; else w[i - 8].steerAngle = v[i]; }}
{members}
}}"""
FIRST_LINE = 7  # Of the members.
OUTPUTS = [
    f"wheels.{i}.{n}" for n in ("motor_torque", "brake_torque", "steer_deg") for i in range(4)
]


def world_with(scripts, scale=1.0, wheels=4):
    """`scripts` gives each class's stored data. All are on the body, which has a child "Arm"."""
    names = WHEELS[:wheels]
    objects = {
        "car": SceneObject(
            "Car",
            children=(*names, "arm"),
            components=("car.t", "body", *(f"s{i}" for i in range(len(scripts)))),
            scale=Vec3(scale, scale, scale),
        ),
        "arm": SceneObject("Arm", "car", components=("arm.t",), position=Vec3(0.0, 1.0, 2.0)),
    }
    components = {"body": Component("Rigidbody", "car")}
    for name, wheel in zip(names, Vehicle().wheels, strict=False):
        parts = (f"{name}.t", f"{name}.w")
        objects[name] = SceneObject(name, "car", components=parts, position=wheel.mount)
        components[f"{name}.w"] = Component("WheelCollider", name)
    components |= {f"{key}.t": Component("Transform", key) for key in objects}
    links = {name: Reference(f"{name}.w") for name in names}
    for index, (name, data) in enumerate(scripts.items()):
        components[f"s{index}"] = Component(
            "MonoBehaviour", "car", f"Assets/{name}.cs", links | data, data.get("m_Enabled") != "0"
        )
    running = tuple(f"s{index}" for index in range(len(scripts)))
    return World(objects, components, "body", tuple(f"{name}.w" for name in names), running)


def compiler_for(sources, on_car=None, **world):
    """`sources` is each file's text by its class's name; the first is on the car by default."""
    texts = {f"Assets/{n}.cs": t.encode() if isinstance(t, str) else t for n, t in sources.items()}
    return Compiler(world_with(on_car or {next(iter(sources)): {}}, **world), SourceFiles(texts))


def built(members, data=None, others=None, values=None, on_car=None, **world):
    """The Build of a class `Car` with these members. `others` are more files, by class."""
    sources = {"Car": CAR.format(usings=USINGS, members=members)}
    sources |= {name: f"{USINGS} {text}" for name, text in (others or {}).items()}
    compiler = compiler_for(sources, {"Car": data or {}} | (on_car or {}), **world)
    vehicle = replace(Vehicle(), wheels=Vehicle().wheels[: world.get("wheels", 4)])
    return compiler.build(edited(vehicle, values or {}))


class Bench:
    """A program that has had its first frame and step at rest, as every one has."""

    def __init__(self, build, timestep=0.02):
        assert build.program, build.failure
        self.build, self.program, self.timestep = build, build.program, timestep
        check_program(self.program)
        self._lists, self._scene = packed_ops(self.program), zeroed(Scene, 1)
        self._scene["half_cosine"] = 1.0
        self.registers = np.zeros(register_count(self.program))
        given = [*(each.start for each in self.program.variables), *self.program.constants]
        self.registers[len(PORTS) : len(PORTS) + len(given)] = given
        self.steps = self.frames = 0
        self.set({"rotation.w": 1.0})

    def set(self, ports):
        """A tuple sets a vector."""
        for name, value in ports.items():
            if isinstance(value, tuple):
                self.set({f"{name}.{axis}": n for axis, n in zip("xyzw", value, strict=False)})
            else:
                self.registers[PORTS[name]] = value

    def __getitem__(self, name):
        """A port, a vector of ports, or a variable such as a setting."""
        if f"{name}.x" in PORTS:
            return tuple(self[f"{name}.{a}"] for a in "xyzw" if f"{name}.{a}" in PORTS)
        names = [*PORTS, *(each.name for each in self.program.variables)]
        return float(self.registers[names.index(name)])

    def step(self, count=1, **ports):
        """Runs the frames that are due and a fixed step, and gives what `Out` was given."""
        program, rate = self.program, self.program.frame_rate
        frame, fixed = len(program.resume), len(program.resume) + len(program.frame)
        for _ in range(count):
            self.set(dict.fromkeys(FORCE_PORTS, 0.0) | ports)
            self._run(0, frame)
            self.steps += 1
            now = self.steps * self.timestep
            while (self.frames + 1) / rate <= now + 1e-9:
                self.frames += 1
                self.set({"time": self.frames / rate, "frame_count": self.frames + 1})
                self._run(frame, fixed)
            self.set({"time": now, "fixed_time": now})
            self._run(fixed, fixed + len(program.fixed))
        return [self[name] for name in OUTPUTS]

    def _run(self, first, end):
        with np.errstate(all="ignore"):
            run_ops(self._lists, first, end, self.registers, FLAT.ground, self._scene[0])


def bench(members, **more):
    return Bench(built(members, **more))


def results(body, members="", x=0.0, **more):
    """What one FixedUpdate gives to `Out`. In it, `x` is a float that is known only in play."""
    step = f"void FixedUpdate() {{ float x = rb.velocity.x; {body} }}"
    given = re.findall(r"\bOut\((.*)\);", body, re.DOTALL)[-1]
    while (bare := re.sub(r'\([^()]*\)|\[[^\[\]]*\]|{[^{}]*}|"[^"]*"', "", given)) != given:
        given = bare
    return bench(f"{members} {step}", **more).step(**{"velocity.x": x})[: given.count(",") + 1]
