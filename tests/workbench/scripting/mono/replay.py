"""Takes scripts through the same recorded states under Mono and under the machine.

There is one frame for each step, so that Mono's player need not copy our frame clock.
"""

import subprocess
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import workbench
from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.vm.program import WHEEL_COMMANDS
from tests.workbench.scripting.harness import WHEELS, Bench, compiler_for
from workbench.scripting.graph.nodes import Kind, Port, leaf
from workbench.scripting.library.scene.start_pose import START_HEIGHT
from workbench.scripting.parameters import Parameters

HERE = Path(__file__).parent
TIMESTEP, STEPS = 1 / 60, 330
MASS, DRAG, CENTRE, INERTIA = 1200.0, 0.02, (0.0, 0.1, -0.05), (1800.0, 2100.0, 500.0)
VEHICLE = edited(
    Vehicle(),
    {
        "simulation.fixed_timestep": TIMESTEP,
        "rigidbody.mass": MASS,
        "rigidbody.drag": DRAG,
        "rigidbody.automatic_center_of_mass": False,
        "rigidbody.automatic_tensor": False,
        "rigidbody.center_of_mass": CENTRE,
        "rigidbody.inertia_tensor": INERTIA,
    },
)
# Each of the game's inputs, and the port that holds it.
INPUTS = {
    "axis:Vertical": "throttle",
    "axis:Horizontal": "steer",
    "key:Space": "handbrake",
    "key:E": "shift",
}
STIFFNESS = "sideways_friction.stiffness"
# In the order that the player prints them, each with how many numbers it has.
OUTPUTS = {
    **{f"wheels.{i}.{name}": 1 for i in range(4) for name in (*WHEEL_COMMANDS, STIFFNESS)},
    **dict.fromkeys(("force", "torque", "position", "velocity", "angular_velocity"), 3),
    "rotation": 4,
    "rigidbody.drag": 1,
}


def recorded_states():
    """Each port in the player's order, with its value in each step of a slalom with a jump."""
    t = np.arange(STEPS) * TIMESTEP
    pedal, steer = np.clip(1.5 * np.cos(t * 0.9), -1, 1), np.sin(t * 2.3 + 0.2) * 0.8
    controls = {"throttle": pedal.clip(0), "brake": (-0.2 * pedal).clip(0), "steer": steer * 0.4}
    car = workbench.load("sedan").with_values({"simulation.fixed_timestep": TIMESTEP})
    run = workbench.simulate(car, STEPS * TIMESTEP, initial_speed=6, **controls)
    jump = (4 * (t - 3) * (4 - t)).clip(0) * 1.6
    states = {"throttle": pedal, "steer": steer, "handbrake": t % 1.5 > 1.1, "shift": t % 0.7 > 0.6}
    height = run["py"] - run["py"][0] + _start_height() + jump
    states |= {"position.x": run["px"], "position.y": height, "position.z": run["pz"]}
    for name, letter in (("rotation", "q"), ("velocity", "v"), ("angular_velocity", "w")):
        states |= {f"{name}.{a}": run[letter + a] for a in ("xyzw" if letter == "q" else "xyz")}
    turn = Rotation.from_quat(np.column_stack([run[f"q{axis}"] for axis in "xyzw"]))
    for index, (corner, wheel) in enumerate(zip(WHEELS, VEHICLE.wheels, strict=True)):
        is_down = run[f"{corner}_grounded"] * (jump < 0.1 + 0.2 * index)
        arm = turn.apply(wheel.mount)
        contact = {name: run[f"{corner}_{name}"] for name in ("load", "long_slip", "lat_slip")}
        contact |= {
            "point.x": run["px"] + arm[:, 0],
            "point.y": 0,
            "point.z": run["pz"] + arm[:, 2],
        }
        contact |= {"normal.x": 0, "normal.y": 1, "normal.z": 0}
        readings = {"omega": run[f"{corner}_omega"], "grounded": is_down}
        readings |= {name: values * is_down for name, values in contact.items()}
        states |= {f"wheels.{index}.{name}": values for name, values in readings.items()}
    return {name: np.float32(values).astype(float) for name, values in states.items()}


def _start_height():
    return Parameters(VEHICLE, None)(START_HEIGHT)


def under_mono(sources, states, folder):
    """`sources` is each script's text by its class's name. Gives a row for each step of each."""
    for text, name in {text: name for name, text in sources.items()}.items():
        (folder / f"{name}.cs").write_text(text, encoding="utf-8")
    program, files = folder / "player.exe", [*folder.glob("*.cs"), *HERE.glob("unity/*.cs")]
    _run(["mcs", "-warn:0", f"-out:{program}", *files])
    car = [TIMESTEP, MASS, DRAG, *CENTRE, *INERTIA]
    for w in VEHICLE.wheels:
        car += [*w.mount, w.radius, w.suspension_distance, w.sideways_friction.stiffness]
    at_rest = dict.fromkeys(states, 0.0) | {"position.y": _start_height(), "rotation.w": 1.0}
    rows = [car, at_rest.values(), *zip(*states.values(), strict=True)]
    text = "\n".join(" ".join(str(float(each)) for each in row) for row in rows)
    printed = _run(["mono", "-O=float32", program, *sources], text)
    numbers = np.array(printed.split(), float).reshape(len(sources), len(rows) - 2, -1)
    return dict(zip(sources, numbers, strict=True))


def _run(command, text=""):
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr
    return result.stdout


def _levels(speed):
    return {source: leaf(Port(port), Kind.FLOAT) for source, port in INPUTS.items()}


def built(name, text):
    return compiler_for({name: text}).build(VEHICLE, _levels)


def under_machine(build, states):
    bench, rows = Bench(build, TIMESTEP), []
    stored, variables = Parameters(VEHICLE, None), {v.name for v in build.program.variables}

    def read(name):
        if name.endswith(("drag", STIFFNESS)) and name not in variables:
            return build.settings.get(name, stored(name))
        return np.array(bench[name])

    for values in zip(*states.values(), strict=True):
        given = dict(zip(states, values, strict=True))
        bench.step(**given)
        found = {name: read(name) for name in OUTPUTS}
        found["force"] += MASS * read("acceleration")
        if read("angular_acceleration").any():
            turn = Rotation.from_quat([given[f"rotation.{axis}"] for axis in "xyzw"])
            local = turn.apply(read("angular_acceleration"), inverse=True)
            found["torque"] += turn.apply(local * INERTIA)
        rows.append(np.hstack(list(found.values())))
    return np.array(rows)


def differences(ours, theirs):
    """For each output, the largest error as a share of its largest value."""
    ends = np.cumsum(list(OUTPUTS.values()))[:-1]
    parts = zip(OUTPUTS, np.hsplit(ours - theirs, ends), np.hsplit(theirs, ends), strict=True)
    return {name: abs(error).max() / (abs(value).max() or 1.0) for name, error, value in parts}
