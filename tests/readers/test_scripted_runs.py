"""Drives of a car that scripts drive: on the tape, and in a file."""

import json
from dataclasses import dataclass, replace
from math import inf, nan

import numpy as np
import pytest

from physics.car.paths import edited
from physics.car.scripted import FixedCode, program_of
from physics.vm.operations import Op
from physics.vm.program import FACING
from tests.drives import bits, steps
from tests.places import STORED
from tests.programs import DRIVING, assembled, plain_body, scripted, values_in
from tests.readers.opening import SEDAN
from tests.readers.run_files import columns_in, rewrite
from tests.rigs import plain_car
from workbench import InputError
from workbench.driving.drive import Drive
from workbench.driving.follower import Follower
from workbench.driving.keyboard import Key
from workbench.driving.what_if import Stretch
from workbench.storage.run_file import programs, read_run, write_run, writing
from workbench.tracks.proving_ground import PROVING_GROUND

FROZEN = STORED / "drive-4.hwrun"


@dataclass(frozen=True)
class HeavierAtStart(FixedCode):
    def started(self, vehicle):
        return edited(replace(vehicle, code=None), {"rigidbody.mass": 1800})


def car(boost=1.0, extra=()):
    """It has a timer, a NaN, a moving centre of mass, and a brake of infinite torque."""
    frame = [
        (Op.ADD32, "timer", "timer", 1 / 60),
        (Op.SIN, "sway", "timer"),
        (Op.MULTIPLY, "rigidbody.center_of_mass.x", "sway", 0.1),
        (Op.MULTIPLY, "boost", "boost", 0.999),
        (Op.SELECT, "wheels.3.brake_torque", "handbrake", inf, 0),
        *((Op.ADD, name, name, "steer") for name in extra),
    ]
    fixed = [*DRIVING[:5], *DRIVING[6:], (Op.MULTIPLY, "acceleration.z", "boost", "throttle")]
    variables = dict.fromkeys(extra, 0) | {"timer": 0, "boost": boost, "odd": nan}
    variables["rigidbody.center_of_mass.x"] = 0
    return replace(plain_car(), code=HeavierAtStart(assembled(fixed, frame, variables=variables)))


def ball():
    frame = [
        (Op.ADD, "heading", "heading", 0.002),
        (Op.SIN, "facing.y", "heading"),
        (Op.COS, "facing.w", "heading"),
        (Op.ADD32, "position.x", "position.x", 0.01),
    ]
    body = plain_body(colliders=[{"shape": "sphere", "center": (0, 0.5, 0), "radius": 0.5}])
    variables = dict(zip(FACING, (0, 0, 0, 1), strict=True)) | {"heading": 0}
    return scripted(body, [(Op.MOVE, "acceleration.z", "throttle")], frame, variables=variables)


def tuned_drive(length=1):
    """With an edit, a reload of other code, and a spell under the built-in controller."""
    drive = Drive(car(), PROVING_GROUND)
    steps(drive, 11 * length, Key.ACCELERATE)
    for vehicle in (car(2.0), car(2.0, ["a", "b"]), plain_car(), car(3.0)):
        drive.change(vehicle)
        steps(drive, 6 * length, Key.ACCELERATE, Key.LEFT)
        steps(drive, length, Key.HANDBRAKE)
    return drive


def ball_drive():
    drive = Drive(ball(), PROVING_GROUND)
    steps(drive, 400, Key.ACCELERATE)
    return drive


@pytest.mark.parametrize("make", [lambda: tuned_drive(10), ball_drive], ids=["car", "ball"])
def test_run_opens_and_drives_on_bit_for_bit_from_any_moment(path, make):
    drive = make()
    write_run(drive, "", path)
    opened = read_run(path)[1]
    assert not opened.caveat
    assert bits(opened.recorded()) == bits(drive.recorded())
    rerun = Stretch.of(opened, 0.5, opened.time).rerun(opened.vehicle).run
    assert rerun["px"].tolist() == drive.run()["px"][24:].tolist()
    for time in (7.8, 6.0, 5.02, 3.6, 2.5, 1.0):
        for each in (drive, opened):
            each.seek(time)
            each.take_over()
            steps(each, 5, Key.RIGHT)
        assert bits(opened.recorded()) == bits(drive.recorded())
        assert opened.engine.states.tobytes() == drive.engine.states.tobytes()
    write_run(opened, "", path)
    assert bits(read_run(path)[1].recorded()) == bits(drive.recorded())


def test_run_holds_what_start_set_and_only_the_variables_in_use(path):
    write_run(tuned_drive(), "", path)
    tree = json.loads(path.read_text(), parse_constant=pytest.fail)
    assert tree["cars"][0]["rigidbody"]["mass"] == 1800
    assert len(tree["op_lists"]) == 2
    assert sum(name.startswith("state.variables.") for name in tree["columns"]) == 6


def test_run_of_another_car_holds_nothing_of_scripts(path):
    write_run(Drive(SEDAN.vehicle, PROVING_GROUND), "", path)
    ours, earlier = (json.loads(each.read_text()) for each in (path, STORED / "drive-3.hwrun"))
    assert (ours.keys(), ours["columns"]) == (earlier.keys(), earlier["columns"])


def test_channel_that_a_scripted_run_lacks_is_worked_out(path):
    drive = tuned_drive()
    write_run(drive, "", path)
    rewrite(path, path, lambda columns: columns.pop("lat_accel"))
    assert (
        read_run(path)[1].run()["lat_accel"][1:].tolist() == drive.run()["lat_accel"][1:].tolist()
    )


def test_drive_with_too_many_ops_in_all_saves_its_last_part(path, monkeypatch):
    drive = tuned_drive(10)
    for module in (programs, writing):
        monkeypatch.setattr(module, "MOST_OPS_IN_ALL", 2 * programs.size_of(program_of(car())))
    drive.change(car(3.0))
    steps(drive, 300, Key.LEFT)
    assert not write_run(drive, "", path).is_whole
    assert bits(read_run(path)[1].recorded()) == bits(drive.recorded(), 500)


def test_car_controller_takes_an_opened_run_over_when_it_is_edited():
    vehicle = read_run(FROZEN)[0].vehicle
    assert program_of(edited(vehicle, {"rigidbody.mass": 900}))
    assert not program_of(edited(vehicle, {"car_controller.motor_torque": 900}))
    assert not program_of(edited(vehicle, {"model": "arcade"}))


def test_frozen_file_opens_as_it_was_driven():
    """Users have such files, so this one is never made again."""
    drive, stored = read_run(FROZEN)[1], columns_in(json.loads(FROZEN.read_text()))
    assert drive.run()["px"].tolist() == stored["px"].tolist()
    steps(drive, 3, Key.ACCELERATE)  # Its last scripts have then run for 10 steps: 12 frames.
    assert values_in(drive.engine)["boost"] == pytest.approx(3 * 0.999**12)
    assert drive.run()["rl_motor_torque"][-1] == 500


@pytest.mark.parametrize(
    ("place", "value", "complaint"),
    [
        ("op_lists.0.fixed.0", "EXPLODE", "op_lists.0: fixed has the op 'EXPLODE'"),
        ("op_lists.0.fixed.1", 0, "op 0 of fixed sets register 0, which is read-only"),
        ("op_lists.0.fixed.2", 10**30, "op 0 of fixed reads register .* does not exist"),
        ("op_lists.0.frame.3", 1.5, "four whole numbers"),
        ("op_lists.0.frame", ["MOVE"], "groups of 5"),
        ("op_lists.0.scratch", 10**12, "scratch registers"),
        ("op_lists.0.variables.0", 3, "must be of type str"),
        ("op_lists", [], "no entry number 0"),
        ("cars.0.program", 3, "op_lists is missing"),
        ("cars.0.program.starts", [1], "starts must be 4 numbers"),
        ("cars.0.program.constants", [], "does not exist|before it is set"),
        ("cars.0.program.constants.0", 10**400, "not a number"),
        ("cars.0.program.frame_rate", "nan", "frame rate is nan"),
    ],
)
def test_bad_program_is_refused(path, place, value, complaint):
    tree = inner = json.loads(FROZEN.read_text())
    *outer, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in outer:
        inner = inner[key]
    inner[last] = value
    path.write_text(json.dumps(tree))
    with pytest.raises(InputError, match=f"a.hwrun: cars.0: program: .*({complaint})"):
        read_run(path)


@pytest.mark.parametrize(
    ("drag", "kept"),
    [
        ([car(1 + i / 10) for i in range(1, 9)], 2),
        ([car(), car(2.0), car()], 3),  # Back where it was, but the boost has started again.
        ([car(), plain_car(), car()], 3),
        ([car(extra=["a"]), car(), car(extra=["a"])], 3),
    ],
)
def test_tape_leaves_out_only_the_edits_that_leave_no_mark(drag, kept):
    drive = Drive(car(extra=["a"] * (len(program_of(drag[0]).variables) - 4)), PROVING_GROUND)
    steps(drive, 5, Key.ACCELERATE, Key.LEFT)
    for vehicle in drag:
        drive.change(vehicle)
    steps(drive, 5, Key.ACCELERATE)
    assert len(drive.tape.cue_at(drive.tape.end - 1).edits) == kept
    again = drive.tape.excerpt(drive.tape.end, drive.tape.end).engine_at_start()
    assert again.states.tobytes() == drive.engine.states.tobytes()


def test_car_b_joins_with_its_scripts_where_those_of_a_are():
    leader = Drive(car(), PROVING_GROUND)
    steps(leader, 99, Key.ACCELERATE)
    other = Drive(edited(car(), {"rigidbody.drag": 0.1}), PROVING_GROUND)
    Follower(other, leader)
    ours, theirs = (values_in(each.engine)["timer"] for each in (other, leader))
    assert ours == pytest.approx(theirs, abs=0.04)
    assert np.isclose(other.run()["speed"][-1], leader.run()["speed"][-1], atol=0.1)


def test_rotation_that_scripts_give_the_other_sign_is_drawn_as_the_same():
    drive = Drive(scripted(plain_car(), [(Op.NEGATE, "rotation.w", "rotation.w")]))
    drive.advance(0.03)  # Halfway from one step to the next.
    assert abs(drive.moment().rotation.w) == pytest.approx(1)
