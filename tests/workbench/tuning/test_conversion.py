from dataclasses import replace

import pytest

from physics.core.params import Model
from workbench import load, simulate
from workbench.analysis.measures import measure
from workbench.cars import derived
from workbench.tuning.conversion import stepping
from workbench.tuning.conversion.convert import convert
from workbench.tuning.conversion.mass import at_mass
from workbench.tuning.conversion.models import on_model


@pytest.mark.parametrize("name", ["sedan", "winged-gt", "supercar", "tutorial-coupe"])
@pytest.mark.parametrize("ratio", [0.5, 4.0])
def test_a_car_scaled_by_similarity_drives_the_same_path(name, ratio):
    car = load(name)
    scaled = replace(car, vehicle=at_mass(car.vehicle, ratio * car.value("rigidbody.mass")))
    a, b = (simulate(each, 4, throttle=0.3, steer=0.05, initial_speed=15) for each in (car, scaled))
    for channel in ("speed", "yaw_rate", "roll"):
        assert b[channel][-1] == pytest.approx(a[channel][-1], rel=0.02)


@pytest.mark.parametrize("name", ["sedan", "supercar", "tutorial-coupe"])
@pytest.mark.parametrize("model", Model)
def test_every_model_takes_over_the_ride_frequency_and_the_height(name, model):
    car = load(name)
    carried = replace(car, vehicle=on_model(car.vehicle, model, {}).vehicle)
    assert carried.vehicle.model is model
    frequencies = derived.ride_frequencies(car.vehicle)
    assert derived.ride_frequencies(carried.vehicle) == pytest.approx(frequencies, rel=0.01)
    heights = [simulate(each, 1, brake=1)["py"][-1] for each in (car, carried)]
    assert heights[1] == pytest.approx(heights[0], abs=0.005)


def test_dampers_too_stiff_for_a_coarser_step_are_softened_until_the_car_settles():
    coarse = stepping.at_timestep(load("supercar").vehicle, 0.06)
    softer, notes = stepping.with_steady_springs(coarse)
    settling = [measure(v, ["drop_settling_s"]).values["drop_settling_s"] for v in (coarse, softer)]
    assert settling[0] is None
    assert settling[1] < 2.0
    assert "too stiff" in notes[0]


def test_the_changes_make_the_converted_car_out_of_the_original():
    car = load("tutorial-coupe")
    result = convert(car.vehicle, timestep=0.01, mass=900)
    assert car.with_values(result.changes).vehicle == result.vehicle
    assert (result.vehicle.rigidbody.mass, result.vehicle.simulation.fixed_timestep) == (900, 0.01)
    assert result.succeeded
