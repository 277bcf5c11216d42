"""Ribbons of rubber, in a ring buffer whose newest piece replaces its oldest."""

from typing import NamedTuple

import numpy as np

from physics.core.vectors import ZERO, Vec3, add, cross, dot, length, scale, sub, unit
from ui.viewport.mesh import ATTRIBUTE_SIZES, Mesh, quads
from ui.viewport.proportions import TYRE_WIDTH
from ui.viewport.tyre_contacts import Contact

MOST_PIECES = 4096
SHORTEST_PIECE = 0.6  # In tyre radii. Short steps would otherwise use the buffer up.


class _End(NamedTuple):
    contact: Contact
    to_edge: Vec3 = ZERO  # Until the ribbon has a direction.


class SkidMarks:
    """A vertex's detail is its side of the ribbon, as ±1, and the skid there."""

    def __init__(self) -> None:
        self._pieces = np.zeros((MOST_PIECES, 4, sum(ATTRIBUTE_SIZES)), np.float32)
        self._times = np.full(MOST_PIECES, np.nan)  # NaN for an empty place.
        self._laid, self._shown_until = 0, np.inf
        self._ends: dict[int, _End] = {}
        self._mesh: Mesh | None = None

    @property
    def mesh(self) -> Mesh:
        self._mesh = self._mesh or quads(self._pieces[self._times <= self._shown_until])
        return self._mesh

    def lift(self) -> None:
        """Ends every ribbon, so that none follows a car that has jumped."""
        self._ends = {}

    def show_until(self, time: float) -> None:
        if time != self._shown_until:
            self._shown_until, self._mesh = time, None

    def erase_after(self, time: float) -> None:
        later = self._times > time
        self._times[later] = np.nan
        self._laid, self._mesh = self._laid - int(later.sum()), None
        self.lift()

    def lay(self, contacts: dict[int, Contact], time: float) -> None:
        self._ends = {
            wheel: self._extend(self._ends.get(wheel), contact, time)
            for wheel, contact in contacts.items()
        }

    def _extend(self, end: _End | None, contact: Contact, time: float) -> _End:
        if end is None:
            return _End(contact)
        travel = sub(contact.point, end.contact.point)
        if abs(dot(travel, contact.normal)) > contact.radius:  # Over an edge.
            return _End(contact)
        across = cross(contact.normal, travel)
        if length(across) < SHORTEST_PIECE * contact.radius:
            return end
        to_edge = scale(unit(across), TYRE_WIDTH * contact.radius / 2)
        # A ribbon that doubles back would twist if it kept its last edge.
        last_edge = end.to_edge if dot(end.to_edge, to_edge) > 0.0 else to_edge
        self._times[self._laid % MOST_PIECES] = time
        piece = self._pieces[self._laid % MOST_PIECES]
        piece[:] = [
            (*add(at.point, scale(edge, side)), *at.normal, 0, 0, 0, side, at.skid, 0, 0)
            for at, edge in ((end.contact, last_edge), (contact, to_edge))
            for side in (-1.0, 1.0)
        ]
        self._laid, self._mesh = self._laid + 1, None
        return _End(contact, to_edge)
