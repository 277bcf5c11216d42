"""What the mouse does to a camera, as in Unity's Scene view."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from ui.key_names import native
from ui.viewport.camera import Camera

ORBIT_PER_PIXEL, LOOK_PER_PIXEL = 0.008, 0.003  # rad
PIXELS_PER_NOTCH = 25.0
ZOOM_PER_NOTCH = 0.88
WHEEL_NOTCH = 120  # In Qt's eighths of a degree.
MOUSE_HELP = {
    "Click a half of the split view": "Select that car",
    native("Alt + left drag"): "Orbit",
    "Middle drag": "Pan",
    native("Ctrl + Alt + left drag"): "Pan",
    native("Wheel, Alt + right drag"): "Zoom",
    "Right drag": "Look around",
    "Drag a ball or its arrows": "Move the point; Esc cancels",
}
Button, Modifier = Qt.MouseButton, Qt.KeyboardModifier


def drag_camera(camera: Camera, event: QMouseEvent, right: float, down: float, side: int) -> None:
    """In pixels. `side` is the narrower one of the picture."""
    buttons, alt = event.buttons(), event.modifiers() & Modifier.AltModifier
    alt_left = alt and buttons & Button.LeftButton
    if buttons & Button.MiddleButton or (alt_left and event.modifiers() & Modifier.ControlModifier):
        camera.pan(right / side, down / side)
    elif alt_left:
        camera.orbit(right * ORBIT_PER_PIXEL, down * ORBIT_PER_PIXEL)
    elif alt and buttons & Button.RightButton:
        camera.zoom(ZOOM_PER_NOTCH ** ((right + down) / PIXELS_PER_NOTCH))
    elif buttons & Button.RightButton:
        camera.look(right * LOOK_PER_PIXEL, down * LOOK_PER_PIXEL)


def scroll_camera(camera: Camera, event: QWheelEvent) -> None:
    camera.zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / WHEEL_NOTCH))
