"""The track that a window drives on, with the user's start, lap line and last lap there."""

from dataclasses import replace

from physics.core.params import InputError
from physics.core.vectors import UP, along
from workbench.cars.car import Car
from workbench.storage.track_marks import Marks, read_marks, store_marks
from workbench.tracks.lap_timer import LapTimer
from workbench.tracks.laps import Laps
from workbench.tracks.line_timer import LineTimer
from workbench.tracks.starts import CLEARANCE, footing, start_of
from workbench.tracks.track import LapLine, Place, Track


class Course:
    def __init__(self, track: Track) -> None:
        self.track, self.marks = track, Marks()
        self.lap: LapLine | None = track.lap  # What a driver follows.
        self._own_start = track.places[0]  # Where the scene has the car, or would have it.
        self.problem = ""  # Why the marks could not be read or stored.
        try:
            if track.scene and self.takes_marks:
                self.marks = _on_the_ground(read_marks(track.scene.file), track)
        except InputError as error:
            self.problem = f"Your start and lap line were not read. {error}"

    @property
    def takes_marks(self) -> bool:
        return self.track.terrain.solids is not None

    def start_for(self, car: Car) -> Place:
        self._own_start = start_of(self.track, car)
        return self.marks.start or self._own_start

    @property
    def places(self) -> list[Place]:
        """In a scene, for the car that started last."""
        own = (self.marks.start, self.marks.lap_line, self._own_start)
        return [*filter(None, own), *self.track.places[1:]]

    def new_laps(self) -> Laps | None:
        if self.track.lap:
            return LapTimer(self.track.lap)
        return LineTimer(self.marks.lap_line) if self.marks.lap_line else None

    def mark(self, **places: Place | None) -> None:
        before, self.marks = self.marks, replace(self.marks, **places)
        if self.marks.lap_line != before.lap_line:
            self.lap = None
        try:
            if self.track.scene:
                store_marks(self.track.scene.file, self.marks)
            self.problem = ""
        except InputError as error:
            self.problem = f"This will not be remembered. {error}"


def _on_the_ground(marks: Marks, track: Track) -> Marks:
    """The scene may have changed since they were set."""
    places = {
        name: replace(place, spot=ground.point, surface=ground.surface)
        for name, place in vars(marks).items()
        if place and (ground := footing(track.terrain, along(place.spot, UP, CLEARANCE)))
    }
    return Marks(**places)
