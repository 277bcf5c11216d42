import gc
import threading
from dataclasses import replace
from itertools import product
from math import pi

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from physics.core.vectors import ZERO, Vec3
from physics.parts.chassis import Collider, Shape
from physics.parts.convex import corners_text
from physics.parts.wheel import Transform
from tests.scripted_cars import RAYCAST, scripted_car
from tests.ui.viewport.looking import changed, middle, orbit, paint, picture
from tests.ui.viewport.pieces import BALL, CUBE, GREEN, MAGENTA, QUAD, RED, hue, looks_for, piece
from ui.viewport import batch_buffers
from ui.viewport.camera import Mode
from ui.viewport.models.car import car_model
from ui.viewport.proportions import hub_of
from ui.viewport.scene import SceneCar
from ui.viewport.x_ray import COLLIDER_COLOUR, x_ray_strokes
from workbench.driving.drive import Drive
from workbench.meshes.looks import CarLooks, Paint, WheelLooks
from workbench.meshes.mesh import Mesh
from workbench.storage.loading import load

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def wear(viewport, vehicle, looks):
    viewport.set_vehicle(vehicle, lambda: looks)
    viewport.models.wait()
    return picture(viewport, None)


def test_the_model_takes_the_generic_bodys_place_unless_that_is_asked_for(viewport, sedan):
    generic = picture(viewport, None)
    own = wear(viewport, sedan, looks_for(sedan))
    assert hue(own, RED).mean() > 0.01 and hue(own, GREEN).any() and not paint(own).any()
    viewport.set_generic_body(True)
    assert np.array_equal(picture(viewport, None), generic)
    viewport.set_generic_body(False)
    assert np.array_equal(picture(viewport, None), own)
    assert np.array_equal(wear(viewport, sedan, CarLooks()), generic)


def test_a_model_is_read_and_uploaded_once_and_freed_when_it_has_gone(viewport, sedan, monkeypatch):
    threads, events, buffer = [], [], batch_buffers.BatchBuffer
    for name in ("__init__", "delete"):
        real = getattr(buffer, name)
        monkeypatch.setattr(buffer, name, lambda *a, n=name, r=real: events.append(n) or r(*a))

    def looks():
        threads.append(threading.current_thread())
        return looks_for(sedan)

    for mass in (1000.0, 2000.0):
        viewport.set_vehicle(replace(sedan, rigidbody=replace(sedan.rigidbody, mass=mass)), looks)
        viewport.models.wait()
        viewport.set_rival(sedan, looks)
        viewport.set_split(True)
        picture(viewport, None)
    assert len(threads) == 1 and threads[0] is not threading.main_thread()
    assert events == ["__init__"]
    viewport.set_rival(None)
    for _ in range(5):
        viewport.set_vehicle(sedan, lambda: CarLooks())
        viewport.set_rival(sedan, lambda: CarLooks())
        viewport.models.wait()
    QApplication.processEvents()
    gc.collect()
    picture(viewport, None)
    assert events == ["__init__", "delete"]


@pytest.mark.parametrize("mesh", [CUBE, Mesh(CUBE.points, CUBE.triangles)], ids=["normals", "none"])
def test_a_mirrored_box_looks_like_the_box_and_is_lit_from_above(viewport, sedan, mesh):
    plain, mirrored = (
        wear(viewport, sedan, CarLooks((piece((0, 0.6, 0), (x, 1.0, 4.0), mesh=mesh),)))
        for x in (1.5, -1.5)
    )
    assert np.abs(plain - mirrored).max() <= 2
    column = plain[hue(plain, RED)[:, plain.shape[1] // 2], plain.shape[1] // 2, 0]
    assert column[2] > column[-2] + 10


def test_a_texture_is_upright_and_is_cut_out_only_where_the_material_says(
    viewport, sedan, tmp_path
):
    image = Image.new("RGBA", (64, 64), (255, 0, 0, 255))
    image.paste((0, 255, 0, 0), (32, 0, 64, 32))  # The top right.
    image.save(tmp_path / "a.png")

    def seen(**how):
        coat = Paint((1, 1, 1), texture=tmp_path / "a.png", **how)
        return wear(viewport, sedan, CarLooks((piece((0, 1, 0), 1.5, coat, QUAD),)))

    whole, cut, shifted = seen(), seen(is_cut_out=True), seen(offset=(0.5, 0.0))
    assert (np.subtract(middle(hue(whole, GREEN)), middle(hue(whole, RED))) > 0.03).all()
    assert middle(hue(shifted, GREEN))[0] < middle(hue(shifted, RED))[0]
    assert not hue(cut, GREEN).any()
    assert hue(cut, RED).sum() == pytest.approx(hue(whole, RED).sum(), rel=0.05)
    assert np.median(cut[hue(whole, GREEN)].min(axis=-1)) > 50  # The ground and the sky.


def test_glass_shows_what_is_behind_it_and_a_lost_texture_is_its_colour(viewport, sedan, tmp_path):
    def seen(opacity):
        pane = piece((0, 1, -2), 2.0, Paint((0, 0, 0), opacity), QUAD)
        box = piece((0, 1, 0), 0.8, replace(RED, texture=tmp_path / "gone.png"))
        return wear(viewport, sedan, CarLooks((pane, box)))[..., 0]

    clear, half, solid = seen(0.0), seen(0.5), seen(1.0)
    box = clear > solid + 150
    assert box.sum() > 500
    assert half[box] == pytest.approx((clear[box] + solid[box]) / 2, abs=2)


def test_wheel_meshes_steer_spin_and_follow_the_suspension_and_edits(sedan, moment):
    model, first = car_model(looks_for(sedan)), sedan.wheels[0]
    edited = replace(first, radius=2 * first.radius, transform=Transform(Vec3(-1.5, 0.5, 2.0)))
    now = moment(steer_deg=[90, 0, 0, 0], angle=[0, pi / 2, 0, 0], jounce=[0, 0, 0.05, 0])
    car = SceneCar(replace(sedan, wheels=(edited, *sedan.wheels[1:])), now, model=model)
    steered, spun, raised, _ = (pose.in_body[:3] for pose in car.wheel_poses())
    assert steered[:, 2] == pytest.approx((2, 0, 0))  # Its front points right, at twice the size.
    assert steered[:, 3] == pytest.approx(hub_of(edited))
    assert spun[:, 1] == pytest.approx((0, 0, 1))  # Its top has rolled forwards.
    assert raised[:, 3] - hub_of(sedan.wheels[2]) == pytest.approx((0, 0.05, 0))


def test_a_wheel_without_a_mesh_gets_ours_if_the_model_needs_it(sedan):
    def owners(wheels, **how):
        car = SceneCar(replace(sedan, wheels=wheels), model=car_model(looks_for(sedan, **how)))
        return [pose.own for pose in car.wheel_poses()]

    assert owners(sedan.wheels, count=2, needs_wheels=True) == [0, 1, None, None]
    assert owners(sedan.wheels, count=2) == [0, 1]
    assert owners(sedan.wheels[:3]) == [0, 1, 2]


def test_a_raycast_cars_own_wheels_stand_on_the_ground_and_the_front_steer(tmp_path, compiled):
    drive = Drive(scripted_car(tmp_path, RAYCAST).vehicle)
    now = drive.moment()
    hubs = [
        Vec3(x, y - now.position.y, z) for y, z in ((0.4, 1.2), (-0.3, -1.2)) for x in (-0.8, 0.8)
    ]
    wheels = tuple(WheelLooks((piece(ZERO, 0.6),), hub, 0.3) for hub in hubs)
    now.body.controls.steer, now.body.distance = 1.0, 0.3 * pi / 2
    car = SceneCar(drive.vehicle, now, model=car_model(CarLooks((piece(ZERO, 1.0),), wheels)))
    poses = [car.in_world @ pose.in_body for pose in car.wheel_poses()]
    assert [pose[1, 3] for pose in poses] == pytest.approx([0.3] * 4, abs=1e-3)
    assert [pose[2, 0] < -0.2 for pose in poses] == [True, True, False, False]
    assert poses[3][:3, 1] == pytest.approx((0, 0, 1), abs=0.02)


@pytest.mark.parametrize("length", [0.2, 30.0])
def test_a_model_of_any_size_is_seen_whole_and_never_from_inside(viewport, sedan, length):
    size = length * np.array([0.3, 0.3, 1.0])
    looks = CarLooks((piece((0, size[1] / 2, 0), size, mesh=BALL),))
    wear(viewport, replace(sedan, wheels=()), looks)
    orbit(viewport, right=90)
    car = hue(picture(viewport, None), RED)
    assert car.sum() == car[5:-5, 5:-5].sum() > 0.05 * car.size
    viewport.set_camera(Mode.BONNET)
    bonnet = hue(picture(viewport, None), RED)
    assert bonnet.any() and not bonnet[: len(bonnet) // 2].any()


def test_b_is_tinted_and_a_ghost_or_an_x_ray_shows_one_clear_skin(viewport, sedan, moment):
    layers = tuple(piece((0, 0.9, 0), np.array([1.5, 1, 4]) - i / 50, MAGENTA) for i in range(9))
    many, one = looks_for(sedan, layers[::-1]), looks_for(sedan, layers[:1])
    solid = wear(viewport, sedan, one)
    viewport.set_x_ray(True)
    thin = wear(viewport, sedan, one)
    assert changed(solid, thin)[hue(solid, MAGENTA)].mean() > 0.9
    assert changed(thin, wear(viewport, sedan, many)).mean() < 0.001
    viewport.set_x_ray(False)
    viewport.set_rival(sedan, lambda: one)
    viewport.models.wait()
    alone = picture(viewport, moment())
    viewport.show_rival(moment((3, 0, 4)), 0.0)
    ghost = changed(alone, picture(viewport, moment()))
    assert ghost.sum() > 500 and middle(ghost)[0] > 0.1
    viewport.set_split(True)
    a, b = np.array_split(picture(viewport, moment()), 2, axis=1)
    red, green, blue = np.median(b[:, : a.shape[1]][hue(a, MAGENTA)[:, : b.shape[1]]], axis=0)
    assert red > green > blue


def test_a_convex_colliders_outline_is_its_edges_alone(sedan):
    corners = corners_text(product((-1, 1), (-2, 2), (-3, 3)))
    hull = Collider(shape=Shape.CONVEX, center=Vec3(0.0, 5.0, 0.0), corners=corners)
    strokes = x_ray_strokes(SceneCar(replace(sedan, colliders=(hull,))))
    (edges,) = (each.points for each in strokes if each.colour == COLLIDER_COLOUR)
    assert sorted(np.linalg.norm(edges[:, 0] - edges[:, 1], axis=1)) == [2] * 4 + [4] * 4 + [6] * 4
    assert edges.mean(axis=(0, 1)) == pytest.approx(hull.center)


def test_the_best_laps_ghost_wears_the_model_too(viewport, sedan):
    wear(viewport, load("van").vehicle, looks_for(sedan))
    pane = viewport.panes["A"]
    assert pane.car.model and pane.best_lap.model is pane.car.model
