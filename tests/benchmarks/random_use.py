"""Uses the window at random, and reports every exception, crash and stall. Linux only.

    python tests/benchmarks/random_use.py --seed 1 --seconds 600 sedan --compare supercar
    python tests/benchmarks/random_use.py --project GAME Assets/Race.unity --car Player --track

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
import threading
import time
import traceback
from collections import Counter, deque
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parents[2]
SCREEN = "-screen 0 1366x768x24"
LAST_ACTIONS = 12
SAMPLE_SECONDS = 0.1
HANG_SECONDS = 120
LIBRARY_FINDERS = "ldconfig", "gcc", "cc", "ld", "objdump"  # What ctypes asks where SDL is.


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


class Report:
    """Prints each fault as it comes, so that a crash loses none."""

    def __init__(self, options):
        self.seed, self.faults, self.actions = options.seed, Counter(), Counter()
        self.last = deque(maxlen=LAST_ACTIONS)
        self._log = (options.inside / "actions.log").open("w", buffering=1)
        self._began = time.monotonic()

    def did(self, kind, details):
        self.actions[kind] += 1
        self.last.append(f"{time.monotonic() - self._began:7.1f} s  {kind} {details}")
        print(self.last[-1], file=self._log)

    def fault(self, title, place, details):
        self.faults[place] += 1
        if self.faults[place] == 1:
            told = f"\n== {title}, with seed {self.seed}", details.rstrip(), "After:", *self.last
            print(*told, sep="\n", flush=True)

    def exception(self, kind, error, trace):
        place = f"{kind.__name__} at {_innermost(traceback.extract_tb(trace))}"
        self.fault("EXCEPTION", place, "".join(traceback.format_exception(kind, error, trace)))
        traceback.clear_frames(trace)  # As the app does: a painter must not live on in them.

    def catch_exceptions(self):
        sys.excepthook = self.exception
        threading.excepthook = sys.unraisablehook = lambda hook: self.exception(
            hook.exc_type, hook.exc_value, hook.exc_traceback
        )


def _innermost(stack):
    ours = [each for each in stack if "site-packages" not in each.filename] or stack
    return f"{Path(ours[-1].filename).name}:{ours[-1].lineno}" if ours else "no line"


class Stalls:
    """The time between two beats of the window's thread. Another thread notes where it was."""

    def __init__(self, report, options):
        self._report, self._options = report, options
        self.longest, self._samples, self._last = (0.0, 0.0, 0.0), Counter(), self._clocks()
        self.ended = threading.Event()
        threading.Thread(target=self._sample, daemon=True).start()

    @staticmethod
    def _clocks():
        return time.monotonic(), time.thread_time(), time.process_time()

    def beat(self):
        now, samples = self._clocks(), self._samples
        spent = wall, own, whole = [new - old for new, old in zip(now, self._last, strict=True)]
        self.longest = tuple(map(max, self.longest, spent))
        self._last, self._samples = now, Counter()
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        if (min(wall, whole) if self._options.busy else wall) > self._options.stall:
            stack = _usual_stack(samples)
            lines = "".join(f"  {file}:{line} in {name}\n" for file, line, name in stack)
            title = f"STALL of {wall:.2f} s (CPU: {own:.2f} s its own, {whole:.2f} s in all)"
            self._report.fault(title, f"stall at {now[0]:.1f}", lines or "  No stack was caught.")

    def _sample(self):
        while not self.ended.wait(SAMPLE_SECONDS):
            if time.monotonic() - self._last[0] > SAMPLE_SECONDS:
                frames = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident])
                stack = [
                    (frame.f_code.co_filename.removeprefix(f"{ROOT}/"), line, frame.f_code.co_name)
                    for frame, line in frames
                ]
                self._samples[tuple(reversed(stack))] += 1


def _usual_stack(samples):
    """The calls that at least a third of the samples were in."""
    stack, enough = (), samples.total() / 3
    while True:
        deeper = Counter()
        for each, count in list(samples.items()):
            if each[: len(stack)] == stack and len(each) > len(stack):
                deeper[each[: len(stack) + 1]] += count
        if not deeper or max(deeper.values()) < enough:
            return stack
        stack = deeper.most_common(1)[0][0]


def keep_inside(folder, report):
    """Refuses, as a fault, any write outside the folder and any other program."""

    def is_allowed(path):
        if isinstance(path, int):
            return True
        path = Path(os.path.realpath(os.fsdecode(path)))
        return (
            folder in (path, *path.parents) or "__pycache__" in path.parts or path.match("/dev/*")
        )

    def check(event, arguments):
        if event == "open":
            is_bad = arguments[2] & (os.O_WRONLY | os.O_RDWR) and not is_allowed(arguments[0])
        elif event in ("os.rename", "os.remove", "os.rmdir"):
            is_bad = not all(map(is_allowed, arguments[: 2 if event == "os.rename" else 1]))
        elif event == "subprocess.Popen":
            is_bad = Path(arguments[0]).name not in (Path(sys.executable).name, *LIBRARY_FINDERS)
        else:
            return
        if is_bad:
            told = f"{event} {arguments[:2]}"
            report.fault("ESCAPE", told, told + "\n" + "".join(traceback.format_stack(limit=12)))
            raise PermissionError(told)

    sys.addaudithook(check)


def use_window(options):
    """In the app's own process, started as the command line starts it."""
    from PySide6.QtCore import QTimer
    from random_user import RandomUser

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
        app = [sys.executable, Path(__file__).resolve(), *arguments, "--inside", folder]
        command = ["xvfb-run", "-a", "-s", SCREEN, "env", f"TMPDIR={folder}/tmp", *app]
        status = subprocess.call(command, cwd=folder / "files", env=kept | variables)
        if status and not (folder / "ended").exists():
            print(f"\n== CRASH or hang, with seed {options.seed}: the exit status was {status}")
            with suppress(FileNotFoundError):
                print(*(folder / "actions.log").read_text().splitlines()[-LAST_ACTIONS:], sep="\n")
    return bool(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
