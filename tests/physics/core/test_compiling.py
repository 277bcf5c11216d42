import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from physics.core import compiling

pytestmark = pytest.mark.long

STEPPER = """
from typing import NamedTuple
from toy.core.entry import Entry
from toy.tyres import law

class Job(NamedTuple):
    given: object
    is_on: bool
    offset: int

@Entry
def step(job, results):
    for i in range(len(results)):
        results[i][1] = (law.force(job.given[i]) if job.is_on else 0.0) + job.offset
    return len(results)
"""
START = """
import numpy as np
from toy.core.entry import Call
from toy.stepper import Job, step

results, was_ready = np.zeros((2, 3)), step.is_ready
call = Call(step, Job(np.array([0.0, 1.0]), True, -1))
"""
REPORT = "print(was_ready, call(results), *results.ravel())"
LAW = "import math\nfrom toy.core.compiling import kernel\n@kernel\ndef force(x):\n    return {}\n"


@pytest.fixture
def package(tmp_path):
    package = tmp_path / "toy"
    for name in ("core", "tyres"):
        (package / name).mkdir(parents=True)
    for name in ("compiling", "compiler", "entry", "frames", "machine_code"):
        source = Path(compiling.__file__).with_stem(name).read_text(encoding="utf-8")
        (package / "core" / f"{name}.py").write_text(source.replace("physics.", "toy."))
    (package / "stepper.py").write_text(STEPPER)
    return package


def run(package, law, then=REPORT, **variables):
    (package / "tyres" / "law.py").write_text(LAW.format(law))
    clean = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA")} | variables
    command = [sys.executable, "-B", "-c", START + then]
    return subprocess.run(command, cwd=package.parent, env=clean, text=True, capture_output=True)


def start(package, factor, **variables):
    """Whether it was ready, and the force for 1."""
    done = run(package, f"{factor} * x", **variables)
    assert not done.stderr
    was_ready, count, *results = done.stdout.split()
    force = float(results.pop(4)) + 1.0
    assert [count, *map(float, results)] == ["2", 0.0, -1.0, 0.0, 0.0, 0.0]
    return was_ready == "True", force


def test_cache_is_used_until_a_callee_in_another_package_changes(package):
    assert start(package, 2) == (False, 2.0)
    assert start(package, 2) == (True, 2.0)
    assert start(package, 3) == (False, 3.0)
    assert len(list(package.rglob("*.code"))) == 1


def other_machine_code(data):
    """It still loads and runs, but multiplies by 5 where the source says 3.25."""
    old = struct.pack("d", 3.25)
    assert old in data
    return data.replace(old, struct.pack("d", 5.0))


def test_a_damaged_cache_is_compiled_again(package):
    start(package, 3.25)
    (file,) = package.rglob("*.code")
    for damage in (lambda data: data[: len(data) // 2], lambda data: b"", other_machine_code):
        file.write_bytes(damage(file.read_bytes()))
        assert start(package, 3.25) == (False, 3.25)
    assert start(package, 3.25) == (True, 3.25)


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is elsewhere")
def test_a_read_only_install_uses_the_users_cache_and_runs_without_any(package, tmp_path):
    blocked, users = package / "__pycache__", tmp_path / "cache"
    blocked.touch()  # A file in the way stops root too.

    assert start(package, 2, XDG_CACHE_HOME=str(blocked)) == (False, 2.0)
    assert not any(tmp_path.rglob("*.code"))
    assert start(package, 2, XDG_CACHE_HOME=str(users)) == (False, 2.0)
    assert start(package, 2, XDG_CACHE_HOME=str(users)) == (True, 2.0)


@pytest.mark.parametrize(
    ("law", "then", "complaint"),
    [
        ("math.erf(x)", REPORT, "a kernel calls erf"),
        ("x.length", REPORT, "Unknown attribute 'length'"),
        ("x", "call(results[:, :2])", "not C-contiguous"),
        ("x", "call(results, is_cancelled=lambda: True)", "CancelledError"),
    ],
)
def test_what_cannot_run_raises_and_leaves_no_cache(package, law, then, complaint):
    assert complaint in run(package, law, then).stderr
    assert not any(package.rglob("*.code"))
