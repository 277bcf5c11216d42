"""Drives in a straight line, with no more steering than the car needs."""

from math import degrees, pi, tau
from typing import Any, NamedTuple

import numpy as np

from physics.core.records import Records, copied
from physics.core.vectors import heading_of
from physics.sim.driver import Driver
from physics.sim.engine import DivergedError, Engine, controls_of
from physics.sim.telemetry import Run, Series
from workbench.analysis.manoeuvres.trial import G, Trial, is_in_control, smoothed
from workbench.driving.practice import STRAIGHT_AHEAD

# A bend that is wider or gentler than these costs no speed, and the ground has no edge.
STRAIGHT_RADIUS, STRAIGHT_LATERAL = 300.0, 0.1 * G  # m, m/s²
GLANCE = 0.1  # Between two moves of the wheel, s.
TOUCH_LATERAL, TOUCH_SECONDS = 0.05 * G, 1.0
USUAL_LOCK = 30.0  # Only sizes the first touch, °.
RELEARN = 0.2  # After the speed has changed by this share.
SLOWEST = 2.0  # The steering says nothing below this, m/s.
YAW_DAMPING = 0.5  # The share of the yaw rate that is steered against.


class Response(NamedTuple):
    """How the car answers the steering at one speed."""

    gain: float  # Yaw rate for each unit of steer, rad/s. 0 if it does not answer.
    lag: float  # s


def drive_straight(
    trial: Trial, seconds: float, driver: Driver | None = None, **controls: Any
) -> Run:
    """Hands off if that runs straight. Or else the way of steering that does best.

    `driver` works the pedals. A car that stays in control hands off is never spun.
    """
    before = trial.checkpoint()
    run = trial.drive(seconds, driver, **controls)
    if runs_straight(run, trial.dt):
        return run
    tried: list[tuple[tuple[bool, float], dict[str, Any]]] = [(_merit(run), {"driver": driver})]
    trial.resume(before)
    for is_learnt in (True, False):
        # The lap's driver is quick enough to catch a slide, but sets a slow car weaving.
        way: dict[str, Any] = {"driver": driver or Driver(), "line": STRAIGHT_AHEAD}
        try:
            if is_learnt:
                way = {"driver": driver, "steer": _rehearsed(trial, seconds, driver, controls)}
            run = trial.drive(seconds, **way, **controls)
        except DivergedError:
            trial.resume(before)
            continue
        if runs_straight(run, trial.dt):
            return run
        tried.append((_merit(run), way))
        trial.resume(before)
    return trial.drive(seconds, **max(tried, key=lambda each: each[0])[1], **controls)


def runs_straight(run: Run, dt: float) -> bool:
    if not is_in_control(run):
        return False
    yaw, speed = (smoothed(run[name], dt, 1.0) for name in ("yaw_rate", "speed"))
    speed = np.maximum(speed, SLOWEST)
    return bool(
        (np.abs(yaw) <= np.minimum(speed / STRAIGHT_RADIUS, STRAIGHT_LATERAL / speed)).all()
    )


def _merit(run: Run) -> tuple[bool, float]:
    """Staying in control, and then how far the car got from where it began."""
    gone = np.hypot(run["px"][-1] - run["px"][0], run["pz"][-1] - run["pz"][0])
    return is_in_control(run), float(gone)


def response_of(engine: Engine, driver: Driver | None, controls: Records, speed: float) -> Response:
    """What a touch more steering each way would do from here. The engine is left as it was."""
    start, steps = engine.states, max(round(TOUCH_SECONDS / engine.timestep), 2)

    def yaw_rate(touch: float) -> Series:
        engine.states, touched = copied(start), copied(controls)
        touched["steer"] = np.clip(touched["steer"] + touch, -1.0, 1.0)
        return engine.run(steps, touched, driver=driver).body["yaw_rate"]

    least = degrees(engine.rig.setup[0].wheelbase * TOUCH_LATERAL / speed**2) / USUAL_LOCK
    try:
        for touch in np.minimum([least, 5.0 * least, 0.25], 0.25):  # Scripts may have a dead zone.
            answer = (yaw_rate(touch) - yaw_rate(-touch)) / (2.0 * touch)
            gain = float(answer[steps * 3 // 4 :].mean())
            if gain * touch * speed > 0.1 * TOUCH_LATERAL:  # Less may be noise.
                return Response(gain, TOUCH_SECONDS * max(1.0 - float(answer.mean()) / gain, 0.0))
    finally:
        engine.states = start
    return Response(0.0, 0.0)


def _rehearsed(
    trial: Trial, seconds: float, driver: Driver | None, controls: dict[str, float]
) -> Series:
    """The steer for each step that holds the heading, at a pace that the car can follow."""
    engine, start = trial.engine, trial.engine.states
    if trial.steering.needs_keys:
        driver = trial.steering.given_to(driver or Driver())
    steers, glance = np.zeros(trial.steps_in(seconds)), trial.steps_in(GLANCE)
    given, response = controls_of(**controls), Response(0.0, 0.0)
    learnt_at, trim, heading = 0.0, 0.0, heading_of(engine.seen.axes)
    engine.states = copied(start)
    try:
        for step in range(0, len(steers), glance):
            steers[step : step + glance] = given["steer"][0]
            body = engine.run(glance, given, driver=driver).body
            speed = float(body["forward_speed"][-1])
            if speed > SLOWEST and abs(speed - learnt_at) > RELEARN * learnt_at:
                learnt_at, response = speed, response_of(engine, driver, given, speed)
            if response.gain:
                # The heading sums a lagging yaw rate, so a third of 1 / lag is well damped.
                pace = 1.0 / (3.0 * (response.lag + GLANCE))
                astray = (heading_of(engine.seen.axes) - heading + pi) % tau - pi
                trim -= pace**2 / 4.0 * astray * glance * trial.dt / response.gain
                trim = min(max(trim, -1.0), 1.0)
                unwanted = pace * astray + YAW_DAMPING * float(body["yaw_rate"].mean())
                given["steer"] = min(max(trim - unwanted / response.gain, -1.0), 1.0)
    finally:
        engine.states = start
    return steers
