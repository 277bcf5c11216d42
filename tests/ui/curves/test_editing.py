"""The curve editor on its own: handles, shapes and traces."""

from math import hypot

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from physics.tyres.curves import grip_at
from physics.tyres.magic_formula import lateral_force
from tests.ui.curves.handles import enter, rear, select
from ui import theme
from ui.driving.bindings import KeyBindings
from ui.driving.keys import DrivingKeys
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key

FILTER = 0.2308 + (3 - 0.2308) / 3  # PhysX's load filter at the resting load.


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


@pytest.mark.parametrize("room", [(90, 190), (200, 130)])
def test_no_tyres_dot_covers_a_word_of_the_ellipse(window, user, room):
    ellipse = window.ellipse
    ellipse.setFixedSize(*room)

    def drawn(*uses):
        ellipse.uses = dict(enumerate(uses))
        is_drawn = np.ones(room, bool)
        is_drawn[tuple(user.pixels_of(ellipse, theme.FIELD).astype(int).T)] = False
        return is_drawn.T

    plain, dotted = drawn(), drawn((0, 9), (0, -9))
    edges = np.flatnonzero(np.diff(plain.any(axis=1), prepend=False, append=False))
    _title, drive, _ring, brake, *_legend = (slice(*each) for each in edges.reshape(-1, 2))
    assert (plain != dotted).any()
    assert all((plain[word] == dotted[word]).all() for word in (drive, brake))
