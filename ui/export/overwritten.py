"""Changes that a script would undo in the game, and the script's fields to change instead."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from physics.car import paths
from physics.car.vehicle import Vehicle
from ui.export.rows import title_of
from workbench import Car, InputError
from workbench.scripting.overwrite_warnings import overwrite_warnings
from workbench.scripting.overwritten import lock_on
from workbench.scripting.redirecting import redirected
from workbench.storage.applying import ApplyPlan

_PATH = re.compile(r"\b(?:scripts|rigidbody|wheels|simulation)(?:\.\w+)+")


class Overwritten(NamedTuple):
    message: str
    is_useless: bool  # Or else it counts at times, or in part.
    instead: Mapping[str, Any]  # The scripts' fields that give the wanted value, if any do.


def overwritten_in(car: Car, plan: ApplyPlan) -> dict[str, Overwritten]:
    """By path. It may compile."""
    vehicle, patch = car.vehicle, plan.patch
    changes = {e.path: e.new for e in (*patch.written, *patch.left_out) if e.new is not None}
    found = {}
    for path, message in overwrite_warnings(vehicle, changes):
        is_useless, instead = bool(lock_on(vehicle, [path])), {}
        with suppress(InputError):
            instead = redirected(vehicle, {path: changes[path]}) if is_useless else {}
        instead = {p: v for p, v in instead.items() if p != path}
        found[path] = Overwritten(_worded(message, path), is_useless, instead)
    return found


def _worded(message: str, path: str) -> str:
    """The same words for each wheel, so that a row of several gives them once."""

    def label(match: re.Match[str]) -> str:
        names = (name for name in match[0].split(".")[1:] if not name.isdigit())
        own = re.sub(r"\.[xyz]$", "", ".".join(("scripts", *names)))
        return "this" if match[0] == path else title_of(own).removeprefix("Scripts ▸ ")

    # The axes of a vector all go by its name.
    return re.sub(
        r"change (.+?)(?: or \1)+ instead", r"change \1 instead", _PATH.sub(label, message)
    )


def messages_of(found: Iterable[Overwritten]) -> list[str]:
    """One for each line of a script."""
    by_place = {each.message.partition(" sets ")[0]: each.message for each in reversed([*found])}
    return list(by_place.values())


def taken_back(stored: Vehicle, changed: Iterable[str]) -> dict[str, Any]:
    """The edit that puts the file's values back. An Automatic switch keeps its place."""
    values = {path: paths.values_at(stored, path)[0] for path in changed}
    for switch, names in paths.AUTOMATIC.items():
        if any(path.startswith(f"rigidbody.{name}") for path in values for name in names):
            values[f"rigidbody.{switch}"] = getattr(stored.rigidbody, switch)
    return values
