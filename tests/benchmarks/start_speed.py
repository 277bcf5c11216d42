"""Times a warm start beside an empty window's: python -m tests.benchmarks.start_speed

It needs a display.
"""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

ROUNDS = 7

REPORT = """
import os, time
from PySide6.QtWidgets import QApplication
from PySide6.QtOpenGLWidgets import QOpenGLWidget

def report():
    print(time.time(), time.process_time(), flush=True)
    os._exit(0)
"""
EMPTY_WINDOW = """
import numba, pyqtgraph

app, window = QApplication([]), QOpenGLWidget()
window.resize(window.screen().availableSize().boundedTo(pyqtgraph.QtCore.QSize(1600, 900)))
window.frameSwapped.connect(report)
window.show()
app.exec()
"""
# Until the first frame of the running car is on the screen.
WORKBENCH = """
def watch_and_run(app, run=QApplication.exec):
    window = next(each for each in app.topLevelWidgets() if hasattr(each, "live"))
    canvas = window.viewport.findChild(QOpenGLWidget)
    window.live.started.connect(lambda: canvas.frameSwapped.connect(report))
    run()

QApplication.exec = watch_and_run
from ui.cli import main
main(["sedan"])
"""


def seconds_for(program):
    """By the wall clock, and in CPU time of all threads."""
    with tempfile.TemporaryDirectory() as home:
        variables = os.environ | {"WORKBENCH_HOME": home, "PYTHONDONTWRITEBYTECODE": ""}
        start = time.time()
        said = subprocess.check_output([sys.executable, "-c", REPORT + program], env=variables)
    end, cpu = map(float, said.split())
    return end - start, cpu


def main():
    # The first round fills the caches of bytecode, shaders and the engine.
    rounds = [(seconds_for(EMPTY_WINDOW), seconds_for(WORKBENCH)) for _ in range(1 + ROUNDS)][1:]
    print(f"Median of {ROUNDS} rounds")
    for clock, name in enumerate(("wall clock", "CPU time")):
        empty, ours = ([each[program][clock] for each in rounds] for program in (0, 1))
        ratios = [a / b for a, b in zip(ours, empty, strict=True)]
        print(
            f"{name:12}empty window {median(empty):.2f} s, drivable car {median(ours):.2f} s, "
            f"ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        )


if __name__ == "__main__":
    main()
