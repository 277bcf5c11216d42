"""Users' meshes and textures on the graphics card."""

import ctypes
from weakref import WeakKeyDictionary

import numpy as np

from ui.viewport.gl import GL
from ui.viewport.gpu import Texture, new_handle
from ui.viewport.models.batches import VERTEX, Batches, Whole
from ui.viewport.models.textures import Picture, grain
from workbench.meshes.mesh import Singles

TRIANGLE_BYTES, PLACEMENT_BYTES = 12, 48
ROWS = range(4, 7)  # The attributes that hold a placement.
_KINDS = {"f": GL.GL_FLOAT, "i": GL.GL_BYTE, "u": GL.GL_UNSIGNED_BYTE}


class BatchBuffer:
    def __init__(self, batches: Batches) -> None:
        self.drawn = 0  # Triangles, since it was last set to 0.
        self._textures: dict[Picture, Texture] = {}
        self._array = new_handle(GL.glGenVertexArrays)
        self._buffers = vertices, triangles, _ = [new_handle(GL.glGenBuffers) for _ in range(3)]
        GL.glBindVertexArray(self._array)
        for target, buffer, part in (
            (GL.GL_ARRAY_BUFFER, vertices, batches.vertices.view(np.uint8)),
            (GL.GL_ELEMENT_ARRAY_BUFFER, triangles, batches.triangles),
        ):
            GL.glBindBuffer(target, buffer)
            GL.glBufferData(target, part.nbytes, part, GL.GL_STATIC_DRAW)
        offset = 0
        for location, name in enumerate(VERTEX.names or ()):
            field, start = VERTEX[name], ctypes.c_void_p(offset)
            kind = _KINDS[field.base.kind]
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, field.shape[0], kind, True, VERTEX.itemsize, start)
            offset += field.itemsize

    def bind(self) -> None:
        GL.glBindVertexArray(self._array)

    def bind_picture(self, picture: Picture | None) -> None:
        """Each goes to the card when it is first seen. Our grain stands in for none."""
        picture = picture or grain()
        if picture not in self._textures:
            self._textures[picture] = Texture()
            self._textures[picture].fill_sizes(picture.sizes)
        self._textures[picture].bind()

    def set_placements(self, placements: Singles) -> None:
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[2])
        GL.glBufferData(GL.GL_ARRAY_BUFFER, placements.nbytes, placements, GL.GL_STREAM_DRAW)
        for location in ROWS:
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribDivisor(location, 1)

    def start_at(self, placement: int) -> None:
        """What is drawn next goes there, and its copies go in those that follow."""
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[2])
        for row, location in enumerate(ROWS):
            start = ctypes.c_void_p(PLACEMENT_BYTES * placement + 16 * row)
            GL.glVertexAttribPointer(location, 4, GL.GL_FLOAT, False, PLACEMENT_BYTES, start)

    def draw(self, first: int, count: int, copies: int = 1) -> None:
        start = ctypes.c_void_p(TRIANGLE_BYTES * first)
        GL.glDrawElementsInstanced(GL.GL_TRIANGLES, 3 * count, GL.GL_UNSIGNED_INT, start, copies)
        self.drawn += count * copies

    def draw_many(self, firsts: Whole, counts: Whole) -> None:
        starts = (TRIANGLE_BYTES * firsts).astype(np.uintp)
        pointers = starts.ctypes.data_as(ctypes.POINTER(ctypes.c_void_p))
        sizes = (3 * counts).astype(np.int32)
        GL.glMultiDrawElements(GL.GL_TRIANGLES, sizes, GL.GL_UNSIGNED_INT, pointers, len(sizes))
        self.drawn += int(counts.sum())

    def delete(self) -> None:
        GL.glDeleteVertexArrays(1, np.array([self._array], np.uint32))
        GL.glDeleteBuffers(3, np.array(self._buffers, np.uint32))
        for texture in self._textures.values():
            texture.delete()


class BatchBuffers:
    """One for each model for as long as it lives, however many cars and panes show it."""

    def __init__(self) -> None:
        self._living = WeakKeyDictionary[Batches, BatchBuffer]()
        self._all: list[BatchBuffer] = []

    def bound(self, batches: Batches) -> BatchBuffer:
        if batches not in self._living:
            self._living[batches] = BatchBuffer(batches)
            self._all.append(self._living[batches])
        self._living[batches].bind()
        return self._living[batches]

    def end_frame(self) -> int:
        """Frees what has gone, and tells how many triangles were drawn."""
        living, drawn = list(self._living.values()), 0
        for buffer in self._all:
            drawn, buffer.drawn = drawn + buffer.drawn, 0
            if buffer not in living:
                buffer.delete()
        self._all = living
        return drawn
