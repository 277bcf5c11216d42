"""Shader programs and mesh buffers. They belong to the context that was current when made."""

import ctypes
import re
from importlib.resources import files

import numpy as np
import OpenGL
from numpy.typing import ArrayLike

from ui.viewport.mesh import ATTRIBUTE_SIZES, Mesh

# PyOpenGL reads these as OpenGL.GL is first imported. A check after every call slows each frame.
OpenGL.ERROR_CHECKING = False
OpenGL.ERROR_LOGGING = False

from OpenGL import GL  # noqa: E402

# The wrapped one asks GLX for the current context, and fails where Qt has chosen EGL.
from OpenGL.raw.GL.VERSION.GL_2_0 import glVertexAttribPointer  # noqa: E402

__all__ = ["GL", "MeshBuffer", "Program", "ShaderError"]


class ShaderError(RuntimeError):
    pass


def _source(name: str) -> str:
    """A file of shaders/, with its #include lines filled in: GLSL has none of its own."""
    text = (files("ui.viewport") / "shaders" / name).read_text(encoding="utf-8")
    return re.sub(r'#include "(.+)"', lambda line: _source(line[1]), text)


class Program:
    def __init__(self, vertex_file: str, fragment_file: str) -> None:
        self._handle = GL.glCreateProgram()
        self._locations: dict[str, int] = {}
        stages = {GL.GL_VERTEX_SHADER: vertex_file, GL.GL_FRAGMENT_SHADER: fragment_file}
        for stage, name in stages.items():
            shader = GL.glCreateShader(stage)
            GL.glShaderSource(shader, _source(name))
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                raise ShaderError(f"{name}: {GL.glGetShaderInfoLog(shader)!r}")
            GL.glAttachShader(self._handle, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self._handle)
        if not GL.glGetProgramiv(self._handle, GL.GL_LINK_STATUS):
            raise ShaderError(f"{fragment_file}: {GL.glGetProgramInfoLog(self._handle)!r}")

    def use(self, **uniforms: ArrayLike) -> None:
        """Makes it current and sets floats, vectors and 4×4 matrices by name."""
        GL.glUseProgram(self._handle)
        for name, value in uniforms.items():
            if name not in self._locations:
                self._locations[name] = GL.glGetUniformLocation(self._handle, name)
            numbers = np.ascontiguousarray(value, np.float32)
            if numbers.ndim == 2:
                GL.glUniformMatrix4fv(self._locations[name], 1, GL.GL_TRUE, numbers)
            else:
                getattr(GL, f"glUniform{numbers.size}f")(self._locations[name], *numbers.tolist())


class MeshBuffer:
    """Keeps the mesh that it last drew on the graphics card."""

    def __init__(self) -> None:
        self._held: Mesh | None = None
        self._array = GL.glGenVertexArrays(1)
        self._vertices, indices = GL.glGenBuffers(2)
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._vertices)
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, indices)
        float_size = ctypes.sizeof(ctypes.c_float)
        stride = float_size * sum(ATTRIBUTE_SIZES)
        for location, size in enumerate(ATTRIBUTE_SIZES):
            offset = ctypes.c_void_p(float_size * sum(ATTRIBUTE_SIZES[:location]))
            GL.glEnableVertexAttribArray(location)
            glVertexAttribPointer(location, size, GL.GL_FLOAT, GL.GL_FALSE, stride, offset)

    def draw(self, mesh: Mesh) -> None:
        if not mesh.triangles.size:
            return
        GL.glBindVertexArray(self._array)
        if mesh is not self._held:
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._vertices)
            GL.glBufferData(GL.GL_ARRAY_BUFFER, mesh.vertices, GL.GL_STATIC_DRAW)
            GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, mesh.triangles, GL.GL_STATIC_DRAW)
            self._held = mesh
        GL.glDrawElements(GL.GL_TRIANGLES, mesh.triangles.size, GL.GL_UNSIGNED_INT, None)
