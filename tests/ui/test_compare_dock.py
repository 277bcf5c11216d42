import pytest
from PySide6.QtCore import Qt, QTextBoundaryFinder

from physics.core.params import Model
from ui.widgets import unbroken


def test_one_click_gives_b_at_once_and_then_matches_it(window, user):
    panel, session = window.differences, window.session
    user.show_dock("Compare")
    assert not panel.offers.models[Model.WHEEL_COLLIDER].isVisible()
    user.click(panel.offers.models[Model.ARCADE])
    assert (session.b.car.name, session.b.car.model) == ("Sedan (Arcade)", "arcade")
    assert panel.verdict.bar.isVisible()
    user.wait_until(lambda: panel.verdict.sentences.text().startswith("B matches"))
    a, b = (float(cell.text().split()[0]) for cell in panel.verdict.cells["zero_to_100_s"])
    assert b == pytest.approx(a, rel=0.1)
    assert not panel.verdict.bar.isVisible()

    window.commands["pin"].trigger()
    window.document.edit({"car_controller.top_speed": 30}, "Top Speed")
    user.wait_until(lambda: "B has a higher top speed" in panel.verdict.sentences.text())


def test_an_edit_of_b_ends_the_matching_and_is_not_lost_unasked(window, user):
    b = window.session.b
    window.commands["pacejka_as_b"].trigger()
    b.document.edit({"rigidbody.mass": 999}, "Mass")
    assert not window.comparer.match
    user.will_answer("Cancel")
    user.choose(window.commands["arcade_as_b"])
    assert (b.car.model, b.car.value("rigidbody.mass")) == ("pacejka", 999)


def test_b_stays_selected_when_its_match_arrives(window, user):
    window.commands["arcade_as_b"].trigger()
    window.inspected.select_car("B")
    user.wait_until(lambda: not window.comparer.match)
    assert window.inspected.letter == "B"
    assert window.inspector.switch.buttons["B"].isChecked()


def test_no_differing_value_is_cut_short(window, user):
    user.press("Ctrl+B")
    changes = {"wheels.rear.sideways_friction.asymptote_value": 0.3}
    window.document.edit(changes | {"car_controller.drive_type": "rear_wheel_drive"}, "Edit")
    user.show_dock("Compare")
    table = window.differences.values.table
    user.wait_until(lambda: table.rowCount() == 2)

    for cell in (table.item(line, place) for line in range(2) for place in range(3)):
        room = table.visualItemRect(cell)
        assert room.contains(
            table.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, cell.text())
        )


def test_a_line_never_breaks_within_a_figure():
    text = unbroken("at 30 km/h, 2 °/g, 1 m/s or 3 gears")
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, text)
    starts = list(iter(finder.toNextBoundary, -1))[:-1]
    assert [text[place] for place in starts] == list("321o3g")
