"""The records of an ASCII FBX file."""

import re
from functools import partial

import numpy as np

from physics.core.params import InputError
from workbench.meshes.fbx.records import (
    DEEPEST,
    MOST_RECORDS,
    SKIPPED,
    LazyNumbers,
    Numbers,
    Record,
    damaged,
)

_TOKEN = re.compile(
    r"""[\s,]*+(?:;[^\r\n]*+|(?P<key>[\w|]++)[ \t]*+:|"(?P<text>[^"]*+)"?|(?P<brace>[{}])"""
    r"""|(?P<word>[^\s,{};"]++)|$)"""
)
_ARRAY = re.compile(r"(?:[^:{};]++|;[^\r\n]*+)*+")
_COMMENT = re.compile(r";[^\r\n]*")
_BATCH = re.compile(r".{1,1000000}\S*", re.DOTALL)  # As words, all of a large array is too much.
_ARRAYS = {
    *("a", "Vertices", "PolygonVertexIndex", "Edges", "Normals", "NormalsIndex", "UV", "UVIndex"),
    *("Materials", "Colors", "ColorIndex", "Smoothing", "Binormals", "Tangents", "TextureId"),
    *("Indexes", "Weights"),
}
_MOST_WORDS = 4 * MOST_RECORDS
_WHOLE = re.compile(r"-?[0-9]{1,20}")
_NOT_FINITE = re.compile(r"1\.#[A-Za-z]+[0-9]*|nan\(\w*\)")  # As Microsoft's C library prints it.


def ascii_records(text: str) -> Record:
    if text.count(":") - 2 * text.count("::") > MOST_RECORDS:  # Names are spelt Class::Name.
        raise InputError(f"it holds over {MOST_RECORDS:,} records")
    root = Record("")
    opened, last, at = [root], Record(""), 0
    for _ in range(_MOST_WORDS):
        if at >= len(text) or not (token := _TOKEN.match(text, at)):
            if len(opened) > 1:
                raise damaged("it is cut short")
            return root
        at = token.end()
        if key := token["key"]:
            last = Record(key)
            if key not in SKIPPED:
                opened[-1].children.append(last)
            if key in _ARRAYS and "*" not in text[at : at + 3]:
                first, at = at, _end_of_array(text, at)
                last.values.append(LazyNumbers(at - first, partial(_array, text, first, at)))
        elif token["text"] is not None:
            last.values.append(token["text"].replace("&quot;", '"'))
        elif word := token["word"]:
            last.values.append(_value(word))
        elif token["brace"] == "{":
            opened.append(last)
            last = Record("")
            if len(opened) > DEEPEST:
                raise damaged(f"it is nested more than {DEEPEST} deep")
        elif token["brace"] and len(opened) > 1:
            last = opened.pop()
    raise InputError(f"it holds over {_MOST_WORDS:,} words outside its arrays")


def _end_of_array(text: str, at: int) -> int:
    """Its numbers may run over many lines, up to the line that has the next key."""
    found = _ARRAY.match(text, at)
    assert found
    if not text.startswith(":", found.end()):
        return found.end()
    return max(at, *(text.rfind(mark, at, found.end()) for mark in "\r\n"))


def _value(word: str) -> int | float | str:
    try:
        return int(word) if _WHOLE.fullmatch(word) else float(word)
    except ValueError:
        return word


def _array(text: str, first: int, end: int) -> Numbers:
    words = _NOT_FINITE.sub("nan", _COMMENT.sub("", text[first:end])).replace(",", " ")
    try:
        batches = (np.array(each[0].split(), np.float64) for each in _BATCH.finditer(words))
        return np.concatenate([np.zeros(0), *batches])
    except ValueError:
        raise damaged("an array holds what is no number") from None
