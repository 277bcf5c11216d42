"""What there is to draw, with no OpenGL in it, so that it outlives any one context."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import radians, tau
from typing import NamedTuple

import numpy as np

from physics.channels import WheelSample
from physics.ground import FLAT
from physics.mass import with_automatic_values
from physics.vectors import IDENTITY, UP, Vec3, about, axes_of, compose
from physics.vehicle import Vehicle
from ui.viewport.body_mesh import body_mesh
from ui.viewport.mesh import Mesh
from ui.viewport.proportions import Proportions, hub_of, proportions_of
from ui.viewport.skid_marks import SkidMarks
from ui.viewport.smoke import Smoke
from ui.viewport.terrain_mesh import Colour, TerrainModel, terrain_model
from ui.viewport.transforms import Array, placement
from workbench.drive import Moment

PAINT, PAINT_OF_B = (0.05, 0.42, 0.86), (0.9, 0.56, 0.0)
MARKER_RADIUS = 0.055  # Of the car's width.
MASS_COLOUR, DOWNFORCE_COLOUR = "#FFFFFF", "#E61A1A"
AXLE = Vec3(1.0, 0.0, 0.0)

# Most edits leave the proportions alone, and so get the very same mesh back.
_cached_body_mesh = lru_cache(maxsize=8)(body_mesh)


class WheelPose(NamedTuple):
    in_body: Array
    spin_rate: float  # rad/s


class Marker(NamedTuple):
    """A point of the car that can be dragged in the scene."""

    path: str  # Of its field.
    kind: str
    position: Vec3
    colour: str
    number: int = 0  # Counts from 1 where there may be several.

    @property
    def label(self) -> str:
        return f"{self.kind} {self.number}" if self.number else self.kind


@dataclass
class SceneCar:
    vehicle: Vehicle
    moment: Moment | None = None
    paint: Colour = PAINT
    is_x_rayed: bool = False
    is_ghost: bool = False
    selected: str = ""  # The path of the marker that has handles.
    lit_axes: tuple[int, ...] = ()  # Its handles that are under the pointer or in hand.
    proportions: Proportions = field(init=False)
    center_of_mass: Vec3 = field(init=False)

    def __post_init__(self) -> None:
        self.proportions = proportions_of(self.vehicle)
        body = with_automatic_values(self.vehicle.rigidbody, self.vehicle.colliders)
        self.center_of_mass = body.center_of_mass

    @property
    def markers(self) -> list[Marker]:
        air, found = self.vehicle.aerodynamics, []
        for index, point in enumerate(air.downforce_points if air else ()):
            path = f"aerodynamics.downforce_points.{index}.position"
            found.append(
                Marker(path, "Downforce Point", point.position, DOWNFORCE_COLOUR, index + 1)
            )
        if self.is_x_rayed:
            path = "rigidbody.center_of_mass"
            found.append(Marker(path, "Center Of Mass", self.center_of_mass, MASS_COLOUR))
        return found

    @property
    def selected_marker(self) -> Marker | None:
        return next((marker for marker in self.markers if marker.path == self.selected), None)

    @property
    def marker_radius(self) -> float:
        return MARKER_RADIUS * self.proportions.size.x

    @property
    def body(self) -> Mesh:
        return _cached_body_mesh(self.proportions)

    @property
    def in_world(self) -> Array:
        if self.moment is None:
            return placement((0.0, -self.proportions.ground, 0.0), axes_of(IDENTITY))
        return placement(self.moment.position, axes_of(self.moment.rotation))

    @property
    def centre(self) -> Array:
        """The middle of the body, in the world."""
        return np.asarray(self.in_world[:3] @ (*self.proportions.centre, 1.0))

    @property
    def is_braking(self) -> bool:
        return self.moment is not None and bool(self.moment.body.controls.brake > 0.02)

    @property
    def is_in_reverse(self) -> bool:
        return self.moment is not None and bool(self.moment.body.controls.reverse > 0.5)

    @property
    def gear(self) -> str:
        """A car with no gears shows only that it is in reverse."""
        if self.moment and (self.vehicle.uses("drivetrain") or self.vehicle.uses("arcade")):
            gear = round(self.moment.body.systems.gear)
            return {-1: "R", 0: "N"}.get(gear, str(gear))
        return "R" if self.is_in_reverse else ""

    @property
    def rpm(self) -> float | None:
        if not self.vehicle.uses("drivetrain"):
            return None
        return self.moment.body.systems.rpm if self.moment else 0.0

    @property
    def wheel_samples(self) -> Sequence[WheelSample]:
        """Empty after an edit that adds or removes a wheel, while the moment is the old car's."""
        fits = self.moment and len(self.moment.wheels) == len(self.vehicle.wheels)
        return self.moment.wheels if self.moment and fits else ()

    def wheel_poses(self) -> list[WheelPose]:
        wheels = self.vehicle.wheels
        if not len(self.wheel_samples):
            straight = axes_of(IDENTITY)
            return [WheelPose(placement(hub_of(w), straight, w.radius), 0.0) for w in wheels]
        poses = []
        for wheel, sample in zip(wheels, self.wheel_samples, strict=True):
            turn = compose(about(UP, radians(sample.steer_deg)), about(AXLE, sample.angle % tau))
            in_body = placement(hub_of(wheel, sample.jounce), axes_of(turn), wheel.radius)
            poses.append(WheelPose(in_body, sample.omega))
        return poses


@dataclass
class Scene:
    cars: list[SceneCar]  # The camera follows the first.
    ground: TerrainModel = field(default_factory=lambda: terrain_model(FLAT))
    marks: SkidMarks = field(default_factory=SkidMarks)
    smoke: Smoke = field(default_factory=Smoke)
    paths: Mesh | None = None  # Lines on the ground.
