"""Standard output and standard error, made to behave alike on every system."""

import errno
import io
import os
import sys
from typing import TextIO


def prepare_streams() -> None:
    """What is piped is UTF-8 with its line ends left alone, so that a diff applies."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # Windows gives a program with no console no streams.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")  # A console may lack a name's letters.


def say(text: str, end: str = "\n") -> None:
    _write(sys.stdout, text + end)


def note(text: str) -> None:
    _write(sys.stderr, text + "\n")


def _write(stream: TextIO, text: str) -> None:
    """A reader such as `head` may close the pipe. Windows calls that an invalid argument."""
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, stream.fileno())
        os.close(nowhere)
