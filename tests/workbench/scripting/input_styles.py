"""A kart for each way in which games read input."""

from tests.prefabs import link
from tests.workbench.scripting.games import ACTIONS, AXES, BRAKE_ID, MOVE_ID, USUAL
from workbench.common.xxhash64 import xxhash64

MOVED = "gas = move.y; turn = move.x;"
POLLED = "var move = m.ReadValue<Vector2>();" + MOVED + "stop = b.IsPressed() ? 1 : 0;"
HANDLERS = f"""
    public void Moved(InputAction.CallbackContext c) {{
        var move = c.ReadValue<Vector2>(); {MOVED} }}
    public void Braked(InputAction.CallbackContext c) {{ stop = c.ReadValueAsButton() ? 1 : 0; }}
"""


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


STYLES = [each for name, each in [*globals().items()] if name.startswith("by_")]
