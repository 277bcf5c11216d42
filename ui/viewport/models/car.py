"""A car's own body and wheels."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from physics.core.vectors import Vec3
from ui.viewport.models.batches import Batches, Whole, batched
from ui.viewport.models.levels import exact_level, levels_from
from ui.viewport.models.materials import Palette
from ui.viewport.models.triangles import MOST_TRIANGLES, POSITION, triangles_of
from workbench.meshes.looks import CarLooks

GROWTH = 1.3  # Small steps, because a car is seen from close by.
ENOUGH = 5000  # Triangles that any computer draws quickly.
SEAT = 0.72  # Where the bonnet camera is, from 0 at the tail to 1 at the nose.


@dataclass(frozen=True, eq=False)
class CarModel:
    looks: CarLooks
    batches: Batches  # The body is the first shape, and the wheels follow.
    low: Vec3  # The corners of the body's box.
    high: Vec3
    seat: Vec3  # Above all that lies ahead of it.
    choices: Whole  # Rows of each shape's level, from the finest to the coarsest.

    def levels_within(self, triangles: float) -> Whole:
        totals = self.batches.counts[np.arange(self.choices.shape[1]), self.choices].sum(axis=1)
        return np.asarray(self.choices[min(int((totals > triangles).sum()), len(totals) - 1)])


@lru_cache(maxsize=4)  # A, B and their ghosts often wear the same one.
def car_model(looks: CarLooks) -> CarModel | None:
    """None where our generic body stands in."""
    if looks.triangles > MOST_TRIANGLES:
        return None
    parts = [looks.body, *(wheel.pieces for wheel in looks.wheels)]
    palette = Palette(piece for pieces in parts for piece in pieces)
    exact = [exact_level(triangles_of(pieces, palette)) for pieces in parts]
    if not len(points := exact[0].vertices[:, POSITION]):
        return None
    is_light = looks.triangles <= ENOUGH
    shapes = [[each] if is_light else levels_from(each, GROWTH)[:-1] for each in exact]
    batches = batched(shapes, palette.materials)
    errors = np.unique(batches.errors[np.isfinite(batches.errors)])
    choices = (batches.errors <= errors[:, None, None]).sum(axis=-1) - 1
    low, high = Vec3(*points.min(axis=0).tolist()), Vec3(*points.max(axis=0).tolist())
    along = low.z + SEAT * (high.z - low.z)
    bonnet = float(points[points[:, 2] >= min(along, high.z), 1].max())
    seat = Vec3((low.x + high.x) / 2, bonnet + 0.2 * (high.y - low.y), along)
    return CarModel(looks, batches, low, high, seat, choices)
