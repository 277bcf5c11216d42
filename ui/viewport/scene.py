"""What there is to draw, with no OpenGL in it, so that it outlives any one context."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from physics.car.adapting import as_simulated
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.channels import WheelSample
from physics.core.vectors import IDENTITY, Vec3, axes_of
from physics.parts.mass import with_automatic_values
from physics.world.ground import FLAT, Terrain
from ui.viewport.body_mesh import body_mesh
from ui.viewport.mesh import Mesh
from ui.viewport.models.car import CarModel
from ui.viewport.models.scenery import SceneryModel
from ui.viewport.proportions import Proportions, proportions_of
from ui.viewport.skid_marks import SkidMarks
from ui.viewport.smoke import Smoke
from ui.viewport.stand_ins import StandIns, stand_ins_of
from ui.viewport.terrain_mesh import Colour, TerrainModel, terrain_model
from ui.viewport.transforms import Array, placement
from ui.viewport.wheel_poses import GENERIC, WheelPose, collider_poses, free_wheels, rolling_poses
from workbench.driving.drive import Moment
from workbench.scripting.overwritten import lock_on, origin_of

PAINT, PAINT_OF_B = (0.05, 0.42, 0.86), (0.9, 0.56, 0.0)
PAINT_OF_BEST_LAP = (0.92, 0.92, 0.92)
MARKER_RADIUS = 0.055  # Of the car's width.
MASS_COLOUR, DOWNFORCE_COLOUR, OFF_COLOUR = "#FFFFFF", "#E61A1A", "#8A8A8A"

# Most edits leave the proportions alone, and so get the very same mesh back.
_cached_body_mesh = lru_cache(maxsize=8)(body_mesh)


class Marker(NamedTuple):
    """A point of the car that can be dragged in the scene."""

    path: str  # Of its field.
    kind: str
    position: Vec3
    colour: str
    number: int | None = None  # Its place in the list, where there may be several.
    lock: str = ""  # Why it cannot be dragged: the script that sets it.

    @property
    def label(self) -> str:
        return self.kind if self.number is None else f"{self.kind} {self.number}"


@dataclass
class SceneCar:
    vehicle: Vehicle
    moment: Moment | None = None
    paint: Colour = PAINT
    is_x_rayed: bool = False
    is_ghost: bool = False
    selected: str = ""  # The path of the marker that has handles.
    lit_axes: tuple[int, ...] = ()  # Its handles that are under the pointer or being dragged.
    model: CarModel | None = None  # None for our generic body.
    simulated: Vehicle = field(init=False)  # With the values in force, as its model sees them.
    center_of_mass: Vec3 = field(init=False)

    def __post_init__(self) -> None:
        self.simulated = as_simulated(as_started(self.vehicle))
        self._proportions = self._fitted(proportions_of(self.simulated))
        body = with_automatic_values(self.simulated.rigidbody, self.simulated.colliders)
        self.center_of_mass = body.center_of_mass

    @property
    def stand_ins(self) -> StandIns | None:
        """None until there is a moment, and so an engine."""
        return self._stand_ins if self.moment else None

    @cached_property
    def _stand_ins(self) -> StandIns | None:
        found = None if self.vehicle.wheels else stand_ins_of(self.vehicle)
        if not (found and self.model):
            return found
        own, looks = tuple(free_wheels(self.model.looks).values()), self.model.looks
        arches = found.proportions.arches if looks.needs_wheels and not own else ()
        fitted = self._fitted(replace(found.proportions, arches=arches))
        return replace(found, wheels=own or found.wheels, proportions=fitted)

    def _fitted(self, generic: Proportions) -> Proportions:
        if not (model := self.model):
            return generic
        free = [each.hub.y - each.radius for each in free_wheels(model.looks).values()]
        lowest = min([model.low.y, *(max(each, generic.ground) for each in free)])
        return generic.filling(
            model.low._replace(y=generic.ground if generic.arches else lowest), model.high
        )

    @property
    def proportions(self) -> Proportions:
        return self.stand_ins.proportions if self.stand_ins else self._proportions

    @cached_property
    def _centre_marker(self) -> Marker:
        path = "rigidbody.center_of_mass"
        lock = lock_on(self.vehicle, [path])
        origin = origin_of(lock) if lock else ""
        return Marker(path, "Center Of Mass", self.center_of_mass, MASS_COLOUR, lock=origin)

    @property
    def markers(self) -> list[Marker]:
        air, found = self.vehicle.aerodynamics, []
        for index, point in enumerate(air.downforce_points if air else ()):
            path = f"aerodynamics.downforce_points.{index}.position"
            colour = DOWNFORCE_COLOUR if air and air.simulate_downforce else OFF_COLOUR
            found.append(Marker(path, "Downforce Point", point.position, colour, index))
        if self.is_x_rayed:
            found.append(self._centre_marker)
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

    def wheel_poses(self, terrain: Terrain = FLAT) -> list[WheelPose]:
        looks = self.model.looks if self.model else GENERIC
        return [
            *collider_poses(self.simulated.wheels, self.wheel_samples, looks),
            *rolling_poses(self.stand_ins, self.moment, terrain, looks),
        ]


@dataclass
class Scene:
    cars: list[SceneCar]  # The camera follows the first.
    ground: TerrainModel = field(default_factory=lambda: terrain_model(FLAT))
    scenery: SceneryModel | None = None  # Of a user's scene.
    marks: SkidMarks = field(default_factory=SkidMarks)
    smoke: Smoke = field(default_factory=Smoke)
    paths: Mesh | None = None  # Lines on the ground.
    lap_line: Mesh | None = None  # The one that the user has set.
