"""What scripts of ten times the size cost, and how those past a limit are refused.

python -m tests.benchmarks.script_scaling [WORD ...]    Only the cases that have one of the words.
"""

import json
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from tests.benchmarks.scaling import measure
from tests.workbench.scripting.games import Game, composite
from workbench import load
from workbench.scripting.csharp import project

MOST_BYTES, MOST_SECONDS = 4 << 30, 60  # Of address space and of CPU time, for each refusal.


def repeated(text, count):
    return "".join(text.replace("§", str(index)) for index in range(count if text else 0))


def in_step(text, members="", before="", after=""):
    """The text is repeated in FixedUpdate, and works on `x`. § is its number, and ¶ the count."""

    def write(game, count):
        code = f"float x = fl.rpm; {before}\n{repeated(text, count)}{after} pull = x;"
        game.kart(members=repeated(members, count), fixed=code.replace("¶", str(count)))

    return write


def lines_unused(game, count):
    game.kart(members=repeated("float F§(float x) {\n  x += §f;\n  return x * 2;\n}\n", count // 4))


def files(game, count, start=""):
    methods = repeated("public float F§(float x) {\n  return x * §f;\n}\n", 30)
    for index in range(count):
        game.asset(f"C{index}.cs", f"class C{index} {{ {methods} }}")
    game.kart(members=f"void Start() {{ {repeated(start, count)} }}")


def files_used(game, count):
    files(game, count, "pull += new C§().F1(2);\n")


def components(game, count):
    game.kart()
    source = """class Jet : MonoBehaviour { public float push; float level;
        void FixedUpdate() { level = Mathf.MoveTowards(level, Input.GetAxis("Vertical"), 0.1f);
        GetComponentInParent<Rigidbody>().AddForce(transform.up * level * push); } }"""
    for index in range(count):
        game.script("Jet", source, game.prefab.object(f"Jet {index}", game.body), push=index)


def fields(game, count):
    members = repeated("public float f§, g§;\n", count // 2)
    fixed = repeated("g§ = f§ * fl.rpm; pull += g§;\n", count // 2)
    game.kart(members=members, fixed=fixed, **{f"f{i}": i for i in range(count // 2)})


def rows(game, count):
    fixed = "pull = table[(int)fl.rpm];"
    game.kart(members="public float[] table;", fixed=fixed, table=list(range(count)))


def enum_members(game, count):
    members = f"public enum Kind {{ {repeated('K§, ', count)} }} public Kind kind;"
    game.kart(members=members, fixed="pull = (int)kind * fl.rpm;")


def chained(game, count):
    """Each takes the next one's value, as in a delay line."""
    steps = "".join(f"v{index} = v{index + 1};\n" for index in range(count))
    game.kart(
        members=repeated("float v§;\n", count + 1),
        fixed=f"{steps} v{count} = fl.rpm * torque; pull = v0;",
    )


def yields(game, count):
    steps = repeated("pull = §; yield return new WaitForSeconds(1);\n", count)
    game.kart(members=f"System.Collections.IEnumerator Start() {{ {steps} }}")


def dictionary(game, count):
    pairs = repeated('{ "k§", §f },\n', count)
    members = f"Dictionary<string, float> table = new Dictionary<string, float> {{ {pairs} }};"
    game.kart(members=members, fixed='pull = table["k1"];')


def nested(opening, closing):
    def write(game, count):
        statement = f"{opening * count} x++; {closing * count}\n"
        game.kart(fixed=f"float x = fl.rpm; {statement * 10} pull = x;")

    return write


def calls(game, count):
    members = "".join(f"float F{i}(float x) => F{i + 1}(x) + x;\n" for i in range(count))
    game.kart(members=f"{members} float F{count}(float x) => x;", fixed="pull += F0(fl.rpm);" * 30)


def directives(game, count):
    game.kart(members="\n#if !A\n" * count + "#endif\n" * count)


def actions(game, count):
    listed = [{"name": f"A{i}", "type": "Value", "id": f"id{i}"} for i in range(count)]
    keys = [b for a in listed for b in composite(a["name"], "1DAxis", negative="a", positive="d")]
    text = json.dumps({"maps": [{"name": "Map", "actions": listed, "bindings": keys}]})
    asset = f"{{fileID: 1, guid: {game.asset('Controls.inputactions', text)}, type: 3}}"
    start = repeated('a§ = asset.FindAction("A§"); a§.Enable();\n', min(count, 1000))
    members = f"public InputActionAsset asset; void Start() {{ {start} }}"
    members += repeated("InputAction a§;\n", min(count, 1000))
    game.kart("gas = a0.ReadValue<float>();", members, asset=asset)


def axes(game, count):
    game.axes(**{f"A{i}": {"positiveButton": "w", "sensitivity": 3} for i in range(count)})
    game.kart(repeated('gas += Input.GetAxis("A§");\n', min(count, 300)))


# Each with its usual size.
CASES = {
    "lines in a file, not run": (lines_unused, 1000),
    "lines in a step": (in_step("x = Mathf.Lerp(x, §, 0.1f);\n"), 200),
    "ifs in a step": (in_step("if (x > §) x -= 1;\n"), 100),
    "early returns in a method": (in_step("if (x > §) { pull = §; return; }\n"), 20),
    "cases in a switch": (in_step("case §: x += §; break;\n", "", "switch ((int)x) {", "}"), 20),
    "variables kept between steps": (in_step("v§ += x; x += v§;\n", "float v§;\n"), 100),
    "turns of a loop in play": (
        in_step("", "", "for (int i = 0; i < ¶; i++) x = x * 0.5f + i;"),
        25,
    ),
    "turns of a loop that may break": (
        in_step("", "", "for (int i = 0; i < ¶; i++) { if (x < i) break; x *= 0.5f; }"),
        25,
    ),
    "turns that fill a list": (
        in_step(
            "",
            "",
            "var l = new List<float>(); for (int i = 0; i < ¶; i++) l.Add(x + i); x = l.Sum();",
        ),
        25,
    ),
    "variables in a chain": (chained, 30),
    "yields in a coroutine": (yields, 10),
    "entries of a dictionary": (dictionary, 30),
    "levels of nested ifs": (nested("if (x > 1) {", "}"), 8),
    "levels of nested calls": (calls, 3),
    "levels of nested #ifs": (directives, 1000),
    "files in a project": (files, 200),
    "files that a car uses": (files_used, 25),
    "scripts on a car": (components, 10),
    "serialized fields": (fields, 100),
    "rows of a serialized list": (rows, 100),
    "members of an enum": (enum_members, 100),
    "actions in an .inputactions": (actions, 30),
    "axes in the Input Manager": (axes, 30),
}


def long_files(game, count):
    for index in range(count):
        methods = repeated("void F§() { x += 1; }\n", 35_000)
        game.asset(f"C{index}.cs", f"class C{index} {{ public const int N = 1; {methods} }}")
    game.kart(fixed=repeated("pull += C§.N;", count))


def noise(text):
    return lambda game, count: game.kart(members=text * count)


def at_start(code):
    return lambda game, _: game.kart(members=f"void Start() {{ {code} }}")


PAST_A_LIMIT = {
    "a file of 2 MB": (lines_unused, 200_000),
    "60 files of 0.9 MB": (long_files, 60),
    "400 files that a car uses": (files_used, 400),
    "0.9 MB of opening brackets": (noise("({["), 300_000),
    "0.9 MB of open type arguments": (noise("a<"), 450_000),
    "0.9 MB of open comments": (noise("/* "), 300_000),
    "0.9 MB of #ifs": (directives, 50_000),
    "ifs nested 3,000 deep": (nested("if (x > 1) {", "}"), 3000),
    "calls nested 1,000 deep": (calls, 1000),
    "a billion turns in play": (CASES["turns of a loop in play"][0], 10**9),
    "an endless loop at the start": (at_start("for (;;) pull = Mathf.Sin(pull + torque);"), 0),
    "a list that doubles": (at_start("var l = new List<int> { 1 }; for (;;) l.AddRange(l);"), 0),
    "a string that doubles": (at_start('var s = "ab"; for (;;) s += s;'), 0),
    "a switch of 20,000 cases": (CASES["cases in a switch"][0], 20_000),
    "5,000 variables": (CASES["variables kept between steps"][0], 5000),
    "20,000 serialized fields": (fields, 20_000),
    "a serialized list of 100,000 rows": (rows, 100_000),
    "an enum of 50,000 members": (enum_members, 50_000),
    "an .inputactions of 3 MB": (actions, 10_000),
    "an Input Manager of 6 MB": (axes, 100_000),
}


def written(folder, write, size):
    game = Game(Path(folder))
    write(game, size)
    return game.path


def compiled(path):
    """From the files to the program and its findings, with nothing kept from an earlier time."""
    project._parsed.cache_clear()
    vehicle = load(path).vehicle
    build = vehicle.code.build(vehicle)
    return build, build.findings


def prepared(write, folder, size):
    path = written(folder, write, size)
    build, findings = compiled(path)
    assert build.program and not findings.faults, (build.failure, findings.faults)
    return partial(compiled, path)


def refusal(path):
    """In a process of its own, which the system ends at a cap."""
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    start = time.process_time()
    build, findings = compiled(path)
    said = build.failure or next(iter((*findings.faults, *findings.guesses)), "It compiles")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    return f"{time.process_time() - start:5.1f} s, {peak:5} MB: {said}"


def print_refusal(name, write, size):
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("forkserver")) as pool,
    ):
        done = pool.submit(refusal, written(folder, write, size))
        print(f"{name:36}{done.exception() or done.result()}")


def main():
    def chosen(cases):
        words = sys.argv[1:] or [""]
        return {name: case for name, case in cases.items() if any(w in name for w in words)}

    measure({name: (partial(prepared, w), size) for name, (w, size) in chosen(CASES).items()})
    print("Past a limit: CPU time, the process's peak memory, and what the user is told")
    for name, (write, size) in chosen(PAST_A_LIMIT).items():
        print_refusal(name, write, size)


if __name__ == "__main__":
    main()
