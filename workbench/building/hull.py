"""The convex collider of a car that is made from a model."""

import numpy as np

from physics.core.vectors import Vec3
from physics.parts.chassis import Collider, Shape
from physics.parts.convex import corners_text, hull_round
from physics.parts.mass import Floats
from workbench.building.build import ground_clearance
from workbench.building.spec_sheet import SpecSheet

MOST_CORNERS = 100  # That makes at most 196 faces, and Unity allows a convex collider 255.
DIRECTIONS = 2000
LEAST_CLEARANCE = 0.7  # Of what a car from a spec sheet has.
OVERHANG_SLOPE = 0.06  # The floor rises beyond the axles, or the nose would dig in on braking.


def outermost(points: Floats) -> Floats:
    """The farthest in each of many directions, since the whole hull of a smooth body is slow."""
    if len(points) <= DIRECTIONS:
        return points
    steps = np.arange(DIRECTIONS)
    heights, turns = 1.0 - (2 * steps + 1) / DIRECTIONS, steps * np.pi * (3.0 - np.sqrt(5.0))
    across = np.sqrt(1.0 - heights**2)
    spiral = np.column_stack([across * np.cos(turns), heights, across * np.sin(turns)])
    in_cube = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-30)
    columns = np.ascontiguousarray(in_cube.T, np.float32)
    directions = np.vstack([spiral, np.eye(3), -np.eye(3)]).astype(np.float32)
    return np.asarray(points[np.unique([(each @ columns).argmax() for each in directions])])


def body_collider(points: Floats, sheet: SpecSheet) -> Collider:
    """The hull round points in the car's axes, with those that would scrape lifted."""
    overhangs = np.maximum(np.abs(points[:, 2]) - sheet.wheelbase / 2, 0.0)
    floor = LEAST_CLEARANCE * ground_clearance(sheet) + OVERHANG_SLOPE * overhangs
    lifted = np.column_stack([points[:, 0], np.maximum(points[:, 1], floor), points[:, 2]])
    corners = _fewer(hull_round(lifted).corners)
    low, high = corners.min(axis=0), corners.max(axis=0)
    centre = ((low + high) / 2).round(3) + 0.0
    size = Vec3(*(high - low).round(3).tolist())  # For the user who makes it a box.
    text = corners_text((corners - centre).round(3))
    return Collider(Shape.CONVEX, Vec3(*centre.tolist()), size=size, corners=text)


def _fewer(corners: Floats) -> Floats:
    """Adds the corner that is farthest outside the hull of those that it has, again and again."""
    if len(corners) <= MOST_CORNERS:
        return corners
    kept = corners[[*corners.argmin(axis=0), *corners.argmax(axis=0)]]
    while len(kept) < MOST_CORNERS and len(corners):
        hull = hull_round(kept)
        a, b, c = hull.corners[hull.faces.T]
        normals = np.cross(b - a, c - a)
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        outside = (corners @ normals.T - np.sum(a * normals, axis=1)).max(axis=1)
        kept, corners = np.vstack([kept, corners[outside.argmax()]]), corners[outside > 1e-3]
    return hull_round(kept).corners
