import struct

import numpy as np
import pytest
from PIL import Image

from ui.viewport.models import textures
from ui.viewport.models.textures import MOST_KEPT_PIXELS, read_picture, side_for

SUFFIXES = ("png", "jpg", "tga", "tif", "bmp", "psd")


def saved(folder, suffix, size=(48, 20)):
    path, colour = folder / f"a.{suffix}", (200, 100, 50)
    if suffix == "psd":  # A header, three empty sections, and each channel uncompressed.
        head = struct.pack(">4sH6xHIIHH14x", b"8BPS", 1, 3, size[1], size[0], 8, 3)
        path.write_bytes(head + bytes(np.repeat(colour, size[0] * size[1]).tolist()))
    else:
        Image.new("RGB", size, colour).save(path)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_format_is_read_and_halved_down_to_a_pixel(tmp_path, suffix):
    picture = read_picture(saved(tmp_path, suffix), 16, keeps_alpha=False)
    assert [each.shape for each in picture.sizes] == [(n, n, 4) for n in (16, 8, 4, 2, 1)]
    assert 255 * picture.mean == pytest.approx((200, 100, 50, 255), abs=2)


def test_sixteen_bits_of_grey_keep_their_tone(tmp_path):
    Image.fromarray(np.full((4, 4), 0x4000, np.uint16)).save(tmp_path / "a.png")
    assert read_picture(tmp_path / "a.png", 16, False).sizes[0][0, 0].tolist() == [64, 64, 64, 255]


def test_what_is_no_image_or_too_large_is_not_read(tmp_path, monkeypatch):
    (tmp_path / "pointer.png").write_text("version https://git-lfs.github.com/spec/v1")
    for path in (tmp_path / "pointer.png", tmp_path / "gone.png", tmp_path, saved(tmp_path, "gif")):
        assert read_picture(path, 16, True) is None
    monkeypatch.setattr(textures, "MOST_PIXELS", 48 * 20 - 1)
    assert read_picture(saved(tmp_path, "png"), 16, True) is None


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_damaged_file_gives_a_small_picture_or_none(tmp_path, suffix, monkeypatch):
    monkeypatch.setattr(textures, "MOST_PIXELS", 1 << 16)
    path, random = saved(tmp_path, suffix), np.random.default_rng(1)
    whole = np.frombuffer(path.read_bytes(), np.uint8)
    for turn in range(60):
        data = whole[: random.integers(1, len(whole)) if turn % 4 == 0 else None].copy()
        data[random.integers(min(len(data), 160), size=2)] = random.integers(256, size=2)
        path.write_bytes(data.tobytes())
        picture = read_picture(path, 16, keeps_alpha=bool(turn % 2))
        assert picture is None or picture.sizes[0].size <= 16 * 16 * 4


def test_many_images_share_the_memory_of_a_few():
    for count in (1, 30, 1000, 50_000):
        assert count * side_for(count) ** 2 <= MOST_KEPT_PIXELS
    assert side_for(3) == 1024
