import numpy as np
import pytest

from tests.workbench.meshes.shapes import box, car_pieces, cylinder, fused, piece
from workbench.meshes.wheels import split_wheels, wheels_at

HUBS = np.array([(-0.75, 0.3, 1.3), (0.75, 0.3, 1.3), (-0.75, 0.3, -1.2), (0.75, 0.3, -1.2)])
WHEEL, BOX = 60, 12  # Triangles.
either_way = pytest.mark.parametrize("joined", [list, fused])


def triangles(pieces):
    return sum(len(each.mesh.triangles) for each in pieces)


@either_way
def test_wheels_are_found_front_first_and_placed_round_the_origin(joined):
    body, wheels = split_wheels(joined(car_pieces()[::-1]))

    assert triangles(body) == BOX
    assert np.array([wheel.hub for wheel in wheels]) == pytest.approx(HUBS)
    for wheel in wheels:
        assert wheel.radius == pytest.approx(0.3)
        assert wheel.pieces[0].points.max(axis=0) == pytest.approx([0.1, 0.3, 0.3], abs=1e-6)


@either_way
def test_rim_and_nuts_turn_with_the_wheel_but_the_caliper_does_not(joined):
    hub = HUBS[0]
    rim, caliper = (
        cylinder(hub - (0.03, 0, 0), 0.2, 0.2),
        box(np.add(hub, (0, 0, 0.15)), (0.05, 0.2, 0.1)),
    )
    nuts = [cylinder(np.add(hub, (-0.13, y, 0)), 0.01, 0.02, 6) for y in (-0.08, 0.08)]
    extras = [piece("Extra", mesh) for mesh in (rim, caliper, *nuts)]

    body, wheels = split_wheels(joined(car_pieces() + extras))

    assert triangles(body) == 2 * BOX
    assert [triangles(wheel.pieces) for wheel in wheels] == [2 * WHEEL + 2 * 20, *[WHEEL] * 3]
    assert wheels[0].hub == pytest.approx(hub)


@either_way
def test_twin_tyres_are_one_wheel(joined):
    twins = [piece("Twin", cylinder((x, 0.3, -1.2), 0.3, 0.2)) for x in (-1.06, 1.06)]

    _, wheels = split_wheels(joined(car_pieces() + twins))

    assert [wheel.hub.x for wheel in wheels] == pytest.approx([-0.75, 0.75, -0.905, 0.905])
    assert triangles(wheels[3].pieces) == 2 * WHEEL


@pytest.mark.parametrize(
    "make",
    [
        lambda x: cylinder((x, 0.9, 0), 0.3, 0.2),  # Spare wheels, off the ground.
        lambda x: cylinder((x, 0.3, x), 0.3, 0.2),  # With no partner across.
        lambda x: cylinder((x, 0.05, 0), 0.05, 0.05),  # Too small.
        lambda x: cylinder((x, 0.3, 0), 0.3, 1.0),  # Too wide.
        lambda x: fused([piece("", box((x, 0.3, 0), (0.2, 0.6, 0.6)))])[0].mesh,  # Square.
    ],
)
def test_other_things_are_not_wheels(make):
    others = [piece("Other", make(x)) for x in (-0.6, 0.6)]

    assert len(split_wheels(car_pieces() + others)[1]) == 4


@either_way
def test_known_hubs_take_the_meshes_about_them(joined):
    hubs = [(np.add(hub, (0.02, 0.3, 0)), 0.35) for hub in HUBS[::-1]]
    hubs.insert(1, ((0.0, 0.3, 0.0), 0.3))

    body, wheels = wheels_at(joined(car_pieces()), hubs)

    assert triangles(body) == BOX
    assert [wheel.index for wheel in wheels] == [0, 2, 3, 4]
    assert np.array([wheel.hub for wheel in wheels]) == pytest.approx(HUBS[::-1])


def test_whole_and_fused_wheels_are_taken_from_one_model():
    pieces = car_pieces()

    body, wheels = wheels_at(fused(pieces[:3]) + pieces[3:], [(hub, 0.3) for hub in HUBS])

    assert (triangles(body), [wheel.index for wheel in wheels]) == (BOX, [0, 1, 2, 3])


@pytest.mark.parametrize(
    "pieces",
    [[], [piece("Empty", box((0, 0, 0), (1, 1, 1)).part(np.zeros(12, bool)))], car_pieces()[:1]],
)
def test_a_model_without_wheels_is_all_body(pieces):
    assert split_wheels(pieces) == wheels_at(pieces, [(HUBS[0], 0.3)]) == (tuple(pieces), ())
