"""Every listed car in its own model, standing on flat ground, seen from its front right corner.

    python -m tests.benchmarks.contact_sheet FOLDER projects.json -o PNG [NAME ...]

It needs a display.
"""

from math import ceil, radians
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication

from tests.benchmarks.projects import car_of, chosen_projects, project_parser
from ui.viewport import create_viewport, prepare_opengl
from ui.viewport.detail import MOST
from workbench import InputError
from workbench.driving.drive import Drive
from workbench.tracks.track import FLAT_GROUND

WIDTH, HEIGHT, LABEL = 320, 200, 32  # Of one cell, in pixels.
OVERSAMPLING = 2


def picture_of(car, viewport):
    """Also what the picture cannot tell."""
    drive, pane = Drive(car.vehicle, FLAT_GROUND, FLAT_GROUND.places[0]), viewport.panes["A"]
    viewport.show_moment(None, 0.0)
    viewport.set_vehicle(car.vehicle, car.looks)
    viewport.models.wait()
    pane.camera.frame()
    pane.camera.snap()
    viewport.show_moment(drive.moment(), 0.0)
    pane.camera.orbit(radians(-135.0), radians(5.0))
    pane.camera.zoom(0.7)
    canvas = viewport.findChild(QOpenGLWidget)
    canvas.allowance.triangles = MOST
    facts = "generic body"
    if model := pane.car.model:
        size = " × ".join(f"{each:.1f}" for each in pane.car.proportions.size)
        wheels = f"{len(model.looks.wheels)} of {len(car.vehicle.wheels)} wheels"
        facts = f"{size} m, {model.looks.triangles:,} triangles, {wheels}"
    return canvas.grabFramebuffer(), facts


def sheet_of(cells, columns):
    rows = max(ceil(len(cells) / columns), 1)
    sheet = QImage(columns * WIDTH, rows * (HEIGHT + LABEL), QImage.Format.Format_RGB32)
    sheet.fill(Qt.GlobalColor.white)
    with QPainter(sheet) as painter:
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        for index, (picture, label) in enumerate(cells):
            x, y = index % columns * WIDTH, index // columns * (HEIGHT + LABEL)
            smooth = Qt.TransformationMode.SmoothTransformation
            painter.drawImage(x, y, picture.scaled(WIDTH - 2, HEIGHT, mode=smooth))
            painter.drawText(QRect(x + 2, y + HEIGHT, WIDTH - 4, LABEL), label)
    return sheet


def main():
    parser = project_parser(__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--columns", type=int, default=6)
    options = parser.parse_intermixed_args()
    prepare_opengl()
    _app, viewport, cells = QApplication([]), create_viewport(), []
    viewport.resize(OVERSAMPLING * WIDTH, OVERSAMPLING * HEIGHT)
    viewport.show()
    for project in chosen_projects(options):
        name = project["root"].name
        try:
            picture, facts = picture_of(car_of(project), viewport)
            cells.append((picture, f"{name}\n{facts}"))
        except InputError as error:
            facts = f"does not open: {str(error)[-100:]}"
        print(f"{name:44} {facts}", flush=True)
    viewport.close()
    if not sheet_of(cells, options.columns).save(str(options.output)):
        parser.exit(1, f"cannot write {options.output}\n")


if __name__ == "__main__":
    main()
