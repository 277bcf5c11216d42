"""Small graphs of what a component's numbers add up to."""

from collections.abc import Callable
from math import isfinite
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from physics.components.drivetrain import RPM, Drivetrain, engine_torque
from physics.params import Model
from physics.vehicle import Vehicle
from ui import theme
from ui.editing import Editing
from ui.inspector.rows import MARGIN
from ui.plots import round_up, still_plot
from ui.units import Unit
from ui.widgets import column, legend, plain_label, row
from workbench import derived

POINTS = 60
PLOT_HEIGHT = 112
MOST_MARKS = 10  # More would run into each other.


class Trace(NamedTuple):
    name: str
    xs: list[float]
    ys: list[float]


class Drawing(NamedTuple):
    across: str  # What the horizontal axis measures.
    traces: list[Trace]
    marks: tuple[tuple[float, float], ...] = ()  # Points that have their x written over them.
    connect: str = "all"


def _span(end: float) -> list[float]:
    return [end * step / POINTS for step in range(POINTS + 1)]


def torque_curve(vehicle: Vehicle, unit: Unit) -> Drawing:
    engine = vehicle.drivetrain or Drivetrain()
    revs = _span(engine.max_rpm)
    torques = [engine_torque(engine, rpm) for rpm in revs]
    powers = [torque * rpm / RPM / 1e3 for torque, rpm in zip(torques, revs, strict=True)]
    return Drawing("rpm", [Trace("torque, N·m", revs, torques), Trace("power, kW", revs, powers)])


def gear_speeds(vehicle: Vehicle, unit: Unit) -> Drawing:
    """Revs against speed in each gear. The arcade model has no revs, so its gears are steps."""
    ends = [unit.factor * speed for speed in derived.gear_speeds(vehicle) if isfinite(speed)]
    if vehicle.drivetrain and vehicle.uses("drivetrain"):
        name, top = "1000 rpm", vehicle.drivetrain.max_rpm / 1e3
        lines = [((0.0, 0.0), (end, top)) for end in ends]
    else:
        name, steps = "gear", enumerate(zip([0.0, *ends], ends, strict=False), 1)
        lines = [((start, gear), (end, gear)) for gear, (start, end) in steps]
    xs, ys = ([point[axis] for line in lines for point in line] for axis in (0, 1))
    marks = tuple(end for _, end in lines[:MOST_MARKS])
    return Drawing(unit.name, [Trace(name, xs, ys)], marks, "pairs")


def air_forces(vehicle: Vehicle, unit: Unit) -> Drawing:
    arcade = vehicle.arcade if vehicle.model is Model.ARCADE else None
    speeds = _span(min(max((arcade or vehicle.car_controller).top_speed, 10.0), 120.0))
    shown = [unit.factor * speed for speed in speeds]
    forces = ("drag, kN", derived.drag_at), ("downforce, kN", derived.downforce_at)
    traces = [Trace(name, shown, [at(vehicle, v) / 1e3 for v in speeds]) for name, at in forces]
    return Drawing(unit.name, traces)


class Graph(QWidget):
    def __init__(
        self, editing: Editing, title: str, draw: Callable[[Vehicle, Unit], Drawing]
    ) -> None:
        super().__init__()
        self._editing, self._draw = editing, draw
        self._drawing: Drawing | None = None
        self.setObjectName(title)
        self.plot = still_plot()
        self.plot.setFixedHeight(PLOT_HEIGHT)
        self.plot.getAxis("bottom").setHeight(16)
        self.plot.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)  # For scrolling.
        self.curves = [
            pg.PlotCurveItem(pen=each, antialias=True) for each in theme.PLAIN_SERIES[:2]
        ]
        for curve in self.curves:
            self.plot.addItem(curve)
        self.marks: list[pg.TextItem] = []
        self.key, self.across = QLabel(), plain_label(role="hint")
        top = row()
        top.addWidget(plain_label(title), 1)
        top.addWidget(self.key)
        layout = column(self, spacing=2)
        layout.setContentsMargins(MARGIN, 6, 6, 0)
        layout.addLayout(top)
        layout.addWidget(self.plot)
        layout.addWidget(self.across, 0, Qt.AlignmentFlag.AlignRight)

    def refresh(self) -> None:
        drawing = self._draw(self._editing.document.vehicle, self._editing.speed_unit)
        if drawing == self._drawing:
            return
        self._drawing, traces = drawing, drawing.traces
        for curve, trace in zip(self.curves, traces, strict=False):
            curve.setData(np.array(trace.xs), np.array(trace.ys), connect=drawing.connect)
        names = zip((trace.name for trace in traces), theme.PLAIN_SERIES, strict=False)
        self.key.setText(f"<small>{legend(names)}</small>")
        self.across.setText(drawing.across if traces[0].xs else "No gear drives a wheel")
        ys = [0.0, *(y for trace in traces for y in trace.ys)]
        low = -round_up(-min(ys)) if min(ys) < 0 else 0.0
        headroom = 1.25 if drawing.marks else 1.0
        self.plot.setYRange(low, round_up(max(headroom * max(ys), 0.1)), padding=0.06)
        self.plot.setXRange(0.0, 1.05 * max([1.0, *traces[0].xs]), padding=0.0)
        self._mark(drawing.marks)

    def _mark(self, points: tuple[tuple[float, float], ...]) -> None:
        while len(self.marks) > len(points):
            self.plot.removeItem(self.marks.pop())
        while len(self.marks) < len(points):
            self.marks.append(pg.TextItem(color=theme.TEXT, anchor=(0.9, 0.9)))
            self.marks[-1].setFont(self.plot.getAxis("left").style["tickFont"])
            self.plot.addItem(self.marks[-1])
        for mark, (x, y) in zip(self.marks, points, strict=True):
            mark.setText(f"{x:.0f}")
            mark.setPos(x, y)
