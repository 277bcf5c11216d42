"""Saved runs: what they keep when the engine changes, and what their reader refuses."""

import json
import tracemalloc
import zlib
from base64 import b64encode
from contextlib import suppress
from dataclasses import is_dataclass, replace
from typing import get_args, get_origin, get_type_hints

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from physics.core.vectors import scale, vec
from physics.sim import engine
from physics.sim.state import State
from tests.drives import bits, steps
from tests.places import STORED
from tests.readers.damage import seeded
from tests.readers.opening import SEDAN
from tests.readers.run_files import columns_in, rewrite
from workbench import InputError, load
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key
from workbench.driving.what_if import Stretch
from workbench.storage.run_file import read_run, write_run, writing
from workbench.storage.run_file.blocks import decoded
from workbench.storage.run_file.columns import INTEGERS
from workbench.tracks.proving_ground import PROVING_GROUND

FROZEN = STORED / "drive-2.hwrun"


def cornering(car=SEDAN):
    drive = Drive(car.vehicle, PROVING_GROUND)
    steps(drive, 199, Key.ACCELERATE)
    steps(drive, 400, Key.ACCELERATE, Key.LEFT)
    return drive


@pytest.fixture
def change_engine(monkeypatch):
    """Compiled constants are fixed, so this one acts where a car becomes the stepper's records."""
    rig_of = engine._rig_and_program

    def lighter(vehicle, *rest):
        simulation = replace(vehicle.simulation, gravity=scale(vehicle.simulation.gravity, 0.8))
        return rig_of(replace(vehicle, simulation=simulation), *rest)

    def change():
        monkeypatch.setattr(engine, "_rig_and_program", lighter)
        engine._settled.cache_clear()

    yield change
    engine._settled.cache_clear()


def test_run_opens_as_it_was_driven_after_the_engine_has_changed(path, change_engine):
    drive = cornering()
    write_run(drive, "", path)
    change_engine()
    assert abs(cornering().run()["px"] - drive.run()["px"]).max() > 1.0
    opened = read_run(path)[1]
    assert opened.run()["px"].tolist() == drive.run()["px"].tolist()
    assert bits(opened.recorded()) == bits(drive.recorded())


@pytest.mark.parametrize("name", ["sedan", "supercar", "tutorial-coupe", "six-wheeler"])
def test_branch_starts_from_the_stored_moment_after_the_engine_has_changed(
    path, change_engine, name
):
    drive = cornering(load(name))
    write_run(drive, "", path)
    time, end = drive.recorded().body["t"][[489, -1]]  # Long after a keyframe.
    drive.seek(time)
    drive.take_over()
    change_engine()
    opened = read_run(path)[1]
    rerun = Stretch.of(opened, time, end).rerun(opened.vehicle).run
    opened.seek(time)
    opened.take_over()
    assert vec(opened.engine.state.body.position) == vec(drive.engine.state.body.position)
    drive.engine.change(drive.vehicle)
    for each in (drive, opened):
        steps(each, 110, Key.ACCELERATE, Key.LEFT)
    assert bits(opened.recorded()) == bits(drive.recorded())
    assert rerun["px"].tolist() == drive.run()["px"][489:].tolist()


def test_run_keeps_a_convex_collider(path):
    wedge = {"shape": "convex", "corners": "-1 0 -2, 1 0 -2, 0 0 2, 0 1 -2"}
    drive = Drive((car := SEDAN.with_values({"colliders": [wedge]})).vehicle, PROVING_GROUND)
    steps(drive, 5)
    write_run(drive, "", path)
    assert read_run(path)[1].vehicle == car.vehicle


def test_branched_run_is_saved_with_what_each_engine_drove(path, change_engine):
    write_run(cornering(), "", path)
    change_engine()
    branched = read_run(path)[1]
    branched.seek(6.0)
    branched.take_over()
    steps(branched, 300, Key.BRAKE)
    write_run(branched, "", path)
    opened = read_run(path)[1]
    for time in (11.0, 6.02, 6.0, 5.9):
        for each in (branched, opened):
            each.seek(time)
            each.take_over()
            steps(each, 5, Key.RIGHT)
        assert bits(opened.recorded()) == bits(branched.recorded())


@pytest.mark.parametrize(
    ("limit", "most"), [("LARGEST", 350_000), ("MOST_NUMBERS", 150_000), ("MOST_BLOCKS", 2)]
)
def test_drive_past_a_limit_saves_its_last_part(path, monkeypatch, limit, most):
    drive = cornering()
    monkeypatch.setattr(writing, limit, most)
    assert write_run(drive, "", path) == (pytest.approx(7.0), False)
    assert path.stat().st_size <= writing.LARGEST
    opened = read_run(path)[1]
    for each in (drive, opened):
        each.seek(5.01)
        each.take_over()
        steps(each, 20, Key.RIGHT)
    assert bits(opened.recorded()) == bits(drive.recorded(), 250)


def test_run_that_cannot_fit_leaves_the_old_file(path, monkeypatch):
    path.write_text("old")
    monkeypatch.setattr(writing, "LARGEST", 1000)
    with pytest.raises(InputError, match="not written"):
        write_run(cornering(), "", path)
    assert path.read_text() == "old"


def test_drive_that_diverged_is_saved_up_to_there(path):
    drive, wild = cornering(), {"rigidbody.mass": 1e-4, "wheels.all.suspension_spring.spring": 1e12}
    drive.change(SEDAN.with_values(wild).vehicle)
    steps(drive, 100)
    assert drive.failure
    write_run(drive, "", path)
    assert bits(read_run(path)[1].recorded()) == bits(drive.recorded())


def test_run_of_an_imported_car_holds_no_path(assets, path):
    car = load(assets / "Kart.prefab")
    write_run(Drive(car.vehicle, PROVING_GROUND), car.name, path)
    assert not {"/", "\\"} & set(json.dumps(json.loads(path.read_text()) | {"blocks": []}))


def test_what_is_newer_than_a_file_is_worked_out_and_what_is_unknown_passed_over(path):
    def as_another_version(columns):
        for name in list(columns):
            if name.endswith((".load", "lat_accel", ".last_jounce", "state.drivetrain.rpm")):
                del columns[name]
        columns["wheels.0.heat"] = columns["t"]

    drive = cornering(load("supercar"))
    write_run(drive, "", path)
    rewrite(path, path, as_another_version)
    opened = read_run(path)[1]
    assert opened.caveat.endswith(": lat_accel, load.")
    for each in (drive, opened):
        each.seek(7.0)
        each.take_over()
        steps(each, 20, Key.RIGHT)
    assert bits(opened.recorded()) == bits(drive.recorded())


def test_working_out_a_channel_does_not_move_the_car(path, change_engine):
    drive = cornering()
    write_run(drive, "", path)
    rewrite(path, path, lambda columns: columns.pop("wheels.0.load"))
    change_engine()
    opened = read_run(path)[1]
    assert opened.recorded().body.tobytes() == drive.recorded().body.tobytes()
    assert opened.run()["fl_load"].min() > 0.0


def integers_in(group):
    for name, hint in get_type_hints(group).items():
        if get_origin(hint) is list:
            (hint,) = get_args(hint)
        if is_dataclass(hint):
            yield from integers_in(hint)
        elif issubclass(hint, int) and hint is not bool:
            yield name


def test_every_integer_of_the_state_has_limits():
    assert set(integers_in(State)) == set(INTEGERS)


def test_frozen_file_opens_as_it_was_driven():
    """Users have such files, so this one is never made again."""
    car, drive = read_run(FROZEN)
    assert (car.name, car.value("rigidbody.mass")) == ("Stored drive", 1600)
    assert [
        (cue.vehicle.rigidbody.mass, cue.place and cue.place.name, len(controls))
        for cue, controls in drive.tape.clips(0, drive.tape.end)
    ] == [(1400, "Straight", 4), (1400, "Circuit", 16), (1600, None, 10)]
    run, stored = drive.run(), columns_in(json.loads(FROZEN.read_text()))
    last = {
        "t": 0.6000000000000002,
        "px": 0.018213131847817064,
        "pz": -2611.6974920587777,
        "speed": 1.3147559080392819,
        "steer": 0.49999999999999994,
        "fl_load": 3605.641791116126,
        "rr_omega": 3.5927336668298286,
    }
    assert {name: run[name][-1] for name in last} == last
    assert run["rl_lat_force"].tolist() == stored["wheels.2.lat_force"].tolist()
    steps(drive, 1, Key.ACCELERATE)
    assert drive.run()["speed"][-1] == pytest.approx(last["speed"], abs=9.81 * 0.02)


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("px", np.nan, "px is nan"),
        ("wheels.1.load", np.inf, "wheels.1.load is inf"),
        ("state.wheels.0.spin", np.nan, "state.wheels.0.spin is nan"),
        ("state.drivetrain.gear", 1e9, "state.drivetrain.gear .* from -1 to 1000"),
        ("state.drivetrain.gear", 1.5, "state.drivetrain.gear .* a whole number"),
        ("input.throttle", 2.0, "input.throttle is 2"),
        ("qw", 7.0, "qx, .* must be a rotation"),
        ("t", 0.0, "t must rise"),
    ],
)
def test_bad_number_is_refused_by_name(path, name, value, complaint):
    rewrite(FROZEN, path, lambda columns: columns[name].put(5, value))
    with pytest.raises(InputError, match=f"a.hwrun: blocks.0: {complaint}"):
        read_run(path)


def names(count):
    return ["t", "px", "py", "pz", "qx", "qy", "qz", "qw", *map(str, range(count - 8))]


def zeros(megabytes):
    packer = zlib.compressobj(1)
    data = b"".join(packer.compress(bytes(1 << 20)) for _ in range(megabytes))
    return b64encode(data + packer.flush()).decode()


LONG_CLIP = {"edits": [0], "keys": True, "steps": 90_000}
BAD_SHAPES = {
    "lacks; upgrade": lambda: {"ground": "Track.unity"},
    "columns lacks t": lambda: {"columns": names(9)[1:]},
    "each given once": lambda: {"columns": [*names(9), "t"]},
    "columns must be names": lambda: {"columns": [[]]},
    "10,000 columns": lambda: {"columns": names(10_001)},
    "not 30 steps of 9 columns": lambda: {"columns": names(9)},
    "100,000,000 numbers": lambda: {"columns": names(2000), "clips": [LONG_CLIP]},
    "clips have 90000 steps": lambda: {"clips": [LONG_CLIP]},
    "at most 90000": lambda: {"clips": [LONG_CLIP] * 2},
    "1,000 blocks": lambda: {"blocks": [{}] * 1001},
    "from 1 to 500": lambda: {"blocks": [{"steps": 501, "data": ""}]},
    "damaged": lambda: {"blocks": [{"steps": 30, "data": "é"}]},
    "not 30 steps of": lambda: {"blocks": [{"steps": 30, "data": zeros(1)}]},
}


@pytest.mark.parametrize("complaint", BAD_SHAPES)
def test_bad_shape_is_refused(path, complaint):
    path.write_text(json.dumps(json.loads(FROZEN.read_text()) | BAD_SHAPES[complaint]()))
    with pytest.raises(InputError, match=f"a.hwrun: .*{complaint}"):
        read_run(path)


def test_data_that_swells_is_not_unpacked():
    text = zeros(100)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="not 30 steps of 300 columns"):
            decoded(text, 30, 300)
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


@pytest.mark.filterwarnings("error")
@settings(seeded, max_examples=50)
@given(st.data())
def test_any_numbers_give_a_drive_that_can_be_used_or_a_refusal(path, data):
    def spoil(columns):
        for name in data.draw(st.sets(st.sampled_from(list(columns)), min_size=1, max_size=3)):
            if (value := data.draw(st.none() | st.integers(-2, 2000) | st.floats())) is None:
                del columns[name]
            else:
                columns[name][data.draw(st.integers(0, 29)) :] = value

    rewrite(FROZEN, path, spoil)
    with suppress(InputError):
        drive = read_run(path)[1]
        assert all(np.isfinite(series).all() for series in drive.run().values())
        Stretch.of(drive, 0.3, 0.6).rerun(drive.vehicle)
        drive.seek(0.5)
        assert np.isfinite(drive.moment().rotation).all()
        drive.take_over()
        steps(drive, 3, Key.ACCELERATE)
        write_run(drive, "", path)
