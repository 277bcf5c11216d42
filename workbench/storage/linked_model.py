"""A car that was made from a model file wears that model."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from physics.core.params import InputError
from physics.core.vectors import Vec3, axes_of, from_euler
from workbench.cars.car import Car
from workbench.cars.model_link import ModelLink
from workbench.meshes.looks import CarLooks, Piece, WheelLooks, moved
from workbench.meshes.model import MOST_TRIANGLES, ImportSettings
from workbench.meshes.reading import read_model
from workbench.meshes.wheels import Split, split_wheels
from workbench.unity.assets import GuidIndex
from workbench.unity.graphics import Graphics

FEWEST_WHEELS = 4  # Fewer that are found by shape are taken for part of the body.
_Stamp = tuple[tuple[int, int], ...]


def pieces_of(file: Path) -> tuple[Piece, ...]:
    """As Unity would show them, with the materials of the project that the file lies in."""
    return _read(file, _stamp(file))


def _stamp(file: Path) -> _Stamp:
    found = []
    for each in (file, file.with_name(f"{file.name}.meta")):
        with suppress(OSError):
            found.append((each.stat().st_mtime_ns, each.stat().st_size))
    return tuple(found)


@lru_cache(maxsize=2)  # A model is read to make a car, and again at once to draw it.
def _read(file: Path, stamp: _Stamp) -> tuple[Piece, ...]:
    found, triangles = [], Counter[bool]()
    for piece in Graphics(GuidIndex(file.parent)).model_pieces(file):
        found.append(piece)
        triangles[is_far := _is_for_afar(piece)] += len(piece.mesh.triangles)
        if triangles[is_far] > MOST_TRIANGLES:
            raise InputError(f"{file.name}: a car may have {MOST_TRIANGLES:,} triangles")
    pieces = [piece for piece in found if not _is_for_afar(piece)] or found
    return tuple(piece for piece in pieces if len(piece.mesh.triangles))


def _is_for_afar(piece: Piece) -> bool:
    """By this name, Unity shows a mesh only at a distance."""
    return bool(re.search(r"_LOD[1-9]$", piece.name))


def taken_apart(pieces: Sequence[Piece], rotation: Vec3) -> Split:
    """Once turned by these Euler angles."""
    matrix = np.eye(4)
    matrix[:3, :3] = np.transpose(axes_of(from_euler(rotation))).round(12)
    body, wheels = split_wheels(turned := moved(pieces, matrix))
    return (body, wheels) if len(wheels) >= FEWEST_WHEELS else (turned, ())


def looks_of(link: ModelLink, split: Split) -> CarLooks:
    """Its wheels follow none of a car's yet."""
    scaling = np.diag([*link.scale, 1.0])
    placing = scaling.copy()
    placing[:3, 3] = link.position
    wheels = tuple(
        WheelLooks(
            moved(wheel.pieces, scaling),
            Vec3(*(placing @ (*wheel.hub, 1.0))[:3].tolist()),
            wheel.radius * link.scale.y,
        )
        for wheel in split[1]
    )
    return CarLooks(moved(split[0], placing), wheels, not wheels, (link.file.name,))


@dataclass(frozen=True)
class ModelLooks:
    """The meshes are not read until the car is drawn."""

    link: ModelLink
    mounts: tuple[Vec3, ...]
    stamp: _Stamp  # So that a file that has changed is other looks.

    def __call__(self) -> CarLooks:
        return self._looks

    @cached_property
    def _looks(self) -> CarLooks:
        from scipy.optimize import linear_sum_assignment  # Slow to import.

        try:
            looks = looks_of(self.link, taken_apart(pieces_of(self.link.file), self.link.rotation))
        except InputError:
            return CarLooks()
        hubs = np.reshape([wheel.hub for wheel in looks.wheels], (-1, 3))
        mounts = np.reshape(self.mounts, (-1, 3))
        away = np.sum((hubs[:, None] - mounts)[..., ::2] ** 2, axis=2)
        indices = dict(zip(*(each.tolist() for each in linear_sum_assignment(away)), strict=True))
        wheels = (replace(wheel, index=indices.get(i)) for i, wheel in enumerate(looks.wheels))
        return replace(looks, wheels=tuple(wheels))


def with_link(car: Car, link: ModelLink) -> Car:
    mounts = tuple(wheel.mount for wheel in car.vehicle.wheels)
    return replace(car, model_file=link, looks=ModelLooks(link, mounts, _stamp(link.file)))


def with_model(car: Car) -> Car:
    """If its file cannot be read, the car keeps our body and says why."""
    if not (link := car.model_file):
        return car
    cause = f"{link.file.name} is missing; put it back, or correct model_file.file in the preset"
    try:
        if os.path.isfile(link.file):  # noqa: PTH113 - It never raises.
            read_model(link.file, ImportSettings())
            return with_link(car, link)
    except InputError as error:
        cause = str(error).replace(str(link.file), link.file.name)
    return replace(car, model_file=replace(link, problem=f"A generic body is shown. {cause}."))
