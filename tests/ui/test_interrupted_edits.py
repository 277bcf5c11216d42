"""A key, or a file that has been read, may take away what is being dragged or typed into."""

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from ui.inspector.axles import Axles
from workbench import load

MASS = "rigidbody.mass"


def drag_on(user, widget, pixels, key):
    """Presses the key in the middle of a drag, and moves on."""
    start = widget.mapTo(user.window, widget.rect().center())

    def interrupt():
        user.press(key)
        QTest.qWait(15)  # pyqtgraph drops moves that come less than 10 ms apart.
        QTest.mouseMove(user.window.windowHandle(), start + QPoint(40, 10))

    user.drag(widget, widget.rect().center(), (pixels, 0), interrupt)


@pytest.mark.parametrize("part", ["label", "slider"])
def test_a_drag_ends_with_a_dialog_another_car_or_its_panel(window, user, part):
    a, b = window.document, window.session.b.document
    b.open(load("van"), None)
    user.will_answer("Cancel")
    drag_on(user, user.find(f"{MASS} {part}"), 20, "Ctrl+O")
    assert len(a.undo_steps) == 1 and not a.is_being_dragged
    assert not QWidget.keyboardGrabber()

    drag_on(user, user.find(f"{MASS} {part}"), -20, "N")
    assert a.car == load("van") and len(b.undo_steps) == 2

    widget = user.find(f"{MASS} {part}")
    QTest.mousePress(widget, Qt.MouseButton.LeftButton)
    QTest.mouseMove(widget, widget.rect().center() + QPoint(20, 0))
    assert a.is_being_dragged
    window.docks["Inspector"].hide()
    user.wait_until(lambda: not a.is_being_dragged)
    assert len(a.undo_steps) == 1 and not QWidget.keyboardGrabber()
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton)


def test_a_curve_s_drag_ends_when_a_car_with_other_wheels_comes(window, user):
    plot, b = window.curves.sideways, window.session.b.document
    window.document.open(load("six-wheeler"), None)
    b.open(load("sedan"), None)
    window.inspected.select_wheels("5")
    user.show_dock("Friction Curves")
    plot.drawing.catch_up()
    view, start = plot.plot.viewport(), plot.handle_position("5", "extremum")

    def swap():
        window.session.swap()
        QTest.qWait(15)
        QTest.mouseMove(window.windowHandle(), view.mapTo(window, start + QPoint(30, 30)))

    user.drag(view, start, (20, 20), swap)
    assert window.document.car == load("sedan") and len(b.undo_steps) == 1


def test_a_car_that_comes_during_typing_gets_neither_the_text_nor_the_old_rows(window, user, kart):
    window.document.open(load("six-wheeler"), None)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # The sedan's rows.
    last_axle = window.inspector.findChild(Axles).rows[2]
    user.type_into(last_axle.binding.pattern, "-2")
    kart.write_text(kart.read_text().partition("--- !u!114")[0])  # So its controller is guessed.
    window.document.open(car := load(kart), kart)
    assert car.guesses and window.document.car is car

    user.type_into(MASS, "900")
    window.document.open(load("van"), None)
    user.press("Return")
    assert not window.document.modified
