"""One car's part of the viewport: its scene, its camera and its instruments."""

from dataclasses import replace

import numpy as np

from physics.car.vehicle import Vehicle
from physics.sim.engine import Samples
from ui.viewport.camera import Camera
from ui.viewport.hud import Hud
from ui.viewport.models.car import CarModel
from ui.viewport.scene import PAINT_OF_BEST_LAP, Scene, SceneCar
from ui.viewport.skid_marks import SkidMarks
from ui.viewport.smoke import Smoke
from ui.viewport.terrain_mesh import Colour
from ui.viewport.tyre_contacts import skidding_steps, sliding_steps
from workbench.driving.drive import Moment


class Pane:
    def __init__(self, letter: str, paint: Colour) -> None:
        self.letter = letter
        self.scene = Scene([SceneCar(Vehicle(), paint=paint)])
        self.camera, self.hud = Camera(), Hud(letter)
        self.best_lap = SceneCar(Vehicle(), paint=PAINT_OF_BEST_LAP, is_ghost=True)

    @property
    def car(self) -> SceneCar:
        return self.scene.cars[0]

    def set_vehicle(self, vehicle: Vehicle, model: CarModel | None) -> None:
        self.scene.cars[0] = replace(self.car, vehicle=vehicle, model=model)
        self.best_lap = replace(self.best_lap, vehicle=vehicle, model=model)

    def show_moment(self, moment: Moment | None, seconds: float) -> None:
        self.car.moment = moment
        self.camera.follow(self.car, seconds, self.scene.ground.terrain)
        if not self.hud.isHidden():
            self.hud.show_car(self.car)

    def show_steps(self, samples: Samples) -> None:
        """Lays marks and smoke. Give every step once, in order."""
        scene = self.scene
        if stand_ins := self.car.stand_ins:
            steps = sliding_steps(samples, stand_ins, scene.ground.terrain)
        else:
            steps = skidding_steps(samples, self.car.simulated, scene.ground.terrain)
        for step in steps:
            scene.marks.lay(step.contacts, step.time)
            scene.smoke.emit(step)

    def wipe(self) -> None:
        self.scene.marks, self.scene.smoke = SkidMarks(), Smoke()

    def rewind_skid_marks(self, time: float | None) -> None:
        """Hides those laid after a past moment, and clears the air. None shows them all."""
        self.scene.marks.show_until(np.inf if time is None else time)
        if time is not None:
            self.scene.smoke = Smoke()
