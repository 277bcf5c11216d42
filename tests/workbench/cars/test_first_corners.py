import numpy as np
import pytest

from physics.parts.convex import hull_of
from workbench import load


def test_a_box_that_is_made_convex_keeps_its_shape():
    box = {"size": [1, 2, 4], "rotation": [0, 90, 0]}
    car = load("sedan").with_values({"colliders": [box], "rigidbody.automatic_tensor": True})

    convex = car.with_values({"colliders.0.shape": "convex"})

    hull = hull_of(convex.value("colliders.0.corners"))
    assert np.abs(hull.corners) == pytest.approx(np.tile([2, 1, 0.5], (8, 1)))
    before, after = (sorted(e.value("rigidbody.inertia_tensor").values()) for e in (car, convex))
    assert after == pytest.approx(before)
