"""Work that must not be done: for what is hidden or paused, or for frames that are missed."""

from collections import Counter

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication, QLineEdit

from ui.lazy import Lazy
from ui.telemetry.strip import Strip
from workbench.session import driving

STIFFNESS = "wheels.all.sideways_friction.stiffness"


class Paints(QObject):
    def __init__(self, window):
        super().__init__(window)
        self.count = Counter()
        QApplication.instance().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.count[type(watched).__name__] += 1
        return False


def calls_of(monkeypatch, owner, name):
    calls, method = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: (calls.append(given), method(*given))[1])
    return calls


def test_a_paused_window_paints_nothing_and_builds_no_unseen_panel(window, user, qtbot):
    user.wait_until(lambda: window.doctor.findings.is_current)
    qtbot.wait(100)
    paints = Paints(window)
    qtbot.wait(400)
    assert not paints.count
    assert [lazy.panel for lazy in window.findChildren(Lazy) if lazy.panel] == [window.curves]

    window.live.step()
    user.wait_until(lambda: paints.count["Canvas"] and paints.count["Chart"])


def test_hidden_plots_are_not_refreshed_until_they_are_seen(window, user, monkeypatch):
    user.show_dock("Tune")
    refreshes = calls_of(monkeypatch, Strip, "show_run")
    speed = user.drive(1, "W")["speed"][-1]
    assert not refreshes

    user.show_dock("Telemetry")
    assert window.telemetry.strips[0].lines["speed"].values[0] == pytest.approx(3.6 * speed)


def test_hidden_curves_are_drawn_once_for_all_the_edits_that_they_missed(window, user, monkeypatch):
    def height():
        return max(line.getData()[1].max() for line in window.curves.sideways.lines.values())

    drawings = calls_of(monkeypatch, window.curves.sideways.drawing, "_work")
    user.show_dock("Friction Curves")
    window.document.edit({STIFFNESS: 1.0}, "Grip")
    user.wait_until(lambda: not window.curves.visibleRegion().isEmpty())
    before = height()
    window.docks["Friction Curves"].hide()
    drawings.clear()
    for stiffness in (0.8, 0.6, 0.5):
        window.document.edit({STIFFNESS: stiffness}, "Grip")
    assert not drawings

    user.show_dock("Friction Curves")
    user.wait_until(lambda: drawings)
    assert height() == pytest.approx(0.5 * before) and len(drawings) == 1


def test_a_closed_inspector_catches_up_when_it_is_opened(window, user):
    mass = window.inspector.findChild(QLineEdit, "rigidbody.mass")
    window.docks["Inspector"].hide()
    window.document.edit({"rigidbody.mass": 1234}, "Mass")
    assert mass.text() != "1234"

    window.workspaces.show_dock("Inspector")
    user.wait_until(lambda: mass.text() == "1234")


def test_on_slow_graphics_the_car_keeps_real_time_and_frames_are_dropped(window, user, monkeypatch):
    start, paint_seconds, seen = driving.perf_counter(), 0.25, []
    monkeypatch.setattr(driving, "perf_counter", lambda: start + paint_seconds * len(seen))
    drive = window.live.drive
    began = drive.time
    window.live.set_paused(False)
    canvas = window.viewport.findChild(QOpenGLWidget)
    canvas.frameSwapped.connect(lambda: seen.append(drive.time - began))
    user.wait_until(lambda: len(seen) >= 8)
    window.live.set_paused(True)

    step = drive.engine.timestep
    assert drive.time - began == pytest.approx(paint_seconds * len(seen), abs=step)
    assert len(drive.history) == round(drive.time / step)  # Every step was run, in so few frames.
    assert seen[7] >= 6 * paint_seconds - step  # A frame shows the present, and no backlog.
