"""The layers of what stands on the ground: props, the faces of signs, and distant hills."""

from functools import cache
from math import cos, sin

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPainter

from ui.viewport.gl import GL
from ui.viewport.gpu import MeshBuffer, Program, Texture
from ui.viewport.layers import Frame
from ui.viewport.mesh import Mesh, joined, rectangle, sheet
from ui.viewport.transforms import placement
from workbench.tracks.scenery import Sign

ROW_PIXELS, ATLAS_WIDTH = 96, 1152
GUTTER = 16  # Keeps one face out of the next when they are shrunk, in pixels.
HAZE = (0.80, 0.86, 0.92)  # As in daylight.glsl.
HILLS_DISTANCE = 0.55  # Of the furthest that is seen, and just inside the ground's edge.


class PropLayer:
    def __init__(self) -> None:
        self._program = Program("prop.vert", "prop.frag")
        self._props, self._hills = MeshBuffer(), MeshBuffer()

    def draw(self, frame: Frame) -> None:
        if (ground := frame.scene.ground).terrain.is_scene:
            return
        frame.use(self._program, np.eye(4), haze_distance=frame.haze_distance, sunlit=1.0)
        frame.draw_in_view(self._props, ground.props.solids)
        around = placement(frame.ground_below, ground.plane.axes, HILLS_DISTANCE * frame.view.far)
        frame.use(self._program, around, haze_distance=1e30, sunlit=0.0)
        self._hills.draw(_hills())


@cache
def _hills() -> Mesh:
    """Two ranges, seen from the middle of a ring of radius 1."""
    random, turn, ranges = np.random.default_rng(3), np.linspace(0.0, 2 * np.pi, 181), []
    for radius, height, colour in ((0.9, 0.022, (0.55, 0.67, 0.68)), (1.0, 0.05, (0.6, 0.7, 0.81))):
        waves = np.array([3, 5, 8, 13, 23, 37])[:, None]
        ridge = (np.sin(waves * turn + 7.0 * random.random(waves.shape)) / waves**0.8).sum(axis=0)
        y = np.array([0.0 * turn, height * (1.0 + 0.8 * ridge).clip(0.1)])
        points = np.stack(np.broadcast_arrays(np.sin(turn), y, np.cos(turn)), axis=-1)
        colours = np.array([np.add(HAZE, colour) / 2, colour])[:, None]
        ranges.append(sheet(radius * points, (0.0, 1.0, 0.0), colours))
    return joined(ranges)


class SignLayer:
    def __init__(self) -> None:
        self._program, self._buffer = Program("sign.vert", "sign.frag"), MeshBuffer()
        self._texture = Texture()
        self._signs: tuple[Sign, ...] = ()
        self._faces = joined([])

    def draw(self, frame: Frame) -> None:
        if not (signs := frame.scene.ground.props.signs):
            return
        if signs is not self._signs:
            self._signs, (self._faces, atlas) = signs, _lettered(signs)
            self._texture.fill(atlas)
        self._texture.bind()
        frame.use(self._program, np.eye(4), haze_distance=frame.haze_distance)
        self._buffer.draw(self._faces)
        GL.glBindTexture(GL.GL_TEXTURE_2D, 0)


def _lettered(signs: tuple[Sign, ...]) -> tuple[Mesh, QImage]:
    """The faces, whose detail is their place in the picture, and the picture."""
    cells: dict[tuple[str, str, str, int], QRect] = {}
    x = y = GUTTER
    places = []
    for sign in signs:
        width = min(round(ROW_PIXELS * sign.width / sign.height), ATLAS_WIDTH - 2 * GUTTER)
        if (look := (sign.text, sign.paper, sign.ink, width)) not in cells:
            if x + width + GUTTER > ATLAS_WIDTH:
                x, y = GUTTER, y + ROW_PIXELS + 2 * GUTTER
            cells[look], x = QRect(x, y, width, ROW_PIXELS), x + width + 2 * GUTTER
        places.append(cells[look])
    atlas = QImage(ATLAS_WIDTH, y + ROW_PIXELS + GUTTER, QImage.Format.Format_RGBX8888)
    atlas.fill(Qt.GlobalColor.gray)
    with QPainter(atlas) as painter:
        for (text, paper, ink, _), cell in cells.items():
            painter.fillRect(cell.adjusted(-GUTTER, -GUTTER, GUTTER, GUTTER), paper)
            painter.setFont(_font_to_fill(cell, text))
            painter.setPen(ink)
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
    faces = [_face(sign, cell, atlas) for sign, cell in zip(signs, places, strict=True)]
    return joined(faces), atlas


def _font_to_fill(cell: QRect, text: str) -> QFont:
    font = QFont()
    font.setBold(True)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    font.setPixelSize(size := round(0.85 * cell.height()))
    room = 0.9 * cell.width() / max(QFontMetrics(font).horizontalAdvance(text), 1)
    font.setPixelSize(max(round(size * min(room, 1.0)), 1))
    return font


def _face(sign: Sign, cell: QRect, atlas: QImage) -> Mesh:
    up, right = np.array([0.0, 1.0, 0.0]), np.array([cos(sign.heading), 0.0, -sin(sign.heading)])
    centre = sign.position + (sign.clearance + sign.height / 2) * up
    face = rectangle(centre, sign.width / 2 * right, sign.height / 2 * up)
    corners = cell.bottomLeft(), cell.bottomRight(), cell.topLeft(), cell.topRight()
    face.vertices[:, -4:-2] = [(at.x() / atlas.width(), at.y() / atlas.height()) for at in corners]
    return face
