import numpy as np
import pytest

from physics.car.adapting import as_simulated
from physics.core.vectors import UP, Vec3
from physics.world.ground import FLAT
from ui.viewport.skid_marks import MOST_PIECES, SkidMarks
from ui.viewport.smoke import LIFE, MOST_PUFFS, Smoke
from ui.viewport.tyre_contacts import FAINTEST_SKID, Contact, Step, skidding_steps
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key
from workbench.storage.loading import load
from workbench.tracks.proving_ground import PROVING_GROUND, RAMP_DEGREES, RUN_UP
from workbench.tracks.track import Place


def at(z):
    return {0: Contact(Vec3(0.0, 0.0, float(z)), UP, 0.3, 1.0)}


def corners_of_a_handbrake_slide(drive, speed, seconds, terrain):
    drive.engine.set_speed(speed)
    drive.keyboard.held = {Key.HANDBRAKE}
    drive.advance(seconds)
    marks = SkidMarks()
    for step in skidding_steps(drive.take_steps(), as_simulated(drive.vehicle), terrain):
        marks.lay(step.contacts, step.time)
    return marks.mesh.vertices[:, :3]


@pytest.mark.parametrize("name", ["sedan", "tutorial-coupe", "supercar"])
def test_every_model_marks_the_ground_at_each_step_of_one_long_frame(name):
    drive = Drive(load(name).vehicle)
    corners = corners_of_a_handbrake_slide(drive, 20.0, 1.0, FLAT)
    body, wheels = drive.history.last()
    slid = np.ptp(body["pz"][wheels["skid"].max(axis=1) > FAINTEST_SKID])
    assert np.abs(corners[:, 1]).max() < 1e-5
    assert np.ptp(corners[:, 2]) > slid - 0.4 > 0.0
    assert np.diff(np.sort(corners[:, 2])).max() < 0.5  # 20 m/s for 0.02 s is 0.4 m.


def test_marks_lie_on_the_ramp(sedan):
    x, _, z = next(place.spot for place in PROVING_GROUND.places if place.name == "Jump")
    drive = Drive(sedan, PROVING_GROUND, Place("Foot", Vec3(x, 0.0, z + RUN_UP - 4.0)))
    _, height, along = corners_of_a_handbrake_slide(drive, 15.0, 1.0, PROVING_GROUND.terrain).T
    slope = np.maximum(along - z - RUN_UP, 0.0) * np.tan(np.radians(RAMP_DEGREES))
    assert height.max() > 0.5
    assert height == pytest.approx(slope, abs=0.005)


def test_the_newest_marks_replace_the_oldest():
    marks = SkidMarks()
    for z in range(MOST_PIECES + 101):
        marks.lay(at(z), z)
    along = marks.mesh.vertices[:, 2]
    assert (along.min(), along.max(), len(along)) == (100, MOST_PIECES + 100, 4 * MOST_PIECES)


@pytest.mark.parametrize("end", [50, MOST_PIECES + 10])
def test_a_rewind_hides_later_marks_and_driving_on_erases_them(end):
    marks = SkidMarks()
    for z in range(end + 1):
        marks.lay(at(z), z)
    oldest = marks.mesh.vertices[:, 2].min()
    for until, furthest in ((end - 20, end - 20), (np.inf, end)):
        marks.show_until(until)
        assert marks.mesh.vertices[:, 2].max() == furthest
    marks.erase_after(end - 20)
    for step in range(3):
        marks.lay(at(9000 + step), end - 19 + step)
    assert set(marks.mesh.vertices[:, 2]) == {*range(int(oldest), end - 19), 9000, 9001, 9002}


def test_smoke_is_bounded_and_clears():
    smoke, still = Smoke(), Vec3(0.0, 0.0, 0.0)
    for step in range(500):
        smoke.emit(Step(0.02 * step, still, dict.fromkeys(range(6), at(0)[0])))
    assert 0.9 * MOST_PUFFS < len(smoke.mesh.vertices) / 4 <= MOST_PUFFS
    smoke.emit(Step(10.0 + LIFE, still, {}))
    assert not len(smoke.mesh.vertices)
