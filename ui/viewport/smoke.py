"""Tyre smoke: a small pool of puffs that age on the car's clock, and so hang still in a pause."""

import numpy as np

from ui.viewport.mesh import ATTRIBUTE_SIZES, Mesh, quads
from ui.viewport.tyre_contacts import Step

MOST_PUFFS = 64  # Each covers many pixels, which software OpenGL pays for.
LIFE = 1.0  # s
SMOKING_SKID = 0.2
CARRIED = 0.45  # The share of the car's velocity that a puff sets off with.
CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))
PUFF = np.dtype(
    [("born", "f8"), ("start", "f8", 3), ("drift", "f8", 3), ("size", "f8"), ("skid", "f8")]
)


class Smoke:
    """A vertex lies at its puff's centre. Its detail is the corner, the radius and the opacity."""

    def __init__(self) -> None:
        self._puffs = np.zeros(MOST_PUFFS, PUFF)
        self._puffs["born"] = -np.inf
        self._made, self._owed, self._now = 0, 0.0, 0.0
        self._random = np.random.default_rng(0)

    def emit(self, step: Step) -> None:
        """The wheels take turns, at a rate that lets every puff live out its life."""
        seconds, self._now = min(step.time - self._now, LIFE), step.time
        smoking = [each for each in step.contacts.values() if each.skid > SMOKING_SKID]
        self._owed += seconds * MOST_PUFFS / LIFE * min(len(smoking) / 2, 1.0)
        while smoking and self._owed >= 1.0:
            contact, velocity = smoking[self._made % len(smoking)], np.array(step.velocity)
            early = seconds * self._random.random()  # Spreads the puffs along the step's path.
            swirl = contact.radius * self._random.uniform((-2.5, 0.3, -2.5), (2.5, 2.0, 2.5))
            start, drift = contact.point - early * velocity, CARRIED * velocity + swirl
            puff = step.time - early, start, drift, contact.radius, contact.skid
            self._puffs[self._made % MOST_PUFFS] = puff
            self._made, self._owed = self._made + 1, self._owed - 1.0

    @property
    def mesh(self) -> Mesh:
        puffs = self._puffs[self._now - self._puffs["born"] < LIFE]
        age = (self._now - puffs["born"]) / LIFE
        radius = puffs["size"] * (0.8 + 2.2 * np.sqrt(age))
        centre = puffs["start"] + puffs["drift"] * (LIFE * age * (1.0 - age / 2))[:, None]
        centre[:, 1] += 0.6 * radius
        vertices = np.zeros((len(puffs), 4, sum(ATTRIBUTE_SIZES)), np.float32)
        vertices[..., :3] = centre[:, None]
        vertices[..., -4:-2] = CORNERS
        vertices[..., -2] = radius[:, None]
        vertices[..., -1] = (puffs["skid"] * (1.0 - age) ** 1.5)[:, None]
        return quads(vertices)
