"""The A | B switch, and what the panels say of the other car."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel, QMenu

from physics.core.params import Model
from physics.tyres.curves import CurveType
from ui import theme
from ui.compare.differences import DifferenceList
from ui.curves.panel import CurveEditor
from ui.edit_context import EditContext
from ui.inspector.binding import FieldBinding
from ui.inspector.rival_mark import RivalMark
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.storage.loading import load

MASS = "rigidbody.mass"


@pytest.fixture
def editing(themed):
    return EditContext(Session(Document(load("sedan"))), stays_on_a=True)


def test_the_inspector_edits_b_while_both_drive_on(window, user):
    cars, switch, drive = window.session, window.inspector.switch, window.live.drive
    a, undo = cars.a.car, window.commands["undo"]
    assert not switch.isVisible()
    user.press("Ctrl+B")
    user.drive(1, "W")
    rival = window.session.b.drive
    user.click(switch.buttons["B"])
    assert switch.buttons["B"].text().startswith("Editing B")
    assert user.pixels_of(window.inspector, theme.CAR_B)[:, 1].max() > window.inspector.height() - 5

    user.enter(MASS, "1234")
    assert (cars.a.car, cars.b.car.value(MASS), window.windowTitle()[:15]) == (
        a,
        1234,
        "Sedan (pinned)*",
    )
    assert window.live.drive is drive
    assert window.session.b.drive is rival
    assert (drive.vehicle, rival.engine.vehicle) == (a.vehicle, cars.b.car.vehicle)
    assert undo.text() == "Undo Mass in B"
    user.press("Ctrl+Z")
    assert cars.b.car.vehicle == a.vehicle
    user.press("Ctrl+Y")

    mark, menu = window.findChild(QLabel, f"differs {MASS}"), QMenu()
    assert theme.CAR_A in mark.text()
    mark.parent().fill_menu(menu)
    next(each for each in menu.actions() if each.text() == "Copy to A").trigger()
    assert (cars.a.car.value(MASS), mark.text()) == (1234, "")

    slider = user.find(f"{MASS} slider")
    user.drag(slider, QPoint(10, slider.height() // 2), (20, 0))
    assert len(cars.b.document.undo_steps) == 2

    b = cars.b.car
    window.viewport.marker_moved.emit({MASS: 999.0}, "Handle")
    assert (cars.a.car.value(MASS), cars.b.car) == (999, b)

    user.type_into(MASS, "777")
    user.click(switch.buttons["A"])
    assert (cars.a.car.value(MASS), cars.b.car.value(MASS)) == (999, 777)
    assert user.find(MASS).text() == "999"

    user.click(switch.buttons["B"])
    user.will_answer("Discard")
    user.choose(window.commands["clear_b"])
    assert not switch.isVisible()
    user.enter(MASS, "1500")
    assert (cars.a.car.value(MASS), cars.b.car, undo.text()) == (1500, None, "Undo Mass")


def test_the_curve_editor_edits_b_and_shows_its_tyres_with_a_dashed(window, user):
    cars, plot = window.session, window.curves.sideways
    a = cars.a.car
    user.press("Ctrl+B")
    user.show_dock("Friction Curves")
    user.click(window.curves.switch.buttons["B"])
    assert window.inspector.switch.buttons["B"].isChecked()
    start = plot.handle_position(*next(key for key in plot.handles if key[1] == "extremum"))
    user.drag(plot.plot.viewport(), start, (0, 25))
    assert cars.a.car == a
    assert cars.b.car.vehicle != a.vehicle
    assert plot.rival.opts["pen"].color().name().upper() == theme.CAR_A

    user.drive(2, "W", "D")
    channel, drives = plot.graphs[0].axis.channel, (window.session.b.drive, window.live.drive)
    of_b, of_a = (abs(each.history.last(1).wheels[channel][0, 0]) for each in drives)
    assert plot.traces.dots[0].slip == pytest.approx(of_b)
    assert of_b != pytest.approx(of_a)
    then = window.live.drive.time
    user.drive(1, "S")
    window.live.scrub(then)
    assert plot.traces.dots[0].slip == pytest.approx(of_b)


@pytest.mark.parametrize(
    "replace",
    [
        lambda cars: cars.pin(),
        lambda cars: cars.swap(),
        lambda cars: cars.a.document.open(load("supercar"), None),
    ],
)
def test_replacing_either_car_goes_back_to_a(editing, replace):
    branch = editing.for_selected_car()
    editing.session.pin()
    branch.select_car("B")
    assert (editing.letter, branch.letter) == ("A", "B")
    replace(editing.session)
    assert branch.document is editing.document


def test_the_compare_dock_names_a_wheels_field_alike_on_every_model(qtbot, editing):
    panel = DifferenceList(editing)
    qtbot.addWidget(panel)
    panel.show()
    editing.session.pin()
    editing.edit({"wheels.all.radius": 0.5}, "Radius")
    assert panel.table.item(0, 0).text() == "All wheels › Radius"
    for model in (Model.ARCADE, Model.PACEJKA):
        editing.edit({"model": model}, "Model")
        editing.copy_to_other({"model": model})
        assert panel.table.item(0, 0).text() == "All wheels › Radius"


def test_the_curve_editor_says_when_it_leaves_the_other_car_out(qtbot, editing):
    editor = CurveEditor(editing)
    qtbot.addWidget(editor)
    editing.session.pin()
    assert "left out" not in editor.notes.text()
    editing.copy_to_other({"model": Model.ARCADE})
    assert not editor.sideways.rival_graphs
    assert "sideways left out (another kind of slip)" in editor.notes.text()


def test_a_curves_type_is_copied_with_its_numbers(window, user):
    user.press("Ctrl+B")
    binding = FieldBinding(window.editing, "wheels.*.sideways_friction").child("curve")
    binding.set(CurveType.LEGACY)
    mark, menu = RivalMark(binding, window), QMenu()
    mark.add_actions(menu)
    next(each for each in menu.actions() if each.text() == "Copy to B").trigger()
    assert window.editing.other_car.vehicle == window.document.vehicle
