import json
from contextlib import suppress
from random import Random

import numpy as np
import pytest

from physics.sim.engine import Engine, controls_of
from tests.workbench.scripting.games import (
    ACTIONS,
    AXES,
    BRAKE_ID,
    BRAKING,
    LOCK,
    MOVE_ID,
    TORQUE,
    USUAL,
    Game,
    link,
)
from workbench import InputError, simulate
from workbench.analysis.probe import verdict_of
from workbench.common.xxhash64 import xxhash64
from workbench.scripting.bindings import binding_of
from workbench.scripting.library.input.key_names import key_named

FRONT, REAR = 0, 2
MOVED = "gas = move.y; turn = move.x;"
POLLED = "var move = m.ReadValue<Vector2>();" + MOVED + "stop = b.IsPressed() ? 1 : 0;"
HANDLERS = f"""
    public void Moved(InputAction.CallbackContext c) {{
        var move = c.ReadValue<Vector2>(); {MOVED} }}
    public void Braked(InputAction.CallbackContext c) {{ stop = c.ReadValueAsButton() ? 1 : 0; }}
"""


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path)


def by_axes(game):
    game.kart()


def by_arrows(game):
    held = '(Input.GetKey("{}") ? 1 : 0)'.format
    game.kart(
        f"gas = {held('up')} - {held('down')}; turn = {held('right')} - {held('left')};"
        'stop = Input.GetButton("Jump") ? 1 : 0;'
    )


def by_other_keys(game):
    held = "(Input.GetKey(KeyCode.{}) ? 1 : 0)".format
    game.kart(f"gas = {held('T')}; turn = {held('H')} - {held('F')}; stop = {held('B')};")


def by_presses_and_releases(game):
    game.kart(
        AXES + "if (Input.GetKeyDown(key)) stop = 1; if (Input.GetKeyUp(key)) stop = 0;",
        "public KeyCode key;",
        key=32,
    )


def by_a_wheel_and_pedals(game):
    game.axes(Gas={"type": 2}, Steering={"type": 2}, Brake={"type": 2})
    game.kart(
        'gas = Input.GetAxis("Gas"); turn = Input.GetAxis("Steering");'
        'stop = Input.GetAxis("Brake");'
    )


def by_axes_with_other_names(game):
    game.axes(
        P1={"negativeButton": "s", "positiveButton": "w"},
        P2={"altNegativeButton": "a", "altPositiveButton": "d"},
    )
    game.kart(USUAL.replace("Vertical", "P1").replace("Horizontal", "P2"))


def by_cross_platform_input(game):
    source = "public static class CrossPlatformInputManager { public static float GetAxis(string n)"
    game.asset("CrossPlatformInputManager.cs", source + " { return 0; } }")
    game.kart(USUAL.replace("Input.GetAxis", "CrossPlatformInputManager.GetAxis"))


def by_the_keyboard(game):
    held = "(Keyboard.current.{}Key.isPressed ? 1 : 0)".format
    game.kart(
        f"gas = {held('w')} - {held('s')}; turn = {held('d')} - {held('a')};"
        f"stop = {held('space')}; if (Gamepad.current != null) gas = 0;"
    )


def by_name(game):
    members = """public InputActionAsset asset; InputAction m, b;
        void OnEnable() { m = asset.FindAction("Driving/Move"); b = asset["Stop"];
            asset.FindActionMap("Driving").Enable(); }"""
    game.kart(POLLED, members, asset=game.actions())


def by_reference(game):
    members = """public InputActionReference moving, stopping; InputAction m, b;
        void OnEnable() { m = moving.action; b = stopping; m.Enable(); b.Enable(); }"""
    moving, stopping = (
        game.actions(xxhash64(f"Type:MonoBehaviour->{each}0".encode()))
        for each in (MOVE_ID, BRAKE_ID)
    )
    game.kart(POLLED, members, moving=moving, stopping=stopping)


def by_project_wide_actions(game):
    settings = f"  m_configObjects:\n    com.unity.input.settings.actions: {game.actions()}\n"
    game.setting("EditorBuildSettings.asset", settings)
    members = """InputAction m, b; void Start() {
        m = InputSystem.actions.FindAction("Move"); b = InputSystem.actions.FindAction("Stop"); }"""
    game.kart(POLLED, members)


def by_a_generated_class(game):
    text = ACTIONS.replace('"', '""')
    game.asset(
        "Controls.cs",
        f"""using UnityEngine.InputSystem;
        public partial class @Controls : IInputActionCollection2 {{
            public InputActionAsset asset {{ get; }}
            readonly InputActionMap map;
            public @Controls() {{
                asset = InputActionAsset.FromJson(@"{text}");
                map = asset.FindActionMap("Driving", throwIfNotFound: true);
            }}
            public struct DrivingActions {{
                @Controls all;
                public DrivingActions(@Controls given) {{ all = given; }}
                public InputAction @Move => all.map.FindAction("Move", throwIfNotFound: true);
                public InputAction @Stop => all.map.FindAction("Stop", throwIfNotFound: true);
                public void Enable() {{ all.map.Enable(); }}
            }}
            public DrivingActions @Driving => new DrivingActions(this);
        }}""",
    )
    members = """void Awake() { var controls = new Controls(); controls.Driving.Enable();
        controls.Driving.Move.performed += Moved; controls.Driving.Move.canceled += Moved;
        controls.Driving.Stop.started += _ => stop = 1;
        controls.Driving.Stop.canceled += _ => stop = 0; }"""
    game.kart("", HANDLERS + members)


def by_actions_in_code(game):
    members = """InputAction m = new InputAction("Move"), b;
        void Awake() {
            m.AddCompositeBinding("2DVector")
                .With("Up", "<Keyboard>/w").With("Down", "<Keyboard>/s")
                .With("Left", "<Keyboard>/a").With("Right", "<Keyboard>/d");
            b = new InputAction(type: InputActionType.Button, binding: "<Keyboard>/space");
            m.Enable(); b.Enable(); }"""
    game.kart(POLLED, members)


def by_stored_actions(game):
    def row(path, name="", flags=0):
        return f"{{m_Name: '{name}', m_Path: '{path}', m_Flags: {flags}}}"

    keys = {"up": "w", "down": "s", "left": "a", "right": "d"}
    parts = [row("Dpad", flags=4), *(row(f"<Keyboard>/{k}", n, 8) for n, k in keys.items())]
    game.kart(
        POLLED,
        "public InputAction m, b; void OnEnable() { m.Enable(); b.Enable(); }",
        m={"m_Name": "Move", "m_SingletonActionBindings": parts},
        b={"m_Type": 1, "m_SingletonActionBindings": [row("<Keyboard>/space")]},
    )


def player_input(game, behaviour, **more):
    game.script(
        "PlayerInput",
        None,
        m_Actions=game.actions(),
        m_NotificationBehavior=behaviour,
        m_DefaultActionMap="Driving",
        **more,
    )


def by_messages(game):
    members = f"""void OnMove(InputValue v) {{ var move = v.Get<Vector2>(); {MOVED} }}
        void OnBrake(InputValue v) {{ stop = v.isPressed ? 1 : 0; }}"""
    player_input(game.kart("", members), 0)


def by_unity_events(game):
    game.kart("", HANDLERS)
    events = [
        f"{{m_ActionId: {action}, m_PersistentCalls: {{m_Calls: [{{m_Target: {link(game.kart_id)},"
        f" m_MethodName: {name}, m_Mode: 0, m_CallState: 2}}]}}}}"
        for action, name in ((MOVE_ID, "Moved"), (BRAKE_ID, "Braked"))
    ]
    player_input(game, 2, m_ActionEvents=events)


def by_csharp_events(game):
    members = """void Start() { GetComponent<PlayerInput>().onActionTriggered += c => {
        if (c.action.name == "Move") Moved(c); else if (c.action.name == "Brake") Braked(c); }; }"""
    player_input(game.kart("", HANDLERS + members), 3)


def by_an_agent(game):
    members = """public override void Heuristic(in ActionBuffers actions) {
            var given = actions.ContinuousActions; var chosen = actions.DiscreteActions;
            given[0] = Input.GetAxis("Vertical"); given[1] = Input.GetAxis("Horizontal");
            chosen[0] = Input.GetKey(KeyCode.Space) ? 1 : 0; }
        public override void OnActionReceived(ActionBuffers actions) {
            gas = actions.ContinuousActions[0]; turn = actions.ContinuousActions[1];
            stop = actions.DiscreteActions[0]; AddReward(0.1f); }"""
    spec = {"m_ActionSpec": {"m_NumContinuousActions": 2, "BranchSizes": "02000000"}}
    game.kart("", members, base="Agent").script(
        "Behaviour", None, m_BrainParameters=spec, m_BehaviorName="Kart"
    )


def by_an_older_agent(game):
    members = """float scale; public override void Initialize() { scale = 1; }
        public override void Heuristic(float[] a) { a[0] = Input.GetAxis("Vertical");
            a[1] = Input.GetAxis("Horizontal"); a[2] = Input.GetKey(KeyCode.Space) ? 1 : 0; }
        public override void OnActionReceived(float[] a) {
            gas = a[0] * scale; turn = a[1]; stop = a[2]; }"""
    spec = {"vectorActionSize": "03000000", "vectorActionSpaceType": 1}
    game.kart("", members, base="Agent").script(
        "Behaviour", None, m_BrainParameters=spec, m_BehaviorName="Kart"
    )


@pytest.mark.parametrize(
    "style", [each for name, each in [*globals().items()] if name[:3] == "by_"]
)
def test_each_style_of_input_takes_our_controls(game, style):
    style(game)
    car = game.car()
    verdict = verdict_of(car)
    assert (verdict.driven_by, *verdict.checks) == ("scripts", True, True, True)
    assert verdict.headline == "Driven by your Kart.cs"
    assert (verdict.guesses, verdict.warnings) == ((), ())

    run = simulate(car, 4.0, throttle=0.5, steer=-0.25, brake=0.75)
    told = [run[name].mean() for name in ("rl_motor_torque", "fl_steer_deg", "fl_brake_torque")]
    assert told == pytest.approx([0.5 * TORQUE, -0.25 * LOCK, 0.75 * BRAKING], rel=0.1)  # Pulses.
    run = simulate(car, 1.0, throttle=np.arange(50) < 25, brake=np.arange(50) < 25)
    assert (run["rl_motor_torque"][-1], run["fl_brake_torque"][-1]) == (0, 0)


def with_keys(car, *stages):
    """A frame in each step. Gives the wheels' samples."""
    engine = Engine(car.with_values({"scripts.frame_rate": 50}).vehicle)
    engine.settle()
    runs = [engine.run(steps, controls_of(**held), are_keys=True).wheels for steps, held in stages]
    return np.concatenate(runs)


@pytest.mark.parametrize(
    ("snap", "reversed_"),
    [(1, [-0.1, -0.2, -0.3]), (0, [0.22, 0.12, 0.0])],
    ids=["snap", "no snap"],
)
def test_an_axis_rises_falls_and_turns_round_as_its_settings_say(game, snap, reversed_):
    keys = {"negativeButton": "a", "positiveButton": "d", "sensitivity": 5, "gravity": 2}
    game.axes(Horizontal={**keys, "dead": 0.03, "snap": snap}, Vertical={"positiveButton": "w"})
    wheels = with_keys(game.kart().car(), (4, {"steer": 1}), (2, {}), (3, {"steer": -1}))
    # 5 a second up and 2 a second down, in frames of 0.02 s. The last, 0.02, is in the dead zone.
    expected = [0.1, 0.2, 0.3, 0.4, 0.36, 0.32, *reversed_]
    assert wheels["steer_deg"][:, FRONT] / LOCK == pytest.approx(expected, abs=1e-5)


def test_a_raw_axis_is_not_smoothed(game):
    car = game.kart(USUAL.replace("GetAxis", "GetAxisRaw")).car()
    assert with_keys(car, (1, {"steer": 1}), (1, {}))["steer_deg"][:, FRONT].tolist() == [LOCK, 0]


def test_a_press_and_a_release_each_last_one_frame(game):
    game.kart(AXES + 'stop = Input.GetKeyDown("space") ? 1 : Input.GetKeyUp("space") ? 0.5f : 0;')
    wheels = with_keys(game.car(), (3, {"handbrake": 1}), (3, {}))
    assert (wheels["brake_torque"][:, FRONT] / BRAKING).tolist() == [1, 0, 0, 0.5, 0, 0]


def test_two_keys_of_a_composite_give_a_unit_vector(game):
    by_name(game)
    wheels = with_keys(game.car(), (2, {"steer": 1}), (2, {"steer": 1, "throttle": 1}))
    assert wheels["steer_deg"][1::2, FRONT] / LOCK == pytest.approx([1, 0.5**0.5])


def test_our_back_key_is_the_games_also_while_the_car_rolls_forward(game):
    car = game.kart(USUAL.replace("GetAxis", "GetAxisRaw")).car()
    stages = [{"brake": 1}, {"throttle": 1, "reverse": 1}, {"brake": 1, "reverse": 1}]
    wheels = with_keys(car, *((1, held) for held in stages))
    assert wheels["motor_torque"][:, REAR].tolist() == [-TORQUE, -TORQUE, TORQUE]
    assert not wheels["brake_torque"].any()


def test_space_on_the_rear_wheels_is_the_handbrake_and_the_brake_works_against_the_motion(game):
    car = game.kart(USUAL.replace("stop", "pull")).car()
    assert verdict_of(car).bindings == {
        "throttle": "key:W",
        "reverse": "key:S",
        "handbrake": "key:Space",
        "steer": "key:A,D",
    }
    for speed in (4.0, -4.0):
        run = simulate(car, 3.0, brake=1.0, initial_speed=speed)
        assert run["rl_motor_torque"][5] == -np.sign(speed) * TORQUE
        assert run["rl_motor_torque"][-1] == 0
        assert abs(run["forward_speed"][-1]) < 0.5
    assert simulate(car, 0.2, handbrake=1.0)["rl_brake_torque"][-1] == BRAKING


def test_a_reverse_button_is_held_while_the_throttle_drives(game):
    game.axes(Gas={"type": 2}, Steer={"type": 2}, Reverse={"type": 2})
    game.kart(
        'gas = Input.GetAxis("Gas") * (Input.GetButton("Reverse") ? -1 : 1);'
        'turn = Input.GetAxis("Steer");'
    )
    run = simulate(game.car(), 0.2, throttle=0.5, reverse=1.0)
    assert run["rl_motor_torque"][-1] == -0.5 * TORQUE


def test_the_gear_lever_works_the_gear_keys(game):
    shifting = "if (Input.GetKeyDown(KeyCode.E)) gear++; if (Input.GetKeyDown(KeyCode.Q)) gear--;"
    car = game.kart(USUAL + shifting + "gas *= gear;", "int gear = 1;").car()
    lever = np.repeat([1, 0, 1, 0, -1], 5)
    run = simulate(car, 0.5, throttle=1.0, shift=lever)
    assert (run["rl_motor_torque"][4::5] / TORQUE).tolist() == [2, 2, 3, 3, 2]


def test_an_axis_that_is_not_defined_ends_the_callback_and_is_named(game):
    verdict = verdict_of(game.kart(USUAL.replace("Vertical", "Gas")).car())
    assert verdict.driven_by == "guess"
    assert 'Kart.cs:8: The input axis "Gas" is not in the Input Manager' in verdict.headline


def test_a_source_that_is_given_takes_the_place_of_the_default(game):
    car = game.kart().car(**{"scripts.input.steer": "-axis:Horizontal", "scripts.enabled": True})
    assert simulate(car, 0.2, steer=0.5)["fl_steer_deg"][-1] == -0.5 * LOCK


@pytest.mark.parametrize(
    "text", ["key:X", "-axis:Left Stick", "member:Pad.l,Pad.r", "action:M.y", "-member:A.b*30"]
)
def test_a_source_reads_back_as_it_was_written(text):
    assert str(binding_of("steer", text)) == text


@pytest.mark.parametrize(
    ("control", "text", "words"),
    [
        ("throttle", "Gas", "axis:Gas"),
        ("throttle", "key:W,S", "use a source"),
        ("steer", "key:", "use a source"),
        ("steer", "key:A,Banana", "no key called 'Banana'"),
        ("brake", "member:stop", "name the class"),
        ("horn", "key:H", "scripts.input.steer"),
    ],
)
def test_a_bad_source_is_refused_in_plain_words(game, control, text, words):
    with pytest.raises(InputError, match=words):
        game.kart().car(**{f"scripts.input.{control}": text})


def test_any_text_is_a_source_that_reads_back_or_is_refused():
    random, read = Random(1), 0
    pieces = ("-", "key:", "axis:", "member:", "A", "Pad.x", ",", "*", "2.5", " ", ":", "\n", "é")
    for _ in range(5000):
        with suppress(InputError):
            found = binding_of("steer", "".join(random.choices(pieces, k=random.randint(1, 6))))
            read += 1
            assert binding_of("steer", str(found)) == found
    assert read > 100


def damaged(data, random):
    if random.random() < 0.06:
        return random.choice([None, 1e400, -1, "", "((", [], {}, [[]], "Scale(factor=nan)"])
    if isinstance(data, dict):
        more = {"processors": "Clamp(min=1e999),Invert", "interactions": "Hold(duration=-1)"}
        given = data | more if random.random() < 0.2 else data
        return {name: damaged(each, random) for name, each in given.items()}
    return [damaged(each, random) for each in data] if isinstance(data, list) else data


def test_a_damaged_actions_file_never_stops_the_compile(game):
    by_messages(game)
    random = Random(2)
    for _ in range(40):
        game.asset("Controls.inputactions", json.dumps(damaged(json.loads(ACTIONS), random)))
        vehicle = game.car().vehicle
        assert vehicle.code.build(vehicle).program


def with_actions(actions=1, bindings=0):
    listed = [{"name": f"A{index}"} for index in range(actions)]
    return json.dumps({"maps": [{"actions": listed, "bindings": [{"action": "A0"}] * bindings}]})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ACTIONS + " " * (1 << 20), "Controls.inputactions: The file is over 1 MB"),
        (with_actions(actions=4097), "The input actions are over 4,096"),
        (with_actions(bindings=257), 'The action "A0" has over 256 bindings'),
    ],
    ids=["bytes", "actions", "bindings"],
)
def test_actions_past_a_limit_are_refused(game, text, words):
    by_messages(game)
    game.asset("Controls.inputactions", text)
    vehicle = game.car().vehicle
    assert words in str(vehicle.code.build(vehicle).failure)


def test_actions_that_are_not_json_are_named(game):
    by_messages(game)
    game.asset("Controls.inputactions", "<<<<<<< ours\n" + ACTIONS)
    vehicle = game.car().vehicle
    assert "are not JSON" in str(vehicle.code.build(vehicle).findings.guesses[0])


@pytest.mark.parametrize(
    ("count", "padding", "words"), [(1, 1 << 20, "is over 1 MB"), (4097, 1, "has over 4,096 axes")]
)
def test_an_input_manager_past_a_limit_is_refused(game, count, padding, words):
    game.axes(**{f"A{index}": {"descriptiveName": "a" * padding} for index in range(count)})
    vehicle = game.kart().car().vehicle
    assert str(vehicle.code.build(vehicle).failure) == f"InputManager.asset: The file {words}"


def test_a_button_that_is_to_be_held_performs_after_that_time(game):
    members = """void Awake() {
        var b = new InputAction("B", binding: "<Keyboard>/space",
            interactions: "hold(duration=0.09)");
        b.performed += _ => stop = 1; b.Enable(); }"""
    wheels = with_keys(game.kart(AXES, members).car(), (6, {"handbrake": 1}))
    assert (wheels["brake_torque"][:, FRONT] / BRAKING).tolist() == [0, 0, 0, 0, 1, 1]


def test_an_action_that_is_not_enabled_gives_nothing(game):
    members = """public InputActionAsset asset; InputAction m, b;
        void Start() { m = asset["Move"]; b = asset["Stop"]; m.Enable(); }"""
    run = simulate(game.kart(POLLED, members, asset=game.actions()).car(), 0.2, handbrake=1.0)
    assert not run["fl_brake_torque"].any()


def test_the_names_of_a_key_agree():
    assert {key_named(n) for n in ("left ctrl", "leftCtrl", "LeftControl")} == {"LeftControl"}
    assert {key_named(n) for n in ("[4]", "numpad4", "Keypad4")} == {"Keypad4"}
    assert {key_named(n) for n in ("1", "digit1", "Alpha1")} == {"Alpha1"}


def test_the_hash_gives_the_number_that_unity_gives_an_actions_file():
    assert xxhash64(b"Type:MonoBehaviour-><root>0") == -944628639613478452
    assert xxhash64(b"") % 2**64 == 0xEF46DB3751D8E999  # As its specification lists it.
