"""Times frames and edits beside pyqtgraph's scrolling plots: python -m tests.benchmarks.frame_speed

It needs a display.
"""

from collections import defaultdict
from statistics import mean, median
from time import thread_time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication, QSlider

from tests.benchmarks.driven_window import Clock, drive_on, driven_window, wait, wait_until
from ui.lazy import Lazy
from workbench.driving.history import KEPT_STEPS

ROUNDS, FRAMES, DRAG_STEPS = 5, 15, 6
FRAME_SECONDS, IDLE_SECONDS = 1 / 60, 0.5
PLOTS, CURVES, POINTS = 8, 4, 3000
PEER = "pyqtgraph's 8 scrolling plots"


class ScrollingPlots(pg.GraphicsLayoutWidget):
    def __init__(self):
        super().__init__(size=(1600, 550))
        self._plots = [self.addPlot(*divmod(place, 4)) for place in range(PLOTS)]
        for plot in self._plots:
            plot.setYRange(-1.5, 1.5)
            for curve in range(CURVES):
                plot.plot(pen=pg.intColor(curve))
        self._times = np.arange(2 * POINTS) / 300
        self._waves = np.sin(np.outer(1 + np.arange(CURVES), self._times))
        self._first = 0

    def redraw(self):
        self._first = (self._first + 5) % POINTS
        seen = slice(self._first, self._first + POINTS)
        for plot in self._plots:
            for curve, wave in zip(plot.listDataItems(), self._waves, strict=True):
                curve.setData(self._times[seen], wave[seen])
            plot.setXRange(*self._times[seen][[0, -1]], padding=0)


class Frames:
    """Lets the window's own timer run, on a clock that gains 1/60 s a frame on any machine."""

    def __init__(self, window):
        self._window, self._clock = window, Clock()

    def costs(self, count):
        """Of each frame, from its tick to the next, and whether the plots were due in it."""
        drive, loop, ticks, plotted = self._window.live, QEventLoop(), [], set()

        def tick():
            self._clock.now += FRAME_SECONDS
            ticks.append(thread_time())
            if len(ticks) > count + 1:
                loop.quit()

        links = drive.shown.connect(tick), drive.plots_due.connect(lambda: plotted.add(len(ticks)))
        drive.set_paused(False)
        loop.exec()
        for link in links:
            drive.disconnect(link)
        drive.set_paused(True)
        QApplication.processEvents()
        return [(cost, number in plotted) for number, cost in enumerate(np.diff(ticks), 1)][1:]


def cost_of(work):
    """Painting included."""
    start = thread_time()
    work()
    QApplication.processEvents()
    QApplication.processEvents()
    return thread_time() - start


def drag_costs(window):
    """Paused, so that each step pays for a whole frame of its own."""
    slider = next(each for each in window.inspector.findChildren(QSlider) if each.isVisible())
    slider.setSliderDown(True)
    cars, costs = set(), []
    for _ in range(DRAG_STEPS):
        costs.append(
            cost_of(lambda: slider.setSliderPosition(slider.value() + slider.pageStep() // 10))
        )
        cars.add(window.live.drive.vehicle)
    slider.setSliderDown(False)
    window.document.undo()
    assert len(cars) == DRAG_STEPS
    return costs


def peer_cost(peer):
    peer.show()
    wait(0.1)
    cost = median(cost_of(peer.redraw) for _ in range(5))
    peer.hide()
    wait(0.1)
    return cost


def open_every_panel(window):
    """Each is built, and then goes behind the telemetry again."""
    for title, dock in window.docks.items():
        if isinstance(lazy := dock.widget(), Lazy):
            window.workspaces.show_dock(title)
            wait_until(lambda lazy=lazy: lazy.panel)
    window.workspaces.show_dock("Telemetry")


def one_round(window, frames):
    costs = frames.costs(FRAMES)
    yield "mean frame", mean(cost for cost, _ in costs)
    yield "frame with the plots", mean(cost for cost, has_plots in costs if has_plots)
    yield "frame without them", mean(cost for cost, has_plots in costs if not has_plots)
    yield "step of a slider drag", mean(drag_costs(window))
    wait_until(lambda: window.doctor.findings.is_current)
    yield "1/60 s paused", cost_of(lambda: wait(IDLE_SECONDS)) * FRAME_SECONDS / IDLE_SECONDS


def report(title, window, frames, peer):
    figures = defaultdict(list)
    frames.costs(5)
    for panel in (window.curves, window.telemetry):
        assert not panel.visibleRegion().isEmpty()
    for _ in range(ROUNDS):
        for name, cost in [(PEER, peer_cost(peer)), *one_round(window, frames)]:
            figures[name].append(cost)
    drive = window.live.drive
    print(f"\n{title}, at {drive.moment().body.speed:.0f} m/s with {len(drive.history)} steps kept")
    print(f"Curves {window.curves.size().toTuple()}, telemetry {window.telemetry.size().toTuple()}")
    for name, costs in figures.items():
        ratios = np.divide(costs, figures[PEER])
        spread = f"({ratios.min():.3f} to {ratios.max():.3f})"
        print(f"{name:34}{1e3 * median(costs):8.2f} ms{median(ratios):8.3f} {spread}", flush=True)


def main():
    with driven_window() as window:
        print(
            f"Median of {ROUNDS} rounds, CPU time of the GUI thread, at {window.size().toTuple()}"
        )
        drive_on(window, round(KEPT_STEPS * window.live.drive.engine.timestep))
        frames, peer = Frames(window), ScrollingPlots()
        report("Curves and telemetry", window, frames, peer)
        open_every_panel(window)
        report("With every other panel built and hidden", window, frames, peer)


if __name__ == "__main__":
    main()
