"""The tags that a number carries to wherever it flows."""

from dataclasses import dataclass
from enum import Enum, auto

from workbench.scripting.remarks import Remark, Where


class Severity(Enum):
    """What it means if the value reaches physics."""

    GUESS = auto()  # Its type's default stands in.
    EXCEPTION = auto()  # Unity would end the callback there.
    FAILURE = auto()  # The scripts cannot drive.
    NOTE = auto()


@dataclass(frozen=True)
class Doubt:
    remark: Remark
    severity: Severity = Severity.GUESS
    owner: str = ""  # A script that does not run yet, and might settle it.


@dataclass(frozen=True)
class Read:
    """Of a script's member. A pin, or a control that is bound to it, takes its place."""

    name: str
    owner: str = ""  # The key of the component that has it.
    is_field: bool = True


@dataclass(frozen=True)
class Written:
    """To one of the car's fields, or to a port."""

    path: str
    where: Where
