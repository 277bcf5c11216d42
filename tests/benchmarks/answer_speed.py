"""Times an edit until the tests and the doctor have answered, beside commit 1c0a53f.

python -m tests.benchmarks.answer_speed FOLDER, which holds that commit. It needs a display.
"""

import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROUNDS = 5
PRESETS = ("sedan", "unity-default", "supercar", "arcade-supercar")
STATES = {"paused": True, "running": False}


def timed_edits(is_older):
    """In a process whose path leads to either tree. Each figure is wall and CPU seconds."""
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from ui.theme import apply_theme
    from ui.viewport import prepare_opengl
    from ui.window import launch
    from ui.window.main_window import Document, MainWindow
    from workbench import load

    def wait_until(condition):
        loop, timer = QEventLoop(), QTimer(interval=5)
        timer.timeout.connect(lambda: condition() and loop.quit())
        timer.start()
        loop.exec()

    def has_answered():
        tests = window.metrics.panel
        return tests and tests.status.text() == "Up to date" and window.doctor.findings.is_current

    def edit():
        mass = window.document.vehicle.rigidbody.mass
        start = time.perf_counter(), time.process_time()
        window.document.edit({"rigidbody.mass": mass + 1.0}, "Mass")
        assert not has_answered()
        wait_until(has_answered)
        assert not window.metrics.panel.runner.due
        return time.perf_counter() - start[0], time.process_time() - start[1]

    sys.setswitchinterval(launch.SWITCH_SECONDS)
    prepare_opengl()
    apply_theme(QApplication([]))
    window = MainWindow(Document(load(PRESETS[0])))
    window.asks_before_closing = False
    window.resize(1366, 768)
    window.show()
    (window if is_older else window.workspaces).show_dock("Tests")
    wait_until(has_answered)
    gc.freeze()  # As a launch does.
    figures = {}
    for preset in PRESETS:
        window.document.open(load(preset), None)
        wait_until(has_answered)
        for state, is_paused in STATES.items():
            window.live.set_paused(is_paused)
            figures[f"{preset}, {state}"] = edit()
        window.live.set_paused(True)
    window.close()
    return figures


def round_in(tree, age):
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-P", __file__, age]
        environment = os.environ | {"PYTHONPATH": str(tree), "WORKBENCH_HOME": home}
        return json.loads(subprocess.check_output(command, env=environment))


def main(older):
    ours = Path(__file__).parents[2]
    rounds = [(round_in(older, "--older"), round_in(ours, "--newer")) for _ in range(ROUNDS)]
    print(f"Medians of {ROUNDS} interleaved rounds; the wall clock needs an idle machine")
    for case in rounds[0][0]:
        line = f"{case:26}"
        for place, clock in enumerate(("wall", "CPU")):
            pairs = [(old[case][place], new[case][place]) for old, new in rounds]
            before, after = (median(each) for each in zip(*pairs, strict=True))
            ratio = median(new / old for old, new in pairs)
            line += f"  {clock} {before:5.2f} s to {after:5.2f} s, ratio {ratio:.2f}"
        print(line)


if __name__ == "__main__":
    if sys.argv[1] in ("--older", "--newer"):
        print(json.dumps(timed_edits(sys.argv[1] == "--older")))
    else:
        main(Path(sys.argv[1]).resolve())
