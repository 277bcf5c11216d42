"""Both combine modes, on real contacts, for every pair of modes."""

from itertools import product

import numpy as np
import pytest

from physics.core.vectors import Vec3
from physics.world.ground import Form, Surface, Terrain, plane, shape
from physics.world.materials import Combine, PhysicsMaterial
from tests.rigs import G, drive, plain_car, thrown

pytestmark = pytest.mark.long
RESULTS = {"average": 0.65, "minimum": 0.5, "multiply": 0.4, "maximum": 0.8}  # In rising priority.
ROOF, ON_ITS_ROOF = 1.25, (0, 0, 180)
every_pair = pytest.mark.parametrize(("ours", "theirs"), list(product(RESULTS, RESULTS)))


def winner(*modes):
    return RESULTS[max(modes, key=list(RESULTS).index)]


def ground(*blocks, **material):
    return Terrain((plane(), *blocks), (Surface("Test", PhysicsMaterial(**material)),))


@every_pair
def test_body_on_its_roof_stops_in_the_distance_that_friction_gives(ours, theirs):
    car = plain_car(physics_material={"dynamic_friction": 0.8, "friction_combine": ours})
    terrain = ground(dynamic_friction=0.5, friction_combine=Combine[theirs.upper()])
    run = drive(thrown(car, (0, ROOF, 0), ON_ITS_ROOF, (12, 0, 16), terrain), 6)
    assert run["speed"][-1] < 1e-3
    # A step moves the body at its final speed, which shortens the slide by half a step's travel.
    expected = 20**2 / (2 * winner(ours, theirs) * G) - 20 * 0.01
    assert np.hypot(run["px"][-1], run["pz"][-1]) == pytest.approx(expected, rel=0.002)


@every_pair
@pytest.mark.parametrize("height", [2.0, 3.1])
def test_dropped_body_rebounds_to_the_height_that_bounciness_gives(ours, theirs, height):
    car = plain_car(physics_material={"bounciness": 0.8, "bounce_combine": ours})
    terrain = ground(bounciness=0.5, bounce_combine=Combine[theirs.upper()])
    run = drive(thrown(car, (0, ROOF + height, 0), ON_ITS_ROOF, terrain=terrain), 2)
    rebound = run["py"][np.argmax(run["body_contact"]) :].max() - ROOF
    assert rebound == pytest.approx(winner(ours, theirs) ** 2 * height, rel=0.005)


def test_a_hit_slower_than_the_threshold_does_not_bounce():
    car = plain_car(physics_material={"bounciness": 1, "bounce_combine": "maximum"})
    run = drive(thrown(car, (0, ROOF + 0.18, 0), ON_ITS_ROOF), 1)  # Lands at 1.9 m/s.
    assert run["py"][np.argmax(run["body_contact"]) :].max() == pytest.approx(ROOF, abs=1e-3)


def test_wall_bounces_and_scrubs_a_glancing_hit():
    wall = shape(Form.BLOCK, Vec3(2, 9, 0), Vec3(1, 8, 100))
    car = plain_car(
        rigidbody={"use_gravity": False, "constraints.freeze_rotation": dict.fromkeys("xyz", True)},
        physics_material={"bounciness": 0.5, "dynamic_friction": 0.2},
    )
    terrain = ground(wall, bounciness=0.5, dynamic_friction=0.2)
    run = drive(thrown(car, (0, 9, 0), velocity=(6, 0, 20), terrain=terrain), 0.5)
    assert (run["vx"][-1], run["vz"][-1]) == pytest.approx((-3, 20 - 0.2 * 9), rel=0.01)
