"""Redraws the picture of each bundled preset: .venv/bin/python scripts/preset_pictures.py

It needs a display; on a server, put `xvfb-run` before it. A folder may be given in place of
ui/assets/presets.
"""

import sys
from dataclasses import replace
from math import pi, radians
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication

from physics.car.adapting import as_simulated
from ui.viewport import Viewport, create_viewport, prepare_opengl
from workbench.driving.drive import Drive
from workbench.storage.library import bundled_presets
from workbench.storage.loading import load
from workbench.tracks import circuit
from workbench.tracks.proving_ground import PROVING_GROUND
from workbench.tracks.track import Place

FOLDER = Path(__file__).parents[1] / "ui" / "assets" / "presets"
WIDTH, HEIGHT, OVERSAMPLING, QUALITY = 320, 180, 3, 75
PAINTS = {
    "arcade-supercar": "#F2C40F",
    "drift": "#9A3FE0",
    "hatchback": "#14B8B0",
    "muscle-car": "#F2680F",
    "pickup": "#8A6A3C",
    "rally": "#F0F0F0",
    "sedan": "#0D6BDB",
    "six-wheeler": "#2F7D3B",
    "supercar": "#DB1A1A",
    "track-day": "#8BD91A",
    "tutorial-coupe": "#F06AAE",
    "unity-default": "#9A9DA3",
    "van": "#E8DDB5",
    "winged-gt": "#26304A",
}


def picture_of(name: str, viewport: Viewport, metres_round: float) -> QImage:
    """From the front and one side, standing on the circuit."""
    vehicle, pane = load(name).vehicle, viewport.panes["A"]
    drive = Drive(vehicle, PROVING_GROUND, Place(name, *circuit.pose_at(metres_round)))
    viewport.set_vehicle(as_simulated(vehicle))
    paint = QColor(PAINTS[name])
    pane.scene.cars[0] = replace(pane.car, paint=(paint.redF(), paint.greenF(), paint.blueF()))
    pane.car.vehicle = replace(pane.car.vehicle, aerodynamics=None)  # No markers; a wing stays.
    pane.camera.frame()
    pane.camera.snap()
    viewport.show_moment(drive.moment(), 0.0)
    pane.camera.orbit(pi + radians(42.0), radians(-1.0))
    pane.camera.zoom(0.68)
    pane.camera.pan(0.0, -0.05)
    canvas = viewport.findChild(QOpenGLWidget)
    assert canvas, "the pictures need OpenGL 3.3"
    smooth = Qt.TransformationMode.SmoothTransformation
    return canvas.grabFramebuffer().scaled(WIDTH, HEIGHT, mode=smooth)


def draw_presets(folder: Path = FOLDER) -> None:
    """Needs an application."""
    viewport, presets = create_viewport(), bundled_presets()
    viewport.resize(OVERSAMPLING * WIDTH, OVERSAMPLING * HEIGHT)
    viewport.set_terrain(PROVING_GROUND.terrain)
    viewport.show()
    folder.mkdir(parents=True, exist_ok=True)
    for index, preset in enumerate(presets):
        picture = picture_of(preset.name, viewport, (index + 0.6) * circuit.LENGTH / len(presets))
        if not picture.save(str(folder / f"{preset.name}.jpg"), quality=QUALITY):
            raise OSError(f"cannot write to {folder}")
    viewport.close()


if __name__ == "__main__":
    prepare_opengl()
    application = QApplication([])
    draw_presets(*map(Path, sys.argv[1:2]))
