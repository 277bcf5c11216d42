"""Tells a model's wheels from its body. Y is up and the axles lie along X."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physics.core.vectors import Vec3
from physics.parts.mass import Floats
from workbench.meshes.looks import Piece, WheelLooks, moved
from workbench.meshes.parts import Mask, Parts

FEWEST_POINTS = 12
MOST_TYRES = 256  # The largest round parts that are looked at.
Split = tuple[tuple[Piece, ...], tuple[WheelLooks, ...]]


class _Tyre(NamedTuple):
    """The room that a wheel takes."""

    left: float
    right: float
    y: float
    z: float
    radius: float
    reach: float  # Of its farthest point from the axle.

    @property
    def hub(self) -> Floats:
        return np.array([(self.left + self.right) / 2, self.y, self.z])


def split_wheels(pieces: Sequence[Piece]) -> Split:
    """The body, and the wheels that their shape gives away: front first, then left first."""
    best: Split = tuple(pieces), ()
    if not any(len(piece.mesh.triangles) for piece in pieces):
        return best
    for split in (False, True):
        parts = Parts(pieces, split=split)
        if len(tyres := _paired(_tyres(parts, _on_the_ground(parts)))) > len(best[1]):
            best = _taken_apart(parts, tyres, [None] * len(tyres))
        if len(best[1]) >= 4:
            break
    return best


def wheels_at(pieces: Sequence[Piece], hubs_and_radii: Sequence[tuple[Vec3, float]]) -> Split:
    """The body, and a wheel for each hub that has something round about it."""
    body, wheels = tuple(pieces), dict[int | None, WheelLooks]()
    hubs = np.array([hub for hub, _ in hubs_and_radii], np.float64).reshape(-1, 3)
    for split in (False, True):
        if len(wheels) == len(hubs) or not any(len(piece.mesh.triangles) for piece in body):
            break
        parts = Parts(body, split=split)
        # Along the ground, because a hub's height says little.
        away = np.linalg.norm(parts.centres[:, None, ::2] - hubs[:, ::2], axis=2)
        nearest, found = away.argmin(axis=1), dict[int | None, _Tyre]()
        for index, (_, radius) in enumerate(hubs_and_radii):
            near = (nearest == index) & _is_near(parts, hubs[index], radius)
            if index not in wheels and (tyres := _tyres(parts, near, slack=1.5)):
                found[index] = tyres[0]
        if found:
            body, more = _taken_apart(parts, list(found.values()), list(found))
            wheels |= {wheel.index: wheel for wheel in more}
    return body, tuple(wheels[index] for index in range(len(hubs)) if index in wheels)


def _on_the_ground(parts: Parts) -> Mask:
    """Those of a wheel's size that reach down as far as the car does."""
    radii, length = parts.sizes[:, 1] / 2, parts.high[:, 2].max() - parts.low[:, 2].min()
    is_low = parts.low[:, 1] - parts.low[:, 1].min() <= 0.35 * radii
    return np.asarray(is_low & (radii >= 0.02 * length) & (radii <= 0.3 * length))


def _is_near(parts: Parts, hub: Floats, radius: float) -> Mask:
    """Generous, since many a WheelCollider is only roughly the size of its mesh."""
    radii = parts.sizes[:, 1] / 2
    room = np.maximum(radii, radius)[:, None] * (1.2, 1.6, 0.7)
    is_close = (np.abs(parts.centres - hub) <= room).all(axis=1)
    return np.asarray(is_close & (radii >= 0.45 * radius) & (radii <= 2.0 * radius))


def _tyres(parts: Parts, among: Mask, slack: float = 1.0) -> list[_Tyre]:
    """The round ones, largest first. What lies in a larger one, or beside its twin, joins that."""
    width, height, length = parts.sizes.T
    among = among & (parts.counts >= FEWEST_POINTS) & (height > 0.0) & (width < 1.5 * height)
    reaches = parts.reaches(
        parts.centres, among & (np.abs(length - height) <= 0.15 * slack * height)
    )
    round_ones = np.flatnonzero(reaches <= (1.0 + 0.18 * slack) * height / 2)
    tyres: list[_Tyre] = []
    for part in round_ones[np.argsort(-height[round_ones], kind="stable")][:MOST_TYRES]:
        across = parts.low[part, 0], parts.high[part, 0]
        new = _Tyre(
            *map(float, (*across, *parts.centres[part, 1:], height[part] / 2, reaches[part]))
        )
        for old in [each for each in tyres if _are_one(each, new)]:
            tyres.remove(old)
            new = _joined(old, new)
        tyres.append(new)
    return sorted(tyres, key=lambda tyre: -tyre.radius)


def _are_one(a: _Tyre, b: _Tyre) -> bool:
    radius, gap = max(a.radius, b.radius), max(a.left - b.right, b.left - a.right)
    in_line = np.hypot(a.y - b.y, a.z - b.z) < 0.3 * radius
    return bool(np.linalg.norm(a.hub - b.hub) < radius or (in_line and gap < 0.4 * radius))


def _joined(a: _Tyre, b: _Tyre) -> _Tyre:
    larger = max(a, b, key=lambda tyre: tyre.radius)
    if min(a.radius, b.radius) < 0.9 * larger.radius:
        return larger
    return larger._replace(left=min(a.left, b.left), right=max(a.right, b.right))


def _paired(tyres: list[_Tyre]) -> list[_Tyre]:
    def are_partners(a: _Tyre, b: _Tyre) -> bool:
        is_across = abs(a.left + a.right - b.left - b.right) / 2 > a.radius
        is_alike = abs(a.radius - b.radius) <= 0.1 * max(a.radius, b.radius)
        return is_across and is_alike and abs(a.z - b.z) <= 0.3 * a.radius

    axles = {a: [b.z for b in tyres if are_partners(a, b)] for a in tyres}
    paired = [tyre for tyre in tyres if axles[tyre]]
    return sorted(paired, key=lambda tyre: (-max(tyre.z, *axles[tyre]), tyre.left))


def _taken_apart(parts: Parts, tyres: list[_Tyre], indices: Sequence[int | None]) -> Split:
    is_body, wheels = np.ones(len(parts.counts), bool), []
    for tyre, index in zip(tyres, indices, strict=True):
        turning = _turning_with(parts, tyre, is_body)
        is_body &= ~turning
        to_origin = np.eye(4)
        to_origin[:3, 3] = -tyre.hub
        own = moved(parts.taken(turning), to_origin)
        wheels.append(WheelLooks(own, Vec3(*tyre.hub.tolist()), tyre.radius, index))
    return parts.taken(is_body), tuple(wheels)


def _turning_with(parts: Parts, tyre: _Tyre, among: Mask) -> Mask:
    """The tyre and what lies in it: rim, cap, disc, spokes and nuts, but no brake caliper."""
    margin, reach = 0.5 * tyre.radius, 1.03 * tyre.reach
    off_centre = np.hypot(*(parts.centres - tyre.hub)[:, 1:].T)
    between = (parts.low[:, 0] >= tyre.left - margin) & (parts.high[:, 0] <= tyre.right + margin)
    is_small = parts.sizes[:, 1:].max(axis=1) < 0.3 * tyre.radius
    reaches = parts.reaches(tyre.hub, among & between & (off_centre <= 1.1 * reach))
    inside = reaches <= 1.1 * reach  # The blocks of a tread may stand proud of the tyre.
    _, kinds, repeats = np.unique(parts.counts[inside], return_inverse=True, return_counts=True)
    is_repeated = np.zeros_like(inside)
    is_repeated[inside] = repeats[kinds] >= 3
    is_centred = off_centre < 0.15 * tyre.radius
    return np.asarray(is_repeated | ((reaches <= reach) & (is_centred | is_small)))
