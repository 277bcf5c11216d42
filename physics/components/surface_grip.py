"""Lets the ground's material change the tyres' grip, which in Unity takes a script."""

from dataclasses import dataclass

from physics.core.compiling import kernel
from physics.core.params import param
from physics.world.materials import Combine, PhysicsMaterial, combined


@dataclass(frozen=True)
class SurfaceGrip:
    dynamic_friction: float = param(
        1.0,
        unit="μ",
        limits=(0.0, 1e9),
        slider=(0.0, 2.0),
        tip="The tyre's own friction. Under Average, more of it makes surfaces matter less.",
    )
    friction_combine: Combine = param(
        Combine.MULTIPLY,
        tip="How the tyre's friction and the ground's make one value. Multiply makes grip follow "
        "the ground in proportion.",
    )


@kernel
def _friction(p: SurfaceGrip, ground: PhysicsMaterial) -> float:
    mode = max(p.friction_combine, ground.friction_combine)
    return combined(mode, p.dynamic_friction, ground.dynamic_friction)


@kernel
def grip_on(p: SurfaceGrip, ground: PhysicsMaterial, asphalt: PhysicsMaterial) -> float:
    """A factor on the tyre's grip, which is always 1 on dry asphalt."""
    reference = _friction(p, asphalt)
    return _friction(p, ground) / reference if reference > 0.0 else 1.0
