"""A user's images, shrunk to a size that is quick to draw."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from workbench.common.files import MEGABYTE, read_bytes

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("PNG", "JPEG", "TGA", "PSD", "TIFF", "BMP")
MOST_BYTES = 128 * MEGABYTE
MOST_PIXELS = 8192 * 8192  # In a file.
LONGEST_SIDE, SHORTEST_SIDE = 1024, 16  # What an image may be shrunk to.
MOST_KEPT_PIXELS = 24 << 20  # In all the images of a car or a scene.


@dataclass(frozen=True, eq=False)
class Picture:
    # Each is half the size of the last. Rows run upwards, and a pixel is red, green, blue, alpha.
    sizes: tuple[NDArray[np.uint8], ...]

    @property
    def mean(self) -> NDArray[np.float64]:
        return np.asarray(self.sizes[-1][0, 0] / 255.0)


def side_for(count: int) -> int:
    """The longest side of each of so many images."""
    side = LONGEST_SIDE
    while side > SHORTEST_SIDE and count * side**2 > MOST_KEPT_PIXELS:
        side //= 2
    return side


def read_picture(path: Path, side: int, keeps_alpha: bool) -> Picture | None:
    """None if it cannot be read. An opaque material's alpha is often its smoothness."""
    from PIL import Image  # Slow to import, and our own cars need none.

    try:
        if not path.is_file():
            return None
        with Image.open(BytesIO(read_bytes(path, MOST_BYTES)), formats=FORMATS) as file:
            if file.width * file.height > MOST_PIXELS:
                return None
            file.draft("RGB", (side, side))
            deep = file.mode.startswith("I;16")
            image = Image.fromarray((np.asarray(file) >> 8).astype(np.uint8)) if deep else file
            has_alpha = keeps_alpha or "transparency" in image.info
            image = image.convert("RGBA") if has_alpha else image
            image = image if keeps_alpha else image.convert("RGB")
    except Exception:  # Pillow's decoders raise errors of many kinds.
        return None
    size = min(image.width, side), min(image.height, side)
    return _picture(image.resize(size, Image.Resampling.BOX))


@cache
def grain() -> Picture:
    """Faint mottling for plain ground, on which no movement could be seen."""
    from PIL import Image

    random = np.random.default_rng(0)
    tone = sum(np.kron(random.random((n, n)), np.ones((128 // n,) * 2)) for n in (2, 32, 128))
    return _picture(Image.fromarray((255 - 18 * np.asarray(tone)).astype(np.uint8)))


def _picture(image: "Image") -> Picture:
    from PIL.Image import Resampling

    images = [image]
    while (size := images[-1].size) != (1, 1):
        images.append(
            images[-1].resize((max(size[0] // 2, 1), max(size[1] // 2, 1)), Resampling.BOX)
        )
    sizes = [np.array(each.convert("RGBA"))[::-1].copy() for each in images]
    for pixels in sizes if image.mode == "RGBA" else ():
        # The colour in a hole would show as a fringe round it.
        pixels[pixels[..., 3] == 0, :3] = sizes[-1][0, 0, :3]
    return Picture(tuple(sizes))
