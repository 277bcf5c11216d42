"""Loads SDL, for sound and gamepads. The app runs without it."""

import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

STANDARD_ERROR = 2


def start_sdl(subsystem: str) -> Any:
    """The sdl2 module with a subsystem such as AUDIO started, or None where that cannot be done."""
    with hushed():
        try:
            import sdl2  # Slow, and not needed until the car runs.
        except (ImportError, RuntimeError, OSError):
            return None
        sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
        return None if sdl2.SDL_InitSubSystem(getattr(sdl2, f"SDL_INIT_{subsystem}")) else sdl2


@contextmanager
def hushed() -> Iterator[None]:
    """PySDL2 warns of its own binaries, and ALSA writes to standard error of each missing card."""
    with warnings.catch_warnings(action="ignore"), ExitStack() as undo:
        with suppress(OSError):  # A program started with no console has no standard error.
            kept = os.dup(STANDARD_ERROR)
            undo.callback(os.close, kept)
            undo.callback(os.dup2, kept, STANDARD_ERROR)
            nowhere = os.open(os.devnull, os.O_WRONLY)
            undo.callback(os.close, nowhere)
            os.dup2(nowhere, STANDARD_ERROR)
        yield
