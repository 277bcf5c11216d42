"""The Analysis panel on its own."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ui.analysis import layouts
from ui.analysis.capture import envelope
from ui.analysis.lane import figure
from ui.analysis.panel import AnalysisPanel
from ui.edit_context import EditContext
from ui.settings import settings
from workbench.driving.drive import Drive
from workbench.driving.follower import Follower
from workbench.driving.keyboard import Key
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.storage.loading import load


@pytest.fixture
def drive(compiled):
    drive = Drive(load("sedan").vehicle)
    for keys in ({Key.ACCELERATE}, {Key.RIGHT}):
        drive.keyboard.held = keys
        for _ in range(200):
            drive.step()
    return drive


@pytest.fixture
def panel(qtbot, themed, drive, tmp_path):
    editing = EditContext(Session(Document(load("sedan"))))
    panel = AnalysisPanel(editing, lambda title, kind, suffix: tmp_path / f"out{suffix}")
    qtbot.addWidget(panel)
    panel.resize(880, 250)
    with qtbot.waitExposed(panel):
        panel.show()
    panel.show_drive(drive, is_paused=True)
    QApplication.processEvents()
    return panel


def pick(panel, button, *path):
    menu = panel.buttons[button].menu()
    menu.aboutToShow.emit()
    for text in path:
        action = next(each for each in menu.actions() if each.text().split("\t")[0] == text)
        menu = action.menu()
    action.trigger()
    QApplication.processEvents()


def point(panel, place):
    plot = panel.stack.lanes[0].plot
    x = plot.getViewBox().mapViewToScene(QPointF(place, 0)).x()
    return plot.mapTo(panel, QPoint(round(x), plot.height() // 2))


def test_clicks_place_the_cursors_which_read_values_and_their_difference(panel, drive):
    assert panel.size().toTuple() == (880, 250)
    for button, time in ((Qt.LeftButton, 1.0), (Qt.RightButton, 3.0)):
        QTest.mouseClick(panel.windowHandle(), button, Qt.NoModifier, point(panel, time))

    times = [cursor.value() for cursor in panel.stack.lanes[2].cursors]
    assert times == pytest.approx([1.0, 3.0], abs=0.03)
    first, second = 3.6 * np.interp(times, drive.run()["t"], drive.run()["speed"])
    for value in (second, second - first):
        assert f">{value:.1f}<" in panel.stack.lanes[0].readout.text()


def test_the_wheel_zooms_every_plot_and_the_export_holds_that_stretch(panel, drive, tmp_path):
    QTest.wheelEvent(panel.windowHandle(), point(panel, 4.0), QPoint(0, 360))
    (span,) = {tuple(lane.plot.viewRange()[0]) for lane in panel.stack.lanes}
    assert 1 < span[0] < 4 < span[1] < 7

    pick(panel, "Channels", "Motion", "Yaw rate")
    for title in ("Pitch", "Roll"):
        pick(panel, "Channels", "Motion", title)
    pick(panel, "Export", "CSV…")
    pick(panel, "Export", "PNG…")

    rows, run = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines())), drive.run()
    inside = (run["t"] >= span[0]) & (run["t"] <= span[1])
    exported = [float(row["yaw_rate (deg/s)"]) for row in rows]
    assert exported == pytest.approx(np.degrees(run["yaw_rate"][inside]))
    assert all(name[0].isalpha() for name in rows[0])
    assert QImage(str(tmp_path / "out.png")).height() > panel.height()
    QTest.mouseClick(panel.buttons["Fit"], Qt.LeftButton)
    assert panel.stack.rows == slice(0, len(run["t"]))


def test_a_drag_moves_a_cursor_or_else_pans(panel):
    def drag(start, end):
        handle, points = panel.windowHandle(), [point(panel, x) for x in np.linspace(start, end, 4)]
        QTest.mouseMove(handle, points[0])
        QTest.mousePress(handle, Qt.LeftButton, Qt.NoModifier, points[0])
        for each in points[1:]:
            QTest.qWait(15)  # pyqtgraph drops moves that come less than 10 ms apart.
            QTest.mouseMove(handle, each)
        QTest.mouseRelease(handle, Qt.LeftButton, Qt.NoModifier, points[-1])

    lane = panel.stack.lanes[1]
    drag(lane.cursors[0].value(), 3.5)
    assert lane.cursors[0].value() == pytest.approx(3.5, abs=0.05)
    QTest.wheelEvent(panel.windowHandle(), point(panel, 4.0), QPoint(0, 360))
    QApplication.processEvents()
    before = np.array(lane.plot.viewRange()[0])
    drag(4.5, 4.0)
    assert lane.plot.viewRange()[0] == pytest.approx(before + 0.5, abs=0.05)


def test_a_named_layout_is_saved_and_comes_back(panel, drive):
    def answer():
        QApplication.activeModalWidget().setTextValue("Mine, a/b")
        QApplication.activeModalWidget().accept()

    pick(panel, "Layouts", "Cornering")
    pick(panel, "Colour", "Wheels", "Load FL")
    QTimer.singleShot(0, answer)
    pick(panel, "Layouts", "Save As…")
    pick(panel, "Layouts", "Ride")
    for curve in panel.stack.diagram.curves:
        assert curve.yData.sum() == pytest.approx(100)
    pick(panel, "Layouts", "Mine, a/b")

    assert (
        f"{drive.run()['fl_mean_load'].max() / 1000:.2f} kN" in panel.stack.diagram.caption.text()
    )
    assert panel.stack.lanes[0].plot.viewRange()[0][1] == pytest.approx(drive.run()["distance"][-1])
    assert layouts.last_layout() == panel.chosen
    settings().setValue("analysis/current", "[1")
    assert layouts.last_layout() == layouts.Layout()


def test_a_right_turn_lies_right_of_centre_in_g(panel, drive):
    across, _ = panel.stack.diagram.dots.getData()
    assert across.max() == pytest.approx(drive.run()["lat_accel"].max() / 9.81)


def test_a_scrub_moves_a_line_across_plots_that_hold_still(panel, drive):
    lane = panel.stack.lanes[0]
    span = lane.plot.viewRange()[0]
    drive.seek(2.99)
    panel.show_drive(drive, is_paused=True)
    assert lane.playhead.isVisible()
    assert (lane.playhead.value(), lane.plot.viewRange()[0]) == (pytest.approx(3.0), span)


def test_a_spike_of_one_step_survives_in_a_long_plot():
    values = np.zeros(90_000)
    values[[12_345, -1]] = 7.0, -3.0
    _, drawn = envelope(np.arange(90_000.0), values)
    assert (len(drawn), drawn.max(), drawn.min()) == (1000, 7.0, -3.0)


def test_b_is_overlaid_at_the_same_time_or_the_same_spot_and_exported(panel, tmp_path):
    drive = Drive(load("sedan").vehicle)
    drive.advance(0.5)
    b = load("tutorial-coupe").with_values({"simulation.fixed_timestep": 0.008})
    rival = Follower(Drive(b.vehicle), drive)
    rival.drive.keyboard.held = drive.keyboard.held = {Key.ACCELERATE}
    for _ in range(200):
        drive.step()
        rival.follow()
    ours, theirs = drive.run(), rival.drive.between(0.0, np.inf)
    panel.show_drive(drive, True, rival)
    speed, gain, *_ = panel.stack.lanes

    at_cursor = 3.6 * np.interp(speed.cursors[1].value(), theirs["t"], theirs["speed"])
    assert f">{figure(at_cursor)}<" in speed.readout.text()
    assert gain.quantity.title == "Time gained by B"
    _, forward = panel.stack.diagram.dots_of_b.getData()
    assert np.median(forward) == pytest.approx(np.median(theirs["long_accel"]) / 9.81, rel=0.02)

    pick(panel, "Layouts", "Cornering")
    pick(panel, "Colour", "Motion", "Time gained by B")
    pick(panel, "Channels", "Motion", "Speed")
    pick(panel, "Export", "CSV…")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows[0]["B speed (km/h)"] == ""  # Before there was a B.
    passed, pace = (np.interp(ours["pz"][120], theirs["pz"], theirs[c]) for c in ("t", "speed"))
    assert float(rows[120]["B speed (km/h)"]) == pytest.approx(3.6 * pace, rel=1e-3)
    gained = float(rows[120]["time_gained_by_b (s)"])
    assert gained == pytest.approx(ours["t"][120] - passed, abs=1e-3)
    assert panel.stack.diagram.path_of_b.yData.max() > ours["pz"][120]

    panel.show_drive(drive, True)
    assert not any(lane.curves_of_b for lane in panel.stack.lanes)


def test_a_wheel_that_b_lacks_has_no_line_and_no_column(panel, drive, tmp_path):
    rival = Follower(Drive(replace(drive.vehicle, wheels=drive.vehicle.wheels[:3])), drive)
    drive.advance(0.2)
    rival.follow()
    panel.show_drive(drive, True, rival)
    pick(panel, "Layouts", "Ride")
    pick(panel, "Export", "CSV…")
    header = (tmp_path / "out.csv").read_text().splitlines()[0].split(",")
    lane = panel.stack.lanes[1]
    assert [len(curve.xData) > 0 for curve in lane.curves_of_b][:2] == [True, True]
    assert not len(lane.curves_of_b[3].xData)
    assert {"B fl_mean_load (kN)", "rr_mean_load (kN)"} <= set(header)
    assert "B rr_mean_load (kN)" not in header


def test_a_saved_layout_that_names_load_plots_the_mean_and_unitys_reading_says_what_it_is(panel):
    layouts.save_layout("Old", layouts.Layout(("load",)))
    pick(panel, "Layouts", "Old")
    pick(panel, "Channels", "Wheels", "Unity's load reading")
    shown = {lane.quantity.title: lane.quantity.traces[0].channel for lane in panel.stack.lanes}
    assert shown == {"Load": "fl_mean_load", "Unity's load reading": "fl_load"}
