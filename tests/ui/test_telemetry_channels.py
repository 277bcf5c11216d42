"""The telemetry's channels follow the car's model and components."""

import pytest

from physics.core.params import Model
from tests.ui.choosing import equip, from_menu
from ui.edit_context import EditContext
from ui.telemetry.panel import TelemetryPanel
from ui.telemetry.quantities import quantities_of
from ui.units import SPEED_UNITS
from workbench.driving.drive import Drive
from workbench.session.document import Document
from workbench.session.session import Session
from workbench.storage.loading import load


@pytest.fixture
def telemetry(qtbot, editing, compiled):
    panel = TelemetryPanel(editing)
    qtbot.addWidget(panel)
    panel.resize(880, 280)
    panel.show()
    return panel


def plotted(telemetry):
    return {trace.channel for strip in telemetry.strips for trace in strip.quantity.traces}


@pytest.mark.parametrize("model", list(Model), ids=lambda model: model.key)
def test_the_quantities_cover_the_cars_channels_and_no_others(document, compiled, model):
    equip(document, model)
    quantities = quantities_of(document.vehicle, SPEED_UNITS[0]).values()
    offered = {trace.channel for quantity in quantities for trace in quantity.traces}
    assert offered == set(Drive(document.vehicle).run())
    assert len({quantity.title for quantity in quantities}) == len(quantities)


def test_a_chosen_plot_waits_while_the_car_lacks_its_channel(telemetry, document):
    document.edit({"drivetrain": {}, "wing": {}}, "Add")
    assert {"rpm", "gear", "wing_lift"} <= plotted(telemetry)
    drive, first = Drive(document.vehicle), telemetry.strips[0]
    telemetry.show_drive(drive)

    from_menu(first.title, "Systems", "Engine speed")
    assert (first.title.text(), first.unit.text()) == ("Engine speed", "rpm")
    assert first.lines["rpm"].values[0] == drive.run()["rpm"][-1] > 0

    document.edit({"drivetrain": None}, "Remove")
    drive.change(document.vehicle)
    telemetry.show_drive(drive)
    assert plotted(telemetry) <= set(drive.run())
    document.undo()
    telemetry.show_drive(drive)  # Which has not had its engine back yet.
    assert first.title.text() == "Engine speed"
    from_menu(first.title, "Reset to Default")
    assert first.title.text() == "Speed"


def test_a_plot_starts_where_the_car_gained_its_channel(qtbot, themed, compiled):
    document = Document(load("sedan"))
    telemetry, drive = TelemetryPanel(EditContext(Session(document))), Drive(document.vehicle)
    qtbot.addWidget(telemetry)
    for engine in ({}, None, {}):
        document.edit({"drivetrain": engine}, "Engine")
        drive.change(document.vehicle)
        telemetry.follow_drive(drive)
        for _ in range(20):
            drive.step()
    telemetry.resize(1200, 300)
    telemetry.show()
    telemetry.show_drive(drive)
    lines = {name: line for strip in telemetry.strips for name, line in strip.lines.items()}
    assert [len(lines[name].ages) for name in ("rpm", "speed")] == [20, 61]
