from math import pi

import numpy as np
import pytest

from physics.core.vectors import ZERO, Vec3, axes_of, euler_of, from_euler
from physics.parts.chassis import Collider, Rigidbody, Shape
from physics.parts.mass import sprung_masses, with_automatic_values


def automatic(*colliders, **body):
    return with_automatic_values(Rigidbody(mass=12.0, **body), colliders)


def test_box_and_sphere_have_their_textbook_inertia():
    box = automatic(Collider(center=Vec3(1, 2, 3), size=Vec3(1, 2, 4)))
    assert box.center_of_mass == pytest.approx((1, 2, 3))
    assert box.inertia_tensor == pytest.approx((4 + 16, 1 + 16, 1 + 4))
    ball = automatic(Collider(Shape.SPHERE, radius=2.0))
    assert ball.inertia_tensor == pytest.approx([0.4 * 12 * 4] * 3)


def test_capsule_matches_a_sum_over_thin_discs():
    y = np.linspace(-1.5, 1.5, 30_001)
    square = 0.25 - np.maximum(np.abs(y) - 1.0, 0) ** 2
    disc = 12 * square / square.sum()
    capsule = automatic(Collider(Shape.CAPSULE, radius=0.5, height=3.0))
    across, lengthwise = (disc * (square / 4 + y**2)).sum(), (disc * square / 2).sum()
    assert capsule.inertia_tensor == pytest.approx((across, lengthwise, across), rel=1e-4)


def test_colliders_weigh_by_volume():
    cube, ball = Collider(center=ZERO, size=Vec3(1, 1, 1)), Collider(Shape.SPHERE, Vec3(0, 0, 2))
    assert automatic(cube, ball).center_of_mass.z == pytest.approx(2 * (pi / 6) / (1 + pi / 6))


def test_turned_box_keeps_its_moments_and_turns_its_axes():
    body = automatic(Collider(rotation=Vec3(10, 20, -5), size=Vec3(1, 2, 4)))
    assert body.inertia_tensor == pytest.approx((20, 17, 5))
    assert body.inertia_tensor_rotation == pytest.approx((10, 20, -5))


def test_inertia_is_taken_about_a_chosen_centre_of_mass():
    box = Collider(center=Vec3(0, 1, 0), size=Vec3(1, 2, 4))
    body = automatic(box, automatic_center_of_mass=False)
    assert body.inertia_tensor == pytest.approx((20 + 12, 17, 5 + 12))


def test_sprung_masses_add_up_and_balance():
    offsets = [Vec3(x, 0, z) for x, z in ((-1, 2), (0.6, 2), (-1, -1), (0.7, -1), (0, -1.5))]
    shares = sprung_masses(900, offsets)
    assert sum(shares) == pytest.approx(900)
    assert np.dot(shares, offsets) == pytest.approx((0, 0, 0), abs=1e-9)


@pytest.mark.parametrize("angles", [(10, 20, 30), (-80, 170, -120), (90, 40, 0), (-90, -30, 0)])
def test_euler_angles_survive_the_round_trip(angles):
    assert euler_of(axes_of(from_euler(Vec3(*angles)))) == pytest.approx(angles, abs=1e-5)
