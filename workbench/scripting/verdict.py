"""Who drives a car, what had to be guessed, and what would make its scripts drive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from workbench.scripting.checks import Checks
from workbench.scripting.remarks import Remark, Where


class DrivenBy(StrEnum):
    SCRIPTS = auto()
    BUILT_IN = auto()  # With values that were read or entered.
    GUESS = auto()  # Our controller stands in for scripts that did not run.


@dataclass(frozen=True)
class Verdict:
    driven_by: DrivenBy
    headline: str  # "Driven by your Kart.cs", or what stands in and why.
    checks: Checks  # Of whatever drives, with the car's values as they are.
    where: Where = field(default_factory=Where)  # Of the cause, if the headline names one.
    bindings: Mapping[str, str] = field(default_factory=dict)  # Each control's source.
    guesses: tuple[Remark, ...] = ()  # All of these affect the handling.
    warnings: tuple[Remark, ...] = ()  # Such as a callback that never fires.


@dataclass(frozen=True)
class Suggestion:
    label: str  # Such as "Treat `raceStarted` as true".
    values: Mapping[str, bool | int | float | str]  # For `with_values` or `--set`.
    checks: Checks  # With those values.
