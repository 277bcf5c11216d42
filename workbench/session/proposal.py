"""A result that is shown as B, and the B that it put aside."""

from collections.abc import Callable

from workbench.cars.car import Car
from workbench.session.document import Document
from workbench.session.session import Session


class Proposal:
    def __init__(self, session: Session, may_discard_b: Callable[[], bool]) -> None:
        self._session, self._may_discard_b = session, may_discard_b
        self.car: Car | None = None
        # Each with its file and history; None for no B. Several where the user took B meanwhile.
        self._aside: list[Document | None] = []
        self._listeners: list[Callable[[], None]] = []
        session.b.document.subscribe(self._notify)

    def subscribe(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def _notify(self) -> None:
        for listener in self._listeners:
            listener()

    @property
    def is_b(self) -> bool:
        """It still is after an edit of B, and again after two swaps."""
        return bool(self._session.b.car) and self._session.b.document.saved is self.car

    @property
    def waiting(self) -> Car | None:
        """A B with unsaved edits that neither Accept nor Discard will now bring back."""
        unsaved = self.unsaved()
        return unsaved[-1].car if unsaved and not self.is_b else None

    def offer(self, car: Car) -> None:
        b, had_b = self._session.b.document, self._session.b.car is not None
        only_replaces = self.is_b and b.car == b.saved
        self.car = car
        if only_replaces:
            b.open(car, None, self._session.a.document)
        else:
            held = Document(car)
            held.open(car, None, self._session.a.document)
            self._aside = [*self.unsaved(), held if had_b else None]
            b.swap_with(held)
        self._notify()

    def withdraw(self, *, asks: bool = True) -> bool:
        """Brings back the B of before. False if the user keeps the edits made to this one."""
        if self.is_b:
            if asks and not self._may_discard_b():
                return False
            self._restore(self._aside.pop())
        self.car = None
        self._notify()
        return True

    def bring_back(self) -> bool:
        """Makes the latest unsaved one B again."""
        if not self._may_discard_b():
            return False
        *others, latest = self.unsaved()
        self._aside, self.car = list(others), None
        self._restore(latest)
        return True

    def may_close(self) -> bool:
        """Brings back each unsaved B in turn, so that the user is asked about it."""
        while self.unsaved():
            if not self.bring_back():
                return False
        return True

    def put_aside(self, held: Document) -> None:
        self._aside.append(held)

    def unsaved(self) -> list[Document]:
        return [held for held in self._aside if held and held.modified]

    def _restore(self, held: Document | None) -> None:
        if held:
            self._session.b.document.swap_with(held)
        else:
            self._session.clear_b()
