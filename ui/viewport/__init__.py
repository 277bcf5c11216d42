"""The 3D view of the car, drawn by a small OpenGL 3.3 renderer of our own."""

from ui.viewport.context import prepare_opengl
from ui.viewport.widget import Viewport, create_viewport

__all__ = ["Viewport", "create_viewport", "prepare_opengl"]
