"""Who drives a car, in the words and colours that the toolbar, inspector and report share."""

from typing import NamedTuple

from ui import theme
from workbench import Car
from workbench.cars.notes import NoteKind
from workbench.scripting.code import Scripts
from workbench.scripting.verdict import DrivenBy
from workbench.session.report import offers_scripts
from workbench.session.scripts import own_scripts
from workbench.session.slot import CarSlot

GOOD, BROKEN = "#7FD18B", "#FF8A80"
NOT_DRIVING = "⚠ Your scripts do not drive"
COMPILING = "Compiling the scripts…"


class Status(NamedTuple):
    brief: str  # Empty where there is nothing to draw the eye to.
    headline: str
    colour: str


def status_of(slot: CarSlot) -> Status | None:
    """None for a car that has nothing to do with scripts."""
    vehicle, state = slot.document.vehicle, slot.scripts
    if not isinstance(vehicle.code, Scripts):
        return _without_code(slot.document.car)
    is_own = bool(own_scripts(vehicle))
    if not (verdict := state.verdict_on(vehicle)):
        return Status(COMPILING, COMPILING, theme.DIM) if is_own else Status("", "", theme.DIM)
    headline = sentence(verdict.headline)
    if verdict.driven_by is DrivenBy.BUILT_IN:
        return Status("Built-in controller" * is_own, headline, theme.TEXT)
    if verdict.driven_by is DrivenBy.GUESS:
        return Status(NOT_DRIVING, headline, theme.WARNING)
    if not all(verdict.checks):
        return Status("⚠ Your scripts fail a check", headline, theme.WARNING)
    count = len(verdict.guesses)
    guesses = f", with {count} guess{'es' * (count > 1)}" if count else ""
    return Status(f"Your scripts drive{guesses}", headline, GOOD)


def _without_code(car: Car) -> Status | None:
    if offers_scripts(car):
        earlier = "This preset was saved before scripts ran, so the built-in controller drives."
        return Status(NOT_DRIVING, next(iter(car.driving_notes), earlier), theme.WARNING)
    if car.report.has(NoteKind.UNKNOWN_SCRIPTS) and "car_controller" in car.guesses:
        headline = "A guessed controller stands in, because the scripts were not found."
        return Status(NOT_DRIVING, headline, theme.WARNING)
    return None


def broken_text(slot: CarSlot) -> str:
    broken = slot.scripts.broken
    return f"{sentence(str(broken))} The last good version stays in use." if broken else ""


def sentence(text: str) -> str:
    """Without the marks that set off code in a terminal."""
    return f"{text.replace('`', '').rstrip('.')}."
