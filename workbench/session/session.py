"""All that a window has open: two cars, which of them is selected, and their drives."""

from contextlib import suppress
from dataclasses import replace

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from workbench.cars.car import Car
from workbench.session.concern import Concern
from workbench.session.document import Document
from workbench.session.driving import Driving
from workbench.session.scripts import ScriptState, compile_scripts, scripts_drive
from workbench.session.slot import CarSlot
from workbench.session.surfaces import SurfacesDocument
from workbench.storage.applying import Applied
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.tracks.track import Track


class Session:
    """A is never empty. Opening a car in B's document fills B."""

    def __init__(self, document: Document, track: Track = PROVING_GROUND) -> None:
        other = Document(document.car)
        self.a, self.b = CarSlot("A", document), CarSlot("B", other, emptied=other.opened)
        self.driving = Driving(self.a, self.b, track)
        self.concern = Concern(self.a)
        self._b_selected_beside: int | None = None
        self._forget_other_cars()
        document.subscribe(self._follow_documents)
        other.subscribe(self._follow_documents)

    @property
    def slots(self) -> list[CarSlot]:
        """Those that hold a car."""
        return [self.a, self.b] if self.b.car else [self.a]

    def other_than(self, slot: CarSlot) -> CarSlot:
        return self.a if slot is self.b else self.b

    @property
    def selected(self) -> CarSlot:
        """Edits and commands act on it. B stays selected until A is replaced or B is made anew."""
        is_b = self.b.car and self._b_selected_beside == self.a.document.opened
        return self.b if is_b else self.a

    def select(self, letter: str) -> None:
        self.selected.document.finish()
        self._b_selected_beside = self.a.document.opened if letter == "B" and self.b.car else None

    def prepare(self, vehicle: Vehicle, track: Track | None = None) -> None:
        """Does the slow work on a car's scripts before a panel asks for it. Any thread may."""
        compile_scripts(vehicle)
        if self.a.drive:
            with suppress(InputError):  # The verdict will tell of it.
                scripts_drive(vehicle, (track or self.driving.track).terrain.is_scene)

    def history(self, *, redo: bool) -> Document | SurfacesDocument:
        """What Undo or Redo acts on: the selected car or the surfaces, whichever changed last."""
        car, ground = self.selected.document, self.driving.surfaces
        ours = car.redo_steps if redo else car.undo_steps
        theirs = ground.redo_steps if redo else ground.undo_steps
        return ground if theirs and (not ours or theirs[-1].time > ours[-1].time) else car

    def show_as_b(self, car: Car, word: str) -> None:
        """For a car that was made from A. The word goes after its name."""
        self.select("A")
        name = f"{car.name.removesuffix(f' ({word})')} ({word})"
        self.b.document.open(replace(car, name=name), None, self.a.document)

    def pin(self) -> None:
        self.show_as_b(self.a.document.car, "pinned")

    def clear_b(self) -> None:
        self.select("A")
        self.b.emptied, self.b.results = self.b.document.opened + 1, {}
        self.b.document.open(self.a.document.car, None)

    def swap(self) -> None:
        """Each car keeps its file, its undo history, its drive and its results."""
        a, b = self.a, self.b
        if b.car:
            self.driving.catch_up()
            a.results, b.results = b.results, a.results
            a.document.swap_with(b.document, before_notifying=self._swap_the_rest)

    def _swap_the_rest(self) -> None:
        a, b = self.a, self.b
        a.scripts, b.scripts = b.scripts, a.scripts
        a.scripts.opened, b.scripts.opened = a.document.opened, b.document.opened
        self.driving.swap()

    def mark_applied(self, slot: CarSlot, applied: Applied) -> None:
        """One car's edits have been written to its Unity file, which may be the other's too."""
        slot.document.mark_applied(applied)
        if (other := self.other_than(slot)).car:
            other.document.follow_write(applied)

    def _forget_other_cars(self) -> None:
        for slot in (self.a, self.b):
            if slot.scripts.opened != slot.document.opened:
                slot.scripts = ScriptState(slot.document.opened)

    def _follow_documents(self) -> None:
        self._forget_other_cars()
        self.b.document.follow_original(self.a.document)
        self.a.document.follow_original(self.b.document)
        self.driving.follow_documents()
