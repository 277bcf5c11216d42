"""The viewport as the window sees it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from physics.car.vehicle import Vehicle
from physics.sim.engine import Samples
from physics.world.ground import Terrain
from ui.units import Unit
from ui.viewport.banner import Banner
from ui.viewport.camera import Mode
from ui.viewport.canvas import Canvas
from ui.viewport.context import Graphics, explain, probe_graphics
from ui.viewport.handles import Grip, Lens
from ui.viewport.loading import Looks, Models
from ui.viewport.mouse import Button, Modifier, drag_camera, scroll_camera
from ui.viewport.pane import Pane
from ui.viewport.scene import PAINT, PAINT_OF_B, SceneCar
from ui.viewport.strokes import Stroke, stroke_mesh
from ui.viewport.terrain_mesh import terrain_model
from workbench.driving.drive import Moment
from workbench.tracks.line_timer import outline_of
from workbench.tracks.track import LapLine, Place, Track

DEAD_PIXELS = 4.0  # A click that selects a marker must not move it.
BANNER_TOP, BANNER_GAP = 48, 4  # Below a message of one line.
PREPARING = "Preparing the scenery…"


class Viewport(QWidget):
    """Takes the focus when clicked, and leaves every key but Esc to its parent."""

    marker_moved = Signal(object, str)  # The changes so far, and a name for their undo step.
    marker_dropped = Signal()
    move_cancelled = Signal()
    car_clicked = Signal(str)  # The letter of a half of the split view that was not selected.

    def __init__(self, graphics: Graphics) -> None:
        super().__init__()
        self._driving_keys = "WASD"
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(280, 160)
        self.panes = {"A": Pane("A", PAINT), "B": Pane("B", PAINT_OF_B)}
        self._a, self._b = self.panes.values()
        self.pressed = self._a  # The pane of the last click, whose markers are the ones dragged.
        self._rival: SceneCar | None = None  # B, as a ghost in A's pane.
        self._wants_split, self._is_auto, self._has_lap = False, False, True
        self._is_before_b = False  # A moment is shown at which there was no B yet.
        self._names: Mapping[str, tuple[str, str]] = {}
        self._selected = self._comparison = ""
        self._pointer = self._pressed_at = np.zeros(2)
        self._held: tuple[Lens, Grip] | None = None
        self._has_moved = False
        self.setMouseTracking(True)
        self._canvas: Canvas | None = None
        self._message, self._shows_own = "", True
        self._track: Track | None = None
        self.models = Models(self)
        self.models.changed.connect(self._show_models)

        self._stack = QGridLayout(self)
        self._stack.setContentsMargins(0, 0, 0, 0)
        if graphics.problem:
            self._show_problem(graphics.problem)
        else:
            self._canvas = Canvas(self._a.scene, self._a.camera, graphics.samples)
            self._canvas.failed.connect(self._show_problem, Qt.ConnectionType.QueuedConnection)
            self._canvas.setMouseTracking(True)
            self._stack.addWidget(self._canvas, 0, 0)
        for pane in self.panes.values():
            pane.hud.setParent(self)
        self._arrange_panes()

    @property
    def _is_split(self) -> bool:
        return self._wants_split and bool(self._rival) and not self._is_before_b

    @property
    def _shown(self) -> list[Pane]:
        return [self._a, self._b] if self._is_split else [self._a]

    def set_vehicle(self, vehicle: Vehicle, looks: Looks | None = None) -> None:
        self.models.set_looks("A", looks)
        self._dress(self._a, vehicle)
        self._describe()

    def set_rival(self, vehicle: Vehicle | None, looks: Looks | None = None) -> None:
        """The second car, B, if there is one."""
        self.models.set_looks("B", looks)
        self._place_rival(vehicle)

    def _place_rival(self, vehicle: Vehicle | None) -> None:
        if vehicle:
            self._dress(self._b, vehicle)
        else:
            self._b.car.moment = None
        self._rival = replace(self._b.car, is_ghost=True, is_x_rayed=False) if vehicle else None
        self._arrange_panes()

    def set_generic_body(self, is_on: bool) -> None:
        """Shows it even on a car that has a model of its own."""
        if is_on == self._shows_own:
            self._shows_own = not is_on
            self._show_models()

    def _dress(self, pane: Pane, vehicle: Vehicle) -> None:
        pane.set_vehicle(vehicle, self.models.cars.get(pane.letter) if self._shows_own else None)

    def _show_models(self) -> None:
        for pane in self.panes.values():
            pane.scene.scenery = self.models.scenery
            pane.hud.minimap.set_ground(self.models.top_view)
        self._dress(self._a, self._a.car.vehicle)
        self._place_rival(self._rival.vehicle if self._rival else None)
        for pane in self.panes.values():
            pane.camera.follow(pane.car, 0.0, pane.scene.ground.terrain)
        self.set_message(self._message)

    def set_split(self, is_split: bool) -> None:
        """B gets the right half of the picture, or else is a ghost in A's."""
        self._wants_split = is_split
        self._arrange_panes()

    def show_moment(self, moment: Moment | None, seconds: float) -> None:
        """`seconds` is wall time since the last call. None stands the car at the origin."""
        self._a.show_moment(moment, seconds)
        self._arrange_cars()

    def show_rival(self, moment: Moment | None, seconds: float) -> None:
        """None hides the ghost, and B's half if A has a moment."""
        if self._rival:
            self._rival.moment = moment
            is_before_b = bool(self._a.car.moment) and not moment
            if is_before_b != self._is_before_b:
                self._is_before_b = is_before_b
                self._arrange_panes()
            self._b.show_moment(moment, seconds)
            self._arrange_cars()

    def set_names(self, cars: Mapping[str, tuple[str, str]], selected: str = "") -> None:
        """Each compared car's name and model, by its letter."""
        if (cars, selected) != (self._names, self._selected):
            self._names, self._selected = cars, selected
            self._describe()

    def set_comparison_text(self, text: str) -> None:
        """Rich text that says how B is driven."""
        self._comparison = text
        for pane in self.panes.values():
            pane.hud.set_comparison_text(text if pane is self._shown[-1] else "")

    def set_auto(self, is_auto: bool, has_lap: bool) -> None:
        """Auto Drive needs a lap to follow."""
        if (is_auto, has_lap) != (self._is_auto, self._has_lap):
            self._is_auto, self._has_lap = is_auto, has_lap
            self._describe()

    def add_banner(self, banner: Banner) -> None:
        banner.setParent(self)
        banner.changed.connect(self._place_banners)

    def _place_banners(self) -> None:
        top, places = BANNER_TOP, []
        for banner in self.findChildren(Banner):
            if not banner.isHidden():
                banner.place(self.width(), top)
                top += banner.height() + BANNER_GAP
                places.append(banner.geometry())
        self._a.hud.set_banners(places)

    def _arrange_panes(self) -> None:
        if self._canvas:
            self._canvas.panes = [(pane.scene, pane.camera) for pane in self._shown]
        self._b.hud.setVisible(self._is_split)
        self._place_huds()
        self.set_comparison_text(self._comparison)
        self._arrange_cars()
        self._describe()

    def _place_huds(self) -> None:
        count = len(self._shown)
        for index, pane in enumerate(self._shown):
            left, right = (self.width() * edge // count for edge in (index, index + 1))
            pane.hud.setGeometry(left, 0, right - left, self.height())
            pane.camera.covered = pane.hud.covered if self._is_split else 0.0

    def _arrange_cars(self) -> None:
        for pane in self._shown:
            ghosts = [pane.best_lap] if self._is_split else [self._rival, pane.best_lap]
            pane.scene.cars[1:] = [car for car in ghosts if car and car.moment]
            others = [each.car for each in self._shown if each is not pane]
            pane.hud.show_on_map([pane.car, *others, *pane.scene.cars[1:]])
        self._redraw()

    def set_x_ray(self, is_on: bool) -> None:
        for pane in self.panes.values():
            pane.car.is_x_rayed = is_on
        self._describe()

    def set_camera(self, mode: Mode) -> None:
        for pane in self.panes.values():
            pane.camera.set_mode(mode)
            pane.camera.follow(pane.car, 0.0, pane.scene.ground.terrain)
        self._describe()

    def frame_car(self) -> None:
        for pane in self.panes.values():
            pane.camera.frame()
        self._redraw()

    def lens(self, letter: str = "A") -> Lens:
        """Where the points of a car are seen now."""
        pane = self.panes[letter]
        view = pane.camera.view(pane.car, pane.scene.ground.terrain)
        width = self.width() // len(self._shown)
        return Lens(pane.car, view, width, self.height(), left=0 if pane is self._a else width)

    def set_terrain(self, terrain: Terrain) -> None:
        """Fresh ground, with no marks or smoke on it."""
        self.follow_terrain(terrain)
        for pane in self.panes.values():
            pane.wipe()
        self._redraw()

    def follow_terrain(self, terrain: Terrain) -> None:
        """Keeps the marks, as after an edit to a surface."""
        if terrain is not self._a.scene.ground.terrain:
            self._a.scene.ground = self._b.scene.ground = terrain_model(terrain)

    def set_track(self, track: Track, start: Place | None = None) -> None:
        """Its scenery and its lap. The ground that the wheels touch is set apart, by terrain."""
        if track is not self._track:
            self._track = track
            self.models.set_scenery(track.scenery, (start or track.places[0]).spot)
            self.set_lap(track.lap, None)
            self._show_models()

    def set_lap(self, lap: LapLine | None, line: Place | None) -> None:
        """The lap goes on the minimap, and a line that the user has set is drawn."""
        mesh = stroke_mesh([Stroke(outline_of(line), "#FFFFFF", 3.0)]) if line else None
        for pane in self.panes.values():
            pane.hud.minimap.set_lap(lap)
            pane.scene.lap_line = mesh

    def show_steps(self, samples: Samples, letter: str = "A") -> None:
        """Lays marks and smoke. Give every step once, in order."""
        self.panes[letter].show_steps(samples)

    def set_paths(self, paths: list[Stroke]) -> None:
        """Lines on the ground, in the world's frame."""
        self._a.scene.paths = stroke_mesh(paths) if paths else None
        self._redraw()

    def erase_skid_marks_after(self, time: float) -> None:
        for pane in self.panes.values():
            pane.scene.marks.erase_after(time)

    def break_skid_marks(self, letter: str = "A") -> None:
        self.panes[letter].scene.marks.lift()

    def snap_camera(self) -> None:
        """The next moment is seen from straight behind the car, with no glide to get there."""
        for pane in self.panes.values():
            pane.camera.snap()
        self._redraw()

    def set_message(self, text: str) -> None:
        self._message = text
        self._a.hud.set_message(PREPARING if self.models.awaits_scenery else text)

    def set_lap_text(self, text: str) -> None:
        """Plain text for the lap timer's box, which is hidden while empty."""
        self._a.hud.set_lap_text(text)

    def set_speed_unit(self, unit: Unit) -> None:
        for pane in self.panes.values():
            pane.hud.dashboard.set_speed_unit(unit)

    def sizeHint(self) -> QSize:
        return QSize(900, 550)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_huds()
        self._place_banners()

    @property
    def _pointed_at(self) -> Pane:
        return self._shown[-1] if self._pointer[0] >= self.width() // 2 else self._a

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = np.array([event.position().x(), event.position().y()])
        if event.button() == Button.LeftButton and not event.modifiers() & Modifier.AltModifier:
            self.pressed = pane = self._pointed_at
            if self._is_split and self._selected not in ("", pane.letter):
                self.car_clicked.emit(pane.letter)
            (self._b if pane is self._a else self._a).car.selected = ""
            lens = self.lens(pane.letter)
            grip = lens.grip_at(self._pointer)
            self._held = (lens, grip) if grip and not grip.marker.lock else None
            self._pressed_at = self._pointer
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
            right, down = (self._pointer - before).tolist()
            for pane in self.panes.values():
                drag_camera(pane.camera, event, right, down, min(self.width(), self.height()))
            self._redraw()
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
        car, letter = self._pointed_at.car, self._pointed_at.letter
        grip = self.lens(letter).grip_at(self._pointer) if car.markers else None
        can_drag = grip and not grip.marker.lock
        self.setCursor(Qt.CursorShape.SizeAllCursor if can_drag else Qt.CursorShape.ArrowCursor)
        axes = grip.axes if grip and grip.marker.path == car.selected else ()
        if axes != car.lit_axes:
            car.lit_axes = axes
            self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        for pane in self.panes.values():
            scroll_camera(pane.camera, event)
        self._redraw()

    def set_driving_keys(self, names: str) -> None:
        self._driving_keys = names
        self._describe()

    def _describe(self) -> None:
        keys = "{} drives · Auto Drive (G)" if self._has_lap else "{} drives · Reset (R)"
        keys = "Auto Drive · {} takes over" if self._is_auto else keys
        keys = keys.format(self._driving_keys)
        hint = f"{keys}\n{self._a.camera.mode.value} camera (C) · X-ray (X) · F1"
        for pane in self._shown:
            is_selected = pane.letter == (self._selected or "A") or not self._is_split
            pane.hud.describe(pane.car, hint if pane is self._a else "", has_legend=is_selected)
            names = self._names.items()
            pane.hud.set_names({k: v for k, v in names if k == pane.letter or not self._is_split})
            pane.hud.set_selected(pane.letter == self._selected if self._is_split else None)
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
