from dataclasses import replace

from tests.ui.viewport.pieces import looks_for
from workbench.storage.loading import load


def test_each_car_in_the_window_wears_its_model_until_the_menu_says_otherwise(window):
    car, viewport = load("van"), window.viewport
    looks = looks_for(car.vehicle)
    window.session.b.document.open(replace(car, looks=lambda: looks), None)
    viewport.models.wait()

    def worn():
        return [pane.car.model and pane.car.model.looks for pane in viewport.panes.values()]

    assert worn() == [None, looks]
    window.session.b.document.edit({"rigidbody.mass": 2500.0}, "Mass")
    assert worn() == [None, looks]
    window.session.swap()
    assert worn() == [looks, None]
    window.commands.rows["generic_body"].run()
    assert worn() == [None, None]
