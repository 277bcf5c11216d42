"""Scripts are untrusted: whatever one holds, a Build comes back that runs or says why not."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from physics.car.vehicle import Vehicle
from physics.vm.checking import check_program
from tests.workbench.scripting.harness import FIRST_LINE, built, compiler_for
from tests.workbench.scripting.mutations import library_calls, mutated, originals
from workbench.scripting import compiler, limits
from workbench.scripting.csharp.project import Project, SourceFiles
from workbench.scripting.evaluator.core import Budget
from workbench.scripting.graph.nodes import constant
from workbench.scripting.remarks import ScriptError


def step(body):
    return f"void FixedUpdate() {{ float x = rb.velocity.x; {body}; fl.motorTorque = x; }}"


def start(body):
    return f"void Start() {{ {body}; }} {step('')}"


DOUBLING = "".join(f"float F{i}(float x) => F{i + 1}(x) + F{i + 1}(-x);" for i in range(28))
CHAIN = "".join(f"const int C{i} = C{i + 1};" for i in range(4000))
# Each is on one line, with a part of what is said of it.
PAST_A_LIMIT = {
    "brackets": (step("x = " + "(" * 5000 + "x" + ")" * 5000), "200 deep"),
    "blocks": (step("{" * 5000 + "x++;" + "}" * 5000), "200 deep"),
    "terms": (step("x = x" + " + x" * 20_000), "200 deep"),
    "signs": (step("x = " + "- " * 5000 + "x"), "200 deep"),
    "members": (step("x = transform" + ".parent" * 5000 + ".position.x"), "200 deep"),
    "else if": (step("if (x > 1) x++; else " * 3000), "200 deep"),
    "type": (step("x = new " + "List<" * 500 + "int" + ">" * 500 + "().Count"), "200 deep"),
    "recursion": ("float F(float x) => F(x + 1);" + step("x = F(x)"), "32 deep"),
    "property": ("float P => P;" + step("x = P"), "32 deep"),
    "lambda": (step("Func<float> f = null; f = () => f(); x = f()"), "32 deep"),
    "constructor": ("class A { public A a = new A(); }" + start("new A()"), "32 deep"),
    "chained": ("class A { public A() : this() { } }" + start("new A()"), "32 deep"),
    "message": (start('SendMessage("Start")'), "32 deep"),
    "struct": ("struct S { public S s; public float x; } S s;" + step("x = s.x"), "itself"),
    "coroutine": (
        "IEnumerator C() { StartCoroutine(C()); yield return null; }"
        + start("StartCoroutine(C())"),
        "itself",
    ),
    "loop": (step("while (true) x++"), "256"),
    "long loop": (step("for (int i = 0; i < 257; i++) x += i"), "256"),
    "loop at start": (start("for (;;) { }"), "steps"),
    "loops": (step("for (int i = 0; i < 200; i++) " * 4 + "x++"), "steps"),
    "doubling": (DOUBLING + "float F28(float x) => x;" + step("x = F0(x)"), "steps"),
    "array": (step("x = new float[4097].Length"), "4,096"),
    "table": (step("x = new float[65536, 65536].Length"), "4,096"),
    "list": (start("var l = new List<int> { 1 }; for (;;) l.AddRange(l)"), "4,096"),
    "range": (step("x = Enumerable.Range(0, int.MaxValue).Sum()"), "4,096"),
    "resize": (start("var a = new int[1]; Array.Resize(ref a, 1 << 30)"), "4,096"),
    "query": (start("var q = new[] { 1 }.AsEnumerable(); for (;;) (q = q.Concat(q)).Any()"), "4,0"),
    "string": (start('var s = "ab"; for (;;) s += s'), "64 kB"),
    "replace": (start('var s = "aa"; for (;;) s = s.Replace("a", s)'), "64 kB"),
    "format": (start('var s = "a"; for (;;) s = string.Format("{0}{0}", s)'), "64 kB"),
    "literal": (step(f'x = "{"a" * 70_000}".Length'), "64 kB"),
    "delegates": (start("Action a = () => { }; for (;;) a += a"), "4,096"),
    "constants": (CHAIN + step("x = C0"), "too deeply"),
    "state": (
        "Vector3[] a = new Vector3[1500]; int i;"
        + step("a[i++ % 1500] = rb.velocity; x = a[(int)x].magnitude"),
        "4,096",
    ),
    "reflected": (start("Array.CreateInstance(typeof(int), 1 << 30)"), "4,096"),
    "syntax": (step("x = = 1"), "syntax"),
}


@pytest.fixture
def few_steps(monkeypatch):
    """So that running out of them takes little time."""
    monkeypatch.setattr(compiler, "Budget", partial(Budget, steps=60_000))
    monkeypatch.setattr(compiler, "MOST_STEPS", 60_000)


def check(build):
    assert bool(build.program) != bool(build.failure)
    if build.program:
        check_program(build.program)
    else:
        assert build.failure.where.file.endswith(".cs")
    findings = build.findings
    assert all(each.where.line for each in (*findings.guesses, *findings.faults))


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_limit_is_named_with_its_file_and_line(name, request):
    members, words = PAST_A_LIMIT[name]
    if words == "steps":
        request.getfixturevalue("few_steps")

    build = built(members)

    check(build)
    assert str(build.failure).startswith(f"Car.cs:{FIRST_LINE}: ")
    assert words in str(build.failure)


@pytest.mark.parametrize(
    "members",
    [
        "float F(float x) {"
        + "foreach (int i in new[] { 1 }) " * 180
        + "return F(x); }"
        + step("x = F(x)"),
        step("switch ((int)x) {" + "".join(f"case {i}: x++; break;" for i in range(4000)) + "}"),
        "object t = 1;" + step("for (int i = 0; i < 99; i++) t = (t, t)"),
        "class A : B { } class B : A { }" + start("new A()"),
        start("fl.transform.parent = fr.transform; fr.transform.parent = fl.transform.root"),
    ],
    ids=["deep calls", "cases", "doubled tuples", "bases in a ring", "parents in a ring"],
)
def test_awkward_code_ends_even_on_a_small_stack(members, monkeypatch):
    monkeypatch.setattr(compiler, "Budget", partial(Budget, steps=700_000))
    usual = threading.stack_size(128 << 10)
    try:
        with ThreadPoolExecutor() as pool:
            check(pool.submit(built, members).result())
    finally:
        threading.stack_size(usual)


def test_the_clock_ends_a_compile_too(monkeypatch):
    monkeypatch.setattr(limits, "MOST_SECONDS", 0.0)

    assert "take over 0 s" in str(built(start("for (;;) { }")).failure)


def test_text_that_is_only_shown_costs_no_limit():
    lines = 'for (int i = 0; i < 128; i++) if (x > i) text += "Button " + i + " is down";'

    assert built('string text = "";' + step(f'text = ""; {lines}')).program


def test_a_file_may_have_a_megabyte():
    assert built(step("") + " " * 1_000_000).program
    assert str(built(step("") + " " * (1 << 20)).failure) == "Car.cs: The script is over 1 MB"


def test_a_car_may_not_need_over_300_files():
    others = {f"C{i}": f"class C{i} {{ public const int N = 1; }}" for i in range(300)}

    build = built(step("".join(f"x += {name}.N;" for name in others)), others=others)

    assert "300 scripts" in str(build.failure)


def test_a_car_may_not_need_over_4_mb_of_files():
    others = {f"C{i}": f"class C{i} {{ public const int N = 1; }}{' ' * 900_000}" for i in range(5)}

    build = built(step("".join(f"x += {name}.N;" for name in others)), others=others)

    assert str(build.failure) == "C4.cs: The car needs over 4 MB of scripts"


def test_text_that_would_keep_the_parser_busy_for_hours_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_PARSING_SECONDS", 0.05)

    build = built(step("x = " + "a<" * 400_000))

    assert str(build.failure) == "Car.cs: The script takes over 0.05 s to parse"


def test_no_more_files_are_parsed_once_the_time_is_up(monkeypatch):
    monkeypatch.setattr(limits, "MOST_SECONDS", 0.01)
    slow = b"class A { int x = " + b"a<" * 2000
    project = Project(SourceFiles({"A.cs": slow, "B.cs": b"class B { }"}), frozenset())

    with pytest.raises(ScriptError, match="syntax error"):
        project.script_in("A.cs")
    with pytest.raises(ScriptError, match=r"take over 0\.01 s to parse"):
        project.script_in("B.cs")


def test_a_stored_list_that_is_too_long_fails_only_where_it_matters():
    def using(code):
        return built(f"public float[] lap; {step(code)}", data={"lap": ["1"] * 4097})

    assert "A list has over 4,096 items" in str(using("x = lap[0]").failure)
    assert using("float shown = lap[0]").program


@pytest.mark.parametrize(
    "case", ["case §: x += §; break;", "case §: if (x > §.5f) return; x += §; break;"]
)
def test_the_work_on_a_switch_grows_only_with_its_cases(case):
    def nodes_made(count):
        cases, first = (case.replace("§", str(i)) for i in range(count)), constant(0).serial
        assert built(step(f"switch ((int)x) {{ {' '.join(cases)} }}")).program
        return constant(0).serial - first

    assert nodes_made(200) < 12 * nodes_made(20)


def test_a_step_may_not_need_over_50000_operations():
    turn = "q = Quaternion.Slerp(q, Quaternion.LookRotation(q * rb.velocity, q * Vector3.one), x);"

    build = built(step(f"var q = rb.rotation; for (int i = 0; i < 250; i++) {turn} x = q.x"))

    assert f"Car.cs:{FIRST_LINE}: The scripts need over 50,000" in str(build.failure)


@pytest.mark.parametrize(("name", "text"), originals().items(), ids=originals())
def test_a_damaged_script_runs_or_says_why_not(name, text, few_steps):
    for seed in range(5):
        check(compiler_for({name: mutated(text, seed)}).build(Vehicle()))


def test_the_library_takes_any_arguments(few_steps):
    for seed in range(200):
        check(built(library_calls(seed)))
