"""Says over the viewport that a car's tyres ignore the surface under them, and offers the cure."""

from PySide6.QtWidgets import QPushButton

from physics.components.surface_grip import SurfaceGrip
from ui import theme
from ui.edit_context import EditContext
from ui.viewport.banner import Banner
from ui.widgets import tooltip
from workbench.driving.ignored_surface import ignored_surface
from workbench.session.slot import CarSlot

LINGER = 2.0  # So that a wheel that brushes the grass leaves time to read, in the car's seconds.
TIP = (
    "Scales the tyres' grip by the ground's friction. In Unity this takes a script, which the C# "
    "export includes."
)


def add_surface_grip(slot: CarSlot) -> None:
    slot.document.edit({"surface_grip": SurfaceGrip()}, "Add Surface Grip")


class GripNotice(Banner):
    def __init__(self, editing: EditContext) -> None:
        button = QPushButton("Add Surface Grip")
        super().__init__(theme.WARNING, button)
        self._session, self.button = editing.session, button
        self._slot, self._seen_at = self._session.a, 0.0
        self._leg: object = None
        button.setToolTip(tooltip(TIP))
        button.clicked.connect(self._add)

    def refresh(self) -> None:
        """Speaks of the selected car first."""
        session = self._session
        for slot in (session.selected, session.other_than(session.selected)):
            if slot.drive and (surface := ignored_surface(slot.drive)):
                self._slot, self._seen_at, self._leg = slot, slot.drive.time, _leg_of(slot)
                tyres = f"{slot.letter}'s tyres" if session.b.car else "The tyres"
                self.say(f"{tyres} ignore {surface.name}, as in Unity: it grips like asphalt.")
                return
        drive = self._slot.drive
        is_recent = drive and 0.0 <= drive.time - self._seen_at < LINGER
        if not (is_recent and self._leg == _leg_of(self._slot)):
            self.hide()

    def _add(self) -> None:
        if self._slot.car:
            add_surface_grip(self._slot)
        self.refresh()


def _leg_of(slot: CarSlot) -> object:
    """After a change in any of these, what was said a moment ago may not hold."""
    drive = slot.drive
    return drive and (drive, drive.resets, drive.vehicle.surface_grip, drive.surfaces)
