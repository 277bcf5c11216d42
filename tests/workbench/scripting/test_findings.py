"""What reaches physics: fields, guesses, exceptions, overwritten values and limits."""

import pytest

from physics.car.vehicle import Vehicle
from tests.workbench.scripting.harness import FIRST_LINE, Bench, bench, built, compiler_for
from workbench.scripting.remarks import Where
from workbench.scripting.world import Reference

HERE = Where("Assets/Car.cs", FIRST_LINE)
DRIVING = "fl.motorTorque = rb.velocity.x;"


def test_sound_and_text_cost_nothing_and_are_no_guess():
    plain = built(f"void FixedUpdate() {{ {DRIVING} }}")
    noisy = built(
        f"""public AudioSource engine; public TMP_Text label; public Transform mesh; float pitch;
        void FixedUpdate() {{
            pitch = Mathf.Lerp(pitch, fl.rpm * Random.value, 0.1f); engine.pitch = pitch;
            label.text = $"{{pitch:F0}} km/h"; Cinemachine.Shake(pitch);
            fl.GetWorldPose(out var p, out var q); mesh.SetPositionAndRotation(p, q);
            {DRIVING} }}"""
    )
    assert noisy.program.fixed == plain.program.fixed
    assert not (noisy.findings.guesses or noisy.findings.faults)


def test_an_unknown_value_that_reaches_physics_is_its_default_and_a_named_guess():
    car = bench("void FixedUpdate() { Out(Weather.grip + 2, Weather.isWet ? 1 : 3); }")
    assert car.step()[:2] == [2, 3]
    found = {each.pin: each.where for each in car.build.findings.guesses}
    assert found == {"scripts.pin.Weather.grip": HERE, "scripts.pin.Weather.isWet": HERE}


def test_the_car_is_taken_to_be_the_players_own_on_a_network():
    car = bench("void FixedUpdate() { if (Network.view.IsMine) Out(1); }")
    assert car.step()[0] == 1
    assert [each.pin for each in car.build.findings.guesses] == ["scripts.pin.Network.view.IsMine"]


def test_an_unknown_value_behind_a_switch_that_is_off_is_no_guess():
    members = "public bool wet; void FixedUpdate() { Out(wet ? Weather.grip : 1); }"
    assert not built(members, data={"wet": "0"}).findings.guesses
    assert built(members, data={"wet": "1"}).findings.guesses


@pytest.mark.parametrize(
    "members, failing",
    [
        ("public WheelCollider spare;", "spare.motorTorque = 1;"),
        ("public Transform pivot;", "rr.motorTorque = pivot.position.y;"),
        ("float[] ratios = { 1, 2 };", "rr.motorTorque = ratios[2];"),
        ("", "rr.motorTorque = GetComponent<BoxCollider>().size.x;"),
    ],
)
def test_an_exception_on_the_way_to_physics_ends_that_callback_alone(members, failing):
    car = bench(
        f"{members} void Update() {{ fl.motorTorque = 1; {failing} fr.motorTorque = 2; }}"
        "void FixedUpdate() { rl.motorTorque = 3; }"
    )
    assert car.step()[:3] == [1, 0, 3]
    assert [each.where for each in car.build.findings.faults] == [HERE]


def test_a_manager_that_the_file_lacks_stands_in_with_its_own_values():
    manager = """class Rules : MonoBehaviour { public static Rules Instance;
    public float power = 40; void Awake() { Instance = this; power *= 2; } }"""
    car = bench("void FixedUpdate() { Out(Rules.Instance.power); }", others={"Rules": manager})
    assert car.step()[0] == 80
    assert [each.pin for each in car.build.findings.guesses] == ["scripts.pin.Rules.power"]


def test_stored_values_win_over_initialisers_in_each_form():
    members = """[Serializable] public class Axle { public WheelCollider left; public bool driven; }
    public List<Axle> axles; [SerializeField] float power = 1; float hidden = 2; public int[] gears;
    [field: SerializeField] public float Lock { get; set; } public float added = 4;
    [FormerlySerializedAs("old")] public float renamed;
    void FixedUpdate() { Out(power, hidden, gears[1], Lock, added, renamed);
        foreach (var a in axles) if (a.driven) a.left.steerAngle = 9; }"""
    data = {"power": "10", "hidden": "20", "gears": "05000000ffffffff", "old": "6"}
    data["<Lock>k__BackingField"] = "30"
    data["axles"] = [
        {"left": Reference(f"{n}.w"), "driven": d} for n, d in (("fl", "0"), ("rl", "1"))
    ]
    assert bench(members, data=data).step() == [10, 2, -1, 30, 4, 6, 0, 0, 0, 0, 9, 0]


@pytest.mark.parametrize(
    "code, is_always",
    [
        ("void Start() { rb.drag = 0.5f; }", True),
        ("void Update() { rb.drag = fl.isGrounded ? 1 : 0.5f; }", True),
        ("void Update() { if (fl.isGrounded) rb.drag = 1; }", False),
        ("void Start() { rb.drag += 0.5f; }", None),
        ("float was; void Start() { was = rb.drag; } void Update() { rb.drag = was * 2; }", None),
    ],
)
def test_a_value_is_overwritten_unless_the_new_one_comes_from_it(code, is_always):
    found = built(code).findings.overwritten.get("rigidbody.drag")
    assert (found and (found.where, found.is_always)) == (
        None if is_always is None else (HERE, is_always)
    )


def test_a_setting_that_changes_in_play_is_a_variable_of_the_machine():
    car = bench("void FixedUpdate() { rb.drag = rb.velocity.x; }")
    car.step(velocity=(3, 0, 0))
    assert car["rigidbody.drag"] == 3
    assert not car.build.settings


def test_a_collision_callback_is_noted_only_if_it_would_change_the_handling():
    members = "bool hit; int dents; void FixedUpdate() { Out(hit ? 0 : 1); }"
    assert (
        built(members + "void OnCollisionEnter() { hit = true; }").findings.notes[0].where == HERE
    )
    assert not built(members + "void OnCollisionEnter() { dents++; }").findings.notes


@pytest.mark.parametrize(
    "members, cause",
    [
        ("void Update() { while (true) { } }", "256 times"),
        ("void Update() { for (int i = 0; i < 300; i++) fl.motorTorque += rb.velocity.x; }", "256"),
        ("float F(float v) => F(v) + 1; void Update() { Out(F(1)); }", "32 deep"),
        ("void Update() { Out(new float[5000].Length); }", "4,096 items"),
        ('void Update() { string s = "x"; for (int i = 0; i < 20; i++) s += s; }', "64 kB"),
        ("void Update() { Out(" + "(" * 300 + "1" + ")" * 300 + "); }", "200 deep"),
        ("void Update() { again: fl.motorTorque = 1; goto again; }", "not supported"),
        ("void Update() { rb.AddWarp(1); }", "not supported"),
        ("void Update() { Out(1) }", "syntax error"),
    ],
)
def test_a_limit_or_unsupported_code_is_named_with_its_line(members, cause):
    build = built(members)
    assert build.program is None
    assert cause in build.failure.why
    assert build.failure.where == HERE


def test_what_start_set_holds_when_a_later_callback_fails():
    build = built("void Start() { rb.mass = 900; } void Update() { while (true) { } }")
    assert (build.program, build.settings) == (None, {"rigidbody.mass": 900})


def test_long_code_is_given_up_only_if_physics_does_not_need_it():
    maths = """static class Long { public static float Sum(float v) { float sum = 0;
    for (int i = 0; i < 60; i++) for (int k = 0; k < 60; k++) sum += v; return sum; } }"""
    for use, torque in (
        ("Long.Sum(rb.velocity.x); Out(1);", 1),
        ("Out(Long.Sum(rb.velocity.x));", 3600),
    ):
        build = built(f"void FixedUpdate() {{ {use} }}", others={"Long": maths})
        assert Bench(build).step(velocity=(1, 0, 0))[0] == torque


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, line_end):
    source = """using UnityEngine; // Größe
    class Car : MonoBehaviour { public WheelCollider fl; float vélo = 3;
    #if UNITY_EDITOR
    void Start() { vélo = 1; }
    #endif
    void Update() { fl.motorTorque\xad =\xa0vélo; } }"""
    compiler = compiler_for({"Car": source.replace("\n", line_end).encode(encoding)})
    assert Bench(compiler.build(Vehicle())).step()[0] == 3
