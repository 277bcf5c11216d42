"""Both cars are driven, edited, swapped, rewound and saved with no window."""

import subprocess
import sys

import numpy as np
import pytest

from tests.places import ROOT
from tests.rigs import bare_body_with_own_fields
from workbench import Car, load
from workbench.driving.keyboard import Key
from workbench.driving.pad import PadState
from workbench.driving.what_if import Stretch
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.storage.run_file import read_run, write_run

MASS = "rigidbody.mass"


def session_of(a, b):
    session = Session(Document(a))
    session.b.document.open(b, None)
    session.driving.set_paused(True)  # Only the test moves the cars.
    session.driving.start()
    return session


def drive(session, seconds, *keys):
    session.driving.hold(set(keys))
    for _ in range(round(seconds * 10)):
        session.driving.advance(0.1)


def work_on_both_cars(session, path, folder):
    """`path` is a field of both cars that is not at 7 or 8."""
    a, b = session.a, session.b
    first = [slot.car.value(path) for slot in (a, b)]
    drive(session, 1, Key.ACCELERATE)
    for letter, value in (("A", 7), ("B", 8)):
        session.select(letter)
        session.selected.document.edit({path: value}, "Edit")
        session.selected.document.edit({MASS: 1111}, "Mass")
        assert session.selected.drive.vehicle.rigidbody.mass == 1111
        session.selected.document.undo()
    drive(session, 2, Key.ACCELERATE, Key.LEFT)

    drives = a.drive, b.drive
    session.swap()
    assert (b.drive, a.drive) == drives
    assert [slot.car.value(path) for slot in (a, b)] == [8, 7]
    drive(session, 1, Key.ACCELERATE)
    assert [slot.drive.time for slot in (a, b)] == pytest.approx([4, 4], abs=0.05)

    driven = [slot.drive.engine.states.tobytes() for slot in (a, b)]
    session.driving.seek(a.drive.time - 0.5)
    assert a.drive.is_rewound and b.drive.is_rewound
    assert session.driving.take_over()
    assert [slot.drive.time for slot in (a, b)] == pytest.approx([3.5, 3.5], abs=0.05)
    for _ in range(round(0.5 / a.drive.engine.timestep)):
        session.driving.step()
    assert [slot.drive.engine.states.tobytes() for slot in (a, b)] == driven

    for slot, value in ((a, first[1]), (b, first[0])):
        slot.document.save(preset := folder / f"{slot.letter}.toml")
        assert load(preset).vehicle == slot.car.vehicle and not slot.document.modified
        write_run(slot.drive, slot.car.name, run := folder / f"{slot.letter}.hwrun")
        assert np.array_equal(read_run(run)[1].run()["py"], slot.drive.run()["py"])
        slot.document.undo()
        assert slot.car.value(path) == value


def test_two_cars(tmp_path):
    session = session_of(load("sedan"), load("supercar"))
    work_on_both_cars(session, "car_controller.downforce", tmp_path)
    assert all(slot.drive.run()["speed"][-1] > 5 for slot in session.slots)


def test_cars_with_fields_of_their_own_and_no_wheels(tmp_path):
    body, force = Car("Body", bare_body_with_own_fields()), "scripts.Thruster.maxForce"
    work_on_both_cars(session_of(body, body.with_values({force: 100})), force, tmp_path)


def test_no_qt_is_imported(tmp_path):
    program = (
        f"import sys, pathlib; from {__name__} import *; folder = pathlib.Path(sys.argv[1]); "
        "test_two_cars(folder); test_cars_with_fields_of_their_own_and_no_wheels(folder); "
        "print(*sys.modules)"
    )
    modules = subprocess.check_output(
        [sys.executable, "-c", program, tmp_path], cwd=ROOT, text=True
    )
    assert "workbench.session.session" in modules and "PySide6" not in modules


@pytest.mark.parametrize("takes_path", [False, True])
def test_bs_tape_replays_what_it_drove_across_a_rejoin(takes_path):
    session = session_of(load("sedan"), load("rally"))
    session.driving.rejoin(takes_path)
    session.driving.move_pad(PadState(ahead=0.5, steer=0.1))
    drive(session, 3)
    session.driving.rejoin(takes_path)
    drive(session, 3)
    stretch = Stretch.of(session.b.drive, 0.5, 6.0)
    again, recorded = stretch.rerun(stretch.vehicle).run, stretch.recorded().run
    assert abs(recorded["px"]).max() > 1
    assert all(np.array_equal(again[axis], recorded[axis]) for axis in ("px", "py", "pz"))


def test_a_pin_after_an_edit_in_a_pause_stays_on_a():
    session = session_of(load("sedan"), load("rally"))
    drive(session, 1, Key.ACCELERATE)
    session.a.document.edit({"model": "pacejka"}, "Model")
    session.pin()
    drive(session, 1, Key.ACCELERATE, Key.LEFT)
    assert session.a.drive.engine.states.tobytes() == session.b.drive.engine.states.tobytes()


def test_the_car_starts_on_the_circuit():
    assert Session(Document(load("sedan"))).driving.place.name == "Circuit"
