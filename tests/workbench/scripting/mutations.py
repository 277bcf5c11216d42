"""Seeded damage to scripts of our own. Most of it leaves the syntax whole, so that it gets far."""

import re
from pathlib import Path
from random import Random

from workbench.scripting import library
from workbench.scripting.runtime import registry

MONO = Path(__file__).parent / "mono"
_TOKEN = re.compile(r'"[^"\n]*"|[A-Za-z_]\w*|\d[\w.]*|[-+*/%<>=!&|^?]+|\s+|.')
_KEYWORDS = re.compile(
    "using|class|struct|enum|public|protected|static|readonly|override|abstract|virtual|const|new"
    "|if|else|for|foreach|in|while|do|switch|case|default|return|yield|try|catch|finally|out|ref"
)
_NUMBERS = ("0", "-1", "4097", "2147483647", "1e38f", "1e999", "0xFFFFFFFFFFFFFFFF", "(0f / 0f)")
_SIGNS = (("+", "-", "*", "/", "%", "<<", "&", "??"), ("<", ">=", "==", "!="), ("=", "+=", "/="))
_VALUES = (
    *_NUMBERS,
    *("1", "2.5f", "true", "null", "this", '"a"', '""', "'c'", "Time.time", "(int)Time.time"),
    *("Vector3.up", "Vector2.one", "transform.rotation", "transform", "Missing.thing"),
    *("new int[0]", "new[] { 1f, Time.time }", "new List<Vector3> { Vector3.up }", "v => v"),
    *("new Dictionary<int, float>()", "new AnimationCurve()", "typeof(int)", "ref spare"),
    *("out var made", "(Time.time > 1 ? null : transform)", "new Queue<float>()", "(a, b) => a"),
)


def originals():
    """Each class that can run, with its file's text."""
    found = {path.stem: path.read_text("utf-8") for path in sorted(MONO.glob("cars/*.cs"))}
    language = (MONO / "Language.cs").read_text("utf-8")
    head, *corners = re.split(r"(?m)^(?=public class)", language)
    return found | {each.split()[2]: head + each for each in corners}


def mutated(text, seed):
    random = Random(seed)
    for _ in range(random.randint(1, 3)):
        text = random.choice((_swap_token, _swap_token, _swap_token, _move_line))(text, random)
    return _damaged(text.encode(), random) if random.random() < 0.15 else text.encode()


def _swap_token(text, random):
    tokens = _TOKEN.findall(text)
    names = [t for t in tokens if t.isidentifier() and not _KEYWORDS.fullmatch(t)]
    while True:
        index = random.randrange(len(tokens))
        token = tokens[index]
        others = _VALUES if token[0].isdigit() else names if token in names else None
        if others := others or next((group for group in _SIGNS if token in group), None):
            tokens[index] = random.choice(others)
            return "".join(tokens)


def _move_line(text, random):
    lines = text.split("\n")
    statements = [i for i, line in enumerate(lines) if line[:8].isspace() and line.endswith(";")]
    source, target = random.choice(statements), random.choice(statements)
    lines[target] = random.choice(("", lines[source], lines[source] + lines[target]))
    return "\n".join(lines)


def _damaged(data, random):
    at, size = random.randrange(len(data)), random.randint(0, 30)
    pieces = (random.randbytes(size), b"\0", b"\xff\xfe", b"/*", b'@"', b"\n#if X\n", b"{" * size)
    return data[:at] + random.choice(pieces) + random.choice((data[at + size :], b""))


def library_calls(seed):
    """Members that make one of the library's calls with any arguments, and use the result."""
    library.register_all()
    random, tables = Random(seed), (registry.METHODS, registry.GETTERS)
    owner, _, name = random.choice(sorted(k for t in tables for k in t if "." in k)).partition(".")
    arguments = ", ".join(random.choices(_VALUES, k=random.choice((0, 1, 1, 2, 2, 3, 4))))
    receiver = random.choice((owner, f"new {owner}()", f"GetComponent<{owner}>()", "list", "row"))
    forms = {"new": f"new {owner}({arguments})", "item": f"{receiver}[{arguments or 0}]"}
    call = f"({arguments})" * (f"{owner}.{name}" in registry.METHODS)
    return f"""float spare; List<float> list = new List<float> {{ 1, 2 }}; int[] row = {{ 3, 4 }};
    void FixedUpdate() {{ var it = {forms.get(name, f"{receiver}.{name}{call}")};
    fl.motorTorque = it; fr.motorTorque = it.x + list.Sum() + row[0] + spare; }}"""
