"""How much of a user's meshes is drawn: what the computer keeps up with, spent where it shows."""

from statistics import median

import numpy as np

from ui.viewport.models.batches import Whole
from ui.viewport.models.scenery import SceneryModel
from ui.viewport.transforms import Array
from workbench.meshes.mesh import Singles

FEWEST, FIRST, MOST = 70_000, 160_000, 5_000_000  # Triangles for a car, and as many for a scene.
SLOW, QUICK = 0.026, 0.014  # Between these, the time of a frame changes nothing, s.
FRAMES = 5  # That are judged together, so that one hitch changes nothing either.
FINEST, COARSEST = 0.25, 24.0  # The error that is allowed on the screen, in pixels.
COPY_COST = 12  # Of placing a chunk, in triangles.


class Allowance:
    """The triangles that fit in a frame, by the time that the last ones took."""

    def __init__(self) -> None:
        self.triangles = float(FIRST)
        self._times: list[float] = []

    def count(self, seconds: float, drawn: int) -> None:
        self._times.append(seconds)
        if len(self._times) < FRAMES:
            return
        usual, self._times = median(self._times), []
        if usual > SLOW:
            self.triangles = max(self.triangles * max(0.9 * SLOW / usual, 0.5), FEWEST)
        elif usual < QUICK:  # A light view says little of how a heavy one would go.
            self.triangles = min(max(self.triangles, min(1.3 * self.triangles, 4 * drawn)), MOST)


class Chooser:
    """Picks a level for each chunk in view. It changes its mind slowly, so that little pops."""

    def __init__(self) -> None:
        self._pixels = FINEST

    def choose(
        self,
        model: SceneryModel,
        to_screen: Array,
        eye: Array,
        pixel_size: float,
        car: tuple[Array, float],
        triangles: float,
    ) -> tuple[Whole, Whole]:
        """Chunks, nearest first, and their levels. `car` is a ball within which all is exact."""
        planes = np.concatenate([to_screen[3] + to_screen[:3], to_screen[3] - to_screen[:3]])
        normals = planes[:, :3].astype(np.float32)
        from_eye = model.centres - (eye - model.origin).astype(np.float32)
        inside = normals @ from_eye.T + np.abs(normals) @ model.halves.T + planes[:, 3:]
        chunks = np.flatnonzero(inside.min(axis=0) >= 0.0)
        from_eye, halves = from_eye[chunks], model.halves[chunks]
        distances = _to_boxes(from_eye, halves)
        is_far = _to_boxes(from_eye - (car[0] - eye), halves) > car[1]
        errors, shapes = model.errors[chunks, 1:], model.shapes[chunks]
        spans = np.where(is_far, pixel_size * distances, -1.0)[:, None]

        def within(pixels: float) -> tuple[Whole, Whole, int]:
            levels = np.count_nonzero(errors <= pixels * spans, axis=1)
            counts = model.batches.counts[shapes, levels]
            return levels, counts, int(counts.sum() + COPY_COST * np.count_nonzero(counts))

        levels, counts, cost = within(self._pixels)
        while cost > triangles and self._pixels < COARSEST:
            self._pixels *= 1.2
            levels, counts, cost = within(self._pixels)
        while cost < 0.6 * triangles and self._pixels > FINEST:
            if (finer := within(self._pixels / 1.2))[2] > triangles:
                break
            self._pixels /= 1.2
            levels, counts, cost = finer
        shown = np.flatnonzero(counts)
        shown = shown[distances[shown].argsort()]
        return chunks[shown], levels[shown]


def _to_boxes(centres: Array | Singles, halves: Singles) -> Array:
    gaps = np.maximum(np.abs(centres) - halves, 0.0)
    return np.asarray(np.sqrt(np.einsum("ci,ci->c", gaps, gaps)))
