from itertools import permutations

import pytest

from workbench import load
from workbench.cars.differences import grouped_differences, taken_from

CARS = ("sedan", "tutorial-coupe", "supercar")
PAIRS = list(permutations(CARS, 2))


@pytest.mark.parametrize(("a", "b"), PAIRS)
def test_copying_every_difference_makes_the_cars_equal(a, b):
    a, b = load(a), load(b)
    changes = taken_from(b.vehicle, grouped_differences(a.vehicle, b.vehicle))
    assert grouped_differences(a.with_values(changes).vehicle, b.vehicle) == []


def test_wheels_that_differ_alike_share_a_line():
    car = load("sedan")
    changes = {"wheels.all.mass": 33, "wheels.rear.radius": 0.5, "wheels.1.wheel_damping_rate": 2}
    found = grouped_differences(car.vehicle, car.with_values(changes).vehicle)
    assert {each.path: each.b for each in found} == changes
