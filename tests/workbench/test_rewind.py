import numpy as np
import pytest

from physics.engine import Engine, controls_of
from workbench import load
from workbench.drive import Drive
from workbench.keyboard import Key
from workbench.pad import PadState
from workbench.proving_ground import PLACES, PROVING_GROUND
from workbench.tape import KEYFRAME_STEPS, Tape

SEDAN = load("sedan")
SPRING = "wheels.all.suspension_spring.spring"


def edited(changes):
    return SEDAN.with_values(changes).vehicle


def steps(drive, count, *keys):
    drive.keyboard.held = set(keys)
    for _ in range(count):
        drive.step()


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
    drive.place = PLACES[1]
    drive.reset()
    drive.change(SEDAN.vehicle)
    steps(drive, 149, Key.ACCELERATE, Key.RIGHT)
    return drive


@pytest.mark.parametrize("start", [0, 1, 250, 251, 310, 400, 450, 451, 599])
def test_rerun_equals_the_drive_bit_for_bit(drive, start):
    excerpt = drive.tape.excerpt(PROVING_GROUND, start, drive.tape.end)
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
    again = tape.excerpt(engine.terrain, tape.end, tape.end).engine_at_start()
    assert again.states.tobytes() == engine.states.tobytes()
