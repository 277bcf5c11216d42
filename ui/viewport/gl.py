"""OpenGL's own functions. PyOpenGL's wrapped ones are slower, to import and to call.

One of those also asks GLX for the current context, and so fails where Qt has chosen EGL.
"""

from types import SimpleNamespace

import OpenGL

# PyOpenGL reads these as its functions are first imported. A check after every call slows a frame.
OpenGL.ERROR_CHECKING = False
OpenGL.ERROR_LOGGING = False

from OpenGL.raw.GL.VERSION import GL_1_0, GL_1_1, GL_1_4, GL_1_5, GL_2_0, GL_3_0, GL_3_1, GL_3_3  # noqa: E402

GL = SimpleNamespace(
    **{
        name: member
        for version in (GL_1_0, GL_1_1, GL_1_4, GL_1_5, GL_2_0, GL_3_0, GL_3_1, GL_3_3)
        for name, member in vars(version).items()
        if name.startswith(("gl", "GL_"))
    }
)
