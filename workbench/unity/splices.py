"""Where in the opened file a new value goes: in its own place, or in an override."""

import re
from collections import defaultdict
from collections.abc import Mapping

from workbench.unity.document import REPAIR, Scalar, Splice, UnityObject
from workbench.unity.instances import ENTRIES, InstanceObject, source_guid, source_key

_LIST = re.compile(
    r"^(?P<indent> +)m_Modifications:(?:(?P<empty> *\[ *\])|\s*\n(?P<dash> *)- )", re.M
)
_REST_OF_LINE = re.compile(r"[^\r\n]*")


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
    added = "".join(line_end + indent + line for line in lines)
    if found["empty"]:
        return Splice(*found.span("empty"), added)
    # Indentation cannot tell where the list ends: a quoted text may close in the first column.
    inside = (s for path, s in record.properties.items() if path.startswith(ENTRIES))
    last_line = _REST_OF_LINE.match(text, max(scalar.end for scalar in inside))
    assert last_line
    return Splice(last_line.end(), last_line.end(), added)
