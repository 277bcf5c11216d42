"""Names that a file may have on every system."""

import re


def is_device(name: str) -> bool:
    """Windows keeps these names for devices, whatever extension follows."""
    return bool(re.fullmatch(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?", name, re.IGNORECASE))


def file_stem(name: str) -> str:
    """What to propose for a file that holds something of this name."""
    stem = re.sub(r"[^\w -]", "_", name)
    return f"_{stem}" if is_device(stem) else stem
