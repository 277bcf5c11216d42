"""Editing by eye: both ends at once, handles, downforce, names, units and going to a field."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton

from ui.doctor.card import Card
from ui.inspector.graphs import Graph
from ui.units import SPEED_UNITS, Units
from workbench.cars.searching import field_entries
from workbench.doctor import examine
from workbench.storage.loading import load

REAR_SPRING = "wheels.rear.suspension_spring.spring"
WATTS_IN_HP = 550 * 0.3048 * 0.45359237 * 9.80665


def test_front_and_rear_stand_side_by_side_until_they_agree(window, user):
    document = window.document
    front = document.car.value("wheels.front.suspension_spring.spring")
    user.enter(REAR_SPRING, "12345")
    springs = [wheel.suspension_spring.spring for wheel in document.vehicle.wheels]
    assert springs == [front, front, 12345, 12345]
    user.enter(REAR_SPRING, str(front))
    assert user.find("wheels.*.suspension_spring.spring").text() == f"{front:g}"

    user.enter("wheelbase", "3")
    document.edit({"wheels.0.transform.position.x": -1}, "Wider")
    user.enter("rear track", "1.8")
    mounts = [wheel.mount for wheel in document.vehicle.wheels]
    assert (mounts[0].z - mounts[2].z, mounts[3].x - mounts[2].x) == pytest.approx((3, 1.8))


def test_two_clicks_add_downforce_that_shows_in_the_loads(window, user):
    button = window.inspector.add_button

    def weight(run):
        return sum(run[f"{tag}_mean_load"][-50:].mean() for tag in ("fl", "fr", "rl", "rr"))

    user.drive(10, "W")
    before = weight(user.drive(2))
    user.click(button)
    menu = button.menu()
    entry = next(each for each in menu.actions() if each.text().startswith("Downforce\t"))
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(entry).center())
    run = user.drive(3)
    assert weight(run) - before == pytest.approx(run["downforce"][-50:].mean(), rel=0.1)
    assert weight(run) > 1.05 * before

    lines = window.inspector.components["aerodynamics"].content.lines

    def is_grey(name):
        return bool(lines[name].graphicsEffect() and lines[name].graphicsEffect().isEnabled())

    assert (is_grey("frontal_cd"), is_grey("downforce_points")) == (True, False)
    for switch in ("simulate_drag", "simulate_downforce"):
        user.click(user.find(f"aerodynamics.{switch}"))
    assert (is_grey("frontal_cd"), is_grey("downforce_points")) == (False, True)


def test_the_torque_curve_and_the_gears_are_dragged(window, user):
    document = window.document
    window.inspector.add_component("drivetrain")
    QTest.qWait(1)
    before = document.vehicle.drivetrain

    def drag(title, index, by, meanwhile=lambda: None):
        graph = user.find(title)
        assert isinstance(graph, Graph)
        QTest.qWait(1)
        start = graph.place_of(graph.handles[index]).toPoint()
        user.drag(graph, start, by, meanwhile)

    drag("Torque Curve", 0, (-20, -10))
    engine = document.vehicle.drivetrain
    assert engine.max_torque > before.max_torque and engine.torque_rpm < before.torque_rpm
    drag("Gear Speeds", 1, (15, 0))
    first, second, *rest = document.vehicle.drivetrain.gear_ratios
    assert second < before.gear_ratios[1]
    assert (first, *rest) == (before.gear_ratios[0], *before.gear_ratios[2:])
    drag("Torque Curve", 1, (0, -10), lambda: user.press("Esc"))
    assert [step.label for step in document.undo_steps[1:]] == ["Max Torque", "2nd Gear"]
    assert document.vehicle.drivetrain.max_power == before.max_power


def test_power_is_in_kilowatts_or_horsepower(window, user):
    window.document.edit({"drivetrain": {}}, "Add")
    user.enter("drivetrain.max_power", "150")
    assert window.document.car.value("drivetrain.max_power") == pytest.approx(150e3)
    user.choose(window.commands["hp"])
    user.enter("drivetrain.max_power", "300")
    assert window.document.car.value("drivetrain.max_power") == pytest.approx(300 * WATTS_IN_HP)
    user.enter("drivetrain.max_power", "-5")
    assert "-5 hp" in window.inspector.problem.text()


def test_the_doctor_speaks_in_the_chosen_units(qtbot, themed, compiled):
    car = load("sedan").with_values({"car_controller.brake_torque": 10})
    finding = next(each for each in examine(car) if "Full brake from 100 km/h" in each.explanation)
    card = Card(finding, Units(SPEED_UNITS[1]))
    qtbot.addWidget(card)
    text = " ".join(label.text() for label in card.findChildren(QLabel)).replace("\xa0", " ")
    assert "Full brake from 62 mph" in text and "km/h" not in text


def test_the_name_and_the_description_are_typed_in_place(window, user):
    naming, document = window.inspector.naming, window.document
    assert naming.description.toPlainText() == document.car.description != ""
    for box, text in ((naming.name, "wasd"), (naming.description, "was slow")):
        user.click(box)
        user.press("Ctrl+A")
        user.type(text)
        user.press("Return")
    assert (document.car.name, document.car.description) == ("wasd", "was slow")
    user.click(naming.name)
    user.type("x")
    user.press("Esc", "Ctrl+Z", "Ctrl+Z")
    assert not document.modified
    assert naming.name.text() == document.car.name


def test_a_search_offers_the_component_that_has_the_field(window, user):
    user.press("Ctrl+F")
    user.type("Cd")
    user.click(window.inspector.findChild(QPushButton, "add aerodynamics"))
    assert window.document.vehicle.aerodynamics
    window.inspector.search.setText("drag coefficient")
    assert user.find("aerodynamics.frontal_cd")


def test_show_field_goes_to_any_field_and_hides_no_other(window, user):
    inspector = window.inspector
    for path, name in {
        "colliders.0.size.z": "colliders.0.size.z",
        "wheels.rear.sideways_friction.stiffness": "wheels.*.sideways_friction.stiffness",
        "wheelbase": "wheelbase",
    }.items():
        inspector.show_field(path)
        field = inspector.findChild(QLineEdit, name)
        user.wait_until(field.hasFocus)
        assert field.hasSelectedText() and not field.visibleRegion().isEmpty()
    assert window.inspected.wheels == "rear"
    for entry in field_entries(window.document.vehicle):
        inspector.show_field(entry.key)
        assert not inspector.search.text(), entry.key
