"""The A | B switch, and what the panels say of the other car."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel, QMenu

from physics.params import Model
from ui import theme
from ui.compare.panel import ComparePanel
from ui.curves.panel import CurveEditor
from ui.editing import Editing
from workbench.document import Document
from workbench.loading import load

MASS = "rigidbody.mass"


@pytest.fixture
def editing(themed):
    return Editing(Document(load("sedan")))


def test_the_inspector_edits_b_while_both_drive_on_and_all_else_stays_with_a(window, user):
    cars, switch, drive = window.comparison, window.inspector.switch, window.live.drive
    a, title, undo = cars.a, window.windowTitle(), window.menus.actions["Undo"]
    assert not switch.isVisible()
    user.press("Ctrl+B")
    user.drive(1, "W")
    rival = window.side_by_side.rival
    user.click(switch.buttons["B"])
    assert switch.buttons["B"].text().startswith("Editing B")
    assert user.pixels_of(window.inspector, theme.CAR_B)[:, 1].max() > window.inspector.height() - 5

    user.enter(MASS, "1234")
    assert (cars.a, cars.b.value(MASS), window.windowTitle()) == (a, 1234, title)
    assert window.live.drive is drive
    assert window.side_by_side.rival is rival
    assert (drive.vehicle, rival.engine.vehicle) == (a.vehicle, cars.b.vehicle)
    assert undo.text() == "Undo Mass in B"
    user.press("Ctrl+Z")
    assert cars.b.vehicle == a.vehicle
    user.press("Ctrl+Y")

    mark, menu = window.findChild(QLabel, f"differs {MASS}"), QMenu()
    assert theme.CAR_A in mark.text()
    mark.parent().fill_menu(menu)
    next(each for each in menu.actions() if each.text() == "Copy to A").trigger()
    assert (cars.a.value(MASS), mark.text()) == (1234, "")

    slider = user.find(f"{MASS} slider")
    user.drag(slider, QPoint(10, slider.height() // 2), (20, 0))
    assert len(cars.other.undo_steps) == 2

    b = cars.b
    window.viewport.marker_moved.emit({MASS: 999.0}, "Handle")
    assert (cars.a.value(MASS), cars.b) == (999, b)

    user.type_into(MASS, "777")
    user.click(switch.buttons["A"])
    assert (cars.a.value(MASS), cars.b.value(MASS)) == (999, 777)
    assert user.find(MASS).text() == "999"

    user.click(switch.buttons["B"])
    user.will_answer("Discard")
    user.choose(window.menus.actions["Clear B"])
    assert not switch.isVisible()
    user.enter(MASS, "1500")
    assert (cars.a.value(MASS), cars.b, undo.text()) == (1500, None, "Undo Mass")


def test_the_curve_editor_edits_b_and_shows_its_tyres_with_a_dashed(window, user):
    cars, plot = window.comparison, window.curves.sideways
    a = cars.a
    user.press("Ctrl+B")
    user.show_dock("Friction Curves")
    user.click(window.curves.switch.buttons["B"])
    assert window.inspector.switch.buttons["B"].isChecked()
    start = plot.handle_position(*next(key for key in plot.handles if key[1] == "extremum"))
    user.drag(plot.plot.viewport(), start, (0, 25))
    assert cars.a == a
    assert cars.b.vehicle != a.vehicle
    assert plot.rival.opts["pen"].color().name().upper() == theme.CAR_A

    user.drive(2, "W", "D")
    channel, drives = plot.graphs[0].axis.channel, (window.side_by_side.rival, window.live.drive)
    of_b, of_a = (abs(each.history.last(1).wheels[channel][0, 0]) for each in drives)
    assert plot.traces.dots.getData()[0][0] == pytest.approx(of_b)
    assert of_b != pytest.approx(of_a)
    then = window.live.drive.time
    user.drive(1, "S")
    window.live.scrub(then)
    assert plot.traces.dots.getData()[0][0] == pytest.approx(of_b)


@pytest.mark.parametrize(
    "replace",
    [
        lambda cars: cars.pin(),
        lambda cars: cars.swap(),
        lambda cars: cars.document.open(load("supercar"), None),
    ],
)
def test_replacing_either_car_goes_back_to_a(editing, replace):
    branch = editing.branch()
    editing.comparison.pin()
    branch.select_car("B")
    assert (editing.letter, branch.letter) == ("A", "B")
    replace(editing.comparison)
    assert branch.document is editing.document


def test_the_compare_dock_names_unitys_component_only_for_unitys_model(qtbot, editing):
    panel = ComparePanel(editing)
    qtbot.addWidget(panel)
    panel.show()
    editing.comparison.pin()
    editing.edit({"wheels.all.radius": 0.5}, "Radius")
    assert panel.table.topLevelItem(0).text(0).startswith("Wheel Collider › ")
    for model in (Model.ARCADE, Model.PACEJKA):
        editing.edit({"model": model}, "Model")
        editing.copy_to_other({"model": model})
        assert panel.table.topLevelItem(0).text(0).startswith("Wheels › ")


def test_the_curve_editor_says_when_it_leaves_the_other_car_out(qtbot, editing):
    editor = CurveEditor(editing)
    qtbot.addWidget(editor)
    editing.comparison.pin()
    assert "left out" not in editor.notes.text()
    editing.comparison.use_model(Model.ARCADE)
    assert not editor.sideways.rival_graphs
    assert "sideways left out (another kind of slip)" in editor.notes.text()
