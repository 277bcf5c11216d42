"""The body against a scene's solids. Where they are flat, our own plane says what should happen."""

from dataclasses import replace
from math import cos, radians, sin

import numpy as np
import pytest

from physics.car.paths import edited
from physics.core.vectors import UP, ZERO, Quat, Vec3, axes_of
from physics.parts.outline import outline_of
from physics.parts.probes import probes_of
from physics.sim.placing import NoGroundError, resting_pose
from physics.world.ground import FLAT, Form, Surface, Terrain, plane, shape
from physics.world.solids import Capsule, HeightField
from tests.physics.sim.bodies import COLLIDERS, FAST, bare, convex, egg
from tests.rigs import G, drive, plain_car, rolling, thrown
from tests.solids import block, floor, level_field, scene_of, triangles_of, wrapped

pytestmark = pytest.mark.long

SLIPPERY = {"dynamic_friction": 0, "static_friction": 0, "friction_combine": "minimum"}
POSE = ("px", "py", "pz", "qx", "qy", "qz", "qw")


FLOORS = {
    "mesh": scene_of(floor(40.0, 62)),
    "terrain": scene_of(height_fields=[level_field(40.0, 50)]),
    "boxes": scene_of(
        *(block((x, -0.5, z), (4, 1, 2)) for x in range(-6, 7, 4) for z in range(-5, 36, 2))
    ),
}


def poses(run):
    return np.array([run[name] for name in POSE])


@pytest.mark.parametrize("ground", ["mesh", "terrain"])
@pytest.mark.parametrize("model", ["wheel_collider", "arcade", "pacejka"])
def test_a_flat_scene_gives_the_drive_of_the_plane(model, ground):
    car = edited(plain_car(), {"model": model})
    ours, theirs = (
        drive(rolling(car, 12.0, terrain), 1.0, throttle=0.3, steer=0.3)
        for terrain in (FLAT, FLOORS[ground])
    )
    assert poses(theirs) == pytest.approx(poses(ours), abs=1e-9)


@pytest.mark.parametrize("ground", FLOORS)
@pytest.mark.parametrize("collider", ["box", "ball", "capsule"])
@pytest.mark.parametrize(("start", "velocity"), [(0.5, (2, 0, FAST)), (0.6, (0.1, -3, 2))])
def test_seams_change_nothing_for_a_body_that_slides_or_rolls(collider, ground, start, velocity):
    ours, theirs = (
        drive(thrown(bare(collider), (0, start, 0.7), (0, 20, 0), velocity, terrain), 0.6)
        for terrain in (FLAT, FLOORS[ground])
    )
    assert poses(theirs) == pytest.approx(poses(ours), abs=1e-6)


@pytest.mark.parametrize("collider", ["box", "ball"])
def test_a_creeping_body_does_not_stick_at_a_seam(collider):
    start = 1.98 if collider == "ball" else -0.22
    car = bare(collider, physics_material=SLIPPERY)
    run = drive(thrown(car, (0, 0.5, start), ZERO, (0, 0, 0.1), FLOORS["boxes"]), 0.5)
    assert run["vz"] == pytest.approx(0.1)


@pytest.mark.parametrize("collider", ["box", "ball"])
def test_a_body_scrapes_along_a_low_barrier_of_boxes_without_catching(collider):
    side = 0.9 if collider == "box" else 0.5
    barrier = [block((side + 0.2, 0.3, z), (0.4, 0.6, 2)) for z in range(-4, 24, 2)]
    car = bare(collider, physics_material=SLIPPERY)
    car = edited(car, {"simulation.gravity": (3, -G, 0)})
    run = drive(thrown(car, (0, 0.5, 0), ZERO, (0, 0, FAST), scene_of(floor(40, 1), *barrier)), 0.6)
    assert run["vz"] == pytest.approx(FAST, abs=0.01)
    assert run["px"] == pytest.approx(0, abs=0.002)


@pytest.mark.parametrize("collider", ["box", "wedge", "ball"])
def test_a_body_slides_over_rolling_terrain_with_its_energy(collider):
    z, x = np.indices((81, 41))
    heights = (0.4 * np.sin(z / 6) * np.cos(x / 5)).astype(np.float32)
    terrain = scene_of(height_fields=[HeightField(Vec3(-20.0, 0.0, 0.0), 1.0, 1.0, heights, 0)])
    car = bare(collider, physics_material=SLIPPERY)
    run = drive(thrown(car, (0.3, 0.6, 19), (0, 10, 0), (1, 0, 15), terrain), 1.5)
    # The slopes are under 0.08, so meeting one costs less than 1 % of the speed.
    assert np.abs(np.diff(run["speed"])).max() < 0.15
    assert (run["py"] > 0.0).all()


def obstacle(kind, x, z):
    if kind == "capsule":
        return scene_of(floor(40, 1), capsules=[Capsule(Vec3(x, 0, z), Vec3(x, 3, z), 0.025, 0)])
    ring = [(cos(turn) * 0.025, sin(turn) * 0.025) for turn in np.radians(range(10, 360, 45))]
    mesh = {
        "box": lambda: block((x, 1.5, z), (0.05, 3, 0.05)),
        "turned box": lambda: block((x, 1.5, z), (0.05, 3, 0.05), (0, 40, 0)),
        "mesh": lambda: wrapped([(x + u, y, z + v) for u, v in ring for y in (0, 3)]),
        "sheet": lambda: floor(9.0, 3)[..., [0, 2, 1]] * (1, 1, -1) + (0, 0, z),
    }[kind]()
    return scene_of(floor(40, 1), mesh)


@pytest.mark.parametrize("kind", ["box", "turned box", "mesh", "capsule", "sheet"])
@pytest.mark.parametrize("collider", COLLIDERS)
def test_nothing_passes_through_a_post_or_a_wall_at_100_km_h(collider, kind):
    """It cannot swerve, so the only way on is through."""
    rails = {"freeze_position.x": True, "freeze_position.y": True}
    rails |= {f"freeze_rotation.{axis}": True for axis in "xyz"}
    car = edited(bare(collider), {"rigidbody.constraints": rails})
    nose = max(probe.centre.z + probe.radius for probe in probes_of(car.colliders, ZERO))
    for x, z in ((0.0, 3.0), (0.11, 3.2), (-0.23, 3.4)):
        run = drive(thrown(car, (0, 0.6, 0), ZERO, (0, 0, FAST), obstacle(kind, x, z)), 0.2)
        assert z - nose - 0.05 < run["pz"].max() < z - nose + 0.25  # A round nose is shorter there.
        assert run["vz"][-1] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("kind", ["box", "turned box", "mesh", "capsule"])
@pytest.mark.parametrize("heading", [0, 90])
def test_a_car_on_its_wheels_is_stopped_by_a_post(kind, heading):
    terrain = obstacle(kind, 0.1, 4.0)
    engine = thrown(plain_car(), ZERO, (0, heading, 0), (0, 0, FAST), terrain)
    run = drive(engine, 0.4)
    assert run["pz"].max() < 4.0
    assert run["vz"][-1] < 0.1 * FAST


@pytest.mark.parametrize("kind", ["turned box", "mesh", "capsule"])
def test_a_free_hull_takes_no_post_deep_inside_it_however_it_hits(kind):
    random, car, terrain = np.random.default_rng(0), bare("egg"), obstacle(kind, 0.0, 5.0)
    outline = outline_of(car.colliders[0].corners)
    offsets = (outline.corners @ outline.normals.T).max(axis=0)
    post = np.linspace((0, 0, 5), (0, 2, 5), 21)
    for x, z, heading in random.uniform((-0.6, 0, -40), (0.6, 0.6, 40), (150, 3)).tolist():
        engine = thrown(car, (x, 0.51, z), (0, heading, 0), (0, 0, FAST), terrain)
        for pose in poses(drive(engine, 0.2)).T[3:]:
            local = (post - pose[:3]) @ np.transpose(axes_of(Quat(*pose[3:])))
            assert (local @ outline.normals.T - offsets).max(axis=1).min() > -0.1


@pytest.mark.parametrize(
    "support",
    [
        scene_of(block((0, -0.5, 0), (1, 1, 1))),
        scene_of(*(block((0, -0.05, z), (9, 0.1, 0.1)) for z in (-1, 1))),
        scene_of(capsules=[Capsule(Vec3(-4, -0.1, z), Vec3(4, -0.1, z), 0.1, 0) for z in (-1, 1)]),
        scene_of(
            *(
                wrapped(
                    [(x, 0, z), (x - 0.2, -1, z), (x + 0.2, -1, z - 0.2), (x + 0.2, -1, z + 0.2)]
                )
                for x, z in ((-0.5, -1), (0.5, -1), (0, 1))
            )
        ),
        scene_of(floor(0.8, 12)),
    ],
    ids=["plinth", "beams", "rails", "spikes", "more triangles than contacts"],
)
def test_a_box_rests_on_what_none_of_its_corners_touch(support):
    run = drive(thrown(bare("box"), (0, 0.6, 0), (1, 0, 1), terrain=support), 0.6)
    assert run["py"][-1] == pytest.approx(0.5, abs=0.003)
    assert run["speed"][-1] < 0.01


def test_a_hull_has_few_corners_and_keeps_its_shape():
    points = egg(2000)
    probes = probes_of(plain_car(colliders=[convex(points) | {"center": ZERO}]).colliders, ZERO)
    corners = np.array([probe.centre for probe in probes if probe.is_corner])
    ways = egg(200) / (0.9, 0.5, 2.2)

    assert len(corners) == 32
    assert np.ptp(corners, axis=0) == pytest.approx(np.ptp(points, axis=0), abs=1e-4)
    assert ((points @ ways.T).max(axis=0) - (corners @ ways.T).max(axis=0)).max() < 0.15


def test_a_hull_meets_a_block_that_is_narrower_than_its_nose():
    pillar = shape(Form.BLOCK, Vec3(0.0, 1.0, 4.0), Vec3(0.6, 2.0, 1.0))
    run = drive(
        thrown(bare("wedge"), (0, 0.5, 0), ZERO, (0, 0, 15), Terrain((plane(), pillar))), 0.3
    )
    assert run["pz"].max() < 3.5 - 2.2 + 0.1


def test_wheels_and_colliders_pass_through_layers_that_they_do_not_meet():
    surfaces = (Surface("Upper", layer=8, meets=~(1 << 9)), Surface("Lower"))
    terrain = scene_of(floor(9.0, 1, 0.1), floor(9.0, 1), surfaces=surfaces)
    for car, path in ((plain_car(), "wheels.all.layer"), (bare("box"), "colliders.0.layer")):
        upper, lower = (
            drive(rolling(edited(car, {path: layer}), 0.0, terrain, UP), 0.1)["py"][-1]
            for layer in (0, 9)
        )
        assert upper - lower == pytest.approx(0.1, abs=1e-3)


def test_a_car_is_stood_on_the_ground_beneath_its_spot_and_not_on_a_bridge():
    terrain = scene_of(floor(9.0, 1, 2000.0), floor(9.0, 1, 2004.0))
    level = rolling(plain_car()).state.body.position.y

    for spot, ground in ((2000.0, 2000.0), (2003.0, 2000.0), (2004.5, 2004.0)):
        engine = rolling(plain_car(), 0.0, terrain, Vec3(0.0, spot, 0.0))
        assert engine.state.body.position.y - ground == pytest.approx(level, abs=1e-6)
    with pytest.raises(NoGroundError, match="no ground beneath"):
        rolling(plain_car(), 0.0, terrain, Vec3(10.0, 2000.0, 0.0))


def test_a_car_is_stood_level_over_a_stone():
    stone = wrapped([(-0.2, 0, -0.2), (-0.2, 0, 0.2), (0.2, 0, 0), (-0.1, 0.2, 0)])
    on_stone, on_plane = (
        resting_pose(plain_car(), terrain, UP, 1.0)
        for terrain in (scene_of(floor(9, 1), stone), FLAT)
    )
    assert np.concatenate(on_stone) == pytest.approx(np.concatenate(on_plane))


def test_a_car_is_set_rolling_along_a_scenes_slope():
    field = level_field(20.0, 1)
    rise = np.array([[-1, -1], [1, 1]]) * 20 * np.tan(radians(10))
    terrain = scene_of(triangles_of(replace(field, heights=rise)))
    velocity = rolling(plain_car(), 10.0, terrain).state.body.velocity
    assert (velocity.y, velocity.z) == pytest.approx((10 * sin(radians(10)), 10 * cos(radians(10))))


def test_flip_reset_rights_a_car_on_a_scene():
    car = plain_car(flip_reset={"reset_time": 0.1})
    engine = thrown(car, (0, 51.25, 0), (0, 0, 180), terrain=scene_of(floor(9.0, 4, 50.0)))
    drive(engine, 2.0)
    assert engine.seen.axes.up.y > 0.99
    assert engine.state.body.position.y == pytest.approx(50.0, abs=0.2)
