"""Skid marks and smoke, in the picture."""

import numpy as np
import pytest

from physics.world.ground import FLAT, Surface, Terrain
from physics.world.materials import PhysicsMaterial
from tests.ui.viewport.looking import picture, slide

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_marks_darken_with_skid_and_fresh_ground_has_none(viewport, moment):
    clean, darkening = picture(viewport, moment()), []
    for skid in (0.0, 0.2, 1.0):
        viewport.set_terrain(FLAT)
        slide(viewport, moment, np.arange(-4.0, 0.0, 0.4), skid, wait=5.0)
        darkening.append((clean - picture(viewport, moment())).max())
    assert 0 == darkening[0] < 10 < darkening[1] < 0.6 * darkening[2]
    viewport.set_terrain(FLAT)
    assert np.array_equal(picture(viewport, moment()), clean)


def test_no_mark_follows_a_car_that_jumps(viewport, moment):
    clean = picture(viewport, moment())
    slide(viewport, moment, [-31.0, -30.0], 0.15)
    viewport.break_skid_marks()
    slide(viewport, moment, [0.0], 0.15)
    assert np.array_equal(picture(viewport, moment()), clean)


def test_spinning_tyres_smoke(viewport, moment):
    clean = picture(viewport, moment())
    slide(viewport, moment, np.zeros(30), 1.0)
    assert ((picture(viewport, moment()) - clean).min(axis=-1) > 40).mean() > 0.01


def test_a_slippery_surface_takes_no_rubber_or_smoke_whatever_its_name(viewport, moment):
    viewport.set_terrain(Terrain(surfaces=(Surface("Asphalt", PhysicsMaterial(0.1, 0.1)),)))
    clean = picture(viewport, moment())
    slide(viewport, moment, np.arange(-4.0, 0.0, 0.2), 1.0)
    assert np.array_equal(picture(viewport, moment()), clean)
