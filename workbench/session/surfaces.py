"""The ground's surfaces that both cars drive on, and their history. Every edit comes in here."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import perf_counter

from physics.core.params import InputError, checked, declared
from physics.world.materials import PhysicsMaterial
from workbench.session.document import MOST_UNDO_STEPS
from workbench.storage.surfaces_file import read_surfaces, store_changes, surfaces_path
from workbench.tracks.surfaces import Surfaces, tidy_name
from workbench.tracks.track import Track
from workbench.unity.materials import read_material


@dataclass(frozen=True)
class SurfacesStep:
    label: str
    surfaces: Surfaces
    time: float = field(default_factory=perf_counter)  # Orders it among the cars' steps.


class SurfacesDocument:
    """The user's own are stored after each edit. A saved run's stand in for them, and are not."""

    def __init__(self, track: Track) -> None:
        self._listeners: list[Callable[[], None]] = []
        self._read(track)

    def use_track(self, track: Track) -> None:
        """The history of edits starts afresh."""
        self.finish()
        self._read(track)
        self._notify()

    def _read(self, track: Track) -> None:
        self.problem = ""  # Why the user's own could not be read or stored.
        try:
            self.now = read_surfaces(surfaces_path(), track)
        except InputError as error:
            self.now, self.problem = Surfaces(track), f"Your surfaces were not read. {error}"
        self._stored = self.now
        self._selected = next(iter(self.now.originals))
        self.undo_steps: list[SurfacesStep] = []
        self.redo_steps: list[SurfacesStep] = []
        self._before_gesture: SurfacesStep | None = None
        self._set_aside: tuple[Surfaces, list[SurfacesStep], list[SurfacesStep]] | None = None

    def subscribe(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    @property
    def is_from_run(self) -> bool:
        return self._set_aside is not None

    @property
    def selected(self) -> str:
        names = self.now.originals
        return self._selected if self._selected in names else next(iter(names))

    @property
    def material(self) -> PhysicsMaterial:
        return self.now.materials[self.selected]

    @property
    def original(self) -> PhysicsMaterial:
        return self.now.originals[self.selected].material

    def select(self, name: str) -> None:
        self.finish()
        self._selected = name
        self._notify()

    def edit(self, name: str, value: object, *, final: bool = True) -> None:
        """A field of the selected surface. A drag makes one undo step, when `finish` ends it."""
        declaration = declared(PhysicsMaterial)[name]
        material = replace(self.material, **{name: checked(declaration, value, declaration.label)})
        edited = self.now.with_material(self.selected, material)
        self._become(edited, f"{declaration.label} of {self.selected}", final)

    def revert(self) -> None:
        name = self.selected
        self._become(self.now.with_material(name, self.original), f"Revert {name}")

    def set_road(self, name: str) -> None:
        self._become(self.now.with_road(name), "Circuit Surface")

    def duplicate(self) -> None:
        self._add(self.selected, self.material, "Duplicate")

    def remove(self) -> None:
        if (name := self.selected) in self.now.added_places:
            self._become(self.now.without(name), f"Remove {name}")

    def open(self, path: Path) -> None:
        """Selects a patch of the file's material: one that is there already, or else a new one.

        In a scene, the selected surface takes the file's values.
        """
        material, name = read_material(path).material, tidy_name(path.stem)
        self.use_own()
        if not self.now.takes_patches:
            self._become(self.now.with_material(self.selected, material), f"Open {name}")
            return
        for added in self.now.added_places:
            is_named = re.fullmatch(rf"{re.escape(name)}( \d+)?", added)
            if is_named and self.now.materials[added] == material:
                self.select(added)
                return
        self._add(name, material, "Open")

    def borrow(self, surfaces: Surfaces) -> None:
        """Drives on a saved run's, until `use_own`."""
        self.use_own()
        if surfaces != self.now:
            self._set_aside = self.now, self.undo_steps, self.redo_steps
            self.now, self.undo_steps, self.redo_steps = surfaces, [], []
            self._notify()

    def use_own(self) -> None:
        self.finish()
        if self._set_aside:
            (self.now, self.undo_steps, self.redo_steps), self._set_aside = self._set_aside, None
            self._notify()

    def finish(self) -> None:
        before, self._before_gesture = self._before_gesture, None
        if before and before.surfaces != self.now:
            self.undo_steps = [*self.undo_steps[1 - MOST_UNDO_STEPS :], before]
            self.redo_steps = []
            self._store()
        if before:
            self._notify()

    def cancel(self) -> None:
        """Puts back what was there before the drag."""
        before, self._before_gesture = self._before_gesture, None
        if before:
            self.now = before.surfaces
            self._notify()

    def undo(self) -> None:
        self.finish()
        self._move(self.undo_steps, self.redo_steps)

    def redo(self) -> None:
        self.finish()
        self._move(self.redo_steps, self.undo_steps)

    def _add(self, name: str, material: PhysicsMaterial, verb: str) -> None:
        added = self.now.with_patch(name, material)
        self._selected = added.patches[-1].surface.name
        self._become(added, f"{verb} {name}")

    def _become(self, surfaces: Surfaces, label: str, final: bool = True) -> None:
        self._before_gesture = self._before_gesture or SurfacesStep(label, self.now)
        self.now = surfaces
        (self.finish if final else self._notify)()

    def _move(self, source: list[SurfacesStep], destination: list[SurfacesStep]) -> None:
        if source:
            step, before = source.pop(), self.now.materials
            destination.append(SurfacesStep(step.label, self.now))
            self.now = step.surfaces
            changed = (n for n, each in self.now.materials.items() if each != before.get(n))
            self._selected = next(changed, self._selected)
            self._store()
            self._notify()

    def _store(self) -> None:
        if self.is_from_run:
            return
        try:
            store_changes(surfaces_path(), self._stored, self.now)
            self._stored, self.problem = self.now, ""
        except InputError as error:
            self.problem = f"These edits are not saved. {error}"

    def _notify(self) -> None:
        for listener in self._listeners:
            listener()
