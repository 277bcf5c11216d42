import pytest
from PySide6.QtCore import QPoint

from physics.core.params import declared
from physics.parts.wheel import Wheel

MASS, SPRING = "rigidbody.mass", "wheels.*.suspension_spring.spring"


def picker(window):
    return window.inspector.findChild(type(window.curves.picker))


def springs(window):
    return [wheel.suspension_spring.spring for wheel in window.document.vehicle.wheels]


def test_components_and_rows_have_unitys_order_and_the_declared_labels(window):
    components = sorted(window.inspector.components.values(), key=lambda each: each.y())
    titles = [each.header.title.text() for each in components if each.isVisible()]
    unitys = ["Rigidbody", "Wheel Collider", "Car Controller", "Simulation"]
    assert [title for title in titles if title in unitys] == unitys

    rows = window.inspector.components["wheels"].content.lines
    shown = [name for name in declared(Wheel) if rows[name].isVisible()]
    assert sorted(shown, key=lambda name: rows[name].y()) == shown
    assert [rows[name].label.text() for name in shown[:5]] == [
        "Mass",
        "Radius",
        "Wheel Damping Rate",
        "Suspension Distance",
        "Force App Point Distance",
    ]
    assert declared(Wheel)["radius"].spec.tip[:30] in rows["radius"].toolTip()


def test_an_edit_reaches_only_the_selected_wheels(window, user):
    window.document.edit({"wheels.all.suspension_spring.spring": 10000}, "Spring")
    user.enter(SPRING, "20000")
    assert springs(window) == [20000] * 4
    for selector, spring in (("front", "30000"), ("rear", "40000")):
        user.click(picker(window).buttons[selector])
        user.enter(SPRING, spring)
    assert springs(window) == [30000, 30000, 40000, 40000]

    picker(window).single.setFocus()
    user.press("Down", "Down")
    user.enter(SPRING, "50000")
    assert picker(window).single.currentText() == "Front right"
    assert springs(window) == [30000, 50000, 40000, 40000]


def test_mixed_values_show_a_dash_and_arithmetic_keeps_them_apart(window, user):
    sides = {f"wheels.{s}.suspension_spring.spring": k for s, k in (("left", 3e4), ("right", 4e4))}
    window.document.edit(sides, "Springs")
    before = springs(window)
    assert user.find(SPRING).text() == "—"
    assert "30000, 40000" in user.find(SPRING).toolTip()
    user.click(user.find(SPRING))
    user.press("Return")
    assert len(window.document.undo_steps) == 1

    user.enter(SPRING, "*=2")
    assert springs(window) == [2 * spring for spring in before]


def test_an_edit_acts_on_the_moving_car_and_undoes(window, user):
    def weight(run):
        return sum(run[f"{tag}_load"][-1] for tag in ("fl", "fr", "rl", "rr"))

    user.drive(1, "W")
    light = user.drive(3)
    user.enter(MASS, "2000")
    heavy = user.drive(3)
    assert heavy["speed"][0] == pytest.approx(light["speed"][-1], rel=0.01)
    # Only the difference is weight: the last substep's load also holds the dampers' pull.
    assert weight(heavy) - weight(light) == pytest.approx(600 * 9.81, rel=0.01)

    user.press("Ctrl+Z")
    assert user.find(MASS).text() == "1400"
    assert weight(user.drive(3)) == pytest.approx(weight(light), rel=0.01)
    user.press("Ctrl+Shift+Z")
    assert user.find(MASS).text() == "2000"


@pytest.mark.parametrize("grip", ["knob", "track", "label"])
def test_a_drag_acts_at_once_and_is_one_undo_step(window, user, grip):
    widget = user.find(f"{MASS} label" if grip == "label" else f"{MASS} slider")
    start = widget.rect().center()
    if grip == "knob":
        start.setX(5 + (widget.width() - 10) * widget.value() // widget.maximum())
    seen = []
    user.drag(widget, start, (24, 0), lambda: seen.append(window.live.drive.vehicle.rigidbody.mass))

    assert window.document.vehicle.rigidbody.mass == seen[0] > 1400
    assert len(window.document.undo_steps) == 1
    user.press("Ctrl+Z")
    assert not window.document.modified


def test_a_click_on_a_sliders_track_goes_there(window, user):
    slider = user.find("wheels.*.suspension_spring.target_position slider")
    user.click(slider, QPoint(slider.width() - 1, slider.height() // 2))
    assert window.document.car.value("wheels.all.suspension_spring.target_position") == 1.0


def test_escape_abandons_a_drag_or_a_typed_number(window, user):
    label = user.find(f"{MASS} label")
    user.drag(label, label.rect().center(), (30, 0), lambda: user.press("Esc"))
    user.type_into(MASS, "900")
    user.press("Esc")
    assert not window.document.modified
    assert not window.document.undo_steps


@pytest.mark.parametrize(("text", "cause"), [("-5", "-5 kg"), ("heavy", "heavy"), ("1/0", "1/0")])
def test_a_refused_value_says_why_and_changes_nothing(window, user, text, cause):
    user.enter(MASS, text)

    problem = window.inspector.problem
    assert problem.isVisible()
    assert "mass" in problem.text().lower()
    assert cause in problem.text()
    assert user.find(MASS).text() == "1400"
    assert window.live.drive.vehicle == window.document.vehicle == window.document.saved.vehicle
    user.enter(MASS, "1500")
    assert not problem.isVisible()


def test_a_typed_number_goes_to_the_wheels_that_it_was_typed_for(window, user):
    rear = springs(window)[2:]
    user.click(picker(window).buttons["front"])
    user.type_into(SPRING, "50000")
    user.click(picker(window).buttons["rear"])
    assert springs(window) == [50000, 50000, *rear]


def test_a_switch_shows_and_hides_the_fields_that_depend_on_it(window, user):
    centre = user.find("rigidbody.center_of_mass.y")
    user.click(user.find("rigidbody.automatic_center_of_mass"))
    assert not centre.isVisible()
    user.press("Ctrl+Z")
    assert centre.isVisible()


def test_a_decimal_comma_is_taken_and_one_that_could_mark_thousands_is_refused(window, user):
    problems = []
    window.inspected.problem.connect(problems.append)
    user.enter("rigidbody.mass", "1250,5")
    user.enter("rigidbody.mass", "1,500")
    assert window.document.car.value("rigidbody.mass") == 1250.5
    assert "thousands or decimals" in problems[-1]
