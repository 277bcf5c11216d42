"""A car as the inspector shows it: the values that its scripts set, and the fields they use."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from physics.car import paths
from physics.car.overrides import is_override
from physics.car.scripted import as_started
from physics.car.vehicle import Vehicle
from physics.core.params import Field, InputError
from workbench.scripting.build import Findings, Overwrite, with_settings
from workbench.scripting.field_types import is_curve
from workbench.scripting.overwritten import findings_of

_ROW = re.compile(r"\.(?:\d+|all|\*)(?=\.|$)")


def _and_above(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition(".")[0]


class InForce:
    def __init__(self, stored: Vehicle) -> None:
        self.stored = stored

    @cached_property
    def findings(self) -> Findings:
        return findings_of(self.stored)

    @cached_property
    def vehicle(self) -> Vehicle:
        """A value that scripts only add to, or replace at times, stays the stored one."""
        replaced = {p: each for p, each in self.findings.overwritten.items() if each.is_always}
        if not replaced:
            return self.stored
        started, values = as_started(self.stored), dict[str, Any]()
        for path, each in replaced.items():
            with suppress(InputError, IndexError):
                is_told = each.value is not None
                values[path] = each.value if is_told else paths.values_at(started, path)[0]
        return with_settings(self.stored, values)

    @cached_property
    def layout(self) -> object:
        """All that decides which rows are shown and locked, without any value."""
        found = self.findings
        origins = {p: (o.where, o.sources, o.is_always) for p, o in found.overwritten.items()}
        return found.used_fields, origins, self.stored.code is None

    @cached_property
    def _under(self) -> dict[str, dict[str, Overwrite]]:
        found: dict[str, dict[str, Overwrite]] = {}
        for path, each in self.findings.overwritten.items():
            for above in _and_above(path):
                found.setdefault(above, {})[path] = each
        return found

    def overwrites_at(self, path: str) -> dict[str, Overwrite]:
        """At or under a path, which may select several wheels."""
        found: dict[str, Overwrite] = {}
        with suppress(InputError):
            for each in paths.expanded(self.stored, path) if self._under else ():
                found |= self._under.get(each, {})
        return found

    def is_locked(self, path: str) -> bool:
        """Whether no change at the path would do anything, on any wheel or axis."""
        always = {p for p, each in self.overwrites_at(path).items() if each.is_always}
        if not always:
            return False
        field = paths.field_at(self.stored, path)
        return all(
            not always.isdisjoint(_and_above(leaf))
            for each in paths.expanded(self.stored, path)
            for value in paths.values_at(self.stored, each)
            for leaf in paths.leaves(value, field, f"{each}.")
        )

    @cached_property
    def _used(self) -> frozenset[str]:
        found = self.findings
        sources = (path for each in found.overwritten.values() for path in each.sources)
        used = {_ROW.sub("", path) for path in (*found.used_fields, *sources)}
        return frozenset(above for path in used for above in _and_above(path))

    def is_listed(self, field: Field, path: str) -> bool:
        """A script's field is if it can reach physics in any row, or if no source can tell."""
        if not path.startswith("scripts."):
            return True
        if field.spec.hidden or is_override(path):
            return False
        return self.stored.code is None or _ROW.sub("", path) in self._used

    def has_row(self, path: str) -> bool:
        """Whether the field and all above it are listed. A curve is one row."""
        if not path.startswith("scripts."):
            return True
        fields = paths.fields_along(self.stored, path)
        pairs = zip(reversed(fields), _and_above(path), strict=True)
        return not any(map(is_curve, fields[:-1])) and all(self.is_listed(*each) for each in pairs)
