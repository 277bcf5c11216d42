"""What a user has made of a track's ground: edited materials, added patches, the lap's surface."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from math import hypot

import numpy as np

from physics.core.params import InputError
from physics.core.vectors import Vec3, add
from physics.world.ground import Form, GroundShape, Surface, Terrain, shape
from physics.world.materials import PhysicsMaterial
from workbench.tracks.track import FLAT_GROUND, Place, Track

MOST_PATCHES = 32
LONGEST_NAME = 40
PATCH_SIZE, PATCH_PITCH = 300.0, 330.0  # m
PATCH_ROW = -900.0  # Their z: well behind a car that is driven blind from the origin.


@dataclass(frozen=True)
class Patch:
    """A square of its own for a material, so that it takes no other's place."""

    surface: Surface  # As it was added, which is what Revert goes back to.
    spot: Vec3  # Where a car starts. Three quarters of the patch lie ahead.

    def shape(self, surface: int = 0) -> GroundShape:
        centre = add(self.spot, Vec3(0.0, 0.0, PATCH_SIZE / 4))
        return shape(Form.PATCH, centre, Vec3(PATCH_SIZE, 0.0, PATCH_SIZE), surface=surface)


@dataclass(frozen=True)
class Surfaces:
    track: Track = FLAT_GROUND
    patches: tuple[Patch, ...] = ()
    edits: tuple[tuple[str, PhysicsMaterial], ...] = ()  # Sorted by the surface's name.
    road: str = ""  # The surface of the lap's road. Empty for the track's own.

    @property
    def originals(self) -> dict[str, Surface]:
        """Without the edits: the track's own, and then the added ones."""
        added = (patch.surface for patch in self.patches)
        return {each.name: each for each in (*self.track.terrain.surfaces, *added)}

    @property
    def materials(self) -> dict[str, PhysicsMaterial]:
        edits = dict(self.edits)
        return {name: edits.get(name, each.material) for name, each in self.originals.items()}

    @property
    def terrain(self) -> Terrain:
        return _terrain_of(self)

    @property
    def layout(self) -> object:
        """What can be seen of them. Editing a material leaves it alone."""
        return self.track, self.patches, self.road

    @property
    def added_places(self) -> dict[str, Place]:
        return {p.surface.name: Place(p.surface.name, p.spot) for p in self.patches}

    @property
    def road_surface(self) -> str:
        terrain = self.track.terrain
        return self.road or terrain.surfaces[terrain.plane.surface if terrain.shapes else 0].name

    @property
    def takes_patches(self) -> bool:
        """A scene has no plane to lay them on."""
        return self.track.terrain.solids is None

    def place_on(self, name: str) -> Place | None:
        own = (place for place in self.track.places if place.surface.name == name)
        return self.added_places.get(name) or next(own, None)

    def with_material(self, name: str, material: PhysicsMaterial) -> "Surfaces":
        return self.with_materials({name: material})

    def with_materials(self, materials: Mapping[str, PhysicsMaterial]) -> "Surfaces":
        edits, originals = dict(self.edits) | dict(materials), self.originals
        for name, material in materials.items():
            if name in originals and material == originals[name].material:
                del edits[name]
        return replace(self, edits=tuple(sorted(edits.items())))

    def with_road(self, name: str) -> "Surfaces":
        if name and name not in self.originals:
            raise InputError(f"there is no surface called {name!r:.60}")
        return replace(self, road="" if name == Surfaces(self.track).road_surface else name)

    def with_patch(
        self, name: str, material: PhysicsMaterial, spot: Vec3 | None = None
    ) -> "Surfaces":
        """It comes last. A name that is taken gets a number."""
        if not self.takes_patches:
            raise InputError("a scene has no room for added surfaces; use the proving ground")
        if len(self.patches) >= MOST_PATCHES:
            raise InputError(f"there is room for {MOST_PATCHES} added surfaces; remove one first")
        taken = {
            each.casefold() for each in (*self.originals, *(p.name for p in self.track.places))
        }
        name = tidy_name(name)
        numbered = (f"{name[: LONGEST_NAME - 3]} {n}" if n > 1 else name for n in count(1))
        surface = Surface(next(n for n in numbered if n.casefold() not in taken), material)
        if spot is None or any(patch.spot == spot for patch in self.patches):
            spot = self._free_spot(surface)
        added = replace(self, patches=(*self.patches, Patch(surface, spot)))
        return added.with_material(surface.name, material)

    def without(self, name: str) -> "Surfaces":
        return Surfaces(
            self.track,
            tuple(patch for patch in self.patches if patch.surface.name != name),
            tuple(edit for edit in self.edits if edit[0] != name),
            "" if self.road == name else self.road,
        )

    def with_changes(self, before: "Surfaces", after: "Surfaces") -> "Surfaces":
        """Also what was added and edited between those two. No patch is taken away."""
        result, names = self, {name: name for name in self.originals}
        for patch in after.patches:
            name = patch.surface.name
            is_needed = name not in names and name == after.road != before.road
            if patch not in self.patches and (is_needed or patch not in before.patches):
                result = result.with_patch(name, patch.surface.material, patch.spot)
                names[name] = result.patches[-1].surface.name
        was, originals, ours, edits = before.materials, after.originals, result.materials, {}
        for name, material in after.materials.items():
            if name in names:
                old = vars(was.get(name, originals[name].material))
                changed = {key: value for key, value in vars(material).items() if value != old[key]}
                edits[names[name]] = replace(ours[names[name]], **changed)
        result = result.with_materials(edits)
        return result if after.road == before.road else result.with_road(names.get(after.road, ""))

    def _free_spot(self, surface: Surface) -> Vec3:
        terrain = self.track.terrain
        solids, taken = (*terrain.shapes[1:], *terrain.paint), {p.spot for p in self.patches}

        def is_free(spot: Vec3) -> bool:
            ours = Patch(surface, spot).shape()
            return spot not in taken and all(
                hypot(each.center.x - ours.center.x, each.center.z - ours.center.z)
                > each.reach + ours.reach
                for each in solids
            )

        row = (Vec3((n + 0.5) * PATCH_PITCH, terrain.plane.center.y, PATCH_ROW) for n in count(1))
        return next(filter(is_free, row))


def tidy_name(name: str) -> str:
    words = "".join(letter if letter.isprintable() else " " for letter in name).split()
    return " ".join(words)[:LONGEST_NAME].strip() or "Material"


@lru_cache(maxsize=8)  # Not kept with the surfaces, of which a drag leaves one a step on the tape.
def _terrain_of(surfaces: Surfaces) -> Terrain:
    own = surfaces.track.terrain
    if surfaces == Surfaces(surfaces.track):
        return own
    edits, added = dict(surfaces.edits), (patch.surface for patch in surfaces.patches)
    listed = [replace(s, material=edits.get(s.name, s.material)) for s in (*own.surfaces, *added)]
    shapes = list(own.shapes)
    if surfaces.road:
        road = [each.name for each in listed].index(surfaces.road)
        for index in _road_of(surfaces.track):
            shapes[index] = replace(shapes[index], surface=road)
    shapes += [patch.shape(n) for n, patch in enumerate(surfaces.patches, len(own.surfaces))]
    return replace(own, shapes=tuple(shapes), surfaces=tuple(listed))


@lru_cache(maxsize=4)
def _road_of(track: Track) -> list[int]:
    """The strips on the lap's line that have the plane's surface."""
    if not (lap := track.lap):
        return []
    return [
        index
        for index, each in enumerate(track.terrain.shapes)
        if each.form is Form.PATCH
        and each.surface == track.terrain.plane.surface
        and np.linalg.norm(lap.middle - each.center[::2], axis=1).min() <= lap.width / 2
    ]
