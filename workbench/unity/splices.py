"""Where in the opened file a new value goes: in its own place, or in an override."""

import re
from collections import defaultdict
from collections.abc import Mapping

from workbench.unity.document import REPAIR, Scalar, Splice, UnityObject
from workbench.unity.instances import InstanceObject, source_guid, source_key

# The key, then either an empty list or the lines of the entries.
_LIST = re.compile(
    r"^(?P<indent> +)m_Modifications:(?:(?P<empty> *\[ *\])|"
    r"(?=[ \t]*\r?\n(?P<dash> *)- )[ \t]*(?:(?:\r?\n)+(?P=indent)[- ][^\r\n]*)+)",
    re.M,
)


def splices_for(texts: Mapping[Scalar, str]) -> list[Splice]:
    splices = []
    added: defaultdict[UnityObject, list[str]] = defaultdict(list)
    for scalar, text in texts.items():
        seen, path, places = scalar.seen_in, scalar.property_path, [scalar]
        if isinstance(seen, InstanceObject):
            record = seen.instance.record
            # Unity 4 rebuilds its copy from the prefab, so the copy alone would not last.
            places = [copy] if seen.is_copy and (copy := seen.source.find(path)) else []
            if entry := seen.entries.get(path):
                places.append(record.require(f"{entry}.value"))
            else:
                added[record] += _entry(record, seen.target, path, text)
        splices += [Splice(place.start, place.end, text) for place in places]
    return splices + [_appended(record, lines) for record, lines in added.items()]


def _entry(record: UnityObject, target: int, path: str, text: str) -> list[str]:
    kind = record.require(f"{source_key(record)}.type").integer()
    return [
        f"- target: {{fileID: {target}, guid: {source_guid(record)}, type: {kind}}}",
        f"  propertyPath: {path}",
        f"  value: {text}",
        "  objectReference: {fileID: 0}",
    ]


def _appended(record: UnityObject, lines: list[str]) -> Splice:
    text = record.file.text
    found = _LIST.search(text, record.start, record.end)
    if not found:
        raise record.error(f"this instance has no list of m_Modifications to add to; {REPAIR}")
    line_end = "\r\n" if text.endswith("\r\n", 0, found.start()) else "\n"
    indent = found["dash"] or found["indent"]
    start = found.start("empty") if found["empty"] else found.end()
    return Splice(start, found.end(), "".join(line_end + indent + line for line in lines))
