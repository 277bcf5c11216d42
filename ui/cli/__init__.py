"""The `workbench` command. Only opening the window imports Qt."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ui.cli.streams import note, prepare_streams

CHECK_FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
# New objects between collections. Python's 700 would have it look over the imports many times.
YOUNG_OBJECTS = 100_000


def _complain(text: str) -> None:
    note(f"workbench: {text}")


def main(
    arguments: Sequence[str] | None = None, complain: Callable[[str], None] = _complain
) -> int:
    """With no arguments it takes the process's own, and the process is to end after it."""
    if arguments is None:
        gc.set_threshold(YOUNG_OBJECTS)
    try:
        return _run(sys.argv[1:] if arguments is None else arguments, complain)
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        if arguments is None:  # Python now waits for the workers, and Ctrl+C would break into that.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            gc.freeze()  # Or it would spend a fifth of a short command freeing what is left.


def main_without_console() -> int:
    """`workbench-window`, which a shortcut starts. Nobody would see what it prints."""

    def complain(text: str) -> None:
        from ui.cli.window import show_complaint

        _complain(text)
        show_complaint(text)

    if not sys.argv[1:]:  # Or file dialogs would open in the install, or in the disk's root.
        os.chdir(Path.home())
    return main(complain=complain)


def _run(arguments: Sequence[str], complain: Callable[[str], None]) -> int:
    # Imported here, so that Ctrl+C during these slow imports is answered too.
    from ui.cli.parser import parse
    from workbench import DivergedError, InputError

    prepare_streams()
    try:
        options = parse(arguments)
        passed = options.handler(options)
    except (InputError, DivergedError) as error:
        complain(" ".join(str(error).splitlines()))
        return BAD_INPUT if isinstance(error, InputError) else CHECK_FAILED
    except MemoryError:
        complain("out of memory; use a smaller file or a shorter run")
        return BAD_INPUT
    return CHECK_FAILED if passed is False else 0
