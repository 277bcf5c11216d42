"""Ways to spoil a valid file that leave most of it readable."""

import re

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(
    max_examples=30,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
_ODD = [
    *b"0 -1 0.5 1e308 -1e308 1e-320 nan NaN Infinity true null [] {} [[0]] *a !!x , ; = #".split(),
    *(b'""', b'"x"', b'"\\u0000"', b'"\\ud800"', b'"\\UFFFFFFFF"', b'{"a":1}', b"{a=1}"),
    *(b"", b"\n", b"\r", b"\0", b"\xff", b'"', b"9" * 400, b"9" * 5000),
]
_PIECES = [
    re.compile(rb"-?\d[\d.]*"),
    re.compile(rb'"[^"\n]*"|\w+'),
    re.compile(rb"\[[^][]*\]|\{[^{}]*\}"),
    re.compile(rb"^.*\n", re.M),
]


def replaced(data, pattern, place, new):
    """The piece at this share of the file becomes `new`, or is doubled if that is None."""
    if not (pieces := list(pattern.finditer(data))):
        return data
    piece = pieces[int(place * (len(pieces) - 1))]
    return data[: piece.start()] + (piece[0] * 2 if new is None else new) + data[piece.end() :]


@st.composite
def damaged(draw, data):
    random = draw(st.randoms(use_true_random=True))  # Seeded, and even over the whole file.
    for _ in range(draw(st.integers(1, 2))):
        new = random.choice([*_ODD, None, draw(st.binary(max_size=4))])
        data = replaced(data, random.choice(_PIECES), random.random(), new)
    return data[: random.randrange(len(data) + 1)] if random.random() < 0.05 else data
