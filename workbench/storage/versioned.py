"""Our own small JSON files, each of which names its format."""

from pathlib import Path
from typing import Any

from physics.core.params import InputError
from workbench.common.files import MEGABYTE, read_text
from workbench.common.trees import field, parse_json


class NewerFormatError(InputError):
    """A later release wrote it, and it is not ours to replace."""


def read_versioned(file: Path, known: int, limit: int = MEGABYTE) -> dict[str, Any]:
    tree: dict[str, Any] = parse_json(read_text(file, limit))
    if (version := field(tree, "format", int)) != known:
        cause = f"it has format {version}, and this version reads {known}"
        raise NewerFormatError(f"{cause}; upgrade") if version > known else InputError(cause)
    return tree
