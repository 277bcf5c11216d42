"""Small operations on TOML tables that leave their comments in place."""

from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from physics.core.params import InputError

Table = MutableMapping[str, Any]


def text_in(table: Mapping[str, Any], key: str, default: str) -> str:
    if not isinstance(value := table.get(key, default), str):
        raise InputError(f"{key} is {value!r:.60}; use text in quotes")
    return value


def styled(value: Any) -> Any:
    """A vector stays on one line."""
    if isinstance(value, list):
        return [styled(row) for row in value]
    if not isinstance(value, dict):
        return value
    if list(value) == ["x", "y", "z"] and all(isinstance(v, int | float) for v in value.values()):
        return tomlkit.value(
            "{ "
            + ", ".join(f"{k} = {tomlkit.item(v).as_string()}" for k, v in value.items())
            + " }"
        )
    return {key: styled(member) for key, member in value.items()}


def update_table(table: Table, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    for key in old.keys() - new.keys():
        table.pop(key, None)
    for key, value in new.items():
        was, stored = old.get(key), table.get(key)
        if value == was:
            continue
        if isinstance(value, dict) and isinstance(stored, Mapping):
            update_table(table[key], was or {}, value)
        elif _same_rows(stored, value):
            for row, old_row, new_row in zip(table[key], was or [], value, strict=True):
                update_table(row, old_row, new_row)
        else:
            put(table, (key,), value)


def _same_rows(stored: object, rows: object) -> bool:
    if not (isinstance(stored, list) and isinstance(rows, list) and len(stored) == len(rows)):
        return False
    return all(isinstance(row, Mapping) for row in stored)


def has(table: Any, keys: tuple[str, ...]) -> bool:
    return not keys or (
        (isinstance(table, Mapping) and has(table.get(keys[0]), keys[1:])) and (keys[0] in table)
    )


def put(table: Table, keys: tuple[str, ...], value: Any) -> None:
    key, rest = keys[0], keys[1:]
    if rest and key in table:
        put(table[key], rest, value)
        return
    for inner in reversed(rest):
        value = {inner: value}
    plain_dict = type(table) is dict
    table[key] = value if plain_dict or isinstance(table, InlineTable) else styled(value)
