"""What the track did to a drive. A text is empty where the track is not the cause."""

from itertools import product
from math import acos, atan2, cos, degrees, sin

import numpy as np

from physics.core.vectors import UP, ZERO, Vec3, along, length, scale
from physics.parts.probes import bounds_of, probes_of
from physics.world.ground import Hit, Terrain, cast_ray
from workbench.analysis.manoeuvres.trial import ROLLED, G, first
from workbench.common.sentences import kmh
from workbench.doctor.complaints import bouncing, pulling
from workbench.doctor.complaints.drive_log import DriveLog

KNOCK, KNOCK_SECONDS = 2.0, 0.06  # A change of speed that no tyre makes so fast, m/s.
CRASH, MOST_KNOCKS = 5.0, 20  # The first is in m/s.
SLIPPERY = 0.75  # Of the grip on asphalt.
LEVEL = 1.0  # °
BUMP = 0.025  # m


def _beneath(drive: DriveLog, terrain: Terrain, step: int) -> tuple[float, Hit]:
    """The ground's height, which is minus infinity where there is none."""
    start = along(Vec3(*(float(drive[axis][step]) for axis in ("px", "py", "pz"))), UP, 0.5)
    hit = cast_ray(terrain.near(start, 100.0), start, scale(UP, -1.0), 1e4)
    return start.y - float(hit.distance), hit


def unevenness(drive: DriveLog, terrain: Terrain, step: int) -> float:
    """How much the ground's height changed in the second around this step, m."""
    around = np.linspace(step - drive.steps(0.7), step + drive.steps(0.3), 40).astype(int)
    steps = np.unique(around.clip(0, len(drive) - 1)).tolist()
    return float(np.nan_to_num(np.ptp([_beneath(drive, terrain, each)[0] for each in steps])))


def _changes_of_speed(drive: DriveLog) -> tuple[np.ndarray, np.ndarray]:
    """Level, and vertical, over the moment that follows each step."""
    later = np.minimum(np.arange(len(drive)) + drive.steps(KNOCK_SECONDS), len(drive) - 1)
    x, y, z = (drive[axis][later] - drive[axis] for axis in ("vx", "vy", "vz"))
    return np.hypot(x, z), np.abs(y)


def first_knock(drive: DriveLog, terrain: Terrain) -> int | None:
    level, vertical = _changes_of_speed(drive)
    touches = drive.felt(drive["body_contact"], 3 * KNOCK_SECONDS) > 0.0
    is_upright = np.maximum(np.abs(drive["roll"]), np.abs(drive["pitch"])) < ROLLED / 3
    steps = np.flatnonzero((level > np.maximum(KNOCK, vertical)) & touches & is_upright)
    spaced = steps[np.diff(steps, prepend=-len(drive)) > 1][:MOST_KNOCKS].tolist()
    # Scripts may stop a body that lies on the ground as suddenly. Rays may miss a scene's posts.
    return next(
        (
            s
            for s in spaced
            if _is_blocked(drive, terrain, s)
            or (terrain.is_scene and level[s : s + drive.steps(0.1)].max() > CRASH)
        ),
        None,
    )


def _is_blocked(drive: DriveLog, terrain: Terrain, step: int) -> bool:
    """Whether something steep stands beside the body, where the push came from."""
    later = min(step + drive.steps(KNOCK_SECONDS), len(drive) - 1)
    way = atan2(*(drive[axis][step] - drive[axis][later] for axis in ("vx", "vz")))
    box = bounds_of(probes_of(drive.started.colliders, ZERO))
    x, y, z = (float(drive[axis][later]) for axis in ("px", "py", "pz"))
    reach = length(box.centre) + length(box.half_size) + 1.0
    ground = terrain.near(Vec3(x, y, z), reach + 1.0)
    for angle, share in product(np.linspace(way - 1.2, way + 1.2, 17), (-0.9, 0.0, 0.9)):
        start = Vec3(x, y + box.centre.y + share * box.half_size.y, z)
        hit = cast_ray(ground, start, Vec3(sin(angle), 0.0, cos(angle)), reach)
        if hit.distance <= reach and hit.normal.y < 0.7:
            return True
    return False


def collision(drive: DriveLog, step: int) -> str:
    change = float(_changes_of_speed(drive)[0][step : step + drive.steps(0.3)].max())
    return (
        "The body struck something at "
        + kmh(drive["speed"][step])
        + ", which changed its velocity by "
        + kmh(change)
        + f" at {change / KNOCK_SECONDS / G:.0f} g. No setting of the car avoids an obstacle."
    )


def ramp(drive: DriveLog, terrain: Terrain, step: int) -> str:
    """Empty where the ground is flat, so that the car threw itself."""
    if (rise := unevenness(drive, terrain, step)) < BUMP:
        return ""
    flight = first(~drive.in_the_air[step:]) or len(drive) - step
    text = f"It was in the air for {flight * drive.dt:.1f} s from " + kmh(drive["speed"][step])
    if rise > 1e6:
        return text + ". It drove off the edge: there is no collider beneath it."
    return text + (
        f". The cause is the track, whose height changes by {rise:.2f} m there: at that speed the "
        "ground falls away faster than the car can."
    )


def slippery_surface(drive: DriveLog, terrain: Terrain, step: int) -> str:
    """The rear wheels tell, for an aid may take grip from the front.

    A script that changes the friction curves with the surface leaves `grip` alone, and is missed.
    """
    wheels = drive.wheels[max(step - drive.steps(0.3), 0) : step + drive.steps(0.3)]
    rear = wheels[:, drive.on("rear")]
    grips = rear["grip"][rear["grounded"] > 0.0]
    if not (drive.has_tyres and len(grips)) or grips.mean() >= SLIPPERY:
        return ""
    height, hit = _beneath(drive, terrain, step)
    name = terrain.surfaces[hit.surface].name if np.isfinite(height) else "the ground"
    return (
        "At "
        + kmh(drive["speed"][step])
        + f" it was on {name}, where its tyres have {grips.mean():.0%} of their grip on asphalt. "
        "The cause is the surface, not the car."
    )


def rough_ground(drive: DriveLog, terrain: Terrain, step: int) -> str:
    ratio = bouncing.least_damping(drive)
    rise = max(unevenness(drive, terrain, step + drive.steps(later)) for later in (0.0, 1.0))
    if rise < BUMP or not bouncing.UNDERDAMPED <= ratio < np.inf:
        return ""
    return (
        "At "
        + kmh(drive["speed"][step])
        + f" it crossed ground whose height changes by {100 * rise:.0f} cm. With {ratio:.2f} of "
        "critical damping it does not bounce by itself, so the cause is the track."
    )


def slope(drive: DriveLog, terrain: Terrain, step: int) -> str:
    height, hit = _beneath(drive, terrain, min(step + drive.steps(1.0), len(drive) - 1))
    if not np.isfinite(height) or (angle := degrees(acos(min(hit.normal.y, 1.0)))) < LEVEL:
        return ""
    return (
        f"With the steering centred it turned {pulling.size(drive):.1f}° in 100 m, on ground that "
        f"slopes by {angle:.1f}°. Try it on the level before you change the car."
    )
