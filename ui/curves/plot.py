"""One direction's friction curves, with handles to drag and a dot for each tyre."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

from physics import paths
from physics.axles import corners, selected
from physics.channels import WheelSample
from physics.tyres.curves import FrictionCurve, grip_at
from physics.vehicle import Vehicle
from ui import theme
from ui.editing import Editing
from ui.plots import round_up, still_plot
from ui.widgets import column, legend, plain_label, row

POINTS = ("extremum", "asymptote")
DOT_SIZES = (17, 14, 11, 7)  # Each inside the last, so tyres at one slip all stay in sight.
LEAST_GAP = 0.005  # Between the handles, as a share of the axis.


@dataclass(frozen=True)
class Shown:
    """A curve on the plot, and the wheels that have it."""

    selector: str
    label: str
    colour: str
    curve: FrictionCurve
    editable: bool


class Handle(pg.TargetItem):
    """Asks for a move; only the document's answer moves it."""

    def __init__(self, plot: "CurvePlot", selector: str, point: str, colour: str) -> None:
        super().__init__(
            size=12,
            symbol="s" if point == "extremum" else "d",
            pen=pg.mkPen("#111111"),
            brush=colour,
            hoverPen=pg.mkPen("#FFFFFF", width=2),
            hoverBrush=colour,
        )
        self._plot, self.selector, self.point = plot, selector, point
        self.setZValue(20)
        self.setCursor(Qt.CursorShape.SizeAllCursor)
        self.setToolTip(f"{point.title()}: drag to change its slip and its grip")

    def mouseDragEvent(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        event.accept()
        box = self.getViewBox()
        if event.isStart():
            self._grip = self.pos() - box.mapSceneToView(event.buttonDownScenePos())
        target = box.mapSceneToView(event.scenePos()) + self._grip
        self._plot.drag(self, target.x(), target.y(), final=event.isFinish())


class CurvePlot(QWidget):
    def __init__(self, editing: Editing, name: str, slip_channel: str, slip_label: str) -> None:
        super().__init__()
        self._editing, self._name, self._slip_channel = editing, name, slip_channel
        self._shown: list[Shown] = []
        self._lines: list[pg.PlotCurveItem] = []
        self.handles: dict[tuple[str, str], Handle] = {}
        self._dragging = False
        self._extent = (1.0, 1.0)

        self.plot = still_plot()
        self.plot.showGrid(x=True, y=True, alpha=0.25)
        self.plot.setLabel("bottom", slip_label)
        self.plot.setLabel("left", "grip, × load")
        self.plot.getAxis("left").setWidth(48)
        self.dots = pg.ScatterPlotItem(pen=None)
        self.dots.setZValue(10)
        self.plot.addItem(self.dots)
        self._legend = plain_label()
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        top = row()
        top.addWidget(plain_label(paths.field_at(f"wheels.all.{name}").label), 1)
        top.addWidget(self._legend)
        layout = column(self, spacing=3)
        layout.addLayout(top)
        layout.addWidget(self.plot, 1)
        editing.changed.connect(self._refresh)
        self._refresh()

    def handle_position(self, selector: str, point: str) -> QPoint:
        """Where a handle is, in the pixels of the plot's viewport."""
        position: QPoint = self.plot.mapFromScene(self.handles[selector, point].scenePos())
        return position

    def _curves(self, vehicle: Vehicle) -> list[Shown]:
        """One curve where all wheels agree, else one for each axle, else one for each wheel."""
        wheels, chosen = vehicle.wheels, self._editing.wheels
        curves = [getattr(wheel, self._name) for wheel in wheels]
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
                paths.values_at(vehicle, f"wheels.{selector}.{self._name}")[0],
                in_hand.issuperset(paths.expanded(vehicle, f"wheels.{selector}")),
            )
            for selector, label, colour in parts
        ]

    def _refresh(self) -> None:
        vehicle = self._editing.document.vehicle
        self._brushes = [pg.mkBrush(c) for c in theme.wheel_colours(corners(vehicle.wheels))]
        shown = self._curves(vehicle)
        if [(s.selector, s.editable) for s in shown] != [
            (s.selector, s.editable) for s in self._shown
        ]:
            self._rebuild(shown)
        self._shown = shown
        if not self._dragging:  # The axes hold still under the hand.
            self._fit_axes()
        for each, line in zip(shown, self._lines, strict=True):
            curve = each.curve
            knots = [curve.extremum_slip, curve.asymptote_slip]
            slips = np.sort(np.append(np.linspace(0.0, self._extent[0], 160), knots))
            line.setData(slips, np.array([grip_at(curve, slip) for slip in slips.tolist()]))
            for point in POINTS:
                if handle := self.handles.get((each.selector, point)):
                    value = getattr(curve, f"{point}_value") * curve.stiffness
                    handle.setPos(getattr(curve, f"{point}_slip"), value)

    def _rebuild(self, shown: Sequence[Shown]) -> None:
        for item in (*self._lines, *self.handles.values()):
            self.plot.removeItem(item)
        self._lines, self.handles = [], {}
        for each in shown:
            pen = pg.mkPen(each.colour + ("FF" if each.editable else "70"), width=1.0)
            self._lines.append(pg.PlotCurveItem(pen=pen, antialias=True))
            for point in POINTS if each.editable else ():
                self.handles[each.selector, point] = Handle(self, each.selector, point, each.colour)
        for item in (*self._lines, *self.handles.values()):
            self.plot.addItem(item)
        self._legend.setText(legend(((each.label, each.colour) for each in shown[:6]), "━"))

    def _fit_axes(self) -> None:
        curves = [each.curve for each in self._shown]
        slip = max(max(c.extremum_slip, c.asymptote_slip) for c in curves)
        grip = max(max(c.extremum_value, c.asymptote_value) * c.stiffness for c in curves)
        self._extent = round_up(1.25 * slip or 1.0), round_up(1.2 * grip or 1.0)
        self.plot.setRange(xRange=(0, self._extent[0]), yRange=(0, self._extent[1]), padding=0.04)

    def drag(self, handle: Handle, slip: float, grip: float, final: bool) -> None:
        """The handles stay on the plot, and cannot cross."""
        curve = next(each.curve for each in self._shown if each.selector == handle.selector)
        gap = LEAST_GAP * self._extent[0]
        if handle.point == "extremum":
            slip = max(min(slip, curve.asymptote_slip - gap), gap)
        else:
            slip = max(min(slip, self._extent[0]), curve.extremum_slip + gap)
        path = f"wheels.{handle.selector}.{self._name}.{handle.point}"
        changes = {f"{path}_slip": float(f"{slip:.3g}")}
        if curve.stiffness > 0.0:
            value = min(max(grip, 0.0), self._extent[1]) / curve.stiffness
            changes[f"{path}_value"] = float(f"{value:.3g}")
        self._dragging = not final
        self._editing.edit(changes, f"{handle.point.title()} Point", final=final)

    def show_tyres(self, samples: Sequence[WheelSample]) -> None:
        """A tyre past the end of the axis waits at its edge; one in the air has no dot."""
        slips, grips, brushes, sizes = [], [], [], []
        wheels = self._editing.document.vehicle.wheels
        for wheel, sample, brush, size in zip(wheels, samples, self._brushes, cycle(DOT_SIZES)):
            if sample.grounded:
                slips.append(min(abs(float(getattr(sample, self._slip_channel))), self._extent[0]))
                grips.append(grip_at(getattr(wheel, self._name), slips[-1]))
                brushes.append(brush)
                sizes.append(size)
        self.dots.setData(x=slips, y=grips, brush=brushes, size=sizes)
