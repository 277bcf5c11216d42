"""One direction's friction curves, with handles to drag and a dot for each tyre."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import degrees
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QTransform
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QWidget

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.parts.axles import corners, selected
from physics.sim.telemetry import Series
from ui import theme
from ui.axes import round_down, round_up
from ui.curves.canvas import CurveCanvas
from ui.curves.handle import HANDLES, Handle
from ui.curves.kinds import ColliderGraph, Direction, Graph, Point, SlipAxis, graphs_of
from ui.curves.locks import edit_unless_locked
from ui.curves.traces import TyreTraces
from ui.edit_context import EditContext
from ui.lazy import WhenSeen
from ui.widgets import column, keep_keys_driving, legend, row
from workbench.scripting.overwritten import lock_on, origin_of
from workbench.tyres.measured import Measured

MEASURED, OVERLAY, SAVED = "#FF6B6B", "#7FE0E0", "#B0B0B0"
LEAST_GAP = 0.005  # Between dragged handles, as a share of the axis.
LEAST_TYPED_GAP = 1e-4
LINE_POINTS = 160
PADDING = 0.04  # Round the axes' range, as a share of it.
MOST_RISES = 6  # The first view is no wider than this many times the slip at the peak.
MOST_NAMED = 4


@dataclass(frozen=True)
class Shown:
    """A curve on the plot, and the wheels that have it."""

    selector: str
    label: str
    colour: str
    graph: Graph
    is_selected: bool

    @property
    def handles(self) -> dict[str, Point]:
        return self.graph.handles() if self.is_selected else {}


class CurvePlot(QWidget):
    handle_chosen = Signal()

    def __init__(self, editing: EditContext, direction: Direction) -> None:
        super().__init__()
        self._editing, self.direction = editing, direction
        self._shown: list[Shown] = []
        self.chosen: Handle | None = None
        self._measured: Measured | None = None
        self._points: Sequence[Point] = ()
        self._items: list[Any] = []
        self.lines: dict[str, pg.PlotCurveItem] = {}
        self.guides: dict[tuple[str, str], pg.PlotCurveItem] = {}
        self.guide_colours: dict[str, str] = {}
        self.handles: dict[tuple[str, str], Handle] = {}
        self._dragging, self._furthest = False, 1.0
        self.extent = (1.0, 1.0)  # The last slip and the highest grip in view.
        self.is_zoomed = self._wants_degrees = False
        self._axes: set[SlipAxis] = set()
        self._pointer: float | None = None
        self._peak: Point | None = None  # Of the measured points.
        self._guest: Vehicle | None = None
        self._rivals: list[Graph] = []
        self._subject: object = None
        self._start = 0.0  # The first slip in view.
        self.drawing = WhenSeen(self, self._draw)

        self.traces = TyreTraces()
        self.plot = CurveCanvas(self._paint_live)
        self.plot.pointed.connect(self._point_at)
        self.plot.getViewBox().sigRangeChangedManually.connect(self._follow_zoom)
        self.plot.getViewBox().reset_asked.connect(self.reset_view)
        self.ghost = pg.PlotCurveItem(pen=pg.mkPen(SAVED, style=Qt.PenStyle.DotLine))
        self.plot.addItem(self.ghost)
        self.rival = pg.PlotCurveItem()
        self.plot.addItem(self.rival)
        self.overlay = pg.ScatterPlotItem(pen=None, brush=OVERLAY, size=3)
        self.plot.addItem(self.overlay)
        self.measured = pg.ScatterPlotItem(pen=None, brush=MEASURED, size=3)
        self.measured.setZValue(5)
        self.plot.addItem(self.measured)
        self.caption = QLabel()  # The legend, or the values under the pointer.
        self.caption.setTextFormat(Qt.TextFormat.RichText)
        self.caption.setStyleSheet("QLabel { font-size: 11px }")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.caption.setFixedHeight(16)
        self.reset_button = QToolButton()
        self.reset_button.setText("Reset View")
        self.reset_button.setStyleSheet("QToolButton { font-size: 10px; padding: 0 }")
        self.reset_button.setFixedHeight(16)
        self.reset_button.clicked.connect(self.reset_view)
        keep_keys_driving(self.reset_button)
        top = row()
        top.addWidget(self.caption, 1)
        top.addWidget(self.reset_button)
        self.reset_button.hide()
        layout = column(self)
        layout.addLayout(top)
        layout.addWidget(self.plot, 1)
        editing.changed.connect(self._refresh)
        editing.b_changed.connect(self._refresh)
        self._refresh()

    def handle_position(self, selector: str, point: str) -> QPoint:
        """Where a handle is, in the pixels of the plot's viewport."""
        position: QPoint = self.plot.mapFromScene(self.handles[selector, point].scenePos())
        return position

    def _curves(self, vehicle: Vehicle) -> list[Shown]:
        """One curve where all wheels agree, else one for each axle, else one for each wheel."""
        wheels, chosen, curves = vehicle.wheels, self._editing.wheels, self.graphs
        if not wheels:
            return []
        if self._dragging:  # The curves stay the same ones even if a drag makes two alike.
            parts = [(shown.selector, shown.label, shown.colour) for shown in self._shown]
        elif chosen == "all" and len(set(curves)) == 1:
            parts = [("all", "All wheels", theme.BOTH_AXLES)]
        else:
            parts, found = [], corners(wheels)
            for axle, colour in (("front", theme.FRONT), ("rear", theme.REAR)):
                members = selected(wheels, axle)
                if len({curves[i] for i in members}) == 1 and chosen not in map(str, members):
                    parts.append((axle, axle.title(), colour))
                else:
                    colours = theme.wheel_colours(found)
                    parts += [(str(i), found[i].tag.upper(), colours[i]) for i in members]
        selection = set(paths.expanded(vehicle, f"wheels.{chosen}"))
        return [
            Shown(
                selector,
                label,
                colour,
                curves[int(selector) if selector.isdigit() else selected(wheels, selector)[0]],
                selection.issuperset(paths.expanded(vehicle, f"wheels.{selector}")),
            )
            for selector, label, colour in parts
        ]

    def _refresh(self) -> None:
        vehicle = self._editing.document.vehicle
        if self._dragging and not self._editing.document.is_being_dragged:
            self._dragging = False  # Undo or another car has ended it, and may have other wheels.
            self._mark(None)
        self.graphs = graphs_of(vehicle, self.direction)
        before, self._shown = self._shown, self._curves(vehicle)
        if (axes := {graph.axis for graph in self.graphs}) != self._axes:
            self._axes, self.is_zoomed = axes, False
        if _layout_of(before) != _layout_of(self._shown):
            self._rebuild()
        self._lock_handles(vehicle)
        editing = self._editing
        others = editing.document.saved.vehicle, editing.other_car, editing.letter
        subject = self._shown, self.graphs, corners(vehicle.wheels), self._dragging, others
        if subject != self._subject:  # Most edits leave the curves alone.
            self._subject = subject
            self.drawing.request()

    def _lock_handles(self, vehicle: Vehicle) -> None:
        """One that a script holds in only one direction still moves in the other."""
        for handle in self.handles.values():
            shown, lock = self.shown_for(handle), None
            if vehicle.code and isinstance(shown.graph, ColliderGraph):
                moved = shown.graph.dragged(handle.point, shown.handles[handle.point], 0.0)
                locks = [lock_on(vehicle, [f"wheels.{handle.selector}.{path}"]) for path in moved]
                lock = locks[0] if locks and all(locks) else None
            if (origin := origin_of(lock) if lock else "") != handle.origin:
                handle.lock(origin)

    def _rebuild(self) -> None:
        kept = (self.chosen.selector, self.chosen.point) if self.chosen else ("", "")
        self._mark(None)  # pyqtgraph goes on dragging a handle that has left the plot.
        for item in self._items:
            self.plot.removeItem(item)
        self.lines, self.guides, self.guide_colours, self.handles = {}, {}, {}, {}
        pixel = self.devicePixelRatioF()  # pyqtgraph's pens count the screen's own pixels.
        for each in self._shown:
            pen = pg.mkPen(each.colour + ("FF" if each.is_selected else "70"), width=2 * pixel)
            self.lines[each.selector] = pg.PlotCurveItem(pen=pen, antialias=True)
            self.lines[each.selector].setZValue(1 + each.is_selected)
            for guide in each.graph.guides() if each.is_selected else ():
                pen = pg.mkPen(guide.colour, width=pixel, style=Qt.PenStyle.DashLine)
                self.guides[each.selector, guide.label] = pg.PlotCurveItem(pen=pen, antialias=True)
                self.guide_colours[guide.label] = guide.colour
            for point in each.handles:
                self.handles[each.selector, point] = Handle(
                    each.selector, point, each.colour, self.choose, self._drag
                )
        self._items = [*self.guides.values(), *self.lines.values(), *self.handles.values()]
        for item in self._items:
            self.plot.addItem(item)
        self._mark(self.handles.get(kept))

    @property
    def in_degrees(self) -> bool:
        """Never while another kind of slip shares the axis."""
        return self._wants_degrees and {axis.unit for axis in self._axes} == {"rad"}

    @property
    def slip_scale(self) -> float:
        """From a stored slip to the one that is shown."""
        return degrees(1.0) if self.in_degrees else 1.0

    def shown_axis(self, graph: Graph) -> SlipAxis:
        return graph.axis._replace(unit="°") if self.in_degrees else graph.axis

    def show_degrees(self, wanted: bool) -> None:
        self._wants_degrees = wanted
        self.drawing.request()

    def _point_at(self, slip: float | None) -> None:
        if slip != self._pointer:
            self._pointer = slip
            self._write_caption()
            self.plot.viewport().update()

    def _write_caption(self) -> None:
        named, slip = self._shown[:MOST_NAMED], self._pointer
        if slip is None or not named:
            head, entries = self.direction.name.title(), [(s.label, s.colour) for s in named]
        else:
            unit = self.shown_axis(named[0].graph).unit if len(self._axes) == 1 else ""
            head = f"{slip * self.slip_scale:.1f}°" if unit == "°" else f"{slip:.3f} {unit}"
            entries = [(f"{s.label} {s.graph.grip(slip):.2f}", s.colour) for s in named]
            if self._rivals:
                letter = self._editing.other_letter
                grips = dict.fromkeys(f"{graph.grip(slip):.2f}" for graph in self._rivals)
                entries.append((f"{letter} {' / '.join(grips)}", theme.CAR_COLOURS[letter]))
        self.caption.setText(f"<b>{head}</b> &nbsp;{legend(entries, '━')}")

    def _paint_live(self, painter: QPainter, to_pixels: QTransform, area: QRectF) -> None:
        if self._pointer is not None:
            x = to_pixels.map(QPointF(self._pointer, 0.0)).x()
            painter.setPen(QColor(theme.DIM))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        self.traces.paint(painter, to_pixels, area)
        if self._peak:
            painter.setPen(pg.mkPen(MEASURED, width=2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(to_pixels.map(QPointF(*self._peak)), 10, 10)
        for handle in self.handles.values():
            handle.paint_on_top(painter, to_pixels)

    def _follow_zoom(self) -> None:
        self.is_zoomed = True
        self._draw()

    def reset_view(self) -> None:
        self.is_zoomed = False
        self._draw()

    def show_tyres_of(self, guest: Vehicle | None) -> None:
        """Of another car than the one that is edited, until None comes."""
        self._guest = guest
        self.drawing.request()

    def _slip_label(self) -> str:
        """Where the curves' units differ, it says whose is whose."""
        owners: dict[str, list[str]] = {}
        for each in self._shown:
            owners.setdefault(self.shown_axis(each.graph).label, []).append(each.label)
        if len(owners) == 1:
            return next(iter(owners))
        return " · ".join(f"{', '.join(names)}: {label}" for label, names in owners.items())

    def _draw(self) -> None:
        if not self.graphs:
            return
        self._rivals = self.rival_graphs
        if self.is_zoomed:
            (left, right), (_, top) = self.plot.getViewBox().viewRange()
            inset = PADDING / (1 + 2 * PADDING)
            self._start = max(left, 0.0)
            self.extent = max(right - inset * (right - left), 1e-4), max(top, 1e-3)
        elif not self._dragging:  # The axes stay still during a drag.
            self._fit_axes()
        self.reset_button.setVisible(self.is_zoomed)
        self.plot.getAxis("bottom").setScale(self.slip_scale)
        if (label := self._slip_label()) != self.plot.slip_label.text:
            self.plot.slip_label.setText(label)
        self._write_caption()
        start, end = self._start, self.extent[0]
        for each in self._shown:
            self.lines[each.selector].setData(*_traced(each.graph, each.graph.grip, start, end))
            for guide in each.graph.guides() if each.is_selected else ():
                points = _traced(each.graph, guide.grip, guide.start, min(guide.end, end))
                self.guides[each.selector, guide.label].setData(*points)
            for point, place in each.handles.items():
                self.handles[each.selector, point].put(place, end)
        saved = graphs_of(self._editing.document.saved.vehicle, self.direction)
        self._draw_others(self.ghost, set(saved) - set(self.graphs))
        self.rival.setPen(
            theme.CAR_COLOURS[self._editing.other_letter],
            style=Qt.PenStyle.DashLine,
            width=1.5 * self.devicePixelRatioF(),
        )
        self._draw_others(self.rival, set(self._rivals))
        self.overlay.setData(*(self.overlaid or ([], [])))
        self._follow_tyres()

    def _follow_tyres(self) -> None:
        vehicle = self._guest or self._editing.document.vehicle
        graphs = graphs_of(vehicle, self.direction) if self._guest else self.graphs
        self.traces.follow(
            [graph if graph.axis in self._axes else None for graph in graphs],
            theme.wheel_colours(corners(vehicle.wheels)),
            range(len(graphs)) if self._guest else self._editing.wheel_indices,
            self.extent[0],
        )
        self.plot.viewport().update()

    @property
    def rival_graphs(self) -> list[Graph]:
        """Those of the other car's curves that measure slip as one of ours does."""
        return [graph for graph in self._all_rival_graphs() if graph.axis in self._axes]

    @property
    def leaves_rival_out(self) -> bool:
        return self.rival_graphs != self._all_rival_graphs()

    def _all_rival_graphs(self) -> list[Graph]:
        other = self._editing.other_car
        return list(dict.fromkeys(graphs_of(other.vehicle, self.direction))) if other else []

    def _draw_others(self, item: pg.PlotCurveItem, graphs: set[Graph]) -> None:
        """Curves that are not the car's own, as one line with breaks."""
        span = self._start, self.extent[0]
        lines = [
            np.column_stack([_traced(graph, graph.grip, *span), [np.nan, np.nan]])
            for graph in graphs
            if graph.axis in self._axes
        ]
        item.setData(*np.hstack([np.empty((2, 0)), *lines]), connect="finite", antialias=True)

    @property
    def overlaid(self) -> tuple[Series, Series] | None:
        """The overlay's slips and grips, in the terms of the first selected wheel."""
        if self._measured is None or not self.graphs:
            return None
        grips = self.graphs[self._editing.wheel_indices[0]].comparable(self._measured)
        return None if grips is None else (self._measured.slips, grips)

    def _fit_axes(self) -> None:
        """A long tail is cut off, so that the rise has room."""
        graphs = [*(each.graph for each in self._shown), *self._rivals]
        reach = max(graph.reach for graph in graphs)
        end = round_up(reach - 1e-9 if reach else 1.0)
        if (rise := max(each.graph.rise for each in self._shown)) > 0.0:
            every_peak = round_up(1.25 * max(graph.rise for graph in graphs))
            end = min(end, max(round_down(MOST_RISES * rise), every_peak))
        slips, grips = self.overlaid or (np.zeros(1), np.zeros(1))
        measured = max([float(slips.max()), *(point.slip for point in self._points)])
        end = max(end, round_up(measured - 1e-9))
        grip = max(_traced(graph, graph.working_grip, 0.0, end)[1].max() for graph in graphs)
        grip = max(
            [
                grip,
                grips.max(),
                *(point.grip for graph in graphs for point in graph.handles().values()),
            ]
        )
        top = round_up(1.2 * grip if grip > 0.0 else 1.0)
        self._start, self.extent = 0.0, (end, top)
        box = self.plot.getViewBox()
        box.setLimits(xMin=-PADDING * end, xMax=100 * end, minXRange=end / 200)
        box.setLimits(yMin=-PADDING * top, yMax=100 * top, minYRange=top / 200)
        box.setRange(xRange=(0, end), yRange=(0, top), padding=PADDING)

    def choose(self, handle: Handle | None) -> None:
        self._mark(handle)
        if handle:
            self.handle_chosen.emit()

    def _mark(self, chosen: Handle | None) -> None:
        self.chosen = chosen
        for handle in self.handles.values():
            handle.mark(handle is chosen)

    def shown_for(self, handle: Handle) -> Shown:
        return next(each for each in self._shown if each.selector == handle.selector)

    def _drag(self, handle: Handle, to: Point, final: bool) -> None:
        """A handle that is on the plot stays on it."""
        end, top = self.extent
        if not self._dragging:
            slip = self.shown_for(handle).handles[handle.point].slip
            self._furthest = slip + end if slip > end else end
        end = self._furthest
        to = Point(float(f"{min(to.slip, end):.3g}"), float(f"{min(to.grip, top):.3g}"))
        self.place(to, final=final, dragged=True)

    def place(self, to: Point, final: bool = True, dragged: bool = False) -> None:
        """Moves the chosen handle as near to there as it may go."""
        if handle := self.chosen:
            graph = self.shown_for(handle).graph
            gap = LEAST_GAP * self.extent[0] if dragged else LEAST_TYPED_GAP
            digits = graph.drag_digits if dragged else 10
            moved = graph.dragged(handle.point, Point(to.slip, max(to.grip, 0.0)), gap)
            changes = {
                f"wheels.{handle.selector}.{path}": float(f"{value:.{digits}g}")
                for path, value in moved.items()
            }
            vehicle = self._editing.document.vehicle
            free = {path: value for path, value in changes.items() if not lock_on(vehicle, [path])}
            self._dragging = not final
            edit_unless_locked(self._editing, free, HANDLES[handle.point][1], final=final)

    def end_gesture(self, keep: bool = True) -> None:
        if self._dragging:
            self._dragging, document = False, self._editing.document
            (document.finish if keep else document.cancel)()

    def show_overlay(self, measured: Measured | None) -> None:
        self._measured = measured
        self.drawing.request()

    def show_measured(self, points: Sequence[Point], peak: Point | None) -> None:
        if points != self._points:
            self._points, self._peak = points, peak
            # A creeping wheel leaves thousands on one spot, which would slow every frame.
            apart = {f"{p.slip:.3g} {p.grip:.3g}": p for p in points}.values()
            self.measured.setData(x=[p.slip for p in apart], y=[p.grip for p in apart])
            self.drawing.request()


def _layout_of(shown: Sequence[Shown]) -> list[object]:
    """What decides which items the plot holds."""
    return [
        (each.selector, each.label, each.is_selected, type(each.graph), *each.handles)
        for each in shown
    ]


def _traced(
    graph: Graph, grip: Callable[[float], float], start: float, end: float
) -> tuple[Series, Series]:
    """A line that passes exactly through the graph's handles."""
    knots = [point.slip for point in graph.handles().values() if start < point.slip < end]
    slips = np.sort(np.append(np.linspace(start, end, LINE_POINTS), knots))
    return slips, np.array([grip(slip) for slip in slips.tolist()])
