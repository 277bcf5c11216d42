"""What stands beside the road. It is only drawn: a car drives through all of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, pi, sqrt

import numpy as np

from physics.core.vectors import ZERO, Vec3
from physics.world.ground import Prop
from workbench.tracks import circuit

BARRIER_OFFSET, BARRIER_LENGTH = circuit.WIDTH / 2 + 8.0, 4.0  # m
TREE_TRIES, TREE_BELT = 620, (4.0, 60.0)  # How far behind the barriers trees stand, m.
STAND_LENGTH, STAND_OFFSET = 70.0, BARRIER_OFFSET + 3.0
_ROAD_X, _ROAD_Z = circuit.MIDDLE_LINE.T.copy()


@dataclass(frozen=True)
class Tree(Prop):
    height: float = 10.0
    is_conifer: bool = False
    shade: float = 0.5  # From 0 to 1, so that no two look alike.


@dataclass(frozen=True)
class Barrier(Prop):
    end: Vec3 = ZERO
    stripe: int = 0  # Counts along the road.
    is_in_bend: bool = False


@dataclass(frozen=True)
class Sign(Prop):
    """A board on two posts, read by a car with this heading."""

    text: str = ""
    heading: float = 0.0  # rad
    width: float = 5.0
    height: float = 2.2
    clearance: float = 1.3  # Beneath the board.
    paper: str = "#F7F7F2"
    ink: str = "#111317"


@dataclass(frozen=True)
class Stand(Prop):
    """Rows of seats along +z, which rise to the right for a `side` of 1 and to the left for −1."""

    length: float = STAND_LENGTH
    side: float = 1.0


def round_the_circuit() -> Iterator[Prop]:
    stands = [
        Stand(Vec3(side * STAND_OFFSET, 0.0, circuit.START_LINE.z + ahead), side=side)
        for side, ahead in ((-1.0, 45.0), (1.0, 75.0))
    ]
    yield from (*stands, *_barriers(), *_signs(), *_trees(stands))


def _gap_to_road(point: Vec3) -> float:
    x, z = _ROAD_X - point.x, _ROAD_Z - point.z
    return sqrt((x * x + z * z).min())


def _barriers() -> Iterator[Barrier]:
    for stretch in circuit.STRETCHES:
        for offset in (-BARRIER_OFFSET, BARRIER_OFFSET):
            length = stretch.length * (1.0 - offset / stretch.radius if stretch.radius else 1.0)
            joints = np.linspace(0.0, stretch.length, ceil(length / BARRIER_LENGTH) + 1).tolist()
            ends = pairwise(stretch.pose(distance, offset)[0] for distance in joints)
            for stripe, (start, end) in enumerate(ends):
                if min(map(_gap_to_road, (start, end))) > BARRIER_OFFSET - 0.5:
                    yield Barrier(start, end=end, stripe=stripe, is_in_bend=bool(stretch.radius))


def _signs() -> Iterator[Sign]:
    for sector in range(circuit.SECTORS):
        spot, heading = circuit.pose_at(sector * circuit.LENGTH / circuit.SECTORS)
        yield Sign(
            spot,
            text=f"SECTOR {sector + 1}" if sector else "START  ·  FINISH",
            heading=heading,
            width=circuit.WIDTH + 5.0,
            height=1.7,
            clearance=4.6,
            paper="#1B2230",
            ink="#FFFFFF",
        )
    for straight, bend in pairwise(circuit.STRETCHES):
        if not bend.radius:
            continue
        outside = -1.0 if bend.radius > 0.0 else 1.0
        for metres in (50, 100):
            if not straight.radius and straight.length > metres + 5.0:
                spot, heading = straight.pose(straight.length - metres, outside * 11.0)
                yield Sign(
                    spot, text=str(metres), heading=heading, width=3.0, height=1.8, clearance=0.6
                )
        for share in (0.3, 0.55, 0.8):
            spot, heading = bend.pose(share * bend.length, outside * (BARRIER_OFFSET + 1.0))
            yield Sign(
                spot,
                text=">>>" if outside < 0.0 else "<<<",
                heading=heading + outside * pi / 5,  # Turned to face a car that is coming.
                width=4.6,
                height=1.7,
                paper="#F4BC02",
            )


def _trees(stands: list[Stand]) -> Iterator[Tree]:
    random = np.random.default_rng(0)
    for place, depth, size, kind, shade in random.random((TREE_TRIES, 5)).tolist():
        near, far = TREE_BELT
        offset = (BARRIER_OFFSET + near + (far - near) * depth**2.5) * (-1) ** round(1e4 * place)
        spot, _ = circuit.pose_at(place * circuit.LENGTH, offset)
        is_in_stand = any(
            abs(spot.z - each.position.z) < each.length / 2 + 5.0
            and abs(spot.x - each.position.x) < 16.0
            for each in stands
        )
        if _gap_to_road(spot) > BARRIER_OFFSET + 3.0 and not is_in_stand:
            yield Tree(spot, height=7.0 + 7.0 * size, is_conifer=kind < 0.55, shade=shade)
