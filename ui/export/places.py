"""The file that an export proposes."""

import re
import unicodedata
from pathlib import Path

from ui.files.recent import recent_folder
from ui.settings import settings
from workbench import Car
from workbench.common.file_names import is_device
from workbench.export.formats import Format

LONGEST_NAME = 60
_LAST_FOLDER = "export/folder"
_ENDINGS = {"csharp": "Handling", "extras": "Extras", "unity": "Tuned"}


def unity_name(name: str) -> str:
    """A C# identifier, since a script's file must have the name of its class."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    joined = "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", plain))
    is_allowed = joined[:1].isalpha() and not is_device(joined)
    return (joined if is_allowed else f"Car{joined}")[:LONGEST_NAME]


def proposed_file(car: Car, kind: Format) -> Path:
    """An asset goes beside the car's prefab. A package is imported, so it stays out of Assets."""
    source = car.source.file if car.source else None
    suffix = source.suffix if source and kind.needs_source else kind.suffixes[0]
    folder = last_folder()
    if source and source.parent.is_dir() and kind.key not in ("package", "preset"):
        # The last folder may be in another game's project.
        is_beside = kind.needs_source or _project_of(source) or _project_of(folder)
        folder = source.parent if is_beside else folder
    elif kind.key == "package":
        folder = _project_of(source or folder) or _project_of(folder) or folder
    return folder / f"{unity_name(car.name)}{_ENDINGS.get(kind.key, '')}{suffix}"


def last_folder() -> Path:
    stored = settings().value(_LAST_FOLDER)
    if isinstance(stored, str) and Path(stored).is_dir():
        return Path(stored)
    return recent_folder()


def remember_folder(file: Path) -> None:
    settings().setValue(_LAST_FOLDER, str(file.absolute().parent))


def _project_of(path: Path) -> Path | None:
    return next((each.parent for each in (path, *path.parents) if each.name == "Assets"), None)
