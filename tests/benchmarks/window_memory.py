"""The window's memory over an hour of driving two cars: python -m tests.benchmarks.window_memory

It needs a display, and Linux.
"""

from itertools import cycle, islice
from resource import RUSAGE_SELF, getrusage

from PySide6.QtWidgets import QApplication

from tests.benchmarks.driven_window import ROUTINE, Clock, driven_window
from workbench import load

MINUTES, REPORT_MINUTES = 60, 10
FILLED_MINUTES = 40  # By then the histories have used all their room.


def peak_megabytes():
    return getrusage(RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def main():
    with driven_window() as window:
        clock, keys, peaks = Clock(), cycle(ROUTINE), {}
        window.session.b.document.open(load("drift"), None)
        window.live.set_paused(False)
        for minute in range(1, MINUTES + 1):
            window.editing.edit({"rigidbody.mass": 1400 + minute}, "Mass")
            for held in islice(keys, 60):
                window.live.hold(held)
                clock.now += 1.0
            window.live.redraw()  # Which lays the marks and the smoke of every step.
            QApplication.processEvents()
            peaks[minute] = peak_megabytes()
            if minute == 1 or minute % REPORT_MINUTES == 0:
                cars = window.live.drive, window.session.b.drive
                clocks = " and ".join(f"{car.engine.state.time / 60:4.1f}" for car in cars)
                print(f"After {clocks} minutes the peak is {peaks[minute]:.0f} MB", flush=True)
    print(f"The end over minute {FILLED_MINUTES}: {peaks[MINUTES] / peaks[FILLED_MINUTES]:.3f}")


if __name__ == "__main__":
    main()
