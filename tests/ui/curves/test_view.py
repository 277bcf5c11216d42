"""The curve editor in a small dock: its range, zoom, units and readout."""

from math import radians

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from physics.tyres.curves import grip_at
from tests.ui.curves.handles import enter, rear, select
from ui.curves.panel import CurveEditor
from ui.edit_context import EditContext
from workbench.driving.drive import Drive
from workbench.session.session import Session


@pytest.fixture
def size():
    return 490, 215


def pixel(plot, slip, grip=0.3):
    return plot.plot.mapFromScene(plot.plot.getViewBox().mapViewToScene(QPointF(slip, grip)))


def scroll(plot, at, notches):
    view, plain = plot.plot.viewport(), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(at, view.mapToGlobal(at), QPoint(), turn, *plain, phase, False)
    QApplication.sendEvent(view, event)
    QApplication.processEvents()


@pytest.mark.parametrize("model", ["wheel_collider", "pacejka"])
def test_the_first_view_gives_the_rise_room(window, user, document, model):
    document.edit({"model": model}, "Model")
    for plot, tab in window.tabs.items():
        user.click(tab)
        QTest.qWait(30)
        rise = max(graph.rise for graph in plot.graphs)
        assert plot.isVisible() and rise >= plot.extent[0] / 6


def test_the_view_zooms_about_the_pointer_pans_and_outlasts_an_edit(window, user, document):
    plot = window.sideways
    whole, at = plot.extent, pixel(plot, 0.15)
    scroll(plot, at, 3)
    assert plot.extent[0] < whole[0] / 1.5
    assert pixel(plot, 0.15).x() == pytest.approx(at.x(), abs=2)
    user.drag(plot.plot.viewport(), at, (-40, 0))
    document.edit({"rigidbody.mass": 1500}, "Mass")
    QApplication.processEvents()
    assert pixel(plot, 0.15).x() == pytest.approx(at.x() - 40, abs=3)
    user.click(plot.reset_button)
    assert (plot.extent, plot.reset_button.isVisible()) == (whole, False)


def test_a_handle_past_the_axis_waits_at_its_end_and_moves_from_where_it_is(window, user, document):
    document.edit({"wheels.all.sideways_friction.asymptote_slip": 3.0}, "Tail")
    QTest.qWait(30)
    plot, before = window.sideways, rear(document)
    assert plot.extent[0] < 1.0
    user.drag(plot.plot.viewport(), plot.handle_position("rear", "asymptote"), (0, 30))
    assert rear(document).asymptote_slip == 3.0
    assert rear(document).asymptote_value < before.asymptote_value - 0.2


def test_the_caption_gives_each_curves_grip_under_the_pointer(window, document):
    plot = window.sideways
    at = pixel(plot, 0.4)
    QTest.mouseMove(window.windowHandle(), plot.plot.viewport().mapTo(window, at))
    slip = plot.plot.getViewBox().mapSceneToView(plot.plot.mapToScene(at)).x()
    assert f"{slip:.3f} rad" in plot.caption.text()
    assert f"Rear&nbsp;{grip_at(rear(document), slip):.2f}" in plot.caption.text()


def test_degrees_are_shown_typed_and_remembered(window, user, document, qtbot):
    user.choose(window.degrees)
    assert window.sideways.plot.slip_label.text == "slip angle, °"
    select(user, "extremum")
    enter(user, "slip", "12")
    assert rear(document).extremum_slip == pytest.approx(radians(12))
    again = CurveEditor(EditContext(Session(document)))
    qtbot.addWidget(again)
    assert again.sideways.in_degrees and not again.forward.in_degrees


def test_moving_dots_do_not_redraw_the_curves(window, document, compiled, monkeypatch):
    drive, drawings = Drive(document.vehicle), []
    monkeypatch.setattr(window.sideways.plot, "render", lambda *given: drawings.append(given))
    drive.engine.state.body.velocity.x = 3.0
    for _ in range(3):
        drive.advance(0.6)
        window.show_drive(drive)
        QTest.qWait(5)
    assert len(window.sideways.traces.dots) == 4 and not drawings
