"""The curve editor on its own: handles, shapes, overlays and traces."""

from math import hypot

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from physics.tyres.curves import FrictionCurve, grip_at
from physics.tyres.magic_formula import lateral_force
from ui import theme
from ui.curves.panel import CurveEditor
from ui.curves.table_dialog import TableDialog
from ui.driving.bindings import KeyBindings
from ui.driving.keys import DrivingKeys
from ui.edit_context import EditContext
from workbench import load
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.tyres.push_rig import measure

KNOWN = FrictionCurve(
    extremum_slip=0.2, extremum_value=0.9, asymptote_slip=0.5, asymptote_value=0.6
)
FILTER = 0.2308 + (3 - 0.2308) / 3  # PhysX's load filter at the resting load.


@pytest.fixture
def document():
    return Document(load("sedan"))


@pytest.fixture
def window(qtbot, themed, document):
    editor = CurveEditor(EditContext(Session(document)))
    editor.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    qtbot.addWidget(editor)
    editor.resize(900, 300)
    with qtbot.waitActive(editor):
        editor.show()
        editor.activateWindow()
    return editor


def rear(document):
    return document.vehicle.wheels[2].sideways_friction


def select(user, point):
    QApplication.processEvents()
    plot = user.window.sideways
    user.click(plot.plot.viewport(), plot.handle_position("rear", point))


def enter(user, name, text):
    field = user.window.handle_bar.fields[name]
    user.click(field)
    user.wait_until(field.hasSelectedText)
    user.type(text)
    user.press("Return")


def overlay(user, path):
    user.answers.insert(0, ("Open", path))
    user.choose(user.window.overlays.actions[0])


def test_arrows_nudge_the_chosen_handle_until_esc_while_letters_drive(window, user, document):
    held = []
    DrivingKeys(window, KeyBindings(window)).changed.connect(held.extend)
    select(user, "extremum")
    user.press("Right", "Shift+Right", "Down", "W")
    assert (rear(document).extremum_slip, rear(document).extremum_value) == (0.161, 1.05)
    assert (held, len(document.undo_steps)) == ([Key.ACCELERATE], 3)

    user.hold("Up", "Up", "Up")
    user.release("Up")
    assert (rear(document).extremum_value, len(document.undo_steps)) == (1.08, 4)

    user.press("Esc", "Left")
    assert (held[-1], rear(document).extremum_slip) == (Key.LEFT, 0.161)


def test_typed_values_are_exact_and_never_cross(window, user, document):
    select(user, "asymptote")
    enter(user, "grip", "0,87654")
    enter(user, "slip", "*=2")
    assert (rear(document).asymptote_slip, rear(document).asymptote_value) == (1.2, 0.87654)
    enter(user, "slip", "much")
    assert "much" in window.handle_bar.title.text()
    enter(user, "slip", "0.01")
    user.press("Shift+Left")
    assert rear(document).extremum_slip == 0.15 < rear(document).asymptote_slip < 0.151


def test_esc_calls_a_drag_off_and_the_saved_curve_is_a_ghost(window, user, document):
    plot, saved = window.sideways, rear(document)
    start = plot.plot.viewport(), plot.handle_position("rear", "extremum")
    user.drag(*start, (20, 30), meanwhile=lambda: user.press("Esc"))
    assert rear(document) == saved
    assert not len(plot.ghost.getData()[0])

    user.drag(*start, (20, 30))
    slips, grips = (values[:-1] for values in plot.ghost.getData())
    assert rear(document) != saved
    assert grips.max() == saved.extremum_value
    assert grips == pytest.approx([grip_at(saved, slip) for slip in slips])


def test_a_pacejka_curve_is_dragged_and_typed_and_drawn_at_three_loads(window, user, document):
    document.edit({"model": "pacejka"}, "Model")
    plot, weight = window.sideways, 1400 * 9.81 * (1.35 - 0.14) / 2.7 / 2

    def grips(slips, load=weight):
        tyre = document.vehicle.wheels[2].pacejka
        return np.array([tyre.grip * lateral_force(tyre.lateral, load, s) / load for s in slips])

    QTest.qWait(30)
    start = plot.handle_position("rear", "peak")
    target = plot.plot.getViewBox().mapSceneToView(plot.plot.mapToScene(start + QPoint(20, 30)))
    user.drag(plot.plot.viewport(), start, (20, 30))
    slips = np.linspace(0, 0.6, 601)
    peak = slips[grips(slips).argmax()], grips(slips).max()
    assert peak == pytest.approx((target.x(), target.y()), abs=0.015)

    enter(user, "slip", "0.12")
    enter(user, "grip", "1.1")
    select(user, "sliding")
    enter(user, "grip", "0.8")
    assert slips[grips(slips).argmax()] == pytest.approx(0.12)
    assert grips([0.12, 0.6]) == pytest.approx([1.1, 0.8], abs=1e-3)
    for label, times in (("Half load", 0.5), ("Double load", 2)):
        slips, drawn = plot.guides["rear", label].getData()
        assert drawn == pytest.approx(grips(slips, times * weight), abs=1e-3)


def test_a_shape_is_one_undo_step_for_the_selected_wheels(window, user, document):
    before = document.vehicle
    user.click(window.picker.buttons["front"])
    menu = window.shapes
    menu.popup(QPoint())
    gravel = next(action for action in menu.actions() if action.text() == "Gravel")
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(gravel).center())
    wheels = document.vehicle.wheels
    assert wheels[0].forward_friction.extremum_value * FILTER == pytest.approx(0.6, abs=1e-3)
    assert wheels[2:] == before.wheels[2:]
    document.undo()
    assert document.vehicle == before


def test_a_measured_curve_is_fitted_in_one_click(window, user, document, tmp_path):
    rows = [f"{d},{FILTER * grip_at(KNOWN, np.radians(d))}" for d in range(40)]
    (tmp_path / "a.csv").write_text("\n".join(["slip angle (deg),grip", *rows]))
    overlay(user, tmp_path / "a.csv")
    assert "error 0.000" not in window.reports.text()
    user.choose(window.overlays.fit_action)
    assert vars(rear(document)) == pytest.approx(vars(KNOWN), abs=1e-3)
    assert "sideways RMS error 0.000" in window.reports.text()
    assert len(document.undo_steps) == 1
    user.choose(window.overlays.clear_action)
    assert not (len(window.sideways.overlay.data) or window.overlays.fit_action.isEnabled())


def test_a_pacejka_tyre_is_fitted_to_a_tyre_file(window, user, document, tmp_path):
    entries = "FNOMIN=4000 PCX1=1.5 PDX1=1.2 PKX1=20 PCY1=1.4 PDY1=0.8 PKY1=-15 PKY2=2"
    (tmp_path / "a.tir").write_text(entries.replace(" ", "\n"))
    document.edit({"model": "pacejka"}, "Model")
    overlay(user, tmp_path / "a.tir")
    user.choose(window.overlays.fit_action)
    tyre = document.vehicle.wheels[0].pacejka
    assert (tyre.longitudinal.b0, tyre.lateral.a0) == pytest.approx((1.5, 1.4), abs=1e-3)
    assert "forward RMS error 0.000, sideways RMS error 0.000" in window.reports.text()


def test_the_rigs_file_gives_its_curve_back(window, user, document, tmp_path):
    measure(KNOWN, 6).write(tmp_path / "rig.csv")
    overlay(user, tmp_path / "rig.csv")
    user.choose(window.overlays.fit_action)
    assert vars(rear(document)) == pytest.approx(vars(KNOWN), abs=0.02)  # It has two decimals.


def test_an_unclear_table_asks_and_a_bad_one_says_why(window, user, tmp_path, monkeypatch):
    def answer(dialog):
        for _ in ("Slip ratio", "Slip ratio, %"):
            QTest.keyClick(dialog.unit, Qt.Key.Key_Down)
        dialog.load.selectAll()
        QTest.keyClicks(dialog.load, "2000,0")

    monkeypatch.setattr(TableDialog, "showEvent", lambda dialog, _: answer(dialog))
    (tmp_path / "a.csv").write_text("".join(f"{i},{200 * i}\n" for i in range(1, 9)))
    user.will_answer("OK")
    overlay(user, tmp_path / "a.csv")
    slips, grips = window.forward.overlay.getData()
    assert (slips[-1], grips[-1]) == pytest.approx((0.08, 0.8 / FILTER))

    (tmp_path / "b.tir").write_text("FNOMIN = 1")
    user.will_answer("OK")
    overlay(user, tmp_path / "b.tir")
    assert "b.tir: PCX1 is missing" in user.messages[-1]
    assert len(window.forward.overlay.data) == 8


def test_the_table_dialog_offers_the_files_own_load(window, user, tmp_path):
    rows = "".join(f"{i},{1000 + 100 * i},20,{(1000 + 100 * i) * i / 10}\n" for i in range(1, 9))
    (tmp_path / "a.csv").write_text(f"SA,FZ,FX,FY\ndeg,N,N,N\n{rows}")
    user.will_answer("OK")
    overlay(user, tmp_path / "a.csv")
    assert window.sideways.overlay.getData()[1] * FILTER == pytest.approx(np.arange(1, 9) / 10)


def test_cancelling_the_table_dialog_ignores_what_was_typed(window, user, tmp_path, monkeypatch):
    monkeypatch.setattr(TableDialog, "showEvent", lambda dialog, _: dialog.load.setText("heavy"))
    (tmp_path / "a.csv").write_text("".join(f"{i},{200 * i}\n" for i in range(1, 9)))
    user.will_answer("Cancel")
    overlay(user, tmp_path / "a.csv")
    assert user.messages[-1] == "Read the Table As"
    assert not len(window.forward.overlay.data)


@pytest.mark.parametrize("model", ["wheel_collider", "pacejka"])
def test_a_slide_leaves_trails_a_histogram_and_dots_at_the_limit(
    window, user, document, compiled, model
):
    document.edit({"model": model}, "Model")
    drive = Drive(document.vehicle)
    drive.engine.set_speed(25.0)
    drive.engine.state.body.velocity.x = 5.0  # Which puts the slip angle near the peak.
    drive.advance(0.1)
    window.show_drive(drive)
    assert [hypot(*use) for use in window.ellipse.uses.values()] == pytest.approx([1] * 4, abs=0.1)
    pixels = user.pixels_of(window.ellipse, theme.SERIES[3])
    above_legend = pixels[pixels[:, 1] < 0.75 * window.ellipse.height()]
    assert above_legend[:, 0].max() < window.ellipse.width() / 3

    drive.advance(1.0)
    window.show_drive(drive)
    traces, run = window.sideways.traces, drive.run()
    slips = np.abs([run[f"{tag}_lat_slip"][1:] for tag in ("fl", "fr", "rl", "rr")])
    assert [spot.slip for spot in traces.trails[:8]] == pytest.approx(slips[0, -5::-4][:8])
    assert (np.diff([spot.colour.alpha() for spot in traces.trails[:8]]) < 0).all()
    counts = np.histogram(slips, traces.edges)[0]
    assert traces.shares == pytest.approx(counts / counts.max())


@pytest.mark.parametrize("size", [(90, 190), (200, 130)])
def test_no_tyres_dot_covers_a_word_of_the_ellipse(window, user, size):
    ellipse = window.ellipse
    ellipse.setFixedSize(*size)

    def drawn(*uses):
        ellipse.uses = dict(enumerate(uses))
        is_drawn = np.ones(size, bool)
        is_drawn[tuple(user.pixels_of(ellipse, theme.FIELD).astype(int).T)] = False
        return is_drawn.T

    plain, dotted = drawn(), drawn((0, 9), (0, -9))
    edges = np.flatnonzero(np.diff(plain.any(axis=1), prepend=False, append=False))
    _title, drive, _ring, brake, *_legend = (slice(*each) for each in edges.reshape(-1, 2))
    assert (plain != dotted).any()
    assert all((plain[word] == dotted[word]).all() for word in (drive, brake))
