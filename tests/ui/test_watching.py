"""A watched run in the plots, the curves and the timeline."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from physics.tyres.curves import grip_at
from workbench.analysis.manoeuvres import Outcome
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key


@pytest.mark.parametrize("changes", [{}, {"wheels.all.sideways_friction.stiffness": 0.5}])
def test_a_watched_run_fills_the_plots_and_can_be_scrubbed(window, user, changes):
    other = Drive(window.document.car.with_values(changes).vehicle)
    other.keyboard.held = {Key.ACCELERATE, Key.RIGHT}
    for _ in range(200):
        other.step()
    run, outcome = other.run(), Outcome({}, "", other.recorded(), other.track.terrain)
    own, track = window.live.drive.time, window.timeline.track

    window.playback.watch("Turning", other.vehicle, outcome)
    QApplication.processEvents()
    user.click(track, QPoint(round(track.x_of(3.0)), 8))

    player, speeds = window.playback.player, window.telemetry.strips[0]
    assert player.paused and player.time == pytest.approx(3.0, abs=0.02)
    step = np.searchsorted(run["t"], player.time + 1e-7) - 1
    assert speeds.lines["speed"].values[0] == pytest.approx(3.6 * run["speed"][step])
    assert run["speed"][step] > 1.0
    window.workspaces.show_dock("Friction Curves")
    plot = window.curves.sideways
    user.wait_until(lambda: not plot.visibleRegion().isEmpty())
    window.live.redraw()
    slip = min(abs(run["fl_lat_slip"][step]), plot.extent[0])
    grip = grip_at(other.vehicle.wheels[0].sideways_friction, slip)
    assert plot.traces.dots[0][:2] == pytest.approx((slip, grip))

    user.press("[")
    assert player.time == pytest.approx(2.0, abs=0.05)
    user.click(window.timeline.play)
    user.wait_until(lambda: player.time > 2.1)
    user.press("Esc")
    window.workspaces.show_dock("Telemetry")
    assert window.live.drive.time == own
    user.wait_until(lambda: speeds.lines["speed"].values[0] < 0.1)
