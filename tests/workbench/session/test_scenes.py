"""Driving in a user's scene."""

import json
import shutil
from math import pi

import numpy as np
import pytest

from physics.core.channels import BodySample
from physics.core.records import zeroed
from physics.core.vectors import ZERO
from physics.sim.driver import Driver
from physics.sim.engine import controls_of
from tests.scenes import QUARTER_TURN, Scene
from workbench import InputError, load, simulate
from workbench.driving.keyboard import Key
from workbench.driving.what_if import Stretch
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.storage.run_file import read_run, write_run
from workbench.tracks.line_timer import LineTimer
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.tracks.track import Place
from workbench.unity.track.loading import load_track

HEIGHT, START_X = 30.0, 100.0


@pytest.fixture
def scene(tmp_path):
    """The edge is 100 m ahead of the start."""
    scene = Scene(tmp_path / "Game")
    scene.floor(height=HEIGHT)
    scene.car(at=(START_X, HEIGHT, 0), turn=QUARTER_TURN)
    scene.save()
    return scene


def session_in(scene):
    session = Session(Document(load("sedan")))
    session.driving.start()
    session.driving.set_track(load_track(scene.path))
    return session


def drive_for(driving, seconds, *keys):
    driving.set_paused(True)
    driving.hold(set(keys))
    for _ in range(round(seconds * 2)):
        driving.advance(0.5)
        driving.take_steps()


def position(slot):
    return np.array(slot.drive.moment().position)


def test_simulate_drives_a_level_scene_as_it_does_the_plane(scene):
    car = load("sedan")

    there, flat = (simulate(car, 2, throttle=1, track=each) for each in (str(scene.path), None))

    assert there["px"] - (START_X - 0.05) == pytest.approx(flat["pz"], abs=1e-6)
    assert there["py"] - HEIGHT == pytest.approx(flat["py"], abs=1e-6)
    assert flat["pz"][-1] > 1


def test_b_comes_along_and_both_go_back_to_the_proving_ground(scene):
    session = session_in(scene)
    session.pin()
    drive_for(session.driving, 2, Key.ACCELERATE)
    assert position(session.a)[0] > START_X + 1
    assert session.b.drive.engine.state.body.position == session.a.drive.engine.state.body.position

    session.driving.set_track(PROVING_GROUND)

    for slot in session.slots:
        assert position(slot)[::2] == pytest.approx(PROVING_GROUND.lap.grid.spot[::2], abs=0.01)


def test_a_car_that_falls_off_is_put_back_and_the_fall_can_be_rewound(scene):
    session = session_in(scene)
    driving, drive = session.driving, session.a.drive
    while not driving.has_just_fallen and drive.time < 30:
        drive_for(driving, 0.5, Key.ACCELERATE)

    assert drive.run()["py"].min() < HEIGHT - 20
    assert position(session.a) == pytest.approx((START_X, HEIGHT, 0), abs=1)
    stretch = Stretch.of(drive, 1.0, drive.time)
    assert stretch.rerun(drive.vehicle).metrics.end_moved == 0
    driving.seek(drive.time - 0.5)
    with pytest.raises(InputError, match="no ground"):
        driving.set_start()


def test_the_start_and_the_lap_line_are_remembered_while_they_have_ground(scene, tmp_path):
    first = session_in(scene)
    drive_for(first.driving, 3, Key.ACCELERATE)
    here = position(first.a)
    first.driving.set_start()
    first.driving.set_lap_line()

    second = session_in(scene)
    assert position(second.a) == pytest.approx(here, abs=0.1) and second.a.laps
    second.driving.forget_marks()
    assert not session_in(scene).a.laps

    first.driving.set_start()
    smaller = Scene(tmp_path / "Game")
    smaller.floor(20)
    smaller.save()
    assert np.abs(position(session_in(smaller).a)).max() < 10


def round_a_circle(seconds, radius=20.0, lap=10.0):
    steps = zeroed(BodySample, round(seconds * 50))
    steps["t"] = np.arange(len(steps)) / 50
    angle = 2 * pi * steps["t"] / lap
    steps["px"], steps["pz"], steps["qw"] = radius * (1 - np.cos(angle)), radius * np.sin(angle), 1
    steps["forward_speed"] = 2 * pi * radius / lap
    return steps


def test_a_lap_is_timed_from_the_line_and_leaves_a_ghost_and_a_path():
    timer = LineTimer(Place("Line", ZERO))

    timer.follow(round_a_circle(13))

    assert timer.last == pytest.approx(10, abs=1e-3)
    assert timer.ghost_at(12.5)[0] == pytest.approx((20, 0, 20), abs=0.02)
    assert np.hypot(*(timer.driven.middle - (20, 0)).T) == pytest.approx(20, abs=0.3)


@pytest.mark.parametrize("line", [Place("Above", ZERO._replace(y=9.0)), Place("Back", ZERO, pi)])
def test_a_line_on_another_level_or_facing_back_is_not_crossed(line):
    timer = LineTimer(line)
    timer.follow(round_a_circle(23))
    assert timer.crossings == 0


def test_the_driver_follows_the_users_own_lap(scene):
    session = session_in(scene)
    driving, drive = session.driving, session.a.drive
    while drive.time < 60 and not driving.lap:
        drive.step_with(controls_of(steer=0.3), driver=Driver(8.0))
        driving.take_steps()
        if drive.time > 5 and not session.a.laps:
            driving.set_lap_line()
    own, lap, began = session.a.laps.last, driving.lap, drive.time

    driving.set_auto(True)
    drive_for(driving, 2.5 * own)

    path = drive.between(began, drive.time)
    assert max(lap.nearest(x, z)[1] for x, z in zip(path["px"], path["pz"], strict=True)) < 2
    assert own < session.a.laps.last < 1.2 * own and driving.lap is lap


def test_a_scenes_surface_is_edited_and_remembered_but_takes_no_patch(scene):
    surfaces = session_in(scene).driving.surfaces
    surfaces.edit("dynamic_friction", 0.1)

    assert session_in(scene).a.drive.engine.terrain.surfaces[0].material.dynamic_friction == 0.1
    with pytest.raises(InputError, match="proving ground"):
        surfaces.duplicate()


@pytest.fixture
def saved(scene):
    session = session_in(scene)
    drive_for(session.driving, 2, Key.ACCELERATE, Key.LEFT)
    write_run(session.a.drive, "Sedan", path := scene.path.parents[1] / "Lap.hwrun")
    return session.a.drive, path


def test_a_run_moves_with_its_project_and_is_driven_again_exactly(saved, tmp_path):
    driven, path = saved
    path = shutil.move(path.parent, tmp_path / "Moved") / path.name

    _, drive = read_run(path)

    assert json.loads(path.read_text())["scene"]["file"] == "Assets/Track.unity"
    assert not drive.caveat and drive.track.scene.file.parents[1].name == "Moved"
    again = Stretch.of(drive, 0.1, drive.time).rerun(drive.vehicle).run
    assert again["px"][-1] == driven.run()["px"][-1]


def test_a_run_opens_and_says_so_when_its_scene_has_changed_or_gone(saved, scene):
    driven, path = saved
    scene.box("New", at=(0, HEIGHT, 50))
    scene.save()
    assert "Track.unity has changed" in read_run(path)[1].caveat
    scene.path.unlink()

    session, (_, drive) = Session(Document(load("sedan"))), read_run(path)
    session.driving.show_recording(drive)

    assert "Flat ground stands in" in drive.caveat
    assert drive.between(0, 9)["px"].tolist() == driven.run()["px"].tolist()
    session.driving.reset()
    assert position(session.a)[1] == pytest.approx(driven.run()["py"][0], abs=0.1)
    write_run(drive, "Again", path)
    assert json.loads(path.read_text())["scene"]["file"] == "Assets/Track.unity"
