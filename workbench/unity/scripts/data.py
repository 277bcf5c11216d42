"""A component's stored values as the nested data that scripts are given."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from workbench.scripting.limits import MOST_ITEMS
from workbench.scripting.stored_values import unpacked
from workbench.scripting.world import Data, Reference
from workbench.unity.document import UnityObject

_STEP = re.compile(r"Array\.data\[(\d{1,18})\]|(Array\.size)|([^.]+)")
_SIZE = -1
_OF_UNITY = (
    *("m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset"),
    *("m_PrefabParentObject", "m_PrefabInternal", "m_GameObject", "m_EditorHideFlags"),
)
Resolve = Callable[[int, str], Reference]  # From a file id and a GUID, which may be empty.


def data_of(source: UnityObject, resolve: Resolve) -> Mapping[str, Data]:
    tree: dict[Any, Any] = {}
    for path, scalar in source.properties.items():
        steps = [int(i) if i else _SIZE if size else key for i, size, key in _STEP.findall(path)]
        if not steps or steps[0] in _OF_UNITY:
            continue
        table = tree
        for step in steps[:-1]:
            if isinstance(packed := table.setdefault(step, {}), str):
                table[step] = dict(enumerate(unpacked(packed)))  # An instance overrides a row.
            table = table[step]
        table[steps[-1]] = scalar.text
    return {key: _data(value, resolve) for key, value in tree.items() if isinstance(key, str)}


def _data(value: Any, resolve: Resolve) -> Data:
    if isinstance(value, str):
        return value
    if "fileID" in value and value.keys() <= {"fileID", "guid", "type"}:
        return resolve(_whole(value["fileID"]), str(value.get("guid", "")).lower())
    if not all(isinstance(key, int) for key in value):
        return {str(key): _data(member, resolve) for key, member in value.items()}
    size = _whole(value[_SIZE]) if _SIZE in value else max(value, default=-1) + 1
    rows: list[Data] = []
    for index in range(min(size, MOST_ITEMS + 1)):
        # Unity lengthens an array with copies of its last row.
        row = _data(value[index], resolve) if index in value else rows[-1] if rows else ""
        rows.append(row)
    return rows


def _whole(text: object) -> int:
    return int(text) if isinstance(text, str) and re.fullmatch(r"-?[0-9]{1,20}", text) else 0
