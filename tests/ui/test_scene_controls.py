"""The viewport's keys and handles, and the key sheet, through the whole window."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from physics.car.paths import resolved
from tests.ui.reading import hint
from ui.driving import live
from ui.window.key_sheet import KeySheet
from workbench.session import driving


def test_keys_change_the_view_and_list_themselves(window, user):
    for camera in ("Bonnet", "Top", "Orbit", "Chase"):
        user.press("C")
        assert f"{camera} camera" in hint(window)
        assert window.commands[camera.lower()].isChecked()
    framed = window.viewport.lens().pixel((0, 0, 0))
    QTest.mousePress(window.viewport, Qt.MiddleButton, pos=QPoint(50, 100))
    QTest.mouseMove(window.viewport, QPoint(150, 100))
    QTest.mouseRelease(window.viewport, Qt.MiddleButton, pos=QPoint(150, 100))
    assert window.viewport.lens().pixel((0, 0, 0))[0] > framed[0] + 50
    user.press("F")
    assert window.viewport.lens().pixel((0, 0, 0)) == pytest.approx(framed)

    for key in ("F1", "?"):
        user.press(key)
        sheet = window.findChild(KeySheet)
        assert sheet.isVisible()
        sheet.close()
        window.activateWindow()
        user.wait_until(window.isActiveWindow)
    texts = [label.text() for label in sheet.findChildren(QLabel)]
    for keys, meaning in {"T": "Slow Motion", "Middle drag": "Pan"}.items():
        assert texts[texts.index(keys) + 1] == meaning
    assert "Left trigger" in texts


def test_dragging_the_centre_of_mass_is_one_undo_step_and_esc_cancels(window, user):
    document, viewport = window.document, window.viewport
    document.edit({"rigidbody.automatic_center_of_mass": True}, "Automatic")
    before = document.vehicle
    centre = resolved(before).rigidbody.center_of_mass
    user.press("X")
    ball = QPointF(*viewport.lens().pixel(centre)).toPoint()
    user.click(viewport, ball)
    assert "Center Of Mass" in hint(window)

    def cancel():
        assert document.vehicle != before
        user.press("Esc")

    user.drag(viewport, ball - QPoint(0, 35), (0, -10), meanwhile=cancel)
    assert document.vehicle == before

    user.drag(viewport, ball - QPoint(0, 35), (0, -10))
    x, y, z = window.live.drive.vehicle.rigidbody.center_of_mass
    assert (x, z) == pytest.approx((centre.x, centre.z))
    assert y > centre.y + 0.1
    assert f"Y {y:.3f}" in hint(window)
    assert not document.vehicle.rigidbody.automatic_center_of_mass
    assert [step.label for step in document.undo_steps] == ["Automatic", "Move Center Of Mass"]
    user.press("Ctrl+Z")
    assert document.vehicle == before


def test_slow_motion_slows_the_cars_clock_and_lowers_its_sound(window, user, monkeypatch):
    now, tones = [driving.perf_counter()], []
    monkeypatch.setattr(driving, "perf_counter", lambda: now[0])
    monkeypatch.setattr(live.Speaker, "play", lambda self, tone: tones.append(tone))

    def one_second():
        start = window.live.drive.engine.state.time
        now[0] += 1.0
        window.live.redraw()
        return window.live.drive.engine.state.time - start

    user.press("P", "T")
    assert one_second() == pytest.approx(0.25, abs=0.021)  # To within a step.
    assert tones[-1].pitch < 1.0
    user.choose(window.commands["tenth_speed"])
    assert one_second() == pytest.approx(0.1, abs=0.021)
    user.press("T")
    assert one_second() == pytest.approx(1.0, abs=0.021)
    assert tones[-1].pitch == 1.0
