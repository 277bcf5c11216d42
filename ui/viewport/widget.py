"""The viewport as the window sees it."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QImage, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from physics.engine import Samples
from physics.ground import Terrain
from physics.vehicle import Vehicle
from ui.viewport.camera import ChaseCamera
from ui.viewport.canvas import Canvas
from ui.viewport.context import Graphics, explain, probe_graphics
from ui.viewport.hud import Hud
from ui.viewport.scene import Scene, SceneCar
from ui.viewport.skid_marks import SkidMarks
from ui.viewport.smoke import Smoke
from ui.viewport.terrain_mesh import terrain_model
from ui.viewport.tyre_contacts import skidding_steps
from workbench.drive import Moment

LOOK_PER_PIXEL = 0.008  # rad
ZOOM_PER_NOTCH = 0.88
WHEEL_NOTCH = 120  # In Qt's eighths of a degree.


class Viewport(QWidget):
    """Takes the focus when clicked, and leaves every key to its parent."""

    def __init__(self, graphics: Graphics) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(280, 160)
        self._scene = Scene([SceneCar(Vehicle())])
        self._camera = ChaseCamera()
        self._pointer = QPointF()
        self._canvas: Canvas | None = None
        self._hud = Hud()

        self._stack = QGridLayout(self)
        self._stack.setContentsMargins(0, 0, 0, 0)
        if graphics.problem:
            self._show_problem(graphics.problem)
        else:
            self._canvas = Canvas(self._scene, self._camera, graphics.samples)
            self._canvas.failed.connect(self._show_problem, Qt.ConnectionType.QueuedConnection)
            self._stack.addWidget(self._canvas, 0, 0)
        self._stack.addWidget(self._hud, 0, 0)

    def set_vehicle(self, vehicle: Vehicle) -> None:
        self._scene.cars[0] = SceneCar(vehicle, self._scene.cars[0].moment)
        self._redraw()

    def set_terrain(self, terrain: Terrain) -> None:
        """Fresh ground, with no marks or smoke on it."""
        self._scene.ground = terrain_model(terrain)
        self._scene.marks, self._scene.smoke = SkidMarks(), Smoke()
        self._redraw()

    def show_steps(self, samples: Samples) -> None:
        """Lays marks and smoke. Give every step once, in order."""
        scene = self._scene
        for step in skidding_steps(samples, scene.cars[0].vehicle, scene.ground.terrain):
            scene.marks.lay(step.contacts)
            scene.smoke.emit(step)

    def break_skid_marks(self) -> None:
        self._scene.marks.lift()

    def show_moment(self, moment: Moment | None, seconds: float) -> None:
        """`seconds` is wall time since the last call. None stands the car at the origin."""
        car = self._scene.cars[0]
        car.moment = moment
        self._camera.follow(car, seconds)
        self._hud.show_speed(moment.body.speed if moment else 0.0)
        self._hud.show_engine(car.gear, car.rpm)
        self._redraw()

    def snap_camera(self) -> None:
        """The next moment is seen from straight behind the car, with no glide to get there."""
        self._camera.snap()
        self._redraw()

    def set_message(self, text: str) -> None:
        self._hud.set_message(text)

    def set_lap_text(self, text: str) -> None:
        """Plain text for the lap timer's box, which is hidden while empty."""
        self._hud.set_lap_text(text)

    def set_speed_unit(self, unit: str) -> None:
        """Either km/h or mph."""
        self._hud.set_speed_unit(unit)

    def image(self) -> QImage:
        return self.grab().toImage()

    def sizeHint(self) -> QSize:
        return QSize(900, 550)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.RightButton:
            turn = (event.position() - self._pointer) * LOOK_PER_PIXEL
            self._camera.look(turn.x(), turn.y())
            self._redraw()
        self._pointer = event.position()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._camera.zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / WHEEL_NOTCH))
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
