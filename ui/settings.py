"""What the window remembers from one start to the next."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QSettings

from workbench import InputError
from workbench.common.files import MEGABYTE, read_bytes, read_text, write_bytes
from workbench.common.folders import user_folder

LARGEST = 4 * MEGABYTE
# Qt rebuilds whatever a value that starts with @ describes, and older PySide unpickles objects.
# An escape or a quote could hide the @, so only the plain forms that Qt itself writes may stay.
_START = r'(?=@(?:ByteArray|Invalid|Point|Rect|Size|String)\(|@@|\\\\|[^@\\"\s])'
_VALUE = rf'[ \t]*+(?:"(?:{_START}(?:[^"\\]|\\.)++)?"|{_START}(?:[^",;\\]|\\.)*+)?[ \t]*+'
_PLAIN_LINE = re.compile(
    rf'[ \t]*+(?:\[[^]"\\;]*+\][ \t]*+|(?:[^="\\;]|\\[^="])++={_VALUE}(?:,{_VALUE})*+)?(?:;.*)?',
    re.ASCII,
)


def settings() -> QSettings:
    path = user_folder() / "settings.ini"
    with suppress(OSError):
        status = path.stat()
        if not _made_plain(path, status.st_mtime_ns, status.st_size):
            path = Path(os.devnull)
    return QSettings(str(path), QSettings.Format.IniFormat)


@lru_cache(maxsize=1)
def _made_plain(path: Path, *_version: int) -> bool:
    """Rewrites the file as UTF-8 without its other lines. False if it cannot be made safe."""
    try:
        lines = re.split(r"\r\n|\r|\n", read_text(path, LARGEST))
        plain = "\n".join(filter(_PLAIN_LINE.fullmatch, lines)).encode()
        if plain != read_bytes(path, LARGEST).replace(b"\r\n", b"\n"):
            write_bytes(path, plain)
    except InputError:
        with suppress(OSError):  # The window must open, and remember what it is told from now on.
            path.replace(path.with_suffix(".damaged"))
        return not path.exists()
    return True
