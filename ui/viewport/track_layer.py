"""The layers of a user's scene: what is solid to the eye, and then its glass."""

from itertools import pairwise

import numpy as np

from ui.viewport.batch_buffers import BatchBuffer
from ui.viewport.detail import Chooser
from ui.viewport.gl import GL
from ui.viewport.gpu import Program
from ui.viewport.layers import Frame, translucent
from ui.viewport.models.batches import Whole
from ui.viewport.models.materials import Cover, Material
from ui.viewport.models.scenery import SceneryModel
from ui.viewport.transforms import placement

EXACT_SPANS = 2.0  # How far round the car nothing is simplified, in its diagonals.


class TrackLayer:
    def __init__(self) -> None:
        self._programs: dict[bool, Program] = {}
        self._chooser = Chooser()
        # Rows of a material, a first triangle, their number, a first placement and their number.
        self._runs = np.zeros((0, 5), np.int64)

    def draw(self, frame: Frame) -> None:
        if not (model := frame.scene.scenery):
            return
        car, view = frame.scene.cars[0], frame.view
        exact = car.centre, EXACT_SPANS * float(np.linalg.norm(car.proportions.size))
        chunks, levels = self._chooser.choose(
            model, frame.to_screen, view.eye, frame.pixel_size, exact, frame.triangles
        )
        self._runs, places = _runs(model, chunks, levels)
        frame.buffers.bound(model.batches).set_placements(model.placements[places])
        self.draw_cover(frame, Cover.OPAQUE)
        GL.glDisable(GL.GL_CULL_FACE)  # Leaves and fences are single sheets.
        self.draw_cover(frame, Cover.CUT_OUT)
        GL.glEnable(GL.GL_CULL_FACE)

    def draw_cover(self, frame: Frame, cover: Cover) -> None:
        if not (model := frame.scene.scenery):
            return
        materials = model.batches.materials
        is_wanted = np.array([each.cover is cover for each in materials], bool)
        if not len(runs := self._runs[is_wanted[self._runs[:, 0]]]):
            return
        if (cuts := cover is Cover.CUT_OUT) not in self._programs:
            self._programs[cuts] = Program("track.vert", "track.frag", *["CUT_OUT"] * cuts)
        program, buffer = self._programs[cuts], frame.buffers.bound(model.batches)
        frame.use(program, placement(model.origin, np.eye(3)), farthest=frame.view.far)
        runs = runs[runs[:, 0].argsort(kind="stable")]
        edges = np.flatnonzero(np.diff(runs[:, 0], prepend=-1, append=-1)).tolist()
        for first, end in pairwise(edges):
            _draw_runs(runs[first:end], materials[runs[first, 0]], program, buffer)


class TrackGlassLayer:
    def __init__(self, track: TrackLayer) -> None:
        self._track = track

    def draw(self, frame: Frame) -> None:
        with translucent():
            self._track.draw_cover(frame, Cover.BLENDED)


def _runs(model: SceneryModel, chunks: Whole, levels: Whole) -> tuple[Whole, Whole]:
    """Copies of one level of one shape are drawn together. Also the placements that they count."""
    shapes, places = model.shapes[chunks], model.places[chunks]
    merged, copied = np.flatnonzero(places == 0), np.flatnonzero(places)
    kinds = shapes[copied] * model.errors.shape[1] + levels[copied]
    order = kinds.argsort(kind="stable")
    _, firsts, numbers = np.unique(kinds[order], return_index=True, return_counts=True)
    leaders = np.concatenate([merged, copied[order[firsts]]])
    copies = np.vstack([np.tile((0, 1), (len(merged), 1)), np.column_stack([1 + firsts, numbers])])
    runs, owners = model.batches.runs_of(shapes[leaders], levels[leaders])
    return np.hstack([runs, copies[owners]]), np.append(0, places[copied[order]])


def _draw_runs(runs: Whole, material: Material, program: Program, buffer: BatchBuffer) -> None:
    program.use(plain=material.picture is None)
    buffer.bind_picture(material.picture)
    if len(merged := runs[runs[:, 3] == 0]):
        buffer.start_at(0)
        buffer.draw_many(merged[:, 1], merged[:, 2])
    for _, first, count, start, copies in runs[runs[:, 3] > 0].tolist():
        buffer.start_at(start)
        buffer.draw(first, count, copies)
