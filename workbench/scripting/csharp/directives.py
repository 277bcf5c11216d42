"""Resolves #if and its kin as a desktop build would."""

import re
from collections.abc import Collection

_DIRECTIVE = re.compile(rb"(?:\xef\xbb\xbf)?[ \t]*#[ \t]*([a-z]+)([^/]*)")
# Comments and literals. A group holds the start of one that goes on in the next line.
_NOT_CODE = re.compile(
    rb"""//.*|(/\*)(?:(?!\*/).)*+$|/\*.*?\*/|(@\$?")(?:[^"]|"")*+$|@\$?"(?:[^"]|"")*+\""""
    rb"""|"(?:\\.|[^"])*+"?|'(?:\\.|[^'])*+'?"""
)
_TOKEN = re.compile(r"\w+|&&|\|\||[=!]=|[!()]")
_RELEASES = (
    *((5, minor) for minor in range(3, 7)),
    *((year, minor) for year in range(2017, 2024) for minor in range(1, 5)),
    *((6000, minor) for minor in range(10)),
)
_DEEPEST = 50


def symbols_for(unity_version: str, input_handling: int) -> frozenset[str]:
    found = re.match(r"(\d{1,4})\.(\d{1,2})", unity_version)
    version = (int(found[1]), int(found[2])) if found else (2022, 3)
    return frozenset(
        (
            *("UNITY_STANDALONE", "UNITY_STANDALONE_WIN", "UNITY_64", "true"),
            *(f"UNITY_{year}_{n}_OR_NEWER" for year, n in _RELEASES if (year, n) <= version),
            *(["ENABLE_LEGACY_INPUT_MANAGER"] if input_handling != 1 else []),
            *(["ENABLE_INPUT_SYSTEM"] if input_handling != 0 else []),
        )
    )


def resolved(source: bytes, symbols: Collection[str]) -> bytes:
    """Directives and the lines that they leave out become empty, so line numbers stay."""
    defined, lines = set(symbols), source.splitlines()
    is_on = [True]  # Outside any #if, and then inside each that is open.
    is_settled: list[bool] = []  # Whether no later branch of it can be taken.
    unclosed = b""
    for number, line in enumerate(lines if b"#" in source else ()):
        found = _DIRECTIVE.match(line) if b"#" in line and not unclosed else None
        word, rest = (found[1].decode(), found[2].decode("latin-1")) if found else ("", "")
        if word == "if":
            is_settled.append(not is_on[-1])
            is_on.append(False)
        if word in ("if", "elif", "else") and is_settled:
            is_on[-1] = not is_settled[-1] and (word == "else" or _holds(rest, defined))
            is_settled[-1] |= is_on[-1]
        elif word == "endif" and is_settled:
            del is_on[-1], is_settled[-1]
        elif word in ("define", "undef") and is_on[-1]:
            (defined.add if word == "define" else defined.discard)(rest.strip())
        if found or not is_on[-1]:
            lines[number] = b""
        elif unclosed or b"/*" in line or b"@" in line:
            unclosed = b"".join(map(b"".join, _NOT_CODE.findall(unclosed + b" " + line)))
    return b"\n".join(lines)


def _holds(condition: str, defined: Collection[str]) -> bool:
    tokens = _TOKEN.findall(condition)[::-1]

    def operation(level: int, depth: int) -> bool:
        if level == 3:
            token = tokens.pop() if tokens and depth < _DEEPEST else ""
            if token == "(":
                inner = operation(0, depth + 1)
                del tokens[-1:]
                return inner
            return not operation(3, depth + 1) if token == "!" else token in defined
        value = operation(level + 1, depth)
        while tokens and tokens[-1] in (("||",), ("&&",), ("==", "!="))[level]:
            sign, other = tokens.pop(), operation(level + 1, depth)
            results = {"||": value or other, "&&": value and other, "==": value == other}
            value = results.get(sign, value != other)
        return value

    return operation(0, 0)
