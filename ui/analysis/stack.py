"""The stacked plots and the diagram beside them, which share a span and two cursors."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QScrollArea, QWidget

from physics.sim.telemetry import Run
from ui import theme
from ui.analysis.capture import Capture, capture, nearest_row, rows_between
from ui.analysis.diagrams import Diagram
from ui.analysis.lane import Lane
from ui.analysis.overlay import overlay
from ui.telemetry.quantities import Quantity
from ui.widgets import column, keep_keys_driving, row
from workbench.driving.follower import Follower

_ALWAYS = "t", "distance", "px", "pz"


class Stack(QWidget):
    measured = Signal(str)  # Where the cursors are.

    def __init__(self) -> None:
        super().__init__()
        self.lanes: list[Lane] = []
        self.diagram: Diagram | None = None
        self.data: Capture = {}
        self.rows = slice(0, 0)  # Those on show.
        self._axis = "t"
        self._zoom: tuple[float, float] | None = None  # None follows the whole drive.
        self._cursor_times: dict[int, float] = {}  # Of those that the user has placed.
        self._scroll = QScrollArea(widgetResizable=True)
        keep_keys_driving(self._scroll)
        self._layout = row(self, spacing=6)
        self._layout.addWidget(self._scroll, 3)

    def arrange(
        self, quantities: Sequence[Quantity], axis: str, diagram: Diagram, has_b: bool
    ) -> None:
        """Empty until the next `show_run`."""
        if self._zoom and axis != self._axis:
            self._zoom = self._extent(axis, self.rows) if self.rows.stop > self.rows.start else None
        self._axis, self.data, self.rows = axis, {}, slice(0, 0)
        most_traces = max((len(each.traces) for each in quantities), default=0)
        last = len(quantities) - 1
        ruled = {last, *range(last, 0, -3)}  # A stack that scrolls always has an axis in view.
        self.lanes = [
            Lane(each, i in ruled, most_traces, has_b) for i, each in enumerate(quantities)
        ]
        holder = QWidget()
        lanes = column(holder, spacing=2)
        for lane in self.lanes:
            lane.moved.connect(self._zoom_to)
            lane.cursor_placed.connect(self._place_cursor)
            lanes.addWidget(lane, 1)
        self._scroll.setWidget(holder)
        if self.diagram:
            self.diagram.hide()
            self.diagram.deleteLater()
        self.diagram = diagram
        self._layout.addWidget(diagram, 1)

    def show_run(self, run: Run, follower: Follower | None) -> None:
        shown = [each.quantity for each in (*self.lanes, self.diagram) if each]
        names = [*_ALWAYS, *(trace.channel for quantity in shown for trace in quantity.traces)]
        self.data = capture(run, names) if len(run["t"]) else {}
        if self.data and follower:
            self.data = {**self.data, **overlay(run, follower, names, self._axis)}
        self._draw()

    def show_playhead(self, time: float | None) -> None:
        for lane in self.lanes:
            lane.playhead.setVisible(time is not None)
            if self.data and time is not None:
                lane.playhead.setValue(self.data[self._axis][nearest_row(self.data["t"], time)])

    def picture(self) -> QPixmap:
        """With the plots that are scrolled out of view."""
        parts = [each.grab() for each in (self._scroll.widget(), self.diagram) if each]
        whole = QPixmap(sum(part.width() for part in parts), max(part.height() for part in parts))
        whole.fill(theme.WINDOW)
        with QPainter(whole) as painter:
            left = 0
            for part in parts:
                painter.drawPixmap(left, 0, part.width(), part.height(), part)
                left += part.width()
        return whole

    def fit(self) -> None:
        self._zoom = None
        self._draw()

    def forget_places(self) -> None:
        self._zoom, self._cursor_times = None, {}

    def _extent(self, axis: str, rows: slice) -> tuple[float, float]:
        low, high = self.data[axis][rows][[0, -1]].tolist()
        return low, high if high - low > 1e-3 else low + 1.0

    def _zoom_to(self, low: float, high: float) -> None:
        if self.data:
            first, last = self._extent(self._axis, slice(None))
            width = max(high - low, 0.01)
            low = max(min(low, last - width), first)
            self._zoom = (low, low + width) if width < last - first else None
            self._draw()

    def _place_cursor(self, index: int, place: float) -> None:
        if self.data:
            self._cursor_times[index] = self.data["t"][nearest_row(self.data[self._axis], place)]
            self._draw_cursors()

    def _span(self) -> tuple[float, float]:
        return self._zoom or self._extent(self._axis, slice(None))

    def _draw(self) -> None:
        if not self.data or not self.diagram:
            return
        self.rows = rows_between(self.data[self._axis], *self._span())
        for lane in self.lanes:
            lane.show_rows(self.data, self._axis, self.rows, self._span())
        has_rows = self.rows.stop - self.rows.start >= 2
        self.diagram.plot.getViewBox().childGroup.setVisible(has_rows)
        if has_rows:
            self.diagram.show_rows(self.data, self.rows)
        self._draw_cursors()

    def _draw_cursors(self) -> None:
        data, (low, high) = self.data, self._span()
        rows = [
            nearest_row(data["t"], self._cursor_times[index])
            if index in self._cursor_times
            else nearest_row(data[self._axis], low + share * (high - low))
            for index, share in enumerate((0.25, 0.75))
        ]
        for lane in self.lanes:
            lane.show_cursors(data, self._axis, rows)
        if self.diagram:
            self.diagram.show_cursors(data, rows)
        (start, end), (near, far) = data["t"][rows], data["distance"][rows]
        self.measured.emit(
            f"Cursors at {start:.2f} s and {end:.2f} s: Δ {end - start:.2f} s, {far - near:.1f} m"
        )
