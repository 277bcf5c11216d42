"""Absurd values in the window, with every dock on show and a second car."""

import random
import re
import time

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from physics.car.vehicle import Vehicle
from physics.core.params import declared
from tests.extremes import CARS, extremes, pushed
from ui.viewport.camera import Camera
from workbench import load
from workbench.driving.drive import MOST_SUBSTEPS

NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b", re.IGNORECASE)


@pytest.fixture
def views(monkeypatch):
    """Each view that a camera has given."""
    seen, view = [], Camera.view
    monkeypatch.setattr(Camera, "view", lambda *given: seen.append(view(*given)) or seen[-1])
    return seen


def show_every_dock(window, user):
    for dock in window.docks.values():
        dock.setFloating(True)
        dock.show()
    user.wait_until(lambda: all(d.panel for d in (window.analysis, window.metrics, window.tune)))


def drive_with(window, a, b):
    values = {name: getattr(a.vehicle, name) for name in declared(Vehicle)}
    window.document.edit(values, "Extremes")
    window.session.b.document.open(b, None)
    window.live.drive.engine.set_speed(10.0)
    for _ in range(15):
        window.live.drive.step()
    window.live.redraw()
    window.viewport.grab()
    QApplication.processEvents()


def faults(window, views):
    found = [
        widget.text()
        for kind in (QLabel, QLineEdit)
        for widget in window.findChildren(kind)
        if widget.isVisible() and NOT_A_NUMBER.search(widget.text())
    ]
    for plot in filter(pg.GraphicsView.isVisible, window.findChildren(pg.GraphicsView)):
        for item in plot.scene().items():
            if isinstance(item, pg.ViewBox):
                numbers = item.viewRange()
            elif isinstance(item, pg.PlotCurveItem | pg.ScatterPlotItem) and item.isVisible():
                numbers = item.getData()
                if item.opts.get("connect") == "finite":  # There, NaN is a break in the line.
                    numbers = [each[~np.isnan(each)] for each in numbers]
            else:
                continue
            if not all(np.isfinite(each).all() for each in numbers if each is not None):
                found.append(f"{type(item).__name__} in {plot} of {plot.parent()}")
    found += [
        view
        for view in views
        if not np.isfinite(np.hstack([view.eye, *view.axes, view.near])).all()
    ]
    assert views
    views.clear()
    return found


def test_no_nan_reaches_a_plot_the_camera_or_a_row(window, user, views):
    show_every_dock(window, user)
    chance = random.Random(1)
    for car in map(load, CARS):
        edges = list(extremes(car.vehicle.model))
        for _ in range(2):
            changes = [chance.sample(edges, 12) for _ in "AB"]
            drive_with(window, *(pushed(car, each) for each in changes))
            assert not faults(window, views), changes


def test_a_car_too_costly_for_real_time_slows_down_rather_than_freeze_the_window(window):
    drive = window.live.drive
    costly = {"simulation.fixed_timestep": 1e-4, "simulation.steps_above_threshold": 1000}
    window.document.edit(costly, "Costly")
    window.live.set_paused(False)
    before = drive.tape.end
    time.sleep(0.2)  # A frame that came late, by 2,000 steps.
    window.live.set_paused(True)
    assert 0 < (drive.tape.end - before) * 1000 * 4 <= MOST_SUBSTEPS + 4000
