"""The declarations of the body: its Rigidbody, its colliders, and the world's settings."""

from dataclasses import dataclass

from physics.core.params import Choice, Model, param
from physics.core.vectors import ZERO, Vec3
from physics.parts.convex import hull_of

REACH = (-1e4, 1e4)  # Limits of a position on the car, m.
TURN = (-360.0, 360.0)  # Limits of an Euler angle, degrees.
_SUBSTEPS = (Model.WHEEL_COLLIDER,)


@dataclass(frozen=True)
class FrozenAxes:
    x: bool = param(False, tip="Allows no motion on the sideways axis.")
    y: bool = param(False, tip="Allows no motion on the vertical axis.")
    z: bool = param(False, tip="Allows no motion on the lengthwise axis.")


@dataclass(frozen=True)
class Constraints:
    freeze_position: FrozenAxes = param(
        FrozenAxes(), tip="Stops the body moving along these axes of the world."
    )
    freeze_rotation: FrozenAxes = param(
        FrozenAxes(), tip="Stops the body turning about these of its own inertia axes."
    )


CONSTRAINT_BITS = {  # Unity's RigidbodyConstraints.
    f"freeze_{motion}.{axis}": first_bit << index
    for motion, first_bit in (("position", 2), ("rotation", 16))
    for index, axis in enumerate("xyz")
}


@dataclass(frozen=True)
class Rigidbody:
    mass: float = param(
        1500.0,
        unit="kg",
        limits=(1e-7, 1e9),
        slider=(200.0, 5000.0),
        unity="m_Mass",
        words=("weight", "heavy", "kg"),
        tip="A heavier car gathers speed more slowly and bounces more lazily on the same springs.",
    )
    drag: float = param(
        0.0,
        unit="1/s",
        limits=(0.0, 1e9),
        slider=(0.0, 0.5),
        unity=("m_Drag", "m_LinearDamping"),
        words=("linear damping", "air resistance"),
        tip="The share of its speed that the car loses each second, in every direction. "
        "Unity 6 calls it Linear Damping.",
    )
    angular_drag: float = param(
        0.05,
        unit="1/s",
        limits=(0.0, 1e9),
        slider=(0.0, 5.0),
        unity=("m_AngularDrag", "m_AngularDamping"),
        words=("angular damping",),
        tip="Calms spins and rolls, and dulls the steering. Unity 6 calls it Angular Damping.",
    )
    automatic_center_of_mass: bool = param(
        True,
        unity="m_ImplicitCom",
        words=("centre of mass", "center of gravity", "COM", "CoG"),
        tip="Puts the centre of mass in the middle of the colliders, which is usually too high.",
    )
    center_of_mass: Vec3 = param(
        ZERO,
        unit="m",
        limits=REACH,
        unity="m_CenterOfMass",
        when=("automatic_center_of_mass", (False,)),
        words=("centre of mass", "center of gravity", "COM", "CoG", "flips", "rollover"),
        tip="Lower resists rolling over. Further forward loads the front tyres.",
    )
    automatic_tensor: bool = param(
        True,
        unity="m_ImplicitTensor",
        tip="Works the inertia out from the colliders, as solids of one density.",
    )
    inertia_tensor: Vec3 = param(
        Vec3(1.0, 1.0, 1.0),
        unit="kg·m²",
        limits=(0.0, 1e18),
        unity="m_InertiaTensor",
        when=("automatic_tensor", (False,)),
        words=("moment of inertia",),
        tip="Resistance to pitch (X), yaw (Y) and roll (Z). Less yaw inertia turns in faster. "
        "As in Unity, 0 locks that axis.",
    )
    inertia_tensor_rotation: Vec3 = param(
        ZERO,
        unit="°",
        limits=TURN,
        unity="m_InertiaRotation",
        when=("automatic_tensor", (False,)),
        tip="Tilts the three inertia axes, which couples roll with yaw.",
    )
    use_gravity: bool = param(
        True, unity="m_UseGravity", tip="Without gravity the springs push the car off the ground."
    )
    constraints: Constraints = param(
        Constraints(), unity="m_Constraints", folded=True, tip="Axes on which the body cannot move."
    )


class Shape(Choice):
    BOX = 0
    SPHERE = 1
    CAPSULE = 2
    CONVEX = 3


@dataclass(frozen=True)
class Collider:
    """A solid part of the body, placed in the body's axes."""

    shape: Shape = param(Shape.BOX, tip="A capsule lies along its own Y axis.")
    center: Vec3 = param(
        Vec3(0.0, 0.75, 0.0),
        unit="m",
        limits=REACH,
        tip="The middle of the collider. A low one scrapes on bumps and ramps.",
    )
    rotation: Vec3 = param(
        ZERO,
        unit="°",
        limits=TURN,
        when=("shape", (Shape.BOX, Shape.CAPSULE)),
        tip="Turns the collider within the body.",
    )
    size: Vec3 = param(
        Vec3(1.8, 1.0, 4.4),
        unit="m",
        limits=(0.0, 1e4),
        when=("shape", (Shape.BOX,)),
        tip="Width, height and length. A larger box gives more automatic inertia.",
    )
    radius: float = param(
        0.5,
        unit="m",
        limits=(0.0, 1e4),
        slider=(0.05, 2.0),
        when=("shape", (Shape.SPHERE, Shape.CAPSULE)),
        tip="A rounder body rolls back onto its wheels more readily.",
    )
    height: float = param(
        2.0,
        unit="m",
        limits=(0.0, 1e4),
        slider=(0.1, 6.0),
        when=("shape", (Shape.CAPSULE,)),
        tip="The capsule's length from tip to tip.",
    )
    corners: str = param(
        "",
        unit="m",
        when=("shape", (Shape.CONVEX,)),
        hidden=True,
        tip="The points that a convex mesh is wrapped round, from its centre, each as x y z.",
    )
    layer: int = param(
        0,
        limits=(0, 31),
        hidden=True,
        tip="The layer of its object in Unity. On a scene, it touches only the layers "
        "that collide with this one.",
    )

    def __post_init__(self) -> None:
        hull_of(self.corners)  # Refuses what is no list of points.


@dataclass(frozen=True)
class Simulation:
    """Project settings, and what a script sets for the whole car."""

    fixed_timestep: float = param(
        0.02,
        unit="s",
        limits=(1e-4, 1.0),
        slider=(0.002, 0.04),
        words=("fixedDeltaTime", "physics rate", "Hz"),
        tip="Unity's physics step. Stiff springs and light wheels need a shorter one.",
    )
    gravity: Vec3 = param(
        Vec3(0.0, -9.81, 0.0),
        unit="m/s²",
        limits=(-1e4, 1e4),
        tip="Stronger gravity gives more grip and shorter jumps.",
    )
    speed_threshold: float = param(
        5.0,
        unit="m/s",
        limits=(0.0, 1e6),
        slider=(0.0, 30.0),
        models=_SUBSTEPS,
        tip="The forward speed at which the wheels change from one substep count to the other "
        "(ConfigureVehicleSubsteps).",
    )
    steps_below_threshold: int = param(
        5,
        unit="substeps",
        limits=(1, 1000),
        slider=(1, 30),
        models=_SUBSTEPS,
        words=("substeps", "jitter"),
        tip="Wheel substeps at low speed. More of them cure chatter when pulling away.",
    )
    steps_above_threshold: int = param(
        1,
        unit="substeps",
        limits=(1, 1000),
        slider=(1, 30),
        models=_SUBSTEPS,
        words=("substeps", "jitter"),
        tip="Wheel substeps at speed. Unity's single one lets wheels chatter at a 0.02 s step.",
    )
    suspension_expansion_limited: bool = param(
        False,
        models=_SUBSTEPS,
        tip="Lets a wheel leave the ground when the body rises faster than its spring can follow, "
        "so the damper cannot hold the car down.",
    )
    max_angular_velocity: float = param(
        7.0,
        unit="rad/s",
        limits=(0.0, 1e9),
        slider=(1.0, 50.0),
        tip="The fastest that the body may spin or tumble.",
    )
    bounce_threshold: float = param(
        2.0,
        unit="m/s",
        limits=(0.0, 1e9),
        slider=(0.0, 10.0),
        tip="The body does not bounce from a hit slower than this.",
    )
    solver_iterations: int = param(
        6,
        unit="passes",
        limits=(1, 255),
        slider=(1, 30),
        tip="More iterations make bump stops and parked tyres firmer.",
    )
    solver_velocity_iterations: int = param(
        1,
        unit="passes",
        limits=(0, 255),
        slider=(1, 30),
        tip="More iterations take out more of the kick that a bump stop gives.",
    )
