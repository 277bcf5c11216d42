import pytest
from PySide6.QtTest import QTest

from tests.workbench.meshes.shapes import car_pieces
from tests.workbench.meshes.writing import write_obj
from ui.files.new_car import NewCarDialog, ask_new_car
from ui.units import POWER_UNITS, SPEED_UNITS, Units, remember_units


def test_the_dialog_takes_the_users_units_and_explains_what_cannot_be(qtbot, themed):
    remember_units(Units(SPEED_UNITS[1], POWER_UNITS[1]))
    dialog = NewCarDialog(None)
    qtbot.addWidget(dialog)
    dialog.show()
    before = float(dialog.boxes["wheelbase"].placeholderText())
    for name, text in (("mass", "3000"), ("top_speed", "150"), ("power", "30")):
        QTest.keyClicks(dialog.boxes[name], text)
    assert float(dialog.boxes["wheelbase"].placeholderText()) > before
    assert dialog.message.text().startswith("30 hp cannot take 3000 kg to 150 mph")
    assert not dialog.create_button.isEnabled()
    QTest.keyClicks(dialog.boxes["power"], "0")
    assert dialog.create_button.isEnabled()
    assert dialog.car().value("drivetrain.max_power") == pytest.approx(223.7e3, rel=1e-3)
    assert dialog.car().value("car_controller.top_speed") == pytest.approx(67.06, rel=1e-3)
    QTest.keyClicks(dialog.boxes["wheelbase"], "long")
    assert dialog.message.text().startswith("Wheelbase: ")


def test_create_gives_a_named_car_and_cancel_gives_none(window, user):
    user.will_answer("Create", "Taxi")
    assert ask_new_car(window).name == "Taxi"
    user.will_answer("Cancel")
    assert ask_new_car(window) is None


def test_a_model_sizes_the_figures_and_can_be_turned_and_scaled(qtbot, themed, tmp_path):
    dialog = NewCarDialog(None, write_obj(tmp_path / "truck.obj", car_pieces((2, -1, -2))))
    qtbot.addWidget(dialog)
    dialog.show()
    assert not dialog.create_button.isEnabled()
    dialog.model.tasks.wait_for(None)
    assert dialog.boxes["wheelbase"].placeholderText() == "4.00"
    dialog.model.turn.click()
    dialog.model.tasks.wait_for(None)
    QTest.keyClicks(dialog.model.scale, "1.5")
    car = dialog.car()
    assert (car.name, [wheel.mount.z for wheel in car.vehicle.wheels[::2]]) == (
        "truck",
        [3, 1.5, -3],
    )
    assert list(dialog.model.side_view.wheels[::2, 0]) == [3, 1.5, -3]
    dialog.model.use(tmp_path / "gone.fbx")
    dialog.model.tasks.wait_for(None)
    assert dialog.message.text().startswith("gone.fbx: cannot read it")
    assert not dialog.create_button.isEnabled()
    dialog.model.remove.click()
    assert dialog.car().model_file is None
    dialog.model.tasks.stop()
