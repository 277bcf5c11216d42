"""Shader programs and mesh buffers. They belong to the context that was current when made."""

import ctypes
import re
from collections.abc import Callable
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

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


def _new(generate: Callable[..., None]) -> int:
    handle = ctypes.c_uint()
    generate(1, ctypes.byref(handle))
    return handle.value


class Program:
    def __init__(self, vertex_file: str, fragment_file: str) -> None:
        self._handle = GL.glCreateProgram()
        self._locations: dict[str, int] = {}
        stages = {GL.GL_VERTEX_SHADER: vertex_file, GL.GL_FRAGMENT_SHADER: fragment_file}
        for stage, name in stages.items():
            shader = GL.glCreateShader(stage)
            text = ctypes.create_string_buffer(_source(name).encode())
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


class MeshBuffer:
    """Keeps the mesh that it last drew on the graphics card."""

    def __init__(self) -> None:
        self._held: Mesh | None = None
        self._array = _new(GL.glGenVertexArrays)
        self._vertices, indices = _new(GL.glGenBuffers), _new(GL.glGenBuffers)
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._vertices)
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, indices)
        float_size = ctypes.sizeof(ctypes.c_float)
        stride = float_size * sum(ATTRIBUTE_SIZES)
        for location, size in enumerate(ATTRIBUTE_SIZES):
            offset = ctypes.c_void_p(float_size * sum(ATTRIBUTE_SIZES[:location]))
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, size, GL.GL_FLOAT, GL.GL_FALSE, stride, offset)

    def draw(self, mesh: Mesh) -> None:
        if not mesh.triangles.size:
            return
        GL.glBindVertexArray(self._array)
        if mesh is not self._held:
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._vertices)
            parts = {GL.GL_ARRAY_BUFFER: mesh.vertices, GL.GL_ELEMENT_ARRAY_BUFFER: mesh.triangles}
            for target, part in parts.items():
                GL.glBufferData(target, part.nbytes, np.ascontiguousarray(part), GL.GL_STATIC_DRAW)
            self._held = mesh
        GL.glDrawElements(GL.GL_TRIANGLES, mesh.triangles.size, GL.GL_UNSIGNED_INT, None)
