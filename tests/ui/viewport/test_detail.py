from collections import Counter

import numpy as np
import pytest

from physics.core.vectors import IDENTITY, axes_of
from tests.ui.viewport.pieces import BALL, hills, piece
from ui.viewport.camera import View
from ui.viewport.detail import FEWEST, QUICK, SLOW, Allowance, Chooser
from ui.viewport.models import scenery
from ui.viewport.models.batches import spread
from ui.viewport.models.car import car_model
from ui.viewport.models.nearby import pieces_near
from ui.viewport.models.scenery import scenery_model
from ui.viewport.models.top_view import NARROWEST, WIDEST, top_view
from workbench.meshes.looks import CarLooks
from workbench.meshes.mesh import Mesh

SIDE = 256.0


def height(x, z):
    return 2.0 * np.sin(x / 20) * np.cos(z / 25)


@pytest.fixture(scope="module")
def land():
    return scenery_model([hills(128, SIDE / 128, height)])


def corners_of(batches, shapes, levels):
    runs, _ = batches.runs_of(shapes, levels)
    owners, within = spread(runs[:, 2])
    return batches.vertices[batches.triangles[runs[owners, 1] + within]]["position"]


def test_chunks_at_any_mix_of_levels_leave_no_crack(land):
    last = np.count_nonzero(land.batches.counts, axis=1) - 1
    levels = np.arange(len(last)) % (last + 1)
    corners = corners_of(land.batches, land.shapes, levels)
    assert len(corners) < 0.6 * 2 * 128**2
    points = [list(map(tuple, each)) for each in corners.tolist()]
    edges = Counter((each[i - 1], each[i]) for each in points for i in range(3))
    open_edges = [a for (a, b), count in edges.items() if edges[b, a] != count]
    assert len(open_edges) >= 4 and all(
        min(x, z, SIDE - x, SIDE - z) < SIDE / 8 for x, _, z in open_edges
    )


def test_a_level_stays_within_its_error_of_the_surface(land):
    for level in np.flatnonzero(land.batches.counts[0])[1:]:
        x, y, z = corners_of(land.batches, np.array([0]), np.array([level])).mean(axis=1).T
        assert np.abs(y - height(x, z)).max() < land.batches.errors[0, level]


def chosen(model, eye, triangles):
    eye = np.array(eye, float)
    to_screen = View(eye, axes_of(IDENTITY), 0.3, 3000.0).to_screen(1.6)
    return Chooser().choose(
        model, to_screen, eye, 0.0015, (np.add(eye, (0, -3, 8)), 5.0), triangles
    )


def test_the_road_near_the_car_is_exact_and_the_rest_fits_the_allowance(land):
    chunks, levels = chosen(land, (30, 3, 70), 7000)
    assert land.batches.counts[chunks, levels].sum() <= 7000
    assert levels[0] == 0 < levels[-1]
    assert (np.abs(land.centres[chunks[0]] - (30, 0, 78)) <= land.halves[chunks[0]]).all()
    assert not chosen(land, (30, 3, 70), 1e6)[1].any()
    assert not len(chosen(land, (30, 3, SIDE + 1), 1e6)[0])  # It is all behind.


def test_many_copies_are_kept_once_and_small_far_ones_are_dropped():
    model = scenery_model([piece((0, 0, 2 * z), 0.2, mesh=BALL) for z in range(1, 1001)])
    assert len(model.batches.triangles) < 2 * len(BALL.triangles)
    chunks, _ = chosen(model, (0, 0, 0), 5000)
    assert 10 < len(chunks) < 1000 and chunks.tolist() == list(range(len(chunks)))


def test_a_heavy_car_is_simplified_only_as_far_as_it_must_be():
    model = car_model(CarLooks((hills(80, 0.05, height),)))
    drawn = [model.batches.counts[0, model.levels_within(most)[0]] for most in (20_000, 6000)]
    assert drawn[0] == 2 * 80**2 and 2000 < drawn[1] <= 6000


@pytest.mark.parametrize("each", [2e-8, 1e-7, 2e-7])
def test_the_allowance_settles_where_frames_are_neither_slow_nor_idle(each):
    allowance, times = Allowance(), []
    for _ in range(200):
        times.append(0.006 + each * allowance.triangles)
        allowance.count(times[-1], allowance.triangles)
    assert QUICK <= times[-1] == times[-50] <= SLOW


def test_one_hitch_changes_nothing_and_a_slow_computer_keeps_a_picture():
    allowance = Allowance()
    before = allowance.triangles
    for seconds in (0.02, 0.02, 2.0, 0.02, 0.02):
        allowance.count(seconds, 1000)
    assert allowance.triangles == before
    for _ in range(100):
        allowance.count(1.0, 1000)
    assert allowance.triangles == FEWEST


def test_past_the_limit_the_finest_meshes_are_left_out_and_the_ground_stays(monkeypatch):
    monkeypatch.setattr(scenery, "MOST_TRIANGLES", 1000)
    model = scenery_model([piece((0, 50, 0), 1.0, mesh=BALL), hills(20, 5.0, height)])
    assert model.batches.counts[:, 0].sum() == 2 * 20**2


@pytest.mark.filterwarnings("error")
def test_odd_meshes_and_placements_give_finite_vertices_and_a_map():
    random, odd = np.random.default_rng(5), [0.0, 1e-30, 1.0, -1.0, 1e6, 1e12]
    for _ in range(25):
        pieces = []
        for count in random.integers(0, 60, size=random.integers(0, 4)):
            points = (random.normal(size=(30, 3)) * random.choice(odd, 3)).astype(np.float32)
            extras = random.choice([*odd, np.nan, np.inf], (count, 3, 5)).astype(np.float32)
            triangles = random.integers(30, size=(count, 3), dtype=np.int32)
            mesh = Mesh(points, triangles, (count // 2, count), extras[..., :3], extras[..., 3:])
            pieces.append(piece(random.choice(odd[:5], 3), random.choice(odd[:5], 3), mesh=mesh))
        scene, car = scenery_model(pieces), car_model(CarLooks(tuple(pieces)))
        for model in filter(None, (scene, car)):
            assert np.isfinite(model.batches.vertices["position"]).all()
            assert (model.batches.triangles < len(model.batches.vertices)).all()
        assert set(chosen(scene, (0, 0, -9), 50)[0]) <= set(scene.shapes)
        assert NARROWEST <= top_view(scene, np.zeros(3)).span <= WIDEST


def test_only_what_is_round_the_start_is_prepared_first():
    land = hills(120, 10.0, height, (-600, 0, -600))
    floor, near, far = (piece((x, 0, 0), size) for x, size in ((900, 2000), (350, 1), (450, 1)))
    cut, *others = pieces_near([land, floor, near, far], np.array([305.0, 0.0, 5.0]))
    assert others == [floor, near]
    assert len(cut.mesh.triangles) == 2 * 21**2
