import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from tests.ui.viewport.looking import drag, middle, paint, picture
from ui.viewport.camera import Mode

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_the_mouse_wheel_zooms(viewport, moment):
    before = paint(picture(viewport, moment())).sum()
    spot, back = QPointF(50, 50), QPoint(0, -600)
    roll = QWheelEvent(
        spot, spot, QPoint(), back, Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    )
    QApplication.sendEvent(viewport, roll)
    assert 0 < paint(picture(viewport, moment())).sum() < before / 2


def test_snapping_puts_the_camera_behind_the_car_at_once(viewport, moment):
    behind = paint(picture(viewport, moment()))
    viewport.snap_camera()
    assert (paint(picture(viewport, moment(turn=(0, 90, 0)))) ^ behind).sum() < 0.2 * behind.sum()


def test_the_mouse_pans_zooms_and_looks_as_in_unity_and_framing_undoes_it(viewport):
    start, rest = QPoint(100, 100), paint(picture(viewport, None))

    def after(button, keys=Qt.NoModifier):
        drag(viewport, start, start + QPoint(60, 0), button, keys)
        moved = paint(picture(viewport, None))
        viewport.frame_car()
        assert np.array_equal(paint(picture(viewport, None)), rest)
        return (middle(moved)[0] - middle(rest)[0]) * viewport.width(), moved.sum() / rest.sum()

    for pan in (after(Qt.MiddleButton), after(Qt.LeftButton, Qt.AltModifier | Qt.ControlModifier)):
        assert 55 < pan[0] < 90  # The tail is nearer than the middle, which follows the pointer.
    assert after(Qt.RightButton)[0] < -40
    assert after(Qt.RightButton, Qt.AltModifier)[1] > 1.5
    assert after(Qt.LeftButton) == (0, 1)


def test_each_camera_sees_the_car_from_its_own_place(viewport, moment):
    def seen(mode, point, turn=(0, 0, 0)):
        viewport.show_moment(moment(), 0.0)
        viewport.set_camera(mode)
        viewport.show_moment(moment(turn=turn), 60.0 if mode is Mode.ORBIT else 0.0)
        return viewport.lens().pixel(point)

    ahead, tail, right = (0, 0.7, 2), (0, 0.7, -2), (2, 0.7, 0)
    length = seen(Mode.TOP, tail) - seen(Mode.TOP, ahead)
    width = seen(Mode.TOP, right) - seen(Mode.TOP, (-2, 0.7, 0))
    assert length == pytest.approx(width[::-1], abs=1)  # From above, nothing is foreshortened.
    assert np.isnan(seen(Mode.BONNET, tail)).all()
    assert seen(Mode.BONNET, (1, 1, 9), (10, 40, 20)) == pytest.approx(seen(Mode.BONNET, (1, 1, 9)))
    centre = np.array(viewport.lens().car.proportions.centre)
    turned = seen(Mode.ORBIT, centre + ahead, (0, 90, 0))
    assert turned == pytest.approx(seen(Mode.ORBIT, centre + right))
