"""Which wheel is which, from positions alone: names and file order say nothing dependable."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from physics.parts.wheel import Wheel


class Corner(NamedTuple):
    axle: int  # 0 is the foremost.
    is_front: bool  # Clearly ahead of the middle of the wheelbase; every other wheel is rear.
    side: int  # −1 left, 0 on the centre line, 1 right.
    tag: str  # The prefix of its telemetry channels: fl, fr, ml, m2r, rl, …
    label: str


def corners(wheels: Sequence[Wheel]) -> list[Corner]:
    if not wheels:
        return []
    mounts = [wheel.mount for wheel in wheels]
    xs, zs = [mount.x for mount in mounts], [mount.z for mount in mounts]
    span = max(max(zs) - min(zs), max(xs) - min(xs))
    slack = 0.1 * span  # Wheels closer than this along the car share an axle.
    lines: list[float] = []
    for z in sorted(zs, reverse=True):
        if not lines or lines[-1] - z > slack:
            lines.append(z)
    found = []
    seen: Counter[str] = Counter()
    for x, z in zip(xs, zs, strict=True):
        axle = sum(line >= z for line in lines) - 1
        across = x - (max(xs) + min(xs)) / 2
        side = 0 if abs(across) <= 0.01 * span else 1 if across > 0 else -1
        tag, label = _axle_name(axle, len(lines))
        tag, label = tag + "crl"[side], label + ("", " right", " left")[side]
        seen[tag] += 1
        if seen[tag] > 1:  # Twin tyres.
            tag, label = f"{tag}{seen[tag]}", f"{label} {seen[tag]}"
        is_front = lines[axle] > (max(zs) + min(zs)) / 2 + slack
        found.append(Corner(axle, is_front, side, tag, label))
    return found


def _axle_name(axle: int, count: int) -> tuple[str, str]:
    if axle == count - 1:
        return "r", "Rear"
    if axle == 0:
        return "f", "Front"
    return ("m", "Middle") if count == 3 else (f"m{axle}", f"Middle {axle}")


AXLE_SELECTORS = ("all", "front", "rear")
SELECTORS = (*AXLE_SELECTORS, "left", "right")


def selected(wheels: Sequence[Wheel], selector: str) -> list[int]:
    """The indices of the wheels that one of `SELECTORS` names."""
    return [
        index
        for index, corner in enumerate(corners(wheels))
        if {
            "all": True,
            "front": corner.is_front,
            "rear": not corner.is_front,
            "left": corner.side < 0,
            "right": corner.side > 0,
        }[selector]
    ]
