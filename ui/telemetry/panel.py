"""The telemetry dock: four plots with their values, and up to eight where there is room."""

from functools import partial
from math import ceil, inf

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from physics.car.vehicle import Vehicle
from physics.parts.axles import corners
from physics.sim.telemetry import BODY_CHANNELS, WHEEL_CHANNELS, available
from ui.driving.watched import Plotted, Watched
from ui.edit_context import EditContext
from ui.telemetry.chart import SECONDS
from ui.telemetry.quantities import FIRST_CHOICES, Quantity, quantities_of
from ui.telemetry.quantity_menu import list_quantities
from ui.telemetry.strip import Strip
from ui.widgets import empty_menu

MOST_POINTS = 1000
LEAST_SIZE = QSize(380, 150)
ROOMY = QSize(290, 150)  # A plot beyond the first four comes only if each can be this large.
GRIDS = (4, 2), (2, 4), (3, 2), (2, 3)  # Columns and rows.


class TelemetryPanel(QWidget):
    def __init__(self, editing: EditContext) -> None:
        super().__init__()
        self._editing = editing
        self._makeup: object = None  # What decides the car's channels.
        self._quantities: dict[str, Quantity] = {}
        self._chosen: dict[int, str] = {}  # By place. A choice waits while the car lacks it.
        self._drive: Plotted | None = None
        self._gained: dict[str, float] = {}  # By channel, the time of the last step without it.
        self._driven: Vehicle | None = None  # The car that has those channels.
        self._keys: dict[int, str] = {}  # By place, of the plots on show.
        self._opened = editing.document.opened
        self.strips = [Strip() for _ in FIRST_CHOICES]
        self._grid, self._shape = QGridLayout(self), (0, 0)
        self._grid.setSpacing(3)
        self._grid.setContentsMargins(3, 3, 3, 3)
        for place, strip in enumerate(self.strips):
            strip.menu.aboutToShow.connect(partial(self._list_quantities, place))
            strip.plot.pointed.connect(self._show_cursor)
        self.setMinimumSize(LEAST_SIZE)
        self._arrange(2, 2)
        editing.changed.connect(self._follow_car)
        self._follow_car()

    @property
    def shown(self) -> list[Strip]:
        return self.strips[: self._shape[0] * self._shape[1]]

    def sizeHint(self) -> QSize:
        return ROOMY * 2

    def resizeEvent(self, event: QResizeEvent) -> None:
        across, down = self.width() // ROOMY.width(), self.height() // ROOMY.height()
        grids = (grid for grid in GRIDS if grid[0] <= max(across, 2) and grid[1] <= max(down, 2))
        if (shape := next(grids, (2, 2))) != self._shape:
            self._arrange(*shape)
            self._redraw()

    def _arrange(self, columns: int, rows: int) -> None:
        self._shape = columns, rows
        for place, strip in enumerate(self.strips):
            self._grid.removeWidget(strip)
            self._grid.addWidget(strip, *divmod(place % (columns * rows), columns))
            strip.setVisible(place < columns * rows)
            self._grid.setColumnStretch(place, int(place < columns))
            self._grid.setRowStretch(place, int(place < rows))

    def _show_cursor(self, age: float | None) -> None:
        for strip in self.strips:
            strip.plot.show_cursor(age)

    def _follow_car(self) -> None:
        document, unit = self._editing.document, self._editing.speed_unit
        vehicle = document.vehicle
        channels = available(BODY_CHANNELS | WHEEL_CHANNELS, vehicle)
        makeup = corners(vehicle.wheels), channels, unit, document.opened
        if makeup != self._makeup:
            if document.opened != self._opened:
                self._opened, self._keys = document.opened, {}
            self._makeup, self._quantities = makeup, quantities_of(vehicle, unit)
            self._assign_quantities()

    def _assign_quantities(self) -> None:
        """A plot on show stays for as long as the car has its channels."""
        for place, strip in enumerate(self.strips):
            kept = self._keys.get(place) if strip in self.shown else None
            wishes = self._chosen.get(place), kept, *FIRST_CHOICES[place]
            self._keys[place] = next(key for key in wishes if key and key in self._quantities)
            strip.set_quantity(self._quantities[self._keys[place]])

    def _list_quantities(self, place: int) -> None:
        strip = self.strips[place]
        shown = [key for key, each in self._quantities.items() if each == strip.quantity]
        empty_menu(strip.menu)
        list_quantities(strip.menu, self._quantities, shown, partial(self._choose, place))
        strip.menu.addSeparator()
        strip.menu.addAction("Reset to Default", partial(self._choose, place, None))

    def _choose(self, place: int, key: str | None) -> None:
        if key:
            self._chosen[place] = key
        else:
            self._chosen.pop(place, None)
            del self._keys[place]
        self._assign_quantities()
        self._redraw()

    def _redraw(self) -> None:
        if self._drive:  # No frame comes while the drive is paused.
            self.show_drive(self._drive)

    def follow_drive(self, drive: Plotted) -> None:
        """Notes when the car gains a channel, which a hidden panel must not miss either."""
        if (is_same := drive is self._drive) and drive.vehicle is self._driven:
            return
        run = drive.run(SECONDS)
        now = float(run["t"][-1]) if is_same and len(run["t"]) else -inf
        self._gained = {name: self._gained.get(name, now) if is_same else now for name in run}
        self._drive, self._driven = drive, drive.vehicle

    def show_drive(self, drive: Plotted) -> None:
        self.follow_drive(drive)
        run = drive.run(SECONDS)
        if len(times := run["t"]):
            # An odd stride still shows a wheel that chatters from step to step.
            stride = ceil(len(times) / MOST_POINTS) | 1
            if isinstance(drive, Watched):  # Only the doctor plays a second car: the fixed one.
                cars, other = ("Now", "Fixed"), drive.beside.run(SECONDS) if drive.beside else None
            else:
                cars, b = ("━ A", "┅ B"), self._editing.session.b.drive
                other = b.between(times[-1] - SECONDS, times[-1]) if b else None
            for strip in self.shown:
                strip.show_rival(other, times[-1], cars)
                strip.show_run(run, stride, self._gained)
            for first in range(columns := self._shape[0]):
                charts = [strip.plot for strip in self.shown[first::columns]]
                for chart in charts:
                    chart.shared_width = max(each.wanted_width for each in charts)
