"""From the renderers that show a car to its body and its wheels."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from physics.car.vehicle import Vehicle
from physics.core.params import InputError
from physics.core.vectors import UP, ZERO, add, along, sub
from physics.parts.mass import Floats
from physics.parts.probes import bounds_of, probes_of
from workbench.meshes.looks import CarLooks, Piece, moved
from workbench.meshes.model import MOST_TRIANGLES
from workbench.meshes.wheels import split_wheels, wheels_at
from workbench.unity.renderers import Shown

_FARTHEST = 1e4  # m


class ImportedLooks:
    """Call it for the looks. Any thread may."""

    def __init__(
        self,
        own: Sequence[Shown],
        beside: Sequence[Shown],  # Not on the body, so they are shown only if they are wheels.
        vehicle: Vehicle,
        project: Path,
        is_on_ball: bool = False,
        is_partial: bool = False,  # Some of its meshes could not be read.
    ) -> None:
        self._own, self._beside, self._vehicle, self._project = own, beside, vehicle, project
        self._is_on_ball, self._is_partial = is_on_ball, is_partial
        self._lock = Lock()
        self._made: CarLooks | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process draws nothing."""
        return ImportedLooks, ((), (), Vehicle(), self._project)

    def __call__(self) -> CarLooks:
        with self._lock:
            if self._made is None:
                self._made = self._make()
                self._own = self._beside = ()  # They hold whole files.
            return self._made

    def _make(self) -> CarLooks:
        read, beside = _pieces(self._own), _pieces(self._beside)
        if not (pieces := list(read.values())):
            return CarLooks()
        pieces = self._near(self._on_ball(pieces) if self._is_on_ball else pieces)
        if wheels := self._vehicle.wheels:
            hubs = [(along(w.mount, UP, -w.bump_travel), w.radius) for w in wheels]
            body, found = wheels_at([*pieces, *beside.values()], hubs)
            found = tuple(replace(each, fitted_to=wheels[each.index or 0].radius) for each in found)
        else:
            body, found = split_wheels([*pieces, *beside.values()])
        body = tuple(piece for piece in body if piece not in beside.values())
        if not self._makes_a_body(body):
            return CarLooks()
        files = {each.geometry.file for each in (read | beside if found else read)}
        names = sorted({self._name_of(file) for file in files if file.name})
        return CarLooks(body, found, len(found) < len(wheels), tuple(names))

    @cached_property
    def _box(self) -> Floats:
        """The corners of the space that the colliders and the wheels take up."""
        bounds = bounds_of(probes_of(self._vehicle.colliders, ZERO))
        points = [add(bounds.centre, bounds.half_size), sub(bounds.centre, bounds.half_size)]
        points += [wheel.mount for wheel in self._vehicle.wheels]
        return np.array([np.min(points, axis=0), np.max(points, axis=0)])

    def _near(self, pieces: list[Piece]) -> list[Piece]:
        """Without a marker that hangs high above the car for a map's camera."""
        main = _extent([max(pieces, key=lambda piece: len(piece.mesh.triangles))])
        low, high = np.minimum(main[0], self._box[0]), np.maximum(main[1], self._box[1])
        margin = (high - low).max()
        return [
            piece
            for piece in pieces
            if (np.abs(_extent([piece]) - (low + high) / 2) <= (high - low) / 2 + margin).all()
        ]

    def _makes_a_body(self, pieces: Sequence[Piece]) -> bool:
        """Without its main mesh, a car is better shown by our body than by its lamps."""
        if not pieces:
            return False
        hubs = [wheel.mount for wheel in self._vehicle.wheels]
        if not self._is_partial:
            span = np.ptp(hubs, axis=0).max() if hubs else 0.0
            return bool(np.ptp(_extent(pieces), axis=0).max() >= 0.5 * span)
        wanted = 0.5 * np.ptp(hubs or self._box, axis=0)[::2]
        return any((np.ptp(each.points, axis=0)[::2] >= wanted).all() for each in pieces)

    def _on_ball(self, pieces: list[Piece]) -> list[Piece]:
        """A script puts the model on the ball, wherever the file has it."""
        ball, (low, high) = bounds_of(probes_of(self._vehicle.colliders, ZERO)), _extent(pieces)
        move = np.eye(4)
        move[:3, 3] = ball.centre - (low + high) / 2
        move[1, 3] = ball.centre.y - ball.half_size.y - low[1]
        return list(moved(pieces, move))

    def _name_of(self, file: Path) -> str:
        is_inside = file.resolve().is_relative_to(self._project)
        return file.resolve().relative_to(self._project).as_posix() if is_inside else file.name


def _pieces(shown: Sequence[Shown]) -> dict[Shown, Piece]:
    """Empty if they are too many to draw."""
    found, room = {}, MOST_TRIANGLES
    for each in shown:
        with suppress(InputError):
            piece = each.piece()
            if (room := room - len(piece.mesh.triangles)) < 0:
                return {}
            if len(piece.mesh.triangles) and (np.abs(piece.points) < _FARTHEST).all():
                found[each] = piece
    return found


def _extent(pieces: Sequence[Piece]) -> Floats:
    points = np.concatenate([piece.points for piece in pieces])
    return np.array([points.min(axis=0), points.max(axis=0)])
