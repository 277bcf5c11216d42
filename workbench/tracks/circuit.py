"""The circuit: its middle line, and the road, kerbs and paint that follow from that."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import copysign, cos, degrees, radians, sin

import numpy as np

from physics.core.vectors import ZERO, Vec3, add, along
from physics.world.ground import SURFACE_INDEX, Form, GroundShape, shape

WIDTH = 14.0  # m
KERB_WIDTH, KERB_HEIGHT = 1.4, 0.035
LINE_WIDTH = 0.25
DASH_LENGTH, DASH_PITCH = 3.0, 9.0
SECTORS = 3
_OVERLAP = 0.02  # So that no joint has a gap, m.
START_LINE = Vec3(0.0, 0.0, -2600.0)  # It is crossed along +z.


@dataclass(frozen=True)
class Stretch:
    start: Vec3
    heading: float  # rad
    length: float
    radius: float = 0.0  # Positive bends right; 0 is straight.

    def pose(self, distance: float, right: float = 0.0) -> tuple[Vec3, float]:
        """The point and the heading this far along, and this far to the right."""
        if not self.radius:
            point, heading = along(self.start, _ahead(self.heading), distance), self.heading
            return along(point, _right(heading), right), heading
        centre = along(self.start, _right(self.heading), self.radius)
        heading = self.heading + distance / self.radius
        return along(centre, _right(heading), right - self.radius), heading

    def strip(
        self, form: Form, right: float, width: float, height: float = 0.0, surface: str = "Asphalt"
    ) -> GroundShape:
        middle, heading = self.pose(self.length / 2, right)
        radius = self.radius and self.radius - right
        length = self.length * (radius / self.radius if radius else 1.0) + _OVERLAP
        turn = Vec3(0.0, degrees(heading), 0.0)
        return shape(
            form, middle, Vec3(width, height, length), turn, SURFACE_INDEX[surface], radius
        )


def _ahead(heading: float) -> Vec3:
    return Vec3(sin(heading), 0.0, cos(heading))


def _right(heading: float) -> Vec3:
    return Vec3(cos(heading), 0.0, -sin(heading))


def _laid(west: float, home: float) -> list[Stretch]:
    """Straights by their length, and bends by their angle in degrees and their radius."""
    plan = [170.0, (90, 50), 80.0, (70, 60), (-70, 40), 50.0, (135, 25), 110.0, (-45, 80), 70.0]
    plan += [(90, 35), west, (90, 45), home]
    stretches, point, heading = [], START_LINE, 0.0
    for piece in plan:
        if isinstance(piece, tuple):
            angle, radius = piece
            stretch = Stretch(point, heading, radians(abs(angle)) * radius, copysign(radius, angle))
        else:
            assert isinstance(piece, float)
            stretch = Stretch(point, heading, piece)
        stretches.append(stretch)
        point, heading = stretch.pose(stretch.length)
    return stretches


def _closed() -> list[Stretch]:
    """The last two straights take up whatever gap is left."""
    end, _ = _laid(0.0, 0.0)[-1].pose(0.0)
    return _laid(float(end.x - START_LINE.x), float(START_LINE.z - end.z))


STRETCHES = _closed()
LENGTH = sum(stretch.length for stretch in STRETCHES)


_STARTS = list(accumulate((stretch.length for stretch in STRETCHES), initial=0.0))


def pose_at(distance: float, right: float = 0.0) -> tuple[Vec3, float]:
    """The point and the heading this far round the lap, and this far to the right."""
    index = bisect_right(_STARTS, distance) - 1
    return STRETCHES[index].pose(distance - _STARTS[index], right)


def _middle_line() -> np.ndarray[tuple[int, int], np.dtype[np.float64]]:
    distances = np.linspace(0.0, LENGTH, round(LENGTH), endpoint=False).tolist()
    return np.array([pose_at(distance)[0][::2] for distance in distances])


MIDDLE_LINE = _middle_line()  # x and z, about a metre apart.


def solids() -> Iterator[GroundShape]:
    (left, near), (right, far) = MIDDLE_LINE.min(axis=0), MIDDLE_LINE.max(axis=0)
    middle, size = (
        Vec3((left + right) / 2, 0.0, (near + far) / 2),
        Vec3(right - left, 0.0, far - near),
    )
    yield shape(
        Form.PATCH, middle, add(size, Vec3(240.0, 0.0, 240.0)), ZERO, SURFACE_INDEX["Grass"]
    )
    for stretch in STRETCHES:
        yield stretch.strip(Form.PATCH, 0.0, WIDTH)
        for side in (-1, 1) if stretch.radius else ():
            offset = side * (WIDTH + KERB_WIDTH) / 2
            yield stretch.strip(Form.RIDGE, offset, KERB_WIDTH, KERB_HEIGHT, "Concrete")


def _mark(distance: float, right: float, width: float, length: float) -> GroundShape:
    centre, heading = pose_at(distance % LENGTH, right)
    return shape(Form.PATCH, centre, Vec3(width, 0.0, length), Vec3(0.0, degrees(heading), 0.0))


def paint() -> Iterator[GroundShape]:
    for stretch in STRETCHES:
        for side in (-1, 1):
            yield stretch.strip(Form.PATCH, side * (WIDTH / 2 - LINE_WIDTH), LINE_WIDTH)
    for distance in np.arange(DASH_PITCH, LENGTH - 40.0, DASH_PITCH).tolist():
        yield _mark(distance, 0.0, 0.16, DASH_LENGTH)
    for sector in range(1, SECTORS):
        yield _mark(sector * LENGTH / SECTORS, 0.0, WIDTH, 0.4)
    for back, right in ((26.5, 0.0), (18.0, -4.0), (18.0, 4.0), (9.5, 0.0)):  # The grid's boxes.
        yield _mark(-back, right, 3.2, 0.2)
        yield from (_mark(-back - 0.9, right + side, 0.2, 2.0) for side in (-1.5, 1.5))
    for square in range(int(WIDTH)):  # A chequered start line.
        centre = add(START_LINE, Vec3(square + 0.5 - WIDTH / 2, 0.0, square % 2 - 0.5))
        yield shape(Form.PATCH, centre, Vec3(1.0, 0.0, 1.0))
