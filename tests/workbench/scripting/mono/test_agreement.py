"""Scripts of our own give the same outputs under Mono and under the machine."""

import re

import numpy as np
import pytest

from tests.needs import require_program
from tests.workbench.scripting.mono import replay
from tests.workbench.scripting.mono.programs import random_script

pytestmark = pytest.mark.long

SCRIPTS = {path.stem: path.read_text("utf-8") for path in sorted(replay.HERE.glob("cars/*.cs"))}
LANGUAGE = (replay.HERE / "Language.cs").read_text("utf-8")
SCRIPTS |= dict.fromkeys(re.findall(r"class (\w+) : Corner", LANGUAGE), LANGUAGE)
PROGRAMS = {f"Random{seed}": random_script(f"Random{seed}", seed) for seed in range(16)}


def first(states, steps):
    return {port: values[:steps] for port, values in states.items()}


@pytest.fixture(scope="module")
def states():
    return replay.recorded_states()


@pytest.fixture(scope="module")
def mono(states, tmp_path_factory):
    require_program("mcs")
    return replay.under_mono(SCRIPTS | PROGRAMS, states, tmp_path_factory.mktemp("mono"))


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_agrees_to_a_hundred_thousandth_of_each_output(name, states, mono):
    build = replay.built(name, SCRIPTS[name])
    steps = 130 if SCRIPTS[name] is LANGUAGE else replay.STEPS

    ours = replay.under_machine(build, first(states, steps))

    differences = replay.differences(ours, mono[name][:steps])

    assert not build.findings.faults
    assert {name: share for name, share in differences.items() if not share <= 1e-5} == {}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_random_program_agrees_exactly(name, states, mono):
    ours = replay.under_machine(replay.built(name, PROGRAMS[name]), first(states, 30))

    np.testing.assert_array_equal(np.float32(ours), np.float32(mono[name][:30]))
