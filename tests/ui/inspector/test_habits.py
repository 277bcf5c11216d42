"""Unity's habits, and what the numbers mean, in the inspector on its own."""

from math import pi, sqrt

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPushButton, QToolButton, QWidget

from physics.parts.chassis import Rigidbody
from physics.parts.wheel import Wheel
from ui import theme
from ui.edit_context import EditContext
from ui.inspector.axles import Axles
from ui.inspector.editors import NumberField
from ui.inspector.foldouts import Header, Rows
from ui.inspector.graphs import Graph
from ui.inspector.panel import Inspector
from ui.inspector.rows import FieldRow
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.storage.loading import load

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
Modifier = Qt.KeyboardModifier
MASS, TOP_SPEED = "rigidbody.mass", "car_controller.top_speed"
MPH = 0.44704


class Panel:
    """An inspector, and a hand on it."""

    def __init__(self, qtbot, preset):
        self.document = Document(load(preset))
        self.editing = EditContext(Session(self.document))
        self.inspector = Inspector(self.editing)
        qtbot.addWidget(self.inspector)
        self.inspector.resize(self.inspector.minimumWidth(), 640)
        self.inspector.show()

    @property
    def vehicle(self):
        return self.document.vehicle

    def find(self, name, kind=QWidget):
        QTest.qWait(1)  # Layouts settle over several turns.
        widget = next(w for w in self.inspector.findChildren(kind, name) if w.isVisible())
        self.inspector.scroll_area.ensureWidgetVisible(widget)
        return widget

    def enter(self, name, text):
        field = self.find(name, QLineEdit)
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def pick_wheels(self, text):
        buttons = self.inspector.findChildren(QPushButton)
        QTest.mouseClick(next(each for each in buttons if each.text() == text), LEFT)

    def field_menu(self, name, entry):
        label = self.find(f"{name} label")
        point = label.mapTo(self.inspector, QPoint(5, 5))
        QTest.mouseClick(self.inspector.windowHandle(), RIGHT, pos=point)
        choose(entry)
        QTest.mouseMove(
            self.inspector.windowHandle(), QPoint(1, 1)
        )  # Else two make a double click.

    def component_menu(self, name, entry):
        self.button_menu(self.inspector.components[name].header.findChild(QToolButton), entry)

    def button_menu(self, button, entry):
        QTimer.singleShot(0, lambda: choose(entry))
        QTest.mouseClick(button, LEFT)
        QApplication.processEvents()

    def scrub(self, name, pixels, modifier=Modifier.NoModifier):
        start = self.find(f"{name} label").mapTo(self.inspector, QPoint(5, 5))
        handle, end = self.inspector.windowHandle(), start + QPoint(pixels, 0)
        QTest.mousePress(handle, LEFT, modifier, start)
        label = self.find(f"{name} label")
        at = QPointF(5 + pixels, 5)
        move = QMouseEvent(QEvent.Type.MouseMove, at, at, Qt.MouseButton.NoButton, LEFT, modifier)
        QApplication.sendEvent(label, move)  # QTest's moves carry no modifiers.
        QTest.mouseRelease(handle, LEFT, modifier, end)

    def labels(self):
        rows = self.inspector.findChildren(FieldRow)
        return {row.label.text() for row in rows if row.isVisible()}


def choose(entry):
    menu = QApplication.activePopupWidget()
    try:
        action = next(each for each in menu.actions() if each.text() == entry)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    finally:
        menu.close()


@pytest.fixture
def sedan(qtbot, themed):
    return Panel(qtbot, "sedan")


def test_shift_scrubs_four_times_as_fast_and_alt_a_quarter(sedan):
    gains = []
    for modifier in (Modifier.NoModifier, Modifier.ShiftModifier, Modifier.AltModifier):
        sedan.scrub(MASS, 40, modifier)
        gains.append(sedan.vehicle.rigidbody.mass - 1400)
        sedan.document.undo()
    assert gains[0] > 0
    assert gains[1:] == pytest.approx([4 * gains[0], gains[0] / 4], abs=2)


def test_the_mouse_wheel_scrolls_and_changes_nothing(sedan):
    bar, top = sedan.inspector.scroll_area.verticalScrollBar(), sedan.inspector
    for name in (MASS, f"{MASS} slider", "model"):
        bar.setValue(0)
        at = QPointF(sedan.find(name).mapTo(top, QPoint(5, 5)))
        QTest.wheelEvent(top.windowHandle(), at, QPoint(0, -120))
        assert bar.value() > 0
    assert not sedan.document.modified


def test_a_changed_field_is_marked_until_its_menu_reverts_it(sedan):
    row = sedan.find(f"{MASS} label").parent()

    def marks():
        bar = row.grab().toImage().pixelColor(0, 5).name().upper()
        return row.label.font().bold(), bar == theme.OVERRIDE

    sedan.enter(MASS, "900")
    assert marks() == (True, True)
    sedan.field_menu(MASS, "Revert")
    assert marks() == (False, False)
    assert not sedan.document.modified


def test_fields_copy_and_paste_as_plain_text(sedan):
    clipboard = QApplication.clipboard()
    sedan.pick_wheels("Rear")
    sedan.field_menu("wheels.*.radius", "Copy Property Path")
    assert clipboard.text() == "wheels.rear.radius"
    sedan.field_menu(MASS, "Paste")
    assert "'wheels.rear.radius' does not work out" in sedan.inspector.problem.text()
    assert not sedan.document.modified

    sedan.field_menu(MASS, "Copy")
    assert clipboard.text() == "1400"
    sedan.field_menu("wheels.*.mass", "Paste")
    assert [wheel.mass == 1400 for wheel in sedan.vehicle.wheels] == [False, False, True, True]
    sedan.field_menu("rigidbody.center_of_mass", "Copy")
    sedan.field_menu("wheels.*.center", "Paste")
    assert sedan.vehicle.wheels[3].center == sedan.vehicle.rigidbody.center_of_mass


def test_components_paste_between_cars_and_wheels_keep_their_places(sedan, qtbot):
    truck = Panel(qtbot, "six-wheeler")
    places = [wheel.mount for wheel in truck.vehicle.wheels]
    sedan.component_menu("wheels", "Copy Component")
    truck.component_menu("wheels", "Paste Component Values")
    front, rear = (sedan.vehicle.wheels[i].suspension_spring for i in (0, 2))
    assert [wheel.suspension_spring for wheel in truck.vehicle.wheels] == [front] * 2 + [rear] * 4
    assert [wheel.mount for wheel in truck.vehicle.wheels] == places

    truck.document.edit({"drivetrain.gear_ratios": [5, 3]}, "Gears")
    truck.component_menu("drivetrain", "Copy Component")
    sedan.button_menu(sedan.inspector.add_button, "Paste Drivetrain As New")
    assert sedan.vehicle.drivetrain == truck.vehicle.drivetrain


def test_foreign_text_is_refused_with_the_reason(sedan):
    for text, reason in {
        "Dear Sir": "holds no component",
        "[1]": "holds no component",
        '{"component": "rigidbody", "values": null}': "holds no component",
        '{"component": "wing", "values": {}}': "holds Wing, not Rigidbody",
        '{"component": "rigidbody", "values": {"drag": 1, "mass": -1}}': "mass is -1 kg",
    }.items():
        QApplication.clipboard().setText(text)
        sedan.component_menu("rigidbody", "Paste Component Values")
        assert reason in sedan.inspector.problem.text()
    assert not sedan.document.modified


def test_reset_gives_the_defaults_to_the_selected_wheels_where_they_stand(sedan):
    before = sedan.vehicle
    sedan.pick_wheels("Front")
    sedan.component_menu("wheels", "Reset")
    assert sedan.vehicle.wheels[0].suspension_spring == Wheel().suspension_spring
    assert sedan.vehicle.wheels[0].mount == before.wheels[0].mount
    assert sedan.vehicle.wheels[2:] == before.wheels[2:]
    sedan.component_menu("rigidbody", "Reset")
    assert sedan.vehicle.rigidbody == Rigidbody()
    sedan.component_menu("wheels", "Revert")
    assert sedan.vehicle.wheels == before.wheels


def test_alt_click_opens_all_children_and_foldouts_are_remembered(sedan, qtbot):
    colliders = sedan.inspector.components["colliders"]
    QTest.mouseClick(colliders.header, LEFT, Modifier.AltModifier)
    assert [header.is_open for header in colliders.findChildren(Header)][:2] == [True, True]
    assert Panel(qtbot, "sedan").find("colliders.0.size.x")
    QTest.mouseClick(colliders.header, LEFT, Modifier.AltModifier)
    assert not any(header.is_open for header in colliders.findChildren(Header))


def test_a_search_finds_fields_in_shut_foldouts_and_leaves_them_shut(sedan):
    search, before = sedan.inspector.search, sedan.labels()
    for text, found in {
        "bounciness": {"Bounciness"},
        "SIDEWAYS stiff": {"Stiffness"},
        "ride freq": {"Ride Frequency"},
        "mass fraction": set(),  # Another model's.
    }.items():
        QTest.keyClicks(search, text)
        assert sedan.labels() == found
        assert sedan.inspector.nothing_found.isVisible() == (not found)
        QTest.keyClick(search, Qt.Key.Key_Escape)
    assert sedan.labels() == before


def test_ride_frequency_damping_and_split_edit_both_ways(sedan):
    sedan.enter("weight_split", "50")
    rear = sedan.vehicle.wheels[2:]
    sedan.pick_wheels("Front")
    sedan.enter("ride_frequency", "2")
    sedan.enter("damping_ratio", "0.5")
    strut, spring = sedan.vehicle.wheels[0].suspension_spring, 350 * (4 * pi) ** 2
    assert (strut.spring, strut.damper) == pytest.approx((spring, sqrt(spring * 350)), rel=1e-5)
    assert sedan.vehicle.wheels[2:] == rear

    sedan.enter(MASS, "*=4")
    shown = [sedan.find(name).text() for name in ("ride_frequency", "damping_ratio")]
    assert shown == ["1.00", "0.25"]
    steps = len(sedan.document.undo_steps)
    sedan.scrub("ride_frequency", 40)
    sedan.scrub("travel_left", 40)
    sedan.enter("ride_frequency", "-1")
    assert "Ride Frequency: it is -1 Hz" in sedan.inspector.problem.text()
    assert len(sedan.document.undo_steps) == steps + 1


def test_axles_come_and_go_between_2_and_16_wheels(sedan):
    axles = sedan.inspector.findChild(Axles)
    for _ in range(7):
        QTest.mouseClick(axles.add, LEFT)
    assert (len(sedan.vehicle.wheels), len(axles.rows)) == (16, 8)
    for _ in range(6):
        QTest.mouseClick(axles.removers[1], LEFT)
    assert not sedan.document.modified
    sedan.enter("rear_axle", "-2")
    assert [wheel.mount.z for wheel in sedan.vehicle.wheels[2:]] == [-2, -2]
    for _ in range(2):
        QTest.mouseClick(axles.removers[0], LEFT)
    assert len(sedan.vehicle.wheels) == 2
    assert sedan.find("weight_split").text() == "n/a"
    QTest.mouseClick(axles.add, LEFT)
    assert len(axles.rows) == 2


def test_the_graphs_follow_the_numbers(sedan):
    engine = {"gear_ratios": [4, 2, 1], "final_drive_ratio": 4, "max_rpm": 6000}
    sedan.document.edit({"drivetrain": engine, "aerodynamics": None, "wing": {}}, "Add")
    sedan.enter("drivetrain.max_torque", "300")
    sedan.enter("wheels.*.radius", "0.3")
    sedan.enter("wing.lift_coefficient", "-2")
    QTest.mouseClick(sedan.inspector.components["drivetrain"].findChild(Rows).removers[1], LEFT)

    revs, torques = sedan.find("Torque Curve", Graph).curves[0].getData()
    assert (revs[torques.argmax()], torques.max()) == (4000, 300)
    marks = [mark.toPlainText() for mark in sedan.find("Gear Speeds", Graph).marks]
    assert marks == [f"{3.6 * 200 * pi * 0.3 / ratio:.0f}" for ratio in (16, 4)]
    speeds, forces = sedan.find("Drag and Downforce", Graph).curves[1].getData()
    assert forces == pytest.approx(2 * (speeds / 3.6) ** 2 / 1e3)


def test_a_long_number_drops_digits_to_fit_and_keeps_its_value(sedan):
    sedan.document.edit({"rigidbody.center_of_mass.x": -1.2345678e-8}, "Move")
    field = sedan.find("rigidbody.center_of_mass.x", NumberField)
    assert field.text().endswith("e-08")
    assert field.fontMetrics().horizontalAdvance(field.text()) < field.width() - 8
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert sedan.vehicle.rigidbody.center_of_mass.x == -1.2345678e-8


def test_mph_reaches_every_panel_and_is_remembered(window, user):
    window.document.edit({"wing": {}}, "Add")
    user.enter(TOP_SPEED, "180")
    assert window.document.car.value(TOP_SPEED) == pytest.approx(50)
    user.choose(window.commands["mph"])
    assert float(user.find(TOP_SPEED).text()) == pytest.approx(50 / MPH, abs=0.05)
    assert user.find(TOP_SPEED).unit == "mph"
    user.enter(TOP_SPEED, "+=10")
    assert window.document.car.value(TOP_SPEED) == pytest.approx(50 + 10 * MPH)

    speed = user.drive(1, "W")["speed"][-1]
    assert window.telemetry.strips[0].lines["speed"].values[0] == pytest.approx(speed / MPH)
    assert "mph" in [label.text() for label in window.viewport.findChildren(QLabel)]
    assert window.findChild(Graph, "Drag and Downforce").across.text() == "mph"
    assert EditContext(Session(window.document)).speed_unit.name == "mph"


def test_ctrl_f_searches_and_escape_hands_the_keys_back(window, user):
    user.press("Ctrl+F")
    user.type("wheel damp")
    assert window.inspector.search.text() == "wheel damp"
    assert window.inspector.components["rigidbody"].isHidden()
    user.press("Esc")
    assert window.inspector.components["rigidbody"].isVisible()
    assert user.drive(0.5, "W")["throttle"][-1] > 0
