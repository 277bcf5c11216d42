"""The drift test: a driver starts a slide to the right, and holds it with steering and throttle."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import atan2, degrees
from typing import NamedTuple

import numpy as np

from physics.core.vectors import clamp
from workbench.analysis.manoeuvres.trial import ROLLED, G, Trial, UnfinishedError, first

SECONDS = 10.0
LEAST_ANGLE, AIM, MOST_ANGLE = 15.0, 30.0, 45.0  # °
LEAST_REAR_ANGLE = 10.0  # A tight turn has sideslip too, but not at the rear axle, °.
SLOW, FAST = 50 / 3.6, 80 / 3.6
SLOWEST = 5.0  # Below this, or half the entry speed, it is turning on the spot, m/s.
GLANCE = 0.06  # How often the driver moves the controls, s.
ENTRY_SECONDS, FLICK_SECONDS, MOST_PULL = 3.0, 0.6, 1.5
LOOK_AHEAD = 0.15  # The driver answers the angle that the car will have by then, s.
STEER_GAIN, STEER_SUMMING = 0.8, 0.6  # Wheel angle for each degree of error; the second is in 1/s.
INTO_THE_BEND = 8.0  # How far the front wheels point inside their path, °.
TURN_GAIN = 0.04  # Steer for each degree of error, where that turns the body itself.
PEDAL_GAIN, PEDAL_SUMMING = 0.03, 0.02  # Throttle for each degree of error, likewise.
SPEED_GAIN = 0.1  # Throttle for each m/s lost.
ENTRIES = ("handbrake", "power", "flick")


class Attempt(NamedTuple):
    speed: float
    entry: str
    is_bold: bool  # With more lock and throttle, as a car needs that resists sliding.
    countersteers: bool  # Or else the steering turns the body itself, and stays into the bend.


class Slide(NamedTuple):
    seconds: float
    angle: float


def drift(trial: Trial) -> None:
    """The longest slide of several attempts counts, and is the run to watch."""
    best = Slide(-1.0, 0.0)
    for attempt in _attempts(trial):
        if (slide := _slide(trial, attempt)).seconds > best.seconds:
            best, saved = slide, trial.checkpoint()
        if best.seconds >= SECONDS:
            break
    trial.resume(saved)
    seconds, angle = best
    trial.metrics["drift_hold_s"] = seconds
    if seconds:
        trial.metrics["drift_angle_deg"] = angle
    else:
        trial.omit(f"does not slide as far as {LEAST_ANGLE:g}°", "drift_angle_deg")


def _attempts(trial: Trial) -> Iterator[Attempt]:
    slow, fast = min(SLOW, 0.7 * trial.speed_cap), min(FAST, 0.9 * trial.speed_cap)
    speeds = [slow]
    with suppress(UnfinishedError):
        trial.start(fast)
        trial.lock(fast)
        speeds.append(fast)
    trial.start(slow)
    trial.drive(0.5, steer=1.0)
    has_steered_wheels = trial.wheel_angles().any() and not trial.vehicle.uses("arcade")
    for entry, speed in product(ENTRIES, speeds):
        yield Attempt(speed, entry, False, True)
        yield Attempt(speed, entry, True, bool(has_steered_wheels))


def _slide(trial: Trial, attempt: Attempt) -> Slide:
    trial.start(attempt.speed)
    _drive(trial, attempt)
    run = trial.whole_run
    out = 1.0 if trial.in_mirror else -1.0  # The way that the tail goes.
    angles, at_rear = (
        out
        * np.degrees(np.arctan2(run["side_speed"] - behind * run["yaw_rate"], run["forward_speed"]))
        for behind in (0.0, trial.wheelbase / 2)
    )
    held = (angles >= LEAST_ANGLE) & (angles <= MOST_ANGLE) & (run["speed"] >= _slowest(attempt))
    held &= at_rear >= LEAST_REAR_ANGLE
    held &= ~np.maximum.accumulate(np.abs(run["roll"]) > ROLLED / 2)
    if (start := first(held)) is None:
        return Slide(0.0, 0.0)
    held[start + trial.steps_in(SECONDS) :] = False
    spells = np.flatnonzero(np.diff(held, prepend=False, append=False)).reshape(-1, 2)
    begin, end = spells[np.diff(spells).argmax()]
    return Slide(min((end - begin) * trial.dt, SECONDS), float(angles[begin:end].mean()))


def _slowest(attempt: Attempt) -> float:
    return min(SLOWEST, attempt.speed / 2)


def _drive(trial: Trial, attempt: Attempt) -> None:
    """Ends when the time is up, or the slide is lost for good."""
    lock, glance = trial.lock(attempt.speed), max(round(GLANCE / trial.dt), 1) * trial.dt
    turn_in = 1.0 if attempt.is_bold else trial.neutral_steer(attempt.speed, G, INTO_THE_BEND)
    if attempt.entry == "flick":
        trial.drive(FLICK_SECONDS, steer=-turn_in)
    time = angle = coming = steer_sum = last_held = 0.0
    speed, is_caught, began = attempt.speed, False, None
    pedal_sum = 1.0 if attempt.is_bold else 0.5
    while time < (ENTRY_SECONDS if began is None else min(began + SECONDS, last_held + 2.0)):
        is_caught = is_caught or coming >= AIM or angle >= LEAST_ANGLE
        if is_caught:
            lacking = AIM - coming
            steer_sum = clamp(steer_sum + STEER_SUMMING * lacking * glance, -lock, lock)
            pedal_sum = clamp(pedal_sum + PEDAL_SUMMING * lacking * glance, 0.1, 1.0)
            if attempt.countersteers:
                steer = (STEER_GAIN * lacking + steer_sum - angle + INTO_THE_BEND) / lock
            else:
                steer = 0.5 + TURN_GAIN * lacking + steer_sum / lock
            lost = max(0.7 * attempt.speed - speed, 0.0)
            throttle, pulled = pedal_sum + PEDAL_GAIN * lacking + SPEED_GAIN * lost, False
        else:
            pulled = attempt.entry == "handbrake" and 0.2 < time < MOST_PULL
            is_swinging = pulled or (attempt.entry == "flick" and time < FLICK_SECONDS)
            steer, throttle = turn_in, 0.0 if is_swinging and not attempt.is_bold else 1.0
        trial.drive(
            glance,
            steer=clamp(steer, -1.0, 1.0),
            throttle=clamp(throttle, 0.0, 1.0),
            handbrake=pulled,
        )
        body = trial.last.body[-1]
        side = body["side_speed"] if trial.in_mirror else -body["side_speed"]
        now, speed = degrees(atan2(side, body["forward_speed"])), float(body["speed"])
        angle, coming = now, now + LOOK_AHEAD * (now - angle) / glance
        time += glance
        if abs(angle) > 90.0 or speed < _slowest(attempt) / 2:
            return
        if LEAST_ANGLE <= angle <= MOST_ANGLE:
            began, last_held = time if began is None else began, time
