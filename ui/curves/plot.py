"""One direction's friction curves, with handles to drag and a dot for each tyre."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QWidget

from physics import paths
from physics.axles import corners, selected
from physics.params import Model
from physics.telemetry import Series
from physics.vehicle import Vehicle
from ui import theme
from ui.curves.kinds import Direction, Graph, Point, graphs_of
from ui.curves.traces import TyreTraces
from ui.curves.type_picker import TypePicker
from ui.editing import Editing
from ui.lazy import WhenSeen
from ui.plots import round_up, still_plot
from ui.widgets import column, legend, plain_label, row
from workbench.tyres.measured import Measured

HANDLES = {  # The symbol, the name, and what a drag changes.
    "static": ("t1", "Static Friction", "the grip at no slip"),
    "extremum": ("s", "Extremum Point", "its slip and its grip"),
    "asymptote": ("d", "Asymptote Point", "its slip and its grip"),
    "peak": ("s", "Peak", "its slip and its grip"),
    "sliding": ("d", "Sliding Grip", "the grip in a full slide"),
}
MEASURED, OVERLAY, SAVED = "#FF6B6B", "#7FE0E0", "#B0B0B0"
LEAST_GAP = 0.005  # Between dragged handles, as a share of the axis.
LEAST_TYPED_GAP = 1e-4
LINE_POINTS = 160


@dataclass(frozen=True)
class Shown:
    """A curve on the plot, and the wheels that have it."""

    selector: str
    label: str
    colour: str
    graph: Graph
    in_hand: bool

    @property
    def handles(self) -> dict[str, Point]:
        return self.graph.handles() if self.in_hand else {}


class Handle(pg.TargetItem):
    """Asks for a move; only the document's answer moves it."""

    def __init__(self, plot: "CurvePlot", selector: str, point: str, colour: str) -> None:
        symbol, name, effect = HANDLES[point]
        super().__init__(
            size=12,
            symbol=symbol,
            pen=pg.mkPen("#111111"),
            brush=colour,
            hoverPen=pg.mkPen("#FFFFFF", width=2),
            hoverBrush=colour,
        )
        self._plot, self.selector, self.point = plot, selector, point
        self.setZValue(20)
        self.setCursor(Qt.CursorShape.SizeAllCursor)
        self.setToolTip(f"{name}: drag to change {effect}, or click to nudge and type")

    def mark(self, chosen: bool) -> None:
        self.setPen(pg.mkPen(theme.OVERRIDE, width=3) if chosen else pg.mkPen("#111111"))

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self._plot.choose(self)

    def mouseDragEvent(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        event.accept()
        box = self.getViewBox()
        if event.isStart():
            self._grip = self.pos() - box.mapSceneToView(event.buttonDownScenePos())
            self._plot.choose(self)
        if self._plot.chosen is not self:  # Esc has called the drag off.
            return
        target = box.mapSceneToView(event.scenePos()) + self._grip
        self._plot.drag(Point(target.x(), target.y()), final=event.isFinish())


class CurvePlot(QWidget):
    handle_chosen = Signal()

    def __init__(self, editing: Editing, direction: Direction) -> None:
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
        self._dragging = False
        self.extent = (1.0, 1.0)
        self.drawing = WhenSeen(self, self._draw)

        self.plot = still_plot()
        self.plot.showGrid(x=True, y=True, alpha=0.25)
        self.plot.setLabel("left", "grip, × load")
        self.plot.getAxis("left").setWidth(48)
        self.traces = TyreTraces(self.plot)
        self.ghost = pg.PlotCurveItem(pen=pg.mkPen(SAVED, style=Qt.PenStyle.DotLine))
        self.plot.addItem(self.ghost)
        self.rival = pg.PlotCurveItem()
        self.plot.addItem(self.rival)
        self.overlay = pg.ScatterPlotItem(pen=None, brush=OVERLAY, size=3)
        self.plot.addItem(self.overlay)
        self.measured = pg.ScatterPlotItem(pen=None, brush=MEASURED, size=3)
        self.measured.setZValue(5)
        self.plot.addItem(self.measured)
        self.types = TypePicker(editing, direction)
        self._legend = plain_label()
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        top = row()
        top.addWidget(plain_label(direction.name.title()))
        top.addWidget(self.types)
        top.addStretch()
        top.addWidget(self._legend)
        layout = column(self, spacing=3)
        layout.addLayout(top)
        layout.addWidget(self.plot, 1)
        editing.changed.connect(self._refresh)
        editing.comparison.b_changed.connect(self._refresh)
        self._refresh()

    def handle_position(self, selector: str, point: str) -> QPoint:
        """Where a handle is, in the pixels of the plot's viewport."""
        position: QPoint = self.plot.mapFromScene(self.handles[selector, point].scenePos())
        return position

    def _curves(self, vehicle: Vehicle) -> list[Shown]:
        """One curve where all wheels agree, else one for each axle, else one for each wheel."""
        wheels, chosen, curves = vehicle.wheels, self._editing.wheels, self.graphs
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
        in_hand = set(paths.expanded(vehicle, f"wheels.{chosen}"))
        return [
            Shown(
                selector,
                label,
                colour,
                curves[int(selector) if selector.isdigit() else selected(wheels, selector)[0]],
                in_hand.issuperset(paths.expanded(vehicle, f"wheels.{selector}")),
            )
            for selector, label, colour in parts
        ]

    def _refresh(self) -> None:
        vehicle = self._editing.document.vehicle
        self.graphs = graphs_of(vehicle, self.direction)
        self.types.setVisible(vehicle.model is Model.WHEEL_COLLIDER)
        before, self._shown = self._shown, self._curves(vehicle)
        if _layout_of(before) != _layout_of(self._shown):
            self._rebuild()
        self.drawing.request()

    def _rebuild(self) -> None:
        kept = (self.chosen.selector, self.chosen.point) if self.chosen else ("", "")
        for item in self._items:
            self.plot.removeItem(item)
        self.lines, self.guides, self.guide_colours, self.handles = {}, {}, {}, {}
        for each in self._shown:
            pen = pg.mkPen(each.colour + ("FF" if each.in_hand else "70"), width=1.0)
            self.lines[each.selector] = pg.PlotCurveItem(pen=pen, antialias=True)
            for guide in each.graph.guides() if each.in_hand else ():
                pen = pg.mkPen(guide.colour, style=Qt.PenStyle.DashLine)
                self.guides[each.selector, guide.label] = pg.PlotCurveItem(pen=pen, antialias=True)
                self.guide_colours[guide.label] = guide.colour
            for point in each.handles:
                self.handles[each.selector, point] = Handle(self, each.selector, point, each.colour)
        self._items = [*self.guides.values(), *self.lines.values(), *self.handles.values()]
        for item in self._items:
            self.plot.addItem(item)
        self._legend.setText(legend(((each.label, each.colour) for each in self._shown[:6]), "━"))
        self.plot.setLabel("bottom", self._slip_label())
        self._mark(self.handles.get(kept))

    def _slip_label(self) -> str:
        """Where the curves' units differ, it says whose is whose."""
        owners: dict[str, list[str]] = {}
        for each in self._shown:
            owners.setdefault(each.graph.axis.label, []).append(each.label)
        if len(owners) == 1:
            return next(iter(owners))
        return " · ".join(f"{', '.join(names)}: {label}" for label, names in owners.items())

    def _draw(self) -> None:
        if not self._dragging:  # The axes hold still under the hand.
            self._fit_axes()
        end = self.extent[0]
        for each in self._shown:
            self.lines[each.selector].setData(*_traced(each.graph, each.graph.grip, 0.0, end))
            for guide in each.graph.guides() if each.in_hand else ():
                points = _traced(each.graph, guide.grip, guide.start, min(guide.end, end))
                self.guides[each.selector, guide.label].setData(*points)
            for point, place in each.handles.items():
                self.handles[each.selector, point].setPos(*place)
        saved = graphs_of(self._editing.document.saved.vehicle, self.direction)
        self._draw_others(self.ghost, set(saved) - set(self.graphs))
        self.rival.setPen(theme.CAR_COLOURS[self._editing.other_letter], style=Qt.PenStyle.DashLine)
        self._draw_others(self.rival, self.rival_graphs)
        self.overlay.setData(*(self.overlaid or ([], [])))
        vehicle = self._editing.document.vehicle
        colours = theme.wheel_colours(corners(vehicle.wheels))
        self.traces.follow(self.graphs, colours, self._editing.wheel_indices, self.extent)

    @property
    def rival_graphs(self) -> set[Graph]:
        """Those of the other car's curves that measure slip as one of ours does."""
        axes = {graph.axis for graph in self.graphs}
        return {graph for graph in self._all_rival_graphs() if graph.axis in axes}

    @property
    def leaves_rival_out(self) -> bool:
        return self.rival_graphs != self._all_rival_graphs()

    def _all_rival_graphs(self) -> set[Graph]:
        other = self._editing.other_car
        return set(graphs_of(other.vehicle, self.direction)) if other else set()

    def _draw_others(self, item: pg.PlotCurveItem, graphs: set[Graph]) -> None:
        """Curves that are not the car's own, as one line with breaks."""
        axes = {graph.axis for graph in self.graphs}
        lines = [
            np.column_stack([_traced(graph, graph.grip, 0.0, self.extent[0]), [np.nan, np.nan]])
            for graph in graphs
            if graph.axis in axes
        ]
        item.setData(*np.hstack([np.empty((2, 0)), *lines]), connect="finite", antialias=True)

    @property
    def overlaid(self) -> tuple[Series, Series] | None:
        """The overlay's slips and grips, in the terms of the first wheel in hand."""
        if self._measured is None:
            return None
        grips = self.graphs[self._editing.wheel_indices[0]].comparable(self._measured)
        return None if grips is None else (self._measured.slips, grips)

    def _fit_axes(self) -> None:
        graphs = [*(each.graph for each in self._shown), *self.rival_graphs]
        slip = max([graph.reach for graph in graphs] + [point.slip for point in self._points])
        slips, grips = self.overlaid or (np.zeros(1), np.zeros(1))
        end = round_up(max(slip, float(slips.max())) - 1e-9 if slip else 1.0)
        grip = max(_traced(graph, graph.working_grip, 0.0, end)[1].max() for graph in graphs)
        grip = max(
            [
                grip,
                grips.max(),
                *(point.grip for graph in graphs for point in graph.handles().values()),
            ]
        )
        self.extent = end, round_up(1.2 * grip if grip > 0.0 else 1.0)
        self.plot.setRange(xRange=(0, end), yRange=(0, self.extent[1]), padding=0.04)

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

    def drag(self, to: Point, final: bool) -> None:
        """The chosen handle stays on the plot."""
        end, top = self.extent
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
            self._dragging = not final
            self._editing.edit(changes, HANDLES[handle.point][1], final=final)

    def end_gesture(self, keep: bool = True) -> None:
        if self._dragging:
            self._dragging, document = False, self._editing.document
            (document.finish if keep else document.cancel)()

    def show_overlay(self, measured: Measured | None) -> None:
        self._measured = measured
        self.drawing.request()

    def show_measured(self, points: Sequence[Point]) -> None:
        if points != self._points:
            self._points = points
            # A creeping wheel leaves thousands on one spot, which would slow every frame.
            apart = {f"{p.slip:.3g} {p.grip:.3g}": p for p in points}.values()
            self.measured.setData(x=[p.slip for p in apart], y=[p.grip for p in apart])
            self.drawing.request()


def _layout_of(shown: Sequence[Shown]) -> list[object]:
    """What decides which items the plot holds."""
    return [
        (each.selector, each.label, each.in_hand, type(each.graph), *each.handles) for each in shown
    ]


def _traced(
    graph: Graph, grip: Callable[[float], float], start: float, end: float
) -> tuple[Series, Series]:
    """A line that passes exactly through the graph's handles."""
    knots = [point.slip for point in graph.handles().values() if start < point.slip < end]
    slips = np.sort(np.append(np.linspace(start, end, LINE_POINTS), knots))
    return slips, np.array([grip(slip) for slip in slips.tolist()])
