"""The recorder, against stubs whose car our own engine moves.

This shows that its files load and that its rows line up. It says nothing of Unity's physics.
"""

import shutil

import numpy as np
import pytest

from physics.car import paths
from workbench import load
from workbench.storage.recording import read_trace
from workbench.storage.replay import replay

FLOOR = -100.0
STEPS = 602
BODY = ("qx", "qy", "qz", "qw", "vx", "vy", "vz", "wx", "wy", "wz")
WHEEL = ("jounce", "omega", "load", "long_slip", "lat_slip", "grounded")


def recorded(unity, car, defines, motion=None):
    unity.build(car, defines, scale=2.0)
    unity.tell("script", "MyCar", unity.script)  # Which sets the car up, and must then be stopped.
    unity.tell("Step")
    unity.tell("MissingScript")
    unity.tell("script", "HandlingRecorder", unity.script)
    count = len(car.vehicle.wheels)
    for step in range(STEPS):
        if motion and 0 < step < len(motion["t"]):
            # The recorder numbers the wheels as it finds them, which is in reverse.
            wheels = [{c: motion[f"w{i}_{c}"][step] for c in WHEEL} for i in reversed(range(count))]
            origin = motion["px"][step], motion["py"][step] + FLOOR, motion["pz"][step]
            unity.tell_state({name: motion[name][step] for name in BODY}, wheels, origin)
        unity.tell("Step")
    _, console = unity.run()
    (path,) = (unity.assets.parent / "Recordings").glob("*.json")
    assert console.strip() == f"Recorded {path}"
    return path


@pytest.mark.parametrize(
    ("name", "defines"),
    [("sedan", "UNITY_6000_0_OR_NEWER"), ("six-wheeler", "UNITY_2021_3_OR_NEWER")],
)
def test_recording_loads_as_the_same_car_and_replays_row_for_row(unity, name, defines):
    car = load(name)
    first = recorded(unity, car, defines)
    standing = replay(first)
    assert standing.errors["position_m"] > 30  # The stubs' car stood still while ours drove off.
    assert np.abs(standing.ours["wy"]).max() > 0.1
    shutil.rmtree(first.parent)

    path = recorded(unity, car, defines, motion=standing.ours)
    errors = replay(path).errors
    assert len(errors) == 9
    assert max(errors.values()) < 0.01
    assert errors["position_m"] < 1e-4

    ours, theirs = paths.resolved(car.vehicle), read_trace(path, None).vehicle
    assert theirs.rigidbody.inertia_tensor == pytest.approx(ours.rigidbody.inertia_tensor)
    for a, b in zip(ours.wheels, reversed(theirs.wheels), strict=True):
        assert (*b.mount, b.radius, b.suspension_distance) == pytest.approx(
            (*a.mount, a.radius, a.suspension_distance)
        )
