"""What the tests of `probe` share."""

from tests.workbench.scripting.games import USUAL

ALL_PASS = {"goes": True, "steers": True, "brakes": True}


def gated(condition, members="", **fields):
    return lambda game: game.kart(f"if (!({condition})) return;" + USUAL, members, **fields)
