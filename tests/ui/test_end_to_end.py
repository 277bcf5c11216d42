"""A real prefab in the real app, with no input but the X server's own key and mouse events."""

import numpy as np
import pytest

from tests.needs import require_program
from tests.ui.app_process import click, focus, point_at, xdotool
from workbench import load
from workbench.tracks.proving_ground import CIRCUIT

PREFAB = "unity/udacity-sim/Assets/1_SelfDrivingCar/Prefabs/CarWaypointBased.prefab"
LAP_STEPS, TIMESTEP = 150, 0.02


@pytest.fixture(autouse=True)
def needs_xdotool():
    require_program("xdotool")


def name_file(app, keys, title, path):
    xdotool("key", keys)
    focus(app, title)
    xdotool("key", "ctrl+a", "type", "--delay", 2, path)
    xdotool("key", "Return")


def export(app, path):
    xdotool("key", "ctrl+e")
    focus(app, "Export Car")
    xdotool("key", "Tab", "End")  # The last of the formats is a copy of the prefab.
    name_file(app, "Return", "Save Unity", path)
    focus(app, f"Export to {path.name}")
    xdotool("key", "Return")
    app.until(lambda _: path.exists())
    focus(app, "Handling Workbench")


def lap(app):
    """With the keys down before the reset, each step's controls are the same on any machine."""
    resets = app.settled()["resets"]
    xdotool("keydown", "w", "keydown", "d", "key", "r")
    start = app.until(lambda state: state["resets"] > resets)["time"]
    app.until(lambda state: state["time"] > start + LAP_STEPS * TIMESTEP)
    xdotool("keyup", "w", "keyup", "d")


def test_a_prefab_is_opened_driven_tuned_and_exported(shared, tmp_path, watch_app):
    prefab, record = tmp_path / "CarWaypointBased.prefab", tmp_path / "drive.csv"
    original = (shared / PREFAB).read_bytes()
    prefab.write_bytes(original)
    app = watch_app("--record", record)
    app.until(lambda state: state["time"])
    focus(app, "Handling Workbench")
    name_file(app, "ctrl+o", "Open", prefab)
    focus(app, "CarWaypointBased")
    export(app, tmp_path / "untouched.prefab")
    click(app, "viewport")
    xdotool("keydown", "w")
    start = app.settled()["time"]
    app.until(lambda state: state["time"] > start + 1.0)
    lap(app)

    click(app, "rear")
    point_at(app, "rear extremum")
    xdotool("mousedown", 1)
    xdotool("mousemove_relative", 10, 10)
    point_at(app, "low grip")
    xdotool("mouseup", 1)
    app.until(lambda state: "*" in state["title"])
    lap(app)
    xdotool("key", "ctrl+z")
    app.until(lambda state: "*" not in state["title"])
    lap(app)
    xdotool("key", "ctrl+shift+z")
    app.until(lambda state: "*" in state["title"])
    lap(app)
    export(app, tmp_path / "tuned.prefab")
    xdotool("key", "ctrl+z")
    app.until(lambda state: "*" not in state["title"])
    xdotool("key", "ctrl+q")
    assert app.process.wait(120) == 0

    run = np.genfromtxt(record, delimiter=",", names=True)
    path = np.column_stack([run["px"], run["pz"]]) - CIRCUIT.spot[::2]
    at_start = (np.linalg.norm(path, axis=1) < 0.1) & (run["speed"] < 1.0)
    resets = 1 + np.flatnonzero(at_start[1:] & ~at_start[:-1])
    before, tuned, undone, redone = (path[start : start + LAP_STEPS] for start in resets)
    assert before[-1, 0] > 1.0  # It drove, and to the right.
    assert np.linalg.norm(tuned - before, axis=1).max() > 0.5
    np.testing.assert_array_equal(undone, before)
    np.testing.assert_array_equal(redone, tuned)

    assert prefab.read_bytes() == original
    assert (tmp_path / "untouched.prefab").read_bytes() == original
    written = (tmp_path / "tuned.prefab").read_bytes()
    lines = zip(original.splitlines(True), written.splitlines(True), strict=True)
    changed = [new.split(b":")[0].strip() for old, new in lines if old != new]
    assert changed == [b"m_ExtremumSlip", b"m_ExtremumValue"] * 2
    old, new = load(prefab), load(tmp_path / "tuned.prefab")
    slip, value = (f"wheels.rear.sideways_friction.extremum_{end}" for end in ("slip", "value"))
    assert (new.value(slip), new.value(value)) == pytest.approx((0.4, 0.2), abs=0.02)  # A pixel.
    assert old.with_values({p: new.value(p) for p in (slip, value)}).vehicle == new.vehicle
