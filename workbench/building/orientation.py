"""Which way up a model stands, and which end is its front."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from physics.core.vectors import Vec3
from workbench.meshes.looks import Piece, WheelLooks
from workbench.meshes.wheels import Split
from workbench.storage.linked_model import taken_apart

# The angle about X that stands up a model with each axis up, the likeliest first.
UPS = {"y": 0.0, "z": -90.0, "-z": 90.0, "-y": 180.0}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_FRONT = re.compile(r"front|^(headl|bonnet|hood|grill|windsh|windscreen)|^(f[lr]|[lr]f)$")
_REAR = re.compile(r"rear(?!view)|^(back|tail|spoiler|exhaust|trunk)|^([rb][lr]|[lr]b|lr)$")


class Pose(NamedTuple):
    rotation: Vec3  # Unity's Euler angles.
    is_sure: bool  # Of which end is the front.


def pose_of(pieces: Sequence[Piece], up: str | None = None) -> Pose:
    """The first in which it stands on wheels; else the first with its longest side along Z."""
    tilts = [UPS[up]] if up else list(UPS.values())
    for rotation in (Vec3(tilt, yaw, 0.0) for tilt in tilts for yaw in (0.0, 90.0)):
        if (split := taken_apart(pieces, rotation))[1]:
            break
    else:
        split = taken_apart(pieces, rotation := _lying(pieces, tilts))
    named = _by_names(split)
    facing = named or _by_wheels(split[1]) + _by_height(split[0])
    return Pose(rotation if facing >= 0 else turned(rotation, 180.0), bool(named))


def _lying(pieces: Sequence[Piece], tilts: list[float]) -> Vec3:
    width, height, length = np.ptp(np.concatenate([piece.points for piece in pieces]), axis=0)
    tilt = tilts[1] if tilts[1:] and height > 1.5 * max(width, length) else tilts[0]
    return Vec3(tilt, 90.0 if width > (height if tilt % 180.0 else length) else 0.0, 0.0)


def turned(rotation: Vec3, degrees: float) -> Vec3:
    """About the vertical, which is the last of Unity's three turns."""
    return rotation._replace(y=(rotation.y + degrees) % 360.0)


# Each of these gives 1 if the front is at +Z, −1 if it is at −Z, and 0 if it cannot tell.


def _by_names(split: Split) -> int:
    """Those of the wheels, or else those of the body's parts."""
    body, wheels = split
    on_wheels = [(piece.name, wheel.hub.z) for wheel in wheels for piece in wheel.pieces]
    ends = [(piece.name, piece.points[:, 2].min(), piece.points[:, 2].max()) for piece in body]
    on_body = [(name, (low + high) / 2) for name, low, high in ends]
    span = [wheel.hub.z for wheel in wheels] or [z for _, *both in ends for z in both]
    middle, slack = (max(span) + min(span)) / 2, 0.2 * (max(span) - min(span))
    for places in (on_wheels, on_body):
        clear = ((name, z) for name, z in places if abs(z - middle) > slack)
        if votes := sum(_end_in(name) * (1 if z > middle else -1) for name, z in clear):
            return int(np.sign(votes))
    return 0


def _end_in(name: str) -> int:
    words = [word.lower() for word in _WORD.findall(name)]
    words += [a + b for a, b in pairwise(words)]  # As in F_L and HeadLight.
    return any(map(_FRONT.search, words)) - any(map(_REAR.search, words))


def _by_wheels(wheels: Sequence[WheelLooks]) -> int:
    """The rear has more rubber: more wheels, larger ones or wider ones."""
    if not wheels:
        return 0
    along = np.array([wheel.hub.z for wheel in wheels])
    widths = [np.ptp(np.concatenate([p.points[:, 0] for p in wheel.pieces])) for wheel in wheels]
    rubber = np.array([wheel.radius**2 for wheel in wheels]) * widths
    places = (along - along.min()) / (np.ptp(along) or 1.0)
    ahead, behind = rubber[places > 0.6].sum(), rubber[places < 0.4].sum()
    return int(behind > 1.08 * ahead) - int(ahead > 1.08 * behind)


def _by_height(body: Sequence[Piece]) -> int:
    """A bonnet is lower than a boot."""
    if not body:
        return 0
    points = np.concatenate([piece.points for piece in body])
    places = (points[:, 2] - points[:, 2].min()) / (np.ptp(points[:, 2]) or 1.0)
    low, margin = points[:, 1].min(), 0.08 * np.ptp(points[:, 1])
    ahead, behind = (points[end, 1].max(initial=low) for end in (places > 0.75, places < 0.25))
    return int(behind > ahead + margin) - int(ahead > behind + margin)
