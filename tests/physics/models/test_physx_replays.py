"""The recordings of PhysX 4.1.2, through the command that users have."""

import json
import shutil

import numpy as np
import pytest

from tests.places import DATA
from ui.cli import main

PHYSX = DATA / "physx"
SENSITIVITY = json.loads((PHYSX / "sensitivity.json").read_text())["traces"]
VECTORS = {"position_m": "p", "velocity_mps": "v", "angular_velocity_radps": "w"}
PER_WHEEL = {
    "jounce_m": "jounce",
    "load_N": "load",
    "omega_radps": "omega",
    "long_slip": "long_slip",
    "lat_slip_rad": "lat_slip",
}
QUICK_UNCOMPILED = ("A_drop_hard", "A_slope_across", "A_aero_coast", "A_brake_in_turn")


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def columns(rows, names):
    return np.column_stack([rows[name] for name in names])


def worst_errors(ours, theirs):
    """Measured here afresh, so that a fault in the command's own measure cannot hide one."""
    errors = {}
    for name, letter in VECTORS.items():
        a, b = (columns(rows, [letter + axis for axis in "xyz"]) for rows in (ours, theirs))
        errors[name] = np.linalg.norm(a - b, axis=1).max()
    a, b = (columns(rows, ["qx", "qy", "qz", "qw"]) for rows in (ours, theirs))
    cosine = np.abs((a * b).sum(axis=1)) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    errors["rotation_deg"] = np.degrees(2 * np.arccos(np.minimum(cosine, 1))).max()
    for name, column in PER_WHEEL.items():
        names = [f"{wheel}_{column}" for wheel in ("fl", "fr", "rl", "rr")]
        errors[name] = np.abs(columns(ours, names) - columns(theirs, names)).max()
    return errors


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[] if n in QUICK_UNCOMPILED else pytest.mark.long) for n in SENSITIVITY],
)
def test_inputs_alone_reproduce_the_recording(name, tmp_path):
    car, trace = name.split("_", 1)
    recording = shutil.copy(PHYSX / f"car_{car}.json", tmp_path)
    lines = (PHYSX / f"{name}.csv").read_text().splitlines()
    (tmp_path / f"{name}.csv").write_text("\n".join(",".join(x.split(",")[:6]) for x in lines))

    assert main(["replay", recording, "--trace", trace, "-o", str(tmp_path / "ours.csv")]) == 0

    ours, theirs = table(tmp_path / "ours.csv"), table(PHYSX / f"{name}.csv")
    assert ours.dtype.names == theirs.dtype.names
    assert len(ours) == len(theirs)
    compared = theirs["t"] <= SENSITIVITY[name]["compareUntil"] + 1e-6
    errors = worst_errors(ours[compared], theirs[compared])
    for quantity, tolerance in SENSITIVITY[name]["suggestedTolerance"].items():
        assert tolerance is None or errors[quantity] <= tolerance, quantity
    assert not ours["body_contact"].any()


def test_every_recording_is_covered():
    assert {path.stem for path in PHYSX.glob("*.csv")} == set(SENSITIVITY)
    assert len(SENSITIVITY) == 28


@pytest.mark.long
@pytest.mark.parametrize(("mass", "status"), [(1500, 0), (1530, 1)])
def test_command_fails_when_the_car_is_not_the_recorded_one(mass, status, tmp_path, capsys):
    for name in ("A_steer_step.csv", "sensitivity.json"):
        shutil.copy(PHYSX / name, tmp_path)
    recording = json.loads((PHYSX / "car_A.json").read_text())
    recording["rigidbody"]["mass"] = mass
    (tmp_path / "car.json").write_text(json.dumps(recording))

    assert main(["replay", str(tmp_path / "car.json"), "--trace", "steer_step"]) == status
    assert ("OUTSIDE" in capsys.readouterr().out) == bool(status)
