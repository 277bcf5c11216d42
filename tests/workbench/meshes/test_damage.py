"""Model files come from anywhere: the worst that one may cause is an InputError."""

import random
import struct
import tracemalloc
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.readers.damage import damaged, seeded
from tests.workbench.meshes.shapes import box, piece
from tests.workbench.meshes.writing import (
    FORMS,
    Material,
    Node,
    Shape,
    record,
    records_of,
    spelt,
    write_obj,
)
from workbench import InputError
from workbench.meshes.model import ImportSettings
from workbench.meshes.reading import read_model

pytestmark = pytest.mark.filterwarnings("error")
OUTLINE = [(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)]
SHAPE = Shape(
    [(x, y, 0) for x, y in OUTLINE], [range(8), (0, 1, 2)], [1, 0], [(0, 0, 1)] * 11, [(0, 1)] * 11
)
PLACE = {"Lcl Rotation": (1.0, 2.0, 3.0), "Lcl Scaling": (1.0, 2.0, 3.0), "RotationActive": 1}
NODES = [Node("A", SHAPE, PLACE, [Node("B", SHAPE, PLACE)], [Material("M", texture="t.png")])]
ODD = [
    0,
    -1,
    2**40,
    0.0,
    1e300,
    float("nan"),
    float("inf"),
    "",
    "x",
    np.zeros(0),
    np.full(12, -1.5),
]


@pytest.fixture
def read(tmp_path):
    def read(data, suffix=".fbx"):
        (file := tmp_path / f"model{suffix}").write_bytes(data)
        pieces = list(read_model(file, ImportSettings()).pieces())
        for each in pieces:
            assert np.isfinite(each.points).all()
            assert len(each.paints) == len(each.mesh.submeshes)
        return pieces

    return read


def every(records):
    return [each for top in records for each in (top, *every(top[2]))]


def with_array(name, value):
    records = records_of(NODES)
    next(each for each in every(records) if each[0] == name)[1][0] = value
    return spelt(records)


@pytest.mark.parametrize("form", FORMS)
def test_odd_values_and_lost_records(read, form):
    chance = random.Random(0)
    for _ in range(60):
        records = records_of(NODES, form)
        for _, values, children in chance.sample(every(records), 2):
            if children and chance.random() < 0.5:
                children.pop(chance.randrange(len(children)))
            elif values:
                values[chance.randrange(len(values))] = chance.choice(ODD)
        with suppress(InputError):
            read(spelt(records, form))


@pytest.mark.parametrize("form", FORMS)
def test_changed_bytes(read, form):
    chance, whole = random.Random(0), spelt(records_of(NODES, form), form)
    for _ in range(60):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.choice([0, 127, 255, chance.randrange(256)])
        with suppress(InputError):
            read(data)


@seeded
@given(st.data())
def test_damaged_obj_and_mtl(read, tmp_path, data):
    whole = write_obj(tmp_path / "whole.obj", [piece("A", box((0, 0, 0), (1, 1, 1)))]).read_bytes()
    library = b"newmtl a\nKd 1 0.5 0\nd 1\nmap_Kd -o 1 1 1 a.png\n"
    (tmp_path / "model.mtl").write_bytes(data.draw(damaged(library)))
    with suppress(InputError):
        more = b"usemtl a\nvt 0 1\nvn 0 1 0\nf 1/1/1 2/1/1 -1/-1/-1 4/1/1\n"
        read(data.draw(damaged(whole + more)), ".obj")


@pytest.mark.parametrize("form", FORMS)
def test_a_file_that_is_cut_short_is_never_taken_for_a_smaller_model(read, form):
    records = records_of(NODES, form)
    whole = spelt(records, form)
    for data in [
        spelt(records[:-1], form),
        *(whole[:end] for end in range(0, len(whole) - 30, 13)),
    ]:
        with pytest.raises(InputError):
            read(data)


@pytest.mark.parametrize("name", ["Vertices", "Materials"])
@pytest.mark.parametrize("claimed", [24, 5_000_000, 2**32 - 1])
def test_a_zip_bomb_is_not_unpacked(read, name, claimed):
    bomb = zlib.compress(bytes(40_000_000), 1) if claimed == 24 else zlib.compress(bytes(4_000))
    data = with_array(name, b"d" + struct.pack("<III", claimed, 1, len(bomb)) + bomb)
    tracemalloc.start()
    try:
        if claimed == 24:
            read(data)
        else:
            with pytest.raises(InputError, match="unpack to"):
                read(data)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_an_object_that_is_its_own_ancestor_appears_once(read):
    records = records_of(NODES)
    a, b = (each[1][0] for each in every(records) if each[0] == "Model")
    records[-1][2].extend([record("C", "OO", a, b), record("C", "OO", b, b)])

    assert [each.name for each in read(spelt(records))] == ["A", "B"]


@pytest.mark.parametrize("form", ["binary-7500", "ascii-7400"])
def test_deep_records_and_deep_objects_are_refused(read, form):
    nested, node = record("A"), Node("A")
    for _ in range(250):
        nested, node = record("A", children=[nested]), Node("A", children=[node])

    with pytest.raises(InputError, match="nested"):
        read(spelt([nested], form))
    with pytest.raises(InputError, match="levels"):
        read(spelt(records_of([node], form), form))


def test_scales_that_overflow_together_are_refused(read):
    node = Node("A", SHAPE)
    for _ in range(40):
        node = Node("A", None, {"Lcl Scaling": (1e11,) * 3}, [node])

    with pytest.raises(InputError, match="absurd"):
        read(spelt(records_of([node])))


def test_a_mesh_with_a_material_for_each_of_its_faces_is_refused(read):
    shape = Shape(SHAPE.points, [(0, 1, 2)] * 5000, range(5000))

    with pytest.raises(InputError, match="materials"):
        read(spelt(records_of([Node("A", shape)])))


def test_a_comment_within_an_array_loses_no_number(read):
    whole = spelt(records_of(NODES, "ascii-7400"), "ascii-7400")

    commented = read(whole.replace(b"\n,", b" ; more\n,"))

    assert (commented[0].points == read(whole)[0].points).all()
