"""The sources that a user gives under `scripts.input`."""

from contextlib import suppress
from random import Random

import pytest

from tests.workbench.scripting.games import LOCK
from workbench import InputError, simulate
from workbench.scripting.bindings import binding_of
from workbench.scripting.library.input.key_names import key_named


def test_a_source_that_is_given_takes_the_place_of_the_default(game):
    car = game.kart().car(**{"scripts.input.steer": "-axis:Horizontal", "scripts.enabled": True})
    assert simulate(car, 0.2, steer=0.5)["fl_steer_deg"][-1] == -0.5 * LOCK


@pytest.mark.parametrize(
    "text", ["key:X", "-axis:Left Stick", "member:Pad.l,Pad.r", "action:M.y", "-member:A.b*30"]
)
def test_a_source_reads_back_as_it_was_written(text):
    assert str(binding_of("steer", text)) == text


@pytest.mark.parametrize(
    ("control", "text", "words"),
    [
        ("throttle", "Gas", "axis:Gas"),
        ("throttle", "key:W,S", "use a source"),
        ("steer", "key:", "use a source"),
        ("steer", "key:A,Banana", "no key called 'Banana'"),
        ("brake", "member:stop", "name the class"),
        ("horn", "key:H", "scripts.input.steer"),
    ],
)
def test_a_bad_source_is_refused_in_plain_words(game, control, text, words):
    with pytest.raises(InputError, match=words):
        game.kart().car(**{f"scripts.input.{control}": text})


def test_any_text_is_a_source_that_reads_back_or_is_refused():
    random, read = Random(1), 0
    pieces = ("-", "key:", "axis:", "member:", "A", "Pad.x", ",", "*", "2.5", " ", ":", "\n", "é")
    for _ in range(5000):
        with suppress(InputError):
            found = binding_of("steer", "".join(random.choices(pieces, k=random.randint(1, 6))))
            read += 1
            assert binding_of("steer", str(found)) == found
    assert read > 100


def test_the_names_of_a_key_agree():
    assert {key_named(n) for n in ("left ctrl", "leftCtrl", "LeftControl")} == {"LeftControl"}
    assert {key_named(n) for n in ("[4]", "numpad4", "Keypad4")} == {"Keypad4"}
    assert {key_named(n) for n in ("1", "digit1", "Alpha1")} == {"Alpha1"}
