"""JSON and TOML as trees that are small and shallow enough to walk."""

import json
import re
import tomllib
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any

from physics.core.params import InputError

DEEPEST = 32
LARGEST_NUMBER = 1e9
LONGEST_KEY = 1000
MOST_TABLES = 2_000_000  # Each takes 3 bytes in a file, and 70 in memory.
_TOO_DEEP = f"it is nested more than {DEEPEST} deep"
_KEY = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_CHAIN = re.compile(rf"(?:\.[ \t]*+(?:{_KEY})[ \t]*+){{{4 * DEEPEST}}}")
_TOML_SLIPS = {
    r"[^\S \t]": "replace the non-breaking space with an ordinary one",
    r"=\s*[“”„‘’]": "use straight quotes",
    r"=\s*[-+]?\d+,\d": "write numbers with a decimal point and no other mark",
}


def parse_json(text: str) -> Any:
    if text.count("[") + text.count("{") > MOST_TABLES:
        raise InputError(f"it holds more than {MOST_TABLES:,} lists and tables")
    try:
        tree = _checked(json.loads(text))
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"this is not valid JSON: {error}") from None
    if re.search(r"\\u[dD]", text):  # Half of a surrogate pair could never be saved again.
        return json.loads(json.dumps(tree, ensure_ascii=False).encode(errors="replace"))
    return tree


def parse_toml(text: str) -> dict[str, Any]:
    if _LONG_CHAIN.search(text):  # The parser's cost grows with the square of a key's dots.
        raise InputError(_TOO_DEEP)
    try:
        return dict(_checked(tomllib.loads(text)))
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"this is not valid TOML: {error!s:.200}{_slip(text, error)}") from None


def _slip(text: str, error: ValueError) -> str:
    """The remedy for what a word processor or a habit did to the line that was refused."""
    found = re.search(r"at line (\d+), column \d+\)$", str(error))
    line = text.split("\n")[int(found[1]) - 1 if found else -1][:LONGEST_KEY].rstrip("\r")
    return next((f"; {cure}" for slip, cure in _TOML_SLIPS.items() if re.search(slip, line)), "")


def _checked(tree: Any) -> Any:
    level = [tree] if type(tree) in (dict, list) else []
    for _ in range(DEEPEST):
        if any(len(key) > LONGEST_KEY for each in level if type(each) is dict for key in each):
            raise InputError(f"a key is longer than {LONGEST_KEY:,} characters")
        members = (each.values() if type(each) is dict else each for each in level)
        level = [member for each in members for member in each if type(member) in (dict, list)]
    if level:
        raise InputError(_TOO_DEEP)
    return tree


def field(table: Any, name: str, *kinds: type) -> Any:
    if not isinstance(table, dict) or type(table.get(name)) not in kinds:
        raise InputError(f"{name} is missing, or is not of type {kinds[0].__name__}")
    return table[name]


def number(table: Any, name: str) -> float:
    if not abs(value := field(table, name, float, int)) <= LARGEST_NUMBER:
        raise InputError(f"{name} must be a number within ±{LARGEST_NUMBER:g}")
    return float(value)


def require_known(keys: Iterable[str], known: Collection[str], prefix: str = "") -> None:
    for key in keys:
        if key not in known:
            (near,) = get_close_matches(key.lower(), known, n=1, cutoff=0.0)
            raise InputError(f"unknown key {prefix}{key:.60}; did you mean {prefix}{near}?")
