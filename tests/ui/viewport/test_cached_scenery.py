from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from ui.viewport.models import cached_scenery
from ui.viewport.models.cached_scenery import CachedScenery
from workbench.meshes.looks import Paint, Piece
from workbench.meshes.primitives import built_in_meshes

CUBE, BALL = (built_in_meshes()[each] for each in (10202, 10207))


@pytest.fixture
def ball(tmp_path):
    return Piece("Ball", BALL, (Paint((1.0, 1.0, 1.0), texture=tmp_path / "Skin.png"),))


def prepared(*pieces):
    return CachedScenery(pieces).whole(None)


def facts(model):
    arrays = [
        e for part in (model, model.batches) for e in vars(part).values() if type(e) is np.ndarray
    ]
    pictures = [(cover, each and each.sizes[0].tolist()) for cover, each in model.batches.materials]
    return [(each.dtype, each.shape, each.tobytes()) for each in arrays], pictures


def test_the_second_opening_prepares_nothing_and_gives_the_same(ball, monkeypatch):
    Image.new("RGB", (4, 2), "red").save(ball.paints[0].texture)
    first = facts(prepared(ball))
    monkeypatch.setattr(cached_scenery, "scenery_model", lambda *_: pytest.fail("it was prepared"))

    again = replace(ball, mesh=replace(BALL))

    assert facts(prepared(again)) == first
    assert CachedScenery([again]).nearby(np.zeros(3), None) is None


def test_another_mesh_place_or_paint_is_prepared_anew(ball):
    changes = [{}, {"mesh": CUBE}, {"mesh": replace(BALL, normals=-BALL.normals)}]
    changes += [{"placement": np.diag([2.0, 1.0, 1.0, 1.0])}, {"paints": (Paint(),)}]

    assert len({repr(facts(prepared(replace(ball, **each)))) for each in changes}) == len(changes)


def test_a_texture_that_appears_or_changes_is_seen(ball):
    assert prepared(ball).batches.materials[0].picture is None
    for colour in ((255, 0, 0), (0, 0, 255)):
        Image.new("RGB", (2, 2), colour).save(ball.paints[0].texture)
        assert (*(255 * prepared(ball).batches.materials[0].picture.mean[:3]),) == colour
