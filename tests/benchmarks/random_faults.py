"""What random_use.py watches for: exceptions, stalls, and writes outside its folder."""

import faulthandler
import os
import sys
import threading
import time
import traceback
from collections import Counter, deque
from pathlib import Path

from tests.places import ROOT

LAST_ACTIONS = 12
SAMPLE_SECONDS = 0.1
HANG_SECONDS = 120
LIBRARY_FINDERS = "ldconfig", "gcc", "cc", "ld", "objdump"  # What ctypes asks where SDL is.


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
