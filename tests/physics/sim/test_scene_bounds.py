"""A few steps through every kind of contact, short enough to run with bounds checks."""

import numpy as np
import pytest

from physics.core.vectors import ZERO, Vec3
from physics.world.solids import Capsule
from tests.physics.sim.bodies import FAST, bare
from tests.rigs import drive, thrown
from tests.solids import floor, level_field, scene_of


@pytest.mark.parametrize(("collider", "nose"), [("box", 2.2), ("capsule", 2.2), ("ball", 0.5)])
def test_a_body_at_a_terrains_last_cells_hits_a_post(collider, nose):
    post = Capsule(Vec3(0.0, 0.0, 2.5), Vec3(0.0, 2.0, 2.5), 0.1, 0)
    terrain = scene_of(floor(0.5, 1), capsules=[post], height_fields=[level_field(2.4, 2)])

    run = drive(thrown(bare(collider), (0, 0.5, 2.2 - nose), ZERO, (0, 0, FAST), terrain), 0.04)

    assert run["pz"] == pytest.approx(np.full(2, 2.4 - nose), abs=0.02)
