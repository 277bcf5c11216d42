import json
from itertools import combinations

import pytest
from PySide6.QtWidgets import QLabel

from tests.scenes import Scene
from ui.cli import main
from workbench.common.tables import read_columns
from workbench.tracks.proving_ground import PROVING_GROUND


@pytest.fixture
def scene(tmp_path):
    scene = Scene(tmp_path)
    scene.floor(height=5)
    return scene


def go_to(window):
    rows = window.commands.menus["Go To"].actions()
    return [each.text() for each in rows if each.isVisible() and each.text()]


def test_a_car_from_a_scene_is_one_click_from_driving_there(window, user, scene):
    scene.car(at=(7, 5, 0))
    window.files["A"].open(scene.save())
    user.wait_until(window.tracks.offer.isVisible)

    user.click(window.tracks.accept)
    user.wait_until(lambda: window.live.drive.track.scene)
    window.commands["set_lap_line"].trigger()

    assert window.live.drive.moment().position == pytest.approx((7, 5, 0), abs=0.3)
    assert go_to(window) == ["Lap Line", "Start", "My Surfaces"]
    assert not (window.tracks.offer.isVisible() or window.commands["auto_drive"].isEnabled())
    hint = window.viewport.findChild(QLabel, "hint")
    assert "Auto Drive" not in hint.text()
    window.commands["proving_ground"].trigger()
    assert "Auto Drive" in hint.text()
    assert go_to(window)[:-1] == [place.name for place in PROVING_GROUND.places]


def test_banners_and_the_message_do_not_cover_each_other(window):
    banners = window.tracks.offer, window.surfaces.notice
    window.viewport.set_message("Two\nlines")
    for banner in banners:
        banner.say("Something to read")

    boxes = [each.geometry() for each in (*banners, window.viewport.findChild(QLabel, "banner"))]
    assert all(window.viewport.rect().contains(each) for each in boxes)
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_a_scene_with_no_car_is_offered_as_the_track(window, user, scene):
    user.will_answer("Drive on It")
    window.files["A"].open(scene.save())
    user.wait_until(lambda: window.live.drive.track.scene)
    user.show_dock("Surfaces")

    panel = window.surfaces_panel.fill()
    assert panel.list.item(0).text() == "Default" and not panel.road.isVisible()
    assert window.document.car.name == "Sedan"


def test_run_and_probe_take_a_track(scene, tmp_path, capsys, compiled):
    scene.car(at=(7, 5, 0))
    track, inputs, output = str(scene.save()), tmp_path / "in.csv", tmp_path / "out.csv"
    inputs.write_text("t,brake\n0,1\n0.2,1\n")

    assert main(["run", "sedan", "--track", track, "--inputs", str(inputs), "-o", str(output)]) == 0
    main(["probe", track, "--track", track, "--json"])

    ground = json.loads(capsys.readouterr().out)["ground"]
    assert [*ground["point"], *ground["normal"]] == pytest.approx([7, 5, -0.05, 0, 1, 0])
    assert read_columns(output, ["t", "px"])[0]["px"] == pytest.approx(7, abs=0.01)
    assert main(["probe", "sedan", "--track", str(tmp_path / "Gone.unity")]) == 2
