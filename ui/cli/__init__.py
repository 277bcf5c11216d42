"""The `workbench` command. Only opening the window imports Qt."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from threading import Timer
from traceback import walk_stack
from types import FrameType

CHECK_FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
RETRY_SECONDS = 0.02


def main(arguments: Sequence[str] | None = None) -> int:
    """With no arguments it takes the process's own, and the process is to end after it."""
    if arguments is None and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        if arguments is None:  # Python now waits for the workers, and Ctrl+C would break into that.
            signal.signal(signal.SIGINT, signal.SIG_IGN)


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Waits while LLVM is at work: its callbacks would print the exception, and carry on."""
    modules = (each.f_globals.get("__name__") or "" for each, _ in walk_stack(frame))
    if not any(name.startswith("llvmlite.binding") for name in modules):
        raise KeyboardInterrupt
    Timer(RETRY_SECONDS, signal.raise_signal, [number]).start()


def _run(arguments: Sequence[str]) -> int:
    # Imported here, so that Ctrl+C during these slow imports is answered too.
    from ui.cli.parser import parse
    from workbench import DivergedError, InputError

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A console may lack a name's letters.
            stream.reconfigure(errors="backslashreplace")
    try:
        options = parse(arguments)
        passed = options.handler(options)
        sys.stdout.flush()
    except (InputError, DivergedError) as error:
        print("workbench:", " ".join(str(error).splitlines()), file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else CHECK_FAILED
    except MemoryError:
        print("workbench: out of memory; use a smaller file or a shorter run", file=sys.stderr)
        return BAD_INPUT
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return CHECK_FAILED if passed is False else 0
