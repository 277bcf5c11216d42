"""Finds what went wrong in a user's drive, and tells the track's doing from the car's."""

from collections.abc import Callable, Iterator
from functools import partial
from math import degrees
from typing import NamedTuple

import numpy as np

from physics.world.ground import Terrain
from workbench.analysis.manoeuvres.trial import ROLLED, SPUN, G, first
from workbench.common.sentences import kmh
from workbench.doctor.complaints import (
    bouncing,
    ground,
    pulling,
    sliding,
    stopping,
    tipping,
    turning,
)
from workbench.doctor.complaints.case import Case, Reading
from workbench.doctor.complaints.drive_log import DriveLog

AFTERMATH = 3.0  # What starts this soon after a crash, a jump or a slide is part of it, s.
FIRST_SIGNS = 1.5  # s
MOST_EVENTS = 3
FALL = 0.3  # m


class Event(NamedTuple):
    name: str
    title: str
    step: int
    read: Callable[[Case], Reading]
    upsets: bool = False  # What follows it is no fault of its own.
    build_up: int = 0  # The steps before it in which it was already too late.


def events_in(drive: DriveLog, terrain: Terrain) -> list[Event]:
    """The gravest, in the order in which they happened."""
    found = list(_events(drive, terrain))

    def follows(event: Event, other: Event) -> bool:
        if event.name in ("roll", "hit") or (event.name, other.name) == ("bottoming", "jump"):
            return False
        # Its first signs come a moment before it, as when the outer springs give out in a roll.
        early = 0.0 if event.upsets or other.name == "hit" else FIRST_SIGNS
        since = (event.step - other.step) * drive.dt
        return other.upsets and other is not event and -early <= since <= AFTERMATH

    over = next((each.step for each in found if each.name == "roll"), len(drive))
    own = [e for e in found if e.step <= over and not any(follows(e, other) for other in found)]
    return sorted(own[:MOST_EVENTS], key=lambda event: event.step)


def _events(drive: DriveLog, terrain: Terrain) -> Iterator[Event]:
    """The gravest first."""
    knock, jump = (
        ground.first_knock(drive, terrain),
        drive.onset(drive.in_the_air & drive.is_driving, 0.25),
    )
    if (over := first(drive.is_over)) is not None:
        read = _roll(drive, terrain, over, knock, jump)
        yield Event("roll", "It rolled over", over, read, True, over - _lifts(drive, over))
    if knock is not None:
        yield Event("hit", "It hit something", knock, _said(ground.collision(drive, knock)), True)

    def on_grip(step: int, read: Callable[[Case], Reading]) -> Callable[[Case], Reading]:
        return _said(text) if (text := ground.slippery_surface(drive, terrain, step)) else read

    is_down = ~drive.in_the_air & drive.is_driving
    if (step := drive.onset((drive.tail > sliding.SLIDING) & is_down, 0.25)) is not None:
        title = (
            "It spun"
            if drive.tail[step : step + drive.steps(AFTERMATH)].max() > degrees(SPUN)
            else "It slid"
        )
        yield Event("slide", title, step, on_grip(step, sliding.read), True)
    if jump is not None:
        read = _said(text) if (text := ground.ramp(drive, terrain, jump)) else bouncing.read
        yield Event("jump", "It left the ground", jump, read, True)
    if (step := _runs_wide(drive)) is not None:
        read = on_grip(step, partial(turning.read, blames_speed=True))
        yield Event("wide", "It ran wide", step, read)
    if (step := drive.onset(drive.locked() & stopping.braking(drive), 0.4)) is not None:
        yield Event("lock", "Its wheels locked", step, on_grip(step, stopping.read_lock_up))
    has_landed = np.arange(len(drive)) >= (jump or 0)  # A ramp's foot is part of the jump.
    if (step := first(drive.on_the_stops & drive.is_driving & has_landed)) is not None:
        yield Event("bottoming", "It bottomed out", step, bouncing.read_bottoming)
    elif (step := _bounces(drive)) is not None:
        read = _said(text) if (text := ground.rough_ground(drive, terrain, step)) else bouncing.read
        yield Event("bounce", "It bounced", step, read)
    if (step := drive.onset(drive.spinning(), 1.0)) is not None and (
        text := ground.slippery_surface(drive, terrain, step)
    ):
        yield Event("wheelspin", "Its wheels spun", step, _said(text))
    if (step := _pulls(drive)) is not None:
        read = _said(text) if (text := ground.slope(drive, terrain, step)) else pulling.read
        yield Event("pull", "It pulled to one side", step, read)


def _said(text: str) -> Callable[[Case], Reading]:
    return lambda _: Reading(text)


def _lifts(drive: DriveLog, over: int) -> int:
    tilt = np.maximum(np.abs(drive["roll"]), np.abs(drive["pitch"]))[:over]
    return int(np.flatnonzero(tilt < ROLLED / 6).max(initial=0))


def _roll(
    drive: DriveLog, terrain: Terrain, over: int, knock: int | None, jump: int | None
) -> Callable[[Case], Reading]:
    text = "It went over at " + kmh(drive["speed"][over])
    if knock is not None and 0 <= (over - knock) * drive.dt <= AFTERMATH:
        return _said(text + f", {(over - knock) * drive.dt:.1f} s after the collision threw it.")
    lifts = _lifts(drive, over)
    if jump is not None and jump < over and drive.in_the_air[jump:over].mean() > 0.5:
        lifts = jump
    hardest = drive.cornering[max(lifts - drive.steps(1.0), 0) : lifts + 1].max()
    if (rise := ground.unevenness(drive, terrain, lifts)) > FALL and hardest < 0.5:
        height = f"changes height by {rise:.1f} m" if rise < 1e6 else "ends"
        return _said(text + f". The cause is the track, which {height} there, and no bend.")
    return tipping.read


def _runs_wide(drive: DriveLog) -> int | None:
    is_steered = (np.abs(drive["steer"]) > 0.3) & (drive["forward_speed"] > 5.0) & ~drive.in_the_air
    if drive.has_tyres:
        front = drive.past_peak("front")
        ploughs = (front > 1.1) & (front > 1.1 * drive.past_peak("rear"))
        if (step := drive.onset(is_steered & ploughs, 0.6)) is not None:
            return step
    is_wide = drive.cornering < np.minimum(0.4, drive["speed"] ** 2 / 20.0 / G)
    return drive.onset(is_steered & (np.abs(drive["steer"]) > 0.9) & is_wide, 1.5)


def _bounces(drive: DriveLog) -> int | None:
    """Five turns of a spring within three seconds, which steering and pedals do not explain."""
    turns = bouncing.swings(drive, 0.012)
    inputs = np.abs(np.diff([drive["steer"], drive["throttle"] - drive["brake"]])).sum(axis=0)
    for start, end in zip(turns, turns[4:], strict=False):
        if (end - start) * drive.dt < 3.0 and inputs[start:end].sum() < 2.0:
            return start
    return None


def _pulls(drive: DriveLog) -> int | None:
    turning_way = np.sign(drive["yaw_rate"]) * (np.abs(drive["yaw_rate"]) > 2e-4 * drive["speed"])
    steps = (
        drive.onset(pulling.hands_off(drive) & drive.is_driving & (turning_way == way), 2.0)
        for way in (1.0, -1.0)
    )
    return min((step for step in steps if step is not None), default=None)
