"""From the start page, each of the main jobs takes at most five clicks or keys."""

import shutil

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication

from physics.world.materials import PhysicsMaterial
from tests.places import KART
from workbench.unity.materials import Layout, material_text


@pytest.fixture
def clicks(window, user, monkeypatch):
    """Counts the clicks, the drags and the answers to dialogs."""
    window.live.reset(window.session.driving.track.lap.grid)
    window.show_start_page()
    made = []
    for name in ("click", "drag", "will_answer"):
        usual = getattr(user, name)
        monkeypatch.setattr(user, name, lambda *a, usual=usual: made.append(a) or usual(*a))
    yield made
    assert len(made) <= 5


def start_with(window, user, card):
    user.click(window.start_page.cards[card])
    user.wait_until(lambda: not (window.start_page or user.answers))
    user.wait_for_files()


def click_text(user, parent, text):
    QApplication.processEvents()
    buttons = [b for b in parent.findChildren(QAbstractButton) if b.isVisible()]
    user.click(next(b for b in buttons if text in b.text() or text in b.accessibleName()))


def lap(window, seconds):
    for _ in range(seconds):
        window.session.driving.advance(1.0)
    window.live.redraw()
    return window.live.drive.run(seconds)


def test_the_rear_curve_changes_the_slide_while_the_car_laps(window, user, clicks):
    start_with(window, user, "sedan")
    click_text(user, window.toolbar, "Auto Drive")
    before = np.abs(lap(window, 25)["sideslip"]).max()
    plot = window.curves.sideways
    down = plot.plot.height() // 3
    user.drag(plot.plot.viewport(), plot.handle_position("rear", "extremum"), (0, down))
    assert window.session.driving.is_auto
    assert np.abs(lap(window, 20)["sideslip"]).max() > 2 * before
    assert not window.telemetry.visibleRegion().isEmpty()


def test_the_same_car_on_two_models_drives_side_by_side(window, user, clicks):
    start_with(window, user, "sedan")
    user.click(window.top_bar.buttons["workspace_compare"])
    click_text(user, window.differences, "Pacejka")
    user.wait_until(lambda: not window.comparer.match)
    click_text(user, window.toolbar, "Auto Drive")
    lap(window, 6)
    a, b = (slot.drive.run() for slot in window.session.slots)
    assert [slot.car.model for slot in window.session.slots] == ["wheel_collider", "pacejka"]
    assert b["speed"][-1] == pytest.approx(a["speed"][-1], rel=0.1) and a["speed"][-1] > 10
    assert window.view.is_split


def test_added_downforce_shows_in_the_loads(window, user, clicks):
    start_with(window, user, "sedan")
    user.click(window.inspector.add_button)
    menu = window.inspector.add_button.menu()
    entry = next(each for each in menu.actions() if each.text().startswith("Downforce\t"))
    user.click(menu, menu.actionGeometry(entry).center())
    click_text(user, window.toolbar, "Auto Drive")
    run = lap(window, 8)
    load = sum(run[f"{tag}_mean_load"][-10:].mean() for tag in ("fl", "fr", "rl", "rr"))
    assert load - 1400 * 9.81 == pytest.approx(run["downforce"][-10:].mean(), rel=0.1)
    assert run["downforce"][-1] > 500
    assert "Load" in [strip.quantity.title for strip in window.telemetry.strips[:4]]


def test_a_material_from_a_file_is_driven_on(window, user, clicks, tmp_path):
    mud = tmp_path / "Mud.physicMaterial"
    mud.write_text(material_text("Mud", PhysicsMaterial(0.15, 0.15), Layout.OLD))
    user.will_answer("Open", mud)
    start_with(window, user, "Open a file")
    notice = window.surfaces.notice
    user.wait_until(notice.isVisible)
    assert "Mud" in notice.text.text()
    user.click(notice.button)
    run = user.drive(1.0, "W")
    assert run["rl_grip"][-1] == pytest.approx(0.15 / 0.6) and run["speed"][-1] > 1


def test_a_projects_car_is_opened_and_driven(window, user, clicks, tmp_path):
    (assets := tmp_path / "Game" / "Assets").mkdir(parents=True)
    shutil.copy(KART, assets)
    user.will_answer("Choose", assets.parent)
    user.will_answer("Open")
    start_with(window, user, "Open my Unity project")
    assert window.document.car.name == "Kart"
    assert user.drive(1.0, "W")["speed"][-1] > 1


def test_a_spec_sheet_car_becomes_a_package(window, user, clicks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user.will_do(lambda dialog: user.click(dialog.create_button))
    start_with(window, user, "Make a car from a spec sheet")

    def read_and_go(dialog):
        user.wait_until(lambda: "Carried" in dialog.summary.toPlainText())
        user.click(dialog.go_button)

    user.will_do(read_and_go)
    user.will_do(lambda dialog: click_text(user, dialog, "Save"))
    click_text(user, window.top_bar, "Export")
    user.wait_until(lambda: list(tmp_path.glob("*.unitypackage")))
    assert len(clicks) == 5
