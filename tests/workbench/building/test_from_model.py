import json
from dataclasses import replace

import numpy as np
import pytest

from physics.parts.chassis import Shape
from physics.parts.convex import hull_of
from tests.workbench.meshes.shapes import box, car_pieces, cylinder, fused, piece
from tests.workbench.meshes.writing import Material, Node, shape_of, write_fbx, write_obj
from ui.cli import main
from workbench import InputError, load, simulate
from workbench.building.feels import Feel
from workbench.building.from_model import car_from, fitted, posed_model
from workbench.doctor import Severity, examine
from workbench.meshes.mesh import Mesh
from workbench.session.document import Document
from workbench.session.recovery import Unsaved, read_recovery, write_recovery

NAMED = ("Wheel_FL", "WheelRear")
# The wheels of `car_pieces`, from the middle of their wheelbase.
HUBS = np.array([(x, 0.3, z) for z in (1.25, -1.25) for x in (-0.75, 0.75)])
NOSE = piece("Nose", box((0, 0.5, 2.2), (0.2, 0.2, 0.6)))


def changed(pieces, matrix=1.0, offset=0.0):
    def moved(mesh):
        return replace(mesh, points=mesh.points @ np.dot(matrix, np.eye(3)).T + offset)

    return [replace(each, mesh=moved(each.mesh)) for each in pieces]


@pytest.fixture
def make(tmp_path):
    def make(pieces, turn=0.0, **given):
        fit = fitted(posed_model(write_obj(tmp_path / "car.obj", pieces), turn), Feel.ROAD, **given)
        return car_from(fit), " ".join(fit.notes)

    return make


def hubs_of(car):
    return np.array([wheel.hub for wheel in car.looks().wheels])


def nose_of(car):
    return next(each for each in car.looks().body if each.name == "Nose").points.mean(axis=0)


@pytest.mark.parametrize(
    "axes",
    [
        np.eye(3),
        np.diag([-1, 1, -1]),
        [(0, 0, 1), (0, 1, 0), (-1, 0, 0)],  # It faces +X.
        [(1, 0, 0), (0, 0, -1), (0, 1, 0)],  # Z is up.
        [(0, 0, -1), (1, 0, 0), (0, -1, 0)],  # Z is down, and it faces −X.
    ],
)
def test_a_model_is_stood_on_its_wheels_facing_forward_and_never_mirrored(make, axes):
    nose = changed([NOSE], offset=(0.4, 0, 0))

    car, notes = make(changed(car_pieces(names=NAMED) + nose, axes, (5, -2, 1)))

    assert hubs_of(car) == pytest.approx(HUBS, abs=1e-4)
    assert nose_of(car) == pytest.approx((0.4, 0.5, 2.15), abs=1e-4)
    assert [wheel.index for wheel in car.looks().wheels] == [0, 1, 2, 3]
    assert not notes


@pytest.mark.parametrize(
    "pieces",
    [
        [*car_pieces(), NOSE, replace(NOSE, name="HeadLights")],
        [*car_pieces(axles=(1.3, -0.5, -1.2)), NOSE],
        [*car_pieces(), NOSE, piece("Cabin", box((0, 1.4, -1), (1.4, 0.5, 1.6)))],
    ],
)
def test_without_named_wheels_the_body_or_the_axles_tell_the_front(make, pieces):
    backwards = changed(pieces, np.diag([-1, 1, -1]))

    assert nose_of(make(backwards)[0])[2] > 0 > nose_of(make(backwards, turn=180)[0])[2]


@pytest.mark.parametrize(
    ("size", "scale"), [(1, 1), (2, 1), (100, 0.01), (0.01, 100), (0.3, 3.44), (0.5, 1.08)]
)
def test_only_a_size_that_no_car_has_is_scaled(make, size, scale):
    car, notes = make(changed(car_pieces(), size))

    assert hubs_of(car) == pytest.approx(size * scale * HUBS, abs=1e-4)
    assert (f"scaled by {scale:g}" in notes) == (scale != 1)


@pytest.mark.parametrize(
    ("given", "factors"),
    [
        ({"scale": 1.2}, 1.2),
        ({"wheelbase": 3.0}, 1.2),
        ({"track_width": 1.8}, 1.2),
        ({"wheelbase": 3.0, "track_width": 1.65}, (1.1, 1.2, 1.2)),
    ],
)
def test_figures_size_the_model_and_the_car_alike(make, given, factors):
    car, _ = make(car_pieces(), **given)

    mounts = np.array([wheel.mount for wheel in car.vehicle.wheels])
    assert hubs_of(car) == pytest.approx(HUBS * factors, abs=1e-4)
    assert mounts[:, ::2] == pytest.approx((HUBS * factors)[:, ::2], abs=1e-4)
    assert car.value("wheels.all.radius") == pytest.approx(0.36)


@pytest.mark.parametrize(
    "shape",
    [
        {"floor": 0.0},  # Its body lies on the ground.
        {"axles": (0.55, -0.5), "track": 1.0, "radius": 0.14, "floor": 0.03},
        {"axles": (3.0, -1.6, -2.8), "track": 2.1, "radius": 0.5},
    ],
    ids=["car", "kart", "truck"],
)
def test_it_rests_as_it_was_modelled_and_the_doctor_finds_nothing_serious(make, shape):
    car, _ = make(fused(car_pieces(**shape)))

    parked = simulate(car, 2, brake=1)

    assert len(car.vehicle.wheels) == 2 * len(shape.get("axles", "fr"))
    assert parked["py"][-1] == pytest.approx(0.0, abs=0.002)
    assert [each.rule for each in examine(car) if each.severity is not Severity.ADVICE] == []


def test_the_body_is_the_hull_of_what_is_no_wheel_with_few_enough_corners_for_unity(make):
    points = np.random.default_rng(0).normal(size=(3000, 3))
    points = points / np.linalg.norm(points, axis=1, keepdims=True) * (0.6, 0.5, 1.2) + (
        0,
        0.8,
        0.05,
    )
    egg = piece("Body", Mesh(points, np.arange(3000).reshape(-1, 3)))

    (collider,) = make([egg, *car_pieces()[1:]])[0].vehicle.colliders

    hull = hull_of(collider.corners)
    volume, centre, _ = hull.solid()
    assert collider.shape is Shape.CONVEX
    assert len(hull.faces) <= 255
    # A hundred points on a ball hold at best about 94 % of it.
    assert 0.9 < volume / (4 / 3 * np.pi * 0.6 * 0.5 * 1.2) < 1.0
    assert centre + collider.center == pytest.approx((0, 0.8, 0), abs=0.01)


@pytest.mark.parametrize("size", [(2, 1, 5), (5, 1, 2), (2, 5, 1)])
def test_a_model_without_wheels_gets_plain_ones(make, size):
    car, notes = make([piece("Body", box((0, 0, 0), size))])

    left, right, rear, _ = (wheel.mount for wheel in car.vehicle.wheels)
    assert (right.x - left.x, left.z - rear.z) == pytest.approx((0.82 * 2, 0.6 * 5))
    assert np.ptp(car.looks().body[0].points, axis=0) == pytest.approx((2, 1, 5))
    assert car.looks().needs_wheels
    assert "No four round wheels" in notes


@pytest.mark.parametrize(
    ("pieces", "given", "cause"),
    [
        ([e for x in (0, 3, 6) for e in changed(car_pieces(), offset=(x, 0, 0))], {}, "several"),
        ([piece("Pole", cylinder((0, 0, 0), 0.1, 9))], {}, "too long"),
        ([piece("Dot", box((0, 0, 0), (0, 0, 0)))], {}, "too long"),
        (car_pieces(), {"turn": 90}, "use 0 or 180"),
        (car_pieces(), {"turn": np.nan}, "use degrees"),
        (car_pieces(), {"scale": -1}, "above 0"),
        (car_pieces(), {"scale": 100}, "wheelbase is 250"),
        (car_pieces(), {"wheelbase": 0}, "wheelbase is 0"),
        (car_pieces(), {"track_width": np.nan}, "is nan"),
        (car_pieces(), {"scale": 1, "wheelbase": 3}, "give one"),
    ],
)
def test_what_cannot_be_a_car_is_refused_with_its_cause(make, pieces, given, cause):
    with pytest.raises(InputError, match=cause):
        make(pieces, **given)


@pytest.fixture
def preset(tmp_path, capsys):
    """Of a model that its .meta file makes half as large again."""
    (folder := tmp_path / "game" / "Assets").mkdir(parents=True)
    red = [Material("Red", (1.0, 0.0, 0.0))]
    nodes = [Node(each.name, shape_of(each.mesh), materials=red) for each in car_pieces()]
    model, file = write_fbx(folder / "van.fbx", nodes), tmp_path / "game" / "van.toml"
    (folder / "van.fbx.meta").write_text("ModelImporter:\n  meshes:\n    globalScale: 1.5\n")
    assert main(["new", "-o", str(file), "--from-model", str(model), "--mass=2500", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["mass"], found["wheelbase"], found["wheels"]) == (2500, 3.75, 4)
    return file


def test_the_link_is_relative_and_outlasts_a_move_save_as_undo_and_recovery(preset, tmp_path):
    assert 'file = "Assets/van.fbx"' in preset.read_text()
    moved = preset.parent.rename(tmp_path / "moved") / preset.name
    document = Document(load(moved), moved)
    document.edit({"rigidbody.mass": 2000}, "Mass")
    document.undo()
    document.save(other := tmp_path / "other.toml")
    write_recovery(file := tmp_path / "r.json", [Unsaved("A", None, document.car, document.car)])

    for car in (document.car, load(other), read_recovery(file)[0].edited):
        assert hubs_of(car) == pytest.approx(1.5 * HUBS, abs=1e-4)
        assert (car.looks().body[0].paints[0].colour, car.notes) == ((1, 0, 0), ())
    assert str(tmp_path) not in other.read_text()


@pytest.mark.parametrize(
    ("left", "cause"), [(None, "is missing"), ("version https://git-lfs", "git lfs pull")]
)
def test_without_its_model_the_car_is_the_same_and_says_why(preset, left, cause):
    before = load(preset)
    before.model_file.file.write_text(left) if left else before.model_file.file.unlink()

    car = load(preset)

    assert (car, car.looks) == (before, None)
    assert "van.fbx" in car.notes[0]
    assert cause in car.notes[0]


@pytest.mark.parametrize(
    "table",
    [
        "1",
        "{}",
        '{file = "a.txt"}',
        '{file = "a.obj", scale = [0, 1, 1]}',
        '{file = "a.obj", a = 1}',
    ],
)
def test_a_broken_link_is_refused(tmp_path, table):
    (file := tmp_path / "car.toml").write_text(f"format = 1\nmodel_file = {table}\n")

    with pytest.raises(InputError, match="model_file"):
        load(file)
