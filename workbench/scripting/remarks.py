"""What the compiler says about a place in a script."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple


class Where(NamedTuple):
    file: str = ""  # From the project's folder, with forward slashes.
    line: int = 0

    def __str__(self) -> str:
        name = PurePosixPath(self.file).name
        return f"{name}:{self.line}" if self.line else name


@dataclass(frozen=True)
class Remark:
    what: str
    why: str
    where: Where = Where()
    pin: str = ""  # The path that would give it a value.

    def __str__(self) -> str:
        return f"{self.where}: " * bool(self.where.file) + f"{self.what} {self.why}"


class ScriptError(Exception):
    """Broken syntax, a limit, or C# that is not supported."""

    def __init__(self, what: str, why: str, where: Where = Where()) -> None:  # noqa: B008
        super().__init__(what, why, where)
        self.remark = Remark(what, why, where)

    def __str__(self) -> str:
        return str(self.remark)


class LimitError(Exception):
    """The whole compile stops."""

    def __init__(self, remark: Remark) -> None:
        super().__init__(remark)
        self.remark = remark
