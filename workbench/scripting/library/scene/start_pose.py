"""Where the car stands in its scripts' scene: where its file has it, level and on the ground."""

from physics.core.vectors import (
    IDENTITY,
    ZERO,
    Quat,
    Vec3,
    add,
    axes_of,
    compose,
    heading_of,
    rotate,
    times,
)
from workbench.scripting.world import World

START_HEIGHT = "start.height"  # A parameter: of the body's origin, over the ground.
START_GROUND = "start.ground"  # Another: the height of that ground, which is 0 but on a scene.


def stored_pose(world: World, key: str) -> tuple[Vec3, Quat, Vec3]:
    """An object's position, rotation and scale in the file's scene."""
    lineage = []
    while key in world.objects:
        lineage.append(world.objects[key])
        key = lineage[-1].parent
    position, rotation, scale = ZERO, IDENTITY, Vec3(1.0, 1.0, 1.0)
    for each in reversed(lineage):
        position = add(position, rotate(rotation, times(scale, each.position)))
        rotation, scale = compose(rotation, each.rotation), times(scale, each.scale)
    return position, rotation, scale


def body_place(world: World) -> tuple[Vec3, float]:
    """The position and the heading."""
    position, rotation, _ = stored_pose(world, world.components[world.body].owner)
    return position, heading_of(axes_of(rotation))
