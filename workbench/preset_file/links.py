"""How a preset or a run names another file.

A link is relative to the file that holds it. One that is written in the user's presets folder
starts with `~/` if it leads into the home folder, and only one to another drive is absolute.
"""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from physics.core.params import InputError
from workbench.common.folders import presets_folder, user_folder
from workbench.preset_file.toml_tables import text_in


def linked_file(table: Mapping[str, Any], name: str, suffixes: Sequence[str], preset: Path) -> Path:
    """Applying writes to a source, so a preset must not be able to aim at any other kind."""
    link = text_in(table, "file", "")
    if "\0" in link or Path(link).suffix.lower() not in suffixes:
        raise InputError(f"{name}.file is {link!r:.100}; name a {' or '.join(suffixes)} file")
    _require_known_share(link, preset)
    is_in_home = link.startswith("~/")
    file = Path.home().resolve() / link[2:] if is_in_home else preset.resolve().parent / link
    return Path(os.path.normpath(file))


def link_to(file: Path, preset: Path) -> str:
    """Relative, so that a copy of both is linked to the copy, and no user's name is in it."""
    folder, home = preset.resolve().parent, Path.home().resolve()
    if folder == presets_folder().resolve() and file.is_relative_to(home):
        return f"~/{file.relative_to(home).as_posix()}"
    with suppress(ValueError):  # No relative path leads to another drive on Windows.
        link = Path(os.path.relpath(file, folder)).as_posix()
        return f"./{link}" if link.startswith("~/") else link
    _require_known_share(str(file), preset)
    return file.as_posix()


def _require_known_share(link: str, preset: Path) -> None:
    """Windows signs the user in to any server that a path names, and a file may be anyone's."""
    if sys.platform != "win32" or not link.replace("\\", "/").startswith(("//", "/??/")):
        return
    share, here = PureWindowsPath(link).drive, preset.resolve()
    is_beside = share and share.lower() == PureWindowsPath(here).drive.lower()
    if not (is_beside or here.is_relative_to(user_folder().resolve())):
        raise InputError(
            f"it links to the network path {link!r:.100}; keep it on that share or, if you trust "
            f"the server, in your presets folder"
        )
