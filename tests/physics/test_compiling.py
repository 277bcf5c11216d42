import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from physics import compiling

ENTRY = """
from toy import compiling, law

@compiling.entry
def step(x):
    return law.force(x)

print(compiling.is_ready(step), step(1.0))
compiling.forget_old_versions(step)
"""
LAW = "from toy.compiling import kernel\n@kernel\ndef force(x):\n    return {} * x\n"


@pytest.fixture
def package(tmp_path):
    package = tmp_path / "toy"
    package.mkdir()
    shutil.copy(Path(compiling.__file__), package)
    (package / "stepper.py").write_text(ENTRY)
    return package


def start(package, factor, **variables):
    (package / "law.py").write_text(LAW.format(factor))
    clean = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA")} | variables
    command = [sys.executable, "-B", "-c", "import toy.stepper"]
    return subprocess.check_output(command, cwd=package.parent, env=clean, text=True).split()


@pytest.mark.long
def test_cache_is_used_until_a_callee_in_another_file_changes(package):
    assert start(package, 2) == ["False", "2.0"]
    assert start(package, 2) == ["True", "2.0"]
    assert start(package, 3) == ["False", "3.0"]
    assert len(list(package.rglob("*.nbc"))) == 1


@pytest.mark.long
def test_a_source_that_was_only_touched_puts_the_cache_in_doubt_once(package):
    start(package, 2)
    (package / "stepper.py").touch()
    assert [start(package, 2)[0] for _ in range(2)] == ["False", "True"]


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is elsewhere")
def test_it_runs_with_nowhere_to_keep_a_cache(package):
    blocked = package / "__pycache__"
    blocked.touch()  # A file in the way stops root too.

    assert start(package, 2, XDG_CACHE_HOME=str(blocked)) == ["False", "2.0"]
    assert not any(package.parent.rglob("*.nbc"))
