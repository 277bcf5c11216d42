"""The name of an exported script's class, which Unity wants to be its file's."""

import re
from collections.abc import Iterator

_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "abstract as base bool break byte case catch char checked class const continue decimal "
        "default delegate do double else enum event explicit extern false finally fixed float for "
        "foreach goto if implicit in int interface internal is lock long namespace new null object "
        "operator out override params private protected public readonly ref return sbyte sealed "
        "short sizeof stackalloc static string struct switch this throw true try typeof uint ulong "
        "unchecked unsafe ushort using virtual void volatile while",
    )
)


def class_name_for(file_stem: str, source: str) -> str:
    """The file's name where C# allows it: it may not be a keyword, or a name that the code uses."""
    name = re.sub(r"[^A-Za-z0-9_]", "", file_stem)
    # What follows a dot, and an enum's members, cannot be mistaken for the class.
    code = re.sub(r'//.*|"[^"\n]*"|(?<=enum )(\w+) \{.*|\.\w+', r" \1", source)
    if name.isidentifier() and name not in _KEYWORDS and not re.search(rf"\b{name}\b", code):
        return name
    name = name.lstrip("0123456789_")
    return f"{name[:1].upper()}{name[1:]}Handling"


def renaming_notes(class_name: str, file_stem: str) -> Iterator[str]:
    if class_name != file_stem:
        yield f"The class is {class_name}. Before Unity 2022.2, rename what is exported to match."
