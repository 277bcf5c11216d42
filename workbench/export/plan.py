"""What every export target takes, and what it gives."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from workbench.common.files import read_bytes, read_text
from workbench.common.outputs import check_output, write_output
from workbench.common.progress import Progress
from workbench.storage.applying import Applied, ApplyPlan
from workbench.unity import archive
from workbench.unity.diffs import ended
from workbench.unity.materials import Layout


class Options(NamedTuple):
    """A target reads those that concern it."""

    layout: Layout | None = None  # Of a new physic material. None leaves it to the car's project.
    reload: bool = False  # If the Unity file has changed, put the edits on top.
    overwrite: bool = False  # Write every value, even one that was changed in Unity.
    progress: Progress | None = None
    only: tuple[str, ...] | None = None  # The paths to write into a Unity file. None is all.


class Written(NamedTuple):
    backups: list[Path]
    applied: Applied | None = None


@dataclass(frozen=True)
class Export:
    """What an export will write. Planning one changes nothing."""

    files: Mapping[Path, bytes]
    notes: tuple[str, ...] = ()  # What the format cannot hold.
    unity_diff: str | None = None
    apply_plan: ApplyPlan | None = None  # If it goes into the file that the car came from.

    def diff(self) -> str:
        """Against the Unity file that the car came from, or else against what is overwritten."""
        if self.unity_diff is not None:
            return self.unity_diff
        lines: list[str] = []
        for path, data in self.files.items():
            if path.suffix.lower() == archive.SUFFIX:  # Asset by asset.
                old = archive.texts_in(read_bytes(path)) if path.is_file() else {}
                new = archive.texts_in(data)
            else:
                old = {path.name: read_text(path)} if path.is_file() else {}
                new = {path.name: data.decode()}
            for name, text in new.items():
                before, after = (re.findall(r".*\n|.+", t) for t in (old.get(name, ""), text))
                lines += difflib.unified_diff(before, after, f"a/{name}", f"b/{name}")
        return "".join(map(ended, lines))

    def write(self, *, force: bool = False) -> Written:
        if self.apply_plan:
            applied = self.apply_plan.write()
            return Written([applied.backup] if applied.backup else [], applied)
        for path in self.files:  # All first, so that a refusal leaves none of them written.
            check_output(path, path.suffix, force=force)
        backups = [write_output(path, data) for path, data in self.files.items()]
        return Written([backup for backup in backups if backup])
