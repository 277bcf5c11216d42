"""Whether a car's tyres are on a surface that they take no notice of, as in Unity."""

from math import isfinite

from physics.components.surface_grip import SurfaceGrip, grip_on
from physics.core.vectors import UP, add, along, length, rotate, scale
from physics.world.ground import ASPHALT, Surface, cast_ray
from workbench.driving.drive import Drive

REACH = 10.0  # Of the ray under a wheel that is known to be on the ground, m.


def ignored_surface(drive: Drive) -> Surface | None:
    """At the moment shown: one under a wheel, on which Surface Grip would change the grip."""
    vehicle = drive.vehicle
    if vehicle.uses("surface_grip") or not (vehicle.wheels and (moment := drive.moment())):
        return None
    terrain, down = drive.shown_surfaces.terrain, scale(rotate(moment.rotation, UP), -1.0)
    span = max(length(wheel.transform.position) + wheel.radius for wheel in vehicle.wheels)
    ground = terrain.near(moment.position, span + REACH)
    for wheel, sample in zip(vehicle.wheels, moment.wheels, strict=False):
        if sample.grounded:
            mount = add(moment.position, rotate(moment.rotation, wheel.transform.position))
            hit = cast_ray(ground, along(mount, down, -wheel.radius), down, REACH)
            surface = terrain.surfaces[hit.surface]
            factor = grip_on(SurfaceGrip(), surface.material, ASPHALT.material)
            if isfinite(hit.distance) and abs(factor - 1.0) > 1e-6:  # Unity's files hold singles.
                return surface
    return None
