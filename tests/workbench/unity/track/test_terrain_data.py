import random
import struct
from contextlib import suppress

import numpy as np
import pytest

from tests.terrains import terrain_asset
from workbench import InputError
from workbench.unity.track.terrain_data import terrain_in

HEIGHTS = np.arange(9).reshape(3, 3) * 4000
LAYERS = ("0123456789abcdef" * 2, "f" * 31 + "0")
WEIGHTS = [[(255, 0, 0, 0), (100, 155, 0, 0)], [(200, 55, 0, 0), (255, 0, 0, 0)]]


def asset(version=22):
    return terrain_asset(HEIGHTS, (2, 600, 5), version, [255, 0, 255, 255], LAYERS, WEIGHTS)


@pytest.mark.parametrize("version", range(17, 23))
def test_every_format_gives_heights_holes_and_layers(version):
    data = terrain_in(asset(version))

    assert data.heights == pytest.approx(HEIGHTS / 32766 * 600)
    assert (data.cell_x, data.cell_z, data.layers) == (2, 5, LAYERS)
    assert data.holes.tolist() == [[False, True], [False, False]]
    assert data.strongest.tolist() == [[0, 1], [0, 0]]


@pytest.mark.parametrize(
    ("data", "remedy"),
    [
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n", "save it again in Unity"),
        (terrain_asset(HEIGHTS, (1, 1, 1), 15), "save it again in Unity"),
        (terrain_asset(np.zeros(8), (1, 1, 1)), "not a square"),
        (terrain_asset(HEIGHTS, (np.nan, 1, 1)), "its size"),
        (terrain_asset(HEIGHTS, (1, 1e30, 1)), "its size"),
        (asset()[:-20], "damaged"),
        (b"", "damaged"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_refused_with_the_remedy(data, remedy):
    with pytest.raises(InputError, match=remedy):
        terrain_in(data)


@pytest.mark.parametrize("version", [17, 22])
def test_a_damaged_file_is_refused_or_is_a_sound_terrain(version):
    dice, odd = random.Random(version), [0, 1, 2, -1, 2**31 - 1, -(2**31), 0x4000, 255, 10**6]
    whole = asset(version)
    for _ in range(1500):
        data = bytearray(whole)
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(data) - 4)
            new = dice.choice([dice.randbytes(1), struct.pack("<i", dice.choice(odd))])
            data[at : at + len(new)] = new
        with suppress(InputError):
            found = terrain_in(bytes(data))
            assert np.isfinite(found.heights).all() and found.cell_x > 0 < found.cell_z
            assert found.strongest is None or found.strongest.max() < len(found.layers)
