"""Two cars in the window. Each test is a long story, as a window takes a while to make."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel, QMenu

from ui.inspector.rows import FieldRow
from workbench.loading import locate


def caption(window):
    return window.viewport.findChild(QLabel, "comparison").text().replace("&nbsp;", " ")


def orange_columns(window):
    image = window.viewport.image().scaled(160, 90)
    pixels = ((x, image.pixelColor(x, y)) for x in range(160) for y in range(30, 70))
    return [x for x, c in pixels if c.red() > 130 and c.red() > c.green() > 4 * c.blue()]


def test_a_pinned_car_stays_on_a_and_another_parts_from_it_and_rejoins(window, user):
    pair, drive = window.side_by_side, window.live.drive
    user.drive(1, "W")
    user.press("Ctrl+B")
    user.drive(2, "W", "D")
    user.drive(1, "S", "Space")
    assert pair.rival.engine.states.tobytes() == drive.engine.states.tobytes()
    assert "Same inputs" in caption(window)

    def gap():
        ours, theirs = (each.engine.state.body.position for each in (drive, pair.rival))
        return np.hypot(ours.x - theirs.x, ours.z - theirs.z)

    window.filing_b.open(locate("tutorial-coupe"))
    user.wait_until(lambda: window.comparison.b.model == "arcade")
    user.press("R")
    user.drive(3, "W")
    assert gap() > 1.0
    speeds = window.telemetry.strips[0].rival_lines["speed"].values
    assert speeds[0] == pytest.approx(3.6 * pair.rival.history.last(1).body["speed"][0])
    ended = drive.time
    window.live.scrub(ended - 1.0)
    ghost, then = window.viewport._scene.cars[1].moment, pair.rival.run(0.0, drive.time)
    assert ghost.position.z == pytest.approx(then["pz"][-1], abs=0.05)
    window.live.take_over()
    window.menus.actions["Pause"].setChecked(True)  # Driving on ends a pause.
    assert pair.rival.engine.state.time == pytest.approx(drive.time)
    assert drive.time < ended
    assert gap() < 0.05
    user.press("L")
    user.drive(1, "W")
    assert "Same path" in caption(window)
    assert "B has gained" in caption(window)
    user.press("L", "B")
    assert gap() < 0.05
    assert len(orange_columns(window)) < 20
    user.press("V")
    assert sum(x > 80 for x in orange_columns(window)) > 50
    user.drive(1, "W")
    user.press("R")
    assert gap() < 0.05

    user.choose(window.menus.actions["Clear B"])
    user.wait_until(lambda: not caption(window))
    assert not window.telemetry.strips[0].rival_lines
    assert len(orange_columns(window)) < 20


def test_values_are_marked_copied_and_swapped_and_no_edit_is_lost(window, user):
    comparison, panel = window.comparison, window.differences
    mass = comparison.a.value("rigidbody.mass")
    user.show_dock("Compare")
    assert "no B" in panel.summary.text()
    user.press("Ctrl+B")
    mark = window.findChild(QLabel, "differs rigidbody.mass")
    assert not mark.text()
    user.enter("rigidbody.mass", "1234")
    assert "≠" in mark.text()
    line = panel.table.topLevelItem(0)
    assert [line.text(i) for i in range(3)] == ["Rigidbody › Mass", "1234 kg", f"{mass:g} kg"]

    user.press("N")
    assert comparison.a.value("rigidbody.mass") == mass
    user.click(panel.table.viewport(), panel.table.visualItemRect(line).center())
    user.click(panel.from_b)
    assert comparison.a.value("rigidbody.mass") == 1234
    assert "nothing differs" in panel.summary.text()
    user.press("N", "Ctrl+Z")
    assert (comparison.a.value("rigidbody.mass"), window.document.path) == (mass, locate("sedan"))

    user.will_answer("Cancel")
    assert not window.close()
    assert "(pinned)" in user.messages[-1]
    user.will_answer("Cancel")
    user.choose(window.menus.actions["Pin as B"])
    assert comparison.b.value("rigidbody.mass") == 1234

    menu = QMenu()
    assert isinstance(mark.parent(), FieldRow)
    mark.parent().fill_menu(menu)
    next(each for each in menu.actions() if each.text() == "Copy to B").trigger()
    assert comparison.b.value("rigidbody.mass") == mass

    window.document.edit({"wheels.all.sideways_friction.stiffness": 0.25}, "Grip")
    window.show_dock("Friction Curves")
    plot = window.curves.sideways
    heights = [np.nanmax(line.getData()[1]) for line in (plot.rival, *plot.lines.values())]
    assert heights[0] > max(heights[1:])
