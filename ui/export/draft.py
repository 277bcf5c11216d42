"""A car's edits on their way into a Unity file, and those of them that are chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ui.export.overwritten import Overwritten, overwritten_in
from workbench import Car
from workbench.common.progress import Progress
from workbench.export.formats import plan_export
from workbench.export.plan import Export
from workbench.session.saved_scripts import check_saved_scripts
from workbench.session.scripts import compile_scripts
from workbench.storage.applying import ApplyPlan, plan_apply, plan_override
from workbench.unity.overrides import Override


class Draft(NamedTuple):
    """All of a car's edits, on their way into its own file or a copy of that."""

    car: Car
    path: Path
    export: Export
    plan: ApplyPlan
    overwritten: Mapping[str, Overwritten]  # By path.
    donor: Car | None = None  # If the edits are another car's tune.


class Chosen(NamedTuple):
    export: Export | None  # None if no change to the file is ticked.
    scenes: Sequence[ApplyPlan] = ()

    @property
    def diff(self) -> str:
        own = self.export.diff() if self.export else ""
        return own + "".join(plan.patch.diff for plan in self.scenes)


def draft_of(car: Car, path: Path, progress: Progress) -> Draft:
    check_saved_scripts(car)
    export = plan_export(car, path, progress=progress)
    plan = export.apply_plan or plan_apply(car, progress)
    if plan.is_stale:  # The window may be about to take this new import.
        compile_scripts(plan.tuned)
    return Draft(car, path, export, plan, overwritten_in(car, plan))


def with_notes(draft: Draft, notes: Sequence[str]) -> Draft:
    return draft._replace(export=replace(draft.export, notes=(*notes, *draft.export.notes)))


def chosen_from(
    draft: Draft, only: list[str] | None, overrides: list[Override], progress: Progress
) -> Chosen:
    """`only` is None for every change."""
    export = draft.export if only is None else None
    if only:
        export = plan_export(draft.car, draft.path, only=tuple(only), progress=progress)
    return Chosen(export, plan_override(draft.car, overrides) if overrides else ())
