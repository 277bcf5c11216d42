import pickle

import pytest

from physics.car.overrides import MOST_OVERRIDES, overrides_in
from physics.car.paths import edited
from physics.car.vehicle import Vehicle
from physics.core.groups import OwnGroup
from physics.core.params import InputError

CAR = Vehicle(scripts=OwnGroup())


def test_a_later_override_replaces_those_above_and_below_it():
    changes = {"pin.A.x": 1, "pin.A.y.z": 2, "pin.Ab": 3, "pin.A.x.deep": 4, "pin.A.y": 5}
    car = edited(CAR, {f"scripts.{name}": value for name, value in changes.items()})
    assert overrides_in(car.scripts) == {"pin.A.x.deep": 4, "pin.A.y": 5, "pin.Ab": 3}
    assert overrides_in(edited(car, {"scripts.pin.A": None}).scripts) == {"pin.Ab": 3}


def test_more_overrides_than_the_limit_are_refused():
    car = edited(CAR, {f"scripts.pin.Car.field{i}": i for i in range(MOST_OVERRIDES)})
    assert len(overrides_in(car.scripts)) == MOST_OVERRIDES
    with pytest.raises(InputError, match="up to 1,000 overrides"):
        edited(car, {"scripts.pin.Car.another": 1})


def test_a_cars_hash_follows_its_values_and_is_not_sent_to_another_process():
    heavy = edited(CAR, {"rigidbody.mass": 2000.0})
    assert hash(heavy) == hash(edited(CAR, {"rigidbody.mass": 2000.0})) != hash(CAR)
    assert b"_hash" not in pickle.dumps(heavy)
