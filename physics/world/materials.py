"""Physics materials, and how two of them combine where they touch."""

from dataclasses import dataclass

from physics.core.compiling import kernel
from physics.core.params import Choice, param


class Combine(Choice):
    """In Unity's documented order of priority, which is not the numbering in its files.

    One public report disagrees, and has Minimum beat Multiply.
    """

    AVERAGE = 0
    MINIMUM = 1
    MULTIPLY = 2
    MAXIMUM = 3


_PRIORITY = "Where the two sides differ, Maximum beats Multiply, then Minimum, then Average."


@dataclass(frozen=True)
class PhysicsMaterial:
    dynamic_friction: float = param(
        0.6,
        unit="× load",
        limits=(0.0, 1e9),
        slider=(0.0, 1.0),
        unity=("m_DynamicFriction", "dynamicFriction"),
        tip="Friction while sliding. Lower values let the body glance off walls and skate on its "
        "roof.",
    )
    static_friction: float = param(
        0.6,
        unit="× load",
        limits=(0.0, 1e9),
        slider=(0.0, 1.0),
        unity=("m_StaticFriction", "staticFriction"),
        tip="Friction at rest. Higher values hold a stranded car on a steeper slope.",
    )
    bounciness: float = param(
        0.0,
        unit="of speed",
        limits=(0.0, 1.0),
        slider=(0.0, 1.0),
        unity=("m_Bounciness", "bounciness"),
        words=("restitution",),
        tip="The share of its speed with which the body comes back from a hit.",
    )
    friction_combine: Combine = param(
        Combine.AVERAGE,
        unity=("m_FrictionCombine", "frictionCombine"),
        tip=f"How this friction and the surface's make one value. {_PRIORITY}",
    )
    bounce_combine: Combine = param(
        Combine.AVERAGE,
        unity=("m_BounceCombine", "bounceCombine"),
        tip=f"How this bounciness and the surface's make one value. {_PRIORITY}",
    )


@kernel
def combined(mode: int, a: float, b: float) -> float:
    if mode == Combine.AVERAGE:
        return 0.5 * (a + b)
    if mode == Combine.MINIMUM:
        return min(a, b)
    if mode == Combine.MULTIPLY:
        return a * b
    return max(a, b)


@kernel
def friction_between(a: PhysicsMaterial, b: PhysicsMaterial, sliding: bool) -> float:
    mode = max(a.friction_combine, b.friction_combine)
    if sliding:
        return combined(mode, a.dynamic_friction, b.dynamic_friction)
    return combined(mode, a.static_friction, b.static_friction)


@kernel
def bounce_between(a: PhysicsMaterial, b: PhysicsMaterial) -> float:
    return combined(max(a.bounce_combine, b.bounce_combine), a.bounciness, b.bounciness)
