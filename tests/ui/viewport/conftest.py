import numpy as np
import pytest

from physics.core.channels import BodySample, WheelSample
from physics.core.records import zeroed
from physics.core.vectors import ZERO, Vec3, from_euler
from tests.ui.viewport.looking import open_window
from workbench.driving.drive import Moment
from workbench.storage.loading import load


@pytest.fixture(scope="session")
def sedan():
    return load("sedan").vehicle


@pytest.fixture
def moment():
    """Makes a posed moment. Other keywords set a control, or a channel of every wheel."""

    def make(position=ZERO, turn=ZERO, velocity=ZERO, wheel_count=4, **values):
        body, wheels = zeroed(BodySample, 1)[0], zeroed(WheelSample, wheel_count)
        heading = np.radians(turn[1])
        body["vx"], body["vy"], body["vz"] = velocity
        body["speed"] = np.linalg.norm(velocity)
        body["forward_speed"] = np.dot(velocity, (np.sin(heading), 0.0, np.cos(heading)))
        for name, value in values.items():
            (wheels if name in wheels.dtype.names else body.controls)[name] = value
        return Moment(Vec3(*position), from_euler(Vec3(*turn)), body, wheels)

    return make


@pytest.fixture
def window(qtbot, sedan):
    window = open_window(qtbot)
    window.viewport.set_vehicle(sedan)
    return window


@pytest.fixture
def viewport(window):
    return window.viewport
