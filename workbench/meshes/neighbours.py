"""Finding an image or a material library that a model names."""

from contextlib import suppress
from pathlib import Path, PureWindowsPath


def file_beside(model: Path, named: str) -> Path | None:
    """An absolute path is another machine's, or even a server's, so only its last name counts."""
    given = PureWindowsPath(named)
    places = [Path(folder, given.name) for folder in ("", "Textures", f"{model.stem}.fbm")]
    for place in [*([] if given.anchor else [Path(*given.parts)]), *places] if given.name else []:
        with suppress(OSError, ValueError):
            for suffix in (place.suffix, place.suffix.lower(), place.suffix.upper()):
                if (file := model.parent / place.with_suffix(suffix)).is_file():
                    return file
    return None
