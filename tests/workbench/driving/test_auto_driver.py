from math import hypot

import numpy as np
import pytest

from physics.core.params import Model
from workbench.driving.keyboard import Key
from workbench.driving.pad import PadState
from workbench.driving.time_gain import align
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.storage.library import bundled_presets
from workbench.storage.loading import load
from workbench.storage.run_file import read_run, write_run
from workbench.tracks.proving_ground import LAP, START

REAR_GRIP = "wheels.rear.sideways_friction.stiffness"


def lapping(car, b=None):
    session = Session(Document(car))
    session.driving.start()
    if b:
        session.b.document.open(b, None)
    session.driving.set_auto(True)
    return session


def run(session, seconds, until=lambda: False):
    for _ in range(2 * seconds):
        session.driving.advance(0.5)
        for slot in session.slots:
            session.driving.take_steps(slot.letter)
        if until():
            return


def slide(session):
    return np.degrees(np.abs(session.a.drive.run()["sideslip"][100:]).max())


CARS = {preset.name: load(preset.name) for preset in bundled_presets()}
CARS |= {f"drift on {model.key}": load("drift").with_values({"model": model}) for model in Model}
CARS["manual"] = load("rally").with_values({"drivetrain.automatic": False})


@pytest.mark.parametrize("name", CARS)
def test_every_car_laps_cleanly_and_corners_hard(name):
    session = lapping(CARS[name])
    run(session, 130, lambda: session.a.laps.last)
    assert session.a.laps.last
    assert session.a.drive.resets == 1
    assert np.abs(session.a.drive.run()["lat_accel"]).max() > 0.4 * 9.81


def test_less_rear_grip_shows_as_a_slide_and_the_driver_then_laps_again():
    sedan = load("sedan")
    plain, loose = lapping(sedan), lapping(sedan)
    for session in (plain, loose):
        run(session, 5)
    loose.a.document.edit({REAR_GRIP: 0.6 * sedan.value(REAR_GRIP)}, "Grip")
    for session in (plain, loose):
        run(session, 15)
    assert slide(loose) > 3 * slide(plain)
    run(loose, 200, lambda: loose.a.laps.last)
    assert loose.a.laps.last


def test_it_fetches_the_car_from_elsewhere_but_not_from_the_circuit():
    session = lapping(load("sedan"))
    driving, drive = session.driving, session.a.drive
    driving.reset(START)
    assert not driving.is_auto
    driving.set_auto(True)
    run(session, 10)
    assert LAP.nearest(*drive.moment().position[::2])[1] < LAP.width / 2
    resets = drive.resets
    driving.set_auto(False)
    driving.set_auto(True)
    assert drive.resets == resets


@pytest.mark.parametrize("pad", [False, True])
def test_a_key_or_the_pad_takes_over(pad):
    session = lapping(load("sedan"))
    run(session, 3)
    session.driving.paused = True
    if pad:
        session.driving.move_pad(PadState(*[0.5] * len(PadState._fields)))
    else:
        session.driving.hold({Key.BRAKE})
    run(session, 1)
    assert not session.driving.is_auto
    assert session.a.drive.moment().body.controls.brake > 0.0


def test_the_tape_replays_a_spin_and_its_recovery():
    session = lapping(load("sedan"))
    run(session, 5)
    session.a.document.edit({REAR_GRIP: 0.2}, "Grip")
    run(session, 20)
    drive = session.a.drive
    assert drive.resets > 1
    excerpt = drive.tape.excerpt(1, drive.tape.end)
    assert excerpt.states_after_each_step()["body"][-1] == drive.engine.states["body"][0]


def test_a_copy_stays_on_a():
    session = lapping(load("sedan"))
    run(session, 10)
    session.pin()
    run(session, 10)
    a, b = (drive.engine.state.body.position for drive in session.driving.drives)
    assert hypot(a.x - b.x, a.z - b.z) < 0.01


@pytest.mark.parametrize("name", ["van", "supercar"])
def test_b_times_its_own_laps_and_is_put_back_on_a(name):
    session = lapping(load("sedan"), load(name))
    follower = session.driving.follower
    run(session, 130, lambda: follower.joins[-1] > 1.0)
    a, b = session.driving.drives
    assert hypot(*np.subtract(a.moment().position, b.moment().position)) < 5.0
    run(session, 5)
    gained = align(a.run(), b.run(), follower.joins).gained
    lead = session.a.laps.best - session.b.laps.best
    assert np.sign(lead) == (1 if name == "supercar" else -1)
    assert np.sign(np.nanmedian(gained)) == np.sign(lead)
    assert abs(gained[np.searchsorted(a.run()["t"], follower.joins[-1]) + 5]) < 0.05


def test_a_saved_run_keeps_a_drive_with_a_recovery(tmp_path):
    session = lapping(load("sedan"))
    run(session, 5)
    session.a.document.edit({REAR_GRIP: 0.2}, "Grip")
    run(session, 20)
    write_run(session.a.drive, "Loose", tmp_path / "loose.run")
    _, opened = read_run(tmp_path / "loose.run")
    assert np.array_equal(opened.run()["px"], session.a.drive.run()["px"])
