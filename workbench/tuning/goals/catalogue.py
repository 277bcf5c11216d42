"""Each goal, declared once: what it moves, and what it may change for that."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from physics.core.params import InputError
from workbench.tuning.goals.levers import (
    REAR_DRIVE,
    Lever,
    bite,
    brakes,
    forward_grip,
    grip,
    lock,
    lower_centre,
    sideways_peak,
    springs,
    times,
    torque,
    turn,
    weight_forward,
)

UNDERSTEER, GRIP = "understeer_deg_per_g", "peak_lateral_g"
LAUNCH, TOP_SPEED, BRAKING = "zero_to_100_s", "top_speed_mps", "braking_100_m"
UP, DOWN = 1.0, -1.0


class Aim(NamedTuple):
    metric: str
    way: float
    share: float = 0.2  # The search goes for this much, and settles for a tenth.
    step: float = 0.0  # It also goes for this much in the metric's unit, and settles for a third.
    end: float = inf  # The metric cannot or should not pass this,
    at_end: str = ""  # and a car that is there has nothing to gain. It reads after "the car".


@dataclass(frozen=True)
class Goal:
    title: str
    tip: str
    aims: tuple[Aim, ...]  # The first for which the car has a figure counts.
    levers: tuple[Lever, ...]  # The most usual first.
    cures: str = ""  # The doctor's rule that must end up silent.
    frees: tuple[str, ...] = ()  # Headline metrics that have to move with it.
    slack: float = 1.0  # Times the usual allowance of the others.
    is_sudden: bool = False  # A small change may do nothing where a large one does it all.


_LOOSE_REAR = times("grip", -0.35, "rear")
_SPINNING_REAR = forward_grip(-0.5, "rear")
_LESS_HELP = times("traction_control.slip_limit", 2.0) + times("car_controller.slip_limit", 2.0)
_LESS_HELP += times("traction_helper.compensation_factor", -2.0)
_LESS_HELP += times("car_controller.steer_helper", -2.0)
_INERTIA = times("rigidbody.inertia_tensor.y", -0.7)

GOALS = {
    "no-rollover": Goal(
        "Stop it rolling over",
        "Keeps it upright in bends and swerves, with more load on the inner wheels.",
        (Aim("fishhook_least_load", UP, 0.15, 0.1, 1.0, "already keeps its wheels evenly loaded"),),
        (
            lower_centre(1.0),
            grip(-0.5),
            lower_centre(1.0) + grip(-0.3),
            springs(1.0),
            turn(-0.5),
            lock(-0.7),
        ),
        cures="rollover",
        slack=2.0,
        is_sudden=True,
    ),
    "less-understeer": Goal(
        "Less understeer",
        "Follows the steering more closely in a bend, without tipping into oversteer.",
        (Aim(UNDERSTEER, DOWN, 0.3, 0.15, 0.05, "has no understeer to spare"), Aim(GRIP, UP)),
        (
            bite(0.5, "front"),
            times("grip", 0.4, "front"),
            times("grip", -0.4, "rear"),
            bite(0.7, "all"),
            weight_forward(-1.0),
            times("rigidbody.angular_drag", -2.0),
            grip(0.5),
            turn(0.5),
        ),
    ),
    "less-oversteer": Goal(
        "Less oversteer",
        "Keeps the tail in line, so that the front lets go first.",
        (Aim(UNDERSTEER, UP, 0.3, 0.6),),
        (
            times("grip", 0.6, "rear"),
            bite(0.7, "rear"),
            times("grip", -0.4, "front"),
            bite(-0.7, "front"),
            weight_forward(1.0),
            grip(-0.5),
        ),
        cures="oversteer",
    ),
    "easier-drift": Goal(
        "Easier to drift",
        "Lets a driver hold a slide for longer.",
        (
            Aim(
                "drift_hold_s",
                UP,
                0.5,
                5.0,
                10.0,
                "already holds a slide for nearly all of the test",
            ),
        ),
        (
            _LOOSE_REAR,
            _SPINNING_REAR,
            _LESS_HELP,
            lock(0.5),
            REAR_DRIVE + _LESS_HELP + _SPINNING_REAR,
            REAR_DRIVE + _LESS_HELP + _LOOSE_REAR + lock(0.4),
            REAR_DRIVE + _LESS_HELP + _SPINNING_REAR + torque(0.5) + lock(0.4),
            REAR_DRIVE + _LESS_HELP + grip(-0.3) + torque(0.3) + lock(0.4),
            times("wheels.all.sideways_friction.asymptote_value", -0.5, "rear"),
            grip(-0.5),
            turn(0.5),
        ),
        frees=(UNDERSTEER,),
        slack=2.0,
        is_sudden=True,
    ),
    "more-planted": Goal(
        "More planted",
        "Holds the road harder in a bend, with the same balance.",
        (Aim(GRIP, UP, 0.15),),
        (
            grip(0.5),
            sideways_peak(0.5),
            grip(0.5) + lower_centre(0.6),
            sideways_peak(0.5) + lower_centre(0.6),
            lower_centre(0.4),
            grip(0.5) + turn(0.5),
            lock(0.5),
        ),
    ),
    "quicker-turn-in": Goal(
        "Quicker turn-in",
        "Answers the steering sooner.",
        (Aim("yaw_response_s", DOWN, 0.2, 0.0, 0.03, "already answers the steering at once"),),
        (bite(0.7, "all"), bite(0.7, "rear"), _INERTIA, bite(0.5, "all") + _INERTIA, grip(0.3)),
    ),
    "less-body-roll": Goal(
        "Less body roll",
        "Leans less in a bend.",
        (Aim("roll_deg_per_g", DOWN, 0.25, 0.0, 0.0, "does not lean out of a bend"),),
        (springs(1.0), times("force_height", 0.7), lower_centre(0.5)),
    ),
    "softer-ride": Goal(
        "Softer ride",
        "Passes less of a bump on to the body.",
        (Aim("bump_peak_g", DOWN),),
        (springs(-1.0), times("damper", -0.7), springs(-1.0) + times("damper", -0.4)),
    ),
    "quicker-acceleration": Goal(
        "Quicker acceleration",
        "Gets up to speed sooner.",
        (Aim(LAUNCH, DOWN, 0.15),),
        (
            torque(0.7),
            torque(0.7) + forward_grip(0.5),
            forward_grip(0.5),
            times("arcade.drag_multiplier.z", 0.7),
            times("arcade.number_of_gears", -0.7),
        ),
        frees=(TOP_SPEED,),
    ),
    "shorter-braking": Goal(
        "Shorter braking",
        "Stops in less room.",
        (Aim(BRAKING, DOWN, 0.15),),
        (
            brakes(0.7),
            brakes(0.7) + forward_grip(0.5),
            forward_grip(0.5),
            times("arcade.top_speed", 0.5),
        ),
    ),
}
# These bring a headline metric back, after a goal's own lever has moved it.
RESTORERS = {
    LAUNCH: (torque(0.5), torque(-0.5)),
    TOP_SPEED: (torque(0.5), torque(-0.5)),
    BRAKING: (brakes(0.5), brakes(-0.5)),
    GRIP: (grip(0.3), grip(-0.3)),
    UNDERSTEER: (bite(0.3, "front"), bite(-0.3, "front")),
}


def goal_named(name: str) -> Goal:
    if name not in GOALS:
        raise InputError(f"unknown goal {name!r:.60}; use one of {', '.join(GOALS)}")
    return GOALS[name]
