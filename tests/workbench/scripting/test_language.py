"""C#'s rules, worked by hand. `x` is known only in play, so the machine has to do the work."""

import numpy as np
import pytest

from tests.workbench.scripting.harness import bench, results

CASES = {
    "integer division truncates": (
        "int n = (int)x; Out(n / 2, -n / 2, n % 4, -n % 4);",
        [3, -3, 3, -3],
    ),
    "casts truncate": ("Out((int)(x + 0.9f), (int)(-x - 0.9f), (byte)(x * 40));", [7, -7, 24]),
    "an int overflows": ("int n = int.MaxValue; n += (int)x; Out(n < 0 ? 1 : 0);", [1]),
    "a literal's type decides a division": ("Out(1 / 2 * x, 1 / 2f * x);", [0, 3.5]),
    "bits": (
        "int n = (int)x; Out(n & 5, n | 8, n ^ 2, n << 2, n >> 1, ~n);",
        [5, 15, 5, 28, 3, -8],
    ),
    "the unused side's NaN stays out": ("Out(x > 0 ? 1 : Mathf.Sqrt(-x));", [1]),
    "and skips its right side": ("int n = 0; if (x < 0 && ++n > 0) n += 10; Out(n);", [0]),
    "or skips its right side": ("int n = 0; if (x > 0 || ++n > 0) n += 10; Out(n);", [10]),
    "before and after": ("int n = (int)x; int a = n++, b = ++n; Out(a, b, n);", [7, 9, 9]),
    "break and continue": (
        "int sum = 0; for (int i = 0; i < 20; i++) { if (i == 2) continue; if (i > x) break;"
        "sum += i; } Out(sum);",
        [26],
    ),
    "a loop that play ends": ("int n = 0; while (x > 1) { x /= 2; n++; } Out(n);", [3]),
    "do runs once": ("int n = 0; do n++; while (x < 0 && n < 5); Out(n);", [1]),
    "an angle is wrapped": (
        "float a = x * 100, b = -a; while (a > 180) a -= 360; while (b <= -340f) b += 360f;"
        "Out(a, b);",
        [-20, 20],
    ),
    "switch": (
        "int n; switch ((int)x) { default: n = 9; break; case 1: n = 1; break;"
        "case 6: case 7: n = 2; break; } Out(n);",
        [2],
    ),
    "switch expression": ("Out(x switch { < 0 => 1, > 5 and < 8 => 2, _ => 3 });", [2]),
    "a struct is copied": (
        "var a = new Vector3(x, 2, 3); var b = a; b.x = 1; Out(a.x, b.x);",
        [7, 1],
    ),
    "tuples": ("var (a, b) = (x, 2f); (a, b) = (b, a); Out(a, b);", [2, 7]),
    "strings compare": (
        'string g = x > 0 ? "D" : "R"; Out(g == "D" ? 1 : 0, g != "R" ? 1 : 0);',
        [1, 1],
    ),
    "a lambda sees later changes": (
        "float k = 1; Func<float> f = () => k * x; k = 2; Out(f());",
        [14],
    ),
    "a local function": ("float Twice(float v) => 2 * v; Out(Twice(x));", [14]),
    "an inner name ends with its block": ("{ float fr = x; } Out(fr == null ? 0 : 1);", [1]),
    "catch and finally": (
        "int n = 0; try { if (x > 0) throw new Exception(); n = 1; } catch { n += 2; }"
        "finally { n += 10; } Out(n);",
        [12],
    ),
    "null operators": (
        "WheelCollider w = x < 0 ? fl : null; Out(w?.radius ?? 3, (w ?? fr).radius);",
        [3, 0.5],
    ),
}
WITH_MEMBERS = {
    "early returns": (
        "float F(float v) { if (v < 0) return 1; for (int i = 0; i < 9; i++) if (i > v) return i;"
        "return 3; }",
        "Out(F(-x), F(x), F(2 * x));",
        [1, 8, 3],
    ),
    "finally runs on a return": (
        "int n; int F(float v) { try { if (v > 0) return 1; } finally { n += 5; } return 2; }",
        "n = 0; Out(F(x), n);",
        [1, 5],
    ),
    "out and ref": (
        "void F(ref Vector3 v, out float r) { v.y += 1; r = v.y * 2; }",
        "var v = Vector3.one * x; F(ref v, out var r); Out(v.y, r);",
        [8, 16],
    ),
    "overloads, defaults and names": (
        "int F(int a) => 1; int F(float a) => 2; int F(Vector3 a, int b = 3, int c = 4)"
        "=> 10 * b + c;",
        "Out(F((int)x), F(x), F(Vector3.up), F(Vector3.up, c: 5));",
        [1, 2, 34, 35],
    ),
    "properties": (
        "float v; float V { get => v; set => v = Mathf.Min(value, 5); } float A { get; set; } = 2;",
        "V = x; V -= 1; Out(V, A);",
        [4, 2],
    ),
    "enums count on": (
        "enum Gear { Reverse = -1, Neutral, First, Fifth = 5, Sixth }",
        "Gear g = x > 0 ? Gear.First : Gear.Reverse; Out((int)g, (int)Gear.Sixth, (int)(g + 1));",
        [1, 6, 2],
    ),
    "a struct's method changes it": (
        "struct Sum { public float total; public void Add(float v) { total += v; } }",
        "Sum a = new Sum(); Sum b = a; a.Add(x); a.Add(1); Out(a.total, b.total);",
        [8, 0],
    ),
    "a class is shared": (
        "class Box { public float v = 1; public Box(float more) { v += more; } }",
        "var a = new Box(x); var b = a; b.v *= 2; Out(a.v);",
        [16],
    ),
    "virtual calls": (
        "interface I { float F(); } class A : I { public virtual float F() => 1; }"
        "class B : A { public override float F() => base.F() + 10; }",
        "I i = x > 0 ? new B() : new A(); Out(i.F(), i is B ? 1 : 0, "
        "new A() as B == null ? 1 : 0);",
        [11, 1, 1],
    ),
    "events": (
        "event Action<float> Went; float sum; void Add(float v) { sum += v; }"
        "void Start() { Went += Add; Went += v => sum += 1; Went += Add; Went -= Add; }",
        "sum = 0; Went?.Invoke(x); Out(sum);",
        [8],
    ),
    "operators": (
        "struct M { public float v; public static M operator +(M a, M b) "
        "=> new M { v = a.v + b.v };"
        "public static implicit operator float(M m) => m.v; }",
        "M m = new M { v = x }; float f = m + m; Out(f);",
        [14],
    ),
    "generics": (
        "T Pick<T>(bool first, T a, T b) => first ? a : b; class Held<T> { public T it; }",
        "var h = new Held<float> { it = 1 }; Out(Pick(x < 0, 1f, x), h.it / 2);",
        [7, 0.5],
    ),
    "an iterator": (
        "IEnumerable<float> Some(float v) { yield return 1; if (v > 0) yield return v; }",
        "float sum = 0; foreach (var v in Some(x)) sum += v; foreach (var v in Some(-x)) sum += v;"
        "Out(sum);",
        [9],
    ),
}


@pytest.mark.parametrize("body, expected", CASES.values(), ids=CASES)
def test_statements(body, expected):
    assert results(body, x=7.0) == expected


@pytest.mark.parametrize("members, body, expected", WITH_MEMBERS.values(), ids=WITH_MEMBERS)
def test_members(members, body, expected):
    assert results(body, members, x=7.0) == expected


def test_each_float_operation_rounds_to_32_bits():
    body = "double d = x; Out(x + 1 - x, (float)(d + 1 - d), 0.1f * 3);"
    assert results(body, x=2.0**24) == [0, 1, np.float32(0.1) * np.float32(3)]


def test_other_files_give_statics_bases_and_extensions():
    others = {
        "Tools": "namespace Game { static class Tools { public const float K = 3;"
        "public static float Half(this float v) => v / 2; } }",
        "Decoy": "namespace Other { static class Tools { public const float K = 100; } }",
    }
    assert results("Out(Game.Tools.K, x.Half());", x=7.0, others=others) == [3, 3.5]


def test_fields_and_objects_last_from_step_to_step():
    car = bench(
        """abstract class State { public int ticks; public abstract float Torque { get; } }
        class Idle : State { public override float Torque => 1; }
        class Boost : State { public override float Torque => 100 + ticks; }
        State state = new Idle(); string mode = "P"; float sum;
        void FixedUpdate() {
            sum += rb.velocity.x;
            if (sum > 2 && state is Idle) { state = new Boost(); mode = "D"; }
            state.ticks++;
            Out(state.Torque, mode == "D" ? sum : 0);
        }"""
    )
    steps = [car.step(velocity=(1, 0, 0))[:2] for _ in range(4)]
    assert steps == [[1, 0], [1, 0], [101, 3], [102, 4]]


def test_variables_that_swap_do_not_overwrite_each_other():
    car = bench("float a = 1, b = 2; void FixedUpdate() { (a, b) = (b, a); Out(a, b); }")
    assert [car.step()[:2] for _ in range(2)] == [[1, 2], [2, 1]]  # Start-up has had a step.


def test_an_enum_counts_on_from_its_last_given_value_and_is_parsed_by_name():
    body = 'Enum.TryParse("c", true, out E e); Out((int)E.A, (int)E.B, (int)e, (int)E.D);'
    assert results(body, "enum E { A, B = 5, C, D }") == [0, 5, 6, 7]


def test_text_with_a_format_is_a_guess_and_not_another_text():
    car = bench('void FixedUpdate() { Out($"{5:00}" == "5" ? 1 : 0, $"{5}" == "5" ? 1 : 0); }')
    assert car.step()[:2] == [0, 1]
    assert [each.what for each in car.build.findings.guesses] == ["This text"]


@pytest.mark.parametrize(
    ("item", "packed", "second"),
    [
        ("byte", "01ff", 255),
        ("short", "0100feff", -2),
        ("int", "01000000feffffff", -2),
        ("long", "0100000000000000feffffffffffffff", -2),
        ("Small", "0107", 7),
    ],
)
def test_a_packed_list_is_read_at_the_width_of_its_items(item, packed, second):
    members = f"public enum Small : byte {{ A }} public {item}[] rows;"
    assert results("Out(rows.Length, (int)rows[1]);", members, data={"rows": packed}) == [2, second]


@pytest.mark.parametrize("key", ["first", "second"])
def test_a_field_is_found_under_any_of_its_former_names(key):
    members = '[FormerlySerializedAs("first")] [FormerlySerializedAs("second")] public float third;'
    assert results("Out(third);", members, data={key: "3"}) == [3]
