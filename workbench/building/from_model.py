"""A car that has a model's wheels and body."""

from dataclasses import dataclass, replace
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from physics.core.params import InputError
from physics.core.vectors import Vec3, clamp
from physics.parts.mass import Floats
from physics.parts.wheel import MOST_WHEELS
from workbench.building.build import Hub, build_car, compromises, usual_hubs
from workbench.building.feels import CHARACTERS, Feel
from workbench.building.hull import body_collider, outermost
from workbench.building.orientation import pose_of, turned
from workbench.building.spec_sheet import LIMITS, UNITS, SpecSheet, Units, spec_sheet
from workbench.cars.car import Car
from workbench.cars.model_link import ModelLink
from workbench.common.files import blaming
from workbench.common.rounding import significant
from workbench.meshes.wheels import Split
from workbench.storage.linked_model import pieces_of, taken_apart, with_link

USUAL_TRACK, USUAL_TRACKS = 1.55, (1.2, 2.2)  # m
NEARLY = 1.3  # A kart that is only a little too small stays a kart.
MISTAKEN_UNITS = (0.01, 100.0, 0.1, 10.0, 0.001, 1000.0, 0.0254)
# Where no wheels are found, as shares of the body's length and width.
WHEELBASE_SHARE, TRACK_SHARE = 0.6, 0.82
_UNSURE = "No name in the model says which end is the front; turn it if it drives backwards."


@dataclass(frozen=True, eq=False)
class Posed:
    """A model that stands upright and faces +Z, in its file's units."""

    file: Path
    rotation: Vec3
    split: Split
    corners: Floats  # The body's outermost points.
    middle: Floats  # Between the wheels, on the ground.
    wheelbase: float
    track_width: float
    notes: tuple[str, ...]


class Fitted(NamedTuple):
    """All that is settled before the car is built."""

    posed: Posed
    sheet: SpecSheet
    link: ModelLink
    hubs: list[Hub]
    notes: list[str]


def posed_model(file: Path, turn: float = 0.0, up: str | None = None) -> Posed:
    """`turn` is in degrees about the vertical, from the way that the model is found to face."""
    if not isfinite(turn):
        raise InputError(f"the turn is {turn:g}; use degrees, such as 180")
    pieces = pieces_of(file := file.resolve())
    with blaming(file.name):
        if not pieces:
            raise InputError("it holds no mesh")
        pose = pose_of(pieces, up)
        body, wheels = split = taken_apart(pieces, rotation := turned(pose.rotation, turn))
        if turn % 180.0 and not wheels and taken_apart(pieces, pose.rotation)[1]:
            raise InputError(f"turned by {turn:g}°, its wheels do not roll forward; use 0 or 180")
        hubs = np.array([wheel.hub for wheel in wheels])
        corners = outermost(np.concatenate([piece.points for piece in body] or [hubs]))
        notes = [] if pose.is_sure or turn else [_UNSURE]
        if wheels:
            middle, wheelbase, track = _stance_of(hubs, [wheel.radius for wheel in wheels])
        else:
            low, high = corners.min(axis=0), corners.max(axis=0)
            middle = np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
            wheelbase, track = WHEELBASE_SHARE * (high - low)[2], TRACK_SHARE * (high - low)[0]
            notes.insert(0, "No four round wheels were found in the model, so it gets plain ones.")
        if not (np.ptp(corners[:, 0]) < 4.0 * track and 0.3 * track < wheelbase < 12.0 * track):
            raise InputError("it is too long or too wide to be one car; export one alone")
    return Posed(file, rotation, split, corners, middle, wheelbase, track, tuple(notes))


def _stance_of(hubs: Floats, radii: list[float]) -> tuple[Floats, float, float]:
    middle = (hubs.min(axis=0) + hubs.max(axis=0)) / 2
    middle[1] = np.mean(hubs[:, 1] - radii)
    across = np.abs(hubs[:, 0] - middle[0])
    if len(hubs) > MOST_WHEELS or across.min() < 0.4 * across.max() < across.max() - 2 * max(radii):
        raise InputError(f"it has {len(hubs)} wheels, as several vehicles would; export one alone")
    return middle, float(np.ptp(hubs[:, 2])), float(2 * across.mean())


def fitted(
    posed: Posed, feel: Feel, *, scale: float | None = None, units: Units = UNITS, **given: Any
) -> Fitted:
    """A wheelbase or a track width scales the model to it, and the two together stretch it."""
    wheelbase, track = given.pop("wheelbase", None), given.pop("track_width", None)
    has_wheels, notes = bool(posed.split[1]), list(posed.notes)
    if scale and wheelbase is not None and has_wheels:
        raise InputError("the scale and the wheelbase both set the model's size; give one")
    scale = _scale_for(posed, scale, wheelbase, track, notes)
    wheelbase = significant(scale * posed.wheelbase, 4) if wheelbase is None else wheelbase
    across = track / posed.track_width if track and has_wheels else scale
    track = significant(scale * posed.track_width, 4) if track is None else track
    typical = CHARACTERS[feel]
    bulk = abs(wheelbase * track / (typical.wheelbase * typical.track_width)) ** 1.5
    sizes = {"wheelbase": wheelbase, "track_width": track, "likely_mass": typical.mass * bulk}
    sheet = spec_sheet(feel, units=units, **sizes, **given)
    scales = np.array([significant(each, 7) for each in (across, scale, scale)])
    position, hubs = -scales * posed.middle, usual_hubs(sheet)
    if has_wheels:
        places = ((scales * w.hub + position, scale * w.radius) for w in posed.split[1])
        hubs = [Hub(Vec3(*(at.round(4) + 0.0).tolist()), round(r, 3)) for at, r in places]
    else:
        position[1] += 0.6 * hubs[0].radius
    shift = Vec3(*(position.round(5) + 0.0).tolist())
    link = ModelLink(posed.file, posed.rotation, Vec3(*scales.tolist()), shift)
    return Fitted(posed, sheet, link, hubs, notes + compromises(sheet))


def _scale_for(
    posed: Posed,
    scale: float | None,
    wheelbase: float | None,
    track: float | None,
    notes: list[str],
) -> float:
    if scale is not None:
        if not 1e-9 <= scale <= 1e9:
            raise InputError(f"the scale is {scale:g}; use a factor above 0, such as 0.01")
        return scale
    if wheelbase is not None:
        return wheelbase / posed.wheelbase
    if track is not None:
        return track / posed.track_width
    if (likely := _likely_scale(posed)) != 1.0:
        notes.append(
            f"The model's wheelbase is {posed.wheelbase:.3g} m and its track "
            f"{posed.track_width:.3g} m, so it was scaled by {likely:g}."
        )
    return likely


def _likely_scale(posed: Posed) -> float:
    """1 for any size that a car can have."""
    sizes = {"wheelbase": posed.wheelbase, "track_width": posed.track_width}
    least = max(LIMITS[name][0] / size for name, size in sizes.items())
    most = min(LIMITS[name][1] / size for name, size in sizes.items())
    if least <= 1.0 <= most:
        return 1.0
    if 1.0 / NEARLY < (nearest := clamp(1.0, 1.01 * least, 0.99 * most)) < NEARLY:
        return significant(nearest, 3)
    low, high = (track / posed.track_width for track in USUAL_TRACKS)
    mistaken = (each for each in MISTAKEN_UNITS if max(least, low) <= each <= min(most, high))
    usual = clamp(USUAL_TRACK / posed.track_width, 1.01 * least, 0.99 * most)
    return next(mistaken, significant(usual, 3))


def car_from(fit: Fitted) -> Car:
    corners = fit.posed.corners * fit.link.scale + fit.link.position
    car = build_car(fit.sheet, fit.hubs)
    car = car.with_values({"colliders": [body_collider(corners, fit.sheet)]})
    return with_link(replace(car, name=fit.link.file.stem), fit.link)
