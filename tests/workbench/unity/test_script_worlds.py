"""What a car's scripts are given of its scene and project, and which bodies count as cars."""

import pytest

from tests.prefabs import link
from workbench import InputError, load
from workbench.cars.notes import NoteKind
from workbench.scripting.world import Reference
from workbench.unity import find_cars, read_cars

PUSHES = 'void FixedUpdate() { body.AddForce(Vector3.forward * Input.GetAxis("Vertical")); }'
BODY = "public Rigidbody body; "


@pytest.fixture
def scene(prefab):
    return prefab.beside("Level.unity")


def running(car):
    world = car.vehicle.code.world
    return [world.components[key].script.removeprefix("Assets/") for key in world.scripts]


def test_references_lead_through_an_instance_and_its_overrides(prefab, scene):
    root = prefab.body(active=0)
    wheels = prefab.wheels(root)
    sound = f"{{fileID: 8300000, guid: {'a' * 32}, type: 3}}"
    fields = {"wheel": link(wheels[3]), "goal": link(0), "none": link(0), "sound": sound}
    script = prefab.script(
        prefab.source("Kart"), root, **fields, rows="[]", gears="0100000002000000"
    )
    prefab.save()
    goal = scene.object("Goal", scene.object("Course", at=(1, 2, 3)))
    scene.object("Tree")
    scene.place(prefab, [(script, "goal", [goal]), (script, "gears.Array.data[1]", 5)])
    world = scene.read().vehicle.code.world
    data = world.components[world.scripts[0]].data
    assert data["wheel"].key == world.wheels[3] and world.components[world.body].type == "Rigidbody"
    course = world.objects[world.objects[world.components[data["goal"].key].owner].parent]
    assert (course.name, course.position) == ("Course", (1, 2, 3))
    assert (data["none"], data["rows"], data["gears"]) == (Reference(), [], ["1", "5"])
    assert data["sound"].key and data["sound"].key not in world.components
    assert world.objects[world.components[world.body].owner].is_active
    assert "Tree" not in {each.name for each in world.objects.values()}


def test_scripts_elsewhere_run_if_they_drive_the_car(scene):
    root = scene.car()
    kart = link(scene.script(scene.source("Kart", "public float gas;"), root))
    handler = 'public Kart kart; void Update() { kart.gas = Input.GetAxis("Vertical"); }'
    scene.script(scene.source("Pedals", handler), scene.object("Input"), kart=kart)
    follows = "public Kart kart; void Update() { transform.position = kart.transform.position; }"
    scene.script(scene.source("Follow", follows), scene.object("Camera"), kart=kart)
    rams = "public Kart kart; void OnCollisionEnter() { kart.gas = 0; }"
    scene.script(scene.source("Rival", rams), scene.car("Rival"), kart=kart)
    car = load(scene.save(), "Car")
    assert running(car) == ["Kart.cs", "Pedals.cs"]
    assert "Assets/Follow.cs" in {
        each.script for each in car.vehicle.code.world.components.values()
    }


def test_the_projects_settings_and_assets_are_read(prefab, tmp_path):
    actions = prefab.asset("Controls.inputactions", '{"maps": []}')
    root = prefab.car()
    early = prefab.source("Early", before="[DefaultExecutionOrder(-5)]")
    prefab.script(early, root, move=f"{{fileID: -77, guid: {actions}, type: 3}}")
    prefab.script(prefab.source("Late", meta="MonoImporter:\n  executionOrder: 30\n"), root)
    prefab.script(f"{{fileID: 11500000, guid: {'b' * 32}, type: 3}}", root)
    head = "%YAML 1.1\n--- !u!13 &1\nManager:\n"
    (settings := tmp_path / "ProjectSettings").mkdir()
    for name, text in {
        "InputManager.asset": f"{head}  m_Axes:\n  - m_Name: Gas\n    gravity: 4\n",
        "TagManager.asset": f"{head}  layers:\n  - Default\n  - \n  - Road\n",
        "ProjectVersion.txt": "m_EditorVersion: 6000.0.1f1\n",
        "ProjectSettings.asset": "  activeInputHandler: 2\n",
        "EditorBuildSettings.asset": f"com.unity.input.settings.actions: {{guid: {actions}}}",
    }.items():
        (settings / name).write_text(text)
    car = prefab.read()
    world = car.vehicle.code.world
    first, second = (world.components[key] for key in world.scripts)
    assert (first.order, second.order, first.data["move"]) == (
        -5,
        30,
        Reference(world.actions, -77),
    )
    assert world.components[world.actions].text == '{"maps": []}'
    assert (world.axes, world.layers) == (
        [{"m_Name": "Gas", "gravity": "4"}],
        ("Default", "", "Road"),
    )
    assert (world.unity_version, world.input_handling) == ("6000.0.1f1", 2)
    assert any("No source was found for 1 script" in note for note in car.notes)
    assert car.report.has(NoteKind.DEFAULT) and not any(
        "Unity's def" in g for g in car.report.guessed
    )


def test_no_source_is_read_from_an_editor_folder_or_through_a_link(prefab, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "Other.cs").write_text("class Other {}")
    prefab.script(prefab.source("Kart"), prefab.car())
    prefab.asset("Editor/Tool.cs", "class Tool {}")
    (prefab.path.parent / "Linked").symlink_to(outside)
    (prefab.path.parent / "Other.cs").symlink_to(outside / "Other.cs")
    assert list(prefab.read().vehicle.code.files.texts) == ["Assets/Kart.cs"]


def test_a_sphere_is_driven_by_a_script_on_another_object(scene):
    ball = scene.object("Ball")
    body = scene.add("Rigidbody", ball)
    scene.add("SphereCollider", ball)
    scene.script(scene.source("Roller", BODY + PUSHES), scene.object("Model"), body=link(body))
    car = load(scene.save())
    assert (car.name, car.vehicle.wheels, running(car)) == ("Ball", (), ["Roller.cs"])
    assert car.value("colliders.0.shape") == "sphere"


def test_a_body_without_colliders_gets_a_box_round_its_wheels(prefab):
    root = prefab.body()
    prefab.script(prefab.source("Hover", BODY + PUSHES), root)
    for x, z in ((-1, -2), (1, -2), (-1, 2), (1, 2)):
        prefab.object("Wheel", root, (x, 0, z))
    car = prefab.read()
    (box,) = car.vehicle.colliders
    assert 2 <= box.size.x < 3 and 4 <= box.size.z < 7 and "colliders.0" in car.guesses


def test_crates_bullets_and_walkers_open_only_by_name(scene):
    scene.body("Crate")
    flies = "void Start() { body.AddForce(Vector3.forward); }"
    scene.script(scene.source("Shot", BODY + flies), scene.body("Bullet"))
    scene.script(
        scene.source("Legs", f"{BODY} public float jumpHeight; {PUSHES}"), scene.body("Man")
    )
    with pytest.raises(InputError, match="no car"):
        load(scene.save())
    assert find_cars(scene.path.parent) == []
    scene.car()
    assert [car.name for car in read_cars(scene.save())] == ["Car"]
    assert [load(scene.path, name).name for name in ("Crate", "Man")] == ["Crate", "Man"]


def test_the_only_car_with_wheels_needs_no_name(scene):
    scene.script(scene.source("HoverCar", BODY + PUSHES), scene.body("Glider"))
    scene.car()
    assert [car.name for car in read_cars(scene.save())] == ["Car", "Glider"]
    assert load(scene.path).name == "Car"


def test_wheels_that_only_a_script_can_activate_are_taken(prefab):
    root = prefab.body()
    for name in ("Red", "Blue"):
        prefab.wheels(prefab.object(name, root, active=0))
    prefab.script(prefab.source("Garage", "void Update() { wheel.motorTorque = 1; }"), root)
    car = prefab.read()
    assert len(car.vehicle.wheels) == 4 and any("activate 'Red'" in note for note in car.notes)
