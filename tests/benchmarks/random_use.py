"""Uses the window at random, and reports every exception, crash and stall. Linux only.

    python -m tests.benchmarks.random_use --seed 1 --seconds 600 sedan --compare supercar
    python -m tests.benchmarks.random_use --project GAME Assets/Race.unity --car Player --track

The app runs on an X server of its own, in a temporary home, on a copy of the project. A seed fixes
the choices, but what they hit also depends on how far the app's threads have got.
"""

import argparse
import faulthandler
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from tests.benchmarks.random_faults import (
    HANG_SECONDS,
    LAST_ACTIONS,
    Report,
    Stalls,
    keep_inside,
)
from tests.places import ROOT

SCREEN = "-screen 0 1366x768x24"


def options_of(arguments):
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument(
        "first", nargs="?", default="sedan", help="A: a preset, or a project's file"
    )
    parser.add_argument("--car", help="which car, in a file with several")
    parser.add_argument("--compare", help="B: a preset, or a file of one car; else a copy of A")
    parser.add_argument("--project", type=Path, help="the folder that the files are in")
    parser.add_argument("--track", nargs="?", const="", help="a scene; by default A's own")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--stall", type=float, default=1.0, help="the longest frame, in seconds")
    parser.add_argument("--busy", action="store_true", help="judge stalls by the app's CPU time")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    return parser.parse_args(arguments)


def use_window(options):
    """In the app's own process, started as the command line starts it."""
    from PySide6.QtCore import QTimer

    from tests.benchmarks.random_user import RandomUser
    from ui import cli
    from ui.window.main_window import MainWindow

    def located(name):
        return str(file) if (file := options.inside / "project" / name).is_file() else name

    def begin(window):
        if not options.compare:
            window.session.pin()
        stalls = Stalls(report, options)
        beats = QTimer(window, interval=20)
        beats.timeout.connect(stalls.beat)
        beats.start()
        user = RandomUser(window, options.inside, options.seed, report.did, mouse_and_keys.stdin)
        user.start(options.seconds, then=lambda: signal.raise_signal(signal.SIGTERM))
        keep_inside(options.inside, report)
        watched.append((stalls, user))

    def build_and_use(window, *arguments):
        build(window, *arguments)
        report.catch_exceptions()
        window.live.started.connect(lambda: QTimer.singleShot(0, window, lambda: begin(window)))

    faulthandler.enable()
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)  # Each beat puts it off.
    report, watched, build = Report(options), [], MainWindow.__init__
    MainWindow.__init__ = build_and_use
    arguments = [located(options.first)]
    if options.compare:
        arguments += ["--compare", located(options.compare)]
    if options.car:
        arguments += ["--car", options.car]
    if options.track is not None:
        arguments += ["--track", located(options.track or options.first)]
    with subprocess.Popen(["xdotool", "-"], stdin=subprocess.PIPE, text=True) as mouse_and_keys:
        if status := cli.main(arguments):
            return status
    stalls, user = watched[0]
    stalls.ended.set()
    print(f"\nSeed {options.seed}: {report.actions.total()} actions", dict(report.actions))
    print("Seen:", ", ".join(sorted(user.seen)))
    print(
        "Longest frame: {:.2f} s. Most CPU in one: {:.2f} s its own, {:.2f} s in all.".format(
            *stalls.longest
        )
    )
    print("Faults:", dict(report.faults) or "none")
    (options.inside / "ended").touch()
    return bool(report.faults)


def main(arguments):
    options = options_of(arguments)
    if options.inside:
        return use_window(options)
    compile_first = "from physics.sim.engine import warm_up; warm_up()"  # Or it would seem to hang.
    subprocess.run([sys.executable, "-c", compile_first], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        if options.project:
            unused = shutil.ignore_patterns(".git", "Library", "Temp")
            shutil.copytree(options.project, folder / "project", ignore=unused)
        for each in ("files/kart", "tmp"):
            (folder / each).mkdir(parents=True)
        shutil.copy(ROOT / "tests/data/unity/Kart.prefab", folder / "files/kart")
        shutil.copy(ROOT / "tests/data/format-1.hwrun", folder / "files")
        kept = {
            k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "WAYLAND_", "QT_"))
        }
        variables = {
            "HOME": str(folder),
            "XDG_CACHE_HOME": str(user_cache_path()),  # It may hold the engine.
            "WORKBENCH_HOME": str(folder / "home"),
            "PYTHONPATH": str(ROOT),
            "SDL_AUDIODRIVER": "dummy",
        }
        app = [sys.executable, "-m", __spec__.name, *arguments, "--inside", folder]
        command = ["xvfb-run", "-a", "-s", SCREEN, "env", f"TMPDIR={folder}/tmp", *app]
        status = subprocess.call(command, cwd=folder / "files", env=kept | variables)
        if status and not (folder / "ended").exists():
            print(f"\n== CRASH or hang, with seed {options.seed}: the exit status was {status}")
            with suppress(FileNotFoundError):
                print(*(folder / "actions.log").read_text().splitlines()[-LAST_ACTIONS:], sep="\n")
    return bool(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
