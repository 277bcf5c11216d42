"""One of the two cars that are compared, with all that belongs to it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.cars.car import Car
from workbench.driving.drive import Drive
from workbench.session.document import Document
from workbench.session.scripts import ScriptState
from workbench.tracks.laps import Laps


class Result(NamedTuple):
    """Of slow work on a car, such as a test. It is kept after an edit, until a newer one comes."""

    subject: object  # What it was worked out from.
    value: Any  # None after a failure.
    failure: str = ""


@dataclass(eq=False)
class CarSlot:
    letter: str
    document: Document  # The same one for good, whatever car is opened in it.
    drive: Drive | None = None  # None while it is empty, and until the engine is ready.
    laps: Laps | None = None  # Of that drive, on a track that has a lap.
    results: dict[str, Result] = field(default_factory=dict)  # By the work's name.
    scripts: ScriptState = field(default_factory=ScriptState)
    emptied: int = 0  # The document's count of opened cars when the slot was last emptied.

    @property
    def car(self) -> Car | None:
        return None if self.document.opened == self.emptied else self.document.car
