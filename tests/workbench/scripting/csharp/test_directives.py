from random import Random

import pytest

from workbench.scripting.csharp.directives import resolved, symbols_for

NAMES = ("A", "B", "C_1", "true", "false")
DEFINED = frozenset(("A", "C_1", "true"))
# From the weakest to the strongest, as in the C# specification.
SIGNS = {"||": (0, bool.__or__), "&&": (1, bool.__and__), "==": (2, bool.__eq__)}
SIGNS["!="] = 2, bool.__ne__


def condition(random, defined, depth, outer=0):
    """Its text, with no more brackets than it needs, and its value."""
    if depth == 0 or random.random() < 0.2:
        name = random.choice(NAMES)
        return name, name in defined
    if random.random() < 0.2:
        text, value = condition(random, defined, depth - 1, 3)
        return f"!{text}", not value
    sign = random.choice(list(SIGNS))
    strength, work = SIGNS[sign]
    left, right = (condition(random, defined, depth - 1, strength + side) for side in (0, 1))
    text = (random.choice(("", " ")) + sign + " ").join((left[0], right[0]))
    return f"({text})" if strength < outer else text, work(left[1], right[1])


def section(random, defined, depth, is_on):
    """Each line, and whether it stays."""
    for _ in range(random.randint(1, 3)):
        mark, remark = random.choice(("#", "  # ", "\t#")), random.choice(("", " // || A"))
        if depth and random.random() < 0.6:
            was_taken = False
            for word in ("if", *["elif"] * random.randint(0, 2), *["else"] * random.randint(0, 1)):
                text, holds = ("", True) if word == "else" else condition(random, defined, 3)
                yield f"{mark}{word} {text}{remark}", False
                yield from section(random, defined, depth - 1, is_on and holds and not was_taken)
                was_taken |= holds
            yield f"{mark}endif{remark}", False
        elif random.random() < 0.3:
            word, name = random.choice(("define", "undef")), random.choice(NAMES[:3])
            yield f"{mark}{word} {name}{remark}", False
            if is_on:
                (defined.add if word == "define" else defined.discard)(name)
        else:
            yield random.choice(("int a; // #if B", 'var s = "#endif";', "é = 1;")), is_on
            yield f"{mark}region Ünïcode", False


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_only_the_taken_lines_stay_and_each_keeps_its_number(ending):
    for seed in range(200):
        lines = list(section(Random(seed), set(DEFINED), 3, True))
        source = "".join(line + ending for line, _ in lines).encode("latin-1")

        kept = resolved(source, DEFINED).decode("latin-1").split("\n")

        assert kept == [line if stays else "" for line, stays in lines], seed


def test_any_bytes_give_the_same_lines_or_empty_ones():
    words = (b"#if ", b"#elif", b"#else", b"#endif", b"#define ", b"(", b")", b"!", b"&&", b"==")
    pieces = (*words, b"A", b"\n", b"\n", b"\n", b"\r", b"\xff", b"\0", b"\xef\xbb\xbf", b"//")
    pieces += (b"/*", b"*/", b'@"', b'"', b"'", b"\\")
    for seed in range(500):
        random = Random(seed)
        source = b"".join(random.choices(pieces, k=random.randint(1, 60))) + b";"

        kept = resolved(source, DEFINED).split(b"\n")

        assert all(new in (old, b"") for old, new in zip(source.splitlines(), kept, strict=True))


@pytest.mark.parametrize("start", [b"(", b"!", b"A && ", b"\n#if A"])
def test_endless_nesting_is_no_error(start):
    assert not resolved(b"#if " + start * 5000 + b"B\nint a;", DEFINED).strip()


def test_a_directive_may_follow_a_byte_order_mark():
    assert resolved(b"\xef\xbb\xbf#if B\nint a;\n#endif\nint b;", DEFINED) == b"\n\n\nint b;"


def test_symbols_are_those_of_a_desktop_build_of_the_projects_release():
    symbols = symbols_for("2021.3.5f1", 1)

    assert {"UNITY_STANDALONE", "UNITY_2021_3_OR_NEWER", "ENABLE_INPUT_SYSTEM"} <= symbols
    assert not symbols & {"UNITY_EDITOR", "UNITY_2022_1_OR_NEWER", "ENABLE_LEGACY_INPUT_MANAGER"}


@pytest.mark.parametrize(
    "source",
    [
        b"/*\n#region Old\n#endregion */\nint a;",
        b'int a; /* */ /* "\n#if B\n*/ int b;',
        b'var s = @"a ""\n#if B\n";\nint a;',
        b'var s = @$"/*\n#if B\n";\nint a;',
    ],
)
def test_a_comment_or_a_string_holds_no_directives(source):
    assert resolved(source + b"\n#if B\nint c;", DEFINED) == source + b"\n\n"


@pytest.mark.parametrize(
    "line", [b"// /*", b's = "/*";', b's = "\\"/*";', b'c = \'"\'; s = "/*";', b's = @"\\"; // "/*']
)
def test_the_start_of_a_comment_in_other_text_opens_none(line):
    assert resolved(line + b"\n#if B\nint c;", DEFINED) == line + b"\n\n"
