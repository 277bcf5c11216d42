import os
import shutil
import struct
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from physics.core import compiling

ENTRY = """
from toy.core import compiling
from toy.tyres import law

@compiling.Entry
def step(x):
    return law.force(x)

print(step.is_ready, step(1.0))
"""
LAW = "from toy.core.compiling import kernel\n@kernel\ndef force(x):\n    return {} * x\n"


@pytest.fixture
def package(tmp_path):
    package = tmp_path / "toy"
    for name in ("core", "tyres"):
        (package / name).mkdir(parents=True)
    shutil.copy(Path(compiling.__file__), package / "core")
    (package / "stepper.py").write_text(ENTRY)
    return package


def start(package, factor, **variables):
    (package / "tyres" / "law.py").write_text(LAW.format(factor))
    clean = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA")} | variables
    command = [sys.executable, "-B", "-c", "import toy.stepper"]
    return subprocess.check_output(command, cwd=package.parent, env=clean, text=True).split()


@pytest.mark.long
def test_cache_is_used_until_a_callee_in_another_package_changes(package):
    assert start(package, 2) == ["False", "2.0"]
    assert start(package, 2) == ["True", "2.0"]
    assert start(package, 3) == ["False", "3.0"]
    assert len(list(package.rglob("*.nbc"))) == 1


def other_machine_code(data):
    """Still unpickles and runs, but multiplies by 5 where the source says 3.3."""
    old = struct.pack("d", 3.3)
    assert old in data
    return data.replace(old, struct.pack("d", 5.0))


@pytest.mark.long
@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        *product(("nbi", "nbc"), (lambda data: data[: len(data) // 2], lambda data: data[::-1])),
        ("nbi", lambda data: b""),
        ("nbc", other_machine_code),
    ],
)
def test_a_damaged_cache_is_dropped_and_compiled_again(package, suffix, damage):
    start(package, 3.3)
    (file,) = package.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))

    assert start(package, 3.3) == ["False", "3.3"]
    assert start(package, 3.3) == ["True", "3.3"]


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is elsewhere")
def test_it_runs_with_nowhere_to_keep_a_cache(package):
    blocked = package / "__pycache__"
    blocked.touch()  # A file in the way stops root too.

    assert start(package, 2, XDG_CACHE_HOME=str(blocked)) == ["False", "2.0"]
    assert not any(package.parent.rglob("*.nbc"))
