"""What scripts see of a scene: its coordinates, layers, tags and materials."""

from functools import partial
from math import pi

import numpy as np
import pytest

from physics.car.scripted import program_of
from physics.core.vectors import ZERO, Vec3
from physics.sim.engine import Engine, controls_of
from physics.world.ground import FLAT, Surface
from physics.world.materials import PhysicsMaterial
from tests.scenes import Scene
from tests.solids import floor, scene_of
from tests.workbench.scripting.games import USUAL, Game
from tests.workbench.scripting.sleds import sled
from workbench.driving.what_if import Stretch
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.storage.run_file import read_run, write_run

HEIGHT = 40.0
MUD = Surface("Mud", PhysicsMaterial(0.25, 0.5), layer=8, tag="Mud")
CELLAR = Surface("Cellar", layer=9, tag="Finish")
UNSEEN = Surface("Unseen", layer=2, meets=0)  # Ignore Raycast.
LEVELS = scene_of(
    floor(200.0, 1, HEIGHT),
    floor(200.0, 1, HEIGHT - 3),
    floor(200.0, 1, HEIGHT + 0.5),
    surfaces=(MUD, CELLAR, UNSEEN),
)
SPOT = Vec3(30.0, HEIGHT, -20.0)
READINGS = {  # On that scene, and then on our own ground.
    "Depth(Physics.DefaultRaycastLayers)": (1, 1),
    "Depth(Physics.AllLayers)": (0.5, 1),
    "Depth(1 << 9)": (4, 1),
    "Depth(1 << 10)": (0, 1),
    "Physics.SphereCast(Above, 0.25f, Vector3.down, out hit, 9, 1 << 9) ? hit.distance : 0": (
        3.75,
        0.75,
    ),
    "Ray(1 << 9).collider.gameObject.layer": (9, 0),
    'Ray(1 << 9).transform.CompareTag("Finish") ? 1 : 2': (1, 2),
    'Ray(1 << 8).collider.tag == "Mud" ? 1 : 2': (1, 2),
    'Ray(1 << 8).collider.tag == "Untagged" ? 1 : 2': (2, 1),
    "Ray(1 << 8).collider.material.dynamicFriction": (0.25, 0.6),
    "Tyre().collider.gameObject.layer": (8, 0),
    'Tyre().collider.CompareTag("Mud") ? 1 : 2': (1, 2),
    "transform.position.x": (SPOT.x, 0),
    "Tyre().point.y": (HEIGHT, 0),
    "transform.forward.x": (1, 0),
}
LOOKING = """RaycastHit hit;
Vector3 Above => new Vector3(transform.position.x, Tyre().point.y + 1, transform.position.z);
WheelHit Tyre() { fl.GetGroundHit(out WheelHit found); return found; }
RaycastHit Ray(int mask) { Physics.Raycast(Above, Vector3.down, out hit, 9, mask); return hit; }
float Depth(int mask) => Ray(mask).distance;"""
TAGS = "%YAML 1.1\n--- !u!78 &1\nTagManager:\n  tags:\n  - Sand\n  - Mud\n"


def settled(vehicle, terrain, spot=SPOT, heading=pi / 2):
    engine = Engine(vehicle, terrain)
    engine.settle(spot, heading)
    engine.run(2, controls_of())
    return engine


def variable(engine, name):
    (index,) = (i for i, each in enumerate(engine.program.variables) if each.name.endswith(name))
    return engine.state.variables[index]


def test_casts_and_wheels_see_a_scenes_layers_tags_and_coordinates(tmp_path):
    game, names = Game(tmp_path), [f"seen{i}_" for i in range(len(READINGS))]
    game.setting("TagManager.asset", TAGS)
    members = LOOKING + f"float {', '.join(names)};"
    fixed = f"if (Time.time < -{' - '.join(names)} - 1e6f) gas = 0;"
    fixed += "".join(f"{name} = {each};" for name, each in zip(names, READINGS, strict=True))
    vehicle = game.kart(members=members, fixed=fixed).car().vehicle

    for place, terrain in enumerate((LEVELS, FLAT)):
        engine = settled(vehicle, terrain)
        for name, (reading, wanted) in zip(names, READINGS.items(), strict=True):
            found = variable(engine, name)
            assert found == pytest.approx(wanted[place], abs=2e-3), reading


def test_a_collision_tells_the_tag_of_what_was_hit(tmp_path):
    members = (
        'bool stuck; void OnCollisionStay(Collision c) { stuck = c.gameObject.CompareTag("Mud"); }'
    )
    vehicle = sled(tmp_path, members, "!stuck").vehicle

    on_mud, on_asphalt = (
        settled(vehicle, terrain).run(20, controls_of(throttle=1.0)).body["speed"][-1]
        for terrain in (LEVELS, FLAT)
    )

    assert on_mud < 0.01 and on_asphalt > 1.0


def test_on_our_own_ground_a_test_of_a_tag_leaves_no_trace(tmp_path):
    muddy = 'if (fl.GetGroundHit(out var hit)) if (hit.collider.CompareTag("Mud")) rb.drag = 2;'
    members = "Rigidbody rb => GetComponent<Rigidbody>();"
    plain, tested = (
        Game(tmp_path / name).kart(members=members, fixed=fixed).car().vehicle
        for name, fixed in (("Plain", ""), ("Tested", muddy))
    )

    assert program_of(tested) == program_of(plain)
    assert settled(tested, LEVELS).rig.setup[0].body.drag == 2


RESPAWNING = "Vector3 home; void Start() { home = transform.position; }"


@pytest.mark.parametrize(
    "spot", [ZERO._replace(y=HEIGHT), SPOT], ids=["its own start", "elsewhere"]
)
def test_a_script_that_remembers_its_start_goes_back_to_where_the_car_started(tmp_path, spot):
    game = Game(tmp_path)
    game.prefab.body = partial(game.prefab.body, at=(0, HEIGHT, 0))
    game.kart(USUAL, RESPAWNING, "if (stop > 0) transform.position = home;")
    engine = settled(game.car().vehicle, LEVELS, spot, 0.0)
    start = np.array(engine.state.body.position.item())
    assert engine.run(100, controls_of(throttle=1.0)).body["pz"][-1] > spot.z + 1

    engine.run(1, controls_of(brake=1.0, handbrake=1.0))

    assert engine.state.body.position.item() == pytest.approx(start, abs=0.3)


def test_a_run_in_which_a_tag_counted_is_saved_and_driven_again_exactly(tmp_path):
    members = "float mud;"
    fixed = 'if (fl.GetGroundHit(out var hit) && hit.collider.CompareTag("Mud")) mud += 0.01f;'
    fixed += "gas = Mathf.Abs(gas) + mud;"
    car = Game(tmp_path).kart(members=members, fixed=fixed).car()
    scene = Scene(tmp_path)
    scene.label(scene.floor(), tag="Mud")
    session = Session(Document(car))
    session.driving.start()
    session.driving.set_track(scene.track())
    session.driving.advance(1.0)
    driven = session.a.drive
    write_run(driven, "Mud", tmp_path / "Mud.run")

    _, drive = read_run(tmp_path / "Mud.run")

    again = Stretch.of(drive, 0.5, drive.time).rerun(drive.vehicle).run
    assert again["pz"][-1] == driven.run()["pz"][-1]
    assert again["speed"][-1] > 0.1
