import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QWidget

from physics.world.materials import PhysicsMaterial
from ui.cli import BAD_INPUT, main
from workbench.unity.materials import Layout, material_text, read_material

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def mud(tmp_path):
    path = tmp_path / "Mud.physicMaterial"
    path.write_text(material_text("Mud", PhysicsMaterial(0.15, 0.25, 0.5), Layout.UNITY_6))
    return path


@pytest.fixture
def panel(window, user):
    panel = window.surfaces_panel.fill()
    user.show_dock("Surfaces")
    return panel


def test_a_dropped_material_is_listed_and_undo_takes_it_away(window, user, mud):
    data, where = QMimeData(), QPointF(300, 200)
    data.setUrls([QUrl.fromLocalFile(str(mud))])
    rest = Qt.DropAction.CopyAction, data, LEFT, PLAIN
    QApplication.sendEvent(window, QDragEnterEvent(where, *rest))
    QApplication.sendEvent(window, QDropEvent(where, *rest))
    user.wait_until(lambda: window.live.driving.place.name == "Mud")
    assert next(window.surfaces.places()).text == "Mud"
    user.press("Ctrl+Z")
    assert window.live.driving.place == window.live.driving.track.places[0]
    assert not window.live.drive.surfaces.patches


def test_the_notice_comes_when_the_car_drives_off_the_road(window, user):
    user.choose(window.commands["go_to_circuit"])
    assert not window.surfaces.notice.isVisible()
    user.drive(4.0, "W", "A")
    assert window.surfaces.notice.isVisible() and "Grass" in window.surfaces.notice.text.text()


def test_edits_show_in_the_pair_and_undo_in_order_with_the_cars(window, user, panel):
    def body():
        return panel.pair.cells["Body dynamic"][0].text()

    window.document.edit({"physics_material.dynamic_friction": 0.8}, "Friction")
    field = panel.findChild(QWidget, "surface.dynamic_friction")
    user.enter(field, "0.5")
    assert body() == "0.65"
    user.enter(field, "-1")
    assert "use 0 to" in panel.problem.text() and field.text() == "0.5"
    window.document.edit({"physics_material.dynamic_friction": 0.3}, "Friction")
    seen = []
    for key in ("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+Y"):
        user.press(key)
        seen.append(body())
    assert seen == ["0.65", "0.7", "0.65", "0.4"]
    user.click(panel.buttons["revert_surface"])
    assert body() == "0.45"


def test_a_drag_is_one_step_and_the_result_is_exported(window, user, panel, tmp_path):
    user.click(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(1)).center())
    user.drag(panel.findChild(QWidget, "surface.bounciness slider"), QPoint(4, 8), (40, 0))
    document = window.surfaces.document
    assert [step.label for step in document.undo_steps] == ["Bounciness of Wet"]
    user.will_answer("Save", path := tmp_path / "Wet.physicMaterial")
    user.click(panel.buttons["export_surface"])
    assert vars(read_material(path).material) == pytest.approx(vars(document.material))
    assert document.material.bounciness > 0


def test_a_bad_material_changes_nothing(window, user, mud, capsys):
    mud.write_text("mud")
    user.will_answer("OK")
    window.files["A"].open(mud)
    assert mud.name in user.messages[-1] and not window.surfaces.document.undo_steps
    assert main([str(mud)]) == BAD_INPUT and mud.name in capsys.readouterr().err


def test_the_command_line_puts_the_car_on_a_material(start_app, mud, tmp_path):
    assert start_app(mud, "--quit-after", "0.2", "--record", "drive.csv").wait(120) == 0
    header, first, *_ = (line.split(",") for line in (tmp_path / "drive.csv").open())
    assert float(first[header.index("pz")]) == pytest.approx(-900, abs=1)
