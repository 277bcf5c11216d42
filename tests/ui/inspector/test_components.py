"""The models and the components, in the inspector."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QToolButton, QWidget

from physics.car import paths
from physics.core.params import Kind, Model
from physics.tyres.curves import CurveType
from tests.ui.choosing import equip, from_menu
from ui.inspector.binding import FieldBinding
from ui.inspector.derived_fields import DerivedRow
from ui.inspector.editors import DropDown, Switch, TextField
from ui.inspector.foldouts import Header, Rows
from ui.inspector.panel import Inspector
from ui.inspector.rows import FieldRow
from workbench.cars.labels import ordinal
from workbench.tyres.curve_shapes import example_curve

LEFT = Qt.MouseButton.LeftButton
SIDEWAYS = "wheels.*.sideways_friction"


@pytest.fixture
def inspector(qtbot, editing):
    inspector = Inspector(editing)
    qtbot.addWidget(inspector)
    inspector.resize(inspector.minimumWidth(), 640)
    inspector.show()
    return inspector


def pick(box, text):
    QTest.mouseClick(box, LEFT)
    QTest.keyClick(box.view(), Qt.Key.Key_Home)
    for _ in range(box.findText(text)):
        QTest.keyClick(box.view(), Qt.Key.Key_Down)
    QTest.keyClick(box.view(), Qt.Key.Key_Return)


def type_in(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def open_all(parent):
    while shut := [h for h in parent.findChildren(Header) if h.isVisible() and not h.is_open]:
        for header in shut:
            QTest.mouseClick(header, LEFT)
        QApplication.processEvents()


def titles(inspector):
    return [each.header.title.text() for each in inspector.components.values() if each.isVisible()]


def test_either_drop_down_switches_the_running_car_in_one_undo_step(window, user):
    speed = user.drive(2, "W")["speed"][-1]
    in_toolbar, in_inspector = window.findChild(QComboBox, "toolbar model"), user.find("model")
    pick(in_toolbar, "Arcade")

    assert window.live.drive.vehicle.model is Model.ARCADE
    assert in_inspector.currentText() == "Arcade"
    assert {"Arcade", "Wheels"} <= set(titles(window.inspector))
    assert not {"Car Controller", "Wheel Collider", "Pacejka"} & set(titles(window.inspector))
    assert user.drive(0.1)["speed"][0] == pytest.approx(speed, rel=0.05)
    assert {"engine_power", "handbrake_slide"} <= set(window.live.drive.run())

    pick(in_inspector, "Pacejka")
    assert in_toolbar.currentText() == "Pacejka"
    assert len(window.document.undo_steps) == 2
    user.press("Ctrl+Z", "Ctrl+Z")
    assert not window.document.modified
    assert "Wheel Collider" in titles(window.inspector)


def test_a_component_is_added_to_suit_the_car_and_removed(inspector, document, qtbot):
    box, ball = {"center": (0, 1, 0), "size": (2, 1, 4)}, {"shape": "sphere", "radius": 0.5}
    document.edit({"aerodynamics": None, "colliders": [box, {**ball, "center": (0, 1, 2)}]}, "")
    offered = from_menu(inspector.add_button, "Aerodynamics")

    assert "Drag from the car" in offered["Aerodynamics"]
    assert document.vehicle.aerodynamics.dimensions == (2, 1, 4.5)
    assert "Aerodynamics" not in from_menu(inspector.add_button)
    component = inspector.components["aerodynamics"]
    qtbot.waitUntil(lambda: not component.header.visibleRegion().isEmpty())

    from_menu(component.header.findChild(QToolButton), "Remove Component")
    assert document.vehicle.aerodynamics is None
    assert not component.isVisible()
    document.undo()
    assert component.isVisible()


def test_a_model_offers_only_what_it_uses_and_keeps_its_own_settings(inspector, document):
    assert "Drivetrain" in from_menu(inspector.add_button)
    document.edit({"model": "arcade"}, "Model")
    offered = from_menu(inspector.add_button)
    assert "Wing" in offered
    assert not {"Drivetrain", "Pacejka", "Arcade"} & set(offered)
    own_menu = from_menu(inspector.components["arcade"].header.findChild(QToolButton))
    assert list(own_menu) == ["Revert", "Reset", "", "Copy Component", "Paste Component Values"]


def test_a_drivetrain_hides_what_it_replaces_and_its_gears_come_and_go(inspector, document):
    torque = inspector.findChild(QWidget, "car_controller.motor_torque")
    assert torque.isVisible()
    from_menu(inspector.add_button, "Drivetrain")
    assert not torque.isVisible()

    gears = inspector.components["drivetrain"].findChild(Rows)
    QApplication.processEvents()  # Which lays the new component out.
    QTest.mouseClick(gears.add, LEFT)
    assert [line.label.text() for line in gears.lines] == ["1st", "2nd", "3rd", "4th", "5th", "6th"]
    *_, fifth, sixth = document.vehicle.drivetrain.gear_ratios
    assert 0 < sixth < fifth
    for _ in range(7):
        QTest.mouseClick(gears.removers[-1], LEFT)
    assert len(document.vehicle.drivetrain.gear_ratios) == len(gears.lines) == 1
    assert [ordinal(n) for n in (11, 12, 21)] == ["11th", "12th", "21st"]


def test_downforce_points_come_and_go(inspector, document):
    document.edit({"aerodynamics": {}}, "Add")
    points = inspector.components["aerodynamics"].findChild(Rows)
    QTest.mouseClick(points.add, LEFT)
    QTest.mouseClick(points.add, LEFT)
    type_in(points.findChild(QLineEdit, "aerodynamics.downforce_points.1.max_force"), "250")
    air, wheels = document.vehicle.aerodynamics, document.vehicle.wheels
    assert air.simulate_downforce and air.downforce_points[1].max_force == 250
    assert [p.position.z for p in air.downforce_points] == [wheels[0].mount.z, wheels[2].mount.z]
    assert [line.header.title.text()[-7:] for line in points.lines] == ["Point 0", "Point 1"]
    QTest.mouseClick(points.removers[0], LEFT)
    assert [p.max_force for p in document.vehicle.aerodynamics.downforce_points] == [250]
    QTest.mouseClick(points.removers[0], LEFT)
    assert document.vehicle.aerodynamics.downforce_points == ()


@pytest.mark.parametrize("model", list(Model), ids=lambda model: model.key)
def test_every_field_in_use_fits_edits_and_undoes(inspector, document, model):
    equip(document, model)
    document.edit({"aerodynamics.downforce_points": [{}]}, "Add")
    open_all(inspector)
    before, reached = document.vehicle, set()
    for row in [row for row in inspector.findChildren(FieldRow) if row.isVisible()]:
        if isinstance(row, DerivedRow):
            continue
        needed = row.label.fontMetrics().horizontalAdvance(row.label.text())
        assert needed <= row.label.width(), row.binding.path
        assert not row.label.geometry().intersects(row.editor.geometry()), row.binding.path
        right = row.editor.mapTo(inspector, QPoint(row.editor.width(), 0)).x()
        assert right <= inspector.scroll_area.viewport().width(), row.binding.path
        reached.add(row.binding.path.split(".")[0])
        fields = (field for field in row.findChildren(TextField) if field.isVisible())
        editor = next(fields, None) or row.findChild(Switch) or row.editor
        if isinstance(editor, DropDown):
            pick(editor, editor.itemText((editor.currentIndex() + 1) % editor.count()))
        elif isinstance(editor, Switch):
            QTest.mouseClick(editor, LEFT, pos=QPoint(6, editor.height() // 2))
        else:
            shown, binding = editor.text(), editor.binding
            now = "x" if binding.field.kind is Kind.TEXT else binding.values()[0]
            others = [now] if now == "x" else [binding.nearest_allowed(now + by) for by in (1, -1)]
            type_in(editor, str(others[0] if others[0] != now else others[-1]))
        changed = paths.differences(before, document.vehicle)
        assert any(row.binding.field.name in path for path in changed), row.binding.path
        document.undo()
        assert document.vehicle == before
        assert not isinstance(editor, TextField) or editor.text() == shown
    assert reached == {"model", *filter(before.uses, inspector.components)}


def test_aerodynamics_shows_the_forces_of_the_moment(window, user):
    air = {"dimensions": (2, 1.5, 4.5), "frontal_cd": 0.35, "damage": 1, "simulate_downforce": True}
    window.document.edit({"aerodynamics": {**air, "downforce_points": [{}]}}, "Add")
    speed = user.drive(5, "W")["speed"][-2]  # A step's forces come from the speed before it.

    fields = {name: each.field for name, each in window.inspector.air.readings.items()}
    assert all(field.isVisible() and field.isReadOnly() for field in fields.values())
    expected = {"long_drag": 0.82 * speed**2, "downforce": 1000 * (speed / 80) ** 2}
    shown = {name: float(field.text()) for name, field in fields.items()}
    assert shown == pytest.approx({**expected, "lat_drag": 0, "damage": 1}, abs=0.7)


def test_the_material_table_names_the_winner_and_its_result(inspector, document):
    material = {"static_friction": 0.5, "dynamic_friction": 0.4, "bounciness": 0.1}
    modes = {"friction_combine": "average", "bounce_combine": "average"}
    document.edit({"physics_material": material | modes}, "Material")
    component = inspector.components["physics_material"]
    QTest.mouseClick(component.header, LEFT)

    def cells(surface):
        return [cell.text() for cell in component.table.cells[surface]]

    assert cells("Concrete") == ["Average", "0.6", "0.5", "Average", "0.2"]
    assert cells("Ice") == ["Minimum", "0.1", "0.08", "Average", "0.05"]
    assert not component.table.doubt.isVisible()
    pick(component.findChild(QComboBox, "physics_material.friction_combine"), "Multiply")
    assert cells("Ice")[:3] == ["Multiply*", "0.05", "0.032"]
    assert component.table.doubt.isVisible()


def test_surface_grip_shows_each_factor_and_the_need_for_a_script(inspector):
    from_menu(inspector.add_button, "Surface Grip")
    table = inspector.components["surface_grip"].table
    assert [table.cells[name][1].text() for name in ("Asphalt", "Wet")] == ["1", "0.7"]
    assert "Unity needs a script" in table.remark.text()


@pytest.mark.parametrize("how", ["pick", "revert"])
def test_going_back_to_a_curve_type_brings_the_tuned_curve(inspector, editing, document, how):
    document.edit({"wheels.3.sideways_friction.extremum_slip": 0.123}, "Tune")
    mine, kind = document.vehicle, inspector.findChild(QComboBox, f"{SIDEWAYS}.curve")
    pick(kind, "Legacy")
    if how == "pick":
        pick(kind, "Wheel Collider")
    else:
        binding = FieldBinding(editing, SIDEWAYS).child("curve")
        binding.set_each(binding.saved_values())
    assert document.vehicle == mine


def test_another_curve_type_brings_its_values_and_its_unit(inspector, editing, document):
    kind = inspector.findChild(QComboBox, f"{SIDEWAYS}.curve")
    slip = inspector.findChild(QLineEdit, f"{SIDEWAYS}.extremum_slip")
    forward_slip = inspector.findChild(QLineEdit, "wheels.*.forward_friction.extremum_slip")
    pick(kind, "Wheel Collider")
    assert not document.modified
    assert (forward_slip.unit, slip.unit) == ("ratio", "rad")

    editing.select_wheels("rear")
    pick(kind, "Legacy")
    assert document.vehicle.wheels[3].sideways_friction == example_curve(CurveType.LEGACY, True)
    assert document.vehicle.wheels[:2] == document.saved.vehicle.wheels[:2]
    assert (forward_slip.unit, slip.unit) == ("ratio", "m/s")
    assert len(document.undo_steps) == 1

    QTest.keyClick(inspector.findChild(QWidget, f"{SIDEWAYS}.stiffness slider"), Qt.Key.Key_Right)
    assert 760 < document.vehicle.wheels[3].sideways_friction.stiffness < 800
    editing.select_wheels("all")
    assert slip.unit == "mixed"
