"""A value that differs between a Unity file and a car, and the sentences that tell of one."""

from dataclasses import dataclass, is_dataclass
from typing import Any

from physics.car.paths import plain


@dataclass(frozen=True)
class Change:
    """None stands for a component or a row that one side lacks."""

    path: str  # In the car. For a row that the car has lost, in the file.
    old: Any  # The file's.
    new: Any  # The car's.
    reason: str = ""  # Why it is not written, or why writing it may not be enough.


def left_out_text(change: Change) -> str:
    if change.new is None:
        return f"The file keeps its own {change.path}: {change.reason}."
    if not _is_group(change.new):
        what = f"{change.path} = {shown(change.new)}"
    else:
        what = f"the {'added' if change.old is None else 'changes to'} {change.path}"
    return f"The file cannot hold {what}: {change.reason}."


def conflict_text(change: Change) -> str:
    if any(value is None or _is_group(value) for value in (change.old, change.new)):
        return f"{change.path} is not the same in Unity as here"
    return f"{change.path} is {shown(change.old)} in Unity and {shown(change.new)} here"


def _is_group(value: object) -> bool:
    return isinstance(value, tuple) or is_dataclass(value)


def shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else repr(plain(value))
