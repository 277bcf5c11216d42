"""The viewport as the window sees it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QImage, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from physics.engine import Samples
from physics.ground import Terrain
from physics.vehicle import Vehicle
from ui.units import Unit
from ui.viewport.camera import Camera, Mode
from ui.viewport.canvas import Canvas
from ui.viewport.context import Graphics, explain, probe_graphics
from ui.viewport.handles import Grip, Lens
from ui.viewport.hud import Hud
from ui.viewport.scene import PAINT_OF_B, Scene, SceneCar
from ui.viewport.skid_marks import SkidMarks
from ui.viewport.smoke import Smoke
from ui.viewport.strokes import Stroke, stroke_mesh
from ui.viewport.terrain_mesh import terrain_model
from ui.viewport.tyre_contacts import skidding_steps
from workbench.drive import Moment

ORBIT_PER_PIXEL, LOOK_PER_PIXEL = 0.008, 0.003  # rad
PIXELS_PER_NOTCH = 25.0
DEAD_PIXELS = 4.0  # A click that selects a marker must not move it.
ZOOM_PER_NOTCH = 0.88
WHEEL_NOTCH = 120  # In Qt's eighths of a degree.
MOUSE_HELP = {
    "Alt + left drag": "Orbit",
    "Middle drag": "Pan",
    "Ctrl + Alt + left drag": "Pan",
    "Wheel, Alt + right drag": "Zoom",
    "Right drag": "Look around",
    "Drag a ball or its arrows": "Move the point; Esc cancels",
}
Button, Modifier = Qt.MouseButton, Qt.KeyboardModifier


class Viewport(QWidget):
    """Takes the focus when clicked, and leaves every key but Esc to its parent."""

    marker_moved = Signal(object, str)  # The changes so far, and a name for their undo step.
    marker_dropped = Signal()
    move_cancelled = Signal()

    def __init__(self, graphics: Graphics) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(280, 160)
        self._scene = Scene([SceneCar(Vehicle())])
        self._camera, self._camera_of_b = self._cameras = Camera(), Camera()
        self._scene_of_b = Scene([])  # For the right half of a split view.
        self._wants_split = False
        self._pointer = self._pressed_at = np.zeros(2)
        self._held: tuple[Lens, Grip] | None = None
        self._has_moved = False
        self.setMouseTracking(True)
        self._canvas: Canvas | None = None
        self._hud = Hud()

        self._stack = QGridLayout(self)
        self._stack.setContentsMargins(0, 0, 0, 0)
        if graphics.problem:
            self._show_problem(graphics.problem)
        else:
            self._canvas = Canvas(self._scene, self._camera, graphics.samples)
            self._canvas.failed.connect(self._show_problem, Qt.ConnectionType.QueuedConnection)
            self._canvas.setMouseTracking(True)
            self._stack.addWidget(self._canvas, 0, 0)
        self._stack.addWidget(self._hud, 0, 0)
        self._describe()

    def set_vehicle(self, vehicle: Vehicle) -> None:
        self._scene.cars[0] = replace(self._scene.cars[0], vehicle=vehicle)
        self._describe()

    def set_rival(self, vehicle: Vehicle | None) -> None:
        """The second car, B, if there is one."""
        self._scene_of_b.cars = [SceneCar(vehicle, paint=PAINT_OF_B)] if vehicle else []
        self._arrange_cars()

    def set_split(self, is_split: bool) -> None:
        """B gets the right half of the picture, or else is a ghost in A's."""
        self._wants_split = is_split
        self._arrange_cars()

    def show_rival(self, moment: Moment | None, seconds: float) -> None:
        """None hides the ghost."""
        for car in self._scene_of_b.cars:
            car.moment = moment
            self._scene.cars[1:] = [car] if moment and car.is_ghost else []
            self._camera_of_b.follow(car, seconds)
        self._redraw()

    def set_comparison_text(self, text: str) -> None:
        """Rich text that says which cars are shown, and how they are driven."""
        self._hud.set_comparison_text(text)

    @property
    def _is_split(self) -> bool:
        return self._wants_split and bool(self._scene_of_b.cars)

    def _arrange_cars(self) -> None:
        for car in self._scene_of_b.cars:
            car.is_ghost = not self._is_split
        ghosts = (car for car in self._scene_of_b.cars if car.is_ghost and car.moment)
        self._scene.cars[1:] = ghosts
        if self._canvas:
            self._canvas.panes[1:] = [(self._scene_of_b, self._camera_of_b)] * self._is_split
        self._hud.set_split(self._is_split)
        self._redraw()

    def set_x_ray(self, is_on: bool) -> None:
        self._scene.cars[0].is_x_rayed = is_on
        self._describe()

    def set_camera(self, mode: Mode) -> None:
        for camera, scene in zip(self._cameras, (self._scene, self._scene_of_b), strict=True):
            camera.set_mode(mode)
            if scene.cars:
                camera.follow(scene.cars[0], 0.0)
        self._describe()

    def frame_car(self) -> None:
        for camera in self._cameras:
            camera.frame()
        self._redraw()

    def lens(self) -> Lens:
        """Where the points of the car are seen now."""
        car = self._scene.cars[0]
        view = self._camera.view(car, self._scene.ground.plane)
        return Lens(car, view, self.width() // (2 if self._is_split else 1), self.height())

    def set_terrain(self, terrain: Terrain) -> None:
        """Fresh ground, with no marks or smoke on it."""
        if terrain is not self._scene.ground.terrain:
            self._scene.ground = self._scene_of_b.ground = terrain_model(terrain)
        self._scene.marks, self._scene.smoke = SkidMarks(), Smoke()
        self._redraw()

    def show_steps(self, samples: Samples) -> None:
        """Lays marks and smoke. Give every step once, in order."""
        scene = self._scene
        for step in skidding_steps(samples, scene.cars[0].vehicle, scene.ground.terrain):
            scene.marks.lay(step.contacts, step.time)
            scene.smoke.emit(step)

    def set_paths(self, paths: list[Stroke]) -> None:
        """Lines on the ground, in the world's frame."""
        self._scene.paths = stroke_mesh(paths) if paths else None
        self._redraw()

    def rewind_skid_marks(self, time: float | None) -> None:
        """Hides those laid after a past moment, and clears the air. None shows them all."""
        self._scene.marks.show_until(np.inf if time is None else time)
        if time is not None:
            self._scene.smoke = Smoke()

    def erase_skid_marks_after(self, time: float) -> None:
        self._scene.marks.erase_after(time)

    def break_skid_marks(self) -> None:
        self._scene.marks.lift()

    def show_moment(self, moment: Moment | None, seconds: float) -> None:
        """`seconds` is wall time since the last call. None stands the car at the origin."""
        car = self._scene.cars[0]
        car.moment = moment
        self._camera.follow(car, seconds)
        self._hud.dashboard.show_car(car)
        self._redraw()

    def snap_camera(self) -> None:
        """The next moment is seen from straight behind the car, with no glide to get there."""
        for camera in self._cameras:
            camera.snap()
        self._redraw()

    def set_message(self, text: str) -> None:
        self._hud.set_message(text)

    def set_lap_text(self, text: str) -> None:
        """Plain text for the lap timer's box, which is hidden while empty."""
        self._hud.set_lap_text(text)

    def set_speed_unit(self, unit: Unit) -> None:
        self._hud.dashboard.set_speed_unit(unit)

    def image(self) -> QImage:
        return self.grab().toImage()

    def sizeHint(self) -> QSize:
        return QSize(900, 550)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = np.array([event.position().x(), event.position().y()])
        if event.button() == Button.LeftButton and not event.modifiers() & Modifier.AltModifier:
            lens = self.lens()
            grip = lens.grip_at(self._pointer)
            self._held, self._pressed_at = (lens, grip) if grip else None, self._pointer
            lens.car.selected = grip.marker.path if grip else ""
            self._describe()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, self._pointer = (
            self._pointer,
            np.array([event.position().x(), event.position().y()]),
        )
        if self._held:
            self._move_marker(*self._held)
        elif event.buttons():
            for camera in self._cameras:
                self._move_camera(camera, event, *(self._pointer - before).tolist())
        else:
            self._light_handles()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Button.LeftButton and self._let_go():
            self.marker_dropped.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._let_go():  # The release may never come.
            self.marker_dropped.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._let_go():
            self.move_cancelled.emit()
        else:
            event.ignore()

    def _let_go(self) -> bool:
        """Whether a marker was on the move."""
        had_moved, self._held, self._has_moved = self._has_moved, None, False
        return had_moved

    def _move_marker(self, lens: Lens, grip: Grip) -> None:
        self._has_moved |= bool(np.linalg.norm(self._pointer - self._pressed_at) >= DEAD_PIXELS)
        if self._has_moved and (place := lens.dragged(grip, self._pressed_at, self._pointer)):
            self.marker_moved.emit({grip.marker.path: place}, f"Move {grip.marker.label}")

    def _light_handles(self) -> None:
        car = self._scene.cars[0]
        grip = self.lens().grip_at(self._pointer) if car.markers else None
        self.setCursor(Qt.CursorShape.SizeAllCursor if grip else Qt.CursorShape.ArrowCursor)
        axes = grip.axes if grip and grip.marker.path == car.selected else ()
        if axes != car.lit_axes:
            car.lit_axes = axes
            self._redraw()

    def _move_camera(self, camera: Camera, event: QMouseEvent, right: float, down: float) -> None:
        buttons, alt = event.buttons(), event.modifiers() & Modifier.AltModifier
        alt_left = alt and buttons & Button.LeftButton
        if buttons & Button.MiddleButton or (
            alt_left and event.modifiers() & Modifier.ControlModifier
        ):
            side = min(self.width(), self.height())
            camera.pan(right / side, down / side)
        elif alt_left:
            camera.orbit(right * ORBIT_PER_PIXEL, down * ORBIT_PER_PIXEL)
        elif alt and buttons & Button.RightButton:
            camera.zoom(ZOOM_PER_NOTCH ** ((right + down) / PIXELS_PER_NOTCH))
        elif buttons & Button.RightButton:
            camera.look(right * LOOK_PER_PIXEL, down * LOOK_PER_PIXEL)
        self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        for camera in self._cameras:
            camera.zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / WHEEL_NOTCH))
        self._redraw()

    def _describe(self) -> None:
        self._hud.describe(self._scene.cars[0], self._camera.mode.value)
        self._redraw()

    def _redraw(self) -> None:
        if self._canvas:
            self._canvas.update()

    def _show_problem(self, problem: str) -> None:
        if self._canvas:
            self._canvas.hide()
        label = QLabel(explain(problem))
        label.setObjectName("problem")
        label.setTextFormat(Qt.TextFormat.PlainText)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        label.setFocusProxy(self)
        label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        label.setWordWrap(True)
        label.setMargin(24)
        self._stack.addWidget(label, 0, 0)


def create_viewport() -> Viewport:
    return Viewport(probe_graphics())
