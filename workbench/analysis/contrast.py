"""How two cars differ, in a few plain sentences from the tests' figures."""

from collections.abc import Iterator
from typing import NamedTuple

from physics.car.vehicle import Vehicle
from workbench.analysis.manoeuvres import TEST_OF, TESTS
from workbench.analysis.manoeuvres.trial import HUNDRED
from workbench.analysis.measures import ROLLS_OVER, Measured, measure

MATCHED_WITHIN = 0.1
MOST_SENTENCES = 4
LAUNCH, TOP_SPEED = "zero_to_100_s", "top_speed_mps"
SpeedUnit = tuple[str, float]  # Its name, and its factor from m/s.


class Trait(NamedTuple):
    """In the wording, {hundred} is 100 km/h in the user's unit."""

    metric: str
    label: str
    unit: str  # Empty for a speed.
    decimals: int
    more: str  # What B does if its figure is the larger.
    less: str
    share: float  # A driver notices a difference of this share of the figure,
    least: float = 0.0  # if it is also this large.


TRAITS = (
    Trait(LAUNCH, "0–{hundred}", "s", 1, "is slower to {hundred}", "is quicker to {hundred}", 0.05),
    Trait(TOP_SPEED, "Top speed", "", 0, "has a higher top speed", "has a lower top speed", 0.04),
    Trait(
        "braking_100_m",
        "Braking from {hundred}",
        "m",
        1,
        "needs more room to stop",
        "stops shorter",
        0.06,
    ),
    Trait(
        "peak_lateral_g", "Cornering grip", "g", 2, "corners harder", "has less grip in bends", 0.05
    ),
    Trait(
        "understeer_deg_per_g",
        "Understeer",
        "°/g",
        1,
        "understeers more",
        "understeers less",
        0.15,
        0.6,
    ),
    Trait("roll_deg_per_g", "Body roll", "°/g", 1, "leans out more", "leans out less", 0.2, 0.7),
    Trait(
        "yaw_response_s",
        "Steering response",
        "s",
        2,
        "answers the steering later",
        "answers the steering sooner",
        0.2,
        0.04,
    ),
    Trait(
        "handbrake_turn_deg",
        "Handbrake turn",
        "°",
        0,
        "swings further on the handbrake",
        "swings less on the handbrake",
        0.25,
        15.0,
    ),
)
# What a car does whose figure is negative.
OPPOSITES = {"understeer_deg_per_g": "oversteers", "roll_deg_per_g": "leans into the bend"}


def figures_of(vehicle: Vehicle) -> Measured:
    return measure(vehicle, [*(trait.metric for trait in TRAITS), ROLLS_OVER])


def worded(text: str, speed: SpeedUnit) -> str:
    return text.format(hundred=f"{HUNDRED * speed[1]:.0f} {speed[0]}")


def written(trait: Trait, value: float | None, speed: SpeedUnit) -> str:
    if value is None:
        return "—"
    unit, factor = (trait.unit, 1.0) if trait.unit else speed
    number = f"{value * factor:z.{trait.decimals}f}".replace("-", "−")
    return number + unit if unit == "°" else f"{number} {unit}"


def unmatched(a: Measured, b: Measured) -> list[Trait]:
    """Of the 0–100 time and the top speed, those that are not within a tenth of A's."""
    pairs = ((trait, a.values[trait.metric], b.values[trait.metric]) for trait in TRAITS[:2])
    return [
        trait
        for trait, ours, theirs in pairs
        if ours is not None and (theirs is None or abs(theirs - ours) > MATCHED_WITHIN * abs(ours))
    ]


def sentences(
    a: Measured, b: Measured, speed: SpeedUnit = ("km/h", 3.6), *, was_matched: bool = False
) -> list[str]:
    """The most noticeable first. A B that `was_matched` to A starts with how well that went."""
    opening = [_verdict(a, b, speed)] if was_matched else []
    traits = TRAITS[2:] if was_matched else TRAITS
    gaps = sorted(((_gap(trait, a, b), trait) for trait in traits), reverse=True)
    found = [
        *_failures(a, b, traits),
        *(_difference(trait, a, b, speed) for gap, trait in gaps if gap >= 1.0),
    ]
    if not found:
        is_blank = all(None in (a.values[t.metric], b.values[t.metric]) for t in traits)
        found = [
            "Neither car finishes the tests."
            if is_blank
            else f"The tests find no {'other ' * was_matched}difference that a driver would notice."
        ]
    return opening + found[:MOST_SENTENCES]


def _verdict(a: Measured, b: Measured, speed: SpeedUnit) -> str:
    names = {LAUNCH: worded("0–{hundred} time", speed), TOP_SPEED: "top speed"}
    if missed := unmatched(a, b):
        details = [
            f"the {names[trait.metric]} ("
            + (f"B {why}" if (why := b.reasons.get(trait.metric)) else _pair(trait, a, b, speed))
            + ")"
            for trait in missed
        ]
        return f"Could not match {' or '.join(details)}."
    if unknown := [name for name in names if a.values[name] is None]:
        lacking = " or ".join(names[name] for name in unknown)
        return f"Could not match the {lacking}, because A {a.reasons[unknown[0]]}."
    return f"B matches A's {' and '.join(names.values())}."


def _gap(trait: Trait, a: Measured, b: Measured) -> float:
    """In differences that a driver would just notice."""
    ours, theirs = a.values[trait.metric], b.values[trait.metric]
    if ours is None or theirs is None:
        return 0.0
    size = (abs(ours) + abs(theirs)) / 2
    return abs(theirs - ours) / max(trait.share * size, trait.least, 10.0**-trait.decimals)


def _pair(trait: Trait, a: Measured, b: Measured, speed: SpeedUnit) -> str:
    ours, theirs = (written(trait, each.values[trait.metric], speed) for each in (a, b))
    return f"{theirs} against A's {ours}"


def _difference(trait: Trait, a: Measured, b: Measured, speed: SpeedUnit) -> str:
    ours, theirs = (each.values[trait.metric] or 0.0 for each in (a, b))
    verb = trait.more if theirs > ours else trait.less
    if (opposite := OPPOSITES.get(trait.metric)) and theirs < 0.0:
        degree = "" if ours >= 0.0 else " less" if theirs > ours else " more"
        verb = opposite + degree
    elif opposite and ours < 0.0:
        verb = f"{trait.more.removesuffix(' more')}, where A {opposite}"
    return f"B {worded(verb, speed)}: {_pair(trait, a, b, speed)}."


def _failures(a: Measured, b: Measured, traits: tuple[Trait, ...]) -> Iterator[str]:
    """What one car can do and the other cannot, with each reason once."""
    for letter, car, other_letter, other in (("B", b, "A", a), ("A", a, "B", b)):
        if car.values[ROLLS_OVER] and other.values[ROLLS_OVER] == 0.0:
            yield f"{letter} can roll over in a hard turn, where {other_letter} stays upright."
        tests: dict[str, str] = {}
        for name in (trait.metric for trait in traits):
            if name in car.reasons and name not in other.reasons:
                tests.setdefault(car.reasons[name], TESTS[TEST_OF[name]].title.lower())
        for reason, test in tests.items():
            subject = f"{letter}:" if reason.startswith(("its ", "the ")) else letter
            yield f"In the {test} test, {subject} {reason}."
