"""The tuning guide's advice, tried on the cars that it names."""

import re
from functools import cache

import pytest

from tests.docs.pages import PAGES
from workbench import load
from workbench.analysis.manoeuvres.catalogue import TESTS, run_test

TEST_OF = {metric.name: name for name, test in TESTS.items() for metric in test.metrics}
ADVICE = re.compile(r"\|[^|]+\| `([\w.]+)` ([↑↓]) \| `(\w+)` ([↑↓]) \|")
STEP, LEAST_EFFECT = 0.2, 0.03
SIGN = {"↑": 1, "↓": -1}


def advice():
    """Each section names its preset before its table."""
    symptoms = PAGES["docs/guide.md"].split("\n## By symptom\n")[1].split("\n## ")[0]
    for section in symptoms.split("\n### ")[1:]:
        preset = re.search(r"Checked on `([\w-]+)`", section)[1]
        for row in re.findall(r"(?m)^\|.*", section)[2:]:
            yield preset, *ADVICE.match(row).groups()


@cache
def metrics_of(vehicle, test):
    return run_test(vehicle, test).metrics


@pytest.mark.parametrize(("preset", "path", "move", "metric", "effect"), list(advice()))
def test_moving_the_field_moves_the_metric_that_way(preset, path, move, metric, effect):
    car, ends = load(preset), ("front", "rear")
    moved = [path.replace(".all.", f".{end}.") for end in ends]
    tuned = car.with_values({p: car.value(p) * (1 + SIGN[move] * STEP) for p in moved})

    before, after = (metrics_of(each.vehicle, TEST_OF[metric])[metric] for each in (car, tuned))

    assert SIGN[effect] * (after - before) > LEAST_EFFECT * abs(before)
