import random
from math import pi

import pytest

from physics.components.drivetrain import engine_torque
from workbench import InputError, simulate
from workbench.analysis.measures import measure
from workbench.building.build import build_car, compromises
from workbench.building.feels import Feel
from workbench.building.spec_sheet import DRIVES, LIMITS, spec_sheet
from workbench.cars import derived
from workbench.doctor import Severity, examine


def top_speed(car):
    return measure(car.vehicle, ["top_speed_mps"]).values["top_speed_mps"]


@pytest.mark.parametrize("feel", Feel, ids=lambda feel: feel.key)
@pytest.mark.parametrize(
    ("mass", "power", "drive", "wheelbase", "track_width", "kmh"),
    [(500, 60e3, "fwd", 2.0, 1.3, 170), (10_000, 400e3, "rwd", 4.6, 2.1, 130)],
)
def test_a_car_has_the_figures_asked_for_and_no_error(
    feel, mass, power, drive, wheelbase, track_width, kmh
):
    sizes = {"wheelbase": wheelbase, "track_width": track_width}
    car = build_car(
        spec_sheet(feel, mass=mass, power=power, drive=DRIVES[drive], top_speed=kmh / 3.6, **sizes)
    )
    left, right, rear, _ = (wheel.mount for wheel in car.vehicle.wheels)
    assert (left.z - rear.z, right.x - left.x) == pytest.approx((wheelbase, track_width))
    assert car.value("rigidbody.mass") == mass
    assert car.vehicle.car_controller.drive_type is DRIVES[drive]
    powers = [
        engine_torque(car.vehicle.drivetrain, rpm) * rpm * pi / 30 for rpm in range(1, 9000, 9)
    ]
    assert max(powers) == pytest.approx(power, rel=0.005)
    assert top_speed(car) == pytest.approx(kmh / 3.6, rel=0.05)
    assert simulate(car, 1, brake=1)["py"][-1] == pytest.approx(0.0, abs=0.01)
    assert [each.rule for each in examine(car) if each.severity is Severity.ERROR] == []


def test_the_feels_differ_as_their_names_say():
    cars = {feel.key: build_car(spec_sheet(feel, mass=1300)) for feel in Feel}
    names = ["peak_lateral_g", "roll_deg_per_g", "yaw_response_s"]
    found = {key: measure(car.vehicle, names).values for key, car in cars.items()}
    grip, roll, response = ({key: found[key][name] for key in cars} for name in names)
    assert grip["arcade"] > 2.0 > grip["sport"] > grip["road"] > grip["offroad"]
    assert roll["arcade"] < roll["sport"] < roll["road"] / 2
    assert response["sport"] < response["road"]
    travel = {key: min(derived.travel_left(car.vehicle)) for key, car in cars.items()}
    assert travel["offroad"] > 1.5 * travel["road"]

    def slide(car):
        handbrake = [1.0] * 25 + [0.0] * 125
        run = simulate(car, 3, throttle=1, steer=0.4, handbrake=handbrake, initial_speed=15)
        return abs(run["sideslip"][75:]).max()

    slides = {key: slide(car) for key, car in cars.items()}
    assert slides.pop("drift") > 2 * max(slides.values())
    for car in cars.values():
        assert [each.rule for each in examine(car) if each.rule != "timestep"] == []


def test_a_speed_beyond_the_power_is_a_stated_compromise_and_then_an_error():
    sheet = spec_sheet(mass=1200, power=60e3, top_speed=220 / 3.6)
    assert "less air drag" in compromises(sheet)[0]
    assert top_speed(build_car(sheet)) == pytest.approx(220 / 3.6, rel=0.05)
    with pytest.raises(InputError, match="20 kW cannot take 1200 kg to 300 km/h; give at least"):
        spec_sheet(mass=1200, power=20e3, top_speed=300 / 3.6)


def test_any_subset_of_figures_gives_a_car_that_keeps_them_or_a_clear_error():
    chance = random.Random(0)
    for _ in range(150):
        given = {
            name: low * (high / low) ** chance.random()
            for name, (low, high) in LIMITS.items()
            if chance.random() < 0.4
        }
        try:
            sheet = spec_sheet(chance.choice(list(Feel)), **given)
        except InputError as error:
            assert "kW" in str(error)
            # Left out, the power is enough for all but an absurd car.
            assert "power" in given or {"top_speed", "track_width"} <= given.keys()
            continue
        assert {name: getattr(sheet, name) for name in given} == pytest.approx(given)
        build_car(sheet)
