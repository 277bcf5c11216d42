"""The Track menu's commands, and the offer of the scene that a car came from."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from textwrap import shorten

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QPushButton

from ui import theme
from ui.actions import Action
from ui.dialogs import Button, ask, choose, complain, reporting
from ui.driving.live import LiveDrive
from ui.edit_context import EditContext
from ui.files.file_controller import FileController
from ui.files.recent import recent_files
from ui.viewport import Viewport
from ui.viewport.banner import Banner
from ui.widgets import literal
from workbench import InputError
from workbench.cars.car import UNITY_SUFFIXES
from workbench.common.progress import Progress
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.tracks.track import Track
from workbench.unity.notes import counted
from workbench.unity.track.loading import MOST_PLACES, load_track

LONGEST_NAME = 40
DRIVE_ON_IT = "Drive on It"


class TrackController(QObject):
    changed = Signal()
    done = Signal(str)  # For the status bar.

    def __init__(
        self, editing: EditContext, live: LiveDrive, files: FileController, viewport: Viewport
    ) -> None:
        """`files` are A's."""
        super().__init__(viewport)
        self._live, self._driving, self._files = live, live.driving, files
        self._viewport, self._prepare, self._offered_for = viewport, editing.session.prepare, 0
        self.accept, self.decline = QPushButton("Drive There"), QPushButton("Not Now")
        self.offer = Banner(theme.CAR_COLOURS["A"], self.accept, self.decline)
        viewport.add_banner(self.offer)
        self.accept.clicked.connect(self._open_cars_scene)
        self.decline.clicked.connect(self.offer.hide)
        editing.cars_changed.connect(self._follow_car)
        live.course_changed.connect(self._follow_course)
        self._follow_car()

    def commands(self) -> list[Action | None]:
        driving = self._driving

        def takes_marks() -> bool:
            return driving.course.takes_marks and bool(self._live.drive)

        def cars_scene() -> str:
            name = self._cars_scene and shorten(self._cars_scene.stem, LONGEST_NAME)
            return f"Drive in {literal(name)}" if name else "Drive in the Car's Scene"

        return [
            Action(
                "open_track",
                "Open Scene as Track…",
                self.choose_and_open,
                ("Ctrl+T",),
                words="level map terrain circuit unity",
            ),
            Action(
                "cars_scene",
                "Drive in the Car's Scene",
                self._open_cars_scene,
                enabled=lambda: self._cars_scene,
                label=cars_scene,
            ),
            Action(
                "reload_track",
                "Reload Scene",
                self._reload,
                enabled=lambda: driving.track.scene,
            ),
            Action(
                "proving_ground",
                "Back to the Proving Ground",
                partial(self.take, PROVING_GROUND),
                enabled=lambda: driving.track is not PROVING_GROUND,
            ),
            None,
            Action(
                "set_start",
                "Set Start Here",
                partial(self._mark, driving.set_start, "R now brings the car here."),
                enabled=takes_marks,
                words="spawn reset",
            ),
            Action(
                "set_lap_line",
                "Set Lap Line Here",
                partial(
                    self._mark, driving.set_lap_line, "Laps are timed from just ahead of here."
                ),
                enabled=takes_marks,
                words="finish timer ghost",
            ),
            Action(
                "forget_marks",
                "Forget Start and Lap Line",
                partial(self._mark, driving.forget_marks, "The start and lap line are forgotten."),
                enabled=lambda: any(vars(driving.course.marks).values()),
            ),
            None,
            Action(
                "scene_report",
                "Scene Report…",
                self._report,
                enabled=lambda: driving.track.scene,
                words="left out missing notes",
            ),
        ]

    def places(self) -> list[Action]:
        """For Go To, which shows as many as the scene has."""
        driving = self._driving

        def row(index: int) -> Action:
            def is_there() -> bool:
                return bool(driving.track.scene) and index < len(driving.course.places)

            return Action(
                f"scene_place_{index}",
                f"Place {index + 1} in the Scene",
                lambda: self._live.reset(driving.course.places[index]),
                label=lambda: literal(driving.course.places[index].name) if is_there() else "",
                shown=is_there,
            )

        return [row(index) for index in range(MOST_PLACES + len(vars(driving.course.marks)))]

    def choose_and_open(self) -> None:
        known = (self._driving.track.scene, self._files.document.car.source)
        near = next(iter([*(each.file for each in known if each), *recent_files()]), Path())
        patterns = " ".join(f"*{suffix}" for suffix in UNITY_SUFFIXES)
        name, _ = QFileDialog.getOpenFileName(
            self._viewport.window(), "Open Scene as Track", str(near.parent), f"Scenes ({patterns})"
        )
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        """The car drives on where it is until the scene is ready."""
        vehicles = [drive.vehicle for drive in self._driving.drives]

        def read(progress: Progress) -> Track:
            track = load_track(path, progress)
            for vehicle in vehicles:  # In a scene, scripts run another program.
                self._prepare(vehicle, track)
            return track

        refuse = partial(complain, self._viewport.window(), "Cannot drive there")
        self._files.start_job(f"Reading {path.name}…", read, self.take, refuse)

    def offer_without_car(self, path: Path, error: InputError) -> None:
        text = f"{error}\n\nUse {path.name} as the track for {self._files.document.car.name}?"
        if choose(self._viewport.window(), "No car", text, DRIVE_ON_IT, "Cancel") == DRIVE_ON_IT:
            self.open(path)

    def take(self, track: Track) -> None:
        self._driving.set_track(track)
        self._live.redraw()
        self._follow_course()
        if scene := track.scene:
            notes = f" Track ▸ Scene Report has {counted(len(scene.notes), 'note')}."
            problem = self._driving.course.problem
            self.done.emit(f"Driving in {scene.file.name}.{notes * bool(scene.notes)} {problem}")

    @property
    def _cars_scene(self) -> Path | None:
        source = self._files.document.car.source
        return source.file if source and source.file.suffix.lower() == ".unity" else None

    def _open_cars_scene(self) -> None:
        self.offer.hide()
        if self._cars_scene:
            self.open(self._cars_scene)

    def _reload(self) -> None:
        if scene := self._driving.track.scene:
            self.open(scene.file)

    def _follow_car(self) -> None:
        if self._offered_for == self._files.document.opened:
            return
        self._offered_for = self._files.document.opened
        file, scene = self._cars_scene, self._driving.track.scene
        if file and not (scene and scene.file == file):
            self.offer.say(f"This car is from {file.name}.")
        else:
            self.offer.hide()

    def _follow_course(self) -> None:
        if (scene := self._driving.track.scene) and scene.file == self._cars_scene:
            self.offer.hide()
        self.changed.emit()

    def _mark(self, mark: Callable[[], None], outcome: str) -> None:
        with reporting(self._viewport.window(), "Cannot mark this place"):
            mark()
            self._live.redraw()
            self.done.emit(f"{outcome} {self._driving.course.problem}")

    def _report(self) -> None:
        if scene := self._driving.track.scene:
            text = "\n\n".join(filter(None, (scene.summary, *scene.notes)))
            text = text or "It could not be read, so flat ground stands in."
            ask(self._viewport.window(), scene.file.name, text, Button.Ok, Button.Ok)
