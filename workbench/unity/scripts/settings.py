"""The project settings that scripts can notice: input, layers and the editor's version."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from physics.core.params import InputError
from workbench.common.files import MEGABYTE
from workbench.scripting.limits import MOST_FILE_BYTES, MOST_ITEMS
from workbench.scripting.remarks import Remark, Where
from workbench.scripting.world import Reference
from workbench.unity.document import UnityFile
from workbench.unity.script_files import ScriptFiles
from workbench.unity.scripts.data import data_of

_VERSION = re.compile(rb"m_EditorVersion: *([\w.]{1,40})")
_HANDLING = re.compile(rb"activeInputHandler: *([012])")
_NEW_INPUT = re.compile(rb"enableNativePlatformBackendsForNewInputSystem: *1")
_NO_OLD_INPUT = re.compile(rb"disableOldInputManagerSupport: *1")
_ACTIONS = re.compile(rb"com\.unity\.input\.settings\.actions: *\{[^{}]*?guid: *(\w{32})")


def script_settings(files: ScriptFiles) -> dict[str, Any]:
    """Fields of a `World`. What is absent or cannot be read is left to its default."""

    def read(name: str) -> bytes:
        return files.read(f"ProjectSettings/{name}", 4 * MEGABYTE) or b""

    found: dict[str, Any] = {}
    if (axes := _axes(files)) is not None:
        found["axes"] = axes
    if isinstance(layers := _setting(read("TagManager.asset"), "layers"), list):
        found["layers"] = tuple(name if isinstance(name, str) else "" for name in layers[:32])
    if isinstance(tags := _setting(read("TagManager.asset"), "tags"), list):
        found["tags"] = tuple(tag for tag in tags if isinstance(tag, str))
    if version := _VERSION.search(read("ProjectVersion.txt")):
        found["unity_version"] = version[1].decode()
    player = read("ProjectSettings.asset")
    if handling := _HANDLING.search(player):
        found["input_handling"] = int(handling[1])
    elif _NEW_INPUT.search(player):  # Before 2020.2.
        found["input_handling"] = 1 if _NO_OLD_INPUT.search(player) else 2
    if actions := _ACTIONS.search(read("EditorBuildSettings.asset")):
        found["actions"] = actions[1].decode().lower()
    return found


def _axes(files: ScriptFiles) -> list[Any] | Remark | None:
    where = Where("ProjectSettings/InputManager.asset")
    stored = files.read(where.file, MOST_FILE_BYTES + 1) or b""
    if len(stored) > MOST_FILE_BYTES:
        return Remark("The file", f"is over {MOST_FILE_BYTES >> 20} MB", where)
    if not isinstance(axes := _setting(stored, "m_Axes"), list):
        return None
    if len(axes) > MOST_ITEMS:
        return Remark("The file", f"has over {MOST_ITEMS:,} axes", where)
    return [axis for axis in axes if isinstance(axis, dict)]


def _setting(stored: bytes, key: str) -> object:
    with suppress(InputError):
        for manager in UnityFile(Path(), data=stored or b" ").objects.values():
            return data_of(manager, lambda file_id, guid: Reference()).get(key)
    return None
