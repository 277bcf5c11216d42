"""Two cars in the window. Each test is a long story, as a window takes a while to make."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QLabel, QMenu

from ui import theme
from ui.inspector.rows import FieldRow
from workbench.storage.loading import locate


def caption(window):
    return "".join(each.text() for each in window.viewport.findChildren(QLabel, "comparison"))


def orange_columns(window):
    image = window.viewport.grab().toImage().scaled(160, 90)
    pixels = ((x, image.pixelColor(x, y)) for x in range(160) for y in range(30, 70))
    return [x for x, c in pixels if c.red() > 130 and c.red() > c.green() > 4 * c.blue()]


def test_a_pinned_car_stays_on_a_and_another_parts_from_it_and_rejoins(window, user):
    b, drive = window.session.b, window.live.drive
    user.drive(1, "W")
    user.press("Ctrl+B")
    user.drive(2, "W", "D")
    user.drive(1, "S", "Space")
    assert b.drive.engine.states.tobytes() == drive.engine.states.tobytes()
    assert "Same inputs" in caption(window)

    def gap():
        ours, theirs = (each.engine.state.body.position for each in (drive, b.drive))
        return np.hypot(ours.x - theirs.x, ours.z - theirs.z)

    window.files["B"].open(locate("tutorial-coupe"))
    user.wait_until(lambda: window.session.b.car.model == "arcade")
    user.press("R")
    user.drive(3, "W")
    assert gap() > 1.0
    speeds = window.telemetry.strips[0].rival_lines["speed"].values
    assert speeds[0] == pytest.approx(3.6 * b.drive.history.last(1).body["speed"][0])
    ended = drive.time
    window.live.scrub(ended - 1.0)
    ghost, then = window.viewport.panes["B"].car.moment, b.drive.between(0.0, drive.time)
    assert ghost.position.z == pytest.approx(then["pz"][-1], abs=0.05)
    window.live.driving.take_over()  # The window's own would run on, by the wall clock.
    assert b.drive.engine.state.time == pytest.approx(drive.time)
    assert drive.time < ended
    assert b.drive.engine.state.body.position.z == pytest.approx(ghost.position.z, abs=0.5)
    user.press("L")
    user.drive(1, "W")
    assert "Same path" in caption(window)
    assert "B has gained" in caption(window)
    user.press("L", "B")
    assert gap() < 0.05
    user.press("V")
    assert len(orange_columns(window)) < 20
    user.press("V")
    assert sum(x > 80 for x in orange_columns(window)) > 50
    user.drive(1, "W")
    user.press("R")
    assert gap() < 0.05

    user.choose(window.commands["clear_b"])
    user.wait_until(lambda: not caption(window))
    assert not window.telemetry.strips[0].rival_lines
    assert len(orange_columns(window)) < 20


def test_values_are_marked_copied_and_swapped_and_no_edit_is_lost(window, user):
    session, panel = window.session, window.differences.values
    mass = session.a.car.value("rigidbody.mass")
    user.show_dock("Compare")
    assert window.differences.offers.isVisible()
    user.press("Ctrl+B")
    mark = window.findChild(QLabel, "differs rigidbody.mass")
    assert not mark.text()
    user.show_dock("Inspector")
    user.enter("rigidbody.mass", "1234")
    assert "≠" in mark.text()
    user.show_dock("Compare")
    line = [panel.table.item(0, place).text() for place in range(3)]
    assert line == ["Rigidbody › Mass", "1234 kg", f"{mass:g} kg"]

    user.press("N")
    assert session.a.car.value("rigidbody.mass") == mass
    window.differences.scroll_area.ensureWidgetVisible(panel.table)
    user.click(panel.table.viewport(), panel.table.visualItemRect(panel.table.item(0, 0)).center())
    user.click(panel.from_b)
    assert session.a.car.value("rigidbody.mass") == 1234
    assert "No value differs" in panel.summary.text()
    user.press("N", "Ctrl+Z")
    assert (session.a.car.value("rigidbody.mass"), window.document.path) == (mass, locate("sedan"))

    user.will_answer("Cancel")
    assert not window.close()
    assert "(pinned)" in user.messages[-1]
    user.will_answer("Cancel")
    user.choose(window.commands["pin"])
    assert session.b.car.value("rigidbody.mass") == 1234

    menu = QMenu()
    assert isinstance(mark.parent(), FieldRow)
    mark.parent().fill_menu(menu)
    next(each for each in menu.actions() if each.text() == "Copy to B").trigger()
    assert session.b.car.value("rigidbody.mass") == mass

    window.document.edit({"wheels.all.sideways_friction.stiffness": 0.25}, "Grip")
    window.workspaces.show_dock("Friction Curves")
    plot = window.curves.sideways
    heights = [np.nanmax(line.getData()[1]) for line in (plot.rival, *plot.lines.values())]
    assert heights[0] > max(heights[1:])


def test_each_half_has_its_own_car_and_a_click_selects_it(window, user):
    session, viewport = window.session, window.viewport
    window.files["B"].open(locate("winged-gt"))
    user.wait_until(lambda: session.b.car)
    user.drive(3, "W")
    for slot in session.slots:
        hud = viewport.panes[slot.letter].hud
        speed, name = (hud.findChild(QLabel, each) for each in ("speed", "name"))
        assert float(speed.text()) == pytest.approx(3.6 * slot.drive.moment().body.speed, abs=1)
        assert slot.car.name in name.text().replace("&nbsp;", " ")
        is_right = speed.mapTo(viewport, QPoint()).x() > viewport.width() / 2
        assert speed.isVisible() and is_right == (slot is session.b)

    def point():
        return session.b.car.vehicle.aerodynamics.downforce_points[1].position

    a, before = session.a.car, point()
    user.drag(viewport, QPointF(*viewport.lens("B").pixel(before)).toPoint(), (30, 0))
    assert session.selected is session.b
    assert point().x > before.x + 0.1
    assert (session.a.car, len(session.b.document.undo_steps)) == (a, 1)
    corner = user.pixels_of(viewport, theme.CAR_B)
    assert corner[:, 0].min() >= viewport.width() // 2 and corner[:, 1].min() == 0
    user.click(viewport, QPoint(20, viewport.height() // 2))
    assert session.selected is session.a


def test_b_has_no_half_at_a_moment_before_it_joined(window, user):
    user.drive(3, "W")
    ended, half = window.session.a.drive.time, window.viewport.panes["B"].hud
    window.live.scrub(ended - 1.0)
    window.files["B"].open(locate("winged-gt"))
    user.wait_until(lambda: window.session.b.car)
    window.live.scrub(ended - 1.0)
    assert half.isHidden()
    assert any("B joins later" in each.text() for each in window.viewport.findChildren(QLabel))
    window.live.scrub(ended)
    assert not half.isHidden()
