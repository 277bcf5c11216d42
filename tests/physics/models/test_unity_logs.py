"""Logs of the AutoDRIVE F1TENTH car in Unity 2022.3 (SDU-Apex-Autodrive), with nothing fitted."""

import csv

import numpy as np
import pytest

from physics.car.paths import edited
from physics.car.rig import rig_of
from physics.car.vehicle import Vehicle
from physics.core.records import zeroed
from physics.core.vectors import Quat, axes_of, euler_of, normalised
from physics.parts.tyre_law import Slip, tyre_forces
from physics.parts.wheel import WheelCommand
from physics.sim.engine import controls_of
from physics.sim.telemetry import Run
from tests.rigs import G, thrown

DT = 0.001
WHEELBASE, TRACK = 0.324, 0.236
STEER_RATE = 183.346  # °/s
SCHEDULES = {  # Until this second: throttle, steer.
    "launch": [(4, 0.2, 0)],
    "matrix": [
        (4, 0.2, 0),
        (10, 0.35, 0.08),
        (16, 0.45, 0.16),
        (22, 0.55, 0.24),
        (28, 0.65, 0.32),
        (34, 0.65, -0.32),
    ],
    "sweep": [(6, 0.15, 0), (12, 0.25, 0.2)],
}
STEADY_CORNERING = [("sweep", 6536), ("matrix", 16540), ("matrix", 28790)]  # Before any spin.


def curve(*values):
    names = ("extremum_slip", "extremum_value", "asymptote_slip", "asymptote_value", "stiffness")
    return dict(zip(names, values, strict=True))


def wheel(side, y, z, tilt):
    return {
        "transform": {"position": (0.118 * side, y, z), "rotation": (0, 0, tilt * side)},
        "center": (0, 0.025, 0),
        "radius": 0.059,
        "mass": 0.109,
        "suspension_distance": 0.05,
        "suspension_spring": {"spring": 500, "damper": 100},
        "forward_friction": curve(0.15, 0.9, 0.25, 0.58, 0.8),
        "sideways_friction": curve(0.01, 1, 0.1, 0.5, 1),
    }


INERTIA_AXES = axes_of(normalised(Quat(0.120377, -0.0049003, 0.0195763, 0.9925232)))
CAR = edited(
    Vehicle(),
    {
        "rigidbody": {
            "mass": 3.47,
            "drag": 0.273,
            "angular_drag": 0.1,
            "center_of_mass": (-0.00008, 0.06434, -0.00468),
            "inertia_tensor": (0.0935058, 0.1001628, 0.0228296),
            "inertia_tensor_rotation": euler_of(INERTIA_AXES),
        },
        "wheels": [
            wheel(s, *axle) for axle in ((0.06, 0.17, 5), (0.05, -0.16, 0)) for s in (-1, 1)
        ],
        "colliders": [],
        "simulation.fixed_timestep": DT,
    },
)


def logged(shared, name):
    with (shared / "telemetry" / "f1tenth" / name).open() as file:
        return list(csv.DictReader(file))


def replayed(schedule, steps):
    """The logger's clock is a single-precision sum, and its command acts one step later."""
    clock = np.append([0.0, 0.0], np.cumsum(np.full(steps - 2, DT, np.float32)))
    stage = np.searchsorted([until for until, _, _ in schedule], clock, side="right")
    _, throttle, steer = np.array(schedule)[stage].T
    left, angle = np.zeros(steps), 0.0
    for step, target in enumerate(30 * steer):
        shrinks = target * angle > 0 and abs(target) < abs(angle)
        reach = np.inf if shrinks else STEER_RATE * DT
        left[step] = angle = angle + np.clip(target - angle, -reach, reach)
    tangent = np.tan(np.radians(-left))
    commands = zeroed(WheelCommand, (steps, 4))
    commands["motor_torque"] = 107 * throttle[:, None]
    for index, side in enumerate((-1, 1)):
        ackermann = np.arctan(2 * WHEELBASE * tangent / (2 * WHEELBASE - side * TRACK * tangent))
        commands["steer_deg"][:, index] = np.degrees(ackermann)
    return Run(CAR, thrown(CAR, (0, 0.01, 0)).run(steps, controls_of(), commands))


def test_tyre_law_gives_the_32_logged_forces(shared):
    setups = rig_of(CAR).wheels
    errors = []
    for row in logged(shared, "unity-force-points.csv"):
        setup = setups[("FL", "FR", "RL", "RR").index(row["wheel"])]
        assert setup.sprung_mass == pytest.approx(float(row["sprung_mass_kg"]), rel=1e-3)
        setup.rest_load = (float(row["sprung_mass_kg"]) + 0.109) * G
        slips = (Slip(float(row[name]), 0.0, False) for name in ("forward_slip", "sideways_slip"))
        forward, _ = tyre_forces(setup, *slips, float(row["hit_force_n"]), 1.0)
        errors.append(abs(forward.force / float(row["forward_force_from_spin_balance_n"]) - 1))
    print(f"worst force error {max(errors):.4%}")
    assert len(errors) == 32
    assert max(errors) < 0.001


@pytest.mark.long
def test_launch_meets_every_checkpoint(shared):
    rows = [row for row in logged(shared, "unity-replay-checkpoints.csv") if row["run"] == "launch"]
    run = replayed(SCHEDULES["launch"], 1220)
    steps = [int(row["fixed_step"]) - 2 for row in rows]  # Row n is the state after n − 1 steps.
    errors = run["vz"][steps] - [float(row["world_speed_along_heading_mps"]) for row in rows]
    print(f"worst launch error {np.abs(errors).max():.5f} m/s")
    assert len(rows) == 9
    assert np.abs(errors).max() < 0.005


@pytest.mark.long
@pytest.mark.parametrize(("name", "step"), STEADY_CORNERING)
def test_steady_cornering_meets_the_checkpoint(shared, name, step):
    rows = logged(shared, "unity-replay-checkpoints.csv")
    (row,) = (row for row in rows if (row["run"], int(row["fixed_step"])) == (name, step))
    run = replayed(SCHEDULES[name], step - 1)
    forward = run["forward_speed"][-1] - float(row["body_forward_mps"])
    sideways = run["side_speed"][-1] - float(row["body_right_mps"])
    print(f"cornering error {forward:.5f} m/s forwards, {sideways:.5f} m/s sideways")
    assert np.hypot(forward, sideways) < 0.005
