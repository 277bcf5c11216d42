"""Input assets that are damaged or past a limit."""

import json
from random import Random

import pytest

from tests.workbench.scripting.games import (
    ACTIONS,
)
from tests.workbench.scripting.input_styles import (
    by_messages,
)
from workbench.common.xxhash64 import xxhash64


def damaged(data, random):
    if random.random() < 0.06:
        return random.choice([None, 1e400, -1, "", "((", [], {}, [[]], "Scale(factor=nan)"])
    if isinstance(data, dict):
        more = {"processors": "Clamp(min=1e999),Invert", "interactions": "Hold(duration=-1)"}
        given = data | more if random.random() < 0.2 else data
        return {name: damaged(each, random) for name, each in given.items()}
    return [damaged(each, random) for each in data] if isinstance(data, list) else data


def test_a_damaged_actions_file_never_stops_the_compile(game):
    by_messages(game)
    random = Random(2)
    for _ in range(40):
        game.asset("Controls.inputactions", json.dumps(damaged(json.loads(ACTIONS), random)))
        vehicle = game.car().vehicle
        assert vehicle.code.build(vehicle).program


def with_actions(actions=1, bindings=0):
    listed = [{"name": f"A{index}"} for index in range(actions)]
    return json.dumps({"maps": [{"actions": listed, "bindings": [{"action": "A0"}] * bindings}]})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ACTIONS + " " * (1 << 20), "Controls.inputactions: The file is over 1 MB"),
        (with_actions(actions=4097), "The input actions are over 4,096"),
        (with_actions(bindings=257), 'The action "A0" has over 256 bindings'),
    ],
    ids=["bytes", "actions", "bindings"],
)
def test_actions_past_a_limit_are_refused(game, text, words):
    by_messages(game)
    game.asset("Controls.inputactions", text)
    vehicle = game.car().vehicle
    assert words in str(vehicle.code.build(vehicle).failure)


def test_actions_that_are_not_json_are_named(game):
    by_messages(game)
    game.asset("Controls.inputactions", "<<<<<<< ours\n" + ACTIONS)
    vehicle = game.car().vehicle
    assert "are not JSON" in str(vehicle.code.build(vehicle).findings.guesses[0])


@pytest.mark.parametrize(
    ("count", "padding", "words"), [(1, 1 << 20, "is over 1 MB"), (4097, 1, "has over 4,096 axes")]
)
def test_an_input_manager_past_a_limit_is_refused(game, count, padding, words):
    game.axes(**{f"A{index}": {"descriptiveName": "a" * padding} for index in range(count)})
    vehicle = game.kart().car().vehicle
    assert str(vehicle.code.build(vehicle).failure) == f"InputManager.asset: The file {words}"


def test_the_hash_gives_the_number_that_unity_gives_an_actions_file():
    assert xxhash64(b"Type:MonoBehaviour-><root>0") == -944628639613478452
    assert xxhash64(b"") % 2**64 == 0xEF46DB3751D8E999  # As its specification lists it.
