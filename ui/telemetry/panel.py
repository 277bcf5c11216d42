"""The telemetry dock: eight plots, which follow the car until the user chooses for them."""

from functools import partial
from math import ceil, inf

from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from physics.axles import corners
from physics.telemetry import BODY_CHANNELS, WHEEL_CHANNELS, available
from physics.vehicle import Vehicle
from ui import theme
from ui.editing import Editing
from ui.telemetry.chart import SECONDS
from ui.telemetry.quantities import FIRST_CHOICES, Quantity, quantities_of
from ui.telemetry.quantity_menu import list_quantities
from ui.telemetry.strip import Strip
from ui.widgets import column, empty_menu, legend
from workbench.drive import Drive
from workbench.rival import Rival

MOST_POINTS = 1000
COLUMNS = 4


class TelemetryPanel(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self._makeup: object = None  # What decides the car's channels.
        self._quantities: dict[str, Quantity] = {}
        self._chosen: dict[int, str] = {}  # By place. A choice waits while the car lacks it.
        self._drive: Drive | None = None
        self._rival: Rival | None = None
        self._gained: dict[str, float] = {}  # By channel, the time of the last step without it.
        self._driven: Vehicle | None = None  # The car that has those channels.
        self.strips = [Strip() for _ in FIRST_CHOICES]
        grid = QGridLayout()
        grid.setSpacing(5)
        for place, strip in enumerate(self.strips):
            strip.menu.aboutToShow.connect(partial(self._list_quantities, place))
            grid.addWidget(strip, *divmod(place, COLUMNS))
            grid.setColumnStretch(place % COLUMNS, 1)
            grid.setRowStretch(place // COLUMNS, 1)
        self._wheel_legend = QLabel()
        self._wheel_legend.setWordWrap(True)
        layout = column(self, spacing=3, margin=6)
        layout.addLayout(grid, 1)
        layout.addWidget(self._wheel_legend)
        editing.changed.connect(self._follow_car)
        self._follow_car()

    def _follow_car(self) -> None:
        vehicle, unit = self._editing.document.vehicle, self._editing.speed_unit
        found = corners(vehicle.wheels)
        makeup = found, available(BODY_CHANNELS | WHEEL_CHANNELS, vehicle), unit
        if makeup != self._makeup:
            self._makeup, self._quantities = makeup, quantities_of(vehicle, unit)
            self._write_legend()
            self._assign_quantities()

    def set_rival(self, rival: Rival | None) -> None:
        self._rival = rival
        self._write_legend()

    def _write_legend(self) -> None:
        found = corners(self._editing.document.vehicle.wheels)
        labels = (corner.label for corner in found)
        wheels = legend(zip(labels, theme.wheel_colours(found), strict=True))
        self._wheel_legend.setText(wheels + (" &nbsp; ━ A &nbsp;┅ B" if self._rival else ""))

    def _assign_quantities(self) -> None:
        for place, strip in enumerate(self.strips):
            wishes = self._chosen.get(place), *FIRST_CHOICES[place]
            strip.set_quantity(next(self._quantities[k] for k in wishes if k in self._quantities))

    def _list_quantities(self, place: int) -> None:
        strip = self.strips[place]
        shown = [key for key, each in self._quantities.items() if each == strip.quantity]
        empty_menu(strip.menu)
        list_quantities(strip.menu, self._quantities, shown, partial(self._choose, place))
        strip.menu.addSeparator()
        follow = strip.menu.addAction("Follow the Car", partial(self._choose, place, None))
        follow.setEnabled(place in self._chosen)

    def _choose(self, place: int, key: str | None) -> None:
        if key:
            self._chosen[place] = key
        else:
            del self._chosen[place]
        self._assign_quantities()
        if self._drive:  # No frame comes while the drive is paused.
            self.show_drive(self._drive)

    def follow_drive(self, drive: Drive) -> None:
        """Notes when the car gains a channel, which a hidden panel must not miss either."""
        if (is_same := drive is self._drive) and drive.vehicle is self._driven:
            return
        run = drive.run(SECONDS)
        now = float(run["t"][-1]) if is_same and len(run["t"]) else -inf
        self._gained = {name: self._gained.get(name, now) if is_same else now for name in run}
        self._drive, self._driven = drive, drive.vehicle

    def show_drive(self, drive: Drive) -> None:
        self.follow_drive(drive)
        run = drive.run(SECONDS)
        if len(times := run["t"]):
            # An odd stride still shows a wheel that chatters from step to step.
            stride = ceil(len(times) / MOST_POINTS) | 1
            other = self._rival.run(times[-1] - SECONDS, times[-1]) if self._rival else None
            for strip in self.strips:
                strip.show_rival(other, times[-1])
                strip.show_run(run, stride, self._gained)
