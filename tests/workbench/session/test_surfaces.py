import json
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from physics.components.surface_grip import SurfaceGrip
from physics.core.params import InputError
from physics.core.vectors import Vec3
from physics.world.ground import plane_surface
from physics.world.materials import Combine, PhysicsMaterial
from tests.readers.damage import seeded
from workbench import load
from workbench.driving.ignored_surface import ignored_surface
from workbench.driving.keyboard import Key
from workbench.driving.what_if import Stretch
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.session.surfaces import SurfacesDocument
from workbench.storage.run_file import read_run, write_run
from workbench.storage.surfaces_file import surfaces_of, surfaces_path, surfaces_tree
from workbench.tracks.proving_ground import CIRCUIT, PROVING_GROUND
from workbench.tracks.surfaces import MOST_PATCHES, Surfaces
from workbench.unity.materials import Layout, material_text

PLAIN = Surfaces(PROVING_GROUND)
MUD = PhysicsMaterial(0.15, 0.25)


def started(model=None):
    car = load("sedan").with_values({"surface_grip": SurfaceGrip()})
    session = Session(Document(car.with_values({"model": model}) if model else car))
    session.driving.set_paused(True)
    session.driving.start()
    session.driving.hold({Key.ACCELERATE, Key.RIGHT})
    return session


def steps(session, count):
    for _ in range(count):
        session.driving.step()


def grip(drive):
    return drive.history.last(1).wheels["grip"].max()


def path_of(run):
    return [run[name].tolist() for name in ("px", "pz", "speed")]


def file_of(folder, name, material):
    (path := folder / f"{name}.physicMaterial").write_text(
        material_text(name, material, Layout.OLD)
    )
    return path


def name_at(surfaces, point):
    return surfaces.terrain.surfaces[plane_surface(surfaces.terrain.ground, point)].name


@pytest.fixture
def edited_midway():
    session = started()
    steps(session, 100)
    session.driving.surfaces.edit("dynamic_friction", 0.15)
    steps(session, 200)
    return session


@pytest.mark.parametrize("model", ["wheel_collider", "arcade", "pacejka"])
def test_an_edit_acts_on_both_cars_at_once_and_is_undone(model):
    session = started(model)
    session.pin()
    document = session.driving.surfaces
    for friction in (0.5, 0.4, 0.3):
        document.edit("dynamic_friction", friction, final=False)
    steps(session, 2)
    assert [grip(drive) for drive in session.driving.drives] == pytest.approx([0.3 / 0.6] * 2)
    document.undo()
    steps(session, 2)
    assert [grip(drive) for drive in session.driving.drives] == pytest.approx([1, 1])


@pytest.mark.parametrize("start", [0.5, 2.02, 2.04, 5.5])
def test_a_rerun_across_an_edit_is_exact(edited_midway, start):
    drive = edited_midway.a.drive
    stretch = Stretch.of(drive, start, drive.time)
    again = stretch.rerun(drive.vehicle, drive.surfaces)
    assert path_of(again.run) == path_of(stretch.recorded().run)


def test_what_if_on_a_later_edit_equals_a_drive_that_had_it():
    session, other = started(), started()
    steps(session, 100)
    session.driving.surfaces.edit("dynamic_friction", 0.15)
    other.driving.surfaces.edit("dynamic_friction", 0.15)
    steps(other, 100)
    drive = session.a.drive
    again = Stretch.of(drive, 0.0, drive.time).rerun(drive.vehicle, drive.surfaces)
    assert path_of(again.run) == path_of(other.a.drive.run()) != path_of(drive.run())


def test_taking_over_before_an_edit_drives_on_with_it(edited_midway):
    driving = edited_midway.driving
    driving.seek(1.0)
    assert edited_midway.a.drive.shown_surfaces == PLAIN
    driving.take_over()
    steps(edited_midway, 1)
    assert grip(edited_midway.a.drive) == pytest.approx(0.15 / 0.6)


def test_a_copy_that_joins_just_after_an_edit_stays_on_its_original():
    session = started()
    steps(session, 100)
    session.driving.surfaces.edit("dynamic_friction", 0.05)
    session.pin()
    steps(session, 50)
    assert path_of(session.a.drive.run(0.5)) == path_of(session.b.drive.run(0.5))


def test_a_run_holds_its_surfaces_and_leaves_the_users_alone(edited_midway, tmp_path):
    session, document = edited_midway, edited_midway.driving.surfaces
    driven = document.now
    write_run(session.a.drive, "Run", tmp_path / "a.hwrun")
    document.edit("dynamic_friction", 0.9)
    own, stored = document.now, surfaces_path().read_bytes()
    _, drive = read_run(tmp_path / "a.hwrun")
    session.driving.show_recording(drive)
    assert document.is_from_run and document.now == driven
    stretch = Stretch.of(drive, 0.5, 6.0)
    assert path_of(stretch.rerun(drive.vehicle, driven).run) == path_of(stretch.recorded().run)
    document.edit("bounciness", 0.5)
    assert surfaces_path().read_bytes() == stored
    session.a.document.open(load("van"), None)
    assert session.a.drive.surfaces == document.now == own
    assert len(document.undo_steps) == 2


def test_an_opened_material_takes_no_other_ones_place(tmp_path):
    document, path = SurfacesDocument(PROVING_GROUND), file_of(tmp_path, "Ice", MUD)
    document.open(path)
    document.open(path)
    assert list(document.now.added_places) == ["Ice 2"]
    document.edit("bounciness", 0.5)
    document.open(path)
    materials = document.now.materials
    assert (materials["Ice"], materials["Ice 2"].bounciness) == (PLAIN.materials["Ice"], 0.5)
    assert (document.selected, materials["Ice 3"].bounciness) == ("Ice 3", 0)
    assert SurfacesDocument(PROVING_GROUND).now == document.now


def test_patches_lie_apart_up_to_their_limit():
    surfaces = PLAIN
    for _ in range(MOST_PATCHES):
        surfaces = surfaces.with_patch("Mud", MUD)
    places = surfaces.added_places
    assert [name_at(surfaces, place.spot) for place in places.values()] == list(places)
    assert all(abs(a.spot.x - b.spot.x) > 300 for a, b in combinations(places.values(), 2))
    assert all(name_at(surfaces, p.spot) == name_at(PLAIN, p.spot) for p in PROVING_GROUND.places)
    with pytest.raises(InputError, match="remove one"):
        surfaces.with_patch("Mud", MUD)


def test_the_whole_circuit_takes_a_surface_until_that_is_removed():
    surfaces = PLAIN.with_patch("Mud", MUD).with_road("Mud")
    line = PROVING_GROUND.lap.middle[::20]
    assert {name_at(surfaces, Vec3(x, 0.0, z)) for x, z in line} == {"Mud"}
    assert name_at(surfaces, Vec3(0.0, 0.0, 0.0)) == "Asphalt"
    assert surfaces.without("Mud") == PLAIN


def test_a_surface_is_ignored_only_without_surface_grip_and_where_it_matters():
    session = started()
    driving, drive = session.driving, session.a.drive
    driving.reset(CIRCUIT)
    driving.surfaces.set_road("Ice")
    assert not ignored_surface(drive)
    session.a.document.edit({"surface_grip": None}, "Remove")
    assert ignored_surface(drive).name == "Ice"
    driving.surfaces.set_road("Concrete")  # Its dynamic friction is asphalt's.
    assert not ignored_surface(drive)


def test_two_windows_keep_each_others_edits(tmp_path):
    first, second = SurfacesDocument(PROVING_GROUND), SurfacesDocument(PROVING_GROUND)
    first.open(file_of(tmp_path, "Mud", MUD))
    second.open(file_of(tmp_path, "Sand", MUD))
    first.edit("bounciness", 0.5)
    second.set_road("Sand")
    stored = SurfacesDocument(PROVING_GROUND).now
    assert (stored.materials["Mud"].bounciness, stored.road) == (0.5, "Sand")
    assert [name_at(stored, p.spot) for p in stored.patches] == ["Mud", "Sand"]


@pytest.mark.parametrize(("text", "why"), [("{", "not valid JSON"), ('{"format": 2}', "upgrade")])
def test_an_unreadable_file_is_reported_and_kept(text, why):
    surfaces_path().write_text(text)
    document = SurfacesDocument(PROVING_GROUND)
    assert why in document.problem
    document.edit("bounciness", 0.5)
    assert "not saved" in document.problem and surfaces_path().read_text() == text


SHARES, MODES = st.floats(0, 1), st.sampled_from(Combine)
MATERIALS = st.builds(PhysicsMaterial, SHARES, SHARES, SHARES, MODES, MODES)


@seeded
@given(st.lists(st.tuples(st.text(), MATERIALS, MATERIALS), max_size=4))
def test_surfaces_read_back(added):
    surfaces = PLAIN
    for name, material, edited in added:
        surfaces = surfaces.with_patch(name, material)
        given_name = surfaces.patches[-1].surface.name
        surfaces = surfaces.with_material(given_name, edited).with_road(given_name)
    assert surfaces_of(json.loads(json.dumps(surfaces_tree(surfaces))), PROVING_GROUND) == surfaces
