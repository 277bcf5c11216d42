"""Where each wheel is drawn, and whether it is the car's own mesh or ours."""

from collections.abc import Iterator, Sequence
from math import copysign, pi, radians, tau
from typing import NamedTuple

from physics.core.channels import WheelSample
from physics.core.vectors import UP, Axes, Vec3, about, axes_of, compose
from physics.parts.wheel import Wheel
from physics.world.ground import Terrain
from ui.viewport.proportions import LEAST_SIZE, hub_of
from ui.viewport.stand_ins import MOST_LOCK, TRAVEL, StandIn, StandIns
from ui.viewport.transforms import Array, placement
from workbench.driving.drive import Moment
from workbench.meshes.looks import CarLooks

AXLE = Vec3(1.0, 0.0, 0.0)
RISE = 3.0  # In radii. A prefab often has its wheels at the very end of their rays.
GENERIC = CarLooks(needs_wheels=True)


class WheelPose(NamedTuple):
    in_body: Array
    spin_rate: float  # rad/s
    own: int | None = None  # Its place among the model's wheels.


def collider_poses(
    wheels: Sequence[Wheel], samples: Sequence[WheelSample], looks: CarLooks
) -> Iterator[WheelPose]:
    """With no samples, the wheels are at rest."""
    for index, wheel in enumerate(wheels):
        hub, steer, angle, rate = hub_of(wheel), 0.0, 0.0, 0.0
        if len(samples):
            sample = samples[index]
            hub, steer = hub_of(wheel, sample.jounce), radians(sample.steer_deg)
            angle, rate = sample.angle, sample.omega
        owned = [(place, each) for place, each in enumerate(looks.wheels) if each.index == index]
        for place, own in owned:
            # Taking a wheel out of the list may move this mesh across the car.
            is_across = own.hub.x * hub.x < -(wheel.radius**2) / 4
            axes = _turned(steer + pi, -angle) if is_across else _turned(steer, angle)
            size = wheel.radius / (own.fitted_to or own.radius or wheel.radius)
            yield WheelPose(placement(hub, axes, size), rate, place)
        if looks.needs_wheels and not owned:
            yield WheelPose(placement(hub, _turned(steer, angle), wheel.radius), rate)


def free_wheels(looks: CarLooks) -> dict[int, StandIn]:
    """Those of the model that no WheelCollider moves, by their place among its wheels."""
    along = [each.hub.z for each in looks.wheels] or [0.0]
    middle, found = (min(along) + max(along)) / 2, {}
    for place, own in enumerate(looks.wheels):
        if own.index is None:
            radius = max(own.radius, LEAST_SIZE / 10)
            is_front = own.hub.z > middle + radius / 2
            found[place] = StandIn(own.hub, radius, 2 * TRAVEL * radius, is_front, RISE)
    return found


def rolling_poses(
    stand_ins: StandIns | None, moment: Moment | None, terrain: Terrain, looks: CarLooks
) -> Iterator[WheelPose]:
    """Of wheels that are only drawn: they roll with the distance, and the front ones steer."""
    wheels: list[tuple[int | None, StandIn]] = [*free_wheels(looks).items()]
    if stand_ins and looks.needs_wheels and not wheels:
        wheels = [(None, each) for each in stand_ins.wheels]
    for own, wheel in wheels:
        hub, steer, rolled, rate = wheel.hub, 0.0, 0.0, 0.0
        if moment:
            body, lock = moment.body, stand_ins.lock if stand_ins else MOST_LOCK
            if stand_ins and (own is None or stand_ins.rays):
                hub, is_down = wheel.on_ground(moment.position, moment.rotation, terrain)
                hub = hub if is_down or own is None else wheel.hub
            steer = radians(lock * body.controls.steer) if wheel.is_front else 0.0
            rolled = copysign(body.distance / wheel.radius % tau, body.forward_speed + 0.1)
            rate = body.speed / wheel.radius
        size = wheel.radius if own is None else 1.0
        yield WheelPose(placement(hub, _turned(steer, rolled), size), rate, own)


def _turned(steer: float, spin: float) -> Axes:
    return axes_of(compose(about(UP, steer), about(AXLE, spin % tau)))
