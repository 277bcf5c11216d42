"""Drives of cars that real scripts drive go on exactly from any moment."""

import numpy as np
import pytest

from tests.drives import bits, steps
from tests.workbench.scripting.games import Game
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key
from workbench.driving.what_if import Stretch
from workbench.storage.run_file import read_run, write_run
from workbench.tracks.proving_ground import PROVING_GROUND

SURGING = """
    public float wait, surge;
    float power;
    void Start() { power = surge; StartCoroutine(Surge()); }
    System.Collections.IEnumerator Surge() {
        while (true) {
            yield return new WaitForSeconds(wait);
            power = Random.Range(0.5f, 1f);
            yield return new WaitForFixedUpdate();
            var curve = rl.sidewaysFriction;
            curve.stiffness = 1 + power;
            rl.sidewaysFriction = curve;
        }
    }"""
KEYS = (Key.ACCELERATE, Key.LEFT)
EDIT = {"scripts.Kart.surge": 0.25, "scripts.Kart.torque": 600}


@pytest.fixture
def car(tmp_path):
    game = Game(tmp_path).kart(
        update='gas = Input.GetAxis("Vertical") * power; turn = Input.GetAxis("Horizontal");',
        members=SURGING,
        wait=0.7,
        surge=1,
    )
    return game.car()


def driven(car, count):
    """The edit comes before step 301, while the coroutine waits."""
    drive = Drive(car.vehicle, PROVING_GROUND)
    steps(drive, min(count, 300) - 1, *KEYS)
    drive.change(car.with_values(EDIT).vehicle)
    steps(drive, max(count - 300, 0), *KEYS)
    return drive


def test_rewind_through_a_coroutine_a_random_draw_and_an_edit_bit_for_bit(car):
    whole, drive = driven(car, 600), driven(car, 600)
    torques = whole.run()["rl_motor_torque"]
    assert len(np.unique(torques[50:300])) >= 7  # A draw every 0.7 s.
    assert torques[300] == 0.25 * 600
    rerun = Stretch.of(drive, 2.0, drive.time).rerun(drive.vehicle).run
    assert rerun["px"].tolist() == whole.run()["px"][99:].tolist()
    for cursor in (555, 420, 301):
        drive.seek(cursor * 0.02)
        drive.take_over()
        steps(drive, 600 - cursor, *KEYS)
        assert bits(drive.recorded()) == bits(whole.recorded())
        assert drive.engine.states.tobytes() == whole.engine.states.tobytes()


def test_run_drives_on_without_its_project(car, tmp_path):
    write_run(driven(car, 600), car.name, path := tmp_path / "a.hwrun")
    unedited = driven(car, 200)
    (tmp_path / "Assets").rename(tmp_path / "Gone")
    opened = read_run(path)[1]
    opened.seek(4.0)
    opened.take_over()
    for each in (opened, unedited):
        steps(each, 200, *KEYS)
    assert bits(opened.recorded()) == bits(unedited.recorded())
