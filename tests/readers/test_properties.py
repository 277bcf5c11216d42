"""Round trips and damage. Those of presets' and prefabs' edits are with their writers."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from physics.sim.engine import DivergedError
from physics.world.materials import Combine
from tests.readers.damage import damaged, seeded
from tests.readers.opening import READERS, SEDAN
from workbench import InputError
from workbench.common.tables import read_columns, read_table, write_columns
from workbench.driving import simulation
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key
from workbench.export.formats import plan_export
from workbench.storage.run_file import read_run, write_run
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.tyres.tir import read_tir
from workbench.unity.materials import Layout, read_material

NUMBERS = st.floats(-1e9, 1e9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_gives_a_result_or_a_refusal(assets, monkeypatch, name):
    monkeypatch.setattr(simulation, "MOST_STEPS", 1000)  # A spoilt time may be a valid, long one.
    path = assets / name

    @seeded
    @given(damaged(path.read_bytes()))
    def check(data):
        path.write_bytes(data)
        with suppress(InputError, DivergedError):
            READERS[name](path)

    check()


@seeded
@given(st.lists(NUMBERS, min_size=1), st.sampled_from([",.", ";,", "\t.", "\t,"]))
def test_columns_read_back_in_any_dialect(tmp_path, values, marks):
    path = tmp_path / "table.csv"
    write_columns(path, {"t": np.arange(len(values)) / 8, "grip": np.array(values)})
    path.write_text(path.read_text().translate(str.maketrans(",.", marks)))
    for table in (read_columns(path, ["t", "grip"])[0], read_table(path)):
        assert table["grip"] == pytest.approx(values, rel=1e-11)


@seeded
@given(NUMBERS, st.sampled_from(["{!r}", "'{!r}'", "{:.17E} $ x = 1"]), st.sampled_from("eD"))
def test_a_tyre_coefficient_reads_back(tmp_path, value, form, exponent):
    needed = ("FNOMIN", "PCX1", "PDX1", "PKX1", "PCY1", "PDY1", "PKY1", "PKY2")
    lines = [
        *(f"{name}=1" for name in needed),
        f"PEX1 = {form.format(value).replace('E', exponent)}",
    ]
    (tmp_path / "a.tir").write_text("\n".join(lines))
    assert read_tir(tmp_path / "a.tir")["PEX1"] == value


@seeded
@given(st.floats(0, 1), st.sampled_from(Combine), st.sampled_from(Layout))
def test_a_material_reads_back(tmp_path, bounciness, mode, layout):
    path = tmp_path / f"{layout}.physicMaterial"
    car = SEDAN.with_values(
        {"physics_material": {"bounciness": bounciness, "bounce_combine": mode}}
    )
    plan_export(car, path, layout=layout).write()
    material = read_material(path).material
    assert (material.bounciness, material.bounce_combine) == (pytest.approx(bounciness), mode)


@settings(seeded, max_examples=15)
@given(st.text(), st.lists(st.sets(st.sampled_from(Key)) | st.floats(500, 3000) | st.none()))
def test_a_run_of_any_keys_edits_and_resets_reads_back(tmp_path, name, events):
    drive = Drive(SEDAN.vehicle, PROVING_GROUND)
    for event in [set(), *events]:
        if event is None:
            drive.reset()
        elif isinstance(event, float):
            drive.change(SEDAN.with_values({"rigidbody.mass": event}).vehicle)
        else:
            drive.keyboard.held = event
        drive.step()
    write_run(drive, name, tmp_path / "a.hwrun")
    car, opened = read_run(tmp_path / "a.hwrun")
    assert (car.name, car.vehicle) == (name, drive.vehicle)
    assert opened.recorded().body.tobytes() == drive.recorded().body.tobytes()
