"""What a whole game does round its car: scenes, services, packages and changes to the body."""

import pytest

from physics.car.scripted import as_started
from tests.workbench.scripting.games import AXES, TORQUE, USUAL, Game
from tests.workbench.scripting.harness import bench, built, results
from workbench import load, simulate
from workbench.analysis.probe import suggestions_for, verdict_of

NAME = "UnityEngine.SceneManagement.SceneManager.GetActiveScene().name"
IN_SCENE = f'if ({NAME} == "Main Menu") return; if ({NAME} != "Race Day") return;'


def guesses(car):
    return [str(each) for each in verdict_of(car).guesses]


def test_a_prefab_is_taken_to_be_in_the_scene_that_its_script_drives_in(tmp_path):
    car = Game(tmp_path).kart(IN_SCENE + USUAL).car()
    assert verdict_of(car).driven_by.value == "scripts"
    assert any('is taken as "Race Day"' in each for each in guesses(car))


@pytest.mark.parametrize("name, driven_by", [("Race Day", "scripts"), ("Main Menu", "guess")])
def test_a_car_in_a_scene_knows_its_name(tmp_path, name, driven_by):
    prefab = Game(tmp_path).kart(IN_SCENE + USUAL).path
    car = load(prefab.rename(prefab.with_name(f"{name}.unity")))
    assert verdict_of(car).driven_by.value == driven_by
    assert not any("Scene.name" in each for each in guesses(car))


def test_a_script_that_hides_its_car_sees_that_and_sets_it_up_when_it_shows_it_again():
    car = bench(
        """float torque; void Start() { gameObject.SetActive(false); }
        void FixedUpdate() {
            if (!gameObject.activeSelf) { gameObject.SetActive(true); torque += 5; }
            Out(torque); }"""
    )
    assert car.step(3)[0] == 5


@pytest.mark.parametrize(
    "members",
    ["[Inject] IPedals pedals;", "IPedals pedals; [Inject] void Set(IPedals p) => pedals = p;"],
)
def test_an_injected_interface_is_the_class_that_reads_the_keyboard(tmp_path, members):
    game = Game(tmp_path).kart("gas = pedals.Gas; turn = pedals.Turn;", members)
    game.asset("IPedals.cs", "public interface IPedals { float Gas { get; } float Turn { get; } }")
    game.asset(
        "Buttons.cs", "class Buttons : IPedals { public float Gas => 0; public float Turn => 0; }"
    )
    game.asset(
        "Keys.cs",
        """using UnityEngine; class Keys : IPedals { public float Gas => Input.GetAxis("Vertical");
        public float Turn => Input.GetAxis("Horizontal"); }""",
    )
    verdict = verdict_of(game.car())
    assert (verdict.driven_by.value, verdict.checks.drives) == ("scripts", True)


def test_a_press_on_either_half_of_the_screen_steers(tmp_path):
    update = """gas = Input.GetAxis("Vertical");
    turn = !Input.GetMouseButton(0) ? 0 : Input.mousePosition.x < Screen.width / 2 ? -1 : 1;"""
    verdict = verdict_of(Game(tmp_path).kart(update).car())
    assert (verdict.checks.drives, verdict.bindings["steer"]) == (True, "axis:Pointer")


def test_the_keys_of_a_french_keyboard_are_found(tmp_path):
    def pair(low, high):
        return f"(Input.GetKey(KeyCode.{high}) ? 1 : 0) - (Input.GetKey(KeyCode.{low}) ? 1 : 0)"

    car = Game(tmp_path).kart(f"gas = {pair('S', 'Z')}; turn = {pair('Q', 'D')};").car()
    found = verdict_of(car).bindings
    assert [found[name] for name in ("throttle", "reverse", "steer")] == [
        "key:Z",
        "key:S",
        "key:Q,D",
    ]


def test_the_platform_is_a_desktop():
    desktop = "Application.platform == RuntimePlatform.WindowsPlayer ? 1 : 0"
    assert results(f"Out({desktop}, SystemInfo.deviceType == DeviceType.Handheld ? 1 : 0);") == [
        1,
        0,
    ]


def test_a_tween_gives_its_end_value_as_a_guess():
    car = bench(
        """float power; void Start() { DOTween.To(() => power, p => power = p, 7f, 2f); }
        void FixedUpdate() { Out(power); }"""
    )
    assert car.step()[0] == 7
    assert [each.what for each in car.build.findings.guesses] == ["A tween"]


def test_a_serialized_reference_is_the_class_that_the_file_names(tmp_path):
    references = (
        "{version: 2, RefIds: [{rid: 7, type: {class: Turbo, ns: , asm: Game}, data: {gain: 3}}]}"
    )
    members = "[SerializeReference] Motor motor;"
    game = Game(tmp_path).kart(
        USUAL + "gas *= motor.Gain();", members, motor="{rid: 7}", references=references
    )
    game.asset("Motor.cs", "public class Motor { public virtual float Gain() => 1; }")
    game.asset(
        "Turbo.cs",
        "class Turbo : Motor { public float gain; public override float Gain() => gain; }",
    )
    run = simulate(game.car(), seconds=0.2, throttle=1.0)
    assert run["rl_motor_torque"][-1] == 3 * TORQUE


@pytest.mark.parametrize(
    "change, words",
    [
        ("GetComponent<BoxCollider>().size = Vector3.one * 3;", "A new size or place"),
        ("GetComponent<BoxCollider>().enabled = false;", "Switching a collider"),
        ("Destroy(GetComponent<BoxCollider>());", "Destroying a collider"),
        ("gameObject.AddComponent<SphereCollider>();", "The added SphereCollider"),
        ("transform.localScale = Vector3.one * 2;", "A new scale for the body"),
        ("fl.gameObject.SetActive(false);", "Switching a wheel's object"),
        ("Aero.Push(GetComponent<Rigidbody>());", "`Push` has no source"),
    ],
)
def test_a_change_to_the_car_that_is_left_out_is_a_guess(tmp_path, change, words):
    car = Game(tmp_path).kart(members=f"void Start() {{ {change} }}").car()
    assert any(words in each for each in guesses(car))


def test_a_helper_without_source_that_only_asks_is_no_guess():
    members = "void FixedUpdate() { Debug.Log(rb); Hud.GetSpeed(rb); Out(rb.velocity.x); }"
    assert not built(members).findings.guesses


def test_a_base_class_without_source_is_a_guess(tmp_path):
    assert any("`VehicleBase`" in e for e in guesses(Game(tmp_path).kart(base="VehicleBase").car()))


def test_a_gate_is_not_blamed_on_the_keys(tmp_path):
    car = Game(tmp_path).kart(f"if (canDrive) {{ {AXES} }}", "bool canDrive;").car()
    assert not any(each.pin.startswith("scripts.input") for each in verdict_of(car).guesses)
    assert suggestions_for(car)[0].values == {"scripts.pin.Kart.canDrive": True}


@pytest.mark.parametrize(
    "fields, is_guess",
    [({"m_SensorName": "Rays"}, False), ({"m_StandbyUpdate": 2}, False), ({"grip": 2}, True)],
)
def test_a_script_without_source_is_a_guess_unless_it_is_known_to_be_harmless(
    tmp_path, fields, is_guess
):
    game = Game(tmp_path).kart()
    game.prefab.script(f"{{fileID: 11500000, guid: {'ab' * 16}, type: 3}}", game.body, **fields)
    assert any("No source was found" in each for each in guesses(game.car())) == is_guess


def test_a_wheel_that_is_moved_to_an_unknown_place_stays_where_the_file_has_it(tmp_path):
    start = 'fl.transform.localPosition = Resources.Load<GameObject>("a").transform.localPosition;'
    car = Game(tmp_path).kart(members=f"void Start() {{ {start} }}").car()
    assert as_started(car.vehicle).wheels[0].mount == car.vehicle.wheels[0].mount
