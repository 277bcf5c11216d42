"""What the user has asked the doctor about car A."""

from dataclasses import dataclass

from workbench.doctor.complaints import Recording
from workbench.session.slot import CarSlot


@dataclass
class Concern:
    """A complaint's name holds for any car. A recording holds only for the car that was driven."""

    slot: CarSlot
    _asked: str | Recording | None = None
    _opened: int = 0

    @property
    def asked(self) -> str | Recording | None:
        if isinstance(self._asked, Recording):
            document, driven = self.slot.document, self._asked.stretch.vehicle
            if document.opened != self._opened or len(document.vehicle.wheels) != len(
                driven.wheels
            ):
                return None
        return self._asked

    def ask(self, about: str | Recording | None) -> None:
        self._asked, self._opened = about, self.slot.document.opened
