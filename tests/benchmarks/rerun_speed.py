"""Times a rerun and the tests beside one frame: python -m tests.benchmarks.rerun_speed

It needs a display.
"""

import statistics
import time

from PySide6.QtWidgets import QApplication

from physics.sim.engine import Engine, controls_of
from tests.benchmarks.driven_window import drive_on, driven_window
from workbench import load
from workbench.analysis.manoeuvres import TESTS, run_test
from workbench.tracks.proving_ground import PROVING_GROUND

ROUNDS = 7


def milliseconds(work):
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1e3


def report(window):
    drive_on(window, 10)

    def frame():
        """The scene and the default plots, drawn and put on the screen."""
        window.live.drive.step()
        window.live.redraw()
        QApplication.processEvents()

    def rerun(vehicle):
        engine = Engine(vehicle, PROVING_GROUND.terrain)
        engine.states = window.live.drive.engine.states.copy()
        engine.run(3000, controls_of(throttle=1, steer=1), are_keys=True)

    rounds = []
    for number in range(ROUNDS):  # An edit before each, so that nothing of the car is cached.
        car = load("sedan").with_values({"rigidbody.mass": 1401 + number}).vehicle
        rounds.append(
            (
                statistics.median(milliseconds(frame) for _ in range(5)),
                milliseconds(lambda car=car: rerun(car)),
                milliseconds(lambda car=car: [run_test(car, name) for name in TESTS]),
            )
        )
    costs = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print(f"Median of {ROUNDS} rounds, CPU time of all threads, at {window.size().toTuple()}")
    for name, cost in zip(("one frame", "60 s rerun", "all tests"), costs, strict=True):
        print(f"{name:12}{cost:8.1f} ms{cost / costs[0]:8.2f} frames")


if __name__ == "__main__":
    with driven_window() as window:
        report(window)
