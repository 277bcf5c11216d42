"""The `workbench` command. Only opening the window imports Qt."""

import io
import os
import sys
from collections.abc import Sequence

from ui.cli.parser import parse
from workbench import DivergedError, InputError

CHECK_FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A console may lack a name's letters.
            stream.reconfigure(errors="backslashreplace")
    try:
        options = parse(sys.argv[1:] if arguments is None else arguments)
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
    except KeyboardInterrupt:
        return INTERRUPTED
    return CHECK_FAILED if passed is False else 0
