import pytest

from ui.axes import polyline, prefixed


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [(12_345, 3, "12.3k"), (-12_345, 2, "-12k"), (999_999, 3, "1M"), (2.5e9, 2, "2.5G")],
)
def test_a_large_number_takes_a_prefix(value, digits, text):
    assert prefixed(value, digits) == text


def test_a_polyline_goes_through_its_points():
    assert [point.toTuple() for point in polyline([1, 2], [0.5, -3.0])] == [(1, 0.5), (2, -3.0)]
    assert polyline([], []).isEmpty()
