import numpy as np
import pytest

from physics.sim.engine import Engine, controls_of
from tests.drives import steps
from tests.places import DATA
from workbench import InputError, load
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key
from workbench.driving.pad import PadState
from workbench.driving.tape import KEYFRAME_STEPS, Tape
from workbench.driving.what_if import Stretch
from workbench.storage.run_file import read_run, write_run
from workbench.tracks.proving_ground import PROVING_GROUND

SEDAN = load("sedan")
SPRING = "wheels.all.suspension_spring.spring"


def edited(changes):
    return SEDAN.with_values(changes).vehicle


def bits(*parts):
    return [b"".join(rows.tobytes() for rows in each) for each in zip(*parts, strict=True)]


@pytest.fixture
def drive():
    """Keys, a pad, a drag, other models, another timestep and a reset."""
    drive = Drive(SEDAN.vehicle, PROVING_GROUND)
    steps(drive, KEYFRAME_STEPS - 1, Key.ACCELERATE)
    for changes in ({"model": "arcade"}, {}, {SPRING: 30001}, {SPRING: 30002}, {SPRING: 30003}):
        drive.change(edited(changes))
    steps(drive, 60, Key.ACCELERATE, Key.LEFT)
    drive.pad.move(PadState(ahead=0.37, steer=0.21))
    steps(drive, 90)
    drive.change(edited({"model": "pacejka", "simulation.fixed_timestep": 0.01}))
    steps(drive, 50)
    drive.pad.move(PadState())
    drive.place = PROVING_GROUND.places[1]
    drive.reset()
    drive.change(SEDAN.vehicle)
    steps(drive, 149, Key.ACCELERATE, Key.RIGHT)
    return drive


@pytest.mark.parametrize("start", [0, 1, 250, 251, 310, 400, 450, 451, 599])
def test_rerun_equals_the_drive_bit_for_bit(drive, start):
    excerpt = drive.tape.excerpt(start, drive.tape.end)
    engine = excerpt.engine_at_start()
    again = [clip.play(engine) for clip in excerpt.clips]
    assert bits(*again) == bits([rows[start:] for rows in drive.recorded()])
    assert len(again) <= 7


def test_seeking_shows_the_past_and_playing_comes_back_to_the_present(drive):
    before, then = bits(drive.recorded()), drive.recorded().body[99].copy()
    drive.seek(then.t)
    assert drive.moment().position.z == pytest.approx(then.pz)
    assert drive.run(1.0)["t"][-1] == then.t
    steps(drive, 500)
    assert not drive.is_rewound
    assert bits(drive.history.last()) == before


def test_taking_over_is_as_though_the_rest_had_never_been_driven(drive):
    drive.seek(drive.recorded().body["t"][199])
    drive.take_over()
    straight = Drive(SEDAN.vehicle, PROVING_GROUND)
    steps(straight, 199, Key.ACCELERATE)
    for each in (drive, straight):
        steps(each, 100, Key.BRAKE, Key.LEFT)
    assert bits(drive.recorded()) == bits(straight.recorded())


@pytest.mark.parametrize(("limits", "most"), [({"kept": 600}, 600), ({"most_cues": 30}, 300)])
def test_tape_forgets_the_oldest_and_still_reruns_the_rest(limits, most):
    tape, engine, cars = (
        Tape(**limits),
        Engine(SEDAN.vehicle),
        [edited({SPRING: 4e4}), SEDAN.vehicle],
    )
    engine.settle()
    for turn in range(200):
        engine.change(cars[turn % 2])
        for _ in range(20):
            tape.note_edit(engine.vehicle)
        tape.run(engine, controls_of(throttle=np.full(10, 0.5)), are_keys=False)
    assert 0 < tape.end - tape.first <= most
    assert len(tape.cue_at(tape.end - 1).edits) == 2
    again = tape.excerpt(tape.end, tape.end).engine_at_start()
    assert again.states.tobytes() == engine.states.tobytes()


def test_what_if_with_no_edit_changes_nothing(drive):
    stretch = Stretch.of(drive, 3.0, drive.time)
    old, new = stretch.recorded(), stretch.rerun(drive.vehicle)
    assert all(np.array_equal(old.run[name], new.run[name]) for name in old.run)
    assert new.metrics == old.metrics
    assert (new.metrics.time, new.metrics.end_moved) == (
        pytest.approx(drive.time - old.run["t"][0]),
        0,
    )


def test_what_if_equals_making_the_edit_at_the_start_of_the_stretch():
    plain, tuned = Drive(SEDAN.vehicle), Drive(SEDAN.vehicle)
    heavy = edited({"rigidbody.mass": 2500})
    for each, car in ((plain, SEDAN.vehicle), (tuned, heavy)):
        steps(each, 100, Key.ACCELERATE)
        start = each.time
        each.change(car)
        steps(each, 100, Key.ACCELERATE, Key.LEFT)
    stretch = Stretch.of(plain, start, plain.time)
    new = stretch.rerun(heavy)
    assert np.array_equal(new.run["px"], tuned.run()["px"][100:])
    assert new.metrics.time > 2.0
    finer = stretch.rerun(edited({"simulation.fixed_timestep": 0.005}))
    assert (len(finer.run["t"]), finer.run["t"][-1]) == (401, pytest.approx(plain.time))
    wild = stretch.rerun(edited({"rigidbody.mass": 1e-4, SPRING: 1e12}))
    assert "diverged" in wild.failure
    assert wild.metrics is None


def test_saved_run_opens_as_it_was_driven(drive, tmp_path):
    drive.change(edited({SPRING: 51234}))
    write_run(drive, "Mine", tmp_path / "a.hwrun")
    car, opened = read_run(tmp_path / "a.hwrun")
    assert (car.name, car.vehicle, opened.caveat) == ("Mine", drive.vehicle, "")
    for each in (drive, opened):
        steps(each, 20, Key.LEFT)
    assert bits(opened.recorded()) == bits(drive.recorded())


def test_every_moment_of_a_saved_run_goes_on_as_the_drive_does(drive, tmp_path):
    write_run(drive, "", tmp_path / "a.hwrun")
    opened = read_run(tmp_path / "a.hwrun")[1]
    for start in (1, 2, 249, 250, 251, 310, 400, 450, 451, 452, 599):
        excerpt = opened.tape.excerpt(start, opened.tape.end)
        engine = excerpt.engine_at_start()
        again = [clip.play(engine) for clip in excerpt.clips]
        assert bits(*again) == bits([rows[start:] for rows in drive.recorded()]), start


def test_drive_whose_start_is_forgotten_saves_the_rest(drive, tmp_path, monkeypatch):
    monkeypatch.setattr(drive.tape, "_kept", 400)
    steps(drive, 400)  # Its last reset is forgotten too.
    assert write_run(drive, "", tmp_path / "a.hwrun") == (pytest.approx(250 * 0.02), False)
    opened = read_run(tmp_path / "a.hwrun")[1]
    assert bits(opened.recorded()) == bits(drive.history.last(250))


FIRST_FORMAT = DATA / "format-1.hwrun"


def test_run_of_the_first_format_still_opens():
    car, opened = read_run(FIRST_FORMAT)
    assert (car.value("rigidbody.mass"), opened.time) == (1400, pytest.approx(10.1))
    assert opened.run()["throttle"].tolist() == [1, 1, 0.5, 0, 0]
    assert "driven again" in opened.caveat


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"run_format": 1', '"run_format": 5', "has run format 5"),
        ('"car": 1', '"car": 2', "no car number 2"),
        ('"steps": 3', '"steps": 3000000000', "clips.0: steps"),
        ("0.5]", "NaN]", "clips.0: throttle"),
        ('"reset"', '"rest"', "first clip"),
        ("1400", "-1", "cars.1: .*mass"),
        ("{", "", "not valid JSON"),
    ],
)
def test_bad_run_is_refused_by_name(tmp_path, old, new, complaint):
    (path := tmp_path / "bad.hwrun").write_text(FIRST_FORMAT.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"bad.hwrun: .*{complaint}"):
        read_run(path)
