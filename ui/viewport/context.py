"""Asks Qt for OpenGL 3.3, and finds out whether this computer has it."""

import sys
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext, QSurfaceFormat

VERSION = (3, 3)
GL_RENDERER = 0x1F01
SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Graphics(NamedTuple):
    problem: str = ""  # Why nothing can be drawn, if so.
    samples: int = 0  # For multisampling, which doubles the cost of a frame drawn in software.


def surface_format(samples: int = 0) -> QSurfaceFormat:
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setVersion(*VERSION)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setDepthBufferSize(24)
    wanted.setSamples(samples)
    return wanted


def prepare_opengl() -> None:
    """Call before the QApplication exists. Shared contexts keep the scene when a dock floats."""
    QSurfaceFormat.setDefaultFormat(surface_format())
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


def probe_graphics() -> Graphics:
    """Tries a context off screen: a QOpenGLWidget that gets none turns its whole window black."""
    context = QOpenGLContext()
    context.setFormat(surface_format())
    if not context.create():
        return Graphics("no OpenGL context could be created")
    version = context.format().majorVersion(), context.format().minorVersion()
    if version < VERSION:
        return Graphics(f"the graphics driver offers only OpenGL {version[0]}.{version[1]}")
    surface = QOffscreenSurface()
    surface.setFormat(context.format())
    surface.create()
    if not context.makeCurrent(surface):
        return Graphics("the graphics driver refused to draw")
    renderer = str(context.functions().glGetString(GL_RENDERER)).lower()
    context.doneCurrent()
    return Graphics(samples=0 if any(name in renderer for name in SOFTWARE_RENDERERS) else 4)


def explain(problem: str) -> str:
    remedy = (
        "Install or update the graphics driver (on Debian and Ubuntu: "
        "sudo apt install libgl1-mesa-dri libglx-mesa0)"
        if sys.platform == "linux"
        else "Update the graphics driver, or turn on 3D acceleration in a virtual machine"
    )
    return (
        f"The 3D view needs OpenGL 3.3, but {problem}.\n\n"
        f"{remedy}, then start again.\nEverything else works without it."
    )
