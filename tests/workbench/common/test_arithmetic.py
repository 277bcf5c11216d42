"""What is typed into a number field."""

from contextlib import suppress
from math import isfinite

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers.damage import seeded
from workbench import InputError
from workbench.common.arithmetic import evaluate

quick = settings(seeded, max_examples=150)
numbers = st.floats(allow_nan=False, allow_infinity=False)
PIECES = [*"0123456789.,+-*/%^()= e_×−", "pi", "sqrt(", "tan(", "round(", "nan", "inf", "1e308"]


def joined(left, sign, right):
    (a, x), (b, y) = left, right
    return f"({a}){sign}({b})", {"+": x + y, "-": x - y, "*": x * y}[sign]


quarters = st.integers(-400, 400).map(lambda n: (str(n / 4), n / 4))
sums = st.recursive(
    quarters, lambda s: st.builds(joined, s, st.sampled_from("+-*"), s), max_leaves=8
)


@quick
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join), numbers)
def test_any_text_gives_a_finite_number_or_a_refusal(text, current):
    with suppress(InputError):
        assert isfinite(evaluate(text, current))


@quick
@given(numbers, st.floats(-1e6, 1e6))
def test_a_number_reads_back_exactly_and_adds_to_the_current_one(number, current):
    assert evaluate(repr(number), current) == number
    assert evaluate(f"+={current!r}", number) == number + current


@quick
@given(sums)
def test_a_sum_has_its_value_with_points_or_with_commas(typed):
    text, value = typed
    assert evaluate(text, 0.0) == evaluate(text.replace(".", ","), 0.0) == value


@quick
@given(st.integers(1000, 10**12), st.sampled_from(["{}", "-{}", "*={}", "2*{}", "{}.5"]))
def test_what_could_be_thousands_is_never_guessed(number, form):
    with pytest.raises(InputError, match="thousands or decimals"):
        evaluate(form.format(f"{number:,}"), 1.0)


@pytest.mark.parametrize(
    ("text", "value"), [("0,125", 0.125), (",5", 0.5), ("1500,125", 1500.125), ("1,5e3", 1500)]
)
def test_a_comma_that_cannot_mark_thousands_is_decimal(text, value):
    assert evaluate(text, 0.0) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [("2*(3+4)", 14), ("*=1.5", 15), ("-=2^3", 2), ("0,35", 0.35), ("1e-05", 1e-5), ("007", 7)],
)
def test_field_arithmetic(text, value):
    assert evaluate(text, current=10.0) == value


@pytest.mark.parametrize("text", ["", "1/0", "9^9^9", "open(1)", "35,000", "sqrt(-1)", "1j"])
def test_field_arithmetic_refuses(text):
    with pytest.raises(InputError):
        evaluate(text, current=10.0)
