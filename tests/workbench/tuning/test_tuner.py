from math import pi, sqrt
from time import monotonic, sleep

import pytest

from workbench import InputError, load
from workbench.analysis.measures import measure
from workbench.tuning import workers
from workbench.tuning.ranges import parsed_range
from workbench.tuning.search import tune
from workbench.tuning.targets import Target, parsed_target

SPRING, DAMPER = (f"wheels.all.suspension_spring.{name}" for name in ("spring", "damper"))
MASS, HEIGHT = "rigidbody.mass", "rigidbody.center_of_mass.y"
OFF = {
    "wheels.front.suspension_spring.spring": 0.7,
    "wheels.rear.suspension_spring.damper": 1.3,
    "wheels.front.sideways_friction.stiffness": 0.7,
    "car_controller.brake_torque": 1.3,
}
METRICS = [
    "braking_100_m",
    "understeer_deg_per_g",
    "peak_lateral_g",
    "roll_deg_per_g",
    "rear_damping_ratio",
]


def tuned(car, targets, fields, **options):
    ranges = [parsed_range(car.vehicle, text) for text in fields]
    return tune(car.vehicle, [parsed_target(text) for text in targets], ranges, **options)


def plain_car():
    """A quarter of 1600 kg on each wheel."""
    return load("unity-default").with_values({MASS: 1600, "rigidbody.center_of_mass": (0, 0.6, 0)})


def tippy_van():
    return load("van").with_values({HEIGHT: 1.3, "wheels.all.sideways_friction.stiffness": 1.7})


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_hidden_car_is_recovered_from_thirty_percent_off_on_any_workers(seed):
    hidden = load("sedan")
    wanted = measure(hidden.vehicle, METRICS).values
    # Each seed also errs the other way in one field.
    factors = [2 - factor if i == seed else factor for i, factor in enumerate(OFF.values())]
    start = hidden.with_values({p: hidden.value(p) * f for p, f in zip(OFF, factors, strict=True)})
    targets = [f"{name}={value}" for name, value in wanted.items()]

    result, *others = (tuned(start, targets, OFF, seed=seed, workers=n) for n in (1, 2, 3))

    assert measure(start.vehicle, METRICS).values != pytest.approx(wanted, rel=0.1)
    after = measure(start.with_values(result.changes).vehicle, METRICS).values
    assert after == pytest.approx(wanted, rel=0.03)
    assert result.met and {each.target.name: each.after for each in result.targets} == after
    assert others == [result, result]


def test_the_seeded_stages_repeat_on_any_workers():
    """Both cannot be met, and the miss is near, so every stage runs."""
    targets = ["ride_frequency_hz=2", "front_ride_frequency_hz=2.2"]
    one, two = (tuned(plain_car(), targets, [SPRING, MASS], seed=5, workers=n) for n in (1, 2))
    other = tuned(plain_car(), targets, [SPRING, MASS], seed=6)

    assert one == two and one.cars_tried != other.cars_tried
    assert [each.after for each in one.targets] == pytest.approx([2.09, 2.09], abs=0.01)
    assert all("not together" in each.why for each in one.targets)


def test_processes_measure_what_threads_do():
    cars = [load("sedan").with_values({MASS: mass}).vehicle for mass in (1200, 1500, 1800)]
    with workers.Workers(3, processes_after=0.0) as pool:
        on_threads, patience = list(pool.measured(cars, METRICS)), monotonic() + 120
        while not pool.uses_processes and monotonic() < patience:
            sleep(0.05)
        assert pool.uses_processes
        assert list(pool.measured(cars, METRICS)) == on_threads


def test_spring_and_damper_come_out_as_theory_has_them_and_tidy():
    result = tuned(plain_car(), ["ride_frequency_hz=2", "damping_ratio=0.3"], [SPRING, DAMPER])

    spring = 400 * (2 * pi * 2) ** 2
    expected = {SPRING: spring, DAMPER: 0.6 * sqrt(spring * 400)}
    assert result.changes == pytest.approx(expected, rel=0.01)
    assert all(value == float(f"{value:.3g}") for value in result.changes.values())


def test_the_change_is_shared_evenly_and_a_useless_field_is_left_alone():
    car = plain_car()
    now = sqrt(car.value(SPRING) / 400) / (2 * pi)

    result = tuned(car, [f"ride_frequency_hz={1.44 * now}"], [SPRING, MASS, DAMPER])

    expected = {SPRING: car.value(SPRING) * 1.44, MASS: 1600 / 1.44}
    assert result.changes == pytest.approx(expected, rel=0.03)


def test_a_car_that_meets_its_targets_is_not_changed():
    result = tuned(load("sedan"), ["braking_100_m<=60"], [MASS, "anti_roll_bar.front"])
    assert result.met and result.changes == {} and result.vehicle == load("sedan").vehicle


@pytest.mark.parametrize(("target", "low", "high"), [(">=2", 2.0, 2.03), ("<=1", 0.98, 1.0)])
def test_a_limit_is_kept_with_little_to_spare(target, low, high):
    (result,) = tuned(plain_car(), [f"ride_frequency_hz{target}"], [SPRING]).targets
    assert low <= result.after <= high


def test_an_impossible_target_gets_the_nearest_car_and_names_only_the_bound_in_the_way():
    result = tuned(plain_car(), ["ride_frequency_hz=3"], [f"{SPRING}=20000:50000", DAMPER])

    assert not result.met and result.changes == {SPRING: 50000}
    assert [bound[:3] for bound in result.bounds] == [(SPRING, "upper", 50000)]
    assert f"upper bound of {SPRING} (50000)" in result.targets[0].why


def test_a_target_that_no_field_affects_says_so():
    result = tuned(plain_car(), ["ride_frequency_hz=3", "damping_ratio=0.3"], [DAMPER])
    assert [(each.met, each.why) for each in result.targets] == [
        (False, "none of the fields affects it"),
        (True, ""),
    ]


def test_a_car_outside_its_bounds_is_brought_inside():
    assert tuned(plain_car(), ["ride_frequency_hz>=1"], [f"{SPRING}=5e4:6e4"]).changes == {
        SPRING: 50000
    }


def test_a_whole_number_stays_whole():
    hidden = load("tutorial-coupe").with_values({"arcade.maximum_turn": 19})
    wanted = measure(hidden.vehicle, ["handbrake_turn_deg"]).values["handbrake_turn_deg"]
    result = tuned(
        load("tutorial-coupe"), [f"handbrake_turn_deg={wanted}"], ["arcade.maximum_turn"]
    )
    assert result.changes == {"arcade.maximum_turn": 19}


def test_a_van_that_rolls_is_lowered_only_as_far_as_it_needs():
    result = tuned(tippy_van(), ["rolls_over=no"], [HEIGHT])

    assert [(each.before, each.after) for each in result.targets] == [(1, 0)]
    halfway = tippy_van().with_values({HEIGHT: (1.3 + result.changes[HEIGHT]) / 2})
    assert measure(halfway.vehicle, ["rolls_over"]).values == {"rolls_over": 1}


def test_a_car_that_gives_no_number_is_told_why_and_which_bound_keeps_it_so():
    (result,) = tuned(tippy_van(), ["fishhook_roll_deg=5"], [f"{HEIGHT}=1.25:1.6"]).targets
    assert result.after is None and result.why.startswith("the car rolled at")
    assert [bound[:3] for bound in result.bounds] == [(HEIGHT, "lower", 1.25)]


def test_progress_rises_to_one_and_raising_from_it_stops_the_work(monkeypatch):
    seen, runs = [], []
    tuned(plain_car(), ["ride_frequency_hz=9"], [SPRING], progress=seen.append)
    assert seen == sorted(seen) and seen[-1] == 1.0 and len(set(seen)) > 4

    def cancel(_):
        if len(runs) >= 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(workers, "measure", lambda *args: runs.append(0) or measure(*args))
    with pytest.raises(KeyboardInterrupt):
        tuned(plain_car(), ["ride_frequency_hz=9"], [SPRING, MASS], workers=1, progress=cancel)
    assert len(runs) <= 7


def test_overlapping_fields_and_empty_requests_are_refused():
    with pytest.raises(InputError, match="overlap"):
        tuned(plain_car(), ["damping_ratio=1"], [SPRING, SPRING.replace("all", "front")])
    with pytest.raises(InputError, match="at least one"):
        tune(plain_car().vehicle, [Target("damping_ratio", 1.0)], [])
