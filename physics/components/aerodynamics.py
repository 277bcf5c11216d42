"""What the air does: drag and downforce from the car's size, and the tutorial's wing and drag."""

from collections.abc import Sequence
from dataclasses import dataclass

from physics.core.channels import SystemSample
from physics.core.compiling import kernel
from physics.core.params import param
from physics.core.vectors import ZERO, Vec3, dot, length, scale, to_local, to_world, vec
from physics.parts.body import BodySetup, BodyState, Frame, add_force, add_force_at, arm_of
from physics.parts.chassis import REACH

AIR_DENSITY = 1.225  # kg/m³
FRONTAL_FILL, SIDE_FILL = 0.85, 0.8  # The share of its box that a car's outline fills.
STILL_AIR_SPEED = 1.0  # Below this there is no force, m/s.
HARMLESS_IMPACT = 3.0  # The change of speed in a hit that leaves no damage, m/s.
RUINOUS_IMPACT = 30.0  # The one that leaves it all.


@dataclass(frozen=True)
class DownforcePoint:
    position: Vec3 = param(
        Vec3(0.0, 0.3, 0.0),
        unit="m",
        limits=REACH,
        tip="Usually one at each axle, at wheel height. At the front it cuts understeer; at the "
        "rear it steadies the car.",
    )
    max_force: float = param(
        1000.0,
        unit="N",
        limits=(-1e12, 1e12),
        slider=(0.0, 10e3),
        tip="The force at Max Downforce Speed: 100 to 500 for a street car, up to 2000 for a "
        "sports car and 5000 for a GT. The springs must carry it.",
    )


@dataclass(frozen=True)
class Aerodynamics:
    dimensions: Vec3 = param(
        Vec3(2.0, 1.5, 4.5),
        unit="m",
        limits=(0.0, 1e4),
        words=("frontal area", "size"),
        switch="simulate_drag",
        tip="Width, height and length, which give the areas that the air pushes on.",
    )
    simulate_drag: bool = param(True, tip="Slows the car with the square of its speed.")
    simulate_downforce: bool = param(False, tip="Presses the car down at each downforce point.")
    frontal_cd: float = param(
        0.35,
        unit="Cd",
        limits=(0.0, 1.0),
        slider=(0.0, 1.0),
        words=("drag coefficient", "air resistance"),
        switch="simulate_drag",
        tip="The drag coefficient, which sets the top speed: 0.25 to 0.35 for a sports car, up to "
        "0.5 for a truck, and up to 0.8 for a bus.",
    )
    side_cd: float = param(
        1.05,
        unit="Cd",
        limits=(0.0, 2.0),
        slider=(0.0, 2.0),
        words=("side drag coefficient",),
        switch="simulate_drag",
        tip="Slows a car that is sliding sideways. Usually 0.8 to 1.5.",
    )
    max_downforce_speed: float = param(
        80.0,
        unit="m/s",
        limits=(0.01, 1e6),
        slider=(20.0, 120.0),
        switch="simulate_downforce",
        tip="Downforce grows with the square of speed up to here, and then stays.",
    )
    damage_drag_effect: float = param(
        0.5,
        unit="×",
        limits=(0.0, 5.0),
        slider=(0.0, 5.0),
        switch="simulate_drag",
        tip="The forward drag that full damage adds: 0.5 is half as much again.",
    )
    damage: float = param(
        0.0,
        unit="of full",
        limits=(0.0, 1.0),
        slider=(0.0, 1.0),
        switch="simulate_drag",
        tip="The damage that the car starts with. Hits add to it until the car is reset.",
    )
    downforce_points: tuple[DownforcePoint, ...] = param(
        (),
        limits=(0, 1000),
        words=("wing", "spoiler", "splitter"),
        switch="simulate_downforce",
        tip="Where downforce acts, usually one at each axle.",
    )


@dataclass(frozen=True)
class Wing:
    lift_coefficient: float = param(
        -0.3,
        unit="N·s²/m²",
        slider=(-3.0, 1.0),
        unity="liftCoefficient",
        tip="Lift over the square of speed. Negative presses the car down. It adds no drag.",
    )
    position: Vec3 = param(
        ZERO, unit="m", limits=REACH, tip="Further back gives the rear tyres more of its force."
    )


@dataclass(frozen=True)
class AerodynamicResistance:
    coefficients: Vec3 = param(
        Vec3(3.0, 4.0, 0.5),
        unit="kg/m",
        limits=(0.0, 1e9),
        unity="coefficients",
        tip="The drag on each axis is twice this, times the square of speed. Z sets the top speed.",
    )


@kernel
def damage_from(impact: float) -> float:
    return max(impact - HARMLESS_IMPACT, 0.0) / (RUINOUS_IMPACT - HARMLESS_IMPACT)


@kernel
def drag_and_press(
    p: Aerodynamics,
    points: Sequence[DownforcePoint],
    dents: float,
    setup: BodySetup,
    body: BodyState,
    frame: Frame,
    systems: SystemSample,
) -> None:
    systems.damage = min(p.damage + dents, 1.0)
    systems.long_drag = systems.lat_drag = systems.downforce = 0.0
    speed = length(frame.velocity)
    if speed < STILL_AIR_SPEED:
        return
    if p.simulate_drag:
        v, size = to_local(frame.axes, frame.velocity), p.dimensions
        frontal = FRONTAL_FILL * size.x * size.y * p.frontal_cd
        frontal *= 1.0 + systems.damage * p.damage_drag_effect
        systems.long_drag = 0.5 * AIR_DENSITY * frontal * v.z * abs(v.z)
        systems.lat_drag = (
            0.5 * AIR_DENSITY * SIDE_FILL * size.y * size.z * p.side_cd * v.x * abs(v.x)
        )
        add_force(body, to_world(frame.axes, Vec3(-systems.lat_drag, 0.0, -systems.long_drag)))
    if p.simulate_downforce:
        share = min(speed / p.max_downforce_speed, 1.0) ** 2
        for i in range(len(points)):
            force = points[i].max_force * share
            systems.downforce += force
            arm = arm_of(setup, frame, vec(points[i].position))
            add_force_at(body, scale(frame.axes.up, -force), arm)


@kernel
def lift(p: Wing, setup: BodySetup, body: BodyState, frame: Frame) -> float:
    force = p.lift_coefficient * dot(frame.velocity, frame.velocity)
    add_force_at(body, scale(frame.axes.up, force), arm_of(setup, frame, vec(p.position)))
    return force


@kernel
def resist(p: AerodynamicResistance, body: BodyState, frame: Frame) -> float:
    v, c = to_local(frame.axes, frame.velocity), p.coefficients
    force = scale(Vec3(c.x * v.x * abs(v.x), c.y * v.y * abs(v.y), c.z * v.z * abs(v.z)), -2.0)
    add_force(body, to_world(frame.axes, force))
    return length(force)
