"""Shader programs and mesh buffers. They belong to the context that was current when made."""

import ctypes
import re
from collections.abc import Callable, Sequence
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage

from ui.viewport.gl import GL
from ui.viewport.mesh import ATTRIBUTE_SIZES, Mesh

LONGEST_LOG = 4096


class ShaderError(RuntimeError):
    pass


def _source(name: str) -> str:
    """A file of shaders/, with its #include lines filled in: GLSL has none of its own."""
    text = (files("ui.viewport") / "shaders" / name).read_text(encoding="utf-8")
    return re.sub(r'#include "(.+)"', lambda line: _source(line[1]), text)


def _check(
    handle: int, status: int, ask: Callable[..., None], log: Callable[..., None], name: str
) -> None:
    succeeded, text = ctypes.c_int(), ctypes.create_string_buffer(LONGEST_LOG)
    ask(handle, status, ctypes.byref(succeeded))
    if not succeeded:
        log(handle, LONGEST_LOG, None, text)
        raise ShaderError(f"{name}: {text.value!r}")


def new_handle(generate: Callable[..., None]) -> int:
    handle = ctypes.c_uint()
    generate(1, ctypes.byref(handle))
    return handle.value


class Program:
    def __init__(self, vertex_file: str, fragment_file: str, *defined: str) -> None:
        self._handle = GL.glCreateProgram()
        self._locations: dict[str, int] = {}
        stages = {GL.GL_VERTEX_SHADER: vertex_file, GL.GL_FRAGMENT_SHADER: fragment_file}
        for stage, name in stages.items():
            shader = GL.glCreateShader(stage)
            lines = _source(name).splitlines()
            lines[1:1] = [f"#define {each}" for each in defined]  # The version must come first.
            text = ctypes.create_string_buffer("\n".join(lines).encode())
            start = ctypes.cast(text, ctypes.POINTER(ctypes.c_char))
            GL.glShaderSource(shader, 1, ctypes.pointer(start), None)
            GL.glCompileShader(shader)
            _check(shader, GL.GL_COMPILE_STATUS, GL.glGetShaderiv, GL.glGetShaderInfoLog, name)
            GL.glAttachShader(self._handle, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self._handle)
        _check(
            self._handle,
            GL.GL_LINK_STATUS,
            GL.glGetProgramiv,
            GL.glGetProgramInfoLog,
            fragment_file,
        )

    def use(self, **uniforms: ArrayLike) -> None:
        """Makes it current and sets floats, vectors and 4×4 matrices by name."""
        GL.glUseProgram(self._handle)
        for name, value in uniforms.items():
            if name not in self._locations:
                self._locations[name] = GL.glGetUniformLocation(self._handle, name.encode())
            numbers = np.ascontiguousarray(value, np.float32)
            if numbers.ndim == 2:
                GL.glUniformMatrix4fv(self._locations[name], 1, GL.GL_TRUE, numbers)
            else:
                getattr(GL, f"glUniform{numbers.size}f")(self._locations[name], *numbers.tolist())


class Texture:
    def __init__(self) -> None:
        self._handle = new_handle(GL.glGenTextures)

    def bind(self) -> None:
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._handle)

    def fill(self, image: QImage) -> None:
        """Shrunk here, since software OpenGL would take a tenth of a second over it."""
        sizes = [image]
        while (size := sizes[-1].size()) != QSize(1, 1):
            half = QSize(max(size.width() // 2, 1), max(size.height() // 2, 1))
            sizes.append(sizes[-1].scaled(half, mode=Qt.TransformationMode.SmoothTransformation))
        sizes = [each.convertToFormat(QImage.Format.Format_RGBA8888) for each in sizes]
        rows = [np.frombuffer(each.constBits(), np.uint8) for each in sizes]
        self.fill_sizes([r.reshape(s.height(), -1, 4) for r, s in zip(rows, sizes, strict=True)])
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_LINEAR)

    def fill_sizes(self, sizes: Sequence[NDArray[np.uint8]]) -> None:
        """From an image at every size down to one pixel."""
        self.bind()
        flat, kinds = GL.GL_TEXTURE_2D, (GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        for level, pixels in enumerate(sizes):
            (height, width, _), data = pixels.shape, ctypes.c_void_p(pixels.ctypes.data)
            GL.glTexImage2D(flat, level, GL.GL_RGBA8, width, height, 0, *kinds, data)
        # Blending two sizes would cost software OpenGL twice as much.
        GL.glTexParameteri(flat, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)

    def delete(self) -> None:
        GL.glDeleteTextures(1, np.array([self._handle], np.uint32))


class MeshBuffer:
    """Keeps the mesh that it last drew on the graphics card."""

    def __init__(self) -> None:
        self._held: Mesh | None = None
        self._array = new_handle(GL.glGenVertexArrays)
        self._vertices, indices = new_handle(GL.glGenBuffers), new_handle(GL.glGenBuffers)
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._vertices)
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, indices)
        float_size = ctypes.sizeof(ctypes.c_float)
        stride = float_size * sum(ATTRIBUTE_SIZES)
        for location, size in enumerate(ATTRIBUTE_SIZES):
            offset = ctypes.c_void_p(float_size * sum(ATTRIBUTE_SIZES[:location]))
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, size, GL.GL_FLOAT, GL.GL_FALSE, stride, offset)

    def draw(self, mesh: Mesh, runs: Sequence[Sequence[int]] | None = None) -> None:
        """A run is its first triangle and the one after its last. None draws them all."""
        if not mesh.triangles.size:
            return
        GL.glBindVertexArray(self._array)
        if mesh is not self._held:
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._vertices)
            parts = {GL.GL_ARRAY_BUFFER: mesh.vertices, GL.GL_ELEMENT_ARRAY_BUFFER: mesh.triangles}
            for target, part in parts.items():
                GL.glBufferData(target, part.nbytes, np.ascontiguousarray(part), GL.GL_STATIC_DRAW)
            self._held = mesh
        for first, end in [(0, len(mesh.triangles))] if runs is None else runs:
            offset = ctypes.c_void_p(3 * mesh.triangles.itemsize * first)
            GL.glDrawElements(GL.GL_TRIANGLES, 3 * (end - first), GL.GL_UNSIGNED_INT, offset)
